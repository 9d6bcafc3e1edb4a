//! The tables of all dialects, joined at compile time into one that an [`OpKind`] indexes.

use super::Dialect;
use crate::define::{Role, Shape};
use crate::{MlirVersion, OpDef, OpKind, Str, Traits, names};
use spirula_grammar::lookup::Index;

/// How many ops the first `dialects` dialects have.
const fn ops_before(dialects: usize) -> usize {
    let (mut count, mut index) = (0, 0);
    while index < dialects {
        count += Dialect::ALL[index].op_count();
        index += 1;
    }
    count
}

const COUNT: usize = ops_before(Dialect::ALL.len());

static DEFS: [OpDef; COUNT] = {
    let mut defs = [Dialect::ALL[0].ops()[0]; COUNT];
    let mut index = 0;
    while index < Dialect::ALL.len() {
        let own = defs.split_at_mut(ops_before(index + 1)).0.split_at_mut(ops_before(index)).1;
        own.copy_from_slice(Dialect::ALL[index].ops());
        index += 1;
    }
    defs
};

static BY_NAME: Index<8192> = {
    let mut names = [""; COUNT];
    let mut index = 0;
    while index < COUNT {
        names[index] = DEFS[index].name;
        index += 1;
    }
    Index::new(&names)
};

impl OpKind {
    /// One more than the largest [`Self::index`].
    pub const COUNT: usize = COUNT;

    /// The op in a row of a dialect's table.
    pub(crate) const fn in_table(dialect: Dialect, row: usize) -> Self {
        Self((ops_before(dialect as usize) + row) as u16)
    }

    #[inline]
    pub fn def(self) -> &'static OpDef {
        &DEFS[self.index()]
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn name(self) -> &'static str {
        self.def().name
    }

    #[inline]
    pub fn dialect(self) -> Dialect {
        self.def().dialect
    }

    /// The dialect that op names may leave out in the regions of this op.
    pub fn default_dialect(self) -> Option<Dialect> {
        self.is(Traits::DEFAULT_DIALECT).then(|| self.dialect())
    }

    /// Whether the op has any of these traits.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.def().traits.intersects(traits)
    }

    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        let found = BY_NAME.find(name, |index| DEFS[index].name).map(|index| Self(index as u16));
        found.or_else(|| super::spirv::op_with_mlir24_name(name))
    }

    /// Every op that has a name.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT as u16).map(Self).filter(|kind| !kind.name().is_empty())
    }
}

impl std::fmt::Debug for OpKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

impl OpDef {
    /// Its name and its shape in the text of a version.
    #[inline]
    pub fn form(&self, version: MlirVersion) -> (&'static str, &'static Shape) {
        match self.mlir24.filter(|_| version == MlirVersion::V24) {
            Some(form) => (form.name.unwrap_or(self.name), form.shape),
            None => (self.name, self.shape),
        }
    }

    /// Whether an attribute is a property in the generic form of MLIR 24 alone.
    pub fn is_mlir24_property(&self, name: Str) -> bool {
        name == names::SYM_VISIBILITY && self.traits.contains(Traits::SYMBOL)
            || self.mlir24.is_some_and(|form| form.properties.iter().any(|names| names.0 == name))
    }

    /// Whether an attribute belongs to the op's definition, and so is a property in generic form.
    #[inline]
    pub fn is_inherent(&self, name: Str) -> bool {
        match self.instruction.filter(|_| self.traits.contains(Traits::GRAMMAR)) {
            Some(instruction) => {
                let mut named = instruction.operands.iter().flat_map(|operand| [operand.name, operand.parameters_name]);
                name == names::SYM_NAME
                    || name == names::RESULT_TYPE
                    || named.any(|index| Str::from_grammar(index) == name)
            }
            None if name == names::OPERAND_SEGMENT_SIZES => self.shape.has_segments(),
            None => self.shape.args().iter().any(|arg| matches!(arg.role, Role::Attr(attr, _) if attr == name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_unique_and_start_with_their_dialect() {
        for kind in OpKind::all() {
            assert_eq!(OpKind::named(kind.name().as_bytes()), Some(kind));
            assert_eq!(Dialect::split(kind.name().as_bytes()).map(|parts| parts.0), Some(kind.dialect()));
        }
        assert_eq!(OpKind::named(b""), None);
        assert_eq!(OpKind::named(b"spirv.Label"), None);
    }
}
