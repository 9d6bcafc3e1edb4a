//! Calls machine code that stands for a stretch of instructions.

#![allow(unsafe_code, reason = "it calls compiled code")]

use super::registers::Chunk;
use super::shared::Shared;
use super::state::State;
use crate::lanes::Value;
use libloading::Library;
use std::ops::Range;

pub struct Stretch {
    pub code: Range<usize>,
    /// Those that it names, in the order in which it gets them.
    pub registers: Vec<Value>,
    /// Those that it sets, and that are used outside of it.
    pub results: Vec<Value>,
}

/// This and [`Frame`] are as in `clang/prelude.c`.
#[repr(C)]
pub struct Memory(*mut u8, u64);

#[repr(C)]
struct Frame<'a> {
    planes: *const *mut Chunk,
    mask: *const Chunk,
    memory: *const Memory,
    first: u64,
    end: u64,
    must_stop: extern "C" fn(&Shared) -> i32,
    shared: *const Shared<'a>,
}

pub struct Function(Stretch, unsafe extern "C" fn(&Frame));

pub struct Compiled {
    /// For each instruction, the function that starts there.
    pub functions: Vec<Option<Function>>,
    _library: Library,
}

/// What a thread passes to every function.
pub struct Arguments {
    memory: Vec<Memory>,
    planes: Vec<*mut Chunk>,
}

impl Arguments {
    pub fn new(state: &State) -> Self {
        let memory = state.views.values().iter().map(|view| Memory(view.bytes.start(), view.size as u64)).collect();
        Self { memory, planes: Vec::new() }
    }
}

extern "C" fn must_stop(shared: &Shared) -> i32 {
    shared.may_go_on().is_err().into()
}

impl Compiled {
    /// The library has a function `stretchN` for each stretch of a program of this length.
    pub fn new(library: Library, stretches: Vec<Stretch>, length: usize) -> Result<Self, String> {
        let mut functions: Vec<_> = (0..length).map(|_| None).collect();
        for (number, stretch) in stretches.into_iter().enumerate() {
            // SAFETY: it was written with this signature, and the library lives as long as the pointer.
            let symbol = unsafe { library.get(format!("stretch{number}").as_bytes()) };
            let start = stretch.code.start;
            functions[start] = Some(Function(stretch, *symbol.map_err(|error| error.to_string())?));
        }
        Ok(Self { functions, _library: library })
    }
}

impl Function {
    /// Runs the active lanes, and gives the position to go on at. It returns early if the dispatch must stop.
    pub fn call(&self, state: &mut State, arguments: &mut Arguments, shared: &Shared) -> usize {
        let Self(stretch, function) = self;
        arguments.planes.clear();
        for &value in &stretch.registers {
            let register = &mut state.registers[value];
            register.spread();
            arguments.planes.extend([register.low.as_mut_ptr(), register.high.as_mut_ptr()]);
        }
        let (planes, memory, chunks) = (arguments.planes.as_ptr(), arguments.memory.as_ptr(), &state.active.chunks);
        let mask = state.active.part().as_ptr();
        // SAFETY: the function touches the active chunks of these planes, the high ones only of wide registers, and
        // checks each access against the size of its memory.
        unsafe {
            function(&Frame {
                planes,
                mask,
                memory,
                first: chunks.start as u64,
                end: chunks.end as u64,
                must_stop,
                shared,
            })
        };
        stretch.results.iter().for_each(|&value| state.registers[value].set_varying());
        stretch.code.end
    }
}
