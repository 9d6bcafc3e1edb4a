//! Rewrites the symbols and types in a body, within one context or from one context into another.

use spirula_ir::{
    Attr, AttrKind, Block, Body, Context, Decoration, ImageType, Length, Map, Member, NamedAttr, Op, Origin, Record,
    Str, StructBody, Traits, Type, TypeKind, Value, grow_stack, names,
};

/// `NAME`, then `NAME_1` and so on, without end.
pub fn numbered(context: &Context, name: &[u8]) -> impl Iterator<Item = Str> {
    let suffixes = std::iter::once(String::new()).chain((1usize..).map(|number| format!("_{number}")));
    suffixes.map(move |suffix| context.string([name, suffix.as_bytes()].concat()))
}

/// The identified struct `NAME`, or else `NAME_1` and so on: the first that is free or has the same members.
/// `members` is told which one is being tried, since they may point at it.
pub fn identified_like(context: &Context, name: &[u8], members: impl FnMut(Type) -> StructBody) -> Type {
    // With a suffix, a made-up name would be taken for a real one. It gets more digits instead.
    let with_digits = (1usize..).map(|number| context.string([name, format!("0{number}").as_bytes()].concat()));
    match names::is_made_up(name) {
        true => first_fitting(context, [context.string(name)].into_iter().chain(with_digits), members),
        false => first_fitting(context, numbered(context, name), members),
    }
}

fn made_up(context: &Context, number: usize) -> Str {
    context.string(format!("spirv_struct_{number}"))
}

fn first_fitting(
    context: &Context,
    names: impl Iterator<Item = Str>,
    mut members: impl FnMut(Type) -> StructBody,
) -> Type {
    let mut candidates = names.map(|name| context.intern_type(TypeKind::Identified(name)));
    candidates.find(|&ty| context.define_struct(ty, members(ty))).expect("some number is free")
}

/// Filters the dictionaries of a function's arguments or results, and drops the list if all become empty.
pub fn retain_argument_attrs(context: &Context, body: &mut Body, op: Op, list: Str, keep: impl Fn(Str) -> bool) {
    let dictionaries = body.remove_attr(op, list).and_then(|list| context.items(list)).unwrap_or_default();
    let kept = |&dictionary: &Attr| {
        context.entries(dictionary).unwrap_or_default().iter().copied().filter(|entry| keep(entry.name))
    };
    if dictionaries.iter().flat_map(kept).next().is_some() {
        let filtered: Vec<_> =
            dictionaries.iter().map(|old| context.dictionary(&mut kept(old).collect::<Vec<_>>())).collect();
        body.set_attr(op, list, context.array(&filtered));
    }
}

pub struct Remap<'a> {
    from: &'a Context,
    to: &'a Context,
    /// The symbols to use in place of others. It renames uses, not definitions.
    pub symbols: Map<Str, Str>,
    /// The types that are known to map to others, or to themselves.
    pub types: Map<Type, Type>,
    /// The integers to use in place of the symbols in types.
    pub constants: Map<Str, Attr>,
    /// What is put after the name of each anchor.
    pub anchor_suffix: String,
    attrs: Map<Attr, Attr>,
    /// The types and attributes that have been mapped, in order, so that a wrong guess can be taken back.
    log: Vec<Attr>,
    /// The number of the next made-up name, if structs are to lose theirs.
    next_struct: Option<usize>,
}

impl<'a> Remap<'a> {
    pub fn new(from: &'a Context, to: &'a Context) -> Self {
        let (symbols, types, constants, attrs) = Default::default();
        Self {
            from,
            to,
            symbols,
            types,
            constants,
            anchor_suffix: String::new(),
            attrs,
            log: Vec::new(),
            next_struct: None,
        }
    }

    /// Gives each identified struct a made-up name, which a binary leaves out.
    pub fn without_struct_names(context: &'a Context) -> Self {
        Self { next_struct: Some(0), ..Self::new(context, context) }
    }

    /// Points the uses of symbols in a module at others.
    pub fn rename(context: &'a Context, module: &mut Body, symbols: Map<Str, Str>) {
        if !symbols.is_empty() {
            Self { symbols, ..Self::new(context, context) }.body(module);
        }
    }

    fn is_in_place(&self) -> bool {
        std::ptr::eq(self.from, self.to)
    }

