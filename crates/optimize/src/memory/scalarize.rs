//! Splits a function's structs, arrays and matrices into their parts, and turns variables into values.
//!
//! A variable that is only loaded and stored, whole or through access chains, is taken apart level by level, for as long
//! as the indices are constant. A part that is only used whole, or is a vector, then goes to the SSA builder. A part
//! that is indexed at run time stays in memory, as a variable of its own.

use crate::debug;
use crate::function::{COPY_OBJECT, Function, Values};
use spirula_analysis::{Graph, effects};
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{
    Attr, Body, Context, NewOp, Op, SideTable, Type, TypeClass, Value, decorations, grow_stack, names, op,
};
use spirula_rewrite::SsaBuilder;

/// The most scalars and vectors that a load or a store of a whole composite may turn into.
const LEAVES: u64 = 128;

/// A load or a store, and the indices that are left between the part being looked at and its pointer.
struct Access {
    op: Op,
    path: Values,
}

struct Scalarizer<'f, 'a> {
    function: &'f mut Function<'a>,
    /// The parts that become values, each with its loads and stores.
    promoted: Vec<(Type, std::ops::Range<usize>)>,
    accesses: Vec<Op>,
    /// The debug declarations of the variable being split, and the indices of the part being looked at.
    declarations: Vec<Op>,
    part: Vec<u32>,
}

pub fn run(function: &mut Function) -> bool {
    if function.variables.is_empty() {
        return false;
    }
    function.commit();
    let variables = std::mem::take(&mut function.variables);
    let (users, escapes) = find_users(function, &variables);
    let mut scalarizer =
        Scalarizer { function, promoted: Vec::new(), accesses: Vec::new(), declarations: Vec::new(), part: Vec::new() };
    let mut changed = false;
    for (index, &variable) in (0..).zip(&variables) {
        let is_gone = !escapes[index as usize] && scalarizer.variable(variable, users.successors(index));
        scalarizer.function.variables.extend((!is_gone).then_some(variable));
        changed |= is_gone;
    }
    scalarizer.promote();
    changed
}

/// The ops that use each variable or a pointer into it, and whether one of them is more than a plain access.
fn find_users(function: &mut Function, variables: &[Op]) -> (Graph<u32, Op>, Vec<bool>) {
    let mut owners: SideTable<Value, Option<u32>> = SideTable::sized(function.body.value_count(), None);
    (0..).zip(variables).for_each(|(index, &variable)| owners[function.result(variable)] = Some(index));
    let (mut users, mut escapes) = (Vec::new(), vec![false; variables.len()]);
    let copies: Vec<_> =
        function.body.walk(Body::ROOT).filter(|&op| function.body.kind(op) == op::CopyMemory).collect();
    copies.into_iter().for_each(|copy| split_copy(function, copy));
    let body = &function.body;
    for op in body.walk(Body::ROOT) {
        for (position, &operand) in body.operands(op).iter().enumerate() {
            // In a function whose blocks are in no order, a chain may be met after its use.
            let late = || function.is_rigid.then(|| owners[function.root(operand)]).flatten();
            let Some(owner) = owners[operand].or_else(late) else { continue };
            let is_access = match function.kind(op) {
                op::Load | op::Store => !effects::is_marked_volatile(body, op),
                _ if function.is_access_chain(op) => {
                    owners[function.result(op)] = Some(owner);
                    function.is_defined_by(function.root(function.result(op)), op::Variable)
                }
                kind => effects::is_descriptive(kind) && body.result(op).is_none(),
            };
            escapes[owner as usize] |= !is_access || position > 0 || body.attr(op, names::DEBUG_ANCHOR).is_some();
            users.push((owner, op));
        }
    }
    (Graph::new(variables.len(), users.iter().copied()), escapes)
}

/// A copy from or to a variable becomes a load and a store.
fn split_copy(function: &mut Function, copy: Op) {
    let (to, from) = (function.operand(copy, 0), function.operand(copy, 1));
    let is_small = |ty| leaves(function.context, ty).is_some() && function.facts.is_plain_data(ty);
    if function.body.attrs(copy).is_empty()
        && function.variable_under(to).or(function.variable_under(from)).is_some()
        && function.pointee(from).is_some_and(is_small)
    {
        let value = function.load(copy, from);
        function.store(copy, to, value);
        function.body.detach(copy);
    }
}

