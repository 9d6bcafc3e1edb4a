//! Writes a lowered entry point as LLVM IR that runs a whole subgroup at once, one invocation in each vector lane.
//!
//! LLVM's own vectorizers give up on loops whose trip counts differ between invocations, so the lanes are laid
//! out here. Every value is split into scalar *leaves*. A leaf is a vector, or a plain scalar if all lanes
//! agree on it. Calls are inlined, branches become masks, and a barrier suspends a coroutine.
//! Nothing in the result can trap or be poison, and every access to memory is checked.

mod built_ins;
mod flow;
mod function;
mod memory;
mod subgroup;
mod values;

use crate::layouts::Layouts;
use crate::lower::{Builtin, Result, ToLlvm};
use crate::syntax::{Syntax, list};
pub use memory::Resource;
use spirula_ir::{Body, Context, Diagnostic, Map, Op, Origin, Str, Type, limits};
use std::collections::BTreeMap;

/// The interface between the kernel and `harness.c`.
const PARAMETERS: &str = "ptr noalias %bases, ptr noalias %sizes, ptr noalias %group, i32 %subgroup, ptr %frame";

/// What a global variable is, as the SPIR-V said.
#[derive(Clone)]
pub enum Variable {
    Resource(Resource),
    Private,
    BuiltIn(u32),
    /// What it is, for the error if it is used.
    Unsupported(String),
}

pub struct Kernel {
    pub text: String,
    /// What the harness must provide, from index 1 on.
    pub resources: Vec<Resource>,
    pub subgroups: u32,
    pub stack_bytes: u64,
}

/// A scalar of every invocation.
#[derive(Clone)]
struct Leaf {
    text: String,
    ty: Type,
    /// It is a vector. Otherwise all active lanes have this one value.
    is_varying: bool,
    constant: Option<u64>,
}

struct Emitter<'a> {
    context: &'a Context,
    syntax: Syntax<'a>,
    layouts: &'a Layouts,
    builtins: &'a Map<Str, Builtin>,
    module: &'a Body,
    symbols: Map<Str, Op>,
    variables: &'a Map<Str, Variable>,
    workgroup_size: [u32; 3],
    lanes: u32,
    /// The lanes that are running.
    mask: Leaf,
    objects: memory::Objects,
    allocas: String,
    /// What runs once, before the entry point.
    prologue: String,
    code: String,
    /// Declarations and helper functions, by name.
    helpers: BTreeMap<String, String>,
    names: u32,
    call_depth: usize,
    has_barrier: bool,
    origin: Origin,
}

pub fn compile(
    context: &Context,
    lowered: &ToLlvm,
    module: &Body,
    variables: &Map<Str, Variable>,
    entry: Str,
    workgroup_size: [u32; 3],
) -> Result<Kernel> {
    let invocations: u32 = workgroup_size.iter().product();
    let mut emitter = Emitter {
        context,
        syntax: Syntax { context },
        layouts: &lowered.layouts,
        builtins: &lowered.globals.builtins,
        module,
        symbols: module.top_ops().filter_map(|op| Some((module.symbol_name(op)?, op))).collect(),
        variables,
        workgroup_size,
        // Two hardware vectors at once hide the latency of a chain of dependent operations.
        lanes: invocations.next_power_of_two().clamp(4, 16),
        mask: Leaf { text: "true".to_owned(), ty: Type::I1, is_varying: false, constant: Some(1) },
        objects: memory::Objects::default(),
        allocas: String::new(),
        prologue: String::new(),
        code: String::new(),
        helpers: BTreeMap::new(),
        names: 0,
        call_depth: 0,
        has_barrier: false,
        origin: Origin::NONE,
    };
    let (index, count) = (emitter.local_index(), emitter.int(Type::I32, invocations.into()));
    emitter.mask = emitter.compare("icmp ult", &index, &count);
    emitter.prologue = std::mem::take(&mut emitter.code);
    if emitter.inlined_ops(entry, &mut Map::default()) > limits::INLINING_OPS {
        let limit = limits::INLINING_OPS;
        return Err(emitter.error(format!("with its calls inlined, the kernel is past the limit of {limit} ops")));
    }
    emitter.call(entry, &[])?;
    let (subgroups, stack_bytes) =
        (invocations.div_ceil(emitter.lanes), emitter.objects.private_bytes * u64::from(emitter.lanes));
    let text = emitter.assemble();
    Ok(Kernel { text, resources: emitter.objects.resources, subgroups, stack_bytes })
}

