//! Scalar and vector constants as *lanes*: the bits of each component.
//!
//! This is the way between a constant's attribute and the functions of [`super::scalar`], which work on bits.

use super::scalar::{self, Scalar};
use smallvec::{SmallVec, smallvec};
use spirula_ir::{Attr, AttrKind, Context, Type, TypeKind};

pub use super::scalar::{ones, signed};

/// The zero-extended bits of each component. One lane stands for a scalar or a splat.
pub type Lanes = SmallVec<[u64; 4]>;

pub fn of(context: &Context, constant: Attr) -> Option<Lanes> {
    match context.attr(constant) {
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => Some(smallvec![bits]),
        AttrKind::Dense { ty, data } => {
            let lanes = context.dense_bits(ty, data);
            (1..=16).contains(&lanes.len()).then(|| lanes.collect())
        }
        _ => None,
    }
}

pub fn to_attr(context: &Context, ty: Type, lanes: &[u64]) -> Attr {
    match context[ty] {
        TypeKind::Int { .. } | TypeKind::Float(_) => context.scalar(ty, lanes[0]),
        _ => context.dense_from_bits(ty, lanes.iter().copied()),
    }
}

pub fn splat(context: &Context, ty: Type, bits: u64) -> Attr {
    to_attr(context, ty, &[bits])
}

/// The lanes of two constants of one shape, side by side.
pub fn pairs<'a>(x: &'a [u64], y: &'a [u64]) -> impl Iterator<Item = (u64, u64)> + Clone + 'a {
    x.iter().copied().cycle().zip(y.iter().copied().cycle()).take(x.len().max(y.len()))
}

pub fn width(context: &Context, ty: Type) -> u32 {
    context.bit_width(context.scalar_of(ty)).unwrap_or(64).clamp(1, 64)
}

/// The same bits as the lanes of a type of another width. The first lane has the lowest.
pub fn recut(context: &Context, lanes: &[u64], from: Type, to: Type) -> Option<Lanes> {
    let size = |ty| Some(width(context, ty) as usize).filter(|width| width.is_multiple_of(8)).map(|width| width / 8);
    let (count, old, new) = (context.element_count(from).unwrap_or(1), size(from)?, size(to)?);
    let all = (count <= 16).then(|| lanes.iter().cycle().take(count as usize))?;
    let bytes: Vec<u8> = all.flat_map(|lane| lane.to_le_bytes().into_iter().take(old)).collect();
    let lane = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    (bytes.len() as u64 == new as u64 * context.element_count(to).unwrap_or(1))
        .then(|| bytes.chunks(new).map(lane).collect())
}

pub fn select(choices: &[u64], x: &[u64], y: &[u64]) -> Lanes {
    choices.iter().zip(pairs(x, y).cycle()).map(|(&choice, (x, y))| if choice != 0 { x } else { y }).collect()
}

/// The value of a lane of a float type. `None` for the 8-bit floats.
pub fn to_float(context: &Context, ty: Type, bits: u64) -> Option<f64> {
    let Scalar::Float(kind) = Scalar::of(context, ty)? else { return None };
    scalar::to_float(kind, bits)
}

pub fn from_float(context: &Context, ty: Type, value: f64) -> Option<u64> {
    let Scalar::Float(kind) = Scalar::of(context, ty)? else { return None };
    scalar::from_float(kind, value)
}
