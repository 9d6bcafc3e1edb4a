//! Where a pointer leads, and so what an op may do and where it may go.
//!
//! The effects of `analysis` know kinds of memory. In an open function a pointer can also be traced to its variable.

use crate::facts::GlobalVariable;
use crate::function::{Function, Values};
use spirula_analysis::effects::{self, Effects};
use spirula_analysis::globals;
use spirula_ir::grammar::{Class, storage_class};
use spirula_ir::{Op, Traits, TypeClass, Value, names, op};

/// How many access chains on top of each other are followed.
const LINKS: usize = 16;

impl Function<'_> {
    /// The access chains that make a pointer, from the last to the first.
    fn chains(&self, pointer: Value) -> impl Iterator<Item = Op> {
        let chain = |value: Value| self.body.defining_op(value).filter(|&op| self.is_access_chain(op));
        std::iter::successors(chain(pointer), move |&link| chain(self.operand(link, 0))).take(LINKS)
    }

    /// The pointer that access chains start from.
    #[inline]
    pub fn root(&self, pointer: Value) -> Value {
        self.chains(pointer).last().map_or(pointer, |first| self.operand(first, 0))
    }

    /// The indices from the root to a pointer.
    pub fn path(&self, pointer: Value) -> Values {
        let backwards = self.chains(pointer).flat_map(|chain| self.body.operands(chain)[1..].iter().rev());
        let mut path: Values = backwards.map(|&index| self.resolve(index)).collect();
        path.reverse();
        path
    }

    /// The function's own variable that a value points into.
    #[inline]
    pub fn variable_under(&self, value: Value) -> Option<Value> {
        Some(self.root(value)).filter(|&root| self.is_defined_by(root, op::Variable))
    }

    fn global(&self, root: Value) -> Option<GlobalVariable> {
        let address = self.body.defining_op(root).filter(|&op| self.body.kind(op) == op::AddressOf)?;
        self.facts.variables.get(&self.body.attr(address, names::VARIABLE)?.as_symbol()?).copied()
    }

    pub fn storage(&self, pointer: Value) -> Option<u32> {
        globals::storage_of_pointer(self.context, self.type_of(pointer))
    }

    /// Whether two pointers into one kind of memory may share a byte.
    pub fn may_overlap(&self, one: Value, other: Value) -> bool {
        let (root, other_root) = (self.root(one), self.root(other));
        if root != other_root {
            let is_separate =
                |root| self.is_defined_by(root, op::Variable) || self.global(root).is_some_and(|it| it.is_separate);
            return !(is_separate(root) && is_separate(other_root));
        }
        let differ = |(x, y): (Value, Value)| self.splat(x).zip(self.splat(y)).is_some_and(|(x, y)| x != y);
        !self.path(one).into_iter().zip(self.path(other)).any(differ)
    }

    /// Whether a pointer is sure to be inside a variable that the invocation or its workgroup owns. What is stored
    /// there can be read back, which is not so past the end of a buffer.
    pub fn is_in_bounds(&self, pointer: Value) -> bool {
        use storage_class::{Function, Input, Output, Private, PushConstant, Workgroup};
        let root = self.root(pointer);
        let step = |ty, index: Value| {
            let index = self.splat(index).filter(|&index| index < self.count_of(ty).unwrap_or(0))?;
            self.context.element_type(ty, index as usize)
        };
        self.is_everywhere(root)
            && [Function, Input, Output, Private, PushConstant, Workgroup].map(Some).contains(&self.storage(root))
            && self.pointee(root).and_then(|ty| self.path(pointer).into_iter().try_fold(ty, step)).is_some()
    }

    /// How many elements or members a type has.
    pub fn count_of(&self, ty: spirula_ir::Type) -> Option<u64> {
        self.context.element_count(ty).or_else(|| Some(self.context.struct_body(ty)?.members.len() as u64))
    }

    /// Whether an op loads what never changes, and so gives the same whenever it runs.
    #[inline]
    pub fn is_timeless(&self, op: Op) -> bool {
        self.kind(op) == op::Load
            && self.global(self.root(self.operand(op, 0))).is_some_and(|variable| variable.is_read_only)
            && !effects::is_marked_volatile(&self.body, op)
    }

    #[inline]
    pub fn effects(&self, op: Op) -> Effects {
        if self.is_timeless(op) { Effects::default() } else { self.facts.effects.without_regions(&self.body, op) }
    }

    /// Whether an op would do no harm if it ran where the program would have skipped it.
    pub fn can_always_run(&self, op: Op) -> bool {
        let kind = self.kind(op);
        let is_safe_divisor = || {
            let width = spirula_analysis::constants::lanes::width(self.context, self.type_of(self.result(op)));
            let is_safe = |&bits: &u64| bits != 0 && bits != spirula_analysis::constants::lanes::ones(width);
            self.lanes(self.operand(op, 1)).is_some_and(|lanes| lanes.iter().all(is_safe))
        };
        let is_data = |value: Value| {
            let class = self.context.class_of(self.type_of(value));
            class.intersects(TypeClass::SCALAR | TypeClass::VECTOR | TypeClass::MATRIX | TypeClass::STRUCT)
        };
        match kind {
            // A descriptor that the program does not use may be unbound, so no buffer counts.
            op::Load => self.is_timeless(op) && self.is_in_bounds(self.operand(op, 0)),
            op::AccessChain => {
                self.body.operands(op)[1..].iter().all(|&index| self.splat(self.resolve(index)).is_some())
            }
            op::SDiv | op::UDiv | op::SMod | op::SRem | op::UMod => is_safe_divisor(),
            op::VectorExtractDynamic | op::VectorInsertDynamic | op::ConvertFToS | op::ConvertFToU => false,
            _ => {
                let is_image = self.body.def(op).instruction.is_some_and(|it| it.class == Class::Image);
                kind.is(Traits::PURE)
                    && self.body.result(op).is_some_and(is_data)
                    && !is_image
                    && self.is_plain(op)
                    && self.effects(op) == Effects::default()
            }
        }
    }

    /// Whether an op takes a device no more than a few cycles.
    pub fn is_cheap(&self, op: Op) -> bool {
        !matches!(self.kind(op), op::MatrixTimesMatrix | op::SDiv | op::UDiv | op::SMod | op::SRem | op::UMod)
            && self.body.kind(op).extended().is_none_or(|(_, number)| number != spirula_ir::grammar::gl::MatrixInverse)
    }
}
