//! The tensors that a graph takes and gives.

use crate::{Error, ErrorKind};
use std::fmt;

#[doc(inline)]
pub use spirula_graph::Element;

/// The type of a tensor, as SPIR-V has it: rank 0 is the shape `[1]`, and `i4` is `i8`. It displays as `2x3xf32`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    /// The type of each element.
    pub element: Element,
    /// The size of each dimension, the outermost first.
    pub shape: Vec<usize>,
}

/// A type, and elements of [`Element::bytes`] each: little-endian, in row-major order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    ty: TensorType,
    bytes: Vec<u8>,
}

impl TensorType {
    pub(super) fn of(inner: &spirula_graph::TensorType) -> Self {
        let spirula_graph::TensorType { element, shape } = inner.in_spirv();
        Self { element, shape: shape.into_vec() }
    }

    pub(super) fn require_length(&self, bytes: usize) -> Result<(), Error> {
        match self.shape.iter().fold(self.element.bytes(), |all, &size| all.saturating_mul(size)) {
            wanted if wanted == bytes => Ok(()),
            wanted => Err(Error::new(ErrorKind::Argument, format!("{self} has {wanted} bytes, not {bytes}"))),
        }
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        spirula_graph::TensorType { element: self.element, shape: self.shape[..].into() }.fmt(out)
    }
}

impl Tensor {
    /// Fails unless there are as many bytes as the type has.
    pub fn new(ty: TensorType, bytes: Vec<u8>) -> Result<Self, Error> {
        ty.require_length(bytes.len()).map(|()| Self { ty, bytes })
    }

    pub(super) fn of(inner: &spirula_graph::run::Tensor) -> Self {
        Self { ty: TensorType::of(inner.ty()), bytes: inner.encode() }
    }

    pub(super) fn require_type(&self, what: &str, wanted: &TensorType) -> Result<(), Error> {
        let wrong = || Error::new(ErrorKind::Argument, format!("{what} must be {wanted}, not {}", self.ty));
        if self.ty == *wanted { Ok(()) } else { Err(wrong()) }
    }

    /// Its type.
    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    /// Its elements.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
