//! Calls, returns, branches, and the loops and selections of `scf`.
//!
//! The results of a construct pass through variables, which are stored where it yields and loaded after it.

use crate::emit::{Emit, enumerant};
use crate::state::{Converter, PendingYield};
use smallvec::SmallVec;
use spirula_ir::grammar::EnumKind;
use spirula_ir::{Block, NamedAttr, NewOp, Op, OpKind, Type, Value, builtin, cf, func, names, op, scf, ub};
use spirula_rewrite::conversion::{Point, Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::integer_of;

type Values = SmallVec<[Value; 4]>;
type Types = SmallVec<[Type; 4]>;

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    match converter.body.kind(op) {
        func::Return => leave_function(converter, op),
        func::Call => {
            let (results, attrs) = (result_types(converter, op)?, converter.body.attrs(op).to_vec());
            if results.len() > 1 {
                return refuse("a SPIR-V function has one result at most", &[]);
            }
            let operands = converter.operands(op)?;
            let call =
                converter.create(NewOp::new(op::FunctionCall).operands(&operands).results(&results).attrs(&attrs));
            converter.replace_by(op, call);
            Ok(())
        }
        ub::Unreachable => branch(converter, op, op::Unreachable),
        cf::Branch => branch(converter, op, op::Branch),
        cf::CondBranch => branch(converter, op, op::BranchConditional),
        scf::If => selection(converter, op),
        scf::For => counted_loop(converter, op),
        scf::While => open_loop(converter, op),
        scf::Yield | scf::Condition => leave_region(converter, op),
        _ => Err(Refusal::NoPattern),
    }
}

pub fn leave_function(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    match converter.body.operands(op).len() {
        0 => branch(converter, op, op::Return),
        1 => branch(converter, op, op::ReturnValue),
        _ => refuse("a SPIR-V function has one result at most", &[]),
    }
}

fn branch(converter: &mut Converter<'_, '_>, op: Op, kind: OpKind) -> Rewritten {
    let (operands, successors) = (converter.operands(op)?, converter.body.successors(op).to_vec());
    successors.iter().try_for_each(|successor| convert_arguments(converter, successor.block))?;
    converter.create(NewOp::new(kind).operands(&operands).successors(&successors));
    converter.erase(op);
    Ok(())
}

/// Unlike the driver's own way, this leaves a cast back for each argument, used or not, as MLIR does.
fn convert_arguments(converter: &mut Converter<'_, '_>, block: Block) -> Rewritten {
    let (mut arguments, start) = (Values::from(converter.body.arguments(block)), converter.start_of(block));
    let types: Types =
        arguments.iter().map(|&old| converter.convert_type(converter.type_of(old))).collect::<Rewritten<_>>()?;
    for (argument, ty) in arguments.iter_mut().zip(types) {
        let (old, old_type) = (*argument, converter.type_of(*argument));
        if old_type != ty {
            converter.commit();
            *argument = converter.body.placeholder(ty);
            let back =
                converter.at(start, |converter| converter.build(builtin::UnrealizedCast, &[*argument], old_type));
            converter.replace_value(old, back);
        }
    }
    converter.body.set_arguments(block, &arguments);
    Ok(())
}

