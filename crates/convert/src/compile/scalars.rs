//! Arithmetic on scalars, of any width, with the types that the target has.
//!
//! An integer that the target lacks lives in a wider one, with zeros above its own bits. A 16-bit float that it lacks
//! lives in an `f32`, which is rounded after each op.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use crate::patterns::casts::extend_within;
use smallvec::smallvec;
use spirula_analysis::constants::lanes::{self, ones};
use spirula_ir::arith::attributes::{FASTMATH, PREDICATE, ROUNDING_MODE};
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::grammar::capability;
use spirula_ir::{
    Attr, Dialect, Enumeration, FloatKind, NamedAttr, OpKind, OpView, Type, TypeKind, Value, arith, index, math, names,
    op,
};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::predicate;

/// The op of `arith` that an op of `index` is at a known width.
fn as_arith(kind: OpKind) -> OpKind {
    match kind {
        index::Add => arith::AddI,
        index::Sub => arith::SubI,
        index::Mul => arith::MulI,
        index::DivS => arith::DivSI,
        index::DivU => arith::DivUI,
        index::CeilDivS => arith::CeilDivSI,
        index::CeilDivU => arith::CeilDivUI,
        index::FloorDivS => arith::FloorDivSI,
        index::RemS => arith::RemSI,
        index::RemU => arith::RemUI,
        index::And => arith::AndI,
        index::Or => arith::OrI,
        index::XOr => arith::XOrI,
        index::Shl => arith::ShLI,
        index::ShrS => arith::ShRSI,
        index::ShrU => arith::ShRUI,
        index::MaxS => arith::MaxSI,
        index::MaxU => arith::MaxUI,
        index::MinS => arith::MinSI,
        index::MinU => arith::MinUI,
        index::Cmp => arith::CmpI,
        index::CastS => arith::IndexCast,
        index::CastU => arith::IndexCastUI,
        _ => kind,
    }
}

