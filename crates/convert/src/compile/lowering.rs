//! The state of the walk that lowers a kernel. The other files of this folder add its methods, a kind of op each.
//!
//! Each value of the source has become a list of *parts*: scalars of types that the target has.

use crate::emit::Emit;
use crate::state::Converter;
use smallvec::SmallVec;
use spirula_ir::gpu::MmaMatrix;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{
    Attr, Block, Body, Container, Context, Map, NamedAttr, NewOp, Op, OpKind, Region, Set, SideTable, Str, Type,
    TypeKind, Value, limits, names, op, scf,
};
use spirula_rewrite::conversion::{Point, Rewritten, refuse};
use std::borrow::Cow;

pub type Parts = SmallVec<[Value; 2]>;

/// A function of the source while it is being inlined.
pub struct Frame<'a> {
    pub body: &'a Body,
    pub values: SideTable<Value, Parts>,
}

impl<'a> Frame<'a> {
    pub fn new(body: &'a Body) -> Self {
        Self { body, values: SideTable::sized(body.value_count(), Parts::new()) }
    }
}

/// What the uses of buffers ask of their declarations, by the numbers of the buffers.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    /// It is changed by compare and exchange, which takes integers of 32 or 64 bits.
    pub in_words: Set<usize>,
    /// Its elements share words and are written, so that reads must be atomic too.
    pub contended: Set<usize>,
}

/// The memory behind memrefs: an array of scalars.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub pointer: Value,
    pub storage: u32,
    /// The scalar type of the source.
    pub scalar: Type,
    /// The type of the array's elements.
    pub stored: Type,
    /// The width of a scalar, if several share each element.
    pub packed_width: Option<u32>,
    pub is_written: bool,
}

/// A global variable of the kernel, which has no name yet.
pub struct Variable {
    pub address: Op,
    /// The end of its name.
    pub role: String,
    pub attrs: Vec<NamedAttr>,
}

pub struct Setting<'a> {
    pub module: &'a Body,
    pub symbols: &'a SymbolTable,
    pub workgroup_size: [u32; 3],
    pub has_vulkan_model: bool,
    pub budget: usize,
    pub marks: &'a Marks,
}

pub struct Lowering<'a, 'b> {
    pub context: &'a Context,
    pub out: Converter<'a, 'b>,
    pub setting: Setting<'a>,
    pub frame: Frame<'a>,
    /// The name of the op being lowered.
    pub current: Cow<'a, str>,
    /// The functions being inlined.
    pub callers: Vec<Op>,
    pub buffers: Vec<Buffer>,
    pub variables: Vec<Variable>,
    /// The memref of each `memref.global` that has been used.
    pub globals: Map<Str, Parts>,
    pub learnt: Marks,
    pub has_barrier: bool,
    pub has_matrices: bool,
    /// A memref may have left its memory space.
    pub mixes_spaces: bool,
    /// The work done that has built no ops.
    pub effort: usize,
    entry: Block,
    /// The last of the ops that open the function.
    last_hoisted: Option<Op>,
    constants: Map<(Attr, Type), Value>,
}

impl<'a, 'b> Emit<'a, 'b> for Lowering<'a, 'b> {
    #[inline]
    fn converter(&mut self) -> &mut Converter<'a, 'b> {
        &mut self.out
    }

    fn constant(&mut self, value: Attr, ty: Type) -> Value {
        if let Some(&known) = self.constants.get(&(value, ty)) {
            return known;
        }
        let constant =
            self.hoisted(|this| this.out.build_with(op::Constant, &[], &[NamedAttr::new(names::VALUE, value)], ty));
        *self.constants.entry((value, ty)).or_insert(constant)
    }
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub fn new(out: Converter<'a, 'b>, entry: Block, setting: Setting<'a>, frame: Frame<'a>) -> Self {
        Self {
            context: out.conversion.types.context,
            learnt: setting.marks.clone(),
            out,
            setting,
            frame,
            current: Cow::Borrowed(""),
            callers: Vec::new(),
            buffers: Vec::new(),
            variables: Vec::new(),
            globals: Map::default(),
            has_barrier: false,
            has_matrices: false,
            mixes_spaces: false,
            effort: 0,
            entry,
            last_hoisted: None,
            constants: Map::default(),
        }
    }

