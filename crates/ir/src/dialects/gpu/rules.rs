//! The rules of gpu ops that their rows cannot state.

use super::attributes::*;
use super::ops::op;
use super::types::{MatrixUse, MmaMatrix};
use crate::rules::shaped::{self, require_dynamic_sizes, require_indices, require_same_element, require_same_sizes};
use crate::rules::{Checked, Surroundings, fail, function, require, require_types};
use crate::symbols::SymbolTable;
use crate::vector::attributes::combines;
use crate::{Attr, Body, Enumeration, Map, NamedAttr, Op, OpView, Record, Traits, Type, builtin, symbols};
use std::iter::repeat_n;

pub(super) fn check(op: &OpView<'_>) -> Checked {
    let (context, count) = (op.context, op.operands.len());
    match op.kind {
        op::AllReduce | op::SubgroupReduce if op.attr(OP).is_some() => {
            let fits = combines(context, op.case_name(OP, Enumeration::GroupReduction), context.scalar_of(op.result));
            require(fits, "its operation does not suit {}", &[op.result])?;
            require(
                op.attr(CLUSTER_SIZE).is_some() || op.attr(CLUSTER_STRIDE).is_none(),
                "a cluster's stride needs its size",
                &[],
            )
        }
        op::Rotate => {
            let [offset, width] = [OFFSET, WIDTH].map(|name| op.attr(name).and_then(Attr::as_u32));
            require(offset < width, "the offset must be below the width", &[])
        }
        op::SubgroupBroadcast => {
            let is_specific = op.case_name(BROADCAST_TYPE, Enumeration::BroadcastSource) == "specific_lane";
            require(is_specific == (count == 2), "it takes a lane if, and only if, it is from a specific lane", &[])
        }
        op::MatrixLoad => check_matrix_access(op, op.operand_type(0), count - 1),
        op::MatrixStore => {
            let is_sum = MmaMatrix::of(context, op.operand_type(0)).is_some_and(|matrix| matrix.usage == MatrixUse::C);
            require(is_sum, r#"only a "COp" can be stored"#, &[])?;
            check_matrix_access(op, op.operand_type(1), count - 2)
        }
        op::MatrixCompute => {
            let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|index| MmaMatrix::of(context, op.operand_type(index)))
            else {
                return Ok(());
            };
            let is_in_order = [a.usage, b.usage, c.usage] == [MatrixUse::A, MatrixUse::B, MatrixUse::C];
            require(is_in_order, r#"its operands must be an "AOp", a "BOp" and a "COp""#, &[])?;
            require(
                a.columns == b.rows && a.rows == c.rows && b.columns == c.columns,
                "the sizes of its matrices do not agree",
                &[],
            )
        }
        op::Alloc => require_dynamic_sizes(op, op.result, op.groups::<3>().unwrap_or_default()[1].len()),
        op::Memcpy => {
            require_same_element(op, op.operand_type(count - 2), op.operand_type(count - 1))?;
            require_same_sizes(op, op.operand_type(count - 2), op.operand_type(count - 1))
        }
        op::Module => {
            require(op.attr(TARGETS).is_none() || !op.items(TARGETS).is_empty(), "'targets' cannot be empty", &[])
        }
        op::Binary => {
            let are_objects = op.items_that(OBJECTS, |item| context.fields(item, Record::GpuObject).is_some());
            require(are_objects.is_some_and(|objects| !objects.is_empty()), "it needs one or more #gpu.object", &[])
        }
        _ => Ok(()),
    }
}

fn check_matrix_access(op: &OpView<'_>, memref: Type, indices: usize) -> Checked {
    let layout = op.context.memref(memref).and_then(|memref| memref.strides(op.context));
    require(
        layout.is_some_and(|layout| matches!(layout.strides.last(), None | Some(1))),
        "the last stride of {} must be 1",
        &[memref],
    )?;
    require_indices(op, memref, indices)
}

pub(super) fn check_in_place(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    match op.kind {
        op::Func => check_function(op),
        op::Return => function::check_return(op, around),
        op::LaunchFunc => {
            let module = around.scope.modules().find(|module| module.kind == builtin::Module);
            let is_marked = module.is_none_or(|module| module.attr(GPU_CONTAINER_MODULE).is_some());
            require(is_marked, "the module around it needs the attribute 'gpu.container_module'", &[])
        }
        _ => Ok(()),
    }
}

fn check_function(op: &OpView<'_>) -> Checked {
    function::check_signature_attributes(op)?;
    let (context, (inputs, results)) = (op.context, function::signature(op)?);
    require(op.symbol_name().is_some(), "it needs a name", &[])?;
    require(results.is_empty() || op.attr(GPU_KERNEL).is_none(), "a kernel has no results", &[])?;
    let Some((body, entry)) = op.body.nested(op.id).and_then(|body| Some((body, body.entry()?))) else {
        return fail("it needs a body");
    };
    let types: Vec<Type> = body.arguments(entry).iter().map(|&argument| body.type_of(argument)).collect();
    let shared = op.attr(WORKGROUP_ATTRIBUTIONS).and_then(Attr::as_u32).unwrap_or(0) as usize;
    require(
        types.len() >= inputs.len() + shared,
        "its first block must take its inputs and its workgroup's buffers",
        &[],
    )?;
    require_types(
        ("entry block argument", types[..inputs.len()].iter().copied()),
        ("the signature", inputs.iter().copied()),
    )?;
    types[inputs.len()..].iter().enumerate().try_for_each(|(index, &ty)| {
        let space =
            context.memref(ty).map(|memref| memref.space.and_then(|space| space.as_case(Enumeration::AddressSpace)));
        let wanted = Enumeration::AddressSpace.def().named(if index < shared { b"workgroup" } else { b"private" });
        require(
            space.is_some_and(|space| space.is_none() || space == wanted),
            "{} must be a memref in the space that it is listed for",
            &[ty],
        )
    })
}

pub(super) fn check_regions(op: &OpView<'_>) -> Checked {
    let (body, blocks) = (op.body, op.body.blocks(op.body.regions(op.id)[0]));
    if op.kind == op::Launch {
        let indices = blocks
            .first()
            .map_or(0, |&first| op.types_of(body.arguments(first)).take_while(|&ty| ty == Type::INDEX).count());
        return require(indices >= 12, "its region must take the ids and the sizes of blocks and threads", &[]);
    }
    require(blocks.is_empty() == op.attr(OP).is_some(), "it needs either an operation or a region", &[])?;
    let Some(&first) = blocks.first() else { return Ok(()) };
    shaped::require_arguments(op, first, repeat_n(op.result, 2))?;
    let yields: Vec<_> = blocks.iter().filter_map(|&block| shaped::terminator(op, block, op::Yield).ok()).collect();
    require(!yields.is_empty(), "its region must yield", &[])?;
    yields
        .iter()
        .try_for_each(|end| require_types(("yielded value", end.operand_types()), ("the op", op.result_types())))
}

pub(super) fn check_attribute(op: &OpView<'_>, entry: NamedAttr) -> Checked {
    match entry.name {
        GPU_CONTAINER_MODULE => match op.body.nested(op.id).filter(|_| op.kind == builtin::Module) {
            Some(module) => check_launches(op, module),
            None => fail("only a builtin.module can have the attribute 'gpu.container_module'"),
        },
        GPU_KNOWN_BLOCK_SIZE => {
            let has_three = op.context.integers(entry.value).is_some_and(|sizes| sizes.len() == 3);
            require(has_three, "'gpu.known_block_size' must be an array<i32> of three sizes", &[])
        }
        _ => Ok(()),
    }
}

/// Checks each launch in the functions of a module against its kernel. Nothing in the module has been checked yet.
fn check_launches(container: &OpView<'_>, module: &Body) -> Checked {
    let (context, symbols, mut kernels) =
        (container.context, SymbolTable::new(module), Map::<Op, SymbolTable>::default());
    let mut check_one = |launch: &OpView<'_>| {
        let path =
            launch.attr(KERNEL).and_then(|kernel| context.items(context.fields(kernel, Record::NestedSymbol)?[0]?));
        let Some(&[holder, name]) = path else { return fail("'kernel' must name a module and a kernel in it") };
        let Some(holder) = symbols.resolve(Some(holder)) else {
            return fail("the module of its kernel is not defined");
        };
        if module.kind(holder) == op::Binary {
            return Ok(());
        }
        let Some(inside) = module.nested(holder).filter(|_| module.kind(holder) == op::Module) else {
            return fail("the module of its kernel is not a gpu.module");
        };
        let kernel = kernels.entry(holder).or_insert_with(|| SymbolTable::new(inside)).resolve(Some(name));
        let Some(kernel) = kernel.filter(|&kernel| inside.kind(kernel).is(Traits::FUNCTION)) else {
            return fail("its kernel is not defined");
        };
        require(inside.attr(kernel, GPU_KERNEL).is_some(), "the function that it names is no kernel", &[])?;
        let (Some([.., arguments, _]), op::Func) = (launch.groups::<13>(), inside.kind(kernel)) else { return Ok(()) };
        let (inputs, _) = symbols::signature(context, inside, kernel).unwrap_or_default();
        require_types(("argument", launch.types_of(arguments)), ("the kernel", inputs.iter().copied()))
    };
    let functions =
        module.top_ops().filter(|&op| module.kind(op).is(Traits::FUNCTION)).filter_map(|op| module.nested(op));
    let mut launches = functions.flat_map(|body| {
        body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::LaunchFunc).map(|op| OpView::new(context, body, op))
    });
    launches.try_for_each(|launch| check_one(&launch).map_err(|fault| fault.blaming(&launch)))
}
