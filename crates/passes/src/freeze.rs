//! Turns every specialization constant and operation of a module into the constant that it comes to.

use crate::pass::{Outcome, Target};
use crate::remap::Remap;
use crate::set_spec_constants::{erase_unused, inline_references, make_constant, set_default};
use spirula_ir::grammar::{Instruction, opcode};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, AttrKind, Body, Context, Map, Op, OpKind, Record, Str, Type, TypeClass, grow_stack, names, op};
use spirula_rewrite::element_of;
use spirula_rewrite::lanes::{self, Lanes};

/// The most elements that a composite may have for one of them to be replaced.
const ELEMENTS: u64 = 1 << 16;

#[derive(Clone, Copy)]
struct Constant {
    value: Attr,
    ty: Type,
}

impl Constant {
    fn element(self, context: &Context, index: usize) -> Option<Self> {
        let ty = context.element_type(self.ty, index)?;
        let value = match context.attr(self.value) {
            AttrKind::Array(items) => *items.get(index)?,
            AttrKind::Dense { .. } if context.bit_width(ty).is_some() => {
                let lanes = lanes::of(context, self.value)?;
                context.scalar(ty, lanes[index % lanes.len()])
            }
            AttrKind::Record(Record::Replicate, fields) => fields[0]?,
            AttrKind::Record(Record::Null | Record::Undef, _) => self.value,
            _ => return None,
        };
        Some(Self::new(context, value, ty))
    }

    /// A scalar or vector that is null or undefined becomes zeros.
    fn new(context: &Context, value: Attr, ty: Type) -> Self {
        let is_blank = matches!(context.attr(value), AttrKind::Record(Record::Null | Record::Undef, _));
        let has_lanes = context.class_of(ty).intersects(TypeClass::SCALAR | TypeClass::VECTOR);
        Self { value: if is_blank && has_lanes { lanes::splat(context, ty, 0) } else { value }, ty }
    }

    fn elements(self, context: &Context) -> Option<Vec<Self>> {
        let count = context.element_count(self.ty).filter(|&count| count <= ELEMENTS)?;
        (0..count as usize).map(|index| self.element(context, index)).collect()
    }

    /// One part stands for all of a replicated composite.
    fn compose(context: &Context, parts: &[Self], ty: Type, is_replicated: bool) -> Option<Self> {
        let value = if context.class_of(ty).contains(TypeClass::VECTOR) {
            let bits: Option<Lanes> = parts.iter().map(|part| Some(lanes::of(context, part.value)?[0])).collect();
            lanes::to_attr(context, ty, &bits.filter(|bits| !bits.is_empty())?)
        } else if is_replicated {
            context.record(Record::Replicate, &[Some(parts.first()?.value)])
        } else {
            context.array(&parts.iter().map(|part| part.value).collect::<Vec<_>>())
        };
        Some(Self { value, ty })
    }

    fn inserted(self, context: &Context, object: Self, indices: &[usize]) -> Option<Self> {
        let Some((&index, rest)) = indices.split_first() else { return Some(object) };
        let mut parts = self.elements(context)?;
        parts[index] = grow_stack(|| parts.get(index)?.inserted(context, object, rest))?;
        Self::compose(context, &parts, self.ty, false)
    }
}

/// One lane of an op that takes or gives floats. Working in 64 bits and rounding again is exact for these ops.
fn evaluate_float(context: &Context, kind: OpKind, [x, y]: [u64; 2], from: Type, to: Type) -> Option<u64> {
    let (a, b) = (lanes::to_float(context, from, x), lanes::to_float(context, from, y));
    let is_single = context.scalar_of(to) == Type::F32;
    let value = match kind.opcode()? {
        opcode::FConvert => a?,
        opcode::FNegate => -a?,
        opcode::FAdd => a? + b?,
        opcode::FSub => a? - b?,
        opcode::FMul => a? * b?,
        opcode::FDiv => a? / b?,
        opcode::FRem => a? % b?,
        opcode::FMod if a? % b? != 0.0 && (a? < 0.0) != (b? < 0.0) => a? % b? + b?,
        opcode::FMod => a? % b?,
        opcode::QuantizeToF16 if a?.abs() < half::f16::MIN_POSITIVE.into() => 0f64.copysign(a?),
        opcode::QuantizeToF16 => half::f16::from_f64(a?).into(),
        opcode::ConvertFToS => return Some(a? as i64 as u64),
        opcode::ConvertFToU => return Some(a? as u64),
        opcode::ConvertUToF if is_single => (x as f32).into(),
        opcode::ConvertUToF => x as f64,
        opcode::ConvertSToF if is_single => (lanes::signed(x, lanes::width(context, from)) as f32).into(),
        opcode::ConvertSToF => lanes::signed(x, lanes::width(context, from)) as f64,
        _ => return None,
    };
    lanes::from_float(context, to, value)
}

