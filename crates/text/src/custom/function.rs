//! Functions, graphs and calls.

use super::require;
use crate::parser::{Argument, OpState, Parser, Result, Uses};
use crate::printer::Printer;
use smallvec::{SmallVec, smallvec};
use spirula_grammar::EnumKind;
use spirula_ir::{Attr, Body, NamedAttr, Op, Str, Type, TypeKind, names, op};

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

/// The inputs or the results of a signature, each with its dictionary if it has one.
#[derive(Default)]
struct Side {
    types: Vec<Type>,
    attrs: SmallVec<[Option<Attr>; 4]>,
}

impl Parser<'_> {
    fn type_with_attrs(&mut self, side: &mut Side) -> Result<Type> {
        let ty = self.ty()?;
        side.types.push(ty);
        side.attrs.push(if self.peek() == b'{' { Some(self.dictionary()?) } else { None });
        Ok(ty)
    }

    fn set_side_attrs(&self, state: &mut OpState, name: Str, side: &Side) {
        if side
            .attrs
            .iter()
            .flatten()
            .any(|&attrs| self.context.entries(attrs).is_some_and(|entries| !entries.is_empty()))
        {
            let empty = self.context.dictionary(&mut []);
            state.set(
                name,
                self.context.array(&side.attrs.iter().map(|attrs| attrs.unwrap_or(empty)).collect::<Vec<_>>()),
            );
        }
    }

    /// Reads a signature into the op's attributes, and gives the arguments if they have names.
    fn named_signature(&mut self, state: &mut OpState) -> Result<SmallVec<[Argument; 4]>> {
        let (mut arguments, mut inputs, mut results) = (SmallVec::new(), Side::default(), Side::default());
        self.list(b"()", |this| {
            let is_named = this.peek() == b'%';
            if !inputs.types.is_empty() && is_named == arguments.is_empty() {
                return this.fail("either all arguments have names, or none has");
            }
            let name = if is_named { Some((this.value_name()?, this.expect(b':')?).0) } else { None };
            let (ty, loc) = (this.type_with_attrs(&mut inputs)?, this.trailing_location()?);
            arguments.extend(name.map(|name| Argument { name, ty, loc }));
            Ok(())
        })?;
        if self.eat_token("->") {
            match self.peek() {
                b'(' => self.list(b"()", |this| this.type_with_attrs(&mut results).map(drop))?,
                _ => results.types.push(self.ty()?),
            }
        }
        self.set_side_attrs(state, names::ARG_ATTRS, &inputs);
        self.set_side_attrs(state, names::RES_ATTRS, &results);
        let (inputs, results) = (inputs.types.into(), results.types.into());
        let kind = if state.kind == op::GraphARM {
            TypeKind::Graph { inputs, results }
        } else {
            TypeKind::Function { inputs, results }
        };
        state.set(names::FUNCTION_TYPE, Attr::of_type(self.context.intern_type(kind)));
        Ok(arguments)
    }

    pub(super) fn function(&mut self, state: &mut OpState) -> Result {
        if state.kind == op::FuncFunc
            && let Some(visibility) = VISIBILITIES.into_iter().find(|word| self.eat_token(word))
        {
            state.set(names::SYM_VISIBILITY, self.context.string_attr(visibility));
        }
        self.symbol_name(state)?;
        let arguments = self.named_signature(state)?;
        if state.kind == op::Func {
            state.set(names::FUNCTION_CONTROL, self.quoted_enum(EnumKind::FunctionControl)?);
        }
        self.optional_attrs_with_keyword(state)?;
        let (position, has_body) = (self.position, self.peek() == b'{' && !self.is_at("{-#"));
        let body = if has_body { self.isolated_region(state.kind, &arguments)? } else { Box::default() };
        if has_body && state.kind == op::FuncFunc && body.entry().is_none() {
            return self.fail_at(position, "a function's body cannot be empty");
        }
        state.nested = Some(body);
        Ok(())
    }

    pub(super) fn call(&mut self, state: &mut OpState) -> Result {
        let mut uses = Uses::new();
        state.set(names::CALLEE, self.symbol_attr()?);
        self.within(b"()", |this| this.operands(&mut uses))?;
        self.optional_attrs(state)?;
        self.expect(b':')?;
        self.functional_type(state, &uses)
    }
}

