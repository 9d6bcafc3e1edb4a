//! Variables and kernel arguments become objects, with what is needed to check the caller's data against them.

use super::builder::{Leaf, Leaves};
use super::state::{Form, Lowering, Operand};
use super::types::Shape;
use crate::Result;
use crate::lanes::*;
use smallvec::smallvec;
use spirula_analysis::globals::{built_in, linkage, storage_of};
use spirula_analysis::layout::explicit::{Stored, is_block};
use spirula_ir::grammar::{EnumKind, decoration, linkage_type, opcode, storage_class};
use spirula_ir::operands::{self, Word};
use spirula_ir::{Attr, Body, Op, Set, Str, Type, grow_stack, limits, names, op, symbols};
use std::rc::Rc;

/// The most descriptors that one array may have.
const DESCRIPTORS: u64 = 1 << 20;

impl Lowering<'_> {
    /// The name that the source gave, if the module has it.
    pub fn source_name(&self, body: &Body, op: Op) -> Option<String> {
        let symbol = body.symbol_name(op).filter(|&name| !self.context.bytes(name).starts_with(b"spirv_var_"));
        let name = body.attr(op, names::DEBUG_NAME).and_then(Attr::as_string).or(symbol)?;
        Some(self.context.text(name).into_owned()).filter(|name| !name.is_empty())
    }

    pub fn pointer_to(&mut self, object: Object) -> Leaves {
        smallvec![self.build.word(object.index() as u32), self.build.word(0)]
    }

    pub fn add_object(&mut self, info: ObjectInfo) -> Leaves {
        let object = self.build.program.objects.push(info);
        self.pointer_to(object)
    }

    /// The value of a symbol: the address of a variable, or a constant.
    pub fn symbol(&mut self, name: Str) -> Result<Rc<Operand>> {
        let (context, module) = (self.context, self.module);
        let Some(op) = self.constants.symbols.get(name) else { return self.refuse("an unknown symbol") };
        if let Some(known) = self.globals.get(&op) {
            return Ok(known.clone());
        }
        self.check_op(module, op, &[])?;
        let ty = symbols::value_type(context, module, op).unwrap_or(Type::NONE);
        // What names itself sees no leaves, and is refused as a misfit.
        self.globals.insert(op, Rc::new(Operand::new(ty, Leaves::new())));
        let operand = grow_stack(|| match (storage_of(context, module, op), self.constants.symbol(op)) {
            (Some(storage), _) => self.global_variable(op, ty, storage),
            (_, Some(constant)) => Ok(Operand::new(ty, self.constant(constant.value, ty)?)),
            _ if module.kind(op).opcode() == Some(opcode::ConstantSampler) => {
                let words = self.words(module, op)?;
                Ok(Operand::new(ty, self.constant_sampler(&words)?))
            }
            _ => self.refuse(format_args!("@{}, a '{}',", context.text(name), module.op_name(context, op))),
        })?;
        Ok(self.globals.entry(op).insert_entry(Rc::new(operand)).get().clone())
    }

    pub fn words(&self, body: &Body, op: Op) -> Result<smallvec::SmallVec<[Word; 8]>> {
        let mut words = smallvec::SmallVec::new();
        operands::walk(self.context, body, op, |word| words.push(word)).map_err(|why| self.error(why))?;
        Ok(words)
    }

    fn global_variable(&mut self, op: Op, ty: Type, storage: u32) -> Result<Operand> {
        let (context, module) = (self.context, self.module);
        let (pointee, initial) = if module.kind(op) == op::GlobalVariable {
            let initial = module.attr(op, names::INITIAL_VALUE).or(module.attr(op, names::INITIALIZER));
            (context.pointee(ty).map(|(pointee, _)| pointee), initial)
        } else {
            let words = self.words(module, op)?;
            let id = |index: usize| if let Some(&Word::Id(id)) = words.get(index) { Some(id) } else { None };
            context.pointee(ty).map_or((id(1).and_then(Attr::as_type), id(2)), |(pointee, _)| (Some(pointee), id(1)))
        };
        let (name, symbol) = (self.source_name(module, op), module.symbol_name(op).map(|name| context.text(name)));
        let symbol = symbol.unwrap_or_default();
        let Some(pointee) = pointee else { return self.refuse(format_args!("@{symbol}, a variable without a type,")) };
        if let Some(kind) =
            built_in(context, module, op).filter(|&kind| !self.is_graphics || super::stages::is_computed(kind))
        {
            return Ok(Operand { form: Form::BuiltIn, ..Operand::new(ty, self.built_in(kind, pointee)?) });
        }
        if linkage(context, module.attrs(op)).is_some_and(|(_, kind)| kind == linkage_type::Import) {
            return self.refuse(format_args!("@{symbol}, a variable that is imported,"));
        }
        let number = |name: Str| module.attr(op, name).and_then(Attr::as_u32);
        let initial = initial.map(|value| self.constant(value, pointee)).transpose()?;
        let leaves = match storage {
            storage_class::Private | storage_class::Workgroup => {
                let pointer = self.variable(storage, pointee, name)?;
                if let Some(initial) = initial {
                    self.in_prologue(|this| this.initialize(&pointer, pointee, storage, &initial))?;
                }
                pointer
            }
            storage_class::Input | storage_class::Output if self.is_graphics => {
                let pointer = self.stage_variable(op, pointee, storage, name)?;
                initial.map_or(Ok(()), |initial| {
                    self.in_prologue(|this| this.store(&pointer, Stored::new(pointee), &initial))
                })?;
                pointer
            }
            storage_class::PushConstant => self.given(Key::PushConstants, pointee, storage, name)?,
            storage_class::CrossWorkgroup | storage_class::UniformConstant if self.is_kernel || initial.is_some() => {
                let bytes = self.initial_bytes(pointee, initial)?;
                self.add_object(ObjectInfo::new(Source::Initialized(bytes), name))
            }
            storage_class::StorageBuffer | storage_class::Uniform | storage_class::UniformConstant => {
                let (set, binding) = (number(names::DESCRIPTOR_SET).unwrap_or(0), number(names::BINDING).unwrap_or(0));
                let first = self.build.program.objects.len();
                let pointer = self.descriptors(set, binding, pointee, storage, name)?;
                self.declare_coherence(op, pointee, first);
                pointer
            }
            _ => {
                let storage = EnumKind::StorageClass.describe(storage);
                return self.refuse(format_args!("@{symbol}, a variable in {storage},"));
            }
        };
        Ok(Operand::new(ty, leaves))
    }

    /// Puts code before the entry point's own, where all lanes are active.
    pub fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.build.program.code, &mut self.prologue);
        self.build.forget();
        let outcome = write(self);
        self.build.forget();
        std::mem::swap(&mut self.build.program.code, &mut self.prologue);
        outcome
    }

    /// Workgroup memory starts as zeros, and that is the only initializer that it can have.
    fn initialize(&mut self, pointer: &[Leaf], ty: Type, storage: u32, initial: &[Leaf]) -> Result<()> {
        if storage == storage_class::Private {
            return self.store(pointer, Stored::new(ty), initial);
        }
        if initial.iter().any(|&leaf| self.build.known(leaf) != Some(0)) {
            return self.refuse("a workgroup variable that does not start as zeros");
        }
        let object = Object::from_index(self.build.known(pointer[0]).unwrap_or(0) as usize);
        self.build.program.objects[object].is_zeroed = true;
        Ok(())
    }

    fn initial_bytes(&mut self, ty: Type, initial: Option<Leaves>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.bounded_bytes(ty, limits::WORKGROUP_BYTES, "a global variable")? as usize];
        let Some(initial) = initial else { return Ok(bytes) };
        for (offset, leaf) in self.stored_leaves(Stored::new(ty), &initial)? {
            let size = self.scalar_bytes(leaf.ty) as usize;
            let Some(bits) = self.build.known(leaf) else { return self.refuse("an initializer that is no constant") };
            bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        Ok(bytes)
    }

    fn bounded_bytes(&mut self, ty: Type, limit: u64, what: &str) -> Result<u32> {
        match self.extent(Stored::new(ty))?.bytes {
            bytes if bytes > limit => Err(self.error(format!("{what} is past the limit of {limit} bytes"))),
            bytes => Ok(bytes as u32),
        }
    }

    /// A new variable of an invocation or a workgroup.
    pub fn variable(&mut self, storage: u32, ty: Type, name: Option<String>) -> Result<Leaves> {
        let source = if storage == storage_class::Workgroup {
            Source::Workgroup(self.bounded_bytes(ty, limits::WORKGROUP_BYTES, "a workgroup variable")?)
        } else {
            self.private_bytes = self.private_bytes.saturating_add(self.extent(Stored::new(ty))?.bytes);
            if self.private_bytes > limits::INVOCATION_BYTES {
                let limit = limits::INVOCATION_BYTES;
                return Err(self.error(format!("the variables of an invocation are past the limit of {limit} bytes")));
            }
            Source::Private(self.extent(Stored::new(ty))?.bytes as u32)
        };
        let info = ObjectInfo { stride: self.last_stride(ty)?, ..ObjectInfo::new(source, name) };
        let (Source::Workgroup(bytes), true) = (&info.source, self.context.struct_body(ty).is_some_and(is_block))
        else {
            return Ok(self.add_object(info));
        };
        let (bytes, objects) = (*bytes, &mut self.build.program.objects);
        let shared = *self.shared_blocks.get_or_insert_with(|| objects.push(info));
        if let Source::Workgroup(size) = &mut objects[shared].source {
            *size = bytes.max(*size);
        }
        Ok(self.pointer_to(shared))
    }

    fn last_stride(&mut self, ty: Type) -> Result<Option<u32>> {
        let last = self.context.struct_body(ty).and_then(|body| body.members.last());
        let stored = last.map_or(Stored::new(ty), Stored::of_member);
        let Shape::Sequence(element, _) = self.shape(stored.ty)? else { return Ok(None) };
        Ok(self.stride(stored, element)?.try_into().ok().filter(|&stride| stride > 0))
    }

    /// The element of an array of descriptors, if the type is one in this storage class.
    pub fn descriptor_in(&self, ty: Type, storage: u32) -> Result<Option<(Type, Option<u64>)>> {
        let Shape::Sequence(element, count) = self.shape(ty)? else { return Ok(None) };
        let is_descriptor = match storage {
            storage_class::UniformConstant => matches!(self.shape(element)?, Shape::Handle(_)),
            storage_class::StorageBuffer | storage_class::Uniform => {
                self.context.struct_body(element).is_some_and(is_block)
            }
            _ => false,
        };
        Ok(is_descriptor.then_some((element, count)))
    }

    /// The objects of an array of descriptors follow each other. A pointer to it has their number as its offset.
    fn descriptors(&mut self, set: u32, binding: u32, ty: Type, storage: u32, name: Option<String>) -> Result<Leaves> {
        let key = |index: u32| Key::Binding { set, binding, index };
        let Some((element, count)) = self.descriptor_in(ty, storage)? else {
            return self.given(key(0), ty, storage, name);
        };
        let count = count.unwrap_or_else(|| self.request.descriptor_count(set, binding).max(1));
        if count > DESCRIPTORS {
            return Err(self.error(format!("an array of descriptors is past the limit of {DESCRIPTORS}")));
        }
        let mut info = self.describe_given(key(0), element, storage, name)?;
        let first = self.build.program.objects.len() as u32;
        for index in 0..count as u32 {
            if let Source::Given(own, _) = &mut info.source {
                *own = key(index);
            }
            let is_required = index == 0 && self.request.descriptor_count(set, binding) == 0;
            self.build.program.objects.push(ObjectInfo { is_required, ..info.clone() });
        }
        Ok(smallvec![self.build.word(first), self.build.word(count as u32)])
    }

    fn given(&mut self, key: Key, ty: Type, storage: u32, name: Option<String>) -> Result<Leaves> {
        let info = self.describe_given(key, ty, storage, name)?;
        Ok(self.add_object(info))
    }

    fn describe_given(&mut self, key: Key, ty: Type, storage: u32, name: Option<String>) -> Result<ObjectInfo> {
        if self.is_made_up(ty) {
            return Ok(self.made_up_handle(key, name));
        }
        if self.interface.is_some() {
            self.describe_block(key.clone(), ty)?;
        }
        let body = self.context.struct_body(ty);
        let role = match (self.shape(ty)?, storage) {
            (Shape::Handle(_), _) if self.tensor_type(ty)?.is_some() => Role::Tensor,
            (Shape::Handle(_), _) => self.image_type(ty)?.map_or(Role::Sampler, Role::Image),
            (_, storage_class::StorageBuffer) => Role::Buffer,
            _ if body.is_some_and(|body| body.has(decoration::BufferBlock)) => Role::Buffer,
            _ => Role::Parameters,
        };
        let block = self.type_names.get(&ty).and_then(|&op| self.module.attr(op, names::NAME)?.as_string());
        let is_anonymous = name.is_none();
        let name = name.or(block.map(|name| self.context.text(name).into_owned()));
        let mut info = ObjectInfo { is_anonymous, ..ObjectInfo::new(Source::Given(key, role), name) };
        self.describe_tensor(ty, &mut info)?;
        if matches!(role, Role::Buffer | Role::Parameters) {
            info.least_bytes = self.extent(Stored::new(ty))?.bytes.min(u32::MAX.into()) as u32;
            info.stride = self.last_stride(ty)?;
            self.add_members(Stored::new(ty), 0, None, role == Role::Parameters, &mut info.members)?;
            self.add_scalars(ty, &mut Set::default(), &mut info.scalars)?;
        }
        Ok(info)
    }

    fn add_scalars(&self, ty: Type, seen: &mut Set<Type>, scalars: &mut Vec<Scalar>) -> Result<()> {
        match self.shape(ty)? {
            _ if !seen.insert(ty) => {}
            Shape::Scalar(scalar) if !scalars.contains(&scalar) => scalars.push(scalar),
            Shape::Pointer(_) => scalars.push(I64),
            Shape::Sequence(element, _) => grow_stack(|| self.add_scalars(element, seen, scalars))?,
            _ => {
                for member in self.context.struct_body(ty).iter().flat_map(|body| &body.members) {
                    grow_stack(|| self.add_scalars(member.ty, seen, scalars))?;
                }
            }
        }
        Ok(())
    }

    fn add_members(
        &mut self,
        stored: Stored,
        offset: u64,
        name: Option<String>,
        has_fields: bool,
        members: &mut Vec<Member>,
    ) -> Result<()> {
        let (context, module, start) = (self.context, self.module, offset.min(OUTSIDE.into()) as u32);
        let is_opened =
            |_: &_| members.len() < limits::REFLECTED_MEMBERS && (has_fields || members.is_empty() && name.is_none());
        let Some(body) = context.struct_body(stored.ty).filter(is_opened) else {
            let parts = if has_fields { self.parts(stored).unwrap_or_default() } else { Vec::new() };
            let field = |part: &super::types::Part| Field {
                offset: start.saturating_add(part.offset),
                scalar: part.scalar.unwrap_or(I64),
            };
            members.push(Member { name, offset: start, fields: parts.iter().map(field).collect() });
            return Ok(());
        };
        let list = self.type_names.get(&stored.ty).and_then(|&op| context.items(module.attr(op, names::MEMBERS)?));
        for index in 0..body.members.len() {
            let own = list.and_then(|list| list.get(index)?.as_string()).map(|own| context.text(own));
            let own = own.map(|own| name.as_ref().map_or(own.to_string(), |outer| format!("{outer}.{own}")));
            let (inner, start, _) = self.member(stored.ty, index as u64)?;
            grow_stack(|| self.add_members(inner, offset.saturating_add(start), own, has_fields, members))?;
        }
        Ok(())
    }

    /// An argument of an OpenCL kernel.
    pub fn argument(&mut self, index: u32, ty: Type, name: Option<String>) -> Result<Operand> {
        let key = Key::Argument(index);
        let plain = |role| ObjectInfo::new(Source::Given(key.clone(), role), name.clone());
        let leaves = match (self.shape(ty)?, self.context.pointee(ty)) {
            // A struct that is passed by value.
            (Shape::Pointer(_), Some((pointee, storage_class::Function))) => {
                let given = self.given(key, pointee, storage_class::PushConstant, name.clone())?;
                let (value, copy) =
                    (self.load(&given, Stored::new(pointee))?, self.variable(storage_class::Function, pointee, name)?);
                self.store(&copy, Stored::new(pointee), &value)?;
                copy
            }
            (Shape::Pointer(storage_class::Workgroup), _) => self.add_object(plain(Role::Local)),
            (Shape::Pointer(_), pointee) => {
                let mut info = plain(Role::Buffer);
                pointee
                    .map_or(Ok(()), |(pointee, _)| self.add_scalars(pointee, &mut Set::default(), &mut info.scalars))?;
                // Compilers give an integer type to a pointer whose type they have lost.
                if info.scalars.iter().any(|scalar| matches!(scalar, Scalar::Int(_))) {
                    info.scalars.clear();
                }
                self.add_object(info)
            }
            (Shape::Handle(count), _) => {
                smallvec![self.given(key, ty, storage_class::UniformConstant, name)?[0]; count as usize]
            }
            _ => {
                let given = self.given(key, ty, storage_class::PushConstant, name)?;
                self.load(&given, Stored::new(ty))?
            }
        };
        Ok(Operand::new(ty, leaves))
    }
}
