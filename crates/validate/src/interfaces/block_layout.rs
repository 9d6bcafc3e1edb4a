//! Vulkan's rules for the layout of memory that a shader shares with the outside.
//!
//! Each member there needs an offset, and each array and matrix a stride. Those must be aligned by
//! one of three sets of rules. The size and the alignments of each type are worked out once, from its parts. Then the
//! types are searched from each buffer and each address, and a type is looked at once for each way in which it is used.

use crate::faults::citing;
use crate::names::storage_name;
use crate::tables::Holds;
use crate::validator::{Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{capability, decoration, storage_class as storage};
use spirula_ir::{Map, Set};

/// In the order of `Extent::alignments`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rules {
    /// Everything is aligned as its scalars are.
    Scalar,
    /// std430: a vector is aligned to its size, with three components counting as four.
    Base,
    /// std140: arrays, matrices and structs are also aligned to 16 bytes.
    Extended,
}

/// What the decorations of a member say of the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Matrices {
    stride: u32,
    is_row_major: bool,
}

#[derive(Clone, Copy)]
struct Extent {
    /// Up to the end of its last scalar.
    size: u64,
    alignments: [u64; 3],
}

/// One way in which a type is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use {
    ty: u32,
    /// `None` if offsets and strides need only be there.
    rules: Option<Rules>,
    matrices: Matrices,
    /// Where it starts within 16 bytes.
    phase: u64,
}

struct Search<'v, 'a> {
    validator: &'v Validator<'a>,
    /// Of each struct, and of each array apart from its last element.
    extents: Map<u32, Extent>,
    seen: Set<Use>,
    pending: Vec<Use>,
}

impl Validator<'_> {
    pub(super) fn check_block_layouts(&self) {
        let mut search = Search { validator: self, extents: Map::default(), seen: Set::default(), pending: Vec::new() };
        self.globals().for_each(|ty| search.measure(ty));
        let has_pointers = self.has_any(&[capability::PhysicalStorageBufferAddresses, capability::UntypedPointersKHR]);
        for inst in self.instructions().filter(|&inst| has_pointers || is_variable(inst)) {
            let Some((class, ty)) = self.memory_laid_out_by(inst) else { continue };
            let has_layout = match class {
                storage::Uniform | storage::StorageBuffer | storage::PushConstant | storage::PhysicalStorageBuffer => {
                    true
                }
                storage::Workgroup => self.holds(ty, Holds::BLOCK),
                _ => false,
            };
            if has_layout {
                // An array of blocks is one of descriptors, and is not in memory.
                let ty = if self.is_block(self.without_arrays(ty)) { self.without_arrays(ty) } else { ty };
                search.run(Use { ty, rules: self.rules_for(class, ty), matrices: Matrices::default(), phase: 0 });
            } else if is_variable(inst) {
                self.require_no_layout(inst, class, ty);
            }
        }
    }

    /// The storage class and the type of the memory that an instruction declares or gives a shape to.
    fn memory_laid_out_by(&self, inst: Inst<'_>) -> Option<(u32, u32)> {
        let untyped = |at| self.storage_of(operand(inst, at)).filter(|_| self.pointee_of(operand(inst, at)).is_none());
        match inst.opcode {
            Variable | UntypedVariableKHR => Some((operand(inst, 0), self.held_by(inst))),
            UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR
            | UntypedArrayLengthKHR => Some((self.storage_of(operand(inst, 1))?, operand(inst, 0))),
            Load if let Some(class) = untyped(0) => Some((class, inst.words[0])),
            Store => Some((untyped(0)?, self.type_id(operand(inst, 1)))),
            _ => {
                let (id, class) = (inst.result()?, self.storage_of(inst.result()?)?);
                self.pointee_of(id)
                    .filter(|_| class == storage::PhysicalStorageBuffer || inst.opcode == BufferPointerEXT)
                    .map(|ty| (class, ty))
            }
        }
    }

    fn rules_for(&self, class: u32, ty: u32) -> Option<Rules> {
        let relaxations = self.options.relaxations;
        let is_scalar = if class == storage::Workgroup {
            relaxations.workgroup_scalar_block_layout
        } else {
            relaxations.scalar_block_layout
        };
        let is_uniform = class == storage::Uniform && !self.is_decorated(ty, decoration::BufferBlock);
        (!relaxations.skip_block_layout).then_some(match is_scalar {
            true => Rules::Scalar,
            false if is_uniform && !relaxations.uniform_buffer_standard_layout => Rules::Extended,
            false => Rules::Base,
        })
    }

    fn require_no_layout(&self, variable: Inst<'_>, class: u32, ty: u32) {
        let is_barred = match class {
            storage::UniformConstant => true,
            storage::Workgroup => !self.has(capability::WorkgroupMemoryExplicitLayoutKHR),
            storage::Function | storage::Private => self.is_since(5),
            _ => false,
        };
        let name = || self.variable_name(variable.words[1]);
        require_in_vulkan!(
            self,
            !is_barred || !self.holds(ty, Holds::LAYOUT),
            variable,
            "None-10684",
            "{} is {}, so its type cannot have offsets or strides, or be a block",
            name(),
            storage_name(class)
        );
    }
}

