//! Writes the page. Its markup, style and scripts are in the folder `page`, and go into the one file with the module.
//!
//! The module is there as plain text, and as JSON from which the scripts make links and graphs only for what is in
//! sight. That is what lets a browser open a large one at once. In the JSON, lines count from 1:
//!
//! | Key | Holds |
//! |---|---|
//! | `tokens` | a string for each line; see [`tokens_of`] |
//! | `folds`, `moduleLines` | the first and the last line of each region, and the first of those that are modules |
//! | `graphs` | a [`Drawing`] for each function |
//! | `files` | the [`SourceFile`](super::sources::SourceFile)s |

use super::View;
use super::graphs::Diagram;
use super::layout::{self, Frame, Route};
use crate::listing::{Listing, TokenKind};
use crate::printable;
use serde::Serialize;
use std::fmt::{self, Display, Formatter, Write};

const CHUNK_LINES: usize = 200;
/// Further right than this, only names become elements, since one constant can have a million numbers.
const COLOURED_COLUMNS: usize = 1000;

/// In the order in which they need each other.
const SCRIPTS: [&str; 6] = [
    include_str!("page/elements.js"),
    include_str!("page/text.js"),
    include_str!("page/source.js"),
    include_str!("page/graph.js"),
    include_str!("page/panes.js"),
    include_str!("page/main.js"),
];

/// Text that stays text between tags. It must be printable already.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'<' | b'>' | b'&')) {
            out.write_str(&rest[..at])?;
            out.write_str(match rest.as_bytes()[at] {
                b'<' => "&lt;",
                b'>' => "&gt;",
                _ => "&amp;",
            })?;
            rest = &rest[at + 1..];
        }
        out.write_str(rest)
    }
}

/// The class in `page.css`.
fn class_of(kind: TokenKind) -> Option<char> {
    Some(match kind {
        TokenKind::Value => 'v',
        TokenKind::Block => 'b',
        TokenKind::Symbol | TokenKind::SymbolName => 'y',
        TokenKind::Alias | TokenKind::Dialect | TokenKind::Struct => 't',
        TokenKind::Op => 'o',
        TokenKind::String | TokenKind::Anchor => 's',
        TokenKind::Number => 'n',
        TokenKind::Comment => 'c',
        TokenKind::Word | TokenKind::Other => return None,
    })
}

/// A line's coloured tokens, as in `4v2=17 3o10 1v2>16`. Each is its distance from the last, its class and its length,
/// counted as JavaScript does. A name then has `=` if it defines an entity or `>` if it uses one, and that one's number.
fn tokens_of(listing: &Listing<'_>, line: usize) -> String {
    let (mut tokens, mut column, mut done) = (String::new(), 0, 0);
    for token in listing.line(line) {
        let is_plain = token.text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        let length = if is_plain { token.text.len() } else { printable(token.text).encode_utf16().count() };
        let entity = token.entity.filter(|&entity| listing.definitions[entity].is_some());
        let is_shown = entity.is_some() || column < COLOURED_COLUMNS || token.kind == TokenKind::String;
        if let Some(class) = class_of(token.kind).filter(|_| is_shown) {
            _ = write!(tokens, "{}{}{class}{length}", if tokens.is_empty() { "" } else { " " }, column - done);
            entity
                .into_iter()
                .for_each(|entity| _ = write!(tokens, "{}{entity}", if token.defines { '=' } else { '>' }));
            done = column + length;
        }
        column += length;
    }
    tokens
}

#[derive(Serialize)]
struct DrawnNode {
    line: usize,
    rows: Vec<String>,
    r#box: Frame,
}

/// A [`Diagram`] with positions.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Drawing {
    name: String,
    line: usize,
    last_line: usize,
    is_dataflow: bool,
    bounds: Frame,
    nodes: Vec<DrawnNode>,
    edges: Vec<Route>,
    runs: Vec<(usize, usize)>,
}

