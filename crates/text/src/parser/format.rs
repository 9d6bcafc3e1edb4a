//! Reading an op as its format says.
//!
//! The names and the types of the operands are gathered as they come. Those of the fixed operands have a slot each,
//! and those of each variable group are appended after the slots. At the end, the types that the format leaves out
//! are inferred, and names and types are joined into operands in the order of the shape.

use super::{Parser, Result};
use crate::format::{Anchor, AttrStyle, Format, Group, Step};
use smallvec::SmallVec;
use spirula_ir::define::{AttrClass, Spelling};
use spirula_ir::syntax::{OpState, Reader, Types, Use, Uses};
use spirula_ir::{Attr, Type};
use std::ops::Range;

/// The operands of the op that is being read.
struct Gathered {
    uses: Uses,
    types: Types,
    /// For each variable group, its part of `uses` and its part of `types`. Empty if the format is in order.
    spans: SmallVec<[(Range<usize>, Range<usize>); 3]>,
}

impl Gathered {
    fn spans_of(&self, format: &Format, group: Group) -> (Range<usize>, Range<usize>) {
        let fixed = usize::from(format.shape.fixed_operands);
        match group {
            Group::Fixed(slot) => (slot..slot + 1, slot..slot + 1),
            Group::Variable(number) if !format.is_in_order => self.spans[number].clone(),
            _ => (fixed..self.uses.len(), fixed..self.types.len()),
        }
    }

    /// Notes that the types from `start` on are those of a variable group.
    #[inline]
    fn note_types(&mut self, number: usize, start: usize) {
        if let Some(span) = self.spans.get_mut(number) {
            span.1 = start..self.types.len();
        }
    }
}

