//! The seeded inputs of a comparison.
//!
//! A value depends only on the seed, on where it lies and on its type, so both modules get the same however they declare
//! their variables. Each seed draws from its own range: small counts keep loops short and indices inside their arrays,
//! and the ranges together take both sides of most branches.

use crate::lanes::{Field, Key, Scalar, bits_of, floats};
use crate::lower::Slot;
use spirula_analysis::constants::scalar::ones;
use spirula_ir::grammar::built_in;

/// The least and the greatest float, and the least and the greatest integer.
const RANGES: [(f64, f64, i64, i64); 8] = [
    (0.05, 1.0, 1, 3),
    (-1.0, 1.0, 0, 1),
    (0.0, 2.0, 0, 7),
    (-4.0, 4.0, 2, 40),
    (0.0, 0.4, 0, 2),
    (-0.6, 0.6, 0, 4),
    (0.3, 12.0, 3, 300),
    (-1.5, 1.5, 0, 3),
];

/// The finishing step of SplitMix64, on each number in turn.
pub fn mix(numbers: &[u64]) -> u64 {
    numbers.iter().fold(0, |state: u64, &number| {
        let x = (state ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    })
}

fn draw(seed: u64, random: u64, scalar: Scalar) -> u64 {
    let (low, high, least, most) = RANGES[seed as usize % RANGES.len()];
    match scalar {
        Scalar::Int(1) => random & 1,
        Scalar::Int(width) => (least + (random % (most - least + 1) as u64) as i64) as u64 & ones(width),
        Scalar::Float(kind) => floats::nearest(kind, low + (high - low) * (random >> 40) as f64 / f64::from(1 << 24)),
    }
}

/// How many bytes a scalar takes in memory.
pub fn size(scalar: Scalar) -> usize {
    if scalar == crate::lanes::BOOL { 4 } else { bits_of(scalar).div_ceil(8) as usize }
}

pub fn read(bytes: &[u8], field: Field) -> u64 {
    bytes[field.offset as usize..][..size(field.scalar)].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub fn write(bytes: &mut [u8], field: Field, bits: u64) {
    let size = size(field.scalar);
    bytes[field.offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
}

/// The contents of a resource with these scalars. Of two that overlap, the first counts.
pub fn resource(seed: u64, key: &Key, fields: &[Field]) -> Vec<u8> {
    let place = match *key {
        Key::Binding { set, binding, index } => mix(&[seed, set.into(), binding.into(), index.into()]),
        _ => mix(&[seed]),
    };
    let mut bytes = vec![0; fields.iter().map(|field| field.offset as usize + size(field.scalar)).max().unwrap_or(0)];
    fields
        .iter()
        .rev()
        .for_each(|&field| write(&mut bytes, field, draw(seed, mix(&[place, field.offset.into()]), field.scalar)));
    bytes
}

/// One scalar of an input of a vertex or a fragment.
pub fn stage_input(seed: u64, slot: Slot, scalar: Scalar, invocation: u32) -> u64 {
    let (quad, corner) = (invocation / 4, invocation % 4);
    let place = match (slot, scalar) {
        (Slot::BuiltIn { kind: built_in::VertexIndex | built_in::VertexId, .. }, _) => return invocation.into(),
        (Slot::BuiltIn { kind: built_in::HelperInvocation, .. }, _) | (Slot::IsDiscarded, _) => return 0,
        (Slot::BuiltIn { kind: built_in::FragCoord, component: axis @ (0 | 1) }, Scalar::Float(kind)) => {
            let pixel = 2 * (quad >> (2 * axis) & 3) + (corner >> axis & 1);
            return floats::nearest(kind, f64::from(pixel) + 0.5);
        }
        (Slot::BuiltIn { kind, component }, _) => [0, kind, component],
        (Slot::Location { location, component, .. }, _) => [1, location, component],
    };
    // Integers are not interpolated, and so are the same throughout a quad.
    let who = if matches!(scalar, Scalar::Int(_)) { quad } else { invocation };
    draw(seed, mix(&[seed, mix(&place.map(u64::from)), who.into()]), scalar)
}
