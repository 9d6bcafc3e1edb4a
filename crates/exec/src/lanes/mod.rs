//! The lane IR: a kernel as one flat list of instructions, each of which works on many invocations at once.
//!
//! An invocation is a *lane*. A [`Value`] is one scalar of every lane, so vectors, matrices and structs are gone, and
//! so are calls. A pointer is two values: the number of an [`Object`], and a byte offset into it.
//!
//! At any time some lanes are *active*, and the others wait at a label. A branch is two instructions:
//!
//! ```text
//! if (c) { a } else { b }; d        Leave to L1 if not c;  a;  Leave to L2;  L1: b;  Leave to L2;  L2: d
//! ```
//!
//! The list runs from top to bottom, and only `Repeat` goes back. All lanes that reach a label therefore go on from it
//! together. That is maximal reconvergence, and it leaves a barrier nothing to do if the lanes are a whole workgroup.

mod allocate;
pub mod floats;
mod loops;
pub mod math;
mod objects;
mod operation;
mod simplify;

pub use loops::Loops;
pub use objects::*;
pub use operation::{Function, Mode, Operation, advance, index};
pub use spirula_analysis::constants::scalar::Scalar;

use smallvec::SmallVec;
use spirula_ir::{Arena, FloatKind, Origin, keys};

keys! {
    /// One scalar of every lane.
    pub Value,
    /// A place where lanes wait.
    pub Label,
}

pub const BOOL: Scalar = Scalar::Int(1);
pub const I32: Scalar = Scalar::Int(32);
pub const I64: Scalar = Scalar::Int(64);
pub const F16: Scalar = Scalar::Float(FloatKind::F16);
pub const F32: Scalar = Scalar::Float(FloatKind::F32);
pub const F64: Scalar = Scalar::Float(FloatKind::F64);

/// The offset of a pointer that has left its object for good. No object is this large.
pub const OUTSIDE: u32 = 1 << 31;

pub fn bits_of(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Int(width) => width,
        Scalar::Float(kind) => kind.width(),
    }
}

/// What differs between lanes before the first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    LocalIndex,
    LocalId(usize),
    GroupId(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// The bits are zero-extended, as those of every value are.
    Constant(u64),
    Input(Input),
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueInfo {
    /// It has 64 bits, and not 32 or fewer.
    pub is_wide: bool,
    pub definition: Definition,
}

/// An access of one scalar. The first two inputs of its instruction are the object and the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub bytes: u32,
    /// It is added to the offset.
    pub displacement: u32,
    /// It copies memory whatever that holds, padding included.
    pub is_raw: bool,
}

/// The scope and the memory semantics of an atomic or a barrier, as SPIR-V numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordering {
    pub scope: u32,
    pub semantics: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atomic {
    Load,
    Store,
    Exchange,
    /// Its fourth input is the value to compare with.
    CompareExchange,
    Update(Operation),
}

/// What a lane learns from the active lanes of its *span*: its subgroup, its cluster or its workgroup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exchange {
    /// The first input, of the lane that the second names.
    Shuffle,
    /// The input of the first active lane.
    First,
    /// Four words with a bit for each lane whose input is true.
    Ballot,
    Reduce(Operation),
    Inclusive(Operation),
    /// The first lane gets these bits.
    Exclusive(Operation, u64),
}

/// The sizes of a product of cooperative matrices. Element `e` of a matrix, counted by rows, is its value
/// `e / subgroup size` in the lane `e % subgroup size`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Product {
    pub rows: u32,
    pub inner: u32,
    pub columns: u32,
    pub multiply: Operation,
    pub add: Operation,
}

