//! The state of one module's writing: ids, sections, and the tables of what is already written.

use crate::sections::{Section, Sections};
use crate::tables::{Anchors, Constants, Symbols, Types};
use crate::{NUL_IN_STRING, Options, Origins, Result};
use smallvec::SmallVec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::{MAGIC, MAX_INSTRUCTION_WORDS, first_word, push_string};
use spirula_ir::grammar::{EnumKind, Instruction, InstructionSet, Version, capability};
use spirula_ir::{Attr, Body, Context, Diagnostic, Map, Op, Origin, Record, Set, Str, names};

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 12]>;

/// The position of the id bound in the header.
const BOUND: usize = 3;

pub struct Writer<'a> {
    pub context: &'a Context,
    /// The module's list of globals.
    pub module: &'a Body,
    pub options: Options,
    pub sections: Sections,
    pub types: Types,
    pub constants: Constants,
    pub symbols: Symbols,
    pub anchors: Anchors,
    /// The op being written, which is where an error points.
    pub origin: Origin,
    pub version: Version,
    pub addressing_model: u32,
    /// Whether a struct or a constant that is too long for one instruction may be continued.
    pub has_long_composites: bool,
    pub has_decorate_string: bool,
    pub next_id: u32,
    strings: Map<Str, u32>,
    imports: Map<Str, u32>,
    /// The name under which each known set is imported, once it is asked for or used.
    pub set_names: [Option<Str>; InstructionSet::COUNT],
    /// Instructions that are declared once, by their opcode and the words other than their result.
    shared: Map<Box<[u32]>, u32>,
    depth: usize,
    /// If it is wanted, the op that each instruction was first written for.
    pub origins: Option<Origins>,
}

impl<'a> Writer<'a> {
    pub fn new(context: &'a Context, parent: &'a Body, module: Op, options: Options) -> Result<Self> {
        let origin = parent.origin(module);
        let lacks =
            |what: &str| Diagnostic::new(origin, format!("a binary cannot be written for a module without {what}"));
        let model = |name: Str, kind: EnumKind| parent.attr(module, name).and_then(|model| model.as_enum(kind));
        let models = model(names::ADDRESSING_MODEL, EnumKind::AddressingModel)
            .zip(model(names::MEMORY_MODEL, EnumKind::MemoryModel));
        let (addressing_model, memory_model) = models.ok_or_else(|| lacks("an addressing and a memory model"))?;
        let vce = parent.attr(module, names::VCE_TRIPLE).and_then(|vce| context.fields(vce, Record::Vce));
        let vce = vce.ok_or_else(|| lacks("`requires #spirv.vce<...>`; add it, or run --spirv-update-vce"))?;
        let mut writer = Self {
            context,
            module: parent.nested(module).ok_or_else(|| lacks("a body"))?,
            options,
            sections: Sections::default(),
            types: Types::default(),
            constants: Constants::default(),
            symbols: Symbols::default(),
            anchors: Anchors::default(),
            origin,
            version: Version::new(1, vce[0].and_then(|version| version.as_enum(EnumKind::Version)).unwrap_or(0) as u8),
            addressing_model,
            has_long_composites: false,
            has_decorate_string: false,
            next_id: 1,
            strings: Map::default(),
            imports: Map::default(),
            set_names: [None; InstructionSet::COUNT],
            shared: Map::default(),
            depth: 0,
            origins: None,
        };
        writer.write_requirements(vce)?;
        writer.emit(Section::MemoryModel, MemoryModel, &[addressing_model, memory_model])?;
        Ok(writer)
    }

