//! Writes `saxpy.spv`, which computes `y = a * x + y`. It needs only the `encode` feature.

use spirula::builder::Kernel;

fn saxpy() -> Result<Vec<u8>, spirula::Error> {
    let kernel = Kernel::new("main", [64, 1, 1]);
    let (x, y) = (kernel.buffer::<f32>("x", 0, 0), kernel.buffer::<f32>("y", 0, 1));
    let a = kernel.push_constant::<f32>("a");
    let [index, _, _] = kernel.global_id();
    kernel.if_then(index.lt(y.length()), || {
        let element = y.at(index);
        element.store(a * x.at(index).load() + element.load());
    });
    kernel.finish()?.to_binary(&Default::default())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(std::fs::write("saxpy.spv", saxpy()?)?)
}

#[test]
fn it_is_a_binary_of_version_1_3() {
    assert_eq!(saxpy().unwrap()[..8], [0x03, 0x02, 0x23, 0x07, 0, 3, 1, 0]);
}
