//! Variables, loads, stores and copies.

use super::{as_i32, require};
use crate::parser::{OpState, Parser, Result, Use};
use crate::printer::Printer;
use smallvec::SmallVec;
use spirula_grammar::{EnumKind, memory_access};
use spirula_ir::{Attr, Context, Op, Str, Type, TypeKind, Value, names};

/// The attributes of one memory access: its mask and its alignment.
const ACCESS: [Str; 2] = [names::MEMORY_ACCESS, names::ALIGNMENT];
const SOURCE_ACCESS: [Str; 2] = [names::SOURCE_MEMORY_ACCESS, names::SOURCE_ALIGNMENT];

/// The attributes that have been printed in a place of their own.
type Placed = SmallVec<[Str; 6]>;

/// The pointee and the storage class of a pointer that they describe in full.
#[inline]
fn plain_pointer(context: &Context, ty: Type) -> Option<(Type, u32)> {
    match context[ty] {
        TypeKind::Pointer { pointee, storage, stride: 0, extra: None } => Some((pointee, storage)),
        _ => None,
    }
}

impl Parser<'_> {
    fn variable_decorations(&mut self, state: &mut OpState) -> Result {
        if self.eat_token("bind") {
            let (set, (), binding) =
                self.within(b"()", |this| Ok((this.i32_attr()?, this.expect(b',')?, this.i32_attr()?)))?;
            state.set(names::DESCRIPTOR_SET, set);
            state.set(names::BINDING, binding);
        }
        if self.eat_token("built_in") {
            state.set(names::BUILT_IN, Attr::string(self.within(b"()", Self::interned_string)?));
        }
        self.optional_attrs(state)
    }

    /// `: type`, where that is a pointer, with its pointee and storage class.
    fn variable_type(&mut self) -> Result<(Type, (Type, u32))> {
        let ((), position, ty) = (self.expect(b':')?, self.position, self.ty()?);
        match self.context.pointee(ty) {
            Some(parts) => Ok((ty, parts)),
            None => self.fail_at(position, format!("a variable's type is a pointer, not '{}'", self.describe(ty))),
        }
    }

    pub(super) fn variable(&mut self, state: &mut OpState) -> Result {
        let initializer = if self.eat_token("init") { Some(self.within(b"()", Self::operand)?) } else { None };
        self.variable_decorations(state)?;
        let (ty, (pointee, storage)) = self.variable_type()?;
        if let Some(initializer) = initializer {
            state.operands.push(self.resolve(initializer, pointee)?);
        }
        state.set(names::STORAGE_CLASS, Attr::enumerant(EnumKind::StorageClass, storage));
        state.results.push(ty);
        Ok(())
    }

    pub(super) fn global_variable(&mut self, state: &mut OpState) -> Result {
        self.symbol_name(state)?;
        if self.eat_token("initializer") {
            state.set(names::INITIALIZER, self.within(b"()", Self::symbol_attr)?);
        }
        self.variable_decorations(state)?;
        state.set(names::TYPE, Attr::of_type(self.variable_type()?.0));
        Ok(())
    }

    /// `"Storage" %pointer`
    #[inline]
    fn pointer(&mut self) -> Result<(u32, Use)> {
        Ok((self.quoted_enumerant(EnumKind::StorageClass)?, self.operand()?))
    }

    #[inline]
    fn add_pointer(&mut self, state: &mut OpState, (storage, pointer): (u32, Use), pointee: Type) -> Result {
        let is_right =
            |&value: &Value| plain_pointer(self.context, self.body.type_of(value)) == Some((pointee, storage));
        let value = match self.defined(pointer).filter(is_right) {
            Some(value) => value,
            None => self.resolve(pointer, self.context.pointer_type(pointee, storage))?,
        };
        state.operands.push(value);
        Ok(())
    }

    /// `["Aligned", 4]`, if it is there.
    #[inline]
    fn access(&mut self, state: &mut OpState, [mask_name, alignment_name]: [Str; 2]) -> Result {
        if !self.eat(b'[') {
            return Ok(());
        }
        let mask = self.quoted_enumerant(EnumKind::MemoryAccess)?;
        state.set(mask_name, Attr::enumerant(EnumKind::MemoryAccess, mask));
        if mask & memory_access::Aligned != 0 {
            self.expect(b',')?;
            state.set(alignment_name, self.i32_attr()?);
        }
        self.expect(b']')
    }

    pub(super) fn load(&mut self, state: &mut OpState) -> Result {
        let pointer = self.pointer()?;
        self.access(state, ACCESS)?;
        self.optional_attrs(state)?;
        let ty = self.colon_type()?;
        state.results.push(ty);
        self.add_pointer(state, pointer, ty)
    }

    pub(super) fn store(&mut self, state: &mut OpState) -> Result {
        let (pointer, (), value) = (self.pointer()?, self.expect(b',')?, self.operand()?);
        self.access(state, ACCESS)?;
        let ty = self.colon_type()?;
        self.add_pointer(state, pointer, ty)?;
        state.operands.push(self.resolve(value, ty)?);
        self.optional_attrs(state)
    }

    pub(super) fn copy_memory(&mut self, state: &mut OpState) -> Result {
        let (target, (), source) = (self.pointer()?, self.expect(b',')?, self.pointer()?);
        self.access(state, ACCESS)?;
        if self.eat(b',') {
            self.access(state, SOURCE_ACCESS)?;
        }
        // MLIR prints the attributes before the type, and reads them after it.
        self.optional_attrs(state)?;
        let ty = self.colon_type()?;
        self.optional_attrs(state)?;
        self.add_pointer(state, target, ty)?;
        self.add_pointer(state, source, ty)
    }

    /// MLIR reads a storage class here, and prints none.
    pub(super) fn block_write(&mut self, state: &mut OpState) -> Result {
        let storage = if self.peek() == b'%' { None } else { Some(self.quoted_enumerant(EnumKind::StorageClass)?) };
        let (pointer, (), value, ty) = (self.operand()?, self.expect(b',')?, self.operand()?, self.colon_type()?);
        match (storage, self.defined(pointer)) {
            (Some(storage), _) => self.add_pointer(state, (storage, pointer), self.context.scalar_of(ty))?,
            (None, Some(pointer)) => state.operands.push(pointer),
            (None, None) => {
                return self.fail_at(pointer.position(), "a pointer that is not defined yet needs its storage class");
            }
        }
        state.operands.push(self.resolve(value, ty)?);
        Ok(())
    }
}

