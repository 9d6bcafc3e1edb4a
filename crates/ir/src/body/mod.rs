//! The arena of one isolated region: its ops, values, blocks and nested regions.

mod edit;
mod layout;
mod memory;
mod splice;

pub use splice::Appended;

use crate::{Arena, Attr, Context, Map, NamedAttr, OpDef, OpKind, Origin, Str, Type, names};
use smallvec::SmallVec;

crate::keys! {
    /// An op of one body.
    pub Op,
    /// An op's result or a block's argument.
    pub Value,
    pub Block,
    pub Region,
}

/// An edge to a block. Its arguments follow the op's own operands, in the order of the successors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Successor {
    pub block: Block,
    pub argument_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Result(Op),
    Argument(Block),
    /// A stand-in for a value that is defined later. None is in use in a finished body.
    Placeholder,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    count: u32,
}

impl Span {
    #[inline(always)]
    fn push<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        // Most lists have one or two items, for which a call to `memcpy` costs more than the copy.
        match *items {
            [] => {}
            [only] => pool.push(only),
            [first, second] => pool.extend([first, second]),
            _ => pool.extend_from_slice(items),
        }
        Self { start, count: items.len() as u32 }
    }

    /// Overwrites the list where it is if the new one fits.
    fn replace<T: Copy>(&mut self, pool: &mut Vec<T>, items: &[T]) {
        if items.len() <= self.count as usize {
            self.count = items.len() as u32;
            pool[self.range()].copy_from_slice(items);
        } else {
            *self = Self::push(pool, items);
        }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.count as usize
    }
}

#[derive(Clone, Copy)]
struct OpData {
    kind: OpKind,
    attr_count: u16,
    attr_start: u32,
    operands: Span,
    /// Consecutive values.
    results: Span,
    /// One more than an index into `Body::links`, or 0.
    links: u32,
    origin: Origin,
    block: Option<Block>,
    previous: Option<Op>,
    next: Option<Op>,
}

const _: () = assert!(size_of::<OpData>() == 48);

/// What only branches and ops with regions have.
#[derive(Clone, Copy, Default)]
struct Links {
    successors: Span,
    /// How many operands are arguments of the successors.
    forwarded: u32,
    regions: Span,
    /// One more than an index into `Body::nested`, or 0.
    nested: u32,
}

#[derive(Clone, Copy)]
struct ValueData {
    ty: Type,
    /// An op's index, a block's index with `ARGUMENT` set, or `PLACEHOLDER`.
    def: u32,
}

const ARGUMENT: u32 = 1 << 31;
const PLACEHOLDER: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct BlockData {
    first: Option<Op>,
    last: Option<Op>,
    region: Option<Region>,
    arguments: Span,
}

#[derive(Clone, Default)]
struct RegionData {
    owner: Option<Op>,
    blocks: SmallVec<[Block; 6]>,
}

/// The parts of an op that is about to be created.
#[derive(Clone, Copy)]
pub struct NewOp<'a> {
    pub kind: OpKind,
    /// The op's own operands, then the arguments of each successor.
    pub operands: &'a [Value],
    pub results: &'a [Type],
    /// In any order, with names that differ. At most [`crate::limits::ATTRIBUTES_PER_OP`].
    pub attrs: &'a [NamedAttr],
    pub successors: &'a [Successor],
    pub origin: Origin,
}

impl<'a> NewOp<'a> {
    #[inline]
    pub const fn new(kind: OpKind) -> Self {
        Self { kind, operands: &[], results: &[], attrs: &[], successors: &[], origin: Origin::NONE }
    }

    #[inline]
    pub const fn operands(self, operands: &'a [Value]) -> Self {
        Self { operands, ..self }
    }

    #[inline]
    pub const fn results(self, results: &'a [Type]) -> Self {
        Self { results, ..self }
    }

    #[inline]
    pub const fn attrs(self, attrs: &'a [NamedAttr]) -> Self {
        Self { attrs, ..self }
    }

    #[inline]
    pub const fn successors(self, successors: &'a [Successor]) -> Self {
        Self { successors, ..self }
    }

    #[inline]
    pub const fn at(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }
}

