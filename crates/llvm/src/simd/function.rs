//! A function's blocks under masks, written in place of each call.
//!
//! Each block has a mask of the lanes that wait for it, and a flag that says whether there are any. Values
//! that cross blocks pass through stack slots, which LLVM turns back into registers. Where all lanes
//! agree on a branch, the flag is that branch's own condition, and LLVM recovers the plain control flow.

use super::flow::{Flow, is_pointer};
use super::{Emitter, Leaf, Variable};
use crate::lower::{Builtin, Result};
use spirula_ir::llvm::names::GLOBAL_NAME;
use spirula_ir::llvm::{self, Signature};
use spirula_ir::{Attr, Block, Body, Map, Op, OpView, Str, Type, Value, grow_stack, limits, names};

/// A place for a leaf; a constant needs none.
#[derive(Clone)]
enum Slot {
    Constant(Leaf),
    Stack { name: String, ty: Type, is_varying: bool },
}

#[derive(Clone)]
struct Waiting {
    label: String,
    mask: Slot,
    is_live: Slot,
    arguments: Vec<Vec<Slot>>,
}

/// One inlined call.
struct Frame<'a> {
    body: &'a Body,
    flow: Flow,
    varying: Vec<bool>,
    /// By value: whether another block uses it, and whether one does after its loop.
    uses: Vec<[bool; 2]>,
    /// The values of the first block and of the current one.
    at_hand: Map<Value, Vec<Leaf>>,
    always_at_hand: Map<Value, Vec<Leaf>>,
    slots: Map<(Value, bool), Vec<Slot>>,
    waiting: Map<Block, Waiting>,
    /// The slots that the current block fills for later blocks of the same iteration.
    filled: Vec<Slot>,
    result: Vec<Slot>,
}

impl<'a> Emitter<'a> {
    /// A slot that starts as zero.
    fn slot(&mut self, ty: Type, is_varying: bool) -> Slot {
        let (name, text) = (self.fresh("%s"), self.type_text(ty, is_varying));
        self.allocas += &format!("  {name} = alloca {text}\n");
        self.prologue += &format!("  store {text} zeroinitializer, ptr {name}\n");
        Slot::Stack { name, ty, is_varying }
    }

    fn slots(&mut self, ty: Type, is_varying: bool) -> Result<Vec<Slot>> {
        self.check_size(ty)?;
        Ok(self.leaves_of(ty).into_iter().map(|(ty, _)| self.slot(ty, is_varying)).collect())
    }

    fn read(&mut self, slot: &Slot) -> Leaf {
        match slot {
            Slot::Constant(leaf) => leaf.clone(),
            Slot::Stack { name, ty, is_varying } => {
                self.leaf(*ty, *is_varying, &format!("load {}, ptr {name}", self.type_text(*ty, *is_varying)))
            }
        }
    }

    /// Writes the lanes of `mask`, or all.
    fn write(&mut self, slot: &Slot, leaf: &Leaf, mask: Option<&Leaf>) {
        let Slot::Stack { name, is_varying, .. } = slot else { return };
        let mut leaf = if *is_varying { self.varying(leaf) } else { leaf.clone() };
        if let Some(mask) = mask {
            let old = self.read(slot);
            leaf = self.select(mask, &leaf, &old);
        }
        self.line(&format!("store {}, ptr {name}", self.typed(&leaf)));
    }

    pub(super) fn check_size(&self, ty: Type) -> Result<()> {
        if self.layouts.extent(self.context, ty).parts > limits::LLVM_SCALARS {
            return Err(self.error(format!("a value here is past the limit of {} scalars", limits::LLVM_SCALARS)));
        }
        if self.code.len() + self.prologue.len() > limits::KERNEL_TEXT {
            return Err(self.error(format!(
                "with its calls inlined, the kernel is past the limit of {} bytes of LLVM IR",
                limits::KERNEL_TEXT
            )));
        }
        Ok(())
    }

