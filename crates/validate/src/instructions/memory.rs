//! The rules for the instructions that reach memory: loads, stores, copies and access chains. Most of them are about
//! what a storage class allows.

use super::signature::{INT, POINTER, UNSIGNED};
use crate::names::storage_name;
use crate::stages::{ANY_HIT, CLOSEST_HIT, INTERSECTION, MESH_EXT};
use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, is_variable, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{addressing_model, capability, decoration, memory_access, storage_class as storage};

/// The storage through which invocations can talk to each other.
const SHARED: &[u32] = {
    use storage::*;
    &[Uniform, Workgroup, CrossWorkgroup, Generic, Image, StorageBuffer, PhysicalStorageBuffer]
};

/// What an instruction does through a pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    Both,
}

pub fn is_chain(opcode: u16) -> bool {
    matches!(opcode, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain)
        || is_untyped_chain(opcode)
}

fn is_untyped_chain(opcode: u16) -> bool {
    matches!(
        opcode,
        UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR
    )
}

impl<'a> Validator<'a> {
    pub(super) fn check_memory(&self, inst: Inst<'_>, function: u32) {
        let first = operand(inst, 0);
        match inst.opcode {
            Load => {
                self.check_transfer(inst, inst.words[0]);
                if self.storage_of(first) == Some(storage::Output) && self.reached_from(function, MESH_EXT).is_some() {
                    let message = "a mesh shader cannot read its outputs";
                    require_in_vulkan!(self, false, inst, "MeshEXT-07107", "{message}");
                    self.fail(inst, message);
                }
                let is_sized = !self.holds(inst.words[0], Holds::RUNTIME_ARRAY);
                self.require(is_sized, inst, "it cannot load a runtime array");
                self.check_memory_operands(inst, function, &[first], operands_from(inst, 1), Access::Read);
            }
            Store => {
                self.check_transfer(inst, self.type_id(operand(inst, 1)));
                self.check_store(inst, function);
                self.check_memory_operands(inst, function, &[first], operands_from(inst, 2), Access::Write);
            }
            CopyMemory | CopyMemorySized => self.check_copy(inst, function),
            PtrEqual | PtrNotEqual | PtrDiff => {
                let (second, is_typed) = (operand(inst, 1), |id| self.pointee_of(id).is_some());
                let agree = self.storage_of(first) == self.storage_of(second)
                    && (!is_typed(first) || !is_typed(second) || self.type_id(first) == self.type_id(second));
                self.require(agree, inst, "its pointers must have the same type");
                let is_physical = self.storage_of(first) == Some(storage::PhysicalStorageBuffer);
                self.require(!is_physical, inst, "it does not apply to a PhysicalStorageBuffer pointer");
            }
            ArrayLength | UntypedArrayLengthKHR => self.check_array_length(inst),
            BufferPointerEXT => self.require_result(
                inst,
                super::signature::ANY.behind_pointer(&[storage::Uniform, storage::StorageBuffer]),
            ),
            RawAccessChainNV => self.check_raw_chain(inst),
            opcode if is_chain(opcode) => self.check_chain(inst),
            _ => {}
        }
    }

    /// Requires that the first operand points at the type that is loaded or stored.
    fn check_transfer(&self, inst: Inst<'_>, ty: u32) {
        let pointer = self.type_of(operand(inst, 0));
        if !(pointer.opcode == TypeUntypedPointerKHR || pointer.opcode == TypePointer && operand(pointer, 1) == ty) {
            let [pointer, ty] = [self.type_id(operand(inst, 0)), ty].map(|ty| self.type_name(ty));
            self.fail(inst, format!("its first operand must point at the type of the value, {ty}, but is {pointer}"));
        }
        self.require(self.def(ty).opcode != TypeVoid, inst, "its value cannot be void");
        let is_narrow = self.holds(ty, Holds::STORED_ONLY)
            && !matches!(self.def(ty).opcode, TypeInt | TypeFloat | TypeVector | TypeMatrix);
        self.require(
            !is_narrow,
            inst,
            "moving a whole struct or array of 8-bit or 16-bit numbers needs Int8, Int16 or Float16",
        );
    }

