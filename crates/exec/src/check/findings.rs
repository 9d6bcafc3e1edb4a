//! Collects what the checker sees, so that one fault is one finding however often it happens.

use spirula_ir::grammar::{InstructionSet, opcode, shader_debug};
use spirula_ir::operands::{self, Word};
use spirula_ir::{Body, Context, Map, Origin, Str};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FindingKind {
    DataRace,
    OutOfBounds,
    Uninitialized,
    DivergentBarrier,
    Undefined,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub resource: Option<String>,
    pub origin: Origin,
    /// The other access of a race, or the other end of a bad value's way.
    pub related: Option<(Origin, String)>,
    /// The global ids of those that took part the first time.
    pub invocations: Vec<[u64; 3]>,
    pub count: u64,
    /// The lines of source at `origin` and at `related`, if the module holds them.
    pub quotes: [Option<String>; 2],
}

/// The text of each source file that a module holds.
fn sources(context: &Context, module: &Body) -> Map<Str, String> {
    let (mut sources, mut last) = (Map::<Str, String>::default(), None);
    for op in module.top_ops() {
        let (code, extended) = (module.kind(op).opcode(), module.kind(op).extended());
        let is_continued = extended == Some((InstructionSet::ShaderDebug, shader_debug::DebugSourceContinued));
        if !is_continued
            && code != Some(opcode::Source)
            && extended != Some((InstructionSet::ShaderDebug, shader_debug::DebugSource))
        {
            continue;
        }
        let mut strings = Vec::new();
        _ = operands::walk(context, module, op, |word| match word {
            Word::String(text) => strings.push(text),
            Word::Id(id) => strings.extend(id.as_string()),
            _ => {}
        });
        if !is_continued {
            last = (!strings.is_empty()).then(|| strings.remove(0));
        }
        if let Some((file, &text)) = last.zip(strings.first()) {
            *sources.entry(file).or_default() += &context.text(text);
        }
    }
    sources
}

/// A line of a source. A `#line` directive says what number the next has.
fn line_of(source: &str, wanted: u32) -> Option<String> {
    let (mut number, mut found) = (0u32, None);
    for line in source.lines() {
        number = number.saturating_add(1);
        let directive =
            line.trim_start().strip_prefix("#line").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        match directive {
            Some(next) => number = u32::saturating_sub(next, 1),
            None if number == wanted => found = Some(line),
            None => {}
        }
    }
    found.map(str::to_owned)
}

/// Merges the findings that agree in kind, resource and line, and adds the lines of source.
pub fn finish(context: &Context, module: &Body, all: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let (mut findings, mut indices, sources) = (Vec::<Finding>::new(), Map::default(), sources(context, module));
    let place = |origin: Origin| origin.loc.and_then(|loc| context.file_position(loc));
    let quote = |origin: Origin| place(origin).and_then(|(file, line, _)| line_of(sources.get(&file)?, line));
    for finding in all {
        let line = |origin: Origin| place(origin).map(|(_, line, _)| line);
        let key = |origin: Origin| (finding.kind, finding.resource.clone(), line(origin));
        // A race is the same whichever of its accesses came first.
        let other = finding.related.as_ref().map(|related| related.0).filter(|_| finding.kind == FindingKind::DataRace);
        let mirrored = other.and_then(|other| indices.get(&key(other)).copied()).filter(|&index: &usize| {
            findings[index].related.as_ref().is_some_and(|related| line(related.0) == line(finding.origin))
        });
        let index = mirrored.unwrap_or_else(|| *indices.entry(key(finding.origin)).or_insert(findings.len()));
        match findings.get_mut(index) {
            Some(same) => same.count += finding.count,
            None => {
                let quotes = [quote(finding.origin), finding.related.as_ref().and_then(|related| quote(related.0))];
                findings.push(Finding { quotes, ..finding });
            }
        }
    }
    findings
}
