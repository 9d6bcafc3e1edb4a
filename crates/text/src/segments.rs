//! What the generic form says in another way than the IR: which operands go to which successor.
//!
//! The IR keeps a count with each successor. The generic form has one list of operands, and divides it as MLIR does:
//! - with one successor, all operands after the op's own go to it;
//! - with a fixed number of successors, `operandSegmentSizes` ends with a count for each;
//! - with any number, as in a switch, it ends with the count for the first and the sum for the others, and
//!   `case_operand_segments` has the count for each of those.

use spirula_ir::syntax::OpState;
use spirula_ir::{Context, NamedAttr, OpKind, OpView, Str, Traits, Type, builtin, names};

/// The properties that divide the operands of an op of this kind among its successors.
pub fn list_names(kind: OpKind) -> &'static [Str] {
    match kind.def().shape.successors {
        _ if kind == builtin::Unregistered || kind.is(Traits::ONE_EDGE) => &[],
        Some(0 | 1) => &[],
        Some(_) => &[names::OPERAND_SEGMENT_SIZES],
        None => &[names::OPERAND_SEGMENT_SIZES, names::CASE_OPERAND_SEGMENTS],
    }
}

/// Those properties of an op.
pub fn lists(op: &OpView<'_>) -> Vec<NamedAttr> {
    let counts: Vec<usize> = op.body.successors(op.id).iter().map(|edge| edge.argument_count as usize).collect();
    let groups = op.kind.def().shape.group_sizes(op.context, &[], op.operands.len());
    let own = groups.unwrap_or_else(|| smallvec::smallvec![op.operands.len()]).into_iter();
    match (list_names(op.kind), &counts[..]) {
        ([_], _) => vec![op.context.segment_sizes(own.chain(counts))],
        (&[_, cases], [first, others @ ..]) => {
            let each = op.context.integer_array(Type::I32, others.iter().map(|&count| count as i64));
            vec![op.context.segment_sizes(own.chain([*first, others.iter().sum()])), NamedAttr::new(cases, each)]
        }
        _ => Vec::new(),
    }
}

fn take_list(context: &Context, state: &mut OpState, name: Str) -> Option<Vec<u32>> {
    let index = state.attrs.iter().position(|attr| attr.name == name)?;
    context.integers(state.attrs.remove(index).value)?.map(|count| count.try_into().ok()).collect()
}

/// Gives the successors of an op that was read in generic form their counts. `None` if its lists do not fit it.
pub fn divide_operands(context: &Context, state: &mut OpState) -> Option<()> {
    let (shape, total) = (state.kind.def().shape, state.operands.len());
    let sum = |counts: &[u32]| counts.iter().map(|&count| count as usize).sum::<usize>();
    let counts = match *list_names(state.kind) {
        [] if state.kind == builtin::Unregistered => return Some(()),
        [] => vec![total.saturating_sub(shape.fixed_operands.into()) as u32],
        [segments, ref cases @ ..] => {
            let sizes = take_list(context, state, segments).filter(|sizes| sum(sizes) == total)?;
            let (own, forwarded) = sizes.split_at_checked(shape.operand_groups().count())?;
            shape.group_sizes(context, &[], sum(own))?;
            let counts = match (cases, forwarded) {
                ([], _) => forwarded.to_vec(),
                (&[cases], &[first, rest]) => {
                    [vec![first], take_list(context, state, cases).filter(|each| sum(each) == rest as usize)?].concat()
                }
                _ => return None,
            };
            Some(counts).filter(|counts| counts.len() == state.successors.len())?
        }
    };
    state.successors.iter_mut().zip(counts).for_each(|(edge, count)| edge.argument_count = count);
    Some(())
}
