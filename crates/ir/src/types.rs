//! Types.

use crate::define::TypeName;
use crate::{Attr, Context, Dialect, Str, TypeClass};
use std::num::NonZeroU32;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

/// An interned type. `context[ty]` gives its [`TypeKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F16,
    BF16,
    F32,
    F64,
    F8E4M3FN,
    F8E5M2,
}

/// The builtin types that have a shape, and `!spirv.arm.tensor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    /// A vector whose rank is not 1.
    Vector,
    Tensor,
    MemRef,
    ArmTensor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// An unsigned 32-bit constant: the only length that MLIR has.
    Fixed(u32),
    /// An integer of another type, or the symbol of a specialization constant.
    Id(Attr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub element: Type,
    pub dim: u32,
    pub depth: u32,
    pub arrayed: u32,
    pub multisampled: u32,
    pub sampled: u32,
    pub format: u32,
}

/// A decoration of a struct or of a member. A literal or an enumerant is an `i64`, and several are an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub kind: u32,
    pub value: Option<Attr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub ty: Type,
    /// All members of a struct have one, or none has.
    pub offset: Option<u32>,
    /// Sorted by kind, unless the struct is identified.
    pub decorations: Box<[Decoration]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StructBody {
    pub members: Box<[Member]>,
    /// Sorted by kind, unless the struct is identified.
    pub decorations: Box<[Decoration]>,
}

/// What a type is. A `stride` of 0 is no stride. An `extra` is a dictionary of the decorations that the
/// type's syntax has no place for, named as on ops, and of the `distinct` number that tells look-alikes apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    None,
    Index,
    Int {
        width: u32,
        signedness: Signedness,
    },
    Float(FloatKind),
    Vector {
        element: Type,
        count: u32,
    },
    /// `shape` is `None` if the rank is unknown. `trailer` is a tensor's encoding, or a memref's layout and space.
    Shaped {
        container: Container,
        element: Type,
        shape: Option<Box<[i64]>>,
        trailer: Box<[Attr]>,
    },
    Complex(Type),
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// The signature of an ARM graph. It prints as a function type.
    Graph {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    Pointer {
        pointee: Type,
        storage: u32,
        stride: u32,
        extra: Option<Attr>,
    },
    Array {
        element: Type,
        length: Length,
        stride: u32,
        extra: Option<Attr>,
    },
    RuntimeArray {
        element: Type,
        stride: u32,
        extra: Option<Attr>,
    },
    Matrix {
        column: Type,
        count: u32,
    },
    Image(ImageType),
    SampledImage(Type),
    CooperativeMatrix {
        element: Type,
        rows: u32,
        columns: u32,
        scope: u32,
        usage: u32,
    },
    Struct(StructBody),
    /// A struct that is known by its name, and so may point at itself. See [`Context::struct_body`].
    Identified(Str),
    /// Any other `OpType…` instruction, with one attribute per operand word or string: an id as an op's
    /// attribute would give it, an enumerant as an enum attribute, a literal as an `i32`.
    Grammar {
        opcode: u16,
        operands: Box<[Attr]>,
        extra: Option<Attr>,
    },
    /// A type of another dialect, with its parameters. Its dialect says what they mean.
    Dialect(TypeName, Box<[Attr]>),
    /// A type that spirula does not interpret, as it is printed: `!other.handle<3>`.
    Opaque(Str),
}

#[derive(Clone)]
pub(crate) struct TypeEntry {
    kind: TypeKind,
    class: TypeClass,
    depth: u32,
    /// The members of an identified struct, and their depth.
    body: OnceLock<Box<(StructBody, u32)>>,
}

macro_rules! common_types {
    ($($index:literal $name:ident = $kind:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self::from_index($index);)*
        }

        impl Context {
            pub(crate) fn intern_common_types(&self) {
                $(self.intern_type($kind);)*
            }
        }
    };
}

const fn integer(width: u32, signedness: Signedness) -> TypeKind {
    TypeKind::Int { width, signedness }
}

