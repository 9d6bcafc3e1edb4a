//! The names in one lowered module. Those that the lowering makes up give way to the user's.

use super::Builtin;
use spirula_ir::{Attr, Body, Context, Map, Op, Set, Str, Type, names, op};
use spirula_passes::numbered;

#[derive(Default)]
pub struct ModuleNames {
    taken: Set<Str>,
    /// The variables whose names change, by their old op.
    variables: Map<Op, Str>,
    /// By the name that was asked for, and the function type.
    declared: Map<(Str, Type), Str>,
    pub builtins: Map<Str, Builtin>,
    /// Declarations that wait to be put at the front of the module: the name, and the function type.
    pub undeclared: Vec<(Str, Type)>,
}

impl ModuleNames {
    /// A variable's name gains its module's, and its descriptor set and binding, if it has both of those.
    pub fn new(context: &Context, name: Option<Str>, module: &Body) -> Self {
        let mut all =
            Self { taken: module.top_ops().filter_map(|op| module.symbol_name(op)).collect(), ..Self::default() };
        let prefix = name.map_or(Vec::new(), |name| [context.bytes(name), b"_"].concat());
        for op in module.top_ops().filter(|&op| module.kind(op) == op::GlobalVariable) {
            let number = |name: Str| module.attr(op, name).and_then(Attr::as_u32);
            if let (Some(own), Some(set), Some(binding)) =
                (module.symbol_name(op), number(names::DESCRIPTOR_SET), number(names::BINDING))
            {
                let suffix = format!("_descriptor_set{set}_binding{binding}");
                let name = all.fresh(context, &[&prefix, context.bytes(own), suffix.as_bytes()].concat());
                all.variables.insert(op, name);
            }
        }
        all
    }

    pub fn fresh(&mut self, context: &Context, wanted: &[u8]) -> Str {
        // Starting from the count keeps many requests for one name linear.
        let spare = [wanted, format!("_{}", self.taken.len()).as_bytes()].concat();
        let mut candidates = std::iter::once(context.string(wanted)).chain(numbered(context, &spare));
        candidates.find(|&name| self.taken.insert(name)).expect("some number is free")
    }

    pub fn of_variable(&self, module: &Body, variable: Op) -> Option<Str> {
        self.variables.get(&variable).copied().or(module.symbol_name(variable))
    }

    /// The name of a built-in function of this type, which is declared the first time.
    pub fn of_builtin(&mut self, context: &Context, wanted: &str, ty: Type, builtin: Builtin) -> Str {
        let key = (context.string(wanted), ty);
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let name = self.fresh(context, wanted.as_bytes());
            self.declared.insert(key, name);
            self.builtins.insert(name, builtin);
            self.undeclared.push((name, ty));
            name
        })
    }
}
