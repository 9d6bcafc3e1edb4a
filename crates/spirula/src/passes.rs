//! Lists of passes, a user's own among them, and running them on a module.

use crate::function_editor::FunctionEditor;
use crate::{Error, ErrorKind, Module, Position};
use spirula_ir::Traits;
use spirula_passes::rewrite::Editor;
use spirula_passes::{Event, Message, PASSES, Pipeline, Registration, Target};
use std::time::Duration;

/// Every pass that the enabled features have. One from another crate is added here.
fn registry() -> Vec<Registration> {
    [
        PASSES,
        spirula_optimize::PASSES,
        #[cfg(feature = "compile")]
        spirula_convert::PASSES,
        #[cfg(feature = "graph")]
        &[spirula_graph::TOSA_TO_SPIRV_TOSA],
        #[cfg(feature = "llvm")]
        &[spirula_llvm::CONVERT_TO_LLVM, spirula_llvm::LOWER_HOST],
    ]
    .concat()
}

fn refusal(why: String) -> Error {
    Error::new(ErrorKind::Pass, why)
}

/// One of spirula's passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
}

/// A list of passes to run on a module. `docs/passes.md` describes each.
///
/// ```
/// # #[cfg(feature = "text")] {
/// use spirula::{Module, Passes};
///
/// let text = r#"
///     spirv.func @times_eight(%x: i32) -> i32 "None" {
///       %eight = spirv.Constant 8 : i32
///       %product = spirv.IMul %eight, %x : i32
///       spirv.ReturnValue %product : i32
///     }"#;
/// let mut module = Module::from_text(text, &Default::default())?;
/// let passes = Passes::new().then("canonicalize")?.then_custom("multiply-by-shifting", |function| {
///     for op in function.ops().into_iter().filter(|&op| function.name(op) == "spirv.IMul").collect::<Vec<_>>() {
///         let [x, factor] = function.operands(op)[..] else { continue };
///         if let Some(factor) = function.constant_bits(factor).filter(|factor| factor.is_power_of_two()) {
///             let amount = function.insert_constant(op, x, factor.ilog2().into())?;
///             let shifted = function.insert(op, "spirv.ShiftLeftLogical", &[x, amount], x)?;
///             function.replace(op, &[shifted])?;
///         }
///     }
///     Ok(())
/// });
/// module.run(&passes.then("cse")?)?;
/// assert!(module.to_text(&Default::default()).contains("spirv.ShiftLeftLogical %arg0, %cst3_i32"));
/// # }
/// # Ok::<(), spirula::Error>(())
/// ```
#[derive(Default)]
pub struct Passes(Pipeline);

impl std::fmt::Debug for Passes {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Passes").finish_non_exhaustive()
    }
}

impl Passes {
    /// No passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The passes that can be asked for by name.
    pub fn available() -> impl Iterator<Item = PassInfo> {
        registry().into_iter().map(|pass| PassInfo { name: pass.name, summary: pass.summary })
    }

    /// Reads a whole `--pass-pipeline`, which names the top-level op: `builtin.module(inline,spirv.module(cse))`.
    pub fn from_pipeline(pipeline: &str) -> Result<Self, Error> {
        Pipeline::parse(&registry(), pipeline).map(Self).map_err(refusal)
    }

    /// Adds passes, written as inside `--pass-pipeline`: `inline,canonicalize{top-down=false},spirv.module(cse)`.
    pub fn then(mut self, passes: &str) -> Result<Self, Error> {
        self.0.add_list(&registry(), passes).map_err(refusal)?;
        Ok(self)
    }

    /// Adds one pass, with its options as its flag takes them: `top-down=false max-iterations=3`.
    pub fn then_with(mut self, name: &str, options: &str) -> Result<Self, Error> {
        self.0.add_named(&registry(), name, options).map_err(refusal)?;
        Ok(self)
    }

    /// The names of the passes that it holds, in order and however deep in a pipeline.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.names()
    }

    /// Has each pass tell what it removed and how long it took, as a [`PassEvent::Statistic`].
    pub fn with_statistics(mut self) -> Self {
        self.0.gives_statistics = true;
        self
    }

    /// Adds a pass of your own. It is called for each function and graph, on several threads if the module is large.
    pub fn then_custom(
        mut self,
        name: &str,
        pass: impl Fn(&mut FunctionEditor<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, Box::new(move |target: &mut Target| run_custom(target, &pass)));
        self
    }
}

