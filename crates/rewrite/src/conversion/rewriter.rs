//! What a pattern works with: building ops, replacing old ones, and changing blocks.

use smallvec::SmallVec;
use spirula_ir::rules::{Violation, broken};
use spirula_ir::{
    Block, Body, Context, Map, NamedAttr, NewOp, Op, OpKind, OpView, Origin, SideTable, Type, Value, ValueDef, builtin,
};
use std::borrow::Cow;

/// Why an op stays as it is.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The conversion has nothing for ops of this kind.
    NoPattern,
    Because(Violation),
}

pub type Rewritten<T = ()> = Result<T, Refusal>;

/// Refuses with a reason, in which each `{}` stands for the next of the types.
#[cold]
pub fn refuse<T>(reason: impl Into<Cow<'static, str>>, types: &[Type]) -> Rewritten<T> {
    Err(Refusal::Because(broken("", reason, types)))
}

impl From<Violation> for Refusal {
    fn from(violation: Violation) -> Self {
        Self::Because(violation)
    }
}

/// Where new ops go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Before(Op),
    End(Block),
}

/// How far the lists of a rewriter went when a pattern began.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub ops: usize,
    replaced: usize,
    erased: usize,
    casts: usize,
    restructurings: usize,
}

/// One body while it is being converted by `C`, which also holds whatever the patterns share.
pub struct Rewriter<'a, C> {
    pub context: &'a Context,
    /// Read it freely. A pattern that changes old ops or blocks through it must call [`Self::commit`] first.
    pub body: &'a mut Body,
    pub conversion: C,
    pub point: Point,
    /// The origin that new ops get: that of the op being converted.
    pub origin: Origin,
    /// What each replaced value has become. That value may have been replaced in turn.
    pub(super) replacements: SideTable<Value, Option<Value>>,
    /// The replaced values, in order.
    pub(super) replaced: Vec<Value>,
    /// The ops that leave their blocks once the outermost pattern has succeeded.
    pub(super) erased: Vec<Op>,
    /// The casts that the driver has made, in order, and the same by their input and their type.
    pub(super) casts: Vec<Op>,
    known_casts: Map<(Value, Type), Value>,
    /// How many changes have been made that cannot be undone.
    restructurings: usize,
    /// How many patterns are running, one inside the other.
    pub(super) depth: usize,
    /// The ops that need no visit: they are legal, or a pattern has replaced them.
    pub(super) is_settled: SideTable<Op, bool>,
}

impl<'a, C> Rewriter<'a, C> {
    pub fn new(context: &'a Context, body: &'a mut Body, conversion: C) -> Self {
        Self {
            context,
            // A body without blocks has no ops to convert, so nothing is ever built there.
            point: Point::End(body.entry().unwrap_or(Block::from_index(0))),
            origin: Origin::NONE,
            replacements: SideTable::sized(body.value_count(), None),
            is_settled: SideTable::sized(4 * body.op_count(), false),
            replaced: Vec::new(),
            erased: Vec::new(),
            casts: Vec::new(),
            known_casts: Map::default(),
            restructurings: 0,
            depth: 0,
            body,
            conversion,
        }
    }

    #[inline]
    pub fn view(&self, op: Op) -> OpView<'_> {
        OpView::new(self.context, self.body, op)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    pub fn start_of(&self, block: Block) -> Point {
        self.body.first_op(block).map_or(Point::End(block), Point::Before)
    }

    pub fn after(&self, op: Op) -> Point {
        let block = || Point::End(self.body.block_of(op).expect("an op that is built next to is in a block"));
        self.body.next_op(op).map_or_else(block, Point::Before)
    }

