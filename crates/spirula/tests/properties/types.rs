//! Valid modules with arbitrary types and constants, and a description of one that does not depend on its ids.

use crate::binary::{Assembler, emit, instructions, with_string};
use crate::random::Random;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Instruction, OperandKind, addressing_model, capability, decoration, storage_class};
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

const NAMES: [&str; 9] =
    ["a", "a", "", "0", "spirv_var_1", "spirv_struct_0", "two\nlines \"q\" \\", "</script>", "größe 名前"];

#[derive(Clone)]
enum Kind {
    Bool,
    Number {
        width: u32,
        is_signed: bool,
    },
    Composite(Vec<usize>),
    /// It has no constants but null.
    Opaque,
}

struct Generator {
    module: Assembler,
    random: Random,
    types: Vec<(u32, Kind)>,
}

impl Generator {
    fn maybe_name(&mut self, id: u32) {
        if self.random.chance(40) {
            emit(&mut self.module.names, Name, &with_string(&[id], self.random.pick(&NAMES)));
        }
    }

    fn add(&mut self, opcode: u16, operands: &[u32], kind: Kind) -> u32 {
        let id = self.module.ty(opcode, operands);
        self.maybe_name(id);
        self.types.push((id, kind));
        id
    }

    fn scalars(&mut self) {
        self.add(TypeBool, &[], Kind::Bool);
        for (width, signedness) in [(32, 0), (32, 1), (8, 1), (16, 0), (64, 1)] {
            self.add(TypeInt, &[width, signedness], Kind::Number { width, is_signed: signedness == 1 });
        }
        for width in [16, 32, 64] {
            self.add(TypeFloat, &[width], Kind::Number { width, is_signed: false });
        }
        for element in 0..self.types.len() {
            let count = 2 + self.random.below(3);
            self.add(TypeVector, &[self.types[element].0, count as u32], Kind::Composite(vec![element; count]));
        }
        let column = self.types.len() - 2;
        self.add(TypeMatrix, &[self.types[column].0, 3], Kind::Composite(vec![column; 3]));
    }

    fn array(&mut self) {
        let (element, count) = (self.random.below(self.types.len()), 1 + self.random.below(2));
        let opcode = if self.random.chance(20) { SpecConstant } else { Constant };
        let length = self.module.global(opcode, self.types[1 + self.random.below(4)].0, &[count as u32]);
        let kind = if opcode == Constant { Kind::Composite(vec![element; count]) } else { Kind::Opaque };
        self.add(TypeArray, &[self.types[element].0, length], kind);
    }

    fn structure(&mut self) -> u32 {
        let members: Vec<usize> = (0..self.random.below(4)).map(|_| self.random.below(self.types.len())).collect();
        let ids: Vec<u32> = members.iter().map(|&member| self.types[member].0).collect();
        let id = self.add(TypeStruct, &ids, Kind::Composite(members));
        for member in 0..ids.len() as u32 {
            match self.random.below(5) {
                0 => emit(&mut self.module.names, MemberName, &with_string(&[id, member], self.random.pick(&NAMES))),
                1 => emit(&mut self.module.decorations, MemberDecorate, &[id, member, decoration::RelaxedPrecision]),
                2 => emit(
                    &mut self.module.decorations,
                    MemberDecorateString,
                    &with_string(&[id, member, decoration::UserSemantic], self.random.pick(&NAMES)),
                ),
                _ => {}
            }
        }
        id
    }

    /// Pointers that the structs which they lead to may hold.
    fn recursive(&mut self) {
        let pointers = [self.module.id(), self.module.id()];
        for pointer in pointers {
            emit(&mut self.module.globals, TypeForwardPointer, &[pointer, storage_class::CrossWorkgroup]);
        }
        let first = self.types.len();
        self.types.extend(pointers.map(|pointer| (pointer, Kind::Opaque)));
        self.add(TypeStruct, &pointers, Kind::Composite(vec![first, first + 1]));
        for (pointer, pointee) in pointers.into_iter().zip([self.types[first + 2].0, self.structure()]) {
            emit(&mut self.module.globals, TypePointer, &[pointer, storage_class::CrossWorkgroup, pointee]);
        }
    }

