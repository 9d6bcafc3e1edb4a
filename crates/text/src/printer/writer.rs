//! The printer as the dialects see it.

use super::Printer;
use spirula_grammar::EnumKind;
use spirula_ir::builtin::affine::AffineMap;
use spirula_ir::spirv::MLIR24_ENUMERANTS;
use spirula_ir::syntax::{RegionStyle, Writer};
use spirula_ir::{Attr, Block, Enumeration, MlirVersion, NamedAttr, Op, OpKind, Region, Str, Type, Value};

/// Implements methods by the printer's own of the same names.
macro_rules! own_methods {
    ($(fn $name:ident($($argument:ident: $ty:ty),*);)*) => {$(
        #[inline(always)]
        fn $name(&mut self $(, $argument: $ty)*) -> &mut Self {
            Printer::$name(self $(, $argument)*)
        }
    )*};
}

impl Writer for Printer<'_> {
    own_methods! {
        fn put(text: &str);
        fn number(number: impl itoa::Integer);
        fn start_line();
        fn string(text: Str);
        fn name(name: Str);
        fn integer(ty: Type, bits: u64);
        fn ty(ty: Type);
        fn attr(attr: Attr);
        fn item(attr: Attr);
        fn elements(attr: Attr);
        fn bare_affine_map(map: AffineMap<'_>);
        fn dictionary(entries: &[NamedAttr]);
        fn optional_dictionary(entries: &[NamedAttr]);
        fn op_dictionary(kind: OpKind, entries: &[NamedAttr]);
        fn nested(write: impl FnOnce(&mut Self));
        fn value(value: Value);
        fn types_of(values: &[Value]);
        fn label(block: Block);
        fn argument(argument: Value, attrs: &[NamedAttr]);
        fn attrs_except(op: Op, placed: &[Str]);
        fn attrs_with_keyword_except(op: Op, placed: &[Str]);
        fn functional_type(op: Op);
        fn region(owner: OpKind, region: Region, style: RegionStyle);
        fn in_nested(op: Op, write: impl FnOnce(&mut Self));
        fn generic_op(op: Op);
        fn generic_op_after_name(op: Op);
    }

    #[inline]
    fn is_mlir24(&self) -> bool {
        self.shared.options.version == MlirVersion::V24
    }

    fn is_lossless(&self) -> bool {
        self.shared.options.lossless
    }

    #[inline]
    fn enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self {
        if self.is_mlir24()
            && let Some(&(.., name)) = MLIR24_ENUMERANTS.iter().find(|it| (it.0, it.1) == (kind, value))
        {
            return self.put(name);
        }
        if let Some(found) = kind.enumerant(value) {
            return self.put(found.name());
        }
        let mut unnamed = value;
        for part in kind.enumerants_of(value) {
            unnamed ^= part.value;
            self.put(part.name()).put(if unnamed == 0 { "" } else { "|" });
        }
        if unnamed == 0 && value != 0 { self } else { self.number(unnamed) }
    }

    fn case(&mut self, enumeration: Enumeration, value: u32) -> &mut Self {
        let Some(names) = enumeration.def().names_of(value) else { return self.number(value) };
        let separators = std::iter::once("").chain(enumeration.def().separator.into_iter().cycle());
        separators.zip(names).fold(self, |this, (separator, name)| this.put(separator).put(name))
    }

    fn has_alias(&self, ty: Type) -> bool {
        matches!(self.alias_of(Attr::of_type(ty)), Some(Some(_)))
    }

    fn unless_open(&mut self, ty: Type, write: impl FnOnce(&mut Self)) -> &mut Self {
        // The parts of a type whose alias is defined further down are given there.
        if !self.open_types.contains(&ty) && self.defined_ahead.take() != Some(ty) {
            self.open_types.push(ty);
            write(self);
            self.open_types.pop();
        }
        self
    }
}
