//! The ops at module scope: variables, specialization constants, entry points, execution modes and the like.
//!
//! In the text they may stand in any order, but a binary must define most ids before it uses them. So an op is written
//! when its turn comes or when another needs it, whichever is first.

use crate::Result;
use crate::function::Scratch;
use crate::instruction::Order;
use crate::sections::Section;
use crate::tables::GlobalState;
use crate::writer::{Words, Writer, set_line};
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::MAX_INSTRUCTION_WORDS;
use spirula_ir::grammar::{EnumKind, Instruction, InstructionSet, OperandKind, Quantifier, linkage_type};
use spirula_ir::operands::Word;
use spirula_ir::{Attr, Diagnostic, Op, OpKind, Record, Str, Type, names, op};

fn is_extended(kind: OpKind) -> bool {
    kind == op::ExtInst || kind.extended().is_some()
}

impl Writer<'_> {
    pub fn write_module(&mut self, verifies: &dyn Fn(Op) -> bool) -> Result<()> {
        let (context, module) = (self.context, self.module);
        self.symbols.entries.reset(module.op_count());
        for op in module.top_ops() {
            self.symbols.by_name.extend(module.symbol_name(op).map(|name| (name, op)));
            let set = module.attr(op, names::INSTRUCTION_SET).and_then(Attr::as_string);
            match module.kind(op) {
                op::Name if let Some(ty) = module.attr(op, names::TARGET).and_then(Attr::as_type) => {
                    self.types.names.entry(ty).or_default().push(op);
                }
                op::ExtInstImport
                    if let Some(known) = set.and_then(|name| InstructionSet::imported_as(context.bytes(name))) =>
                {
                    self.set_names[known as usize] = set;
                }
                _ => {}
            }
        }
        // A guess that spares moving the largest section as it grows, and again when the others are joined to it.
        let ops: usize = module.top_ops().filter_map(|op| module.nested(op)).map(|body| body.op_count()).sum();
        self.sections[Section::Definitions].reserve(5 * ops);
        let mut scratch = Scratch::default();
        for op in module.top_ops() {
            self.origin = module.origin(op);
            if matches!(module.kind(op), op::Func | op::GraphARM) {
                if !verifies(op) {
                    return Err(self.error("this function does not verify"));
                }
                let section = self.write_routine(op, &mut scratch)?;
                self.symbols.latest_routine = Some(section).filter(|&section| section != Section::Declarations);
            } else if self.symbols.entries[op].0 == GlobalState::Waiting
                && !(is_extended(module.kind(op)) && self.names_lost_anchor(module, op))
            {
                self.write_global(op, self.symbols.latest_routine.unwrap_or(Section::Globals))?;
            }
        }
        // What was left out may have been named by an instruction that looks ahead.
        let is_missed =
            |op: &Op| is_extended(module.kind(*op)) && matches!(self.symbols.entries[*op], (GlobalState::Waiting, 1..));
        match module.top_ops().find(is_missed) {
            Some(op) => Err(Diagnostic::new(
                module.origin(op),
                "another op needs this one, but no value has the anchor that it names",
            )),
            None => self.check_anchors(),
        }
    }

    /// The id of a module-level op, whether or not it is written yet.
    pub fn id_of_global(&mut self, op: Op) -> u32 {
        if self.symbols.entries[op].1 == 0 {
            self.symbols.entries[op].1 = self.new_id();
        }
        self.symbols.entries[op].1
    }

    pub fn lookup(&self, name: Str) -> Result<Op> {
        self.symbols
            .by_name
            .get(&name)
            .copied()
            .ok_or_else(|| self.error(format!("there is no symbol @{}", self.context.text(name))))
    }

    /// The id of a symbol, which is written first unless it is a function.
    pub fn symbol_id(&mut self, name: Str, order: Order) -> Result<u32> {
        let op = self.lookup(name)?;
        let kind = self.module.kind(op);
        let is_later_debug = order == Order::Any && is_extended(kind);
        match self.symbols.entries[op].0 {
            GlobalState::Waiting if !matches!(kind, op::Func | op::GraphARM) && !is_later_debug => {
                let user = std::mem::replace(&mut self.origin, self.module.origin(op));
                self.nested(|writer| writer.write_global(op, Section::Globals))?;
                self.origin = user;
            }
            GlobalState::Started if order == Order::Before => {
                return Err(self.error(format!("@{} is defined in terms of itself", self.context.text(name))));
            }
            _ => {}
        }
        Ok(self.id_of_global(op))
    }

    /// The id of a symbol, for an instruction that stands before all declarations.
    fn declared_later(&mut self, symbol: Option<Attr>) -> Result<u32> {
        let name = symbol.and_then(Attr::as_symbol).ok_or_else(|| self.error("a symbol is needed here"))?;
        Ok(self.id_of_global(self.lookup(name)?))
    }

    /// Writes the name and the decorations of a module-level op.
    pub fn annotate_symbol(&mut self, op: Op) -> Result<u32> {
        let (module, id) = (self.module, self.id_of_global(op));
        let is_named_otherwise =
            [names::DEBUG_NAME, names::DEBUG_UNNAMED].iter().any(|&name| module.attr(op, name).is_some());
        if let Some(symbol) = module.symbol_name(op).filter(|_| !is_named_otherwise) {
            self.name_after(id, symbol)?;
        }
        self.annotate_op(id, module, op)?;
        Ok(id)
    }

    /// Writes an op that is not a function. An extended instruction goes to `debug_section`.
    fn write_global(&mut self, op: Op, debug_section: Section) -> Result<()> {
        self.symbols.entries[op].0 = GlobalState::Started;
        match self.module.kind(op) {
            op::EntryPoint | op::GraphEntryPointARM => self.write_entry_point(op)?,
            op::ExecutionMode | op::ExecutionModeId => self.write_execution_mode(op)?,
            op::Name => self.write_names(op)?,
            op::ExtInstImport => drop(self.set_named_by(op)?),
            _ => match self.declaration(op)? {
                Some((opcode, mut words)) => {
                    words[1] = self.annotate_symbol(op)?;
                    self.emit_located(op, Section::Globals, opcode, &words)?;
                }
                None => self.write_grammar_op(op, debug_section)?,
            },
        }
        self.symbols.entries[op].0 = GlobalState::Written;
        Ok(())
    }

    fn emit_located(&mut self, op: Op, section: Section, opcode: u16, words: &[u32]) -> Result<()> {
        if section != Section::Globals {
            return self.emit(section, opcode, words);
        }
        let (line, mut in_effect) = (self.line_of(self.module.origin(op))?, None);
        set_line(&mut self.sections[section], &mut in_effect, line);
        self.emit_continued(opcode, words)?;
        set_line(&mut self.sections[section], &mut in_effect, None);
        Ok(())
    }

    fn required(&self, op: Op, name: Str) -> Result<Attr> {
        self.module
            .attr(op, name)
            .ok_or_else(|| self.error(format!("the attribute '{}' is missing", self.context.text(name))))
    }

    fn required_type(&self, op: Op, name: Str) -> Result<Type> {
        self.required(op, name)?
            .as_type()
            .ok_or_else(|| self.error(format!("'{}' must be a type", self.context.text(name))))
    }

    fn push_ids(&mut self, words: &mut Words, ids: Attr) -> Result<()> {
        for &id in self.context.items(ids).unwrap_or(std::slice::from_ref(&ids)) {
            words.push(self.id_of_attr(id, Order::Before)?);
        }
        Ok(())
    }

    /// The instruction of a variable or a constant, with 0 in the place of its id.
    fn declaration(&mut self, op: Op) -> Result<Option<(u16, Words)>> {
        let (context, module) = (self.context, self.module);
        let composite = |writer: &mut Self, opcode: u16, name: Str| {
            let mut words: Words = smallvec![writer.type_id(writer.required_type(op, names::TYPE)?)?, 0];
            writer.push_ids(&mut words, writer.required(op, name)?).map(|()| (opcode, words))
        };
        Ok(Some(match module.kind(op) {
            op::GlobalVariable => (Variable, self.variable(op)?),
            op::GlobalConstant => {
                self.constant_words(self.required_type(op, names::RESULT_TYPE)?, self.required(op, names::VALUE)?)?
            }
            op::SpecConstant => {
                let value = self.required(op, names::DEFAULT_VALUE)?;
                match context.type_of_attr(value).map(|ty| self.constant_words(ty, value)).transpose()? {
                    Some((Constant, words)) => (SpecConstant, words),
                    Some((ConstantTrue, words)) => (SpecConstantTrue, words),
                    Some((ConstantFalse, words)) => (SpecConstantFalse, words),
                    _ => return Err(self.error("the default of a specialization constant must be a scalar")),
                }
            }
            op::SpecConstantComposite => composite(self, SpecConstantComposite, names::CONSTITUENTS)?,
            op::EXTSpecConstantCompositeReplicate => {
                composite(self, SpecConstantCompositeReplicateEXT, names::CONSTITUENT)?
            }
            op::SpecConstantOp => {
                let wrapped = self
                    .required(op, names::OPCODE)?
                    .as_string()
                    .and_then(|name| Instruction::core_named(context.bytes(name)));
                let wrapped = wrapped.ok_or_else(|| self.error("'opcode' does not name an instruction"))?;
                let mut words: Words =
                    smallvec![self.type_id(self.required_type(op, names::RESULT_TYPE)?)?, 0, wrapped.opcode.into()];
                self.push_ids(&mut words, self.required(op, names::OPERANDS)?)?;
                let literals =
                    module.attr(op, names::LITERALS).and_then(|literals| context.items(literals)).unwrap_or_default();
                words.extend(literals.iter().filter_map(|literal| literal.as_u32()));
                (SpecConstantOp, words)
            }
            _ => return Ok(None),
        }))
    }

    fn variable(&mut self, op: Op) -> Result<Words> {
        let (context, module, ty) = (self.context, self.module, self.required_type(op, names::TYPE)?);
        let (pointee, storage) =
            context.pointee(ty).ok_or_else(|| self.error("a global variable's type must be a pointer"))?;
        let mut words: Words = smallvec![self.type_id(ty)?, 0, storage];
        if module.attr(op, names::NO_BLOCK).is_none() {
            self.require_block(ty, true);
        }
        match (module.attr(op, names::INITIALIZER), module.attr(op, names::INITIAL_VALUE)) {
            (None, None) => return Ok(words),
            (Some(symbol), None) => words.push(self.id_of_attr(symbol, Order::Before)?),
            (None, Some(value)) => words.push(self.constant_id(pointee, value)?),
            (Some(_), Some(_)) => {
                return Err(self.error("a variable cannot have both an initializer and an initial value"));
            }
        }
        let linkage =
            module.attr(op, names::LINKAGE_ATTRIBUTES).and_then(|linkage| context.fields(linkage, Record::Linkage)?[1]);
        if linkage == Some(Attr::enumerant(EnumKind::LinkageType, linkage_type::Import)) {
            return Err(self.error("an imported variable cannot have an initializer"));
        }
        Ok(words)
    }

    fn write_grammar_op(&mut self, op: Op, debug_section: Section) -> Result<()> {
        let (module, mut list, mut words) = (self.module, Vec::new(), Vec::new());
        if module.result(op).is_some() {
            return Err(self.unwritable(module, op));
        }
        let head = self.operands_of(module, op, &mut list)?;
        if head.has_type {
            words
                .push(self.type_id(module.attr(op, names::RESULT_TYPE).and_then(Attr::as_type).unwrap_or(Type::VOID))?);
        }
        let section = match head.opcode {
            Source | SourceExtension => Section::Sources,
            ModuleProcessed => Section::Processes,
            ConditionalCapabilityINTEL => Section::Capabilities,
            ConditionalExtensionINTEL => Section::Extensions,
            ConditionalEntryPointINTEL => Section::EntryPoints,
            SamplerImageAddressingModeNV => Section::MemoryModel,
            ExtInst | ExtInstWithForwardRefsKHR => debug_section,
            _ => Section::Globals,
        };
        let source = list.pop_if(|last| head.opcode == Source && matches!(last, Word::String(_)));
        let result_at = words.len();
        words.extend(head.has_result.then_some(0));
        list.into_iter().try_for_each(|word| self.push_word(&mut words, word, head.order))?;
        if head.has_result {
            words[result_at] = self.annotate_symbol(op)?;
        }
        match source {
            Some(Word::String(text)) => self.write_source(words, text),
            _ => self.emit_located(op, section, head.opcode, &words),
        }
    }

    /// Writes `OpSource` with as much text as fits, and `OpSourceContinued` for the rest.
    fn write_source(&mut self, mut words: Vec<u32>, text: Str) -> Result<()> {
        let (mut opcode, mut rest) = (Source, self.context.bytes(text));
        while opcode == Source || !rest.is_empty() {
            let room = 4 * (MAX_INSTRUCTION_WORDS - 1 - words.len()) - 1;
            let starts_character = |&at: &usize| rest.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
            let part;
            (part, rest) =
                rest.split_at((room - 3..=room).rev().find(starts_character).unwrap_or(room).min(rest.len()));
            self.push_text(&mut words, part)?;
            self.emit(Section::Sources, std::mem::replace(&mut opcode, SourceContinued), &words)?;
            words.clear();
        }
        Ok(())
    }

    fn write_entry_point(&mut self, op: Op) -> Result<()> {
        let (module, target) = (self.module, self.required(op, names::FN)?);
        let mut before: Words = module
            .attr(op, names::EXECUTION_MODEL)
            .and_then(|model| model.as_enum(EnumKind::ExecutionModel))
            .into_iter()
            .collect();
        before.push(self.declared_later(Some(target))?);
        let name = module.attr(op, names::NAME).map_or(target.as_symbol(), Attr::as_string);
        let name = name.ok_or_else(|| self.error("an entry point's name must be a string"))?;
        let interface = self.context.items(self.required(op, names::INTERFACE)?).unwrap_or_default();
        let interface: Vec<u32> =
            interface.iter().map(|&symbol| self.declared_later(Some(symbol))).collect::<Result<_>>()?;
        match module.kind(op) {
            op::EntryPoint => self.emit_with_string(Section::EntryPoints, EntryPoint, &before, name, &interface),
            _ => self.emit_with_string(Section::Graphs, GraphEntryPointARM, &before, name, &interface),
        }
    }

    fn write_execution_mode(&mut self, op: Op) -> Result<()> {
        let mode = self
            .required(op, names::EXECUTION_MODE)?
            .as_enum(EnumKind::ExecutionMode)
            .ok_or_else(|| self.unwritable(self.module, op))?;
        let values = self.context.items(self.required(op, names::VALUES)?).unwrap_or_default();
        let parameters = EnumKind::ExecutionMode.enumerant(mode).map(|known| known.parameters());
        if let Some(parameters) = parameters
            && parameters.len() != values.len()
            && parameters.iter().all(|parameter| parameter.quantifier == Quantifier::One)
        {
            let name = EnumKind::ExecutionMode.describe(mode);
            return Err(self.error(format!(
                "the execution mode {name} takes {} operands, not {}",
                parameters.len(),
                values.len()
            )));
        }
        let takes_ids = self.module.kind(op) == op::ExecutionModeId
            || parameters
                .is_some_and(|parameters| parameters.iter().any(|parameter| parameter.kind == OperandKind::Id));
        let mut words: Words = smallvec![self.declared_later(self.module.attr(op, names::FN))?, mode];
        for &value in values {
            words.push(if takes_ids {
                self.id_of_attr(value, Order::Before)?
            } else {
                value.as_u32().ok_or_else(|| self.unwritable(self.module, op))?
            });
        }
        self.emit(Section::ExecutionModes, if takes_ids { ExecutionModeId } else { ExecutionMode }, &words)
    }

    fn set_named_by(&mut self, op: Op) -> Result<u32> {
        let name =
            self.required(op, names::INSTRUCTION_SET)?.as_string().ok_or_else(|| self.unwritable(self.module, op))?;
        self.import_id(name)
    }

    fn write_names(&mut self, op: Op) -> Result<()> {
        let target = match self.module.attr(op, names::TARGET) {
            Some(target) if let Some(ty) = target.as_type() => return self.type_id(ty).map(drop),
            Some(target) => self.id_of_attr(target, Order::Before)?,
            None => self.set_named_by(op)?,
        };
        self.name_with(op, target)
    }

    /// Writes the names and the decorations that a `spirv.Name` op gives.
    pub fn name_with(&mut self, op: Op, target: u32) -> Result<()> {
        let module = self.module;
        module.attr(op, names::NAME).map_or(Ok(()), |name| self.name(target, None, name))?;
        self.annotate_op(target, module, op)?;
        let members =
            module.attr(op, names::MEMBERS).and_then(|members| self.context.items(members)).unwrap_or_default();
        let body = module.attr(op, names::TARGET).and_then(|target| self.context.struct_body(target.as_type()?));
        if members.len() > body.map_or(0, |body| body.members.len()) {
            return Err(self.error("there are more names than the type has members"));
        }
        members.iter().zip(0..).try_for_each(|(&name, position)| self.name(target, Some(position), name))
    }
}
