//! The body of an ARM graph.
//!
//! A graph has no control flow, so it becomes one block. If each input and output is read or set once and as a whole,
//! the inputs become the block's arguments and the outputs its terminator's operands. Otherwise those instructions stay
//! as they are.

use super::{FunctionReader, Local, Site, signature};
use crate::Result;
use crate::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Body, NewOp, Origin, Type, TypeClass, op};

impl<'a> FunctionReader<'a> {
    /// The instructions with this opcode by their index, if each of these types has exactly one, for its whole.
    fn interface(&self, header: Inst<'a>, opcode: u16, types: &[Type]) -> Option<Vec<Inst<'a>>> {
        let reader = self.reader;
        let mut found = vec![None; types.len()];
        for inst in reader.index.between(header.end(), self.routine.end).filter(|inst| inst.opcode == opcode) {
            let (value, index) = match (opcode, inst.words) {
                (GraphInputARM, &[_, value, index]) | (GraphSetOutputARM, &[value, index]) => {
                    (value, reader.u32_constant(index)? as usize)
                }
                _ => return None,
            };
            let ty = reader.type_of(reader.index.definition(value, inst).ok()?).ok()?;
            let fits = types.get(index) == Some(&ty) && self.context.class_of(ty) == TypeClass::TENSOR;
            if !fits || found[index].replace(inst).is_some() {
                return None;
            }
        }
        found.into_iter().collect()
    }

    /// Gives the ids of the inputs, if they are the graph's arguments.
    pub(super) fn read_graph(&mut self, header: Inst<'a>) -> Result<Vec<u32>> {
        self.reset()?;
        let (input_types, output_types) =
            self.context.signature(signature(self.reader, header, header.words[0])?).unwrap_or_default();
        let interface = self.interface(header, GraphInputARM, input_types).zip(self.interface(
            header,
            GraphSetOutputARM,
            output_types,
        ));
        self.current = self.body.add_block(Body::ROOT);
        for (position, &ty) in input_types.iter().enumerate() {
            let argument = self.body.add_argument(self.current, ty);
            interface
                .as_ref()
                .inspect(|(inputs, _)| self.define(inputs[position], Local::Value(argument, Site::default())));
        }
        for inst in self.reader.index.between(header.end(), self.routine.end) {
            match inst.opcode {
                Line => self.line = self.reader.line(inst)?,
                NoLine => self.line = None,
                GraphInputARM | GraphSetOutputARM if interface.is_some() => {}
                Undef => {}
                _ => drop(self.instruction(inst)?),
            }
        }
        let end = self.reader.index.at(self.routine.end);
        match &interface {
            Some((_, outputs)) => {
                let values: Vec<_> =
                    outputs.iter().map(|&output| self.value(output.words[0], output)).collect::<Result<_>>()?;
                self.body
                    .push(self.current, NewOp::new(op::GraphOutputsARM).operands(&values).at(Origin::at(end.offset)));
            }
            None => drop(self.instruction(end)?),
        }
        self.resolve_escapes()?;
        Ok(interface.map_or(Vec::new(), |(inputs, _)| inputs.iter().map(|input| input.words[1]).collect()))
    }
}
