//! Reading an op as its format says.

use super::{OpState, Parser, Result, Types, Use, Uses};
use crate::format::{Anchor, Directive, Format, Operands, Slot};
use spirula_ir::ops::AttrClass;
use spirula_ir::{Attr, Type};

impl Parser<'_> {
    pub(super) fn formatted_op(&mut self, format: &Format, state: &mut OpState) -> Result {
        let fixed = format.fixed_operands;
        let mut uses = Uses::from_buf_and_len([Use::default(); 4], fixed);
        let mut types = Types::from_buf_and_len([Type::NONE; 4], fixed);
        let mut directives = format.directives.iter();
        while let Some(directive) = directives.next() {
            match *directive {
                Directive::Literal(_, ref tokens) => {
                    for token in tokens {
                        match *token.as_bytes() {
                            [punctuation] => self.expect(punctuation)?,
                            _ => self.expect_token(token)?,
                        }
                    }
                }
                Directive::Operands(Operands::One(index)) => uses[index] = self.operand()?,
                Directive::Operands(Operands::Rest) => self.operands(&mut uses)?,
                Directive::Operands(Operands::All) => {
                    uses.clear();
                    self.operands(&mut uses)?;
                }
                Directive::Types(Operands::One(index)) => types[index] = self.ty()?,
                Directive::Types(Operands::Rest) => self.types(&mut types)?,
                Directive::Types(Operands::All) => {
                    types.clear();
                    self.types(&mut types)?;
                }
                Directive::ResultTypes if format.results.is_some() => state.results.push(self.ty()?),
                Directive::ResultTypes => self.types(&mut state.results)?,
                Directive::Attr(name, class) => state.set(name, self.attr_of_class(class)?),
                Directive::QuotedEnum(name, AttrClass::Enum(kind)) => state.set(name, self.quoted_enum(kind)?),
                Directive::QuotedEnum(name, _) => state.set(name, self.attr()?),
                Directive::Dictionary => self.optional_attrs(state)?,
                Directive::Optional { anchor, length } => {
                    if !self.is_at_group(anchor, directives.as_slice()) {
                        directives.nth(length - 1);
                    }
                }
            }
        }
        if !(fixed..=format.most_operands).contains(&uses.len()) {
            let bound = match format.most_operands {
                most if most == fixed => format!("{fixed}"),
                most if uses.len() > most => format!("at most {most}"),
                _ => format!("at least {fixed}"),
            };
            let (name, given) = (state.kind.name(), uses.len());
            return self.fail_at(state.position, format!("'{name}' takes {bound} operands, but has {given}"));
        }
        if types.len() == uses.len() {
            self.infer_types(format, state, &mut types)?;
        }
        self.add_operands(state, &uses, &types)
    }

    fn is_at_group(&self, anchor: Anchor, group: &[Directive]) -> bool {
        match group.first() {
            Some(Directive::Literal(_, tokens)) if !tokens.is_empty() => self.is_at(tokens[0]),
            _ => matches!(anchor, Anchor::Rest) && self.peek() == b'%',
        }
    }

    #[inline]
    fn infer_types(&self, format: &Format, state: &mut OpState, types: &mut [Type]) -> Result {
        for &(slot, derivation, source) in &format.inferred {
            let source = match source {
                Slot::Operand(index) => types[index],
                Slot::Result => state.results.first().copied().unwrap_or(Type::NONE),
            };
            let Some(ty) = derivation.apply(self.context, source) else {
                let (name, source) = (state.kind.name(), self.describe(source));
                return self.fail_at(state.position, format!("'{name}' cannot take an operand of the type '{source}'"));
            };
            match slot {
                Slot::Operand(index) => types[index] = ty,
                Slot::Result => state.results.push(ty),
            }
        }
        Ok(())
    }

    fn attr_of_class(&mut self, class: AttrClass) -> Result<Attr> {
        match class {
            AttrClass::Enum(kind) => self.bracketed_enum(kind),
            AttrClass::I32 | AttrClass::Alignment => self.i32_attr(),
            AttrClass::Symbol => self.symbol_attr(),
            AttrClass::Type => self.ty().map(Attr::of_type),
            _ => self.attr(),
        }
    }
}
