//! Writes the tables as Rust source.

use crate::model::{Enum, Grammar, Instruction, Needs, Operand};
use crate::naming::snake_case;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

struct Emitter<'a> {
    grammar: &'a Grammar,
    names: BTreeMap<String, usize>,
    needs: BTreeMap<&'a Needs, usize>,
    texts: Pool,
    operands: Pool,
}

/// A list that rows refer to by spans, so that they hold no pointers. Equal runs are kept once.
#[derive(Default)]
struct Pool {
    /// The source of its items, a line for each run.
    source: String,
    length: usize,
    starts: BTreeMap<String, usize>,
}

impl Pool {
    /// The span of a run of `length` items.
    fn span(&mut self, run: String, length: usize) -> String {
        let start = *self.starts.entry(run).or_insert_with_key(|run| {
            if length > 0 {
                _ = writeln!(self.source, "    {run}");
            }
            self.length += length;
            self.length - length
        });
        format!("s({start}, {length})")
    }
}

fn numbered<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    items.collect::<BTreeSet<T>>().into_iter().zip(0..).collect()
}

fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(separator)
}

fn lines<T>(items: impl IntoIterator<Item = T>, mut write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(|item| format!("    {}\n", write(item))).collect()
}

fn constant(name: &str, ty: &str, value: u32) -> String {
    let guard = if name.starts_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" };
    format!("pub const {guard}{}: {ty} = {value};", name.replace('.', "_"))
}

fn version(version: Option<&String>) -> String {
    version.map_or("None".to_owned(), |version| format!("Some(Version::new({}))", version.replace('.', ", ")))
}

