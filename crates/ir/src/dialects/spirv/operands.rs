//! How an op's operands and attributes line up with its instruction's words. The reader fills the
//! [`slots`], and the writer and the verifier [`walk`] them.
//!
//! In a grammar op, each id is either the attribute that has the operand's name, or else the next SSA
//! operand. An attribute stands for something at module scope: a type, a symbol, a string (`OpString`), a
//! constant that tells its type, or an enumerant (an `i32` constant). A repeated id is an array, in which
//! `unit` takes the next SSA operand.

use crate::define::{Arg, AttrClass, Role};
use crate::{Attr, AttrKind, Body, Context, NamedAttr, Op, OpKind, Record, Str, Traits, Type, Value};
use spirula_grammar::{EnumKind, OperandKind, Quantifier};
use std::sync::OnceLock;

/// Where an op keeps one operand of its instruction.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Operand,
    /// In the attribute of the slot's name. An id's class tells which module-level thing it must be.
    Attr(AttrClass),
    /// In the attribute if the op has it, else in an operand.
    Either,
    /// Nowhere: it is the storage class of the result.
    ResultStorage,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: OperandKind,
    pub quantifier: Quantifier,
    pub binding: Binding,
    pub name: Str,
    /// The attribute for the literal parameters of an enum: an `i32`, or an array if there are several.
    /// Parameters that are ids are SSA operands, unless the array has an element for every parameter.
    pub parameters: Str,
}

/// The operands of an op's instruction, for an op that is not [`Traits::IRREGULAR`].
#[inline]
pub fn slots(kind: OpKind) -> impl Iterator<Item = Slot> {
    let def = kind.def();
    let is_grammar = def.traits.contains(Traits::GRAMMAR);
    let is_bound = |arg: &&Arg| !arg.is_parameter && !matches!(arg.role, Role::Result(_));
    let mut args = def.shape.args().iter().filter(is_bound);
    def.instruction.map_or(&[][..], |instruction| instruction.operands()).iter().map(move |operand| {
        let mut name = Str::from_grammar(operand.name);
        let binding = match operand.kind {
            OperandKind::Id | OperandKind::EnumId(_) if is_grammar => Binding::Either,
            _ if is_grammar => Binding::Attr(AttrClass::Any),
            _ => match args.next().map(|arg| arg.role) {
                Some(Role::Attr(attr, class)) => {
                    name = attr;
                    Binding::Attr(class)
                }
                Some(_) => Binding::Operand,
                None => Binding::ResultStorage,
            },
        };
        let parameters = Str::from_grammar(operand.parameters_name);
        Slot { kind: operand.kind, quantifier: operand.quantifier, binding, name, parameters }
    })
}

/// Whether an instruction with this many operands has nothing but ids, which are the SSA operands of an op of this kind.
/// Most are so, and the reader and the writer then need not go through the [`slots`].
#[inline]
pub fn are_all_values(kind: OpKind, count: usize) -> bool {
    static COUNTS: [OnceLock<Option<(u8, bool)>>; OpKind::COUNT] = [const { OnceLock::new() }; OpKind::COUNT];
    let counts = COUNTS[kind.index()].get_or_init(|| value_counts(kind));
    counts.is_some_and(|(required, takes_more)| count == required.into() || takes_more && count > required.into())
}

/// How many values an instruction needs if it needs nothing else, and whether any number of further ones may follow.
fn value_counts(kind: OpKind) -> Option<(u8, bool)> {
    kind.def().instruction.filter(|_| !kind.is(Traits::IRREGULAR | Traits::GRAMMAR))?;
    let are_values = |slot: &Slot, quantifier| {
        matches!(slot.binding, Binding::Operand) && slot.kind == OperandKind::Id && slot.quantifier == quantifier
    };
    let required = slots(kind).take_while(|slot| are_values(slot, Quantifier::One)).count();
    let mut rest = slots(kind).skip(required).peekable();
    let takes_more = rest.next_if(|slot| are_values(slot, Quantifier::Many)).is_some();
    rest.all(|slot| slot.quantifier == Quantifier::Optional).then_some((required as u8, takes_more))
}

