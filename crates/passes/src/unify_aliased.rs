//! `--spirv-unify-aliased-resource`: the aliased buffers of one binding become one, for targets that cannot alias.
//!
//! A binding is left as it is if any access to it cannot be rewritten.

use crate::interface;
use crate::pass::{Outcome, Target};
use crate::remap::Remap;
use spirula_ir::{
    Attr, Body, Context, Map, NamedAttr, NewOp, Op, Set, Signedness, Str, Type, TypeClass, TypeKind, Value, names, op,
};
use spirula_rewrite::{Editor, lanes};

const ALIASED: Str = names::name("aliased");
/// What the buffer that stays is if any of its views was, and what it is only if all were.
const PRECAUTIONS: [Str; 2] = [names::name("coherent"), names::name("volatile")];
const RESTRICTIONS: [Str; 2] = [names::name("non_writable"), names::name("non_readable")];

/// A variable that is one runtime array of scalars or vectors, with no gaps.
#[derive(Clone, Copy)]
struct Buffer {
    variable: Op,
    name: Str,
    pointer: Type,
    element: Type,
    /// The size of the element's scalar, and how many it has.
    bytes: u64,
    count: u64,
}

impl Buffer {
    fn of(context: &Context, module: &Body, variable: Op) -> Option<Self> {
        let pointer = module.attr(variable, names::TYPE)?.as_type()?;
        let [member] = &*context.struct_body(context.pointee(pointer)?.0)?.members else { return None };
        let TypeKind::RuntimeArray { element, stride, .. } = context[member.ty] else { return None };
        let numbers = TypeClass::SCALAR_OR_VECTOR | TypeClass::INT | TypeClass::FLOAT;
        let (bytes, count) =
            (context.element_bytes(context.scalar_of(element)) as u64, context.element_count(element).unwrap_or(1));
        let is_packed = member.offset.unwrap_or(0) == 0 && [0, bytes * count].contains(&stride.into()) && count != 3;
        let buffer = Self { variable, name: module.symbol_name(variable)?, pointer, element, bytes, count };
        (is_packed && numbers.contains(context.class_of(element))).then_some(buffer)
    }

    /// The type that this buffer's elements are read from `other` as, and how many of those make one.
    fn unit_in(self, context: &Context, other: Self) -> (Type, u64) {
        match self.count {
            1 => (context.scalar_of(other.element), self.bytes / other.bytes),
            _ => (other.element, self.bytes * self.count / (other.bytes * other.count)),
        }
    }
}

/// The buffer that can stand for all: the one with the smallest vectors, or else the smallest scalars.
fn canonical(context: &Context, buffers: &[Buffer]) -> Option<Buffer> {
    let chosen = *buffers.iter().min_by_key(|buffer| (buffer.count == 1, buffer.bytes * buffer.count))?;
    let form = |buffer: &Buffer| {
        let (pointee, storage) = context.pointee(buffer.pointer)?;
        Some((storage, &context.struct_body(pointee)?.members[0].decorations))
    };
    buffers.iter().all(|buffer| buffer.bytes >= chosen.bytes && form(buffer) == form(&chosen)).then_some(chosen)
}

/// For each variable that is to go: its buffer, and the one that takes its place.
type Unification = Map<Str, (Buffer, Buffer)>;

fn addresses(body: &Body, plan: &Unification) -> Vec<(Op, Buffer, Buffer)> {
    let planned = |op: Op| plan.get(&body.attr(op, names::VARIABLE)?.as_symbol()?).map(|&(from, to)| (op, from, to));
    body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::AddressOf).filter_map(planned).collect()
}

fn users(editor: &Editor, op: Op) -> Vec<Op> {
    let mut users: Vec<_> = editor.body.results(op).flat_map(|result| editor.users(result)).collect();
    users.sort_unstable();
    users.dedup();
    users
}

