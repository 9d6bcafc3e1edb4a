//! Keeps access chains valid when their indices become constants.

use spirula_ir::grammar::opcode;
use spirula_ir::{Body, Context, NewOp, Op, OpKind, TypeClass, Value, names, op};

/// An index may be negative at run time, as in a branch that is never taken, but may not be a negative constant.
/// One that has become so goes through a copy.
pub fn hide_negative(context: &Context, body: &mut Body) {
    for chain in (0..body.op_count()).map(Op::from_index) {
        let first = match body.kind(chain).opcode() {
            Some(opcode::AccessChain | opcode::InBoundsAccessChain) => 1,
            Some(opcode::PtrAccessChain | opcode::InBoundsPtrAccessChain) => 2,
            _ => continue,
        };
        for position in first..body.operands(chain).len() {
            let index = body.operands(chain)[position];
            if is_negative(context, body, index) && body.block_of(chain).is_some() {
                let parts = ([index], [body.type_of(index)]);
                let copy = NewOp::new(OpKind::of_opcode(opcode::CopyObject)).operands(&parts.0).results(&parts.1);
                let copy = body.create(copy.at(body.origin(chain)));
                body.insert_before(chain, copy);
                body.operands_mut(chain)[position] = body.result(copy).unwrap_or(index);
            }
        }
    }
}

fn is_negative(context: &Context, body: &Body, index: Value) -> bool {
    let constant = body.defining_op(index).filter(|&source| body.kind(source) == op::Constant);
    context.class_of(body.type_of(index)).contains(TypeClass::SIGNED)
        && constant
            .and_then(|source| context.int_value(body.attr(source, names::VALUE)?))
            .is_some_and(|value| value < 0)
}