impl Emitter<'_> {
    fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(self.origin, message)
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: &str) {
        self.code.extend(["  ", text, "\n"]);
    }

    fn label(&mut self, label: &str) {
        self.code.extend([label, ":\n"]);
    }

    /// Writes an instruction, and gives the name of its result.
    fn assign(&mut self, instruction: &str) -> String {
        let name = self.fresh("%t");
        self.line(&format!("{name} = {instruction}"));
        name
    }

    /// Runs `work` with what it writes going to the prologue.
    fn in_prologue<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.code, &mut self.prologue);
        let result = work(self);
        std::mem::swap(&mut self.code, &mut self.prologue);
        result
    }

    /// Calls a function, and declares it. Each argument is its type and its value.
    fn call_declared(&mut self, result: &str, name: &str, arguments: &[(String, String)]) -> String {
        let declaration =
            || format!("declare {result} @{name}({})\n", list(arguments.iter().map(|(ty, _)| ty.clone())));
        self.helpers.entry(name.to_owned()).or_insert_with(declaration);
        let call =
            format!("call {result} @{name}({})", list(arguments.iter().map(|(ty, value)| format!("{ty} {value}"))));
        if result != "void" {
            return self.assign(&call);
        }
        self.line(&call);
        String::new()
    }

    /// Defines a helper function the first time that it is needed. `write` writes its body.
    fn helper(&mut self, name: &str, head: &str, write: impl FnOnce(&mut Self)) {
        if !self.helpers.contains_key(name) {
            let outside = std::mem::take(&mut self.code);
            write(self);
            let body = std::mem::replace(&mut self.code, outside);
            self.helpers.insert(name.to_owned(), format!("define internal {head} {{\nentry:\n{body}}}\n"));
        }
    }

    /// Suspends the subgroup until the harness has run the others this far.
    fn suspend(&mut self, is_final: bool) {
        self.has_barrier = true;
        let state = self.call_declared(
            "i8",
            "llvm.coro.suspend",
            &[("token".into(), "none".into()), ("i1".into(), is_final.to_string())],
        );
        let resumed = self.fresh("resumed");
        self.line(&format!("switch i8 {state}, label %suspended [i8 0, label %{resumed}]"));
        self.label(&resumed);
    }

    fn assemble(&mut self) -> String {
        let (mut kind, mut start, mut end, mut resume) = ("", "", "  ret ptr null\n", "  ret i32 0\n");
        if self.has_barrier {
            self.suspend(true);
            kind = " presplitcoroutine";
            start = "  %id = call token @llvm.coro.id(i32 64, ptr null, ptr null, ptr null)\n  %size = call i64 @llvm.coro.size.i64()\n  \
                     %memory = call ptr @spirula_frame(ptr %frame, i64 %size)\n  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)\n";
            end = "  unreachable\nsuspended:\n  call void @llvm.coro.end(ptr %handle, i1 false, token none)\n  ret ptr %handle\n";
            resume = "  %done = call i1 @llvm.coro.done(ptr %handle)\n  br i1 %done, label %idle, label %busy\nidle:\n  ret i32 0\n\
                      busy:\n  call void @llvm.coro.resume(ptr %handle)\n  ret i32 1\n";
        }
        let helpers: String = self.helpers.values().map(String::as_str).collect();
        format!(
            "define ptr @spirula_start({PARAMETERS}){kind} {{\nentry:\n{}{start}{}{}{end}}}\n\
             define i32 @spirula_resume(ptr %handle) {{\n{resume}}}\n{helpers}\
             declare ptr @spirula_frame(ptr, i64)\ndeclare token @llvm.coro.id(i32, ptr, ptr, ptr)\ndeclare i64 @llvm.coro.size.i64()\n\
             declare ptr @llvm.coro.begin(token, ptr)\ndeclare void @llvm.coro.end(ptr, i1, token)\n\
             declare i1 @llvm.coro.done(ptr)\ndeclare void @llvm.coro.resume(ptr)\n",
            self.allocas, self.prologue, self.code
        )
    }
}