impl Parser<'_> {
    pub(super) fn formatted_op(&mut self, format: &Format, state: &mut OpState) -> Result {
        let fixed = usize::from(format.shape.fixed_operands);
        let mut gathered = Gathered { uses: Uses::new(), types: Types::new(), spans: SmallVec::new() };
        (0..fixed).for_each(|_| (gathered.uses.push(Use::default()), gathered.types.push(Type::NONE)).0);
        (0..format.fixed_results).for_each(|_| state.results.push(Type::NONE));
        if !format.is_in_order {
            gathered.spans.resize(format.shape.variable_groups.into(), (0..0, 0..0));
        }
        let mut steps = format.steps.iter();
        while let Some(step) = steps.next() {
            match *step {
                Step::Literal(_, ref tokens) => {
                    for token in tokens {
                        match *token.as_bytes() {
                            [punctuation] => self.expect(punctuation)?,
                            _ => self.expect_token(token)?,
                        }
                    }
                }
                Step::Operands(Group::Fixed(slot)) => gathered.uses[slot] = self.operand()?,
                Step::Operands(Group::Variable(number)) => {
                    let start = gathered.uses.len();
                    match format.most_in(number) {
                        1 if self.peek() == b'%' => gathered.uses.push(self.operand()?),
                        _ => self.operands(&mut gathered.uses)?,
                    }
                    if let Some(span) = gathered.spans.get_mut(number) {
                        span.0 = start..gathered.uses.len();
                    }
                }
                Step::Mixed(number, name) => {
                    let start = gathered.uses.len();
                    state.set(name, self.mixed_list(&mut gathered.uses)?);
                    if let Some(span) = gathered.spans.get_mut(number) {
                        span.0 = start..gathered.uses.len();
                    }
                }
                Step::Operands(_) => {
                    gathered.uses.clear();
                    self.operands(&mut gathered.uses)?;
                }
                Step::Types(Group::Fixed(slot)) => gathered.types[slot] = self.ty()?,
                Step::Types(Group::Variable(number)) => {
                    let start = gathered.types.len();
                    match format.most_in(number) {
                        1 => gathered.types.push(self.ty()?),
                        _ => self.types(&mut gathered.types)?,
                    }
                    gathered.note_types(number, start);
                }
                Step::Types(Group::AllOperands) => {
                    gathered.types.clear();
                    self.types(&mut gathered.types)?;
                }
                Step::Types(Group::Result(number)) => state.results[number] = self.ty()?,
                Step::Types(Group::OtherResults) => self.types(&mut state.results)?,
                Step::Signature => (gathered.types, state.results) = self.signature_of(gathered.uses.len())?,
                Step::Attr(name, class, style) => state.set(name, self.attr_of_class(class, style)?),
                Step::Dictionary { has_keyword: false } => self.optional_attrs(state)?,
                Step::Dictionary { has_keyword: true } => self.optional_attrs_with_keyword(state)?,
                Step::Successor(_) => self.successor(state)?,
                Step::Region(_) => self.any_region(state)?,
                Step::Optional { anchor, length } => {
                    if !self.is_at_part(anchor, steps.as_slice()) {
                        steps.nth(length - 1);
                    }
                }
            }
        }
        self.check_operand_count(format, state, gathered.uses.len())?;
        if gathered.types.len() >= fixed {
            self.infer_types(format, state, &mut gathered)?;
        }
        // The arguments of successors have been added already, and belong after the op's own operands.
        let forwarded = state.operands.len();
        match format.is_in_order {
            true => self.add_operands(state, &gathered.uses, &gathered.types)?,
            false => self.add_groups(format, state, &gathered)?,
        }
        if forwarded > 0 {
            state.operands.rotate_left(forwarded);
        }
        if format.infers_results { self.infer_results(format, state) } else { Ok(()) }
    }

    #[inline]
    fn check_operand_count(&self, format: &Format, state: &OpState, given: usize) -> Result {
        let fixed = usize::from(format.shape.fixed_operands);
        let most = || format.groups.iter().fold(0usize, |sum, &(_, most)| sum.saturating_add(most));
        if given == fixed || (fixed..=most()).contains(&given) {
            return Ok(());
        }
        let bound = match most() {
            most if most == fixed => format!("{fixed}"),
            most if given > most => format!("at most {most}"),
            _ => format!("at least {fixed}"),
        };
        self.fail_at(state.position, format!("'{}' takes {bound} operands, but has {given}", state.kind.name()))
    }

    fn add_groups(&mut self, format: &Format, state: &mut OpState, gathered: &Gathered) -> Result {
        let spans = || format.groups.iter().map(|&(group, _)| gathered.spans_of(format, group));
        spans().try_for_each(|(uses, types)| self.add_operands(state, &gathered.uses[uses], &gathered.types[types]))?;
        if format.shape.has_segments() {
            state.attrs.push(self.context.segment_sizes(spans().map(|(uses, _)| uses.len())));
        }
        Ok(())
    }

    /// `1, %a, 3` up to a `]`. It appends the operands, and gives the numbers.
    fn mixed_list(&mut self, uses: &mut Uses) -> Result<Attr> {
        let mut numbers = SmallVec::<[i64; 8]>::new();
        if self.peek() != b']' {
            self.comma_separated(|this| {
                let is_operand = this.peek() == b'%';
                uses.extend(is_operand.then(|| this.operand()).transpose()?);
                numbers.push(if is_operand { Type::DYNAMIC } else { this.word64()? as i64 });
                Ok(())
            })?;
        }
        Ok(self.context.integer_array(Type::I64, numbers))
    }

    fn is_at_part(&self, anchor: Anchor, part: &[Step]) -> bool {
        match part.iter().find(|step| !matches!(step, Step::Literal(_, tokens) if tokens.is_empty())) {
            Some(Step::Literal(_, tokens)) => self.is_at(tokens[0]),
            Some(Step::Attr(_, AttrClass::Case(kind), _)) => kind.def().named(self.peek_word()).is_some(),
            _ => matches!(anchor, Anchor::Group(_)) && self.peek() == b'%',
        }
    }

    #[inline]
    fn infer_types(&self, format: &Format, state: &mut OpState, gathered: &mut Gathered) -> Result {
        for &(group, derivation, source) in &format.inferred {
            let source = match source {
                Group::Fixed(slot) => gathered.types.get(slot),
                Group::Result(number) => state.results.get(number),
                Group::OtherResults => state.results.get(format.fixed_results),
                _ => gathered.types[gathered.spans_of(format, source).1].first(),
            };
            let source = source.copied().unwrap_or(Type::NONE);
            let Some(ty) = derivation.apply(self.context, source) else {
                let (name, source) = (state.kind.name(), self.describe(source));
                return self.fail_at(state.position, format!("'{name}' cannot take an operand of the type '{source}'"));
            };
            match group {
                Group::Fixed(slot) => gathered.types[slot] = ty,
                Group::Result(number) => state.results[number] = ty,
                Group::Variable(number) => {
                    let (start, count) = (gathered.types.len(), gathered.spans_of(format, group).0.len());
                    gathered.types.resize(start + count, ty);
                    gathered.note_types(number, start);
                }
                Group::AllOperands | Group::OtherResults => {}
            }
        }
        Ok(())
    }

    fn infer_results(&self, format: &Format, state: &mut OpState) -> Result {
        let operands: Types = state.operands.iter().map(|&operand| self.body.type_of(operand)).collect();
        let Some(results) = format.shape.infer_results.and_then(|infer| infer(self.context, &operands, &state.attrs))
        else {
            let name = state.kind.name();
            return self.fail_at(state.position, format!("no result type follows from the operands of '{name}'"));
        };
        state.results = results.into_iter().collect();
        Ok(())
    }

    fn attr_of_class(&mut self, class: AttrClass, style: AttrStyle) -> Result<Attr> {
        match class {
            AttrClass::Enum(kind) if style == AttrStyle::Quoted => self.quoted_enum(kind),
            AttrClass::Enum(kind) => self.bracketed_enum(kind),
            AttrClass::Case(_) if self.peek() == b'#' => self.attr(),
            AttrClass::Case(kind) if kind.def().spelling == Spelling::Bracketed => {
                self.within(b"<>", |this| this.case(kind))
            }
            AttrClass::Case(kind) => self.case(kind),
            AttrClass::Unit => Ok(Attr::UNIT),
            AttrClass::I32 | AttrClass::Alignment => self.i32_attr(),
            AttrClass::I64 => self.word64().map(|bits| self.context.scalar(Type::I64, bits)),
            AttrClass::Index => self.word64().map(|bits| self.context.scalar(Type::INDEX, bits)),
            AttrClass::DenseArray(element) => self.integer_array(element),
            AttrClass::String if style == AttrStyle::Symbol => self.symbol().map(Attr::string),
            AttrClass::String => self.interned_string().map(Attr::string),
            AttrClass::Symbol => self.symbol_attr(),
            AttrClass::Type => self.ty().map(Attr::of_type),
            _ => self.attr(),
        }
    }
}