/// One isolated region and all that is in it. An op that is isolated from above (a module, a function or
/// a graph) has no regions here: it owns a nested body, whose [`Body::ROOT`] is its region.
///
/// Nothing is ever freed: an op that is in no block is dead, and handles stay valid. There are no use lists.
#[derive(Clone)]
pub struct Body {
    ops: Arena<Op, OpData>,
    values: Arena<Value, ValueData>,
    blocks: Arena<Block, BlockData>,
    regions: Arena<Region, RegionData>,
    links: Vec<Links>,
    value_pool: Vec<Value>,
    attr_pool: Vec<NamedAttr>,
    successor_pool: Vec<Successor>,
    region_pool: Vec<Region>,
    nested: Vec<(Op, Body)>,
    argument_origins: Option<Box<Map<Value, Origin>>>,
    highest_kind: u16,
}

impl Default for Body {
    fn default() -> Self {
        Self::new()
    }
}

impl Body {
    pub const ROOT: Region = Region::from_index(0);

    /// A body whose root region has no blocks, as a declaration's has.
    pub fn new() -> Self {
        let mut regions = Arena::default();
        regions.push(RegionData::default());
        Self {
            ops: Arena::default(),
            values: Arena::default(),
            blocks: Arena::default(),
            regions,
            links: Vec::new(),
            value_pool: Vec::new(),
            attr_pool: Vec::new(),
            successor_pool: Vec::new(),
            region_pool: Vec::new(),
            nested: Vec::new(),
            argument_origins: None,
            highest_kind: 0,
        }
    }

    /// A body with one empty block, as a module's has.
    pub fn with_block() -> (Self, Block) {
        let mut body = Self::new();
        let block = body.add_block(Self::ROOT);
        (body, block)
    }

    /// An upper bound on [`Op::index`], dead ops included.
    #[inline]
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// No op here, dead or not, has a higher [`OpKind::index`]. A dialect's ops are a range, so this can rule one out.
    #[inline]
    pub(crate) fn highest_kind(&self) -> usize {
        self.highest_kind.into()
    }

    /// Creates an op that is in no block yet.
    #[inline]
    pub fn create(&mut self, new: NewOp<'_>) -> Op {
        self.create_in(None, new)
    }

    /// Creates an op at the end of a block.
    #[inline]
    pub fn push(&mut self, block: Block, new: NewOp<'_>) -> Op {
        self.create_in(Some(block), new)
    }

    /// [`Self::create`] or [`Self::push`], always inlined. It is for the readers, which make nearly all ops in a few places.
    #[inline(always)]
    pub fn create_in(&mut self, block: Option<Block>, new: NewOp<'_>) -> Op {
        debug_assert!(new.attrs.len() <= crate::limits::ATTRIBUTES_PER_OP);
        let op = Op::from_index(self.ops.len());
        let results = self.create_values(new.results, op.index() as u32);
        let previous = block.and_then(|block| {
            let data = &mut self.blocks[block];
            data.first.get_or_insert(op);
            data.last.replace(op)
        });
        if let Some(previous) = previous {
            self.ops[previous].next = Some(op);
        }
        self.highest_kind = self.highest_kind.max(new.kind.0);
        self.ops.push(OpData {
            kind: new.kind,
            attr_count: new.attrs.len() as u16,
            attr_start: Span::push(&mut self.attr_pool, new.attrs).start,
            operands: Span::push(&mut self.value_pool, new.operands),
            results,
            links: 0,
            origin: new.origin,
            block,
            previous,
            next: None,
        });
        if !new.successors.is_empty() {
            self.set_successors(op, new.successors);
        }
        op
    }

    #[inline(always)]
    fn create_values(&mut self, types: &[Type], def: u32) -> Span {
        let start = self.values.len() as u32;
        match *types {
            [ty] => _ = self.values.push(ValueData { ty, def }),
            _ => types.iter().for_each(|&ty| _ = self.values.push(ValueData { ty, def })),
        }
        Span { start, count: types.len() as u32 }
    }

    /// A value to use until its definition is known; replace it with [`Self::map_operands`].
    pub fn placeholder(&mut self, ty: Type) -> Value {
        Value::from_index(self.create_values(&[ty], PLACEHOLDER).start as usize)
    }

    #[inline]
    pub fn kind(&self, op: Op) -> OpKind {
        self.ops[op].kind
    }

    #[inline]
    pub fn def(&self, op: Op) -> OpDef {
        self.kind(op).def()
    }

    #[inline]
    pub fn origin(&self, op: Op) -> Origin {
        self.ops[op].origin
    }

