//! Erases the functions, variables, constants and names of types that nothing needs.
//!
//! What the outside can see stays even if it is unused: entry points, exports, outputs and specialization constants.

use crate::debug::Additions;
use spirula_analysis::{effects, globals};
use spirula_ir::grammar::{built_in, decoration, linkage_type, storage_class};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, NamedAttr, Op, Set, SideTable, Str, Traits, Type, TypeClass, names, op};

/// Tells which ops of a module stay whether or not anything names them.
pub struct Roots<'a> {
    context: &'a Context,
    is_entry_function: SideTable<Op, bool>,
    /// A module without entry points is a library, or a piece of text that is being worked on.
    is_library: bool,
}

impl<'a> Roots<'a> {
    pub fn new(context: &'a Context, module: &Body, symbols: &SymbolTable) -> Self {
        let (mut is_entry_function, mut is_library) = (SideTable::new(false), true);
        for entry in module.top_ops().filter(|&op| spirula_analysis::entry_points::is_entry_point(module, op)) {
            symbols.resolve(module.attr(entry, names::FN)).into_iter().for_each(|op| is_entry_function[op] = true);
            is_library = false;
        }
        Self { context, is_entry_function, is_library }
    }

    pub fn is_entry_function(&self, op: Op) -> bool {
        self.is_entry_function[op]
    }

