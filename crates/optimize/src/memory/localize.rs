//! Makes a `Private` variable that only entry points use a variable of each, which can then become values.

use crate::function::Function;
use spirula_analysis::globals;
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Body, Map, NamedAttr, Op, Set, Str, Value, names, op};

/// `functions` has each function, and whether it runs at most once in an invocation. `pinned` are the symbols that
/// something else names.
pub fn run(module: &Body, functions: &mut [(&mut Function, bool)], pinned: &Set<Str>) {
    let Some(facts) = functions.first().map(|first| first.0.facts) else { return };
    let is_candidate = |op: Op| {
        module.kind(op) == op::GlobalVariable
            && globals::storage_of(facts.context, module, op) == Some(storage_class::Private)
            && module.attr(op, names::INITIALIZER).is_none()
            && module.attr(op, names::LINKAGE_ATTRIBUTES).is_none()
            && globals::decoration(facts.context, module, op, decoration::Volatile).is_none()
    };
    let named = |op: Op| Some((module.symbol_name(op).filter(|name| !pinned.contains(name))?, op));
    let mut candidates: Map<Str, Op> = module.top_ops().filter(|&op| is_candidate(op)).filter_map(named).collect();
    if candidates.is_empty() {
        return;
    }
    for (function, runs_once) in functions.iter_mut() {
        function.commit();
        for op in function.body.walk(Body::ROOT) {
            let is_access = matches!(function.kind(op), op::Load | op::Store) || function.is_access_chain(op);
            for (position, &operand) in function.body.operands(op).iter().enumerate() {
                if let Some(name) = private_symbol(function, operand)
                    && !(*runs_once && is_access && position == 0 && function.path(operand).len() < 8)
                {
                    candidates.remove(&name);
                }
            }
        }
    }
    for (function, _) in functions.iter_mut().filter(|function| function.1 && !candidates.is_empty()) {
        adopt(function, module, &candidates);
    }
}

/// The `Private` variable that a value points into.
fn private_symbol(function: &Function, value: Value) -> Option<Str> {
    (function.storage(value)? == storage_class::Private).then_some(())?;
    function.body.attr(function.body.defining_op(function.root(value))?, names::VARIABLE)?.as_symbol()
}

fn adopt(function: &mut Function, module: &Body, variables: &Map<Str, Op>) {
    let global_of = |op: Op| {
        let pointer = *function.body.operands(op).first()?;
        Some((
            op,
            function.is_access_chain(op),
            function.root(pointer),
            *variables.get(&private_symbol(function, pointer)?)?,
        ))
    };
    let accesses: Vec<_> = function.body.walk(Body::ROOT).filter_map(global_of).collect();
    let mut locals: Map<Value, Value> = Map::default();
    for (op, is_chain, address, global) in accesses {
        let local = *locals.entry(address).or_insert_with(|| declare(function, module, global, address));
        if function.body.operands(op)[0] == address {
            function.body.operands_mut(op)[0] = local;
        }
        if let Some(pointee) = is_chain.then(|| function.pointee(function.result(op))).flatten() {
            function
                .body
                .set_type(function.result(op), function.context.pointer_type(pointee, storage_class::Function));
        }
    }
}

fn declare(function: &mut Function, module: &Body, global: Op, address: Value) -> Value {
    let (context, ty) = (function.context, function.pointee(address).expect("a global variable has a typed pointer"));
    let local = function.add_variable(ty);
    let variable = function.body.defining_op(local).expect("it was just made");
    let is_decoration = |entry: &&NamedAttr| spirula_ir::decorations::named(context, entry.name).is_some();
    module
        .attrs(global)
        .iter()
        .filter(is_decoration)
        .for_each(|it| function.body.set_attr(variable, it.name, it.value));
    if let Some(value) = module.attr(global, names::INITIAL_VALUE) {
        let initial = match value.as_symbol() {
            Some(symbol) => function.reference(symbol, ty),
            None => function.make_constant(spirula_analysis::constants::Constant { value, ty }),
        };
        function.store(function.first_plain_op(function.entry()), local, initial);
    }
    local
}
