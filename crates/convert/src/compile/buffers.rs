//! The memory that a kernel uses: its arguments, its allocations and the globals of its module.
//!
//! Each is an array of scalars. The vectors of a memref lie in it one after the other, with no padding.

use super::lowering::{Buffer, Lowering, Parts, Variable};
use super::views::View;
use crate::emit::Emit;
use crate::passes::storage_class_of;
use spirula_ir::builtin::shaped::MemRef;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::grammar::{capability, decoration, storage_class};
use spirula_ir::{
    Attr, Container, Decoration, Enumeration, Member, NamedAttr, OpKind, OpView, Record, Signedness, StructBody, Type,
    TypeKind, Value, memref, names, op,
};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

fn storage_capability(width: u32) -> Option<u32> {
    match width {
        8 => Some(capability::StorageBuffer8BitAccess),
        16 => Some(capability::StorageBuffer16BitAccess),
        _ => None,
    }
}

impl<'a> Lowering<'a, '_> {
    /// Workgroup, Function, or else StorageBuffer.
    pub fn storage_of(&self, space: Option<Attr>) -> Rewritten<u32> {
        let named = space
            .and_then(|space| space.as_case(Enumeration::AddressSpace))
            .map(|case| Enumeration::AddressSpace.def().name_of(case));
        Ok(match (named, storage_class_of(self.context, space, false)) {
            (Some("workgroup"), _) | (_, Some(storage_class::Workgroup)) => storage_class::Workgroup,
            (Some("private"), _) | (_, Some(storage_class::Private | storage_class::Function)) => {
                storage_class::Function
            }
            (Some(_), _)
            | (
                _,
                Some(
                    storage_class::StorageBuffer
                    | storage_class::Generic
                    | storage_class::Uniform
                    | storage_class::CrossWorkgroup,
                ),
            ) => storage_class::StorageBuffer,
            _ => return refuse("a memref must be in global, workgroup or private memory", &[]),
        })
    }

    /// A struct that Vulkan binds, with members of one type.
    fn block(&self, ty: Type, count: usize) -> Type {
        let members =
            (0..count as u32).map(|index| Member { ty, offset: Some(4 * index), decorations: Box::new([]) }).collect();
        self.context.intern_type(TypeKind::Struct(StructBody {
            members,
            decorations: Box::new([Decoration { kind: decoration::Block, value: None }]),
        }))
    }

    fn global(&mut self, role: String, ty: Type, storage: u32, attrs: &[NamedAttr]) -> Value {
        let ty = self.context.pointer_type(ty, storage);
        let pointer = self.hoisted(|this| this.out.build(op::AddressOf, &[], ty));
        let (address, attrs) = (
            self.out.body.defining_op(pointer).expect("it was just built"),
            [attrs, &[NamedAttr::new(names::TYPE, Attr::of_type(ty))]].concat(),
        );
        self.variables.push(Variable { address, role, attrs });
        pointer
    }

    /// The global variables. What is written before a barrier must be seen after it, which a buffer has to ask for.
    pub fn finish_variables(&mut self) -> Vec<Variable> {
        let mut variables = std::mem::take(&mut self.variables);
        let is_shared = |buffer: &&Buffer| buffer.is_written && buffer.storage == storage_class::StorageBuffer;
        let shared: spirula_ir::Set<_> =
            self.buffers.iter().filter(is_shared).map(|buffer| self.out.body.defining_op(buffer.pointer)).collect();
        for variable in variables
            .iter_mut()
            .filter(|it| self.has_barrier && !self.setting.has_vulkan_model && shared.contains(&Some(it.address)))
        {
            variable.attrs.push(NamedAttr::new(self.context.string("coherent"), Attr::UNIT));
        }
        variables
    }

    /// Vulkan wants these for narrow data in buffers, even where a capability to compute with it would do for SPIR-V.
    pub fn storage_capabilities(&self) -> Vec<u32> {
        let in_buffers = self.buffers.iter().filter(|buffer| buffer.storage == storage_class::StorageBuffer);
        in_buffers.filter_map(|buffer| storage_capability(self.width(buffer.stored))).collect()
    }

    /// The type of the next buffer's elements, and the width of its scalars if several share one.
    fn stored_as(&mut self, scalar: Type, storage: u32) -> Rewritten<(Type, Option<u32>)> {
        let (native, in_words) = (self.native(scalar)?, self.setting.marks.in_words.contains(&self.buffers.len()));
        let (width, word) = (
            if scalar == Type::I1 { 8 } else { self.width(scalar) },
            if self.width(native) > 32 { Type::I64 } else { Type::I32 },
        );
        let has_room = storage_capability(width).is_some_and(|capability| self.has(capability));
        Ok(match width {
            _ if storage != storage_class::StorageBuffer || matches!(width, 32 | 64) => {
                (if in_words { word } else { native }, None)
            }
            8 | 16 if has_room && !in_words => {
                (if scalar == Type::F16 { scalar } else { self.context.int_type(width, Signedness::Signless) }, None)
            }
            2 | 4 | 8 | 16 => (Type::I32, Some(width)),
            _ => return refuse("{} has no layout in a buffer", &[scalar]),
        })
    }

    fn add_buffer(
        &mut self,
        pointer: Value,
        storage: u32,
        scalar: Type,
        (stored, packed_width): (Type, Option<u32>),
    ) -> Value {
        self.buffers.push(Buffer { pointer, storage, scalar, stored, packed_width, is_written: false });
        self.index(self.buffers.len() as i64 - 1)
    }

    /// How many scalars lie from the start of its buffer to the end of a memref, if that is static.
    fn extent(&self, memref: MemRef<'_>, lanes: usize) -> Rewritten<Option<u32>> {
        let layout = memref
            .strides(self.context)
            .ok_or(Refusal::NoPattern)
            .or_else(|_| refuse("its layout must be strided", &[]))?;
        let (shape, mut last) = (memref.shape.unwrap_or_default(), i128::from(layout.offset));
        if shape.iter().chain(&layout.strides).chain([&layout.offset]).any(|&number| number < 0) {
            return Ok(None);
        }
        shape.iter().zip(&layout.strides).for_each(|(&size, &stride)| {
            last = last.saturating_add(i128::from((size - 1).max(0)) * i128::from(stride))
        });
        match i32::try_from(last.saturating_add(1).saturating_mul(lanes as i128)) {
            Ok(count) => Ok(Some(count as u32)),
            Err(_) => refuse("a memref has more elements than an index of 32 bits can reach", &[]),
        }
    }

    fn ranked(&self, ty: Type) -> Rewritten<MemRef<'a>> {
        self.context
            .memref(ty)
            .filter(|memref| memref.shape.is_some())
            .map_or_else(|| refuse("the rank of {} must be known", &[ty]), Ok)
    }

    /// Makes a storage buffer of each argument, and a push constant of each dynamic size but the outermost.
    pub fn bind_arguments(&mut self, inputs: &[Type], dictionaries: &[Attr]) -> Rewritten<Vec<Parts>> {
        let context = self.context;
        let inner_sizes = inputs.iter().filter_map(|&ty| context.memref(ty)?.shape?.get(1..)).flatten();
        let count = inner_sizes.filter(|&&size| size == Type::DYNAMIC).count();
        let block = (count > 0)
            .then(|| self.global("sizes".into(), self.block(Type::I32, count), storage_class::PushConstant, &[]));
        let read = |member: usize| {
            let member = self.index(member as i64);
            let pointer = self.access(block.expect("it has members"), &[member]);
            self.load(pointer, &[])
        };
        let mut pushed = (0..count).map(read).collect::<Vec<_>>().into_iter();
        let bind = |(index, &ty): (usize, &Type)| {
            let abi = dictionaries
                .get(index)
                .and_then(|&it| NamedAttr::find(context.entries(it)?, names::SPIRV_INTERFACE_VAR_ABI));
            let given = |field: usize| context.fields(abi?, Record::InterfaceVarAbi)?[field]?.as_u32();
            let place =
                [(names::DESCRIPTOR_SET, given(0).unwrap_or(0)), (names::BINDING, given(1).unwrap_or(index as u32))];
            let place = place.map(|(name, number)| NamedAttr::new(name, Attr::i32(number)));
            if context.memref(ty).is_some() {
                return self.bind(index, self.ranked(ty)?, &place, &mut pushed).map(View::into_parts);
            }
            let view = self.bind(
                index,
                MemRef { element: ty, shape: Some(&[]), layout: None, space: None },
                &place,
                &mut pushed,
            )?;
            self.load_element(&view, &[])
        };
        inputs.iter().enumerate().map(bind).collect()
    }

    fn bind(
        &mut self,
        index: usize,
        memref: MemRef<'_>,
        place: &[NamedAttr],
        pushed: &mut dyn Iterator<Item = Value>,
    ) -> Rewritten<View> {
        let ((scalar, lanes), storage) = (self.lanes_of(memref.element)?, storage_class::StorageBuffer);
        if self.storage_of(memref.space)? != storage {
            return refuse(format!("argument {index} must be in global memory"), &[]);
        }
        let layout @ (stored, packed_width) = self.stored_as(scalar, storage)?;
        let (stride, per_word) = (self.width(stored) / 8, packed_width.map_or(1, |width| 32 / width));
        let array = match self.extent(memref, lanes)? {
            Some(count) => self.context.array_type(stored, count.div_ceil(per_word), stride),
            None => self.context.intern_type(TypeKind::RuntimeArray { element: stored, stride, extra: None }),
        };
        let pointer = self.global(format!("arg_{index}"), self.block(array, 1), storage, place);
        let (buffer, shape) = (self.add_buffer(pointer, storage, scalar, layout), memref.shape.unwrap_or_default());
        let size = |(dimension, &size): (usize, &i64)| match size {
            Type::DYNAMIC if dimension > 0 => pushed.next().expect("each was counted"),
            _ => self.index(size.max(0)),
        };
        let sizes = shape.iter().enumerate().map(size).collect();
        let mut view = self.laid_out(buffer, memref, sizes)?;
        if shape.first() == Some(&Type::DYNAMIC) {
            let length = OpKind::named(b"spirv.ArrayLength").expect("the grammar has it");
            let words = self.out.build_with(
                length,
                &[pointer],
                &[NamedAttr::new(self.context.string("array_member"), Attr::i32(0))],
                Type::I32,
            );
            let [per_word, lanes, one] = [per_word.into(), lanes as i64, 1].map(|number| self.index(number));
            let scalars = self.multiply(words, per_word);
            let mut elements = self.folded(op::UDiv, scalars, lanes);
            if memref.layout.is_some() {
                // The last row needs room for its own elements, but not for the gap after them.
                let mut last: Vec<_> = view.sizes.iter().map(|&size| self.folded(op::ISub, size, one)).collect();
                last[0] = self.index(0);
                let (first_end, room) = (self.place_of(&view, &last), self.add(elements, view.strides[0]));
                let first_end = self.add(first_end, one);
                elements = self
                    .calculate([room, first_end], |[room, end]| [room.with(op::GLUMax, end).with(op::ISub, end)])[0];
            }
            let row = if self.known(view.strides[0]) > Some(0) {
                view.strides[0]
            } else {
                self.apply(op::GLUMax, &[view.strides[0], one])
            };
            view.sizes[0] = self.folded(op::UDiv, elements, row);
        }
        Ok(view)
    }

    /// The view of a whole buffer. What its type leaves open about the layout is row-major, from the start.
    fn laid_out(&mut self, buffer: Value, memref: MemRef<'_>, sizes: Vec<Value>) -> Rewritten<View> {
        let layout = memref.strides(self.context).ok_or(Refusal::NoPattern)?;
        let (mut strides, mut span) = (sizes.clone(), self.index(1));
        for dimension in (0..sizes.len()).rev() {
            strides[dimension] =
                if layout.strides[dimension] == Type::DYNAMIC { span } else { self.index(layout.strides[dimension]) };
            span = self.multiply(strides[dimension], sizes[dimension]);
        }
        Ok(View {
            buffer,
            offset: self.index(layout.offset.max(0)),
            sizes,
            strides,
            element: memref.element,
            storage: self.storage_of(memref.space)?,
        })
    }

    /// Memory for a memref, which each invocation has for itself unless it is the workgroup's.
    pub fn allocate(&mut self, ty: Type, is_shared: bool) -> Rewritten<Parts> {
        self.allocate_with(ty, is_shared, None)
    }

    fn allocate_with(&mut self, ty: Type, is_shared: bool, content: Option<Attr>) -> Rewritten<Parts> {
        let memref = self.ranked(ty)?;
        let (scalar, lanes) = self.lanes_of(memref.element)?;
        let Some(count) = self.extent(memref, lanes)? else {
            return refuse("a GPU has no heap, so the size of {} must be static", &[ty]);
        };
        let is_shared = is_shared || self.storage_of(memref.space)? == storage_class::Workgroup;
        let storage = if is_shared { storage_class::Workgroup } else { storage_class::Function };
        let layout @ (stored, _) = self.stored_as(scalar, storage)?;
        let array = self.context.array_type(stored, count, 0);
        let pointer = match content {
            _ if is_shared => self.global("shared".into(), array, storage, &[]),
            None => self.hoisted(|this| this.variable(array)),
            Some(content) => {
                self.spend(count as usize)?;
                let bits = self.constant_bits(Some(content), count as usize)?;
                let widen = |bits| {
                    crate::patterns::constants::retyped(self.context, bits, scalar, stored)
                        .filter(|_| scalar == Type::INDEX || is_float(self.context, scalar))
                        .unwrap_or(bits)
                };
                let table = self.context.dense_from_bits(
                    self.context.shaped_type(Container::Tensor, stored, &[count.into()]),
                    bits.into_iter().map(widen),
                );
                let table = self.constant(table, array);
                let variable = self.hoisted(|this| this.variable(array));
                self.out.body.set_operands(self.out.body.defining_op(variable).expect("it was just built"), &[table]);
                variable
            }
        };
        let buffer = self.add_buffer(pointer, storage, scalar, layout);
        self.mixes_spaces |= self.storage_of(memref.space)? != storage;
        let sizes = memref.shape.unwrap_or_default().iter().map(|&size| self.index(size)).collect();
        self.laid_out(buffer, memref, sizes).map(View::into_parts)
    }

    pub fn get_global(&mut self, op: &OpView<'a>) -> Rewritten<Parts> {
        let (module, name) =
            (self.setting.module, op.attr(names::NAME).and_then(Attr::as_symbol).ok_or(Refusal::NoPattern)?);
        if let Some(known) = self.globals.get(&name) {
            return Ok(known.clone());
        }
        let global = self.setting.symbols.get(name).ok_or(Refusal::NoPattern)?;
        let content = module.attr(global, names::INITIAL_VALUE).filter(|&content| content != Attr::UNIT);
        let parts = match self.storage_of(self.ranked(op.result)?.space)? {
            storage_class::Workgroup if content.is_none() => self.allocate(op.result, true)?,
            storage_class::Function => self.allocate_with(op.result, false, content)?,
            storage_class::StorageBuffer
                if content.is_some() && module.attr(global, memref::attributes::CONSTANT).is_some() =>
            {
                self.allocate_with(op.result, false, content)?
            }
            _ => return refuse("a global must be a constant, or private, or uninitialized workgroup memory", &[]),
        };
        Ok(self.globals.entry(name).or_insert(parts).clone())
    }
}