impl<'a> Lowering<'a, '_> {
    /// The width of a scalar of the source.
    pub fn width(&self, scalar: Type) -> u32 {
        self.context.bit_width(scalar).unwrap_or(32)
    }

    /// The type that the target computes a scalar in.
    pub fn native(&mut self, scalar: Type) -> Rewritten<Type> {
        let ty = match self.context[scalar] {
            TypeKind::Int { width: 1, .. } => Type::I1,
            TypeKind::Int { width: 8, .. } if self.has(capability::Int8) => Type::I8,
            TypeKind::Int { width: 16, .. } if self.has(capability::Int16) => Type::I16,
            TypeKind::Index | TypeKind::Int { width: 2..=32, .. } => Type::I32,
            TypeKind::Int { width: 33..=64, .. } if self.has(capability::Int64) => Type::I64,
            TypeKind::Int { width: 33..=64, .. } => {
                return refuse("{} needs the capability Int64, which the target lacks", &[scalar]);
            }
            TypeKind::Float(FloatKind::F16) if self.has(capability::Float16) => Type::F16,
            TypeKind::Float(FloatKind::F16 | FloatKind::BF16 | FloatKind::F32) => Type::F32,
            TypeKind::Float(FloatKind::F64) if self.has(capability::Float64) => Type::F64,
            TypeKind::Float(FloatKind::F64) => {
                return refuse("{} needs the capability Float64, which the target lacks", &[scalar]);
            }
            _ => return refuse("spirula does not compute with {}", &[scalar]),
        };
        Ok(ty)
    }

    /// The constant with these bits of a scalar of the source.
    pub fn number(&mut self, scalar: Type, bits: u64) -> Rewritten<Value> {
        let ty = self.native(scalar)?;
        if scalar == Type::INDEX && !(i64::from(i32::MIN)..=u32::MAX.into()).contains(&(bits as i64)) {
            return refuse(format!("the index {} does not fit into 32 bits", bits as i64), &[]);
        }
        Ok(match lanes::to_float(self.context, scalar, bits).filter(|_| ty != scalar) {
            Some(value) => self.float(ty, value),
            None => self.int(ty, bits as i64),
        })
    }

    /// The bits of each scalar in a constant of this type.
    pub fn constant_bits(&self, value: Option<Attr>, count: usize) -> Rewritten<Vec<u64>> {
        let bits = value.map(|value| crate::patterns::constants::elements_of(self.context, value)).unwrap_or_default();
        match bits.len() {
            1 => Ok(vec![bits[0]; count]),
            found if found == count => Ok(bits.to_vec()),
            _ => refuse("the elements of its value are not at hand", &[]),
        }
    }

    pub fn lower_constant(&mut self, op: &OpView<'a>) -> Rewritten<Parts> {
        let (scalar, count) = self.lanes_of(op.result)?;
        self.constant_bits(op.attr(names::VALUE), count)?.into_iter().map(|bits| self.number(scalar, bits)).collect()
    }

    /// A scalar in a type of at least 32 bits, all of which count.
    pub fn widened(&mut self, value: Value, scalar: Type, is_signed: bool) -> Value {
        let (ty, width) = (self.value_type(value), self.width(scalar));
        match ty {
            Type::I1 => {
                let (set, zero) = (self.index(if is_signed { -1 } else { 1 }), self.index(0));
                self.select(value, set, zero)
            }
            Type::F16 => self.cast(op::FConvert, value, Type::F32),
            Type::I8 | Type::I16 => self.cast(if is_signed { op::SConvert } else { op::UConvert }, value, Type::I32),
            Type::I32 | Type::I64 if is_signed && width < self.width(ty) => extend_within(self, value, width, true),
            _ => value,
        }
    }

    /// The scalar that a value of any width wraps or rounds to.
    pub fn narrowed(&mut self, value: Value, scalar: Type) -> Rewritten<Value> {
        let (ty, from) = (self.native(scalar)?, self.value_type(value));
        if is_float(self.context, scalar) {
            let value = self.cast(op::FConvert, value, ty);
            return Ok(if ty == scalar { value } else { self.rounded(value, scalar) });
        } else if ty == Type::I1 && from != ty {
            let (bit, zero) = (extend_within(self, value, 1, false), self.int(from, 0));
            return Ok(self.test(op::INotEqual, &[bit, zero]));
        }
        let value = self.cast(op::UConvert, value, ty);
        Ok(if self.width(scalar) < self.width(ty) {
            extend_within(self, value, self.width(scalar), false)
        } else {
            value
        })
    }

    /// Rounds an `f32` to the nearest `f16` or `bf16`, and leaves it an `f32`.
    fn rounded(&mut self, value: Value, scalar: Type) -> Value {
        let dropped = if scalar == Type::BF16 { 16 } else { 13 };
        let [rounded] = self.calculate([value], |[x]| {
            let bits = x.bits();
            let odd = bits.shifted_right(dropped).masked(1);
            let near = bits.plus(odd).plus(bits.integer((1 << (dropped - 1)) - 1)).masked(-1 << dropped).as_float();
            if scalar == Type::BF16 {
                return [x.is_nan().choose(x.like(f64::NAN), near)];
            }
            let tiny = (x * 2f64.powi(24)).apply(op::GLRoundEven) * 2f64.powi(-24);
            let finite = x.abs().is_below(2f64.powi(-14)).choose(tiny, near);
            [x.abs().is_below(65520.0).choose(finite, x * f64::INFINITY)]
        });
        rounded
    }

    /// The bits of a scalar, in an integer of at least 32 bits.
    pub fn bits_of(&mut self, value: Value, scalar: Type) -> Value {
        let value = self.widened(value, scalar, false);
        match scalar {
            Type::F16 => {
                let zero = self.float(Type::F32, 0.0);
                let pair =
                    self.out.build(op::CompositeConstruct, &[value, zero], self.context.vector_type(Type::F32, 2));
                self.out.build(op::GLPackHalf2x16, &[pair], Type::I32)
            }
            Type::BF16 => self.calculate([value], |[x]| [x.bits().shifted_right(16)])[0],
            Type::F32 => self.cast(op::Bitcast, value, Type::I32),
            Type::F64 => self.cast(op::Bitcast, value, Type::I64),
            _ => value,
        }
    }

    /// The scalar whose bits are the lowest of an integer of at least 32 bits.
    pub fn with_bits(&mut self, bits: Value, scalar: Type) -> Rewritten<Value> {
        let ty = self.native(scalar)?;
        Ok(match scalar {
            Type::F16 => {
                let pair = self.out.build(op::GLUnpackHalf2x16, &[bits], self.context.vector_type(Type::F32, 2));
                let value = self.extract(pair, 0);
                self.cast(op::FConvert, value, ty)
            }
            Type::BF16 => {
                let half = self.index(16);
                let raised = self.apply(op::ShiftLeftLogical, &[bits, half]);
                self.cast(op::Bitcast, raised, ty)
            }
            Type::F32 | Type::F64 => self.cast(op::Bitcast, bits, ty),
            _ => self.narrowed(bits, scalar)?,
        })
    }

    pub fn lower_elementwise(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        if op.kind == index::SizeOf {
            return Ok(vec![smallvec![self.index(32)]]);
        }
        let ((from, count), (to, _), kind) =
            (self.lanes_of(op.operand_type(0))?, self.lanes_of(op.result)?, as_arith(op.kind));
        let is_kept = |entry: &&NamedAttr| [FASTMATH, PREDICATE].contains(&entry.name);
        let mut attrs: Vec<_> = op.body.attrs(op.id).iter().filter(is_kept).copied().collect();
        if op.kind == index::Cmp {
            attrs.extend(
                predicate(op)
                    .map(|number| NamedAttr::new(PREDICATE, Attr::case(Enumeration::IntegerPredicate, number))),
            );
        }
        let rounding = op.case(ROUNDING_MODE, Enumeration::Rounding);
        if rounding.is_some_and(|mode| mode != 0 || from != Type::F32) {
            return refuse("of the rounding modes, only to_nearest_even from f32 is compiled", &[]);
        }
        let mut results = vec![Parts::new(); op.body.results(op.id).len()];
        for lane in 0..count {
            let mut operands: Parts = op.operands.iter().map(|&operand| self.frame.values[operand][lane]).collect();
            let values: Parts = match kind {
                arith::AddUIExtended | arith::MulSIExtended | arith::MulUIExtended => {
                    self.extended(kind, operands[0], operands[1], from)?
                }
                math::SinCos => {
                    smallvec![self.math(math::Sin, &operands, from)?, self.math(math::Cos, &operands, from)?]
                }
                math::FPowI => {
                    operands[1] = self.widened(operands[1], self.context.scalar_of(op.operand_type(1)), true);
                    smallvec![self.math(kind, &operands, from)?]
                }
                _ if kind.dialect() == Dialect::Math => smallvec![self.math(kind, &operands, from)?],
                arith::TruncF if rounding.is_some() => {
                    let (rounded, ty) = (self.rounded(operands[0], to), self.native(to)?);
                    smallvec![self.cast(op::FConvert, rounded, ty)]
                }
                _ if operands.len() == 1 && kind != arith::NegF => {
                    smallvec![self.convert_scalar(kind, operands[0], from, to)?]
                }
                _ => smallvec![self.compute(kind, &attrs, &operands, from)?],
            };
            results.iter_mut().zip(values).for_each(|(parts, value)| parts.push(value));
            self.spend(0)?;
        }
        Ok(results)
    }

    /// An op of `arith` whose operands have one type, which is that of its result unless it compares them.
    pub fn compute(&mut self, kind: OpKind, attrs: &[NamedAttr], operands: &[Value], scalar: Type) -> Rewritten<Value> {
        let number = NamedAttr::find(attrs, PREDICATE)
            .and_then(|it| it.as_case(Enumeration::IntegerPredicate).or(it.as_case(Enumeration::FloatPredicate)));
        let is_logical =
            matches!(kind, arith::AndI | arith::OrI | arith::XOrI) || kind == arith::CmpI && number < Some(2);
        let is_signed = match kind {
            arith::CmpF if matches!(number, Some(0 | 15)) => return Ok(self.int(Type::I1, (number == Some(15)).into())),
            arith::ScalingExtF | arith::ScalingTruncF => return Err(Refusal::NoPattern),
            arith::CmpI => matches!(number, Some(2..=5)),
            _ => matches!(
                kind,
                arith::DivSI
                    | arith::RemSI
                    | arith::CeilDivSI
                    | arith::FloorDivSI
                    | arith::MaxSI
                    | arith::MinSI
                    | arith::ShRSI
            ),
        };
        let is_native = self.native(scalar).is_ok_and(|ty| self.width(ty) == self.width(scalar))
            && (scalar != Type::I1 || is_logical);
        let operands: Parts =
            operands.iter().map(|&it| if is_native { it } else { self.widened(it, scalar, is_signed) }).collect();
        if matches!(kind, arith::CmpI | arith::CmpF) {
            return Ok(self.out.build_with(kind, &operands, attrs, Type::I1));
        }
        let value = if kind == arith::RemSI {
            // The pattern gets the sign wrong for the most negative dividend, as MLIR does.
            let quotient = self.apply(op::SDiv, &operands);
            let multiple = self.apply(op::IMul, &[quotient, operands[1]]);
            self.apply(op::ISub, &[operands[0], multiple])
        } else {
            self.out.build_with(kind, &operands, attrs, self.out.type_of(operands[0]))
        };
        if is_native || is_logical { Ok(value) } else { self.narrowed(value, scalar) }
    }

    pub fn convert_scalar(&mut self, kind: OpKind, value: Value, from: Type, to: Type) -> Rewritten<Value> {
        let ty = self.native(to)?;
        let wide = match ty {
            Type::I64 | Type::F64 => ty,
            _ if is_float(self.context, ty) => Type::F32,
            _ => Type::I32,
        };
        let (instruction, is_signed) = match kind {
            arith::Bitcast if self.value_type(value) == from && ty == to => {
                return Ok(self.cast(op::Bitcast, value, ty));
            }
            arith::Bitcast => {
                let bits = self.bits_of(value, from);
                return self.with_bits(bits, to);
            }
            arith::TruncI | arith::TruncF => return self.narrowed(value, to),
            arith::ExtF => return Ok(self.cast(op::FConvert, value, ty)),
            arith::ExtSI | arith::IndexCast => (op::SConvert, true),
            arith::ExtUI | arith::IndexCastUI => (op::UConvert, false),
            arith::SIToFP => (op::ConvertSToF, true),
            arith::UIToFP => (op::ConvertUToF, false),
            arith::FPToSI => (op::ConvertFToS, true),
            arith::FPToUI => (op::ConvertFToU, false),
            _ => return Err(Refusal::NoPattern),
        };
        let value = self.widened(value, from, is_signed);
        let value = self.cast(instruction, value, wide);
        self.narrowed(value, to)
    }

    /// The sums and products with two results.
    fn extended(&mut self, kind: OpKind, x: Value, y: Value, scalar: Type) -> Rewritten<Parts> {
        let width = self.width(scalar);
        if kind == arith::AddUIExtended {
            let sum = self.compute(arith::AddI, &[], &[x, y], scalar)?;
            let compared = [sum, x].map(|value| self.widened(value, scalar, false));
            return Ok(smallvec![sum, self.test(op::ULessThan, &compared)]);
        }
        let operands = [x, y].map(|value| self.widened(value, scalar, kind == arith::MulSIExtended));
        let ty = self.value_type(operands[0]);
        let product = self.out.create(spirula_ir::NewOp::new(kind).operands(&operands).results(&[ty, ty]));
        let mut halves: Parts = self.out.body.results(product).collect();
        if width < self.width(ty) {
            let [down, up] = [width, self.width(ty) - width].map(|amount| self.int(ty, amount.into()));
            let pieces = [
                self.apply(op::ShiftRightLogical, &[halves[0], down]),
                self.apply(op::ShiftLeftLogical, &[halves[1], up]),
            ];
            halves[1] = self.apply(op::BitwiseOr, &pieces);
        }
        halves.into_iter().map(|half| self.narrowed(half, scalar)).collect()
    }

    /// The mask of a scalar's bits, as a constant of 32 bits.
    pub fn mask(&mut self, width: u32) -> Value {
        self.index(ones(width) as i64)
    }
}
