//! What the patterns share while they convert one body.

use crate::globals::Request;
use crate::types::TypeConverter;
use smallvec::SmallVec;
use spirula_ir::availability::NeedFinder;
use spirula_ir::{Attr, Block, Body, Map, Op, OpKind, SideTable, Type, TypeClass, Value, op};
use spirula_rewrite::conversion::{Rewriter, Rewritten, refuse};

bitflags::bitflags! {
    /// The dialects whose ops a conversion takes.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Sources: u16 {
        const ARITH = 1;
        const MATH = 1 << 1;
        const FUNC = 1 << 2;
        const SCF = 1 << 3;
        const CF = 1 << 4;
        const MEMREF = 1 << 5;
        const VECTOR = 1 << 6;
        const GPU = 1 << 7;
        const INDEX = 1 << 8;
        const UB = 1 << 9;
        const COMPLEX = 1 << 10;
        const TENSOR = 1 << 11;
        /// The divisions of `arith` that round up or down.
        const ROUNDED_DIVISIONS = 1 << 12;
    }
}

/// What a conversion takes, and what it may not leave.
#[derive(Clone, Copy)]
pub struct Scope {
    pub takes: Sources,
    /// If these are all, no op but SPIR-V's may stay.
    pub must_take: Sources,
}

/// What the terminator of a region of `scf` becomes, once its owner is converted.
pub struct PendingYield {
    /// They receive its operands.
    pub variables: SmallVec<[Value; 4]>,
    pub target: Block,
    /// Whether the target takes its operands.
    pub passes_operands: bool,
    /// The counter of a `for` and its step.
    pub counter: Option<[Value; 2]>,
    /// Where a condition leads if it does not hold.
    pub exit: Block,
}

/// The conversion into SPIR-V. One thread uses one for body after body, since it remembers types and needs.
pub struct ToSpirv<'a> {
    pub types: TypeConverter<'a>,
    pub scope: Scope,
    /// The `workgroup_size` of the function being converted.
    pub workgroup_size: Option<Attr>,
    pub requests: Vec<Request>,
    pub yields: Map<Op, PendingYield>,
    used: Option<SideTable<Value, bool>>,
    converted: SideTable<Type, Option<Type>>,
    is_allowed_type: SideTable<Type, bool>,
    is_allowed_kind: SideTable<OpKind, bool>,
}

pub type Converter<'a, 'b> = Rewriter<'b, ToSpirv<'a>>;

impl<'a> ToSpirv<'a> {
    pub fn new(types: TypeConverter<'a>, scope: Scope) -> Self {
        Self {
            types,
            scope,
            workgroup_size: None,
            requests: Vec::new(),
            yields: Map::default(),
            used: None,
            converted: SideTable::new(None),
            is_allowed_type: SideTable::new(false),
            is_allowed_kind: SideTable::new(false),
        }
    }

    /// Hands the state to the rewriter of another body, which gives it back when it is done.
    pub fn take_for_body(&mut self) -> Self {
        let fresh = Self::new(self.types, self.scope);
        Self { used: None, ..std::mem::replace(self, fresh) }
    }

    /// Whether an op of the input uses a value.
    pub fn is_used(&mut self, body: &Body, value: Value) -> bool {
        self.used.get_or_insert_with(|| spirula_analysis::uses::used_values(body))[value]
    }

    #[inline]
    pub fn convert(&mut self, ty: Type) -> Rewritten<Type> {
        match self.converted[ty] {
            Some(known) => Ok(known),
            None => self.types.convert(ty).inspect(|&converted| self.converted[ty] = Some(converted)),
        }
    }

    #[inline]
    pub fn require_type(&mut self, ty: Type) -> Rewritten {
        if self.is_allowed_type[ty] {
            return Ok(());
        } else if self.types.context.class_of(ty).intersects(TypeClass::FOREIGN) {
            return refuse("a SPIR-V op cannot take {}", &[ty]);
        }
        self.types.require(ty, None).map(|()| self.is_allowed_type[ty] = true)
    }

    /// Fails if the device cannot run a SPIR-V op.
    #[inline]
    pub fn require_op(&mut self, body: &Body, op: Op) -> Rewritten {
        for value in body.operands(op).iter().copied().chain(body.results(op)) {
            self.require_type(body.type_of(value))?;
        }
        // What these need follows from their kinds and their types alone.
        let kind = body.kind(op);
        let is_plain = body.attrs(op).is_empty()
            || matches!(kind, op::Constant | op::CompositeExtract | op::AddressOf | op::Variable);
        if !is_plain || !self.is_allowed_kind[kind] {
            self.types.device.require(NeedFinder::new(self.types.context).of_op(body, op))?;
            self.is_allowed_kind[kind] |= is_plain;
        }
        Ok(())
    }
}