    fn write_requirements(&mut self, vce: &[Option<Attr>]) -> Result<()> {
        let (context, version) = (self.context, self.version);
        self.sections[Section::Capabilities].extend([MAGIC, version.to_word(), 0, 0, 0]);
        self.has_decorate_string = version >= Version::new(1, 4);
        let mut seen = Set::default();
        let lists = vce[1..].iter().flatten().filter_map(|&list| context.items(list));
        for &item in lists.flatten().filter(|&&item| seen.insert(item)) {
            if let Some(capability) = item.as_enum(EnumKind::Capability) {
                self.has_long_composites |= capability == capability::LongConstantCompositeINTEL;
                self.emit(Section::Capabilities, Capability, &[capability])?;
            } else if let Some(extension) = item.as_string() {
                self.has_decorate_string |= matches!(
                    context.bytes(extension),
                    b"SPV_GOOGLE_decorate_string" | b"SPV_GOOGLE_hlsl_functionality1"
                );
                self.emit_with_string(Section::Extensions, Extension, &[], extension, &[])?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u32>> {
        self.add_missing_blocks()?;
        self.sections[Section::Capabilities][BOUND] = self.next_id;
        Ok(self.sections.join())
    }

    #[cold]
    pub fn error(&self, message: impl Into<std::string::String>) -> Box<Diagnostic> {
        Diagnostic::new(self.origin, message)
    }

    #[inline]
    pub fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// One step into a type, a constant or a symbol that another needs.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= spirula_ir::limits::DECLARATION_DEPTH {
            let limit = spirula_ir::limits::DECLARATION_DEPTH;
            return Err(self.error(format!("declarations need later ones, in a chain past the limit of {limit}")));
        }
        self.depth += 1;
        let result = spirula_ir::grow_stack(|| step(self));
        self.depth -= 1;
        result
    }

    /// The first word of an instruction with this many operand words.
    #[inline]
    pub fn first_word(&self, opcode: u16, operands: usize) -> Result<u32> {
        if operands >= MAX_INSTRUCTION_WORDS {
            let name = Instruction::core(opcode).map_or("", Instruction::name);
            return Err(self.error(format!(
                "this needs an Op{name} of {} words, past SPIR-V's limit of {MAX_INSTRUCTION_WORDS}",
                operands + 1
            )));
        }
        Ok(first_word(opcode, operands + 1))
    }

    #[inline]
    pub fn emit(&mut self, section: Section, opcode: u16, operands: &[u32]) -> Result<()> {
        let first = self.first_word(opcode, operands.len())?;
        self.trace(opcode, operands);
        self.sections[section].push(first);
        self.sections[section].extend_from_slice(operands);
        Ok(())
    }

    #[inline(always)]
    pub fn trace(&mut self, opcode: u16, operands: &[u32]) {
        if self.origins.is_some() {
            self.note_origin(opcode, operands);
        }
    }

    #[cold]
    fn note_origin(&mut self, opcode: u16, operands: &[u32]) {
        if let Some(origins) = &mut self.origins {
            origins.entry((opcode, operands.into())).or_insert(self.origin);
        }
    }

    /// Writes a struct or a composite constant, continued in further instructions if it must be and may be.
    pub fn emit_continued(&mut self, opcode: u16, operands: &[u32]) -> Result<()> {
        let continued = match opcode {
            TypeStruct => Some(TypeStructContinuedINTEL),
            ConstantComposite => Some(ConstantCompositeContinuedINTEL),
            SpecConstantComposite => Some(SpecConstantCompositeContinuedINTEL),
            _ => None,
        };
        match continued.filter(|_| self.has_long_composites) {
            Some(continued) => {
                operands.chunks(MAX_INSTRUCTION_WORDS - 1).enumerate().try_for_each(|(position, part)| {
                    self.emit(Section::Globals, if position == 0 { opcode } else { continued }, part)
                })
            }
            None => self.emit(Section::Globals, opcode, operands),
        }
    }

    pub fn push_text(&self, words: &mut Vec<u32>, text: &[u8]) -> Result<()> {
        if text.contains(&0) {
            return Err(self.error(NUL_IN_STRING));
        }
        push_string(words, text);
        Ok(())
    }

    pub fn emit_with_string(
        &mut self,
        section: Section,
        opcode: u16,
        before: &[u32],
        text: Str,
        after: &[u32],
    ) -> Result<()> {
        let mut words = before.to_vec();
        self.push_text(&mut words, self.context.bytes(text))?;
        words.extend_from_slice(after);
        self.emit(section, opcode, &words)
    }

    /// Writes a declaration unless an equal one exists, and gives the id of the one that stands.
    /// `operands[result_at]` is its id, or 0 to have one made.
    pub fn emit_shared(&mut self, opcode: u16, operands: &mut [u32], result_at: usize) -> Result<u32> {
        let id = std::mem::replace(&mut operands[result_at], 0);
        let key: Words = std::iter::once(opcode.into()).chain(operands.iter().copied()).collect();
        if let Some(&known) = self.shared.get(&*key) {
            return Ok(known);
        }
        operands[result_at] = if id == 0 { self.new_id() } else { id };
        self.shared.insert((*key).into(), operands[result_at]);
        self.emit(Section::Globals, opcode, operands)?;
        Ok(operands[result_at])
    }

    pub fn string_id(&mut self, text: Str) -> Result<u32> {
        if let Some(&known) = self.strings.get(&text) {
            return Ok(known);
        }
        let id = self.new_id();
        self.strings.insert(text, id);
        self.emit_with_string(Section::Strings, String, &[id], text, &[])?;
        Ok(id)
    }

    pub fn import_id(&mut self, name: Str) -> Result<u32> {
        if let Some(&known) = self.imports.get(&name) {
            return Ok(known);
        }
        let id = self.new_id();
        self.imports.insert(name, id);
        self.emit_with_string(Section::Imports, ExtInstImport, &[id], name, &[])?;
        Ok(id)
    }

    #[inline]
    pub fn set_id(&mut self, set: InstructionSet) -> Result<u32> {
        let name = *self.set_names[set as usize].get_or_insert_with(|| self.context.string(set.import_name()));
        self.import_id(name)
    }

    /// The operands of the `OpLine` for an op, if it gets one.
    #[inline]
    pub fn line_of(&mut self, origin: Origin) -> Result<Option<[u32; 3]>> {
        match origin.loc.filter(|_| self.options.debug_info).and_then(|loc| self.context.file_position(loc)) {
            Some((file, line, column)) => Ok(Some([self.string_id(file)?, line, column])),
            None => Ok(None),
        }
    }
}

/// Appends the `OpLine` or `OpNoLine` that makes `wanted` the line in effect.
#[inline]
pub fn set_line(words: &mut Vec<u32>, in_effect: &mut Option<[u32; 3]>, wanted: Option<[u32; 3]>) {
    if std::mem::replace(in_effect, wanted) != wanted {
        match wanted {
            Some([file, line, column]) => words.extend([first_word(Line, 4), file, line, column]),
            None => words.push(first_word(NoLine, 1)),
        }
    }
}
