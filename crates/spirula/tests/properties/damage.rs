//! Changes that often leave an input readable, and so reach the steps behind the parser and the reader.

use crate::random::Random;
use std::mem::take;

/// Drops, repeats or moves an item. False if it left them alone.
fn shuffle<T: Clone>(items: &mut Vec<T>, random: &mut Random) -> bool {
    let [from, to] = [(); 2].map(|()| random.below(items.len()));
    let near = (from + random.below(7)).saturating_sub(3).min(items.len() - 1);
    match random.below(12) {
        0 => drop(items.remove(from)),
        1 => items.insert(to, items[from].clone()),
        2 => items.swap(from, to),
        3 => items.swap(from, near),
        _ => return false,
    }
    true
}

/// Changes a line, or puts a token in the place of one of its kind.
pub fn text(text: &[u8], random: &mut Random) -> Vec<u8> {
    const NUMBERS: [&[u8]; 8] = [b"0", b"1", b"2", b"32", b"64", b"2147483648", b"4294967295", b"9223372036854775807"];
    let mut lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
    if lines.is_empty() || shuffle(&mut lines, random) {
        return lines.concat();
    }
    let is_in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"%^@!#._".contains(byte);
    let kind = |token: &[u8]| match token[0] {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' => b'A',
        b'f' | b'i' if token.get(1).is_some_and(u8::is_ascii_digit) => b'i',
        first => first,
    };
    let mut tokens: Vec<&[u8]> = text.chunk_by(|one, next| is_in_token(one) == is_in_token(next)).collect();
    let at = random.below(tokens.len());
    let old = tokens[at];
    let alike: Vec<&[u8]> = tokens.iter().copied().filter(|token| kind(token) == kind(old)).collect();
    let new = if kind(old) == b'0' && random.chance(50) { random.pick(&NUMBERS) } else { random.pick(&alike) };
    let reach = random.pick(&[0, 0, 30, usize::MAX]);
    for (_, token) in
        tokens.iter_mut().enumerate().filter(|(place, token)| place.abs_diff(at) <= reach && **token == old)
    {
        *token = new;
    }
    tokens.concat()
}

/// Changes an instruction, its opcode or an operand, and keeps the word counts right.
pub fn binary(binary: &[u8], random: &mut Random) -> Vec<u8> {
    let words: Vec<u32> = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (header, mut rest) = words.split_at(words.len().min(5));
    let mut all: Vec<Vec<u32>> = Vec::new();
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        all.push(instruction.into());
        rest = after;
    }
    if !all.is_empty() && !shuffle(&mut all, random) {
        let [at, other] = [(); 2].map(|()| random.below(all.len()));
        let (donor, mut changed) = (all[other].clone(), take(&mut all[at]));
        let place = random.below(changed.len());
        match random.below(8) {
            0 => changed.truncate(place + 1),
            1 => changed.push(random.pick(&donor)),
            2 => changed[place] = random.pick(&[0, 1, 1 << 31, u32::MAX]),
            3 | 4 => changed[place] = changed[place].wrapping_add(random.pick(&[1, 2, u32::MAX])),
            _ => changed[place] = donor.get(place).copied().unwrap_or(0),
        }
        changed[0] = (changed.len() as u32) << 16 | changed[0] & 0xFFFF;
        all[at] = changed;
    }
    header.iter().chain(all.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
}
