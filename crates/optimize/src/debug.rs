//! Keeps the instructions of the debug information sets true while the code that they describe changes.

use crate::function::Function;
use spirula_ir::grammar::InstructionSet;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, NewOp, Op, OpKind, Str, Value, names, op};

// The sets agree on these numbers.
const NONE: u16 = 0;
const SCOPE: u16 = 23;
const NO_SCOPE: u16 = 24;
const INLINED_AT: u16 = 25;
const DECLARE: u16 = 28;
const VALUE: u16 = 29;
const FUNCTION_DEFINITION: u16 = 101;
const LINE: u16 = 103;
const NO_LINE: u16 = 104;

const SCOPE_NAME: Str = names::name("scope");
const INLINED_AT_NAME: Str = names::name("inlined_at");
const INLINED_NAME: Str = names::name("inlined");
const INDEXES: Str = names::name("indexes");

fn number(kind: OpKind) -> Option<u16> {
    kind.extended().filter(|(set, _)| set.is_descriptive()).map(|(_, number)| number)
}

/// Another instruction of the set that a debug instruction is from.
fn sibling(kind: OpKind, number: u16) -> OpKind {
    let index = kind.extended().and_then(|(set, _)| set.index_of(number.into()));
    OpKind::grammar_op(index.expect("each set of debug instructions has it"))
}

/// Whether an op says that a whole variable holds one of the source's.
pub fn is_declaration(function: &Function, op: Op) -> bool {
    let kind = function.body.kind(op);
    number(kind) == Some(DECLARE)
        // The oldest set has no way to give a variable's value.
        && kind.extended().is_some_and(|(set, _)| set != InstructionSet::DebugInfo)
        && function.body.attr(op, INDEXES).is_none()
        && matches!(*function.body.operands(op), [variable] if function.is_defined_by(variable, op::Variable))
}

/// Says that a store gives a declared variable, or the part of it at some indices, a new value.
pub fn note_value(function: &mut Function, declaration: Op, store: Op, part: &[u32]) {
    let stored = function.operand(store, 1);
    if function.is_defined_by(stored, op::Undef) {
        return;
    }
    let is_kept = |entry: &&NamedAttr| function.body.def(declaration).is_inherent(entry.name);
    let mut attrs: Vec<_> = function.body.attrs(declaration).iter().filter(is_kept).copied().collect();
    attrs.extend((!part.is_empty()).then(|| NamedAttr::new(INDEXES, function.context.i32_array(part))));
    let kind = sibling(function.body.kind(declaration), VALUE);
    function.insert(store, NewOp::new(kind).operands(&[stored]).attrs(&attrs));
}

/// Erases each line or scope that another replaces before any instruction, or that repeats the one in effect.
pub fn drop_idle_positions(function: &mut Function) {
    // The latest scope and line of a run of ops, and whether anything has come under each.
    let mut latest: [Option<(Op, bool)>; 2] = [None; 2];
    for op in function.ops() {
        let body = &mut function.body;
        let slot = match number(body.kind(op)).filter(|_| body.result(op).is_none() && body.operands(op).is_empty()) {
            Some(SCOPE | NO_SCOPE) => 0,
            Some(LINE | NO_LINE) => 1,
            _ if body.next_op(op).is_none() || !body.regions(op).is_empty() => {
                latest = [None; 2];
                continue;
            }
            _ => {
                latest.iter_mut().flatten().for_each(|(_, is_used)| *is_used = true);
                continue;
            }
        };
        match latest[slot] {
            Some((same, _)) if body.kind(same) == body.kind(op) && body.attrs(same) == body.attrs(op) => {
                body.detach(op);
                continue;
            }
            Some((idle, false)) => body.detach(idle),
            _ => {}
        }
        latest[slot] = Some((op, false));
    }
}

/// The scope and the line that are in effect at some op.
#[derive(Clone, Copy, Default)]
pub struct Position {
    scope: Option<Op>,
    line: Option<Op>,
}

impl Position {
    #[inline]
    pub fn pass(&mut self, body: &Body, op: Op) {
        match number(body.kind(op)) {
            Some(SCOPE) => self.scope = Some(op),
            Some(LINE) => self.line = Some(op),
            Some(NO_SCOPE) => self.scope = None,
            Some(NO_LINE) => self.line = None,
            _ => {}
        }
    }

    /// Says it again before an op.
    pub fn restore(self, function: &mut Function, anchor: Op) {
        for op in [self.scope, self.line].into_iter().flatten() {
            let copy = crate::function::copy::Copier::new(None).op(function, op);
            function.body.insert_before(anchor, copy);
        }
    }
}

/// The debug instructions that a module gains. They are added when no function is being read any more.
#[derive(Default)]
pub struct Additions {
    ops: Vec<(OpKind, Vec<NamedAttr>)>,
    by_name: Map<Str, usize>,
}

