//! The attributes whose names start with `spirv.`, on ops, arguments and results.

use crate::walk::{Checked, Verifier};
use spirula_ir::grammar::EnumKind;
use spirula_ir::{NamedAttr, Op, Record, Type, decorations, names, op};

impl Verifier<'_> {
    #[inline]
    pub fn check_dialect_attributes(&mut self, op: Op) -> Checked {
        for &NamedAttr { name, value } in self.body.attrs(op) {
            let record = match name {
                names::SPIRV_ENTRY_POINT_ABI => Record::EntryPointAbi,
                names::SPIRV_TARGET_ENV => Record::TargetEnv,
                _ if self.context.bytes(name).starts_with(b"spirv.") => {
                    return self.fail(op, &format!("an op cannot have the attribute '{}'", self.context.text(name)));
                }
                _ => continue,
            };
            if self.context.fields(value, record).is_none() {
                return self.fail(op, &format!("'spirv.{0}' must be a #spirv.{0} attribute", record.mnemonic()));
            }
        }
        Ok(())
    }

    /// Checks an attribute of an argument or a result of this type.
    pub fn check_interface_attribute(&mut self, op: Op, entry: NamedAttr, ty: Type, is_result: bool) -> Checked {
        let (context, name) = (self.context, self.context.text(entry.name));
        let problem = if !name.contains('.') {
            "needs the prefix of a dialect"
        } else if !name.starts_with("spirv.") {
            return Ok(());
        } else if is_result && self.body.kind(op) != op::GraphARM {
            "is not allowed on a result, except a graph's"
        } else if entry.name == names::SPIRV_INTERFACE_VAR_ABI {
            match context.fields(entry.value, Record::InterfaceVarAbi) {
                Some([_, _, Some(_)]) if context.bit_width(ty).is_none() => "may give a storage class to a scalar only",
                Some(_) => return Ok(()),
                None => "must be a #spirv.interface_var_abi attribute",
            }
        } else if entry.name == names::SPIRV_DECORATION {
            match entry.value.as_enum(EnumKind::Decoration) {
                Some(_) => return Ok(()),
                None => "must be a #spirv.decoration attribute",
            }
        } else if decorations::named(context, entry.name).is_some() {
            return Ok(());
        } else {
            "is not known"
        };
        self.fail(op, &format!("the attribute '{name}' {problem}"))
    }
}
