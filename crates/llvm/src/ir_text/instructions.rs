//! The instruction that an op is in LLVM IR. Flags that only allow optimizations, such as `nsw`, are left out.

use super::initializers::constant_of;
use super::terms::{Terms, Written};
use crate::syntax::{Syntax, address_space, list};
use spirula_ir::llvm::names::*;
use spirula_ir::llvm::{self, AtomicOperation, FloatPredicate, Form, Index, IntPredicate, Ordering, Signature};
use spirula_ir::{Attr, Dialect, Enumeration, Map, OpView, SideTable, Str, Type, Value, names};
use std::collections::BTreeSet;

/// A constant with more parts than this is too large to write out at each use.
const PARTS_IN_PLACE: u64 = 64;

pub struct Instructions<'a> {
    pub terms: Terms<'a>,
    /// The number of each value of the current function.
    pub numbers: SideTable<Value, u32>,
    /// The declarations of those that were called.
    pub intrinsics: BTreeSet<String>,
    /// The number of each large constant.
    tables: Map<(Attr, Type), usize>,
    /// The globals that hold them.
    pub table_definitions: String,
}

/// The calling convention of a function or a call, with a space after it; nothing for C's.
pub fn convention(op: &OpView<'_>) -> Written {
    let has_entries = |&attrs: &Attr| op.context.entries(attrs).is_some_and(|entries| !entries.is_empty());
    // They can change how an argument is passed.
    if op.items(names::ARG_ATTRS).iter().chain(op.items(names::RES_ATTRS)).any(has_entries) {
        return Err("an attribute of an argument or a result");
    }
    Ok(match op.case(CCONV, Enumeration::LlvmConvention) {
        None | Some(llvm::convention::C) => String::new(),
        Some(llvm::convention::SPIR_FUNCTION) => "spir_func ".to_owned(),
        Some(number) => format!("cc {number} "),
    })
}

/// `, align 4`, if the op has an alignment.
pub fn alignment(op: &OpView<'_>) -> String {
    let bytes = op.attr(names::ALIGNMENT).and_then(|bytes| op.context.int_bits(bytes));
    bytes.map_or(String::new(), |bytes| format!(", align {bytes}"))
}

/// The word if the op has the attribute, and else nothing.
pub fn word_for(op: &OpView<'_>, name: Str, word: &'static str) -> &'static str {
    if op.attr(name).is_some() { word } else { "" }
}

/// ` seq_cst` or its like, if the op has this ordering. Without a scope it holds among all threads, which meets any.
fn ordering(op: &OpView<'_>, name: Str) -> String {
    Ordering::of(op.attr(name)).map_or(String::new(), |ordering| format!(" {}", ordering.keyword()))
}

impl<'a> Instructions<'a> {
    pub fn new(terms: Terms<'a>) -> Self {
        let (numbers, intrinsics, tables, table_definitions) = Default::default();
        Self { terms, numbers, intrinsics, tables, table_definitions }
    }

    /// The constant that an op is, if it stands in place of each use and so needs no instruction.
    pub fn in_place(&self, op: &OpView<'_>) -> Option<Attr> {
        let is_small = || self.terms.layouts.extent(op.context, op.result).parts <= PARTS_IN_PLACE;
        constant_of(op).filter(|_| op.kind != llvm::Constant || is_small())
    }

    /// A value of the body that `user` is in.
    pub fn value(&mut self, user: &OpView<'_>, value: Value) -> Written {
        match user.body.defining_op(value).and_then(|op| self.in_place(&user.sibling(op))) {
            Some(constant) => self.terms.constant(constant, user.type_of(value)),
            None => Ok(format!("%v{}", self.numbers[value])),
        }
    }

    /// Values, each after its type.
    fn typed(&mut self, user: &OpView<'_>, values: &[Value]) -> Written {
        let one = |&value: &Value| Ok(format!("{} {}", self.terms.ty(user.type_of(value))?, self.value(user, value)?));
        values.iter().map(one).collect::<Written<Vec<_>>>().map(list)
    }