impl Drawing {
    fn new(graph: &Diagram, listing: &Listing<'_>) -> Self {
        let layout::Placement { bounds, frames, routes } = layout::lay_out(graph);
        let nodes = graph.nodes.iter().zip(frames).map(|(node, r#box)| DrawnNode {
            line: node.line + 1,
            rows: node.rows.iter().map(|row| printable(row).into_owned()).collect(),
            r#box,
        });
        Self {
            name: printable(&graph.name).into_owned(),
            line: graph.line + 1,
            last_line: listing.lines[graph.line].closed_at.unwrap_or(graph.line) + 1,
            is_dataflow: graph.is_dataflow,
            bounds,
            nodes: nodes.collect(),
            edges: routes,
            runs: graph.runs.iter().map(|&(line, node)| (line + 1, node)).collect(),
        }
    }
}

/// Writes a key and its list, of which only one item need exist at a time.
fn write_list(out: &mut Formatter<'_>, key: &str, items: impl IntoIterator<Item: Serialize>) -> fmt::Result {
    write!(out, ",\n\"{key}\":[")?;
    for (index, item) in items.into_iter().enumerate() {
        let json = serde_json::to_string(&item).map_err(|_| fmt::Error)?;
        write!(out, "{}{}", if index == 0 { "" } else { "," }, Escaped(&json))?;
    }
    out.write_char(']')
}

fn write_data(out: &mut Formatter<'_>, view: &View, listing: &Listing<'_>) -> fmt::Result {
    let (row, padding, lines) = (layout::ROW, layout::PADDING, 0..listing.lines.len());
    write!(out, r#"<div id="data" hidden>{{"chunkLines":{CHUNK_LINES},"rowHeight":{row},"padding":{padding}"#)?;
    write_list(out, "tokens", lines.clone().map(|line| tokens_of(listing, line)))?;
    let folds = lines.filter_map(|line| Some((line + 1, listing.lines[line].closed_at? + 1)));
    let is_module = |&line: &usize| {
        listing.line(line - 1).iter().any(|token| token.kind == TokenKind::Op && token.text.ends_with("module"))
    };
    write_list(out, "moduleLines", folds.clone().map(|(line, _)| line).filter(is_module))?;
    write_list(out, "folds", folds)?;
    write_list(out, "graphs", view.graphs.iter().map(|graph| Drawing::new(graph, listing)))?;
    write_list(out, "files", &view.files)?;
    out.write_str("}</div>\n")
}

fn write_text(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    out.write_str(r#"<main id="text-pane" class="code" tabindex="0" aria-label="Text">"#)?;
    for chunk in text.split_terminator('\n').collect::<Vec<_>>().chunks(CHUNK_LINES) {
        write!(out, r#"<div class="chunk plain" style="height: calc({} * var(--row))">"#, chunk.len())?;
        chunk.iter().try_for_each(|line| writeln!(out, "{}", Escaped(&printable(line))))?;
        out.write_str("</div>")?;
    }
    out.write_str("</main>\n")
}

pub fn write(out: &mut Formatter<'_>, view: &View, title: &str) -> fmt::Result {
    let (listing, title) = (Listing::new(&view.text), printable(title));
    let (style, controls, title) = (include_str!("page/page.css"), include_str!("page/controls.html"), Escaped(&title));
    out.write_str("<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">")?;
    out.write_str("<meta name=\"viewport\" content=\"width=device-width\">\n")?;
    writeln!(out, "<title>{title}</title><style>\n{style}</style>\n<header><h1>{title}</h1>\n{controls}</header>")?;
    write_text(out, &view.text)?;
    out.write_str(include_str!("page/panes.html"))?;
    write_data(out, view, &listing)?;
    out.write_str("<script type=\"module\">\n")?;
    // The files become one script, in which they need not import each other.
    for line in SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{line}")?;
    }
    out.write_str("</script></html>\n")
}