fn result_types(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Types> {
    converter.body.results(op).map(|result| converter.convert_type(converter.type_of(result))).collect()
}

/// Declares a variable for each result of an op.
fn result_variables(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Values> {
    Ok(result_types(converter, op)?.into_iter().map(|ty| converter.variable(ty)).collect())
}

/// Builds an empty construct but for its merge, and replaces the op's results by loads after it.
fn construct<const BLOCKS: usize>(
    converter: &mut Converter<'_, '_>,
    op: Op,
    kind: OpKind,
    variables: &[Value],
) -> [Block; BLOCKS] {
    let (name, hint, controls) = match kind {
        op::Loop => (names::LOOP_CONTROL, names::SPIRV_LOOP_CONTROL, EnumKind::LoopControl),
        _ => (names::SELECTION_CONTROL, names::SPIRV_SELECTION_CONTROL, EnumKind::SelectionControl),
    };
    let control: NamedAttr = enumerant(name, controls, converter.view(op).enumerant(hint, controls).unwrap_or(0));
    let (construct, region) = (converter.create(NewOp::new(kind).attrs(&[control])), converter.body.create_region());
    converter.body.set_regions(construct, &[region]);
    let blocks = std::array::from_fn(|_| converter.body.add_block(region));
    converter.at(Point::End(blocks[BLOCKS - 1]), |converter| converter.create(NewOp::new(op::Merge)));
    let mut results: Values = variables.iter().rev().map(|&variable| converter.load(variable, &[])).collect();
    results.reverse();
    converter.replace(op, &results);
    blocks
}

/// Moves the ops of one of the op's regions into a block. Their terminator is converted when its turn comes.
fn adopt(
    converter: &mut Converter<'_, '_>,
    op: Op,
    region: usize,
    block: Block,
    arguments: &[Value],
    pending: PendingYield,
) {
    let old = converter.body.blocks(converter.body.regions(op)[region])[0];
    converter.conversion.yields.extend(converter.body.last_op(old).map(|terminator| (terminator, pending)));
    converter.at(Point::End(block), |converter| converter.inline_block(old, arguments));
}

fn arguments_like(converter: &mut Converter<'_, '_>, block: Block, values: &[Value]) -> Values {
    values.iter().map(|&value| converter.body.add_argument(block, converter.body.type_of(value))).collect()
}

fn selection(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let ([condition], variables) = (converter.operand_array(op)?, result_variables(converter, op)?);
    let has_else = !converter.body.blocks(converter.body.regions(op)[1]).is_empty();
    let [header, then, otherwise, merge] = match has_else {
        true => construct(converter, op, op::Selection, &variables),
        false => {
            let [header, then, merge] = construct(converter, op, op::Selection, &variables);
            [header, then, merge, merge]
        }
    };
    converter.at(Point::End(header), |converter| {
        converter.branch(op::BranchConditional, &[condition], &[(then, &[]), (otherwise, &[])], &[]);
    });
    for (region, block) in [then, otherwise].into_iter().enumerate().filter(|&(_, block)| block != merge) {
        let pending = PendingYield {
            variables: variables.clone(),
            target: merge,
            passes_operands: false,
            counter: None,
            exit: merge,
        };
        adopt(converter, op, region, block, &[], pending);
    }
    Ok(())
}

fn counted_loop(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let is_unsigned = converter.body.attr(op, scf::attributes::UNSIGNED_CMP).is_some();
    let bound = |index: usize| integer_of(converter.context, converter.body, converter.body.operands(op)[index]);
    let is_known_to_run =
        bound(0).zip(bound(1)).is_some_and(|(lower, upper)| lower < upper && !(is_unsigned && lower < 0));
    let (operands, variables) = (converter.operands(op)?, result_variables(converter, op)?);
    let (upper, step, initial) = (operands[1], operands[2], &operands[3..]);
    if !is_known_to_run {
        variables.iter().zip(initial).for_each(|(&variable, &value)| converter.store(variable, value, &[]));
    }
    let [entry, header, body, merge] = construct(converter, op, op::Loop, &variables);
    let first: Values = operands[..1].iter().chain(initial).copied().collect();
    let arguments = arguments_like(converter, header, &first);
    converter.at(Point::End(entry), |converter| converter.branch(op::Branch, &[], &[(header, &first)], &[]));
    converter.at(Point::End(header), |converter| {
        let goes_on = converter.test(if is_unsigned { op::ULessThan } else { op::SLessThan }, &[arguments[0], upper]);
        converter.branch(op::BranchConditional, &[goes_on], &[(body, &[]), (merge, &[])], &[]);
    });
    let pending = PendingYield {
        variables,
        target: header,
        passes_operands: true,
        counter: Some([arguments[0], step]),
        exit: merge,
    };
    adopt(converter, op, 0, body, &arguments, pending);
    Ok(())
}

fn open_loop(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let (initial, types) = (converter.operands(op)?, result_types(converter, op)?);
    let variables = result_variables(converter, op)?;
    let [entry, header, body, merge] = construct(converter, op, op::Loop, &variables);
    converter.at(Point::End(entry), |converter| converter.branch(op::Branch, &[], &[(header, &initial)], &[]));
    let leading_to =
        |target, variables| PendingYield { variables, target, passes_operands: true, counter: None, exit: merge };
    let arguments = arguments_like(converter, header, &initial);
    adopt(converter, op, 0, header, &arguments, leading_to(body, variables));
    let arguments: Values = types.into_iter().map(|ty| converter.body.add_argument(body, ty)).collect();
    adopt(converter, op, 1, body, &arguments, leading_to(header, Values::new()));
    Ok(())
}

fn leave_region(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let PendingYield { variables, target, passes_operands, counter, exit } =
        converter.conversion.yields.remove(&op).ok_or(Refusal::NoPattern)?;
    // Its owner is gone, so it cannot stay.
    converter.commit();
    let mut values = converter.operands(op)?;
    let condition = (converter.body.kind(op) == scf::Condition).then(|| values.remove(0));
    variables.iter().zip(&values).for_each(|(&variable, &value)| converter.store(variable, value, &[]));
    if let Some(counter) = counter {
        values.insert(0, converter.apply(op::IAdd, &counter));
    }
    let edge = (target, if passes_operands { &values[..] } else { &[] });
    match condition {
        Some(condition) => converter.branch(op::BranchConditional, &[condition], &[edge, (exit, &[])], &[]),
        None => converter.branch(op::Branch, &[], &[edge], &[]),
    }
    converter.erase(op);
    Ok(())
}