impl Emitter<'_> {
    /// The attribute that holds the literal parameters of an enum operand.
    fn parameters_name(grammar: &Grammar, operand: &Operand) -> String {
        let kind = grammar.enums.iter().find(|kind| kind.name == operand.kind);
        let takes_any = kind.is_some_and(|kind| kind.enumerants.iter().any(|case| !case.parameters.is_empty()));
        match operand.kind.as_str() {
            "MemoryAccess" => operand.name.replace("memory_access", "alignment"),
            _ if takes_any => format!("{}_parameters", operand.name),
            _ => operand.name.clone(),
        }
    }

    fn operand(&self, operand: &Operand) -> String {
        let kind = match operand.kind.as_str() {
            "IdRef" | "PairIdRefIdRef" => "Id".to_owned(),
            "IdScope" => "EnumId(E::Scope)".to_owned(),
            "IdMemorySemantics" => "EnumId(E::MemorySemantics)".to_owned(),
            "LiteralString" => "String".to_owned(),
            "LiteralFloat" => "Float".to_owned(),
            "LiteralContextDependentNumber" | "PairLiteralIntegerIdRef" | "PairIdRefLiteralInteger" => {
                "Special".to_owned()
            }
            kind if kind.starts_with("Literal") => "Integer".to_owned(),
            kind => format!("Enum(E::{kind})"),
        };
        let quantifier = match operand.quantifier.as_str() {
            "?" => "Optional",
            "*" => "Many",
            _ => "One",
        };
        let parameters = self.names[&Self::parameters_name(self.grammar, operand)];
        format!("o({}, {parameters}, {kind}, {quantifier})", self.names[&operand.name])
    }

    fn operands(&mut self, operands: &[Operand]) -> String {
        let run = joined(operands, " ", |operand| self.operand(operand) + ",");
        self.operands.span(run, operands.len())
    }

    fn text(&mut self, text: &str) -> String {
        self.texts.span(format!("{text}\\"), text.len())
    }

    fn instruction(&mut self, row: &Instruction) -> String {
        let prefix = row.set.map_or(String::new(), |set| format!("{}.", self.grammar.sets[set].prefix));
        let set = row.set.map_or("None".to_owned(), |set| format!("Some(S::{})", self.grammar.sets[set].prefix));
        let class: String = row.class.split(['-', '_', '@']).map(capitalized).collect();
        let names = ["", "Op"].map(|start| self.text(&format!("spirv.{prefix}{start}{}", row.name))).join(", ");
        let (operands, needs) = (self.operands(&row.operands), self.needs[&row.needs]);
        let Instruction { name, opcode, has_type, has_result, .. } = row;
        format!("i([{names}], {set}, {opcode}, C::{class}, [{has_type}, {has_result}], {operands}, {needs}), // {name}")
    }

    fn instructions(&mut self) -> String {
        let rows = &self.grammar.instructions;
        let classes: BTreeSet<String> =
            rows.iter().map(|row| row.class.split(['-', '_', '@']).map(capitalized).collect()).collect();
        let sets = &self.grammar.sets;
        let set_rows = lines(sets.iter().enumerate(), |(index, set)| {
            let first = rows.iter().position(|row| row.set == Some(index)).unwrap_or(0);
            let count = rows.iter().filter(|row| row.set == Some(index)).count();
            format!(
                "SetInfo {{ set: S::{}, import: {:?}, family: {:?}, first: {first}, count: {count} }},",
                set.prefix, set.import, set.family
            )
        });
        let derive = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]";
        format!(
            "use crate::instruction::{{Instruction, SetInfo, instruction as i}};\nuse crate::packed::span as s;\n\
             use {{Class as C, InstructionSet as S}};\n\n\
             /// The grammar's grouping of an instruction.\n{derive}\npub enum Class {{\n{}}}\n\n\
             /// An extended instruction set.\n{derive}\npub enum InstructionSet {{\n{}}}\n\n\
             pub(crate) static SETS: [SetInfo; {}] = [\n{set_rows}];\n\n\
             pub(crate) const CORE_COUNT: usize = {};\n\n\
             /// Every instruction: the core by opcode, then each extended set by number.\n\
             pub static INSTRUCTIONS: [Instruction; {}] = [\n{}];\n",
            lines(&classes, |class| format!("{class},")),
            lines(sets, |set| format!("{},", set.prefix)),
            sets.len(),
            rows.iter().filter(|row| row.set.is_none()).count(),
            rows.len(),
            lines(rows, |row| self.instruction(row))
        )
    }

    fn enumeration(&mut self, kind: &Enum) -> String {
        let cases = lines(&kind.enumerants, |case| {
            let (name, aliases) = (self.text(&case.name), self.text(&case.aliases.join(",")));
            let (parameters, needs) = (self.operands(&case.parameters), self.needs[&case.needs]);
            format!("    e({name}, {aliases}, {}, {parameters}, {needs}), // {}", case.value, case.name)
        });
        format!(
            "EnumInfo {{ kind: E::{0}, name: {0:?}, mnemonic: {1:?}, is_mask: {2}, enumerants: &[\n{cases}    ] }},",
            kind.name, kind.mnemonic, kind.is_mask
        )
    }

    fn enums(&mut self) -> String {
        let enums = &self.grammar.enums;
        let decorations = enums.iter().filter(|kind| kind.name == "Decoration").flat_map(|kind| &kind.enumerants);
        format!(
            "use crate::enumeration::{{EnumInfo, enumerant as e}};\nuse crate::packed::span as s;\nuse EnumKind as E;\n\n\
             /// A kind of enum or mask.\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum EnumKind {{\n{}}}\n\n\
             pub(crate) static ENUMS: [EnumInfo; {}] = [\n{}];\n\n\
             /// For each decoration in order, the index of its attribute's name.\n\
             pub(crate) static DECORATION_NAMES: &[u16] = &[{}];\n",
            lines(enums, |kind| format!("{},", kind.name)),
            enums.len(),
            lines(enums, |kind| self.enumeration(kind)),
            joined(decorations, ", ", |case| self.names[&snake_case(&case.name)].to_string())
        )
    }

    fn availability(&self) -> String {
        let rows = lines(self.needs.keys(), |needs| {
            let capabilities: Vec<u32> =
                needs.capabilities.iter().map(|name| self.grammar.capabilities[name]).collect();
            format!(
                "Availability {{ min_version: {}, max_version: {}, capabilities: &{capabilities:?}, extensions: &{:?} }},",
                version(needs.version.as_ref()),
                version(needs.last_version.as_ref()),
                needs.extensions
            )
        });
        format!(
            "use crate::{{Availability, Version}};\n\npub(crate) static AVAILABILITIES: [Availability; {}] = [\n{rows}];\n",
            self.needs.len()
        )
    }

    /// This comes after the tables whose rows fill the pools.
    fn pools(&self) -> String {
        format!(
            "use super::enums::EnumKind as E;\nuse crate::instruction::{{Operand, OperandKind::*, Quantifier::*, operand as o}};\n\n\
             pub(crate) static OPERANDS: [Operand; {}] = [\n{}];\n\npub(crate) static TEXT: &str = \"\\\n{}\";\n",
            self.operands.length, self.operands.source, self.texts.source
        )
    }

    fn names(&self) -> String {
        format!(
            "/// The names of operands and decorations, as attributes spell them. Sorted.\n\
             pub const NAMES: &[&str] = &[\n{}];\n\n\
             /// Every extension that the grammar mentions. Sorted.\npub static EXTENSIONS: &[&str] = &[\n{}];\n",
            lines(self.names.keys(), |name| format!("{name:?},")),
            lines(&self.grammar.extensions, |name| format!("{name:?},"))
        )
    }

    fn constants(&self) -> String {
        let module = |name: &str, about: &str, body: String| format!("/// {about}\npub mod {name} {{\n{body}}}\n");
        let numbers = |set: Option<usize>| {
            let rows = self.grammar.instructions.iter().filter(|row| row.set == set);
            lines(rows, |row| constant(&row.name, "u16", row.opcode))
        };
        let mut modules = vec![module("opcode", "The core opcodes.", numbers(None))];
        for (index, set) in self.grammar.sets.iter().enumerate() {
            let about = format!("The instruction numbers of `{}`.", set.import);
            modules.push(module(&snake_case(&set.prefix), &about, numbers(Some(index))));
        }
        for kind in &self.grammar.enums {
            let body = lines(&kind.enumerants, |case| constant(&case.name, "u32", case.value));
            modules.push(module(&snake_case(&kind.name), &format!("The values of `{}`.", kind.name), body));
        }
        format!("#![allow(non_upper_case_globals)]\n\n{}", modules.join("\n"))
    }
}