    /// `label` gives the text for one of the op's successors.
    pub fn instruction(&mut self, op: &OpView<'_>, label: impl Fn(usize) -> String) -> Written {
        if op.kind.dialect() != Dialect::Llvm {
            return Err("an op of another dialect");
        }
        let (context, name) = (op.context, op.kind.name().trim_start_matches("llvm."));
        let integers = |name| op.attr(name).and_then(|list| context.integers(list)).into_iter().flatten();
        let all = |this: &mut Self| this.typed(op, op.operands);
        Ok(match (op.kind, op.operands) {
            (llvm::Constant, _) => format!("load {}, ptr {}", self.terms.ty(op.result)?, self.table(op)?),
            _ if let Some(intrinsic) = name.strip_prefix("intr.") => self.intrinsic(op, intrinsic)?,
            (llvm::Call, _) => self.call(op)?,
            (llvm::Alloca, &[count]) => self.alloca(op, count)?,
            (llvm::GetElementPtr, _) => self.address(op)?,
            (llvm::Load | llvm::Store | llvm::AtomicRmw | llvm::CmpXchg, _) => self.access(op, name)?,
            (llvm::ExtractValue | llvm::InsertValue, _) => {
                format!("{name} {}, {}", all(self)?, list(integers(POSITION).map(|index| index.to_string())))
            }
            (llvm::ShuffleVector, _) => {
                let lanes =
                    integers(MASK).map(|lane| if lane < 0 { "i32 poison".to_owned() } else { format!("i32 {lane}") });
                format!("{name} {}, <{} x i32> <{}>", all(self)?, op.components(op.result), list(lanes))
            }
            (llvm::Return, []) => "ret void".to_owned(),
            (llvm::Return, _) => format!("ret {}", all(self)?),
            (llvm::Unreachable, _) => name.to_owned(),
            (llvm::Br, _) => format!("br {}", label(0)),
            (llvm::CondBr, _) => format!("br {}, {}, {}", all(self)?, label(0), label(1)),
            (llvm::Switch, &[selector]) => {
                let (syntax, ty) = (Syntax { context }, op.type_of(selector));
                let case =
                    |(bits, edge)| format!("\n    {} {}, {}", syntax.ty(ty), syntax.scalar(ty, bits), label(edge));
                let cases: String = llvm::switch_cases(op).into_iter().flatten().zip(1..).map(case).collect();
                format!("switch {}, {} [{cases}\n  ]", all(self)?, label(0))
            }
            (llvm::FNeg | llvm::Freeze | llvm::Select | llvm::ExtractElement | llvm::InsertElement, _) => {
                format!("{name} {}", all(self)?)
            }
            (_, &[x, y]) => {
                let predicate = predicate(op).map_or(String::new(), |predicate| format!(" {predicate}"));
                format!("{name}{predicate} {}, {}", self.typed(op, &[x])?, self.value(op, y)?)
            }
            (_, [_]) => format!("{name} {} to {}", all(self)?, self.terms.ty(op.result)?),
            _ => return Err("a symbol inside a function"),
        })
    }

    /// The name of a global that holds a constant.
    fn table(&mut self, op: &OpView<'_>) -> Written {
        let (value, next) = (op.attr(names::VALUE).unwrap_or(Attr::UNIT), self.tables.len());
        let number = *self.tables.entry((value, op.result)).or_insert(next);
        let name = format!("@spirv.constant.{number}");
        if number == next {
            let (ty, value) = (self.terms.ty(op.result)?, self.terms.constant(value, op.result)?);
            self.table_definitions += &format!("\n{name} = private constant {ty} {value}\n");
        }
        Ok(name)
    }

    fn intrinsic(&mut self, op: &OpView<'_>, name: &str) -> Written {
        let overloads = op.operand_types().take(if matches!(op.kind, llvm::Ldexp | llvm::Memcpy) { 3 } else { 1 });
        let suffixes: String = overloads.map(|ty| format!(".{}", Syntax { context: op.context }.suffix(ty))).collect();
        let head = format!("{} @llvm.{name}{suffixes}", self.terms.result(op.result_types().next())?);
        let (mut inputs, mut arguments) = (list(self.terms.types(op.operand_types())?), self.typed(op, op.operands)?);
        if let Some(is_volatile) = op.attr(IS_VOLATILE).and_then(Attr::as_bool).filter(|_| op.kind == llvm::Memcpy) {
            (inputs, arguments) = (format!("{inputs}, i1"), format!("{arguments}, i1 {is_volatile}"));
        }
        self.intrinsics.insert(format!("declare {head}({inputs})\n"));
        Ok(format!("call {head}({arguments})"))
    }

