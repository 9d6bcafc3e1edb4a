//! `spirula devices`: what `run --device` can take.

use crate::io::output::Output;
use crate::report::{self, Result};
use spirula::messages::printable;

pub fn run() -> Result {
    let devices = spirula::run::devices().inspect_err(|error| report::show(&format!("note: {}\n", error.message())));
    let mut text = "cpu       this machine's processor\n".to_owned();
    for (number, device) in devices.unwrap_or_default().iter().enumerate() {
        let ((major, minor), name, size) = (device.version, printable(&device.name), device.subgroup_size);
        let kind = if device.is_software { ", in software" } else { "" };
        text += &format!("vulkan:{number:<2} {name}: Vulkan {major}.{minor}, subgroups of {size}{kind}\n");
    }
    Output::save(None, text.as_bytes())
}