/// An op on an image, which is the first input. A texel is four values of the given type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageOp {
    /// Gives the width, the height, and the depth or the number of layers.
    Size,
    /// Gives the offset of the texel at three coordinates.
    Locate,
    /// The texel at an offset.
    Read(Scalar),
    Write(Scalar),
    /// Takes a sampler, three `f32` coordinates and three integer offsets.
    Sample(Sampling),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    pub texel: Scalar,
    /// How many coordinates are filtered. If there are fewer than three, the third is the layer.
    pub axes: usize,
    /// Gives this channel of the four texels around the point, and does not filter.
    pub gathered: Option<usize>,
}

/// An argument of `printf`: so many inputs of one type. A string is a pointer, and has no type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Printed {
    pub scalar: Option<Scalar>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// It may set the output of lanes that are not active too.
    Compute(Operation),
    /// Copies its input in the active lanes only, for lanes that use it after a loop in which others go on.
    Keep,
    /// The lanes that wait here become the active ones. None is active before it.
    Label(Label),
    /// Active lanes go to wait at a label: all, or those whose first input is `when`. They copy the other inputs to the outputs.
    Leave {
        to: Label,
        when: Option<bool>,
    },
    /// Goes back to the label if a lane waits there. No lane is active before it.
    Repeat(Label),
    Load(Access),
    Store(Access),
    Atomic(Atomic, Access, Ordering),
    /// The size in bytes of the object that is its input.
    Size,
    /// A variable begins its life, and holds nothing yet.
    Declare(Object),
    /// A value that nothing has set. It is zero.
    Undefined,
    /// A fence, at which the lanes of an execution scope may also wait for each other.
    Barrier(Option<u32>, Ordering),
    /// With the number of lanes in a span.
    Exchange(Exchange, u32),
    /// The inputs are the values of A, B and C.
    MatrixProduct(Box<Product>),
    Image(ImageOp),
    /// The format is a string, or else the first argument.
    Print(Option<Box<[u8]>>, Box<[Printed]>),
}

impl Kind {
    /// Whether it can go if nothing uses its outputs.
    pub fn is_removable(&self) -> bool {
        match self {
            Self::Image(op) => !matches!(op, ImageOp::Write(_)),
            Self::Compute(_) | Self::Keep | Self::Load(_) | Self::Size | Self::Undefined => true,
            Self::Exchange(..) | Self::MatrixProduct(_) => true,
            _ => false,
        }
    }

    pub fn starts_block(&self) -> bool {
        matches!(self, Self::Label(_) | Self::Repeat(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub kind: Kind,
    pub inputs: SmallVec<[Value; 4]>,
    pub outputs: SmallVec<[Value; 2]>,
    pub origin: Origin,
}

impl Instruction {
    pub fn new(kind: Kind, inputs: &[Value], outputs: &[Value], origin: Origin) -> Self {
        Self { kind, inputs: inputs.into(), outputs: outputs.into(), origin }
    }

    /// The inputs that a `Leave` copies to its outputs.
    pub fn carried(&self) -> &[Value] {
        &self.inputs[self.inputs.len() - self.outputs.len()..]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub values: Arena<Value, ValueInfo>,
    /// For each output of each instruction, the stretch of code in which its register holds it.
    pub lives: Vec<SmallVec<[std::ops::Range<usize>; 1]>>,
    pub labels: Arena<Label, ()>,
    pub objects: Arena<Object, ObjectInfo>,
    pub workgroup_size: [u32; 3],
    pub subgroup_size: u32,
    /// Its workgroups may wait for each other through memory.
    pub is_volatile: bool,
}

impl Program {
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.values[value].definition {
            Definition::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn invocations(&self) -> u32 {
        self.workgroup_size.iter().product()
    }

    /// Makes fresh code ready to run. Afterwards a value is a register, which many instructions may set.
    /// An access whose result is unused stays if `keeps_accesses`.
    pub fn finish(&mut self, keeps_accesses: bool) {
        loops::close(self);
        simplify::merge_blocks(self);
        simplify::remove_unused(self, keeps_accesses);
        loops::keep_escaping(self);
        allocate::share_registers(self);
    }
}
