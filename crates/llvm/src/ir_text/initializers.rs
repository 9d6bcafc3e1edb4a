//! The constant that an op is, and the one that the region of a global builds. LLVM IR has no such regions.

use super::terms::{Terms, Written};
use spirula_ir::llvm::names::{GLOBAL_NAME, POSITION};
use spirula_ir::llvm::{self, Form};
use spirula_ir::{Attr, Body, Context, Map, OpView, Record, SideTable, Type, Value, grow_stack, names};

/// The constant that an op without operands gives.
pub fn constant_of(op: &OpView<'_>) -> Option<Attr> {
    match op.kind {
        llvm::Constant => op.attr(names::VALUE),
        llvm::AddressOf => op.attr(GLOBAL_NAME),
        llvm::Zero => Some(op.context.record(Record::LlvmZero, &[])),
        llvm::Undef => Some(op.context.record(Record::LlvmUndef, &[])),
        llvm::Poison => Some(op.context.record(Record::LlvmPoison, &[])),
        _ => None,
    }
}

/// A constant while parts are being put into it.
#[derive(Clone)]
enum Draft {
    Whole(Attr),
    Parts(Vec<Draft>),
}

impl Draft {
    fn insert(&mut self, context: &Context, terms: &Terms<'_>, ty: Type, path: &[u64], part: Self) -> Written<()> {
        let Some((&index, rest)) = path.split_first() else {
            *self = part;
            return Ok(());
        };
        if let Self::Whole(whole) = *self {
            *self = Self::Parts(terms.elements(whole, ty)?.into_iter().map(Self::Whole).collect());
        }
        match (self, Form::of(context, ty).element(index)) {
            (Self::Parts(parts), Some(element)) if index < parts.len() as u64 => {
                grow_stack(|| parts[index as usize].insert(context, terms, element, rest, part))
            }
            _ => Err("an initializer that writes outside of its value"),
        }
    }

    fn finish(&self, context: &Context) -> Attr {
        match self {
            Self::Whole(whole) => *whole,
            Self::Parts(parts) => {
                context.array(&parts.iter().map(|part| grow_stack(|| part.finish(context))).collect::<Vec<_>>())
            }
        }
    }
}

/// What a global's region returns; `None` if it is empty.
pub fn evaluate(context: &Context, terms: &Terms<'_>, body: &Body) -> Written<Option<Attr>> {
    const COMPUTED: &str = "an initializer that does more than put constants together";
    let (mut uses, mut drafts) = (SideTable::sized(body.value_count(), 0u32), Map::<Value, Draft>::default());
    body.top_ops().flat_map(|op| body.operands(op)).for_each(|&operand| uses[operand] += 1);
    for op in body.top_ops().map(|op| OpView::new(context, body, op)) {
        // The last use takes a draft over, so that a chain of insertions is linear.
        let mut take = |value: Value| {
            uses[value] -= 1;
            let draft = drafts.remove(&value).ok_or(COMPUTED)?;
            if uses[value] == 0 {
                return Ok(draft);
            }
            Ok(drafts.entry(value).or_insert(Draft::Whole(draft.finish(context))).clone())
        };
        let draft = match (op.kind, op.operands) {
            (llvm::Return, &[value]) => return take(value).map(|draft| Some(draft.finish(context))),
            (llvm::InsertValue | llvm::InsertElement, &[whole, part, ref lane @ ..]) => {
                let path: Option<Vec<u64>> = match *lane {
                    [lane] => context.int_bits(take(lane)?.finish(context)).map(|lane| vec![lane]),
                    _ => op
                        .attr(POSITION)
                        .and_then(|path| Some(context.integers(path)?.map(|index| index as u64).collect())),
                };
                let (mut whole, part) = (take(whole)?, take(part)?);
                whole.insert(context, terms, op.result, &path.ok_or(COMPUTED)?, part)?;
                whole
            }
            _ => Draft::Whole(constant_of(&op).ok_or(COMPUTED)?),
        };
        drafts.extend(body.result(op.id).map(|result| (result, draft)));
    }
    Ok(None)
}
