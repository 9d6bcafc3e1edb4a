//! The line of a shader's source that an instruction comes from, by `OpLine` or by debug instructions.

use crate::validator::{Validator, operand};
use spirula_ir::Map;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::grammar::{Class, InstructionSet, shader_debug};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// The id of a file's name, a line and a column.
type Place = [u32; 3];

#[derive(Default)]
pub struct SourceLines {
    /// The offsets at which the place changes, in order.
    changes: Vec<(usize, Option<Place>)>,
    /// Where debug instructions say that global variables are declared.
    variables: Map<u32, Place>,
}

impl Validator<'_> {
    pub fn source_lines(&self) -> SourceLines {
        let (mut lines, mut is_from_line) = (SourceLines::default(), false);
        for inst in self.instructions() {
            let number = |at| self.integer(operand(inst, at)).unwrap_or(0) as u32;
            let place =
                |source, line, column| [operand(self.def(operand(inst, source)), 2), number(line), number(column)];
            let change = match (inst.opcode, self.extended(inst, InstructionSet::ShaderDebug)) {
                (Line, _) => Some([0, 1, 2].map(|at| operand(inst, at))),
                (NoLine | FunctionEnd, _) | (_, Some(shader_debug::DebugNoLine)) => None,
                // An `OpLine` before a function is for its first block too.
                (Label, _) if !is_from_line => None,
                (Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable, _) => {
                    is_from_line = false;
                    continue;
                }
                (_, Some(shader_debug::DebugLine)) => Some(place(2, 3, 5)),
                (_, Some(shader_debug::DebugGlobalVariable)) => {
                    lines.variables.insert(operand(inst, 9), place(4, 5, 6));
                    continue;
                }
                _ => continue,
            };
            is_from_line = inst.opcode == Line;
            lines.changes.push((inst.offset, change));
        }
        lines
    }
}

impl SourceLines {
    /// For a decoration, the line is that of its target.
    pub fn at(&self, validator: &Validator<'_>, offset: usize) -> Option<SourceLine> {
        let inst = (offset >= HEADER_WORDS).then(|| validator.index.at(offset))?;
        let is_decoration = inst.grammar().class == Class::Annotation;
        let subject = if is_decoration { validator.def(operand(inst, 0)) } else { inst };
        let passed = self.changes.partition_point(|&(start, _)| start < subject.offset);
        let declared = subject.result().and_then(|id| self.variables.get(&id).copied());
        let [file, line, column] = declared.or_else(|| self.changes[..passed].last()?.1)?;
        let name = Some(validator.def(file)).filter(|name| name.opcode == String)?;
        Some(SourceLine { file: crate::validator::text(name.operands()), line, column })
    }
}
