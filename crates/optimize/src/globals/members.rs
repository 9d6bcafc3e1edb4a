//! Takes the members that nothing reads out of uniform blocks and push constants. The others keep their offsets, so the
//! host's data fits as before.

use crate::function::Function;
use crate::program::Program;
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::symbols;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, NewOp, Op, Str, StructBody, Type, TypeKind, Value, names, op};

struct UniformBlock {
    variable: Op,
    ty: Type,
    storage: u32,
    is_read: Vec<bool>,
}

pub fn run(program: &mut Program, module: &mut Body) {
    let context = program.facts.context;
    let (mut functions, pinned) = program.functions_mut();
    let mut blocks = find_blocks(context, module);
    blocks.retain(|name, _| !pinned.contains(name));
    let mut chains = Vec::new();
    for (index, (function, _)) in functions.iter_mut().enumerate().filter(|_| !blocks.is_empty()).collect::<Vec<_>>() {
        function.commit();
        for op in function.body.walk(Body::ROOT) {
            let operands = function.body.operands(op);
            for (position, name) in
                operands.iter().enumerate().filter_map(|(at, &it)| Some((at, symbol(function, it)?)))
            {
                let member = operands
                    .get(1)
                    .and_then(|&index| function.splat(index))
                    .filter(|_| position == 0 && function.is_access_chain(op));
                match member.and_then(|member| Some((member, blocks.get_mut(&name)?.is_read.get_mut(member as usize)?)))
                {
                    Some((member, is_read)) => {
                        *is_read = true;
                        chains.push((index, op, name, member as usize));
                    }
                    None => _ = blocks.remove(&name),
                }
            }
        }
    }
    let mut blocks: Vec<_> =
        blocks.into_iter().filter(|(_, it)| it.is_read.contains(&true) && it.is_read.contains(&false)).collect();
    blocks.sort_unstable_by_key(|(_, block)| block.variable);
    let name_ops: Map<Attr, Op> = module
        .top_ops()
        .filter(|&op| module.kind(op) == op::Name)
        .filter_map(|op| Some((module.attr(op, names::TARGET)?, op)))
        .collect();
    let mut shrunk: Map<Str, (Type, Vec<u64>)> = Map::default();
    for (name, block) in blocks {
        let pointer = context.pointer_type(
            shrink(context, module, &block, name_ops.get(&Attr::of_type(block.ty)).copied()),
            block.storage,
        );
        module.set_attr(block.variable, names::TYPE, Attr::of_type(pointer));
        let read_before =
            |count: &mut u64, &is_read: &bool| Some(std::mem::replace(count, *count + u64::from(is_read)));
        shrunk.insert(name, (pointer, block.is_read.iter().scan(0, read_before).collect()));
    }
    for (index, chain, name, member) in chains {
        let (function, Some((pointer, positions))) = (&mut *functions[index].0, shrunk.get(&name)) else { continue };
        function.body.set_type(function.operand(chain, 0), *pointer);
        function.body.operands_mut(chain)[1] =
            function.make_lanes(&[positions[member]], function.type_of(function.operand(chain, 1)));
    }
}

fn symbol(function: &Function, value: Value) -> Option<Str> {
    let address = function.body.defining_op(value).filter(|&op| function.body.kind(op) == op::AddressOf)?;
    function.body.attr(address, names::VARIABLE)?.as_symbol()
}

/// The blocks whose type no other variable has.
fn find_blocks(context: &Context, module: &Body) -> Map<Str, UniformBlock> {
    let (mut blocks, mut counts): (Map<Str, UniformBlock>, Map<Type, u32>) = Default::default();
    for variable in module.top_ops().filter(|&op| module.kind(op) == op::GlobalVariable) {
        let Some((ty, storage)) = symbols::value_type(context, module, variable).and_then(|ty| context.pointee(ty))
        else {
            continue;
        };
        *counts.entry(ty).or_default() += 1;
        if let (Some(body), Some(name)) = (context.struct_body(ty), module.symbol_name(variable))
            && matches!(storage, storage_class::Uniform | storage_class::PushConstant)
            && body.has(decoration::Block)
            && body.members.iter().all(|member| member.offset.is_some())
            && module.attr(variable, names::LINKAGE_ATTRIBUTES).is_none()
        {
            blocks.insert(name, UniformBlock { variable, ty, storage, is_read: vec![false; body.members.len()] });
        }
    }
    blocks.retain(|_, block| counts[&block.ty] == 1);
    blocks
}

/// The block's type without its unread members, with the names that it had.
fn shrink(context: &Context, module: &mut Body, block: &UniformBlock, name_op: Option<Op>) -> Type {
    fn kept<T: Clone>(all: &[T], is_read: &[bool]) -> Vec<T> {
        all.iter().zip(is_read).filter(|it| *it.1).map(|it| it.0.clone()).collect()
    }
    let old = context.struct_body(block.ty).expect("a block is a struct");
    let body = StructBody { members: kept(&old.members, &block.is_read).into(), decorations: old.decorations.clone() };
    let mut attrs = name_op.map_or_else(Vec::new, |op| module.attrs(op).to_vec());
    let ty = match context[block.ty] {
        TypeKind::Identified(identifier) => {
            if name_op.is_none() && !names::is_made_up(context.bytes(identifier)) {
                attrs.push(NamedAttr::new(names::NAME, Attr::string(identifier)));
            }
            spirula_passes::identified_like(context, context.bytes(identifier), |_| body.clone())
        }
        _ => context.intern_type(TypeKind::Struct(body)),
    };
    if let Some(top) = module.entry().filter(|_| !attrs.is_empty()) {
        let op = module.push(top, NewOp::new(op::Name).attrs(&attrs));
        module.set_attr(op, names::TARGET, Attr::of_type(ty));
        if let Some(members) = module.attr(op, names::MEMBERS).and_then(|list| context.items(list)) {
            module.set_attr(op, names::MEMBERS, context.array(&kept(members, &block.is_read)));
        }
    }
    ty
}
