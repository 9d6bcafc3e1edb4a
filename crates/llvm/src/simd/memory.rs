//! Memory. A pointer is an offset and the number of an object, so that every access can be checked against
//! its object's size. As under Vulkan's robust buffer access, a load outside gives zero and a store is dropped.
//!
//! A variable that each invocation has its own of is interleaved: the lanes' copies of each scalar lie side by
//! side, so that all lanes reach the same element with one vector access.

use super::{Emitter, Leaf, Variable};
use crate::lower::Result;
use spirula_ir::llvm::names::{BIN_OP, ELEM_TYPE, GLOBAL_TYPE, ORDERING};
use spirula_ir::llvm::{self, AtomicOperation, Form, Index};
use spirula_ir::{Attr, Map, OpView, Str, Type, limits, names};

/// Memory that the invocations share, and the harness provides.
#[derive(Clone, PartialEq)]
pub enum Resource {
    /// A descriptor set and a binding, and the variable's name.
    Buffer(u32, u32, Str),
    PushConstants(Str),
    /// A variable of each workgroup, with its size.
    Workgroup(Str, u64),
}

#[derive(Clone)]
struct Object {
    base: String,
    /// For one invocation.
    size: Leaf,
    is_private: bool,
}

/// Private objects are numbered from here, past any that the harness's table has.
const FIRST_PRIVATE: u32 = 1 << 30;

#[derive(Default)]
pub struct Objects {
    pub resources: Vec<Resource>,
    pub private_bytes: u64,
    by_number: Map<u32, Object>,
    by_variable: Map<Str, u32>,
}

