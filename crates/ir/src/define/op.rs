//! What a row of an op table says, and the macro that dialects write their tables in.

use super::Shape;
use crate::{Dialect, Str};
use spirula_grammar::Instruction;

/// Which op something is: a row of one dialect's table. Each dialect has a constant for each of its rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OpKind(pub(crate) u16);

impl crate::Key for OpKind {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

bitflags::bitflags! {
    /// The facts about an op that code outside of its dialect acts on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u64 {
        /// No side effects, and the result depends on the operands alone.
        const PURE = 1;
        const COMMUTATIVE = 1 << 1;
        const CONSTANT = 1 << 2;
        /// Its operands and its result have the same number of components.
        const SAME_SHAPE = 1 << 3;
        /// It calls the function that its attribute `callee` names.
        const CALL = 1 << 4;
        /// It reads memory. An op with `READS`, `WRITES` or both has no other effect; one with neither, that is not
        /// `PURE`, may have any. The spirv dialect needs neither: the `analysis` crate knows its instructions.
        const READS = 1 << 5;
        const WRITES = 1 << 6;
        /// It has the effects of the ops in its regions, and of its own only those that its other traits state.
        const REGION_EFFECTS = 1 << 7;

        const TERMINATOR = 1 << 8;
        /// It leaves its function, and its operands are the function's results.
        const RETURN = 1 << 9;
        /// It leaves its region for a block of a construct around it. See [`crate::structured::ExitTargets`].
        const EXIT = 1 << 10;
        /// Control passes to its first successor only. The others merely name blocks.
        const ONE_EDGE = 1 << 11;

        /// Its region is a nested [`crate::Body`], which uses no value from outside.
        const ISOLATED = 1 << 16;
        /// It is isolated, has a `function_type`, and its region runs when it is called.
        const FUNCTION = 1 << 17;
        const SYMBOL = 1 << 18;
        /// Its region is one block of symbols, with no terminator.
        const SYMBOL_TABLE = 1 << 19;
        /// Control enters its region at the first block, and goes on after the op from the last block.
        const CONSTRUCT = 1 << 20;
        /// Its region spells out a constant, and is no part of the function's control flow.
        const CONSTANT_REGION = 1 << 21;
        /// In its region, a value may be used before the op that defines it.
        const UNORDERED = 1 << 22;
        const IN_FUNCTION = 1 << 23;
        const IN_MODULE = 1 << 24;

        /// In its regions, the names of its own dialect's ops are written without the dialect.
        const DEFAULT_DIALECT = 1 << 32;
        /// Its dialect suggests names for its results, as in `%cst`.
        const NAMES_RESULTS = 1 << 33;
        /// MLIR 22 does not have it.
        const EXTENSION = 1 << 34;

        // The rest are for the spirv dialect alone.

        /// `spirv.SpecConstantOperation` may wrap it.
        const SPECIALIZABLE = 1 << 48;
        /// It reads its integer operands as signed.
        const SIGNED = 1 << 49;
        const UNSIGNED = 1 << 50;
        const IN_GRAPH = 1 << 51;
        /// Its operands are the grammar's; see [`crate::operands`].
        const GRAMMAR = 1 << 52;
        /// Its instruction's operands are not a plain list that [`crate::operands`] can walk.
        const IRREGULAR = 1 << 53;
        /// It is only ever read from text: the instruction of a binary becomes the grammar op.
        const TEXT_ONLY = 1 << 54;
    }
}

/// One row of an op table.
#[derive(Clone, Copy)]
pub struct OpDef {
    /// With its dialect: `spirv.IAdd`. Empty for an instruction that is never an op, such as `OpLabel`.
    pub name: &'static str,
    pub dialect: Dialect,
    /// The SPIR-V instruction that it is written as.
    pub instruction: Option<&'static Instruction>,
    pub shape: &'static Shape,
    pub traits: Traits,
    /// Its form in MLIR 24, if that has another than MLIR 22.
    pub mlir24: Option<&'static Mlir24>,
}

/// How MLIR 24 writes an op. Text is always read by this form, so it must take MLIR 22's text of the op too.
pub struct Mlir24 {
    pub shape: &'static Shape,
    pub name: Option<&'static str>,
    /// The properties that only this version has: the name in the text, and that of the attribute in the IR.
    pub properties: &'static [(Str, Str)],
}

impl Mlir24 {
    pub const fn new(shape: &'static Shape) -> Self {
        Self { shape, name: None, properties: &[] }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    pub const fn with_properties(self, properties: &'static [(Str, Str)]) -> Self {
        Self { properties, ..self }
    }
}

macro_rules! instruction {
    () => {
        None
    };
    (core $name:ident) => {{
        use spirula_grammar::{INSTRUCTIONS, Instruction, opcode};
        Some(&INSTRUCTIONS[Instruction::core_index(opcode::$name).unwrap()])
    }};
    (gl $name:ident) => {{
        use spirula_grammar::{INSTRUCTIONS, InstructionSet, gl};
        Some(&INSTRUCTIONS[InstructionSet::GL.index_of(gl::$name as u32).unwrap()])
    }};
    (cl $name:ident) => {{
        use spirula_grammar::{INSTRUCTIONS, InstructionSet, cl};
        Some(&INSTRUCTIONS[InstructionSet::CL.index_of(cl::$name as u32).unwrap()])
    }};
}

/// A dialect's op table. A row is `Constant = "name", SHAPE, [TRAITS];`, and a SPIR-V op adds its instruction after
/// the name: `as core IAdd`. A last column, `mlir24 FORM`, is for an op whose text has changed in that version.
/// The macro defines `ROWS`, `ROW_COUNT`, and the module `op` with the constants.
macro_rules! ops {
    (
        dialect $dialect:ident;
        $($constant:ident = $name:literal $(as $set:ident $instruction:ident)?, $shape:expr, [$($traits:ident)*] $(, mlir24 $form:expr)?;)*
    ) => {
        pub(in crate::dialects) const ROWS: &[$crate::OpDef] = &[$($crate::OpDef {
            name: $name,
            dialect: $crate::Dialect::$dialect,
            instruction: $crate::define::instruction!($($set $instruction)?),
            shape: $shape,
            traits: $crate::Traits::empty()$(.union($crate::Traits::$traits))*,
            mlir24: [$(Some($form),)? None][0],
        }),*];

        // Counted without looking at the rows, so that a row may name an op.
        pub(in crate::dialects) const ROW_COUNT: usize = [$($name),*].len();

        /// The dialect's ops, as constants to match on.
        #[allow(non_upper_case_globals)]
        pub mod op {
            use $crate::{Dialect, OpKind};

            #[allow(clippy::upper_case_acronyms)]
            enum Position { $($constant),* }

            $(
                #[doc = concat!("`", $name, "`")]
                pub const $constant: OpKind = OpKind::in_table(Dialect::$dialect, Position::$constant as usize);
            )*
        }
    };
}

pub(crate) use {instruction, ops};
