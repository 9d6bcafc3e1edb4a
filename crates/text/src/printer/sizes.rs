//! Estimates of how long the text of a type or an attribute is, made without printing it.

use spirula_ir::{Attr, AttrKind, Context, Map, SideTable, Type, TypeKind};

/// How many structs of a cycle are spelled out within each other. A longer cycle gets aliases.
const OPEN_STRUCTS: usize = 32;

/// The most text that a type may have without an alias.
pub const LONG_TYPE: u32 = 32 << 10;
/// The least that a level of a type counts for, so that a type without an alias is within the limit on nesting.
const LEVEL: usize = LONG_TYPE as usize / spirula_ir::limits::TYPE_DEPTH;

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u32,
    /// The type leads to a struct that contains itself, so its text depends on where it stands.
    pub is_cyclic: bool,
}

pub struct Sizes<'a> {
    context: &'a Context,
    types: SideTable<Type, Option<Size>>,
    attrs: Map<Attr, Size>,
    depth: usize,
}

impl Size {
    fn of(bytes: usize) -> Self {
        Self { bytes: bytes.try_into().unwrap_or(u32::MAX), is_cyclic: false }
    }

    fn add(&mut self, other: Self) {
        *self = Self { bytes: self.bytes.saturating_add(other.bytes), is_cyclic: self.is_cyclic | other.is_cyclic };
    }
}

/// The length of a type's text, without the types and attributes inside.
fn own_bytes(context: &Context, ty: Type) -> usize {
    match (&context[ty], context.struct_body(ty)) {
        (&TypeKind::Opaque(text), _) => context.bytes(text).len(),
        (&TypeKind::Identified(name), body) => {
            LEVEL + context.bytes(name).len() + body.map_or(0, |body| 6 * body.members.len())
        }
        (_, Some(body)) => LEVEL + body.members.iter().map(|member| 6 + 10 * member.decorations.len()).sum::<usize>(),
        (TypeKind::Shaped { shape, .. }, _) => LEVEL + shape.as_ref().map_or(0, |shape| 3 * shape.len()),
        (TypeKind::Int { .. } | TypeKind::Float(_), _) => 4,
        (TypeKind::Vector { .. }, _) => 10,
        _ => LEVEL,
    }
}

impl<'a> Sizes<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, types: SideTable::sized(context.type_count(), None), attrs: Map::default(), depth: 0 }
    }

    pub fn of_type(&mut self, ty: Type) -> Size {
        if let Some(size) = self.types[ty] {
            return size;
        }
        self.types[ty] = Some(Size { bytes: 0, is_cyclic: true });
        let (context, mut size) = (self.context, Size::of(own_bytes(self.context, ty)));
        self.depth += 1;
        crate::descend(self.depth, || {
            context.for_each_type_part(ty, |part| size.add(self.of_type(part)), |_| {});
            context.for_each_type_part(ty, |_| {}, |part| size.add(self.of_attr(part)));
        });
        self.depth -= 1;
        *self.types[ty].insert(size)
    }

    #[inline]
    pub fn of_attr(&mut self, attr: Attr) -> Size {
        match self.context.attr(attr) {
            AttrKind::String(text) | AttrKind::Symbol(text) => Size::of(2 + self.context.bytes(text).len()),
            AttrKind::Type(ty) => self.of_type(ty),
            AttrKind::Dense { data, .. } | AttrKind::DenseArray { data, .. } => Size::of(24 + 2 * data.len()),
            AttrKind::Array(_) | AttrKind::Dictionary(_) | AttrKind::Record(..) => self.of_container(attr),
            _ => Size::of(12),
        }
    }

    fn of_container(&mut self, attr: Attr) -> Size {
        if let Some(&size) = self.attrs.get(&attr) {
            return size;
        }
        let (kind, mut size) = (self.context.attr(attr), Size::of(8));
        if !matches!(kind, AttrKind::Record(spirula_ir::Record::DenseResource, _)) {
            self.depth += 1;
            crate::descend(self.depth, || kind.for_each_part(|_| {}, |part| size.add(self.of_attr(part))));
            self.depth -= 1;
        }
        self.attrs.insert(attr, size);
        size
    }

    /// Whether the text of a type is longer than `limit`.
    pub fn exceeds(&mut self, ty: Type, limit: u32) -> bool {
        match self.of_type(ty) {
            Size { is_cyclic: true, .. } => self.spend(ty, &mut Vec::new(), &mut limit.clone()).is_none(),
            size => size.bytes > limit,
        }
    }

    /// Follows a cyclic type as the printer would, until the budget runs out.
    fn spend(&mut self, ty: Type, open: &mut Vec<Type>, budget: &mut u32) -> Option<()> {
        let (size, is_open) = (self.of_type(ty), open.contains(&ty));
        *budget = budget.checked_sub(match size.is_cyclic {
            true if is_open => 24,
            true => Size::of(own_bytes(self.context, ty)).bytes,
            false => size.bytes,
        })?;
        if !size.is_cyclic || is_open {
            return Some(());
        }
        if open.len() > OPEN_STRUCTS {
            return None;
        }
        let (mut parts, mut attrs, depth) = (Vec::new(), Vec::new(), open.len());
        self.context.for_each_type_part(ty, |part| parts.push(part), |attr| attrs.push(attr));
        for attr in attrs {
            match attr.as_type() {
                Some(part) => parts.push(part),
                None if self.of_attr(attr).is_cyclic => return None,
                None => *budget = budget.checked_sub(self.of_attr(attr).bytes)?,
            }
        }
        open.extend(matches!(self.context[ty], TypeKind::Identified(_)).then_some(ty));
        let outcome = spirula_ir::grow_stack(|| parts.into_iter().try_for_each(|part| self.spend(part, open, budget)));
        open.truncate(depth);
        outcome
    }
}
