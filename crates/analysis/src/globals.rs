//! What the declaration of a variable, a constant or a function says about it, and which of them a module needs.

use spirula_ir::grammar::{EnumKind, linkage_type, opcode};
use spirula_ir::symbols::{self, SymbolTable, UseFinder};
use spirula_ir::{
    Attr, AttrKind, Body, Context, NamedAttr, Op, Record, SideTable, Str, Type, TypeKind, decorations, names, op,
};

/// The storage class of a module-level op that is a variable.
pub fn storage_of(context: &Context, module: &Body, op: Op) -> Option<u32> {
    module.kind(op).opcode().filter(|&code| code == opcode::Variable || code == opcode::UntypedVariableKHR)?;
    storage_of_pointer(context, symbols::value_type(context, module, op)?)
}

/// The storage class of a pointer, typed or not.
pub fn storage_of_pointer(context: &Context, ty: Type) -> Option<u32> {
    match &context[ty] {
        TypeKind::Pointer { storage, .. } => Some(*storage),
        TypeKind::Grammar { opcode: opcode::TypeUntypedPointerKHR, operands, .. } => {
            match context.attr(*operands.first()?) {
                AttrKind::Enum(_, storage) => Some(storage),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The parameter of an op's decoration, or the unit attribute if it takes none.
pub fn decoration(context: &Context, body: &Body, op: Op, kind: u32) -> Option<Attr> {
    let is_it = |name| decorations::named(context, name).is_some_and(|named| named.kind == kind);
    let value = body.attrs(op).iter().find(|entry| is_it(entry.name))?.value;
    decorations::applications(context, kind, &value).first().copied()
}

/// The built-in that a variable or a constant is.
pub fn built_in(context: &Context, module: &Body, op: Op) -> Option<u32> {
    let given = decoration(context, module, op, spirula_ir::grammar::decoration::BuiltIn)?;
    let by_name = || Some(EnumKind::BuiltIn.named(context.bytes(given.as_string()?))?.value);
    given.as_enum(EnumKind::BuiltIn).or_else(by_name)
}

/// Whether nothing outside of its module can name a symbol: neither other text, nor a binary that is linked with it.
pub fn is_private(context: &Context, attrs: &[NamedAttr]) -> bool {
    let visibility = NamedAttr::find(attrs, names::SYM_VISIBILITY).and_then(|name| name.as_string());
    visibility.is_some_and(|name| context.bytes(name) == b"private")
        && linkage(context, attrs).is_none_or(|(_, kind)| kind == linkage_type::Import)
}

/// The name that a symbol is imported or exported under, and its linkage type.
pub fn linkage(context: &Context, attrs: &[NamedAttr]) -> Option<(Str, u32)> {
    let fields = context.fields(NamedAttr::find(attrs, names::LINKAGE_ATTRIBUTES)?, Record::Linkage)?;
    Some((fields[0]?.as_string()?, fields[1]?.as_enum(EnumKind::LinkageType)?))
}

/// Whether a symbol has an effect though nothing names it, as the constant that sets the workgroup size has.
pub fn acts_by_itself(module: &Body, op: Op) -> bool {
    module.kind(op) != op::GlobalVariable && module.attr(op, names::BUILT_IN).is_some()
}

/// For each op of a module, whether it is a root, or a live op names it: in its code, its attributes or its types.
pub fn liveness(context: &Context, module: &Body, is_root: impl Fn(Op) -> bool) -> SideTable<Op, bool> {
    let (symbols, mut finder) = (SymbolTable::new(module), UseFinder::new(context));
    let mut is_live = SideTable::sized(module.op_count(), false);
    let mut pending: Vec<_> = module.top_ops().filter(|&op| is_root(op)).collect();
    while let Some(op) = pending.pop() {
        if !is_live.replace(op, true) {
            finder.in_tree(module, op, &mut |name| pending.extend(symbols.get(name)));
        }
    }
    is_live
}
