//! The ops of subgroups and workgroups, made from a few exchanges between lanes.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::math::Math;
use crate::lanes::*;
use smallvec::smallvec;
use spirula_analysis::constants::scalar::ones;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, group_operation, memory_semantics, scope};
use spirula_ir::op;

/// What an arithmetic op of a group applies, and a number that this leaves unchanged. `None` is for any other op.
fn reduction_of(code: u16) -> Option<(Function, f64)> {
    let core = Function::Core;
    Some(match code {
        GroupNonUniformIAdd | GroupIAdd => (core(op::IAdd), 0.0),
        GroupNonUniformFAdd | GroupFAdd => (core(op::FAdd), 0.0),
        GroupNonUniformIMul | GroupIMulKHR => (core(op::IMul), 1.0),
        GroupNonUniformFMul | GroupFMulKHR => (core(op::FMul), 1.0),
        GroupNonUniformSMin | GroupSMin => (Function::SMin, 0.0),
        GroupNonUniformSMax | GroupSMax => (Function::SMax, 0.0),
        GroupNonUniformUMin | GroupUMin => (Function::UMin, -1.0),
        GroupNonUniformUMax | GroupUMax => (Function::UMax, 0.0),
        GroupNonUniformFMin | GroupFMin => (Function::Math(Math::Min), f64::INFINITY),
        GroupNonUniformFMax | GroupFMax => (Function::Math(Math::Max), f64::NEG_INFINITY),
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd | GroupBitwiseAndKHR | GroupLogicalAndKHR => {
            (core(op::BitwiseAnd), -1.0)
        }
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr | GroupBitwiseOrKHR | GroupLogicalOrKHR => {
            (core(op::BitwiseOr), 0.0)
        }
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor | GroupBitwiseXorKHR | GroupLogicalXorKHR => {
            (core(op::BitwiseXor), 0.0)
        }
        _ => return None,
    })
}

