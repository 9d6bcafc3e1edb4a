//! Writes a lowered module as LLVM IR, op for op.

use crate::dialect::describe;
use crate::lower::Lowered;
use crate::syntax::{DATA_LAYOUT, Syntax, is_library_function, list};
use spirula_ir::{Attr, Block, Body, Context, Map, Op, Set, Str, Type, Value};
use std::collections::BTreeSet;

struct Writer<'a> {
    syntax: Syntax<'a>,
    lowered: &'a Lowered,
    /// The functions that are only declared. They keep their names, even those of the C library.
    imports: Set<Str>,
    text: String,
    intrinsics: BTreeSet<String>,
    /// The number of each large constant, and their definitions.
    tables: (Map<(Attr, Type), usize>, String),
}

pub fn write(context: &Context, lowered: &Lowered, module: &Body) -> String {
    let import = |op: Op| match describe(context, module, op) {
        ("func", [name, ..]) if module.nested(op)?.entry().is_none() => name.as_symbol(),
        _ => None,
    };
    let mut writer = Writer {
        imports: module.top_ops().filter_map(import).collect(),
        syntax: Syntax { context, types: &lowered.types },
        lowered,
        text: DATA_LAYOUT.to_owned(),
        intrinsics: BTreeSet::new(),
        tables: Default::default(),
    };
    for op in module.top_ops() {
        match (describe(context, module, op), module.nested(op)) {
            (("func", &[name, ty, ..]), Some(body)) => writer.function(name, ty, body),
            (("mlir.global", &[name, ty, is_private, is_constant, ref value @ ..]), _) => {
                writer.global(
                    name,
                    ty,
                    [is_private, is_constant].map(|flag| flag == Attr::bool(true)),
                    value.first().copied(),
                );
            }
            _ => {}
        }
    }
    writer.text + &writer.tables.1 + "\n" + &writer.intrinsics.into_iter().collect::<String>()
}