fn capitalized(word: &str) -> String {
    word.char_indices().map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter }).collect()
}

/// The name and the text of each generated file.
pub fn files(grammar: &Grammar) -> Vec<(&'static str, String)> {
    let enumerants = || grammar.enums.iter().flat_map(|kind| &kind.enumerants);
    let operands = grammar.instructions.iter().flat_map(|row| &row.operands);
    let operands = operands.chain(enumerants().flat_map(|case| &case.parameters));
    let names = operands.flat_map(|operand| [operand.name.clone(), Emitter::parameters_name(grammar, operand)]);
    let decorations = grammar.enums.iter().filter(|kind| kind.name == "Decoration").flat_map(|kind| &kind.enumerants);
    let mut emitter = Emitter {
        grammar,
        names: numbered(names.chain(decorations.map(|case| snake_case(&case.name)))),
        needs: numbered(grammar.instructions.iter().map(|row| &row.needs).chain(enumerants().map(|case| &case.needs))),
        texts: Pool::default(),
        operands: Pool::default(),
    };
    let header =
        format!("// Generated by `cargo xtask` from the Khronos grammar; do not edit.\n// {}\n\n", grammar.credit);
    [
        ("availability.rs", emitter.availability()),
        ("constants.rs", emitter.constants()),
        ("enums.rs", emitter.enums()),
        ("instructions.rs", emitter.instructions()),
        ("names.rs", emitter.names()),
        ("pools.rs", emitter.pools()),
    ]
    .map(|(name, text)| (name, format!("{header}{text}")))
    .into()
}
