//! The identities of booleans, comparisons and selects.

use super::Folder;
use spirula_ir::{OpKind, TypeClass, Value, op};

/// Each comparison beside the one that is true exactly where it is false.
const OPPOSITES: [(OpKind, OpKind); 12] = [
    (op::IEqual, op::INotEqual),
    (op::LogicalEqual, op::LogicalNotEqual),
    (op::SLessThan, op::SGreaterThanEqual),
    (op::SGreaterThan, op::SLessThanEqual),
    (op::ULessThan, op::UGreaterThanEqual),
    (op::UGreaterThan, op::ULessThanEqual),
    (op::FOrdEqual, op::FUnordNotEqual),
    (op::FOrdNotEqual, op::FUnordEqual),
    (op::FOrdLessThan, op::FUnordGreaterThanEqual),
    (op::FOrdGreaterThan, op::FUnordLessThanEqual),
    (op::FOrdLessThanEqual, op::FUnordGreaterThan),
    (op::FOrdGreaterThanEqual, op::FUnordLessThan),
];

fn opposite(kind: OpKind) -> Option<OpKind> {
    OPPOSITES.iter().flat_map(|&(x, y)| [(x, y), (y, x)]).find(|pair| pair.0 == kind).map(|pair| pair.1)
}

impl Folder<'_, '_> {
    pub(super) fn logic(&mut self, operands: &[Value]) -> Option<Value> {
        let function = &*self.function;
        match (self.kind, operands) {
            (op::LogicalNot, &[x]) => match function.definition(x)? {
                (inner, op::LogicalNot) => Some(function.operand(inner, 0)),
                (inner, kind) => self.build(opposite(kind)?, &function.operands(inner)),
            },
            (op::LogicalAnd | op::LogicalOr, &[x, y]) if x == y => Some(x),
            (op::LogicalEqual | op::LogicalNotEqual, &[x, y]) if let Some(bits) = function.splat(y) => {
                self.truth(x, (bits != 0) == (self.kind == op::LogicalEqual))
            }
            // A boolean that was turned into a number, and back.
            (op::IEqual | op::INotEqual, &[x, y])
                if let Some([condition, yes, no]) = function.operands_of(x, op::Select) =>
            {
                let [yes, no, y] = [function.splat(yes)?, function.splat(no)?, function.splat(y)?];
                let holds = |bits: u64| (bits == y) == (self.kind == op::IEqual);
                match holds(yes) == holds(no) {
                    true => self.splat(holds(yes).into()),
                    false => self.truth(self.exactly(condition)?, holds(yes)),
                }
            }
            (_, &[x, y]) => self.identity(x, y),
            _ => None,
        }
    }

    /// Whether a boolean has a certain value.
    fn truth(&mut self, boolean: Value, wanted: bool) -> Option<Value> {
        if wanted { Some(boolean) } else { self.build(op::LogicalNot, &[boolean]) }
    }

    pub(super) fn select(&mut self, condition: Value, x: Value, y: Value) -> Option<Value> {
        let function = &*self.function;
        if let Some(choice) = function.splat(condition).or((x == y).then_some(1)) {
            return Some(if choice != 0 { x } else { y });
        }
        if let Some([opposite]) = function.operands_of(condition, op::LogicalNot) {
            return self.build(op::Select, &[opposite, y, x]);
        }
        let on_same = |value: Value| function.operands_of::<3>(value, op::Select).filter(|inner| inner[0] == condition);
        match (on_same(x), on_same(y)) {
            (Some([_, x, _]), _) => return self.build(op::Select, &[condition, x, y]),
            (_, Some([_, _, y])) => return self.build(op::Select, &[condition, x, y]),
            _ => {}
        }
        self.exactly(condition).filter(|_| function.context.class_of(self.ty).contains(TypeClass::BOOL))?;
        match (function.splat(x), function.splat(y)) {
            (Some(yes), Some(_)) => self.truth(condition, yes != 0),
            // The other side may be undefined where it is not chosen, but `and` and `or` then ignore it too.
            (_, no) if no == Some(0) || y == condition => self.build(op::LogicalAnd, &[condition, x]),
            (yes, _) if yes == Some(1) || x == condition => self.build(op::LogicalOr, &[condition, y]),
            _ => None,
        }
    }
}