    /// What a pointer leads into, as far as chains and copies tell. A longer way than any compiler takes is given up.
    pub fn root_of(&self, pointer: u32) -> Inst<'a> {
        let back = |inst: &Inst<'a>| {
            (is_chain(inst.opcode) || inst.opcode == CopyObject)
                .then(|| self.def(operand(*inst, is_untyped_chain(inst.opcode).into())))
        };
        std::iter::successors(Some(self.def(pointer)), back).take(64).last().unwrap_or(self.def(pointer))
    }

    fn check_store(&self, inst: Inst<'_>, function: u32) {
        let pointer = operand(inst, 0);
        match self.storage_of(pointer) {
            Some(
                class @ (storage::UniformConstant
                | storage::Input
                | storage::PushConstant
                | storage::ShaderRecordBufferKHR),
            ) => {
                self.fail(inst, format!("{} storage cannot be written", storage_name(class)));
            }
            Some(storage::HitAttributeKHR) if self.reached_from(function, ANY_HIT | CLOSEST_HIT).is_some() => {
                self.require_stages(inst, function, INTERSECTION, "writing a hit attribute", "HitAttributeKHR-04703");
            }
            Some(storage::Uniform) if self.is_vulkan() => {
                let root = self.root_of(pointer);
                let is_block =
                    is_variable(root) && self.is_decorated(self.without_arrays(self.held_by(root)), decoration::Block);
                require_in_vulkan!(
                    self,
                    !is_block,
                    inst,
                    "Uniform-06925",
                    "{} is a uniform buffer, which cannot be written",
                    self.variable_name(root.words[1])
                );
            }
            _ => {}
        }
        let is_handle = self.is_vulkan() && !self.has(capability::BindlessTextureNV) && {
            let ty = self.def(self.without_arrays(self.type_id(operand(inst, 1))));
            matches!(ty.opcode, TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR)
        };
        require_in_vulkan!(
            self,
            !is_handle,
            inst,
            "OpTypeImage-06924",
            "an image, a sampler or an acceleration structure cannot be stored"
        );
    }

    fn check_copy(&self, inst: Inst<'_>, function: u32) {
        let pointers = [operand(inst, 0), operand(inst, 1)];
        self.require_fit(inst, "its target", pointers[0], POINTER);
        self.require_fit(inst, "its source", pointers[1], POINTER);
        if inst.opcode == CopyMemory {
            let [target, source] = pointers.map(|pointer| self.pointee_of(pointer));
            let ty = target.or(source);
            let agree = ty.is_some_and(|ty| self.def(ty).opcode != TypeVoid && source.unwrap_or(ty) == ty);
            self.require(agree, inst, "its pointers must point at one type, other than void");
            let is_narrow = self.holds(ty.unwrap_or(0), Holds::STORED_ONLY);
            self.require(!is_narrow, inst, "copying 8-bit or 16-bit numbers needs Int8, Int16 or Float16");
        } else {
            let size = operand(inst, 2);
            self.require_fit(inst, "its size", size, INT);
            self.require(self.integer(size) != Some(0) && !self.is_negative(size), inst, "its size must be positive");
        }
        let masks = operands_from(inst, if inst.opcode == CopyMemory { 2 } else { 3 });
        match masks.split_at_checked(memory_operand_words(masks)).filter(|(_, rest)| !rest.is_empty()) {
            Some((first, second)) => {
                self.require(self.is_since(4), inst, "two sets of memory operands need SPIR-V 1.4");
                self.check_memory_operands(inst, function, &pointers[..1], first, Access::Write);
                self.check_memory_operands(inst, function, &pointers[1..], second, Access::Read);
            }
            None => self.check_memory_operands(inst, function, &pointers, masks, Access::Both),
        }
    }

    /// `words` start with the mask, if there is one.
    pub(super) fn check_memory_operands(
        &self,
        inst: Inst<'_>,
        function: u32,
        pointers: &[u32],
        words: &[u32],
        access: Access,
    ) {
        use memory_access::*;
        let (mask, mut parameters) = (words.first().copied().unwrap_or(0), words.iter().copied().skip(1));
        let alignment = (mask & Aligned != 0).then(|| parameters.next()).flatten();
        require!(
            self,
            alignment.is_none_or(u32::is_power_of_two),
            inst,
            "its alignment {} must be a power of two",
            alignment.unwrap_or(0)
        );
        for (bit, barred, name) in [
            (MakePointerAvailable, Access::Read, "MakePointerAvailable"),
            (MakePointerVisible, Access::Write, "MakePointerVisible"),
        ] {
            if mask & bit != 0 {
                require!(self, access != barred, inst, "{name} is for the opposite access");
                require!(self, mask & NonPrivatePointer != 0, inst, "{name} needs NonPrivatePointer");
                self.check_memory_scope(inst, parameters.next().unwrap_or(0), function);
            }
        }
        for &pointer in pointers {
            let Some(class) = self.storage_of(pointer) else { continue };
            let fits = mask & NonPrivatePointer == 0 || SHARED.contains(&class);
            self.require(fits, inst, "NonPrivatePointer needs a pointer to memory that invocations share");
            if class == storage::PhysicalStorageBuffer {
                let message = "an access to a PhysicalStorageBuffer must be Aligned";
                require_in_vulkan!(self, alignment.is_some(), inst, "PhysicalStorageBuffer64-04708", "{message}");
                self.require(alignment.is_some(), inst, message);
                let moved =
                    if inst.opcode == Store { self.type_id(operand(inst, 1)) } else { inst.result_type().unwrap_or(0) };
                let (widest, given) = (self.contents(moved).widest, alignment.unwrap_or(0));
                let is_enough = given >= widest || !matches!(inst.opcode, Load | Store);
                require_in_vulkan!(
                    self,
                    is_enough,
                    inst,
                    "PhysicalStorageBuffer64-06314",
                    "its alignment {given} must be at least {widest}, the size of its widest scalar"
                );
            }
        }
    }

    fn check_array_length(&self, inst: Inst<'_>) {
        self.require_result(
            inst,
            UNSIGNED.bits(if self.has(capability::Shader64BitIndexingEXT) { &[32, 64] } else { &[32] }),
        );
        let (block, pointer, member) = match inst.opcode {
            ArrayLength => (self.pointee_of(operand(inst, 0)).unwrap_or(0), operand(inst, 0), operand(inst, 1)),
            _ => (operand(inst, 0), operand(inst, 1), operand(inst, 2)),
        };
        let is_untyped = self.type_of(pointer).opcode == TypeUntypedPointerKHR;
        self.require(is_untyped || inst.opcode == ArrayLength, inst, "its pointer must be untyped");
        let members = Some(self.def(block)).filter(|ty| ty.opcode == TypeStruct).map_or(&[][..], Inst::operands);
        let ends_in_array = members.last().is_some_and(|&last| self.def(last).opcode == TypeRuntimeArray);
        self.require(ends_in_array, inst, "it must be given a struct that ends in a runtime array");
        require!(
            self,
            member as usize + 1 == members.len(),
            inst,
            "it must name the last member, {}",
            members.len().saturating_sub(1)
        );
        let is_uniform =
            self.storage_of(pointer) == Some(storage::Uniform) && self.is_decorated(block, decoration::Block);
        require_in_vulkan!(
            self,
            !is_uniform,
            inst,
            "OpArrayLength-11805",
            "an array in a uniform buffer has no length to ask for"
        );
    }

    fn check_chain(&self, inst: Inst<'_>) {
        let is_untyped = is_untyped_chain(inst.opcode);
        let is_offset = matches!(
            inst.opcode,
            PtrAccessChain | InBoundsPtrAccessChain | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR
        );
        let (pointer, result) = (operand(inst, is_untyped.into()), self.def(inst.words[0]));
        let (base, kind) = (self.type_of(pointer), if is_untyped { TypeUntypedPointerKHR } else { TypePointer });
        if !(result.opcode == kind
            && (base.opcode == kind || is_untyped && is_pointer(base))
            && operand(base, 0) == operand(result, 0))
        {
            let [base, result] = [self.type_id(pointer), inst.words[0]].map(|ty| self.type_name(ty));
            return self.fail(
                inst,
                format!("the base and the result must be pointers of one storage class, but are {base} and {result}"),
            );
        }
        let mut reached = if is_untyped { operand(inst, 0) } else { operand(base, 1) };
        self.require(
            !is_untyped || self.is_type(reached) && !is_pointer(self.def(reached)),
            inst,
            "its base type must be a type, and no pointer",
        );
        let indices = operands_from(inst, 1 + usize::from(is_untyped));
        if is_offset {
            if matches!(inst.opcode, PtrAccessChain | UntypedPtrAccessChainKHR) {
                self.require_fit(inst, "its element", indices.first().copied().unwrap_or(0), INT);
            }
            self.check_offset_base(inst, pointer);
        }
        let is_logical = self.has_logical_pointers() && operand(base, 0) != storage::PhysicalStorageBuffer;
        for &index in indices.iter().skip(is_offset.into()) {
            let composite = self.def(reached);
            self.require_fit(inst, "an index", index, INT);
            self.require(!(is_logical && self.is_negative(index)), inst, "an index cannot be negative");
            reached = match (self.part_of(composite, self.integer(index).unwrap_or(u64::MAX)), composite.opcode) {
                (Some(part), _) => part,
                // The member may be in an instruction that continues the struct.
                (None, TypeStruct) if self.index.is_continued(composite) => return,
                (None, TypeStruct) => {
                    let (name, count) = (self.name(reached), composite.operands().len());
                    return self.fail(
                        inst,
                        format!("an index into {name} must be a constant that names a member, of which it has {count}"),
                    );
                }
                (None, _) => {
                    return self
                        .fail(inst, format!("it has too many indices: {} has no parts", self.type_name(reached)));
                }
            };
        }
        let fits = is_untyped || reached == operand(result, 1);
        require!(
            self,
            fits,
            inst,
            "the result must point at the type that the indices lead to, {}, but is {}",
            self.type_name(reached),
            self.type_name(inst.words[0])
        );
    }

    /// For a chain that first steps from one element to another.
    fn check_offset_base(&self, inst: Inst<'_>, base: u32) {
        let class = self.storage_of(base).unwrap_or(0);
        if self.addressing_model == addressing_model::Logical && inst.opcode == PtrAccessChain {
            self.require_capability(inst, "stepping a pointer", &[capability::VariablePointersStorageBuffer]);
        }
        let is_laid_out = matches!(
            class,
            storage::Uniform | storage::StorageBuffer | storage::PhysicalStorageBuffer | storage::PushConstant
        ) || class == storage::Workgroup && self.has(capability::WorkgroupMemoryExplicitLayoutKHR);
        let has_stride = [decoration::ArrayStride, decoration::ArrayStrideIdEXT]
            .iter()
            .any(|&kind| self.is_decorated(self.type_id(base), kind));
        self.require(
            has_stride || !is_laid_out || !self.has(capability::Shader),
            inst,
            "the type of its base must have an ArrayStride",
        );
        if self.is_vulkan() && !is_untyped_chain(inst.opcode) {
            let (fits, vuid) = match class {
                storage::Workgroup => (self.has(capability::VariablePointers), "Base-07651"),
                storage::StorageBuffer => (self.has(capability::VariablePointersStorageBuffer), "Base-07652"),
                _ => (class == storage::PhysicalStorageBuffer, "Base-07650"),
            };
            require_in_vulkan!(
                self,
                fits,
                inst,
                vuid,
                "its base must be in PhysicalStorageBuffer, or with variable pointers in StorageBuffer or Workgroup"
            );
        }
    }

    fn check_raw_chain(&self, inst: Inst<'_>) {
        use super::signature::{ANY, I32};
        self.require_result(
            inst,
            ANY.behind_pointer(&[storage::StorageBuffer, storage::PhysicalStorageBuffer, storage::Uniform]),
        );
        let pointee = self.def(self.pointee_of(inst.words[1]).unwrap_or(0));
        self.require(
            !matches!(pointee.opcode, TypeArray | TypeMatrix | TypeStruct),
            inst,
            "its result cannot point at an array, a matrix or a struct",
        );
        self.require(self.def(operand(inst, 1)).opcode == Constant, inst, "its stride must be an OpConstant");
        self.require_fit(inst, "its stride", operand(inst, 1), INT);
        self.require_fit(inst, "its index", operand(inst, 2), I32);
        self.require_fit(inst, "its offset", operand(inst, 3), I32);
        self.require(
            operand(inst, 4).count_ones() < 2,
            inst,
            "it can be robust by component or by element, but not both",
        );
        let has_bounds = self.storage_of(inst.words[1]) != Some(storage::PhysicalStorageBuffer);
        self.require(
            has_bounds || operand(inst, 4) == 0,
            inst,
            "a PhysicalStorageBuffer has no bounds to be robust within",
        );
    }
}

/// How many words a mask of memory operands takes, with its parameters.
pub fn memory_operand_words(words: &[u32]) -> usize {
    words.first().map_or(0, |&mask| 1 + spirula_ir::grammar::EnumKind::MemoryAccess.parameters_of(mask).count())
}
