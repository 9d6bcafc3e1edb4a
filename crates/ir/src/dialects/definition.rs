//! What a dialect provides. Everything but its ops has a default, which says "nothing special".

use crate::define::{EnumerationDef, RecordDef, TypeDef, TypeTestDef};
use crate::rules::{Checked, Surroundings, Violation};
use crate::structured::ExitTargets;
use crate::syntax::{OpState, Parsed, Reader, Writer};
use crate::{Attr, Body, Context, NamedAttr, Op, OpDef, OpView, Str, Type};

pub(super) trait Definition {
    const OPS: &[OpDef];
    /// The length of `OPS`.
    const OP_COUNT: usize;
    /// The names of its ops' attributes, from `attribute_names!`.
    const ATTRIBUTE_NAMES: &[&str] = &[];
    const RECORDS: &[RecordDef] = &[];
    const TYPES: &[TypeDef] = &[];
    const ENUMERATIONS: &[EnumerationDef] = &[];
    const TYPE_TESTS: &[TypeTestDef] = &[];
    /// Whether it has all that MLIR's dialect has. If not, `--allow-unregistered-dialect` lets the rest pass.
    const IS_COMPLETE: bool = false;

    /// Checks an op by itself, after its shape. The op need not be in a block.
    fn check_alone(_op: &OpView<'_>) -> Checked {
        Ok(())
    }

    /// Checks an op against the symbols and ops around it, after `check_alone`.
    fn check_in_place(_op: &OpView<'_>, _around: &mut Surroundings<'_>) -> Checked {
        Ok(())
    }

    /// Checks the regions of an op that is not isolated as a whole, after the ops in them.
    fn check_regions(_op: &OpView<'_>) -> Checked {
        Ok(())
    }

    /// Checks a symbol table as a whole, after all that it holds. `inside` is what surrounds the ops in it.
    fn check_module(_module: &OpView<'_>, _inside: &Surroundings<'_>) -> Vec<Violation> {
        Vec::new()
    }

    /// Checks an attribute whose name starts with the dialect's, on an op of any dialect.
    fn check_attribute(_op: &OpView<'_>, _entry: NamedAttr) -> Checked {
        Ok(())
    }

    /// The same, for an attribute of a function's argument or result of this type.
    fn check_signature_attribute(_function: &OpView<'_>, _entry: NamedAttr, _ty: Type, _is_result: bool) -> Checked {
        Ok(())
    }

    /// Where exits lead from the regions of an op, given where they lead from around it.
    fn exit_targets(_body: &Body, _op: Op, _outer: ExitTargets) -> ExitTargets {
        ExitTargets::default()
    }

    /// Reads what follows the name of an op whose syntax is `Custom`.
    fn parse_op<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
        crate::syntax::only_generic(reader, state)
    }

    /// Prints what follows the name of such an op. `None` says that the form cannot hold this op, which is then
    /// printed in generic form. That must be known before an attribute or a region is printed, because those may
    /// already have left the buffer.
    fn print_op(_out: &mut impl Writer, _op: &OpView<'_>) -> Option<()> {
        None
    }

    /// Adjusts an op that was read in generic form, if the IR holds it in another way than that form says it.
    fn finish_generic_op(_context: &Context, _state: &mut OpState) {}

    /// Finishes an op that has a form of its own in MLIR 24, once it has been read and is in its block.
    fn adopt_mlir24_op(_context: &Context, _body: &mut Body, _op: Op, _is_custom_form: bool) -> Checked {
        Ok(())
    }

    /// Whether such an op keeps the rules of that form. If not, it is printed as for MLIR 22.
    fn fits_mlir24(_op: &OpView<'_>) -> bool {
        true
    }

    /// Appends an op's properties as MLIR 24's generic form has them, given those that it holds.
    fn mlir24_properties(_op: &OpView<'_>, properties: &mut impl Extend<NamedAttr>, held: &[NamedAttr]) {
        properties.extend(held.iter().copied());
    }

    /// Whether an op's last operand is a constant which MLIR 24 writes as a part of the op.
    fn hides_last_operand(_op: &OpView<'_>) -> bool {
        false
    }

    /// Appends the name, without `%`, for one result of an op that `NAMES_RESULTS`. `None` puts the result in one
    /// group with those before it, as in `%sizes#1`. Without operands, the name must follow from the op's kind,
    /// attributes and types.
    fn name_result(op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
        crate::syntax::result_names::push_declared(op, index, out)
    }

    /// Whether the custom form of an op shows an affine map in no way that could use an alias.
    fn hides_attr(_op: &OpView<'_>, _name: Str) -> bool {
        false
    }

    /// Reads what follows `!dialect.mnemonic`, which starts at `start`. `None`, with nothing read, for an unknown one.
    fn parse_type<'a>(_reader: &mut impl Reader<'a>, _start: usize, _mnemonic: &[u8]) -> Option<Parsed<Type>> {
        None
    }

    /// Prints one of its types, from the `!` on.
    fn print_type(_out: &mut impl Writer, _context: &Context, _ty: Type) {}

    /// As `parse_type`, for `#dialect.mnemonic`. Its `ENUMERATIONS` need no code.
    fn parse_attr<'a>(_reader: &mut impl Reader<'a>, _start: usize, _mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        None
    }

    /// Prints one of its records, from the `#` on.
    fn print_attr(_out: &mut impl Writer, _context: &Context, _attr: Attr) {}
}
