//! The elements of a vector in a row, with the last dimension running fastest.

use spirula_ir::builtin::shaped::Sizes;

/// The position of the element that has this place in the row.
pub fn position(sizes: &[i64], place: usize) -> Sizes {
    let (mut position, mut rest) = (Sizes::from(sizes), place as i64);
    position.iter_mut().rev().for_each(|size| (*size, rest) = (rest % *size, rest / *size));
    position
}

pub fn positions(sizes: &[i64]) -> impl Iterator<Item = Sizes> {
    (0..sizes.iter().product::<i64>() as usize).map(|place| position(sizes, place))
}

/// The place of a position in the row. Indices that it lacks at its end count as 0.
pub fn flat(sizes: &[i64], position: impl IntoIterator<Item = i64>) -> usize {
    let indices = position.into_iter().chain(std::iter::repeat(0));
    sizes.iter().zip(indices).fold(0, |place, (size, index)| place * size + index) as usize
}
