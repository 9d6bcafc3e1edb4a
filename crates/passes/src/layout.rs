//! Rebuilds a buffer's type with the offsets and strides that Vulkan's rules give it. Those that it has stay.
//!
//! Types cannot be changed, so each struct and array on the way down is made anew, once for each way in which it is
//! stored.

use spirula_analysis::layout::explicit::{self, MatrixLayout, Stored};
use spirula_analysis::layout::standard::{Footprint, Standard};
use spirula_ir::grammar::decoration;
use spirula_ir::{Attr, Context, Decoration, Map, Member, StructBody, Type, TypeKind, grow_stack};

/// The type with its offsets and strides, and the room that it takes; or why it cannot have them.
type Laid = Result<(Type, Footprint), &'static str>;

pub struct Layouts<'a> {
    context: &'a Context,
    /// An error while the type is being laid out, which ends a cycle.
    known: Map<(Stored, Standard), Laid>,
}

impl<'a> Layouts<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, known: Map::default() }
    }

    /// The pointer with its struct laid out. Any other pointer, and one whose struct has offsets, stays as it is.
    pub fn of_pointer(&mut self, pointer: Type) -> Result<Type, &'static str> {
        let context = self.context;
        let TypeKind::Pointer { pointee, storage, stride, extra } = context[pointer] else { return Ok(pointer) };
        // An array of buffers has no layout of its own.
        let (block, is_array) = match context[pointee] {
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => (element, true),
            _ => (pointee, false),
        };
        let is_block = |body: &&StructBody| !is_array || explicit::is_block(body);
        let is_bare = |body: &&StructBody| body.members.first().is_some_and(|first| first.offset.is_none());
        let Some(body) = context.struct_body(block).filter(is_block).filter(is_bare) else { return Ok(pointer) };
        let (element, _) = self.lay_out(Stored::new(block), Standard::of(storage, body))?;
        let pointee = match context[pointee] {
            TypeKind::Array { length, stride, extra, .. } => {
                context.intern_type(TypeKind::Array { element, length, stride, extra })
            }
            TypeKind::RuntimeArray { stride, extra, .. } => {
                context.intern_type(TypeKind::RuntimeArray { element, stride, extra })
            }
            _ => element,
        };
        Ok(context.intern_type(TypeKind::Pointer { pointee, storage, stride, extra }))
    }

    fn lay_out(&mut self, stored: Stored, standard: Standard) -> Laid {
        if let Some(&laid) = self.known.get(&(stored, standard)) {
            return laid;
        }
        self.known.insert((stored, standard), Err("a type contains itself"));
        let laid = grow_stack(|| self.lay_out_anew(stored, standard));
        self.known.insert((stored, standard), laid);
        laid
    }

    fn lay_out_anew(&mut self, stored: Stored, standard: Standard) -> Laid {
        let (context, ty) = (self.context, stored.ty);
        if let Some(body) = context.struct_body(ty) {
            return self.structure(ty, body, standard);
        }
        let mut array = context[ty].clone();
        let (TypeKind::Array { element, stride, .. } | TypeKind::RuntimeArray { element, stride, .. }) = &mut array
        else {
            let footprint = standard.simple(context, ty, stored.matrices);
            return Ok((ty, footprint.ok_or("it holds a type that has no size in memory")?));
        };
        let (inner, whole);
        (*element, inner) = self.lay_out(Stored { ty: *element, ..stored }, standard)?;
        (whole, *stride) = standard
            .array(inner, context.element_count(ty), stored.stride(context))
            .ok_or("the size of an array's element is not known")?;
        Ok((context.intern_type(array), whole))
    }

    fn structure(&mut self, ty: Type, body: &StructBody, standard: Standard) -> Laid {
        let context = self.context;
        let (mut members, mut open) = (Vec::new(), standard.open_struct());
        for member in &body.members {
            let (ty, footprint) = self.lay_out(Stored::of_member(member), standard)?;
            let offset = open.place(footprint, member.offset);
            let offset = offset.ok_or("a member follows one whose size is not known, or is too large")?;
            let mut decorations = member.decorations.to_vec();
            if let Some(stride) = footprint.matrix_stride {
                let given = MatrixLayout::of(member);
                let is_ordered =
                    given.is_row_major || decorations.iter().any(|found| found.kind == decoration::ColMajor);
                decorations.extend((!is_ordered).then_some(Decoration { kind: decoration::ColMajor, value: None }));
                let stride = Decoration { kind: decoration::MatrixStride, value: Some(Attr::i64(stride)) };
                decorations.extend(given.stride.is_none().then_some(stride));
                decorations.sort_by_key(|decoration| decoration.kind);
            }
            members.push(Member { ty, offset: Some(offset), decorations: decorations.into() });
        }
        let new = StructBody { members: members.into(), decorations: body.decorations.clone() };
        let ty = match context[ty] {
            _ if new == *body => ty,
            TypeKind::Identified(name) => crate::remap::identified_like(context, context.bytes(name), |_| new.clone()),
            _ => context.intern_type(TypeKind::Struct(new)),
        };
        Ok((ty, open.close()))
    }
}
