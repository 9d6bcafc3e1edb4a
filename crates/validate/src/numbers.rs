//! Types that are made of numbers or booleans, taken apart into what rules ask of them.

use crate::validator::{Validator, operand};
use spirula_ir::grammar::opcode::*;

/// A scalar, a vector or a matrix of either kind. For any other type, `scalar` is its own opcode.
#[derive(Clone, Copy)]
pub struct Numbers {
    /// The opcode of the type itself.
    pub form: u16,
    /// The opcode and the id of its components' type.
    pub scalar: u16,
    pub component: u32,
    pub width: u32,
    /// The signedness of an integer, or the encoding of a float that is not IEEE's.
    pub variant: Option<u32>,
    /// The components of a vector or of a matrix's column, and 1 for a scalar. `None` if it can be specialized.
    pub count: Option<u32>,
    pub columns: u32,
}

impl Numbers {
    pub fn is_vector(self) -> bool {
        matches!(self.form, TypeVector | TypeVectorIdEXT)
    }

    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.form, TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV)
    }

    pub fn is_scalar_of(self, scalar: u16) -> bool {
        self.form == scalar
    }

    /// Whether it is a scalar or a vector of integers or floats.
    pub fn is_numeric(self) -> bool {
        matches!(self.scalar, TypeInt | TypeFloat) && (self.form == self.scalar || self.is_vector())
    }

    pub fn is_word(self) -> bool {
        self.form == TypeInt && self.width == 32
    }

    /// The encoding of a float that is not IEEE's.
    pub fn encoding(self) -> Option<u32> {
        self.variant.filter(|_| self.scalar == TypeFloat)
    }

    pub fn may_count(self, wanted: u32) -> bool {
        self.count.is_none_or(|count| count == wanted)
    }
}

impl Validator<'_> {
    #[inline]
    pub fn numbers(&self, id: u32) -> Numbers {
        let ty = self.def(id);
        let (component, count, columns) = match ty.opcode {
            TypeVector => (operand(ty, 0), Some(operand(ty, 1)), 1),
            TypeVectorIdEXT => (operand(ty, 0), self.word(operand(ty, 1)), 1),
            TypeMatrix => {
                let column = self.def(operand(ty, 0));
                (operand(column, 0), Some(operand(column, 1)), operand(ty, 1))
            }
            TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => (operand(ty, 0), None, 1),
            _ => (id, Some(1), 1),
        };
        let scalar = if component == id { ty } else { self.def(component) };
        let (width, variant) = match (scalar.opcode, scalar.words) {
            (TypeInt | TypeFloat, &[_, width, ref rest @ ..]) => (width, rest.first().copied()),
            _ => (0, None),
        };
        Numbers { form: ty.opcode, scalar: scalar.opcode, component, width, variant, count, columns }
    }

    #[inline]
    pub fn numbers_of(&self, value: u32) -> Numbers {
        self.numbers(self.type_id(value))
    }
}
