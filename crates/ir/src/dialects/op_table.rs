//! The tables of all dialects, joined at compile time into one that an [`OpKind`] indexes.

use super::Dialect;
use crate::define::{Mlir24, Role, Shape};
use crate::{MlirVersion, OpDef, OpKind, Str, Traits, names};
use spirula_grammar::lookup::Index;
use spirula_grammar::packed::Texts;
use spirula_grammar::{INSTRUCTIONS, texts};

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

/// The rows as the dialects wrote them. They are full of pointers, and so only the tables below are in the program.
const DEFS: &[OpDef] = &{
    let mut defs = [Dialect::ALL[0].ops()[0]; COUNT];
    let mut index = 0;
    while index < Dialect::ALL.len() {
        let own = defs.split_at_mut(ops_before(index + 1)).0.split_at_mut(ops_before(index)).1;
        own.copy_from_slice(Dialect::ALL[index].ops());
        index += 1;
    }
    defs
};

const NAME_LIST: &[&str] = &{
    let (mut names, mut index) = ([""; COUNT], 0);
    while index < COUNT {
        names[index] = DEFS[index].name;
        index += 1;
    }
    names
};

static NAMES: Texts = texts!(NAME_LIST);
static BY_NAME: Index<8192> = Index::new(NAME_LIST);

/// An [`OpDef`] with an index for each pointer. One past the end of its table stands for `None`.
#[derive(Clone, Copy)]
struct Row {
    traits: Traits,
    dialect: Dialect,
    instruction: u16,
    shape: u16,
    mlir24: u16,
}

/// The rows, and how many shapes and forms of MLIR 24 they index.
const PACKED: (&[Row; COUNT], usize, usize) = {
    const PARTS: ([Row; COUNT], u16, u16) = pack();
    (&PARTS.0, PARTS.1 as usize, PARTS.2 as usize)
};

const fn pack() -> ([Row; COUNT], u16, u16) {
    const NONE: u16 = u16::MAX;
    let blank = Row { traits: Traits::empty(), dialect: Dialect::ALL[0], instruction: NONE, shape: 0, mlir24: NONE };
    let (mut rows, mut shapes, mut forms, mut index) = ([blank; COUNT], 0, 0, 0);
    while index < COUNT {
        let (def, row) = (&DEFS[index], &mut rows[index]);
        // The grammar ops stand together, and have one shape.
        let shares_shape = def.traits.contains(Traits::GRAMMAR) && DEFS[index - 1].traits.contains(Traits::GRAMMAR);
        shapes += !shares_shape as u16;
        (row.traits, row.dialect, row.shape) = (def.traits, def.dialect, shapes - 1);
        if let Some(instruction) = def.instruction {
            row.instruction = instruction.index() as u16;
        }
        if def.mlir24.is_some() {
            (row.mlir24, forms) = (forms, forms + 1);
        }
        index += 1;
    }
    (rows, shapes, forms)
}

static ROWS: [Row; COUNT] = *PACKED.0;

static SHAPES: [&Shape; PACKED.1] = {
    let (mut shapes, mut index) = ([DEFS[0].shape; PACKED.1], 0);
    while index < COUNT {
        shapes[PACKED.0[index].shape as usize] = DEFS[index].shape;
        index += 1;
    }
    shapes
};

static FORMS: [Option<&Mlir24>; PACKED.2] = {
    let (mut forms, mut index) = ([None; PACKED.2], 0);
    while index < COUNT {
        if DEFS[index].mlir24.is_some() {
            forms[PACKED.0[index].mlir24 as usize] = DEFS[index].mlir24;
        }
        index += 1;
    }
    forms
};

impl OpKind {
    /// One more than the largest [`Self::index`].
    pub const COUNT: usize = COUNT;

    /// The op in a row of a dialect's table.
    pub(crate) const fn in_table(dialect: Dialect, row: usize) -> Self {
        Self((ops_before(dialect as usize) + row) as u16)
    }

    /// No lookup after the first can panic, so that the fields that a caller leaves unread cost nothing.
    #[inline(always)]
    pub fn def(self) -> OpDef {
        let row = &ROWS[self.index()];
        OpDef {
            name: NAMES.get(self.index()).unwrap_or_default(),
            dialect: row.dialect,
            instruction: INSTRUCTIONS.get(usize::from(row.instruction)),
            shape: SHAPES[usize::from(row.shape).min(SHAPES.len() - 1)],
            traits: row.traits,
            mlir24: FORMS.get(usize::from(row.mlir24)).copied().flatten(),
        }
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
        let found = BY_NAME.find(name, |index| NAMES.bytes(index).unwrap_or_default()).map(|index| Self(index as u16));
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
    #[inline(always)]
    pub fn form(&self, version: MlirVersion) -> (&'static str, &'static Shape) {
        match self.mlir24.filter(|_| version == MlirVersion::V24) {
            Some(form) => (form.name.unwrap_or(self.name), form.shape),
            None => (self.name, self.shape),
        }
    }

    /// Whether an attribute is a property in the generic form of MLIR 24 alone.
    #[inline]
    pub fn is_mlir24_property(&self, name: Str) -> bool {
        name == names::SYM_VISIBILITY && self.traits.contains(Traits::SYMBOL)
            || self.mlir24.is_some_and(|form| form.properties.iter().any(|names| names.0 == name))
    }

    /// Whether an attribute belongs to the op's definition, and so is a property in generic form.
    #[inline(always)]
    pub fn is_inherent(&self, name: Str) -> bool {
        match self.instruction.filter(|_| self.traits.contains(Traits::GRAMMAR)) {
            Some(instruction) => {
                let mut named =
                    instruction.operands().iter().flat_map(|operand| [operand.name, operand.parameters_name]);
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
    fn a_packed_row_is_the_one_that_was_written() {
        let facts = |def: &OpDef| {
            let shapes = [MlirVersion::V22, MlirVersion::V24].map(|version| def.form(version));
            let shapes = shapes.map(|(name, shape)| (name, shape.syntax, shape.args().len()));
            (def.dialect, def.traits, def.instruction.map(|instruction| instruction.name()), shapes)
        };
        for (index, written) in DEFS.iter().enumerate() {
            assert_eq!(facts(&OpKind(index as u16).def()), facts(written));
        }
    }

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