common_types! {
    0 NONE = TypeKind::None,
    1 INDEX = TypeKind::Index,
    2 I1 = integer(1, Signedness::Signless),
    3 I8 = integer(8, Signedness::Signless),
    4 I16 = integer(16, Signedness::Signless),
    5 I32 = integer(32, Signedness::Signless),
    6 I64 = integer(64, Signedness::Signless),
    7 SI32 = integer(32, Signedness::Signed),
    8 F16 = TypeKind::Float(FloatKind::F16),
    9 BF16 = TypeKind::Float(FloatKind::BF16),
    10 F32 = TypeKind::Float(FloatKind::F32),
    11 F64 = TypeKind::Float(FloatKind::F64),
    12 VOID = TypeKind::Grammar { opcode: spirula_grammar::opcode::TypeVoid, operands: Box::new([]), extra: None },
}

impl crate::Key for Type {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self::from_index(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.index()
    }
}

impl Type {
    /// The size of a dimension that is not known until run time.
    pub const DYNAMIC: i64 = i64::MIN;

    #[inline]
    pub(crate) const fn from_index(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    /// A number below [`Context::type_count`], for indexing side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Signedness {
    /// What the name of an integer type starts with.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Signless => "i",
            Self::Signed => "si",
            Self::Unsigned => "ui",
        }
    }
}

impl FloatKind {
    pub const ALL: [Self; 6] = [Self::F32, Self::F16, Self::F64, Self::BF16, Self::F8E4M3FN, Self::F8E5M2];

    pub const fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F8E4M3FN => "f8E4M3FN",
            Self::F8E5M2 => "f8E5M2",
        }
    }

    pub const fn width(self) -> u32 {
        match self {
            Self::F8E4M3FN | Self::F8E5M2 => 8,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }
}

impl StructBody {
    /// A struct of these types, with no offsets or decorations.
    pub fn plain(types: impl IntoIterator<Item = Type>) -> Self {
        let members = types.into_iter().map(|ty| Member { ty, offset: None, decorations: Box::default() });
        Self { members: members.collect(), decorations: Box::default() }
    }

    pub fn has(&self, decoration: u32) -> bool {
        self.decorations.iter().any(|found| found.kind == decoration)
    }

    fn for_each_part(&self, on_type: &mut dyn FnMut(Type), on_attr: &mut dyn FnMut(Attr)) {
        self.members.iter().for_each(|member| on_type(member.ty));
        let decorations = self.members.iter().flat_map(|member| &member.decorations).chain(&self.decorations);
        decorations.filter_map(|decoration| decoration.value).for_each(on_attr);
    }
}

impl TypeKind {
    /// The dialect that defines it, and prints it.
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Dialect(name, _) => name.dialect,
            Self::Shaped { container: Container::ArmTensor, .. }
            | Self::Pointer { .. }
            | Self::Array { .. }
            | Self::RuntimeArray { .. }
            | Self::Matrix { .. }
            | Self::Image(_)
            | Self::SampledImage(_)
            | Self::CooperativeMatrix { .. }
            | Self::Struct(_)
            | Self::Identified(_)
            | Self::Grammar { .. } => Dialect::Spirv,
            _ => Dialect::Builtin,
        }
    }

    /// The same, without an identified struct behind a pointer: its name can stand for it, so it adds no depth.
    fn for_each_nested_part(&self, context: &Context, on_type: &mut dyn FnMut(Type), on_attr: &mut dyn FnMut(Attr)) {
        match *self {
            Self::Pointer { pointee, extra, .. } if matches!(context[pointee], Self::Identified(_)) => {
                extra.into_iter().for_each(on_attr)
            }
            _ => self.for_each_part(on_type, on_attr),
        }
    }

    /// Visits the types and attributes directly inside. For an identified struct there are none.
    fn for_each_part(&self, on_type: &mut dyn FnMut(Type), on_attr: &mut dyn FnMut(Attr)) {
        match self {
            Self::None | Self::Index | Self::Int { .. } | Self::Float(_) | Self::Identified(_) | Self::Opaque(_) => {}
            Self::Vector { element, .. }
            | Self::Complex(element)
            | Self::Matrix { column: element, .. }
            | Self::Image(ImageType { element, .. })
            | Self::SampledImage(element)
            | Self::CooperativeMatrix { element, .. } => on_type(*element),
            Self::Shaped { element, trailer, .. } => {
                on_type(*element);
                trailer.iter().copied().for_each(on_attr);
            }
            Self::Tuple(types) => types.iter().copied().for_each(on_type),
            Self::Function { inputs, results } | Self::Graph { inputs, results } => {
                inputs.iter().chain(results).copied().for_each(on_type);
            }
            Self::Pointer { pointee: element, extra, .. }
            | Self::RuntimeArray { element, extra, .. }
            | Self::Array { element, extra, .. } => {
                on_type(*element);
                if let Self::Array { length: Length::Id(length), .. } = self {
                    on_attr(*length);
                }
                extra.iter().copied().for_each(on_attr);
            }
            Self::Dialect(_, parameters) => parameters.iter().copied().for_each(on_attr),
            Self::Struct(body) => body.for_each_part(on_type, on_attr),
            Self::Grammar { operands, extra, .. } => operands.iter().chain(extra).copied().for_each(on_attr),
        }
    }
}

