//! The global variables that converted functions ask for.
//!
//! Functions are converted side by side, and none may touch its module meanwhile. So each leaves an address op without
//! a name, and a [`Request`]. Afterwards the requests are met in the order of the text, which settles the names.

use spirula_ir::grammar::EnumKind;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, NewOp, Op, OpKind, Origin, Str, Type, names, op};

#[derive(Clone, Copy)]
pub enum Global {
    BuiltIn(u32),
    Workgroup,
    /// The format of an OpenCL `printf`.
    Format(Str),
}

pub struct Request {
    /// The `spirv.mlir.addressof` that waits for the name.
    pub address: Op,
    pub global: Global,
}

/// The globals of one module.
pub struct Globals<'a> {
    context: &'a Context,
    symbols: SymbolTable,
    built_ins: Map<Attr, Str>,
    variable_count: usize,
    format_count: usize,
}

impl<'a> Globals<'a> {
    pub fn new(context: &'a Context, module: &Body) -> Self {
        let variables = module.top_ops().filter(|&op| module.kind(op) == op::GlobalVariable);
        let built_ins = variables.clone().filter_map(|op| module.attr(op, names::BUILT_IN).zip(module.symbol_name(op)));
        let (built_ins, variable_count) = (built_ins.collect(), variables.count());
        Self { context, symbols: SymbolTable::new(module), built_ins, variable_count, format_count: 0 }
    }

    /// Declares what a function of the module has asked for.
    pub fn meet(&mut self, module: &mut Body, function: Op, requests: &[Request]) {
        for &Request { address, global } in requests {
            let Some(body) = module.nested(function).filter(|body| body.block_of(address).is_some()) else { continue };
            let (ty, origin) = (body.result_type(address).unwrap_or(Type::NONE), body.origin(address));
            let name = self.declare(module, global, ty, origin);
            if let Some(body) = module.nested_mut(function) {
                body.set_attr(address, names::VARIABLE, Attr::symbol(name));
            }
        }
    }

    /// Declares a variable before a function, under the first free name that starts like the wanted one.
    pub fn add_variable(&mut self, module: &mut Body, function: Op, wanted: &str, attrs: &[NamedAttr]) -> Str {
        let place = Place { before: Some(function), origin: module.origin(function) };
        self.add(module, &place, op::GlobalVariable, wanted, attrs)
    }

    fn declare(&mut self, module: &mut Body, global: Global, ty: Type, origin: Origin) -> Str {
        let (context, typed) = (self.context, NamedAttr::new(names::TYPE, Attr::of_type(ty)));
        let place = Place { before: module.top_ops().next(), origin };
        let name = match global {
            Global::BuiltIn(built_in) => {
                let spelling = EnumKind::BuiltIn.describe(built_in);
                let built_in = NamedAttr::new(names::BUILT_IN, context.string_attr(&*spelling));
                if let Some(&known) = self.built_ins.get(&built_in.value) {
                    return known;
                }
                let name = self.add(
                    module,
                    &place,
                    op::GlobalVariable,
                    &format!("__builtin__{spelling}__"),
                    &[typed, built_in],
                );
                *self.built_ins.entry(built_in.value).or_insert(name)
            }
            Global::Workgroup => self.add(
                module,
                &place,
                op::GlobalVariable,
                &format!("__workgroup_mem__{}", self.variable_count),
                &[typed],
            ),
            Global::Format(text) => {
                let name = format!("printfMsg{}", self.format_count);
                self.format_count += 1;
                let mut letters = Vec::new();
                for (index, &byte) in context.bytes(text).iter().chain(&[0]).enumerate() {
                    let value = [NamedAttr::new(names::DEFAULT_VALUE, context.scalar(Type::I8, byte.into()))];
                    letters.push(Attr::symbol(self.add(
                        module,
                        &place,
                        op::SpecConstant,
                        &format!("{name}_sc{index}"),
                        &value,
                    )));
                }
                let array = Attr::of_type(context.pointee(ty).map_or(ty, |pointer| pointer.0));
                let parts =
                    [NamedAttr::new(names::TYPE, array), NamedAttr::new(names::CONSTITUENTS, context.array(&letters))];
                let whole = self.add(module, &place, op::SpecConstantComposite, &format!("{name}_scc"), &parts);
                let initializer = NamedAttr::new(names::INITIALIZER, Attr::symbol(whole));
                let attrs = [typed, initializer, NamedAttr::new(context.string("Constant"), Attr::UNIT)];
                self.add(module, &place, op::GlobalVariable, &name, &attrs)
            }
        };
        self.variable_count += 1;
        name
    }

    fn add(&mut self, module: &mut Body, place: &Place, kind: OpKind, wanted: &str, attrs: &[NamedAttr]) -> Str {
        let mut candidates = spirula_passes::numbered(self.context, wanted.as_bytes());
        let name = candidates.find(|&name| self.symbols.get(name).is_none()).expect("some number is free");
        let attrs = [attrs, &[NamedAttr::new(names::SYM_NAME, Attr::string(name))]].concat();
        let global = module.create(NewOp::new(kind).attrs(&attrs).at(place.origin));
        module.insert_before(place.before.expect("the module holds the function that asks"), global);
        self.symbols.insert(name, global);
        name
    }
}

/// Where new globals go: at the start of the module.
struct Place {
    before: Option<Op>,
    origin: Origin,
}
