//! The language of type signatures, and the check of an instruction against its own.
//!
//! A signature is a list of rules: one for the result, and then one for each operand. A rule names a class of types,
//! and may tie it to another place of the signature. So `[FLOATS, like(RESULT), component_of(RESULT)]` reads: it gives
//! floats, from an operand of the same type and one of their components' type.

use crate::names::{one_of, operand_name, storage_name};
use crate::numbers::Numbers;
use crate::validator::{Validator, is_pointer, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::packed::Few;
use spirula_ir::grammar::{Instruction, Operand};

/// Makes a function that gives the signature of an instruction, which is empty if it has none.
macro_rules! signatures {
    ($($opcodes:pat => $rules:expr,)+) => {
        pub fn signature(opcode: u16) -> &'static [$crate::instructions::signature::Rule] {
            match opcode {
                $($opcodes => const { &$rules },)+
                _ => &[],
            }
        }
    };
}
pub(super) use signatures;

/// The place of the result. The operands follow, from 1.
pub const RESULT: u8 = 0;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    struct Class: u16 {
        const BOOL = 1;
        const SIGNED = 1 << 1;
        const UNSIGNED = 1 << 2;
        const FLOAT = 1 << 3;
        /// bf16, and floats of 8 bits or fewer.
        const ENCODED = 1 << 4;
        const SCALAR = 1 << 5;
        const VECTOR = 1 << 6;
        const MATRIX = 1 << 7;
        const COOPERATIVE = 1 << 8;
    }
}

#[derive(Clone, Copy)]
enum Tie {
    Type,
    /// The same, but a cooperative matrix need only have the same shape.
    TypeOrTile,
    /// It is the type of that place's components.
    Component,
    ComponentType,
    Count,
    CountAndWidth,
    OtherWidth,
}

type Choices = Few<u32, 6>;

const fn choices(list: &[u32]) -> Choices {
    Few::new(list, 0)
}

#[derive(Clone, Copy)]
enum Wrapper {
    None,
    /// The rule is about what it points at. No storage classes means any.
    Pointer(Choices),
    Array(u32),
}

#[derive(Clone, Copy)]
pub struct Rule {
    class: Class,
    widths: Choices,
    counts: Choices,
    columns: Option<u32>,
    /// The instruction that must declare the type, for one that is not made of numbers.
    declared_by: Option<u16>,
    ties: [Option<(Tie, u8)>; 2],
    wrapper: Wrapper,
    is_constant: bool,
    is_variable: bool,
}

/// Also stands in the place of a literal, of a scope, and of a result that is not there.
pub const ANY: Rule = Rule {
    class: Class::empty(),
    widths: choices(&[]),
    counts: choices(&[]),
    columns: None,
    declared_by: None,
    ties: [None; 2],
    wrapper: Wrapper::None,
    is_constant: false,
    is_variable: false,
};

const fn scalar(kinds: Class) -> Rule {
    ANY.with(kinds).with(Class::SCALAR)
}

pub const BOOL: Rule = scalar(Class::BOOL);
pub const UNSIGNED: Rule = scalar(Class::UNSIGNED);
pub const INT: Rule = UNSIGNED.with(Class::SIGNED);
pub const FLOAT: Rule = scalar(Class::FLOAT);
pub const NUMBER: Rule = INT.with(Class::FLOAT);

// A plural is a scalar or a vector.
pub const BOOLS: Rule = BOOL.with(Class::VECTOR);
pub const UNSIGNEDS: Rule = UNSIGNED.with(Class::VECTOR);
pub const INTS: Rule = INT.with(Class::VECTOR);
pub const FLOATS: Rule = FLOAT.with(Class::VECTOR);
pub const NUMBERS: Rule = NUMBER.with(Class::VECTOR);
pub const VALUES: Rule = NUMBERS.or_bool();

pub const MATRIX: Rule = ANY.with(Class::FLOAT).with(Class::MATRIX);
pub const COOPERATIVE: Rule =
    ANY.with(Class::SIGNED).with(Class::UNSIGNED).with(Class::FLOAT).or_encoded().or_cooperative();
pub const POINTER: Rule = ANY.behind_pointer(&[]);
pub const VOID: Rule = declared_by(TypeVoid);

pub const I32: Rule = INT.bits(&[32]);
pub const U32: Rule = UNSIGNED.bits(&[32]);
pub const F32: Rule = FLOAT.bits(&[32]);

pub const fn like(place: u8) -> Rule {
    ANY.tied(Tie::Type, place)
}

pub const fn like_or_tile_of(place: u8) -> Rule {
    ANY.tied(Tie::TypeOrTile, place)
}

pub const fn component_of(place: u8) -> Rule {
    ANY.tied(Tie::Component, place)
}

pub const fn declared_by(opcode: u16) -> Rule {
    Rule { declared_by: Some(opcode), ..ANY }
}

impl Rule {
    const fn with(self, class: Class) -> Self {
        Self { class: self.class.union(class), ..self }
    }

