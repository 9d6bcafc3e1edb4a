//! The pieces of an op while it is being read.

use crate::{Attr, Body, Diagnostic, Loc, NamedAttr, OpKind, Region, Str, Successor, Type, Value};
use smallvec::SmallVec;

pub type Parsed<T = ()> = Result<T, Box<Diagnostic>>;
pub type Types = SmallVec<[Type; 4]>;
pub type Uses = SmallVec<[Use; 4]>;

/// The name of a value, `%name` or `%name#1`. It becomes an operand once its type has been read.
#[derive(Clone, Copy, Default)]
pub struct Use {
    /// The reader's number for the name.
    pub key: u32,
    /// The number after `#`.
    pub index: u32,
    pub offset: u32,
}

impl Use {
    pub fn position(self) -> usize {
        self.offset as usize
    }
}

/// A block's argument, as it is written.
#[derive(Clone, Copy)]
pub struct Argument {
    pub name: Use,
    pub ty: Type,
    pub loc: Option<Loc>,
}

/// The parts of the op that is being read.
pub struct OpState {
    pub kind: OpKind,
    /// The offset of its name.
    pub position: usize,
    pub loc: Option<Loc>,
    /// Its own operands, then the arguments of each successor.
    pub operands: SmallVec<[Value; 4]>,
    pub results: Types,
    pub attrs: SmallVec<[NamedAttr; 4]>,
    pub successors: SmallVec<[Successor; 2]>,
    pub regions: SmallVec<[Region; 2]>,
    pub nested: Option<Box<Body>>,
}

impl OpState {
    #[inline]
    pub fn new(kind: OpKind, position: usize) -> Self {
        Self {
            kind,
            position,
            loc: None,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            attrs: SmallVec::new(),
            successors: SmallVec::new(),
            regions: SmallVec::new(),
            nested: None,
        }
    }

    #[inline]
    pub fn set(&mut self, name: Str, value: Attr) {
        self.attrs.push(NamedAttr { name, value });
    }
}