/// How many scalars and vectors a type has, if that is within the limit.
fn leaves(context: &Context, ty: Type) -> Option<u64> {
    let of = |part: Type| grow_stack(|| leaves(context, part));
    let count = match context.struct_body(ty) {
        Some(body) => {
            body.members.iter().try_fold(0, |sum, member| Some(sum + of(member.ty)?).filter(|&it| it <= LEAVES))?
        }
        None if context.class_of(ty).intersects(TypeClass::ARRAY | TypeClass::MATRIX) => {
            context.element_count(ty)?.checked_mul(of(context.element_type(ty, 0)?)?)?
        }
        None => 1,
    };
    (count <= LEAVES).then_some(count)
}

/// Whether a variable has no decoration but those that mean nothing once it is gone.
fn can_go(function: &Function, variable: Op) -> bool {
    use decoration::{AliasedPointer, Alignment, NonUniform, NonWritable, RelaxedPrecision, RestrictPointer};
    let harmless = [AliasedPointer, Alignment, NonUniform, NonWritable, RelaxedPrecision, RestrictPointer];
    function.body.attrs(variable).iter().all(|entry| {
        entry.name != names::DEBUG_ANCHOR
            && decorations::named(function.context, entry.name).is_none_or(|named| harmless.contains(&named.kind))
    })
}

impl Scalarizer<'_, '_> {
    /// Says whether the variable is gone.
    fn variable(&mut self, variable: Op, users: &[Op]) -> bool {
        let function = &*self.function;
        let is_access = |op: &Op| matches!(function.kind(*op), op::Load | op::Store);
        let ty = function.pointee(function.result(variable)).expect("a variable has a typed pointer");
        if !can_go(function, variable) || !function.facts.is_plain_data(ty) {
            return false;
        }
        let access = |op: Op| Access { op, path: function.path(function.operand(op, 0)) };
        let accesses: Vec<_> = users.iter().copied().filter(is_access).map(access).collect();
        if !self.can_leave_memory(ty, &accesses) {
            return false;
        }
        let others: Vec<_> = users.iter().copied().filter(|op| !is_access(op)).collect();
        self.declarations.clear();
        self.declarations.extend(others.iter().copied().filter(|&op| debug::is_declaration(function, op)).take(4));
        self.part(ty, accesses);
        others.into_iter().for_each(|op| self.function.body.detach(op));
        true
    }

    fn can_leave_memory(&self, ty: Type, accesses: &[Access]) -> bool {
        let (function, class) = (&*self.function, self.function.context.class_of(ty));
        let mut indices = accesses
            .iter()
            .filter_map(|access| access.path.first())
            .map(|&index| function.splat(function.resolve(index)));
        let count = function.count_of(ty).unwrap_or(0);
        match () {
            _ if accesses.iter().all(|access| access.path.is_empty()) => true,
            _ if class.contains(TypeClass::VECTOR) => indices.all(|index| index.is_none_or(|index| index < count)),
            _ => {
                indices.all(|index| index.is_some_and(|index| index < count))
                    && (accesses.iter().all(|access| !access.path.is_empty()) || leaves(function.context, ty).is_some())
            }
        }
    }

    fn part(&mut self, ty: Type, accesses: Vec<Access>) {
        if !self.can_leave_memory(ty, &accesses) {
            return self.keep_in_memory(ty, accesses);
        }
        if self.function.context.class_of(ty).contains(TypeClass::VECTOR)
            || accesses.iter().all(|it| it.path.is_empty())
        {
            let first = self.accesses.len();
            accesses.into_iter().for_each(|access| self.access_whole(ty, access));
            return self.promoted.push((ty, first..self.accesses.len()));
        }
        let mut by_index: Vec<(u32, Access)> = Vec::new();
        for mut access in accesses {
            match access.path.is_empty() {
                true => self.spread(ty, access.op, &mut by_index),
                false => {
                    let index =
                        self.function.splat(self.function.resolve(access.path.remove(0))).expect("it was checked");
                    by_index.push((index as u32, access));
                }
            }
        }
        by_index.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        while let Some(&(index, _)) = by_index.last() {
            let start = by_index.partition_point(|&(other, _)| other != index);
            let accesses = by_index.drain(start..).map(|(_, access)| access).collect();
            let part = self.function.context.element_type(ty, index as usize).expect("the index is in range");
            self.part.push(index);
            grow_stack(|| self.part(part, accesses));
            self.part.pop();
        }
    }

