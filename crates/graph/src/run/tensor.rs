//! A tensor while a graph runs. Its elements are widened to one of three types, so that each operator is written for
//! those and not for eleven.

use crate::element::little_endian;
use crate::{Element, TensorType};
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub(super) enum Data {
    /// Booleans as 0 and 1, and integers of up to 32 bits with their sign.
    Ints(Vec<i32>),
    /// `i48`
    Wide(Vec<i64>),
    Floats(Vec<f32>),
}

#[derive(Clone, Debug)]
pub struct Tensor {
    pub(super) ty: TensorType,
    pub(super) data: Data,
}

/// One of the types that elements are widened to.
pub(super) trait Lane: Copy + Default + PartialOrd + Send + Sync {
    /// The rules have made sure that the tensor has such elements.
    fn of(tensor: &Tensor) -> &[Self];
    fn into_data(elements: Vec<Self>) -> Data;
}

macro_rules! lanes {
    ($($lane:ty: $variant:ident),*) => {$(
        impl Lane for $lane {
            fn of(tensor: &Tensor) -> &[Self] {
                let Data::$variant(elements) = &tensor.data else { unreachable!("the rules allow no {}", tensor.ty) };
                elements
            }

            fn into_data(elements: Vec<Self>) -> Data {
                Data::$variant(elements)
            }
        }
    )*};
}
lanes!(i32: Ints, i64: Wide, f32: Floats);

/// Visits elements in rows of `width`. `visit` is given the number of a first row, and whole rows from it on. It runs on
/// all cores if there are enough elements to repay that.
pub(super) fn for_rows<T: Lane>(elements: &mut [T], width: usize, visit: impl Fn(usize, &mut [T]) + Sync) {
    fn spread<T: Lane>(elements: &mut [T], width: usize, visit: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let rows = SHARE.div_ceil(width);
        elements.par_chunks_mut(rows * width).enumerate().for_each(|(share, chunk)| visit(share * rows, chunk));
    }
    const SHARE: usize = 1 << 14;
    if elements.len() <= 2 * SHARE { visit(0, elements) } else { spread(elements, width, &visit) }
}

/// Makes `count` elements in the same way.
pub(super) fn in_rows<T: Lane>(count: usize, width: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> Vec<T> {
    let mut elements = vec![T::default(); count];
    for_rows(&mut elements, width, fill);
    elements
}

pub(super) fn map<A: Lane, T: Lane>(input: &[A], function: impl Fn(A) -> T + Sync) -> Data {
    T::into_data(in_rows(input.len(), 1, |first, chunk| {
        chunk.iter_mut().zip(&input[first..]).for_each(|(out, &element)| *out = function(element));
    }))
}

impl Tensor {
    /// From little-endian elements of [`Element::bytes`] each: all of them, or one that stands for all.
    pub fn decode(ty: TensorType, bytes: &[u8]) -> Self {
        fn each<T: Lane, const SIZE: usize>(bytes: &[u8], count: usize, decode: impl Fn([u8; SIZE]) -> T) -> Data {
            T::into_data(match bytes.as_chunks().0 {
                &[only] => vec![decode(only); count],
                all => all.iter().map(|&element| decode(element)).collect(),
            })
        }
        let (element, count) = (ty.element, ty.count());
        assert!(bytes.len() == ty.bytes() || bytes.len() == element.bytes());
        let data = match element {
            Element::Bool => each(bytes, count, |[byte]| i32::from(byte != 0)),
            Element::I4 | Element::I8 => each(bytes, count, |[byte]| i32::from(byte as i8)),
            Element::I16 => each(bytes, count, |pair| i32::from(i16::from_le_bytes(pair))),
            Element::I32 => each(bytes, count, i32::from_le_bytes),
            Element::I48 => each(bytes, count, |all| element.wrap(i64::from_le_bytes(all))),
            Element::F32 => each(bytes, count, f32::from_le_bytes),
            Element::F16 | Element::BF16 => {
                each(bytes, count, |pair: [u8; 2]| element.float_from_bits(little_endian(&pair) as u32))
            }
            Element::F8E4M3 | Element::F8E5M2 => each(bytes, count, |[byte]| element.float_from_bits(byte.into())),
        };
        Self { ty, data }
    }

    /// An operator's result, with each float rounded to the type.
    pub(super) fn rounded(ty: TensorType, mut data: Data) -> Self {
        if let (Data::Floats(floats), element) = (&mut data, ty.element)
            && element != Element::F32
        {
            floats.iter_mut().for_each(|float| *float = element.float_from_bits(element.float_to_bits(*float)));
        }
        Self { ty, data }
    }

    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    /// Its elements, little-endian.
    pub fn encode(&self) -> Vec<u8> {
        let (element, mut bytes) = (self.ty.element, Vec::with_capacity(self.ty.bytes()));
        let mut push = |bits: i64| bytes.extend_from_slice(&bits.to_le_bytes()[..element.bytes()]);
        match &self.data {
            Data::Ints(ints) => ints.iter().for_each(|&int| push(int.into())),
            Data::Wide(ints) => ints.iter().for_each(|&int| push(int)),
            Data::Floats(floats) => floats.iter().for_each(|&float| push(element.float_to_bits(float).into())),
        }
        bytes
    }

    pub(super) fn ints(&self) -> &[i32] {
        i32::of(self)
    }

    pub(super) fn floats(&self) -> &[f32] {
        f32::of(self)
    }

    pub(super) fn first(&self) -> f64 {
        match &self.data {
            Data::Ints(ints) => ints[0].into(),
            Data::Wide(ints) => ints[0] as f64,
            Data::Floats(floats) => floats[0].into(),
        }
    }

    /// Its value as a zero point. That of floats is always 0.
    pub(super) fn zero_point(&self) -> i32 {
        if let Data::Ints(ints) = &self.data { ints[0] } else { 0 }
    }
}
