//! Symbol tables, and the places that name a symbol.

use crate::{Attr, AttrKind, Body, Context, Map, Op, Set, Str, Traits, Type, grow_stack, names, op};

/// The symbols that the ops of a module define. Of two with one name, it has the first.
#[derive(Clone, Default)]
pub struct SymbolTable(Map<Str, Op>);

impl SymbolTable {
    pub fn new(module: &Body) -> Self {
        let mut table = Map::default();
        for op in module.top_ops() {
            if let Some(name) = module.symbol_name(op) {
                table.entry(name).or_insert(op);
            }
        }
        Self(table)
    }

    #[inline]
    pub fn get(&self, name: Str) -> Option<Op> {
        self.0.get(&name).copied()
    }

    /// The op that a symbol attribute names.
    #[inline]
    pub fn resolve(&self, reference: Option<Attr>) -> Option<Op> {
        self.get(reference?.as_symbol()?)
    }

    pub fn insert(&mut self, name: Str, op: Op) {
        self.0.insert(name, op);
    }
}

/// The type of the value that a module-level op stands for. A global variable gives its pointer.
pub fn value_type(context: &Context, module: &Body, symbol: Op) -> Option<Type> {
    match module.kind(symbol) {
        op::SpecConstant => context.type_of_attr(module.attr(symbol, names::DEFAULT_VALUE)?),
        op::GlobalVariable | op::SpecConstantComposite | op::EXTSpecConstantCompositeReplicate => {
            module.attr(symbol, names::TYPE)?.as_type()
        }
        _ => module.attr(symbol, names::RESULT_TYPE)?.as_type(),
    }
}

/// The inputs and results of a function or a graph.
pub fn signature<'a>(context: &'a Context, module: &Body, function: Op) -> Option<(&'a [Type], &'a [Type])> {
    context.signature(module.attr(function, names::FUNCTION_TYPE)?.as_type()?)
}

/// Finds the symbols that attributes, types and ops name. It enters a shared attribute or type once in its
/// life, and so reports a symbol at least once, not once per use.
pub struct UseFinder<'a> {
    context: &'a Context,
    seen: Set<Attr>,
    enters_types: bool,
}

impl<'a> UseFinder<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, seen: Set::default(), enters_types: context.types_have_symbols() }
    }

    /// A finder that leaves out the symbols inside types.
    pub fn outside_types(context: &'a Context) -> Self {
        Self { enters_types: false, ..Self::new(context) }
    }

    #[inline]
    pub fn in_attr(&mut self, attr: Attr, found: &mut dyn FnMut(Str)) {
        if let Some(name) = attr.as_symbol() {
            found(name);
        } else if (self.enters_types || self.context.has_symbols(attr)) && self.seen.insert(attr) {
            let (mut types, mut attrs) = (Vec::new(), Vec::new());
            match self.context.attr(attr) {
                AttrKind::Type(ty) => self.context.for_each_type_part(ty, |ty| types.push(ty), |attr| attrs.push(attr)),
                kind => kind.for_each_part(|ty| types.push(ty), |attr| attrs.push(attr)),
            }
            for part in types.into_iter().map(Attr::of_type).chain(attrs) {
                grow_stack(|| self.in_attr(part, found));
            }
        }
    }

    /// In the attributes and the result types of one op.
    #[inline]
    pub fn in_op(&mut self, body: &Body, op: Op, found: &mut dyn FnMut(Str)) {
        body.attrs(op).iter().for_each(|entry| self.in_attr(entry.value, found));
        if self.enters_types {
            body.results(op).for_each(|result| self.in_attr(Attr::of_type(body.type_of(result)), found));
        }
    }

    /// In an op and all that it holds. What a symbol table holds names that table's symbols, and is left out.
    pub fn in_tree(&mut self, body: &Body, op: Op, found: &mut dyn FnMut(Str)) {
        self.in_op(body, op, found);
        let nested = body.nested(op).filter(|_| !body.kind(op).is(Traits::SYMBOL_TABLE));
        nested.inspect(|nested| nested.fetch());
        let regions = body.regions(op).iter().map(|&region| (body, region));
        for (body, region) in regions.chain(nested.map(|nested| (nested, Body::ROOT))) {
            for inner in body.walk(region) {
                match body.nested(inner) {
                    Some(_) => grow_stack(|| self.in_tree(body, inner, found)),
                    None => self.in_op(body, inner, found),
                }
            }
        }
    }
}
