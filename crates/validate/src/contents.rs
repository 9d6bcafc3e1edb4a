//! What each type holds at any depth, without following pointers. Types share their parts, so this is worked out once.

use crate::tables::{Contents, Holds};
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::Map;
use spirula_ir::availability::{Need, features};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{capability, decoration, fp_encoding, storage_class};

impl Validator<'_> {
    /// By the id of each type. A part that is declared too late counts as empty, so no cycle is followed.
    pub fn find_contents(&self) -> Map<u32, Contents> {
        let mut found = Map::<u32, Contents>::default();
        for ty in self.globals().filter(|inst| inst.grammar().declares_type()) {
            let parts = match ty.opcode {
                TypeStruct => ty.operands(),
                TypeVector | TypeVectorIdEXT | TypeMatrix | TypeArray | TypeRuntimeArray => {
                    &ty.words[1..ty.words.len().min(2)]
                }
                TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV | TypeTensorARM => {
                    &ty.words[1..ty.words.len().min(2)]
                }
                _ => &[],
            };
            let mut own = Contents { holds: self.held_directly(ty), element: ty.words[0], ..Contents::default() };
            for &part in parts {
                let address =
                    Contents { holds: Holds::ADDRESS, widest: 8, locations: 1, element: part, struct_depth: 0 };
                let ahead = self.forward_pointers.contains(&part).then_some(address);
                let Some(part) = found.get(&part).copied().or(ahead) else { continue };
                own.holds |= part.holds;
                own.struct_depth = own.struct_depth.max(part.struct_depth);
                own.widest = own.widest.max(part.widest);
                own.locations = own.locations.saturating_add(part.locations);
                if matches!(ty.opcode, TypeArray | TypeRuntimeArray) {
                    own.element = part.element;
                }
            }
            own.struct_depth = if ty.opcode == TypeStruct { own.struct_depth + 1 } else { 0 };
            match ty.opcode {
                TypeInt | TypeFloat => (own.widest, own.locations) = (operand(ty, 0) / 8, 1),
                TypePointer | TypeUntypedPointerKHR => (own.widest, own.locations) = (8, 1),
                TypeVector => own.locations = if own.widest == 8 && operand(ty, 1) > 2 { 2 } else { 1 },
                TypeMatrix => own.locations = own.locations.saturating_mul(operand(ty, 1)),
                TypeArray => own.locations = own.locations.saturating_mul(self.word(operand(ty, 1)).unwrap_or(1)),
                // A tensor is a handle, and its elements are not in it.
                TypeTensorARM => own.holds &= !(Holds::STORED_ONLY | Holds::BOOL),
                _ => {}
            }
            found.insert(ty.words[0], own);
        }
        found
    }

    fn held_directly(&self, ty: Inst<'_>) -> Holds {
        let when = |holds: bool, flags: Holds| if holds { flags } else { Holds::empty() };
        // A type that the module cannot even declare has a fault of its own.
        let lacks = |needed: u32, width: &Need| {
            self.has(capability::Shader) && !self.has(needed) && self.declared.shortfall(width).is_none()
        };
        let has = |kinds: &[u32]| kinds.iter().any(|&kind| self.is_decorated(ty.words[0], kind));
        let is_block = || has(&[decoration::Block, decoration::BufferBlock]);
        match (ty.opcode, ty.operands()) {
            (TypeBool, _) => Holds::BOOL,
            (TypeInt, [8, _]) => when(lacks(capability::Int8, &features::INT_8), Holds::STORED_8),
            (TypeInt, [16, _]) => when(lacks(capability::Int16, &features::INT_16), Holds::STORED_16),
            (TypeFloat, [16]) => when(lacks(capability::Float16, &features::FLOAT_16), Holds::STORED_16),
            (TypeFloat, &[_, fp_encoding::BFloat16KHR]) => Holds::BFLOAT,
            (TypeFloat, [_, _]) => Holds::FLOAT_8,
            (TypeVector, &[_, count]) => when(count > 4, Holds::LONG_VECTOR),
            (TypeVectorIdEXT, &[_, count]) => when(self.word(count).is_none_or(|count| count > 4), Holds::LONG_VECTOR),
            (TypeMatrix, _) => Holds::MATRIX,
            (TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV, _) => Holds::COOPERATIVE_MATRIX,
            (TypeArray, _) => when(has(&[decoration::ArrayStride]), Holds::LAYOUT),
            (TypeRuntimeArray, _) => {
                Holds::RUNTIME_ARRAY | Holds::NO_NULL | when(has(&[decoration::ArrayStride]), Holds::LAYOUT)
            }
            (TypeStruct, _) => {
                when(is_block(), Holds::BLOCK | Holds::LAYOUT)
                    | when(
                        has(&[
                            decoration::Offset,
                            decoration::MatrixStride,
                            decoration::RowMajor,
                            decoration::ColMajor,
                        ]),
                        Holds::LAYOUT,
                    )
                    | when(has(&[decoration::BuiltIn]), Holds::BUILT_IN)
                    | when(has(&[decoration::Location]), Holds::LOCATED_MEMBER)
            }
            (TypePointer | TypeUntypedPointerKHR, &[storage, ..]) => {
                when(storage == storage_class::PhysicalStorageBuffer, Holds::ADDRESS | Holds::NO_NULL)
            }
            (TypeImage | TypeSampler | TypeSampledImage, _) => {
                Holds::NO_NULL | Holds::DESCRIPTOR | when(!self.has(capability::BindlessTextureNV), Holds::OPAQUE)
            }
            (TypeAccelerationStructureKHR | TypeBufferEXT, _) => Holds::NO_NULL | Holds::DESCRIPTOR | Holds::OPAQUE,
            (TypeTensorARM, operands) => Holds::DESCRIPTOR | when(operands.len() < 3, Holds::NO_NULL),
            (TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue, _) => Holds::OPAQUE,
            (TypeOpaque | TypePipe | TypePipeStorage | TypeNamedBarrier | TypeRayQueryKHR, _)
            | (TypeHitObjectNV | TypeHitObjectEXT, _) => Holds::OPAQUE | Holds::NO_NULL,
            (TypeInt | TypeFloat, _) => Holds::empty(),
            _ => Holds::NO_NULL,
        }
    }

    pub fn contents(&self, ty: u32) -> Contents {
        self.contents.get(&ty).copied().unwrap_or_default()
    }

    /// Whether a type is or holds any of these.
    #[inline]
    pub fn holds(&self, ty: u32, any: Holds) -> bool {
        self.held_anywhere.intersects(any) && self.contents(ty).holds.intersects(any)
    }

    /// What is left of a type without the arrays around it.
    pub fn without_arrays(&self, ty: u32) -> u32 {
        self.contents.get(&ty).map_or(ty, |contents| contents.element)
    }
}
