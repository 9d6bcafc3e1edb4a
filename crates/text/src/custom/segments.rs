//! What the generic form says in another way than the IR: which operands go to which successor.

use crate::parser::{OpState, Parser, Result};
use spirula_ir::{Attr, AttrKind, Body, Context, NamedAttr, Op, OpKind, Type, TypeKind, names, op};

const SEGMENTS: &str = "operandSegmentSizes";
const CASE_SEGMENTS: &str = "case_operand_segments";

/// Whether a property only tells how an op's operands are divided.
pub fn is_segment_list(kind: OpKind, name: &[u8]) -> bool {
    name == SEGMENTS.as_bytes() && matches!(kind, op::BranchConditional | op::Switch)
        || name == CASE_SEGMENTS.as_bytes() && kind == op::Switch
}

/// Those properties of an op with successors.
pub fn segment_lists(context: &Context, body: &Body, op: Op) -> Vec<NamedAttr> {
    let list = |name: &str, counts: &[u32]| {
        let data: Vec<u8> = counts.iter().flat_map(|count| count.to_le_bytes()).collect();
        NamedAttr::new(context.string(name), context.dense_array(Type::I32, &data))
    };
    let counts: Vec<u32> = body.successors(op).iter().map(|edge| edge.argument_count).collect();
    let Some((&first, others)) = counts.split_first() else { return Vec::new() };
    let segments = || list(SEGMENTS, &[body.own_operands(op).len() as u32, first, others.iter().sum()]);
    match body.kind(op) {
        op::BranchConditional => vec![segments()],
        op::Switch => vec![segments(), list(CASE_SEGMENTS, others)],
        _ => Vec::new(),
    }
}

impl Parser<'_> {
    fn take_segment_list(&self, state: &mut OpState, name: &str) -> Option<Vec<u64>> {
        let index = state.attrs.iter().position(|attr| self.context.bytes(attr.name) == name.as_bytes())?;
        match self.context.attr(state.attrs.remove(index).value) {
            AttrKind::DenseArray { element: Type::I32, data } => {
                Some(self.context.dense_bits(Type::I32, data).collect())
            }
            _ => None,
        }
    }

    fn argument_counts(&self, state: &mut OpState) -> Option<Vec<u64>> {
        let [1, first, rest] = *self.take_segment_list(state, SEGMENTS)? else { return None };
        let others = if state.kind == op::Switch { self.take_segment_list(state, CASE_SEGMENTS)? } else { vec![rest] };
        let fits = 1 + first + rest == state.operands.len() as u64
            && others.iter().sum::<u64>() == rest
            && 1 + others.len() == state.successors.len();
        fits.then(|| [first].into_iter().chain(others).collect())
    }

    /// Turns an op as the generic form gives it into the op of the IR.
    pub(crate) fn finish_generic_op(&mut self, state: &mut OpState) -> Result {
        match state.kind {
            op::BranchConditional | op::Switch => {
                let Some(counts) = self.argument_counts(state) else {
                    let lists = if state.kind == op::Switch {
                        format!("{SEGMENTS}' and '{CASE_SEGMENTS}")
                    } else {
                        SEGMENTS.into()
                    };
                    return self
                        .fail_at(state.position, format!("'{lists}' must divide the operands among the successors"));
                };
                state.successors.iter_mut().zip(counts).for_each(|(edge, count)| edge.argument_count = count as u32);
            }
            op::Branch | op::SelectionMerge | op::LoopMerge => {
                if let Some(edge) = state.successors.first_mut() {
                    edge.argument_count = state.operands.len() as u32;
                }
            }
            op::GraphARM => {
                for attr in state.attrs.iter_mut().filter(|attr| attr.name == names::FUNCTION_TYPE) {
                    if let Some((inputs, results)) = attr.value.as_type().and_then(|ty| self.context.signature(ty)) {
                        attr.value = Attr::of_type(
                            self.context
                                .intern_type(TypeKind::Graph { inputs: inputs.into(), results: results.into() }),
                        );
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