impl Printer<'_> {
    fn variable_decorations(&mut self, op: Op, mut placed: Placed) -> &mut Self {
        let number = |name| self.body.attr(op, name).and_then(as_i32);
        if let Some((set, binding)) = number(names::DESCRIPTOR_SET).zip(number(names::BINDING)) {
            self.put(" bind(").number(set as i32).put(", ").number(binding as i32).put(")");
            placed.extend([names::DESCRIPTOR_SET, names::BINDING]);
        }
        if let Some(name) = self.body.attr(op, names::BUILT_IN).and_then(Attr::as_string) {
            self.put(" built_in(").string(name).put(")");
            placed.push(names::BUILT_IN);
        }
        self.attrs_except(op, &placed)
    }

    pub(super) fn variable(&mut self, op: Op) -> Option<()> {
        let ty = self.body.result_type(op).filter(|_| self.body.results(op).len() == 1)?;
        let (pointee, storage) = self.context.pointee(ty)?;
        require(self.enum_attr(op, names::STORAGE_CLASS, EnumKind::StorageClass) == Some(storage))?;
        match *self.body.operands(op) {
            [] => &mut *self,
            [initializer] if self.body.type_of(initializer) == pointee => {
                self.put(" init(").value(initializer).put(")")
            }
            _ => return None,
        };
        self.variable_decorations(op, Placed::from_slice(&[names::STORAGE_CLASS])).put(" : ").ty(ty);
        Some(())
    }

    pub(super) fn global_variable(&mut self, op: Op) -> Option<()> {
        let (([], []), name) = (self.parts(op)?, self.body.symbol_name(op)?);
        let ty = self.body.attr(op, names::TYPE)?.as_type().filter(|&ty| self.context.pointee(ty).is_some())?;
        let mut placed = Placed::from_slice(&[names::SYM_NAME, names::TYPE]);
        self.put(" ").symbol(name);
        if let Some(initializer) = self.body.attr(op, names::INITIALIZER).and_then(Attr::as_symbol) {
            self.put(" initializer(").symbol(initializer).put(")");
            placed.push(names::INITIALIZER);
        }
        self.variable_decorations(op, placed).put(" : ").ty(ty);
        Some(())
    }

    /// ` "Storage" %pointer`, if that and the pointee tell the pointer's type.
    #[inline]
    fn pointer(&mut self, pointer: Value, pointee: Type) -> Option<&mut Self> {
        let (_, storage) =
            plain_pointer(self.context, self.body.type_of(pointer)).filter(|parts| parts.0 == pointee)?;
        Some(self.put(" ").quoted_enumerant(EnumKind::StorageClass, storage).put(" ").value(pointer))
    }

    #[inline]
    fn access(&mut self, op: Op, [mask_name, alignment_name]: [Str; 2], placed: &mut Placed) -> Option<&mut Self> {
        let Some(mask) = self.body.attr(op, mask_name) else { return Some(self) };
        let mask = mask.as_enum(EnumKind::MemoryAccess)?;
        self.put(" [").quoted_enumerant(EnumKind::MemoryAccess, mask);
        placed.push(mask_name);
        if mask & memory_access::Aligned != 0 {
            let alignment = as_i32(self.body.attr(op, alignment_name)?)?;
            self.put(", ").number(alignment);
            placed.push(alignment_name);
        }
        Some(self.put("]"))
    }

    pub(super) fn load(&mut self, op: Op) -> Option<()> {
        let (([pointer], [ty]), mut placed) = (self.parts(op)?, Placed::new());
        self.pointer(pointer, ty)?.access(op, ACCESS, &mut placed)?.attrs_except(op, &placed).put(" : ").ty(ty);
        Some(())
    }

    pub(super) fn store(&mut self, op: Op) -> Option<()> {
        let (([pointer, value], []), mut placed) = (self.parts(op)?, Placed::new());
        let ty = self.body.type_of(value);
        self.pointer(pointer, ty)?
            .put(", ")
            .value(value)
            .access(op, ACCESS, &mut placed)?
            .put(" : ")
            .ty(ty)
            .attrs_except(op, &placed);
        Some(())
    }

    pub(super) fn copy_memory(&mut self, op: Op) -> Option<()> {
        let (([target, source], []), mut placed) = (self.parts(op)?, Placed::new());
        let (ty, _) = self.context.pointee(self.body.type_of(target))?;
        self.put(" ").pointer(target, ty)?.put(", ").pointer(source, ty)?;
        // MLIR repeats the target's access if the source has none, which means the same.
        let is_repeated = self.body.attr(op, SOURCE_ACCESS[0]).is_none() && !self.is_lossless();
        self.access(op, ACCESS, &mut placed)?.put(", ").access(
            op,
            if is_repeated { ACCESS } else { SOURCE_ACCESS },
            &mut placed,
        )?;
        self.attrs_except(op, &placed).put(" : ").ty(ty);
        Some(())
    }

    pub(super) fn block_write(&mut self, op: Op) -> Option<()> {
        let (([pointer, value], []), ()) = (self.parts(op)?, self.has_only(op, &[])?);
        self.put(" ").values(&[pointer, value]).put(" : ").types_of(&[value]);
        Some(())
    }
}
