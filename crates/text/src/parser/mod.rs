//! The parser. It works on bytes, with no tokens, and stops at the first error.

mod affine;
mod attrs;
mod cursor;
mod dense;
mod dialects;
mod enums;
mod format;
mod location;
mod number;
mod op;
mod parallel;
mod pieces;
mod reader;
mod region;
mod repeats;
mod resources;
mod scope;
mod types;

use spirula_ir::syntax::{Parsed as Result, Reader};
use spirula_ir::{Attr, Body, Context, Diagnostic, Dialect, Loc, Map, Module, NewOp, Origin, Type, builtin, limits};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions<'a> {
    /// Wraps the ops in a `builtin.module`, unless they are one. Otherwise there must be exactly one op.
    pub implicit_module: bool,
    /// Takes ops in generic form, types and attributes of unknown dialects.
    pub allow_unregistered: bool,
    /// Behaves as `mlir-opt`, which has a flag for unknown dialects and knows the ops of the `test` dialect.
    pub as_mlir: bool,
    /// Gives each op and block argument that has no `loc(...)` its line and column in the file of this name.
    pub locate_in: Option<&'a str>,
}

/// What the top level of a file defines for the ops after it.
#[derive(Clone, Default)]
struct Definitions<'a> {
    types: Map<&'a [u8], Type>,
    attrs: Map<&'a [u8], Attr>,
}

/// Stand-ins for location aliases that are defined after their use, with the name and the first use.
type LateLocations<'a> = Map<Loc, (&'a [u8], usize)>;

pub(crate) struct Parser<'a> {
    text: &'a [u8],
    /// Where the part that is being read starts.
    start: usize,
    /// The start of the next token.
    pub position: usize,
    pub context: &'a Context,
    options: ParseOptions<'a>,
    lines: Option<&'a location::Lines>,
    definitions: Arc<Definitions<'a>>,
    resources: resources::Resources,
    late_locations: LateLocations<'a>,
    type_cache: Map<&'a [u8], Type>,
    repeats: repeats::Repeats,
    /// The named types whose parts are being read.
    open_types: Vec<Type>,
    /// The named types that an alias refers to by name alone, and where.
    references_ahead: Vec<(Type, usize)>,
    is_in_alias: bool,
    /// How deep the type or attribute that is being read nests so far.
    nesting: usize,
    /// The innermost isolated region.
    pub body: Body,
    spare_bodies: Vec<Body>,
    scopes: scope::Scopes<'a>,
    region_depth: usize,
    /// The dialect of op names that have none.
    default_dialect: Option<Dialect>,
    ahead: parallel::Ahead,
}

/// Reads a whole text. The offsets in origins and in the error are byte offsets into it.
pub fn parse(text: &[u8], options: &ParseOptions<'_>) -> Result<Module> {
    parse_part(text, 0..text.len(), options)
}

/// Reads one part of a text. Offsets, lines and columns count from the start of the whole text.
pub fn parse_part(text: &[u8], part: std::ops::Range<usize>, options: &ParseOptions<'_>) -> Result<Module> {
    if part.end > limits::INPUT_BYTES {
        return Err(Diagnostic::new(
            Origin::at(0),
            format!("the text is over the limit of {} bytes", limits::INPUT_BYTES),
        ));
    }
    let text = &text[..part.end];
    let attempt = |use_threads: bool| {
        let context = Context::new();
        let lines = options.locate_in.map(|file| location::Lines::new(context.string(file), text));
        let mut parser = Parser::new(text, &context, *options, lines.as_ref());
        parser.ahead = parallel::Ahead::new(use_threads);
        parser.start = part.start;
        parser.seek(part.start);
        let (top, used_threads) = (parser.file(), parser.ahead.has_run());
        drop(parser);
        (top.map(|top| Module { context, top }), used_threads)
    };
    match attempt(true) {
        // Which of two clashing struct definitions is at fault must not depend on timing.
        (Err(_), true) => attempt(false).0,
        (outcome, _) => outcome,
    }
}

impl<'a> Parser<'a> {
    fn new(
        text: &'a [u8],
        context: &'a Context,
        options: ParseOptions<'a>,
        lines: Option<&'a location::Lines>,
    ) -> Self {
        Self {
            text,
            start: 0,
            position: 0,
            context,
            options,
            lines,
            definitions: Arc::default(),
            resources: Default::default(),
            late_locations: Map::default(),
            type_cache: Map::default(),
            repeats: Default::default(),
            open_types: Vec::new(),
            references_ahead: Vec::new(),
            is_in_alias: false,
            nesting: 0,
            body: Body::new(),
            spare_bodies: Vec::new(),
            scopes: scope::Scopes::new(text.len()),
            region_depth: 0,
            default_dialect: Some(Dialect::Builtin),
            ahead: parallel::Ahead::new(false),
        }
    }

    /// Reads aliases, ops and resources to the end, and gives the body that holds the top-level op.
    fn file(&mut self) -> Result<Body> {
        let start = self.position;
        let (block, scope) = (self.body.add_block(Body::ROOT), self.scopes.open_region());
        while self.position < self.text.len() {
            match self.peek() {
                b'#' | b'!' => self.alias_definition()?,
                b'{' if self.rest().starts_with(b"{-#") => self.resource_section()?,
                _ => self.operation(block)?,
            }
        }
        self.close_region(scope)?;
        self.resolve_forward_uses()?;
        self.check_references_ahead()?;
        let mut body = std::mem::take(&mut self.body);
        self.resolve_late_locations(&mut body)?;

        let [first, second] = [0, 1].map(|index| body.top_ops().nth(index));
        match (first, second) {
            (Some(only), None) if !self.options.implicit_module || body.kind(only) == builtin::Module => Ok(body),
            _ if self.options.implicit_module => {
                let (mut top, block) = Body::with_block();
                let loc = self.lines.map(|lines| self.context.file_loc(lines.file, 0, 0));
                let root = top.push(block, NewOp::new(builtin::Module).at(Origin::at(start).with_loc(loc)));
                top.set_nested(root, body);
                Ok(top)
            }
            _ => {
                let origin = second.map_or(Origin::at(start), |second| body.origin(second));
                let count = body.top_ops().count();
                Err(Diagnostic::new(origin, format!("expected exactly one top-level op, but there are {count}")))
            }
        }
    }

    fn alias_definition(&mut self) -> Result {
        let (start, is_type) = (self.position, self.peek() == b'!');
        let name = self.prefixed_name()?;
        self.skip();
        if name.contains(&b'.') {
            return self.fail_at(start, "the name of an alias cannot have a dot, which marks a dialect");
        }
        if if is_type { self.definitions.types.contains_key(name) } else { self.definitions.attrs.contains_key(name) } {
            return self.fail_at(start, format!("the alias '{}' is defined twice", name.escape_ascii()));
        }
        self.expect(b'=')?;
        self.is_in_alias = true;
        if is_type {
            let ty = self.ty()?;
            Arc::make_mut(&mut self.definitions).types.insert(name, ty);
        } else {
            let attr = self.attr()?;
            Arc::make_mut(&mut self.definitions).attrs.insert(name, attr);
        }
        self.is_in_alias = false;
        Ok(())
    }

    fn check_nesting(&self, position: usize, depth: usize) -> Result {
        // What holds the deepest type, such as a signature in a dictionary, may add a few levels.
        if depth > limits::TYPE_DEPTH + 8 {
            let limit = limits::TYPE_DEPTH;
            return self.fail_at(position, format!("types and attributes nest deeper than the limit of {limit}"));
        }
        Ok(())
    }
}
