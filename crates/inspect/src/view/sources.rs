//! The source files that a module holds, with the lines of its text that come from each of their rows.

use super::graphs::PrintedModule;
use crate::printable;
use serde::Serialize;
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::sources::{self, LineChange};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Context, Map, Traits};

#[derive(Serialize)]
pub struct Row {
    /// As the module counts, which follows `#line`.
    number: u32,
    text: String,
    /// Of the module's text, from 1.
    lines: Vec<usize>,
}

#[derive(Serialize)]
pub struct SourceFile {
    name: String,
    rows: Vec<Row>,
}

/// Adds the files of a `spirv.module` that was parsed from `printed`.
pub fn add_files(context: &Context, printed: &PrintedModule<'_>, module: &Body, files: &mut Vec<SourceFile>) {
    let mut places = Map::default();
    for (name, text) in sources::files(context, module) {
        let mut rows = Vec::new();
        for (number, text) in sources::numbered_lines(&text) {
            places.insert((name, number), (files.len(), rows.len()));
            let text = text.split('\t').map(printable).collect::<Vec<_>>().join("\t");
            rows.push(Row { number, text, lines: Vec::new() });
        }
        files.push(SourceFile { name: printable(&context.text(name)).into_owned(), rows });
    }
    if places.is_empty() {
        return;
    }
    let symbols = SymbolTable::new(module);
    let constants = GlobalConstants::new(context, module, &symbols);
    let mut link = |body: &Body, op, in_force| {
        let place = body.origin(op).loc.or(in_force).and_then(|loc| context.file_position(loc));
        if let Some(&(file, row)) = place.and_then(|(name, number, _)| places.get(&(name, number))) {
            files[file].rows[row].lines.push(printed.line_of(body, op) + 1);
        }
    };
    for global in module.top_ops() {
        link(module, global, None);
        let Some(body) = module.nested(global) else { continue };
        let mut in_force = None;
        for op in body.walk(Body::ROOT) {
            match sources::line_change(&constants, body, op) {
                Some(LineChange(loc)) => in_force = loc,
                None => link(body, op, in_force),
            }
            in_force = in_force.filter(|_| !body.kind(op).is(Traits::TERMINATOR));
        }
    }
}
