//! The rules for variables: where each storage class may be declared, what it may hold, and how it may start out.

use crate::names::storage_name;
use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::storage_class::*;
use spirula_ir::grammar::{decoration, linkage_type, opcode as op};

/// The storage that only shaders see, so that the bytes of what it holds do not matter.
fn is_hidden(storage: u32) -> bool {
    matches!(storage, Workgroup | CrossWorkgroup | Private | Function | UniformConstant | TaskPayloadWorkgroupEXT)
        || matches!(
            storage,
            RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR | CallableDataKHR | IncomingCallableDataKHR
        )
        || matches!(storage, HitObjectAttributeNV | HitObjectAttributeEXT | NodePayloadAMDX)
}

impl Validator<'_> {
    pub(super) fn check_variable(&self, inst: Inst<'_>) {
        let (pointer, storage, id) = (self.def(inst.words[0]), operand(inst, 0), inst.words[1]);
        let name = || self.variable_name(id);
        let is_typed = inst.opcode == op::Variable;
        if !is_pointer(pointer) || is_typed != (pointer.opcode == op::TypePointer) || operand(pointer, 0) != storage {
            let (storage, ty) = (storage_name(storage), self.type_name(inst.words[0]));
            return self.fail(
                inst,
                format!("{} must have a pointer of its storage class {storage} as its type, but has {ty}", name()),
            );
        }
        let is_placed = (storage == Function) == self.index.is_local(inst);
        self.require(is_placed, inst, "the variables in a function, and no others, have Function storage");
        self.require(
            !matches!(storage, Generic | PhysicalStorageBuffer),
            inst,
            "a variable cannot have this storage class",
        );
        let held = self.held_by(inst);
        if !is_typed {
            self.check_untyped_variable(inst, held);
        }
        if let Some(&initializer) = inst.operands().get(if is_typed { 1 } else { 2 }) {
            self.check_initializer(inst, initializer);
        }
        if self.holds(held, Holds::BOOL) && !is_hidden(storage) {
            let is_built_in = self.is_decorated(id, decoration::BuiltIn) || self.holds(held, Holds::BUILT_IN);
            let message = || format!("{} holds a bool, which has no size outside the shader; use an integer", name());
            match storage {
                Input | Output if is_built_in => {}
                Input | Output if self.is_vulkan() => self.fail(inst, crate::faults::citing(message(), "Input-07290")),
                _ => self.fail(inst, message()),
            }
        }
        let is_own = matches!(storage, Function | Private);
        require!(
            self,
            is_own || !self.holds(held, Holds::COOPERATIVE_MATRIX),
            inst,
            "{} holds a cooperative matrix, so it must be Function or Private",
            name()
        );
        let is_cooperative =
            self.def(self.without_arrays(held)).opcode == op::TypeVectorIdEXT && !self.has(LongVectorEXT);
        require!(
            self,
            is_own || !is_cooperative,
            inst,
            "{} holds a cooperative vector, so it must be Function or Private",
            name()
        );
        if self.holds(held, Holds::STORED_ONLY) {
            self.check_narrow_variable(inst, held);
        }
        if self.is_vulkan() && held != 0 {
            self.check_vulkan_variable(inst, held);
        }
    }

    fn check_untyped_variable(&self, inst: Inst<'_>, held: u32) {
        let storage = operand(inst, 0);
        if held != 0 {
            let is_block = storage != Workgroup || !self.has(Shader) || self.is_block(held);
            self.require(is_block, inst, "in a shader's Workgroup storage, its data type must be a Block");
            return self.require(self.is_type(held), inst, "its data type must be a type");
        }
        self.require(
            !matches!(storage, Function | Private | Workgroup),
            inst,
            "in this storage class it must have a data type",
        );
        require_in_vulkan!(
            self,
            storage == UniformConstant,
            inst,
            "OpUntypedVariableKHR-11167",
            "it must have a data type"
        );
        let is_heap = self.decoration(inst.words[1], None, decoration::BuiltIn).is_some_and(|built_in| {
            matches!(
                built_in,
                spirula_ir::grammar::built_in::SamplerHeapEXT | spirula_ir::grammar::built_in::ResourceHeapEXT
            )
        });
        require_in_vulkan!(
            self,
            is_heap,
            inst,
            "OpUntypedVariableKHR-11347",
            "it must have a data type, unless it is a descriptor heap"
        );
    }

    fn check_initializer(&self, inst: Inst<'_>, initializer: u32) {
        let (storage, held, given) = (operand(inst, 0), self.held_by(inst), self.type_id(initializer));
        let is_static =
            self.is_constant(initializer) || is_variable(self.def(initializer)) && self.is_global_variable(initializer);
        self.require(is_static, inst, "the initializer must be a constant or a global variable");
        require!(
            self,
            given == held,
            inst,
            "the initializer has another type, {}, than {}",
            self.type_name(given),
            self.type_name(held)
        );
        self.require(storage != Input, inst, "an input cannot have an initializer");
        self.require(storage != TaskPayloadWorkgroupEXT, inst, "a task payload cannot have an initializer");
        let is_imported = self.linkage(inst.words[1]) == Some(linkage_type::Import);
        self.require(!is_imported, inst, "an imported variable cannot have an initializer");
        let may_start = matches!(storage, Output | Private | Function | Workgroup);
        require_in_vulkan!(
            self,
            may_start,
            inst,
            "OpVariable-04651",
            "only an Output, Private, Function or Workgroup variable can have an initializer"
        );
        let is_zero = storage != Workgroup || self.def(initializer).opcode == op::ConstantNull;
        require_in_vulkan!(
            self,
            is_zero,
            inst,
            "OpVariable-04734",
            "a Workgroup variable can only start as an OpConstantNull"
        );
    }

    /// For numbers that the module can only load and store.
    fn check_narrow_variable(&self, inst: Inst<'_>, held: u32) {
        let is_buffer_block = self.is_decorated(self.without_arrays(held), decoration::BufferBlock);
        let storage = match operand(inst, 0) {
            Uniform if is_buffer_block && !self.holds(held, Holds::STORED_8) => StorageBuffer,
            storage => storage,
        };
        let (bytes, shorts): (&[u32], &[u32]) = match storage {
            StorageBuffer => (&[StorageBuffer8BitAccess], &[StorageBuffer16BitAccess]),
            Uniform => (&[UniformAndStorageBuffer8BitAccess], &[StorageUniform16]),
            PushConstant => (&[StoragePushConstant8], &[StoragePushConstant16]),
            Input | Output => (&[Int8], &[StorageInputOutput16]),
            Workgroup => {
                (&[WorkgroupMemoryExplicitLayout8BitAccessKHR], &[WorkgroupMemoryExplicitLayout16BitAccessKHR])
            }
            _ => (&[Int8], &[]),
        };
        for (flag, width, any) in [(Holds::STORED_8, 8, bytes), (Holds::STORED_16, 16, shorts)] {
            if self.holds(held, flag) && !self.has_any(any) {
                let subject = format!(
                    "{}, with {width}-bit numbers in {},",
                    self.variable_name(inst.words[1]),
                    storage_name(storage)
                );
                match any {
                    [] => self.fail(inst, format!("{subject} needs the capability Int16 or Float16")),
                    _ => self.require_capability(inst, &subject, any),
                }
            }
        }
    }

    fn check_vulkan_variable(&self, inst: Inst<'_>, held: u32) {
        let (storage, id) = (operand(inst, 0), inst.words[1]);
        let element = self.def(self.array_element(held).unwrap_or(held)).opcode;
        let must_hold = |holds: bool, vuid, what: &str| {
            let ty = || self.type_name(held);
            require_in_vulkan!(
                self,
                holds,
                inst,
                vuid,
                "{} is {}, so it must hold {what}, but holds {}",
                self.variable_name(id),
                storage_name(storage),
                ty()
            );
        };
        match storage {
            UniformConstant => {
                let is_handle = matches!(element, op::TypeImage | op::TypeSampler | op::TypeSampledImage)
                    || matches!(element, op::TypeAccelerationStructureKHR | op::TypeTensorARM);
                must_hold(
                    is_handle,
                    "UniformConstant-04655",
                    "an image, a sampler, an acceleration structure, a tensor or an array of those",
                );
            }
            Uniform | StorageBuffer => {
                must_hold(element == op::TypeStruct, "Uniform-06807", "a struct or an array of structs")
            }
            PushConstant => must_hold(self.def(held).opcode == op::TypeStruct, "PushConstant-06808", "a struct"),
            Input | Output => {
                must_hold(!self.holds(held, Holds::BFLOAT), "OpTypeFloat-10370", "no bf16");
                must_hold(!self.holds(held, Holds::FLOAT_8), "OpTypeFloat-10823", "no 8-bit floats");
            }
            TileImageEXT => must_hold(element == op::TypeImage, "None-08724", "a tile image"),
            TileAttachmentQCOM => {
                let is_flat = self.image_type(held).is_none_or(|image| image.dim == spirula_ir::grammar::dim::Dim2D);
                must_hold(is_flat, "OpTypeImage-10693", "a 2D image");
            }
            _ => {}
        }
        if self.holds(held, Holds::LONG_VECTOR) {
            let may_be_long = matches!(
                storage,
                Function | Private | Uniform | Workgroup | StorageBuffer | PushConstant | ShaderRecordBufferKHR
            );
            must_hold(may_be_long, "Type-12297", "no vector of more than four components");
        }
        let is_invariant =
            self.is_decorated(id, decoration::Invariant) || self.is_decorated(held, decoration::Invariant);
        let may_be_invariant = matches!(storage, Input | Output);
        require_in_vulkan!(
            self,
            may_be_invariant || !is_invariant,
            inst,
            "Invariant-04677",
            "{} is Invariant, so it must be an Input or an Output",
            self.variable_name(id)
        );
        if self.holds(held, Holds::RUNTIME_ARRAY) {
            self.check_runtime_array(inst, held);
        }
    }

    fn check_runtime_array(&self, inst: Inst<'_>, mut held: u32) {
        let (storage, name, vuid) =
            (operand(inst, 0), || self.variable_name(inst.words[1]), "OpTypeRuntimeArray-04680");
        if self.def(held).opcode == op::TypeRuntimeArray {
            let is_descriptors =
                matches!(storage, StorageBuffer | Uniform | UniformConstant) && self.has(RuntimeDescriptorArray);
            require_in_vulkan!(
                self,
                is_descriptors,
                inst,
                vuid,
                "{} is a runtime array, which needs to be one of descriptors, with the capability RuntimeDescriptorArray",
                name()
            );
            held = operand(self.def(held), 0);
        }
        let block = self.def(held);
        if block.opcode == op::TypeStruct
            && block.operands().last().is_some_and(|&last| self.def(last).opcode == op::TypeRuntimeArray)
        {
            let fits = match storage {
                StorageBuffer => self.is_decorated(held, decoration::Block),
                Uniform => self.is_block(held),
                _ => false,
            };
            require_in_vulkan!(
                self,
                fits,
                inst,
                vuid,
                "{} ends in a runtime array, so it must be a block in StorageBuffer or Uniform storage",
                name()
            );
        }
    }
}
