//! Aliases: MLIR's for locations and affine maps, and those that keep the text of shared parts linear.

use super::alias_names::{self, AliasNames};
use super::sizes::{LONG_TYPE, Sizes};
use super::{Locations, PrintOptions, Printer};
use spirula_ir::{
    Attr, AttrKind, Body, Context, Map, Module, Op, OpView, Origin, Record, Region, SideTable, Str, Traits, Type,
    TypeKind, names,
};

/// An attribute gets an alias if its text is longer than this, and repeating it would add more than that.
const LONG_ATTR: u32 = 1 << 10;
const REPEATED_BYTES: u64 = 1 << 18;

#[derive(Default)]
pub struct Aliases {
    /// In the order of their definitions. A type is a type attribute.
    definitions: Vec<(String, Attr)>,
    /// How many are defined before the module; the rest follow it.
    leading: usize,
    index: Map<Attr, usize>,
    resources: Vec<(Str, Attr)>,
}

/// An attribute that MLIR gives an alias.
struct Customary {
    attr: Attr,
    stem: &'static str,
    /// The longest chain of such attributes inside.
    depth: u32,
    is_leading: bool,
}

struct Planner<'a> {
    context: &'a Context,
    options: &'a PrintOptions,
    sizes: Sizes<'a>,
    is_type_seen: SideTable<Type, bool>,
    /// Large structs that contain themselves. Aliases refer to them by name, so they can be defined later.
    postponed: Vec<Type>,
    /// Large types and long attributes, each after its parts.
    large: Vec<Attr>,
    uses: Map<Attr, u32>,
    customary: Vec<Customary>,
    customary_index: Map<Attr, usize>,
    resources: Vec<(Str, Attr)>,
    depth: usize,
}

impl Aliases {
    pub fn plan(module: &Module, options: &PrintOptions) -> Self {
        let context = &module.context;
        let (postponed, large, uses, customary, customary_index, resources, depth) = Default::default();
        let (sizes, is_type_seen) = (Sizes::new(context), SideTable::sized(context.type_count(), false));
        let mut planner = Planner {
            context,
            options,
            sizes,
            is_type_seen,
            postponed,
            large,
            uses,
            customary,
            customary_index,
            resources,
            depth,
        };
        if !planner.may_find_any() {
            return Self::default();
        }
        planner.region(&module.top, Body::ROOT);
        while let Some(ty) = planner.postponed.pop() {
            planner.type_parts(ty);
        }
        planner.finish()
    }

    fn define(&mut self, sigil_and_stem: &'static str, attr: Attr, counts: &mut Map<&str, usize>) {
        let count = counts.entry(sigil_and_stem).or_default();
        let name = if *count == 0 { sigil_and_stem.into() } else { format!("{sigil_and_stem}{count}") };
        *count += 1;
        self.define_as(name, attr);
    }

    fn define_as(&mut self, name: String, attr: Attr) {
        self.index.insert(attr, self.definitions.len());
        self.definitions.push((name, attr));
    }
}

