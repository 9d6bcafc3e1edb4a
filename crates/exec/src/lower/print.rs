//! `debugPrintfEXT`, whose format is a string of the module, and OpenCL's `printf`, whose format is in memory.

use super::builder::Leaves;
use super::state::{Call, Lowering};
use super::types::Shape;
use crate::Result;
use crate::lanes::{Kind, Printed};
use spirula_ir::Attr;

impl Lowering<'_> {
    pub fn print(&mut self, call: &Call) -> Result<Leaves> {
        let format = self.operand(call, 0)?.attr.and_then(Attr::as_string).map(|text| self.context.bytes(text).into());
        let (mut inputs, mut arguments) = (Leaves::new(), Vec::new());
        for index in usize::from(format.is_some())..call.operands.len() {
            let (leaves, is_pointer) =
                (self.leaves(call, index)?, matches!(self.shape(call.operands[index].ty)?, Shape::Pointer(_)));
            inputs.extend_from_slice(if is_pointer { self.pointer(call, index).map(|_| leaves)? } else { leaves });
            arguments.push(Printed { scalar: (!is_pointer).then_some(leaves[0].ty), count: leaves.len() });
        }
        self.build.emit(Kind::Print(format, arguments.into()), &inputs, &[]);
        self.zeros(call.op.result)
    }
}