    fn constant(&mut self, ty: usize, depth: usize) -> u32 {
        let (id, kind) = self.types[ty].clone();
        let (opcode, operands) = match kind {
            Kind::Bool => (self.random.pick(&[ConstantTrue, ConstantFalse, SpecConstantTrue]), vec![]),
            Kind::Number { width, is_signed } => {
                let (bits, unused) = (self.random.word() | 1, 32u32.saturating_sub(width));
                let low = if is_signed { ((bits as i32) << unused >> unused) as u32 } else { bits << unused >> unused };
                (Constant, [low, self.random.word()][..width.div_ceil(32) as usize].to_vec())
            }
            Kind::Composite(parts) if depth == 1 || depth < 4 && self.random.chance(90) => {
                let before = self.module.globals.len();
                let operands: Vec<u32> = parts.iter().map(|&part| self.constant(part, depth + 1)).collect();
                let is_specialized = self.module.globals[before..].contains(&(3 << 16 | u32::from(SpecConstantTrue)));
                (if is_specialized { SpecConstantComposite } else { ConstantComposite }, operands)
            }
            Kind::Composite(_) => (Undef, vec![]),
            Kind::Opaque => (ConstantNull, vec![]),
        };
        let constant = self.module.global(opcode, id, &operands);
        if self.random.chance(10) {
            self.maybe_name(constant);
        }
        constant
    }
}

/// A library of initialized variables.
pub fn library(seed: u64) -> Vec<u8> {
    use capability::{Addresses, Float16, Float64, Int8, Int16, Int64, Linkage, Shader};
    let mut generator = Generator { module: Assembler::default(), random: Random(seed), types: Vec::new() };
    for needed in [Shader, Linkage, Addresses, Int8, Int16, Int64, Float16, Float64] {
        emit(&mut generator.module.head, Capability, &[needed]);
    }
    emit(&mut generator.module.head, MemoryModel, &[addressing_model::Physical64, 1]);
    generator.scalars();
    for _ in 0..20 {
        match generator.random.below(9) {
            0..4 => generator.array(),
            4..8 => drop(generator.structure()),
            _ => generator.recursive(),
        }
    }
    for _ in 0..8 {
        let ty = generator.types.len() - 1 - generator.random.below(25);
        let pointer = generator.module.ty(TypePointer, &[storage_class::Private, generator.types[ty].0]);
        let initializer = generator.constant(ty, 1);
        let variable = generator.module.global(Variable, pointer, &[storage_class::Private, initializer]);
        generator.maybe_name(variable);
    }
    generator.module.finish()
}

/// A hash of each variable with all that it leads to: types, constants, names and decorations.
pub fn variables(binary: &[u8]) -> Vec<u64> {
    let hash = |value: &dyn Fn(&mut DefaultHasher)| {
        let mut hasher = DefaultHasher::new();
        value(&mut hasher);
        hasher.finish()
    };
    let (mut notes, mut nodes, mut roots) = (HashMap::<u32, BTreeSet<_>>::new(), HashMap::new(), Vec::new());
    for (opcode, mut operands) in instructions(binary) {
        let grammar = Instruction::core(opcode).unwrap();
        if matches!(opcode, Name | MemberName | Decorate | MemberDecorate | MemberDecorateString) {
            notes.entry(operands.remove(0)).or_default().insert((opcode, operands));
        } else if grammar.has_result {
            let id = operands.remove(grammar.has_type.into());
            let kinds = grammar
                .has_type
                .then_some(OperandKind::Id)
                .into_iter()
                .chain(grammar.operands().iter().map(|operand| operand.kind));
            let kinds = kinds.chain(grammar.operands().last().map(|last| last.kind).into_iter().cycle());
            nodes.insert(
                id,
                (opcode, operands.into_iter().zip(kinds.map(|kind| kind == OperandKind::Id)).collect::<Vec<_>>()),
            );
            roots.extend((opcode == Variable).then_some(id));
        }
    }
    // Types have cycles, so each round looks one step further.
    let mut hashes: HashMap<u32, u64> = nodes.keys().map(|&id| (id, 0)).collect();
    for _ in 0..12 {
        let step = |id: &u32| {
            let (opcode, operands) = &nodes[id];
            let parts: Vec<u64> =
                operands.iter().map(|&(word, is_id)| if is_id { hashes[&word] } else { word.into() }).collect();
            (*id, hash(&|hasher| (opcode, &parts, notes.get(id)).hash(hasher)))
        };
        hashes = nodes.keys().map(step).collect();
    }
    let mut found: Vec<u64> = roots.iter().map(|root| hashes[root]).collect();
    found.sort_unstable();
    found
}