    /// Builds one op at the start of the function, where every other can use it.
    pub fn hoisted(&mut self, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let start = self.last_hoisted.map_or_else(|| self.out.start_of(self.entry), |last| self.out.after(last));
        let before = std::mem::replace(&mut self.out.point, start);
        let value = build(self);
        (self.out.point, self.last_hoisted) = (before, self.out.body.defining_op(value));
        value
    }

    /// Counts work against the kernel's budget.
    pub fn spend(&mut self, work: usize) -> Rewritten {
        self.effort = self.effort.saturating_add(work);
        if self.out.body.op_count().saturating_add(self.effort / 8) > self.setting.budget {
            return refuse("inlining and unrolling make the kernel too large; see docs/limits.md", &[]);
        }
        Ok(())
    }

    pub fn has(&self, capability: u32) -> bool {
        self.out.conversion.types.device.has(capability)
    }

    pub fn index(&mut self, value: i64) -> Value {
        self.int(Type::I32, value)
    }

    pub fn add(&mut self, x: Value, y: Value) -> Value {
        if self.known(x) == Some(0) { y } else { self.folded(op::IAdd, x, y) }
    }

    pub fn multiply(&mut self, x: Value, y: Value) -> Value {
        if self.known(x).is_some() { self.folded(op::IMul, y, x) } else { self.folded(op::IMul, x, y) }
    }

    pub fn parts(&self, value: Value) -> Parts {
        self.frame.values[value].clone()
    }

    /// The one part of a scalar.
    pub fn part(&self, value: Value) -> Value {
        self.frame.values[value][0]
    }

    pub fn all_parts(&self, values: &[Value]) -> Parts {
        values.iter().flat_map(|&value| self.frame.values[value].iter().copied()).collect()
    }

    /// The scalar type of a number, a complex number, a vector or a tensor, and how many of those it has.
    pub fn lanes_of(&self, ty: Type) -> Rewritten<(Type, usize)> {
        match self.context[ty] {
            TypeKind::Index | TypeKind::Int { .. } | TypeKind::Float(_) => Ok((ty, 1)),
            TypeKind::Complex(part) => Ok((part, 2)),
            TypeKind::Vector { element, .. }
            | TypeKind::Shaped { container: Container::Vector | Container::Tensor, element, .. } => {
                match self.context.element_count(ty) {
                    _ if self.lanes_of(element)?.1 > 1 => refuse("the elements of {} are no scalars", &[ty]),
                    Some(count @ 1..=limits::VECTOR_LANES) => Ok((element, count as usize)),
                    _ => {
                        refuse(format!("{{}} must have a static size of 1 to {} elements", limits::VECTOR_LANES), &[ty])
                    }
                }
            }
            _ => refuse("a GPU has no values of {}", &[ty]),
        }
    }

    pub fn part_types(&mut self, ty: Type) -> Rewritten<SmallVec<[Type; 2]>> {
        if let Some(matrix) = MmaMatrix::of(self.context, ty) {
            return Ok([self.matrix_type(matrix)?][..].into());
        } else if let Some(memref) = self.context.memref(ty) {
            return Ok(smallvec::smallvec![Type::I32; 2 + 2 * memref.rank()]);
        }
        let (scalar, count) = self.lanes_of(ty)?;
        Ok(smallvec::smallvec![self.native(scalar)?; count])
    }

    /// Divides parts among values of the source, which have passed through control flow.
    pub fn divide(&mut self, values: impl IntoIterator<Item = Value>, mut parts: &[Value]) -> Rewritten<Vec<Parts>> {
        let take = |value: Value| {
            let ty = self.frame.body.type_of(value);
            let own = parts.split_off(..self.part_types(ty)?.len()).expect("control flow keeps the number of parts");
            Ok(self.with_static_layout(ty, own.into()))
        };
        values.into_iter().map(take).collect()
    }

