//! Reading the two kinds of model file as modules: a `.tosa` gives `tosa` ops, and a `.vgf` a `spirv.module` with its
//! weights inside.

use crate::source::Source;
use crate::{Error, ErrorKind, Input, Module};
use spirula_graph::write::DEFAULT_VERSION;
use spirula_graph::{tosa_file, vgf};

/// `None` if the input is neither kind of file.
pub fn read(input: &Input) -> Option<Result<Module, Error>> {
    let bytes = input.bytes();
    let malformed = |kind: &str, why| Error::new(ErrorKind::Malformed, format!("cannot read the {kind} file: {why}"));
    if tosa_file::is_tosa_file(bytes) {
        return Some(
            tosa_file::read(bytes).map(|ir| Module::new(ir, Source::Mixed)).map_err(|why| malformed(".tosa", why)),
        );
    }
    vgf::is_vgf(bytes).then(|| {
        let graph = vgf::read(bytes).map_err(|why| malformed("VGF", why))?;
        let mut module = Module::new(super::written(&[graph], DEFAULT_VERSION), Source::Mixed);
        module.known.vgf = Some(input.clone());
        Ok(module)
    })
}