fn can_rewrite(editor: &Editor, address: Op, from: Buffer, to: Buffer) -> bool {
    let (body, ratio) = (&*editor.body, from.unit_in(editor.context, to).1);
    let is_access = |chain: Op, user: Op| match body.kind(user) {
        // A narrow index may not reach the smaller units, and narrow units may be for storage only.
        op::Load if ratio > 1 => {
            let index = body.type_of(body.operands(chain)[2]);
            ratio <= 4 && lanes::width(editor.context, index) >= 32 && editor.around.can_choose(to.element)
        }
        op::Load => true,
        op::Store => ratio == 1 && body.result(chain) != Some(body.operands(user)[1]),
        _ => false,
    };
    let is_chain = |chain: Op| {
        let has_access =
            || body.operands(chain).len() == 3 && users(editor, chain).into_iter().all(|user| is_access(chain, user));
        body.kind(chain) == op::AccessChain
            && (from.element == to.element && body.operands(chain).len() > 2 || has_access())
    };
    from.pointer == to.pointer || users(editor, address).into_iter().all(is_chain)
}

pub fn run(target: &mut Target) -> Outcome {
    let (context, around, module) = (target.context, target.around, &mut *target.body);
    let mut bindings: Map<_, Vec<Op>> = Map::default();
    for variable in
        module.top_ops().filter(|&op| module.kind(op) == op::GlobalVariable && module.attr(op, ALIASED).is_some())
    {
        if let Some(binding) = module.attr(variable, names::DESCRIPTOR_SET).zip(module.attr(variable, names::BINDING)) {
            bindings.entry(binding).or_default().push(variable);
        }
    }
    let mut plan = Unification::default();
    for variables in bindings.values() {
        let buffers: Option<Vec<_>> = variables.iter().map(|&variable| Buffer::of(context, module, variable)).collect();
        if let Some((buffers, chosen)) =
            buffers.and_then(|buffers| canonical(context, &buffers).map(|chosen| (buffers, chosen)))
        {
            plan.extend(buffers.into_iter().map(|buffer| (buffer.name, (buffer, chosen))));
        }
    }
    let (functions, mut refused): (Vec<_>, Set<Str>) = (module.top_ops().collect(), Set::default());
    for &function in functions.iter().filter(|_| !plan.is_empty()) {
        let Some(editor) = module.nested_mut(function).map(|body| Editor::new(around, body)) else { continue };
        let stuck = addresses(editor.body, &plan)
            .into_iter()
            .filter(|&(address, from, to)| !can_rewrite(&editor, address, from, to));
        refused.extend(stuck.map(|(_, _, to)| to.name));
    }
    plan.retain(|_, (_, to)| !refused.contains(&to.name));
    for &(from, to) in plan.values() {
        module.remove_attr(to.variable, ALIASED);
        for name in PRECAUTIONS.into_iter().chain(RESTRICTIONS) {
            match (module.attr(from.variable, name), PRECAUTIONS.contains(&name)) {
                (Some(value), true) => module.set_attr(to.variable, name, value),
                (None, false) => _ = module.remove_attr(to.variable, name),
                _ => {}
            }
        }
    }
    plan.retain(|_, (from, to)| from.name != to.name);
    plan.values().for_each(|(from, _)| module.detach(from.variable));
    for &function in functions.iter().filter(|_| !plan.is_empty()) {
        let Some(mut editor) = module.nested_mut(function).map(|body| Editor::new(around, body)) else { continue };
        for (address, from, to) in addresses(editor.body, &plan) {
            editor.body.results(address).for_each(|result| editor.body.set_type(result, to.pointer));
            for chain in users(&editor, address).into_iter().filter(|_| from.element != to.element) {
                rewrite_chain(&mut editor, chain, from, to);
            }
        }
    }
    Remap::rename(context, module, plan.iter().map(|(&name, (_, to))| (name, to.name)).collect());
    interface::remove_repeats(context, module);
    Ok(())
}

fn cast(editor: &mut Editor, anchor: Op, value: Value, ty: Type) -> Value {
    if editor.body.type_of(value) == ty { value } else { editor.build(anchor, op::Bitcast, &[value], ty) }
}

