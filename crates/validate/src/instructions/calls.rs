//! The rules that tie a function, its parameters, its calls and its returns to its type.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;

impl<'a> Validator<'a> {
    /// The types of a function's parameters.
    pub fn parameters_of(&self, function: u32) -> &'a [u32] {
        operands_from(self.def(operand(self.def(function), 1)), 1)
    }

    pub(super) fn check_call(&self, inst: Inst<'_>, header: Option<Inst<'_>>) {
        let returned = header.map_or(0, |header| header.words[0]);
        match inst.opcode {
            Function => self.check_header(inst),
            Return => require!(
                self,
                self.def(returned).opcode == TypeVoid,
                inst,
                "its function must return {}",
                self.type_name(returned)
            ),
            ReturnValue => {
                self.require(self.def(returned).opcode != TypeVoid, inst, "its function returns nothing");
                self.require_type(inst, "its value", operand(inst, 0), returned);
            }
            _ => {
                let (callee, arguments) = (operand(inst, 0), operands_from(inst, 1));
                if self.def(callee).opcode != Function {
                    return self.fail(inst, "it must call a function");
                }
                self.require_type(inst, "its result", inst.words[1], self.type_id(callee));
                let parameters = self.parameters_of(callee);
                let (wanted, given) = (parameters.len(), arguments.len());
                require!(
                    self,
                    wanted == given,
                    inst,
                    "{} takes {wanted} arguments, but is given {given}",
                    self.name(callee)
                );
                let mut pairs = arguments.iter().zip(parameters).enumerate();
                if let Some((at, (&argument, &ty))) = pairs.find(|&(_, (&argument, &ty))| self.type_id(argument) != ty)
                {
                    self.require_type(inst, &format!("argument {at} of {}", self.name(callee)), argument, ty);
                }
            }
        }
    }

    fn check_header(&self, header: Inst<'_>) {
        let (id, ty) = (header.words[1], self.def(operand(header, 1)));
        if ty.opcode != TypeFunction {
            return self.fail(header, "its last operand must be a function type");
        }
        self.require_type(header, "its result", id, operand(ty, 0));
        let rest = self.index.between(header.end(), self.index.words.len()).filter(|&inst| !self.is_debug(inst));
        let mut wanted = self.parameters_of(id).iter();
        for parameter in rest.take_while(|inst| inst.opcode == FunctionParameter) {
            match wanted.next() {
                Some(&ty) => self.require_type(parameter, "by its function's type, it", parameter.words[1], ty),
                None => self.fail(parameter, "its function's type has fewer parameters"),
            }
        }
        require!(self, wanted.len() == 0, header, "it lacks {} of its type's parameters", wanted.len());
    }
}
