//! The rules for debug instructions: each operand must be the sort of thing that it describes.
//!
//! `NonSemantic.Shader.DebugInfo` and `OpenCL.DebugInfo.100` number their instructions alike, and name their operands
//! alike. So one table serves both, by an operand's name. The first has ids of constants where the second has literals.

use super::signature::VOID;
use crate::names::{one_of, operand_name};
use crate::validator::{Validator, operand, operands_from, text};
use spirula_decode::index::Inst;
use spirula_ir::Map;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::shader_debug::*;
use spirula_ir::grammar::{INSTRUCTIONS, Instruction, InstructionSet, OperandKind};

#[derive(Clone, Copy)]
enum Wanted {
    Anything,
    /// An `OpConstant` of an unsigned 32-bit type.
    Word,
    Core(&'static [u16]),
    Debug(&'static [u16]),
    /// Either of those.
    Either(&'static [u16], &'static [u16]),
    Type,
    TypeOrVoid,
}

const SCOPES: &[u16] = &[DebugCompilationUnit, DebugFunction, DebugLexicalBlock, DebugTypeComposite];

fn wanted(instruction: u16, operand: &str) -> Wanted {
    use Wanted::*;
    match (instruction, operand) {
        (DebugTypeTemplateParameter..=DebugTypeTemplateParameterPack | DebugImportedEntity, _) => Anything,
        (DebugMacroDef | DebugMacroUndef | DebugLexicalBlockDiscriminator | DebugTypePtrToMember, _) => Anything,
        (DebugInlinedVariable | DebugStoragePath | DebugBuildIdentifier | DebugEntryPoint, _) => Anything,
        (_, "name" | "linkage_name" | "file" | "text") => Core(&[String]),
        (_, "source") => Debug(&[DebugSource]),
        (_, "line" | "column" | "line_start" | "line_end" | "column_start" | "column_end" | "scope_line") => Word,
        (_, "flags" | "version" | "dwarf_version" | "language" | "encoding" | "storage_class") => Word,
        (_, "type_qualifier" | "arg_number" | "op_code") => Word,
        (DebugTypeVector, "component_count") | (DebugTypeMatrix, "vector_count") => Word,
        (DebugTypeBasic, "size") => Core(&[Constant]),
        (DebugTypeArray, "component_counts") => {
            Either(&[Constant, SpecConstant, SpecConstantOp], &[DebugGlobalVariable, DebugLocalVariable, DebugInfoNone])
        }
        (DebugGlobalVariable, "variable") => Either(
            &[
                Variable,
                UntypedVariableKHR,
                Constant,
                ConstantTrue,
                ConstantFalse,
                ConstantComposite,
                ConstantNull,
                SpecConstant,
                SpecConstantTrue,
                SpecConstantFalse,
                SpecConstantComposite,
                SpecConstantOp,
            ],
            &[DebugInfoNone, DebugExpression],
        ),
        (DebugTypeFunction, "return_type") => TypeOrVoid,
        (DebugTypeFunction, "parameter_types") => Type,
        (DebugTypeInheritance | DebugTypeCooperativeMatrixKHR, _) => Anything,
        (_, "parent" | "scope") => Debug(SCOPES),
        (DebugTypeVector | DebugTypeQualifier, "base_type") => Debug(&[DebugTypeBasic]),
        (DebugTypeMatrix, "vector_type") => Debug(&[DebugTypeVector]),
        (DebugTypePointer | DebugTypeArray | DebugTypedef, "base_type") => Type,
        (DebugTypeMember | DebugGlobalVariable | DebugLocalVariable, "type") => Type,
        (DebugFunction | DebugFunctionDeclaration, "type") => Type,
        (DebugTypeComposite, "members") => {
            Debug(&[DebugTypeMember, DebugFunction, DebugFunctionDeclaration, DebugTypeInheritance, DebugTypeComposite])
        }
        (DebugTypeTemplate, "target") => Debug(&[DebugTypeComposite, DebugFunction]),
        (DebugFunction, "declaration") => Debug(&[DebugFunctionDeclaration]),
        (DebugFunction, "function") => Either(&[Function], &[DebugInfoNone]),
        (DebugFunctionDefinition, "function") => Debug(&[DebugFunction]),
        (DebugFunctionDefinition, "definition") => Core(&[Function]),
        (DebugDeclare | DebugValue, "local_variable") => Debug(&[DebugLocalVariable]),
        (DebugDeclare, "variable") => Core(&[Variable, FunctionParameter]),
        (DebugDeclare | DebugValue, "expression") => Debug(&[DebugExpression]),
        (DebugExpression, _) => Debug(&[DebugOperation]),
        (DebugScope, "inlined_at") | (DebugInlinedAt, "inlined") => Debug(&[DebugInlinedAt]),
        _ => Anything,
    }
}

impl Validator<'_> {
    pub(super) fn check_debug_info(&self, inst: Inst<'_>, grammar: &'static Instruction, function: u32) {
        let Some(set) = grammar.set else { return };
        let roles = grammar.operands().iter().chain(grammar.operands().last().into_iter().cycle());
        let repeats =
            grammar.operands().last().is_some_and(|last| last.quantifier == spirula_ir::grammar::Quantifier::Many);
        let count = if repeats { usize::MAX } else { grammar.operands().len() };
        for (&id, role) in
            operands_from(inst, 2).iter().zip(roles).take(count).filter(|(_, role)| role.kind == OperandKind::Id)
        {
            let (definition, number) = (self.def(id), self.extended(self.def(id), set));
            let core_names = |any: &[u16]| {
                any.iter()
                    .filter_map(|&it| Instruction::core(it))
                    .map(|it| format!("an Op{}", it.name()))
                    .collect::<Vec<_>>()
            };
            let debug_names = |any: &[u16]| {
                let rows = any.iter().filter_map(|&it| set.index_of(it.into()));
                rows.map(|row| format!("a {}", INSTRUCTIONS[row].name().rsplit('.').next().unwrap_or_default()))
                    .collect::<Vec<_>>()
            };
            let is_among = |any: &[u16]| number.is_some_and(|number| any.contains(&number));
            let lack = match wanted(grammar.opcode, role.role()) {
                Wanted::Word
                    if definition.opcode != Constant
                        || self.fit(&super::signature::U32, self.type_id(id)).is_none() =>
                {
                    "an OpConstant of u32".into()
                }
                Wanted::Core(any) if !any.contains(&definition.opcode) => one_of(core_names(any)),
                Wanted::Debug(any) if !is_among(any) => one_of(debug_names(any)),
                Wanted::Either(core, any) if !core.contains(&definition.opcode) && !is_among(any) => {
                    one_of([core_names(core), debug_names(any)].concat())
                }
                Wanted::Type if !number.is_some_and(is_debug_type) => "a debug type".into(),
                Wanted::TypeOrVoid if definition.opcode != TypeVoid && !number.is_some_and(is_debug_type) => {
                    "a debug type or void".into()
                }
                _ => continue,
            };
            return self.fail(inst, format!("{} must be {lack}", operand_name(role)));
        }
        if set == InstructionSet::ShaderDebug {
            self.check_debug_numbers(inst, grammar);
            let is_at_home = grammar.opcode != DebugFunctionDefinition || operand(inst, 3) == function;
            self.require(is_at_home, inst, "it must name the function that it is in");
        }
    }

    /// Lines must be within their source, and counts within their bounds.
    fn check_debug_numbers(&self, inst: Inst<'_>, grammar: &Instruction) {
        let named =
            |name: &str| grammar.operands().iter().position(|it| it.role() == name).map(|at| operand(inst, at + 2));
        let number = |name: &str| named(name).and_then(|id| self.word(id));
        match grammar.opcode {
            DebugLine => {
                let [start, end] =
                    [["line_start", "column_start"], ["line_end", "column_end"]].map(|place| place.map(number));
                self.require(start <= end, inst, "it ends before it starts");
                self.require(start[0] != Some(0), inst, "lines count from 1");
            }
            DebugTypeVector | DebugTypeMatrix => {
                let count = self.word(operand(inst, 3));
                self.require(count.is_none_or(|count| (1..=4).contains(&count)), inst, "its count must be from 1 to 4");
            }
            _ => {}
        }
        let sources = self.source_lengths.get_or_init(|| self.find_source_lengths());
        let Some(lengths) = named("source").and_then(|source| sources.get(&source)).filter(|it| !it.is_empty()) else {
            return;
        };
        for [line, column] in
            [["line", "column"], ["line_start", "column_start"], ["line_end", "column_end"]].map(|it| it.map(number))
        {
            let Some(line) = line.filter(|&line| line > 0) else { continue };
            match (lengths.get(line as usize - 1), column) {
                (None, _) => {
                    self.fail(inst, format!("it is on line {line}, but its source has only {}", lengths.len()))
                }
                (Some(&length), Some(column)) => require!(
                    self,
                    column <= length + 1,
                    inst,
                    "it is at column {column}, but line {line} has only {length}"
                ),
                _ => {}
            }
        }
    }

    /// The length of each line of each `DebugSource` that has a text.
    fn find_source_lengths(&self) -> Map<u32, Vec<u32>> {
        // Sources may share a text, so they get only as many bytes as the module has.
        let (mut sources, mut latest, mut room) = (Map::<u32, Vec<u32>>::default(), 0, self.index.words.len());
        for inst in self.globals() {
            let position = match self.extended(inst, InstructionSet::ShaderDebug) {
                Some(DebugSource) => {
                    latest = inst.words[1];
                    3
                }
                Some(DebugSourceContinued) => 2,
                _ => continue,
            };
            let text = self.def(operand(inst, position)).operands();
            let Some(left) = room.checked_sub(text.len()) else { return Map::default() };
            room = left;
            let lengths = sources.entry(latest).or_insert_with(|| vec![0]);
            for byte in text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0) {
                match lengths.last_mut() {
                    Some(length) if byte != b'\n' => *length += 1,
                    _ => lengths.push(0),
                }
            }
        }
        sources.values_mut().for_each(|lengths| _ = lengths.pop_if(|last| *last == 0));
        sources
    }

