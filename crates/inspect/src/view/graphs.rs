//! The control-flow graph of a function, and the dataflow graph of an ARM graph.
//!
//! Both become a [`Diagram`]: boxes of text and labelled arrows, with no positions yet. A box quotes the printed text,
//! and knows its line, so that the page can link the two.

use spirula_analysis::{ControlFlow, Segment};
use spirula_ir::structured::{is_construct, is_exit};
use spirula_ir::{Body, Context, Map, Op, SideTable, Value, grow_stack, names, op};

/// How many lines a node shows, and how many characters of each.
const ROWS: usize = 7;
const COLUMNS: usize = 48;
/// How many characters of its name a graph shows. Graphviz refuses very long strings.
const TITLE: usize = 500;

pub struct Node {
    /// The line of the text that it starts at, from 0.
    pub line: usize,
    pub rows: Vec<String>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

pub struct Diagram {
    pub name: String,
    pub line: usize,
    pub is_dataflow: bool,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Each line from which on the text belongs to another node, and that node, in the order of the text.
    pub runs: Vec<(usize, usize)>,
}

/// A text, and the context of the module that was parsed from it.
pub struct PrintedModule<'a> {
    context: &'a Context,
    text: &'a str,
    line_starts: Vec<usize>,
}

/// A row that is too long ends after its last whole operand.
fn shortened(text: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(COLUMNS) else { return text.into() };
    format!("{}…", &text[..text[..end].rfind([' ', '[', '(']).map_or(end, |gap| gap + 1)])
}

/// The segments of a function, joined into the blocks that its binary would have. A construct's first block goes on
/// from the ops before it, and the ops after it go on from its last.
#[derive(Default)]
struct BasicBlocks {
    /// In the order of the text: the first op of each, and all its ops but the constructs.
    blocks: Vec<(Op, Vec<Op>)>,
    /// The two blocks, the branch, and which of its edges this is.
    edges: Vec<(usize, usize, Op, usize)>,
}

impl BasicBlocks {
    fn new(body: &Body) -> Self {
        let flow = ControlFlow::new(body);
        let (mut continues, mut branches) = (SideTable::new(None), Vec::new());
        for edges in flow.edges().chunk_by(|one, other| one.0 == other.0) {
            let Some(last) = flow.ops(body, edges[0].0).last() else { continue };
            for (position, &(from, to)) in edges.iter().enumerate() {
                match is_construct(body.kind(last))
                    || body.kind(last) == op::Merge
                    || Segment::after(body, last) == Some(to)
                {
                    true => continues[to] = Some(from),
                    false => branches.push((from, to, last, position)),
                }
            }
        }
        let (mut found, mut positions) = (Self::default(), SideTable::new(0));
        for segment in flow.segments(body) {
            let Some(first) = flow.first_op(segment) else { continue };
            positions[segment] = continues[segment].map_or(found.blocks.len(), |earlier| positions[earlier]);
            found.blocks.extend(continues[segment].is_none().then_some((first, Vec::new())));
            found.blocks[positions[segment]]
                .1
                .extend(flow.ops(body, segment).filter(|&op| !is_construct(body.kind(op))));
        }
        let placed = |(from, to, branch, position)| (positions[from], positions[to], branch, position);
        found.edges = branches.into_iter().map(placed).collect();
        found
    }
}

impl<'a> PrintedModule<'a> {
    pub fn new(context: &'a Context, text: &'a str) -> Self {
        Self {
            context,
            text,
            line_starts: [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect(),
        }
    }

    pub fn line_of(&self, body: &Body, op: Op) -> usize {
        self.line_starts.partition_point(|&start| start <= body.origin(op).offset().unwrap_or(0)) - 1
    }

    fn line(&self, number: usize) -> &'a str {
        let end = self.line_starts.get(number + 1).copied().unwrap_or(self.text.len());
        self.text[self.line_starts[number]..end].trim()
    }

    /// An op's line without its dialect, its quotes, its types and its location.
    fn summary(&self, body: &Body, op: Op) -> String {
        let line = self.line(self.line_of(body, op));
        let line = line.rsplit_once(" loc(").map_or(line, |(before, _)| before);
        // A branch's arguments have types among them.
        let pieces = line.split('(').map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
        let line = if body.successors(op).is_empty() { line.into() } else { pieces.collect::<String>() };
        let line = line.split_once(" : ").map_or(&*line, |(before, _)| before);
        shortened(&line.replace("spirv.", "").replace("mlir.", "").replace('"', ""))
    }

    fn edge_label(&self, body: &Body, branch: Op, index: usize) -> String {
        match (body.kind(branch), index) {
            (op::BranchConditional, _) => (index == 0).to_string(),
            (op::Switch, 0) => "default".into(),
            // The printer gives each case a line of its own.
            (op::Switch, _) => {
                let line = Some(self.line_of(body, branch) + 1 + index).filter(|&line| line < self.line_starts.len());
                line.and_then(|line| self.line(line).split_once(": ^")).map_or("", |(literal, _)| literal).into()
            }
            (kind, _) if is_exit(kind) => kind.name().trim_start_matches("spirv.mlir.").into(),
            _ => String::new(),
        }
    }