    const fn tied(mut self, tie: Tie, place: u8) -> Self {
        self.ties[self.ties[0].is_some() as usize] = Some((tie, place));
        self
    }

    pub const fn or_bool(self) -> Self {
        self.with(Class::BOOL)
    }

    pub const fn or_encoded(self) -> Self {
        self.with(Class::ENCODED)
    }

    pub const fn or_cooperative(self) -> Self {
        self.with(Class::COOPERATIVE)
    }

    pub const fn bits(self, widths: &[u32]) -> Self {
        Self { widths: choices(widths), ..self }
    }

    /// A vector of one of these lengths, or of any if there are none.
    pub const fn vector(self, counts: &[u32]) -> Self {
        Self { class: self.class.difference(Class::SCALAR).union(Class::VECTOR), counts: choices(counts), ..self }
    }

    /// If it is a vector, it has one of these lengths.
    pub const fn lengths(self, counts: &[u32]) -> Self {
        Self { counts: choices(counts), ..self }
    }

    pub const fn columns(self, columns: u32) -> Self {
        Self { columns: Some(columns), ..self }
    }

    pub const fn as_long_as(self, place: u8) -> Self {
        self.tied(Tie::Count, place)
    }

    pub const fn as_large_as(self, place: u8) -> Self {
        self.tied(Tie::CountAndWidth, place)
    }

    pub const fn not_as_wide_as(self, place: u8) -> Self {
        self.tied(Tie::OtherWidth, place)
    }

    pub const fn with_components_of(self, place: u8) -> Self {
        self.tied(Tie::ComponentType, place)
    }

    pub const fn behind_pointer(self, classes: &[u32]) -> Self {
        Self { wrapper: Wrapper::Pointer(choices(classes)), ..self }
    }

    pub const fn in_array(self, length: u32) -> Self {
        Self { wrapper: Wrapper::Array(length), ..self }
    }

    pub const fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    pub const fn variable(self) -> Self {
        Self { is_variable: true, ..self }
    }

    #[inline]
    fn admits(&self, it: Numbers) -> bool {
        let kind = match (it.scalar, it.variant) {
            (TypeBool, _) => Class::BOOL,
            (TypeInt, Some(0)) => Class::UNSIGNED,
            (TypeInt, _) => Class::SIGNED,
            (TypeFloat, None) => Class::FLOAT,
            (TypeFloat, _) => Class::ENCODED,
            _ => return false,
        };
        let form = match it.form {
            TypeMatrix => Class::MATRIX,
            _ if it.is_vector() => Class::VECTOR,
            _ if it.is_cooperative_matrix() => Class::COOPERATIVE,
            _ => Class::SCALAR,
        };
        self.class.contains(kind | form)
            && (self.widths.is_empty() || self.widths.contains(&it.width))
            && (self.counts.is_empty() || form == Class::SCALAR || self.counts.iter().any(|&count| it.may_count(count)))
            && self.columns.is_none_or(|columns| columns == it.columns)
    }

    /// Completes "it must be …".
    pub fn describe(&self) -> String {
        let named =
            |names: &[(Class, &str)]| one_of(names.iter().filter(|it| self.class.contains(it.0)).map(|it| it.1.into()));
        let listed = |numbers: &[u32]| one_of(numbers.iter().map(u32::to_string));
        let integer = if self.class.contains(Class::SIGNED) { "integer" } else { "unsigned integer" };
        let kinds = named(&[(Class::BOOL, "bool"), (Class::UNSIGNED, integer), (Class::FLOAT, "float")]);
        let forms = named(&[
            (Class::SCALAR, "scalar"),
            (Class::VECTOR, "vector"),
            (Class::MATRIX, "matrix"),
            (Class::COOPERATIVE, "cooperative matrix"),
        ]);
        let mut text = match self.declared_by.and_then(Instruction::core) {
            Some(declaration) => format!("an Op{}", declaration.name()),
            None if self.class.is_empty() => String::new(),
            None => format!("{} {kinds} {forms}", if kinds.starts_with(['i', 'u']) { "an" } else { "a" }),
        };
        let details = [
            self.columns.map(|columns| format!("{columns} columns")),
            (!self.counts.is_empty()).then(|| format!("{} components", listed(&self.counts))),
            (!self.widths.is_empty()).then(|| format!("{} bits", listed(&self.widths))),
        ];
        text.extend(details.into_iter().flatten().map(|detail| format!(" of {detail}")));
        match self.wrapper {
            Wrapper::None => text,
            Wrapper::Array(length) => format!("an array of {length}, each {text}"),
            Wrapper::Pointer(classes) => {
                let to = if text.is_empty() { text } else { format!(" to {text}") };
                let storage = one_of(classes.iter().map(|&storage| storage_name(storage)));
                format!("a pointer{to}{}{storage}", if classes.is_empty() { "" } else { " in " })
            }
        }
    }
}

