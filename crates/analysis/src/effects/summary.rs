//! The effects of an op or of many, as sets that can be joined and compared.

use spirula_ir::grammar::storage_class;

bitflags::bitflags! {
    /// Kinds of memory. Two accesses can touch the same bytes only if they have a kind in common.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Memory: u16 {
        const FUNCTION = 1;
        const PRIVATE = 1 << 1;
        const INPUT = 1 << 2;
        const OUTPUT = 1 << 3;
        const WORKGROUP = 1 << 4;
        const PUSH_CONSTANT = 1 << 5;
        /// The handles of images and samplers, and a kernel's constant data.
        const UNIFORM_CONSTANT = 1 << 6;
        /// Buffers, however they are reached, and texels. A host may bind the same memory as any of them.
        const DEVICE = 1 << 7;
        /// Every other storage class, such as a ray's payload.
        const OTHER = 1 << 8;
    }
}

impl Memory {
    pub const KINDS: usize = Self::all().bits().count_ones() as usize;

    /// What a pointer of a storage class may point into.
    pub fn of_storage(storage: u32) -> Self {
        use storage_class::*;
        #[allow(non_upper_case_globals)]
        match storage {
            Function => Self::FUNCTION,
            Private => Self::PRIVATE,
            Input => Self::INPUT,
            Output => Self::OUTPUT,
            Workgroup => Self::WORKGROUP,
            PushConstant => Self::PUSH_CONSTANT,
            UniformConstant => Self::UNIFORM_CONSTANT,
            Uniform | StorageBuffer | PhysicalStorageBuffer | CrossWorkgroup | Image | AtomicCounter => Self::DEVICE,
            Generic => Self::FUNCTION | Self::WORKGROUP | Self::DEVICE,
            // An extension's storage class may be another view of device memory.
            _ => Self::OTHER | Self::DEVICE,
        }
    }
}

/// The default is no effect at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Memory,
    pub writes: Memory,
    /// It must run exactly as often as it is written, in order with others of its kind: it is volatile, coherent or
    /// atomic, or does something that memory does not show, such as ending the invocation.
    pub is_volatile: bool,
    /// It orders the accesses around it for other invocations.
    pub is_barrier: bool,
    /// It depends on which invocations reach it together, and so must not move to other control flow.
    pub is_convergent: bool,
}

impl Effects {
    /// What an op of which nothing is known may do.
    pub const ANY: Self =
        Self { reads: Memory::all(), writes: Memory::all(), is_volatile: true, is_barrier: true, is_convergent: true };

    pub fn union(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            is_volatile: self.is_volatile || other.is_volatile,
            is_barrier: self.is_barrier || other.is_barrier,
            is_convergent: self.is_convergent || other.is_convergent,
        }
    }

    /// Whether anything but its results shows that it ran.
    pub fn is_observable(self) -> bool {
        !self.writes.is_empty() || self.is_volatile || self.is_barrier
    }

    /// Whether two ops that follow one another must keep their order.
    pub fn conflicts_with(self, other: Self) -> bool {
        let disturbs = |one: Self, other: Self| {
            let touched = other.reads | other.writes;
            let is_shared = !touched.difference(Memory::FUNCTION | Memory::PRIVATE).is_empty();
            one.writes.intersects(touched)
                || one.is_barrier && (is_shared || other.is_barrier || other.is_volatile)
                || one.is_volatile && other.is_volatile
        };
        disturbs(self, other) || disturbs(other, self)
    }
}
