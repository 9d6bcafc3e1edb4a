//! Tells the checker which buffers and images of a shader are not coherent, so that what one workgroup writes to them
//! may stay in its cache, whatever fences and atomics follow.
//!
//! The memory model `GLSL450` marks a variable, a member or a parameter as `Coherent`, and `Vulkan` marks each access as
//! not private. Any one such mark counts for the whole object, and one whose object is not known counts for all.

use super::state::{Call, Lowering};
use super::types::Shape;
use crate::lanes::Object;
use spirula_ir::grammar::{EnumKind, decoration, image_operands, memory_access, tensor_operands};
use spirula_ir::operands::Word;
use spirula_ir::{NamedAttr, Op, Set, Type, decorations};

fn is_mark(kind: u32) -> bool {
    kind == decoration::Coherent || kind == decoration::Volatile
}

impl Lowering<'_> {
    fn has_mark(&self, attrs: &[NamedAttr]) -> bool {
        attrs.iter().filter_map(|entry| decorations::named(self.context, entry.name)).any(|named| is_mark(named.kind))
    }

    fn has_marked_member(&self, ty: Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], Set::default());
        while let Some(ty) = pending.pop() {
            if let Ok(Shape::Sequence(element, _)) = self.shape(ty) {
                pending.push(element);
            } else if let Some(body) = self.context.struct_body(ty).filter(|_| seen.insert(ty)) {
                let mut all = body.members.iter().flat_map(|member| &member.decorations).chain(&body.decorations);
                if all.any(|found| is_mark(found.kind)) {
                    return true;
                }
                pending.extend(body.members.iter().map(|member| member.ty));
            }
        }
        false
    }

    /// The objects from `first` on are those of a variable.
    pub fn declare_coherence(&mut self, variable: Op, pointee: Type, first: usize) {
        if self.request.checks && !self.has_mark(self.module.attrs(variable)) && !self.has_marked_member(pointee) {
            let objects = &mut self.build.program.objects;
            objects.keys().skip(first).for_each(|object| objects[object].is_incoherent = true);
        }
    }

    pub fn note_coherent_parameter(&mut self, attrs: &[NamedAttr]) {
        self.is_all_coherent |= self.has_mark(attrs);
    }

    pub fn note_coherent_access(&mut self, call: &Call) {
        let is_not_private = |word: &Word| match *word {
            Word::Enum(EnumKind::MemoryAccess, mask) => mask & memory_access::NonPrivatePointer != 0,
            Word::Enum(EnumKind::ImageOperands, mask) => mask & image_operands::NonPrivateTexel != 0,
            Word::Enum(EnumKind::TensorOperands, mask) => mask & tensor_operands::NonPrivateElementARM != 0,
            _ => false,
        };
        if !self.request.checks || !self.words(call.op.body, call.op.id).is_ok_and(|all| all.iter().any(is_not_private))
        {
            return;
        }
        for operand in &call.operands {
            let (Ok(Shape::Pointer(_) | Shape::Handle(_)), Some(&object)) =
                (self.shape(operand.ty), operand.leaves.first())
            else {
                continue;
            };
            match self.build.known(object).filter(|&number| number < self.build.program.objects.len() as u64) {
                Some(number) => self.build.program.objects[Object::from_index(number as usize)].is_incoherent = false,
                None => self.is_all_coherent = true,
            }
        }
    }

    pub fn settle_coherence(&mut self) {
        if self.is_all_coherent || self.is_kernel {
            let objects = &mut self.build.program.objects;
            objects.keys().for_each(|object| objects[object].is_incoherent = false);
        }
    }
}
