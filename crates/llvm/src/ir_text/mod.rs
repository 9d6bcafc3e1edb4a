//! Writes a module of the llvm dialect as LLVM IR, op for op. The module must verify.
//!
//! The arguments of blocks become phis, small constants stand in place of their uses, and large ones are loaded from
//! globals.

mod initializers;
mod instructions;
mod names;
mod terms;

use crate::layouts::DATA_LAYOUT;
use crate::syntax::{address_space, list};
use instructions::{Instructions, alignment, convention, word_for};
use spirula_ir::llvm::names::*;
use spirula_ir::llvm::{self, Linkage, Signature};
use spirula_ir::names::{FUNCTION_TYPE, NO_INLINE, VALUE};
use spirula_ir::{Attr, Block, Body, Context, Diagnostic, Enumeration, Op, OpView, SideTable, Value};
use terms::{Terms, Written};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

fn located<T>(op: &OpView<'_>, written: Written<T>) -> Result<T> {
    written.map_err(|what| {
        let name = op.body.op_name(op.context, op.id);
        Diagnostic::new(op.body.origin(op.id), format!("'{name}' op: {what} cannot be written as LLVM IR"))
    })
}

pub fn write(context: &Context, module: &Body) -> Result<String> {
    let mut writer = Writer { code: Instructions::new(Terms::new(context, module)), text: String::new() };
    for op in module.top_ops().map(|op| OpView::new(context, module, op)) {
        match (op.kind, module.nested(op.id)) {
            (llvm::Func, Some(body)) => writer.function(&op, body)?,
            (llvm::Global, Some(body)) => located(&op, writer.global(&op, body))?,
            _ => located(&op, Err("anything but a function or a global"))?,
        }
    }
    let Instructions { terms, table_definitions, intrinsics, .. } = writer.code;
    let intrinsics: String = intrinsics.into_iter().collect();
    Ok([DATA_LAYOUT, &terms.definitions, &writer.text, &table_definitions, "\n", &intrinsics].concat())
}

struct Writer<'a> {
    code: Instructions<'a>,
    text: String,
}

/// A symbol's linkage unless it is external, and its visibility unless it is the default, each with a space after it.
fn exposure(op: &OpView<'_>) -> String {
    let visibility = op.attr(VISIBILITY).and_then(|case| case.as_case(Enumeration::LlvmVisibility));
    let visibility = visibility.and_then(|case| Enumeration::LlvmVisibility.def().names_of(case)).unwrap_or_default();
    let linkage = Linkage::of(op.attr(LINKAGE)).map(Linkage::keyword);
    linkage.into_iter().chain(visibility).flat_map(|word| [word, " "]).collect()
}

