//! `loc(…)`, and the locations that ops get from their place in the text.

use super::{Parser, Result};
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, AttrKind, Body, Context, Loc, Map, Op, Origin, Record, Set, Str, Value};

/// Where each line of a file starts.
pub(super) struct Lines {
    pub file: Str,
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(file: Str, text: &[u8]) -> Self {
        let later = memchr::memchr_iter(b'\n', text).map(|end| end as u32 + 1);
        Self { file, starts: [0].into_iter().chain(later).collect() }
    }
}

/// The origin of what stands at an offset. Without a `loc` of its own, it gets one from `lines` if those are given.
#[inline]
pub(super) fn origin(context: &Context, lines: Option<&Lines>, position: usize, loc: Option<Loc>) -> Origin {
    let in_file = |lines: &Lines| {
        let line = lines.starts.partition_point(|&start| start as usize <= position);
        context.file_loc(lines.file, line as u32, position as u32 - lines.starts[line - 1] + 1)
    };
    Origin::at(position).with_loc(loc.or_else(|| lines.map(in_file)))
}

impl Parser<'_> {
    #[inline]
    pub fn origin(&self, position: usize, loc: Option<Loc>) -> Origin {
        origin(self.context, self.lines, position, loc)
    }

    /// The `loc(…)` after an op or an argument, if it is there.
    #[inline(always)]
    pub fn trailing_location(&mut self) -> Result<Option<Loc>> {
        if self.eat_token("loc") { self.location_in_parentheses() } else { Ok(None) }
    }

    #[inline(never)]
    fn location_in_parentheses(&mut self) -> Result<Option<Loc>> {
        self.within(b"()", Self::location_or_late_alias)
    }

    fn location_or_late_alias(&mut self) -> Result<Option<Loc>> {
        let start = self.position;
        if self.peek() == b'#' {
            let name = self.prefixed_name()?;
            if !self.definitions.attrs.contains_key(name) {
                self.skip();
                // No text gives a name without a child, so this cannot be mistaken for a real location.
                let stand_in = self.context.record(Record::NameLoc, &[Some(self.context.string_attr(name)), None]);
                let stand_in = self.context.as_loc(stand_in);
                if let Some(stand_in) = stand_in {
                    self.late_locations.entry(stand_in).or_insert((name, start));
                }
                return Ok(stand_in);
            }
            self.position = start;
        }
        let location = self.location()?;
        Ok(self.context.as_loc(location))
    }

    pub(super) fn resolve_late_locations(&self, body: &mut Body) -> Result {
        let defined = |name: &[u8]| self.definitions.attrs.get(name).and_then(|&attr| self.context.as_loc(attr));
        let undefined = self.late_locations.values().filter(|&&(name, _)| defined(name).is_none());
        if let Some(&(name, position)) = undefined.min_by_key(|&&(_, position)| position) {
            return self.fail_at(position, format!("'#{}' is not defined as a location", name.escape_ascii()));
        }
        if !self.late_locations.is_empty() {
            let real =
                self.late_locations.iter().filter_map(|(&stand_in, &(name, _))| Some((stand_in, defined(name)?)));
            replace_locations(body, &real.collect());
        }
        Ok(())
    }

    /// What is between the brackets of `loc(…)`.
    pub(super) fn location(&mut self) -> Result<Attr> {
        let start = self.position;
        let location = self.nested(|this| match this.peek() {
            b'#' => this.checked_attr("a location", |context, attr| context.as_loc(attr).is_some()),
            b'"' => this.file_or_name_location(),
            _ if this.eat_token("unknown") => Ok(this.unknown_location()),
            _ if this.eat_token("fused") => this.fused_location(),
            _ if this.eat_token("callsite") => this.within(b"()", |this| {
                let (callee, (), caller) = (this.location()?, this.expect_token("at")?, this.location()?);
                Ok(this.context.record(Record::CallSiteLoc, &[Some(callee), Some(caller)]))
            }),
            _ => Err(this.missing("a location")),
        })?;
        self.check_nesting(start, self.context.attr_depth(location)).map(|()| location)
    }

    fn unknown_location(&self) -> Attr {
        self.context.record(Record::UnknownLoc, &[])
    }

    fn file_or_name_location(&mut self) -> Result<Attr> {
        let name = Some(Attr::string(self.interned_string()?));
        if !self.eat(b':') {
            let child = if self.peek() == b'(' { self.within(b"()", Self::location)? } else { self.unknown_location() };
            return Ok(self.context.record(Record::NameLoc, &[name, Some(child)]));
        }
        if self.peek() == b'-' {
            return self.fail("a line cannot be negative");
        }
        let (line, column) = (self.i32_attr()?, if self.eat(b':') { self.i32_attr()? } else { Attr::i32(0) });
        let (mut end_line, mut end_column) = (None, None);
        if self.eat_token("to") {
            end_line = if self.peek() == b':' { None } else { Some(self.i32_attr()?).filter(|&end| end != line) };
            self.expect(b':')?;
            end_column = Some(self.i32_attr()?).filter(|&end| end_line.is_some() || end != column);
        }
        Ok(self.context.record(Record::FileLoc, &[name, Some(line), Some(column), end_line, end_column]))
    }

    /// As in MLIR, parts that are unknown or repeated are dropped, and parts fused in the same way are spliced in.
    fn fused_location(&mut self) -> Result<Attr> {
        let metadata = if self.peek() == b'<' { Some(self.within(b"<>", Self::attr)?) } else { None };
        let (unknown, mut parts, mut seen) = (self.unknown_location(), Vec::new(), Set::default());
        self.list(b"[]", |this| {
            let part = this.location()?;
            let spliced = match this.context.attr(part) {
                AttrKind::Record(Record::FusedLoc, &[Some(inner), same]) if same == metadata => {
                    this.context.items(inner)
                }
                _ => None,
            };
            parts.extend(
                spliced.unwrap_or(&[part]).iter().copied().filter(|&part| part != unknown && seen.insert(part)),
            );
            Ok(())
        })?;
        if parts.is_empty() {
            parts.push(unknown);
        }
        Ok(match *parts {
            [only] if metadata.is_none() => only,
            _ => self.context.record(Record::FusedLoc, &[Some(self.context.array(&parts)), metadata]),
        })
    }
}

fn replace_locations(body: &mut Body, real: &Map<Loc, Loc>) {
    let replaced = |origin: Origin| Some(origin.with_loc(Some(*real.get(&origin.loc?)?)));
    for op in (0..body.op_count()).map(Op::from_index) {
        if let Some(origin) = replaced(body.origin(op)) {
            body.set_origin(op, origin);
        }
        if let Some(nested) = body.nested_mut(op) {
            spirula_ir::grow_stack(|| replace_locations(nested, real));
        }
    }
    for value in (0..body.value_count()).map(Value::from_index) {
        if let Some(origin) = replaced(body.argument_origin(value)) {
            body.set_argument_origin(value, origin);
        }
    }
}
