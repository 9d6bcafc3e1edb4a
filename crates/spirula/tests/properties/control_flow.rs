//! Valid shaders with arbitrary structured control flow, and an interpreter that tells what one stores.

use crate::binary::{Assembler, emit, instructions, with_string};
use crate::random::Random;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{capability, decoration, execution_mode, execution_model, storage_class};
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Default)]
struct Block {
    /// The merge block, and the continue target of a loop.
    merge: Option<(usize, Option<usize>)>,
    /// None ends the function, two choose, and a switch has a default and cases.
    targets: Vec<usize>,
    is_switch: bool,
}

/// Where a block may leave to, besides falling through.
#[derive(Clone, Default)]
struct Scope {
    exits: Vec<usize>,
    /// The exits of the innermost loop, which a switch inside it keeps.
    loop_exits: Vec<usize>,
    /// A continue construct must reach its back edge.
    must_finish: bool,
    depth: usize,
}

struct Shape<'a> {
    random: &'a mut Random,
    blocks: Vec<Block>,
    /// The blocks in an order that SPIR-V allows.
    order: Vec<usize>,
}

impl Shape<'_> {
    fn block(&mut self) -> usize {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    /// Fills blocks from `start` on, and gives the one that falls through at the end.
    fn sequence(&mut self, start: usize, scope: &Scope) -> usize {
        self.order.push(start);
        let mut at = start;
        let inner = Scope { depth: scope.depth + 1, ..scope.clone() };
        for _ in 0..self.random.below(if scope.depth < 4 { 3 } else { 1 }) {
            let next = self.block();
            match self.random.below(6) {
                0 | 1 => self.selection(at, next, &inner),
                2 => self.switch(at, next, &inner),
                3 | 4 => self.repetition(at, next, &inner),
                _ if scope.exits.is_empty() => self.blocks[at].targets = vec![next],
                _ => self.blocks[at].targets = vec![self.random.pick(&scope.exits), next],
            }
            self.order.push(next);
            at = next;
        }
        at
    }

    /// A sequence that goes on to `next`, or leaves early.
    fn arm(&mut self, start: usize, next: usize, scope: &Scope) {
        let last = self.sequence(start, scope);
        self.blocks[last].targets = match self.random.below(10) {
            0 if !scope.must_finish => vec![],
            1..=3 if !scope.exits.is_empty() => vec![self.random.pick(&scope.exits)],
            _ => vec![next],
        };
    }

    fn selection(&mut self, header: usize, merge: usize, scope: &Scope) {
        self.blocks[header].merge = Some((merge, None));
        for side in 0..2 {
            let mut target = merge;
            if side == 0 || self.random.chance(60) {
                target = self.block();
                self.arm(target, merge, scope);
            } else if !scope.exits.is_empty() && self.random.chance(30) {
                target = self.random.pick(&scope.exits);
            }
            self.blocks[header].targets.push(target);
        }
    }

    fn switch(&mut self, header: usize, merge: usize, scope: &Scope) {
        let cases: Vec<usize> = (0..1 + self.random.below(3)).map(|_| self.block()).collect();
        let scope = Scope { exits: [&scope.loop_exits[..], &[merge]].concat(), ..scope.clone() };
        for (position, &case) in cases.iter().enumerate() {
            let next = cases.get(position + 1).filter(|_| self.random.chance(40)).copied();
            self.arm(case, next.unwrap_or(merge), &scope);
        }
        let default = self.random.chance(50).then_some(merge);
        self.blocks[header] =
            Block { merge: Some((merge, None)), targets: default.into_iter().chain(cases).collect(), is_switch: true };
    }

    fn repetition(&mut self, before: usize, merge: usize, scope: &Scope) {
        let header = self.block();
        self.blocks[before].targets = vec![header];
        self.order.push(header);
        if self.random.chance(15) {
            self.blocks[header] =
                Block { merge: Some((merge, Some(header))), targets: vec![header, merge], is_switch: false };
            return;
        }
        let (body, target) = (self.block(), self.block());
        let tests_first = scope.must_finish || self.random.chance(60);
        let targets = if tests_first { vec![body, merge] } else { vec![body] };
        self.blocks[header] = Block { merge: Some((merge, Some(target))), targets, is_switch: false };
        let exits = vec![merge, target];
        self.arm(body, target, &Scope { loop_exits: exits.clone(), exits, ..scope.clone() });
        let last = self.sequence(target, &Scope { must_finish: true, depth: scope.depth + 2, ..Scope::default() });
        self.blocks[last].targets = if self.random.chance(50) { vec![header, merge] } else { vec![header] };
    }

    fn predecessors(&self, block: usize) -> Vec<usize> {
        self.order.iter().copied().filter(|&from| self.blocks[from].targets.contains(&block)).collect()
    }

    /// The strict dominators of each reachable block. Only back edges go against the order, and they change nothing.
    fn dominators(&self) -> HashMap<usize, BTreeSet<usize>> {
        let mut found = HashMap::from([(self.order[0], BTreeSet::new())]);
        for &block in &self.order[1..] {
            let through = self
                .predecessors(block)
                .into_iter()
                .filter_map(|from| Some(found.get(&from)? | &BTreeSet::from([from])));
            if let Some(shared) = through.reduce(|a, b| &a & &b) {
                found.insert(block, shared);
            }
        }
        found
    }
}

