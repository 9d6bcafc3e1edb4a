//! Names and decorations.
//!
//! The IR holds them as attributes of an op or a type. Once that has an id, they are written to the binary's debug and
//! annotation sections.

use crate::Result;
use crate::instruction::Order;
use crate::sections::Section;
use crate::writer::Writer;
use spirula_ir::decorations::{self, Named};
use spirula_ir::grammar::EnumKind;
use spirula_ir::grammar::decoration::{CacheControlLoadINTEL, CacheControlStoreINTEL};
use spirula_ir::grammar::opcode::*;
use spirula_ir::operands::Word;
use spirula_ir::{Attr, Body, Decoration, NamedAttr, Op, Str, names, op};

/// Attributes that the writer reads itself, or that mean nothing in a binary.
const NOT_DECORATIONS: [Str; 7] = [
    names::AFTER_TERMINATOR,
    names::BEFORE_BLOCKS,
    names::FORWARD_REFS,
    names::INITIAL_VALUE,
    names::NO_BLOCK,
    names::SYM_VISIBILITY,
    names::DISTINCT,
];

impl Writer<'_> {
    /// Writes an `OpName`, or an `OpMemberName`, for a string or for each string of an array.
    pub fn name(&mut self, target: u32, member: Option<u32>, names: Attr) -> Result<()> {
        if !self.options.symbol_names || names == Attr::UNIT {
            return Ok(());
        }
        for name in self.context.items(names).unwrap_or(std::slice::from_ref(&names)) {
            let name = name.as_string().ok_or_else(|| self.error("a name must be a string"))?;
            match member {
                Some(member) => self.emit_with_string(Section::Names, MemberName, &[target, member], name, &[])?,
                None => self.emit_with_string(Section::Names, Name, &[target], name, &[])?,
            }
        }
        Ok(())
    }

    /// Names an id after its symbol or its identifier, unless that is made up.
    pub fn name_after(&mut self, target: u32, symbol: Str) -> Result<()> {
        if names::is_made_up(self.context.bytes(symbol)) && !self.options.mlir_compatible {
            return Ok(());
        }
        self.name(target, None, Attr::string(symbol))
    }

    fn apply(&mut self, target: u32, member: Option<u32>, named: Named, value: Attr) -> Result<()> {
        let parameters = decorations::parameters(self.context, named, value).ok_or_else(|| {
            self.error(format!(
                "the value given for the decoration {} is not one that it takes",
                EnumKind::Decoration.describe(named.kind)
            ))
        })?;
        let mut words: Vec<u32> = [Some(target), member, Some(named.kind)].into_iter().flatten().collect();
        for &parameter in &parameters {
            self.push_word(&mut words, parameter, Order::BeforeIfPossible)?;
        }
        let has_ids = parameters.iter().any(|word| matches!(word, Word::Id(_)));
        let has_strings = self.has_decorate_string
            && !parameters.is_empty()
            && parameters.iter().all(|word| matches!(word, Word::String(_)));
        let opcodes = match (has_ids, has_strings) {
            (true, _) => [DecorateId, MemberDecorateIdEXT],
            (_, true) => [DecorateString, MemberDecorateString],
            _ => [Decorate, MemberDecorate],
        };
        self.emit(Section::Annotations, opcodes[usize::from(member.is_some())], &words)
    }

    pub fn decorate(&mut self, target: u32, member: Option<u32>, decoration: Decoration) -> Result<()> {
        self.apply(
            target,
            member,
            Named { kind: decoration.kind, takes_ids: false },
            decoration.value.unwrap_or(Attr::UNIT),
        )
    }

    /// Writes the name and the decorations among some attributes, in an order that does not depend on theirs.
    /// If `is_strict`, an attribute that is neither, and belongs to no dialect, is an error.
    pub fn annotate(&mut self, target: u32, attrs: impl Iterator<Item = NamedAttr>, is_strict: bool) -> Result<()> {
        let context = self.context;
        let mut found: smallvec::SmallVec<[(Named, Attr); 6]> = smallvec::SmallVec::new();
        for NamedAttr { name, value } in attrs {
            if let Some(named) = decorations::named(context, name) {
                found.push((named, value));
            } else if let Some(kind) = value.as_enum(EnumKind::Decoration).filter(|_| name == names::SPIRV_DECORATION) {
                found.push((Named { kind, takes_ids: false }, Attr::UNIT));
            } else if name == names::DEBUG_NAME {
                self.name(target, None, value)?;
            } else if name == names::DEBUG_ANCHOR {
                self.anchors.place(value, target);
            } else if is_strict && !NOT_DECORATIONS.contains(&name) && !context.bytes(name).contains(&b'.') {
                return Err(self.error(format!(
                    "the attribute '{}' is not a decoration, so a binary has no place for it",
                    context.text(name)
                )));
            }
        }
        found.sort_by_key(|(named, _)| named.kind);
        for (named, value) in &found {
            let is_cache_control = matches!(named.kind, CacheControlLoadINTEL | CacheControlStoreINTEL);
            if is_cache_control && context.items(*value).map_or(self.options.mlir_compatible, <[Attr]>::is_empty) {
                return Err(self.error("a cache control must be an array of one setting or more"));
            }
            for &application in decorations::applications(context, named.kind, value) {
                self.apply(target, None, *named, application)?;
            }
        }
        Ok(())
    }

    /// Writes the name and the decorations of an op's result or symbol.
    #[inline]
    pub fn annotate_op(&mut self, target: u32, body: &Body, op: Op) -> Result<()> {
        let (kind, attrs) = (body.kind(op), body.attrs(op));
        // A variable's `binding` and a function's linkage are decorations although the op defines them.
        let has_own = matches!(kind, op::GlobalVariable | op::Func);
        let is_annotation = |entry: &NamedAttr| {
            !kind.def().is_inherent(entry.name) || has_own && decorations::named(self.context, entry.name).is_some()
        };
        if !attrs.iter().any(is_annotation) {
            return Ok(());
        }
        let annotations: smallvec::SmallVec<[NamedAttr; 6]> = attrs.iter().copied().filter(is_annotation).collect();
        // MLIR's serializer passes over the other attributes of these ops.
        let is_lenient =
            matches!(kind, op::Func | op::GraphARM | op::FunctionCall | op::SpecConstant | op::SpecConstantComposite);
        self.annotate(target, annotations.into_iter(), !is_lenient)
    }
}
