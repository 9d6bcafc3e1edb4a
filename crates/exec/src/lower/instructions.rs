//! Sends each op to the code that lowers it, and lowers those that only rearrange scalars. An op that no arm names is
//! refused, here or in the file that it is sent to.

use super::builder::Leaves;
use super::known::OF_CONVERSIONS;
use super::state::{Call, Form, Lowering, Operand};
use super::types::Shape;
use crate::Result;
use crate::lanes::{I64, Scalar};
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, InstructionSet};
use spirula_ir::{Attr, OpView, Type, constants, names, op};
use std::ops::Range;
use std::rc::Rc;

impl Lowering<'_> {
    /// An op whose operands do not follow an instruction's.
    pub fn irregular(&mut self, view: OpView) -> Result<Rc<Operand>> {
        self.check_op(view.body, view.id, &[])?;
        let symbol = view.body.attrs(view.id).iter().find_map(|entry| Attr::as_symbol(entry.value));
        let leaves = match (view.kind, view.attr(names::VALUE), symbol) {
            (op::AddressOf | op::ReferenceOf, _, Some(name)) => return self.symbol(name),
            (op::Constant, Some(value), _) => self.constant(value, view.result)?,
            (op::EXTConstantCompositeReplicate, Some(value), _) => {
                let whole = constants::replicated(self.context, view.result, value);
                self.constant(whole.unwrap_or(value), view.result)?
            }
            (op::Undef, ..) => self.undefined(view.result)?,
            (op::Decorate, ..) => Leaves::new(),
            _ => return self.refuse(format_args!("'{}'", view.body.op_name(self.context, view.id))),
        };
        Ok(Rc::new(Operand::new(view.result, leaves)))
    }

    pub fn instruction(&mut self, call: &Call) -> Result<Operand> {
        let OpView { body, id, kind, result, .. } = call.op;
        let Some(instruction) = kind.def().instruction else { return self.refuse_op(call) };
        let code = instruction.opcode;
        let is_conversion =
            kind.opcode().is_some_and(|code| matches!(code, ConvertFToU..=FConvert | SatConvertSToU | SatConvertUToS));
        self.check_op(body, id, if is_conversion { OF_CONVERSIONS } else { &[] })?;
        self.build.program.is_volatile |= spirula_analysis::effects::is_marked_volatile(body, id);
        self.note_coherent_access(call);
        let mut operand = match (instruction.set, code) {
            (None, AccessChain | InBoundsAccessChain) => self.access_chain(call, 0, false)?,
            (None, PtrAccessChain | InBoundsPtrAccessChain) => self.access_chain(call, 0, true)?,
            (None, UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR) => self.access_chain(call, 1, false)?,
            (None, UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => self.access_chain(call, 1, true)?,
            (None, CopyObject | CopyLogical | PtrCastToGeneric | GenericCastToPtr | ExpectKHR) => {
                Operand { ty: result, ..self.operand(call, 0)?.clone() }
            }
            (None, _) => Operand::new(result, self.core(call, code, instruction.class)?),
            (Some(InstructionSet::GL), _) => Operand::new(result, self.glsl(call, code)?),
            (Some(InstructionSet::CL), _) => Operand::new(result, self.opencl(call, code)?),
            (Some(InstructionSet::Printf), _) => Operand::new(result, self.print(call)?),
            _ => return self.refuse_op(call),
        };
        // Not every op has been verified, and an engine relies on the widths of its values.
        let types = if operand.form == Form::BuiltIn { return Ok(operand) } else { self.leaf_types(result)? };
        let fits = |(leaf, &ty): (&super::builder::Leaf, &Scalar)| leaf.width() == crate::lanes::bits_of(ty);
        if self.build.has_unknown || operand.leaves.len() != types.len() || !operand.leaves.iter().zip(&types).all(fits)
        {
            return Err(self.malformed(call));
        }
        operand.leaves.iter_mut().zip(types).for_each(|(leaf, ty)| leaf.ty = ty);
        Ok(operand)
    }

    fn core(&mut self, call: &Call, code: u16, class: Class) -> Result<Leaves> {
        match (code, class) {
            (Nop | LifetimeStart | LifetimeStop | AssumeTrueKHR | UntypedPrefetchKHR, _) => Ok(Leaves::new()),
            (Bitcast | ConvertPtrToU | ConvertUToPtr, _) => self.bitcast(call, code),
            (CooperativeMatrixLoadKHR..=CooperativeMatrixLengthKHR, _) => self.matrix_op(call, code),
            (DemoteToHelperInvocation | IsHelperInvocationEXT, _) | (_, Class::Derivative) if self.is_graphics => {
                self.fragment_op(call, code)
            }
            (ImageSparseTexelsResident, _) if self.interface.is_some() => {
                self.each(call, |build, [code]| build.compare_with(op::UGreaterThan, code, 2))
            }
            (_, Class::Image) if self.is_made_up(self.operand(call, 0)?.ty) => self.made_up_image_op(call, code),
            (ImageTexelPointer, _) | (_, Class::Image) => self.image_op(call, code),
            (TensorReadARM | TensorWriteARM | TensorQuerySizeARM, _) => self.tensor_op(call, code),
            (Select, _) => self.select(call),
            (Transpose, _) => self.arithmetic(call, code),
            (_, Class::Composite) => self.composite(call, code),
            (_, Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion) => {
                self.arithmetic(call, code)
            }
            (_, Class::Memory | Class::Atomic | Class::Barrier) => self.memory_op(call, code),
            _ => self.group_op(call, code),
        }
    }

    fn select(&mut self, call: &Call) -> Result<Leaves> {
        if call.operands.iter().any(|operand| operand.form != Form::Plain) {
            return self.refuse("a select of a pointer to a built-in, or into a matrix of a buffer,");
        }
        self.each(call, |build, [condition, x, y]| build.select(condition, x, y))
    }

    fn bitcast(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let is_pointer = |ty| self.shape(ty).map(|shape| matches!(shape, Shape::Pointer(_)));
        let (from, to) = (is_pointer(self.operand(call, 0)?.ty)?, is_pointer(call.op.result)?);
        let bits: Leaves = match (from, to) {
            (true, true) => return Ok(self.pointer(call, 0)?[..].into()),
            (true, false) => smallvec![self.address_of(&self.pointer(call, 0)?)?],
            (false, _) => self.leaves(call, 0)?.into(),
        };
        let scalar = if to { I64 } else { self.component(call.op.result)? };
        let bits = if code == Bitcast {
            self.build.repack(&bits, scalar)
        } else {
            smallvec![self.build.convert(bits[0], scalar, false)]
        };
        if to { self.pointer_at(bits[0]) } else { Ok(bits) }
    }

    /// The leaves of the part of a composite that the operands from `first` on lead to.
    fn part(&mut self, call: &Call, mut ty: Type, first: usize) -> Result<Range<usize>> {
        let mut start = 0;
        for position in first..call.operands.len() {
            let index = u64::from(self.number(call, position)?);
            (ty, start) = match self.shape(ty)? {
                Shape::Sequence(element, Some(count)) if index < count => {
                    (element, start + index as usize * self.leaf_count(element)?)
                }
                Shape::Struct => self.member(ty, index).map(|(inner, _, leaf)| (inner.ty, start + leaf as usize))?,
                _ => return Err(self.malformed(call)),
            };
        }
        Ok(start..start + self.leaf_count(ty)?)
    }

    fn composite(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let all = |count: usize| call.operands.iter().take(count).flat_map(|operand| operand.leaves.iter().copied());
        match code {
            CompositeConstruct | CompositeConstructReplicateEXT => {
                let count = self.leaf_types(call.op.result)?.len();
                let repeats = code != CompositeConstruct || self.cooperative(call.op.result)?.is_some();
                Ok(if repeats {
                    all(1).cycle().take(count).collect()
                } else {
                    all(usize::MAX).take(count + 1).collect()
                })
            }
            CompositeExtract => {
                let whole = self.operand(call, 0)?;
                let part = self.part(call, whole.ty, 1)?;
                whole.leaves.get(part).map(Leaves::from).ok_or_else(|| self.malformed(call))
            }
            CompositeInsert => {
                let (object, mut whole) = (self.operand(call, 0)?, self.operand(call, 1)?.clone());
                let part = self.part(call, whole.ty, 2)?;
                let part = whole.leaves.get_mut(part).filter(|part| part.len() == object.leaves.len());
                part.ok_or_else(|| self.malformed(call))?.copy_from_slice(&object.leaves);
                Ok(whole.leaves)
            }
            VectorShuffle => {
                let (both, zero): (Leaves, _) = (all(2).collect(), self.build.constant(self.leaves(call, 0)?[0].ty, 0));
                let component = |position| Ok(both.get(self.number(call, position)? as usize).copied().unwrap_or(zero));
                (2..call.operands.len()).map(component).collect()
            }
            VectorExtractDynamic => {
                let (vector, index) = (self.leaves(call, 0)?, self.scalar(call, 1)?);
                Ok(smallvec![self.build.pick(index, vector)])
            }
            VectorInsertDynamic => {
                let mut position = 0u32..;
                self.each(call, |build, [old, new, index]| {
                    let is_it = build.compare_with(op::IEqual, index, position.next().unwrap_or(0));
                    build.select(is_it, new, old)
                })
            }
            _ => self.refuse_op(call),
        }
    }
}
