//! Builds a kernel that multiplies a matrix by a vector, and prints it as MLIR text.

use spirula::builder::Kernel;
use spirula::{Error, Module};

fn matrix_times_vector() -> Result<Module, Error> {
    let kernel = Kernel::new("main", [64, 1, 1]);
    let matrix = kernel.buffer::<f32>("matrix", 0, 0);
    let vector = kernel.buffer::<f32>("vector", 0, 1);
    let product = kernel.buffer::<f32>("product", 0, 2);

    let [row, _, _] = kernel.global_id();
    kernel.if_then(row.lt(product.length()), || {
        let columns = vector.length();
        let sum = kernel.variable(0.0);
        kernel.for_range(0, columns, |column| {
            let term = matrix.at(row * columns + column).load() * vector.at(column).load();
            sum.store(sum.load() + term);
        });
        product.at(row).store(sum.load());
    });
    kernel.finish()
}

fn main() -> Result<(), Error> {
    print!("{}", matrix_times_vector()?.to_text(&Default::default()));
    Ok(())
}

#[test]
fn the_text_gives_the_same_binary() -> Result<(), Error> {
    let built = matrix_times_vector()?;
    let parsed = Module::from_text(built.to_text(&Default::default()), &Default::default())?;
    assert_eq!(parsed.to_binary(&Default::default())?, built.to_binary(&Default::default())?);
    Ok(())
}