    pub fn has(&self, module: &Body, op: Op) -> bool {
        let (context, kind) = (self.context, module.kind(op));
        let is_exported = || globals::linkage(context, module.attrs(op)).is_some_and(|it| it.1 != linkage_type::Import);
        let is_visible = || is_exported() || self.is_library && !globals::is_private(context, module.attrs(op));
        match kind {
            // Its list of variables is no reason to keep them.
            op::EntryPoint | op::Name => false,
            op::Func => {
                let has_anchor =
                    |body: &Body| body.walk(Body::ROOT).any(|op| body.attr(op, names::DEBUG_ANCHOR).is_some());
                let is_anchor = |&attrs: &Attr| {
                    context.entries(attrs).is_some_and(|it| NamedAttr::find(it, names::DEBUG_ANCHOR).is_some())
                };
                let parameters =
                    module.attr(op, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
                self.is_entry_function[op]
                    || is_visible()
                    || module.attr(op, names::SPIRV_ENTRY_POINT_ABI).is_some()
                    || parameters.iter().any(is_anchor)
                    || module.nested(op).is_some_and(has_anchor)
            }
            op::GlobalVariable => is_visible() || matters_unused(context, module, op),
            op::GlobalConstant | op::SpecConstantOp | op::SpecConstantComposite => {
                is_visible() || globals::acts_by_itself(module, op)
            }
            _ => !effects::is_descriptive(kind),
        }
    }
}

/// Whether a variable does something by being declared.
fn matters_unused(context: &Context, module: &Body, variable: Op) -> bool {
    use storage_class::{Private, PushConstant, StorageBuffer, Uniform, UniformConstant, Workgroup};
    #[allow(non_upper_case_globals)]
    match globals::storage_of(context, module, variable) {
        Some(Private | PushConstant | StorageBuffer | Uniform | UniformConstant) => false,
        // It may clear memory that another block shares.
        Some(Workgroup) => module.attr(variable, names::INITIAL_VALUE).is_some(),
        // These make a fragment shader run for each sample.
        Some(storage_class::Input) => {
            let pointee = spirula_ir::symbols::value_type(context, module, variable).and_then(|ty| context.pointee(ty));
            let members = pointee.and_then(|it| context.struct_body(it.0)).map_or(&[][..], |body| &body.members);
            matches!(globals::built_in(context, module, variable), Some(built_in::SampleId | built_in::SamplePosition))
                || globals::decoration(context, module, variable, decoration::Sample).is_some()
                || members.iter().flat_map(|member| &member.decorations).any(|given| given.kind == decoration::Sample)
        }
        // The next stage may read an output, and a ray's payload can be named by its location.
        _ => true,
    }
}

pub fn run(context: &Context, module: &mut Body) {
    let symbols = SymbolTable::new(module);
    let roots = Roots::new(context, module, &symbols);
    let is_described = module.top_ops().any(|op| effects::is_descriptive(module.kind(op)));
    // Debug information can do without a variable or a function, but not without a constant.
    let can_go = |op: Op| {
        !is_described
            || matches!(module.kind(op), op::Func | op::GlobalVariable)
            || effects::is_descriptive(module.kind(op))
    };
    let is_live = globals::liveness(context, module, |op| {
        roots.has(module, op) || module.symbol_name(op).is_some() && !can_go(op)
    });
    let is_dead = |&op: &Op| !is_live[op] && !effects::is_descriptive(module.kind(op));
    let dead: Vec<(Op, Str)> =
        module.top_ops().filter(is_dead).filter_map(|op| Some((op, module.symbol_name(op)?))).collect();
    dead.iter().for_each(|&(op, _)| module.detach(op));
    let gone: Set<Attr> = dead.iter().map(|&(_, name)| Attr::symbol(name)).collect();
    if !gone.is_empty() {
        forget(context, module, &symbols, &gone);
    }
    drop_names_of_unused_types(context, module);
}

/// Takes erased symbols out of interfaces and debug information.
fn forget(context: &Context, module: &mut Body, symbols: &SymbolTable, gone: &Set<Attr>) {
    let mut additions = Additions::default();
    for op in module.top_ops().collect::<Vec<_>>() {
        let kind = module.kind(op);
        if kind == op::EntryPoint {
            let listed = module.attr(op, names::INTERFACE).and_then(|list| context.items(list)).unwrap_or_default();
            let kept: Vec<_> = listed.iter().copied().filter(|variable| !gone.contains(variable)).collect();
            module.set_attr(op, names::INTERFACE, context.array(&kept));
        } else if effects::is_descriptive(kind) {
            for entry in module.attrs(op).to_vec().into_iter().filter(|entry| gone.contains(&entry.value)) {
                module.set_attr(op, entry.name, additions.nothing(context, |name| symbols.get(name).is_some(), kind));
            }
        }
    }
    additions.finish(module);
}

/// A name would keep its type in the binary.
fn drop_names_of_unused_types(context: &Context, module: &mut Body) {
    let named_type = |op: Op| {
        let ty = module.attr(op, names::TARGET).filter(|_| module.kind(op) == op::Name)?.as_type()?;
        (!context.class_of(ty).contains(TypeClass::BOOL)).then_some((op, ty))
    };
    let named: Vec<_> = module.top_ops().filter_map(named_type).collect();
    if named.is_empty() {
        return;
    }
    let (mut is_used, mut pending) = (SideTable::sized(context.type_count(), false), Vec::new());
    let mut note = |ty: Type| pending.extend((!is_used.replace(ty, true)).then_some(ty));
    for top in module.top_ops().filter(|&op| module.kind(op) != op::Name) {
        module.attrs(top).iter().filter_map(|entry| entry.value.as_type()).for_each(&mut note);
        for body in module.nested(top).filter(|_| module.kind(top).is(Traits::FUNCTION)).iter() {
            for op in body.walk(Body::ROOT) {
                body.results(op).for_each(|result| note(body.type_of(result)));
                body.attrs(op).iter().filter_map(|entry| entry.value.as_type()).for_each(&mut note);
            }
        }
    }
    while let Some(ty) = pending.pop() {
        let (mut parts, mut in_attrs) = (Vec::new(), Vec::new());
        context.for_each_type_part(ty, |part| parts.push(part), |attr| in_attrs.extend(attr.as_type()));
        pending.extend(parts.into_iter().chain(in_attrs).filter(|&part| !is_used.replace(part, true)));
    }
    named.into_iter().filter(|&(_, ty)| !is_used[ty]).for_each(|(op, _)| module.detach(op));
}