impl<'a> Printer<'a> {
    /// The attributes of each of `count` arguments or results, by index.
    fn side_attrs(&self, op: Op, name: Str, count: usize) -> Option<impl Fn(usize) -> &'a [NamedAttr] + use<'a>> {
        let context = self.context;
        let all = match self.body.attr(op, name) {
            Some(_) => {
                self.array_attr(op, name, |attrs| context.entries(attrs).is_some()).filter(|all| all.len() == count)?
            }
            None => &[],
        };
        Some(move |index| all.get(index).and_then(|&attrs| context.entries(attrs)).unwrap_or_default())
    }

    pub(super) fn function(&mut self, op: Op) -> Option<()> {
        let (body, kind, ([], [])) = (self.body, self.body.kind(op), self.parts(op)?);
        let (name, nested) = (body.symbol_name(op)?, body.nested(op)?);
        let (inputs, results) = self.context.signature(body.attr(op, names::FUNCTION_TYPE)?.as_type()?)?;
        let input_attrs = self.side_attrs(op, names::ARG_ATTRS, inputs.len())?;
        let result_attrs = self.side_attrs(op, names::RES_ATTRS, results.len())?;
        let arguments = nested.entry().map(|entry| nested.arguments(entry));
        require(arguments.is_none_or(|arguments| {
            arguments.iter().map(|&argument| nested.type_of(argument)).eq(inputs.iter().copied())
        }))?;

        let mut placed: SmallVec<[Str; 6]> =
            smallvec![names::SYM_NAME, names::FUNCTION_TYPE, names::ARG_ATTRS, names::RES_ATTRS];
        let control = if kind == op::Func {
            Some(self.enum_attr(op, names::FUNCTION_CONTROL, EnumKind::FunctionControl)?)
        } else {
            None
        };
        placed.extend(control.map(|_| names::FUNCTION_CONTROL));
        let visibility =
            body.attr(op, names::SYM_VISIBILITY).and_then(Attr::as_string).map(|text| self.context.text(text));
        if let Some(visibility) = visibility.filter(|text| kind == op::FuncFunc && VISIBILITIES.contains(&&**text)) {
            placed.push(names::SYM_VISIBILITY);
            self.put(" ").put(&visibility);
        }
        let attrs: SmallVec<[NamedAttr; 4]> =
            body.attrs(op).iter().copied().filter(|attr| !placed.contains(&attr.name)).collect();

        self.put(" ").symbol(name).in_nested(op, |this| {
            this.put("(").list(inputs.iter().enumerate(), |this, (index, &ty)| match arguments {
                Some(arguments) => this.argument(arguments[index], input_attrs(index)),
                None => this.ty(ty).optional_dictionary(input_attrs(index)),
            });
            match *results {
                [] => this.put(")"),
                [only] if result_attrs(0).is_empty() && this.context.signature(only).is_none() => {
                    this.put(") -> ").ty(only)
                }
                _ => this
                    .put(") -> (")
                    .list(results.iter().enumerate(), |this, (index, &ty)| {
                        this.ty(ty).optional_dictionary(result_attrs(index))
                    })
                    .put(")"),
            };
            if let Some(control) = control {
                this.put(" ").quoted_enumerant(EnumKind::FunctionControl, control);
            }
            this.put(if attrs.is_empty() { "" } else { " attributes" }).optional_dictionary(&attrs);
            if arguments.is_some() {
                this.put(" ").region(kind, Body::ROOT, false);
            }
        });
        Some(())
    }

    pub(super) fn call(&mut self, op: Op) -> Option<()> {
        let (callee, arguments) = (self.body.attr(op, names::CALLEE)?.as_symbol()?, self.body.operands(op));
        self.put(" ")
            .symbol(callee)
            .put("(")
            .values(arguments)
            .put(")")
            .attrs_except(op, &[names::CALLEE])
            .put(" : ")
            .functional_type(op);
        Some(())
    }
}
