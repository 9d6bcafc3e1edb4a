//! The rules for the declarations of types: the widths and counts that each may have, what it may be made of, and which
//! types may be declared twice.

use crate::names::storage_name;
use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::Set;
use spirula_ir::availability::features;
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{decoration, execution_mode, fp_encoding, scope, storage_class, tensor_clamp_mode};

impl Validator<'_> {
    /// Whether an id is a type that an object can have.
    fn is_object_type(&self, id: u32) -> bool {
        self.is_type(id) && self.def(id).opcode != TypeVoid
    }

    pub(super) fn check_type(&self, inst: Inst<'_>) {
        let first = operand(inst, 0);
        match inst.opcode {
            TypeInt => self.check_integer_type(inst),
            TypeFloat => self.check_float_type(inst),
            TypeVector => self.check_vector_type(inst),
            TypeVectorIdEXT => {
                self.require(self.is_scalar(first), inst, "the components must be scalars");
                self.require_count(inst, operand(inst, 1), "the length");
            }
            TypeMatrix => {
                let column = self.numbers(first);
                let is_column = column.form == TypeVector && column.scalar == TypeFloat;
                require!(
                    self,
                    is_column,
                    inst,
                    "a column must be a vector of floats, but is {}",
                    self.type_name(first)
                );
                self.require((2..=4).contains(&operand(inst, 1)), inst, "a matrix has 2, 3 or 4 columns");
            }
            TypeArray | TypeRuntimeArray => self.check_array_type(inst),
            TypeStruct | TypeStructContinuedINTEL => self.check_struct_type(inst),
            TypeFunction => {
                self.require(self.is_type(first), inst, "the result must be a type");
                let are_types = operands_from(inst, 1).iter().all(|&parameter| self.is_object_type(parameter));
                self.require(are_types, inst, "each parameter must be a type other than void");
            }
            TypePointer | TypeUntypedPointerKHR => self.check_pointer_type(inst),
            TypeForwardPointer => {
                let (pointer, storage) = (self.def(first), operand(inst, 1));
                let agrees = is_pointer(pointer) && operand(pointer, 0) == storage;
                self.require(agrees, inst, "it must name a pointer type of its storage class");
                let is_struct = pointer.opcode != TypePointer || self.def(operand(pointer, 1)).opcode == TypeStruct;
                self.require(is_struct, inst, "its pointer must point at a struct");
                let is_address = storage == storage_class::PhysicalStorageBuffer;
                let vuid = "OpTypeForwardPointer-04711";
                require_in_vulkan!(self, is_address, inst, vuid, "its storage class must be PhysicalStorageBuffer");
            }
            TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => self.check_cooperative_matrix_type(inst),
            TypeTensorLayoutNV | TypeTensorViewNV => self.check_addressing_type(inst),
            TypeBufferEXT => {
                let is_buffer = matches!(first, storage_class::Uniform | storage_class::StorageBuffer);
                self.require(is_buffer, inst, "its storage class must be Uniform or StorageBuffer");
            }
            _ => {}
        }
    }

    fn check_integer_type(&self, inst: Inst<'_>) {
        match operand(inst, 0) {
            8 => self.require_need(inst, &features::INT_8),
            16 => self.require_need(inst, &features::INT_16),
            32 => {}
            64 => self.require_need(inst, &features::INT_64),
            4 if self.has(Int4TypeINTEL) => {}
            width => {
                let is_allowed = width > 0 && self.has(ArbitraryPrecisionIntegersINTEL);
                require!(self, is_allowed, inst, "an integer has 8, 16, 32 or 64 bits, not {width}");
            }
        }
        if operand(inst, 0) == 32 {
            self.require(operand(inst, 1) < 2, inst, "the signedness must be 0 or 1");
            self.require(operand(inst, 1) == 0 || !self.has(Kernel), inst, "a kernel has no signed types");
        }
    }

    fn check_float_type(&self, inst: Inst<'_>) {
        use fp_encoding::*;
        let narrow = |capability| self.require_capability(inst, "this encoding", &[capability]);
        match *inst.operands() {
            [16] => self.require_need(inst, &features::FLOAT_16),
            [32] | [16, BFloat16KHR] | [8, Float8E4M3EXT | Float8E5M2EXT] => {}
            [64] => self.require_need(inst, &features::FLOAT_64),
            [8, Float8UnsignedE8M0EXT] => narrow(spirula_ir::grammar::capability::Float8UnsignedE8M0EXT),
            [8, MXInt8EXT] => narrow(spirula_ir::grammar::capability::MXInt8EXT),
            [6, Float6E2M3EXT | Float6E3M2EXT] => narrow(Float6EXT),
            [4, Float4E2M1EXT] => narrow(Float4EXT),
            [width] => self.fail(inst, format!("a float without an encoding has 16, 32 or 64 bits, not {width}")),
            _ => self.fail(inst, "its width is not that of its encoding"),
        }
    }

    fn check_vector_type(&self, inst: Inst<'_>) {
        let component = operand(inst, 0);
        let is_component =
            self.is_scalar(component) || is_pointer(self.def(component)) && self.has(MaskedGatherScatterINTEL);
        require!(self, is_component, inst, "the components must be scalars, but are {}", self.type_name(component));
        let is_allowed = match operand(inst, 1) {
            2..=4 => true,
            8 | 16 => self.has_any(&[Vector16, LongVectorEXT, VectorAnyINTEL]),
            count => count > 0 && self.has_any(&[LongVectorEXT, VectorAnyINTEL]),
        };
        self.require(
            is_allowed,
            inst,
            "the module's capabilities do not allow a vector of this length; 2 to 4 need none",
        );
    }

    fn check_array_type(&self, inst: Inst<'_>) {
        let element = operand(inst, 0);
        self.require(self.is_object_type(element), inst, "the element must be a type other than void");
        let is_sized = self.def(element).opcode != TypeRuntimeArray;
        require_in_vulkan!(self, is_sized, inst, "OpTypeRuntimeArray-04680", "the element cannot be a runtime array");
        if self.has(Shader) && self.def(element).opcode == TypeStruct && self.is_block(element) {
            let has_stride = self.is_decorated(inst.words[0], decoration::ArrayStride);
            self.require(!has_stride, inst, "an array of blocks cannot have an ArrayStride");
        }
        if inst.opcode == TypeArray {
            self.require_count(inst, operand(inst, 1), "the length");
        }
    }

    pub fn is_block(&self, ty: u32) -> bool {
        [decoration::Block, decoration::BufferBlock].iter().any(|&kind| self.applied(ty, None, kind).is_some())
    }

    fn check_struct_type(&self, inst: Inst<'_>) {
        let members = inst.operands();
        self.require(
            members.iter().all(|&member| self.is_object_type(member)),
            inst,
            "each member must be a type other than void",
        );
        let Some(id) = inst.result() else { return };
        for (&member, position) in members.iter().zip(0..) {
            let name = || self.member_name(id, position);
            require!(
                self,
                !self.is_built_in_struct(member),
                inst,
                "{}: a struct of built-ins cannot be a member",
                name()
            );
            let is_nested = self.holds(member, Holds::BLOCK) && self.is_block(id);
            require!(self, !is_nested, inst, "{}: a Block or a BufferBlock cannot hold another", name());
            if self.def(member).opcode == TypeRuntimeArray {
                let (is_last, vuid) = (position as usize + 1 == members.len(), "OpTypeRuntimeArray-04680");
                require_in_vulkan!(self, is_last, inst, vuid, "{} is a runtime array, so it must be the last", name());
                require_in_vulkan!(
                    self,
                    self.is_block(id),
                    inst,
                    vuid,
                    "{} is a runtime array, so the struct must be a Block or a BufferBlock",
                    name()
                );
            }
            let is_in_heap = self.has(DescriptorHeapEXT) && self.holds(member, Holds::DESCRIPTOR);
            let is_opaque = self.holds(member, Holds::OPAQUE) && !is_in_heap;
            require_in_vulkan!(
                self,
                !is_opaque,
                inst,
                "None-04667",
                "{} is an image or another opaque type, which a struct cannot hold",
                name()
            );
        }
    }

    fn check_pointer_type(&self, inst: Inst<'_>) {
        use storage_class::*;
        let storage = operand(inst, 0);
        if inst.opcode == TypePointer {
            self.require(self.is_type(operand(inst, 1)), inst, "it must point at a type");
        } else {
            let is_laid_out = matches!(storage, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer)
                || matches!(storage, UniformConstant | Image) && self.has(DescriptorHeapEXT)
                || storage == Workgroup && self.has(WorkgroupMemoryExplicitLayoutKHR);
            let vuid = "OpTypeUntypedPointerKHR-11417";
            require_in_vulkan!(
                self,
                is_laid_out,
                inst,
                vuid,
                "an untyped pointer needs a storage class with an explicit layout"
            );
        }
        let is_lacking = matches!(
            storage,
            CrossWorkgroup | Generic | AtomicCounter | CodeSectionINTEL | DeviceOnlyINTEL | HostOnlyINTEL
        );
        require_in_vulkan!(self, !is_lacking, inst, "None-04643", "Vulkan has no {} storage", storage_name(storage));
    }

    fn check_cooperative_matrix_type(&self, inst: Inst<'_>) {
        let component = self.numbers(operand(inst, 0));
        self.require(matches!(component.form, TypeInt | TypeFloat), inst, "the components must be integers or floats");
        match component.encoding() {
            Some(fp_encoding::BFloat16KHR) => {
                self.require_capability(inst, "a matrix of bf16", &[BFloat16CooperativeMatrixKHR])
            }
            Some(fp_encoding::Float8E4M3EXT | fp_encoding::Float8E5M2EXT) => {
                self.require_capability(inst, "a matrix of 8-bit floats", &[Float8CooperativeMatrixEXT]);
            }
            _ => {}
        }
        for (&id, what) in operands_from(inst, 1).iter().zip(["scope", "number of rows", "number of columns", "use"]) {
            let is_integer = self.is_constant(id) && self.type_of(id).opcode == TypeInt;
            require!(self, is_integer, inst, "its {what} must be an integer constant");
        }
        if let Some(scope) = self.word(operand(inst, 1)).filter(|_| inst.opcode == TypeCooperativeMatrixKHR) {
            let is_sized = |entry: Inst<'_>| {
                [execution_mode::LocalSize, execution_mode::LocalSizeId]
                    .iter()
                    .any(|&mode| self.has_mode(operand(entry, 1), mode))
            };
            let are_sized =
                scope != scope::Workgroup || *self.are_all_sized.get_or_init(|| self.entry_points().all(is_sized));
            self.require(are_sized, inst, "with the scope Workgroup, each entry point needs LocalSize or LocalSizeId");
            let is_allowed = matches!(scope, scope::Workgroup | scope::Subgroup);
            require_in_vulkan!(self, is_allowed, inst, "Scope-12243", "its scope must be Workgroup or Subgroup");
        }
    }

    /// The layouts and views by which cooperative matrices are loaded from tensors.
    fn check_addressing_type(&self, inst: Inst<'_>) {
        let is_word = |&id: &u32| self.numbers_of(id).is_word();
        let rank = self.word(operand(inst, 0));
        let is_rank = is_word(&operand(inst, 0)) && rank.is_none_or(|rank| (1..=5).contains(&rank));
        self.require(is_rank, inst, "its dimensions must be a 32-bit integer from 1 to 5");
        let second = operand(inst, 1);
        if inst.opcode == TypeTensorLayoutNV {
            let is_mode =
                is_word(&second) && self.word(second).is_none_or(|mode| mode <= tensor_clamp_mode::RepeatMirrored);
            return self.require(is_mode, inst, "its clamp mode must be a 32-bit integer from 0 to 4");
        }
        self.require(self.type_of(second).opcode == TypeBool, inst, "whether it has dimensions must be a boolean");
        let order = operands_from(inst, 2);
        let places = order.iter().map(|&id| self.word(id)).collect::<Option<Set<u32>>>();
        let is_shuffle =
            |places: Set<u32>| places.len() == order.len() && places.iter().all(|&at| (at as usize) < order.len());
        let fits = order.iter().all(is_word)
            && places.is_none_or(is_shuffle)
            && rank.is_none_or(|rank| rank as usize == order.len());
        self.require(fits, inst, "its last operands must name each dimension once");
    }

    /// Requires an integer constant that is positive, unless it can be specialized.
    pub fn require_count(&self, inst: Inst<'_>, id: u32, what: &str) {
        let is_positive = self.integer(id) != Some(0) && !self.is_negative(id);
        let fits = self.is_constant(id) && self.type_of(id).opcode == TypeInt && is_positive;
        require!(self, fits, inst, "{what} must be an integer constant of 1 or more");
    }

    /// Only aggregates and pointers may be declared twice.
    pub fn check_types_differ(&self) {
        if self.declared.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
            return;
        }
        let mut seen = Set::default();
        for inst in self.globals().filter(|inst| inst.grammar().declares_type() && !inst.grammar().may_repeat()) {
            let is_new = seen.insert((inst.opcode, inst.operands()));
            require!(self, is_new, inst, "the type {} is declared twice", self.type_name(inst.words[0]));
        }
    }
}
