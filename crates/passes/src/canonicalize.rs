//! `--canonicalize`: the folds, and the patterns that build new ops.

use crate::options::PassOptions;
use crate::pass::{Outcome, Pass, Target};
use smallvec::SmallVec;
use spirula_analysis::constants::scalar;
use spirula_ir::{Block, Body, NamedAttr, NewOp, Op, OpKind, TypeClass, Value, names, op};
use spirula_rewrite::Environment;
use spirula_rewrite::lanes::{self, Lanes};
use spirula_rewrite::{Config, Editor, Simplification};
use std::sync::atomic::{AtomicBool, Ordering};

const DEFAULT: Config = Config { top_down: true, simplification: Simplification::Normal, ..Config::PATTERNS };

pub fn create(options: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let config = Config {
        top_down: options.flag("top-down")?.unwrap_or(DEFAULT.top_down),
        max_iterations: options.limit("max-iterations")?.unwrap_or(DEFAULT.max_iterations),
        max_rewrites: options.limit("max-num-rewrites")?.unwrap_or(DEFAULT.max_rewrites),
        simplification: match options.text("region-simplify") {
            None | Some("normal") => Simplification::Normal,
            Some("disabled") => Simplification::Disabled,
            Some("aggressive") => Simplification::Aggressive,
            Some(other) => return Err(format!("'region-simplify' is disabled, normal or aggressive, not '{other}'")),
        },
    };
    let mut names = |option: &str| -> Result<Vec<String>, String> {
        let bare = |name: &str| name.trim_start_matches("(anonymous namespace)::").to_owned();
        Ok(options.list(option)?.into_iter().map(bare).collect())
    };
    let (enabled, disabled) = (names("enable-patterns")?, names("disable-patterns")?);
    let must_converge = options.flag("test-convergence")?.unwrap_or(false);
    Ok(Box::new(move |target: &mut Target| -> Outcome {
        let converged = AtomicBool::new(true);
        let is_on = |name: &str| {
            let is_in = |list: &[String]| list.iter().any(|listed| listed == name);
            (enabled.is_empty() || is_in(&enabled)) && !is_in(&disabled)
        };
        target.for_each_body(&|around, body| {
            if !spirula_rewrite::greedily(around, body, config, &|editor, op| apply(editor, op, is_on)) {
                converged.store(false, Ordering::Relaxed);
            }
        })?;
        if must_converge && !converged.into_inner() {
            Err(target.error("canonicalization did not come to rest"))
        } else {
            Ok(())
        }
    }))
}

/// Canonicalizes one body with the default options.
pub fn canonicalize(around: Environment, body: &mut Body) {
    spirula_rewrite::greedily(around, body, DEFAULT, &|editor, op| apply(editor, op, |_| true));
}

/// Rewrites an op if a pattern that `is_on` accepts fits it. Patterns go by MLIR's names.
#[inline]
fn apply(editor: &mut Editor, op: Op, is_on: impl Fn(&str) -> bool) -> bool {
    let replacement = match editor.body.kind(op) {
        op::AccessChain if is_on("CombineChainedAccessChain") => join_chains(editor, op),
        op::LogicalNot => invert_equality(editor, op, is_on),
        op::UMod if is_on("UModSimplification") => skip_inner_modulo(editor, op),
        kind @ (op::IAddCarry | op::UMulExtended | op::SMulExtended) => extended_arithmetic(editor, op, kind, is_on),
        op::Selection if is_on("ConvertSelectionOpToSelect") => return stores_to_select(editor, op).is_some(),
        _ => None,
    };
    replacement.map(|value| editor.replace(op, value)).is_some()
}

fn join_chains(editor: &mut Editor, op: Op) -> Option<Value> {
    let (parent, indices) = (editor.previous_link(op)?, &editor.body.operands(op)[1..]);
    let operands: SmallVec<[Value; 8]> = editor.body.operands(parent).iter().chain(indices).copied().collect();
    Some(editor.build(op, op::AccessChain, &operands, editor.body.result_type(op)?))
}

fn invert_equality(editor: &mut Editor, op: Op, is_on: impl Fn(&str) -> bool) -> Option<Value> {
    let test = editor.body.operands(op)[0];
    let kind = editor.body.kind(editor.body.defining_op(test)?);
    let inverse = match kind {
        op::IEqual if is_on("ConvertLogicalNotOfIEqual") => op::INotEqual,
        op::INotEqual if is_on("ConvertLogicalNotOfINotEqual") => op::IEqual,
        op::LogicalEqual if is_on("ConvertLogicalNotOfLogicalEqual") => op::LogicalNotEqual,
        op::LogicalNotEqual if is_on("ConvertLogicalNotOfLogicalNotEqual") => op::LogicalEqual,
        _ => return None,
    };
    Some(editor.build(op, inverse, &editor.operands_of::<2>(test, kind)?, editor.body.type_of(test)))
}

