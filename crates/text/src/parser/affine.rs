//! Affine maps and strided layouts.

use super::{Parser, Result};
use spirula_ir::builtin::affine::{AffineMap, Expr, Operator};
use spirula_ir::builtin::shaped::{Sizes, Strides};
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, Map, Type};

/// The dimensions and symbols of the map that is being read, by name.
type Inputs<'a> = Map<&'a [u8], Attr>;

impl<'a> Parser<'a> {
    /// `(i, j)[n] -> (i * 4 + n, j)`
    pub(super) fn bare_affine_map(&mut self) -> Result<Attr> {
        let (mut inputs, mut results) = (Inputs::default(), Vec::new());
        let dimensions = self.declare_inputs(b"()", &mut inputs, Expr::Dimension)?;
        let symbols = if self.peek() == b'[' { self.declare_inputs(b"[]", &mut inputs, Expr::Symbol)? } else { 0 };
        self.expect_token("->")?;
        self.list(b"()", |this| this.sum(&inputs).map(|result| results.push(result)))?;
        Ok(self.context.affine_map_attr(AffineMap { dimensions, symbols, results: &results }))
    }

    fn declare_inputs(
        &mut self,
        brackets: &[u8; 2],
        inputs: &mut Inputs<'a>,
        numbered: fn(u32) -> Expr,
    ) -> Result<u32> {
        let mut count = 0;
        self.list(brackets, |this| {
            let (position, name) = (this.position, this.word("a name")?);
            count += 1;
            match inputs.insert(name, this.context.expr_attr(numbered(count - 1))) {
                Some(_) => this.fail_at(position, format!("'{}' is declared twice", name.escape_ascii())),
                None => Ok(()),
            }
        })?;
        Ok(count)
    }

    fn combined(&self, position: usize, operator: Operator, left: Attr, right: Attr) -> Result<Attr> {
        let is_affine = self.context.is_symbolic(right)
            || operator == Operator::Add
            || operator == Operator::Mul && self.context.is_symbolic(left);
        if !is_affine {
            return self.fail_at(
                position,
                format!("this '{}' is not affine: it needs a constant or a symbol", operator.spelling()),
            );
        }
        let expr = self.context.expr_attr(Expr::Binary(operator, left, right));
        self.check_nesting(position, self.context.attr_depth(expr)).map(|()| expr)
    }

    fn negated(&self, position: usize, expr: Attr) -> Result<Attr> {
        self.combined(position, Operator::Mul, expr, self.context.expr_attr(Expr::Constant(-1)))
    }

    fn sum(&mut self, inputs: &Inputs<'_>) -> Result<Attr> {
        let mut sum = self.product(inputs)?;
        while let (position, sign @ (b'+' | b'-')) = (self.position, self.peek()) {
            self.eat(sign);
            let term = self.product(inputs)?;
            sum = self.combined(
                position,
                Operator::Add,
                sum,
                if sign == b'-' { self.negated(position, term)? } else { term },
            )?;
        }
        Ok(sum)
    }

    fn product(&mut self, inputs: &Inputs<'_>) -> Result<Attr> {
        let mut product = self.factor(inputs)?;
        loop {
            let position = self.position;
            let Some(&operator) = Operator::ALL[1..].iter().find(|operator| self.eat_token(operator.spelling())) else {
                return Ok(product);
            };
            let factor = self.factor(inputs)?;
            product = self.combined(position, operator, product, factor)?;
        }
    }

    fn factor(&mut self, inputs: &Inputs<'_>) -> Result<Attr> {
        let position = self.position;
        match self.peek() {
            b'(' => self.nested(|this| this.within(b"()", |this| this.sum(inputs))),
            b'-' => {
                self.eat(b'-');
                let factor = self.nested(|this| this.factor(inputs))?;
                self.negated(position, factor)
            }
            b'0'..=b'9' => match i64::try_from(self.word64()?) {
                Ok(value) => Ok(self.context.expr_attr(Expr::Constant(value))),
                Err(_) => self.fail_at(position, "the number does not fit 63 bits"),
            },
            _ => {
                let name = self.word("an expression")?;
                let undeclared =
                    || self.fail_at(position, format!("'{}' is not declared in the map", name.escape_ascii()));
                inputs.get(name).copied().map_or_else(undeclared, Ok)
            }
        }
    }

    /// `[4, ?], offset: 2`
    pub(super) fn strided_layout(&mut self) -> Result<Attr> {
        let number =
            |this: &mut Self| if this.eat(b'?') { Ok(Type::DYNAMIC) } else { this.word64().map(|bits| bits as i64) };
        let mut layout = Strides { offset: 0, strides: Sizes::new() };
        self.list(b"[]", |this| number(this).map(|stride| layout.strides.push(stride)))?;
        if self.eat(b',') {
            ["offset", ":"].into_iter().try_for_each(|token| self.expect_token(token))?;
            layout.offset = number(self)?;
        }
        Ok(self.context.strided_attr(&layout))
    }
}
