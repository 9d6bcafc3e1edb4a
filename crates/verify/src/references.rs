//! The rules that relate an op to a symbol, or to the module around it.

use crate::walk::{Checked, Failed, Verifier};
use spirula_ir::grammar::{addressing_model, storage_class};
use spirula_ir::{Attr, Op, OpKind, Traits, Type, decorations, names, op, symbols};
use std::iter::once;

fn is_value(kind: OpKind) -> bool {
    !kind.is(Traits::ISOLATED)
}

impl Verifier<'_> {
    /// The op that a symbol attribute of `op` names, which must be `what`.
    #[inline]
    pub fn resolve(
        &mut self,
        op: Op,
        name: Option<Attr>,
        what: &str,
        is: impl Fn(OpKind) -> bool,
    ) -> Result<Op, Failed> {
        let problem = match self.scope.symbols.resolve(name) {
            Some(found) if is(self.scope.table.kind(found)) => return Ok(found),
            Some(_) => what,
            None => "defined",
        };
        let name = name.and_then(Attr::as_symbol).map(|name| self.context.text(name)).unwrap_or_default();
        self.fail(op, &format!("@{name} is not {problem}")).map(|()| op)
    }

    fn require_value_type(&mut self, op: Op, (what, ty): (&str, Type), symbol: Op) -> Checked {
        let declared = symbols::value_type(self.context, self.scope.table, symbol).unwrap_or(Type::VOID);
        self.require_types(op, (what, once(ty)), ("the symbol", once(declared)))
    }

    #[inline]
    pub fn check_references(&mut self, op: Op, kind: OpKind, parent: OpKind) -> Checked {
        let (context, body) = (self.context, self.body);
        let result = || body.result_type(op).unwrap_or(Type::NONE);
        match kind {
            op::AddressOf => {
                let name = body.attr(op, names::VARIABLE);
                let variable = self.resolve(op, name, "a spirv.GlobalVariable", |kind| kind == op::GlobalVariable)?;
                self.require_value_type(op, ("result", result()), variable)?;
            }
            op::ReferenceOf => self.check_reference(op, result())?,
            op::FunctionCall => self.check_call(op, op::Func)?,
            op::FuncCall => self.check_call(op, op::FuncFunc)?,
            op::GlobalVariable if body.attr(op, names::INITIALIZER).is_some() => {
                self.resolve(op, body.attr(op, names::INITIALIZER), "a constant or a variable", is_value)?;
            }
            op::SpecConstantComposite | op::EXTSpecConstantCompositeReplicate => self.check_constituents(op)?,
            op::ConvertPtrToU => self.check_physical(op, body.type_of(body.operands(op)[0]))?,
            op::ConvertUToPtr => self.check_physical(op, result())?,
            op::GroupNonUniformBroadcast if self.scope.version.is_some_and(|minor| minor < 5) => {
                let source = body.defining_op(body.operands(op)[1]).map(|source| body.kind(source));
                let is_constant = matches!(source, Some(op::Constant | op::ReferenceOf | op::SpecConstantOperation));
                self.require(is_constant, op, "before SPIR-V 1.5 the lane must be a constant")?;
            }
            op::ContinueTarget => {
                self.require(
                    parent == op::Loop && body.previous_op(op).is_none(),
                    op,
                    "it must start a block of a loop",
                )?;
            }
            _ => {}
        }
        for entry in body.attrs(op).iter().filter(|entry| context.has_symbols(entry.value)) {
            // As in MLIR, an attribute that means nothing to the op may name anything.
            let is_id = kind.is(Traits::EXTENSION | Traits::CONSTANT) || entry.name == names::INITIAL_VALUE;
            if is_id && !context.bytes(entry.name).contains(&b'.') || self.is_decoration(kind, entry.name) {
                let (table, mut missing) = (self.scope.symbols, None);
                self.uses
                    .in_attr(entry.value, &mut |name| missing = missing.or(table.get(name).is_none().then_some(name)));
                if let Some(name) = missing {
                    self.resolve(op, Some(Attr::symbol(name)), "defined", |_| true)?;
                }
            }
        }
        Ok(())
    }

    fn is_decoration(&self, kind: OpKind, name: spirula_ir::Str) -> bool {
        kind != op::Unregistered && decorations::named(self.context, name).is_some() && !kind.def().is_inherent(name)
    }

    fn check_reference(&mut self, op: Op, result: Type) -> Checked {
        let name = self.body.attr(op, names::SPEC_CONST);
        let symbol = self.resolve(op, name, "a value; use spirv.mlir.addressof", |kind| kind != op::GlobalVariable)?;
        match symbols::signature(self.context, self.scope.table, symbol) {
            // In a binary, the id of a function has the type that the function returns.
            Some((_, results)) => {
                let returned = results.first().copied().unwrap_or(Type::VOID);
                self.require_types(op, ("result", once(result)), ("the symbol", once(returned)))
            }
            None => self.require_value_type(op, ("result", result), symbol),
        }
    }

    fn check_call(&mut self, op: Op, wanted: OpKind) -> Checked {
        let callee = self.resolve(op, self.body.attr(op, names::CALLEE), "a function", |kind| kind == wanted)?;
        let Some((inputs, results)) = symbols::signature(self.context, self.scope.table, callee) else { return Ok(()) };
        let arguments = ("argument", self.types(self.body.operands(op)));
        self.require_types(op, arguments, ("the callee", inputs.iter().copied()))?;
        self.require_types(op, ("result", self.result_types(op)), ("the callee", results.iter().copied()))
    }

    fn check_constituents(&mut self, op: Op) -> Checked {
        let (context, body) = (self.context, self.body);
        let ty = symbols::value_type(context, body, op).unwrap_or(Type::NONE);
        let listed = body.attr(op, names::CONSTITUENTS).and_then(|list| context.items(list)).unwrap_or_default();
        for (index, name) in listed.iter().copied().chain(body.attr(op, names::CONSTITUENT)).enumerate() {
            let part =
                self.resolve(op, Some(name), "a constant", |kind| is_value(kind) && kind != op::GlobalVariable)?;
            self.require_value_type(op, ("element", context.element_type(ty, index).unwrap_or(Type::NONE)), part)?;
        }
        Ok(())
    }

    fn check_physical(&mut self, op: Op, pointer: Type) -> Checked {
        let has_address = match self.scope.addressing {
            Some(addressing_model::Logical) => false,
            Some(addressing_model::PhysicalStorageBuffer64) => {
                self.context.pointee(pointer).unzip().1 == Some(storage_class::PhysicalStorageBuffer)
            }
            _ => true,
        };
        self.require(has_address, op, "under the module's addressing model, this pointer has no address")
    }
}