/// `x mod 48 mod 6` is `x mod 6`.
fn skip_inner_modulo(editor: &mut Editor, op: Op) -> Option<Value> {
    let (&[x, inner], &[_, outer]) = (editor.body.operands(editor.previous_link(op)?), editor.body.operands(op)) else {
        return None;
    };
    let divides = lanes::pairs(&editor.lanes(inner)?, &editor.lanes(outer)?)
        .all(|(inner, outer)| inner.checked_rem(outer) == Some(0));
    divides.then(|| editor.build(op, op::UMod, &[x, outer], editor.body.type_of(x)))
}

/// The ops that give a low and a high half.
fn extended_arithmetic(editor: &mut Editor, op: Op, kind: OpKind, is_on: impl Fn(&str) -> bool) -> Option<Value> {
    let &[x, y] = editor.body.operands(op) else { return None };
    let (half, pair, right) = (editor.body.type_of(x), editor.body.result_type(op)?, editor.splat(y));
    let folds = is_on(if kind == op::IAddCarry { "IAddCarryFold" } else { "MulExtendedFold" });
    let is_zero = folds && right == Some(0);
    let Some((a, b)) = editor.lanes(x).zip(editor.lanes(y)).filter(|_| folds && !is_zero) else {
        let is_one = (kind, right) == (op::UMulExtended, Some(1)) && is_on("UMulExtendedOpXOne");
        let zero = (is_zero || is_one).then(|| editor.build_splat(op, 0, half))?;
        let low = if is_zero && kind != op::IAddCarry { zero } else { x };
        return Some(editor.build(op, op::CompositeConstruct, &[low, zero], pair));
    };
    let width = lanes::width(editor.context, half);
    let results: Vec<_> =
        lanes::pairs(&a, &b).map(|(a, b)| scalar::extended(kind, a, b, width)).collect::<Option<_>>()?;
    let halves = [0, 1].map(|position| {
        let bits: Lanes = results.iter().map(|halves| halves[position]).collect();
        editor.build_constant(op, lanes::to_attr(editor.context, half, &bits), half)
    });
    let empty = editor.build(op, op::Undef, &[], pair);
    Some((0..).zip(halves).fold(empty, |composite, (index, part)| {
        let indices = NamedAttr::new(names::INDICES, editor.context.i32_array(&[index]));
        editor.build_with(op, op::CompositeInsert, &[part, composite], &[indices], pair)
    }))
}

/// A selection whose two arms do nothing but store to one place becomes one store of a select.
fn stores_to_select(editor: &mut Editor, selection: Op) -> Option<()> {
    let body = &*editor.body;
    let &[header, _, _, merge] = body.blocks(*body.regions(selection).first()?) else { return None };
    let branch = body.first_op(header).filter(|&first| body.kind(first) == op::BranchConditional)?;
    let (&[condition], [yes, no]) = (body.operands(branch), body.successors(branch)) else { return None };
    let store_in = |arm: Block| {
        let store = body.first_op(arm).filter(|&first| body.kind(first) == op::Store)?;
        let end = body.next_op(store).filter(|&end| body.kind(end) == op::Branch)?;
        (body.successors(end)[0].block == merge).then(|| (body.operands(store), body.attrs(store)))
    };
    let ((&[pointer, x], attrs), (&[other, y], other_attrs)) = (store_in(yes.block)?, store_in(no.block)?) else {
        return None;
    };
    let are_alike =
        pointer == other && attrs.len() == other_attrs.len() && attrs.iter().all(|attr| other_attrs.contains(attr));
    let class = editor.context.class_of(body.type_of(x));
    // One condition chooses between whole vectors from SPIR-V 1.4 on.
    let is_selectable = class.contains(TypeClass::SCALAR)
        || class.contains(TypeClass::VECTOR)
            && editor.around.available().is_none_or(|triple| triple.version.minor >= 4);
    if !are_alike || !is_selectable || !editor.around.can_choose(body.type_of(x)) || body.result(selection).is_some() {
        return None;
    }
    let attrs = attrs.to_vec();
    let chosen = editor.build(selection, op::Select, &[condition, x, y], editor.body.type_of(x));
    editor.insert(selection, NewOp::new(op::Store).operands(&[pointer, chosen]).attrs(&attrs));
    editor.erase(selection);
    Some(())
}
