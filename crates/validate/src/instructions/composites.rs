//! The rules for building composites, taking them apart, copying them and choosing among them.

use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::Set;
use spirula_ir::grammar::capability;
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    pub(super) fn check_composite_instruction(&self, inst: Inst<'_>) {
        let Some(ty) = inst.result_type() else { return };
        let first = self.type_id(operand(inst, 0));
        match inst.opcode {
            Select => return self.check_select(inst),
            CopyObject => return self.require(self.def(ty).opcode != TypeVoid, inst, "its result cannot be void"),
            CompositeConstruct => self.check_construct(inst),
            CompositeExtract => self.check_part(inst, first, operands_from(inst, 1), "its result", inst.words[1]),
            CompositeInsert => self.check_part(inst, ty, operands_from(inst, 2), "its object", operand(inst, 0)),
            VectorExtractDynamic => self.require(self.is_scalar(ty), inst, "its result must be a scalar"),
            VectorShuffle => {
                let (picks, [left, right]) =
                    (operands_from(inst, 2), [0, 1].map(|at| self.numbers_of(operand(inst, at)).count));
                let is_whole = self.numbers(ty).may_count(picks.len() as u32);
                require!(
                    self,
                    is_whole,
                    inst,
                    "it picks {} components, but its result is {}",
                    picks.len(),
                    self.type_name(ty)
                );
                let total = left.zip(right).map_or(u32::MAX, |(left, right)| left.saturating_add(right));
                if let Some(pick) = picks.iter().find(|&&pick| pick != u32::MAX && pick >= total) {
                    self.fail(inst, format!("it picks component {pick}, but its vectors have only {total}"));
                }
            }
            Transpose => {
                let (from, to) = (self.numbers(first), self.numbers(ty));
                let is_turned = from.count == Some(to.columns) && to.count == Some(from.columns);
                require!(
                    self,
                    is_turned,
                    inst,
                    "{} is not the transpose of {}",
                    self.type_name(ty),
                    self.type_name(first)
                );
            }
            CopyLogical => {
                self.require(ty != first, inst, "its result must have another type than its operand; use OpCopyObject");
                let agree = self.match_logically(ty, first);
                require!(
                    self,
                    agree,
                    inst,
                    "{} and {} must differ only in decorations",
                    self.type_name(ty),
                    self.type_name(first)
                );
            }
            _ => {}
        }
        self.require(
            !self.holds(ty, Holds::STORED_ONLY),
            inst,
            "using 8-bit or 16-bit numbers here needs Int8, Int16 or Float16",
        );
    }

    fn check_select(&self, inst: Inst<'_>) {
        let (ty, result, condition) =
            (self.def(inst.words[0]), self.numbers(inst.words[0]), self.numbers_of(operand(inst, 0)));
        match ty.opcode {
            TypeBool | TypeInt | TypeFloat | TypeVector | TypeVectorIdEXT => {}
            TypeArray | TypeMatrix | TypeStruct => {
                self.require(self.is_since(4), inst, "choosing among composites needs SPIR-V 1.4")
            }
            TypeImage | TypeSampler | TypeSampledImage => {
                self.require(
                    self.has(capability::BindlessTextureNV),
                    inst,
                    "it cannot choose among images or samplers",
                );
            }
            _ => require!(
                self,
                is_pointer(ty),
                inst,
                "it cannot choose among values of {}",
                self.type_name(inst.words[0])
            ),
        }
        let fits = match condition.is_vector() {
            true => result.is_vector() && condition.count.is_none_or(|count| result.may_count(count)),
            false => !result.is_vector() || self.is_since(4),
        };
        self.require(
            fits,
            inst,
            "its condition must have as many components as its result, or since SPIR-V 1.4 be a scalar",
        );
    }

    fn check_construct(&self, inst: Inst<'_>) {
        let (id, parts) = (inst.words[0], inst.operands());
        let ty = self.def(id);
        let (given, wanted) = match ty.opcode {
            TypeVector | TypeVectorIdEXT => {
                let result = self.numbers(id);
                self.require(
                    parts.len() > 1 || ty.opcode != TypeVector,
                    inst,
                    "a vector needs at least two constituents",
                );
                let mut total = Some(0u64);
                for part in parts.iter().map(|&part| self.numbers_of(part)) {
                    let fits = part.component == result.component && (part.is_vector() || part.form == part.scalar);
                    require!(
                        self,
                        fits,
                        inst,
                        "each constituent must be {} or a vector of that",
                        self.type_name(result.component)
                    );
                    total = total.zip(part.count).map(|(total, count)| total + u64::from(count));
                }
                (total, result.count.map(u64::from))
            }
            TypeMatrix | TypeArray | TypeStruct | TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => {
                for (&part, position) in parts.iter().zip(0..) {
                    let wanted = operand(ty, if ty.opcode == TypeStruct { position } else { 0 });
                    if wanted != 0 && self.type_id(part) != wanted {
                        self.require_type(inst, &format!("constituent {position}"), part, wanted);
                    }
                }
                let is_continued = self.index.is_continued(ty);
                let count = if self.numbers(id).is_cooperative_matrix() { Some(1) } else { self.part_count(ty) };
                (Some(parts.len() as u64), count.filter(|_| !is_continued))
            }
            _ => return self.fail(inst, format!("its result must be a composite, but is {}", self.type_name(id))),
        };
        if let Some((given, wanted)) = given.zip(wanted).filter(|(given, wanted)| given != wanted) {
            self.fail(inst, format!("its constituents give {given} parts, but {} has {wanted}", self.type_name(id)));
        }
    }

    /// How many parts a composite type has, if that is fixed.
    fn part_count(&self, ty: Inst<'_>) -> Option<u64> {
        match ty.opcode {
            TypeVector | TypeMatrix => Some(operand(ty, 1).into()),
            TypeArray | TypeVectorIdEXT => self.integer(operand(ty, 1)),
            TypeStruct => Some(ty.operands().len() as u64),
            _ => None,
        }
    }

    /// Requires that a value has the type that indices lead to in a composite.
    fn check_part(&self, inst: Inst<'_>, mut reached: u32, indices: &[u32], what: &str, value: u32) {
        self.require(!indices.is_empty(), inst, "it must have an index");
        for &index in indices {
            let ty = self.def(reached);
            let Some(part) = self.part_of(ty, index.into()) else {
                return require!(
                    self,
                    ty.opcode == TypeStruct && self.index.is_continued(ty),
                    inst,
                    "{} has no part {index}",
                    self.type_name(reached)
                );
            };
            let is_inside = self.part_count(ty).is_none_or(|count| u64::from(index) < count);
            require!(self, is_inside, inst, "{} has no part {index}", self.type_name(reached));
            reached = part;
        }
        self.require_type(inst, what, value, reached);
    }

    /// The type of a part of a composite type. Only a struct looks at the index.
    pub(super) fn part_of(&self, ty: Inst<'_>, index: u64) -> Option<u32> {
        match ty.opcode {
            TypeStruct => ty.operands().get(usize::try_from(index).ok()?).copied(),
            TypeVector | TypeVectorIdEXT | TypeMatrix | TypeArray | TypeRuntimeArray => Some(operand(ty, 0)),
            TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV | TypeNodePayloadArrayAMDX => Some(operand(ty, 0)),
            _ => None,
        }
    }

    /// Whether two types are the same but for the ids and decorations of their arrays and structs.
    fn match_logically(&self, one: u32, other: u32) -> bool {
        let matched = &mut *self.logical_matches.borrow_mut();
        let root = (one, other);
        if let Some(&known) = matched.get(&root) {
            return known;
        }
        matched.insert(root, false);
        let (mut pending, mut seen) = (vec![root], Set::default());
        while let Some(pair) = pending.pop() {
            if pair.0 == pair.1 || matched.get(&pair) == Some(&true) || !seen.insert(pair) {
                continue;
            }
            let (one, other) = (self.def(pair.0), self.def(pair.1));
            match (one.opcode, other.opcode, one.operands(), other.operands()) {
                (TypeArray, TypeArray, &[element, length], &[its_element, its_length]) if length == its_length => {
                    pending.push((element, its_element));
                }
                (TypeStruct, TypeStruct, members, its) if members.len() == its.len() => {
                    pending.extend(members.iter().copied().zip(its.iter().copied()));
                }
                _ => return false,
            }
        }
        matched.extend(seen.into_iter().map(|pair| (pair, true)));
        true
    }
}