impl Planner<'_> {
    /// Whether anything in the context could get an alias. Most modules have no such thing, and far more ops than
    /// types and attributes, so this spares a walk over all ops on one core.
    fn may_find_any(&self) -> bool {
        let mut sizes = Sizes::new(self.context);
        let stands_out = |attr: Attr| match (self.context.attr(attr), sizes.of_attr(attr)) {
            (AttrKind::Type(_), size) => size.is_cyclic || size.bytes > self.type_limit(),
            (AttrKind::Record(Record::DenseResource, _), _) => true,
            (kind, size) => size.bytes > LONG_ATTR || self.customary_stem(attr, kind).is_some(),
        };
        self.options.named_aliases
            || self.options.locations == Locations::All
            || self.context.interned().any(stands_out)
    }

    fn type_limit(&self) -> u32 {
        if self.options.lossless { LONG_TYPE / 8 } else { LONG_TYPE }
    }

    fn finish(mut self) -> Aliases {
        let (mut aliases, mut counts) = (Aliases { resources: self.resources, ..Aliases::default() }, Map::default());
        let mut names = AliasNames::default();
        for attr in self.large {
            match self.uses.get(&attr) {
                None if let Some(ty) = attr.as_type().filter(|_| self.options.named_aliases) => {
                    aliases.define_as(names.name(self.context, ty), attr)
                }
                None => aliases.define("!type", attr, &mut counts),
                Some(&uses) if u64::from(uses - 1) * u64::from(self.sizes.of_attr(attr).bytes) > REPEATED_BYTES => {
                    aliases.define("#attr", attr, &mut counts);
                }
                Some(_) => {}
            }
        }
        // Names go by depth, but the definitions that something before the end needs come first.
        self.customary.retain(|alias| !aliases.index.contains_key(&alias.attr));
        self.customary.sort_by_key(|alias| (alias.depth, alias.stem));
        let first = aliases.definitions.len();
        self.customary.iter().for_each(|alias| aliases.define(alias.stem, alias.attr, &mut counts));
        let named = aliases.definitions.split_off(first).into_iter().zip(&self.customary);
        let (leading, trailing): (Vec<_>, Vec<_>) = named.partition(|(_, alias)| alias.is_leading);
        aliases.leading = first + leading.len();
        for (definition, alias) in leading.into_iter().chain(trailing) {
            aliases.index.insert(alias.attr, aliases.definitions.len());
            aliases.definitions.push(definition);
        }
        aliases
    }

    fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        self.depth += 1;
        crate::descend(self.depth, || step(self));
        self.depth -= 1;
    }

    fn region(&mut self, body: &Body, region: Region) {
        for &block in body.blocks(region) {
            for &argument in body.arguments(block) {
                self.ty(body.type_of(argument));
                if self.options.locations != Locations::None {
                    self.location(body.argument_origin(argument), true);
                }
            }
            for op in body.ops(block) {
                if self.options.locations != Locations::None {
                    self.location(body.origin(op), false);
                }
                self.op(body, op);
            }
        }
    }

    #[inline]
    fn op(&mut self, body: &Body, op: Op) {
        // MLIR numbers its aliases in the order of the text. The generic form has the regions first.
        if !self.options.generic {
            self.attrs_and_results(body, op);
        }
        if body.kind(op).is(Traits::CONSTANT_REGION) && !self.options.generic {
            // Its custom form shows no locations inside.
            let blocks = body.regions(op).iter().flat_map(|&region| body.blocks(region));
            blocks.flat_map(|&block| body.ops(block)).for_each(|inner| self.descend(|this| this.op(body, inner)));
        } else {
            body.regions(op).iter().for_each(|&region| self.descend(|this| this.region(body, region)));
        }
        if let Some(nested) = body.nested(op) {
            self.descend(|this| this.region(nested, Body::ROOT));
        }
        if self.options.generic {
            self.attrs_and_results(body, op);
        }
    }

    #[inline]
    fn attrs_and_results(&mut self, body: &Body, op: Op) {
        body.results(op).for_each(|result| self.ty(body.type_of(result)));
        for attr in body.attrs(op) {
            if !self.options.generic
                && self.context.fields(attr.value, Record::AffineMap).is_some()
                && body.kind(op).dialect().hides_attr(&OpView::new(self.context, body, op), attr.name)
            {
                continue;
            }
            // A function spells its signature out, so only the parts need aliases.
            match attr
                .value
                .as_type()
                .filter(|_| attr.name == names::FUNCTION_TYPE)
                .and_then(|ty| self.context.signature(ty))
            {
                Some((inputs, results)) => inputs.iter().chain(results).for_each(|&part| self.ty(part)),
                None => _ = self.attr(attr.value, true),
            }
        }
    }

    fn location(&mut self, origin: Origin, is_leading: bool) {
        match origin.loc {
            Some(loc) => _ = self.attr(loc.attr(), is_leading),
            None if self.options.locations == Locations::All => {
                _ = self.attr(self.context.record(Record::UnknownLoc, &[]), is_leading)
            }
            None => {}
        }
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        if !self.is_type_seen.replace(ty, true) {
            match self.context[ty] {
                TypeKind::Identified(_) if self.sizes.of_type(ty).is_cyclic => self.postponed.push(ty),
                _ => self.type_parts(ty),
            }
        }
    }

    fn type_parts(&mut self, ty: Type) {
        self.descend(|this| {
            this.context.for_each_type_part(ty, |part| this.ty(part), |_| {});
            this.context.for_each_type_part(ty, |_| {}, |part| _ = this.attr(part, true));
        });
        // MLIR cannot read an alias that refers ahead, as one of a struct that contains itself would.
        let is_named = self.options.named_aliases
            && alias_names::deserves_name(self.context, ty)
            && !(matches!(self.context[ty], TypeKind::Identified(_)) && self.sizes.of_type(ty).is_cyclic);
        // The text of a graph's signature reads back as a function type.
        if is_named || !matches!(self.context[ty], TypeKind::Graph { .. }) && self.sizes.exceeds(ty, self.type_limit())
        {
            self.large.push(Attr::of_type(ty));
        }
    }

    /// Gives the longest chain of attributes with customary aliases in it.
    #[inline]
    fn attr(&mut self, attr: Attr, is_leading: bool) -> u32 {
        match self.context.attr(attr) {
            AttrKind::Unit
            | AttrKind::Enum(..)
            | AttrKind::Case(..)
            | AttrKind::Symbol(_)
            | AttrKind::Int { .. }
            | AttrKind::Float { .. } => 0,
            AttrKind::Type(ty) => {
                self.ty(ty);
                0
            }
            kind => self.long_attr(attr, kind, is_leading),
        }
    }

    fn long_attr(&mut self, attr: Attr, kind: AttrKind<'_>, is_leading: bool) -> u32 {
        let is_long = self.sizes.of_attr(attr).bytes > LONG_ATTR;
        if is_long && *self.uses.entry(attr).and_modify(|uses| *uses += 1).or_insert(1) > 1 {
            return self.customary_index.get(&attr).map_or(0, |&index| self.customary[index].depth + 1);
        }
        let index = self.customary_stem(attr, kind).map(|stem| {
            let index = *self.customary_index.entry(attr).or_insert(self.customary.len());
            if index == self.customary.len() {
                self.customary.push(Customary { attr, stem, depth: 0, is_leading: false });
            }
            self.customary[index].is_leading |= is_leading || is_long;
            index
        });
        let mut depth = 0;
        match kind {
            AttrKind::Record(Record::DenseResource, &[Some(name), _, data]) => {
                let resource = name.as_string().zip(data).filter(|_| self.uses.insert(name, 1).is_none());
                self.resources.extend(resource);
            }
            // An expression has no syntax outside of its map, and so can have no alias.
            AttrKind::Record(Record::AffineMap | Record::Strided, _) => {}
            AttrKind::Record(Record::NameLoc, &[_, Some(child)])
                if self.context.fields(child, Record::UnknownLoc).is_some() => {}
            _ => self.descend(|this| {
                kind.for_each_part(|ty| this.ty(ty), |_| {});
                kind.for_each_part(|_| {}, |part| depth = depth.max(this.attr(part, is_leading || is_long)));
            }),
        }
        self.large.extend(is_long.then_some(attr));
        index.map_or(depth, |index| {
            self.customary[index].depth = depth;
            depth + 1
        })
    }

    fn customary_stem(&self, attr: Attr, kind: AttrKind<'_>) -> Option<&'static str> {
        match kind {
            _ if self.options.local_scope => None,
            AttrKind::Record(Record::AffineMap, _) => Some("#map"),
            AttrKind::Record(Record::Opaque, &[Some(text), _]) => {
                self.context.bytes(text.as_string()?).starts_with(b"affine_set").then_some("#set")
            }
            AttrKind::Record(..) if self.options.locations != Locations::Explicit => {
                self.context.as_loc(attr).map(|_| "#loc")
            }
            _ => None,
        }
    }
}

