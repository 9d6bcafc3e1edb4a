//! A node's arguments, by the names that its instruction gives them. The rules and the executor both read them so.

use crate::element::little_endian;
use crate::{Element, Graph, Node, Outcome, TensorId, TensorType};
use spirula_ir::tosa::attributes::IGNORE;
use spirula_ir::{Enumeration, OpKind};

/// The types that a sum can be kept in, in the order of their numbers from 1.
pub const ACCUMULATORS: [Element; 4] = [Element::I32, Element::F16, Element::F32, Element::I48];

#[derive(Clone, Copy)]
pub struct Call<'g> {
    pub graph: &'g Graph<'g>,
    pub node: &'g Node,
}

impl<'g> Call<'g> {
    pub fn operator(self) -> OpKind {
        self.node.operator
    }

    /// The name of each argument. Those that `concat` joins share one.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let operands = self.node.instruction().operands();
        (0..self.node.arguments.len()).map(|index| operands[index.min(operands.len() - 1)].role())
    }

    pub fn has(self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn id(self, name: &str) -> TensorId {
        self.node.arguments[self.names().position(|own| own == name).expect("the instruction has this operand")]
    }

    pub fn ty(self, name: &str) -> &'g TensorType {
        self.graph.type_of(self.id(name))
    }

    /// The name and the type of each argument that is no setting.
    pub fn operands(self) -> impl Iterator<Item = (&'static str, &'g TensorType)> {
        let operands = self.node.operands();
        let names = self.names().skip(self.node.arguments.len() - operands.len());
        names.zip(operands.iter().map(|&operand| self.graph.type_of(operand)))
    }

    /// The type of the first of them.
    pub fn input(self) -> &'g TensorType {
        self.graph.type_of(self.node.operands()[0])
    }

    pub fn result(self) -> &'g TensorType {
        self.graph.type_of(self.node.results[0])
    }

    /// The sizes of an argument of this rank.
    pub fn sizes<const RANK: usize>(self, name: &str) -> Outcome<[i64; RANK]> {
        let ty = self.ty(name);
        ty.sizes().try_into().map_err(|_| format!("'{name}' must have rank {RANK}, but is {ty}"))
    }

    /// A constant of so many integers.
    pub fn list(self, name: &str, length: usize) -> Outcome<Vec<i64>> {
        let (ty, bytes) = (self.ty(name), self.graph.constant(self.id(name)));
        let bytes = bytes.filter(|_| ty.element == Element::I32);
        let bytes = bytes.ok_or_else(|| format!("'{name}' must be a constant of 32-bit integers"))?;
        if ty.count() != length || ty.shape.len() > 1 {
            return Err(format!("'{name}' must be a list of {length}, but is {ty}"));
        }
        Ok(bytes.chunks_exact(4).cycle().take(length).map(|word| i64::from(little_endian(word) as i32)).collect())
    }

    /// The value of a constant of one element; `None` for any other argument. It is exact for every element type.
    pub fn scalar(self, name: &str) -> Option<f64> {
        let (ty, bytes) = (self.ty(name), self.graph.constant(self.id(name))?);
        (ty.count() == 1).then(|| match ty.element {
            element if element.is_float() => element.float_from_bits(little_endian(bytes) as u32).into(),
            element => element.wrap(little_endian(bytes) as i64) as f64,
        })
    }

    pub fn flag(self, name: &str) -> Outcome<bool> {
        let value = self.scalar(name).filter(|_| self.ty(name).element == Element::Bool);
        value.map(|value| value != 0.0).ok_or_else(|| format!("'{name}' must be true or false"))
    }

    pub fn case(self, name: &str, enumeration: Enumeration) -> Outcome<u32> {
        let value = self.list(name, 1)?[0] as u32;
        match enumeration.def().name_of(value) {
            "" => Err(format!("'{name}' has no case {value}")),
            _ => Ok(value),
        }
    }

    pub fn ignores_nan(self) -> Outcome<bool> {
        Ok(self.case("nan_mode", Enumeration::NanMode)? == IGNORE)
    }

    pub fn accumulator(self) -> Outcome<Element> {
        let number = self.list("acc_type", 1)?[0];
        let found = usize::try_from(number - 1).ok().and_then(|index| ACCUMULATORS.get(index));
        found.copied().ok_or_else(|| format!("'acc_type' has no case {number}"))
    }

    pub fn axis(self) -> Outcome<usize> {
        let (axis, input) = (self.list("axis", 1)?[0], self.input());
        let inside = usize::try_from(axis).ok().filter(|&axis| axis < input.shape.len());
        inside.ok_or_else(|| format!("'axis' is {axis}, but the input {input} has rank {}", input.shape.len()))
    }
}
