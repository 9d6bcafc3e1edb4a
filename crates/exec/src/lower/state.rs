//! What the parts of the lowering share: the module, the program so far, and a SPIR-V value as its scalars.

use super::builder::{Builder, Leaf, Leaves};
use crate::lanes::{Instruction, Object};
use crate::{Request, Result};
use smallvec::SmallVec;
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::layout::explicit::MatrixLayout;
use spirula_ir::{Attr, Body, Context, Diagnostic, Map, Op, OpView, Type};
use std::rc::Rc;

/// What is known of a pointer beyond its type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Plain,
    /// It points into a member whose matrices lie like this.
    Matrices(MatrixLayout),
    /// It points to a built-in, and its leaves are the value there.
    BuiltIn,
}

/// A SPIR-V value, or any other operand of an instruction. A literal is a constant.
#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    /// Its scalars in order: a matrix by columns, a pointer as object and offset, a sampled image as two objects.
    pub leaves: Leaves,
    pub form: Form,
    /// Of an operand that is a type or a string.
    pub attr: Option<Attr>,
}

impl Operand {
    pub fn new(ty: Type, leaves: Leaves) -> Self {
        Self { ty, leaves, form: Form::Plain, attr: None }
    }
}

/// An op with its operands in the order of the binary.
pub struct Call<'a> {
    pub op: OpView<'a>,
    pub operands: SmallVec<[Rc<Operand>; 4]>,
}

/// The size, the alignment and the number of leaves of a type.
#[derive(Clone, Debug)]
pub struct Extent {
    pub bytes: u64,
    pub alignment: u64,
    pub leaves: u64,
    /// For each member of a struct, its offset and its first leaf.
    pub members: Vec<(u64, u64)>,
}

pub struct Lowering<'a> {
    pub context: &'a Context,
    pub module: &'a Body,
    pub constants: &'a GlobalConstants<'a>,
    pub request: &'a Request<'a>,
    pub build: Builder,
    /// The entry point is an OpenCL kernel.
    pub is_kernel: bool,
    /// The entry point is a vertex or a fragment shader.
    pub is_graphics: bool,
    /// `None` unless two modules are being compared.
    pub interface: Option<super::Interface>,
    pub pointer_bytes: u32,
    pub groups: [u32; 3],
    pub extents: Map<(Type, MatrixLayout), Rc<Extent>>,
    pub globals: Map<Op, Rc<Operand>>,
    /// The names of structs and of their members.
    pub type_names: Map<Type, Op>,
    /// The memory of all blocks in workgroup memory, which alias each other.
    pub shared_blocks: Option<Object>,
    /// The table of the tensors' sizes, once it is needed.
    pub tensor_sizes: Option<Object>,
    /// Something is marked as coherent, and it is not known which object that is.
    pub is_all_coherent: bool,
    pub private_bytes: u64,
    /// What runs before the entry point.
    pub prologue: Vec<Instruction>,
    /// The ops and the scalars that have been lowered, which the limits bound.
    pub ops: usize,
    pub scalars: usize,
}

impl Lowering<'_> {
    pub fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(self.build.origin, message)
    }

    pub fn refuse<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(self.error(format!("{what} cannot be run")))
    }

    pub fn refuse_op<T>(&self, call: &Call) -> Result<T> {
        self.refuse(format_args!("'{}'", call.op.body.op_name(self.context, call.op.id)))
    }

    pub fn malformed(&self, call: &Call) -> Box<Diagnostic> {
        let name = call.op.body.op_name(self.context, call.op.id);
        self.error(format!("'{name}' cannot be run with operands and a result of these types"))
    }

    pub fn operand<'c>(&self, call: &'c Call, index: usize) -> Result<&'c Operand> {
        call.operands.get(index).map(|operand| &**operand).ok_or_else(|| self.malformed(call))
    }

    /// The leaves of an operand, which has some.
    pub fn leaves<'c>(&self, call: &'c Call, index: usize) -> Result<&'c [Leaf]> {
        let leaves = &self.operand(call, index)?.leaves[..];
        if leaves.is_empty() { Err(self.malformed(call)) } else { Ok(leaves) }
    }

    pub fn exactly<const COUNT: usize>(&self, call: &Call, index: usize) -> Result<[Leaf; COUNT]> {
        self.leaves(call, index)?.try_into().map_err(|_| self.malformed(call))
    }

    pub fn scalar(&self, call: &Call, index: usize) -> Result<Leaf> {
        Ok(self.exactly::<1>(call, index)?[0])
    }

    /// A literal, an enumerant or a constant.
    pub fn number(&self, call: &Call, index: usize) -> Result<u32> {
        match self.build.known(self.scalar(call, index)?) {
            Some(bits) => Ok(bits.min(u32::MAX.into()) as u32),
            None => self.refuse(format_args!("'{}' with an operand {index} that is no constant", call.op.kind.name())),
        }
    }

    pub fn number_or(&self, call: &Call, index: usize, default: u32) -> Result<u32> {
        if index < call.operands.len() { self.number(call, index) } else { Ok(default) }
    }

    pub fn type_operand(&self, call: &Call, index: usize) -> Result<Type> {
        self.operand(call, index)?.attr.and_then(Attr::as_type).ok_or_else(|| self.malformed(call))
    }

    /// Applies a formula to each component of the first operands. A scalar among vectors stands for all components.
    pub fn each<const COUNT: usize>(
        &mut self,
        call: &Call,
        mut formula: impl FnMut(&mut Builder, [Leaf; COUNT]) -> Leaf,
    ) -> Result<Leaves> {
        let operands: SmallVec<[&[Leaf]; 4]> =
            (0..COUNT).map(|index| self.leaves(call, index)).collect::<Result<_>>()?;
        let components = operands.iter().map(|leaves| leaves.len()).max().unwrap_or(0);
        let at = |component: usize| std::array::from_fn(|index| operands[index][component % operands[index].len()]);
        Ok((0..components).map(|component| formula(&mut self.build, at(component))).collect())
    }
}
