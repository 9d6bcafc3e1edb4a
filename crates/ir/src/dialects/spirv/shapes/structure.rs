//! Modules, functions, graphs, globals and constants.

use super::*;
use crate::Record;

const TYPE: Arg = attr("type", AttrClass::Type);
const RESULT_TYPE: Arg = attr("result_type", AttrClass::Type);
const LINKAGE: Arg = attr("linkage_attributes", AttrClass::Record(Record::Linkage)).optional();
const FUNCTION: Arg = attr("fn", AttrClass::Symbol);
const INTERFACE: Arg = attr("interface", AttrClass::SymbolArray);
const MODE: Arg = enumerant("execution_mode", EnumKind::ExecutionMode);

pub const MODULE: &Shape = &custom(&[
    enumerant("addressing_model", EnumKind::AddressingModel),
    enumerant("memory_model", EnumKind::MemoryModel),
    attr("vce_triple", AttrClass::Record(Record::Vce)).optional(),
    NAME.optional(),
])
.with_regions(Some(1));

pub const FUNC: &Shape = &custom(&[
    SIGNATURE,
    ARG_ATTRS,
    RES_ATTRS,
    NAME,
    enumerant("function_control", EnumKind::FunctionControl),
    LINKAGE,
])
.with_regions(Some(1));

pub const GLOBAL_VARIABLE: &Shape = &custom(&[
    TYPE,
    NAME,
    attr("initializer", AttrClass::Symbol).optional(),
    attr("location", AttrClass::I32).optional(),
    attr("binding", AttrClass::I32).optional(),
    attr("descriptor_set", AttrClass::I32).optional(),
    attr("built_in", AttrClass::String).optional(),
    LINKAGE,
]);

pub const ADDRESS_OF: &Shape =
    &format(&[attr("variable", AttrClass::Symbol), result(POINTER)], " $variable{} : type($result)");
pub const REFERENCE_OF: &Shape =
    &format(&[attr("spec_const", AttrClass::Symbol), result(ANY)], " $spec_const{} : type($result)");

pub const ENTRY_POINT: &Shape = &custom(&[enumerant("execution_model", EnumKind::ExecutionModel), FUNCTION, INTERFACE]);
pub const EXECUTION_MODE: &Shape = &custom(&[FUNCTION, MODE, attr("values", AttrClass::I32Array)]);
pub const EXECUTION_MODE_ID: &Shape = &generic(&[FUNCTION, MODE, attr("values", AttrClass::Array)]);

pub const CONSTANT: &Shape = &custom(&[VALUE, result(ANY)]);
pub const UNDEF: &Shape = &format(&[result(ANY)], "{} : type($result)");
pub const REPLICATE: &Shape = &format(&[VALUE, result(TypeClass::COMPOSITE)], " [$value] : type($result){}");
pub const GLOBAL_CONSTANT: &Shape = &generic(&[NAME, RESULT_TYPE, VALUE]);

pub const SPEC_CONSTANT: &Shape = &custom(&[NAME, attr("default_value", AttrClass::Any)]);
pub const SPEC_COMPOSITE: &Shape = &custom(&[TYPE, NAME, attr("constituents", AttrClass::SymbolArray)]);
pub const SPEC_REPLICATE: &Shape = &custom(&[TYPE, NAME, attr("constituent", AttrClass::Symbol)]);
pub const SPEC_OPERATION: &Shape = &custom(&[result(ALL)]).with_regions(Some(1));

pub const GLOBAL_SPEC_OPERATION: &Shape = &generic(&[
    NAME,
    RESULT_TYPE,
    attr("opcode", AttrClass::String),
    attr("operands", AttrClass::Array),
    attr("literals", AttrClass::I32Array).optional(),
]);

pub const GRAPH: &Shape =
    &custom(&[SIGNATURE, ARG_ATTRS, RES_ATTRS, attr("entry_point", AttrClass::Bool).optional(), NAME])
        .with_regions(Some(1));
pub const GRAPH_ENTRY_POINT: &Shape = &custom(&[FUNCTION, INTERFACE]);
pub const GRAPH_CONSTANT: &Shape =
    &format(&[attr("graph_constant_id", AttrClass::I32), result(TypeClass::TENSOR)], "{} : type($result)");
pub const GRAPH_OUTPUTS: &Shape =
    &format(&[operand("values", TypeClass::TENSOR).many()], "(? $values?){} : type($values)");

/// An instruction of a set that the grammar does not describe.
pub const EXTENDED: &Shape = &generic(&[
    attr("instruction_set", AttrClass::String),
    attr("instruction", AttrClass::I32),
    attr("operands", AttrClass::Array).optional(),
    NAME.optional(),
    RESULT_TYPE.optional(),
    operand("values", ANY).many(),
    result(ANY).optional(),
]);

pub const SET_IMPORT: &Shape = &generic(&[attr("instruction_set", AttrClass::String)]);

/// The debug names of a type and its members, of a string, or of an imported set.
pub const NAMES: &Shape = &generic(&[
    attr("target", AttrClass::Any).optional(),
    attr("instruction_set", AttrClass::String).optional(),
    attr("name", AttrClass::Any).optional(),
    attr("members", AttrClass::Array).optional(),
]);
