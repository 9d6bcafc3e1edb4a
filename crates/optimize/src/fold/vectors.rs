//! Builds a vector in the fewest ops.
//!
//! Front ends take vectors apart and put them together again, with extracts, inserts, shuffles and constructs. Here each
//! component is traced to where it was computed, and one op is made that gathers them all, if there is one.

use super::composites::{Path, STEPS, literals};
use super::{Folder, Lane};
use crate::function::Values;
use smallvec::SmallVec;
use spirula_analysis::constants::lanes::Lanes;
use spirula_ir::{OpKind, TypeClass, Value, op};

impl Lane {
    fn component(self) -> Option<(Value, u32)> {
        match self {
            Self::Of { vector, index, .. } => Some((vector, index)),
            _ => None,
        }
    }

    fn bits(self) -> Option<u64> {
        match self {
            Self::Bits(bits) => Some(bits),
            _ => None,
        }
    }
}

impl Folder<'_, '_> {
    fn width(&self, value: Value) -> u32 {
        self.function.context.element_count(self.function.type_of(value)).unwrap_or(1) as u32
    }

    pub(super) fn lane(&self, mut value: Value, mut index: u32) -> Lane {
        let (function, mut scalar) = (&*self.function, None);
        let is_vector = |value: Value| function.context.class_of(function.type_of(value)).contains(TypeClass::VECTOR);
        for _ in 0..STEPS {
            let Some((maker, kind)) = function.definition(value) else { break };
            let list = || literals(function, maker).unwrap_or_default();
            (value, index) = match (kind, &function.operands(maker)[..]) {
                (op::Undef, _) => return Lane::Bits(0),
                (op::Constant, _) => match function.lanes(value) {
                    Some(lanes) => return Lane::Bits(lanes[index as usize % lanes.len()]),
                    None => break,
                },
                (op::CompositeExtract, &[whole])
                    if is_vector(whole)
                        && let [at] = list()[..] =>
                {
                    scalar = Some(value);
                    (whole, at)
                }
                (op::CompositeInsert, &[part, whole]) if let [at] = list()[..] => {
                    if at == index {
                        (part, 0)
                    } else {
                        (whole, index)
                    }
                }
                (op::VectorShuffle, &[x, y]) => match list().get(index as usize) {
                    Some(&u32::MAX) => return Lane::Bits(0),
                    Some(&at) => at.checked_sub(self.width(x)).map_or((x, at), |at| (y, at)),
                    None => break,
                },
                (op::CompositeConstruct, parts) => {
                    let mut all = parts.iter().flat_map(|&part| (0..self.width(part)).map(move |at| (part, at)));
                    let Some(found) = all.nth(index as usize) else { break };
                    found
                }
                _ => break,
            };
        }
        if is_vector(value) { Lane::Of { vector: value, index, scalar } } else { Lane::Scalar(value) }
    }

    pub(super) fn rebuild_vector(&mut self) -> Option<Value> {
        let result = self.function.result(self.op);
        let lanes: SmallVec<[Lane; 4]> = (0..self.width(result)).map(|index| self.lane(result, index)).collect();
        if lanes.iter().any(|lane| lane.component().is_some_and(|(vector, _)| vector == result)) {
            return None;
        }
        if let Some(bits) = lanes.iter().map(|lane| lane.bits()).collect::<Option<Lanes>>() {
            return Some(self.function.make_lanes(&bits, self.ty));
        }
        let in_place =
            |(at, lane): (u32, &Lane)| lane.component().filter(|it| it.1 == at).and_then(|it| self.exactly(it.0));
        let base = (0..).zip(&lanes).find_map(in_place);
        let others: Path =
            (0..).zip(&lanes).filter(|&it| base.is_none() || in_place(it) != base).map(|it| it.0).collect();
        if others.is_empty() {
            return base;
        }
        // A construct of values that were computed as they are is as short as anything.
        let is_moved = |part: &Value| {
            let kind = self.function.definition(*part).map(|it| it.1);
            matches!(
                kind,
                Some(op::CompositeExtract | op::CompositeConstruct | op::CompositeInsert | op::VectorShuffle)
            )
        };
        if self.kind == op::CompositeConstruct && !self.function.operands(self.op).iter().any(is_moved) {
            return None;
        }
        if let Some(parts) = self.parts(&lanes, false) {
            return self.replace_with(op::CompositeConstruct, &parts, &[]);
        }
        if let (Some(base), &[at]) = (base, &others[..])
            && lanes[at as usize].component().is_none()
        {
            let scalar = self.scalar(lanes[at as usize])?;
            return self.replace_with(op::CompositeInsert, &[scalar, base], &[at]);
        }
        if let Some((sources, components)) = self.shuffle(&lanes) {
            return self.replace_with(op::VectorShuffle, &sources, &components);
        }
        let parts = self.parts(&lanes, true)?;
        self.replace_with(op::CompositeConstruct, &parts, &[])
    }

