//! The printer. It streams its output, and prints any IR, whether it verifies or not.

mod affine;
mod alias_names;
mod aliases;
mod attrs;
mod dense;
mod format;
mod implied;
mod names;
mod op;
mod parallel;
mod repeats;
mod sizes;
mod types;
mod writer;

pub(crate) use dense::{Shape, static_shape};

use crate::recall::Recall;
use crate::snippet::Snippet;
use aliases::Aliases;
use names::Names;
use spirula_ir::{Attr, Body, Context, Dialect, MlirVersion, Module, Type};
use std::cell::RefCell;
use std::io;
use std::sync::{Arc, OnceLock};

/// Which ops are printed with their location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locations {
    #[default]
    None,
    /// Those that have one, in place.
    Explicit,
    /// All, as under MLIR's `--mlir-print-debuginfo`.
    All,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    /// Prints every op in generic form.
    pub generic: bool,
    pub locations: Locations,
    /// Leaves out MLIR's aliases, and the data of resources.
    pub local_scope: bool,
    /// For text that people keep and edit, rather than compare with MLIR's: a type has an alias from about 4 KB
    /// on, not 32 KB, and a copy's one memory access is not printed twice.
    pub lossless: bool,
    /// Gives every struct, pointer, array and image type an alias, named after what it is.
    pub named_aliases: bool,
    pub version: MlirVersion,
    /// Indents no line by more than [`SHALLOW_LEVELS`], so that the text of deep nesting is not quadratic.
    pub is_shallow: bool,
}

/// In levels of two spaces.
pub const SHALLOW_LEVELS: usize = 32;

/// How much text is gathered before it is written.
const CHUNK: usize = 1 << 16;

/// What all threads that print one module share.
struct Shared<'a> {
    context: &'a Context,
    options: PrintOptions,
    aliases: Aliases,
    /// The text of each type that has been printed so far.
    type_texts: Vec<OnceLock<Snippet>>,
    /// Types and attributes are left unfinished once the text is this long.
    limit: usize,
}

/// Takes a chunk of text. False once output has failed.
type Sink<'a> = &'a dyn Fn(&[u8]) -> bool;

pub(crate) struct Printer<'a> {
    shared: &'a Shared<'a>,
    pub context: &'a Context,
    pub body: &'a Body,
    names: Arc<Names>,
    out: Vec<u8>,
    sink: Option<Sink<'a>>,
    has_failed: bool,
    /// How often `out` has been emptied.
    flushes: usize,
    recall: Recall<repeats::Wording>,
    /// In levels of two spaces.
    pub indent: usize,
    /// The dialect that op names leave out.
    default_dialect: Option<Dialect>,
    /// While aliases are being defined: how many are by now.
    defined_aliases: Option<usize>,
    /// The named types whose parts are being printed.
    open_types: Vec<Type>,
    /// The named type that is being printed, if its alias is defined further down.
    defined_ahead: Option<Type>,
    nesting: usize,
    /// Recent floats: their bits, their text, and its length.
    floats: [Option<(u32, [u8; 16], u8)>; 32],
}

/// Prints a module, with a line break at the end.
pub fn print(module: &Module, options: &PrintOptions, writer: &mut dyn io::Write) -> io::Result<()> {
    let (context, aliases) = (&module.context, Aliases::plan(module, options));
    let type_texts = (0..context.type_count()).map(|_| OnceLock::new()).collect();
    let shared = Shared { context, options: *options, aliases, type_texts, limit: usize::MAX };
    let names = Names::of(context, &module.top, options, Default::default());

    let output = RefCell::new((writer, Ok(())));
    let sink = |text: &[u8]| {
        let (writer, outcome) = &mut *output.borrow_mut();
        if outcome.is_ok() {
            *outcome = writer.write_all(text);
        }
        outcome.is_ok()
    };
    let mut printer = Printer { sink: Some(&sink), ..Printer::new(&shared, &module.top, Arc::new(names)) };
    printer.out.reserve(CHUNK + CHUNK / 4);
    printer.leading_aliases();
    module.top.top_ops().for_each(|op| printer.op_line(op));
    printer.trailing_aliases();
    printer.resources();
    printer.flush();
    output.into_inner().1
}

pub fn print_to_string(module: &Module, options: &PrintOptions) -> String {
    let mut text = Vec::new();
    print(module, options, &mut text).expect("a vector takes any text");
    into_string(text)
}

/// Printed text as a string. Only text that passed through uninterpreted can be other than UTF-8.
pub fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Text that is no part of a module, and so has no aliases. It is cut short at `limit` bytes.
fn fragment(context: &Context, limit: usize, write: impl FnOnce(&mut Printer<'_>)) -> String {
    let shared = Shared {
        context,
        options: PrintOptions::default(),
        aliases: Aliases::default(),
        type_texts: Vec::new(),
        limit,
    };
    let body = Body::new();
    let mut printer = Printer::new(&shared, &body, Arc::default());
    write(&mut printer);
    if printer.out.len() > limit {
        printer.out.truncate(limit);
        printer.put("…");
    }
    into_string(printer.out)
}

const MESSAGE_LIMIT: usize = 1000;

/// A type as text for a message. A very long one is cut short.
pub fn type_to_string(context: &Context, ty: Type) -> String {
    fragment(context, MESSAGE_LIMIT, |printer| _ = printer.ty(ty))
}

/// An attribute as text for a message. A very long one is cut short.
pub fn attr_to_string(context: &Context, attr: Attr) -> String {
    fragment(context, MESSAGE_LIMIT, |printer| _ = printer.attr(attr))
}

pub(crate) fn whole_attr(context: &Context, attr: Attr) -> String {
    fragment(context, usize::MAX, |printer| _ = printer.attr(attr))
}

impl<'a> Printer<'a> {
    fn new(shared: &'a Shared<'a>, body: &'a Body, names: Arc<Names>) -> Self {
        Self {
            shared,
            context: shared.context,
            body,
            names,
            out: Vec::new(),
            sink: None,
            has_failed: false,
            flushes: 0,
            recall: Recall::default(),
            indent: 0,
            default_dialect: Some(Dialect::Builtin),
            defined_aliases: None,
            open_types: Vec::new(),
            defined_ahead: None,
            nesting: 0,
            floats: [None; 32],
        }
    }

    #[inline(always)]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    #[inline(always)]
    fn bytes(&mut self, text: &[u8]) -> &mut Self {
        self.out.extend_from_slice(text);
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    #[inline]
    pub fn start_line(&mut self) -> &mut Self {
        let mut end = self.out.len() + 2 * self.indent;
        if self.indent <= 16 {
            self.out.extend_from_slice(&[b' '; 32]);
        } else if self.shared.options.is_shallow {
            end = end.min(self.out.len() + 2 * SHALLOW_LEVELS);
        }
        self.out.resize(end, b' ');
        self
    }

    fn flush(&mut self) {
        if let Some(sink) = self.sink {
            self.has_failed = !sink(&self.out);
            self.out.clear();
            self.flushes += 1;
        }
    }

    /// Writes the text out if there is enough. Nothing before this point can be taken back.
    #[inline]
    fn flush_if_full(&mut self) {
        if self.out.len() >= CHUNK {
            self.flush();
        }
    }

    /// Prints a part of a type or an attribute, one level down.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        if self.out.len() <= self.shared.limit {
            self.nesting += 1;
            crate::descend(self.nesting, || write(self));
            self.nesting -= 1;
        }
        self
    }
}