impl Writer<'_> {
    fn name(&self, symbol: Attr) -> String {
        let is_reserved =
            |name: Str| is_library_function(self.syntax.context.bytes(name)) && !self.imports.contains(&name);
        symbol.as_symbol().map(|name| self.syntax.global(name, is_reserved(name))).unwrap_or_default()
    }

    fn convention(&self, symbol: Attr) -> &'static str {
        if symbol.as_symbol().is_some_and(|name: Str| self.lowered.names.builtins.contains_key(&name)) {
            "spir_func "
        } else {
            ""
        }
    }

    fn result(&self, ty: Option<Type>) -> String {
        ty.map_or("void".to_owned(), |ty| self.syntax.ty(ty))
    }

    fn global(&mut self, name: Attr, ty: Attr, [is_private, is_constant]: [bool; 2], value: Option<Attr>) {
        let ty = ty.as_type().unwrap_or(Type::I8);
        let (linkage, value) = match value.map(|value| self.syntax.constant(value, ty)) {
            value if is_private => ("private ", value.unwrap_or("zeroinitializer".to_owned())),
            Some(value) => ("", value),
            None => ("external ", String::new()),
        };
        let line = format!(
            "\n{} = {linkage}{} {} {value}",
            self.name(name),
            if is_constant { "constant" } else { "global" },
            self.syntax.ty(ty)
        );
        self.text += line.trim_end();
        self.text += "\n";
    }

    fn function(&mut self, name: Attr, ty: Attr, body: &Body) {
        let (inputs, results) = ty.as_type().and_then(|ty| self.syntax.context.signature(ty)).unwrap_or_default();
        let head = format!("{}{} {}", self.convention(name), self.result(results.first().copied()), self.name(name));
        let Some(entry) = body.entry() else {
            let effects = if self.convention(name).is_empty() { "" } else { " convergent nounwind willreturn" };
            self.text +=
                &format!("\ndeclare {head}({}){effects}\n", list(inputs.iter().map(|&input| self.syntax.ty(input))));
            return;
        };
        // Whatever its name, it is not the C function that LLVM knows by it.
        self.text += &format!("\ndefine {head}({}) nobuiltin {{\n", self.all_typed(body, body.arguments(entry)));
        let mut incoming: Map<Block, Vec<(String, &[Value])>> = Map::default();
        for (block, branch) in body.blocks(Body::ROOT).iter().filter_map(|&block| Some((block, body.last_op(block)?))) {
            for (position, (target, arguments)) in body.edges(branch).enumerate().filter(|(_, edge)| !edge.1.is_empty())
            {
                incoming
                    .entry(target)
                    .or_default()
                    .push((edge_block(body, branch, position).unwrap_or(format!("b{}", block.index())), arguments));
            }
        }
        for &block in body.blocks(Body::ROOT) {
            self.text += &format!("b{}:\n", block.index());
            for (position, &argument) in body.arguments(block).iter().enumerate().filter(|_| block != entry) {
                let pairs = |edges: &Vec<(String, &[Value])>| {
                    list(
                        edges
                            .iter()
                            .map(|(from, passed)| format!("[ {}, %{from} ]", self.value(body, passed[position]))),
                    )
                };
                let ty = self.syntax.ty(body.type_of(argument));
                let definition = incoming
                    .get(&block)
                    .map_or(format!("freeze {ty} poison"), |edges| format!("phi {ty} {}", pairs(edges)));
                self.text += &format!("  %v{} = {definition}\n", argument.index());
            }
            for op in body.ops(block) {
                let Some(instruction) = self.instruction(body, op) else { continue };
                let result = body.result(op).map_or(String::new(), |result| format!("%v{} = ", result.index()));
                self.text += &format!("  {result}{instruction}\n");
                for (position, successor) in body.successors(op).iter().enumerate() {
                    let jump = |own: String| format!("{own}:\n  br label %b{}\n", successor.block.index());
                    self.text.extend(edge_block(body, op, position).map(jump));
                }
            }
        }
        self.text += "}\n";
    }

    /// Whether a constant is too large to write out at each use.
    fn is_table(&self, constant: Attr, ty: Type) -> bool {
        self.syntax.context.items(constant).is_some() && self.syntax.types.extent(self.syntax.context, ty).parts > 64
    }

    /// The name of a global that holds a constant.
    fn table(&mut self, constant: Attr, ty: Type) -> String {
        let ((numbers, text), syntax) = (&mut self.tables, self.syntax);
        let (next, name) = (numbers.len(), |number: usize| format!("@spirv.constant.{number}"));
        name(*numbers.entry((constant, ty)).or_insert_with(|| {
            *text +=
                &format!("\n{} = private constant {} {}\n", name(next), syntax.ty(ty), syntax.constant(constant, ty));
            next
        }))
    }

    /// Small constants and addresses stand in place.
    fn value(&self, body: &Body, value: Value) -> String {
        match body.defining_op(value).map(|op| describe(self.syntax.context, body, op)) {
            Some(("mlir.constant", &[constant])) if !self.is_table(constant, body.type_of(value)) => {
                self.syntax.constant(constant, body.type_of(value))
            }
            Some(("mlir.addressof", &[symbol])) => self.name(symbol),
            Some(("mlir.zero", _)) => "zeroinitializer".to_owned(),
            Some((name @ ("mlir.undef" | "mlir.poison"), _)) => name["mlir.".len()..].to_owned(),
            _ => format!("%v{}", value.index()),
        }
    }

    fn typed(&self, body: &Body, value: Value) -> String {
        format!("{} {}", self.syntax.ty(body.type_of(value)), self.value(body, value))
    }

    fn all_typed(&self, body: &Body, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.typed(body, value)))
    }

    fn instruction(&mut self, body: &Body, op: Op) -> Option<String> {
        let (context, operands) = (self.syntax.context, body.own_operands(op));
        let (name, data) = describe(context, body, op);
        if let ("mlir.constant", &[constant], Some(ty)) = (name, data, body.result_type(op))
            && self.is_table(constant, ty)
        {
            return Some(format!("load {}, ptr {}", self.syntax.ty(ty), self.table(constant, ty)));
        }
        let (all, result) = (self.all_typed(body, operands), self.result(body.result_type(op)));
        let text = |attr: Attr| attr.as_string().map(|text| context.text(text)).unwrap_or_default();
        let number = |attr: &Attr| attr.as_u32().unwrap_or(0);
        let ty = |attr: Attr| self.result(attr.as_type());
        let label = |position: usize| {
            format!(
                "label %{}",
                edge_block(body, op, position).unwrap_or(format!("b{}", body.successors(op)[position].block.index()))
            )
        };
        Some(match (name, operands, data) {
            _ if name.starts_with("mlir.") => return None,
            (_, _, _) if let Some(intrinsic) = name.strip_prefix("intr.") => {
                let overloads = operands.iter().take(if intrinsic == "ldexp" { 2 } else { 1 });
                let callee = format!(
                    "@llvm.{intrinsic}{}",
                    overloads
                        .map(|&operand| format!(".{}", self.syntax.suffix(body.type_of(operand))))
                        .collect::<String>()
                );
                self.intrinsics.insert(format!(
                    "declare {result} {callee}({})\n",
                    list(operands.iter().map(|&operand| self.syntax.ty(body.type_of(operand))))
                ));
                format!("call {result} {callee}({all})")
            }
            ("call", _, &[callee]) => format!("call {}{result} {}({all})", self.convention(callee), self.name(callee)),
            ("icmp" | "fcmp", &[x, y], &[predicate]) => {
                format!("{name} {} {}, {}", text(predicate), self.typed(body, x), self.value(body, y))
            }
            ("extractvalue" | "insertvalue", ..) => {
                format!("{name} {all}, {}", list(data.iter().map(|index| number(index).to_string())))
            }
            ("shufflevector", ..) => {
                let lane = |index: &Attr| {
                    if number(index) == u32::MAX { "i32 poison".to_owned() } else { format!("i32 {}", number(index)) }
                };
                format!("{name} {all}, <{} x i32> <{}>", data.len(), list(data.iter().map(lane)))
            }
            ("alloca", _, &[stored]) => format!("alloca {}", ty(stored)),
            ("getelementptr", &[base, ref indices @ ..], &[element, ref steps @ ..]) => {
                let mut indices = indices.iter().map(|&index| self.typed(body, index));
                let steps = steps
                    .iter()
                    .filter_map(|step| step.as_u32().map(|index| format!("i32 {index}")).or_else(|| indices.next()));
                format!("{name} {}, {}, {}", ty(element), self.typed(body, base), list(steps))
            }
            ("load" | "store", _, &[is_volatile, is_atomic, alignment]) => {
                let (atomic, order) = if is_atomic == Attr::bool(true) { (" atomic", " seq_cst") } else { ("", "") };
                let volatile = if is_volatile == Attr::bool(true) { " volatile" } else { "" };
                let loaded = if name == "load" { format!("{result}, ") } else { String::new() };
                format!(
                    "{name}{atomic}{volatile} {loaded}{all}{order}, align {}",
                    Some(number(&alignment)).filter(|bytes| bytes.is_power_of_two()).unwrap_or(1)
                )
            }
            ("atomicrmw", _, &[operation]) => format!("atomicrmw {} {all} seq_cst", text(operation)),
            ("cmpxchg", ..) => format!("cmpxchg {all} seq_cst seq_cst"),
            ("return", [], _) => "ret void".to_owned(),
            ("return", ..) => format!("ret {all}"),
            ("br", ..) => format!("br {}", label(0)),
            ("cond_br", ..) => format!("br {all}, {}, {}", label(0), label(1)),
            ("switch", &[selector], _) => {
                let ty = body.type_of(selector);
                let cases = data.iter().zip(1..).map(|(&case, position)| {
                    format!("\n    {} {}, {}", self.syntax.ty(ty), self.syntax.constant(case, ty), label(position))
                });
                format!("switch {all}, {} [{}\n  ]", label(0), cases.collect::<String>())
            }
            ("fneg" | "select" | "extractelement" | "insertelement", ..) => format!("{name} {all}"),
            (_, &[x, y], _) => format!("{name} {}, {}", self.typed(body, x), self.value(body, y)),
            (_, [_], _) => format!("{name} {all} to {result}"),
            _ => name.to_owned(),
        })
    }
}

/// The block of its own that an edge passes through. A phi has one value per block, and one branch may pass several.
fn edge_block(body: &Body, branch: Op, position: usize) -> Option<String> {
    let successors = body.successors(branch);
    (successors.len() > 1 && successors[position].argument_count > 0).then(|| format!("e{}_{position}", branch.index()))
}
