//! The built-in variables of a compute shader.

use super::{Emitter, Leaf};
use crate::lower::Result;
use spirula_ir::Type;
use spirula_ir::grammar::EnumKind;
use spirula_ir::grammar::built_in::*;

impl Emitter<'_> {
    fn subgroup_index(&self) -> Leaf {
        Leaf { text: "%subgroup".to_owned(), ty: Type::I32, is_varying: false, constant: None }
    }

    pub(super) fn lane_index(&self) -> Leaf {
        self.by_lane(Type::I32, u64::from)
    }

    pub(super) fn local_index(&mut self) -> Leaf {
        let first = self.with_int("mul", &self.subgroup_index(), self.lanes.into());
        self.binary("add", &first, &self.lane_index())
    }

    fn local_id(&mut self, axis: usize) -> Leaf {
        let before: u32 = self.workgroup_size[..axis].iter().product();
        let (size, lanes) = (self.workgroup_size[axis], self.lanes);
        // Saying that a subgroup lies within one row lets LLVM see which addresses are consecutive.
        let is_shared = before.is_multiple_of(lanes);
        let is_in_row = axis == 0 && size.is_multiple_of(lanes);
        let index = if is_shared || is_in_row {
            self.with_int("mul", &self.subgroup_index(), lanes.into())
        } else {
            self.local_index()
        };
        let row = self.with_int("udiv", &index, before.into());
        let id = self.with_int("urem", &row, size.into());
        if is_in_row { self.binary("add", &id, &self.lane_index()) } else { id }
    }

    /// The harness passes the workgroup's id, and then the number of workgroups.
    fn harness_word(&mut self, position: usize) -> Leaf {
        let address = self.assign(&format!("getelementptr i32, ptr %group, i32 {position}"));
        self.leaf(Type::I32, false, &format!("load i32, ptr {address}"))
    }

    /// A ballot of the lanes that compare so with each lane's own index.
    fn lane_mask(&self, holds: fn(&u32, &u32) -> bool) -> Vec<Leaf> {
        let bits = self
            .by_lane(Type::I32, |own| (0..self.lanes).filter(|other| holds(other, &own)).map(|other| 1 << other).sum());
        self.ballot(bits)
    }

    pub(super) fn ballot(&self, bits: Leaf) -> Vec<Leaf> {
        [bits].into_iter().chain(std::iter::repeat_n(self.int(Type::I32, 0), 3)).collect()
    }

    pub(super) fn built_in(&mut self, kind: u32) -> Result<Vec<Leaf>> {
        let number = |emitter: &Self, value: u32| emitter.int(Type::I32, value.into());
        let global_id = |emitter: &mut Self, axis: usize| {
            let (group, local) = (emitter.harness_word(axis), emitter.local_id(axis));
            let first = emitter.with_int("mul", &group, emitter.workgroup_size[axis].into());
            emitter.binary("add", &first, &local)
        };
        #[allow(non_upper_case_globals)]
        Ok(match kind {
            GlobalInvocationId => (0..3).map(|axis| global_id(self, axis)).collect(),
            LocalInvocationId => (0..3).map(|axis| self.local_id(axis)).collect(),
            WorkgroupId => (0..3).map(|axis| self.harness_word(axis)).collect(),
            NumWorkgroups => (3..6).map(|position| self.harness_word(position)).collect(),
            WorkgroupSize => self.workgroup_size.map(|size| number(self, size)).into(),
            LocalInvocationIndex => vec![self.local_index()],
            SubgroupSize => vec![number(self, self.lanes)],
            NumSubgroups => vec![number(self, self.workgroup_size.iter().product::<u32>().div_ceil(self.lanes))],
            SubgroupId => vec![self.subgroup_index()],
            SubgroupLocalInvocationId => vec![self.lane_index()],
            SubgroupEqMask => self.lane_mask(u32::eq),
            SubgroupGeMask => self.lane_mask(u32::ge),
            SubgroupGtMask => self.lane_mask(u32::gt),
            SubgroupLeMask => self.lane_mask(u32::le),
            SubgroupLtMask => self.lane_mask(u32::lt),
            DeviceIndex => vec![number(self, 0)],
            _ => {
                return Err(self.error(format!(
                    "a kernel that uses the built-in {} cannot be run",
                    EnumKind::BuiltIn.describe(kind)
                )));
            }
        })
    }
}