    fn string(&self, text: Str) -> Str {
        if self.is_in_place() || text.well_known().is_some() { text } else { self.to.string(self.from.bytes(text)) }
    }

    fn anchor(&self, name: Attr) -> Attr {
        let name = name.as_string().map_or(&[][..], |name| self.from.bytes(name));
        self.to.string_attr([name, self.anchor_suffix.as_bytes()].concat())
    }

    pub fn named(&mut self, entry: NamedAttr) -> NamedAttr {
        let value = if entry.name == names::DEBUG_ANCHOR { self.anchor(entry.value) } else { self.attr(entry.value) };
        NamedAttr::new(self.string(entry.name), value)
    }

    fn list(&mut self, items: &[Attr]) -> Box<[Attr]> {
        items.iter().map(|&item| self.attr(item)).collect()
    }

    /// Maps attributes that stand for ids, among which a symbol may become a constant.
    pub fn ids(&mut self, ids: &[Attr]) -> Box<[Attr]> {
        let constant = |remap: &Self, id: Attr| remap.constants.get(&id.as_symbol()?).copied();
        ids.iter().map(|&id| constant(self, id).unwrap_or_else(|| self.attr(id))).collect()
    }

    pub fn attr(&mut self, attr: Attr) -> Attr {
        let (from, to) = (self.from, self.to);
        let kind = match from.attr(attr) {
            AttrKind::Unit | AttrKind::Enum(..) => return attr,
            AttrKind::Int { ty, bits } | AttrKind::Float { ty, bits } => return to.scalar(self.ty(ty), bits),
            AttrKind::String(text) => return Attr::string(self.string(text)),
            AttrKind::Symbol(name) => {
                return Attr::symbol(self.symbols.get(&name).copied().unwrap_or_else(|| self.string(name)));
            }
            AttrKind::Type(ty) => return Attr::of_type(self.ty(ty)),
            kind => kind,
        };
        if let Some(&known) = self.attrs.get(&attr) {
            return known;
        }
        let mapped = grow_stack(|| match kind {
            AttrKind::Array(items) => to.array(&self.list(items)),
            AttrKind::Dictionary(entries) => {
                to.dictionary(&mut entries.iter().map(|&entry| self.named(entry)).collect::<Vec<_>>())
            }
            AttrKind::Dense { ty, data } if !self.is_in_place() => to.dense(self.ty(ty), data.to_vec()),
            AttrKind::DenseArray { element, data } => to.dense_array(self.ty(element), data),
            AttrKind::Record(Record::Anchor, &[Some(name)]) => to.record(Record::Anchor, &[Some(self.anchor(name))]),
            AttrKind::Record(record, fields) => {
                to.record(record, &fields.iter().map(|field| field.map(|field| self.attr(field))).collect::<Vec<_>>())
            }
            _ => attr,
        });
        self.attrs.insert(attr, mapped);
        self.log.push(attr);
        mapped
    }

    fn types_of(&mut self, types: &[Type]) -> Box<[Type]> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    fn decorations(&mut self, decorations: &[Decoration]) -> Box<[Decoration]> {
        decorations.iter().map(|&old| Decoration { value: old.value.map(|value| self.attr(value)), ..old }).collect()
    }

    fn members(&mut self, body: &StructBody) -> StructBody {
        let member = |old: &Member| Member {
            ty: self.ty(old.ty),
            offset: old.offset,
            decorations: self.decorations(&old.decorations),
        };
        StructBody {
            members: body.members.iter().map(member).collect(),
            decorations: self.decorations(&body.decorations),
        }
    }

    fn identified(&mut self, ty: Type, name: Str) -> Type {
        let Some(body) = self.from.struct_body(ty) else {
            return self.to.intern_type(TypeKind::Identified(self.string(name)));
        };
        let start = self.log.len();
        let to = self.to;
        let is_free =
            |number: &usize| to.struct_body(to.intern_type(TypeKind::Identified(made_up(to, *number)))).is_none();
        let number = self.next_struct.and_then(|next| (next..).find(is_free));
        self.next_struct = number.map(|number| number + 1);
        let name = number.map_or(self.from.bytes(name), |number| to.bytes(made_up(to, number)));
        identified_like(to, name, |guess| {
            for stale in self.log.drain(start..) {
                stale.as_type().map_or_else(|| _ = self.attrs.remove(&stale), |ty| _ = self.types.remove(&ty));
            }
            self.types.insert(ty, guess);
            self.members(body)
        })
    }