fn rewrite_chain(editor: &mut Editor, chain: Op, from: Buffer, to: Buffer) {
    let context = editor.context;
    let &[base, member, mut index] = editor.body.operands(chain) else { return };
    let ((unit, ratio), index_type) = (from.unit_in(context, to), editor.body.type_of(index));
    let pointer_type = context.pointer_type(unit, context.pointee(to.pointer).map_or(0, |pointer| pointer.1));
    let attrs = editor.body.attrs(chain).to_vec();
    let divide = |editor: &mut Editor, anchor: Op, index: Value, count: u64| {
        let count = editor.build_splat(anchor, count, index_type);
        [op::SDiv, op::SMod].map(|kind| editor.build(anchor, kind, &[index, count], index_type))
    };
    // A scalar that is one whole vector keeps its index, and its parts count that vector's components.
    let mut vector = None;
    if ratio > 1 && unit != to.element && ratio == to.count {
        let [whole, part] = divide(editor, chain, index, 1);
        (vector, index) = (Some(whole), part);
    }
    let point_at = |editor: &mut Editor, anchor: Op, index: Value| {
        let operands = match vector {
            Some(vector) => vec![base, member, vector, index],
            None if unit != to.element => [[base, member], divide(editor, anchor, index, to.count)].concat(),
            None => vec![base, member, index],
        };
        editor.build_with(anchor, op::AccessChain, &operands, &attrs, pointer_type)
    };
    if ratio > 1 && vector.is_none() {
        let factor = editor.build_splat(chain, ratio, index_type);
        index = editor.build(chain, op::IMul, &[index, factor], index_type);
    }
    let first = point_at(editor, chain, index);
    for user in users(editor, chain) {
        let mut attrs = editor.body.attrs(user).to_vec();
        if editor.body.kind(user) == op::Store {
            let value = cast(editor, user, editor.body.operands(user)[1], unit);
            editor.insert(user, NewOp::new(op::Store).operands(&[first, value]).attrs(&attrs));
            editor.erase(user);
            continue;
        }
        // The later parts are aligned only as their own size says.
        let size = (from.bytes * from.count / ratio) as u32;
        for NamedAttr { value, .. } in attrs.iter_mut().filter(|entry| entry.name == names::ALIGNMENT && ratio > 1) {
            *value = Attr::i32(value.as_u32().unwrap_or(size).min(size));
        }
        let (mut parts, mut index) = (vec![editor.build_with(user, op::Load, &[first], &attrs, unit)], index);
        let one = (ratio > 1).then(|| editor.build_splat(user, 1, index_type));
        for one in (1..ratio).filter_map(|_| one) {
            index = editor.build(user, op::IAdd, &[index, one], index_type);
            let pointer = point_at(editor, user, index);
            parts.push(editor.build_with(user, op::Load, &[pointer], &attrs, unit));
        }
        let whole = join(editor, user, parts, from);
        let whole = cast(editor, user, whole, from.element);
        editor.replace(user, whole);
    }
    editor.erase(chain);
}

/// One value with the bits of all parts.
fn join(editor: &mut Editor, anchor: Op, mut parts: Vec<Value>, wanted: Buffer) -> Value {
    let (context, count) = (editor.context, parts.len() as u64);
    if count == 1 {
        return parts[0];
    }
    if wanted.count < count {
        // Each part becomes one scalar, unless it is one.
        let (own, bits) = (editor.body.type_of(parts[0]), (8 * wanted.bytes * wanted.count / count) as u32);
        let scalar = if wanted.count == 1 { own } else { context.int_type(bits, Signedness::Signless) };
        parts.iter_mut().for_each(|part| *part = cast(editor, anchor, *part, scalar));
        return editor.build(anchor, op::CompositeConstruct, &parts, context.vector_type(scalar, count as u32));
    }
    let (scalar, each) = (context.scalar_of(wanted.element), (wanted.count / count) as u32);
    let piece = if each > 1 { context.vector_type(scalar, each) } else { scalar };
    parts.iter_mut().for_each(|part| *part = cast(editor, anchor, *part, piece));
    editor.build(anchor, op::CompositeConstruct, &parts, wanted.element)
}
