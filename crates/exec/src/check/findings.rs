//! Collects what the checker sees, so that one fault is one finding however often it happens.

use spirula_analysis::sources::numbered_lines;
use spirula_ir::{Context, Map, Origin, Str};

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

/// Merges the findings that agree in kind, resource and line, and adds the lines of source.
pub fn finish(context: &Context, sources: &Map<Str, String>, all: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let (mut findings, mut indices) = (Vec::<Finding>::new(), Map::default());
    let place = |origin: Origin| origin.loc.and_then(|loc| context.file_position(loc));
    let quote = |origin: Origin| {
        let (file, line, _) = place(origin).filter(|&(_, line, _)| line > 0)?;
        numbered_lines(sources.get(&file)?).filter(|&(number, _)| number == line).last().map(|(_, text)| text.into())
    };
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
