//! Attribute names that every context has, as constants: the grammar's, the list below, and each dialect's own.

use crate::{Dialect, Str};
use spirula_grammar::lookup::Index;
use spirula_grammar::packed::Texts;
use spirula_grammar::{NAMES, texts};

/// Defines a constant for each name, and the list `ATTRIBUTE_NAMES` for a dialect's `Definition`. Several lists may
/// have one name, whose constants are then equal.
macro_rules! attribute_names {
    ($($constant:ident = $text:literal,)*) => {
        pub(crate) const ATTRIBUTE_NAMES: &[&str] = &[$($text),*];
        $(pub const $constant: $crate::Str = $crate::names::name($text);)*
    };
}
#[allow(unused_imports, reason = "only the dialects of the feature `all-dialects` have lists of their own")]
pub(crate) use attribute_names;

attribute_names! {
    ADDRESSING_MODEL = "addressing_model",
    AFTER_TERMINATOR = "after_terminator",
    ALIGNMENT = "alignment",
    ARG_ATTRS = "arg_attrs",
    BEFORE_BLOCKS = "before_blocks",
    BINDING = "binding",
    BRANCH_WEIGHTS = "branch_weights",
    BUILT_IN = "built_in",
    CALLEE = "callee",
    CASE_OPERAND_SEGMENTS = "case_operand_segments",
    COMPONENTS = "components",
    CONSTITUENT = "constituent",
    CONSTITUENTS = "constituents",
    COOPERATIVE_MATRIX_TYPE = "cooperative_matrix_type",
    DEBUG_ANCHOR = "debug.anchor",
    DEBUG_BLOCK = "debug.block",
    DEBUG_NAME = "debug.name",
    DEBUG_UNNAMED = "debug.unnamed",
    DEFAULT_VALUE = "default_value",
    DESCRIPTOR_SET = "descriptor_set",
    DIRECTION = "direction",
    DISTINCT = "distinct",
    ENTRY_POINT = "entry_point",
    EQUAL_SEMANTICS = "equal_semantics",
    EXECUTION = "execution",
    EXECUTION_MODE = "execution_mode",
    EXECUTION_MODEL = "execution_model",
    EXECUTION_SCOPE = "execution_scope",
    FN = "fn",
    FORMAT = "format",
    FORWARD_REFS = "forward_refs",
    FUNCTION_CONTROL = "function_control",
    FUNCTION_TYPE = "function_type",
    GRAPH_CONSTANT_ID = "graph_constant_id",
    GROUP_OPERATION = "group_operation",
    IMAGE_OPERANDS = "image_operands",
    INDICES = "indices",
    INITIAL_VALUE = "initial_value",
    INITIALIZER = "initializer",
    INSTRUCTION = "instruction",
    INSTRUCTION_SET = "instruction_set",
    INTERFACE = "interface",
    LINKAGE_ATTRIBUTES = "linkage_attributes",
    LITERALS = "literals",
    LOCATION = "location",
    LOOP_CONTROL = "loop_control",
    LOOP_PARAMETERS = "loop_parameters",
    MATRIX_LAYOUT = "matrix_layout",
    MATRIX_OPERANDS = "matrix_operands",
    MEMBERS = "members",
    MEMORY_ACCESS = "memory_access",
    MEMORY_MODEL = "memory_model",
    MEMORY_OPERAND = "memory_operand",
    MEMORY_SCOPE = "memory_scope",
    MEMORY_SEMANTICS = "memory_semantics",
    NAME = "name",
    NO_BLOCK = "no_block",
    NO_INLINE = "no_inline",
    OP_NAME = "\0op name",
    OPCODE = "opcode",
    OPERAND_SEGMENT_SIZES = "operandSegmentSizes",
    OPERANDS = "operands",
    PROPERTIES = "\0properties",
    RES_ATTRS = "res_attrs",
    RESULT_TYPE = "result_type",
    SELECTION_CONTROL = "selection_control",
    SEMANTICS = "semantics",
    SOURCE = "source",
    SOURCE_ALIGNMENT = "source_alignment",
    SOURCE_MEMORY_ACCESS = "source_memory_access",
    SPEC_CONST = "spec_const",
    SPEC_ID = "spec_id",
    SPIRV_ALIGNMENT = "spirv.alignment",
    SPIRV_DECORATION = "spirv.decoration",
    SPIRV_ENTRY_POINT_ABI = "spirv.entry_point_abi",
    SPIRV_FUNC_PARAM_ATTR = "spirv.func_param_attr",
    SPIRV_INTERFACE_VAR_ABI = "spirv.interface_var_abi",
    SPIRV_LOOP_CONTROL = "spirv.loop_control",
    SPIRV_SELECTION_CONTROL = "spirv.selection_control",
    SPIRV_TARGET_ENV = "spirv.target_env",
    STORAGE_CLASS = "storage_class",
    SYM_NAME = "sym_name",
    SYM_VISIBILITY = "sym_visibility",
    TARGET = "target",
    TYPE = "type",
    UNEQUAL_SEMANTICS = "unequal_semantics",
    VALUE = "value",
    VALUES = "values",
    VARIABLE = "variable",
    VCE_TRIPLE = "vce_triple",
}

