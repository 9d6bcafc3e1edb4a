//! Printing an op as its format says.

use super::Printer;
use crate::format::{Anchor, AttrStyle, Format, Group, Step};
use smallvec::SmallVec;
use spirula_ir::define::{AttrClass, Role, Spelling};
use spirula_ir::syntax::{RegionStyle, Types, Writer, only_if};
use spirula_ir::{Attr, AttrKind, Body, NamedAttr, OpView, Type, Value, names, rules};

/// An op whose operands have been divided among the groups of its format.
struct Divided<'a> {
    op: &'a OpView<'a>,
    format: &'a Format,
    /// Each group with its operands. Empty if the format is in order.
    groups: SmallVec<[(Group, &'a [Value]); 6]>,
}

impl<'a> Divided<'a> {
    #[inline]
    fn new(op: &'a OpView<'a>, format: &'a Format) -> Option<Self> {
        let mut groups = SmallVec::new();
        if format.is_in_order {
            let spare = op.operands.len().checked_sub(format.shape.fixed_operands.into())?;
            only_if(spare == 0 || format.shape.variable_groups == 1 && spare <= format.most_in(0))?;
        } else {
            let (sizes, mut rest) =
                (format.shape.group_sizes(op.context, op.body.attrs(op.id), op.operands.len())?, op.operands);
            for (&(group, _), size) in format.groups.iter().zip(sizes) {
                groups.push((group, rest.split_off(..size)?));
            }
        }
        Some(Self { op, format, groups })
    }

    #[inline]
    fn operands(&self, group: Group) -> &'a [Value] {
        match group {
            Group::AllOperands => self.op.operands,
            Group::Fixed(slot) if self.format.is_in_order => &self.op.operands[slot..=slot],
            Group::Variable(_) if self.format.is_in_order => {
                &self.op.operands[self.format.shape.fixed_operands.into()..]
            }
            _ => self.groups.iter().find(|found| found.0 == group).map_or(&[], |found| found.1),
        }
    }

    #[inline]
    fn first_type(&self, group: Group) -> Option<Type> {
        match group {
            Group::Result(0) => Some(self.op.result),
            Group::Result(number) => self.op.result_types().nth(number),
            Group::OtherResults => self.op.result_types().nth(self.format.fixed_results),
            _ => self.operands(group).first().map(|&first| self.op.type_of(first)),
        }
    }

    /// Whether the text would read back as the same op.
    #[inline]
    fn fits(&self) -> bool {
        let (op, format) = (self.op, self.format);
        let follows = |&(group, derivation, source): &(Group, spirula_ir::define::Derivation, Group)| {
            let source = self.first_type(source).unwrap_or(Type::NONE);
            match group {
                Group::Result(_) => self.first_type(group).is_some_and(|ty| derivation.gives(op.context, source, ty)),
                _ => op.types_of(self.operands(group)).all(|ty| derivation.gives(op.context, source, ty)),
            }
        };
        (format.fixed_results..=format.most_results).contains(&op.result_types().len())
            && format.never_empty.iter().all(|&group| self.first_type(group).is_some())
            && format.inferred.iter().all(follows)
            && (format.mentioned.is_empty() && format.has_dictionary || self.attrs_fit())
            && (!format.infers_results || self.results_follow())
    }

    fn results_follow(&self) -> bool {
        let (op, operands) = (self.op, self.op.operand_types().collect::<Types>());
        let inferred =
            self.format.shape.infer_results.and_then(|infer| infer(op.context, &operands, op.body.attrs(op.id)));
        inferred.is_some_and(|inferred| op.result_types().eq(inferred))
    }

    fn attrs_fit(&self) -> bool {
        let (op, format, mut has_previous) = (self.op, self.format, true);
        let is_shown = |name| format.mentioned.contains(&name) || name == names::OPERAND_SEGMENT_SIZES;
        let fills_gaps = |step: &Step| match *step {
            Step::Mixed(number, name) => {
                rules::shaped::mixed_list(op, name, self.operands(Group::Variable(number))).is_ok()
            }
            _ => true,
        };
        format.steps.iter().all(fills_gaps)
            && (format.has_dictionary || op.body.attrs(op.id).iter().all(|attr| is_shown(attr.name)))
            && format.shape.args().iter().all(|arg| {
                let Role::Attr(name, class) = arg.role else { return true };
                let attr = op.attr(name);
                let is_reachable = std::mem::replace(&mut has_previous, attr.is_some()) || !arg.is_parameter;
                match (attr, class) {
                    _ if !format.mentioned.contains(&name) => true,
                    (None, _) => arg.is_variable(),
                    (Some(attr), AttrClass::Alignment) => is_reachable && attr.as_i32().is_some(),
                    // These are printed in full, so any attribute reads back.
                    (Some(_), AttrClass::Any | AttrClass::Array | AttrClass::I32Array | AttrClass::Test(_)) => true,
                    (Some(attr), _) => is_reachable && rules::is_of_class(op.context, attr, class),
                }
            })
    }
}

