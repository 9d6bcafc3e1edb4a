//! The values of the constants at module scope, with each specialization constant at its default.
//!
//! An array's length or a workgroup's size may name a specialization constant, or an expression of several. Each
//! symbol is computed when it is first asked for, and only once. The module need not be valid: what cannot be
//! computed, such as a constant that is defined by itself, has no value.

use super::value::{Constant, compute};
use spirula_ir::grammar::{Instruction, opcode};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, Body, Context, Length, Map, Op, OpKind, Record, Str, TypeClass, grow_stack, names, op};
use std::cell::RefCell;

/// Whether an op at module scope is a specialization constant, or is computed from some.
pub fn is_specialized(kind: OpKind) -> bool {
    use opcode::{SpecConstant, SpecConstantComposite, SpecConstantCompositeReplicateEXT, SpecConstantOp};
    kind.opcode().is_some_and(|code| {
        [SpecConstant, SpecConstantComposite, SpecConstantCompositeReplicateEXT, SpecConstantOp].contains(&code)
    })
}

pub struct GlobalConstants<'a> {
    pub context: &'a Context,
    pub module: &'a Body,
    pub symbols: &'a SymbolTable,
    /// `None` while it is being computed, and if it cannot be.
    known: RefCell<Map<Op, Option<Constant>>>,
}

impl<'a> GlobalConstants<'a> {
    pub fn new(context: &'a Context, module: &'a Body, symbols: &'a SymbolTable) -> Self {
        Self { context, module, symbols, known: RefCell::default() }
    }

    /// The bits of an integer that is given by an attribute or by a symbol.
    pub fn integer(&self, id: Attr) -> Option<u64> {
        self.context.int_bits(self.id(id)?.value)
    }

    pub fn length(&self, length: Length) -> Option<u64> {
        match length {
            Length::Fixed(count) => Some(count.into()),
            Length::Id(id) => self.integer(id),
        }
    }

    /// The value of an attribute that stands where the binary has an id: a constant, or a symbol's name.
    pub fn id(&self, id: Attr) -> Option<Constant> {
        if id.as_symbol().is_some() {
            return grow_stack(|| self.symbol(self.symbols.resolve(Some(id))?));
        }
        let value = self.context.fields(id, Record::Constant).map_or(Some(id), |fields| fields[0])?;
        Some(Constant::new(self.context, value, self.context.type_of_attr(id)?))
    }

    fn ids(&self, list: Attr) -> Option<Vec<Constant>> {
        self.context.items(list).unwrap_or(&[list]).iter().map(|&id| self.id(id)).collect()
    }

    /// The value of an op at module scope.
    pub fn symbol(&self, op: Op) -> Option<Constant> {
        if let Some(&known) = self.known.borrow().get(&op) {
            return known;
        }
        self.known.borrow_mut().insert(op, None);
        let (context, module) = (self.context, self.module);
        let ty = symbols::value_type(context, module, op)?;
        let attr = |name: Str| module.attr(op, name);
        let constant = match module.kind(op).opcode() {
            Some(opcode::SpecConstant) => self.id(attr(names::DEFAULT_VALUE)?),
            Some(opcode::SpecConstantComposite) => {
                Constant::compose(context, &self.ids(attr(names::CONSTITUENTS)?)?, ty, false)
            }
            Some(opcode::SpecConstantCompositeReplicateEXT) => {
                Constant::compose(context, &self.ids(attr(names::CONSTITUENT).or(attr(names::VALUE))?)?, ty, true)
            }
            Some(opcode::SpecConstantOp) => {
                let instruction = Instruction::core_named(context.bytes(attr(names::OPCODE)?.as_string()?))?;
                let operands = self.ids(attr(names::OPERANDS)?)?;
                compute(context, OpKind::of_opcode(instruction.opcode).twin(), &operands, attr(names::LITERALS), ty)
            }
            _ if module.kind(op) != op::GlobalConstant => None,
            _ => match attr(names::VALUE)? {
                value if context.class_of(ty).contains(TypeClass::VECTOR) && context.has_symbols(value) => {
                    Constant::compose(context, &self.ids(value)?, ty, false)
                }
                value if value.as_symbol().is_some() => self.id(value),
                value => Some(Constant::new(context, value, ty)),
            },
        };
        self.known.borrow_mut().insert(op, constant);
        constant
    }
}
