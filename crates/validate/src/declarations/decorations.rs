//! The rules for names and decorations: what each may be applied to, which may not be repeated or given together, and
//! what some ask of their target.

use super::decoration_table::{RIVALS, Subject, row};
use crate::faults::citing;
use crate::names::{any_enumerant, storage_name};
use crate::validator::{Applied, Validator, is_pointer, is_variable, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::Set;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, EnumKind, OperandKind, built_in, capability, decoration};
use spirula_ir::grammar::{fp_fast_math_mode, fp_rounding_mode, storage_class};

fn kind_name(it: Applied<'_>) -> String {
    EnumKind::Decoration.describe(it.kind)
}

impl<'a> Validator<'a> {
    pub fn check_decorations(&self) {
        self.annotations().for_each(|inst| self.check_annotation(inst));
        self.annotated_ids().for_each(|id| self.check_decorated(id));
    }

    fn check_annotation(&self, inst: Inst<'_>) {
        let is_group = |&id: &u32| self.def(id).opcode == DecorationGroup;
        match inst.opcode {
            GroupDecorate | GroupMemberDecorate => {
                self.require(is_group(&operand(inst, 0)), inst, "its first operand must be a decoration group");
                let has_group = inst.opcode == GroupDecorate && operands_from(inst, 1).iter().any(is_group);
                self.require(!has_group, inst, "a group cannot be applied to a group");
                for pair in operands_from(inst, 1).chunks_exact(2).filter(|_| inst.opcode == GroupMemberDecorate) {
                    self.require_member(inst, pair[0], pair[1]);
                }
            }
            MemberName | MemberDecorate | MemberDecorateString | MemberDecorateIdEXT => {
                self.require_member(inst, operand(inst, 0), operand(inst, 1));
            }
            Decorate | DecorateId => {
                let is_id = |kind| matches!(kind, OperandKind::Id | OperandKind::EnumId(_));
                let takes_ids = EnumKind::Decoration.parameters_of(operand(inst, 1)).any(|it| is_id(it.kind));
                let message = "OpDecorateId, and nothing else, is for the decorations that take ids";
                self.require(takes_ids == (inst.opcode == DecorateId), inst, message);
                let is_earlier = |&id: &u32| self.def(id).offset < self.def(operand(inst, 0)).offset;
                self.require(
                    !takes_ids || operands_from(inst, 2).iter().all(is_earlier),
                    inst,
                    "its ids must be defined before its target",
                );
            }
            _ => {}
        }
    }

    fn require_member(&self, inst: Inst<'_>, id: u32, member: u32) {
        let ty = self.def(id);
        let has_it =
            ty.opcode == TypeStruct && ((member as usize) < ty.operands().len() || self.index.is_continued(ty));
        require!(
            self,
            has_it,
            inst,
            "its target has no such member: {} is no struct with a member {member}",
            self.name(id)
        );
    }

    fn check_decorated(&self, id: u32) {
        let target = self.def(id);
        if target.opcode == DecorationGroup {
            return;
        }
        let (mut seen, mut built_ins) = (Set::default(), 0);
        for it in self.decorations(id) {
            let subject = || it.member.map_or_else(|| self.name(id), |member| self.member_name(id, member));
            let rivals = RIVALS.iter().filter(|pair| pair.contains(&it.kind)).flatten();
            for &rival in rivals.filter(|&&rival| rival != it.kind && seen.contains(&(it.member, rival))) {
                let rival = EnumKind::Decoration.describe(rival);
                self.fail(it.inst, format!("on {}, {} and {rival} exclude each other", subject(), kind_name(it)));
            }
            let is_new = seen.insert((it.member, it.kind));
            require!(
                self,
                is_new || row(it.kind).may_repeat,
                it.inst,
                "{} already has another {}",
                subject(),
                kind_name(it)
            );
            built_ins += usize::from(is_new && it.member.is_some() && it.kind == decoration::BuiltIn);
            match it.member {
                // What a group brings is not held to the table.
                _ if it.inst.words[0] != id => {}
                Some(_) => require!(
                    self,
                    row(it.kind).suits_members,
                    it.inst,
                    "{} cannot decorate {}, or any member",
                    kind_name(it),
                    subject()
                ),
                None => self.check_subject(it, target),
            }
            self.check_meaning(it, target);
        }
        let is_mixed = built_ins != 0 && built_ins < target.operands().len();
        require!(self, !is_mixed, target, "in {}, either all members are built-ins, or none is", self.name(id));
    }