struct Declared {
    uint: u32,
    boolean: u32,
    cell: u32,
    constants: Vec<u32>,
    /// The type of a function's own variables, if it has any.
    local_pointer: Option<u32>,
}

/// Writes the blocks of one function. Any value may be used wherever its definition dominates.
fn body(module: &mut Assembler, random: &mut Random, declared: &Declared, callee: Option<u32>, returns_value: bool) {
    let mut shape = Shape { random, blocks: Vec::new(), order: Vec::new() };
    let entry = shape.block();
    shape.sequence(entry, &Scope::default());
    let (dominators, uint) = (shape.dominators(), declared.uint);
    let labels: Vec<u32> = shape.blocks.iter().map(|_| module.id()).collect();
    let phi_counts: Vec<usize> =
        (0..labels.len()).map(|block| shape.predecessors(block).len().min(1) * shape.random.below(3)).collect();
    let values: Vec<Vec<u32>> = phi_counts.iter().map(|phis| (0..phis + 2).map(|_| module.id()).collect()).collect();
    let visible = |block: usize, own: usize| -> Vec<u32> {
        let inherited = dominators.get(&block).into_iter().flatten().flat_map(|&above| &values[above]);
        declared.constants.iter().chain(inherited).chain(&values[block][..own]).copied().collect()
    };
    let mut locals = Vec::new();
    for block in shape.order.clone() {
        emit(&mut module.code, Label, &[labels[block]]);
        if let Some(pointer) = declared.local_pointer.filter(|_| block == entry) {
            for &initializer in &declared.constants[2..] {
                let local = module.id();
                emit(&mut module.code, Variable, &[pointer, local, storage_class::Function, initializer]);
                locals.push(local);
            }
        }
        for (position, &id) in values[block].iter().enumerate() {
            let mut operands = vec![uint, id];
            let opcode = if position < phi_counts[block] {
                for from in shape.predecessors(block) {
                    operands.extend([shape.random.pick(&visible(from, values[from].len())), labels[from]]);
                }
                Phi
            } else if !locals.is_empty() && shape.random.chance(50) {
                if shape.random.chance(40) {
                    let parts = [shape.random.pick(&locals), shape.random.pick(&visible(block, position))];
                    emit(&mut module.code, Store, &parts);
                }
                operands.push(shape.random.pick(&locals));
                Load
            } else if shape.random.chance(30) {
                let call = callee.filter(|_| shape.random.chance(30));
                operands.push(call.unwrap_or(declared.cell));
                if call.is_some() { FunctionCall } else { Load }
            } else {
                operands.extend([(); 2].map(|()| shape.random.pick(&visible(block, position))));
                shape.random.pick(&[IAdd, ISub, IMul, BitwiseXor])
            };
            emit(&mut module.code, opcode, &operands);
        }
        let [stored, mixed] = [(); 2].map(|()| shape.random.pick(&visible(block, values[block].len())));
        let Block { merge, targets, is_switch } = shape.blocks[block].clone();
        // Every loop stores, so that counting stores bounds a run.
        if shape.random.chance(60) || merge.is_some_and(|(_, target)| target.is_some()) {
            emit(&mut module.code, Store, &[declared.cell, stored]);
        }
        let (masked, condition) = (module.id(), module.id());
        emit(&mut module.code, BitwiseAnd, &[uint, masked, mixed, declared.constants[1]]);
        emit(&mut module.code, ULessThan, &[declared.boolean, condition, masked, declared.constants[2]]);
        match merge {
            Some((merge, Some(target))) => emit(&mut module.code, LoopMerge, &[labels[merge], labels[target], 0]),
            Some((merge, None)) => emit(&mut module.code, SelectionMerge, &[labels[merge], 0]),
            None => {}
        }
        let targets: Vec<u32> = targets.iter().map(|&target| labels[target]).collect();
        match *targets {
            [default, ref cases @ ..] if is_switch => {
                let cases = cases.iter().zip(0..).flat_map(|(&label, value)| [value, label]);
                emit(&mut module.code, Switch, &[masked, default].into_iter().chain(cases).collect::<Vec<_>>());
            }
            [only] => emit(&mut module.code, Branch, &[only]),
            [first, second] => emit(&mut module.code, BranchConditional, &[condition, first, second]),
            _ if returns_value => emit(&mut module.code, ReturnValue, &[stored]),
            _ => emit(&mut module.code, Return, &[]),
        }
    }
    emit(&mut module.code, FunctionEnd, &[]);
}