impl Validator<'_> {
    /// The type inside a rule's pointer or array, if the type fits the rule apart from its ties.
    /// It is 0 behind an untyped pointer.
    #[inline]
    pub fn fit(&self, rule: &Rule, ty: u32) -> Option<u32> {
        let outer = || self.def(ty);
        let inner = match rule.wrapper {
            Wrapper::None => ty,
            Wrapper::Array(length) => {
                let fits =
                    outer().opcode == TypeArray && self.word(operand(outer(), 1)).is_none_or(|own| own == length);
                fits.then(|| operand(outer(), 0))?
            }
            Wrapper::Pointer(classes) => {
                let fits = is_pointer(outer()) && (classes.is_empty() || classes.contains(&operand(outer(), 0)));
                match fits.then(|| operand(outer(), 1))? {
                    0 => return Some(0),
                    pointee => pointee,
                }
            }
        };
        let is_declared = rule.declared_by.is_none_or(|opcode| self.def(inner).opcode == opcode);
        (is_declared && (rule.class.is_empty() || rule.admits(self.numbers(inner)))).then_some(inner)
    }

    /// Requires that a value, which messages call `what`, has a type of a class.
    pub fn require_fit(&self, inst: Inst<'_>, what: &str, value: u32, rule: Rule) {
        let ty = self.type_id(value);
        require!(
            self,
            self.fit(&rule, ty).is_some(),
            inst,
            "{what} must be {}, but is {}",
            rule.describe(),
            self.type_name(ty)
        );
        require!(self, !rule.is_constant || self.is_constant(value), inst, "{what} must be a constant");
    }

    pub fn require_result(&self, inst: Inst<'_>, rule: Rule) {
        self.require_fit(inst, "its result", inst.result().unwrap_or(0), rule);
    }

    /// Requires that a value has one type.
    pub fn require_type(&self, inst: Inst<'_>, what: &str, value: u32, wanted: u32) {
        let ty = self.type_id(value);
        require!(self, ty == wanted, inst, "{what} must be {}, but is {}", self.type_name(wanted), self.type_name(ty));
    }

    /// What a type lacks to keep a tie with another.
    #[inline]
    fn broken_tie(&self, tie: Tie, ty: u32, other: u32) -> Option<&'static str> {
        if ty == other && !matches!(tie, Tie::Component | Tie::OtherWidth) {
            return None;
        }
        let (own, its) = (self.numbers(ty), self.numbers(other));
        let is_as_long = match own.is_cooperative_matrix() || its.is_cooperative_matrix() {
            true => self.cooperative_shapes_agree(ty, other),
            false => its.count.is_none_or(|count| own.may_count(count)) && own.is_vector() == its.is_vector(),
        };
        let (holds, what) = match tie {
            Tie::Type => (false, "the type"),
            Tie::TypeOrTile => {
                (own.form == TypeCooperativeMatrixKHR && own.scalar == its.scalar && is_as_long, "the type")
            }
            Tie::Component => (ty == its.component, "the type of a component"),
            Tie::ComponentType => (own.component == its.component, "the components"),
            Tie::Count => (is_as_long, "the shape"),
            Tie::CountAndWidth => (is_as_long && own.width == its.width, "the shape and the width"),
            Tie::OtherWidth => (own.width != its.width || own.encoding() != its.encoding(), "another width than that"),
        };
        (!holds).then_some(what)
    }

    /// `values` are the words that `roles` describe.
    pub fn check_signature(&self, inst: Inst<'_>, rules: &[Rule], roles: &[Operand], values: &[u32]) {
        let value_at = |place: usize| if place == 0 { inst.result() } else { values.get(place - 1).copied() };
        let name = |place: usize| match place.checked_sub(1).and_then(|at| roles.get(at).or(roles.last())) {
            Some(role) => operand_name(role),
            None => "its result".into(),
        };
        for (place, rule) in rules.iter().enumerate() {
            let Some(value) = value_at(place) else { continue };
            let ty = self.type_id(value);
            let Some(inner) = self.fit(rule, ty) else {
                return self
                    .fail(inst, format!("{} must be {}, but is {}", name(place), rule.describe(), self.type_name(ty)));
            };
            require!(self, !rule.is_constant || self.is_constant(value), inst, "{} must be a constant", name(place));
            let is_variable = || crate::validator::is_variable(self.def(value));
            require!(self, !rule.is_variable || is_variable(), inst, "{} must be a variable", name(place));
            for (tie, other) in rule.ties.into_iter().flatten().filter(|_| inner != 0 || ty == 0) {
                let Some(wanted) = value_at(other.into()).map(|value| self.type_id(value)) else { continue };
                if let Some(what) = self.broken_tie(tie, inner, wanted) {
                    let verb = if inner == ty { "have" } else { "point at what has" };
                    let [wanted, ty] = [wanted, ty].map(|ty| self.type_name(ty));
                    return self.fail(
                        inst,
                        format!("{} must {verb} {what} of {}, {wanted}, but is {ty}", name(place), name(other.into())),
                    );
                }
            }
        }
    }
}