/// One operand of an instruction, as an op gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Value(Value),
    /// The id of the module-level thing that the attribute stands for.
    Id(Attr),
    Literal(u32),
    Enum(EnumKind, u32),
    String(Str),
}

/// Whether an op is an instruction of a non-semantic set, whose operands may be any ids.
pub fn is_non_semantic(context: &Context, body: &Body, op: Op) -> bool {
    let known = body.kind(op).extended().map(|(set, _)| set.import_name().as_bytes());
    let named = || Some(context.bytes(body.attr(op, crate::names::INSTRUCTION_SET)?.as_string()?));
    known.or_else(named).is_some_and(spirula_grammar::InstructionSet::is_non_semantic)
}

/// Whether an attribute can stand for an id.
pub fn is_id(context: &Context, attr: Attr) -> bool {
    match context.attr(attr) {
        AttrKind::Unit | AttrKind::Array(_) | AttrKind::Dictionary(_) | AttrKind::DenseArray { .. } => false,
        AttrKind::Record(record, _) => matches!(
            record,
            Record::Constant
                | Record::Anchor
                | Record::InstructionSet
                | Record::DecorationGroup
                | Record::DenseResource
        ),
        _ => true,
    }
}

/// The word for an operand of this kind that an attribute gives, if the attribute is of the right sort.
#[inline]
pub fn word_of(context: &Context, kind: OperandKind, attr: Attr) -> Option<Word> {
    match kind {
        OperandKind::Id | OperandKind::EnumId(_) => is_id(context, attr).then_some(Word::Id(attr)),
        OperandKind::Enum(kind) => attr.as_enum(kind).map(|value| Word::Enum(kind, value)),
        OperandKind::Integer | OperandKind::Special => attr.as_u32().map(Word::Literal),
        OperandKind::String => attr.as_string().map(Word::String),
        OperandKind::Float => match context.attr(attr) {
            AttrKind::Float { ty: Type::F32, bits } => Some(Word::Literal(bits as u32)),
            _ => None,
        },
    }
}

struct Walker<'a, F> {
    context: &'a Context,
    attrs: &'a [NamedAttr],
    values: std::slice::Iter<'a, Value>,
    visit: F,
    kind: OpKind,
}