pub(crate) const COUNT: usize = {
    let (mut count, mut index) = (NAMES.len() + ATTRIBUTE_NAMES.len(), 0);
    while index < Dialect::ALL.len() {
        count += Dialect::ALL[index].attribute_names().len();
        index += 1;
    }
    count
};

/// The grammar's names come first, so that its indices are handles.
const ALL: &[&str] = &{
    let mut all = [""; COUNT];
    let mut rest = append(append(&mut all, NAMES), ATTRIBUTE_NAMES);
    let mut index = 0;
    while index < Dialect::ALL.len() {
        rest = append(rest, Dialect::ALL[index].attribute_names());
        index += 1;
    }
    all
};

/// Fills the start of a list, and gives the rest of it.
const fn append<'a>(list: &'a mut [&'static str], names: &[&'static str]) -> &'a mut [&'static str] {
    let (filled, rest) = list.split_at_mut(names.len());
    filled.copy_from_slice(names);
    rest
}

/// Which names have a dot. The verifier asks that of every attribute.
static HAS_DOT: [bool; COUNT] = {
    let (mut has_dot, mut index) = ([false; COUNT], 0);
    while index < COUNT {
        let mut rest = ALL[index].as_bytes();
        while let [first, others @ ..] = rest {
            has_dot[index] |= *first == b'.';
            rest = others;
        }
        index += 1;
    }
    has_dot
};

static INDEX: Index<4096> = Index::new(ALL);
static TEXTS: Texts = texts!(ALL);

/// The handle of a name from one of the lists. Any other fails to compile in a constant.
pub const fn name(text: &str) -> Str {
    Str(INDEX.find_const(text, ALL).expect("add this name to the dialect's attribute_names!") as u32)
}

pub(crate) fn find(text: &[u8]) -> Option<Str> {
    INDEX.find(text, |index| TEXTS.bytes(index).unwrap_or_default()).map(|index| Str(index as u32))
}

/// Whether a symbol or a struct's identifier has the form that the reader gives to what has no name:
/// `spirv_var_3`. The writer gives such a thing no `OpName`.
pub fn is_made_up(name: &[u8]) -> bool {
    const KINDS: [&str; 7] = ["fn_", "graph_", "var_", "ext_", "spec_const_", "const_", "struct_"];
    let number =
        name.strip_prefix(b"spirv_").and_then(|rest| KINDS.iter().find_map(|kind| rest.strip_prefix(kind.as_bytes())));
    number.is_some_and(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

impl Str {
    /// The handle of an entry of the grammar's `NAMES`.
    #[inline]
    pub const fn from_grammar(index: u16) -> Self {
        Self(index as u32)
    }

    /// The text, if it is one of the names that need no context.
    #[inline]
    pub fn well_known(self) -> Option<&'static str> {
        TEXTS.get(self.index())
    }

    #[inline]
    pub(crate) fn well_known_bytes(self) -> Option<&'static [u8]> {
        TEXTS.bytes(self.index())
    }

    /// False if the name is known to have no dot, and so to start with no dialect's.
    #[inline]
    pub fn may_have_prefix(self) -> bool {
        HAS_DOT.get(self.0 as usize).copied().unwrap_or(true)
    }

    /// A small number that is unique in the context, for indexing side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