/// What an op gives on constants. An undefined lane is zero.
fn compute(
    context: &Context,
    kind: OpKind,
    operands: &[Constant],
    literals: Option<Attr>,
    ty: Type,
) -> Option<Constant> {
    let literals = literals.and_then(|list| context.items(list)).unwrap_or_default();
    let indices: Vec<_> = literals.iter().filter_map(|index| Some(index.as_u32()? as usize)).collect();
    let lanes_of = |operand: &Constant| lanes::of(context, operand.value);
    let bits: Lanes = match (kind, operands) {
        (op::CompositeExtract, &[whole]) => {
            let packed =
                element_of(context, whole.value, whole.ty, literals).map(|value| Constant::new(context, value, ty));
            return indices.iter().try_fold(whole, |part, &index| part.element(context, index)).or(packed);
        }
        (op::CompositeInsert, &[object, whole]) => return whole.inserted(context, object, &indices),
        (op::VectorShuffle, &[x, y]) => {
            let all = [x.elements(context)?, y.elements(context)?].concat();
            indices.iter().map(|&index| all.get(index).and_then(lanes_of).map_or(0, |lanes| lanes[0])).collect()
        }
        (op::Select, [condition, x, y]) => match lanes_of(condition)?[..] {
            [only] => return Some(if only != 0 { *x } else { *y }),
            ref choices => lanes::select(choices, &lanes_of(x)?, &lanes_of(y)?),
        },
        (op::UConvert, [x]) => lanes_of(x)?,
        (op::SConvert, [x]) => {
            lanes_of(x)?.iter().map(|&bits| lanes::signed(bits, lanes::width(context, x.ty)) as u64).collect()
        }
        (op::Bitcast, [x]) if lanes::width(context, x.ty) == lanes::width(context, ty) => lanes_of(x)?,
        (_, [x, ..]) => {
            let (left, right, width) = (lanes_of(x)?, lanes_of(operands.last()?)?, lanes::width(context, x.ty));
            let is_integral = lanes::evaluate(kind, 1, 1, 8).is_some();
            let lane = |(a, b)| match is_integral {
                true => lanes::evaluate(kind, a, b, width).or(Some(0)),
                false => evaluate_float(context, kind, [a, b], x.ty, ty),
            };
            lanes::pairs(&left, &right).map(lane).collect::<Option<_>>()?
        }
        _ => return None,
    };
    let fits = bits.len() == 1 || context.element_count(ty) == Some(bits.len() as u64);
    let has_lanes = context.class_of(ty).intersects(TypeClass::SCALAR | TypeClass::VECTOR);
    (fits && has_lanes).then(|| Constant { value: lanes::to_attr(context, ty, &bits), ty })
}

struct Evaluator<'a> {
    context: &'a Context,
    module: &'a Body,
    symbols: SymbolTable,
    /// `None` while it is being computed, and if it cannot be.
    known: Map<Op, Option<Constant>>,
}

impl Evaluator<'_> {
    fn id(&mut self, id: Attr) -> Option<Constant> {
        if id.as_symbol().is_some() {
            return grow_stack(|| self.symbol(self.symbols.resolve(Some(id))?));
        }
        let value = self.context.fields(id, Record::Constant).map_or(Some(id), |fields| fields[0])?;
        Some(Constant::new(self.context, value, self.context.type_of_attr(id)?))
    }

    fn ids(&mut self, list: Attr) -> Option<Vec<Constant>> {
        self.context.items(list).unwrap_or(&[list]).iter().map(|&id| self.id(id)).collect()
    }

    fn symbol(&mut self, op: Op) -> Option<Constant> {
        if let Some(known) = self.known.insert(op, None) {
            self.known.insert(op, known);
            return known;
        }
        let (context, module) = (self.context, self.module);
        let ty = symbols::value_type(context, module, op)?;
        let attr = |name: Str| module.attr(op, name);
        let constant = match module.kind(op).opcode() {
            Some(opcode::SpecConstant) => self.id(attr(names::DEFAULT_VALUE)?),
            Some(opcode::SpecConstantComposite) => {
                Constant::compose(context, &self.ids(attr(names::CONSTITUENTS)?)?, ty, false)
            }
            Some(opcode::SpecConstantCompositeReplicateEXT) => {
                Constant::compose(context, &self.ids(attr(names::CONSTITUENT).or(attr(names::VALUE))?)?, ty, true)
            }
            Some(opcode::SpecConstantOp) => {
                let instruction = Instruction::core_named(context.bytes(attr(names::OPCODE)?.as_string()?))?;
                let operands = self.ids(attr(names::OPERANDS)?)?;
                compute(context, OpKind::of_opcode(instruction.opcode).twin(), &operands, attr(names::LITERALS), ty)
            }
            _ if module.kind(op) != op::GlobalConstant => None,
            _ => match attr(names::VALUE)? {
                value if context.class_of(ty).contains(TypeClass::VECTOR) && context.has_symbols(value) => {
                    Constant::compose(context, &self.ids(value)?, ty, false)
                }
                value if value.as_symbol().is_some() => self.id(value),
                value => Some(Constant::new(context, value, ty)),
            },
        };
        self.known.insert(op, constant);
        constant
    }
}

