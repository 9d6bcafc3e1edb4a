//! What ops, types and enumerants need of their environment, from the grammar.
//!
//! [`NeedFinder`] lists the needs, and [`TargetEnv::shortfall`](crate::target::TargetEnv::shortfall) says
//! whether one is met.

pub mod features;
mod types;

use crate::define::Role;
use crate::operands::Word;
use crate::{Attr, AttrKind, Body, Context, Op, Record, Set, Traits, Type, decorations, grow_stack, names, op};
use spirula_grammar::{Availability, Class, EnumKind, Enumerant, Instruction, Quantifier, built_in};

/// What has a need.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Instruction(&'static Instruction),
    Enumerant(EnumKind, &'static Enumerant),
    /// Something that the grammar has no entry for, such as `a 64-bit integer`.
    Feature(&'static str),
}

impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Instruction(instruction) if instruction.set.is_some() => out.write_str(instruction.name()),
            Self::Instruction(instruction) => write!(out, "Op{}", instruction.name()),
            Self::Enumerant(kind, enumerant) => write!(out, "the {} {}", kind.info().name, enumerant.name()),
            Self::Feature(text) => out.write_str(text),
        }
    }
}

/// Which part of an op a need comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its instruction, or an attribute that it must have.
    Op,
    /// The type of an operand, a result or a symbol.
    Type,
    /// A decoration, an optional attribute, or a combination of the op and a type.
    Detail,
}

#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub subject: Subject,
    pub source: Source,
    pub availability: &'static Availability,
    /// Any one of these capabilities or extensions makes a module valid too, though it is not the one to add.
    pub substitutes: Option<&'static Availability>,
}

impl Need {
    /// What it takes to declare a capability. `None` if the grammar lacks it.
    pub fn of_capability(capability: u32) -> Option<Self> {
        EnumKind::Capability
            .enumerant(capability)
            .map(|found| Self::of_enumerant(EnumKind::Capability, found, Source::Op))
    }

    pub fn of_instruction(instruction: &'static Instruction, source: Source) -> Self {
        let substitutes = features::instruction_substitutes(instruction);
        Self {
            subject: Subject::Instruction(instruction),
            source,
            availability: instruction.availability(),
            substitutes,
        }
    }

    pub fn of_enumerant(kind: EnumKind, enumerant: &'static Enumerant, source: Source) -> Self {
        // Compilers declare these built-ins whether they are used or not, and set these bits whatever the memory.
        let is_lax = match kind {
            EnumKind::BuiltIn => {
                [built_in::PointSize, built_in::ClipDistance, built_in::CullDistance].contains(&enumerant.value)
            }
            EnumKind::MemorySemantics => enumerant.value == spirula_grammar::memory_semantics::AtomicCounterMemory,
            _ => false,
        };
        let substitutes = match kind {
            EnumKind::GroupOperation => Some(&features::AMD_BALLOT),
            _ => is_lax.then_some(&features::ANY_MODULE),
        };
        Self {
            subject: Subject::Enumerant(kind, enumerant),
            source,
            availability: enumerant.availability(),
            substitutes,
        }
    }

    /// For a capability, `availability.capabilities` are those that it implies.
    pub fn is_capability(&self) -> bool {
        matches!(self.subject, Subject::Enumerant(EnumKind::Capability, _))
    }
}

/// Lists what ops need. The needs of a type are reported once, with the first op that has the type.
pub struct NeedFinder<'a> {
    context: &'a Context,
    /// Each type, with the storage class that it was seen in.
    seen: Set<(Type, Option<u32>)>,
    /// The same, for the types in minor attributes.
    seen_in_details: Set<(Type, Option<u32>)>,
    /// The types whose parts are being searched.
    open: Set<Type>,
    needs: Vec<Need>,
}

