//! The built-in variables, in terms of a lane's local id and its workgroup's id.

use super::builder::{Leaf, Leaves};
use super::state::Lowering;
use crate::Result;
use crate::lanes::{Function, I32, Input, Scalar};
use spirula_ir::grammar::{EnumKind, built_in::*};
use spirula_ir::{Type, op};

impl Lowering<'_> {
    pub fn subgroup_lane(&mut self) -> Leaf {
        let index = self.build.input(Input::LocalIndex);
        self.build.with(op::BitwiseAnd, index, self.build.program.subgroup_size - 1)
    }

    /// One of the four words of the mask of the lanes below a bound.
    pub fn lanes_below(&mut self, bound: Leaf, word: u32) -> Leaf {
        let build = &mut self.build;
        let (count, zero) = (build.with(op::ISub, bound, 32 * word), build.word(0));
        let (count, one) = (build.call(Function::SMax, &[count, zero]), build.word(1));
        let bit = build.binary(op::ShiftLeftLogical, one, count);
        let (some, is_all) = (build.with(op::ISub, bit, 1), build.compare_with(op::UGreaterThan, count, 31));
        build.select_number(is_all, -1.0, some)
    }

    fn lane_mask(&mut self, kind: u32, word: u32) -> Leaf {
        let (lane, zero, size) =
            (self.subgroup_lane(), self.build.word(0), self.build.word(self.build.program.subgroup_size));
        let next = self.build.with(op::IAdd, lane, 1);
        let (from, to) = match kind {
            SubgroupEqMask => (lane, next),
            SubgroupGeMask => (lane, size),
            SubgroupGtMask => (next, size),
            SubgroupLeMask => (zero, next),
            _ => (zero, lane),
        };
        let (from, to) = (self.lanes_below(from, word), self.lanes_below(to, word));
        self.build.binary(op::BitwiseXor, from, to)
    }

    fn local_id(&mut self, axis: usize, ty: Scalar) -> Leaf {
        let is_flat = self.build.program.workgroup_size[axis] == 1;
        let id = if is_flat { self.build.word(0) } else { self.build.input(Input::LocalId(axis)) };
        self.build.convert(id, ty, false)
    }

    fn group_id(&mut self, axis: usize, ty: Scalar) -> Leaf {
        let id = self.build.input(Input::GroupId(axis));
        self.build.convert(id, ty, false)
    }

    fn global_id(&mut self, axis: usize, ty: Scalar) -> Leaf {
        let (group, local) = (self.group_id(axis, ty), self.local_id(axis, ty));
        let first = self.build.with(op::IMul, group, self.build.program.workgroup_size[axis]);
        self.build.binary(op::IAdd, first, local)
    }

    fn built_in_component(&mut self, kind: u32, axis: usize, ty: Scalar) -> Result<Leaf> {
        let (program, groups) = (&self.build.program, self.groups);
        let (size, lanes, invocations) = (program.workgroup_size, program.subgroup_size, program.invocations());
        let extent = |axis: usize| u64::from(size[axis]) * u64::from(groups[axis]);
        let index = self.build.input(Input::LocalIndex);
        let leaf = match (kind, axis) {
            (LocalInvocationId, 0..3) => self.local_id(axis, ty),
            (WorkgroupId, 0..3) => self.group_id(axis, ty),
            (GlobalInvocationId, 0..3) => self.global_id(axis, ty),
            (NumWorkgroups, 0..3) => self.build.word(groups[axis]),
            (WorkgroupSize | EnqueuedWorkgroupSize, 0..3) => self.build.word(size[axis]),
            (GlobalSize, 0..3) => self.build.constant(ty, extent(axis)),
            (GlobalOffset | DeviceIndex, _) => self.build.word(0),
            (WorkDim, _) => self.build.word(self.request.dimensions()),
            (LocalInvocationIndex, _) => index,
            (GlobalLinearId, _) => (0..3).rev().fold(self.build.constant(ty, 0), |outer, axis| {
                let (id, extent) = (self.global_id(axis, ty), self.build.constant(ty, extent(axis)));
                let scaled = self.build.binary(op::IMul, outer, extent);
                self.build.binary(op::IAdd, scaled, id)
            }),
            // In OpenCL, the last subgroup tells that it is short.
            (SubgroupSize, _) if self.is_kernel => {
                let is_last = self.build.compare_with(op::UGreaterThanEqual, index, invocations / lanes * lanes);
                let full = self.build.word(lanes);
                self.build.select_number(is_last, (invocations % lanes).into(), full)
            }
            (SubgroupSize | SubgroupMaxSize, _) => self.build.word(lanes),
            (NumSubgroups | NumEnqueuedSubgroups, _) => self.build.word(invocations.div_ceil(lanes)),
            (SubgroupId, _) => self.build.with(op::ShiftRightLogical, index, lanes.ilog2()),
            (SubgroupLocalInvocationId, _) => self.subgroup_lane(),
            (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) if ty == I32 => {
                self.lane_mask(kind, axis as u32)
            }
            _ => return self.refuse(format_args!("the built-in {}", EnumKind::BuiltIn.describe(kind))),
        };
        Ok(self.build.convert(leaf, ty, false))
    }

    /// It is computed before the entry point, since any function may use it.
    pub fn built_in(&mut self, kind: u32, ty: Type) -> Result<Leaves> {
        let types = self.leaf_types(ty)?.into_iter().enumerate();
        self.in_prologue(|this| types.map(|(axis, scalar)| this.built_in_component(kind, axis, scalar)).collect())
    }
}
