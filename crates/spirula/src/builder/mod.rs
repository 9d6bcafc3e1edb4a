//! A typed builder of Vulkan compute kernels.
//!
//! Rust's types stand for the kernel's: a [`Value<f32>`] cannot be added to a [`Value<u32>`], nor stored in an
//! [`Array<i32>`]. What types cannot rule out, such as a value that is used outside the branch that made it, is an
//! error of [`Kernel::finish`], whose position is the call that made the mistake.
//!
//! ```
//! use spirula::builder::Kernel;
//!
//! let kernel = Kernel::new("main", [64, 1, 1]);
//! let data = kernel.buffer::<f32>("data", 0, 0);
//! let [index, _, _] = kernel.global_id();
//! data.at(index).store(data.at(index).load() * 2.0);
//! let binary = kernel.finish()?.to_binary(&Default::default())?;
//! # assert_eq!(binary[..4], [0x03, 0x02, 0x23, 0x07]);
//! # Ok::<(), spirula::Error>(())
//! ```
//!
//! ```compile_fail,E0277
//! let kernel = spirula::builder::Kernel::new("main", [1, 1, 1]);
//! let sum = kernel.constant(1.0_f32) + kernel.constant(1_u32);
//! ```

mod control_flow;
mod draft;
mod memory;
mod value;

pub use memory::{Array, Place};
pub use value::{Integer, Number, Operand, Scalar, Value};

use crate::{Error, Module};
use draft::Draft;
use spirula_ir::{Attr, NamedAttr, NewOp, Type, names, op};
use std::cell::{RefCell, RefMut};
use std::fmt;

/// A compute kernel that is being built. Each call appends to its one function.
///
/// The result is a SPIR-V 1.3 module, which Vulkan 1.1 and later take.
pub struct Kernel {
    /// It is never borrowed while a user's closure runs.
    draft: RefCell<Draft>,
}

impl fmt::Debug for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Kernel").finish_non_exhaustive()
    }
}

impl Kernel {
    /// Starts a kernel, with the name of its entry point and the number of invocations in a workgroup.
    #[track_caller]
    pub fn new(name: &str, workgroup_size: [u32; 3]) -> Self {
        Self { draft: RefCell::new(Draft::new(name, workgroup_size)) }
    }

    /// A constant. Most operations also take a plain Rust number in its place.
    #[track_caller]
    pub fn constant<T: Scalar>(&self, value: T) -> Value<'_, T> {
        let attr = self.draft().literal(value);
        self.compute(NewOp::new(op::Constant).attrs(&[NamedAttr::new(names::VALUE, attr)]))
    }

    /// Declares a specialization constant, which a pipeline can set by its `id`, and gives its value.
    #[track_caller]
    pub fn spec_constant<T: Scalar>(&self, name: &str, id: u32, default: T) -> Value<'_, T> {
        let symbol = {
            let mut draft = self.draft();
            let default = NamedAttr::new(names::DEFAULT_VALUE, draft.literal(default));
            draft.declare(op::SpecConstant, name, &[default, NamedAttr::new(names::SPEC_ID, Attr::i32(id))])
        };
        self.compute(NewOp::new(op::ReferenceOf).attrs(&[NamedAttr::new(names::SPEC_CONST, symbol)]))
    }

    /// The invocation's place in the whole dispatch, as x, y and z.
    #[track_caller]
    pub fn global_id(&self) -> [Value<'_, u32>; 3] {
        self.built_in("GlobalInvocationId")
    }

    /// The invocation's place in its workgroup.
    #[track_caller]
    pub fn local_id(&self) -> [Value<'_, u32>; 3] {
        self.built_in("LocalInvocationId")
    }

    /// The workgroup's place in the dispatch.
    #[track_caller]
    pub fn workgroup_id(&self) -> [Value<'_, u32>; 3] {
        self.built_in("WorkgroupId")
    }

    /// Ends the kernel and verifies it. The error is the first mistake that was made in building it.
    pub fn finish(self) -> Result<Module, Error> {
        let module = self.draft.into_inner().finish()?;
        module.verify().map(|()| module)
    }

    #[track_caller]
    fn built_in(&self, name: &'static str) -> [Value<'_, u32>; 3] {
        let vector = self.draft().load_built_in(name);
        [self.component(vector, 0), self.component(vector, 1), self.component(vector, 2)]
    }

    #[track_caller]
    fn component(&self, vector: spirula_ir::Value, index: u32) -> Value<'_, u32> {
        let indices = [NamedAttr::new(names::INDICES, self.draft().context.i32_array(&[index]))];
        self.compute(NewOp::new(op::CompositeExtract).operands(&[vector]).attrs(&indices))
    }

    /// Every function that leads here tracks its caller, so the draft learns which line of the user's code it is.
    #[track_caller]
    fn draft(&self) -> RefMut<'_, Draft> {
        let mut draft = RefCell::borrow_mut(&self.draft);
        draft.enter(std::panic::Location::caller());
        draft
    }

    /// Appends an op whose result is a `T`.
    #[track_caller]
    fn compute<T: Scalar>(&self, new: NewOp<'_>) -> Value<'_, T> {
        let mut draft = self.draft();
        let ty = draft.type_of::<T>();
        Value::new(self, draft.compute(new, ty))
    }

    /// An operand as a value of this kernel's function.
    #[track_caller]
    fn take<T: Scalar>(&self, operand: impl Operand<T>) -> spirula_ir::Value {
        if let Some(value) = operand.in_kernel(self) {
            return value;
        }
        let mut draft = self.draft();
        draft.fail("a value of another kernel is used in this one");
        draft.function.placeholder(Type::I32)
    }
}
