//! The physical layout of a binary: the header, instruction words and strings.

pub const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;
/// The most words that one instruction can have, its first word included.
pub const MAX_INSTRUCTION_WORDS: usize = 0xFFFF;

/// The opcode and the word count in an instruction's first word.
#[inline]
pub const fn split_first_word(word: u32) -> (u16, usize) {
    (word as u16, (word >> 16) as usize)
}

#[inline]
pub const fn first_word(opcode: u16, count: usize) -> u32 {
    (count as u32) << 16 | opcode as u32
}

/// Appends a literal string: its bytes, a NUL, and padding to a whole word.
pub fn push_string(words: &mut Vec<u32>, text: &[u8]) {
    let (whole, rest) = text.as_chunks::<4>();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

/// Appends to `text` the literal string that `words` starts with, and gives the words after it.
/// `None` if the string has no NUL.
pub fn read_string<'a>(words: &'a [u32], text: &mut Vec<u8>) -> Option<&'a [u32]> {
    for (index, word) in words.iter().enumerate() {
        let bytes = word.to_le_bytes();
        if let Some(end) = bytes.iter().position(|&byte| byte == 0) {
            text.extend_from_slice(&bytes[..end]);
            return Some(&words[index + 1..]);
        }
        text.extend_from_slice(&bytes);
    }
    None
}

/// Whether these bytes start as a SPIR-V binary does, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_every_length_round_trip() {
        for length in 0..10 {
            let (text, mut words, mut read) = (&b"abcdefghi"[..length], Vec::new(), Vec::new());
            push_string(&mut words, text);
            assert_eq!(words.len(), length / 4 + 1);
            words.push(7);
            assert_eq!(read_string(&words, &mut read), Some(&[7][..]));
            assert_eq!(read, text);
        }
        assert_eq!(read_string(&[0x6161_6161], &mut Vec::new()), None);
    }
}