impl Lowering<'_> {
    fn exchange(&mut self, exchange: Exchange, span: u32, inputs: &[Leaf]) -> Leaf {
        self.build.emit(Kind::Exchange(exchange, span), inputs, &[inputs[0].ty])[0]
    }

    fn vote(&mut self, kind: spirula_ir::OpKind, span: u32, condition: Leaf) -> Leaves {
        smallvec![self.exchange(Exchange::Reduce(Operation::new(Function::Core(kind), BOOL, BOOL)), span, &[condition])]
    }

    pub fn shuffle(&mut self, span: u32, leaves: &[Leaf], lane: Leaf) -> Leaves {
        let lane = self.build.narrow_index(lane);
        leaves.iter().map(|&leaf| self.exchange(Exchange::Shuffle, span, &[leaf, lane])).collect()
    }

    /// The lanes of the scope that is the first operand.
    fn span(&self, call: &Call) -> Result<u32> {
        match self.number(call, 0)? {
            scope::Subgroup => Ok(self.build.program.subgroup_size),
            scope::Workgroup => Ok(self.build.program.invocations()),
            other => {
                self.refuse(format_args!("'{}' in the scope {}", call.op.kind.name(), EnumKind::Scope.describe(other)))
            }
        }
    }

    fn cluster(&self, call: &Call, index: usize, span: u32) -> Result<u32> {
        match self.number_or(call, index, span)? {
            size if size.is_power_of_two() && size <= span => Ok(size),
            size => self.refuse(format_args!("a cluster of {size} in a subgroup of {span}")),
        }
    }

    fn reduce(&mut self, call: &Call, function: Function, neutral: f64) -> Result<Leaves> {
        let (span, values) = (self.span(call)?, self.leaves(call, 2)?);
        let (operation, neutral) =
            (self.build.operation(function, values[0].ty, values[0].ty), self.build.like(values[0], neutral));
        let neutral = match function {
            Function::SMin => ones(neutral.width()) >> 1,
            Function::SMax => 1 << (neutral.width() - 1),
            _ => self.build.known(neutral).unwrap_or(0),
        };
        let (exchange, span) = match self.number(call, 1)? {
            group_operation::Reduce => (Exchange::Reduce(operation), span),
            group_operation::InclusiveScan => (Exchange::Inclusive(operation), span),
            group_operation::ExclusiveScan => (Exchange::Exclusive(operation, neutral), span),
            group_operation::ClusteredReduce => (Exchange::Reduce(operation), self.cluster(call, 3, span)?),
            other => {
                return self.refuse(format_args!("the group operation {}", EnumKind::GroupOperation.describe(other)));
            }
        };
        self.build.has_unknown |= !operation.is_known();
        Ok(values.iter().map(|&value| self.exchange(exchange, span, &[value])).collect())
    }

    /// The ops that read the four words of a ballot.
    fn ballot_op(&mut self, call: &Call, code: u16) -> Result<Leaf> {
        let (size, lane) = (self.build.word(self.build.program.subgroup_size), self.subgroup_lane());
        let is_count = code == GroupNonUniformBallotBitCount;
        let bound = match if is_count { self.number(call, 1)? } else { group_operation::Reduce } {
            group_operation::InclusiveScan => self.build.with(op::IAdd, lane, 1),
            group_operation::ExclusiveScan => lane,
            _ => size,
        };
        let mut words: [Leaf; 4] = self.exactly(call, 1 + usize::from(is_count))?;
        for (word, index) in words.iter_mut().zip(0..) {
            let mask = self.lanes_below(bound, index);
            *word = self.build.binary(op::BitwiseAnd, *word, mask);
        }
        let index = if code == GroupNonUniformBallotBitExtract { self.scalar(call, 2)? } else { lane };
        let (to, build) = (self.component(call.op.result)?, &mut self.build);
        let result = match code {
            GroupNonUniformBallotBitCount => {
                let counts = words.map(|word| build.call(Function::BitCount, &[word]));
                build.fold(op::IAdd, &counts)
            }
            GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
                (0..4u32).fold(build.word(u32::MAX), |other, step| {
                    let is_lowest = code == GroupNonUniformBallotFindLSB;
                    let index = if is_lowest { 3 - step } else { step };
                    let word = words[index as usize];
                    let zeros =
                        build.call(if is_lowest { Function::TrailingZeros } else { Function::LeadingZeros }, &[word]);
                    let bit = build.with(op::BitwiseXor, zeros, 32 * index + if is_lowest { 0 } else { 31 });
                    let is_empty = build.compare_with(op::IEqual, word, 0);
                    build.select(is_empty, other, bit)
                })
            }
            _ => {
                let index = build.narrow_index(index);
                let which = build.with(op::ShiftRightLogical, index, 5);
                let word = build.pick(which, &words);
                build.binary(op::ShiftRightLogical, word, index)
            }
        };
        Ok(build.convert(result, to, false))
    }

    /// The lane that an op reads from.
    fn source_lane(&mut self, call: &Call, code: u16) -> Result<Leaf> {
        let (lane, given) = (self.subgroup_lane(), self.leaves(call, 2)?);
        let first = self.build.narrow_index(given[0]);
        let within = |this: &mut Self, size: u32, position: Leaf| {
            let (start, position) = (
                this.build.with(op::BitwiseAnd, lane, !(size - 1)),
                this.build.with(op::BitwiseAnd, position, size - 1),
            );
            this.build.binary(op::BitwiseOr, start, position)
        };
        Ok(match code {
            GroupNonUniformShuffleXor => self.build.binary(op::BitwiseXor, lane, first),
            GroupNonUniformShuffleUp => self.build.binary(op::ISub, lane, first),
            GroupNonUniformShuffleDown => self.build.binary(op::IAdd, lane, first),
            GroupNonUniformQuadBroadcast => within(self, 4, first),
            GroupNonUniformQuadSwap => self.build.with(op::BitwiseXor, lane, self.number(call, 2)?.min(2) + 1),
            GroupNonUniformRotateKHR => {
                let (size, moved) =
                    (self.cluster(call, 3, self.span(call)?)?, self.build.binary(op::IAdd, lane, first));
                within(self, size, moved)
            }
            _ => given.iter().zip(self.build.program.workgroup_size).rev().fold(
                self.build.word(0),
                |outer, (&id, size)| {
                    let (scaled, id) = (self.build.with(op::IMul, outer, size), self.build.narrow_index(id));
                    self.build.binary(op::IAdd, scaled, id)
                },
            ),
        })
    }

    /// The invocations of the workgroup share the elements among them.
    fn async_copy(&mut self, call: &Call) -> Result<Leaves> {
        let (bytes, stride, one) =
            (self.extent(Stored::new(self.pointee(call, 1)?))?.bytes, self.scalar(call, 4)?, self.build.word(1));
        let is_to_local = self
            .context
            .pointee(self.operand(call, 1)?.ty)
            .is_some_and(|(_, storage)| storage == spirula_ir::grammar::storage_class::Workgroup);
        let [to, from] = if is_to_local { [one, stride] } else { [stride, one] };
        if self.number(call, 0)? != scope::Workgroup || !(1..=128).contains(&bytes) {
            return Err(self.malformed(call));
        }
        let items = [
            self.build.input(Input::LocalIndex),
            self.build.word(self.build.program.invocations()),
            self.scalar(call, 3)?,
        ];
        self.copy_loop([(self.pointer(call, 1)?, to), (self.pointer(call, 2)?, from)], bytes as u32, items);
        self.zeros(call.op.result)
    }

    pub fn group_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        if let Some((function, neutral)) = reduction_of(code) {
            return self.reduce(call, function, neutral);
        }
        // The ops of the older extensions, and the votes of quads, have no scope.
        let (first, span) = match code {
            SubgroupBallotKHR
            | SubgroupFirstInvocationKHR
            | SubgroupAllKHR
            | SubgroupAnyKHR
            | SubgroupAllEqualKHR
            | SubgroupReadInvocationKHR => (0, self.build.program.subgroup_size),
            GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => (0, 4),
            GroupAsyncCopy..=GroupBroadcast
            | GroupNonUniformElect..=GroupNonUniformQuadSwap
            | GroupNonUniformRotateKHR => (1, self.span(call)?),
            _ => return self.refuse_op(call),
        };
        if code >= GroupNonUniformElect && first == 1 && self.number(call, 0)? != scope::Subgroup {
            return self.refuse(format_args!("'{}' in the scope Workgroup", call.op.kind.name()));
        }
        Ok(match code {
            GroupAsyncCopy => self.async_copy(call)?,
            GroupWaitEvents => {
                let semantics = memory_semantics::AcquireRelease
                    | memory_semantics::WorkgroupMemory
                    | memory_semantics::CrossWorkgroupMemory;
                let scope = self.number(call, 0)?;
                self.build.emit(Kind::Barrier(Some(scope), Ordering { scope, semantics }), &[], &[])
            }
            GroupNonUniformElect => {
                let lane = self.subgroup_lane();
                let elected = self.exchange(Exchange::First, span, &[lane]);
                smallvec![self.build.compare(op::IEqual, lane, elected)]
            }
            GroupAll | GroupNonUniformAll | SubgroupAllKHR | GroupNonUniformQuadAllKHR => {
                self.vote(op::LogicalAnd, span, self.scalar(call, first)?)
            }
            GroupAny | GroupNonUniformAny | SubgroupAnyKHR | GroupNonUniformQuadAnyKHR => {
                self.vote(op::LogicalOr, span, self.scalar(call, first)?)
            }
            GroupNonUniformAllEqual | SubgroupAllEqualKHR => {
                let mut same = Leaves::new();
                for &leaf in self.leaves(call, first)? {
                    let other = self.exchange(Exchange::First, span, &[leaf]);
                    same.push(self.build.compare(
                        if matches!(leaf.ty, Scalar::Int(_)) { op::IEqual } else { op::FOrdEqual },
                        leaf,
                        other,
                    ));
                }
                let all = self.build.fold(op::LogicalAnd, &same);
                self.vote(op::LogicalAnd, span, all)
            }
            GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR => {
                self.leaves(call, first)?.iter().map(|&leaf| self.exchange(Exchange::First, span, &[leaf])).collect()
            }
            GroupNonUniformBallot | SubgroupBallotKHR => {
                let condition = self.scalar(call, first)?;
                self.build.emit(Kind::Exchange(Exchange::Ballot, span), &[condition], &[I32; 4])
            }
            GroupNonUniformInverseBallot..=GroupNonUniformBallotFindMSB => smallvec![self.ballot_op(call, code)?],
            SubgroupReadInvocationKHR => self.shuffle(span, self.leaves(call, 0)?, self.scalar(call, 1)?),
            GroupBroadcast
            | GroupNonUniformBroadcast
            | GroupNonUniformShuffle..=GroupNonUniformShuffleDown
            | GroupNonUniformQuadBroadcast
            | GroupNonUniformQuadSwap
            | GroupNonUniformRotateKHR => {
                let lane = self.source_lane(call, code)?;
                self.shuffle(span, self.leaves(call, 1)?, lane)
            }
            _ => return self.refuse_op(call),
        })
    }
}
