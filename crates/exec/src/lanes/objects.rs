//! The memory that a kernel names. Each variable, buffer and image is an object of its own, so that a pointer into one
//! can never reach another.

use spirula_analysis::constants::scalar::Scalar;
use spirula_ir::keys;
use std::fmt;

keys! {
    /// A variable, a buffer, an image or a sampler.
    pub Object,
}

impl Object {
    /// What a null pointer points to.
    pub const NULL: Self = Self::from_index(0);
    /// What an index past an array of descriptors gives. It has no bytes.
    pub const EMPTY: Self = Self::from_index(1);
}

/// An address is the number of an object, shifted by this, plus an offset.
pub const ADDRESS_SHIFT: u32 = 40;

pub const TENSOR_SIZES_BYTES: usize = 4 * spirula_ir::limits::TENSOR_RANK;

/// Where the caller's data goes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// The index is the one in an array of descriptors.
    Binding {
        set: u32,
        binding: u32,
        index: u32,
    },
    Argument(u32),
    /// The buffer whose address is the member of this name.
    Member(String),
    PushConstants,
    /// An input or an output of a vertex or fragment shader, by its number among them.
    Stage(u32),
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binding { set, binding, index: 0 } => write!(out, "binding {set}.{binding}"),
            Self::Binding { set, binding, index } => write!(out, "binding {set}.{binding}[{index}]"),
            Self::Argument(index) => write!(out, "argument {index}"),
            Self::Member(name) => write!(out, "the buffer of '{name}'"),
            Self::Stage(_) => out.write_str("an input or an output"),
            Self::PushConstants => out.write_str("the push constants"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Addressing {
    #[default]
    Clamp,
    Repeat,
    Mirror,
    /// Transparent black.
    Border,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    pub is_linear: bool,
    pub addressing: Addressing,
    /// Coordinates count texels, and do not go from 0 to 1.
    pub counts_texels: bool,
}

/// What a kernel declares of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    /// The coordinates of a texel, without the layer.
    pub axes: usize,
    pub is_arrayed: bool,
    /// `None` if the kernel leaves it open.
    pub texel: Option<Scalar>,
    /// SPIR-V's `ImageFormat`.
    pub format: u32,
    /// These three tell which kind of descriptor it is.
    pub is_storage: bool,
    pub is_buffer: bool,
    pub has_sampler: bool,
}

/// What the caller must give for an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Buffer,
    /// Push constants, a uniform block, or an argument that is passed by value. It must be whole.
    Parameters,
    /// The size of an argument in workgroup memory.
    Local,
    Image(ImageType),
    Tensor,
    Sampler,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Null,
    Empty,
    /// So many bytes for each invocation.
    Private(u32),
    Workgroup(u32),
    /// Memory that all invocations share, which starts as these bytes.
    Initialized(Vec<u8>),
    Sampler(Sampler),
    /// The sizes of the tensors that are given, in a row of [`TENSOR_SIZES_BYTES`] for each object.
    TensorSizes,
    Given(Key, Role),
}

/// A scalar in a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub offset: u32,
    pub scalar: Scalar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// With the names of the structs around it, as in `light.colour`.
    pub name: Option<String>,
    pub offset: u32,
    /// Empty if it has too many to be given one by one.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectInfo {
    pub source: Source,
    /// The variable's name, or else its block's.
    pub name: Option<String>,
    /// The members stand for the object in messages, as in a block without an instance name.
    pub is_anonymous: bool,
    pub members: Vec<Member>,
    /// The types that it holds. Empty if they are not known.
    pub scalars: Vec<Scalar>,
    /// The size without a runtime array.
    pub least_bytes: u32,
    /// It is an error to leave it out. Otherwise only an access is.
    pub is_required: bool,
    /// It is workgroup memory that has an initializer.
    pub is_zeroed: bool,
    /// It is a shader's buffer or image that nothing marks as shared between workgroups. Only the checker asks.
    pub is_incoherent: bool,
    /// The stride of the array that it is, or that ends it.
    pub stride: Option<u32>,
    /// The sizes that a tensor declares, of which any may be dynamic.
    pub tensor_sizes: Vec<i64>,
}

impl ObjectInfo {
    pub fn new(source: Source, name: Option<String>) -> Self {
        let (members, scalars) = (Vec::new(), Vec::new());
        Self {
            source,
            name,
            is_anonymous: false,
            members,
            scalars,
            least_bytes: 0,
            is_required: true,
            is_zeroed: false,
            is_incoherent: false,
            stride: None,
            tensor_sizes: Vec::new(),
        }
    }

    /// As in `binding 0.1 (@weights)`.
    pub fn describe(&self) -> String {
        match (&self.source, &self.name) {
            (Source::Given(key, _), Some(name)) => format!("{key} (@{name})"),
            (Source::Given(key, _), None) => key.to_string(),
            (_, Some(name)) => format!("'{name}'"),
            (Source::Private(_), None) => "a variable".to_owned(),
            (Source::Workgroup(_), None) => "a workgroup variable".to_owned(),
            (Source::Empty, None) => "an array of descriptors".to_owned(),
            (_, None) => "memory".to_owned(),
        }
    }
}
