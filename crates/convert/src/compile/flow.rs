//! Calls, which are inlined, and the ops of `scf`.

use super::lowering::{Frame, Lowering, Parts};
use crate::emit::Emit;
use spirula_ir::{Body, NamedAttr, OpView, Region, Type, Value, func, limits, memref, names, op, scf};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

impl<'a> Lowering<'a, '_> {
    /// Lowers a region in place, and gives the parts of all that it yields, whose types are `results`.
    pub fn lower_region(&mut self, region: Region, arguments: Vec<Parts>, results: &[Type]) -> Rewritten<Parts> {
        let body = self.frame.body;
        let &[entry, ref others @ ..] = body.blocks(region) else { return Ok(Parts::new()) };
        body.arguments(entry).iter().zip(arguments).for_each(|(&argument, parts)| self.frame.values[argument] = parts);
        let last = self.lower_block(entry)?;
        if !others.is_empty() || last.kind == spirula_ir::ub::Unreachable {
            return self.lower_branches(region, last, results);
        }
        Ok(self.all_parts(last.operands))
    }

    /// The same for the region of a loop, whose arguments come as one list. It may carry on no buffer of its own:
    /// all rounds share that buffer's memory.
    fn lower_round(&mut self, region: Region, arguments: &[Value]) -> Rewritten<Parts> {
        let (body, outer_buffers) = (self.frame.body, self.buffers.len());
        let block = body.blocks(region)[0];
        let arguments = self.divide(body.arguments(block).iter().copied(), arguments)?;
        let yielded = self.lower_region(region, arguments, &[])?;
        body.last_op(block).map_or(Ok(()), |last| self.require_older(body.operands(last), outer_buffers))?;
        Ok(yielded)
    }

    /// Fails if one of the values is a memref whose buffer is not among the first `count`.
    pub fn require_older(&mut self, values: &[Value], count: usize) -> Rewritten {
        for &value in values {
            let is_memref = self.context.memref(self.frame.body.type_of(value)).is_some();
            if is_memref
                && self.known(self.part(value)).map_or(self.buffers.len(), |buffer| buffer as usize + 1) > count
            {
                return refuse("a buffer must be allocated before the loop or the branches that pass it on", &[]);
            }
        }
        Ok(())
    }

    pub fn lower_flow(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let (regions, operands) = (op.body.regions(op.id), self.all_parts(op.operands));
        let results: Vec<_> = op.result_types().collect();
        let parts = match op.kind {
            func::Call => self.inline(op, &results)?,
            scf::ExecuteRegion | memref::AllocaScope => {
                spirula_ir::grow_stack(|| self.lower_region(regions[0], Vec::new(), &results))?
            }
            scf::If => self.either(operands[0], |this, holds| {
                this.lower_region(regions[usize::from(!holds)], Vec::new(), &results)
            })?,
            scf::IndexSwitch => {
                let mut cases: Vec<_> =
                    op.integers(scf::attributes::CASES).into_iter().zip(regions[1..].iter().copied()).collect();
                cases.retain(|case| i32::try_from(case.0).is_ok());
                self.switch(operands[0], cases, &mut |this, region| {
                    this.lower_region(region.unwrap_or(regions[0]), Vec::new(), &results)
                })?
            }
            scf::For => {
                let (counter, unsigned) = (op.operand_type(0), op.attr(scf::attributes::UNSIGNED_CMP));
                let attrs = unsigned.map(|flag| NamedAttr::new(scf::attributes::UNSIGNED_CMP, flag));
                let bounds = [0, 1, 2].map(|index| self.widened(operands[index], counter, unsigned.is_none()));
                self.counted(bounds, attrs.as_slice(), &operands[3..], |this, index, carried| {
                    let index = this.narrowed(index, counter)?;
                    this.lower_round(regions[0], &[&[index], carried].concat())
                })?
            }
            scf::While => self.repeat(
                &operands,
                |this, carried| this.lower_round(regions[0], carried),
                |this, passed| this.lower_round(regions[1], passed),
            )?,
            _ => return Err(Refusal::NoPattern),
        };
        self.divide(op.body.results(op.id), &parts)
    }

    /// Builds the case that the selector equals, or else the default, which is `None`. It searches by halves.
    pub fn switch<T: Copy>(
        &mut self,
        selector: Value,
        mut cases: Vec<(i64, T)>,
        build: &mut dyn FnMut(&mut Self, Option<T>) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        cases.sort_by_key(|case| case.0);
        let ty = self.value_type(selector);
        let mut is_listed = self.int(Type::I1, 0);
        for (index, case) in cases.iter().enumerate() {
            let value = self.int(ty, case.0);
            let is_this = self.test(op::IEqual, &[selector, value]);
            is_listed = if index == 0 { is_this } else { self.apply(op::LogicalOr, &[is_listed, is_this]) };
        }
        self.either(is_listed, |this, holds| {
            if holds {
                this.among(selector, &cases, &mut |this, case| build(this, Some(case)))
            } else {
                build(this, None)
            }
        })
    }

    /// The same, for a selector that is known to be one of the sorted cases.
    pub fn among<T: Copy>(
        &mut self,
        selector: Value,
        cases: &[(i64, T)],
        build: &mut dyn FnMut(&mut Self, T) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        if let [(_, only)] = *cases {
            return build(self, only);
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let ty = self.value_type(selector);
        let middle = self.int(ty, upper[0].0);
        let is_lower = self.test(op::SLessThan, &[selector, middle]);
        self.either(is_lower, |this, holds| this.among(selector, if holds { lower } else { upper }, build))
    }

    fn inline(&mut self, call: &OpView<'a>, results: &[Type]) -> Rewritten<Parts> {
        let callee = self.setting.symbols.resolve(call.attr(names::CALLEE));
        let body = callee.and_then(|callee| self.setting.module.nested(callee)).filter(|body| body.entry().is_some());
        let (Some(callee), Some(body)) = (callee, body) else {
            return refuse("its callee has no body, and a shader cannot be linked with one later", &[]);
        };
        if self.callers.contains(&callee) {
            return refuse("the call is recursive, and a shader has no stack", &[]);
        } else if self.callers.len() >= limits::CALL_DEPTH {
            return refuse(format!("calls may nest {} deep at most", limits::CALL_DEPTH), &[]);
        }
        self.spend(body.value_count())?;
        let arguments = call.operands.iter().map(|&operand| self.parts(operand)).collect();
        let caller = std::mem::replace(&mut self.frame, Frame::new(body));
        self.callers.push(callee);
        let returned = spirula_ir::grow_stack(|| self.lower_region(Body::ROOT, arguments, results))?;
        self.callers.pop();
        self.frame = caller;
        Ok(returned)
    }
}
