//! Affine maps and strided layouts.

use super::Printer;
use spirula_ir::builtin::affine::{AffineMap, Expr, Operator};
use spirula_ir::builtin::shaped::Strides;
use spirula_ir::syntax::Writer;
use spirula_ir::{Attr, Type};

impl Printer<'_> {
    pub(super) fn bare_affine_map(&mut self, map: AffineMap<'_>) -> &mut Self {
        self.put("(").list(0..map.dimensions, |this, number| this.put("d").number(number)).put(")");
        if map.symbols > 0 {
            self.put("[").list(0..map.symbols, |this, number| this.put("s").number(number)).put("]");
        }
        self.put(" -> (").list(map.results, |this, &result| this.expr(result, false)).put(")")
    }

    /// `is_operand` says that an operation needs brackets here.
    fn expr(&mut self, expr: Attr, is_operand: bool) -> &mut Self {
        match self.context.expr(expr) {
            Expr::Constant(value) => self.number(value),
            Expr::Dimension(number) => self.put("d").number(number),
            Expr::Symbol(number) => self.put("s").number(number),
            Expr::Binary(..) if is_operand => self.put("(").expr(expr, false).put(")"),
            Expr::Binary(Operator::Add, left, right) => self.nested(|this| _ = this.expr(left, false).term(right)),
            Expr::Binary(Operator::Mul, left, right) if self.context.expr(right) == Expr::Constant(-1) => {
                self.nested(|this| _ = this.put("-").expr(left, true))
            }
            Expr::Binary(operator, left, right) => self
                .nested(|this| _ = this.expr(left, true).put(" ").put(operator.spelling()).put(" ").expr(right, true)),
        }
    }

    /// The second side of a sum, with its sign.
    fn term(&mut self, term: Attr) -> &mut Self {
        let context = self.context;
        match context.expr(term) {
            Expr::Constant(value @ ..0) => self.put(" - ").number(value.unsigned_abs()),
            Expr::Binary(Operator::Mul, left, right) if let Expr::Constant(factor @ ..0) = context.expr(right) => {
                match factor {
                    -1 => self.put(" - ").expr(left, matches!(context.expr(left), Expr::Binary(Operator::Add, ..))),
                    _ => self.put(" - ").expr(left, true).put(" * ").number(factor.unsigned_abs()),
                }
            }
            _ => self.put(" + ").expr(term, false),
        }
    }

    pub(super) fn strided_layout(&mut self, Strides { offset, strides }: Strides) -> &mut Self {
        fn number<'p, 'a>(this: &'p mut Printer<'a>, number: i64) -> &'p mut Printer<'a> {
            if number == Type::DYNAMIC { this.put("?") } else { this.number(number) }
        }
        self.put("strided<[").list(strides, number).put("]");
        if offset != 0 {
            number(self.put(", offset: "), offset);
        }
        self.put(">")
    }
}