impl Writer<'_> {
    fn name(&self, op: &OpView<'_>) -> String {
        op.symbol_name().map(|name| self.code.terms.names.of(name)).unwrap_or_default()
    }

    fn global(&mut self, op: &OpView<'_>, initializer: &Body) -> Written<()> {
        let (terms, ty) =
            (&mut self.code.terms, op.attr(GLOBAL_TYPE).and_then(Attr::as_type).ok_or("a global without a type")?);
        let value = op.attr(VALUE).or(initializers::evaluate(op.context, terms, initializer)?);
        let (external, value) = match (value, Linkage::of(op.attr(LINKAGE))) {
            (Some(value), _) => ("", format!(" {}", terms.constant(value, ty)?)),
            (None, None) => ("external ", String::new()),
            (None, Some(Linkage::ExternWeak)) => ("", String::new()),
            (None, _) => ("", " zeroinitializer".to_owned()),
        };
        if op.attr(SECTION).is_some() {
            return Err("a section");
        }
        let space = address_space(op.attr(ADDR_SPACE).and_then(Attr::as_u32).unwrap_or(0));
        let (kind, ty) = (if op.attr(CONSTANT).is_some() { "constant" } else { "global" }, terms.ty(ty)?);
        let words = format!("{external}{}{}", exposure(op), word_for(op, THREAD_LOCAL, "thread_local "));
        let kind = format!("{space} {kind}");
        self.text += &format!("\n{} = {words}{} {ty}{value}{}\n", self.name(op), kind.trim_start(), alignment(op));
        Ok(())
    }

    /// From `define` or `declare` to the last attribute.
    fn head(&mut self, op: &OpView<'_>, is_defined: bool) -> Written {
        let signature =
            Signature::of(op.context, op.attr(FUNCTION_TYPE)).ok_or("a type that spirula does not interpret")?;
        let mut parameters = self.code.terms.types(signature.inputs.iter().copied())?;
        for (number, parameter) in parameters.iter_mut().enumerate().filter(|_| is_defined) {
            *parameter += &format!(" %v{number}");
        }
        parameters.extend(signature.is_variadic.then(|| "...".to_owned()));
        let flags = [
            (ALWAYS_INLINE, " alwaysinline"),
            (NO_INLINE, " noinline"),
            (CONVERGENT, " convergent"),
            (NO_UNWIND, " nounwind"),
            (WILL_RETURN, " willreturn"),
        ];
        let (flags, result) = (flags.map(|(name, word)| word_for(op, name, word)).concat(), signature.results.first());
        let head = format!(
            "{}{}{} {}",
            exposure(op),
            convention(op)?,
            self.code.terms.result(result.copied())?,
            self.name(op)
        );
        // Whatever its name, a definition is not the C function that LLVM knows by it.
        let (verb, last) = if is_defined { ("define", " nobuiltin") } else { ("declare", "") };
        Ok(format!("{verb} {head}({}){flags}{last}", list(parameters)))
    }

    fn function(&mut self, op: &OpView<'_>, body: &Body) -> Result<()> {
        let head = located(op, self.head(op, body.entry().is_some()))?;
        self.text.extend(["\n", &head, if body.entry().is_some() { " {\n" } else { "\n" }]);
        if body.entry().is_none() {
            return Ok(());
        }
        let labels = Labels::new(body);
        self.number_values(op.context, body);
        for &block in body.blocks(Body::ROOT) {
            self.text += &format!("{}:\n", labels.of(block));
            for (position, &argument) in
                body.arguments(block).iter().enumerate().filter(|_| Some(block) != body.entry())
            {
                let phi = located(op, self.phi(op.context, &labels, block, position))?;
                self.text += &format!("  %v{} = {phi}\n", self.code.numbers[argument]);
            }
            body.ops(block).try_for_each(|inner| self.op(&OpView::new(op.context, body, inner), &labels))?;
        }
        self.text += "}\n";
        Ok(())
    }

    fn number_values(&mut self, context: &Context, body: &Body) {
        let has_instruction = |&op: &Op| self.code.in_place(&OpView::new(context, body, op)).is_none();
        let defined_in = |&block: &Block| {
            body.arguments(block)
                .iter()
                .copied()
                .chain(body.ops(block).filter(has_instruction).flat_map(|op| body.results(op)))
        };
        let values: Vec<Value> = body.blocks(Body::ROOT).iter().flat_map(defined_in).collect();
        self.code.numbers.reset(body.value_count());
        values.into_iter().zip(0..).for_each(|(value, number)| self.code.numbers[value] = number);
    }

    fn phi(&mut self, context: &Context, labels: &Labels<'_>, block: Block, position: usize) -> Written {
        let ty = self.code.terms.ty(labels.body.type_of(labels.body.arguments(block)[position]))?;
        let pair = |Edge { branch, from, passed }: &Edge<'_>| {
            Ok(format!(
                "[ {}, %{from} ]",
                self.code.value(&OpView::new(context, labels.body, *branch), passed[position])?
            ))
        };
        let pairs: Vec<String> = labels.incoming[block].iter().map(pair).collect::<Written<_>>()?;
        Ok(if pairs.is_empty() { format!("freeze {ty} poison") } else { format!("phi {ty} {}", list(pairs)) })
    }

    fn op(&mut self, op: &OpView<'_>, labels: &Labels<'_>) -> Result<()> {
        if self.code.in_place(op).is_some() {
            return Ok(());
        }
        let successors = op.body.successors(op.id);
        let label = |edge| {
            format!("label %{}", labels.of_edge(op.id, edge).unwrap_or_else(|| labels.of(successors[edge].block)))
        };
        let instruction = located(op, self.code.instruction(op, label))?;
        let result =
            op.body.result(op.id).map_or(String::new(), |result| format!("%v{} = ", self.code.numbers[result]));
        self.text += &format!("  {result}{instruction}\n");
        for (edge, successor) in successors.iter().enumerate() {
            let jump = |own: String| format!("{own}:\n  br label %{}\n", labels.of(successor.block));
            self.text.extend(labels.of_edge(op.id, edge).map(jump));
        }
        Ok(())
    }
}

/// The names of a function's blocks, and the edges that bring each its arguments.
struct Labels<'a> {
    body: &'a Body,
    numbers: SideTable<Block, u32>,
    incoming: SideTable<Block, Vec<Edge<'a>>>,
}

#[derive(Clone)]
struct Edge<'a> {
    branch: Op,
    /// The label that it comes from.
    from: String,
    passed: &'a [Value],
}

impl<'a> Labels<'a> {
    fn new(body: &'a Body) -> Self {
        let mut labels = Self { body, numbers: SideTable::default(), incoming: SideTable::default() };
        for (&block, number) in body.blocks(Body::ROOT).iter().zip(0..) {
            labels.numbers[block] = number;
            let Some(branch) = body.last_op(block) else { continue };
            for (edge, (target, passed)) in body.edges(branch).enumerate().filter(|(_, edge)| !edge.1.is_empty()) {
                let from = labels.of_edge(branch, edge).unwrap_or_else(|| labels.of(block));
                labels.incoming[target].push(Edge { branch, from, passed });
            }
        }
        labels
    }

    fn of(&self, block: Block) -> String {
        format!("b{}", self.numbers[block])
    }

    /// The block of its own that an edge passes through. A phi has one value per block, and one branch may pass several.
    fn of_edge(&self, branch: Op, edge: usize) -> Option<String> {
        let (successors, block) = (self.body.successors(branch), self.body.block_of(branch)?);
        (successors.len() > 1 && successors[edge].argument_count > 0).then(|| format!("{}.{edge}", self.of(block)))
    }
}
