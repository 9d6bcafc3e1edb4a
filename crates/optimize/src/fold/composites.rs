//! Finds the part that an extract takes, in the ops that built its composite.

use super::{Folder, Lane};
use crate::function::Function;
use smallvec::SmallVec;
use spirula_analysis::constants;
use spirula_ir::grammar::opcode;
use spirula_ir::{Op, OpKind, TypeClass, Value, names, op};

/// How many ops a search looks through. It keeps long chains linear.
pub(super) const STEPS: usize = 64;

const COPY_LOGICAL: OpKind = OpKind::of_opcode(opcode::CopyLogical);

pub type Path = SmallVec<[u32; 4]>;

/// The indices of an extract or an insert, or the components of a shuffle.
pub fn literals(function: &Function, op: Op) -> Option<Path> {
    let list = function.body.attr(op, names::INDICES).or_else(|| function.body.attr(op, names::COMPONENTS))?;
    function.context.items(list)?.iter().map(|item| item.as_u32()).collect()
}

impl Folder<'_, '_> {
    pub(super) fn extract(&mut self, whole: Value) -> Option<Value> {
        let function = &*self.function;
        let (mut source, mut path, mut has_moved) = (whole, literals(function, self.op)?, false);
        for _ in 0..STEPS {
            let Some(&first) = path.first() else { return self.exactly(source) };
            let class = function.context.class_of(function.type_of(source));
            if class.intersects(TypeClass::COOPERATIVE | TypeClass::TENSOR)
                || !function.facts.is_plain_data(function.type_of(source))
            {
                break;
            }
            if class.contains(TypeClass::VECTOR) {
                match self.lane(source, first) {
                    Lane::Bits(bits) => return self.splat(bits),
                    Lane::Scalar(scalar) | Lane::Of { scalar: Some(scalar), .. } => return self.exactly(scalar),
                    Lane::Of { vector, index, .. } => {
                        (has_moved, source, path[0]) = (has_moved || vector != source, vector, index);
                    }
                }
                // A column that is taken out only for one component need not be.
                if let Some((outer, op::CompositeExtract)) = function.definition(source) {
                    path.insert_many(0, literals(function, outer)?);
                    (source, has_moved) = (function.operand(outer, 0), true);
                }
                break;
            }
            if let Some(constant) = function.constant(source) {
                let list = function.context.i32_array(&path);
                let part = constants::compute(function.context, op::CompositeExtract, &[constant], Some(list), self.ty);
                match part.filter(|part| has_moved && function.context.type_of_attr(part.value) == Some(self.ty)) {
                    Some(part) => return Some(self.function.make_constant(part)),
                    None => break,
                }
            }
            let Some((maker, kind)) = function.definition(source) else { break };
            source = match kind {
                op::Undef => return Some(self.function.undefined(self.ty)),
                op::CompositeConstruct => {
                    function.resolve(*function.body.operands(maker).get(path.remove(0) as usize)?)
                }
                op::CompositeExtract => {
                    path.insert_many(0, literals(function, maker)?);
                    function.operand(maker, 0)
                }
                op::CompositeInsert => match literals(function, maker)? {
                    written if path.starts_with(&written) => {
                        path.drain(..written.len());
                        function.operand(maker, 0)
                    }
                    written if written.starts_with(&path) => break,
                    _ => function.operand(maker, 1),
                },
                // The two types differ only in the layout of their structs and arrays.
                COPY_LOGICAL
                    if function.body.operands(maker).len() == 1
                        && !function.context.class_of(self.ty).intersects(TypeClass::STRUCT | TypeClass::ARRAY) =>
                {
                    function.operand(maker, 0)
                }
                _ => break,
            };
            has_moved = true;
        }
        (has_moved && !path.is_empty())
            .then(|| self.function.build_indexed(self.op, op::CompositeExtract, &[source], &path, self.ty))
    }

    /// A struct, an array or a matrix that is put together again from its own parts.
    pub(super) fn construct(&mut self, parts: &[Value]) -> Option<Value> {
        let function = &*self.function;
        let origin = |(index, &part): (u32, &Value)| {
            let (extract, _) = function.definition(part).filter(|&(_, kind)| kind == op::CompositeExtract)?;
            let mut path = literals(function, extract)?;
            (path.pop() == Some(index)).then(|| (function.operand(extract, 0), path))
        };
        let mut origins = (0..).zip(parts).map(origin);
        let (whole, path) = origins.next()??;
        let ty = path
            .iter()
            .try_fold(function.type_of(whole), |ty, &index| function.context.element_type(ty, index as usize));
        let is_same =
            ty == Some(self.ty) && origins.all(|other| other.is_some_and(|other| other.0 == whole && other.1 == path));
        match () {
            _ if !is_same => None,
            _ if path.is_empty() => Some(whole),
            _ => Some(self.function.build_indexed(self.op, op::CompositeExtract, &[whole], &path, self.ty)),
        }
    }

    /// An index into a vector that has turned out to be constant.
    pub(super) fn dynamic_index(&mut self, operands: &[Value]) -> Option<Value> {
        let count = self.function.context.element_count(self.function.type_of(operands[0]))?;
        let index = [self.function.splat(*operands.last()?).filter(|&index| index < count)? as u32];
        Some(match *operands {
            [vector, scalar, _] => {
                self.function.build_indexed(self.op, op::CompositeInsert, &[scalar, vector], &index, self.ty)
            }
            _ => self.function.build_indexed(self.op, op::CompositeExtract, &operands[..1], &index, self.ty),
        })
    }
}
