//! Printing an op as its format says.

use super::Printer;
use crate::format::{Anchor, Directive, Format, Operands, Slot};
use spirula_grammar::Quantifier;
use spirula_ir::ops::{AttrClass, Derivation, Role};
use spirula_ir::{Attr, AttrKind, Op, Type, TypeKind};

impl Printer<'_> {
    /// `None`, with nothing printed, if the text would not read back as the same op.
    pub(super) fn formatted_op(&mut self, format: &Format, op: Op) -> Option<()> {
        let (body, operands) = (self.body, self.body.operands(op));
        self.fits(format, op).then_some(())?;
        let select = |which: Operands| match which {
            Operands::One(index) => &operands[index..=index],
            Operands::Rest => &operands[format.fixed_operands..],
            Operands::All => operands,
        };
        let mut directives = format.directives.iter();
        while let Some(directive) = directives.next() {
            match *directive {
                Directive::Literal(ref text, _) => text.append_to(&mut self.out),
                Directive::Operands(which) => _ = self.values(select(which)),
                Directive::Types(which) => _ = self.types_of(select(which)),
                Directive::ResultTypes => _ = self.types(body.results(op).map(|result| body.type_of(result))),
                Directive::Attr(name, class) => self.attr_of_class(body.attr(op, name)?, class),
                Directive::QuotedEnum(name, _) => {
                    if let AttrKind::Enum(kind, value) = self.context.attr(body.attr(op, name)?) {
                        self.quoted_enumerant(kind, value);
                    }
                }
                Directive::Dictionary => _ = self.attrs_except(op, &format.mentioned),
                Directive::Optional { anchor, length } => {
                    let is_there = match anchor {
                        Anchor::Rest => operands.len() > format.fixed_operands,
                        Anchor::Attr(name) => body.attr(op, name).is_some(),
                    };
                    if !is_there {
                        directives.nth(length - 1);
                    }
                }
            }
        }
        Some(())
    }

    fn attr_of_class(&mut self, attr: Attr, class: AttrClass) {
        match (class, self.context.attr(attr)) {
            (AttrClass::Enum(_), AttrKind::Enum(kind, value)) => self.put("<").enumerant(kind, value).put(">"),
            (AttrClass::I32 | AttrClass::Alignment, AttrKind::Int { ty, bits }) => self.integer(ty, bits),
            _ => self.attr(attr),
        };
    }

    #[inline]
    fn fits(&self, format: &Format, op: Op) -> bool {
        let (body, operands, results) = (self.body, self.body.operands(op), self.body.results(op).len());
        let type_in = |slot: Slot| match slot {
            Slot::Operand(index) => body.type_of(operands[index]),
            Slot::Result => body.result_type(op).unwrap_or(Type::NONE),
        };
        (format.fewest_operands..=format.most_operands).contains(&operands.len())
            && format.results.map_or(results > 0, |count| count == results)
            && format
                .inferred
                .iter()
                .all(|&(slot, derivation, source)| self.is_derived(type_in(slot), derivation, type_in(source)))
            && (format.mentioned.is_empty() || self.attrs_fit(format, op))
    }

    #[inline]
    fn is_derived(&self, ty: Type, derivation: Derivation, source: Type) -> bool {
        match derivation {
            // Deriving this one would take the lock of the type table.
            Derivation::Boolean if let TypeKind::Vector { count, .. } = self.context[source] => {
                self.context[ty] == TypeKind::Vector { element: Type::I1, count }
            }
            _ => derivation.apply(self.context, source) == Some(ty),
        }
    }

    fn attrs_fit(&self, format: &Format, op: Op) -> bool {
        let mut has_previous = true;
        self.body.def(op).shape.args().iter().all(|arg| {
            let Role::Attr(name, class) = arg.role else { return true };
            let attr = self.body.attr(op, name);
            let is_reachable = std::mem::replace(&mut has_previous, attr.is_some()) || !arg.is_parameter;
            match (attr, class) {
                _ if !format.mentioned.contains(&name) => true,
                (None, _) => arg.quantifier != Quantifier::One,
                (Some(attr), AttrClass::Enum(kind)) => attr.as_enum(kind).is_some(),
                (Some(attr), AttrClass::I32 | AttrClass::Alignment) => {
                    is_reachable && crate::custom::as_i32(attr).is_some()
                }
                (Some(attr), AttrClass::Symbol) => attr.as_symbol().is_some(),
                (Some(attr), AttrClass::Type) => attr.as_type().is_some(),
                (Some(_), _) => true,
            }
        })
    }
}