impl Search<'_, '_> {
    fn matrices_of(&self, ty: u32, member: u32) -> Matrices {
        let own = |kind| self.validator.decoration(ty, Some(member), kind);
        Matrices {
            stride: own(decoration::MatrixStride).unwrap_or(0),
            is_row_major: own(decoration::RowMajor).is_some(),
        }
    }

    /// Notes the extent of a struct or an array, whose parts have been measured.
    fn measure(&mut self, ty: Inst<'_>) {
        let (validator, mut extent) = (self.validator, Extent { size: 0, alignments: [1, 1, 16] });
        match ty.opcode {
            TypeStruct => {
                for (&member, at) in ty.operands().iter().zip(0..) {
                    let part = self.member_extent(member, self.matrices_of(ty.words[0], at));
                    let offset = validator.decoration(ty.words[0], Some(at), decoration::Offset).unwrap_or(0);
                    extent.size = extent.size.max(part.size.saturating_add(offset.into()));
                    extent.alignments = [0, 1, 2].map(|rules| extent.alignments[rules].max(part.alignments[rules]));
                }
            }
            // An array whose length is not known counts as empty.
            TypeArray => {
                let Some(length) = validator.integer(operand(ty, 1)) else { return };
                let stride = validator.decoration(ty.words[0], None, decoration::ArrayStride).unwrap_or(0);
                let inner = match validator.array_element(operand(ty, 0)) {
                    Some(_) => self.extents.get(&operand(ty, 0)).map_or(0, |inner| inner.size),
                    None => 0,
                };
                extent.size = length.saturating_sub(1).saturating_mul(stride.into()).saturating_add(inner);
            }
            _ => return,
        }
        self.extents.insert(ty.words[0], extent);
    }

    fn extent(&self, id: u32, matrices: Matrices) -> Extent {
        let (validator, element) = (self.validator, self.validator.without_arrays(id));
        let numbers = validator.numbers(element);
        let (scalar, count) = (u64::from(numbers.width / 8).max(1), u64::from(numbers.count.unwrap_or(1)));
        let vector = |count: u64| scalar * count.min(4).next_power_of_two();
        let mut extent = match numbers.form {
            TypeStruct => self.extents.get(&element).copied().unwrap_or(Extent { size: 0, alignments: [1; 3] }),
            TypePointer | TypeUntypedPointerKHR => Extent { size: 8, alignments: [8; 3] },
            TypeMatrix => {
                let (stride, columns) = (u64::from(matrices.stride), u64::from(numbers.columns));
                let (size, line) = match matrices.is_row_major {
                    true => ((count.saturating_sub(1) * stride).saturating_add(columns * scalar), vector(columns)),
                    false => (columns * stride, vector(count)),
                };
                Extent { size, alignments: [scalar, line, line.max(16)] }
            }
            _ => Extent { size: scalar * count, alignments: [scalar, vector(count), vector(count)] },
        };
        if element != id {
            extent.size = self.extents.get(&id).map_or(0, |array| array.size.saturating_add(extent.size));
            extent.alignments[Rules::Extended as usize] = extent.alignments[Rules::Extended as usize].max(16);
        }
        extent
    }

