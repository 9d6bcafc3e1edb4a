//! A module as one HTML page, or its graphs in Graphviz's language.

mod graphs;
mod layout;

use crate::listing::{self, Listing, TokenKind};
use crate::printable;
use graphs::{Diagram, PrintedModule};
use layout::{NodeBox, PADDING, ROW};
use spirula_ir::{Diagnostic, Module};
use spirula_text::Locations;
use std::fmt::{self, Display, Write};

pub struct View {
    text: String,
    graphs: Vec<Diagram>,
}

/// Text that stays text in HTML and SVG, between tags or in an attribute.
struct Html<'a>(&'a str);

impl Display for Html<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|letter| match letter {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '"' => out.write_str("&quot;"),
            _ => out.write_char(letter),
        })
    }
}

/// Text that stays text in a quoted label of Graphviz, which reads HTML's entities there.
fn dot_text(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// The class in `page.css`.
fn class_of(kind: TokenKind) -> Option<&'static str> {
    Some(match kind {
        TokenKind::Value => "v",
        TokenKind::Block => "b",
        TokenKind::Symbol | TokenKind::SymbolName => "y",
        TokenKind::Alias | TokenKind::Dialect | TokenKind::Struct => "t",
        TokenKind::Op => "o",
        TokenKind::String | TokenKind::Anchor => "s",
        TokenKind::Number => "n",
        TokenKind::Comment => "c",
        TokenKind::Word | TokenKind::Other => return None,
    })
}

fn write_svg(out: &mut fmt::Formatter<'_>, graph: &Diagram) -> fmt::Result {
    let layout = layout::lay_out(graph);
    let NodeBox { x, y, width, height } = layout.bounds;
    // A graph shrinks to fit its pane, but only as far as it stays legible.
    write!(
        out,
        r#"<svg viewBox="{x} {y} {width} {height}" style="max-width:{width}px;min-width:{}px">"#,
        width * 2 / 3
    )?;
    for (edge, route) in graph.edges.iter().zip(&layout.routes) {
        write!(out, r#"<path class="edge{}" d="{}"/>"#, if route.is_back { " back" } else { "" }, route.path)?;
        if !edge.label.is_empty() {
            write!(
                out,
                r#"<text class="label" x="{}" y="{}">{}</text>"#,
                route.label_at.0,
                route.label_at.1,
                Html(&edge.label)
            )?;
        }
    }
    for (node, &NodeBox { x, y, width, height }) in graph.nodes.iter().zip(&layout.frames) {
        write!(
            out,
            r##"<a class="node" href="#L{}"><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5"/>"##,
            node.line + 1
        )?;
        for (index, row) in (1..).zip(&node.rows) {
            write!(out, r#"<text x="{}" y="{}">{}</text>"#, x + PADDING, y + PADDING + index * ROW - 4, Html(row))?;
        }
        out.write_str("</a>\n")?;
    }
    out.write_str("</svg>")
}

impl View {
    /// The graphs are made from the text as it reads back, in which every op knows its line.
    pub fn new(module: &Module) -> Result<Self, Box<Diagnostic>> {
        let text = listing::print(module, Locations::Explicit)?;
        let (again, mut graphs) = (spirula_text::parse(text.as_bytes(), &Default::default())?, Vec::new());
        PrintedModule::new(&again.context, &text).add_graphs(&again.top, &mut graphs);
        Ok(Self { text, graphs })
    }

    /// A page is several times the size of its text, so it is written as it is made.
    pub fn html(&self, title: &str) -> impl Display {
        fmt::from_fn(move |out| self.write_html(out, Html(title)))
    }

    fn write_html(&self, out: &mut fmt::Formatter<'_>, title: Html<'_>) -> fmt::Result {
        let (style, script) = (include_str!("page.css"), include_str!("page.js"));
        writeln!(
            out,
            r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">"#
        )?;
        writeln!(out, "<title>{title}</title><style>\n{style}</style>\n<header><h1>{title}</h1>")?;
        writeln!(out, r#"<button id="fold">Fold all</button><button id="unfold">Unfold all</button></header><main>"#)?;
        let listing = Listing::new(&self.text);
        for (index, line) in listing.lines.iter().enumerate() {
            write!(out, r#"<div id="L{0}" data-line="{0}">"#, index + 1)?;
            if let Some(closing) = line.closed_at {
                write!(out, r#"<button aria-label="Fold" aria-expanded="true" data-end="{}"></button>"#, closing + 1)?;
            }
            for token in listing.line(index) {
                let text = Html(token.text);
                match (class_of(token.kind), token.entity.filter(|&entity| listing.definitions[entity].is_some())) {
                    (Some(class), Some(id)) if token.defines => {
                        write!(out, r##"<a class="{class}" id="d{id}" href="#d{id}">{text}</a>"##)
                    }
                    (Some(class), Some(id)) => write!(out, r##"<a class="{class}" href="#d{id}">{text}</a>"##),
                    (Some(class), None) => write!(out, r#"<span class="{class}">{text}</span>"#),
                    (None, _) => write!(out, "{text}"),
                }?;
            }
            out.write_str("</div>\n")?;
        }
        out.write_str("</main><aside>\n")?;
        for graph in &self.graphs {
            let (line, kind) = (graph.line + 1, if graph.is_dataflow { "dataflow" } else { "control flow" });
            write!(out, r##"<section><h2><a href="#L{line}">@{}</a> <small>{kind}</small></h2>"##, Html(&graph.name))?;
            write_svg(out, graph)?;
            out.write_str("</section>\n")?;
        }
        let arrow = r#"<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>"#;
        writeln!(out, "</aside><svg id=\"shared\">{arrow}</svg>\n<script>\n{script}</script></html>")
    }

    /// One `digraph`, with a cluster for each function and ARM graph.
    pub fn dot(&self) -> String {
        let mut out = String::from("digraph module {\n  node [shape=box, fontname=monospace];\n");
        for (number, graph) in self.graphs.iter().enumerate() {
            out += &format!("  subgraph cluster_{number} {{\n    label=\"@{}\";\n", dot_text(&graph.name));
            for (index, node) in graph.nodes.iter().enumerate() {
                let label: String = node.rows.iter().map(|row| dot_text(row) + "\\l").collect();
                out += &format!("    n{number}_{index} [label=\"{label}\"];\n");
            }
            for edge in &graph.edges {
                let label = if edge.label.is_empty() {
                    String::new()
                } else {
                    format!(" [label=\"{}\"]", dot_text(&edge.label))
                };
                out += &format!("    n{number}_{} -> n{number}_{}{label};\n", edge.from, edge.to);
            }
            out += "  }\n";
        }
        out + "}\n"
    }
}