    fn call(&mut self, op: &OpView<'_>) -> Written {
        let Some([mut arguments, []]) = op.groups() else { return Err("a bundle of operands") };
        let callee = match op.attr(names::CALLEE).and_then(Attr::as_symbol) {
            Some(name) => self.terms.names.of(name),
            None => self.value(op, *arguments.split_off_first().ok_or("a call of nothing")?)?,
        };
        let mut ty = self.terms.result(op.result_types().next())?;
        if let Some(Signature { inputs, is_variadic: true, .. }) = Signature::of(op.context, op.attr(VAR_CALLEE_TYPE)) {
            ty += &format!(
                " ({})",
                list(self.terms.types(inputs.iter().copied())?.into_iter().chain(["...".to_owned()]))
            );
        }
        let tail = op.attr(TAIL_CALL_KIND).and_then(|kind| kind.as_case(Enumeration::LlvmTailCall));
        let tail = tail
            .and_then(|kind| Enumeration::LlvmTailCall.def().names_of(kind))
            .map_or(String::new(), |words| words.concat() + " ");
        Ok(format!("{tail}call {}{ty} {callee}({})", convention(op)?, self.typed(op, arguments)?))
    }

    fn element_type(&mut self, op: &OpView<'_>) -> Written {
        self.terms.result(op.attr(ELEM_TYPE).and_then(Attr::as_type))
    }

    fn alloca(&mut self, op: &OpView<'_>, count: Value) -> Written {
        let count =
            if self.value(op, count)? == "1" { String::new() } else { format!(", {}", self.typed(op, &[count])?) };
        let space = match Form::of(op.context, op.result) {
            Form::Pointer(space @ 1..) => format!(",{}", address_space(space)),
            _ => String::new(),
        };
        Ok(format!(
            "alloca {}{}{count}{}{space}",
            word_for(op, INALLOCA, "inalloca "),
            self.element_type(op)?,
            alignment(op)
        ))
    }

    fn address(&mut self, op: &OpView<'_>) -> Written {
        let mut parts = vec![self.element_type(op)?, self.typed(op, &op.operands[..1])?];
        for index in llvm::indices(op).unwrap_or_default() {
            parts.push(match index {
                Index::Constant(number) => format!("i32 {number}"),
                Index::Value(value) => self.typed(op, &[value])?,
            });
        }
        Ok(format!("getelementptr {}", list(parts)))
    }

    fn access(&mut self, op: &OpView<'_>, name: &str) -> Written {
        let (volatile, all) = (word_for(op, VOLATILE, " volatile"), self.typed(op, op.operands)?);
        let atomic = word_for(op, ORDERING, " atomic");
        let head = match op.kind {
            llvm::Load => format!("{atomic}{volatile} {},", self.terms.ty(op.result)?),
            llvm::Store => format!("{atomic}{volatile}"),
            llvm::CmpXchg => format!("{}{volatile}", word_for(op, WEAK, " weak")),
            _ => format!("{volatile} {}", AtomicOperation::of(op.attr(BIN_OP)).map_or("", AtomicOperation::keyword)),
        };
        let orderings = if op.kind == llvm::CmpXchg { &[SUCCESS_ORDERING, FAILURE_ORDERING][..] } else { &[ORDERING] };
        let orderings: String = orderings.iter().map(|&name| ordering(op, name)).collect();
        Ok(format!("{name}{head} {all}{orderings}{}", alignment(op)))
    }
}

/// The word for what a comparison asks.
pub fn predicate(op: &OpView<'_>) -> Option<&'static str> {
    match op.kind {
        llvm::ICmp => IntPredicate::of(op.attr(PREDICATE)).map(IntPredicate::keyword),
        llvm::FCmp => FloatPredicate::of(op.attr(PREDICATE)).map(FloatPredicate::keyword),
        _ => None,
    }
}
