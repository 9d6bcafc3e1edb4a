//! The source text that a module holds, and the debug instructions that point into it.

use crate::constants::GlobalConstants;
use crate::effects;
use spirula_ir::grammar::{Class, InstructionSet, opcode, shader_debug};
use spirula_ir::operands::{self, Word};
use spirula_ir::{Body, Context, Loc, Op, Set, Str, names};

fn words(context: &Context, body: &Body, op: Op) -> Vec<Word> {
    let mut words = Vec::new();
    _ = operands::walk(context, body, op, |word| words.push(word));
    words
}

/// Whether an op is debug information, or the import of a set of instructions that are.
pub fn is_debug(context: &Context, body: &Body, op: Op) -> bool {
    let set = body.attr(op, names::INSTRUCTION_SET).and_then(|name| name.as_string()).map(|name| context.bytes(name));
    // The grammar lacks the set that describes graphs.
    let describes = |name: &[u8]| {
        name.starts_with(b"NonSemantic.Graph.DebugInfo.")
            || InstructionSet::imported_as(name).is_some_and(InstructionSet::is_descriptive)
    };
    let is_core = body.def(op).instruction.is_some_and(|found| found.set.is_none() && found.class == Class::Debug);
    is_core || effects::is_descriptive(body.kind(op)) || set.is_some_and(describes)
}

/// The name and the text of each source file, in the module's order. If a module holds a file twice, the first counts.
pub fn files(context: &Context, module: &Body) -> Vec<(Str, String)> {
    let (mut files, mut known, mut is_open) = (Vec::<(Str, String)>::new(), Set::default(), false);
    for op in module.top_ops() {
        let (code, extended) = (module.kind(op).opcode(), module.kind(op).extended());
        let is_continued = extended == Some((InstructionSet::ShaderDebug, shader_debug::DebugSourceContinued));
        let is_first =
            code == Some(opcode::Source) || extended == Some((InstructionSet::ShaderDebug, shader_debug::DebugSource));
        if !is_first && !is_continued {
            continue;
        }
        let string = |word| match word {
            Word::String(text) => Some(text),
            Word::Id(id) => id.as_string(),
            _ => None,
        };
        match words(context, module, op).into_iter().filter_map(string).collect::<Vec<_>>()[..] {
            [name, text, ..] if is_first => {
                is_open = known.insert(name);
                files.extend(is_open.then(|| (name, context.text(text).into_owned())));
            }
            [more] if is_continued && is_open => {
                files.last_mut().into_iter().for_each(|it| it.1 += &context.text(more))
            }
            _ => is_open = false,
        }
    }
    files
}

/// Each line of a source with its number. A `#line` directive says what number the next has, and itself has 0.
/// Of several lines with one number, the last is meant: compilers put lines of their own before a `#line 1`.
pub fn numbered_lines(source: &str) -> impl Iterator<Item = (u32, &str)> {
    source.lines().scan(1u32, |next, line| {
        let directive =
            line.trim_start().strip_prefix("#line").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        let number = std::mem::replace(next, directive.unwrap_or(next.saturating_add(1)));
        Some((if directive.is_some() { 0 } else { number }, line))
    })
}

/// The place of the ops after a `DebugLine`, or none after a `DebugNoLine`.
pub struct LineChange(pub Option<Loc>);

/// What an op of a function says of the place of those after it, if it is such an instruction.
pub fn line_change(constants: &GlobalConstants, body: &Body, op: Op) -> Option<LineChange> {
    let GlobalConstants { context, module, symbols, .. } = *constants;
    let place = || {
        let [Word::Id(source), Word::Id(line), _, Word::Id(column), ..] = words(context, body, op)[..] else {
            return None;
        };
        let [Word::Id(file), ..] = words(context, module, symbols.resolve(Some(source))?)[..] else { return None };
        let number = |id| constants.integer(id).map(|number| number as u32);
        Some(context.file_loc(file.as_string()?, number(line)?, number(column)?))
    };
    match body.kind(op).extended()? {
        (InstructionSet::ShaderDebug, shader_debug::DebugLine) => Some(LineChange(place())),
        (InstructionSet::ShaderDebug, shader_debug::DebugNoLine) => Some(LineChange(None)),
        _ => None,
    }
}
