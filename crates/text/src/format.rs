//! The format strings of the op tables, compiled on first use into a list of steps for the parser and the printer.
//!
//! [`spirula_ir::define::Syntax`] describes the language. Here an operand that every op of a kind has is *fixed*, and
//! is known by its number among those. A group that is optional or repeated is *variable*, and is numbered likewise.

use crate::chars;
use crate::snippet::Snippet;
use spirula_grammar::Quantifier;
use spirula_ir::define::{AttrClass, Derivation, Role, Shape, Syntax};
use spirula_ir::{MlirVersion, OpKind, Str};
use std::sync::OnceLock;

/// Some of an op's operands or results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Fixed(usize),
    Variable(usize),
    AllOperands,
    /// The result with this number.
    Result(usize),
    /// The results after the ones that every op of the kind has.
    OtherResults,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Group(Group),
    Attr(Str),
}

/// How an attribute is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttrStyle {
    Plain,
    Quoted,
    Symbol,
}

pub enum Step {
    /// Text as it is printed, and as the tokens that are read.
    Literal(Snippet, Box<[&'static str]>),
    Operands(Group),
    Types(Group),
    Signature,
    /// A variable group, and the dense array that it fills the gaps of.
    Mixed(usize, Str),
    Attr(Str, AttrClass, AttrStyle),
    Dictionary {
        has_keyword: bool,
    },
    Successor(usize),
    Region(usize),
    /// The next `length` steps are there only if the anchor is.
    Optional {
        anchor: Anchor,
        length: usize,
    },
}

pub struct Format {
    pub steps: Vec<Step>,
    pub shape: &'static Shape,
    /// The groups of operands, in the order in which the op holds them, each with how many it may have.
    pub groups: Vec<(Group, usize)>,
    /// The op holds its fixed operands first, and has at most one variable group.
    pub is_in_order: bool,
    pub fixed_results: usize,
    pub most_results: usize,
    /// The groups that the format cannot show when they are empty: a list of types has at least one.
    pub never_empty: Vec<Group>,
    /// The types that are not written, and where each comes from. A source comes before what follows from it.
    pub inferred: Vec<(Group, Derivation, Group)>,
    /// The results' types are not written, and come from the shape's function.
    pub infers_results: bool,
    /// The attributes that have a place of their own.
    pub mentioned: Vec<Str>,
    pub has_dictionary: bool,
}

impl Format {
    /// How many operands a variable group may have.
    #[inline]
    pub fn most_in(&self, variable: usize) -> usize {
        self.groups.iter().rfind(|found| found.0 == Group::Variable(variable)).map_or(0, |found| found.1)
    }
}

/// The format of an op that has one.
#[inline]
pub fn of(kind: OpKind, version: MlirVersion) -> Option<&'static Format> {
    static FORMATS: [OnceLock<Box<Format>>; 2 * OpKind::COUNT] = [const { OnceLock::new() }; 2 * OpKind::COUNT];
    let (_, shape) = kind.def().form(version);
    let Syntax::Format(text) = &shape.syntax else { return None };
    let column = usize::from(version == MlirVersion::V24 && kind.def().mlir24.is_some());
    Some(
        FORMATS[column * OpKind::COUNT + kind.index()]
            .get_or_init(|| Box::new(Compiler { shape, rest: text.text() }.compile())),
    )
}

fn tokens(mut text: &'static str) -> Box<[&'static str]> {
    let next = || {
        text = text.trim_start();
        let word = text.bytes().take_while(|&byte| chars::is_in_word(byte)).count();
        let token;
        (token, text) = text.split_at_checked(if text.starts_with("->") { 2 } else { word.max(1) })?;
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

impl Step {
    fn attr_name(&self) -> Option<Str> {
        match *self {
            Self::Attr(name, ..) | Self::Mixed(_, name) => Some(name),
            _ => None,
        }
    }

    fn variable_group(&self) -> Option<Group> {
        match *self {
            Self::Operands(group) | Self::Types(group) if !matches!(group, Group::Fixed(_) | Group::Result(_)) => {
                Some(group)
            }
            _ => None,
        }
    }

    fn writes_type_of(&self, group: Group) -> bool {
        match *self {
            Self::Signature => true,
            Self::Types(Group::AllOperands) => matches!(group, Group::Fixed(_) | Group::Variable(_)),
            Self::Types(written) => written == group,
            _ => false,
        }
    }
}

/// The steps that are in no optional part.
fn outside_parts(steps: &[Step]) -> impl Iterator<Item = &Step> {
    let mut rest = steps.iter();
    std::iter::from_fn(move || {
        rest.next().inspect(|step| {
            if let Step::Optional { length, .. } = step {
                rest.nth(length - 1);
            }
        })
    })
}

const MARKERS: [&str; 12] =
    ["{}", " attributes {}", "type($", "signature($", "mixed($", "successor(", "region(", "\"$", "@$", "$", "(?", "?)"];

struct Compiler {
    shape: &'static Shape,
    rest: &'static str,
}

impl Compiler {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The word that is next, which `close` follows.
    fn word(&mut self, close: &str) -> &'static str {
        let length =
            self.rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_*".contains(&byte)).count();
        let word;
        (word, self.rest) = self.rest.split_at(length);
        assert!(self.eat(close), "'{close}' follows '{word}' in a format");
        word
    }

    fn number(&mut self) -> usize {
        self.word(")").parse().expect("a format numbers its successors and regions")
    }

    fn arg(&self, name: &str) -> usize {
        let first_result =
            || self.shape.args().iter().position(|arg| name == "result" && matches!(arg.role, Role::Result(_)));
        self.shape
            .args()
            .iter()
            .position(|arg| arg.name == name)
            .or_else(first_result)
            .expect("a format names the args of its shape")
    }

    fn group_of(&self, index: usize) -> Group {
        let (args, own) = (self.shape.args(), &self.shape.args()[index]);
        let is_alike = |arg: &&spirula_ir::define::Arg| {
            std::mem::discriminant(&arg.role) == std::mem::discriminant(&own.role)
                && arg.is_variable() == own.is_variable()
        };
        match (own.is_operand(), own.is_variable(), args[..index].iter().filter(is_alike).count()) {
            (true, false, number) => Group::Fixed(number),
            (true, true, number) => Group::Variable(number),
            (false, false, number) => Group::Result(number),
            (false, true, _) => Group::OtherResults,
        }
    }

    fn group(&self, name: &str) -> Group {
        if name == "*" { Group::AllOperands } else { self.group_of(self.arg(name)) }
    }

    fn attr_or_operands(&mut self, style: AttrStyle, close: &str) -> Step {
        let name = self.word(close);
        match (name != "*").then(|| self.shape.args()[self.arg(name)].role) {
            Some(Role::Attr(name, class)) => Step::Attr(name, class, style),
            _ => Step::Operands(self.group(name)),
        }
    }

    fn step(&mut self) -> Step {
        match MARKERS.into_iter().find(|marker| self.eat(marker)) {
            Some("{}") => Step::Dictionary { has_keyword: false },
            Some(" attributes {}") => Step::Dictionary { has_keyword: true },
            Some("type($") => {
                let name = self.word(")");
                Step::Types(self.group(name))
            }
            Some("signature($") => (self.word(")"), Step::Signature).1,
            Some("mixed($") => {
                let (operands, numbers) = (self.word(" $"), self.word(")"));
                match (self.group(operands), self.shape.args()[self.arg(numbers)].role) {
                    (Group::Variable(number), Role::Attr(name, _)) => Step::Mixed(number, name),
                    _ => unreachable!("a mixed list is of a variable group and an attribute"),
                }
            }
            Some("successor(") => Step::Successor(self.number()),
            Some("region(") => Step::Region(self.number()),
            Some("\"$") => self.attr_or_operands(AttrStyle::Quoted, "\""),
            Some("@$") => self.attr_or_operands(AttrStyle::Symbol, ""),
            Some(_) => self.attr_or_operands(AttrStyle::Plain, ""),
            None => {
                let end = MARKERS.into_iter().filter_map(|marker| self.rest.find(marker)).min();
                let text;
                (text, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                Step::Literal(Snippet::new(text.into()), tokens(text))
            }
        }
    }

    fn steps(&mut self) -> Vec<Step> {
        let mut list = Vec::new();
        while !self.rest.is_empty() && !self.eat("?)") {
            if !self.eat("(?") {
                list.push(self.step());
                continue;
            }
            let part = self.steps();
            let group = || part.iter().find_map(Step::variable_group).map(Anchor::Group);
            let anchor = outside_parts(&part).find_map(Step::attr_name).map(Anchor::Attr).or_else(group);
            list.push(Step::Optional { anchor: anchor.expect("an optional part mentions an arg"), length: part.len() });
            list.extend(part);
        }
        list
    }

    fn inferred(&self, steps: &[Step]) -> Vec<(Group, Derivation, Group)> {
        let args = self.shape.args();
        let is_unwritten = |index: &usize| !steps.iter().any(|step| step.writes_type_of(self.group_of(*index)));
        let source_of =
            |&index: &usize| args[index].derived.map(|(_, source)| source).filter(|&source| source != index);
        let mut unwritten: Vec<usize> = (0..args.len()).filter(is_unwritten).collect();
        unwritten.sort_by_key(|&index| std::iter::successors(Some(index), source_of).take(args.len()).count());
        let derive = |index: usize| {
            let (derivation, source) = args[index].derived?;
            Some((self.group_of(index), derivation, self.group_of(source)))
        };
        unwritten.into_iter().filter_map(derive).collect()
    }

    fn compile(mut self) -> Format {
        let (steps, shape) = (self.steps(), self.shape);
        let (mut groups, mut fixed_results, mut most_results) = (Vec::new(), 0, 0usize);
        for (index, arg) in shape.args().iter().enumerate() {
            let most = if arg.quantifier == Quantifier::Many { usize::MAX } else { 1 };
            match arg.role {
                Role::Operand(_) => groups.push((self.group_of(index), most)),
                Role::Result(_) => {
                    fixed_results += usize::from(!arg.is_variable());
                    most_results = most_results.saturating_add(most);
                }
                Role::Attr(..) => {}
            }
        }
        let is_in_order = groups.iter().rev().skip(1).all(|(group, _)| matches!(group, Group::Fixed(_)));
        let types = outside_parts(&steps).filter(|step| matches!(step, Step::Types(_)));
        let never_empty = types.filter_map(Step::variable_group).collect();
        let writes = |group| steps.iter().any(|step| step.writes_type_of(group));
        let uses_all =
            |step: &Step| step.variable_group() == Some(Group::AllOperands) || matches!(step, Step::Signature);
        assert!(is_in_order || !steps.iter().any(uses_all), "'$*' needs a shape whose only variable group is its last");
        Format {
            inferred: self.inferred(&steps),
            infers_results: shape.infer_results.is_some() && !writes(Group::Result(0)) && !writes(Group::OtherResults),
            mentioned: steps.iter().filter_map(Step::attr_name).collect(),
            has_dictionary: steps.iter().any(|step| matches!(step, Step::Dictionary { .. })),
            steps,
            shape,
            groups,
            is_in_order,
            fixed_results,
            most_results,
            never_empty,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_says_all_that_its_op_has() {
        let forms = OpKind::all().flat_map(|kind| [(kind, MlirVersion::V22), (kind, MlirVersion::V24)]);
        for (kind, format) in forms.filter_map(|(kind, version)| Some((kind, of(kind, version)?))) {
            let is_typed = |group: Group| {
                format.steps.iter().any(|step| step.writes_type_of(group))
                    || format.inferred.iter().any(|&(inferred, ..)| inferred == group)
            };
            for &(group, _) in &format.groups {
                let shows = |step: &Step| match *step {
                    Step::Operands(shown) => [group, Group::AllOperands].contains(&shown),
                    Step::Mixed(number, _) => group == Group::Variable(number),
                    _ => false,
                };
                assert!(format.steps.iter().any(shows) && is_typed(group), "{kind:?} leaves out operands");
            }
            let has_results = format.infers_results || (0..format.fixed_results).map(Group::Result).all(is_typed);
            assert!(has_results, "{kind:?} leaves out the type of a result");
        }
    }
}
