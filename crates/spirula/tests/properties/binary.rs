//! Raw SPIR-V for the generators: an assembler and a splitter.

/// A module in the making, by section.
#[derive(Default)]
pub struct Assembler {
    pub head: Vec<u32>,
    pub names: Vec<u32>,
    pub decorations: Vec<u32>,
    pub globals: Vec<u32>,
    pub code: Vec<u32>,
    last_id: u32,
}

pub fn emit(section: &mut Vec<u32>, opcode: u16, operands: &[u32]) {
    section.push((operands.len() as u32 + 1) << 16 | u32::from(opcode));
    section.extend(operands);
}

pub fn with_string(before: &[u32], text: &str) -> Vec<u32> {
    let mut words = before.to_vec();
    spirula_ir::grammar::words::push_string(&mut words, text.as_bytes());
    words
}

impl Assembler {
    pub fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub fn ty(&mut self, opcode: u16, operands: &[u32]) -> u32 {
        let id = self.id();
        emit(&mut self.globals, opcode, &[&[id], operands].concat());
        id
    }

    pub fn global(&mut self, opcode: u16, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        emit(&mut self.globals, opcode, &[&[ty, id], operands].concat());
        id
    }

    pub fn finish(self) -> Vec<u8> {
        let header = vec![0x0723_0203, 0x1_0500, 0, self.last_id + 1, 0];
        let words = [header, self.head, self.names, self.decorations, self.globals, self.code].concat();
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// The opcode and the operands of each instruction.
pub fn instructions(binary: &[u8]) -> Vec<(u16, Vec<u32>)> {
    let words: Vec<u32> = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut rest, mut found) = (&words[5..], Vec::new());
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(first as usize >> 16);
        found.push((first as u16, instruction[1..].to_vec()));
    }
    found
}
