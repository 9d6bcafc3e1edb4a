//! `--spirv-rewrite-inserts`: inserts that fill a composite in order become one construct.

use crate::pass::{Outcome, Target};
use spirula_ir::{Body, Op, TypeClass, names, op};
use spirula_rewrite::Editor;

/// How many constituents fit in one instruction.
const CONSTITUENTS: u64 = u16::MAX as u64 - 3;

pub fn run(target: &mut Target) -> Outcome {
    target.for_each_body(&|around, body| {
        let inserts: Vec<_> = body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::CompositeInsert).collect();
        if inserts.is_empty() {
            return;
        }
        let mut editor = Editor::new(around, body);
        // Chains that share their start would each repeat it, so the steps are limited.
        let mut steps = 16 * inserts.len();
        let chains: Vec<_> = inserts.into_iter().filter_map(|last| chain_to(&editor, last, &mut steps)).collect();
        for chain in chains {
            let parts: Vec<_> = chain.iter().rev().map(|&insert| editor.body.operands(insert)[0]).collect();
            let ty = editor.body.type_of(editor.body.operands(chain[0])[1]);
            let whole = editor.build(chain[0], op::CompositeConstruct, &parts, ty);
            editor.replace(chain[0], whole);
            for insert in chain {
                if editor.body.block_of(insert).is_some() && editor.is_dead(insert) {
                    editor.erase(insert);
                }
            }
        }
    })
}

/// The inserts of every element, from the last one back.
fn chain_to(editor: &Editor, last: Op, steps: &mut usize) -> Option<Vec<Op>> {
    let (context, body) = (editor.context, &*editor.body);
    let mut value = body.result(last).filter(|_| body.next_op(last).is_none_or(|next| body.kind(next) != op::Yield))?;
    let ty = Some(body.type_of(value)).filter(|&ty| !context.class_of(ty).contains(TypeClass::TENSOR))?;
    let link = |index: u64| {
        *steps = steps.checked_sub(1)?;
        let insert = editor.defined_by(value, op::CompositeInsert)?;
        value = body.operands(insert)[1];
        let &[written] = context.items(body.attr(insert, names::INDICES)?)? else { return None };
        (context.int_bits(written) == Some(index)).then_some(insert)
    };
    (0..context.element_count(ty).filter(|&count| count <= CONSTITUENTS)?).rev().map(link).collect()
}
