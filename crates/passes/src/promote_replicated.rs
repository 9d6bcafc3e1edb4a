//! `--spirv-promote-to-replicated-constants`: a composite of one repeated value is written as that value.

use crate::pass::{Outcome, Target};
use spirula_ir::grammar::dim;
use spirula_ir::{Attr, AttrKind, Body, Context, Op, Set, Type, TypeKind, names, op, rules};

pub fn run(target: &mut Target) -> Outcome {
    target.for_each_body(&|around, body| {
        let composites =
            body.walk(Body::ROOT).filter(|&op| matches!(body.kind(op), op::Constant | op::SpecConstantComposite));
        let kept: Set<_> =
            body.walk(Body::ROOT).filter_map(|op| subpass_coordinate(around.context, body, op)).collect();
        for op in composites.filter(|op| !kept.contains(op)).collect::<Vec<_>>() {
            match body.kind(op) {
                op::Constant => promote_constant(around.context, body, op),
                _ => promote_specialized(around.context, body, op),
            };
        }
    })
}

/// The coordinate of a read from a subpass input, which must be an ordinary constant.
fn subpass_coordinate(context: &Context, body: &Body, op: Op) -> Option<Op> {
    let &[image, coordinate, ..] = body.operands(op) else { return None };
    let is_subpass = body.kind(op).twin() == op::ImageRead
        && matches!(context[body.type_of(image)], TypeKind::Image(image) if image.dim == dim::SubpassData);
    body.defining_op(coordinate).filter(|_| is_subpass)
}

fn only_item(context: &Context, list: Attr) -> Option<(Attr, usize)> {
    let items = context.items(list)?;
    items.first().filter(|&first| items.iter().all(|item| item == first)).map(|&first| (first, items.len()))
}

/// The innermost value that a constant repeats, if it stands for more than one.
fn repeated(context: &Context, mut value: Attr, mut ty: Type) -> Option<Attr> {
    let mut is_many = false;
    while let Some((item, count)) = only_item(context, value) {
        let element = context.element_type(ty, 0)?;
        if context.struct_body(ty).is_some_and(|body| body.members.iter().any(|member| member.ty != element)) {
            break;
        }
        (value, ty, is_many) = (item, element, is_many || count > 1);
    }
    if let AttrKind::Dense { ty: own, data } = context.attr(value)
        && let mut elements = context.dense_bits(own, data)
        && elements.len() == 1
    {
        is_many |= context.element_count(own) != Some(1);
        value = context.scalar(context.scalar_of(own), elements.next()?);
    }
    (is_many && !matches!(context.attr(value), AttrKind::Record(..))).then_some(value)
}

fn promote_constant(context: &Context, body: &mut Body, op: Op) -> Option<()> {
    let whole = body.attr(op, names::VALUE)?;
    body.set_attr(op, names::VALUE, repeated(context, whole, body.result_type(op)?)?);
    body.set_kind(op, op::EXTConstantCompositeReplicate);
    if rules::check_alone(&spirula_ir::OpView::new(context, body, op)).is_err() {
        body.set_attr(op, names::VALUE, whole);
        body.set_kind(op, op::Constant);
    }
    Some(())
}

fn promote_specialized(context: &Context, body: &mut Body, op: Op) -> Option<()> {
    let (constituent, _) = only_item(context, body.attr(op, names::CONSTITUENTS)?).filter(|&(_, count)| count > 1)?;
    body.remove_attr(op, names::CONSTITUENTS);
    body.set_attr(op, names::CONSTITUENT, constituent);
    body.set_kind(op, op::EXTSpecConstantCompositeReplicate);
    Some(())
}
