//! `--spirv-lower-abi-attrs`: ABI attributes become global variables, entry points and execution modes.

use crate::layout::Layouts;
use crate::pass::{Outcome, Target};
use crate::remap::numbered;
use crate::{decorate_layout, interface};
use rayon::prelude::*;
use spirula_analysis::entry_points;
use spirula_ir::grammar::{EnumKind, capability, execution_mode, execution_model, storage_class};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{
    Attr, AttrKind, Body, Context, Diagnostic, NamedAttr, NewOp, Op, OpKind, Record, Set, SideTable, Str, StructBody,
    Type, TypeClass, TypeKind, names, op, parallel,
};
use spirula_rewrite::Editor;
use spirula_rewrite::Environment;

pub fn run(target: &mut Target) -> Outcome {
    let context = target.context;
    let triple = target.around.target_env.and_then(|env| Vce::from_attr(context, env));
    let triple =
        triple.ok_or_else(|| target.error("neither this module nor one around it has a 'spirv.target_env'"))?;
    let (around, module) = (target.around, &mut *target.body);
    let mut lowering = AbiLowering {
        around,
        symbols: SymbolTable::new(module),
        layouts: Layouts::new(context),
        budget: spirula_ir::limits::RELAID_PARTS,
        bound: SideTable::default(),
    };
    let (ops, old_count): (Vec<_>, _) = (module.top_ops().collect(), module.op_count());
    for &op in &ops {
        match module.kind(op) {
            op::Func => lowering.arguments(module, op)?,
            op::GraphARM => lowering.graph(module, op).map_err(|why| refusal(module, op, why))?,
            _ => {}
        }
    }
    lowering.replace_arguments(module)?;
    // What the module says that it requires is what its binary will be held to.
    let (own, env) = (around.available().unwrap_or_default(), TargetEnv::new(&triple));
    let model = execution_model_of(&own).or_else(|| execution_model_of(&triple));
    let mut declared: Set<_> = ops.iter().filter_map(|&op| declaration(module, op)).collect();
    let mut reach = entry_points::InterfaceFinder::new(context, module, own.version);
    for function in ops {
        let abi = module
            .attr(function, names::SPIRV_ENTRY_POINT_ABI)
            .and_then(|abi| context.fields(abi, Record::EntryPointAbi));
        let Some(abi) = abi.filter(|_| module.kind(function) == op::Func) else { continue };
        let message = "the target environment has neither Shader nor Kernel, and so gives no execution model";
        let model = model.ok_or_else(|| Diagnostic::new(module.origin(function), message))?;
        let variables = reach.variables(module, function);
        add_entry_point(context, module, function, model, &variables);
        add_modes(context, module, function, abi, &env);
    }
    // An entry point or a mode that was written out already stays, in place of the new one.
    let mut is_repeat =
        |op: Op| op.index() >= old_count && declaration(module, op).is_some_and(|key| !declared.insert(key));
    let repeats: Vec<_> = module.top_ops().filter(|&op| is_repeat(op)).collect();
    if !repeats.is_empty() {
        repeats.into_iter().for_each(|op| module.detach(op));
        interface::complete(context, module, own.version);
    }
    Ok(())
}

fn refusal(module: &Body, owner: Op, why: &str) -> Box<Diagnostic> {
    Diagnostic::new(module.origin(owner), format!("its ABI cannot be lowered: {why}"))
}

fn execution_model_of(triple: &Vce) -> Option<u32> {
    let listed = triple.capabilities.iter().find(|&&own| own == capability::Kernel || own == capability::Shader);
    match listed {
        Some(&capability::Kernel) => Some(execution_model::Kernel),
        _ => TargetEnv::new(triple).has_capability(capability::Shader).then_some(execution_model::GLCompute),
    }
}

/// What an entry point or an execution mode is for, and which it is.
fn declaration(module: &Body, op: Op) -> Option<(OpKind, Attr, Option<Attr>)> {
    let which = module.attr(op, names::EXECUTION_MODEL).or(module.attr(op, names::EXECUTION_MODE));
    Some((module.kind(op), module.attr(op, names::FN)?, which))
}

struct AbiLowering<'a> {
    around: Environment<'a>,
    symbols: SymbolTable,
    layouts: Layouts<'a>,
    budget: usize,
    /// The name and the pointer type of the variable that each argument of a function has become.
    bound: SideTable<Op, Vec<(Str, Type)>>,
}

/// The `spirv.interface_var_abi` of each argument or result, where it has one.
fn bindings<'a>(
    context: &'a Context,
    module: &Body,
    op: Op,
    list: Str,
    count: usize,
) -> Vec<Option<&'a [Option<Attr>]>> {
    let dictionaries = module.attr(op, list).and_then(|list| context.items(list)).unwrap_or_default();
    let binding = |index: usize| {
        let abi = NamedAttr::find(context.entries(*dictionaries.get(index)?)?, names::SPIRV_INTERFACE_VAR_ABI)?;
        context.fields(abi, Record::InterfaceVarAbi)
    };
    (0..count).map(binding).collect()
}

