//! Reads the tables of a FlatBuffer, and checks every offset on the way.
//!
//! The `flatbuffers` crate, which writes ours, reads only through generated `unsafe` code. A field is named here by its
//! position in the schema. A union takes two: its kind, and then its table.

use crate::Outcome;
use crate::element::little_endian;
use spirula_ir::limits::FLATBUFFER_REREADS;
use std::cell::Cell;

const CUT: &str = "it is cut short, or an offset in it points outside";

/// How many more bytes may be read. Tables can share their parts, so a small file could otherwise seem huge.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn for_file(file: &[u8]) -> Self {
        Self(Cell::new(file.len().saturating_mul(FLATBUFFER_REREADS)))
    }

    pub fn spend(&self, bytes: usize) -> Outcome {
        let left = self.0.get().checked_sub(bytes);
        left.map(|left| self.0.set(left))
            .ok_or_else(|| format!("its parts are shared past the limit of {FLATBUFFER_REREADS} times its size"))
    }
}

/// `size` bytes from an offset on.
pub fn part(bytes: &[u8], offset: u64, size: u64) -> Outcome<&[u8]> {
    let range = usize::try_from(offset).ok().zip(offset.checked_add(size).and_then(|end| usize::try_from(end).ok()));
    range.and_then(|(start, end)| bytes.get(start..end)).ok_or_else(|| CUT.into())
}

/// The unsigned number of `size` bytes at an offset.
pub fn number(bytes: &[u8], offset: u64, size: u64) -> Outcome<u64> {
    part(bytes, offset, size).map(little_endian)
}

#[derive(Clone, Copy)]
pub struct Table<'a, 'b> {
    bytes: &'a [u8],
    start: u64,
    /// Where each field lies, from the start, in two bytes. 0 says that it is left out.
    places: &'a [u8],
    budget: &'b Budget,
}

impl<'a, 'b> Table<'a, 'b> {
    pub fn root(bytes: &'a [u8], budget: &'b Budget) -> Outcome<Self> {
        Self::pointed_at(bytes, 0, budget)
    }

    fn pointed_at(bytes: &'a [u8], pointer: u64, budget: &'b Budget) -> Outcome<Self> {
        let start = pointer + number(bytes, pointer, 4)?;
        let layout = start.checked_add_signed(-i64::from(number(bytes, start, 4)? as i32)).ok_or(CUT)?;
        let places = part(bytes, layout, number(bytes, layout, 2)?)?.get(4..).ok_or(CUT)?;
        Ok(Self { bytes, start, places, budget })
    }

    fn place(self, field: u16) -> Option<u64> {
        number(self.places, 2 * u64::from(field), 2).ok().filter(|&place| place != 0).map(|place| self.start + place)
    }

    /// An unsigned number of `size` bytes, unless it is left out.
    pub fn optional(self, field: u16, size: u64) -> Outcome<Option<u64>> {
        self.place(field).map(|place| number(self.bytes, place, size)).transpose()
    }

    pub fn byte(self, field: u16) -> Outcome<u8> {
        Ok(self.optional(field, 1)?.unwrap_or(0) as u8)
    }

    pub fn word(self, field: u16) -> Outcome<u32> {
        Ok(self.optional(field, 4)?.unwrap_or(0) as u32)
    }

    pub fn table(self, field: u16) -> Outcome<Option<Self>> {
        self.place(field).map(|place| Self::pointed_at(self.bytes, place, self.budget)).transpose()
    }

    /// The offset and the bytes of the items of the vector that a place points at.
    fn items_at(self, place: Option<u64>, size: u64) -> Outcome<(u64, &'a [u8])> {
        let Some(place) = place else { return Ok((0, &[])) };
        let start = place + number(self.bytes, place, 4)?;
        let items = part(self.bytes, start + 4, number(self.bytes, start, 4)? * size)?;
        self.budget.spend(items.len()).map(|()| (start + 4, items))
    }

    /// A vector of numbers of `size` bytes each. One that is left out is empty.
    pub fn vector(self, field: u16, size: u64) -> Outcome<&'a [u8]> {
        Ok(self.items_at(self.place(field), size)?.1)
    }

    pub fn string(self, field: u16) -> Outcome<&'a [u8]> {
        self.vector(field, 1)
    }

    pub fn signed_words(self, field: u16) -> Outcome<Vec<i64>> {
        Ok(self.vector(field, 4)?.chunks_exact(4).map(|word| i64::from(little_endian(word) as i32)).collect())
    }

    fn pointers(self, field: u16) -> Outcome<impl Iterator<Item = u64>> {
        let (start, items) = self.items_at(self.place(field), 4)?;
        Ok((start..start + items.len() as u64).step_by(4))
    }

    pub fn tables(self, field: u16) -> Outcome<Vec<Self>> {
        self.pointers(field)?.map(|pointer| Self::pointed_at(self.bytes, pointer, self.budget)).collect()
    }

    pub fn strings(self, field: u16) -> Outcome<Vec<&'a [u8]>> {
        self.pointers(field)?.map(|pointer| Ok(self.items_at(Some(pointer), 1)?.1)).collect()
    }
}