/// A compute shader of two functions that load and store one volatile cell.
pub fn shader(seed: u64) -> Vec<u8> {
    generate(seed, false)
}

/// The same, where each function also keeps values in variables of its own.
pub fn shader_with_variables(seed: u64) -> Vec<u8> {
    generate(seed, true)
}

fn generate(seed: u64, has_variables: bool) -> Vec<u8> {
    let (mut module, random) = (Assembler::default(), &mut Random(seed));
    let (void, boolean, uint) = (module.ty(TypeVoid, &[]), module.ty(TypeBool, &[]), module.ty(TypeInt, &[32, 0]));
    let pointer = module.ty(TypePointer, &[storage_class::Private, uint]);
    let constants = [0, 3, 2, 1, random.word()].map(|value| module.global(Constant, uint, &[value])).into();
    let local_pointer = has_variables.then(|| module.ty(TypePointer, &[storage_class::Function, uint]));
    let declared = Declared {
        uint,
        boolean,
        cell: module.global(Variable, pointer, &[storage_class::Private]),
        constants,
        local_pointer,
    };
    let (helper, main) = (module.id(), module.id());
    emit(&mut module.head, Capability, &[capability::Shader]);
    emit(&mut module.head, MemoryModel, &[0, 1]);
    emit(
        &mut module.head,
        EntryPoint,
        &[with_string(&[execution_model::GLCompute, main], "main"), vec![declared.cell]].concat(),
    );
    emit(&mut module.head, ExecutionMode, &[main, execution_mode::LocalSize, 1, 1, 1]);
    emit(&mut module.head, Decorate, &[declared.cell, decoration::Volatile]);
    for (function, result, callee) in [(helper, uint, None), (main, void, Some(helper))] {
        let ty = module.ty(TypeFunction, &[result]);
        emit(&mut module.code, Function, &[result, function, 0, ty]);
        body(&mut module, random, &declared, callee, result == uint);
    }
    module.finish()
}