impl std::ops::Index<Type> for Context {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.entry(ty).kind
    }
}

impl Context {
    #[inline]
    fn entry(&self, ty: Type) -> &TypeEntry {
        self.types.get(ty.index() as u32)
    }

    /// The depth of a type with these parts. Also notes whether one of them names a symbol.
    fn measure(&self, for_each_part: impl FnOnce(&mut dyn FnMut(Type), &mut dyn FnMut(Attr))) -> u32 {
        let (mut types, mut attributes) = (0, 0);
        for_each_part(&mut |ty| types = types.max(self.type_depth(ty)), &mut |attr| {
            attributes = attributes.max(self.attr_depth(attr));
            if self.has_symbols(attr) {
                self.types_have_symbols.store(true, Ordering::Relaxed);
            }
        });
        types.max(attributes) as u32 + 1
    }

    pub fn intern_type(&self, kind: TypeKind) -> Type {
        let make = |kind: TypeKind| TypeEntry {
            class: TypeClass::of(self, &kind),
            depth: self.measure(|on_type, on_attr| kind.for_each_nested_part(self, on_type, on_attr)),
            body: OnceLock::new(),
            kind,
        };
        Type::from_index(self.types.intern(kind, |entry, kind| entry.kind == *kind, make))
    }

    /// How many types there are so far.
    pub fn type_count(&self) -> usize {
        self.types.len()
    }

    /// How deep a type nests. An identified struct counts without its members if a pointer leads to it, or it had none yet.
    pub fn type_depth(&self, ty: Type) -> usize {
        let entry = self.entry(ty);
        entry.body.get().map_or(entry.depth, |body| body.1) as usize
    }

    /// How deep the deepest type nests, now that structs which were named before they had members have them.
    pub fn greatest_type_depth(&self) -> usize {
        let mut depths = vec![0; self.type_count()];
        (0..depths.len() as u32)
            .map(|index| self.settled_depth(Type::from_index(index), &mut depths))
            .max()
            .unwrap_or(0)
    }

    fn settled_depth(&self, ty: Type, depths: &mut [usize]) -> usize {
        if depths[ty.index()] == 0 {
            // This ends a cycle.
            depths[ty.index()] = self.type_depth(ty);
            let mut deepest = 0;
            let mut on_type = |part| deepest = deepest.max(crate::grow_stack(|| self.settled_depth(part, depths)));
            match self.struct_body(ty) {
                Some(body) => body.for_each_part(&mut on_type, &mut |_| {}),
                None => self[ty].for_each_nested_part(self, &mut on_type, &mut |_| {}),
            }
            depths[ty.index()] = self.type_depth(ty).max(deepest + 1);
        }
        depths[ty.index()]
    }

    /// Whether any type names a symbol, as an array whose length is a specialization constant does.
    pub fn types_have_symbols(&self) -> bool {
        self.types_have_symbols.load(Ordering::Relaxed)
    }

    /// Visits the types and attributes directly inside a type. Identified structs make cycles.
    pub fn for_each_type_part(&self, ty: Type, mut on_type: impl FnMut(Type), mut on_attr: impl FnMut(Attr)) {
        match self.struct_body(ty) {
            Some(body) => body.for_each_part(&mut on_type, &mut on_attr),
            None => self[ty].for_each_part(&mut on_type, &mut on_attr),
        }
    }

    #[inline]
    pub fn class_of(&self, ty: Type) -> TypeClass {
        self.entry(ty).class
    }

    /// Gives an identified struct its members. False if it already has other ones.
    pub fn define_struct(&self, ty: Type, body: StructBody) -> bool {
        let depth = self.measure(|on_type, on_attr| body.for_each_part(on_type, on_attr));
        let slot = &self.entry(ty).body;
        slot.set(Box::new((body, depth))).err().is_none_or(|ours| slot.get().is_some_and(|set| set.0 == ours.0))
    }