impl AbiLowering<'_> {
    /// Declares `OWNER_ROLE_INDEX` before its function or graph, with a further number if that name is taken.
    fn declare(&mut self, module: &mut Body, owner: Op, suffix: &str, ty: Type, abi: &[Option<Attr>]) -> Str {
        let context = self.around.context;
        let prefix = module.symbol_name(owner).map_or(&[][..], |name| context.bytes(name));
        let wanted = [prefix, suffix.as_bytes()].concat();
        let name =
            numbered(context, &wanted).find(|&name| self.symbols.get(name).is_none()).expect("some number is free");
        let number = |field: Option<Attr>| Attr::i32(field.and_then(Attr::as_u32).unwrap_or(0));
        let attrs = [
            NamedAttr::new(names::SYM_NAME, Attr::string(name)),
            NamedAttr::new(names::TYPE, Attr::of_type(ty)),
            NamedAttr::new(names::DESCRIPTOR_SET, number(abi[0])),
            NamedAttr::new(names::BINDING, number(abi[1])),
        ];
        let variable = module.create(NewOp::new(op::GlobalVariable).attrs(&attrs).at(module.origin(owner)));
        module.insert_before(owner, variable);
        self.symbols.insert(name, variable);
        name
    }

    /// The variable that stands for each argument, and its type. None if the function has no bound arguments.
    fn bind(&mut self, module: &mut Body, function: Op) -> Result<Vec<(Str, Type)>, &'static str> {
        let context = self.around.context;
        let (inputs, results) = symbols::signature(context, module, function).unwrap_or_default();
        let bindings = bindings(context, module, function, names::ARG_ATTRS, inputs.len());
        if bindings.iter().all(Option::is_none) {
            return Ok(Vec::new());
        }
        module.attr(function, names::SPIRV_ENTRY_POINT_ABI).ok_or("only an entry point's arguments can be bound")?;
        let mut variables = Vec::new();
        for (index, (&ty, abi)) in inputs.iter().zip(bindings).enumerate() {
            let abi = abi.ok_or("some arguments have a 'spirv.interface_var_abi' and some have none")?;
            let pointer =
                match (context.class_of(ty), abi[2].and_then(|storage| storage.as_enum(EnumKind::StorageClass))) {
                    (TypeClass::POINTER, _) => ty,
                    (_, Some(storage)) => {
                        context.pointer_type(context.intern_type(TypeKind::Struct(StructBody::plain([ty]))), storage)
                    }
                    _ => return Err("an argument must be a pointer, or a scalar with a storage class"),
                };
            let pointer = self.layouts.of_pointer(pointer)?;
            variables.push((self.declare(module, function, &format!("_arg_{index}"), pointer, abi), pointer));
        }
        module.set_attr(function, names::FUNCTION_TYPE, Attr::of_type(context.function_type(&[], results)));
        module.remove_attr(function, names::ARG_ATTRS);
        Ok(variables)
    }

    fn arguments(&mut self, module: &mut Body, function: Op) -> Outcome {
        let variables = self.bind(module, function).map_err(|why| refusal(module, function, why))?;
        if variables.is_empty() {
            return Ok(());
        }
        if module.nested(function).and_then(|body| body.top_ops().next()).is_none() {
            return Err(refusal(module, function, "it has no body"));
        }
        self.bound[function] = variables;
        Ok(())
    }

    /// Gives the uses of the arguments to their variables, on all cores if that pays.
    fn replace_arguments(&mut self, module: &mut Body) -> Outcome {
        let (around, bound, budget) = (self.around, &self.bound, &mut self.budget);
        module.with_nested(|_, functions| {
            // Only a module with requirements spends the budget, which all its functions share.
            match around.requirements.is_none()
                && parallel::is_worthwhile(functions.iter().map(|it| it.1.op_count()).sum())
            {
                true => functions
                    .par_iter_mut()
                    .try_for_each(|(op, body)| read_variables(around, body, &bound[*op], &mut 0)),
                false => {
                    functions.iter_mut().try_for_each(|(op, body)| read_variables(around, body, &bound[*op], budget))
                }
            }
        })
    }

    fn graph(&mut self, module: &mut Body, graph: Op) -> Result<(), &'static str> {
        let context = self.around.context;
        let (inputs, results) = symbols::signature(context, module, graph).unwrap_or_default();
        let sides = [("arg", names::ARG_ATTRS, inputs), ("res", names::RES_ATTRS, results)];
        let abis = sides.map(|(_, list, types)| bindings(context, module, graph, list, types.len()));
        if abis.iter().flatten().all(Option::is_none) {
            return Ok(());
        }
        if module.attr(graph, names::ENTRY_POINT) != Some(Attr::bool(true)) {
            return Err("only an entry point's arguments and results can be bound");
        }
        let mut interface = Vec::new();
        for ((role, list, types), abis) in sides.into_iter().zip(abis) {
            for (index, (&ty, abi)) in types.iter().zip(abis).enumerate() {
                let abi = abi.ok_or("each argument and result needs a 'spirv.interface_var_abi'")?;
                let pointer = context.pointer_type(ty, storage_class::UniformConstant);
                interface.push(Attr::symbol(self.declare(module, graph, &format!("_{role}_{index}"), pointer, abi)));
            }
            crate::remap::retain_argument_attrs(context, module, graph, list, |name| {
                name != names::SPIRV_INTERFACE_VAR_ABI
            });
        }
        let attrs = [NamedAttr::new(names::INTERFACE, context.array(&interface)), function_attr(module, graph)];
        let entry = module.create(NewOp::new(op::GraphEntryPointARM).attrs(&attrs).at(module.origin(graph)));
        module.insert_before(graph, entry);
        Ok(())
    }
}