    /// How many ops a function has once its calls are inlined. A call that recurs counts as none.
    pub(super) fn inlined_ops(&self, name: Str, known: &mut Map<Str, usize>) -> usize {
        if let Some(&count) = known.get(&name) {
            return count;
        }
        known.insert(name, 0);
        let Some(body) = self.symbols.get(&name).and_then(|&function| self.module.nested(function)) else { return 0 };
        let callees = body.walk(Body::ROOT).filter_map(|op| body.attr(op, names::CALLEE)?.as_symbol());
        let count = callees
            .map(|callee| grow_stack(|| self.inlined_ops(callee, known)))
            .fold(body.op_count(), usize::saturating_add);
        known.insert(name, count);
        count
    }

    fn frame(
        &mut self,
        body: &'a Body,
        entry: Block,
        arguments: &[Vec<Leaf>],
        result: Option<Type>,
    ) -> Result<Frame<'a>> {
        let flow = Flow::new(body).ok_or_else(|| self.error("a loop with more than one entry cannot be run"))?;
        let (mut varying, mut uses) = (vec![false; body.value_count()], vec![[false; 2]; body.value_count()]);
        for (&parameter, leaves) in body.arguments(entry).iter().zip(arguments) {
            varying[parameter.index()] =
                is_pointer(self.context, body.type_of(parameter)) || leaves.iter().any(|leaf| leaf.is_varying);
        }
        let is_private = |symbol: Attr| {
            !matches!(symbol.as_symbol().and_then(|name| self.variables.get(&name)), Some(Variable::Resource(_)))
        };
        flow.mark_varying(self.context, body, is_private, &mut varying);
        let mut waiting = Map::default();
        for &block in &flow.order {
            for &value in body
                .ops(block)
                .flat_map(|op| body.operands(op))
                .filter(|&&value| body.defining_block(value) != Some(block))
            {
                uses[value.index()][usize::from(flow.is_after_loop(body, value, block))] = true;
            }
            if block != entry {
                let arguments = body
                    .arguments(block)
                    .iter()
                    .map(|&value| self.slots(body.type_of(value), varying[value.index()]))
                    .collect::<Result<_>>()?;
                waiting.insert(
                    block,
                    Waiting {
                        label: self.fresh("block"),
                        mask: self.slot(Type::I1, true),
                        is_live: self.slot(Type::I1, false),
                        arguments,
                    },
                );
            }
        }
        let result = result.map_or(Ok(Vec::new()), |ty| self.slots(ty, true))?;
        let at_hand = body.arguments(entry).iter().copied().zip(arguments.iter().cloned()).collect();
        Ok(Frame {
            body,
            flow,
            varying,
            uses,
            at_hand,
            always_at_hand: Map::default(),
            slots: Map::default(),
            waiting,
            filled: Vec::new(),
            result,
        })
    }

    /// Writes a call of a function by the running lanes, and gives its result.
    pub(super) fn call(&mut self, name: Str, arguments: &[Vec<Leaf>]) -> Result<Vec<Leaf>> {
        let (context, module) = (self.context, self.module);
        let function = self
            .symbols
            .get(&name)
            .and_then(|&function| Some((function, module.nested(function)?, module.nested(function)?.entry()?)));
        let (function, body, entry) = function
            .ok_or_else(|| self.error(format!("the function @{} has no body; link it in first", context.text(name))))?;
        if self.call_depth >= limits::CALL_DEPTH {
            return Err(self.error(format!("calls recur, or nest past the limit of {}", limits::CALL_DEPTH)));
        }
        self.check_size(Type::I1)?;
        let result = Signature::of(context, module.attr(function, names::FUNCTION_TYPE))
            .and_then(|own| own.results.first().copied());
        let (mut frame, caller) = (self.frame(body, entry, arguments, result)?, self.mask.clone());
        self.call_depth += 1;
        body.ops(entry).try_for_each(|op| self.op(&mut frame, op))?;
        frame.always_at_hand = std::mem::take(&mut frame.at_hand);
        for block in frame.flow.order.clone().into_iter().skip(1) {
            self.block(&mut frame, block)?;
        }
        (self.mask, self.call_depth) = (caller, self.call_depth - 1);
        Ok(frame.result.iter().map(|slot| self.read(slot)).collect())
    }

    fn block(&mut self, frame: &mut Frame<'a>, block: Block) -> Result<()> {
        let Waiting { label, mask, is_live, arguments } = frame.waiting[&block].clone();
        self.line(&format!("br label %{label}"));
        self.label(&label);
        let (runs, none) = (self.read(&is_live), self.int(Type::I1, 0));
        self.line(&format!("br {}, label %{label}.run, label %{label}.skip", self.typed(&runs)));
        self.label(&format!("{label}.run"));
        self.mask = self.read(&mask);
        self.write(&mask, &none, None);
        self.write(&is_live, &none, None);
        frame.at_hand.clear();
        for (&argument, slots) in frame.body.arguments(block).iter().zip(&arguments) {
            let leaves = slots.iter().map(|slot| self.read(slot)).collect();
            self.define(frame, argument, leaves);
        }
        frame.body.ops(block).try_for_each(|op| self.op(frame, op))?;
        self.line(&format!("br label %{label}.end"));
        // No lane that skips a block reads its values. Saying so keeps them from living around the loop.
        self.label(&format!("{label}.skip"));
        for slot in std::mem::take(&mut frame.filled) {
            if let Slot::Stack { name, ty, is_varying } = slot {
                self.line(&format!("store {} poison, ptr {name}", self.type_text(ty, is_varying)));
            }
        }
        self.line(&format!("br label %{label}.end"));
        self.label(&format!("{label}.end"));
        for header in frame.flow.loops_ending_at(block) {
            let (repeats, after) = (self.read(&frame.waiting[&header].is_live), self.fresh("after"));
            self.line(&format!("br {}, label %{}, label %{after}", self.typed(&repeats), frame.waiting[&header].label));
            self.label(&after);
        }
        Ok(())
    }

    fn define(&mut self, frame: &mut Frame<'a>, value: Value, leaves: Vec<Leaf>) {
        let is_in_entry = frame.body.defining_block(value) == frame.body.entry();
        for is_after_loop in
            [false, true].into_iter().filter(|&kind| frame.uses[value.index()][usize::from(kind)] && !is_in_entry)
        {
            let mask = is_after_loop.then(|| self.mask.clone());
            let mut slots = Vec::new();
            for leaf in &leaves {
                slots.push(if leaf.constant.is_some() {
                    Slot::Constant(leaf.clone())
                } else {
                    self.slot(leaf.ty, leaf.is_varying || is_after_loop)
                });
                self.write(&slots[slots.len() - 1], leaf, mask.as_ref());
            }
            frame.filled.extend(slots.iter().filter(|_| !is_after_loop).cloned());
            frame.slots.insert((value, is_after_loop), slots);
        }
        frame.at_hand.insert(value, leaves);
    }

    fn value(&mut self, frame: &mut Frame<'a>, value: Value, user: Block) -> Result<Vec<Leaf>> {
        if let Some(leaves) = frame.at_hand.get(&value).or(frame.always_at_hand.get(&value)) {
            return Ok(leaves.clone());
        }
        let slots = frame.slots.get(&(value, frame.flow.is_after_loop(frame.body, value, user)));
        let leaves: Vec<Leaf> = slots
            .ok_or_else(|| self.error("a value is used before its definition"))?
            .iter()
            .map(|slot| self.read(slot))
            .collect();
        frame.at_hand.insert(value, leaves.clone());
        Ok(leaves)
    }

    /// Sends the running lanes for which a condition holds along an edge.
    fn take_edge(
        &mut self,
        frame: &mut Frame<'a>,
        from: Block,
        (target, passed): (Block, &[Value]),
        condition: &Leaf,
    ) -> Result<()> {
        let Waiting { mask, is_live, arguments, .. } = frame.waiting[&target].clone();
        let lanes = self.select(condition, &self.mask.clone(), &self.int(Type::I1, 0));
        let is_taken = if condition.is_varying { self.any(&lanes) } else { condition.clone() };
        for (slot, more) in [(&mask, &lanes), (&is_live, &is_taken)] {
            let before = self.read(slot);
            let after = self.binary("or", &before, more);
            self.write(slot, &after, None);
        }
        for (slots, &value) in arguments.iter().zip(passed) {
            for (slot, leaf) in slots.iter().zip(self.value(frame, value, from)?) {
                self.write(slot, &leaf, (!frame.flow.has_one_way_in(target)).then_some(&lanes));
            }
        }
        Ok(())
    }

    /// For each edge of a branch, the condition under which it is taken.
    fn conditions(&mut self, op: &OpView<'_>, selector: Option<&Leaf>) -> Vec<Leaf> {
        match (op.kind, selector) {
            (llvm::CondBr, Some(condition)) => vec![condition.clone(), self.with_int("xor", condition, 1)],
            (llvm::Switch, Some(selector)) => {
                let cases = llvm::switch_cases(op).unwrap_or_default();
                let matches: Vec<Leaf> =
                    cases.into_iter().map(|case| self.compare_int("icmp eq", selector, case)).collect();
                let any = matches.iter().fold(self.int(Type::I1, 0), |any, next| self.binary("or", &any, next));
                [self.with_int("xor", &any, 1)].into_iter().chain(matches).collect()
            }
            _ => vec![self.int(Type::I1, 1)],
        }
    }

    fn op(&mut self, frame: &mut Frame<'a>, op: Op) -> Result<()> {
        let (body, view) = (frame.body, &OpView::new(self.context, frame.body, op));
        let Some(block) = body.block_of(op) else { return Ok(()) };
        self.origin = body.origin(op);
        let (own, ty) = (body.own_operands(op), body.result_type(op));
        let operands: Vec<Vec<Leaf>> =
            own.iter().map(|&value| self.value(frame, value, block)).collect::<Result<_>>()?;
        self.check_size(ty.unwrap_or(Type::I1))?;
        let symbol =
            view.attr(if view.kind == llvm::Call { names::CALLEE } else { GLOBAL_NAME }).and_then(Attr::as_symbol);
        let leaves = match (view.kind, symbol.map(|name| (name, self.builtins.get(&name))), ty) {
            (llvm::Br | llvm::CondBr | llvm::Switch, ..) => {
                let conditions = self.conditions(view, operands.first().and_then(|leaves| leaves.first()));
                return body
                    .edges(op)
                    .zip(&conditions)
                    .try_for_each(|(edge, condition)| self.take_edge(frame, block, edge, condition));
            }
            (llvm::Return | llvm::Unreachable, ..) => {
                let mask = self.mask.clone();
                frame
                    .result
                    .iter()
                    .zip(operands.iter().flatten())
                    .for_each(|(slot, leaf)| self.write(slot, leaf, Some(&mask)));
                return Ok(());
            }
            (llvm::Call, Some((_, Some(&Builtin::Instruction(opcode)))), _) => Some(self.group(opcode, &operands, ty)?),
            (llvm::Call, Some((_, Some(Builtin::OpenCl))), _) => {
                return Err(self.error("this function of OpenCL's library cannot be run"));
            }
            (llvm::Call, Some((callee, None)), _) => Some(grow_stack(|| self.call(callee, &operands))?),
            (llvm::Constant, ..) if view.attr(names::VALUE).is_some_and(|value| self.context.has_symbols(value)) => {
                return Err(self.error("a kernel with an address inside a constant cannot be run"));
            }
            (llvm::AddressOf, Some((variable, _)), _) => Some(self.address_of(variable)?),
            (
                llvm::Call
                | llvm::Alloca
                | llvm::GetElementPtr
                | llvm::Load
                | llvm::Store
                | llvm::AtomicRmw
                | llvm::CmpXchg,
                ..,
            ) => self.memory(view, &operands)?,
            (.., Some(_)) => self.compute(view, &operands),
            _ => None,
        };
        let count = ty.map_or(0, |ty| self.layouts.extent(self.context, ty).leaves as usize);
        let leaves = leaves
            .filter(|leaves| leaves.len() == count)
            .ok_or_else(|| self.error("the types of this op do not fit it"))?;
        if let Some(result) = body.result(op) {
            debug_assert!(frame.varying[result.index()] || leaves.iter().all(|leaf| !leaf.is_varying));
            self.define(frame, result, leaves);
        }
        Ok(())
    }
}
