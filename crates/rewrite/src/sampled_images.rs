//! Keeps each sampled image in the block that uses it.

use spirula_analysis::{ControlFlow, Segment};
use spirula_ir::grammar::opcode;
use spirula_ir::{Body, NewOp, Op, OpKind, ValueDef};

/// SPIR-V wants a sampled image to be made in the block that uses it, which inlining may have cut in two.
pub fn keep_sampled_images_local(body: &mut Body) {
    const SAMPLED_IMAGE: OpKind = OpKind::of_opcode(opcode::SampledImage);
    if !(0..body.op_count()).any(|index| body.kind(Op::from_index(index)) == SAMPLED_IMAGE) {
        return;
    }
    let flow = ControlFlow::new(body);
    for segment in (0..Segment::bound(body)).map(Segment::from_index) {
        let mut local = spirula_ir::Set::default();
        for op in flow.ops(body, segment).collect::<Vec<_>>() {
            local.insert(op);
            for position in 0..body.own_operands(op).len() {
                let operand = body.operands(op)[position];
                let ValueDef::Result(maker) = body.value_def(operand) else { continue };
                if body.kind(maker) == SAMPLED_IMAGE && !local.contains(&maker) {
                    let (operands, attrs, results) =
                        (body.operands(maker).to_vec(), body.attrs(maker).to_vec(), [body.type_of(operand)]);
                    let again = body.create(
                        NewOp::new(SAMPLED_IMAGE)
                            .operands(&operands)
                            .attrs(&attrs)
                            .results(&results)
                            .at(body.origin(maker)),
                    );
                    body.insert_before(op, again);
                    body.operands_mut(op)[position] = body.result(again).unwrap_or(operand);
                }
            }
        }
    }
}
