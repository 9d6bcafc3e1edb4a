//! Enums and masks, spelled as the text format spells them.

use crate::generated::availability::AVAILABILITIES;
use crate::generated::enums::{DECORATION_NAMES, ENUMS};
use crate::generated::pools::{OPERANDS, TEXT};
use crate::packed::Span;
use crate::{Availability, EnumKind, NAMES, Operand};

#[derive(Debug)]
pub struct EnumInfo {
    pub kind: EnumKind,
    pub name: &'static str,
    /// The `storage_class` of `#spirv.storage_class<Input>`.
    pub mnemonic: &'static str,
    pub is_mask: bool,
    /// Sorted by value.
    pub enumerants: &'static [Enumerant],
}

#[derive(Debug)]
pub struct Enumerant {
    name: Span,
    /// The grammar's other spellings, with commas between them.
    aliases: Span,
    pub value: u32,
    parameters: Span,
    availability: u16,
}

pub(crate) const fn enumerant(name: Span, aliases: Span, value: u32, parameters: Span, availability: u16) -> Enumerant {
    Enumerant { name, aliases, value, parameters, availability }
}

impl Enumerant {
    /// MLIR's spelling where MLIR has one, else the grammar's.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name.of_text(TEXT)
    }

    #[inline]
    pub fn parameters(&self) -> &'static [Operand] {
        self.parameters.of(&OPERANDS)
    }

    #[inline]
    pub fn availability(&self) -> &'static Availability {
        &AVAILABILITIES[usize::from(self.availability)]
    }

    fn has_alias(&self, name: &[u8]) -> bool {
        self.aliases.of_text(TEXT).split_terminator(',').any(|alias| alias.as_bytes() == name)
    }
}

impl EnumKind {
    #[inline]
    pub fn info(self) -> &'static EnumInfo {
        &ENUMS[self as usize]
    }

    /// The inverse of `kind as usize`.
    #[inline]
    pub fn from_index(index: usize) -> Self {
        ENUMS[index].kind
    }

    pub fn all() -> impl Iterator<Item = Self> {
        ENUMS.iter().map(|info| info.kind)
    }

    pub fn with_mnemonic(mnemonic: &[u8]) -> Option<Self> {
        Self::all().find(|kind| kind.info().mnemonic.as_bytes() == mnemonic)
    }

    #[inline]
    fn position(self, value: u32) -> Option<usize> {
        let enumerants = self.info().enumerants;
        if enumerants.get(value as usize).is_some_and(|found| found.value == value) {
            return Some(value as usize);
        }
        enumerants.binary_search_by_key(&value, |enumerant| enumerant.value).ok()
    }

    /// The enumerant with this value. For a mask, the value is one bit, or zero.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        self.position(value).map(|index| &self.info().enumerants[index])
    }

    pub fn named(self, name: &[u8]) -> Option<&'static Enumerant> {
        let enumerants = self.info().enumerants;
        let by_alias = || enumerants.iter().find(|case| case.has_alias(name));
        enumerants.iter().find(|case| case.name.is(TEXT, name)).or_else(by_alias)
    }

    /// The known enumerants that a value stands for: one for an enum, one per set bit for a mask, lowest first.
    pub fn enumerants_of(self, value: u32) -> impl Iterator<Item = &'static Enumerant> {
        let mut rest = Some(value);
        let parts = std::iter::from_fn(move || {
            let value = rest?;
            let part = if self.info().is_mask { value & value.wrapping_neg() } else { value };
            rest = Some(value ^ part).filter(|&left| left != 0);
            Some(part)
        });
        parts.filter_map(move |part| self.enumerant(part))
    }

    /// The parameters that follow this value in a binary.
    pub fn parameters_of(self, value: u32) -> impl Iterator<Item = &'static Operand> {
        self.enumerants_of(value).flat_map(Enumerant::parameters)
    }

    /// Whether the grammar names the value, or each of its bits.
    pub fn is_known(self, value: u32) -> bool {
        self.enumerants_of(value).map(|enumerant| enumerant.value).reduce(|all, part| all | part) == Some(value)
    }

    /// The value as text, for messages: `Volatile|Aligned`, or a number if it has no name.
    pub fn describe(self, value: u32) -> String {
        match self.is_known(value) {
            true => self.enumerants_of(value).map(Enumerant::name).collect::<Vec<_>>().join("|"),
            false => value.to_string(),
        }
    }
}

/// The index in [`NAMES`] of the attribute that stands for a decoration.
pub fn decoration_name(decoration: u32) -> Option<u16> {
    EnumKind::Decoration.position(decoration).map(|index| DECORATION_NAMES[index])
}

/// The decoration that an index in [`NAMES`] stands for.
#[inline]
pub fn decoration_named(name: usize) -> Option<&'static Enumerant> {
    static POSITIONS: [u16; NAMES.len()] = {
        let mut table = [u16::MAX; NAMES.len()];
        let mut index = 0;
        while index < DECORATION_NAMES.len() {
            table[DECORATION_NAMES[index] as usize] = index as u16;
            index += 1;
        }
        table
    };
    EnumKind::Decoration.info().enumerants.get(usize::from(*POSITIONS.get(name)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{decoration, memory_access};

    #[test]
    fn masks_split_into_bits() {
        let mask = memory_access::Aligned | memory_access::Volatile | memory_access::MakePointerVisible;
        assert_eq!(EnumKind::MemoryAccess.describe(mask), "Volatile|Aligned|MakePointerVisible");
        assert_eq!(EnumKind::MemoryAccess.parameters_of(mask).count(), 2);
        assert_eq!(EnumKind::MemoryAccess.describe(0), "None");
        assert!(!EnumKind::MemoryAccess.is_known(1 << 30 | 1));
    }

    #[test]
    fn decorations_have_attribute_names() {
        let name = usize::from(decoration_name(decoration::FPFastMathMode).unwrap());
        assert_eq!(NAMES[name], "fp_fast_math_mode");
        assert_eq!(decoration_named(name).unwrap().value, decoration::FPFastMathMode);
    }
}