struct Machine {
    code: Vec<(u16, Vec<u32>)>,
    /// The position of each label and function.
    positions: HashMap<u32, usize>,
    values: HashMap<u32, u32>,
    stores: Vec<u32>,
}

impl Machine {
    /// The function's result; `None` once enough has been stored.
    fn call(&mut self, function: u32) -> Option<u32> {
        let (mut at, mut block) = (self.positions[&function] + 1, 0);
        while self.stores.len() < 60 {
            let (opcode, operands) = self.code[at].clone();
            let value = |position: usize| self.values[&operands[position]];
            at += 1;
            let result = match opcode {
                Label => {
                    let parent = std::mem::replace(&mut block, operands[0]);
                    let phis = self.code[at..].iter().take_while(|(opcode, _)| *opcode == Phi);
                    let incoming =
                        |pairs: &[u32]| self.values[&pairs.chunks(2).find(|pair| pair[1] == parent).unwrap()[0]];
                    let taken: Vec<_> = phis.map(|(_, phi)| (phi[1], incoming(&phi[2..]))).collect();
                    self.values.extend(taken);
                    continue;
                }
                Phi | SelectionMerge | LoopMerge => continue,
                Branch | BranchConditional | Switch => {
                    let case =
                        || operands[2..].chunks(2).find(|case| case[0] == value(0)).map_or(operands[1], |case| case[1]);
                    at = self.positions[&match opcode {
                        Branch => operands[0],
                        Switch => case(),
                        _ => operands[2 - value(0) as usize],
                    }];
                    continue;
                }
                // A function's variable is its own entry among the values.
                Variable => operands.get(3).map_or(0, |_| value(3)),
                Load if self.values.contains_key(&operands[2]) => value(2),
                Store if self.values.contains_key(&operands[0]) => {
                    self.values.insert(operands[0], value(1));
                    continue;
                }
                Store => {
                    self.stores.push(value(1));
                    continue;
                }
                Return => return Some(0),
                ReturnValue => return Some(value(0)),
                // Each load gives something new, so that loops end and all paths are taken.
                Load => self
                    .stores
                    .iter()
                    .fold(self.values[&0], |mixed, stored| (mixed ^ stored).wrapping_mul(0x9E37_79B1).rotate_left(13)),
                FunctionCall => self.call(operands[2])?,
                IAdd => value(2).wrapping_add(value(3)),
                ISub => value(2).wrapping_sub(value(3)),
                IMul => value(2).wrapping_mul(value(3)),
                BitwiseXor => value(2) ^ value(3),
                BitwiseAnd => value(2) & value(3),
                ULessThan => (value(2) < value(3)).into(),
                UGreaterThanEqual => (value(2) >= value(3)).into(),
                LogicalAnd => value(2) & value(3),
                LogicalOr => value(2) | value(3),
                LogicalNot => value(2) ^ 1,
                Select => value(4 - value(2) as usize),
                _ => panic!("opcode {opcode} is reached"),
            };
            self.values.insert(operands[1], result);
        }
        None
    }
}

/// The first values that a shader from [`shader`] stores, given a seed for what it loads.
pub fn stores(binary: &[u8], input: u32) -> Vec<u32> {
    let mut machine = Machine {
        code: instructions(binary),
        positions: HashMap::new(),
        values: HashMap::from([(0, input)]),
        stores: Vec::new(),
    };
    let mut main = 0;
    for (position, (opcode, operands)) in machine.code.iter().enumerate() {
        match *opcode {
            EntryPoint => main = operands[1],
            Label => _ = machine.positions.insert(operands[0], position),
            Function => _ = machine.positions.insert(operands[1], position),
            Constant => _ = machine.values.insert(operands[1], operands[2]),
            ConstantTrue | ConstantFalse | Undef => {
                machine.values.insert(operands[1], (*opcode == ConstantTrue).into());
            }
            _ => {}
        }
    }
    machine.call(main);
    machine.stores
}