    pub fn ty(&mut self, ty: Type) -> Type {
        // Each context has the common types under the same handles.
        if let Some(known) = self.types.get(&ty).copied().or(Some(ty).filter(|ty| ty.index() <= Type::VOID.index())) {
            return known;
        }
        let mapped = grow_stack(|| match self.from[ty] {
            TypeKind::Identified(name) => self.identified(ty, name),
            _ => self.to.intern_type(self.kind(self.from[ty].clone())),
        });
        self.types.insert(ty, mapped);
        self.log.push(Attr::of_type(ty));
        mapped
    }

    fn kind(&mut self, mut kind: TypeKind) -> TypeKind {
        match &mut kind {
            TypeKind::None | TypeKind::Index | TypeKind::Int { .. } | TypeKind::Float(_) => {}
            TypeKind::Identified(text) | TypeKind::Opaque(text) => *text = self.string(*text),
            TypeKind::Vector { element, .. }
            | TypeKind::Complex(element)
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::Image(ImageType { element, .. })
            | TypeKind::SampledImage(element)
            | TypeKind::CooperativeMatrix { element, .. } => *element = self.ty(*element),
            TypeKind::Shaped { element, trailer, .. } => (*element, *trailer) = (self.ty(*element), self.list(trailer)),
            TypeKind::Dialect(_, parameters) => *parameters = self.list(parameters),
            TypeKind::Tuple(types) => *types = self.types_of(types),
            TypeKind::Function { inputs, results } | TypeKind::Graph { inputs, results } => {
                (*inputs, *results) = (self.types_of(inputs), self.types_of(results));
            }
            TypeKind::Pointer { pointee: element, extra, .. }
            | TypeKind::RuntimeArray { element, extra, .. }
            | TypeKind::Array { element, extra, .. } => {
                (*element, *extra) = (self.ty(*element), extra.map(|extra| self.attr(extra)))
            }
            TypeKind::Struct(body) => *body = self.members(body),
            TypeKind::Grammar { operands, extra, .. } => {
                (*operands, *extra) = (self.ids(operands), extra.map(|extra| self.attr(extra)))
            }
        }
        if let TypeKind::Array { length, .. } = &mut kind
            && let Length::Id(old) = *length
        {
            let new = self.ids(&[old])[0];
            *length = new
                .as_u32()
                .filter(|&count| count > 0 && old.as_symbol().is_some())
                .map_or(Length::Id(new), Length::Fixed);
        }
        kind
    }

    /// A position belongs to the input of the old context, and so does not carry over.
    fn origin(&mut self, origin: Origin) -> Origin {
        if self.is_in_place() {
            origin
        } else {
            Origin::NONE.with_loc(origin.loc.and_then(|loc| self.to.as_loc(self.attr(loc.attr()))))
        }
    }

    pub fn body(&mut self, body: &mut Body) {
        for value in (0..body.value_count()).map(Value::from_index) {
            body.set_type(value, self.ty(body.type_of(value)));
        }
        for block in (0..body.block_count()).map(Block::from_index) {
            for argument in body.arguments(block).to_vec() {
                if body.argument_origin(argument) != Origin::NONE {
                    body.set_argument_origin(argument, self.origin(body.argument_origin(argument)));
                }
            }
        }
        for op in body.walk(Body::ROOT).collect::<Vec<_>>() {
            let attrs: smallvec::SmallVec<[_; 8]> = body.attrs(op).iter().map(|&entry| self.named(entry)).collect();
            body.set_attrs(op, &attrs);
            body.set_origin(op, self.origin(body.origin(op)));
            // The ops of an inner table name that table's symbols.
            let is_skipped = self.is_in_place() && body.kind(op).is(Traits::SYMBOL_TABLE);
            if let Some(nested) = body.nested_mut(op).filter(|_| !is_skipped) {
                grow_stack(|| self.body(nested));
            }
        }
    }
}

/// Gives symbols of a module other names, where they are used and where they are defined.
pub fn rename_symbols(context: &Context, module: &mut Body, symbols: Map<Str, Str>) {
    Remap::rename(context, module, symbols);
}
