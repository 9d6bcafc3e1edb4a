//! Builds a kernel, checks it for Vulkan, and runs it on slices.

use spirula::builder::Kernel;
use spirula::run::Dispatch;
use spirula::{CheckOptions, Error};

fn main() -> Result<(), Error> {
    // y = a * x + y
    let kernel = Kernel::new("main", [64, 1, 1]);
    let (x, y) = (kernel.buffer::<f32>("x", 0, 0), kernel.buffer::<f32>("y", 0, 1));
    let a = kernel.push_constant::<f32>("a");
    let [index, _, _] = kernel.global_id();
    kernel.if_then(index.lt(y.length()), || {
        let element = y.at(index);
        element.store(a * x.at(index).load() + element.load());
    });
    let module = kernel.finish()?;

    let mut options = CheckOptions::default();
    options.target_env = Some("vulkan1.2".parse()?);
    assert_eq!(module.check(&options), []);

    let (mut x, mut y) = ([1.0f32, 2.0, 3.0], [10.0f32; 3]);
    module.dispatch(Dispatch::new().push_constants(&[2.0f32]).buffer((0, 0), &mut x).buffer((0, 1), &mut y))?;
    assert_eq!(y, [12.0, 14.0, 16.0]);
    println!("{y:?}");
    Ok(())
}