fn function_attr(module: &Body, function: Op) -> NamedAttr {
    NamedAttr::new(names::FN, module.symbol_name(function).map_or(Attr::UNIT, Attr::symbol))
}

/// Adds an op about a function at the end of the module.
fn append(module: &mut Body, function: Op, kind: OpKind, [first, second]: [NamedAttr; 2]) {
    let attrs = [function_attr(module, function), first, second];
    if let Some(block) = module.entry() {
        module.push(block, NewOp::new(kind).attrs(&attrs).at(module.origin(function)));
    }
}

fn add_entry_point(context: &Context, module: &mut Body, function: Op, model: u32, variables: &[Str]) {
    let interface: Vec<_> = variables.iter().copied().map(Attr::symbol).collect();
    let model = NamedAttr::new(names::EXECUTION_MODEL, Attr::enumerant(EnumKind::ExecutionModel, model));
    append(module, function, op::EntryPoint, [model, NamedAttr::new(names::INTERFACE, context.array(&interface))]);
}

/// The fields that no execution mode of the environment can express stay in the attribute.
fn add_modes(context: &Context, module: &mut Body, function: Op, abi: &[Option<Attr>], env: &TargetEnv) {
    let modes = [execution_mode::LocalSize, execution_mode::SubgroupSize, execution_mode::SignedZeroInfNanPreserve];
    let mut left = abi.to_vec();
    for (field, mode) in left.iter_mut().zip(modes) {
        let needed = EnumKind::ExecutionMode.enumerant(mode).map_or(&[][..], |found| found.availability().capabilities);
        let Some(value) = field.take_if(|_| needed.iter().all(|&capability| env.has_capability(capability))) else {
            continue;
        };
        let values: Vec<_> = match context.attr(value) {
            AttrKind::DenseArray { element, data } => {
                context.dense_bits(element, data).map(|size| size as u32).collect()
            }
            _ => value.as_u32().into_iter().collect(),
        };
        let mode = NamedAttr::new(names::EXECUTION_MODE, Attr::enumerant(EnumKind::ExecutionMode, mode));
        append(module, function, op::ExecutionMode, [mode, NamedAttr::new(names::VALUES, context.i32_array(&values))]);
    }
    match left.iter().any(Option::is_some) {
        true => module.set_attr(function, names::SPIRV_ENTRY_POINT_ABI, context.record(Record::EntryPointAbi, &left)),
        false => _ = module.remove_attr(function, names::SPIRV_ENTRY_POINT_ABI),
    }
}

fn read_variables(around: Environment, body: &mut Body, variables: &[(Str, Type)], budget: &mut usize) -> Outcome {
    let first = body.entry().zip(body.top_ops().next());
    let (context, Some((entry, start))) = (around.context, first.filter(|_| !variables.is_empty())) else {
        return Ok(());
    };
    body.fetch();
    let mut editor = Editor::new(around, body);
    for (argument, &(name, pointer)) in editor.body.arguments(entry).to_vec().into_iter().zip(variables) {
        let (ty, variable) = (editor.body.type_of(argument), NamedAttr::new(names::VARIABLE, Attr::symbol(name)));
        let mut value = editor.build_with(start, op::AddressOf, &[], &[variable], pointer);
        if let (None, Some((_, storage))) = (context.pointee(ty), context.pointee(pointer)) {
            let zero = editor.build_splat(start, 0, Type::I32);
            let member = editor.build(start, op::AccessChain, &[value, zero], context.pointer_type(ty, storage));
            value = editor.build(start, op::Load, &[member], ty);
        } else if ty != pointer && around.requirements.is_some() {
            // MLIR's cast is no valid SPIR-V. It stays only in a module that is not yet ready to be written.
            decorate_layout::follow(&mut editor, vec![(argument, pointer)], budget)?;
        } else if ty != pointer && editor.is_used(argument) {
            value = editor.build(start, op::Bitcast, &[value], ty);
        }
        editor.replace_uses(argument, value);
    }
    body.set_arguments(entry, &[]);
    Ok(())
}
