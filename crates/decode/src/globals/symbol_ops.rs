//! The ops of variables, functions, constants and other instructions at module scope.

use super::Globals;
use crate::annotations::{Attrs, Spelling};
use crate::constants::is_constant;
use crate::index::Inst;
use crate::instruction::Parts;
use crate::{Result, function};
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, Instruction};
use spirula_ir::{Attr, NamedAttr, OpKind, Record, Str, Type, decorations, names, op};

impl<'a> Globals<'a> {
    /// Adds the op for a module-level instruction, named and decorated if it has a result.
    pub(super) fn read_symbol(&mut self, inst: Inst<'a>) -> Result<()> {
        let ty = inst.result_type().map(|ty| self.type_with_id(ty, inst)).transpose()?;
        let id = inst.result();
        let name = match id {
            Some(id) => {
                Some(self.reader.entity(id).and_then(Attr::as_symbol).map_or_else(|| self.name_symbol(inst, id), Ok)?)
            }
            None => None,
        };
        let (kind, mut attrs) = match ty.map(|ty| self.own_symbol(inst, ty)).transpose()?.flatten() {
            Some(found) => found,
            None => self.grammar_symbol(inst, ty)?,
        };
        if let Some((id, name)) = id.zip(name) {
            attrs.push(NamedAttr::new(names::SYM_NAME, Attr::string(name)));
            self.annotate_symbol(id, name, kind, &mut attrs)?;
        }
        let op = self.add(inst, kind, &attrs);
        if matches!(inst.opcode, Function | GraphARM) {
            self.routines.push(op);
            self.line = None;
        }
        Ok(())
    }

    fn annotate_symbol(&mut self, id: u32, symbol: Str, kind: OpKind, attrs: &mut Attrs) -> Result<()> {
        self.force_decoration_ids(id)?;
        let reader = &self.reader;
        let decorations = reader.decorations_of(id, Spelling::Attribute, &mut self.constants)?;
        let is_taken = |name: Str| !matches!(kind, op::GlobalVariable | op::Func) && kind.def().is_inherent(name);
        reader.push_decorations(&decorations, is_taken, attrs);
        if reader.options.all_debug_info() {
            let names = reader.names_of(id)?;
            let is_made_up = names::is_made_up(reader.context.bytes(symbol));
            match reader.names_attr(&names) {
                Some(name) if is_made_up || name != Attr::string(symbol) => {
                    attrs.push(NamedAttr::new(names::DEBUG_NAME, name))
                }
                None if !is_made_up => attrs.push(NamedAttr::new(names::DEBUG_UNNAMED, Attr::UNIT)),
                _ => {}
            }
        }
        Ok(())
    }

    fn grammar_symbol(&mut self, inst: Inst<'a>, ty: Option<Type>) -> Result<(OpKind, Attrs)> {
        let operands = self.reader.index.continued_operands(inst);
        let mut resolved = self.reader.resolve(inst)?;
        if inst.opcode == SpecConstantComposite {
            resolved.operands = &operands;
        }
        // The first reading finds the ids, so that they can become symbols before the second needs them.
        let mut parts = Parts::default();
        self.reader.read_as_grammar_op(resolved, &mut parts, |_: &_, _| Ok(None))?;
        parts.ids.iter().try_for_each(|&id| self.force(id, inst))?;
        let (reader, constants) = (&self.reader, &mut self.constants);
        let kind = reader
            .read_as_grammar_op(resolved, &mut parts, |_: &_, id| reader.id_attr(id, inst, constants).map(Some))?;
        if !parts.ids.is_empty() {
            return Err(inst.error("it cannot stand outside a function"));
        }
        parts
            .attrs
            .extend(ty.filter(|&ty| ty != Type::VOID).map(|ty| NamedAttr::new(names::RESULT_TYPE, Attr::of_type(ty))));
        if inst.opcode == Source {
            self.join_source(inst, &mut parts.attrs)?;
        }
        Ok((kind, parts.attrs))
    }

    fn join_source(&self, inst: Inst<'a>, attrs: &mut Attrs) -> Result<()> {
        let (context, index) = (self.reader.context, self.reader.index);
        let Some(source) = attrs.iter_mut().find(|entry| entry.name == names::SOURCE) else { return Ok(()) };
        let mut text = source.value.as_string().map(|text| context.bytes(text).to_vec()).unwrap_or_default();
        let later = index.between(inst.end(), index.words.len());
        for next in later.take_while(|next| matches!(next.opcode, SourceContinued | String | SourceExtension)) {
            if next.opcode == SourceContinued {
                text.extend(next.string(next.words)?.0);
            }
        }
        source.value = context.string_attr(text);
        Ok(())
    }