    /// `NonSemantic.Graph.DebugInfo`, which the grammar lacks, has `DebugGraph`, `DebugOperation` and `DebugTensor`.
    pub(super) fn check_graph_debug_info(&self, inst: Inst<'_>) {
        if !text(self.def(operand(inst, 0)).operands()).starts_with("NonSemantic.Graph.DebugInfo.") {
            return;
        }
        self.require_result(inst, VOID);
        let subject = operand(inst, 2);
        let is_tensor = |ty: u32| self.def(self.array_element(ty).unwrap_or(ty)).opcode == TypeTensorARM;
        let holds_tensors = |ty: u32| {
            is_tensor(ty)
                || self.def(ty).opcode == TypeStruct && self.def(ty).operands().iter().all(|&it| is_tensor(it))
        };
        let (fits, wanted) = match operand(inst, 1) {
            1 => (self.def(subject).opcode == GraphARM, "a graph"),
            2 => (self.def(subject).words.get(2..4) == Some(&[operand(inst, 0), 1]), "a DebugGraph"),
            3 => (holds_tensors(self.type_id(subject)), "a tensor, or a composite of tensors"),
            _ => return,
        };
        require!(self, fits, inst, "its first operand must be {wanted}");
        let are_local =
            operand(inst, 1) != 2 || operands_from(inst, 4).iter().all(|&id| self.index.is_local(self.def(id)));
        self.require(are_local, inst, "it must list instructions of its graph");
        self.require(self.def(operand(inst, 3)).opcode == String, inst, "its name must be an OpString");
    }
}

fn is_debug_type(number: u16) -> bool {
    matches!(number, DebugInfoNone | DebugTypeBasic..=DebugTypeTemplateParameterPack | DebugTypeMatrix..=DebugTypeCooperativeMatrixKHR)
}
