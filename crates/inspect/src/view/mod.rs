//! A module as one HTML page, or its graphs in Graphviz's language.
//!
//! The module is printed and read back, so that every op knows its line. `graphs` and `sources` find what the page
//! shows beside the text, `layout` places the graphs, and `html` writes it all.

mod graphs;
mod html;
mod layout;
mod skyline;
mod sources;

use crate::{for_each_module, listing, printable};
use graphs::{Diagram, PrintedModule};
use sources::SourceFile;
use spirula_ir::{Diagnostic, Module};
use spirula_text::Locations;
use std::fmt::{self, Display};

pub struct View {
    text: String,
    graphs: Vec<Diagram>,
    files: Vec<SourceFile>,
}

/// Text that stays text in a quoted label of Graphviz, which reads HTML's entities there.
fn dot_text(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl View {
    pub fn new(module: &Module) -> Result<Self, Box<Diagnostic>> {
        let text = listing::print(module, Locations::Explicit)?;
        let again = spirula_text::parse(text.as_bytes(), &Default::default())?;
        let (printed, mut graphs, mut files) = (PrintedModule::new(&again.context, &text), Vec::new(), Vec::new());
        printed.add_graphs(&again.top, &mut graphs);
        for_each_module(&again.top, &mut |parent, op| {
            parent
                .nested(op)
                .into_iter()
                .for_each(|body| sources::add_files(&again.context, &printed, body, &mut files));
        });
        Ok(Self { text, graphs, files })
    }

    /// A page is several times the size of its text, so it is written as it is made.
    pub fn html(&self, title: &str) -> impl Display {
        fmt::from_fn(move |out| html::write(out, self, title))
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
