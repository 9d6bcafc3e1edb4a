//! The universal limits: what every consumer supports. spirula itself reads and writes more.

use crate::validator::{Validator, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::limits::ID_BOUND;

pub const CONTROL_FLOW_DEPTH: usize = 1023;
pub const SWITCH_CASES: usize = 16_383;
const STRUCT_MEMBERS: usize = 16_383;
const STRUCT_DEPTH: usize = 255;
const PARAMETERS: usize = 255;
const INDICES: usize = 255;
const GLOBAL_VARIABLES: usize = 65_535;
const LOCAL_VARIABLES: usize = 524_287;

impl Validator<'_> {
    pub fn require_at_most(&self, limit: usize, count: usize, inst: Inst<'_>, what: &str) {
        if count > limit {
            self.fail(inst, format!("it exceeds SPIR-V's universal limit of {limit} {what}"));
        }
    }

    /// For a count that grows by one at a time, so that only the instruction that crosses the limit is reported.
    pub fn require_not_crossed(&self, limit: usize, count: usize, inst: Inst<'_>, what: &str) {
        if count == limit + 1 {
            self.require_at_most(limit, count, inst, what);
        }
    }

    pub(super) fn check_limits(&self) {
        let (mut globals, mut locals) = (0, 0);
        for (position, inst) in self.instructions().enumerate() {
            let operands =
                |limit, first, what| self.require_at_most(limit, operands_from(inst, first).len(), inst, what);
            if position == 0 {
                self.require_at_most(ID_BOUND as usize, self.index.bound(), inst, "for the module's id bound");
            }
            match inst.opcode {
                TypeStruct => {
                    operands(STRUCT_MEMBERS, 0, "members");
                    let depth = self.contents(inst.words[0]).struct_depth;
                    self.require_not_crossed(STRUCT_DEPTH, depth, inst, "levels of structs");
                }
                TypeFunction => operands(PARAMETERS, 1, "parameters"),
                AccessChain | InBoundsAccessChain | CompositeExtract => operands(INDICES, 1, "indices"),
                PtrAccessChain | InBoundsPtrAccessChain | CompositeInsert => operands(INDICES, 2, "indices"),
                Variable | UntypedVariableKHR => {
                    let (count, limit, what) = match self.index.is_local(inst) {
                        true => (&mut locals, LOCAL_VARIABLES, "local variables"),
                        false => (&mut globals, GLOBAL_VARIABLES, "global variables"),
                    };
                    *count += 1;
                    self.require_not_crossed(limit, *count, inst, what);
                }
                _ => {}
            }
        }
    }
}
