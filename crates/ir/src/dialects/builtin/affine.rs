//! Affine maps, such as `(d0, d1)[s0] -> (d0 * 4 + s0, d1)`.
//!
//! An expression is an attribute, so equal expressions have equal handles. It is simplified while it is built, as far as
//! MLIR does that: constants are folded and move to the right, and so do symbols. The same text so prints alike in both.

use crate::{Attr, AttrKind, Context, Record, Type, grow_stack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// What an expression is. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    Constant(i64),
    Dimension(u32),
    Symbol(u32),
    Binary(Operator, Attr, Attr),
}

#[derive(Clone, Copy, Debug)]
pub struct AffineMap<'a> {
    pub dimensions: u32,
    pub symbols: u32,
    pub results: &'a [Attr],
}

impl Operator {
    pub const ALL: [Self; 5] = [Self::Add, Self::Mul, Self::Mod, Self::FloorDiv, Self::CeilDiv];

    pub const fn spelling(self) -> &'static str {
        ["+", "*", "mod", "floordiv", "ceildiv"][self as usize]
    }

    /// `None` on overflow, and for a divisor that the operator does not take.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let is_inexact = || left.checked_rem(right).is_some_and(|rest| rest != 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Mul => left.checked_mul(right),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::FloorDiv => Some(left.checked_div(right)? - i64::from(is_inexact() && (left < 0) != (right < 0))),
            Self::CeilDiv => Some(left.checked_div(right)? + i64::from(is_inexact() && (left < 0) == (right < 0))),
        }
    }
}

impl AffineMap<'_> {
    /// The dimension that each result is, or `None` for a result that is the constant 0. `None` as a whole if a result is
    /// anything else, if a dimension comes twice, or if the map has symbols.
    pub fn projection(&self, context: &Context) -> Option<Vec<Option<usize>>> {
        let mut is_seen = vec![false; self.dimensions as usize];
        let pick = |&result: &Attr| match context.expr(result) {
            Expr::Dimension(number) if !std::mem::replace(&mut is_seen[number as usize], true) => {
                Some(Some(number as usize))
            }
            Expr::Constant(0) => Some(None),
            _ => None,
        };
        self.results.iter().map(pick).collect::<Option<_>>().filter(|_| self.symbols == 0)
    }

    /// Whether the results are the last dimensions, in order.
    pub fn is_minor_identity(&self, context: &Context) -> bool {
        let Some(first) = self.dimensions.checked_sub(self.results.len() as u32) else { return false };
        self.results.iter().zip(first..).all(|(&result, number)| context.expr(result) == Expr::Dimension(number))
    }

    pub fn is_identity(&self, context: &Context) -> bool {
        self.symbols == 0 && self.results.len() == self.dimensions as usize && self.is_minor_identity(context)
    }
}

impl Context {
    pub fn affine_map(&self, attr: Attr) -> Option<AffineMap<'_>> {
        let &[dimensions, symbols, results] = self.fields(attr, Record::AffineMap)? else { return None };
        Some(AffineMap {
            dimensions: dimensions?.as_u32()?,
            symbols: symbols?.as_u32()?,
            results: self.items(results?)?,
        })
    }

    pub fn affine_map_attr(&self, AffineMap { dimensions, symbols, results }: AffineMap<'_>) -> Attr {
        self.record(Record::AffineMap, &[Attr::i32(dimensions), Attr::i32(symbols), self.array(results)].map(Some))
    }

    /// The map from `dimensions` dimensions to the last `results` of them.
    pub fn minor_identity_map(&self, dimensions: usize, results: usize) -> Attr {
        let kept = (dimensions.saturating_sub(results)..dimensions)
            .map(|number| self.expr_attr(Expr::Dimension(number as u32)));
        self.affine_map_attr(AffineMap {
            dimensions: dimensions as u32,
            symbols: 0,
            results: &kept.collect::<Vec<_>>(),
        })
    }

    /// What a result of an affine map, or a part of one, is.
    pub fn expr(&self, attr: Attr) -> Expr {
        match self.attr(attr) {
            AttrKind::Int { ty: Type::I32, bits } => Expr::Dimension(bits as u32),
            AttrKind::Int { ty: Type::INDEX, bits } => Expr::Symbol(bits as u32),
            AttrKind::Record(_, &[Some(operator), Some(left), Some(right), _]) => {
                Expr::Binary(Operator::ALL[operator.as_u32().unwrap_or(0) as usize], left, right)
            }
            _ => Expr::Constant(self.int_value(attr).unwrap_or(0)),
        }
    }

    /// The expression, simplified.
    pub fn expr_attr(&self, expr: Expr) -> Attr {
        match expr {
            Expr::Constant(value) => self.scalar(Type::I64, value as u64),
            Expr::Dimension(number) => Attr::i32(number),
            Expr::Symbol(number) => self.scalar(Type::INDEX, number.into()),
            Expr::Binary(operator, left, right) => grow_stack(|| Simplifier(self).binary(operator, left, right)),
        }
    }

    /// Whether an expression holds no dimension.
    pub fn is_symbolic(&self, expr: Attr) -> bool {
        match self.attr(expr) {
            AttrKind::Record(_, fields) => fields[3].is_some(),
            kind => !matches!(kind, AttrKind::Int { ty: Type::I32, .. }),
        }
    }
}