impl<'a> NeedFinder<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, seen: Set::default(), seen_in_details: Set::default(), open: Set::default(), needs: Vec::new() }
    }

    /// Visits the needs of each op in a body and in the bodies inside it. An op comes after those that it holds.
    pub fn in_body(&mut self, body: &Body, visit: &mut dyn FnMut(&Body, Op, &Need)) {
        self.in_region(body, Body::ROOT, visit);
    }

    fn in_region(&mut self, body: &Body, region: crate::Region, visit: &mut dyn FnMut(&Body, Op, &Need)) {
        for op in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
            body.nested(op).inspect(|nested| nested.fetch());
            let regions = body.regions(op).iter().map(|&inner| (body, inner));
            for (body, inner) in regions.chain(body.nested(op).map(|nested| (nested, Body::ROOT))) {
                grow_stack(|| self.in_region(body, inner, visit));
            }
            self.of_op(body, op).iter().for_each(|need| visit(body, op, need));
        }
    }

    /// The needs of one op: of its instruction, its attributes, then its types. Those that any module meets are left out.
    pub fn of_op(&mut self, body: &Body, op: Op) -> &[Need] {
        let (context, def) = (self.context, body.def(op));
        self.needs.clear();
        if let Some(instruction) = def.instruction {
            self.add(Need::of_instruction(instruction, Source::Op));
            self.add_features(body, op, instruction);
        }
        let is_required = |name| {
            let mut required = def.shape.args().iter().filter(|arg| arg.quantifier == Quantifier::One);
            required.position(|arg| matches!(arg.role, Role::Attr(own, _) if own == name))
        };
        let mut attrs: smallvec::SmallVec<[_; 8]> = smallvec::SmallVec::new();
        if body.attrs(op).len() > 1 {
            attrs.extend_from_slice(body.attrs(op));
            attrs.sort_by_key(|entry| is_required(entry.name).unwrap_or(usize::MAX));
        }
        for entry in if attrs.is_empty() { body.attrs(op) } else { &attrs } {
            let is_decoration = !def.is_inherent(entry.name)
                || def.traits.contains(Traits::SYMBOL) && !def.traits.contains(Traits::GRAMMAR);
            match decorations::named(context, entry.name)
                .filter(|_| is_decoration && body.kind(op) != crate::builtin::Unregistered)
            {
                Some(named) => self.add_decoration(named, entry.value),
                None if entry.name == names::ARG_ATTRS => self.add_argument_decorations(entry.value),
                None if def.is_inherent(entry.name) && entry.name != names::VALUE => {
                    let source = if is_required(entry.name).is_some() { Source::Op } else { Source::Detail };
                    self.add_attribute(entry.value, source);
                }
                None => {}
            }
        }
        let mut last = None;
        for value in body.operands(op).iter().copied().chain(body.results(op)) {
            if last.replace(body.type_of(value)) != last {
                self.add_type(body.type_of(value), None);
            }
        }
        for entry in body.attrs(op).iter().filter(|entry| def.is_inherent(entry.name)) {
            let ty = entry
                .value
                .as_type()
                .or_else(|| context.type_of_attr(entry.value).filter(|_| entry.name == names::DEFAULT_VALUE));
            let is_known_to_op = body.kind(op) == op::GlobalVariable || body.kind(op).is(Traits::FUNCTION);
            let start = self.needs.len();
            let list = context.items(entry.value).filter(|_| entry.name != names::VALUE).unwrap_or_default();
            let listed = list.iter().filter_map(|item| item.as_type());
            ty.into_iter().chain(listed).for_each(|ty| self.add_declared_type(ty, is_known_to_op));
            self.needs[start..].iter_mut().filter(|_| !is_known_to_op).for_each(|need| need.source = Source::Detail);
        }
        &self.needs
    }

    /// A type in a minor attribute is not marked as seen, so that the first value of that type reports it too.
    fn add_declared_type(&mut self, ty: Type, is_marked: bool) {
        if is_marked {
            return self.add_type(ty, None);
        }
        std::mem::swap(&mut self.seen, &mut self.seen_in_details);
        self.add_type(ty, None);
        std::mem::swap(&mut self.seen, &mut self.seen_in_details);
    }

    fn add(&mut self, need: Need) {
        let Availability { min_version, max_version, capabilities, extensions } = need.availability;
        let is_old = min_version.is_none_or(|first| first.minor == 0) && max_version.is_none();
        if !is_old || !capabilities.is_empty() || min_version.is_none() && !extensions.is_empty() {
            self.needs.push(need);
        }
    }

    fn add_enumerants(&mut self, kind: EnumKind, value: u32, source: Source) {
        kind.enumerants_of(value).for_each(|enumerant| self.add(Need::of_enumerant(kind, enumerant, source)));
    }

    fn add_attribute(&mut self, attr: Attr, source: Source) {
        for &item in self.context.items(attr).unwrap_or(std::slice::from_ref(&attr)) {
            match self.context.attr(item) {
                AttrKind::Enum(kind, value) => self.add_enumerants(kind, value, source),
                AttrKind::Record(Record::Vce, &[_, Some(capabilities), _]) => self.add_attribute(capabilities, source),
                _ => {}
            }
        }
    }

    fn add_decoration(&mut self, named: decorations::Named, value: Attr) {
        self.add_enumerants(EnumKind::Decoration, named.kind, Source::Detail);
        for &application in decorations::applications(self.context, named.kind, &value) {
            for word in decorations::parameters(self.context, named, application).unwrap_or_default() {
                if let Word::Enum(kind, value) = word {
                    self.add_enumerants(kind, value, Source::Detail);
                }
            }
        }
    }

    fn add_argument_decorations(&mut self, list: Attr) {
        let context = self.context;
        let dictionaries = context.items(list).unwrap_or_default().iter().filter_map(|&item| context.entries(item));
        for entry in dictionaries.flatten() {
            match decorations::named(context, entry.name) {
                Some(named) => self.add_decoration(named, entry.value),
                None if entry.name == names::SPIRV_DECORATION => self.add_attribute(entry.value, Source::Detail),
                None => {}
            }
        }
    }

    /// What follows from an instruction together with its types or its set.
    fn add_features(&mut self, body: &Body, op: Op, instruction: &'static Instruction) {
        let context = self.context;
        let first = body.operands(op).first().map_or(Type::NONE, |&operand| body.type_of(operand));
        let feature = match body.kind(op).twin() {
            op::SDot | op::UDot | op::SUDot | op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat => {
                match (context.element_count(first), context.bit_width(context.scalar_of(first))) {
                    (None, _) => features::PACKED_DOT,
                    (Some(4), Some(8)) => features::BYTE_DOT,
                    _ => features::ANY_DOT,
                }
            }
            op::Dot if context.scalar_of(first) == Type::BF16 => features::BFLOAT_DOT,
            op::Constant
                if body
                    .attr(op, names::VALUE)
                    .is_some_and(|value| context.fields(value, Record::Replicate).is_some()) =>
            {
                features::REPLICATED
            }
            _ if instruction.class == Class::Atomic => {
                let is_wide = |ty: Type| context.class_of(ty).contains(crate::TypeClass::I64);
                let Some(_) = context.pointee(first).filter(|pointer| is_wide(pointer.0)) else { return };
                features::WIDE_ATOMIC
            }
            _ => match instruction.set.and_then(features::of_set) {
                Some(feature) => feature,
                None => return,
            },
        };
        self.add(feature);
    }
}