    /// Holds a decoration of a whole id to its row.
    fn check_subject(&self, it: Applied<'_>, target: Inst<'_>) {
        let (id, row) = (it.inst.words[0], row(it.kind));
        let is_object =
            is_variable(target) || matches!(target.opcode, FunctionParameter | RawAccessChainNV | BufferPointerEXT);
        let (fits, wanted) = match row.subject {
            Subject::Anything => (true, ""),
            Subject::Nothing => (false, "a member of a struct"),
            Subject::Struct => (target.opcode == TypeStruct, "a struct type"),
            Subject::ArrayOrPointer => (
                matches!(target.opcode, TypeArray | TypeRuntimeArray | TypeNodePayloadArrayAMDX) || is_pointer(target),
                "an array type or a pointer type",
            ),
            Subject::SpecializationConstant => (
                matches!(target.opcode, SpecConstant | SpecConstantTrue | SpecConstantFalse | SpecConstantDataKHR),
                "a scalar specialization constant",
            ),
            Subject::Variable => (is_variable(target), "a variable"),
            Subject::MemoryObject => {
                (is_object && is_pointer(self.type_of(id)), "a variable, or a parameter that is a pointer")
            }
            Subject::VariableOrConstant if it.value == built_in::WorkgroupSize && self.has(capability::Shader) => {
                (self.is_constant(id), "a constant, to be the WorkgroupSize")
            }
            Subject::VariableOrConstant => (is_variable(target), "a variable or a member"),
        };
        require!(
            self,
            fits,
            it.inst,
            "{} must decorate {wanted}, but {} is an Op{}",
            kind_name(it),
            self.name(id),
            target.grammar().name()
        );
        if let Some(((classes, vuid), storage)) = row.storage.zip(self.storage_of(id))
            && self.is_vulkan()
            && !classes.contains(&storage)
        {
            let (name, classes) = (self.variable_name(id), any_enumerant(EnumKind::StorageClass, classes));
            let message = format!("{name} is {}, but {} is only for {classes}", storage_name(storage), kind_name(it));
            self.fail(it.inst, citing(message, vuid));
        }
    }

    /// The rules that single decorations have.
    fn check_meaning(&self, it: Applied<'_>, target: Inst<'_>) {
        use decoration::*;
        let (inst, Some(id)) = (it.inst, target.result()) else { return };
        match it.kind {
            GLSLShared | GLSLPacked => {
                require_in_vulkan!(self, false, inst, "GLSLShared-04669", "Vulkan has no {}", kind_name(it))
            }
            Coherent | Volatile => {
                let is_replaced = self.memory_model == spirula_ir::grammar::memory_model::Vulkan;
                require!(
                    self,
                    !is_replaced,
                    inst,
                    "the Vulkan memory model has no {}; memory operands take its place",
                    kind_name(it)
                );
            }
            Block | BufferBlock => {
                require!(self, target.opcode == TypeStruct, inst, "{} must decorate a struct type", kind_name(it))
            }
            Component => self.check_component(it, target),
            NonWritable | NonReadable if it.member.is_none() => self.check_access_decoration(it, id),
            FPRoundingMode => {
                let is_conversion = target.opcode == FConvert
                    || !self.has(capability::Shader) && target.grammar().class == Class::Conversion;
                self.require(
                    is_conversion || !self.has(capability::Shader),
                    inst,
                    "in a shader, FPRoundingMode must decorate a conversion among floats",
                );
                if self.is_vulkan() {
                    use capability::{StorageBuffer16BitAccess, StorageInputOutput16, StoragePushConstant16};
                    self.require_capability(
                        inst,
                        "FPRoundingMode",
                        &[StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16],
                    );
                }
                let is_offered = matches!(it.value, fp_rounding_mode::RTE | fp_rounding_mode::RTZ);
                require_in_vulkan!(
                    self,
                    is_offered,
                    inst,
                    "FPRoundingMode-04675",
                    "the rounding mode must be RTE or RTZ"
                );
            }
            FPFastMathMode => self.check_fast_math(inst, it.value),
            Uniform | UniformId => {
                let is_value = target.grammar().has_type && self.type_of(id).opcode != TypeVoid;
                require!(self, is_value, inst, "{} must decorate a value", kind_name(it));
                if it.kind == UniformId {
                    self.check_execution_scope(inst, it.value, 0);
                }
            }
            NoSignedWrap | NoUnsignedWrap => {
                let may_wrap = matches!(target.opcode, IAdd | ISub | IMul | ShiftLeftLogical | SNegate | ExtInst);
                require!(self, may_wrap, inst, "{} cannot decorate an Op{}", kind_name(it), target.grammar().name());
            }
            RelaxedPrecision => {
                let is_type = self.is_type(id) && it.member.is_none();
                self.require(!is_type, inst, "RelaxedPrecision cannot decorate a type");
            }
            ArrayStrideIdEXT => {
                let is_array =
                    self.array_element(id).is_some_and(|element| self.holds(element, crate::tables::Holds::DESCRIPTOR));
                self.require(is_array, inst, "ArrayStrideIdEXT must decorate an array of descriptors");
                self.require(self.numbers_of(it.value).is_word(), inst, "the stride must be a 32-bit integer");
            }
            OffsetIdEXT => {
                self.require(self.numbers_of(it.value).is_word(), inst, "the offset must be a 32-bit integer")
            }
            _ => {}
        }
    }

