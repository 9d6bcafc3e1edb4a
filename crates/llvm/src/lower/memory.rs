//! Variables, access chains, loads, stores, atomics and calls.

use super::layout::Place;
use super::{Builtin, Lowering, Result};
use crate::dialect::{Access, Index};
use crate::types::Form;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, memory_access};
use spirula_ir::operands::Word;
use spirula_ir::{Attr, Body, Op, Type, TypeKind, Value, builtin, grow_stack, limits, names, op};

/// The memory operands at the start of some words, and the words after them.
fn access(words: &[Word]) -> (Access, &[Word]) {
    let &[Word::Enum(EnumKind::MemoryAccess, mask), ref rest @ ..] = words else { return (Access::default(), words) };
    let alignment = if let Some(&Word::Literal(alignment)) = rest.first() { Some(alignment) } else { None };
    let (is_volatile, is_nontemporal) = (mask & memory_access::Volatile != 0, mask & memory_access::Nontemporal != 0);
    let rest = rest.get(EnumKind::MemoryAccess.parameters_of(mask).count()..).unwrap_or_default();
    (Access { is_volatile, is_nontemporal, alignment, is_atomic: false }, rest)
}

impl Lowering<'_> {
    pub(super) fn memory(&mut self, op: Op, opcode: u16, words: &[Word], ty: Option<Type>) -> Result<Option<Value>> {
        let old = self.old;
        Ok(match (opcode, words, old.result(op).zip(ty)) {
            (Variable, _, Some((result, ty))) => Some(self.variable(result, old.operands(op).first().copied(), ty)?),
            (Load, &[Word::Value(pointer), ref rest @ ..], Some(_)) => Some(self.load_from(pointer, access(rest).0)?),
            (Store, &[Word::Value(pointer), Word::Value(value), ref rest @ ..], _) => {
                self.value(pointer)?;
                let value = self.value(value)?;
                self.store_to(pointer, value, access(rest).0).map(|()| None)?
            }
            (CopyMemory, &[Word::Value(target), Word::Value(source), ref rest @ ..], _) => {
                let (of_target, rest) = access(rest);
                let value = self.load_from(source, if rest.is_empty() { of_target } else { access(rest).0 })?;
                self.store_to(target, value, of_target).map(|()| None)?
            }
            (AccessChain | InBoundsAccessChain, [Word::Value(_), ..], Some((result, _))) => {
                Some(self.access_chain(result, old.operands(op), false)?)
            }
            (PtrAccessChain | InBoundsPtrAccessChain, [Word::Value(_), Word::Value(_), ..], Some((result, _))) => {
                Some(self.access_chain(result, old.operands(op), true)?)
            }
            (ArrayLength, &[Word::Value(pointer), Word::Literal(member)], Some((_, ty))) => {
                Some(self.array_length(pointer, member, ty)?)
            }
            (PtrEqual | PtrNotEqual, &[Word::Value(x), Word::Value(y)], Some(_)) => {
                let pointers = self.values(&[x, y])?;
                Some(self.build(|builder| {
                    let [x, y] = [0, 1].map(|side| builder.cast("ptrtoint", pointers[side], Type::I64));
                    builder.compare(if opcode == PtrEqual { "eq" } else { "ne" }, x, y)
                }))
            }
            (FunctionCall, &[Word::Id(callee), ..], _) => {
                let arguments = self.values(old.operands(op))?;
                let template = if ty.is_some() { " @0($*){} : (#*) -> #r" } else { " @0($*){} : (#*) -> ()" };
                let call = self
                    .build(|builder| builder.op(builtin::Unregistered, "call", template, &[callee], &arguments, ty));
                self.inherit(op, Some(call));
                self.new.result(call)
            }
            _ => return Err(self.unsupported(op)),
        })
    }

    /// A variable has one place for all of its function, wherever it is declared. An `alloca` in a loop would not.
    pub(super) fn is_hoisted(&self, variable: Op) -> bool {
        let is_constant = |&value: &Value| {
            self.old
                .defining_op(value)
                .is_some_and(|source| matches!(self.old.kind(source), op::Constant | op::AddressOf))
        };
        self.is_exact()
            && self.old.block_of(variable) != self.old.entry()
            && self.old.operands(variable).iter().all(is_constant)
    }

    pub(super) fn hoist_variables(&mut self) -> Result<()> {
        let old = self.old;
        let is_late = |&op: &Op| old.kind(op) == op::Variable && self.is_hoisted(op);
        for variable in old.walk(Body::ROOT).filter(is_late).collect::<Vec<_>>() {
            // The initializer is lowered here for the variable alone, and again in its own place.
            old.operands(variable)
                .iter()
                .filter_map(|&value| old.defining_op(value))
                .try_for_each(|source| self.op(source))?;
            (self.origin, self.kind) = (old.origin(variable), op::Variable);
            self.instruction(variable)?;
            old.operands(variable).iter().for_each(|value| self.values[value.index()] = None);
        }
        Ok(())
    }

    fn variable(&mut self, result: Value, initializer: Option<Value>, ty: Type) -> Result<Value> {
        let stored = self.stored(self.place_of(result)?.ty)?;
        let variable = self.build(|builder| {
            let one = builder.int(Type::I32, 1);
            builder.value("alloca", " $0 x @0 : (#0) -> #r", &[Attr::of_type(stored)], &[one], ty)
        });
        self.define(result, variable);
        if let Some(initializer) = initializer {
            let value = self.value(initializer)?;
            self.store_to(result, value, Access::default())?;
        }
        Ok(variable)
    }

    /// Whether a value can be loaded or stored at a place in one piece.
    fn is_whole(&mut self, place: Place) -> Result<bool> {
        let ty = self.convert(place.ty)?;
        let is_whole = self.is_natural(place)? && self.stored(place.ty)? == ty;
        if !is_whole && self.shared.types.extent(self.context, ty).parts > limits::LLVM_SCALARS {
            return Err(self.error(format!("this copies a value past the limit of {} scalars", limits::LLVM_SCALARS)));
        }
        Ok(is_whole)
    }

    fn offset(&mut self, pointer: Value, bytes: u64) -> Value {
        self.build(|builder| match u32::try_from(bytes) {
            Ok(0) => pointer,
            Ok(small) if small < 1 << 28 => builder.address(pointer, Type::I8, &[Index::Constant(small)]),
            _ => {
                let bytes = builder.int(Type::I64, bytes);
                builder.address(pointer, Type::I8, &[Index::Value(bytes)])
            }
        })
    }

    /// Each element of a composite: its place and its address.
    fn parts(&mut self, place: Place, pointer: Value) -> Result<Vec<(Place, Value)>> {
        let indices = 0..self.context.element_count(place.ty).unwrap_or(0);
        indices
            .map(|index| self.step(place, index).map(|(inner, offset)| (inner, self.offset(pointer, offset))))
            .collect()
    }

    fn load_at(&mut self, place: Place, pointer: Value, access: Access) -> Result<Value> {
        let ty = self.convert(place.ty)?;
        if self.is_whole(place)? {
            return Ok(self.build(|builder| builder.load(pointer, ty, access)));
        }
        let parts = self.parts(place, pointer)?;
        let load =
            |(inner, address)| grow_stack(|| self.load_at(inner, address, Access { alignment: Some(1), ..access }));
        let elements: Vec<Value> = parts.into_iter().map(load).collect::<Result<_>>()?;
        Ok(self.build(|builder| builder.compose(ty, &elements)))
    }

    fn store_at(&mut self, place: Place, pointer: Value, value: Value, access: Access) -> Result<()> {
        if self.is_whole(place)? {
            self.build(|builder| builder.store(value, pointer, access));
            return Ok(());
        }
        for ((inner, address), index) in self.parts(place, pointer)?.into_iter().zip(0..) {
            let element = self.build(|builder| builder.element(value, index));
            grow_stack(|| self.store_at(inner, address, element, Access { alignment: Some(1), ..access }))?;
        }
        Ok(())
    }

    fn load_from(&mut self, pointer: Value, access: Access) -> Result<Value> {
        let address = self.value(pointer)?;
        self.load_at(self.place_of(pointer)?, address, access)
    }

    pub(super) fn store_to(&mut self, pointer: Value, value: Value, access: Access) -> Result<()> {
        let address = self.value(pointer)?;
        self.store_at(self.place_of(pointer)?, address, value, access)
    }

    /// The value of an old index, if it is a constant.
    fn constant_index(&self, index: Value) -> Option<u64> {
        let definition = self.old.defining_op(index)?;
        let value = self.old.attr(definition, names::VALUE).or_else(|| self.referenced_value(definition));
        self.context.int_value(value?).map(|value| value as u64)
    }

    fn stride_by(&mut self, pointer: Value, index: Value, stride: u64) -> Result<Value> {
        if let Some(constant) = self.constant_index(index) {
            return Ok(self.offset(pointer, constant.wrapping_mul(stride)));
        }
        let index = self.value(index)?;
        Ok(self.build(|builder| {
            let element = builder.types.intern(builder.context, Form::Array(Type::I8, stride));
            builder.address(pointer, element, &[Index::Value(index)])
        }))
    }

    fn access_chain(&mut self, result: Value, operands: &[Value], has_element: bool) -> Result<Value> {
        let (mut place, mut pointer, mut indices) =
            (self.place_of(operands[0])?, self.value(operands[0])?, &operands[1..]);
        if has_element && let Some(&element) = indices.split_off_first() {
            let stored = self.stored(place.ty)?;
            let stride = match self.context[self.old.type_of(operands[0])] {
                TypeKind::Pointer { stride: stride @ 1.., .. } => stride.into(),
                _ => self.shared.types.extent(self.context, stored).size,
            };
            pointer = self.stride_by(pointer, element, stride)?;
        }
        let is_variable =
            self.old.defining_op(operands[0]).is_some_and(|source| self.old.kind(source) == op::AddressOf);
        if is_variable
            && self.is_descriptor_array(self.old.type_of(operands[0]))
            && let Some(&descriptor) = indices.split_off_first()
        {
            let slot = self.stride_by(pointer, descriptor, 8)?;
            pointer = self.build(|builder| builder.load(slot, builder.ty(slot), Access::default()));
            place = self.step(place, 0)?.0;
        }
        let (stored, is_natural) = (self.stored(place.ty)?, self.is_natural(place)?);
        let mut path = Vec::new();
        for &index in indices {
            let is_member = self.context.struct_body(place.ty).is_some();
            let member = is_member.then(|| {
                self.constant_index(index).ok_or_else(|| self.error("the index of a member must be a constant"))
            });
            let member = member.transpose()?;
            let (inner, step) = self.step(place, member.unwrap_or(1))?;
            place = inner;
            match member {
                Some(member) if is_natural => path.push(Index::Constant(member as u32)),
                Some(_) => pointer = self.offset(pointer, step),
                None if is_natural => path.push(Index::Value(self.value(index)?)),
                None => pointer = self.stride_by(pointer, index, step)?,
            }
        }
        self.places.insert(result, place);
        let Some(&first) = indices.first().filter(|_| is_natural) else { return Ok(pointer) };
        let index_type = self.convert(self.old.type_of(first))?;
        Ok(self.build(|builder| {
            path.insert(0, Index::Value(builder.int(index_type, 0)));
            builder.address(pointer, stored, &path)
        }))
    }

    fn array_length(&mut self, pointer: Value, member: u32, ty: Type) -> Result<Value> {
        let (array, offset) = self.step(self.place_of(pointer)?, member.into())?;
        let (stride, buffer) = (self.step(array, 1)?.1, self.value(pointer)?);
        let start = self.offset(buffer, offset);
        let bytes = self.call_builtin("__spirula_bytes_after", Builtin::BytesAfter, &[start], Some(Type::I64));
        Ok(self.build(|builder| {
            let count = builder.with_int("udiv", bytes.unwrap_or(start), stride.max(1));
            builder.resize("zext", count, ty)
        }))
    }

    /// Every atomic is sequentially consistent, which meets any scope and semantics.
    pub(super) fn atomic(&mut self, op: Op, opcode: u16, words: &[Word], ty: Option<Type>) -> Result<Option<Value>> {
        let skipped = if matches!(opcode, AtomicCompareExchange | AtomicCompareExchangeWeak) { 4 } else { 3 };
        let wanted = words.iter().take(1).chain(words.iter().skip(skipped));
        let operands: Vec<Value> = wanted.map(|&word| self.operand(word)).collect::<Result<_>>()?;
        let operation = match opcode {
            AtomicExchange => "xchg",
            AtomicIAdd | AtomicIIncrement => "add",
            AtomicISub | AtomicIDecrement => "sub",
            AtomicSMin => "min",
            AtomicUMin => "umin",
            AtomicSMax => "max",
            AtomicUMax => "umax",
            AtomicAnd => "_and",
            AtomicOr => "_or",
            AtomicXor => "_xor",
            AtomicFAddEXT => "fadd",
            AtomicFMinEXT => "fmin",
            AtomicFMaxEXT => "fmax",
            _ => "",
        };
        let lowered = self.build(|builder| {
            let access = |width: u32| Access { is_atomic: true, alignment: Some(width / 8), ..Access::default() };
            Some(match (opcode, &*operands, ty) {
                (AtomicLoad, &[pointer], Some(ty)) => Some(builder.load(pointer, ty, access(builder.width(ty)))),
                (AtomicStore, &[pointer, value], _) => {
                    builder.store(value, pointer, access(builder.width(builder.ty(value))));
                    None
                }
                (AtomicCompareExchange | AtomicCompareExchangeWeak, &[pointer, value, expected], Some(ty)) => {
                    let pair = builder
                        .types
                        .intern(builder.context, Form::Struct { members: [ty, Type::I1].into(), is_packed: false });
                    let pair = builder.value(
                        "cmpxchg",
                        " $* seq_cst seq_cst : #0, #1",
                        &[],
                        &[pointer, expected, value],
                        pair,
                    );
                    Some(builder.extract_value(pair, &[0]))
                }
                (_, &[pointer, ref given @ ..], Some(ty)) if !operation.is_empty() => {
                    let value = given.first().copied().unwrap_or_else(|| builder.int(ty, 1));
                    let data = [builder.context.string_attr(operation.trim_start_matches('_'))];
                    Some(builder.value(
                        "atomicrmw",
                        &format!(" {operation} $* seq_cst : #*"),
                        &data,
                        &[pointer, value],
                        ty,
                    ))
                }
                _ => return None,
            })
        });
        lowered.ok_or_else(|| self.unsupported(op))
    }
}