    /// A new op, unless the one being folded is just that.
    fn replace_with(&mut self, kind: OpKind, operands: &[Value], list: &[u32]) -> Option<Value> {
        let is_same = kind == self.kind
            && self.function.operands(self.op)[..] == *operands
            && literals(self.function, self.op).unwrap_or_default()[..] == *list;
        match () {
            _ if is_same => None,
            _ if list.is_empty() => self.build(kind, operands),
            _ => Some(self.function.build_indexed(self.op, kind, operands, list, self.ty)),
        }
    }

    fn scalar(&mut self, lane: Lane) -> Option<Value> {
        match lane {
            Lane::Bits(bits) => Some(self.function.make_lanes(&[bits], self.function.context.scalar_of(self.ty))),
            Lane::Scalar(scalar) => Some(scalar),
            Lane::Of { scalar, .. } => scalar,
        }
    }

    /// The operands of a construct: whole vectors and scalars. With `keeps_extracts`, extracts that are there already
    /// count as scalars, and three of one vector become a shuffle.
    fn parts(&mut self, mut lanes: &[Lane], keeps_extracts: bool) -> Option<Values> {
        let has_extracts = |lanes: &[Lane]| lanes.iter().all(|lane| matches!(lane, Lane::Of { scalar: Some(_), .. }));
        let mut runs: SmallVec<[(&[Lane], Option<Value>); 4]> = SmallVec::new();
        while let Some(first) = lanes.first() {
            let vector = first.component().map(|it| it.0);
            let same = lanes.iter().map_while(|lane| lane.component().filter(|it| Some(it.0) == vector)).map(|it| it.1);
            let whole =
                vector.filter(|&vector| same.clone().take(self.width(vector) as usize).eq(0..self.width(vector)));
            let length = match whole {
                Some(vector) => self.width(vector) as usize,
                None if vector.is_none() => 1,
                None if !keeps_extracts => return None,
                None if same.count() == 3 && has_extracts(&lanes[..3]) => 3,
                None => has_extracts(&lanes[..1]).then_some(1)?,
            };
            runs.push((&lanes[..length], whole));
            lanes = &lanes[length..];
        }
        let part = |(run, whole): (&[Lane], Option<Value>)| match run {
            _ if whole.is_some() => whole,
            [lane] => self.scalar(*lane),
            _ => {
                let ((sources, components), context) = (self.shuffle(run)?, self.function.context);
                let ty = context.vector_type(context.scalar_of(self.ty), run.len() as u32);
                Some(self.function.build_indexed(self.op, op::VectorShuffle, &sources, &components, ty))
            }
        };
        runs.into_iter().map(part).collect()
    }

    /// The operands and components of a shuffle. Constants make up a vector of their own.
    fn shuffle(&mut self, lanes: &[Lane]) -> Option<([Value; 2], Path)> {
        let mut vectors = lanes.iter().filter_map(|lane| lane.component()).map(|it| it.0);
        let first = vectors.next()?;
        let second = vectors.clone().find(|&vector| vector != first);
        let has_constants = lanes.iter().any(|lane| lane.bits().is_some());
        let fits = vectors.all(|vector| vector == first || Some(vector) == second)
            && !lanes.iter().any(|lane| matches!(lane, Lane::Scalar(_)))
            && !(has_constants && second.is_some());
        fits.then_some(())?;
        // Where the result takes nothing from it, it repeats a component that is taken, so that it is often a splat.
        let filler = lanes.iter().find_map(|lane| lane.bits());
        let constants = filler.map(|filler| {
            let bits: Lanes = lanes.iter().map(|lane| lane.bits().unwrap_or(filler)).collect();
            self.function.make_lanes(&bits, self.ty)
        });
        let component = |(at, lane): (u32, &Lane)| match lane.component() {
            Some((vector, index)) if vector == first => index,
            Some((_, index)) => self.width(first) + index,
            None => self.width(first) + at,
        };
        Some(([first, constants.or(second).unwrap_or(first)], (0..).zip(lanes).map(component).collect()))
    }
}