    /// The op and attributes for an instruction that has a hand-written op, if that op can hold it.
    fn own_symbol(&mut self, inst: Inst<'a>, ty: Type) -> Result<Option<(OpKind, Attrs)>> {
        let context = self.reader.context;
        let attr = NamedAttr::new;
        let (as_type, as_result) = (attr(names::TYPE, Attr::of_type(ty)), attr(names::RESULT_TYPE, Attr::of_type(ty)));
        Ok(match inst.opcode {
            Function => {
                let [control, signature] = inst.exactly()?;
                let signature = function::signature(&self.reader, inst, signature)?;
                let control = Attr::enumerant(EnumKind::FunctionControl, control);
                Some((
                    op::Func,
                    smallvec![
                        attr(names::FUNCTION_TYPE, Attr::of_type(signature)),
                        attr(names::FUNCTION_CONTROL, control)
                    ],
                ))
            }
            GraphARM => {
                let signature = function::signature(&self.reader, inst, inst.words[0])?;
                let is_entry = Attr::bool(self.entry_names.contains_key(&inst.words[1]));
                Some((
                    op::GraphARM,
                    smallvec![attr(names::FUNCTION_TYPE, Attr::of_type(signature)), attr(names::ENTRY_POINT, is_entry)],
                ))
            }
            Variable => self.global_variable(inst, ty)?.map(|attrs| (op::GlobalVariable, attrs)),
            SpecConstant => {
                let value = self.reader.literal(inst, ty)?;
                let typed = context
                    .type_of_attr(value)
                    .map_or_else(|| context.record(Record::Constant, &[Some(value), Some(as_type.value)]), |_| value);
                Some((op::SpecConstant, smallvec![attr(names::DEFAULT_VALUE, typed)]))
            }
            SpecConstantTrue | SpecConstantFalse if ty != Type::I1 => {
                return Err(inst.error("its type is not a boolean"));
            }
            SpecConstantTrue | SpecConstantFalse => Some((
                op::SpecConstant,
                smallvec![attr(names::DEFAULT_VALUE, Attr::bool(inst.opcode == SpecConstantTrue))],
            )),
            SpecConstantComposite => self.scalar_spec_constants(inst, ty)?.map(|parts| {
                (op::SpecConstantComposite, smallvec![as_type, attr(names::CONSTITUENTS, context.array(&parts))])
            }),
            SpecConstantCompositeReplicateEXT => {
                self.scalar_spec_constants(inst, ty)?.filter(|parts| parts.len() == 1).map(|parts| {
                    (op::EXTSpecConstantCompositeReplicate, smallvec![as_type, attr(names::CONSTITUENT, parts[0])])
                })
            }
            SpecConstantOp => Some((op::SpecConstantOp, self.spec_operation(inst, as_result)?)),
            opcode if is_constant(opcode) => {
                if matches!(opcode, ConstantComposite | ConstantCompositeReplicateEXT) {
                    self.force_parts(inst)?;
                }
                Some((
                    op::GlobalConstant,
                    smallvec![as_result, attr(names::VALUE, self.reader.constant(inst, &mut self.constants)?)],
                ))
            }
            _ => None,
        })
    }

    fn global_variable(&mut self, inst: Inst<'a>, ty: Type) -> Result<Option<Attrs>> {
        let context = self.reader.context;
        let ([storage], rest) = inst.split()?;
        let Some((pointee, _)) = function::global_pointee(context, inst, ty).filter(|_| rest.len() < 2) else {
            return Ok(None);
        };
        let mut attrs: Attrs = smallvec![NamedAttr::new(names::TYPE, Attr::of_type(ty))];
        if let [initializer] = *rest {
            self.force(initializer, inst)?;
            attrs.push(match self.reader.entity(initializer) {
                Some(_) => NamedAttr::new(names::INITIALIZER, self.symbol_attr(initializer, inst)?),
                None => {
                    self.id_attr(initializer, inst)?;
                    let definition = self.reader.index.definition(initializer, inst)?;
                    NamedAttr::new(names::INITIAL_VALUE, self.reader.constant(definition, &mut self.constants)?)
                }
            });
        }
        if decorations::gains_block(context, pointee, storage) && !self.reader.options.mlir_compatible {
            attrs.push(NamedAttr::new(names::NO_BLOCK, Attr::UNIT));
        }
        Ok(Some(attrs))
    }

    /// The constituents, if MLIR's op can hold them: each a scalar specialization constant of the right type.
    fn scalar_spec_constants(&mut self, inst: Inst<'a>, ty: Type) -> Result<Option<Vec<Attr>>> {
        let (context, ids) = (self.reader.context, self.reader.index.continued_operands(inst));
        let is_complete = inst.opcode != SpecConstantComposite || context.element_count(ty) == Some(ids.len() as u64);
        let mut parts = Vec::new();
        for (position, &id) in ids.iter().enumerate() {
            let part = self.reader.index.definition(id, inst)?;
            if !matches!(part.opcode, SpecConstant | SpecConstantTrue | SpecConstantFalse)
                || Some(self.type_with_id(part.words[0], part)?) != context.element_type(ty, position)
            {
                return Ok(None);
            }
            parts.push(self.id_attr(id, inst)?);
        }
        Ok((is_complete && !parts.is_empty()).then_some(parts))
    }

    fn spec_operation(&mut self, inst: Inst<'a>, result_type: NamedAttr) -> Result<Attrs> {
        let context = self.reader.context;
        let ([opcode], words) = inst.split()?;
        let wrapped = u16::try_from(opcode).ok().and_then(Instruction::core);
        let wrapped = wrapped.ok_or_else(|| inst.error(format!("opcode {opcode} is not known")))?;
        let (ids, literals) = words.split_at(function::spec_operand_count(opcode, words));
        let operands: Vec<Attr> = ids.iter().map(|&id| self.id_attr(id, inst)).collect::<Result<_>>()?;
        let mut attrs: Attrs = smallvec![
            result_type,
            NamedAttr::new(names::OPCODE, context.string_attr(wrapped.name())),
            NamedAttr::new(names::OPERANDS, context.array(&operands)),
        ];
        attrs.extend((!literals.is_empty()).then(|| NamedAttr::new(names::LITERALS, context.i32_array(literals))));
        Ok(attrs)
    }
}