fn is_specialized(kind: OpKind) -> bool {
    use opcode::{SpecConstant, SpecConstantComposite, SpecConstantCompositeReplicateEXT, SpecConstantOp};
    kind.opcode().is_some_and(|code| {
        [SpecConstant, SpecConstantComposite, SpecConstantCompositeReplicateEXT, SpecConstantOp].contains(&code)
    })
}

/// Freezes a `spirv.module`. Each key is a specialization id, which the module need not have, or a symbol's name.
/// The other constants keep their defaults.
pub fn freeze_spec_constants(target: &mut Target, values: &[(&str, &str)]) -> Outcome {
    let context = target.context;
    for &(key, text) in values {
        if set_default(target, key, text)?.is_empty() && key.parse::<u32>().is_err() {
            return Err(target.error(format!("there is no specialization constant '{key}'")));
        }
    }
    let module = &*target.body;
    let mut evaluator = Evaluator { context, module, symbols: SymbolTable::new(module), known: Map::default() };
    let (mut specialized, mut frozen) = (Vec::new(), Map::default());
    for op in module.top_ops().filter(|&op| is_specialized(module.kind(op)) || module.kind(op) == op::GlobalConstant) {
        // What only the device knows, such as the size of a descriptor, is left for it to compute.
        if let Some((constant, name)) = evaluator.symbol(op).zip(module.symbol_name(op)) {
            frozen.insert(name, constant.value);
            specialized.push((op, constant));
        }
    }
    specialized.iter().for_each(|&(op, constant)| make_constant(target.body, op, constant.value, constant.ty));
    inline_references(target, &frozen)?;
    target.for_each_body(&|_, body| {
        freeze_operations(context, body);
        spirula_rewrite::indices::hide_negative(context, body);
    })?;
    let mut remap = Remap::new(context, context);
    remap.constants = frozen
        .iter()
        .map(|(&name, &value)| (name, value))
        .filter(|&(_, value)| context.int_bits(value).is_some())
        .collect();
    for mode in target.body.top_ops().filter(|&op| target.body.kind(op) == op::ExecutionModeId).collect::<Vec<_>>() {
        let ids = target.body.attr(mode, names::VALUES).and_then(|list| context.items(list)).unwrap_or_default();
        target.body.set_attr(mode, names::VALUES, context.array(&remap.ids(ids)));
    }
    if context.types_have_symbols() {
        remap.body(target.body);
    }
    erase_unused(context, target.body, &frozen);
    Ok(())
}

/// A specialization operation becomes its value, or else the op that it wraps.
pub fn freeze_operations(context: &Context, body: &mut Body) {
    let mut unwrapped = Map::default();
    for operation in body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::SpecConstantOperation).collect::<Vec<_>>()
    {
        let inner: Vec<_> = body.walk(body.regions(operation)[0]).collect();
        let (wrapped, ty) = (inner[0], body.result_type(operation).unwrap_or(Type::NONE));
        let constant = |&operand: &spirula_ir::Value| {
            let source = body.defining_op(operand).filter(|&source| body.kind(source) == op::Constant)?;
            Some(Constant::new(context, body.attr(source, names::VALUE)?, body.type_of(operand)))
        };
        let operands: Option<Vec<_>> = body.operands(wrapped).iter().map(constant).collect();
        let value = operands.and_then(|operands| {
            compute(context, body.kind(wrapped), &operands, body.attr(wrapped, names::INDICES), ty)
        });
        inner.into_iter().for_each(|op| body.detach(op));
        if let Some(Constant { value, .. }) = value {
            body.set_kind(operation, op::Constant);
            body.set_regions(operation, &[]);
            body.set_attr(operation, names::VALUE, value);
        } else {
            body.insert_before(operation, wrapped);
            body.detach(operation);
            unwrapped.extend(body.result(operation).zip(body.result(wrapped)));
        }
    }
    if !unwrapped.is_empty() {
        body.map_operands(|value| unwrapped.get(&value).copied().unwrap_or(value));
    }
}