    /// A load or a store before `anchor`. Its pointer is wrong until its part has been dealt with.
    fn draft(&mut self, anchor: Op, stored: Option<Value>, ty: Type) -> Op {
        let body = &mut self.function.body;
        let operands: Values = [body.operands(anchor)[0]].into_iter().chain(stored).collect();
        let (kind, results) = if stored.is_some() { (op::Store, &[][..]) } else { (op::Load, &[ty][..]) };
        let op = body.create(NewOp::new(kind).operands(&operands).results(results).at(body.origin(anchor)));
        body.insert_before(anchor, op);
        op
    }

    /// Ends a load. One that says that its value is not uniform goes on saying so, as a copy.
    fn replace_load(&mut self, load: Op, mut value: Value) {
        let function = &mut *self.function;
        if effects::is_pinned(&function.body, load) {
            let marks = [spirula_ir::NamedAttr::new(const { names::name("non_uniform") }, Attr::UNIT)];
            value = function.build_with(load, COPY_OBJECT, &[value], &marks, function.type_of(value));
        }
        function.replace_op(load, value);
    }

    /// Replaces an access to a whole composite by one to each part.
    fn spread(&mut self, ty: Type, op: Op, accesses: &mut Vec<(u32, Access)>) {
        let (stored, mut parts) = (self.function.body.operands(op).get(1).copied(), Values::new());
        for index in 0..self.function.count_of(ty).unwrap_or(0) as u32 {
            let part = self.function.context.element_type(ty, index as usize).expect("the index is in range");
            let stored =
                stored.map(|whole| self.function.build_indexed(op, op::CompositeExtract, &[whole], &[index], part));
            let draft = self.draft(op, stored, part);
            parts.extend(self.function.body.result(draft));
            accesses.push((index, Access { op: draft, path: Values::new() }));
        }
        match stored {
            Some(_) => self.function.body.detach(op),
            None => {
                let whole = self.function.build(op, op::CompositeConstruct, &parts, ty);
                self.replace_load(op, whole);
            }
        }
    }

    /// Notes an access for the SSA builder. One to a component of a vector goes through the whole vector.
    fn access_whole(&mut self, ty: Type, Access { mut op, path }: Access) {
        let stored = self.function.body.operands(op).get(1).copied();
        if !path.is_empty() || stored.is_none() && effects::is_pinned(&self.function.body, op) {
            let read = self.draft(op, None, ty);
            let whole = self.function.result(read);
            self.accesses.push(read);
            let Some(stored) = stored else {
                let scalar = self.function.type_of(self.function.result(op));
                let value = path
                    .first()
                    .map_or(whole, |&at| self.function.build(op, op::VectorExtractDynamic, &[whole, at], scalar));
                return self.replace_load(op, value);
            };
            let changed = self.function.build(op, op::VectorInsertDynamic, &[whole, stored, path[0]], ty);
            let write = self.draft(op, Some(changed), ty);
            self.function.body.detach(std::mem::replace(&mut op, write));
        }
        if stored.is_some() {
            self.declarations
                .iter()
                .for_each(|&declaration| debug::note_value(self.function, declaration, op, &self.part));
        }
        self.accesses.push(op);
    }

    fn keep_in_memory(&mut self, ty: Type, accesses: Vec<Access>) {
        let function = &mut *self.function;
        let (context, variable) = (function.context, function.add_variable(ty));
        if context.class_of(crate::facts::without_arrays(context, ty)).contains(TypeClass::POINTER) {
            let declaration = function.body.defining_op(variable).expect("it was just made");
            function.body.set_attr(declaration, const { names::name("aliased_pointer") }, Attr::UNIT);
        }
        for Access { op, mut path } in accesses {
            let accessed = function.body.result(op).unwrap_or_else(|| function.operand(op, 1));
            let pointer = context.pointer_type(function.type_of(accessed), storage_class::Function);
            path.insert(0, variable);
            function.body.operands_mut(op)[0] =
                if path.len() == 1 { variable } else { function.build(op, op::AccessChain, &path, pointer) };
            function.loosen(op);
        }
    }

    fn promote(self) {
        let (function, mut ssa) = (self.function, SsaBuilder::across_regions());
        function.commit();
        for (ty, range) in self.promoted {
            let variable = ssa.variable(ty);
            for &op in &self.accesses[range] {
                match *function.body.operands(op) {
                    [_, stored] => ssa.write(op, variable, stored),
                    _ => ssa.read(op, variable),
                }
            }
        }
        ssa.finish(&mut function.body);
        while let Some(op) = function.body.first_op(function.entry()).filter(|&op| function.body.kind(op) == op::Undef)
        {
            let undefined = function.undefined(function.type_of(function.result(op)));
            function.replace_op(op, undefined);
        }
        function.commit();
    }
}
