//! `--decorate-spirv-composite-type-layout`: gives the structs of buffers their offsets and strides.

use crate::layout::Layouts;
use crate::pass::{Outcome, Target};
use spirula_ir::grammar::{opcode, storage_class};
use spirula_ir::{
    Attr, Body, Diagnostic, Map, NamedAttr, NewOp, Op, OpKind, Str, Traits, Type, Value, grow_stack, limits, names, op,
};
use spirula_rewrite::Editor;
use spirula_rewrite::Environment;

pub fn run(target: &mut Target) -> Outcome {
    target.for_each_child(|kind| kind.is(Traits::SYMBOL_TABLE), |module| grow_stack(|| run(module)))?;
    let (context, module) = (target.context, &mut *target.body);
    let (mut layouts, mut changed) = (Layouts::new(context), Map::default());
    let buffers = [
        storage_class::Uniform,
        storage_class::StorageBuffer,
        storage_class::PushConstant,
        storage_class::PhysicalStorageBuffer,
    ];
    for variable in module.top_ops().filter(|&op| module.kind(op) == op::GlobalVariable).collect::<Vec<_>>() {
        let pointer = module.attr(variable, names::TYPE).and_then(Attr::as_type);
        let pointer = pointer.filter(|&ty| context.pointee(ty).is_some_and(|(_, storage)| buffers.contains(&storage)));
        let Some((old, name)) = pointer.zip(module.symbol_name(variable)) else { continue };
        let fail = |why| Diagnostic::new(module.origin(variable), format!("this variable cannot be laid out: {why}"));
        let new = layouts.of_pointer(old).map_err(fail)?;
        if new != old {
            module.set_attr(variable, names::TYPE, Attr::of_type(new));
            changed.insert(name, new);
        }
    }
    let mut budget = limits::RELAID_PARTS;
    let is_user = |&op: &Op| !changed.is_empty() && !module.kind(op).is(Traits::SYMBOL_TABLE);
    for function in module.top_ops().filter(is_user).collect::<Vec<_>>() {
        module.nested_mut(function).map_or(Ok(()), |body| retype(target.around, body, &changed, &mut budget))?;
    }
    Ok(())
}

/// Gives the addresses of the variables their new types, and follows the pointers that are made from them.
fn retype(around: Environment, body: &mut Body, changed: &Map<Str, Type>, budget: &mut usize) -> Outcome {
    let new_type = |op: Op| changed.get(&body.attr(op, names::VARIABLE)?.as_symbol()?).copied();
    let addresses = body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::AddressOf);
    let pending: Vec<_> = addresses.filter_map(|op| body.result(op).zip(new_type(op))).collect();
    follow(&mut Editor::new(around, body), pending, budget)
}

