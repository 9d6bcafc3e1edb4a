//! Constants, and the other things at module scope that an attribute can name.

use super::builder::Leaves;
use super::state::{Lowering, Operand};
use super::types::Shape;
use crate::Result;
use crate::lanes::Kind;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::operands::Word;
use spirula_ir::{Attr, AttrKind, Record, Type, grow_stack};
use std::rc::Rc;

impl Lowering<'_> {
    pub fn zeros(&mut self, ty: Type) -> Result<Leaves> {
        Ok(self.leaf_types(ty)?.into_iter().map(|scalar| self.build.constant(scalar, 0)).collect())
    }

    /// C compilers store undefined padding, so only a shader's undefined values are followed.
    pub fn undefined(&mut self, ty: Type) -> Result<Leaves> {
        if self.is_kernel || !self.request.checks {
            return self.zeros(ty);
        }
        let types = self.leaf_types(ty)?;
        Ok(self.build.emit(Kind::Undefined, &[], &types))
    }

    pub fn constant(&mut self, value: Attr, ty: Type) -> Result<Leaves> {
        let (types, mut leaves) = (self.leaf_types(ty)?, Leaves::new());
        self.add_constant(value, ty, &mut leaves)?;
        if leaves.len() != types.len() {
            return self.refuse("a constant that does not fit its type");
        }
        Ok(leaves.into_iter().zip(types).map(|(leaf, scalar)| leaf.cast(scalar)).collect())
    }

    fn add_constant(&mut self, value: Attr, ty: Type, leaves: &mut Leaves) -> Result<()> {
        let context = self.context;
        let items = match context.attr(value) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => {
                let types = self.leaf_types(ty)?;
                leaves.extend(types.into_iter().map(|scalar| self.build.constant(scalar, bits)));
                return Ok(());
            }
            AttrKind::Dense { ty: own, data } => {
                let types = self.leaf_types(ty)?.into_iter().zip(context.dense_bits(own, data).cycle());
                leaves.extend(types.map(|(scalar, bits)| self.build.constant(scalar, bits)));
                return Ok(());
            }
            AttrKind::Record(Record::Null | Record::Undef, _) => {
                return self.zeros(ty).map(|zeros| leaves.extend(zeros));
            }
            AttrKind::Symbol(name) => return self.symbol(name).map(|global| leaves.extend_from_slice(&global.leaves)),
            AttrKind::Record(Record::Constant, &[Some(inner), ..]) => return self.add_constant(inner, ty, leaves),
            AttrKind::Record(Record::Replicate, [Some(repeated)]) => std::slice::from_ref(repeated),
            AttrKind::Array(items) => items,
            _ => return self.refuse("a constant of this form"),
        };
        let (element, count) = match self.shape(ty)? {
            Shape::Sequence(element, Some(count)) => (Some(element), count),
            Shape::Struct => (None, self.extent(Stored::new(ty))?.members.len() as u64),
            _ => return self.refuse("a constant that does not fit its type"),
        };
        for (index, &item) in (0..count).zip(items.iter().cycle()) {
            let ty = element.map_or_else(|| self.member(ty, index).map(|member| member.0.ty), Ok)?;
            grow_stack(|| self.add_constant(item, ty, leaves))?;
        }
        Ok(())
    }

    /// An operand that is not a value of the function.
    pub fn fixed_operand(&mut self, word: Word) -> Result<Rc<Operand>> {
        let context = self.context;
        let attr = match word {
            Word::Literal(number) | Word::Enum(_, number) => Attr::i32(number),
            Word::String(text) => Attr::string(text),
            Word::Id(attr) => attr,
            Word::Value(_) => return self.refuse("an op at module scope that uses a value"),
        };
        Ok(Rc::new(match (context.attr(attr), context.type_of_attr(attr)) {
            (AttrKind::Symbol(name), _) => return self.symbol(name),
            (AttrKind::Enum(_, number), _) => Operand::new(Type::I32, smallvec::smallvec![self.build.word(number)]),
            (AttrKind::Type(_) | AttrKind::String(_), _) | (_, None) => {
                Operand { attr: Some(attr), ..Operand::new(Type::NONE, Leaves::new()) }
            }
            (_, Some(ty)) => Operand::new(ty, self.constant(attr, ty)?),
        }))
    }
}
