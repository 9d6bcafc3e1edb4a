//! Memory that the threads of a dispatch share. Every access that a kernel makes is checked here.

#![allow(unsafe_code, reason = "workgroups on different threads write to one buffer")]

use std::marker::PhantomData;

/// Bytes that are borrowed for `'a`, and reached only through copies of this.
///
/// Two workgroups of a faulty kernel may access one byte at once. They then get some mix of each other's bits, and
/// nothing depends on which: no reference to the bytes exists, and a value that was read is checked before it is used
/// as an offset.
#[derive(Clone, Copy, Debug)]
pub struct Bytes<'a> {
    start: *mut u8,
    len: usize,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: see the type's comment.
unsafe impl Send for Bytes<'_> {}
// SAFETY: see the type's comment.
unsafe impl Sync for Bytes<'_> {}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { start: bytes.as_mut_ptr(), len: bytes.len(), borrow: PhantomData }
    }

    /// For compiled code, which checks its accesses itself.
    pub fn start(self) -> *mut u8 {
        self.start
    }

    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    fn holds(self, offset: usize, size: usize) -> bool {
        size <= self.len && offset <= self.len - size
    }

    pub fn part(self, offset: usize, len: usize) -> Self {
        assert!(self.holds(offset, len));
        Self { start: self.start.wrapping_add(offset), len, ..self }
    }

    #[inline(always)]
    pub fn get<T: bytemuck::Pod>(self, offset: usize) -> Option<T> {
        // SAFETY: the bytes are within the borrow, and any bits are a `T`.
        self.holds(offset, size_of::<T>()).then(|| unsafe { self.start.add(offset).cast::<T>().read_unaligned() })
    }

    /// Does nothing if the value does not fit.
    #[inline(always)]
    pub fn set<T: bytemuck::Pod>(self, offset: usize, value: T) {
        if self.holds(offset, size_of::<T>()) {
            // SAFETY: the bytes are within the borrow, which is exclusive.
            unsafe { self.start.add(offset).cast::<T>().write_unaligned(value) }
        }
    }

    /// An integer of 1, 2, 4 or 8 bytes; zero if it is not inside.
    #[inline(always)]
    pub fn read(self, offset: usize, size: u32) -> u64 {
        match size {
            1 => self.get::<u8>(offset).unwrap_or(0).into(),
            2 => self.get::<u16>(offset).unwrap_or(0).into(),
            4 => self.get::<u32>(offset).unwrap_or(0).into(),
            _ => self.get(offset).unwrap_or(0),
        }
    }

    #[inline(always)]
    pub fn write(self, offset: usize, size: u32, bits: u64) {
        match size {
            1 => self.set(offset, bits as u8),
            2 => self.set(offset, bits as u16),
            4 => self.set(offset, bits as u32),
            _ => self.set(offset, bits),
        }
    }

    pub fn clear(self) {
        // SAFETY: these are exactly the borrowed bytes.
        unsafe { self.start.write_bytes(0, self.len) }
    }
}