impl Additions {
    fn add(
        &mut self,
        context: &Context,
        is_taken: impl Fn(Str) -> bool,
        kind: OpKind,
        mut attrs: Vec<NamedAttr>,
    ) -> Attr {
        let mut names = (self.ops.len()..).map(|number| context.string(format!("spirv_ext_00{number}")));
        let name = names.find(|&name| !is_taken(name) && !self.by_name.contains_key(&name)).expect("some name is free");
        attrs.push(NamedAttr::new(names::SYM_NAME, Attr::string(name)));
        self.by_name.insert(name, self.ops.len());
        self.ops.push((kind, attrs));
        Attr::symbol(name)
    }

    /// What stands in for a variable or a function that is gone, in a debug instruction of this kind.
    pub fn nothing(&mut self, context: &Context, is_taken: impl Fn(Str) -> bool, user: OpKind) -> Attr {
        let kind = sibling(user, NONE);
        match self.ops.iter().find(|(known, _)| *known == kind) {
            Some((_, attrs)) => Attr::symbol(attrs[0].value.as_string().expect("its name comes first")),
            None => self.add(context, is_taken, kind, Vec::new()),
        }
    }

    pub fn finish(self, module: &mut Body) {
        let Some(block) = module.entry().filter(|_| !self.ops.is_empty()) else { return };
        // What stands after a function in the text does so in the binary too, where these may not.
        let first_function = module.top_ops().find(|&op| module.kind(op) == op::Func);
        for (kind, attrs) in &self.ops {
            let op = module.create(NewOp::new(*kind).attrs(attrs));
            match first_function {
                Some(function) => module.insert_before(function, op),
                None => module.append(block, op),
            }
        }
    }

    /// Makes the debug instructions among the ops of an inlined call say where the call was.
    pub fn inlined(&mut self, module: &Body, function: &mut Function, ops: &[Op], call: Position) {
        let mut chains = Map::default();
        for &op in ops {
            let body = &function.body;
            let is_misplaced =
                [names::BEFORE_BLOCKS, names::AFTER_TERMINATOR].iter().any(|&it| body.attr(op, it).is_some());
            let can_declare = |&value: &Value| {
                function.is_defined_by(value, op::Variable) || body.arguments(function.entry()).contains(&value)
            };
            let stays = match number(body.kind(op)) {
                Some(_) if body.result(op).is_some() => true,
                Some(_) if is_misplaced => false,
                Some(FUNCTION_DEFINITION) => false,
                Some(DECLARE) => body.operands(op).first().is_some_and(can_declare),
                Some(SCOPE) => {
                    let inner = body.attr(op, INLINED_AT_NAME);
                    let site = self.chain(module, function, inner, call, &mut chains);
                    site.inspect(|&site| function.body.set_attr(op, INLINED_AT_NAME, site)).is_some()
                }
                _ => true,
            };
            if !stays {
                function.body.detach(op);
            }
        }
    }

    /// A copy of a chain of call sites that goes on to one more call.
    fn chain(
        &mut self,
        module: &Body,
        function: &Function,
        inner: Option<Attr>,
        call: Position,
        known: &mut Map<Option<Attr>, Option<Attr>>,
    ) -> Option<Attr> {
        if let Some(&site) = known.get(&inner) {
            return site;
        }
        known.insert(inner, None);
        let (body, symbols, scope) = (&function.body, &function.facts.symbols, call.scope?);
        let (line, scope_attr, outer) = match inner {
            None => {
                let line = call.line.and_then(|line| body.attr(line, const { names::name("line_start") }));
                (line.unwrap_or(Attr::i32(0)), body.attr(scope, SCOPE_NAME)?, body.attr(scope, INLINED_AT_NAME))
            }
            Some(site) => {
                let added = self.by_name.get(&site.as_symbol()?).map(|&index| &self.ops[index].1[..]);
                let attrs = added.or_else(|| Some(module.attrs(symbols.resolve(inner)?)))?;
                let [line, scope, rest] =
                    [const { names::name("line") }, SCOPE_NAME, INLINED_NAME].map(|name| NamedAttr::find(attrs, name));
                (line?, scope?, Some(spirula_ir::grow_stack(|| self.chain(module, function, rest, call, known))?))
            }
        };
        let mut attrs =
            vec![NamedAttr::new(const { names::name("line") }, line), NamedAttr::new(SCOPE_NAME, scope_attr)];
        attrs.extend(outer.map(|outer| NamedAttr::new(INLINED_NAME, outer)));
        let site = self.add(
            function.context,
            |name| symbols.get(name).is_some(),
            sibling(body.kind(scope), INLINED_AT),
            attrs,
        );
        known.insert(inner, Some(site));
        Some(site)
    }
}
