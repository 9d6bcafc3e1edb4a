//! Leaves, and the ops that compute on them.

use super::{Emitter, Leaf};
use crate::ir_text::{constant_of, predicate};
use crate::syntax::list;
use spirula_ir::llvm::names::{MASK, POSITION};
use spirula_ir::llvm::{self, Form};
use spirula_ir::{Attr, AttrKind, OpView, Signedness, Type, grow_stack};
use std::ops::Range;

impl Emitter<'_> {
    pub(super) fn type_text(&self, ty: Type, is_varying: bool) -> String {
        self.syntax.ty(if is_varying { self.context.vector_type(ty, self.lanes) } else { ty })
    }

    pub(super) fn typed(&self, leaf: &Leaf) -> String {
        format!("{} {}", self.type_text(leaf.ty, leaf.is_varying), leaf.text)
    }

    pub(super) fn argument(&self, leaf: &Leaf) -> (String, String) {
        (self.type_text(leaf.ty, leaf.is_varying), leaf.text.clone())
    }

    pub(super) fn width(&self, ty: Type) -> u32 {
        self.context.bit_width(ty).unwrap_or(32)
    }

    pub(super) fn int_type(&self, width: u32) -> Type {
        self.context.int_type(width, Signedness::Signless)
    }

    /// A constant of any scalar type, from its bits.
    pub(super) fn int(&self, ty: Type, bits: u64) -> Leaf {
        let bits = bits & (u64::MAX >> (64 - self.width(ty).min(64)));
        Leaf { text: self.syntax.scalar(ty, bits), ty, is_varying: false, constant: Some(bits) }
    }

    /// A constant that differs between lanes.
    pub(super) fn by_lane(&self, ty: Type, bits: impl Fn(u32) -> u64) -> Leaf {
        let text = format!("<{}>", list((0..self.lanes).map(|lane| self.typed(&self.int(ty, bits(lane))))));
        Leaf { text, ty, is_varying: true, constant: None }
    }

    pub(super) fn leaf(&mut self, ty: Type, is_varying: bool, instruction: &str) -> Leaf {
        Leaf { text: self.assign(instruction), ty, is_varying, constant: None }
    }

    /// A value of the type with this text in every lane.
    pub(super) fn splat(&mut self, ty: &str, value: &str) -> String {
        let vector = format!("<{} x {ty}>", self.lanes);
        let first = self.assign(&format!("insertelement {vector} poison, {ty} {value}, i32 0"));
        self.assign(&format!("shufflevector {vector} {first}, {vector} poison, <{} x i32> zeroinitializer", self.lanes))
    }

    pub(super) fn varying(&mut self, leaf: &Leaf) -> Leaf {
        match leaf.constant {
            _ if leaf.is_varying => leaf.clone(),
            Some(_) => {
                Leaf { text: format!("splat ({})", self.typed(leaf)), is_varying: true, constant: None, ty: leaf.ty }
            }
            None => Leaf {
                text: self.splat(&self.syntax.ty(leaf.ty), &leaf.text),
                is_varying: true,
                constant: None,
                ty: leaf.ty,
            },
        }
    }

    /// The leaves as vectors if any of them is one.
    fn alike(&mut self, leaves: &[&Leaf]) -> Vec<Leaf> {
        let is_varying = leaves.iter().any(|leaf| leaf.is_varying);
        leaves.iter().map(|&leaf| if is_varying { self.varying(leaf) } else { leaf.clone() }).collect()
    }

    fn infix(&mut self, name: &str, x: &Leaf, y: &Leaf, ty: Type) -> Leaf {
        let both = self.alike(&[x, y]);
        self.leaf(ty, both[0].is_varying, &format!("{name} {}, {}", self.typed(&both[0]), both[1].text))
    }

    pub(super) fn compare(&mut self, name: &str, x: &Leaf, y: &Leaf) -> Leaf {
        self.infix(name, x, y, Type::I1)
    }

    pub(super) fn compare_int(&mut self, name: &str, x: &Leaf, bits: u64) -> Leaf {
        self.compare(name, x, &self.int(x.ty, bits))
    }

    pub(super) fn with_int(&mut self, name: &str, x: &Leaf, bits: u64) -> Leaf {
        self.binary(name, x, &self.int(x.ty, bits))
    }

    /// Lanes that are not running compute too, so a division must not trap, nor a shift be poison, on any input.
    pub(super) fn binary(&mut self, name: &str, x: &Leaf, y: &Leaf) -> Leaf {
        let width = self.width(x.ty);
        let y = match (name, x.constant, y.constant) {
            ("add", Some(x_bits), Some(y_bits)) if width <= 64 => return self.int(x.ty, x_bits.wrapping_add(y_bits)),
            ("mul", Some(x_bits), Some(y_bits)) if width <= 64 => return self.int(x.ty, x_bits.wrapping_mul(y_bits)),
            ("add", _, Some(0)) | ("mul", _, Some(1)) => return x.clone(),
            ("shl" | "lshr" | "ashr", ..) => self.with_int("and", y, u64::from(width) - 1),
            ("udiv" | "urem" | "sdiv" | "srem", ..) => {
                let mut traps = self.compare_int("icmp eq", y, 0);
                if name.starts_with('s') {
                    let (is_least, is_minus_one) = (
                        self.compare_int("icmp eq", x, 1 << (width.min(64) - 1)),
                        self.compare_int("icmp eq", y, u64::MAX),
                    );
                    // A divisor that all lanes share stays a scalar if it is known to be harmless.
                    if y.constant.is_none_or(|bits| Some(bits) == self.int(y.ty, u64::MAX).constant) {
                        let overflows = self.binary("and", &is_least, &is_minus_one);
                        traps = self.binary("or", &traps, &overflows);
                    }
                }
                self.select(&traps, &self.int(y.ty, 1), y)
            }
            _ => y.clone(),
        };
        self.infix(name, x, &y, x.ty)
    }

    pub(super) fn select(&mut self, condition: &Leaf, x: &Leaf, y: &Leaf) -> Leaf {
        if let Some(known) = condition.constant {
            return if known == 0 { y.clone() } else { x.clone() };
        }
        let all = self.alike(&[x, y, condition]);
        self.leaf(
            x.ty,
            all[0].is_varying,
            &format!("select {}, {}, {}", self.typed(condition), self.typed(&all[0]), self.typed(&all[1])),
        )
    }

    pub(super) fn cast(&mut self, name: &str, x: &Leaf, ty: Type) -> Leaf {
        if x.ty == ty {
            return x.clone();
        }
        let cast =
            self.leaf(ty, x.is_varying, &format!("{name} {} to {}", self.typed(x), self.type_text(ty, x.is_varying)));
        if name.starts_with("fpto") {
            self.leaf(ty, x.is_varying, &format!("freeze {}", self.typed(&cast)))
        } else {
            cast
        }
    }

    /// An integer in another width. `extension` is how it grows.
    pub(super) fn resize(&mut self, extension: &str, x: &Leaf, ty: Type) -> Leaf {
        self.cast(if self.width(x.ty) > self.width(ty) { "trunc" } else { extension }, x, ty)
    }

    pub(super) fn intrinsic(&mut self, name: &str, operands: &[&Leaf]) -> Leaf {
        let operands = self.alike(operands);
        let (ty, is_varying) = (operands[0].ty, operands[0].is_varying);
        let suffix = |leaf: &Leaf| {
            format!(
                ".{}",
                self.syntax.suffix(if is_varying { self.context.vector_type(leaf.ty, self.lanes) } else { leaf.ty })
            )
        };
        let name = format!(
            "llvm.{name}{}",
            operands.iter().take(if name == "ldexp" { 2 } else { 1 }).map(suffix).collect::<String>()
        );
        let arguments: Vec<_> = operands.iter().map(|operand| self.argument(operand)).collect();
        Leaf {
            text: self.call_declared(&self.type_text(ty, is_varying), &name, &arguments),
            ty,
            is_varying,
            constant: None,
        }
    }

    /// A boolean's lanes as the bits of an `i32`.
    pub(super) fn bits(&mut self, flags: &Leaf) -> Leaf {
        let (flags, packed) = (self.varying(flags), self.int_type(self.lanes));
        let bits = self.leaf(packed, false, &format!("bitcast {} to i{}", self.typed(&flags), self.lanes));
        self.resize("zext", &bits, Type::I32)
    }

    pub(super) fn any(&mut self, flags: &Leaf) -> Leaf {
        let bits = self.bits(flags);
        self.compare_int("icmp ne", &bits, 0)
    }

    /// One lane's value. `lane` is a scalar.
    pub(super) fn lane(&mut self, x: &Leaf, lane: &Leaf) -> Leaf {
        if !x.is_varying {
            return x.clone();
        }
        let lane = self.with_int("and", lane, u64::from(self.lanes) - 1);
        self.leaf(x.ty, false, &format!("extractelement {}, {}", self.typed(x), self.typed(&lane)))
    }

    /// The type of each leaf of a type, and its offset in memory. A pointer is an offset and an object.
    pub(super) fn flatten(&self, ty: Type, offset: u64, leaves: &mut Vec<(Type, u64)>) {
        let layouts = self.layouts;
        match Form::of(self.context, ty) {
            Form::Int(_) | Form::Float(_) => leaves.push((ty, offset)),
            Form::Pointer(_) => leaves.extend([(Type::I32, offset), (Type::I32, offset.wrapping_add(4))]),
            _ if layouts.extent(self.context, ty).leaves == 0 => {}
            _ => (0..Form::of(self.context, ty).count()).for_each(|index| {
                let (element, at) = layouts.element(self.context, ty, index);
                grow_stack(|| self.flatten(element, offset.wrapping_add(at), leaves));
            }),
        }
    }

    pub(super) fn leaves_of(&self, ty: Type) -> Vec<(Type, u64)> {
        let mut leaves = Vec::new();
        self.flatten(ty, 0, &mut leaves);
        leaves
    }

    /// The leaves of the part of an aggregate at a path.
    pub(super) fn range(&self, mut ty: Type, path: &[i64]) -> Range<usize> {
        let (layouts, mut start) = (self.layouts, 0);
        let count = |ty: Type| layouts.extent(self.context, ty).leaves as usize;
        for index in path.iter().map(|&index| index as u64) {
            let element = |index: u64| layouts.element(self.context, ty, index).0;
            start += match Form::of(self.context, ty) {
                Form::Struct { .. } => (0..index).map(|before| count(element(before))).sum(),
                _ => index as usize * count(element(0)),
            };
            ty = element(index);
        }
        start..start + count(ty)
    }

    /// Appends the leaves of a constant. What is undefined becomes zero.
    pub(super) fn constant(&self, value: Option<Attr>, ty: Type, leaves: &mut Vec<Leaf>) {
        let (context, layouts) = (self.context, self.layouts);
        match value.map(|value| context.attr(value)) {
            Some(AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. }) => leaves.push(self.int(ty, bits)),
            Some(AttrKind::Dense { data, .. }) => {
                let all = context.dense_bits(ty, data).cycle().take(Form::of(context, ty).count() as usize);
                leaves.extend(all.map(|bits| self.int(context.scalar_of(ty), bits)));
            }
            Some(AttrKind::Array(items)) => {
                items.iter().zip(0..).for_each(|(&item, index)| {
                    grow_stack(|| self.constant(Some(item), layouts.element(context, ty, index).0, leaves))
                });
            }
            _ => leaves.extend(self.leaves_of(ty).into_iter().map(|(ty, _)| self.int(ty, 0))),
        }
    }

    /// The same bits as other leaves.
    pub(super) fn bitcast(&mut self, from: &[Leaf], to: &[(Type, u64)]) -> Vec<Leaf> {
        let (Some(first), Some(&(ty, _))) = (from.first(), to.first()) else { return Vec::new() };
        let (old, new) = (self.width(first.ty), self.width(ty));
        let ints: Vec<Leaf> = from.iter().map(|leaf| self.cast("bitcast", leaf, self.int_type(old))).collect();
        let mut parts = Vec::new();
        for group in ints.chunks((new / old).max(1) as usize) {
            if new >= old {
                let mut whole = self.cast("zext", &group[0], self.int_type(new));
                for (part, position) in group[1..].iter().zip(1..) {
                    let wide = self.cast("zext", part, whole.ty);
                    let moved = self.with_int("shl", &wide, position * u64::from(old));
                    whole = self.binary("or", &whole, &moved);
                }
                parts.push(whole);
            }
            for position in (0..u64::from(old / new)).filter(|_| new < old) {
                let moved = self.with_int("lshr", &group[0], position * u64::from(new));
                parts.push(self.cast("trunc", &moved, self.int_type(new)));
            }
        }
        parts.iter().map(|part| self.cast("bitcast", part, ty)).collect()
    }

    /// The leaves of an op that touches neither memory nor other lanes. `None` if its operands do not fit it.
    pub(super) fn compute(&mut self, op: &OpView<'_>, operands: &[Vec<Leaf>]) -> Option<Vec<Leaf>> {
        let (ty, name) = (op.result, op.kind.name().trim_start_matches("llvm."));
        let (shape, scalar) = (self.leaves_of(ty), self.context.scalar_of(ty));
        let integers = |name| Some(op.context.integers(op.attr(name)?)?.collect::<Vec<i64>>());
        let mut leaves = Vec::new();
        match (op.kind, operands) {
            (_, []) => self.constant(constant_of(op), ty, &mut leaves),
            (llvm::ExtractValue, [whole]) => {
                leaves = whole.get(self.range(op.operand_type(0), &integers(POSITION)?))?.to_vec()
            }
            (llvm::InsertValue, [whole, part]) => {
                leaves = whole.clone();
                leaves
                    .get_mut(self.range(ty, &integers(POSITION)?))
                    .filter(|range| range.len() == part.len())?
                    .clone_from_slice(part);
            }
            (llvm::ShuffleVector, [x, y]) => {
                let pick = |index: i64| x.iter().chain(y).nth(index as usize).unwrap_or(&x[0]).clone();
                leaves = integers(MASK)?.into_iter().map(pick).collect();
            }
            (llvm::ExtractElement, [vector, index]) => {
                let mut picked = vector.first()?.clone();
                for (component, position) in vector.iter().zip(0..).skip(1) {
                    let is_it = self.is_index(index.first()?, position);
                    picked = self.select(&is_it, component, &picked);
                }
                leaves.push(picked);
            }
            (llvm::InsertElement, [vector, element, index]) => {
                for (component, position) in vector.iter().zip(0..) {
                    let is_it = self.is_index(index.first()?, position);
                    leaves.push(self.select(&is_it, element.first()?, component));
                }
            }
            (llvm::Bitcast | llvm::PtrToInt | llvm::IntToPtr, [x]) => leaves = self.bitcast(x, &shape),
            (llvm::Select, [conditions, x, y]) => {
                leaves = conditions
                    .iter()
                    .cycle()
                    .zip(x.iter().zip(y))
                    .map(|(condition, (x, y))| self.select(condition, x, y))
                    .collect();
            }
            _ => {
                for position in 0..shape.len() {
                    let column: Vec<&Leaf> =
                        operands.iter().map(|operand| operand.get(position)).collect::<Option<_>>()?;
                    leaves.push(match (op.kind, &*column, predicate(op)) {
                        _ if let Some(intrinsic) = name.strip_prefix("intr.") => self.intrinsic(intrinsic, &column),
                        (_, [x, y], Some(predicate)) => self.compare(&format!("{name} {predicate}"), x, y),
                        (_, [x, y], _) => self.binary(name, x, y),
                        (llvm::FNeg, [x], _) => self.leaf(scalar, x.is_varying, &format!("fneg {}", self.typed(x))),
                        _ => self.cast(name, column[0], scalar),
                    });
                }
            }
        }
        Some(leaves)
    }

    fn is_index(&mut self, index: &Leaf, position: u64) -> Leaf {
        match index.constant {
            Some(known) => self.int(Type::I1, (known == position).into()),
            None => self.compare_int("icmp eq", index, position),
        }
    }
}
