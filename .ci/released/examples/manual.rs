//! The two programs of the released `docs/library.md`, with what they need around them.

use spirula::{Error, FunctionEditor, Module, Passes};

fn divide_by_shifting(_: &mut FunctionEditor<'_>) -> Result<(), Error> {
    Ok(())
}

fn main() -> Result<(), Error> {
    use spirula::builder::Kernel;

    // y = a * x + y
    let kernel = Kernel::new("main", [64, 1, 1]);
    let (x, y) = (kernel.buffer::<f32>("x", 0, 0), kernel.buffer::<f32>("y", 0, 1));
    let a = kernel.push_constant::<f32>("a");
    let [index, _, _] = kernel.global_id();
    kernel.if_then(index.lt(y.length()), || {
        let element = y.at(index);
        element.store(a * x.at(index).load() + element.load());
    });
    let binary: Vec<u8> = kernel.finish()?.to_binary(&Default::default())?;

    let mut module = Module::from_binary(&binary, &Default::default())?;
    let passes = Passes::new().then("inline,canonicalize")?.then_custom("divide-by-shifting", divide_by_shifting);
    module.run(&passes)?;
    Ok(())
}
