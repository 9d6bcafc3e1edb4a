//! The classes of bytes that names are made of, and hexadecimal digits.

const STARTS_WORD: u8 = 1;
const IN_WORD: u8 = 2;
const IN_LOCAL_NAME: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => STARTS_WORD | IN_WORD | IN_LOCAL_NAME,
            b'0'..=b'9' | b'$' | b'.' => IN_WORD | IN_LOCAL_NAME,
            b'-' => IN_LOCAL_NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub fn starts_word(byte: u8) -> bool {
    CLASSES[byte as usize] & STARTS_WORD != 0
}

#[inline]
pub fn is_in_word(byte: u8) -> bool {
    CLASSES[byte as usize] & IN_WORD != 0
}

/// Whether a byte may be in the name after `%`, `^`, `#` or `!`.
#[inline]
pub fn is_in_local_name(byte: u8) -> bool {
    CLASSES[byte as usize] & IN_LOCAL_NAME != 0
}

/// Whether a name needs no quotes.
#[inline]
pub fn is_word(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| starts_word(first)) && text.iter().all(|&byte| is_in_word(byte))
}

/// The two upper-case digits of a byte.
#[inline]
pub fn to_hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|nibble| nibble + if nibble < 10 { b'0' } else { b'A' - 10 })
}

/// The bytes that pairs of digits stand for.
pub fn from_hex(digits: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_chunks::<2>() else { return None };
    // Neither loop branches, so that both run on vector registers.
    let is_valid = digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit());
    let nibble = |digit: u8| (digit & 15) + 9 * (digit >> 6);
    is_valid.then(|| pairs.iter().map(|&[high, low]| nibble(high) << 4 | nibble(low)).collect())
}