    /// Builds a region of one block. `fill` gives the kind and the operands of its terminator.
    fn region(
        &mut self,
        arguments: &[Value],
        fill: impl FnOnce(&mut Self, &[Value]) -> Rewritten<(OpKind, Parts)>,
    ) -> Rewritten<(Region, Parts)> {
        let region = self.out.body.create_region();
        let block = self.out.body.add_block(region);
        let arguments: Parts =
            arguments.iter().map(|&like| self.out.body.add_argument(block, self.out.body.type_of(like))).collect();
        let (outside, origin) = (std::mem::replace(&mut self.out.point, Point::End(block)), self.out.origin);
        let (terminator, operands) = spirula_ir::grow_stack(|| fill(self, &arguments))?;
        self.out.origin = origin;
        self.out.create(NewOp::new(terminator).operands(&operands));
        self.out.point = outside;
        Ok((region, operands))
    }

    /// An op with regions, whose results have the types of `like`.
    fn with_regions(&mut self, new: NewOp<'_>, regions: &[Region], like: &[Value]) -> Parts {
        let types: Vec<_> = like.iter().map(|&value| self.out.type_of(value)).collect();
        let op = self.out.create(NewOp { results: &types, ..new });
        self.out.body.set_regions(op, regions);
        self.out.body.results(op).collect()
    }

    /// `build` is called for the case that the condition holds, and then for the other.
    pub fn either(
        &mut self,
        condition: Value,
        mut build: impl FnMut(&mut Self, bool) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        if let Some(known) = self.known(condition) {
            return build(self, known != 0);
        }
        let (then, results) = self.region(&[], |this, _| Ok((scf::Yield, build(this, true)?)))?;
        let (mut otherwise, others) = self.region(&[], |this, _| Ok((scf::Yield, build(this, false)?)))?;
        let block = self.out.body.blocks(otherwise)[0];
        if results.is_empty() && self.out.body.first_op(block) == self.out.body.last_op(block) {
            otherwise = self.out.body.create_region();
        }
        let chosen = self.with_regions(NewOp::new(scf::If).operands(&[condition]), &[then, otherwise], &results);
        // What both sides agree on is defined outside, and may be a constant.
        Ok(chosen
            .into_iter()
            .zip(results.into_iter().zip(others))
            .map(|(chosen, (x, y))| if x == y { x } else { chosen })
            .collect())
    }

    pub fn only_if(&mut self, condition: Value, mut build: impl FnMut(&mut Self) -> Rewritten) -> Rewritten {
        self.either(condition, |this, holds| if holds { build(this) } else { Ok(()) }.map(|()| Parts::new())).map(drop)
    }

    /// `bounds` are the start, the end and the step. `body` gets the counter and then the carried values.
    pub fn counted(
        &mut self,
        bounds: [Value; 3],
        attrs: &[NamedAttr],
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        let arguments = [&bounds[..1], initial].concat();
        let (region, _) =
            self.region(&arguments, |this, arguments| Ok((scf::Yield, body(this, arguments[0], &arguments[1..])?)))?;
        Ok(self.with_regions(
            NewOp::new(scf::For).operands(&[&bounds, initial].concat()).attrs(attrs),
            &[region],
            initial,
        ))
    }

    /// `test` gives a condition, and then the values that go to `step` if it holds, or else are the results.
    pub fn repeat(
        &mut self,
        initial: &[Value],
        test: impl FnOnce(&mut Self, &[Value]) -> Rewritten<Parts>,
        step: impl FnOnce(&mut Self, &[Value]) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        let (before, passed) = self.region(initial, |this, arguments| Ok((scf::Condition, test(this, arguments)?)))?;
        let (after, _) = self.region(&passed[1..], |this, arguments| Ok((scf::Yield, step(this, arguments)?)))?;
        Ok(self.with_regions(NewOp::new(scf::While).operands(initial), &[before, after], &passed[1..]))
    }
}