    /// Builds somewhere else for a while.
    pub fn at<T>(&mut self, point: Point, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.point, point);
        let built = build(self);
        self.point = before;
        built
    }

    #[inline]
    pub fn create(&mut self, new: NewOp<'_>) -> Op {
        let op = self.body.create(new.at(self.origin));
        match self.point {
            Point::Before(next) => self.body.insert_before(next, op),
            Point::End(block) => self.body.append(block, op),
        }
        op
    }

    /// Creates an op with one result.
    #[inline]
    pub fn build(&mut self, kind: OpKind, operands: &[Value], ty: Type) -> Value {
        self.build_with(kind, operands, &[], ty)
    }

    #[inline]
    pub fn build_with(&mut self, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value {
        let op = self.create(NewOp::new(kind).operands(operands).attrs(attrs).results(&[ty]));
        self.body.result(op).expect("it was given a result")
    }

    /// What a value has become so far, whatever its type.
    #[inline]
    pub fn latest(&self, mut value: Value) -> Value {
        while let Some(new) = self.replacements[value] {
            value = new;
        }
        value
    }

    /// What a value has become, as a value of this type.
    #[inline]
    pub fn value_as(&mut self, value: Value, ty: Type) -> Value {
        let latest = self.latest(value);
        if self.type_of(latest) == ty { latest } else { self.cast(latest, ty) }
    }

    fn cast(&mut self, value: Value, ty: Type) -> Value {
        if let Some(&known) = self.known_casts.get(&(value, ty)) {
            return known;
        }
        let (point, origin) = match self.body.value_def(value) {
            ValueDef::Result(op) if self.body.block_of(op).is_some() => (self.after(op), self.body.origin(op)),
            ValueDef::Argument(block) => (self.start_of(block), self.body.argument_origin(value)),
            _ => (self.point, self.origin),
        };
        let cast =
            self.at(point, |this| this.create(NewOp::new(builtin::UnrealizedCast).operands(&[value]).results(&[ty])));
        self.body.set_origin(cast, if origin == Origin::NONE { self.origin } else { origin });
        self.is_settled[cast] = true;
        self.casts.push(cast);
        *self.known_casts.entry((value, ty)).or_insert(self.body.result(cast).expect("it was given a result"))
    }

    /// Has the users of a value use another in the end, through a cast if its type differs.
    #[inline]
    pub fn replace_value(&mut self, old: Value, new: Value) {
        debug_assert!(self.replacements[old].is_none(), "a value is replaced once");
        // Code that nothing reaches may define a value by itself.
        if self.latest(new) != old {
            self.replacements[old] = Some(new);
            self.replaced.push(old);
        }
    }

    /// Erases an op, and replaces each of its results.
    #[inline]
    pub fn replace(&mut self, op: Op, new: &[Value]) {
        debug_assert_eq!(self.body.results(op).len(), new.len());
        self.body.results(op).zip(new).for_each(|(old, &new)| self.replace_value(old, new));
        self.erase(op);
    }

    /// The same, with the results of another op.
    pub fn replace_by(&mut self, op: Op, heir: Op) {
        self.replace(op, &self.body.results(heir).collect::<SmallVec<[Value; 2]>>());
    }

    /// Erases an op and what its regions still hold. No op that stays may use its results.
    #[inline]
    pub fn erase(&mut self, op: Op) {
        self.is_settled[op] = true;
        self.erased.push(op);
    }

    /// Says that the pattern is about to change what cannot be undone. If it fails after this, so does the conversion.
    pub fn commit(&mut self) {
        self.restructurings += 1;
    }

    /// Gives a block's arguments these types. The old arguments count as replaced by the new.
    pub fn set_argument_types(&mut self, block: Block, types: &[Type]) {
        let mut arguments: SmallVec<[Value; 8]> = self.body.arguments(block).into();
        debug_assert_eq!(arguments.len(), types.len());
        if arguments.iter().map(|&argument| self.type_of(argument)).eq(types.iter().copied()) {
            return;
        }
        self.commit();
        for (argument, &ty) in arguments.iter_mut().zip(types) {
            if self.type_of(*argument) != ty {
                let (new, origin) = (self.body.placeholder(ty), self.body.argument_origin(*argument));
                if origin != Origin::NONE {
                    self.body.set_argument_origin(new, origin);
                }
                self.replace_value(std::mem::replace(argument, new), new);
            }
        }
        self.body.set_arguments(block, &arguments);
    }

    /// Moves the ops of a block to the point, and has its arguments replaced by these values.
    pub fn inline_block(&mut self, block: Block, arguments: &[Value]) {
        self.commit();
        for (index, &new) in arguments.iter().enumerate() {
            self.replace_value(self.body.arguments(block)[index], new);
        }
        while let Some(op) = self.body.first_op(block) {
            self.body.detach(op);
            match self.point {
                Point::Before(next) => self.body.insert_before(next, op),
                Point::End(target) => self.body.append(target, op),
            }
        }
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        let (replaced, erased, casts) = (self.replaced.len(), self.erased.len(), self.casts.len());
        Mark { ops: self.body.op_count(), replaced, erased, casts, restructurings: self.restructurings }
    }

    pub(super) fn can_undo(&self, mark: Mark) -> bool {
        self.restructurings == mark.restructurings
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        self.replaced.drain(mark.replaced..).for_each(|value| self.replacements[value] = None);
        self.erased.drain(mark.erased..).for_each(|op| self.is_settled[op] = false);
        for cast in self.casts.drain(mark.casts..) {
            let ty = self.body.result_type(cast).unwrap_or(Type::NONE);
            self.known_casts.remove(&(self.body.operands(cast)[0], ty));
        }
        (mark.ops..self.body.op_count()).for_each(|index| self.body.detach(Op::from_index(index)));
    }
}