    /// Also adds the line of each op to `runs`, with its node.
    fn control_flow(&self, body: &Body, start: usize, runs: &mut Vec<(usize, usize)>) -> (Vec<Node>, Vec<Edge>) {
        let flow = BasicBlocks::new(body);
        for (node, (_, ops)) in flow.blocks.iter().enumerate() {
            runs.extend(ops.iter().map(|&op| (self.line_of(body, op), node)));
        }
        let node = |(index, (first, ops)): (usize, &(Op, Vec<Op>))| {
            let first = Some(*first).filter(|_| index > 0);
            let line = first.map_or(start, |first| self.line_of(body, first).saturating_sub(1));
            let label = self.line(line).split([':', '(']).next().filter(|label| label.starts_with('^'));
            let is_shown = |&op: &Op| !matches!(body.kind(op), op::Constant | op::AddressOf | op::Merge);
            let shown: Vec<Op> = ops.iter().copied().filter(is_shown).collect();
            let hidden = if shown.len() > ROWS { shown.len() - ROWS + 1 } else { 0 };
            let (head, tail) = shown.split_at(if hidden > 0 { ROWS / 2 } else { 0 });
            let mut rows = vec![format!("{} (line {})", label.unwrap_or("entry"), line + 1)];
            rows.extend(head.iter().map(|&op| self.summary(body, op)));
            rows.extend((hidden > 0).then(|| format!("… {hidden} more")));
            rows.extend(tail[hidden..].iter().map(|&op| self.summary(body, op)));
            Node { line, rows }
        };
        let edge = |&(from, to, branch, index): &(usize, usize, Op, usize)| Edge {
            from,
            to,
            label: self.edge_label(body, branch, index),
        };
        (flow.blocks.iter().enumerate().map(node).collect(), flow.edges.iter().map(edge).collect())
    }

    fn dataflow(&self, body: &Body, start: usize) -> (Vec<Node>, Vec<Edge>) {
        let (mut nodes, mut edges, mut makers) = (Vec::new(), Vec::new(), Map::default());
        let type_of = |value: Value| {
            shortened(&spirula_text::type_to_string(self.context, body.type_of(value)).replace("!spirv.arm.", ""))
        };
        for (index, &input) in body.entry().map_or(&[][..], |entry| body.arguments(entry)).iter().enumerate() {
            makers.insert(input, nodes.len());
            nodes.push(Node { line: start, rows: vec![format!("input {index}"), type_of(input)] });
        }
        // Plain constants are mostly zero points and shifts, and would bury the network.
        for op in body.top_ops().filter(|&op| body.kind(op) != op::Constant) {
            let line = self.line_of(body, op);
            let mut add = |rows: Vec<String>, operands: &[Value]| {
                let sources = operands.iter().filter_map(|operand| makers.get(operand));
                edges.extend(sources.map(|&from| Edge { from, to: nodes.len(), label: String::new() }));
                nodes.push(Node { line, rows });
                makers.extend(body.results(op).map(|result| (result, nodes.len() - 1)));
            };
            if body.kind(op) == op::GraphOutputsARM {
                for (index, &output) in body.operands(op).iter().enumerate() {
                    add(vec![format!("output {index}"), type_of(output)], &[output]);
                }
            } else {
                let id = body.attr(op, names::GRAPH_CONSTANT_ID).and_then(|id| id.as_u32());
                let title = id.map_or_else(
                    || body.kind(op).name().trim_start_matches("spirv.").into(),
                    |id| format!("constant {id}"),
                );
                add([title].into_iter().chain(body.result(op).map(type_of)).collect(), body.operands(op));
            }
        }
        (nodes, edges)
    }

    /// Adds the graph of each function and ARM graph in a body, however deep in modules.
    pub fn add_graphs(&self, outer: &Body, graphs: &mut Vec<Diagram>) {
        for op in outer.top_ops() {
            let Some(body) = outer.nested(op).filter(|body| body.entry().is_some()) else { continue };
            if outer.attr(op, names::FUNCTION_TYPE).is_none() {
                grow_stack(|| self.add_graphs(body, graphs));
                continue;
            }
            let (line, is_dataflow) = (self.line_of(outer, op), outer.kind(op) == op::GraphARM);
            let mut runs = Vec::new();
            let (nodes, edges) =
                if is_dataflow { self.dataflow(body, line) } else { self.control_flow(body, line, &mut runs) };
            runs.extend(nodes.iter().enumerate().map(|(index, node)| (node.line, index)));
            runs.sort_unstable();
            runs.dedup_by_key(|&mut (_, node)| node);
            let name = outer
                .symbol_name(op)
                .map(|name| crate::printable::shortened(&self.context.text(name), TITLE))
                .unwrap_or_default();
            graphs.push(Diagram { name, line, is_dataflow, nodes, edges, runs });
        }
    }
}
