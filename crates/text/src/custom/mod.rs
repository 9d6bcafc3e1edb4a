//! The ops whose syntax no format string can state: a file per family, with each op's parser beside its printer.
//!
//! A printer gives `None` if its form cannot hold the op, which is then printed in generic form. It must know
//! that before it prints an attribute or a region, since those may already have been written out.

mod composite;
mod constant;
mod control_flow;
mod function;
mod hints;
mod memory;
mod segments;
mod structure;

pub use hints::{integer_prefix, write_hint};
pub use segments::{is_segment_list, segment_lists};

use crate::parser::{OpState, Parser, Result};
use crate::printer::Printer;
use spirula_grammar::EnumKind;
use spirula_ir::{Attr, Op, OpKind, Str, Type, Value, op};

macro_rules! custom_ops {
    ($($($kind:ident)|+ => $function:ident,)*) => {
        impl Parser<'_> {
            pub(crate) fn custom_op(&mut self, state: &mut OpState) -> Result {
                match state.kind {
                    $($(op::$kind)|+ => self.$function(state),)*
                    kind => self.fail_at(state.position, format!("'{}' has only the generic form", kind.name())),
                }
            }
        }

        impl Printer<'_> {
            pub(crate) fn custom_op(&mut self, op: Op) -> Option<()> {
                match self.body.kind(op) {
                    $($(op::$kind)|+ => self.$function(op),)*
                    _ => None,
                }
            }
        }
    };
}

custom_ops! {
    CompositeExtract => extract,
    CompositeInsert => insert,
    IAddCarry | ISubBorrow | SMulExtended | UMulExtended => with_carry,
    GLFClamp | GLSClamp | GLUClamp | GLFma => loose_ternary,

    Constant => constant,
    ArithConstant => arith_constant,
    SpecConstant => spec_constant,
    SpecConstantComposite | EXTSpecConstantCompositeReplicate => spec_composite,
    SpecConstantOperation => spec_operation,

    Branch => branch,
    BranchConditional => branch_conditional,
    Switch => switch,
    Selection | Loop => construct,

    Func | FuncFunc | GraphARM => function,
    FunctionCall | FuncCall => call,

    Variable => variable,
    GlobalVariable => global_variable,
    Load => load,
    Store => store,
    CopyMemory => copy_memory,
    INTELSubgroupBlockWrite => block_write,

    Module | BuiltinModule => module,
    EntryPoint | GraphEntryPointARM => entry_point,
    ExecutionMode => execution_mode,
}

/// The dialect that op names may leave out in the regions of an op, with its dot.
pub fn default_dialect(owner: OpKind) -> &'static str {
    match owner {
        op::BuiltinModule => "builtin.",
        op::FuncFunc => "func.",
        _ => "",
    }
}

/// The bits of an attribute whose type is exactly `i32`.
pub fn as_i32(attr: Attr) -> Option<u32> {
    attr.as_u32().filter(|&bits| attr == Attr::i32(bits))
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Views of an op that give `None` if it is not as a custom form needs it.
impl<'a> Printer<'a> {
    /// The operands and the types of the results, if there are exactly so many.
    #[inline]
    fn parts<const OPERANDS: usize, const RESULTS: usize>(
        &self,
        op: Op,
    ) -> Option<([Value; OPERANDS], [Type; RESULTS])> {
        let mut results = self.body.results(op);
        require(results.len() == RESULTS)?;
        let types = std::array::from_fn(|_| results.next().map_or(Type::NONE, |result| self.body.type_of(result)));
        Some((self.body.operands(op).try_into().ok()?, types))
    }

    /// For a form with no dictionary: the op has no attributes but these.
    #[inline]
    fn has_only(&self, op: Op, names: &[Str]) -> Option<()> {
        require(self.body.attrs(op).iter().all(|attr| names.contains(&attr.name)))
    }

    fn enum_attr(&self, op: Op, name: Str, kind: EnumKind) -> Option<u32> {
        self.body.attr(op, name)?.as_enum(kind)
    }

    /// The items of an array attribute, each of which passes a test.
    fn array_attr(&self, op: Op, name: Str, test: impl Fn(Attr) -> bool) -> Option<&'a [Attr]> {
        self.context.items(self.body.attr(op, name)?).filter(|items| items.iter().all(|&item| test(item)))
    }

    fn symbols_attr(&self, op: Op, name: Str) -> Option<&'a [Attr]> {
        self.array_attr(op, name, |item| item.as_symbol().is_some())
    }

    /// The numbers in an array of `i32`, with their sign.
    fn numbers_attr(&self, op: Op, name: Str) -> Option<impl Iterator<Item = i32> + use<'a>> {
        let items = self.array_attr(op, name, |item| as_i32(item).is_some())?;
        Some(items.iter().filter_map(|item| item.as_u32()).map(|bits| bits as i32))
    }
}

impl Parser<'_> {
    /// `@name`, as the symbol that the op defines.
    fn symbol_name(&mut self, state: &mut OpState) -> Result {
        state.set(spirula_ir::names::SYM_NAME, Attr::string(self.symbol()?));
        Ok(())
    }

    /// `: type`
    #[inline]
    fn colon_type(&mut self) -> Result<Type> {
        self.expect(b':')?;
        self.ty()
    }

    /// Any number of items, each after a comma, as an array.
    fn further_items(&mut self, item: impl Fn(&mut Self) -> Result<Attr>) -> Result<Attr> {
        let mut items = Vec::new();
        while self.eat(b',') {
            items.push(item(self)?);
        }
        Ok(self.context.array(&items))
    }
}