#[derive(Clone, Copy)]
struct Simplifier<'a>(&'a Context);

impl Simplifier<'_> {
    fn number(self, value: i64) -> Attr {
        self.0.expr_attr(Expr::Constant(value))
    }

    fn constant(self, expr: Attr) -> Option<i64> {
        if let Expr::Constant(value) = self.0.expr(expr) { Some(value) } else { None }
    }

    fn parts(self, operator: Operator, expr: Attr) -> Option<(Attr, Attr)> {
        match self.0.expr(expr) {
            Expr::Binary(found, left, right) if found == operator => Some((left, right)),
            _ => None,
        }
    }

    /// The two sides of an operation whose right side is a constant.
    fn with_constant(self, operator: Operator, expr: Attr) -> Option<(Attr, i64)> {
        self.parts(operator, expr).and_then(|(left, right)| Some((left, self.constant(right)?)))
    }

    fn build(self, operator: Operator, left: Attr, right: Attr) -> Attr {
        self.0.expr_attr(Expr::Binary(operator, left, right))
    }

    /// A number that is known to divide the expression.
    fn divisor(self, expr: Attr) -> u64 {
        let of = |part| grow_stack(|| self.divisor(part));
        match self.0.expr(expr) {
            Expr::Constant(value) => value.unsigned_abs(),
            Expr::Binary(Operator::Mul, left, right) => of(left).checked_mul(of(right)).unwrap_or(1),
            Expr::Binary(Operator::Add | Operator::Mod, left, right) => {
                let (mut larger, mut smaller) = (of(left), of(right));
                while smaller != 0 {
                    (larger, smaller) = (smaller, larger % smaller);
                }
                larger
            }
            Expr::Binary(_, left, right) => match self.constant(right).map(i64::unsigned_abs).zip(Some(of(left))) {
                Some((by @ 1.., known)) if known % by == 0 => known / by,
                _ => 1,
            },
            _ => 1,
        }
    }

    fn binary(self, operator: Operator, left: Attr, right: Attr) -> Attr {
        let is_symbolic = |expr| self.0.is_symbolic(expr);
        let simpler = match (self.constant(left), self.constant(right), operator) {
            (Some(left), Some(right), _) => operator.apply(left, right).map(|value| self.number(value)),
            (_, _, Operator::Add | Operator::Mul) if self.belongs_right(left, right) => {
                Some(self.build(operator, right, left))
            }
            (.., Operator::Add) => self.sum(left, right),
            (.., Operator::Mul) => self.product(left, right),
            (_, Some(divisor), Operator::Mod) if divisor > 0 => self.remainder(left, divisor),
            (_, Some(divisor), Operator::FloorDiv | Operator::CeilDiv) if divisor != 0 => {
                self.quotient(operator, left, divisor)
            }
            _ => None,
        };
        let symbolic = (is_symbolic(left) && is_symbolic(right)).then_some(Attr::UNIT);
        simpler.unwrap_or_else(|| {
            self.0.record(Record::AffineExpr, &[Some(Attr::i32(operator as u32)), Some(left), Some(right), symbolic])
        })
    }

    /// Whether the first side of a sum or a product should be the second.
    fn belongs_right(self, left: Attr, right: Attr) -> bool {
        match (self.0.expr(left), self.0.expr(right)) {
            (Expr::Constant(_), _) => true,
            (Expr::Dimension(first), Expr::Dimension(second)) | (Expr::Symbol(first), Expr::Symbol(second)) => {
                first > second
            }
            _ => self.0.is_symbolic(left) && !self.0.is_symbolic(right),
        }
    }

    /// The rules that sums and products share: constants meet, and move outwards.
    fn gather_constants(self, operator: Operator, left: Attr, right: Attr) -> Option<Attr> {
        let (inner, own) = self.with_constant(operator, left)?;
        Some(match self.constant(right) {
            Some(other) => self.build(operator, inner, self.number(operator.apply(own, other)?)),
            None => self.build(operator, self.build(operator, inner, right), self.number(own)),
        })
    }

    fn sum(self, left: Attr, right: Attr) -> Option<Attr> {
        if self.constant(right) == Some(0) {
            return Some(left);
        }
        let scaled = |expr| self.with_constant(Operator::Mul, expr).unwrap_or((expr, 1));
        let ((left_term, left_factor), (right_term, right_factor)) = (scaled(left), scaled(right));
        if left_term == right_term {
            return Some(self.build(Operator::Mul, left_term, self.number(left_factor.checked_add(right_factor)?)));
        }
        if let Some(gathered) = self.gather_constants(Operator::Add, left, right) {
            return Some(gathered);
        }
        // `x - (x floordiv n) * n` is `x mod n`.
        let (quotient, factor) = match self.parts(Operator::Mul, right_term).filter(|_| right_factor == -1) {
            Some(parts) => parts,
            None => (right_term, self.number(right_factor.checked_neg()?)),
        };
        (self.parts(Operator::FloorDiv, quotient) == Some((left, factor)))
            .then(|| self.build(Operator::Mod, left, factor))
    }

    fn product(self, left: Attr, right: Attr) -> Option<Attr> {
        match self.constant(right) {
            Some(1) => Some(left),
            Some(0) => Some(right),
            _ => self.gather_constants(Operator::Mul, left, right),
        }
    }

    fn divides(self, divisor: i64, expr: Attr) -> bool {
        self.divisor(expr).is_multiple_of(divisor.unsigned_abs())
    }

    fn quotient(self, operator: Operator, left: Attr, divisor: i64) -> Option<Attr> {
        if divisor == 1 {
            return Some(left);
        }
        if let Some((inner, factor)) = self.with_constant(Operator::Mul, left)
            && factor.checked_rem(divisor) == Some(0)
        {
            return Some(self.build(Operator::Mul, inner, self.number(factor / divisor)));
        }
        let (first, second) = self.parts(Operator::Add, left).filter(|_| operator == Operator::FloorDiv)?;
        let divided = |part| self.build(operator, part, self.number(divisor));
        (self.divides(divisor, first) || self.divides(divisor, second))
            .then(|| self.build(Operator::Add, divided(first), divided(second)))
    }

    fn remainder(self, left: Attr, divisor: i64) -> Option<Attr> {
        let rest = match self.0.expr(left) {
            _ if self.divides(divisor, left) => return Some(self.number(0)),
            Expr::Binary(Operator::Add, first, second) if self.divides(divisor, first) => second,
            Expr::Binary(Operator::Add, first, second) if self.divides(divisor, second) => first,
            Expr::Binary(Operator::Mod, inner, by)
                if self.constant(by).is_some_and(|by| by > 0 && by % divisor == 0) =>
            {
                inner
            }
            _ => return None,
        };
        Some(self.build(Operator::Mod, rest, self.number(divisor)))
    }
}