    /// In a relaxed layout, a vector that is a member need only be aligned as its components are.
    fn member_extent(&self, id: u32, matrices: Matrices) -> Extent {
        let extent = self.extent(id, matrices);
        let is_loose = self.is_relaxed(Some(Rules::Base)) && self.validator.numbers(id).is_vector();
        Extent {
            alignments: if is_loose { [extent.alignments[Rules::Scalar as usize]; 3] } else { extent.alignments },
            ..extent
        }
    }

    fn visit(&mut self, it: Use) {
        let is_composite = matches!(self.validator.def(it.ty).opcode, TypeStruct | TypeArray | TypeRuntimeArray);
        // Only a relaxed layout looks at the phase.
        let phase = if self.is_relaxed(it.rules) { it.phase % 16 } else { 0 };
        let it = Use { phase, ..it };
        if is_composite && self.seen.insert(it) {
            self.pending.push(it);
        }
    }

    fn run(&mut self, root: Use) {
        self.visit(root);
        while let Some(it) = self.pending.pop() {
            match self.validator.def(it.ty) {
                ty if ty.opcode == TypeStruct => self.check_struct(ty, it),
                ty => self.check_array(ty, it),
            }
        }
    }

    fn is_relaxed(&self, rules: Option<Rules>) -> bool {
        let is_allowed = self.validator.options.relaxations.relax_block_layout || !self.validator.is_vulkan_before(1);
        is_allowed && matches!(rules, Some(Rules::Base | Rules::Extended))
    }

    fn fail(&self, inst: Inst<'_>, rules: Option<Rules>, message: String) {
        let hint = match rules {
            None => return self.validator.fail_also(inst, citing(message, "None-10684")),
            Some(Rules::Scalar) => "in the scalar layout",
            Some(Rules::Base) => "in the std430 layout; --scalar-block-layout may allow it",
            Some(Rules::Extended) => {
                "in the std140 layout; --uniform-buffer-standard-layout or --scalar-block-layout may allow it"
            }
        };
        self.validator.fail(inst, format!("{message} ({hint})"));
    }

    fn check_array(&mut self, ty: Inst<'_>, it: Use) {
        let (validator, element) = (self.validator, operand(ty, 0));
        let name = || validator.type_name(it.ty);
        let Some(given) = validator.applied(it.ty, None, decoration::ArrayStride) else {
            if !validator.is_decorated(it.ty, decoration::ArrayStrideIdEXT)
                && !validator.is_block(validator.without_arrays(element))
            {
                self.fail(ty, None, format!("{} is in a buffer, so it needs an ArrayStride", name()));
            }
            return self.visit(Use { ty: element, ..it });
        };
        let stride = u64::from(given.value);
        if let Some(rules) = it.rules {
            let (alignment, size) =
                (self.extent(it.ty, it.matrices).alignments[rules as usize], self.extent(element, it.matrices).size);
            if stride % alignment != 0 {
                self.fail(
                    given.inst,
                    it.rules,
                    format!("the stride {stride} of {} must be a multiple of {alignment}", name()),
                );
            } else if stride < size.max(1) {
                self.fail(
                    given.inst,
                    it.rules,
                    format!(
                        "the stride {stride} of {} must be at least {}, the size of an element",
                        name(),
                        size.max(1)
                    ),
                );
            }
        }
        let length = if ty.opcode == TypeArray { validator.integer(operand(ty, 1)) } else { None };
        for at in 0..length.unwrap_or(1).clamp(1, 16) {
            self.visit(Use { ty: element, phase: it.phase + at * stride, ..it });
        }
    }

