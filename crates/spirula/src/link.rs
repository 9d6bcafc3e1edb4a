//! Linking modules.

use crate::source::Source;
use crate::{Error, ErrorKind, Module};

/// How to link.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Keep the exports, and allow imports that no module exports, so that the result can be linked again.
    pub library: bool,
}

impl Module {
    /// Links modules into one: imports are bound to exports, and symbols that clash are renamed. An error lists each
    /// symbol that is missing or does not match, one to a line. It calls a module by the name of its
    /// [`Input`](crate::Input), or else by its number, from 1.
    pub fn link(modules: Vec<Self>, options: &LinkOptions) -> Result<Self, Error> {
        let label = |(module, number): (&Self, usize)| match &module.source {
            Source::Input(input) => input.name().to_owned(),
            _ => format!("module {number}"),
        };
        let labels: Vec<_> = modules.iter().zip(1..).map(label).collect();
        for (label, module) in labels.iter().zip(&modules) {
            module.verify().map_err(|mut fault| {
                fault.message.insert_str(0, &format!("in {label}: "));
                fault
            })?;
        }
        #[cfg(feature = "check")]
        let originals = modules.clone();
        let inputs = labels.iter().zip(modules).map(|(label, module)| (&**label, module.ir)).collect();
        let failure = |faults: &[String]| {
            let lines: Vec<_> = faults.iter().map(|fault| spirula_ir::printable(fault)).collect();
            Error::new(ErrorKind::Link, lines.join("\n"))
        };
        let linked = spirula_passes::link(inputs, spirula_passes::LinkOptions { library: options.library });
        let linked = Self::new(linked.map_err(|faults| failure(&faults))?, Source::Mixed);
        linked.verify().map_err(|fault| failure(&[format!("in the linked module: {fault}")]))?;
        // A clash that the linker does not know of shows as a broken rule. It is not to blame if an input breaks one.
        #[cfg(feature = "check")]
        if let Some(fault) = linked.check(&Default::default()).first()
            && originals.iter().all(|module| module.check(&Default::default()).is_empty())
        {
            return Err(failure(&[format!("the linked module would not be valid: {fault}")]));
        }
        Ok(linked)
    }
}
