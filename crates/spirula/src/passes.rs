//! Passes, a user's own among them, and linking.

use crate::error::Source;
use crate::{Error, ErrorKind, Module};
use spirula_ir::grammar::EnumKind;
use spirula_ir::{Attr, Body, OpKind, Traits};
use spirula_passes::rewrite::{Editor, lanes};
use spirula_passes::{Event, Message, PASSES, Pipeline, Target};
use std::marker::PhantomData;

fn error(kind: ErrorKind, message: String) -> Error {
    Error { kind, position: None, message }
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

    /// Adds passes, written as inside `--pass-pipeline`: `inline,canonicalize{top-down=false},spirv.module(cse)`.
    pub fn then(mut self, passes: &str) -> Result<Self, Error> {
        self.0.add_list(PASSES, passes).map_err(|why| error(ErrorKind::Pass, why))?;
        Ok(self)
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

type Custom<'a> = &'a (dyn Fn(&mut FunctionEditor<'_>) -> Result<(), Error> + Sync);

fn run_custom(target: &mut Target, pass: Custom) -> spirula_passes::Outcome {
    if target.kind.is(Traits::SYMBOL_TABLE) {
        return target.for_each_child(|_| true, |child| spirula_ir::grow_stack(|| run_custom(child, pass)));
    }
    let outcome = pass(&mut FunctionEditor(Editor::new(target.around, target.body)));
    outcome.map_err(|failure| target.error(failure.message))
}

/// An op of the function that is being edited. Its lifetime keeps it from reaching any other function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpId<'f>(spirula_ir::Op, PhantomData<&'f ()>);

/// A value of the function that is being edited. Its lifetime keeps it from reaching any other function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId<'f>(spirula_ir::Value, PhantomData<&'f ()>);

fn op_id<'f>(op: spirula_ir::Op) -> OpId<'f> {
    OpId(op, PhantomData)
}

fn value_id<'f>(value: spirula_ir::Value) -> ValueId<'f> {
    ValueId(value, PhantomData)
}

/// One function or graph, as a pass of your own sees it. What the pass leaves is verified.
pub struct FunctionEditor<'a>(Editor<'a>);

impl std::fmt::Debug for FunctionEditor<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("FunctionEditor").finish_non_exhaustive()
    }
}

impl<'f> FunctionEditor<'f> {
    /// Every op, in the order of the text.
    pub fn ops(&self) -> Vec<OpId<'f>> {
        self.0.body.walk(Body::ROOT).map(op_id).collect()
    }

    /// An op's name, such as `spirv.IAdd`. It is empty for an op of an unknown dialect.
    pub fn name(&self, op: OpId<'f>) -> &'static str {
        self.0.body.kind(op.0).name()
    }

    /// An op's operands. Those of a branch end with what it passes to its targets.
    pub fn operands(&self, op: OpId<'f>) -> Vec<ValueId<'f>> {
        self.0.body.operands(op.0).iter().copied().map(value_id).collect()
    }

    /// An op's results.
    pub fn results(&self, op: OpId<'f>) -> Vec<ValueId<'f>> {
        self.0.body.results(op.0).map(value_id).collect()
    }

    /// The op that gives a value; `None` for an argument.
    pub fn definition(&self, value: ValueId<'f>) -> Option<OpId<'f>> {
        self.0.body.defining_op(value.0).map(op_id)
    }

    /// The bits of a scalar constant, or of each component of a constant vector if they are all the same.
    pub fn constant_bits(&self, value: ValueId<'f>) -> Option<u64> {
        self.0.splat(value.0)
    }

    /// Gives an op a decoration that takes no parameters, such as `relaxed_precision`.
    pub fn decorate(&mut self, op: OpId<'f>, name: &str) -> Result<(), Error> {
        let (op, key) = (self.placed(op)?, self.0.context.string(name));
        let found = spirula_ir::decorations::named(self.0.context, key)
            .and_then(|found| EnumKind::Decoration.enumerant(found.kind));
        if !found.is_some_and(|decoration| decoration.parameters.is_empty()) {
            return Err(self.error(format!("'{name}' is not a decoration without parameters")));
        }
        self.0.body.set_attr(op, key, Attr::UNIT);
        Ok(())
    }

    /// An error for the pass to return, which stops the run.
    pub fn error(&self, message: impl Into<String>) -> Error {
        error(ErrorKind::Pass, message.into())
    }

    fn placed(&self, op: OpId<'f>) -> Result<spirula_ir::Op, Error> {
        self.0
            .body
            .block_of(op.0)
            .map(|_| op.0)
            .ok_or_else(|| error(ErrorKind::Pass, "the op has been replaced".into()))
    }

    /// The values, if no op that gives one has been replaced.
    fn live(&self, values: &[ValueId<'f>]) -> Result<Vec<spirula_ir::Value>, Error> {
        values.iter().filter_map(|&value| self.definition(value)).try_for_each(|op| self.placed(op).map(drop))?;
        Ok(values.iter().map(|value| value.0).collect())
    }

    /// Creates an op before another, with one result of the type that `like` has.
    pub fn insert(
        &mut self,
        before: OpId<'f>,
        name: &str,
        operands: &[ValueId<'f>],
        like: ValueId<'f>,
    ) -> Result<ValueId<'f>, Error> {
        let kind =
            OpKind::named(name.as_bytes()).ok_or_else(|| error(ErrorKind::Pass, format!("there is no op '{name}'")))?;
        let operands = self.live(operands)?;
        Ok(value_id(self.0.build(self.placed(before)?, kind, &operands, self.0.body.type_of(like.0))))
    }

    /// Creates a scalar constant before an op, or a vector of one value, of the type that `like` has.
    pub fn insert_constant(&mut self, before: OpId<'f>, like: ValueId<'f>, bits: u64) -> Result<ValueId<'f>, Error> {
        let (context, ty) = (self.0.context, self.0.body.type_of(like.0));
        if context.bit_width(context.scalar_of(ty)).is_none() {
            return Err(error(ErrorKind::Pass, "a constant of this type is not made of one number".into()));
        }
        Ok(value_id(self.0.build_constant(self.placed(before)?, lanes::splat(context, ty, bits), ty)))
    }

    /// Erases an op, and puts one value in the place of each of its results.
    pub fn replace(&mut self, op: OpId<'f>, values: &[ValueId<'f>]) -> Result<(), Error> {
        let results = self.0.body.results(self.placed(op)?);
        if results.len() != values.len() {
            return Err(error(ErrorKind::Pass, format!("the op has {} results, not {}", results.len(), values.len())));
        }
        let is_within =
            |inner| std::iter::successors(Some(inner), |&inner| self.0.body.parent(inner)).any(|outer| outer == op.0);
        if values.iter().filter_map(|&value| self.definition(value)).any(|definition| is_within(definition.0)) {
            return Err(self.error("a value goes with the op that it is to replace"));
        }
        results.zip(self.live(values)?).for_each(|(old, new)| self.0.replace_uses(old, new));
        self.0.erase(op.0);
        Ok(())
    }
}

/// How to link.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Keep the exports, and allow imports that no module exports, so that the result can be linked again.
    pub library: bool,
}

impl Module {
    /// Verifies the module, then runs the passes and verifies the result of each. Gives what they had to say, such
    /// as what `spirv-repair` added. After an error, the module may be half changed.
    pub fn run(&mut self, passes: &Passes) -> Result<Vec<String>, Error> {
        self.verify()?;
        let mut remarks = Vec::new();
        let outcome = passes.0.run(&mut self.ir, Some(&crate::internal::verify_options(false)), &mut |event| {
            if let Event::Message(Message::Output(text) | Message::Remark(text)) = event {
                remarks.push(text);
            }
        });
        let first = outcome.err().into_iter().flatten().next();
        first.map_or(Ok(remarks), |first| Err(self.source.error(ErrorKind::Pass, first)))
    }

    /// Links modules into one: imports are bound to exports, and symbols that clash are renamed. An error lists each
    /// symbol that is missing or does not match, and numbers the modules from 1.
    pub fn link(modules: Vec<Self>, options: &LinkOptions) -> Result<Self, Error> {
        let labels: Vec<_> = (1..=modules.len()).map(|number| format!("module {number}")).collect();
        for (label, module) in labels.iter().zip(&modules) {
            module.verify().map_err(|fault| Error { message: format!("in {label}: {}", fault.message), ..fault })?;
        }
        let inputs = labels.iter().zip(modules).map(|(label, module)| (&**label, module.ir)).collect();
        let linked = spirula_passes::link(inputs, spirula_passes::LinkOptions { library: options.library });
        let linked =
            Self { ir: linked.map_err(|errors| error(ErrorKind::Link, errors.join("\n")))?, source: Source::Mixed };
        linked.verify().map_err(|fault| error(ErrorKind::Link, format!("in the linked module: {fault}")))?;
        Ok(linked)
    }
}