/// Reads a whole pipeline, `builtin.module(inline,spirv.module(cse))`, or only what stands between its brackets.
impl std::str::FromStr for Passes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim_start().starts_with("builtin.module") {
            true => Self::from_pipeline(text),
            false => Self::from_pipeline(&format!("builtin.module({text})")),
        }
    }
}

type Custom<'a> = &'a (dyn Fn(&mut FunctionEditor<'_>) -> Result<(), Error> + Sync);

fn run_custom(target: &mut Target, pass: Custom) -> spirula_passes::Outcome {
    if target.kind.is(Traits::SYMBOL_TABLE) {
        return target.for_each_child(|_| true, |child| spirula_ir::grow_stack(|| run_custom(child, pass)));
    }
    let outcome = pass(&mut FunctionEditor(Editor::new(target.around, target.body)));
    outcome.map_err(|failure| target.error(failure.message))
}

/// What happens while passes run. See [`Module::run_observed`].
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum PassEvent<'a> {
    /// A `pass` is about to run on this `module`.
    #[non_exhaustive]
    Before { pass: &'a str, module: Snapshot<'a> },
    /// A `pass` took this `time`, and left a `module` that verifies.
    #[non_exhaustive]
    After { pass: &'a str, module: Snapshot<'a>, time: Duration },
    /// A line that a pass exists to print.
    Output(String),
    /// What a pass did or left undone.
    Remark(String),
    /// A `message` that the result may not be what was meant, about the op at a `position`.
    #[non_exhaustive]
    Warning { position: Option<Position>, message: String },
    /// A `pass`, or a step of `-O`, took this `time` and `removed` so many ops more than it added.
    #[non_exhaustive]
    Statistic { pass: String, removed: isize, time: Duration },
}

/// A module between two passes.
#[derive(Clone, Copy)]
pub struct Snapshot<'a>(&'a spirula_ir::Module);

impl Snapshot<'_> {
    /// The module as MLIR text.
    #[cfg(feature = "text")]
    pub fn to_text(self, options: &crate::PrintOptions) -> String {
        spirula_text::print_to_string(self.0, &options.inner())
    }
}

impl std::fmt::Debug for Snapshot<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

impl Module {
    /// Verifies the module, then runs the passes and verifies the result of each. Gives what they had to say, such
    /// as what `spirv-repair` added. After an error, the module may be half changed.
    pub fn run(&mut self, passes: &Passes) -> Result<Vec<String>, Error> {
        let mut said = Vec::new();
        self.run_observed(passes, |event| {
            if let PassEvent::Output(text) | PassEvent::Remark(text) | PassEvent::Warning { message: text, .. } = event
            {
                said.push(text);
            }
        })?;
        Ok(said)
    }

    /// The same as [`Self::run`], and tells `observe` of each step as it happens.
    pub fn run_observed(&mut self, passes: &Passes, mut observe: impl FnMut(PassEvent<'_>)) -> Result<(), Error> {
        self.verify()?;
        let source = self.source.clone();
        let outcome = passes.0.run(self.ir_mut(), Some(&crate::verify::options(false)), &mut |event| {
            observe(match event {
                Event::Before { pass, module } => PassEvent::Before { pass, module: Snapshot(module) },
                Event::After { pass, module, time } => PassEvent::After { pass, module: Snapshot(module), time },
                Event::Message(Message::Output(line)) => PassEvent::Output(line),
                Event::Message(Message::Remark(remark)) => PassEvent::Remark(remark),
                Event::Message(Message::Statistic { pass, removed, time }) => {
                    PassEvent::Statistic { pass, removed, time }
                }
                Event::Message(Message::Warning(origin, message)) => {
                    PassEvent::Warning { position: source.position(origin), message }
                }
            })
        });
        self.refuse(ErrorKind::Pass, outcome.err().unwrap_or_default())?;
        _ = self.known.verifies.set(());
        Ok(())
    }
}
