//! Vulkan's layout rules: std140 for uniform buffers, std430 for the rest. Offsets and strides that are given stay.

use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Attr, Context, Decoration, Map, Member, StructBody, Type, TypeKind, grow_stack};

#[derive(Clone, Copy)]
struct Laid {
    ty: Type,
    /// `None` if it is not known before run time, or does not fit a literal.
    size: Option<u32>,
    alignment: u32,
    /// The stride of the matrix that this is, or is an array of.
    matrix_stride: Option<u32>,
}

/// What a member's surroundings and decorations say about it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rules {
    /// Arrays, structs and the columns of matrices are aligned to at least this.
    least: u32,
    is_row_major: bool,
    matrix_stride: Option<u32>,
}

pub struct Layouts<'a> {
    context: &'a Context,
    /// An error while the type is being laid out, which ends a cycle.
    known: Map<(Type, Rules), Result<Laid, &'static str>>,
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
        let is_block =
            |body: &&StructBody| !is_array || body.has(decoration::Block) || body.has(decoration::BufferBlock);
        let is_bare = |body: &&StructBody| body.members.first().is_some_and(|first| first.offset.is_none());
        let Some(body) = context.struct_body(block).filter(is_block).filter(is_bare) else { return Ok(pointer) };
        let least = if storage == storage_class::Uniform && !body.has(decoration::BufferBlock) { 16 } else { 1 };
        let element = self.lay_out(block, Rules { least, is_row_major: false, matrix_stride: None })?.ty;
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

    fn lay_out(&mut self, ty: Type, rules: Rules) -> Result<Laid, &'static str> {
        if let Some(&laid) = self.known.get(&(ty, rules)) {
            return laid;
        }
        self.known.insert((ty, rules), Err("a type contains itself"));
        let laid = self.lay_out_anew(ty, rules);
        self.known.insert((ty, rules), laid);
        laid
    }

    fn lay_out_anew(&mut self, ty: Type, rules: Rules) -> Result<Laid, &'static str> {
        let context = self.context;
        let scalar = context.element_bytes(context.scalar_of(ty)) as u32;
        let plain = |size: u32, alignment: u32| Laid { ty, size: Some(size), alignment, matrix_stride: None };
        let laid = match context[ty].clone() {
            TypeKind::Int { .. } | TypeKind::Float(_) => plain(scalar, scalar),
            TypeKind::Vector { count, .. } => plain(scalar * count, scalar * count.next_power_of_two()),
            TypeKind::Pointer { storage: storage_class::PhysicalStorageBuffer, .. } => plain(8, 8),
            TypeKind::Matrix { column, count } => {
                let rows = context.element_count(column).unwrap_or(1) as u32;
                let (lines, length) = if rules.is_row_major { (rows, count) } else { (count, rows) };
                let alignment = (scalar * length.next_power_of_two()).max(rules.least);
                let stride = rules.matrix_stride.unwrap_or(alignment);
                Laid { ty, size: stride.checked_mul(lines), alignment, matrix_stride: Some(stride) }
            }
            TypeKind::Array { element, length, stride, extra } => {
                let (laid, stride) = self.element(element, stride, rules)?;
                let size = context.element_count(ty).and_then(|count| u32::try_from(count).ok()?.checked_mul(stride));
                Laid {
                    ty: context.intern_type(TypeKind::Array { element: laid.ty, length, stride, extra }),
                    size,
                    ..laid
                }
            }
            TypeKind::RuntimeArray { element, stride, extra } => {
                let (laid, stride) = self.element(element, stride, rules)?;
                Laid {
                    ty: context.intern_type(TypeKind::RuntimeArray { element: laid.ty, stride, extra }),
                    size: None,
                    ..laid
                }
            }
            _ => {
                let body = context.struct_body(ty).ok_or("it holds a type that has no size in memory")?;
                grow_stack(|| self.structure(ty, body, rules.least))?
            }
        };
        Ok(laid)
    }

    /// An array's element, with the array's alignment, and the stride.
    fn element(&mut self, element: Type, given: u32, rules: Rules) -> Result<(Laid, u32), &'static str> {
        let laid = grow_stack(|| self.lay_out(element, rules))?;
        let alignment = laid.alignment.max(rules.least);
        let natural = laid.size.and_then(|size| size.checked_next_multiple_of(alignment));
        let stride =
            Some(given).filter(|&given| given != 0).or(natural).ok_or("the size of an array's element is not known")?;
        Ok((Laid { alignment, ..laid }, stride))
    }

    fn structure(&mut self, ty: Type, body: &StructBody, least: u32) -> Result<Laid, &'static str> {
        let context = self.context;
        let (mut members, mut end, mut alignment) = (Vec::new(), Some(0u32), least);
        for member in &body.members {
            let find = |kind: u32| member.decorations.iter().find(|found| found.kind == kind);
            let matrix_stride = find(decoration::MatrixStride).and_then(|found| found.value?.as_u32());
            let is_row_major = find(decoration::RowMajor).is_some();
            let laid = self.lay_out(member.ty, Rules { least, is_row_major, matrix_stride })?;
            let natural = end.and_then(|end| end.checked_next_multiple_of(laid.alignment));
            let offset =
                member.offset.or(natural).ok_or("a member follows one whose size is not known, or is too large")?;
            let mut decorations = member.decorations.to_vec();
            if let Some(stride) = laid.matrix_stride {
                let is_ordered = is_row_major || find(decoration::ColMajor).is_some();
                decorations.extend((!is_ordered).then_some(Decoration { kind: decoration::ColMajor, value: None }));
                let stride = Decoration { kind: decoration::MatrixStride, value: Some(Attr::i64(stride)) };
                decorations.extend(matrix_stride.is_none().then_some(stride));
                decorations.sort_by_key(|decoration| decoration.kind);
            }
            end = laid.size.and_then(|size| Some(offset.checked_add(size)?.max(end?)));
            alignment = alignment.max(laid.alignment);
            members.push(Member { ty: laid.ty, offset: Some(offset), decorations: decorations.into() });
        }
        let new = StructBody { members: members.into(), decorations: body.decorations.clone() };
        let ty = match context[ty] {
            _ if new == *body => ty,
            TypeKind::Identified(name) => crate::remap::identified_like(context, context.bytes(name), |_| new.clone()),
            _ => context.intern_type(TypeKind::Struct(new)),
        };
        Ok(Laid {
            ty,
            size: end.and_then(|end| end.checked_next_multiple_of(alignment)),
            alignment,
            matrix_stride: None,
        })
    }
}
