//! Views of a tensor with a stride for each dimension. A transpose, a slice, a reversal, a tiling and a broadcast are
//! each such a view, copied out.

use super::tensor::{Lane, Tensor};
use std::borrow::Cow;

/// The element at some indices is at the offset plus the sum of each index times its stride.
pub struct View {
    pub offset: isize,
    /// A size and a stride for each dimension.
    pub axes: Vec<(usize, isize)>,
}

impl View {
    pub fn row_major(shape: &[usize]) -> Self {
        let mut axes: Vec<_> = shape.iter().map(|&size| (size, 1)).collect();
        (1..axes.len()).rev().for_each(|inner| axes[inner - 1].1 = axes[inner].1 * axes[inner].0 as isize);
        Self { offset: 0, axes }
    }

    /// The part of this size that starts at these indices.
    pub fn part(mut self, start: impl IntoIterator<Item = i64>, shape: &[usize]) -> Self {
        for ((axis, start), &size) in self.axes.iter_mut().zip(start).zip(shape) {
            self.offset += start as isize * axis.1;
            axis.0 = size;
        }
        self
    }

    /// Visits the start, the length and the stride of each row, in order. Rows that continue each other are one.
    fn for_each_row(&self, mut visit: impl FnMut(isize, usize, isize)) {
        let mut axes: Vec<(usize, isize)> = Vec::new();
        for &(size, stride) in self.axes.iter().filter(|axis| axis.0 > 1) {
            match axes.last_mut() {
                Some(outer) if outer.1 == stride * size as isize => *outer = (outer.0 * size, stride),
                _ => axes.push((size, stride)),
            }
        }
        let (length, step) = axes.pop().unwrap_or((1, 1));
        let (mut indices, mut start) = (vec![0; axes.len()], self.offset);
        'rows: loop {
            visit(start, length, step);
            for (index, &(size, stride)) in indices.iter_mut().zip(&axes).rev() {
                if *index + 1 < size {
                    (*index, start) = (*index + 1, start + stride);
                    continue 'rows;
                }
                (*index, start) = (0, start - stride * (size as isize - 1));
            }
            return;
        }
    }

    pub fn read<T: Copy>(&self, elements: &[T]) -> Vec<T> {
        let mut copy = Vec::with_capacity(self.axes.iter().map(|axis| axis.0).product());
        self.for_each_row(|start, length, step| match step {
            0 => copy.extend(std::iter::repeat_n(elements[start as usize], length)),
            1 => copy.extend_from_slice(&elements[start as usize..][..length]),
            _ => copy.extend((0..length as isize).map(|index| elements[(start + index * step) as usize])),
        });
        copy
    }

    pub fn write<T: Copy>(&self, elements: &mut [T], mut values: &[T]) {
        self.for_each_row(|start, length, step| {
            let row = values.split_off(..length).expect("there is a value for each element of the view");
            match step {
                1 => elements[start as usize..][..length].copy_from_slice(row),
                _ => row.iter().zip(0..).for_each(|(&value, index)| elements[(start + index * step) as usize] = value),
            }
        });
    }
}

/// A tensor's elements, repeated along each dimension where it has one and the shape has more.
pub fn broadcast<'t, T: Lane>(tensor: &'t Tensor, shape: &[usize]) -> Cow<'t, [T]> {
    if tensor.ty.shape[..] == *shape {
        return T::of(tensor).into();
    }
    let mut view = View::row_major(&tensor.ty.shape);
    view.axes.iter_mut().zip(shape).filter(|(axis, _)| axis.0 == 1).for_each(|(axis, &size)| *axis = (size, 0));
    view.read(T::of(tensor)).into()
}
