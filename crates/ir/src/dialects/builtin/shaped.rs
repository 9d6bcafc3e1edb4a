//! Vectors, tensors and memrefs: their sizes, and where a memref's elements lie.

use super::affine::{Expr, Operator};
use crate::{Attr, Container, Context, Record, Type, TypeKind, grow_stack};
use smallvec::SmallVec;

/// A size, a stride or an index for each dimension. [`Type::DYNAMIC`] is one that is not known until run time.
pub type Sizes = SmallVec<[i64; 4]>;

/// A memref type.
#[derive(Clone, Copy, Debug)]
pub struct MemRef<'a> {
    pub element: Type,
    /// `None` if the rank is not known.
    pub shape: Option<&'a [i64]>,
    /// Strides or an affine map. Without one, the elements are packed in row-major order.
    pub layout: Option<Attr>,
    pub space: Option<Attr>,
}

/// The element at some indices is at the offset plus the sum of each index times its stride.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strides {
    pub offset: i64,
    pub strides: Sizes,
}

/// The product of two sizes, either of which may be dynamic. One that overflows counts as dynamic too.
pub fn dynamic_product(left: i64, right: i64) -> i64 {
    match (left, right) {
        (0, _) | (_, 0) => 0,
        (Type::DYNAMIC, _) | (_, Type::DYNAMIC) => Type::DYNAMIC,
        _ => left.checked_mul(right).unwrap_or(Type::DYNAMIC),
    }
}

pub fn dynamic_sum(left: i64, right: i64) -> i64 {
    left.checked_add(right).filter(|_| left != Type::DYNAMIC && right != Type::DYNAMIC).unwrap_or(Type::DYNAMIC)
}

/// Whether two sizes can be equal at run time.
pub fn may_be_equal(left: i64, right: i64) -> bool {
    left == right || left == Type::DYNAMIC || right == Type::DYNAMIC
}

impl Strides {
    pub fn row_major(shape: &[i64]) -> Self {
        let mut strides = Sizes::from_elem(1, shape.len());
        (1..shape.len()).rev().for_each(|inner| strides[inner - 1] = dynamic_product(strides[inner], shape[inner]));
        Self { offset: 0, strides }
    }

    /// Adds `factor` times an expression. `None` if that is no sum of multiples of dimensions.
    fn add(&mut self, context: &Context, expr: Attr, factor: i64) -> Option<()> {
        let value = |expr| if let Expr::Constant(value) = context.expr(expr) { value } else { Type::DYNAMIC };
        match context.expr(expr) {
            _ if context.is_symbolic(expr) => {
                self.offset = dynamic_sum(self.offset, dynamic_product(value(expr), factor))
            }
            Expr::Dimension(number) => {
                let stride = self.strides.get_mut(number as usize)?;
                *stride = dynamic_sum(*stride, factor);
            }
            Expr::Binary(Operator::Add, left, right) => {
                return [left, right].into_iter().try_for_each(|part| grow_stack(|| self.add(context, part, factor)));
            }
            Expr::Binary(Operator::Mul, left, right) => {
                return grow_stack(|| self.add(context, left, dynamic_product(factor, value(right))));
            }
            _ => return None,
        }
        Some(())
    }
}

impl MemRef<'_> {
    pub fn rank(&self) -> usize {
        self.shape.map_or(0, <[i64]>::len)
    }

    pub fn has_static_shape(&self) -> bool {
        self.shape.is_some_and(|shape| !shape.contains(&Type::DYNAMIC))
    }

    /// `None` if the rank is not known, or no strides describe the layout.
    pub fn strides(&self, context: &Context) -> Option<Strides> {
        let (shape, Some(layout)) = (self.shape?, self.layout) else { return Some(Strides::row_major(self.shape?)) };
        if let Some(strides) = context.strided(layout) {
            return Some(strides);
        }
        let &[only] = context.affine_map(layout)?.results else { return None };
        let mut sum = Strides { offset: 0, strides: Sizes::from_elem(0, shape.len()) };
        sum.add(context, only, 1).map(|()| sum)
    }
}

impl Context {
    #[inline]
    pub fn memref(&self, ty: Type) -> Option<MemRef<'_>> {
        let TypeKind::Shaped { container: Container::MemRef, element, ref shape, ref trailer } = self[ty] else {
            return None;
        };
        let layout = trailer.first().copied().filter(|&first| self.is_layout(first));
        let space = trailer.get(usize::from(layout.is_some())).copied();
        Some(MemRef { element, shape: shape.as_deref(), layout, space })
    }

    pub fn memref_type(&self, MemRef { element, shape, layout, space }: MemRef<'_>) -> Type {
        let trailer = layout.into_iter().chain(space).collect();
        self.intern_type(TypeKind::Shaped {
            container: Container::MemRef,
            element,
            shape: shape.map(Box::from),
            trailer,
        })
    }

    pub fn is_layout(&self, attr: Attr) -> bool {
        self.fields(attr, Record::Strided).or(self.fields(attr, Record::AffineMap)).is_some()
    }

    /// What `strided<[4, 1], offset: 2>` says.
    pub fn strided(&self, attr: Attr) -> Option<Strides> {
        let &[strides, offset] = self.fields(attr, Record::Strided)? else { return None };
        Some(Strides { offset: self.int_value(offset?)?, strides: self.integers(strides?)?.collect() })
    }

    pub fn strided_attr(&self, Strides { offset, strides }: &Strides) -> Attr {
        let strides = self.integer_array(Type::I64, strides.iter().copied());
        self.record(Record::Strided, &[Some(strides), Some(self.scalar(Type::I64, *offset as u64))])
    }

    /// Which of the builtin types with a shape this is.
    #[inline]
    pub fn container_of(&self, ty: Type) -> Option<Container> {
        match self[ty] {
            TypeKind::Vector { .. } => Some(Container::Vector),
            TypeKind::Shaped { container, .. } => Some(container),
            _ => None,
        }
    }

    /// The sizes of a vector, or of a tensor or a memref whose rank is known.
    #[inline]
    pub fn sizes_of(&self, ty: Type) -> Option<Sizes> {
        match &self[ty] {
            TypeKind::Vector { count, .. } => Some(smallvec::smallvec![i64::from(*count)]),
            TypeKind::Shaped { shape, .. } => shape.as_deref().map(Sizes::from_slice),
            _ => None,
        }
    }

    /// The sizes of a vector; `None` for any other type.
    pub fn vector_sizes(&self, ty: Type) -> Option<Sizes> {
        self.sizes_of(ty).filter(|_| self.container_of(ty) == Some(Container::Vector))
    }

    /// A vector of any rank.
    pub fn vector_with_sizes(&self, element: Type, sizes: &[i64]) -> Type {
        match *sizes {
            [count] if let Ok(count) = count.try_into() => self.vector_type(element, count),
            _ => self.shaped_type(Container::Vector, element, sizes),
        }
    }

    /// A type with these sizes, and no layout, encoding or memory space.
    pub fn shaped_type(&self, container: Container, element: Type, sizes: &[i64]) -> Type {
        self.intern_type(TypeKind::Shaped { container, element, shape: Some(sizes.into()), trailer: Box::default() })
    }
}
