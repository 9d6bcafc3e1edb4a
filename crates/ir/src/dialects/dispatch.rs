//! The way from a [`Dialect`] to the tables and the code in its folder. `Definition` says what each method is for.

use super::list::with_dialects;
use super::{Definition, Dialect};
use crate::define::{Enumeration, EnumerationDef, Record, RecordDef, TypeDef, TypeName, TypeTest, TypeTestDef};
use crate::rules::{Checked, Surroundings, Violation};
use crate::structured::ExitTargets;
use crate::syntax::{OpState, Parsed, Reader, Writer};
use crate::{Attr, Body, Context, NamedAttr, Op, OpDef, OpView, Str, Type};

macro_rules! define_dispatch {
    ($($(#[$cfg:meta])* $variant:ident $module:ident,)*) => {
        /// Evaluates an expression in which `Own` is the type that implements `Definition` for a dialect.
        macro_rules! dispatch {
            ($dialect:expr, $own:ident => $call:expr) => {
                match $dialect {
                    $($(#[$cfg])* Dialect::$variant => {
                        type $own = super::$module::Hooks;
                        $call
                    })*
                }
            };
        }
    };
}
with_dialects!(define_dispatch);

impl Dialect {
    pub(super) const fn ops(self) -> &'static [OpDef] {
        dispatch!(self, Own => Own::OPS)
    }

    pub(super) const fn op_count(self) -> usize {
        dispatch!(self, Own => Own::OP_COUNT)
    }

    pub(crate) const fn attribute_names(self) -> &'static [&'static str] {
        dispatch!(self, Own => Own::ATTRIBUTE_NAMES)
    }

    const fn record_defs(self) -> &'static [RecordDef] {
        dispatch!(self, Own => Own::RECORDS)
    }

    const fn type_defs(self) -> &'static [TypeDef] {
        dispatch!(self, Own => Own::TYPES)
    }

    const fn enumeration_defs(self) -> &'static [EnumerationDef] {
        dispatch!(self, Own => Own::ENUMERATIONS)
    }

    pub const fn is_complete(self) -> bool {
        dispatch!(self, Own => Own::IS_COMPLETE)
    }

    #[inline]
    pub(crate) fn check_alone(self, op: &OpView<'_>) -> Checked {
        dispatch!(self, Own => Own::check_alone(op))
    }

    #[inline]
    pub fn check_in_place(self, op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
        dispatch!(self, Own => Own::check_in_place(op, around))
    }

    pub fn check_regions(self, op: &OpView<'_>) -> Checked {
        dispatch!(self, Own => Own::check_regions(op))
    }

    pub fn check_module(self, module: &OpView<'_>, inside: &Surroundings<'_>) -> Vec<Violation> {
        dispatch!(self, Own => Own::check_module(module, inside))
    }

    pub fn check_attribute(self, op: &OpView<'_>, entry: NamedAttr) -> Checked {
        dispatch!(self, Own => Own::check_attribute(op, entry))
    }

    pub fn check_signature_attribute(self, op: &OpView<'_>, entry: NamedAttr, ty: Type, is_result: bool) -> Checked {
        dispatch!(self, Own => Own::check_signature_attribute(op, entry, ty, is_result))
    }

    pub(crate) fn exit_targets(self, body: &Body, op: Op, outer: ExitTargets) -> ExitTargets {
        dispatch!(self, Own => Own::exit_targets(body, op, outer))
    }

    #[inline]
    pub fn parse_op<'a>(self, reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
        dispatch!(self, Own => Own::parse_op(reader, state))
    }

    #[inline]
    pub fn print_op(self, out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
        dispatch!(self, Own => Own::print_op(out, op))
    }

    pub fn finish_generic_op(self, context: &Context, state: &mut OpState) {
        dispatch!(self, Own => Own::finish_generic_op(context, state))
    }

    pub fn adopt_mlir24_op(self, context: &Context, body: &mut Body, op: Op, is_custom_form: bool) -> Checked {
        dispatch!(self, Own => Own::adopt_mlir24_op(context, body, op, is_custom_form))
    }

    pub fn fits_mlir24(self, op: &OpView<'_>) -> bool {
        dispatch!(self, Own => Own::fits_mlir24(op))
    }

    pub fn mlir24_properties(self, op: &OpView<'_>, properties: &mut impl Extend<NamedAttr>, held: &[NamedAttr]) {
        dispatch!(self, Own => Own::mlir24_properties(op, properties, held))
    }

    pub fn hides_last_operand(self, op: &OpView<'_>) -> bool {
        dispatch!(self, Own => Own::hides_last_operand(op))
    }

    #[inline]
    pub fn name_result(self, op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
        dispatch!(self, Own => Own::name_result(op, index, out))
    }

    pub fn hides_attr(self, op: &OpView<'_>, name: Str) -> bool {
        dispatch!(self, Own => Own::hides_attr(op, name))
    }

    pub fn parse_type<'a>(self, reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        dispatch!(self, Own => Own::parse_type(reader, start, mnemonic))
    }

    pub fn print_type(self, out: &mut impl Writer, context: &Context, ty: Type) {
        dispatch!(self, Own => Own::print_type(out, context, ty))
    }

    pub fn parse_attr<'a>(self, reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        dispatch!(self, Own => Own::parse_attr(reader, start, mnemonic))
    }

    pub fn print_attr(self, out: &mut impl Writer, context: &Context, attr: Attr) {
        dispatch!(self, Own => Own::print_attr(out, context, attr))
    }
}

impl TypeTest {
    #[inline]
    pub fn def(self) -> &'static TypeTestDef {
        &dispatch!(self.dialect, Own => Own::TYPE_TESTS)[usize::from(self.position)]
    }
}

macro_rules! look_up {
    ($($handle:ident $def:ident $list:ident,)*) => {$(
        impl $handle {
            #[inline]
            pub const fn def(self) -> &'static $def {
                &self.dialect.$list()[self.position as usize]
            }

            pub fn with_mnemonic(dialect: Dialect, mnemonic: &[u8]) -> Option<Self> {
                let is_named = |def: &$def| !mnemonic.is_empty() && def.mnemonic.as_bytes() == mnemonic;
                Some(Self { dialect, position: dialect.$list().iter().position(is_named)? as u8 })
            }
        }
    )*};
}

look_up! {
    Record RecordDef record_defs,
    TypeName TypeDef type_defs,
    Enumeration EnumerationDef enumeration_defs,
}
