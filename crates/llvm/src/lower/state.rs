//! What the patterns share, and the steps that many of them begin or end with.

use super::globals::Globals;
use super::types::{Flavor, Types};
use crate::layouts::Layouts;
use smallvec::SmallVec;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::Instruction;
use spirula_ir::operands::{self, Word};
use spirula_ir::{Attr, Map, NamedAttr, Op, Type, Value};
use spirula_rewrite::conversion::{Refusal, Rewriter, Rewritten, refuse};

pub type Lowering<'a> = Rewriter<'a, ToLlvm>;

/// What a pointer points at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub stored: Stored,
    /// Offsets and strides hold here.
    pub is_explicit: bool,
}

/// The conversion of one input. It is handed from each body to those nested in it, and back.
#[derive(Default)]
pub struct ToLlvm {
    pub types: Types,
    pub layouts: Layouts,
    /// Of the module that is being lowered; at the end, of the outermost.
    pub globals: Globals,
    pub(super) current: CurrentBody,
    /// Whether LLVM lays each place out as SPIR-V does.
    pub(super) natural: Map<Place, bool>,
    /// What each constant has become, by its attribute and its new type.
    pub(super) constants: Map<(Attr, Type), Attr>,
    /// How many scalars have come of repeating a value.
    pub(super) repeated_scalars: u64,
    /// How much of [`spirula_ir::limits::LLVM_GROWTH`] is spent.
    pub(super) growth: u64,
}

#[derive(Default)]
pub(super) struct CurrentBody {
    pub is_module: bool,
    /// The ops from this index on are the patterns' own.
    pub old_ops: usize,
    /// Where the old pointers that access chains give point, which their types do not tell for a matrix.
    pub places: Map<Value, Place>,
}

impl ToLlvm {
    pub fn new(flavor: Flavor) -> Self {
        let mut conversion = Self::default();
        conversion.types.flavor = flavor;
        conversion
    }

    pub(super) fn is_exact(&self) -> bool {
        self.types.flavor == Flavor::Exact
    }
}

/// An op as the SPIR-V instruction that it stands for, so that MLIR's op and its grammar twin share one pattern.
pub struct Source {
    pub op: Op,
    pub instruction: &'static Instruction,
    pub opcode: u16,
    pub words: SmallVec<[Word; 6]>,
    /// The converted type of its result.
    pub ty: Option<Type>,
}

impl Source {
    pub fn new(lowering: &mut Lowering<'_>, op: Op) -> Rewritten<Self> {
        let mut words = SmallVec::new();
        operands::walk(lowering.context, lowering.body, op, |word| words.push(word)).or_else(|why| refuse(why, &[]))?;
        let instruction = lowering.body.def(op).instruction.ok_or(Refusal::NoPattern)?;
        let ty = lowering.body.result_type(op).map(|ty| lowering.convert_type(ty)).transpose()?;
        Ok(Self { op, instruction, opcode: instruction.opcode, words, ty })
    }
}

/// The type of a variable that holds an old type.
pub fn stored_type(lowering: &mut Lowering<'_>, ty: Type) -> Rewritten<Type> {
    lowering.conversion.types.stored(lowering.context, ty)
}

/// As in MLIR, an op that becomes exactly one op hands on the attributes that are not its own.
pub fn inherit(lowering: &mut Lowering<'_>, op: Op, heir: Option<Op>) {
    let (body, Some(heir)) = (&mut *lowering.body, heir) else { return };
    let is_free = |entry: &NamedAttr| [op, heir].iter().all(|&own| !body.def(own).is_inherent(entry.name));
    let handed_on: Vec<NamedAttr> = body.attrs(op).iter().copied().filter(is_free).collect();
    if !handed_on.is_empty() {
        body.set_attrs(heir, &[body.attrs(heir), &handed_on].concat());
    }
}