impl Emitter<'_> {
    fn pointer_to(&self, object: u32) -> Vec<Leaf> {
        vec![self.int(Type::I32, 0), self.int(Type::I32, object.into())]
    }

    fn private_object(&mut self, ty: Type) -> Result<u32> {
        let size = self.layouts.extent(self.context, ty).size.max(8);
        self.objects.private_bytes = self.objects.private_bytes.saturating_add(size);
        if self.objects.private_bytes > limits::INVOCATION_BYTES {
            return Err(self
                .error(format!("an invocation's variables are past the limit of {} bytes", limits::INVOCATION_BYTES)));
        }
        let (base, number, bytes) = (self.fresh("%v"), FIRST_PRIVATE + self.names, size * u64::from(self.lanes));
        self.allocas += &format!("  {base} = alloca [{bytes} x i8], align 64\n");
        let arguments = [("ptr", base.clone()), ("i8", "0".into()), ("i64", bytes.to_string()), ("i1", "false".into())];
        self.in_prologue(|emitter| {
            emitter.call_declared("void", "llvm.memset.p0.i64", &arguments.map(|(ty, value)| (ty.to_owned(), value)))
        });
        self.objects.by_number.insert(number, Object { base, size: self.int(Type::I32, size), is_private: true });
        Ok(number)
    }

    fn resource_object(&mut self, resource: Resource) -> u32 {
        self.objects.resources.push(resource.clone());
        let number = self.objects.resources.len() as u32;
        let object = self.in_prologue(|emitter| {
            let (base, size) = (
                emitter.assign(&format!("getelementptr ptr, ptr %bases, i32 {number}")),
                emitter.assign(&format!("getelementptr i32, ptr %sizes, i32 {number}")),
            );
            let size = match resource {
                Resource::Workgroup(_, bytes) => emitter.int(Type::I32, bytes),
                _ => emitter.leaf(Type::I32, false, &format!("load i32, ptr {size}")),
            };
            Object { base: emitter.assign(&format!("load ptr, ptr {base}")), size, is_private: false }
        });
        self.objects.by_number.insert(number, object);
        number
    }

    pub(super) fn address_of(&mut self, name: Str) -> Result<Vec<Leaf>> {
        if let Some(&known) = self.objects.by_variable.get(&name) {
            return Ok(self.pointer_to(known));
        }
        let attr = |key| self.module.attr(*self.symbols.get(&name)?, key);
        let (found, value) =
            (self.variables.get(&name).zip(attr(GLOBAL_TYPE).and_then(Attr::as_type)), attr(names::VALUE));
        let (variable, ty) = found.ok_or_else(|| self.error("this is not the address of a variable"))?;
        let mut start = Vec::new();
        let number = match variable {
            Variable::Unsupported(what) => return Err(self.error(format!("a kernel that uses {what} cannot be run"))),
            Variable::Resource(resource) => self.resource_object(resource.clone()),
            Variable::Private | Variable::BuiltIn(_) => self.private_object(ty)?,
        };
        self.objects.by_variable.insert(name, number);
        let (pointer, running) = (self.pointer_to(number), self.mask.clone());
        self.mask = self.int(Type::I1, 1);
        let initialized = self.in_prologue(|emitter| {
            match (variable, value) {
                (&Variable::BuiltIn(kind), _) => start = emitter.built_in(kind)?,
                (Variable::Private, Some(value)) if emitter.context.has_symbols(value) => {
                    return Err(emitter.error("a kernel with a variable that starts as an address cannot be run"));
                }
                (Variable::Private, Some(value)) => {
                    emitter.check_size(ty).map(|()| emitter.constant(Some(value), ty, &mut start))?
                }
                _ => return Ok(()),
            }
            emitter.check_size(ty)?;
            for (leaf, (ty, at)) in start.iter().zip(emitter.leaves_of(ty)) {
                let leaf = emitter.resize("zext", leaf, ty);
                emitter.store(&pointer[1], &emitter.int(Type::I32, at), &leaf);
            }
            Ok(())
        });
        self.mask = running;
        initialized.map(|()| pointer)
    }

    fn object(&self, number: &Leaf) -> Option<Object> {
        self.objects.by_number.get(&(number.constant? as u32)).cloned()
    }

    /// Whether so many bytes at an offset lie within a size.
    fn fits(&mut self, offset: &Leaf, bytes: u32, size: &Leaf) -> Leaf {
        if let (Some(offset), Some(size)) = (offset.constant, size.constant) {
            return self.int(Type::I1, (offset + u64::from(bytes) <= size).into());
        }
        let room = self.intrinsic("usub.sat", &[size, &self.int(Type::I32, u64::from(bytes) - 1)]);
        self.compare("icmp ult", offset, &room)
    }

    /// The address of an access, and whether it is inside its object. If not, it is the object's start, where there
    /// is always room. `base` has its type.
    fn checked(&mut self, base: &str, size: &Leaf, offset: &Leaf, bytes: u32, scale: u32) -> (String, Leaf) {
        let fits = self.fits(offset, bytes, size);
        let offset = self.select(&fits, offset, &self.int(Type::I32, 0));
        let offset = self.with_int("mul", &offset, scale.into());
        (self.assign(&format!("getelementptr i8, {base}, {}", self.typed(&offset))), fits)
    }

    fn gather(&mut self, ty: &str, suffix: &str, addresses: &str) -> String {
        let (lanes, all) = (self.lanes, self.varying(&self.int(Type::I1, 1)));
        let arguments = [
            (format!("<{lanes} x ptr>"), addresses.to_owned()),
            ("i32".into(), "1".into()),
            self.argument(&all),
            (format!("<{lanes} x {ty}>"), "poison".into()),
        ];
        self.call_declared(
            &format!("<{lanes} x {ty}>"),
            &format!("llvm.masked.gather.v{lanes}{suffix}.v{lanes}p0"),
            &arguments,
        )
    }

    fn gather_checked(&mut self, ty: Type, (addresses, fits): (String, Leaf)) -> Leaf {
        let loaded = Leaf {
            text: self.gather(&self.syntax.ty(ty), &self.syntax.suffix(ty), &addresses),
            ty,
            is_varying: true,
            constant: None,
        };
        self.select(&fits, &loaded, &self.int(ty, 0))
    }

    /// `how` is `store` for one address, and `scatter` for one in each lane.
    fn masked(&mut self, how: &str, value: &Leaf, address: &str, mask: &Leaf) {
        let (lanes, value, mask) = (self.lanes, self.varying(value), self.varying(mask));
        let (pointer, suffix) = if how == "store" {
            ("ptr".to_owned(), "p0".to_owned())
        } else {
            (format!("<{lanes} x ptr>"), format!("v{lanes}p0"))
        };
        let arguments =
            [self.argument(&value), (pointer, address.to_owned()), ("i32".into(), "1".into()), self.argument(&mask)];
        self.call_declared(
            "void",
            &format!("llvm.masked.{how}.v{lanes}{}.{suffix}", self.syntax.suffix(value.ty)),
            &arguments,
        );
    }

    /// The base of each lane's object, with its type, and the size. An object that is not shared has no size.
    fn look_up(&mut self, number: &Leaf) -> (String, Leaf) {
        if let Some(object) = self.object(number).filter(|object| !object.is_private) {
            return (format!("ptr {}", object.base), object.size);
        }
        let (number, count) = (self.varying(number), self.leaf(Type::I32, false, "load i32, ptr %sizes"));
        // The table's entry 0 is the empty object, and its first size is how many entries there are.
        let (is_known, is_some) = (self.compare("icmp ult", &number, &count), self.compare_int("icmp ne", &number, 0));
        let is_known = self.binary("and", &is_known, &is_some);
        let index = self.select(&is_known, &number, &self.int(Type::I32, 0));
        let [bases, sizes] = ["ptr, ptr %bases", "i32, ptr %sizes"]
            .map(|table| self.assign(&format!("getelementptr {table}, {}", self.typed(&index))));
        let bases = self.gather("ptr", "p0", &bases);
        (format!("<{} x ptr> {bases}", self.lanes), self.gather_checked(Type::I32, (sizes, is_known)))
    }

    fn addresses(&mut self, number: &Leaf, offset: &Leaf, bytes: u32) -> (String, Leaf) {
        let ((base, size), offset) = (self.look_up(number), self.varying(offset));
        self.checked(&base, &size, &offset, bytes, 1)
    }

    /// In a helper, branches to `label` if each lane's offset is `step` past the one before, and all are inside.
    /// Gives the first lane's address.
    fn if_evenly_spaced(&mut self, label: &str, step: u32, bytes: u32) -> String {
        let (offsets, size) = self.helper_arguments();
        let first = self.lane(&offsets, &self.int(Type::I32, 0));
        let expected = self.binary("add", &first, &self.by_lane(Type::I32, |lane| u64::from(lane * step)));
        let differ = self.compare("icmp ne", &offsets, &expected);
        let (any_differs, fits) = (self.any(&differ), self.fits(&first, step * (self.lanes - 1) + bytes, &size));
        let is_even = self.select(&any_differs, &self.int(Type::I1, 0), &fits);
        self.line(&format!("br {}, label %{label}, label %not.{label}", self.typed(&is_even)));
        self.label(label);
        self.assign(&format!("getelementptr i8, ptr %base, {}", self.typed(&first)))
    }

    fn helper_arguments(&self) -> (Leaf, Leaf) {
        let named =
            |text: &str, is_varying: bool| Leaf { text: text.to_owned(), ty: Type::I32, is_varying, constant: None };
        (named("%offsets", true), named("%size", false))
    }

    /// The arguments of a helper for offsets that differ between lanes.
    fn spread(&mut self, object: &Object, offset: &Leaf, bytes: u32) -> String {
        let (mut offsets, mut size) = (self.varying(offset), object.size.clone());
        if object.is_private {
            let fits = self.fits(&offsets, bytes, &size);
            let rows = self.with_int("mul", &offsets, self.lanes.into());
            let own = self.binary("add", &rows, &self.by_lane(Type::I32, |lane| u64::from(lane * bytes)));
            (offsets, size) = (
                self.select(&fits, &own, &self.int(Type::I32, u64::MAX)),
                self.with_int("mul", &size, self.lanes.into()),
            );
        }
        format!("ptr {}, {}, {}", object.base, self.typed(&size), self.typed(&offsets))
    }

    /// Neighbouring invocations mostly touch neighbouring elements, or the same one. Testing for that at run time
    /// costs far less than a gather.
    fn load_spread(&mut self, object: &Object, offset: &Leaf, ty: Type, bytes: u32) -> Leaf {
        let (name, vector, scalar) =
            (format!("load.{}", self.syntax.suffix(ty)), self.type_text(ty, true), self.syntax.ty(ty));
        self.helper(
            &name,
            &format!("{vector} @{name}(ptr %base, i32 %size, <{} x i32> %offsets) alwaysinline", self.lanes),
            |emitter| {
                let run = emitter.if_evenly_spaced("run", bytes, bytes);
                let loaded = emitter.assign(&format!("load {vector}, ptr {run}, align 1"));
                emitter.line(&format!("ret {vector} {loaded}\nnot.run:"));
                let same = emitter.if_evenly_spaced("same", 0, bytes);
                let loaded = emitter.assign(&format!("load {scalar}, ptr {same}, align 1"));
                let loaded = emitter.splat(&scalar, &loaded);
                emitter.line(&format!("ret {vector} {loaded}\nnot.same:"));
                let loaded = emitter.assign(&format!(
                    "call {vector} @{name}.apart(ptr %base, i32 %size, <{} x i32> %offsets)",
                    emitter.lanes
                ));
                emitter.line(&format!("ret {vector} {loaded}"));
            },
        );
        self.helper(
            &format!("{name}.apart"),
            &format!("{vector} @{name}.apart(ptr %base, i32 %size, <{} x i32> %offsets) noinline", self.lanes),
            |emitter| {
                let (offsets, size) = emitter.helper_arguments();
                let checked = emitter.checked("ptr %base", &size, &offsets, bytes, 1);
                let loaded = emitter.gather_checked(ty, checked);
                emitter.line(&format!("ret {}", emitter.typed(&loaded)));
            },
        );
        let arguments = self.spread(object, offset, bytes);
        self.leaf(ty, true, &format!("call {vector} @{name}({arguments})"))
    }

    fn store_spread(&mut self, object: &Object, offset: &Leaf, value: &Leaf, bytes: u32) {
        let name = format!("store.{}", self.syntax.suffix(value.ty));
        let [stored, mask] = [("%value", value.ty), ("%mask", Type::I1)].map(|(text, ty)| Leaf {
            text: text.to_owned(),
            ty,
            is_varying: true,
            constant: None,
        });
        let parameters = format!(
            "(ptr %base, i32 %size, <{} x i32> %offsets, {}, {})",
            self.lanes,
            self.typed(&stored),
            self.typed(&mask)
        );
        self.helper(&name, &format!("void @{name}{parameters} alwaysinline"), |emitter| {
            let run = emitter.if_evenly_spaced("run", bytes, bytes);
            emitter.masked("store", &stored, &run, &mask);
            emitter.line(&format!("ret void\nnot.run:\n  call void @{name}.apart{parameters}\n  ret void"));
        });
        self.helper(&format!("{name}.apart"), &format!("void @{name}.apart{parameters} noinline"), |emitter| {
            let (offsets, size) = emitter.helper_arguments();
            let (addresses, fits) = emitter.checked("ptr %base", &size, &offsets, bytes, 1);
            let lanes = emitter.binary("and", &fits, &mask);
            emitter.masked("scatter", &stored, &addresses, &lanes);
            emitter.line("ret void");
        });
        let (arguments, value, mask) =
            (self.spread(object, offset, bytes), self.varying(value), self.varying(&self.mask.clone()));
        self.line(&format!("call void @{name}({arguments}, {}, {})", self.typed(&value), self.typed(&mask)));
    }

    fn load(&mut self, number: &Leaf, offset: &Leaf, ty: Type) -> Leaf {
        if ty == Type::I1 {
            let byte = self.load(number, offset, Type::I8);
            return self.cast("trunc", &byte, ty);
        }
        let bytes = self.width(ty).div_ceil(8);
        match self.object(number) {
            Some(object) if offset.is_varying => self.load_spread(&object, offset, ty, bytes),
            Some(Object { base, size, is_private }) => {
                let (address, fits) =
                    self.checked(&format!("ptr {base}"), &size, offset, bytes, if is_private { self.lanes } else { 1 });
                let loaded = self.leaf(
                    ty,
                    is_private,
                    &format!("load {}, ptr {address}, align 1", self.type_text(ty, is_private)),
                );
                self.select(&fits, &loaded, &self.int(ty, 0))
            }
            None => {
                let checked = self.addresses(number, offset, bytes);
                self.gather_checked(ty, checked)
            }
        }
    }

    fn store(&mut self, number: &Leaf, offset: &Leaf, value: &Leaf) {
        let value = if value.ty == Type::I1 { self.cast("zext", value, Type::I8) } else { value.clone() };
        let (bytes, mask) = (self.width(value.ty).div_ceil(8), self.mask.clone());
        match self.object(number) {
            Some(Object { base, size, is_private: true }) if !offset.is_varying => {
                let (address, fits) = self.checked(&format!("ptr {base}"), &size, offset, bytes, self.lanes);
                let old = self.leaf(
                    value.ty,
                    true,
                    &format!("load {}, ptr {address}, align 1", self.type_text(value.ty, true)),
                );
                let lanes = self.select(&fits, &mask, &self.int(Type::I1, 0));
                let blended = self.select(&lanes, &value, &old);
                let blended = self.varying(&blended);
                self.line(&format!("store {}, ptr {address}, align 1", self.typed(&blended)));
            }
            Some(object) => self.store_spread(&object, offset, &value, bytes),
            None => {
                let (addresses, fits) = self.addresses(number, offset, bytes);
                let lanes = self.binary("and", &fits, &mask);
                self.masked("scatter", &value, &addresses, &lanes);
            }
        }
    }

    /// Runs an atomic instruction in one lane after another, and gives what each found.
    fn atomic(&mut self, operation: &str, pointer: &[Leaf], operands: &[&Leaf], ty: Type) -> Leaf {
        let (lanes, bytes, scalar, vector) =
            (self.lanes, self.width(ty).div_ceil(8), self.syntax.ty(ty), self.type_text(ty, true));
        let instruction = match operation {
            "load" => format!("%old = load atomic {scalar}, ptr %at seq_cst, align {bytes}"),
            "cmpxchg" => format!(
                "%pair = cmpxchg ptr %at, {scalar} %x1, {scalar} %y1 seq_cst seq_cst\n  %old = extractvalue {{ {scalar}, i1 }} %pair, 0"
            ),
            _ => format!("%old = atomicrmw {operation} ptr %at, {scalar} %x1 seq_cst"),
        };
        let name = format!("atomic.{operation}.{}", self.syntax.suffix(ty));
        self.helper(&name, &format!("{vector} @{name}(<{lanes} x ptr> %addresses, i32 %lanes, {vector} %x, {vector} %y) noinline"), |emitter| {
            emitter.line(&format!(
                "br label %next\nnext:\n  %left = phi i32 [ %lanes, %entry ], [ %later, %one ]\n  \
                 %found = phi {vector} [ zeroinitializer, %entry ], [ %more, %one ]\n  %none = icmp eq i32 %left, 0\n  \
                 br i1 %none, label %done, label %one\ndone:\n  ret {vector} %found\none:"
            ));
            let lane = emitter.call_declared("i32", "llvm.cttz.i32", &[("i32".into(), "%left".into()), ("i1".into(), "false".into())]);
            emitter.line(&format!(
                "%at = extractelement <{lanes} x ptr> %addresses, i32 {lane}\n  %x1 = extractelement {vector} %x, i32 {lane}\n  \
                 %y1 = extractelement {vector} %y, i32 {lane}\n  {instruction}\n  %more = insertelement {vector} %found, {scalar} %old, i32 {lane}\n  \
                 %below = add i32 %left, -1\n  %later = and i32 %left, %below\n  br label %next"
            ));
        });
        let ((addresses, fits), misalignment) =
            (self.addresses(&pointer[1], &pointer[0], bytes), self.with_int("and", &pointer[0], u64::from(bytes) - 1));
        let (is_aligned, running) =
            (self.compare_int("icmp eq", &misalignment, 0), self.binary("and", &fits, &self.mask.clone()));
        let running = self.binary("and", &running, &is_aligned);
        let running = self.bits(&running);
        let [x, y] = [0, 1]
            .map(|position| self.varying(&operands.get(position).map_or(self.int(ty, 0), |&operand| operand.clone())));
        self.leaf(
            ty,
            true,
            &format!(
                "call {vector} @{name}(<{lanes} x ptr> {addresses}, {}, {}, {})",
                self.typed(&running),
                self.typed(&x),
                self.typed(&y)
            ),
        )
    }

    /// Offsets wrap at 32 bits, so a wild index may land inside its own object, which robust access allows.
    fn element_address(
        &mut self,
        pointer: &[Leaf],
        mut ty: Type,
        steps: &[Index],
        indices: &[Vec<Leaf>],
    ) -> Option<Vec<Leaf>> {
        let (layouts, mut offset, mut indices) = (self.layouts, pointer[0].clone(), indices.iter().flatten());
        for (position, step) in steps.iter().enumerate() {
            let index = match *step {
                Index::Constant(index) => self.int(Type::I32, index as u64),
                Index::Value(_) => indices.next()?.clone(),
            };
            let distance = if position > 0 && matches!(Form::of(self.context, ty), Form::Struct { .. }) {
                let at;
                (ty, at) = layouts.element(self.context, ty, index.constant?);
                self.int(Type::I32, at)
            } else {
                ty = if position > 0 { layouts.element(self.context, ty, 0).0 } else { ty };
                let index = self.resize("sext", &index, Type::I32);
                self.with_int("mul", &index, layouts.extent(self.context, ty).size)
            };
            offset = self.binary("add", &offset, &distance);
        }
        Some(vec![offset, pointer[1].clone()])
    }

    /// The leaves of an op that has to do with memory. `None` if its operands do not fit it.
    pub(super) fn memory(&mut self, op: &OpView<'_>, operands: &[Vec<Leaf>]) -> Result<Option<Vec<Leaf>>> {
        let (stored, ty) = (op.attr(ELEM_TYPE).and_then(Attr::as_type), op.result_types().next());
        if let (llvm::Alloca, Some(stored)) = (op.kind, stored) {
            return self.private_object(stored).map(|number| Some(self.pointer_to(number)));
        }
        let Some(pointer @ [offset, number]) = operands.get(usize::from(op.kind == llvm::Store)).map(Vec::as_slice)
        else {
            return Ok(None);
        };
        let others: Vec<&Leaf> = operands
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != usize::from(op.kind == llvm::Store))
            .flat_map(|(_, leaves)| leaves)
            .collect();
        let is_atomic = op.attr(ORDERING).is_some();
        Ok(match (op.kind, ty, &*others) {
            (llvm::GetElementPtr, ..) => {
                stored.and_then(|stored| self.element_address(pointer, stored, &llvm::indices(op)?, &operands[1..]))
            }
            (llvm::Load, Some(ty), _) if is_atomic => Some(vec![self.atomic("load", pointer, &[], ty)]),
            (llvm::Store, _, [value]) if is_atomic => {
                Some(self.atomic("xchg", pointer, &others, value.ty)).map(|_| Vec::new())
            }
            (llvm::AtomicRmw, Some(ty), _) => AtomicOperation::of(op.attr(BIN_OP))
                .map(|operation| vec![self.atomic(operation.keyword(), pointer, &others, ty)]),
            (llvm::CmpXchg, _, [expected, _]) => {
                let old = self.atomic("cmpxchg", pointer, &others, expected.ty);
                let is_equal = self.compare("icmp eq", &old, expected);
                Some(vec![old, is_equal])
            }
            (llvm::Load, Some(ty), _) => Some(
                (self.leaves_of(ty).into_iter())
                    .map(|(ty, at)| {
                        let offset = self.with_int("add", offset, at);
                        self.load(number, &offset, ty)
                    })
                    .collect(),
            ),
            (llvm::Store, ..) => {
                for ((_, at), leaf) in self.leaves_of(op.operand_type(0)).into_iter().zip(others) {
                    let offset = self.with_int("add", offset, at);
                    self.store(number, &offset, leaf);
                }
                Some(Vec::new())
            }
            // The only call that comes here asks for the bytes after a pointer.
            (llvm::Call, ..) => {
                let (_, size) = self.look_up(number);
                let left = self.intrinsic("usub.sat", &[&size, offset]);
                Some(vec![self.cast("zext", &left, Type::I64)])
            }
            _ => None,
        })
    }
}
