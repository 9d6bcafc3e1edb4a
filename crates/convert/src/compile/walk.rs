//! The walk over the ops of the source, and the ops that need no file of their own.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use crate::patterns::divisions;
use smallvec::smallvec;
use spirula_ir::builtin::affine::{Expr, Operator};
use spirula_ir::{Attr, Block, Dialect, OpView, Traits, Value, affine, arith, complex, func, memref, op, ub};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::is_source_constant;

impl<'a> Lowering<'a, '_> {
    /// Lowers a block but for its terminator, which it gives back.
    pub fn lower_block(&mut self, block: Block) -> Rewritten<OpView<'a>> {
        let body = self.frame.body;
        for op in body.ops(block) {
            let op = OpView::new(self.context, body, op);
            (self.out.origin, self.current) = (body.origin(op.id), body.op_name(self.context, op.id));
            if op.kind.is(Traits::TERMINATOR) {
                return Ok(op);
            }
            let results = self.lower_op(&op)?;
            debug_assert_eq!(results.len(), body.results(op.id).len());
            self.spend(1 + results.iter().map(Parts::len).sum::<usize>())?;
            body.results(op.id).zip(results).for_each(|(result, parts)| self.frame.values[result] = parts);
        }
        Err(Refusal::NoPattern)
    }

    /// The parts of each result.
    fn lower_op(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let parts = match op.kind.dialect() {
            _ if is_source_constant(op.kind) || op.kind == complex::Constant => self.lower_constant(op)?,
            _ if op.kind == ub::Poison && self.context.memref(op.result).is_none() => {
                self.part_types(op.result)?.into_iter().map(|ty| self.out.build(op::Undef, &[], ty)).collect()
            }
            _ if matches!(op.kind, func::Call | memref::AllocaScope) => return self.lower_flow(op),
            _ if op.kind == arith::Select => self.lower_select(op),
            Dialect::Arith | Dialect::Index | Dialect::Math => return self.lower_elementwise(op),
            Dialect::Scf => return self.lower_flow(op),
            Dialect::Memref => return self.lower_memref(op),
            Dialect::Vector | Dialect::Tensor => return self.lower_vector(op),
            Dialect::Gpu => return self.lower_gpu(op),
            Dialect::Complex => self.lower_complex(op)?,
            Dialect::Affine => smallvec![self.lower_affine(op)?],
            _ if op.kind == spirula_ir::cf::Assert => return refuse("a shader cannot stop with a message", &[]),
            _ => return Err(Refusal::NoPattern),
        };
        Ok(vec![parts])
    }

    fn lower_select(&mut self, op: &OpView<'a>) -> Parts {
        let [conditions, x, y] = [0, 1, 2].map(|index| self.parts(op.operands[index]));
        let choose = |((x, y), &condition)| if x == y { x } else { self.select(condition, x, y) };
        x.into_iter().zip(y).zip(conditions.iter().cycle()).map(choose).collect()
    }

    fn lower_affine(&mut self, op: &OpView<'a>) -> Rewritten<Value> {
        let map = op.attr(affine::MAP).and_then(|map| self.context.affine_map(map)).ok_or(Refusal::NoPattern)?;
        let inputs = self.all_parts(op.operands);
        let (dimensions, symbols) = inputs.split_at(map.dimensions as usize);
        let results =
            map.results.iter().map(|&expr| self.evaluate(expr, dimensions, symbols)).collect::<Rewritten<Vec<_>>>()?;
        let extreme = if op.kind == affine::Min { op::GLSMin } else { op::GLSMax };
        results.into_iter().reduce(|x, y| self.apply(extreme, &[x, y])).ok_or(Refusal::NoPattern)
    }

    pub fn evaluate(&mut self, expr: Attr, dimensions: &[Value], symbols: &[Value]) -> Rewritten<Value> {
        self.spend(1)?;
        let (operator, x, y) = match self.context.expr(expr) {
            Expr::Constant(value) => return self.number(spirula_ir::Type::INDEX, value as u64),
            Expr::Dimension(index) => return Ok(dimensions[index as usize]),
            Expr::Symbol(index) => return symbols.get(index as usize).copied().ok_or(Refusal::NoPattern),
            Expr::Binary(operator, x, y) => {
                let mut operand = |expr| spirula_ir::grow_stack(|| self.evaluate(expr, dimensions, symbols));
                (operator, operand(x)?, operand(y)?)
            }
        };
        let division = if operator == Operator::CeilDiv { arith::CeilDivSI } else { arith::FloorDivSI };
        let shift =
            self.known(y).filter(|divisor| divisor.is_power_of_two() && *divisor < 1 << 31).map(u64::trailing_zeros);
        Ok(match (operator, shift) {
            (Operator::Add, _) => self.add(x, y),
            (Operator::Mul, _) => self.multiply(x, y),
            (Operator::FloorDiv | Operator::Mod, Some(shift)) => {
                let is_mod = operator == Operator::Mod;
                let operand = self.index(if is_mod { (1 << shift) - 1 } else { shift.into() });
                self.folded(if is_mod { op::BitwiseAnd } else { op::ShiftRightArithmetic }, x, operand)
            }
            _ => {
                let quotient = divisions::rounded(self, division, x, y).ok_or(Refusal::NoPattern)?;
                if operator != Operator::Mod {
                    return Ok(quotient);
                }
                let multiple = self.multiply(quotient, y);
                self.apply(op::ISub, &[x, multiple])
            }
        })
    }
}