/// Gives pointers types that differ from theirs in layout alone, and makes their uses fit. `budget` is how many
/// more parts of values may be copied for that.
pub fn follow(editor: &mut Editor, mut pending: Vec<(Value, Type)>, budget: &mut usize) -> Outcome {
    let context = editor.context;
    while let Some((pointer, ty)) = pending.pop() {
        let Some((pointee, storage)) = context.pointee(ty).filter(|_| ty != editor.body.type_of(pointer)) else {
            continue;
        };
        let pointee_of = |body: &Body, value: Value| context.pointee(body.type_of(value)).unzip().0;
        let old_pointee = pointee_of(editor.body, pointer);
        editor.body.set_type(pointer, ty);
        for user in editor.users(pointer).collect::<Vec<_>>() {
            let (operands, result) = (editor.body.operands(user).to_vec(), editor.body.result(user));
            let followed = match (editor.body.kind(user).opcode(), result) {
                (Some(opcode::AccessChain | opcode::InBoundsAccessChain), Some(result)) => {
                    let step = |ty, &index: &Value| context.element_type(ty, editor.splat(index).unwrap_or(0) as usize);
                    let reached = |start: Type| operands[1..].iter().try_fold(start, step);
                    // Nothing has checked that a grammar op's result is where its indices lead.
                    let element =
                        reached(pointee).filter(|_| old_pointee.and_then(reached) == pointee_of(editor.body, result));
                    element.map(|element| pending.push((result, context.pointer_type(element, storage))))
                }
                (Some(opcode::Load), Some(old)) => {
                    let (kind, attrs) = (editor.body.kind(user), editor.body.attrs(user).to_vec());
                    let loaded = editor.build_with(user, kind, &operands, &attrs, pointee);
                    let wanted = editor.body.type_of(old);
                    convert(editor, user, loaded, wanted, budget).map(|value| editor.replace(user, value))
                }
                (Some(opcode::Store), _) if operands.len() > 1 && operands[1] != pointer => {
                    let value = convert(editor, user, operands[1], pointee, budget);
                    value.map(|value| editor.set_operands(user, &[&[pointer, value], &operands[2..]].concat()))
                }
                (Some(opcode::CopyMemory), _) if editor.body.kind(user) == op::CopyMemory => {
                    copy_by_value(editor, user, budget)
                }
                (Some(opcode::CopyObject), Some(result)) if pointee_of(editor.body, result) == old_pointee => {
                    pending.push((result, ty));
                    Some(())
                }
                (Some(opcode::ArrayLength | opcode::Bitcast | opcode::ConvertPtrToU), _) => Some(()),
                _ => None,
            };
            let message = || match *budget {
                0 => {
                    format!("the copies that the new layout takes are past the limit of {} parts", limits::RELAID_PARTS)
                }
                _ => "this use of a buffer cannot follow the buffer's new layout".into(),
            };
            followed.ok_or_else(|| Diagnostic::new(editor.body.origin(user), message()))?;
        }
    }
    Ok(())
}

/// A copy wants one type on both sides, so it becomes a load and a store.
fn copy_by_value(editor: &mut Editor, copy: Op, budget: &mut usize) -> Option<()> {
    let &[target, source] = editor.body.operands(copy) else { return None };
    if editor.body.block_of(copy).is_none() {
        return Some(());
    }
    let access = |[mask, alignment]: [Str; 2]| -> Vec<_> {
        let pairs = [(names::MEMORY_ACCESS, mask), (names::ALIGNMENT, alignment)];
        pairs.into_iter().filter_map(|(new, old)| Some(NamedAttr::new(new, editor.body.attr(copy, old)?))).collect()
    };
    let (stores, loads) = (
        access([names::MEMORY_ACCESS, names::ALIGNMENT]),
        access([names::SOURCE_MEMORY_ACCESS, names::SOURCE_ALIGNMENT]),
    );
    let [to, from] = [target, source].map(|pointer| editor.context.pointee(editor.body.type_of(pointer)));
    let loaded = editor.build_with(copy, op::Load, &[source], if loads.is_empty() { &stores } else { &loads }, from?.0);
    let value = convert(editor, copy, loaded, to?.0, budget)?;
    editor.insert(copy, NewOp::new(op::Store).operands(&[target, value]).attrs(&stores));
    editor.erase(copy);
    Some(())
}

/// Rebuilds a value as a type that differs in layout alone.
fn convert(editor: &mut Editor, anchor: Op, value: Value, to: Type, budget: &mut usize) -> Option<Value> {
    let (context, from) = (editor.context, editor.body.type_of(value));
    if from == to {
        return Some(value);
    }
    if context.class_of(from) != context.class_of(to) || context.element_count(from) != context.element_count(to) {
        return None;
    }
    if editor.around.requirements.and(editor.around.available()).is_some_and(|triple| triple.version.minor >= 4) {
        return Some(editor.build(anchor, OpKind::of_opcode(opcode::CopyLogical), &[value], to));
    }
    let part = |index: usize| {
        *budget = budget.checked_sub(1)?;
        let indices = NamedAttr::new(names::INDICES, context.i32_array(&[index as u32]));
        let part =
            editor.build_with(anchor, op::CompositeExtract, &[value], &[indices], context.element_type(from, index)?);
        grow_stack(|| convert(editor, anchor, part, context.element_type(to, index)?, budget))
    };
    let parts: Vec<_> = (0..context.element_count(from)? as usize).map(part).collect::<Option<_>>()?;
    Some(editor.build(anchor, op::CompositeConstruct, &parts, to))
}
