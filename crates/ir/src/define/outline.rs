//! The args of a simple shape, packed for the verifier, which holds every op of a module to its shape again and again.
//!
//! An outline has a *slot* for the type of each fixed operand, one for the operands after those, and one for the results.
//! It is worked out at compile time. A shape that does not fit these slots has none, and is checked arg by arg.

use super::{Arg, Derivation, Role};
use crate::TypeClass;
use spirula_grammar::Quantifier;

pub const SLOTS: usize = 8;
pub const RESULT_SLOT: usize = SLOTS - 1;
const MOST_ARGS: usize = u16::BITS as usize;

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub most_operands: u32,
    pub fewest_results: u32,
    pub most_results: u32,
    pub classes: [TypeClass; SLOTS],
    /// The types that every slot takes.
    pub class_of_all: TypeClass,
    /// For each slot, the one whose type it must have. That is itself if it is free.
    pub same_as: [u8; SLOTS],
    /// A bit for each arg of which the slots do not say all: attributes, and types with a test or another derivation.
    pub special_args: u16,
    pub slot_of_arg: [u8; MOST_ARGS],
}

const fn most_of(arg: &Arg) -> u32 {
    if matches!(arg.quantifier, Quantifier::Many) { u32::MAX } else { 1 }
}

/// Whether an arg has exactly one type.
const fn is_one_value(arg: &Arg) -> bool {
    !arg.is_variable() && !matches!(arg.role, Role::Attr(..))
}

impl Outline {
    /// The sources of the args' derivations must have been looked up.
    pub(super) const fn of(args: &[Arg]) -> Option<Self> {
        let Some(mut outline) = Self::with_slots(args) else { return None };
        let mut index = 0;
        while index < args.len() {
            let arg = &args[index];
            let mut is_special = arg.test.is_some();
            match arg.derived {
                Some((_, source)) if !is_one_value(arg) || !is_one_value(&args[source]) => return None,
                _ if is_special && !is_one_value(arg) => return None,
                Some((Derivation::Same, source)) => {
                    outline.same_as[outline.slot_of_arg[index] as usize] = outline.slot_of_arg[source];
                }
                Some(_) => is_special = true,
                None => is_special |= matches!(arg.role, Role::Attr(..)),
            }
            outline.special_args |= (is_special as u16) << index;
            index += 1;
        }
        Some(outline)
    }

    /// Gives each group of operands and of results its slot.
    const fn with_slots(args: &[Arg]) -> Option<Self> {
        let mut outline = Self {
            most_operands: 0,
            fewest_results: 0,
            most_results: 0,
            classes: [TypeClass::empty(); SLOTS],
            class_of_all: TypeClass::all(),
            same_as: [0, 1, 2, 3, 4, 5, 6, 7],
            special_args: 0,
            slot_of_arg: [0; MOST_ARGS],
        };
        let (mut index, mut next_slot) = (0, 0);
        while index < args.len() {
            let arg = &args[index];
            match arg.role {
                _ if index == MOST_ARGS => return None,
                Role::Operand(class) if next_slot < RESULT_SLOT => {
                    (outline.classes[next_slot], outline.slot_of_arg[index]) = (class, next_slot as u8);
                    outline.most_operands = outline.most_operands.saturating_add(most_of(arg));
                    // No group may follow one whose size is open.
                    next_slot = if arg.is_variable() { RESULT_SLOT } else { next_slot + 1 };
                }
                Role::Result(class) if outline.most_results == 0 => {
                    (outline.classes[RESULT_SLOT], outline.slot_of_arg[index]) = (class, RESULT_SLOT as u8);
                    (outline.fewest_results, outline.most_results) = (!arg.is_variable() as u32, most_of(arg));
                }
                Role::Attr(..) => {}
                _ => return None,
            }
            if let Role::Operand(class) | Role::Result(class) = arg.role {
                outline.class_of_all = outline.class_of_all.intersection(class);
            }
            index += 1;
        }
        Some(outline)
    }
}
