//! What pipes ask beyond their signatures: each is read or written, as its type says.

use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, access_qualifier};

impl Validator<'_> {
    pub(super) fn check_pipe(&self, inst: Inst<'_>) {
        let wanted = match inst.opcode {
            ReadPipe | ReservedReadPipe | ReserveReadPipePackets | CommitReadPipe => access_qualifier::ReadOnly,
            GroupReserveReadPipePackets | GroupCommitReadPipe => access_qualifier::ReadOnly,
            WritePipe | ReservedWritePipe | ReserveWritePipePackets | CommitWritePipe => access_qualifier::WriteOnly,
            GroupReserveWritePipePackets | GroupCommitWritePipe => access_qualifier::WriteOnly,
            _ => return,
        };
        let pipe = self.type_of(operand(inst, usize::from(inst.opcode >= GroupReserveReadPipePackets)));
        require!(
            self,
            operand(pipe, 0) == wanted,
            inst,
            "its pipe must be {}",
            EnumKind::AccessQualifier.describe(wanted)
        );
    }
}
