//! SPIR-V 1.4 took away the old way to declare a storage buffer: a `Uniform` variable of a `BufferBlock` struct. A module
//! that is linked with one so new gets the other way, a `StorageBuffer` variable of a `Block` struct.

use crate::remap::{Remap, identified_like};
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Attr, Body, Context, Set, Type, TypeKind, Value, names, op};

/// The struct that a variable holds one or an array of, if that is a `BufferBlock`.
fn buffer_block(context: &Context, mut ty: Type) -> Option<Type> {
    while let TypeKind::Pointer { pointee: inner, .. }
    | TypeKind::Array { element: inner, .. }
    | TypeKind::RuntimeArray { element: inner, .. } = context[ty]
    {
        ty = inner;
    }
    context.struct_body(ty)?.decorations.iter().any(|it| it.kind == decoration::BufferBlock).then_some(ty)
}

fn as_block(context: &Context, ty: Type) -> Option<Type> {
    let mut body = context.struct_body(ty)?.clone();
    body.decorations
        .iter_mut()
        .filter(|it| it.kind == decoration::BufferBlock)
        .for_each(|it| it.kind = decoration::Block);
    body.decorations.sort_by_key(|it| it.kind);
    Some(match context[ty] {
        TypeKind::Identified(name) => identified_like(context, context.bytes(name), |_| body.clone()),
        _ => context.intern_type(TypeKind::Struct(body)),
    })
}

/// `None` unless it is a `Uniform` pointer.
fn into_storage_buffer(context: &Context, pointer: Type) -> Option<Type> {
    let mut kind = context[pointer].clone();
    let TypeKind::Pointer { storage: storage @ storage_class::Uniform, .. } = &mut kind else { return None };
    *storage = storage_class::StorageBuffer;
    Some(context.intern_type(kind))
}

pub fn replace(context: &Context, module: &mut Body) {
    let (mut remap, mut buffers, globals) =
        (Remap::new(context, context), Set::default(), module.top_ops().collect::<Vec<_>>());
    for &global in &globals {
        let attribute = if module.kind(global) == op::Name { names::TARGET } else { names::TYPE };
        let Some(ty) = module.attr(global, attribute).and_then(Attr::as_type) else { continue };
        let Some(block) = buffer_block(context, ty) else { continue };
        remap.types.extend(as_block(context, block).map(|new| (block, new)));
        if let Some((name, pointer)) = module.symbol_name(global).zip(into_storage_buffer(context, ty)) {
            module.set_attr(global, attribute, Attr::of_type(pointer));
            buffers.insert(Attr::symbol(name));
        }
    }
    if remap.types.is_empty() {
        return;
    }
    for global in globals {
        let Some(body) = module.nested_mut(global) else { continue };
        let (mut derived, mut pending) = (spirula_ir::Map::<Value, Vec<Value>>::default(), Vec::new());
        for op in body.walk(Body::ROOT) {
            let Some(result) = body.result(op) else { continue };
            let is_root = body.kind(op) == op::AddressOf && body.attrs(op).iter().any(|it| buffers.contains(&it.value));
            pending.extend(is_root.then_some(result));
            body.operands(op).first().into_iter().for_each(|&base| derived.entry(base).or_default().push(result));
        }
        while let Some(value) = pending.pop() {
            if let Some(pointer) = into_storage_buffer(context, body.type_of(value)) {
                body.set_type(value, pointer);
                pending.extend(derived.remove(&value).unwrap_or_default());
            }
        }
    }
    remap.body(module);
}