    /// The members of a struct, identified or not.
    #[inline]
    pub fn struct_body(&self, ty: Type) -> Option<&StructBody> {
        match self.entry(ty) {
            TypeEntry { kind: TypeKind::Struct(body), .. } => Some(body),
            entry => entry.body.get().map(|body| &body.0),
        }
    }

    pub fn int_type(&self, width: u32, signedness: Signedness) -> Type {
        self.intern_type(integer(width, signedness))
    }

    pub fn vector_type(&self, element: Type, count: u32) -> Type {
        self.intern_type(TypeKind::Vector { element, count })
    }

    pub fn pointer_type(&self, pointee: Type, storage: u32) -> Type {
        self.intern_type(TypeKind::Pointer { pointee, storage, stride: 0, extra: None })
    }

    pub fn array_type(&self, element: Type, length: u32, stride: u32) -> Type {
        self.intern_type(TypeKind::Array { element, length: Length::Fixed(length), stride, extra: None })
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        self.intern_type(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    pub fn dialect_type(&self, name: TypeName, parameters: &[Attr]) -> Type {
        self.intern_type(TypeKind::Dialect(name, parameters.into()))
    }

    /// The parameters, if the type is that one of a dialect.
    #[inline]
    pub fn parameters(&self, ty: Type, name: TypeName) -> Option<&[Attr]> {
        match &self[ty] {
            TypeKind::Dialect(found, parameters) if *found == name => Some(parameters),
            _ => None,
        }
    }

    /// A vector or a tensor with the shape of `like` and this scalar; for any other `like`, the scalar.
    #[inline]
    pub fn with_scalar(&self, like: Type, element: Type) -> Type {
        match self[like] {
            TypeKind::Vector { count, .. } => self.vector_type(element, count),
            TypeKind::Shaped {
                container: container @ (Container::Vector | Container::Tensor),
                ref shape,
                ref trailer,
                ..
            } => self.intern_type(TypeKind::Shaped {
                container,
                element,
                shape: shape.clone(),
                trailer: trailer.clone(),
            }),
            _ => element,
        }
    }

    /// The inputs and results of a function or graph type.
    pub fn signature(&self, ty: Type) -> Option<(&[Type], &[Type])> {
        match &self[ty] {
            TypeKind::Function { inputs, results } | TypeKind::Graph { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// What a pointer points at, and its storage class.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<(Type, u32)> {
        match self[ty] {
            TypeKind::Pointer { pointee, storage, .. } => Some((pointee, storage)),
            _ => None,
        }
    }

    /// The width of an integer, index or float type.
    #[inline]
    pub fn bit_width(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeKind::Int { width, .. } => Some(width),
            TypeKind::Float(kind) => Some(kind.width()),
            TypeKind::Index => Some(64),
            _ => None,
        }
    }

    /// The scalar of a vector, matrix, cooperative matrix or shaped type; any other type itself.
    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Vector { element, .. }
            | TypeKind::Shaped { element, .. }
            | TypeKind::CooperativeMatrix { element, .. } => element,
            TypeKind::Matrix { column, .. } => self.scalar_of(column),
            _ => ty,
        }
    }

    /// The type at one index of a composite. Only a struct's index is checked; a tensor gives its scalar.
    #[inline]
    pub fn element_type(&self, ty: Type, index: usize) -> Option<Type> {
        match self[ty] {
            TypeKind::Vector { element, .. }
            | TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element, .. }
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::CooperativeMatrix { element, .. }
            | TypeKind::Shaped { container: Container::ArmTensor, element, .. } => Some(element),
            _ => Some(self.struct_body(ty)?.members.get(index)?.ty),
        }
    }

    /// How many elements a composite has, if that is known before specialization. A tensor counts its scalars.
    #[inline]
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        match &self[ty] {
            TypeKind::Vector { count, .. }
            | TypeKind::Matrix { count, .. }
            | TypeKind::Array { length: Length::Fixed(count), .. } => Some(u64::from(*count)),
            TypeKind::Array { length: Length::Id(length), .. } => self.int_bits(*length),
            TypeKind::Shaped { shape, .. } => {
                shape.as_ref()?.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
            }
            _ => Some(self.struct_body(ty)?.members.len() as u64),
        }
    }
}
