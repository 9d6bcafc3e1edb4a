//! A broken rule. It keeps the types that it mentions apart from its text, because only the `text` crate can spell them.

use crate::{OpView, Origin, Type};
use std::borrow::Cow;

pub type Checked<T = ()> = Result<T, Violation>;

/// A rule that an op breaks. Boxed, so that a `Result` on a hot path stays small.
#[derive(Clone, Debug)]
pub struct Violation(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    /// The operand, result or attribute that the message is about, if any.
    subject: &'static str,
    /// Each `{}` stands for the next of the types.
    message: Cow<'static, str>,
    types: Vec<Type>,
    /// The name and the origin of the op at fault, if that is not the op being checked.
    culprit: Option<(String, Origin)>,
    note: Option<(Origin, &'static str)>,
}

impl Violation {
    /// The types that the message mentions.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.0.types.iter().copied()
    }

    /// Says that another op than the one being checked is at fault.
    #[cold]
    pub fn blaming(mut self, op: &OpView<'_>) -> Self {
        self.0.culprit.get_or_insert_with(|| (op.body.op_name(op.context, op.id).into(), op.body.origin(op.id)));
        self
    }

    /// Points at a second place, which helps to understand the fault.
    pub fn with_note(mut self, origin: Origin, note: &'static str) -> Self {
        self.0.note = Some((origin, note));
        self
    }

    pub fn note(&self) -> Option<(Origin, &'static str)> {
        self.0.note
    }

    pub fn culprit(&self) -> Option<(&str, Origin)> {
        self.0.culprit.as_ref().map(|(name, origin)| (&**name, *origin))
    }

    /// The message, with each type as `describe` spells it.
    pub fn describe(&self, describe: impl Fn(Type) -> String) -> String {
        let Details { subject, message, types, .. } = &*self.0;
        let mut text = if subject.is_empty() { String::new() } else { format!("'{subject}' ") };
        let mut parts = message.splitn(types.len() + 1, "{}");
        text.push_str(parts.next().unwrap_or_default());
        for (ty, part) in self.types().zip(parts) {
            text.push_str(&describe(ty));
            text.push_str(part);
        }
        text
    }
}

impl std::fmt::Display for Violation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.describe(|_| "this type".into()))
    }
}

/// A violation about the operand, result or attribute `subject`, which may be empty. Each `{}` in the message stands for
/// the next of the types, so a message with types must hold no text of the user's.
#[cold]
pub fn broken(subject: &'static str, message: impl Into<Cow<'static, str>>, types: &[Type]) -> Violation {
    Violation(Box::new(Details { subject, message: message.into(), types: types.into(), culprit: None, note: None }))
}

#[cold]
pub fn fail<T>(message: impl Into<Cow<'static, str>>) -> Checked<T> {
    Err(broken("", message, &[]))
}

#[inline]
pub fn require(holds: bool, message: &'static str, types: &[Type]) -> Checked {
    if holds { Ok(()) } else { Err(broken("", message, types)) }
}

#[inline]
pub fn require_type(subject: &'static str, found: Type, wanted: Type) -> Checked {
    if found == wanted { Ok(()) } else { Err(broken(subject, "must be {}, not {}", &[wanted, found])) }
}

/// Requires that two lists of types are equal. `what` names an item of the first, and `whose` the second.
#[inline(always)]
pub fn require_types(
    (what, found): (&str, impl ExactSizeIterator<Item = Type>),
    (whose, wanted): (&str, impl ExactSizeIterator<Item = Type>),
) -> Checked {
    if found.len() != wanted.len() {
        return Err(wrong_count((what, found.len()), (whose, wanted.len())));
    }
    match found.zip(wanted).enumerate().find(|(_, pair)| pair.0 != pair.1) {
        Some((index, (found, wanted))) => Err(wrong_item(index, (what, found), (whose, wanted))),
        None => Ok(()),
    }
}

#[cold]
fn wrong_count((what, found): (&str, usize), (whose, wanted): (&str, usize)) -> Violation {
    broken("", format!("the {what} count is {found}, but {whose} calls for {wanted}"), &[])
}

#[cold]
fn wrong_item(index: usize, (what, found): (&str, Type), (whose, wanted): (&str, Type)) -> Violation {
    broken("", format!("{what} {index} is {{}}, but {whose} calls for {{}}"), &[found, wanted])
}
