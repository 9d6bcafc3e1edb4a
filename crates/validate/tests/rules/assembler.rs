//! Enough of SPIR-V assembly for the tests. Every number is one word, and strings hold no spaces.

use spirula_ir::grammar::words::{MAGIC, first_word, push_string};
use spirula_ir::grammar::{EnumKind, INSTRUCTIONS, Instruction, OperandKind};
use std::collections::HashMap;

/// Lines that most modules share, by the word that stands for them.
const SHORTHANDS: &[(&str, &str)] = &[
    ("SHADER", "OpCapability Shader | OpCapability Linkage"),
    (
        "GRAPHS",
        "OpCapability Shader | OpCapability TensorsARM | OpCapability GraphARM | OpCapability ReplicatedCompositesEXT \
         | OpExtension \"SPV_ARM_tensors\" | OpExtension \"SPV_ARM_graph\" | OpExtension \"SPV_EXT_replicated_composites\"",
    ),
    ("MODEL", "OpMemoryModel Logical GLSL450"),
    (
        "TYPES",
        "%void = OpTypeVoid | %fn = OpTypeFunction %void | %bool = OpTypeBool | %int = OpTypeInt 32 0 \
         | %float = OpTypeFloat 32 | %true = OpConstantTrue %bool | %0 = OpConstant %int 0 | %1 = OpConstant %int 1 \
         | %2 = OpConstant %int 2 | %local = OpTypePointer Function %int",
    ),
    ("VECTORS", "%v2 = OpTypeVector %float 2 | %v3 = OpTypeVector %float 3 | %v4 = OpTypeVector %float 4"),
    ("VULKAN", "OpCapability Shader | OpMemoryModel Logical GLSL450"),
    ("COMPUTE", "OpEntryPoint GLCompute %main \"main\" | OpExecutionMode %main LocalSize 1 1 1"),
    ("END", "OpReturn | OpFunctionEnd"),
    ("MAIN", "%main = OpFunction %void 0 %fn | %entry = OpLabel"),
];

/// The words of a module, and the line that each comes from. ` | ` parts the instructions of one line.
pub fn assemble(text: &str) -> (Vec<u32>, Vec<usize>) {
    let minor = text.split_once("; version 1.").map_or(3, |(_, rest)| rest[..1].parse().unwrap());
    let (mut words, mut lines) = (vec![MAGIC, 0x1_0000 | minor << 8, 0, 0, 0], vec![0; 5]);
    let mut ids = HashMap::new();
    let expand = |part| SHORTHANDS.iter().find(|entry| entry.0 == part).map_or(part, |entry| entry.1).split(" | ");
    for (line, code) in text.lines().map(|line| line.split(';').next().unwrap().trim()).enumerate() {
        for source in code.split(" | ").flat_map(expand).filter(|source| !source.is_empty()) {
            let mut tokens: Vec<_> = source.split_whitespace().collect();
            let result = (tokens.get(1) == Some(&"=")).then(|| tokens.drain(..2).next().unwrap());
            let instruction = Instruction::core_named(&tokens[0].as_bytes()[2..]).expect(source);
            result.into_iter().for_each(|result| tokens.insert(1 + usize::from(instruction.has_type), result));
            let start = words.len();
            words.push(0);
            for &token in &tokens[1..] {
                let next_id = ids.len() as u32 + 1;
                match token.as_bytes() {
                    [b'%', ..] => words.push(*ids.entry(token).or_insert(next_id)),
                    [b'"', text @ .., b'"'] => push_string(&mut words, text),
                    _ => words.push(token.parse().ok().or_else(|| enumerant(instruction, token)).expect(source)),
                }
            }
            words[start] = first_word(instruction.opcode, words.len() - start);
            lines.resize(words.len(), line);
        }
    }
    words[3] = ids.len() as u32 + 1;
    (words, lines)
}

fn enumerant(instruction: &Instruction, name: &str) -> Option<u32> {
    let own = instruction.operands().iter().filter_map(|operand| match operand.kind {
        OperandKind::Enum(kind) => Some(kind),
        _ => None,
    });
    let extended = || INSTRUCTIONS.iter().find(|it| it.set.is_some() && it.name() == name).map(|it| it.opcode.into());
    own.chain([EnumKind::BuiltIn, EnumKind::LinkageType])
        .find_map(|kind| Some(kind.named(name.as_bytes())?.value))
        .or_else(extended)
}
