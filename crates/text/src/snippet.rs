//! Short text that is copied as one fixed-size block, which costs less than a call to `memcpy`.

/// How many bytes must follow the start of a text for it to be copied as a block.
pub const PADDING: usize = 32;

/// Appends the first `length` bytes of `padded`.
#[inline(always)]
pub fn append(out: &mut Vec<u8>, padded: &[u8], length: usize) {
    match padded.first_chunk::<PADDING>() {
        Some(block) if length <= PADDING => {
            let end = out.len() + length;
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&padded[..length]),
    }
}

/// Appends text that has no padding. If it is as long as most names are, it goes as two blocks that overlap.
#[inline(always)]
pub fn append_name(out: &mut Vec<u8>, name: &[u8]) {
    #[inline(always)]
    fn in_two<const HALF: usize>(out: &mut Vec<u8>, name: &[u8]) {
        let second = name.len() - HALF;
        out.extend_from_slice(&name[..HALF]);
        out.truncate(out.len() - HALF + second);
        out.extend_from_slice(&name[second..][..HALF]);
    }
    match name.len() {
        8..=16 => in_two::<8>(out, name),
        17..=32 => in_two::<16>(out, name),
        _ => out.extend_from_slice(name),
    }
}

/// Appends a number in decimal.
#[inline(always)]
pub fn append_number(out: &mut Vec<u8>, mut number: u32) {
    let (mut digits, mut end) = (0u128, out.len());
    loop {
        (digits, number, end) = (digits << 8 | u128::from(b'0' + (number % 10) as u8), number / 10, end + 1);
        if number == 0 {
            break;
        }
    }
    out.extend_from_slice(&digits.to_le_bytes());
    out.truncate(end);
}

pub struct Snippet {
    padded: Box<[u8]>,
    length: usize,
}

impl Snippet {
    pub fn new(mut text: Vec<u8>) -> Self {
        let length = text.len();
        text.resize(length.max(PADDING), 0);
        Self { padded: text.into(), length }
    }

    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        append(out, &self.padded, self.length);
    }
}