impl<'a> Printer<'a> {
    /// Whether an attribute, or a type as an attribute, has an alias, and its name if that is defined by now.
    #[inline]
    pub(super) fn alias_of(&self, attr: Attr) -> Option<Option<&'a str>> {
        let Aliases { index, definitions, .. } = &self.shared.aliases;
        let index = if index.is_empty() { None } else { index.get(&attr) }?;
        Some(Some(&*definitions[*index].0).filter(|_| self.defined_aliases.is_none_or(|defined| *index < defined)))
    }

    fn define_aliases(&mut self, range: std::ops::Range<usize>) {
        for index in range {
            let (name, attr) = &self.shared.aliases.definitions[index];
            self.defined_aliases = Some(index);
            self.put(name).put(" = ");
            match attr.as_type() {
                Some(ty) => self.type_in_full(ty),
                None => _ = self.attr(*attr),
            }
            self.put("\n").flush_if_full();
        }
        self.defined_aliases = None;
    }

    pub(super) fn leading_aliases(&mut self) {
        self.define_aliases(0..self.shared.aliases.leading);
    }

    pub(super) fn trailing_aliases(&mut self) {
        self.define_aliases(self.shared.aliases.leading..self.shared.aliases.definitions.len());
    }

    pub(super) fn resources(&mut self) {
        let resources = &self.shared.aliases.resources;
        if resources.is_empty() || self.shared.options.local_scope {
            return;
        }
        self.put("\n{-#\n  dialect_resources: {\n    builtin: {");
        for (index, &(name, data)) in resources.iter().enumerate() {
            if let AttrKind::DenseArray { data, .. } = self.context.attr(data) {
                self.put(if index == 0 { "\n      " } else { ",\n      " }).name(name).put(": ").hex_string(data);
            }
        }
        self.put("\n    }\n  }\n#-}\n");
    }
}
