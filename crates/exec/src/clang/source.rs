//! Prints stretches as C. Only numbers of the program get there, and no name of the module.
//!
//! A register is the vector `rN`, the active lanes are the mask `active`, and those that wait at a label are `wN`.

use super::formulas;
use super::stretches::object_of;
use crate::data::Place;
use crate::embedded::{Plan, Stretch};
use crate::lanes::{Access, Instruction, Kind, Label, Loops, Value};
use spirula_ir::SideTable;

struct Writer<'a> {
    plan: &'a Plan<'a>,
    loops: Loops,
    /// Whether a `Leave` to each label has been written.
    is_reached: SideTable<Label, bool>,
}

impl Writer<'_> {
    fn type_of(&self, value: Value) -> &'static str {
        if self.plan.program.values[value].is_wide { "U64" } else { "U32" }
    }

    fn value(&self, value: Value) -> String {
        match self.plan.program.constant(value) {
            Some(bits) => format!("(({}){bits}u)", self.type_of(value)),
            None => format!("r{}", value.index()),
        }
    }

    fn copy(&self, from: Value, to: Value, mask: Option<&str>) -> String {
        let (wide, from, to) = (self.type_of(to).replace('U', "I"), self.value(from), self.value(to));
        mask.map_or(format!("{to} = {from};"), |mask| format!("{to} = CAST({mask}, {wide}) < 0 ? {from} : {to};"))
    }

    /// The last arguments of a load or a store.
    fn place(&self, instruction: &Instruction, access: &Access) -> String {
        let object = object_of(self.plan, instruction).expect("a stretch knows its objects");
        let width = if let Place::Private(_) = self.plan.bindings[object].place { self.plan.width } else { 0 };
        format!(
            "memory[{}], {}, {}u, 16 * chunk, {width}",
            object.index(),
            self.value(instruction.inputs[1]),
            access.displacement
        )
    }

    fn leave(&mut self, position: usize, to: Label, when: Option<bool>, next_block: usize) -> String {
        let (code, target, label) = (&self.plan.program.code, self.loops.labels[to], to.index());
        let instruction = &code[position];
        // Other lanes may hold values in the outputs, unless this is the first way to the label since it last ran.
        let stays_in_loop = self.loops.around(position).next().is_none_or(|inner| inner.contains(&target));
        let is_first = if target > position {
            !self.is_reached.replace(to, true) && stays_in_loop
        } else {
            let is_other_way = |other: &Instruction| matches!(other.kind, Kind::Leave { to: own, .. } if own == to);
            when.is_none()
                && code[position + 1].kind == Kind::Repeat(to)
                && !code[target..position].iter().any(is_other_way)
        };
        let pairs = instruction.carried().iter().zip(&instruction.outputs);
        let copies: String = pairs.map(|(&from, &to)| self.copy(from, to, (!is_first).then_some("leaving"))).collect();
        match when {
            None => format!("{{ I32 leaving = active; {copies} w{label} |= leaving; }}"),
            Some(when) => {
                let (condition, test) = (self.value(instruction.inputs[0]), if when { "!=" } else { "==" });
                format!(
                    "{{ I32 leaving = active & ({condition} {test} 0); {copies} w{label} |= leaving; active ^= leaving; }} \
                     if (!bits(active)) goto at{next_block};"
                )
            }
        }
    }

    fn statement(&mut self, position: usize, end: usize) -> String {
        let code = &self.plan.program.code;
        let instruction @ Instruction { kind, inputs, outputs, .. } = &code[position];
        let next_block = || (position + 1..end).find(|&next| code[next].kind.starts_block()).unwrap_or(end);
        match *kind {
            Kind::Compute(ref operation) => {
                let (types, formula) = formulas::of(operation).expect("a stretch has formulas");
                let declare = |((ty, name), &input): ((&String, char), &Value)| {
                    format!("{ty} {name} = ({ty}){}; ", self.value(input))
                };
                let operands: String = types.iter().zip("xyz".chars()).zip(inputs).map(declare).collect();
                format!("{{ {operands}{} = {formula}; }}", self.value(outputs[0]))
            }
            Kind::Keep => self.copy(inputs[0], outputs[0], Some("active")),
            Kind::Load(ref access) => {
                format!("{} = load{}({});", self.value(outputs[0]), access.bytes, self.place(instruction, access))
            }
            Kind::Store(ref access) => format!(
                "store{}({}, active, {});",
                access.bytes,
                self.value(inputs[2]),
                self.place(instruction, access)
            ),
            Kind::Label(label) => {
                format!(
                    "at{position}: active = w{0}; w{0} = 0; if (!bits(active)) goto at{1};",
                    label.index(),
                    next_block()
                )
            }
            Kind::Leave { to, when } => self.leave(position, to, when, next_block()),
            Kind::Repeat(label) => format!(
                "at{position}: if (bits(w{})) {{ if (__builtin_expect(!--rounds, 0) && (rounds = 1 << 16, frame->must_stop(frame->shared))) return; goto at{}; }}",
                label.index(),
                self.loops.labels[label]
            ),
            _ => unreachable!("a stretch has no other instruction"),
        }
    }

    fn function(&mut self, number: usize, stretch: &Stretch) -> String {
        let mut lines = vec![
            format!(
                "void stretch{number}(const Frame *frame) {{ const Memory *restrict memory = frame->memory; u32 rounds = 1 << 16;"
            ),
            "for (u64 chunk = frame->first; chunk < frame->end; chunk++) {".to_owned(),
            "I32 active = frame->mask[chunk - frame->first]; if (!bits(active)) continue;".to_owned(),
        ];
        let mut stores = Vec::new();
        for (index, &register) in stretch.registers.iter().enumerate() {
            let ([low, high], name) =
                ([0, 1].map(|half| format!("frame->planes[{}][chunk]", 2 * index + half)), self.value(register));
            let (load, store) = match self.plan.program.values[register].is_wide {
                true => (
                    format!("U64 {name} = CAST({low}, U64) | CAST({high}, U64) << 32;"),
                    format!("{low} = CAST({name}, U32); {high} = CAST({name} >> 32, U32);"),
                ),
                false => (format!("U32 {name} = {low};"), format!("{low} = {name};")),
            };
            lines.push(load);
            stores.extend(stretch.results.contains(&register).then_some(store));
        }
        for instruction in &self.plan.program.code[stretch.code.clone()] {
            if let Kind::Label(label) = instruction.kind {
                lines.push(format!("I32 w{} = 0;", label.index()));
            }
        }
        lines.extend(stretch.code.clone().map(|position| self.statement(position, stretch.code.end)));
        format!("{}\nat{}:;\n{}\n}} }}\n", lines.join("\n"), stretch.code.end, stores.join("\n"))
    }
}

pub fn write(plan: &Plan, stretches: &[Stretch]) -> String {
    let mut writer = Writer { plan, loops: Loops::new(&plan.program.code), is_reached: SideTable::new(false) };
    let functions = stretches.iter().enumerate().map(|(number, stretch)| writer.function(number, stretch));
    std::iter::once(include_str!("prelude.c").to_owned()).chain(functions).collect()
}
