//! How messages speak of ids, members and types: by their debug names where the module has them.

use crate::validator::{Validator, operand, text};
use spirula_decode::annotations::payload;
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, Operand, fp_encoding};

/// A message opens a type no deeper than this.
const SHOWN_DEPTH: usize = 4;

/// `a`, `a or b`, `a, b or c`.
pub fn one_of(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

pub fn any_enumerant(kind: EnumKind, values: &[u32]) -> String {
    one_of(values.iter().map(|&value| kind.describe(value)))
}

pub fn storage_name(storage: u32) -> String {
    EnumKind::StorageClass.describe(storage)
}

pub fn operand_name(operand: &Operand) -> String {
    format!("its operand '{}'", operand.role().replace('_', " "))
}

impl Validator<'_> {
    fn debug_name(&self, id: u32, member: Option<u32>) -> Option<String> {
        let names = self.names.get_or_init(|| {
            let all = self.annotations().filter(|inst| matches!(inst.opcode, Name | MemberName));
            let key = |inst: Inst<'_>| (operand(inst, 0), (inst.opcode == MemberName).then(|| operand(inst, 1)));
            all.map(|inst| (key(inst), inst.offset)).collect()
        });
        let name = text(payload(self.index.at(*names.get(&(id, member))?)));
        (!name.is_empty()).then(|| format!("\"{}\"", name.escape_debug()))
    }

    /// An id's name in quotes, or else its number as `%5`.
    pub fn name(&self, id: u32) -> String {
        self.debug_name(id, None).unwrap_or_else(|| format!("%{id}"))
    }

    /// A block that has no instance name goes by the name of its type.
    pub fn variable_name(&self, id: u32) -> String {
        let block = || Some(format!("of {}", self.debug_name(self.without_arrays(self.held_by(self.def(id))), None)?));
        format!("the variable {}", self.debug_name(id, None).or_else(block).unwrap_or_else(|| format!("%{id}")))
    }

    pub fn member_name(&self, ty: u32, member: u32) -> String {
        let own = self.debug_name(ty, Some(member)).unwrap_or_else(|| member.to_string());
        format!("member {own} of {}", self.name(ty))
    }

    pub fn entry_point_name(&self, entry: Inst<'_>) -> String {
        let (model, name) = (operand(entry, 0), text(entry.words.get(2..).unwrap_or_default()));
        format!("the {} entry point \"{}\"", EnumKind::ExecutionModel.describe(model), name.escape_debug())
    }

    /// A type, much as the text format writes it.
    pub fn type_name(&self, ty: u32) -> String {
        self.nested_type_name(ty, SHOWN_DEPTH)
    }

    fn nested_type_name(&self, id: u32, depth: usize) -> String {
        let ty = self.def(id);
        let part = |at| if depth == 0 { "…".into() } else { self.nested_type_name(operand(ty, at), depth - 1) };
        let length = || self.integer(operand(ty, 1)).map_or("?".into(), |length| length.to_string());
        match (ty.opcode, ty.operands()) {
            (TypeVoid, _) => "void".into(),
            (TypeBool, _) => "bool".into(),
            (TypeInt, &[width, sign]) => format!("{}{width}", if sign == 0 { "u" } else { "i" }),
            (TypeFloat, &[width]) => format!("f{width}"),
            (TypeFloat, &[_, fp_encoding::BFloat16KHR]) => "bf16".into(),
            (TypeFloat, &[_, encoding]) => EnumKind::FPEncoding.describe(encoding),
            (TypeVector, _) => format!("vector<{} x {}>", operand(ty, 1), part(0)),
            (TypeVectorIdEXT, _) => format!("vector<{} x {}>", length(), part(0)),
            (TypeMatrix, _) => format!("matrix<{} x {}>", operand(ty, 1), part(0)),
            (TypeArray, _) => format!("array<{} x {}>", length(), part(0)),
            (TypeRuntimeArray, _) => format!("rtarray<{}>", part(0)),
            (TypePointer, _) => format!("ptr<{}, {}>", part(1), storage_name(operand(ty, 0))),
            (TypeStruct, _) => format!("struct {}", self.name(id)),
            _ if ty.grammar().declares_type() => format!("Op{} {}", ty.grammar().name(), self.name(id)),
            _ => "no type".into(),
        }
    }
}