impl Printer<'_> {
    /// `None`, with nothing printed, if the text would not read back as the same op.
    pub(super) fn formatted_op(&mut self, format: &Format, op: &OpView<'_>) -> Option<()> {
        let divided = Divided::new(op, format).filter(Divided::fits)?;
        let mut steps = format.steps.iter();
        while let Some(step) = steps.next() {
            match *step {
                Step::Literal(ref text, _) => text.append_to(&mut self.out),
                Step::Operands(group) => _ = self.values(divided.operands(group)),
                Step::Types(group @ Group::Result(_)) => _ = self.ty(divided.first_type(group)?),
                Step::Types(Group::OtherResults) => _ = self.types(op.result_types().skip(format.fixed_results)),
                Step::Types(group) => _ = self.types_of(divided.operands(group)),
                Step::Mixed(number, name) => {
                    let mut operands = divided.operands(Group::Variable(number)).iter();
                    self.list(op.integers(name), |this, number| {
                        match (number == Type::DYNAMIC).then(|| operands.next()).flatten() {
                            Some(&operand) => this.value(operand),
                            None => this.number(number),
                        }
                    });
                }
                Step::Signature => _ = self.signature(op.operand_types(), op.result_types()),
                Step::Attr(name, class, style) => self.attr_of_class(op.attr_or_default(name)?, class, style),
                Step::Dictionary { has_keyword: false } if format.shape.has_defaults => {
                    let is_default = |attr: &&NamedAttr| {
                        format.shape.arg_of(attr.name).is_some_and(|arg| arg.default == Some(attr.value))
                    };
                    let defaults = op.body.attrs(op.id).iter().filter(is_default).map(|attr| attr.name);
                    self.attrs_except(
                        op.id,
                        &defaults.chain(format.mentioned.iter().copied()).collect::<SmallVec<[_; 8]>>(),
                    );
                }
                Step::Dictionary { has_keyword: false } => _ = self.attrs_except(op.id, &format.mentioned),
                Step::Dictionary { has_keyword: true } => _ = self.attrs_with_keyword_except(op.id, &format.mentioned),
                Step::Successor(number) => _ = self.successor(op.body.edges(op.id).nth(number)?),
                Step::Region(number) => match op.body.regions(op.id).get(number) {
                    Some(&region) => _ = self.region(op.kind, region, RegionStyle::IN_FULL),
                    None => {
                        _ = self.in_nested(op.id, |this| _ = this.region(op.kind, Body::ROOT, RegionStyle::IN_FULL))
                    }
                },
                Step::Optional { anchor, length } => {
                    let is_there = match anchor {
                        Anchor::Group(group) => divided.first_type(group).is_some(),
                        Anchor::Attr(name) => op.attr(name).is_some(),
                    };
                    if !is_there {
                        steps.nth(length - 1);
                    }
                }
            }
        }
        Some(())
    }

    fn attr_of_class(&mut self, attr: Attr, class: AttrClass, style: AttrStyle) {
        let context = self.context;
        let [open, close] = match class {
            _ if style == AttrStyle::Quoted => ["\"", "\""],
            AttrClass::Case(kind) if kind.def().spelling != Spelling::Bracketed => ["", ""],
            _ => ["<", ">"],
        };
        match (class, context.attr(attr)) {
            (AttrClass::Unit, _) => self,
            (AttrClass::Enum(_), AttrKind::Enum(kind, value)) => self.put(open).enumerant(kind, value).put(close),
            (AttrClass::Case(kind), _) if let Some(value) = attr.as_case(kind) => {
                self.put(open).case(kind, value).put(close)
            }
            (AttrClass::I32 | AttrClass::Alignment | AttrClass::I64 | AttrClass::Index, AttrKind::Int { ty, bits }) => {
                self.integer(ty, bits)
            }
            (AttrClass::DenseArray(_), _) if let Some(values) = context.integers(attr) => {
                self.put("[").list(values, |this, value| this.number(value)).put("]")
            }
            (_, AttrKind::String(name)) if style == AttrStyle::Symbol => self.symbol(name),
            _ => self.attr(attr),
        };
    }
}
