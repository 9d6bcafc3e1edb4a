//! Reads from the original what a variable holds only a copy of.
//!
//! A shader that passes a uniform array to a function copies it first, element by element if the layouts differ. If the
//! copy is all that is ever stored to the variable, and the original cannot change, each load can go to the original.

use crate::fold::literals;
use crate::function::{Function, Values};
use smallvec::SmallVec;
use spirula_ir::grammar::opcode;
use spirula_ir::{Body, Map, Op, OpKind, Type, Value, grow_stack, op};

const COPY_LOGICAL: OpKind = OpKind::of_opcode(opcode::CopyLogical);

/// A part of a global variable that never changes.
#[derive(Clone, PartialEq)]
struct Original {
    root: Value,
    path: SmallVec<[u32; 4]>,
}

pub fn run(function: &mut Function) -> bool {
    if function.variables.is_empty() {
        return false;
    }
    // For each variable that is written to, the op that does so, if there is just one.
    let (mut writers, mut loads): (Map<Value, Option<Op>>, _) = (Map::default(), Vec::new());
    for op in function.body.walk(Body::ROOT).filter(|&op| !function.is_access_chain(op)) {
        let kind = function.kind(op);
        for variable in function.operands(op).into_iter().filter_map(|operand| function.variable_under(operand)) {
            match kind {
                op::Load => loads.push((op, variable)),
                _ if spirula_analysis::effects::is_descriptive(kind) => {}
                _ => _ = writers.entry(variable).and_modify(|writer| *writer = None).or_insert(Some(op)),
            }
        }
    }
    let copied = |(&variable, &writer): (&Value, &Option<Op>)| {
        let store = writer.filter(|&op| function.kind(op) == op::Store && function.operand(op, 0) == variable)?;
        Some((variable, original(function, function.operand(store, 1), &mut Map::default())?))
    };
    let originals: Map<Value, Original> = writers.iter().filter_map(copied).collect();
    let redirected =
        loads.into_iter().filter_map(|(load, variable)| redirect(function, load, originals.get(&variable)?));
    redirected.count() > 0
}

fn part_type(function: &Function, original: &Original) -> Option<Type> {
    let step = |ty: Type, &index: &u32| function.context.element_type(ty, index as usize);
    original.path.iter().try_fold(function.pointee(original.root)?, step)
}

/// The part that a value is a copy of, whatever its own layout.
fn original(function: &Function, value: Value, known: &mut Map<Value, Option<Original>>) -> Option<Original> {
    if let Some(found) = known.get(&value) {
        return found.clone();
    }
    known.insert(value, None);
    let (op, kind) = function.definition(value)?;
    let mut of = |position: usize| grow_stack(|| original(function, function.operand(op, position), known));
    let found = match kind {
        op::Load if function.is_timeless(op) => {
            let pointer = function.operand(op, 0);
            let index = |index: Value| function.splat(index)?.try_into().ok();
            Original {
                root: function.root(pointer),
                path: function.path(pointer).into_iter().map(index).collect::<Option<_>>()?,
            }
        }
        COPY_LOGICAL if function.body.operands(op).len() == 1 => of(0)?,
        op::CompositeExtract => {
            let mut whole = of(0)?;
            whole.path.extend(literals(function, op)?);
            whole
        }
        op::CompositeConstruct => {
            let (mut whole, count) = (of(0)?, function.body.operands(op).len());
            whole.path.pop();
            let is_part = |at: usize| {
                of(at).is_some_and(|part| {
                    part.root == whole.root && part.path.split_last() == Some((&(at as u32), &whole.path))
                })
            };
            let counts = [part_type(function, &whole)?, function.type_of(value)].map(|ty| function.count_of(ty));
            // An array of descriptors is indexed under other rules than one in a variable.
            let is_descriptors =
                whole.path.is_empty() && function.context.struct_body(function.pointee(whole.root)?).is_none();
            (counts == [Some(count as u64); 2] && !is_descriptors && (0..count).all(is_part)).then_some(whole)?
        }
        _ => return None,
    };
    known.insert(value, Some(found.clone()));
    Some(found)
}

fn redirect(function: &mut Function, load: Op, original: &Original) -> Option<()> {
    let (path, ty) = (function.path(function.operand(load, 0)), function.type_of(function.result(load)));
    let is_same = function.type_at(part_type(function, original)?, &path) == Some(ty);
    let is_plain = function.body.attrs(load).iter().all(|entry| entry.name == crate::function::RELAXED_PRECISION);
    (is_same && is_plain && !path.is_empty() && function.facts.is_plain_data(ty)).then_some(())?;
    let mut operands: Values = smallvec::smallvec![original.root];
    operands.extend(original.path.iter().map(|&index| function.make_lanes(&[index.into()], Type::I32)));
    operands.extend(path);
    let pointer = function.context.pointer_type(ty, function.storage(original.root)?);
    function.body.operands_mut(load)[0] = function.build(load, op::AccessChain, &operands, pointer);
    Some(())
}