    /// The op's own operands, then the arguments of each successor.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.value_pool[self.ops[op].operands.range()]
    }

    /// The operands that are not arguments of a successor.
    #[inline(always)]
    pub fn own_operands(&self, op: Op) -> &[Value] {
        let Span { start, count } = self.ops[op].operands;
        let forwarded = self.links_of(op).map_or(0, |links| links.forwarded);
        &self.value_pool[Span { start, count: count - forwarded }.range()]
    }

    #[inline]
    pub fn results(&self, op: Op) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone + use<> {
        self.ops[op].results.range().map(Value::from_index)
    }

    /// The first result.
    #[inline]
    pub fn result(&self, op: Op) -> Option<Value> {
        self.results(op).next()
    }

    #[inline]
    pub fn result_type(&self, op: Op) -> Option<Type> {
        self.result(op).map(|value| self.type_of(value))
    }

    /// In the order in which they were given, not sorted.
    #[inline]
    pub fn attrs(&self, op: Op) -> &[NamedAttr] {
        let data = &self.ops[op];
        &self.attr_pool[data.attr_start as usize..][..data.attr_count.into()]
    }

    #[inline]
    pub fn attr(&self, op: Op, name: Str) -> Option<Attr> {
        NamedAttr::find(self.attrs(op), name)
    }

    /// The name of an op's kind, or the one that an op of an unknown dialect was given.
    pub fn op_name<'a>(&self, context: &'a Context, op: Op) -> std::borrow::Cow<'a, str> {
        let given = self.attr(op, names::OP_NAME).and_then(Attr::as_string);
        given.map_or(self.kind(op).name().into(), |name| context.text(name))
    }

    /// The symbol that an op defines.
    #[inline]
    pub fn symbol_name(&self, op: Op) -> Option<Str> {
        self.attr(op, names::SYM_NAME)?.as_string()
    }

    #[inline]
    fn links_of(&self, op: Op) -> Option<&Links> {
        self.links.get((self.ops[op].links as usize).wrapping_sub(1))
    }

    /// The lengths of [`Self::regions`] and [`Self::successors`], which take less to find than the lists do.
    #[inline]
    pub fn region_and_successor_counts(&self, op: Op) -> (usize, usize) {
        self.links_of(op).map_or((0, 0), |links| (links.regions.count as usize, links.successors.count as usize))
    }

    #[inline]
    pub fn successors(&self, op: Op) -> &[Successor] {
        self.links_of(op).map_or(&[], |links| &self.successor_pool[links.successors.range()])
    }

    /// Each successor with its arguments.
    #[inline(always)]
    pub fn edges(&self, op: Op) -> impl ExactSizeIterator<Item = (Block, &[Value])> + Clone {
        let mut rest = &self.operands(op)[self.own_operands(op).len()..];
        self.successors(op).iter().map(move |successor| {
            let arguments;
            (arguments, rest) = rest.split_at(successor.argument_count as usize);
            (successor.block, arguments)
        })
    }

    /// The regions in this body. An isolated op has [`Self::nested`] instead.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.links_of(op).map_or(&[], |links| &self.region_pool[links.regions.range()])
    }

    /// The body of a module, a function or a graph.
    #[inline]
    pub fn nested(&self, op: Op) -> Option<&Self> {
        Some(&self.nested.get((self.links_of(op)?.nested as usize).checked_sub(1)?)?.1)
    }

    /// Whether any op here, dead or not, has a nested body.
    pub fn has_nested(&self) -> bool {
        !self.nested.is_empty()
    }

    pub fn nested_mut(&mut self, op: Op) -> Option<&mut Self> {
        let index = (self.links_of(op)?.nested as usize).checked_sub(1)?;
        Some(&mut self.nested[index].1)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    #[inline]
    pub fn value_def(&self, value: Value) -> ValueDef {
        match self.values[value].def {
            PLACEHOLDER => ValueDef::Placeholder,
            def if def & ARGUMENT != 0 => ValueDef::Argument(Block::from_index((def ^ ARGUMENT) as usize)),
            def => ValueDef::Result(Op::from_index(def as usize)),
        }
    }

    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.value_def(value) {
            ValueDef::Result(op) => Some(op),
            _ => None,
        }
    }

    /// The block that has a value as an argument, or holds the op that defines it.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.value_def(value) {
            ValueDef::Result(op) => self.block_of(op),
            ValueDef::Argument(block) => Some(block),
            ValueDef::Placeholder => None,
        }
    }

    pub fn argument_origin(&self, argument: Value) -> Origin {
        self.argument_origins.as_ref().and_then(|origins| origins.get(&argument).copied()).unwrap_or_default()
    }
}
