//! What the patterns need to know of the module around an op: its constants, its variables, and the names in use.
//!
//! It is gathered before the module is rewritten. A name that the lowering makes up gives way to the user's.

use spirula_ir::{Attr, Body, Context, Map, Set, Str, Type, limits, names, op};
use spirula_passes::numbered;

#[derive(Clone, Copy)]
pub struct GlobalVariable {
    /// The name that it has once it is lowered.
    pub name: Str,
    pub pointer: Type,
    initial_value: Option<Attr>,
}

#[derive(Default)]
pub struct Globals {
    /// Of the `spirv.module`.
    pub module_name: Option<Str>,
    taken: Set<Str>,
    constants: Map<Str, Attr>,
    /// By their old names.
    variables: Map<Str, GlobalVariable>,
    /// By the name that was asked for, and the function type.
    declared: Map<(Str, Type), Str>,
    /// Declarations that wait to be put at the front of the module: the name, and the function type.
    pub undeclared: Vec<(Str, Type)>,
}

impl Globals {
    /// A variable's name gains its module's, and its descriptor set and binding, if it has both of those.
    pub fn new(context: &Context, module_name: Option<Str>, module: &Body) -> Self {
        let symbols = module.top_ops().filter_map(|op| Some((op, module.symbol_name(op)?)));
        let mut all = Self { module_name, taken: symbols.clone().map(|(_, name)| name).collect(), ..Self::default() };
        let prefix = module_name.map_or(Vec::new(), |name| [context.bytes(name), b"_"].concat());
        for (op, own) in symbols {
            let pointer = module.attr(op, names::TYPE).and_then(Attr::as_type);
            let Some(pointer) = pointer.filter(|_| module.kind(op) == op::GlobalVariable) else {
                all.constants.extend(module.attr(op, names::VALUE).map(|value| (own, value)));
                continue;
            };
            let number = |name: Str| module.attr(op, name).and_then(Attr::as_u32);
            let name = number(names::DESCRIPTOR_SET).zip(number(names::BINDING)).map_or(own, |(set, binding)| {
                let suffix = format!("_descriptor_set{set}_binding{binding}");
                all.fresh(context, &[&prefix, context.bytes(own), suffix.as_bytes()].concat())
            });
            let initial_value = module.attr(op, names::INITIAL_VALUE).or(module.attr(op, names::INITIALIZER));
            all.variables.insert(own, GlobalVariable { name, pointer, initial_value });
        }
        all
    }

    /// The value of a module-level constant if the attribute names one, and else the attribute.
    pub fn resolved(&self, attr: Attr) -> Attr {
        attr.as_symbol().and_then(|name| self.constants.get(&name).copied()).unwrap_or(attr)
    }

    /// The variable that a symbol attribute names.
    pub fn variable(&self, symbol: Attr) -> Option<GlobalVariable> {
        self.variables.get(&symbol.as_symbol()?).copied()
    }

    /// A variable that names another starts with its address, or else, as MLIR has it, with what that one starts with.
    pub fn initial_value(&self, variable: GlobalVariable, pointee: Type) -> Option<Attr> {
        let copied = |value: Attr| self.variable(value).filter(|other| other.pointer != pointee);
        let chain = std::iter::successors(variable.initial_value, |&value| copied(value)?.initial_value);
        chain.take(limits::TYPE_DEPTH).last().filter(|&value| copied(value).is_none())
    }

    pub fn fresh(&mut self, context: &Context, wanted: &[u8]) -> Str {
        // Starting from the count keeps many requests for one name linear.
        let spare = [wanted, format!("_{}", self.taken.len()).as_bytes()].concat();
        let mut candidates = std::iter::once(context.string(wanted)).chain(numbered(context, &spare));
        candidates.find(|&name| self.taken.insert(name)).expect("some number is free")
    }

    /// The name of a built-in function of this type, which is declared the first time.
    pub fn name_of_builtin(&mut self, context: &Context, wanted: &str, ty: Type) -> Str {
        let key = (context.string(wanted), ty);
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let name = self.fresh(context, wanted.as_bytes());
            self.declared.insert(key, name);
            self.undeclared.push((name, ty));
            name
        })
    }
}
