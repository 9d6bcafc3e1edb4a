//! The rules for constants. Each kind has its types. A composite has one constituent for each element or member, of that
//! one's type, and a replicated composite has a single constituent that must suit them all.

use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Instruction, capability};

/// Whether `OpSpecConstantOp` can stand for an instruction, and if so in what.
fn specializable(opcode: u16, is_since_1_4: bool) -> Option<&'static [u32]> {
    use capability::{Kernel, Shader};
    Some(match opcode {
        SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => &[],
        ShiftRightLogical..=BitwiseAnd | VectorShuffle | CompositeExtract | CompositeInsert => &[],
        LogicalEqual..=SLessThanEqual | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => &[],
        UConvert if is_since_1_4 => &[],
        QuantizeToF16 => &[Shader],
        UConvert | ConvertFToU..=ConvertUToF | ConvertPtrToU | ConvertUToPtr | GenericCastToPtr | PtrCastToGeneric => {
            &[Kernel]
        }
        Bitcast | FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => &[Kernel],
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => &[Kernel],
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR => &[Kernel],
        UntypedInBoundsPtrAccessChainKHR => &[Kernel],
        _ => return None,
    })
}

impl Validator<'_> {
    pub(super) fn check_constant(&self, inst: Inst<'_>) {
        let ty = inst.words[0];
        let wants = |holds: bool, what: &str| {
            require!(self, holds, inst, "its type must be {what}, but is {}", self.type_name(ty))
        };
        match inst.opcode {
            ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
                wants(self.def(ty).opcode == TypeBool, "bool")
            }
            Constant | SpecConstant => self.check_literal(inst),
            ConstantSampler => wants(self.def(ty).opcode == TypeSampler, "a sampler"),
            ConstantNull => wants(!self.holds(ty, Holds::NO_NULL), "one that has a null value"),
            Undef | PoisonKHR => wants(self.def(ty).opcode != TypeVoid, "other than void"),
            ConstantComposite | SpecConstantComposite => self.check_composite(inst, false),
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => self.check_composite(inst, true),
            CompositeConstructReplicateEXT => return self.check_composite(inst, true),
            SpecConstantOp => self.check_specialized_operation(inst),
            ConstantSizeOfEXT => {
                wants(self.def(ty).opcode == TypeInt && self.numbers(ty).width >= 32, "an integer of 32 or 64 bits");
                self.require(
                    self.is_descriptor(operand(inst, 0)),
                    inst,
                    "its operand must be the type of a descriptor",
                );
            }
            _ => return,
        }
        let is_narrow = self.holds(ty, Holds::STORED_ONLY) && !is_pointer(self.def(ty));
        self.require(!is_narrow, inst, "a constant of 8-bit or 16-bit numbers needs Int8, Int16 or Float16");
    }

    pub fn is_descriptor(&self, ty: u32) -> bool {
        matches!(
            self.def(ty).opcode,
            TypeImage | TypeSampler | TypeBufferEXT | TypeAccelerationStructureKHR | TypeTensorARM
        )
    }

    fn check_literal(&self, inst: Inst<'_>) {
        let (ty, word) = (self.numbers(inst.words[0]), operand(inst, 0));
        self.require(matches!(ty.form, TypeInt | TypeFloat), inst, "its type must be an integer or a float");
        if (1..32).contains(&ty.width) {
            let is_negative = ty.form == TypeInt && ty.variant == Some(1) && word >> (ty.width - 1) & 1 == 1;
            let (rest, fill) = if is_negative { (!word, "ones") } else { (word, "zeros") };
            require!(self, rest >> ty.width == 0, inst, "the bits above its {} must be {fill}", ty.width);
        }
    }

    fn check_specialized_operation(&self, inst: Inst<'_>) {
        let Some(inner) = u16::try_from(operand(inst, 0)).ok().and_then(Instruction::core) else { return };
        let converts_freely = self.is_since(4) || self.declared.has_extension("SPV_AMD_gpu_shader_int16");
        match specializable(inner.opcode, converts_freely) {
            None => self.fail(inst, format!("Op{} cannot be computed when a module is specialized", inner.name())),
            Some([]) => {}
            Some(any) => self.require_capability(inst, &format!("specializing Op{}", inner.name()), any),
        }
    }

    fn check_composite(&self, inst: Inst<'_>, is_replicated: bool) {
        let (ty, parts) = (self.def(inst.words[0]), self.index.continued_operands(inst));
        for part in parts.iter().filter(|_| inst.opcode != CompositeConstructReplicateEXT) {
            let definition = self.def(*part);
            let is_constant = self.is_constant(*part) || definition.opcode == Undef;
            // A kernel's constant may hold the address of a global.
            let is_address = matches!(definition.opcode, Variable | UntypedVariableKHR);
            self.require(is_constant || is_address, inst, "each constituent must be a constant");
            let is_fixed = matches!(inst.opcode, ConstantComposite | ConstantCompositeReplicateEXT);
            self.require(
                !(is_fixed && self.is_specialized(*part)),
                inst,
                "a constituent cannot be a specialization constant",
            );
        }
        let count = match ty.opcode {
            TypeVector | TypeMatrix => Some(operand(ty, 1).into()),
            TypeArray | TypeVectorIdEXT => self.integer(operand(ty, 1)),
            TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => Some(1),
            TypeStruct => return self.check_members(inst, ty, &parts, is_replicated),
            TypeTensorARM if is_replicated => None,
            TypeTensorARM => return self.check_tensor_constant(inst, ty, &parts),
            _ => return self.fail(inst, "its type must be a composite"),
        };
        let is_whole = is_replicated || count.is_none_or(|count| count == parts.len() as u64);
        require!(
            self,
            is_whole,
            inst,
            "the number of constituents is {}, but its type has {}",
            parts.len(),
            count.unwrap_or(0)
        );
        let fit = parts.iter().all(|&part| self.type_id(part) == operand(ty, 0));
        require!(
            self,
            fit,
            inst,
            "each constituent must have the type of an element, {}",
            self.type_name(operand(ty, 0))
        );
    }

    fn check_members(&self, inst: Inst<'_>, ty: Inst<'_>, parts: &[u32], is_replicated: bool) {
        if is_replicated {
            // Looking no further keeps many constants of one huge struct linear.
            let mut members = ty.operands().iter().take(1 << 8);
            let fits = members.all(|&member| member == self.type_id(operand(inst, 0)));
            return self.require(fits, inst, "each member must have the type of the value");
        }
        let members = self.index.continued_operands(self.index.at(ty.offset));
        let fit = parts.iter().map(|&part| self.type_id(part)).eq(members.iter().copied());
        self.require(fit, inst, "the constituents must have the number and the types of the members");
    }
}