    fn check_struct(&mut self, ty: Inst<'_>, it: Use) {
        let (validator, mut placed) = (self.validator, Vec::new());
        for (&member, at) in ty.operands().iter().zip(0..) {
            let (own, name) = (|kind| validator.applied(it.ty, Some(at), kind), || validator.member_name(it.ty, at));
            let mut lacks = Vec::new();
            lacks.extend(own(decoration::Offset).or(own(decoration::OffsetIdEXT)).is_none().then_some("an Offset"));
            if validator.def(validator.without_arrays(member)).opcode == TypeMatrix {
                lacks.extend(own(decoration::MatrixStride).is_none_or(|it| it.value == 0).then_some("a MatrixStride"));
                lacks.extend(
                    own(decoration::RowMajor).or(own(decoration::ColMajor)).is_none().then_some("RowMajor or ColMajor"),
                );
            }
            if !lacks.is_empty() {
                self.fail(ty, None, format!("{} is in a buffer, so it needs {}", name(), lacks.join(", and ")));
            }
            let (offset, is_struct) =
                (own(decoration::Offset), validator.def(validator.without_arrays(member)).opcode == TypeStruct);
            let matrices = if is_struct { Matrices::default() } else { self.matrices_of(it.ty, at) };
            self.visit(Use {
                ty: member,
                rules: it.rules,
                matrices,
                phase: it.phase + offset.map_or(0, |it| u64::from(it.value)),
            });
            placed.extend(offset.map(|offset| (u64::from(offset.value), at, member, offset.inst)));
        }
        let Some(rules) = it.rules else { return };
        placed.sort_by_key(|member| member.0);
        let (mut free, mut previous, highest) = (0, 0, placed.last().map_or(0, |member| member.0));
        for (offset, at, member, inst) in placed {
            let (matrices, name) = (self.matrices_of(it.ty, at), || validator.member_name(it.ty, at));
            let (extent, numbers) = (self.member_extent(member, matrices), validator.numbers(member));
            let is_loose = numbers.is_vector() && self.is_relaxed(it.rules);
            let alignment = extent.alignments[rules as usize];
            let start = (it.phase + offset) % 16;
            if offset % alignment != 0 {
                self.fail(inst, it.rules, format!("{}: offset {offset} must be a multiple of {alignment}", name()));
            } else if offset < free {
                let previous = validator.member_name(it.ty, previous);
                self.fail(
                    inst,
                    it.rules,
                    format!("{}: offset {offset} must be at least {free}, or it overlaps {previous}", name()),
                );
            } else if is_loose && start != 0 && start + extent.size > 16 {
                let next = offset + 16 - start;
                self.fail(
                    inst,
                    it.rules,
                    format!(
                        "{}: at offset {offset} the vector straddles a 16-byte boundary; offset {next} would do",
                        name()
                    ),
                );
            }
            let is_matrix = validator.def(validator.without_arrays(member)).opcode == TypeMatrix;
            if let Some(given) = validator.applied(it.ty, Some(at), decoration::MatrixStride).filter(|_| is_matrix) {
                let (stride, matrix) = (u64::from(given.value), validator.numbers(validator.without_arrays(member)));
                let line = u64::from(if matrices.is_row_major { matrix.columns } else { matrix.count.unwrap_or(0) })
                    * u64::from(matrix.width / 8);
                if stride % alignment != 0 {
                    self.fail(
                        given.inst,
                        it.rules,
                        format!("{}: the matrix stride {stride} must be a multiple of {alignment}", name()),
                    );
                } else if (1..line).contains(&stride) {
                    self.fail(
                        given.inst,
                        it.rules,
                        format!("{}: the matrix stride {stride} must be at least {line}", name()),
                    );
                }
            }
            if numbers.form == TypeRuntimeArray && offset < highest {
                self.fail(
                    inst,
                    it.rules,
                    format!("{} is a runtime array, so its offset {offset} must be the highest", name()),
                );
            }
            let is_padded = rules != Rules::Scalar && matches!(numbers.form, TypeStruct | TypeArray);
            let end = offset.saturating_add(extent.size);
            (free, previous) =
                (if is_padded { end.checked_next_multiple_of(alignment).unwrap_or(end) } else { end }, at);
        }
    }
}