impl<F: FnMut(Word)> Walker<'_, F> {
    #[cold]
    fn problem(&self, name: Str, what: &str) -> String {
        format!("'{}' {what}", self.context.text(name))
    }

    /// The cause may be an earlier attribute that was left out, as its id then takes an operand.
    #[cold]
    fn too_few_operands(&self, name: Str) -> String {
        let takes_one = |slot: &Slot| {
            matches!(slot.binding, Binding::Either)
                && slot.quantifier == Quantifier::One
                && NamedAttr::find(self.attrs, slot.name).is_none()
        };
        let earlier = slots(self.kind).take_while(|slot| slot.name != name).filter(takes_one);
        let earlier: Vec<_> = earlier.map(|slot| format!("'{}'", self.context.text(slot.name))).collect();
        match earlier[..] {
            [] => self.problem(name, "needs an operand, and none is left"),
            _ => self.problem(name, &format!("needs an operand, and none is left after {}", earlier.join(", "))),
        }
    }

    #[inline]
    fn value(&mut self, name: Str) -> Result<(), String> {
        let &value = self.values.next().ok_or_else(|| self.too_few_operands(name))?;
        (self.visit)(Word::Value(value));
        Ok(())
    }

    fn attribute(&mut self, slot: Slot, attr: Attr) -> Result<(), String> {
        let word = word_of(self.context, slot.kind, attr)
            .ok_or_else(|| self.problem(slot.name, "is the wrong kind of attribute"))?;
        (self.visit)(word);
        let Word::Enum(kind, value) = word else { return Ok(()) };
        let given = NamedAttr::find(self.attrs, slot.parameters).filter(|_| slot.parameters != slot.name);
        let mut literals =
            given.as_ref().map_or(&[][..], |given| self.context.items(*given).unwrap_or(std::slice::from_ref(given)));
        let lists_ids = literals.len() == kind.parameters_of(value).count();
        for parameter in kind.parameters_of(value) {
            if matches!(parameter.kind, OperandKind::Id | OperandKind::EnumId(_))
                && (!lists_ids || literals.first() == Some(&Attr::UNIT))
            {
                literals = &literals[usize::from(lists_ids)..];
                self.value(slot.name)?;
                continue;
            }
            let literal =
                literals.split_off_first().and_then(|&literal| word_of(self.context, parameter.kind, literal));
            let literal = literal
                .ok_or_else(|| self.problem(slot.parameters, &format!("must be given for {}", kind.describe(value))))?;
            (self.visit)(literal);
        }
        match literals {
            [] => Ok(()),
            _ => Err(self.problem(slot.parameters, &format!("is more than {} takes", kind.describe(value)))),
        }
    }

    /// Whether the op has anything for the slot.
    #[inline]
    fn slot(&mut self, slot: Slot) -> Result<bool, String> {
        let attr = if matches!(slot.binding, Binding::Operand) { None } else { NamedAttr::find(self.attrs, slot.name) };
        let takes_values = matches!(slot.binding, Binding::Operand | Binding::Either);
        match (attr, slot.quantifier) {
            (Some(list), Quantifier::Many) => {
                for &item in self.context.items(list).ok_or_else(|| self.problem(slot.name, "must be an array"))? {
                    if takes_values && item == Attr::UNIT {
                        self.value(slot.name)?
                    } else {
                        self.attribute(slot, item)?
                    }
                }
            }
            (Some(attr), _) => self.attribute(slot, attr)?,
            (None, Quantifier::One) if takes_values => self.value(slot.name)?,
            (None, Quantifier::One) => return Err(self.problem(slot.name, "is a required attribute")),
            (None, _) if !takes_values || self.values.len() == 0 => return Ok(false),
            (None, Quantifier::Optional) => self.value(slot.name)?,
            (None, Quantifier::Many) => self.values.by_ref().for_each(|&value| (self.visit)(Word::Value(value))),
        }
        Ok(true)
    }
}

/// Visits the operands of an op's instruction in order, or says why the op does not make one.
#[inline]
pub fn walk(context: &Context, body: &Body, op: Op, visit: impl FnMut(Word)) -> Result<(), String> {
    // Most instructions take nothing but ids, and their ops have a value for each.
    let (wanted, values) = (body.def(op).instruction.map_or(&[][..], |it| it.operands()), body.operands(op));
    let takes_more =
        || values.len() > wanted.len() && wanted.last().is_some_and(|last| last.quantifier == Quantifier::Many);
    if body.attrs(op).is_empty()
        && (values.len() == wanted.len() || takes_more())
        && wanted.iter().all(|operand| operand.kind == OperandKind::Id)
    {
        values.iter().copied().map(Word::Value).for_each(visit);
        return Ok(());
    }
    let mut walker =
        Walker { context, attrs: body.attrs(op), values: body.operands(op).iter(), visit, kind: body.kind(op) };
    let mut left_out: Option<Slot> = None;
    for slot in slots(body.kind(op)) {
        if matches!(slot.binding, Binding::ResultStorage) {
            let (_, storage) =
                body.result_type(op).and_then(|ty| context.pointee(ty)).ok_or("the result must be a pointer")?;
            (walker.visit)(Word::Enum(EnumKind::StorageClass, storage));
            continue;
        }
        if let Some(skipped) = left_out.filter(|_| NamedAttr::find(walker.attrs, slot.name).is_some()) {
            // A mask can be spelled out as empty, so that the operand after it keeps its position.
            match skipped.kind {
                OperandKind::Enum(kind) if kind.info().is_mask => (walker.visit)(Word::Enum(kind, 0)),
                _ => return Err(walker.problem(skipped.name, "must be given, since a later operand is")),
            }
            left_out = None;
        }
        if !walker.slot(slot)? {
            left_out = left_out.or(Some(slot));
        }
    }
    match walker.values.len() {
        0 => Ok(()),
        extra => Err(format!("there are more operands than the instruction takes: {extra} left over")),
    }
}
