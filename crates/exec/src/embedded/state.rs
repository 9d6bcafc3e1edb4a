//! What one thread has while it runs a batch: registers, the sets of lanes, and its view of each object.

use super::registers::{Mask, Register};
use crate::data::{Bytes, Image};
use crate::lanes::{Instruction, Label, Object, Program, Sampler, Value};
use crate::{Result, failure};
use spirula_ir::{Arena, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Missing,
    /// Among all workgroups.
    Dispatch,
    Workgroup,
    /// Each lane has its own. Their words alternate, so that the same variable of all lanes lies like a register.
    Lane,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub bytes: Bytes<'a>,
    /// As one lane sees it.
    pub size: usize,
    pub sharing: Sharing,
    pub image: Option<Image>,
    pub sampler: Sampler,
}

pub struct State<'a> {
    pub program: &'a Program,
    pub registers: Arena<Value, Register>,
    pub active: Mask,
    pub waiting: Arena<Label, Mask>,
    pub views: Arena<Object, View<'a>>,
    /// How many lanes a register has room for.
    pub width: usize,
    pub printed: Vec<u8>,
    /// A null or made-up pointer is a finding, and does not end the run.
    pub is_watched: bool,
}

impl<'a> State<'a> {
    /// The object that a value names in a lane.
    #[inline]
    pub fn object(&self, value: Value, lane: usize) -> Object {
        let number = self.registers[value].word(lane) as usize;
        if number < self.views.len() { Object::from_index(number) } else { Object::NULL }
    }

    /// The view of an object that an instruction accesses.
    #[inline]
    pub fn view(&self, object: Object, instruction: &Instruction) -> Result<&View<'a>> {
        let view = &self.views[object];
        if view.sharing == Sharing::Missing && !(self.is_watched && object == Object::NULL) {
            return Err(self.missing(object, instruction));
        }
        Ok(view)
    }

    #[cold]
    fn missing(&self, object: Object, instruction: &Instruction) -> Box<Diagnostic> {
        let mut fault = failure(match object {
            Object::NULL => {
                "the kernel uses a null pointer, or an address that is in no buffer that is given".to_owned()
            }
            _ => format!("the kernel uses {}, for which no data is given", self.program.objects[object].describe()),
        });
        fault.origin = instruction.origin;
        fault
    }

    /// Lets `work` set an output lane by lane.
    #[inline]
    pub fn with_output<T>(&mut self, output: Value, work: impl FnOnce(&Self, &mut Register) -> T) -> T {
        let mut register = std::mem::take(&mut self.registers[output]);
        register.set_varying();
        let result = work(self, &mut register);
        self.registers[output] = register;
        result
    }

    /// Sets all outputs of an instruction in each active lane.
    pub fn for_each_lane<const COUNT: usize>(
        &mut self,
        outputs: &[Value],
        mut work: impl FnMut(&Self, usize) -> Result<[u64; COUNT]>,
    ) -> Result<()> {
        let mut registers: [_; COUNT] =
            std::array::from_fn(|index| std::mem::take(&mut self.registers[outputs[index]]));
        registers.iter_mut().for_each(Register::set_varying);
        let outcome = self.active.lanes().try_for_each(|lane| {
            registers.iter_mut().zip(work(self, lane)?).for_each(|(register, bits)| register.set(lane, bits));
            Ok(())
        });
        outputs.iter().zip(registers).for_each(|(&output, register)| self.registers[output] = register);
        outcome
    }
}