    pub fn check_fast_math(&self, inst: Inst<'_>, mask: u32) {
        use fp_fast_math_mode::{AllowContractFastINTEL, AllowReassocINTEL, AllowTransform};
        let needed = AllowContractFastINTEL | AllowReassocINTEL;
        let fits = mask & AllowTransform == 0 || mask & needed == needed;
        self.require(fits, inst, "AllowTransform needs AllowContract and AllowReassoc");
    }

    fn check_component(&self, it: Applied<'_>, target: Inst<'_>) {
        let (inst, first) = (it.inst, it.value);
        let ty = match (it.member, target.result()) {
            (Some(member), _) => operand(target, member as usize),
            (None, id) => {
                let is_passed =
                    matches!(id.and_then(|id| self.storage_of(id)), Some(storage_class::Input | storage_class::Output));
                self.require(
                    is_passed || target.opcode == FunctionParameter,
                    inst,
                    "Component must decorate an input or an output",
                );
                id.and_then(|id| self.pointee_of(id)).unwrap_or(0)
            }
        };
        let (numbers, name) = (self.numbers(self.without_arrays(ty)), || self.type_name(ty));
        require_in_vulkan!(
            self,
            numbers.is_numeric(),
            inst,
            "Component-10583",
            "Component is for scalars, vectors and arrays of them, not for {}",
            name()
        );
        require_in_vulkan!(
            self,
            first < 4,
            inst,
            "Component-04920",
            "a location has the components 0 to 3, and no component {first}"
        );
        let (is_wide, count) = (numbers.width == 64, numbers.count.unwrap_or(1));
        require_in_vulkan!(
            self,
            !is_wide || count <= 2,
            inst,
            "Component-07703",
            "{} fills a location, so it cannot have a Component",
            name()
        );
        require_in_vulkan!(
            self,
            !is_wide || first % 2 == 0,
            inst,
            "Component-04923",
            "64-bit numbers start at component 0 or 2, not {first}"
        );
        let (taken, vuid) =
            if is_wide { (count.saturating_mul(2), "Component-04922") } else { (count, "Component-04921") };
        require_in_vulkan!(
            self,
            first.saturating_add(taken) <= 4,
            inst,
            vuid,
            "{} takes {taken} components, so from component {first} it does not fit in the 4 of a location",
            name()
        );
    }

    fn check_access_decoration(&self, it: Applied<'_>, id: u32) {
        let (target, storage) = (self.def(id), self.storage_of(id));
        let held = self.pointee_of(id).unwrap_or(self.held_by(target));
        let element = self.array_element(held).unwrap_or(held);
        let is_resource = match storage {
            Some(storage_class::Uniform) => self.is_block(element),
            Some(storage_class::StorageBuffer) => self.is_decorated(element, decoration::Block),
            Some(storage_class::UniformConstant | storage_class::TileAttachmentQCOM) => {
                let image = self.def(element);
                image.opcode == TypeTensorARM || image.opcode == TypeImage && operand(image, 5) == 2
            }
            Some(storage_class::Function | storage_class::Private) => {
                it.kind == decoration::NonWritable && self.is_since(4) && is_variable(target)
            }
            _ => false,
        };
        let is_untyped = self.type_of(id).opcode == TypeUntypedPointerKHR || target.opcode == RawAccessChainNV;
        require!(
            self,
            is_resource || is_untyped,
            it.inst,
            "{} is for buffers, storage images and tensors, and {} is none",
            kind_name(it),
            self.name(id)
        );
    }
}
