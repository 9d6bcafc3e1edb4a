//! Barriers and subgroup operations. A subgroup is the lanes of one vector.

use super::{Emitter, Leaf};
use crate::lower::Result;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Instruction, group_operation, scope};
use spirula_ir::{FloatKind, Type, TypeKind};

/// The op that combines two lanes, and whether it is an intrinsic.
fn combiner(opcode: u16) -> Option<(&'static str, bool)> {
    Some(match opcode {
        GroupNonUniformIAdd => ("add", false),
        GroupNonUniformFAdd => ("fadd", false),
        GroupNonUniformIMul => ("mul", false),
        GroupNonUniformFMul => ("fmul", false),
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => ("and", false),
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => ("or", false),
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => ("xor", false),
        GroupNonUniformSMin => ("smin", true),
        GroupNonUniformUMin => ("umin", true),
        GroupNonUniformFMin => ("minnum", true),
        GroupNonUniformSMax => ("smax", true),
        GroupNonUniformUMax => ("umax", true),
        GroupNonUniformFMax => ("maxnum", true),
        _ => return None,
    })
}

impl Emitter<'_> {
    /// The value that a combiner leaves any other unchanged by.
    fn identity(&self, combiner: &str, ty: Type) -> Leaf {
        let sign = 1 << (self.width(ty).min(64) - 1);
        let (one, infinity) = match self.context[ty] {
            TypeKind::Float(FloatKind::F16) => (0x3C00, 0x7C00),
            TypeKind::Float(FloatKind::BF16) => (0x3F80, 0x7F80),
            TypeKind::Float(FloatKind::F32) => (1f32.to_bits().into(), f32::INFINITY.to_bits().into()),
            TypeKind::Float(_) => (1f64.to_bits(), f64::INFINITY.to_bits()),
            _ => (1, 0),
        };
        let bits = match combiner {
            "mul" | "fmul" => one,
            "and" | "umin" => u64::MAX,
            "smin" => sign - 1,
            "smax" => sign,
            "minnum" => infinity,
            "maxnum" => sign | infinity,
            _ => 0,
        };
        self.int(ty, bits)
    }

    /// Each lane takes the value of the lane that `source` names, or `other` if it names none.
    fn permute(&mut self, x: &Leaf, other: &Leaf, source: impl Fn(u32) -> Option<u32>) -> Leaf {
        let (x, other, indices) = (
            self.varying(x),
            self.varying(other),
            self.by_lane(Type::I32, |lane| source(lane).unwrap_or(self.lanes).into()),
        );
        self.leaf(
            x.ty,
            true,
            &format!("shufflevector {}, {}, {}", self.typed(&x), self.typed(&other), self.typed(&indices)),
        )
    }

    /// The same, for sources that are known only at run time.
    fn shuffle(&mut self, x: &Leaf, sources: &Leaf) -> Leaf {
        if !sources.is_varying || !x.is_varying {
            return self.lane(x, sources);
        }
        (0..self.lanes).fold(x.clone(), |shuffled, lane| {
            let source = self.lane(sources, &self.int(Type::I32, lane.into()));
            let taken = self.lane(x, &source);
            self.leaf(
                x.ty,
                true,
                &format!("insertelement {}, {}, i32 {lane}", self.typed(&shuffled), self.typed(&taken)),
            )
        })
    }

    fn combine_lanes(&mut self, (name, is_intrinsic): (&str, bool), operation: u32, cluster: u32, x: &Leaf) -> Leaf {
        let identity = self.identity(name, x.ty);
        let mut total = self.select(&self.mask.clone(), x, &identity);
        let is_scan = operation == group_operation::InclusiveScan || operation == group_operation::ExclusiveScan;
        if operation == group_operation::ExclusiveScan {
            total = self.permute(&total, &identity, |lane| lane.checked_sub(1));
        }
        for distance in (0..cluster.clamp(1, self.lanes).ilog2()).map(|step| 1 << step) {
            let other = self.permute(&total, &identity, |lane| {
                if is_scan { lane.checked_sub(distance) } else { Some(lane ^ distance) }
            });
            total =
                if is_intrinsic { self.intrinsic(name, &[&total, &other]) } else { self.binary(name, &total, &other) };
        }
        total
    }

    /// The index of the lowest or the highest bit.
    fn find_bit(&mut self, bits: &Leaf, is_highest: bool) -> Leaf {
        let bits = if is_highest { self.intrinsic("bitreverse", &[bits]) } else { bits.clone() };
        let (below, inverse) = (self.with_int("sub", &bits, 1), self.with_int("xor", &bits, u64::MAX));
        let zeros = self.binary("and", &below, &inverse);
        let count = self.intrinsic("ctpop", &[&zeros]);
        if is_highest { self.with_int("xor", &count, 31) } else { count }
    }

    fn first_lane(&mut self) -> Leaf {
        let running = self.bits(&self.mask.clone());
        self.find_bit(&running, false)
    }

    /// Whether a condition is `wanted` in any running lane.
    fn any_running(&mut self, condition: &Leaf, wanted: bool) -> Leaf {
        let holds = self.with_int("xor", condition, (!wanted).into());
        let lanes = self.binary("and", &holds, &self.mask.clone());
        self.any(&lanes)
    }

    /// The lane that each lane reads from, for the operations that move values.
    fn sources(&mut self, opcode: u16, operands: &[Vec<Leaf>]) -> Option<Leaf> {
        let own = self.lane_index();
        let Some(given) = operands.first().and_then(|leaves| leaves.first()) else {
            return matches!(opcode, GroupNonUniformBroadcastFirst).then(|| self.first_lane());
        };
        let given = self.resize("zext", given, Type::I32);
        let within = |emitter: &mut Self, size: u64, index: &Leaf| {
            let (start, inner) = (emitter.with_int("and", &own, !(size - 1)), emitter.with_int("and", index, size - 1));
            emitter.binary("or", &start, &inner)
        };
        Some(match opcode {
            GroupNonUniformBroadcast | GroupNonUniformShuffle => given,
            GroupNonUniformShuffleXor => self.binary("xor", &own, &given),
            GroupNonUniformShuffleUp => self.binary("sub", &own, &given),
            GroupNonUniformShuffleDown => self.binary("add", &own, &given),
            GroupNonUniformQuadBroadcast => within(self, 4, &given),
            GroupNonUniformQuadSwap => {
                let distance = self.with_int("add", &given, 1);
                self.binary("xor", &own, &distance)
            }
            GroupNonUniformRotateKHR => {
                let (moved, cluster) =
                    (self.binary("add", &own, &given), operands.get(1).and_then(|size| size.first()?.constant));
                within(self, cluster.unwrap_or(self.lanes.into()).max(1), &moved)
            }
            _ => return None,
        })
    }

    /// `operands` are those after the scope.
    fn subgroup(&mut self, opcode: u16, operands: &[Vec<Leaf>]) -> Option<Vec<Leaf>> {
        let first = |position: usize| operands.get(position)?.first();
        let in_range = |emitter: &mut Self, bits: &Leaf| emitter.with_int("and", bits, (1 << emitter.lanes) - 1);
        let scalar = match opcode {
            _ if let Some(combiner) = combiner(opcode) => {
                let operation =
                    first(0)?.constant.filter(|&operation| operation <= group_operation::ClusteredReduce.into())?
                        as u32;
                let cluster = first(2).map_or(Some(self.lanes.into()), |size| size.constant)? as u32;
                return Some(
                    operands.get(1)?.iter().map(|x| self.combine_lanes(combiner, operation, cluster, x)).collect(),
                );
            }
            GroupNonUniformElect => {
                let first = self.first_lane();
                self.compare("icmp eq", &self.lane_index(), &first)
            }
            GroupNonUniformAny => self.any_running(first(0)?, true),
            GroupNonUniformAll | GroupNonUniformAllEqual => {
                let (leader, mut fails) = (self.first_lane(), self.int(Type::I1, 0));
                for x in operands.first()? {
                    let wanted =
                        if opcode == GroupNonUniformAll { self.int(Type::I1, 1) } else { self.lane(x, &leader) };
                    let is_equal = self.compare(
                        if matches!(self.context[x.ty], TypeKind::Float(_)) { "fcmp oeq" } else { "icmp eq" },
                        x,
                        &wanted,
                    );
                    let differs = self.any_running(&is_equal, false);
                    fails = self.binary("or", &fails, &differs);
                }
                self.with_int("xor", &fails, 1)
            }
            GroupNonUniformBallot => {
                let votes = self.binary("and", first(0)?, &self.mask.clone());
                let bits = self.bits(&votes);
                return Some(self.ballot(bits));
            }
            GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => {
                let index = first(1).map_or(self.lane_index(), |index| index.clone());
                let index = self.resize("zext", &index, Type::I32);
                let moved = self.binary("lshr", first(0)?, &index);
                self.cast("trunc", &moved, Type::I1)
            }
            GroupNonUniformBallotBitCount => {
                let (operation, lanes) = (first(0)?.constant? as u32, self.lanes);
                let counted = self.by_lane(Type::I32, |lane| match operation {
                    group_operation::InclusiveScan => (2 << lane) - 1,
                    group_operation::ExclusiveScan => (1 << lane) - 1,
                    _ => (1 << lanes) - 1,
                });
                let bits = self.binary("and", first(1)?, &counted);
                self.intrinsic("ctpop", &[&bits])
            }
            GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
                let bits = in_range(self, first(0)?);
                self.find_bit(&bits, opcode == GroupNonUniformBallotFindMSB)
            }
            _ => {
                let sources = self.sources(opcode, operands.get(1..)?)?;
                return Some(operands[0].iter().map(|x| self.shuffle(x, &sources)).collect());
            }
        };
        Some(vec![scalar])
    }

    pub(super) fn group(&mut self, opcode: u16, operands: &[Vec<Leaf>], ty: Option<Type>) -> Result<Vec<Leaf>> {
        let scope_at = |position: usize| {
            operands.get(position).and_then(|leaves| leaves.first()?.constant).map(|scope| scope as u32)
        };
        if matches!(opcode, ControlBarrier | MemoryBarrier) {
            // A workgroup runs on one thread, so only a wider scope needs a fence.
            if !matches!(
                scope_at(usize::from(opcode == ControlBarrier)),
                Some(scope::Workgroup | scope::Subgroup | scope::Invocation)
            ) {
                self.line("fence seq_cst");
            }
            if opcode == ControlBarrier
                && scope_at(0) != Some(scope::Subgroup)
                && self.workgroup_size.iter().product::<u32>() > self.lanes
            {
                self.suspend(false);
            }
            return Ok(Vec::new());
        }
        let leaves =
            (scope_at(0) == Some(scope::Subgroup)).then(|| self.subgroup(opcode, &operands[1..])).flatten().zip(ty);
        let name = Instruction::core(opcode).map_or("", Instruction::name);
        let (leaves, ty) = leaves.ok_or_else(|| {
            self.error(format!("Op{name} cannot be run; the GroupNonUniform operations on a subgroup can"))
        })?;
        Ok(leaves.iter().map(|leaf| self.resize("zext", leaf, self.context.scalar_of(ty))).collect())
    }
}
