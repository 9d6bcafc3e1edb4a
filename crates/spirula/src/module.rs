//! The module that every call of the library works on. Each feature adds its methods in a file of its own.

use crate::error::{Error, ErrorKind};
use crate::input::Input;
use crate::owners::Owners;
use crate::source::{self, Source};
use spirula_ir::{Body, Diagnostic, Op, builtin, op};
use std::sync::OnceLock;

/// A module in memory: a `spirv.module`, or any other top-level op of a text.
///
/// Threads can share one. A clone is a full copy, which changes apart from the original.
pub struct Module {
    /// Change it through [`Self::ir_mut`] alone.
    pub(crate) ir: spirula_ir::Module,
    pub(crate) source: Source,
    pub(crate) known: Known,
}

/// What holds for a module until it changes.
#[derive(Default)]
pub(crate) struct Known {
    pub verifies: OnceLock<()>,
    /// The binary that it was read from, which can break rules that the IR cannot show.
    pub binary: Option<Input>,
    /// The VGF that it was read from, whose binaries can do so too.
    pub vgf: Option<Input>,
    pub owners: OnceLock<Owners>,
    #[cfg(feature = "run")]
    pub last_kernel: crate::run::LastKernel,
}

impl Clone for Module {
    fn clone(&self) -> Self {
        let Known { verifies, binary, vgf, .. } = &self.known;
        let known = Known { verifies: verifies.clone(), binary: binary.clone(), vgf: vgf.clone(), ..Known::default() };
        Self { ir: self.ir.clone(), source: self.source.clone(), known }
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Module").field("root", &self.ir.top.kind(self.ir.root())).finish_non_exhaustive()
    }
}

impl Module {
    pub(crate) fn new(ir: spirula_ir::Module, source: Source) -> Self {
        Self { ir, source, known: Known::default() }
    }

    /// The input that it was read or compiled from, which can show its errors. A linked or built module has none.
    pub fn input(&self) -> Option<&Input> {
        if let Source::Input(input) = &self.source { Some(input) } else { None }
    }

    pub(crate) fn ir_mut(&mut self) -> &mut spirula_ir::Module {
        self.known = Known::default();
        &mut self.ir
    }

    pub(crate) fn error(&self, kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        let location = source::location(&self.ir.context, diagnostic.origin);
        self.source.error(kind, diagnostic).with_location(location)
    }

    /// Fails with the first of the diagnostics, which carries the rest.
    pub(crate) fn refuse(&self, kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Result<(), Error> {
        Error::first_of(diagnostics.into_iter().map(|diagnostic| self.error(kind, diagnostic))).map_or(Ok(()), Err)
    }

    /// The `spirv.module` that this is, or holds as its only content, and the body that it is in.
    pub(crate) fn spirv_module(&self) -> Result<(&Body, Op), Box<Diagnostic>> {
        let (mut body, mut current) = (&self.ir.top, self.ir.root());
        while let Some(inner) = body.nested(current).filter(|_| body.kind(current) == builtin::Module) {
            let mut ops = inner.top_ops();
            match (ops.next(), ops.next()) {
                (Some(only), None) => (body, current) = (inner, only),
                (Some(_), Some(second)) => {
                    let message = "a binary holds one 'spirv.module', and nothing beside it";
                    return Err(Diagnostic::new(inner.origin(second), message));
                }
                (None, _) => break,
            }
        }
        match body.kind(current) {
            op::Module => Ok((body, current)),
            _ => Err(Diagnostic::new(body.origin(current), "expected a 'spirv.module'")),
        }
    }
}
