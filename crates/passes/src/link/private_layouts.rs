//! From SPIR-V 1.5 on, Vulkan allows no offsets and strides in the types of `Function` and `Private` variables, where
//! they mean nothing. An older shader that is linked with one so new loses them.

use crate::remap::{Remap, identified_like};
use spirula_ir::grammar::decoration::{Block, BufferBlock, ColMajor, MatrixStride, RowMajor};
use spirula_ir::grammar::storage_class::{Function, Private};
use spirula_ir::{Attr, Body, Context, Decoration, Map, StructBody, Type, TypeKind, Value, grow_stack, names};

/// Visits the parts of a type, and then the type, unless it has been. Gives whether any of them has a layout.
fn has_layout(context: &Context, ty: Type, known: &mut Map<Type, bool>, laid_out: &mut Vec<Type>) -> bool {
    if let Some(&answer) = known.get(&ty) {
        return answer;
    }
    known.insert(ty, false);
    let mut inside = |part: Type| grow_stack(|| has_layout(context, part, known, laid_out));
    let answer = match (&context[ty], context.struct_body(ty)) {
        (&TypeKind::Array { element, stride, .. } | &TypeKind::RuntimeArray { element, stride, .. }, _) => {
            inside(element) || stride > 0
        }
        (_, Some(body)) => body.members.iter().filter(|it| inside(it.ty) || it.offset.is_some()).count() > 0,
        _ => false,
    };
    known.insert(ty, answer);
    laid_out.extend(answer.then_some(ty));
    answer
}

/// The types with a layout in the memory that is private, or else in the rest. Parts come before what holds them.
fn laid_out_types(context: &Context, module: &Body, is_private: bool) -> Vec<Type> {
    let (mut known, mut found) = (Map::default(), Vec::new());
    let declared = module.top_ops().filter_map(|op| module.attr(op, names::TYPE).and_then(Attr::as_type));
    let bodies = module.top_ops().filter_map(|op| module.nested(op));
    let of_values = bodies.flat_map(|body| (0..body.value_count()).map(|index| body.type_of(Value::from_index(index))));
    for (pointee, storage) in declared.chain(of_values).filter_map(|ty| context.pointee(ty)) {
        if [Function, Private].contains(&storage) == is_private {
            has_layout(context, pointee, &mut known, &mut found);
        }
    }
    found
}

fn without_layout(context: &Context, ty: Type, remap: &mut Remap) -> Type {
    let kept = |all: &[Decoration]| {
        all.iter()
            .copied()
            .filter(|it| ![Block, BufferBlock, ColMajor, MatrixStride, RowMajor].contains(&it.kind))
            .collect()
    };
    let mut kind = context[ty].clone();
    if let Some(old) = context.struct_body(ty) {
        let mut body = StructBody { members: old.members.clone(), decorations: kept(&old.decorations) };
        for member in &mut body.members {
            (member.ty, member.offset, member.decorations) = (remap.ty(member.ty), None, kept(&member.decorations));
        }
        match kind {
            TypeKind::Identified(name) => return identified_like(context, context.bytes(name), |_| body.clone()),
            _ => kind = TypeKind::Struct(body),
        }
    }
    if let TypeKind::Array { element, stride, .. } | TypeKind::RuntimeArray { element, stride, .. } = &mut kind {
        (*element, *stride) = (remap.ty(*element), 0);
    }
    context.intern_type(kind)
}

/// Fails if a buffer has one of those types too, since its values could then no longer be copied whole.
pub fn remove(context: &Context, module: &mut Body, label: &str) -> Result<(), String> {
    let mut remap = Remap::new(context, context);
    for ty in laid_out_types(context, module, true) {
        let bare = without_layout(context, ty, &mut remap);
        remap.types.insert(ty, bare);
    }
    if remap.types.is_empty() {
        return Ok(());
    }
    let needs_layout = |ty: &Type| remap.types.get(ty).is_some_and(|new| new != ty);
    if laid_out_types(context, module, false).iter().any(needs_layout) {
        return Err(format!(
            "{label} has a private variable of a buffer's type, which Vulkan allows only up to SPIR-V 1.4, \
             and another input has a later version; compile all for the same"
        ));
    }
    remap.body(module);
    Ok(())
}
