//! Terminators. By now no selection or loop is left, so each branch names the block that it leads to.

use super::state::Lowering;
use spirula_ir::llvm::names::CASE_VALUES;
use spirula_ir::{AttrKind, NamedAttr, NewOp, Op, OpKind, Type, Value, llvm, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten};

pub fn terminator(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
    let edges = lowering.body.successors(op).len();
    match lowering.body.kind(op) {
        op::Return | op::ReturnValue => branch(lowering, op, llvm::Return, 0, None),
        op::Unreachable => branch(lowering, op, llvm::Unreachable, 0, None),
        op::BranchConditional => branch(lowering, op, llvm::CondBr, 2, weights(lowering, op)),
        op::Switch => {
            let selector = lowering.convert_type(lowering.view(op).operand_type(0))?;
            branch(lowering, op, llvm::Switch, edges, cases(lowering, op, selector, edges - 1))
        }
        op::Branch | op::SelectionMerge | op::LoopMerge => branch(lowering, op, llvm::Br, 1, None),
        _ => Err(Refusal::NoPattern),
    }
}

/// Replaces an op by one with the same operands and its first successors.
fn branch(lowering: &mut Lowering<'_>, op: Op, kind: OpKind, edges: usize, attr: Option<NamedAttr>) -> Rewritten {
    let (own, successors) = (lowering.body.own_operands(op).to_vec(), lowering.body.successors(op)[..edges].to_vec());
    let mut operands: Vec<Value> = own.into_iter().map(|value| lowering.converted(value)).collect::<Rewritten<_>>()?;
    // A block that kept its types takes its arguments with those.
    let body = &*lowering.body;
    let pairs = body.edges(op).take(edges).flat_map(|(target, passed)| passed.iter().zip(body.arguments(target)));
    let passed: Vec<(Value, Type)> = pairs.map(|(&value, &argument)| (value, body.type_of(argument))).collect();
    operands.extend(passed.into_iter().map(|(value, ty)| lowering.value_as(value, ty)));
    lowering.create(NewOp::new(kind).operands(&operands).successors(&successors).attrs(attr.as_slice()));
    lowering.erase(op);
    Ok(())
}

fn weights(lowering: &Lowering<'_>, op: Op) -> Option<NamedAttr> {
    let (context, weights) = (lowering.context, lowering.body.attr(op, names::BRANCH_WEIGHTS)?);
    let weights = context.items(weights)?.iter().filter_map(|&weight| context.int_value(weight));
    Some(NamedAttr::new(names::BRANCH_WEIGHTS, context.integer_array(Type::I32, weights)))
}

fn cases(lowering: &Lowering<'_>, op: Op, selector: Type, count: usize) -> Option<NamedAttr> {
    let (context, literals) = (lowering.context, lowering.body.attr(op, names::LITERALS).filter(|_| count > 0)?);
    let AttrKind::Dense { ty, data } = context.attr(literals) else { return None };
    let cases = context.dense_bits(ty, data).cycle().take(count);
    Some(NamedAttr::new(CASE_VALUES, context.dense_from_bits(context.vector_type(selector, count as u32), cases)))
}
