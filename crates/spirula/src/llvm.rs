//! Lowering to LLVM IR.

use crate::{Error, ErrorKind, Module};

impl Module {
    /// Textual LLVM IR, with the specialization constants at their defaults. The module is verified first.
    ///
    /// Buffers and built-ins are external globals. Barriers and subgroup operations are calls of `__spirv_…` functions.
    pub fn into_llvm_ir(mut self) -> Result<String, Error> {
        self.verify()?;
        spirula_llvm::to_llvm_ir(self.ir_mut()).map_err(|fault| self.error(ErrorKind::Pass, *fault))
    }
}
