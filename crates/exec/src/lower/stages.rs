//! What a vertex or fragment shader needs beyond a compute shader, when two modules are compared.
//!
//! The invocations are one workgroup, and each four in a row are a quad. An input or an output becomes a buffer with a
//! record for each invocation. The [`Interface`] tells the comparison what lies where, in those and in the blocks.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Lowering};
use super::types::Shape;
use crate::Result;
use crate::lanes::*;
use spirula_analysis::globals;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{built_in, decoration, storage_class};
use spirula_ir::{Map, Op, Type, TypeKind, grow_stack, op};

/// The vertices or fragments of one run.
pub const STAGE_INVOCATIONS: u32 = 64;
/// The elements of a runtime array, and the descriptors of an array that has no length.
const ELEMENTS: u64 = 2048;
pub const DESCRIPTORS: u64 = 8;
/// The most scalars of one block that get made-up values.
const FIELDS: usize = 1 << 20;

/// What a scalar of an input or an output is called in any module, however that groups them into variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    IsDiscarded,
    BuiltIn { kind: u32, component: u32 },
    Location { location: u32, index: u32, component: u32 },
}

pub struct StageVariable {
    pub name: Option<String>,
    pub is_output: bool,
    pub stride: u32,
    pub scalars: Vec<(Slot, Field)>,
}

#[derive(Default)]
pub struct Interface {
    /// By the number in their [`Key::Stage`].
    pub stage_variables: Vec<StageVariable>,
    /// The scalars of each block, under the key of its first descriptor.
    pub blocks: Map<Key, Vec<Field>>,
    /// Where an invocation notes that it is discarded, and where it goes when it ends early.
    discarded: Option<Leaves>,
    end: Option<Label>,
    has_helpers: bool,
}

impl Lowering<'_> {
    fn interface(&mut self) -> &mut Interface {
        self.interface.as_mut().expect("only a comparison runs these stages")
    }

    fn add_stage_variable(&mut self, variable: StageVariable) -> Leaves {
        let (key, stride) = (Key::Stage(self.interface().stage_variables.len() as u32), variable.stride);
        let mut pointer = self.add_object(ObjectInfo::new(Source::Given(key, Role::Buffer), variable.name.clone()));
        self.interface().stage_variables.push(variable);
        pointer[1] = self.in_prologue(|this| {
            let index = this.build.input(Input::LocalIndex);
            this.build.with(op::IMul, index, stride)
        });
        pointer
    }

    pub fn stage_variable(&mut self, variable: Op, ty: Type, storage: u32, name: Option<String>) -> Result<Leaves> {
        let (context, module) = (self.context, self.module);
        let number = |kind| globals::decoration(context, module, variable, kind).and_then(|it| context.int_bits(it));
        let [location, index, component] = [decoration::Location, decoration::Index, decoration::Component]
            .map(|kind| number(kind).unwrap_or(0) as u32);
        let mut next = match globals::built_in(context, module, variable) {
            Some(kind) => Slot::BuiltIn { kind, component: 0 },
            None => Slot::Location { location, index, component },
        };
        let (parts, mut slots) = (self.parts(Stored::new(ty))?, Vec::new());
        self.add_slots(ty, &mut next, &mut slots)?;
        let fields = parts.iter().map(|part| Field { offset: part.offset, scalar: part.scalar.unwrap_or(I64) });
        let (scalars, stride) = (slots.into_iter().zip(fields).collect(), self.extent(Stored::new(ty))?.bytes as u32);
        Ok(self.add_stage_variable(StageVariable {
            name,
            is_output: storage == storage_class::Output,
            stride,
            scalars,
        }))
    }

    /// The slot of each scalar of a type, by Vulkan's rules for locations.
    fn add_slots(&self, ty: Type, next: &mut Slot, slots: &mut Vec<Slot>) -> Result<()> {
        let count = match (self.shape(ty)?, &self.context[ty]) {
            (_, &TypeKind::Vector { count, .. }) => count,
            (Shape::Sequence(element, count), _) => {
                return (0..count.unwrap_or(0)).try_for_each(|_| grow_stack(|| self.add_slots(element, next, slots)));
            }
            (Shape::Struct, _) => {
                for member in self.context.struct_body(ty).iter().flat_map(|body| &body.members) {
                    let number = |kind: u32| {
                        let given = member.decorations.iter().find(|given| given.kind == kind)?;
                        Some(self.context.int_bits(given.value?)? as u32)
                    };
                    let component = number(decoration::Component).unwrap_or(0);
                    *next = match (number(decoration::BuiltIn), number(decoration::Location), *next) {
                        (Some(kind), ..) => Slot::BuiltIn { kind, component: 0 },
                        (_, Some(location), _) | (_, _, Slot::Location { location, .. }) => {
                            Slot::Location { location, index: 0, component }
                        }
                        (.., other) => other,
                    };
                    grow_stack(|| self.add_slots(member.ty, next, slots))?;
                }
                return Ok(());
            }
            _ => 1,
        };
        let words = self.component(ty).map_or(2, |scalar| bits_of(scalar).div_ceil(32));
        match next {
            Slot::BuiltIn { kind, component } => {
                slots.extend((0..count).map(|at| Slot::BuiltIn { kind: *kind, component: *component + at }));
                *component += count;
            }
            Slot::Location { location, index, component } => {
                let positions = (0..count).map(|at| *component + at * words);
                slots.extend(positions.map(|at| Slot::Location {
                    location: *location + at / 4,
                    index: *index,
                    component: at % 4,
                }));
                *location += (count * words).div_ceil(4);
            }
            Slot::IsDiscarded => {}
        }
        Ok(())
    }

    /// Notes the scalars of a buffer or a block of parameters, so that each can get a value that suits it.
    pub fn describe_block(&mut self, key: Key, ty: Type) -> Result<()> {
        let mut fields = Vec::new();
        self.add_fields(Stored::new(ty), 0, &mut fields)?;
        self.interface().blocks.entry(key).or_default().extend(fields);
        Ok(())
    }

    fn add_fields(&mut self, stored: Stored, offset: u64, fields: &mut Vec<Field>) -> Result<()> {
        if fields.len() >= FIELDS || offset >= 16 * FIELDS as u64 {
            return self.refuse("a block that is too large to be made up");
        }
        match self.shape(stored.ty)? {
            Shape::Scalar(scalar) => fields.push(Field { offset: offset as u32, scalar }),
            Shape::Sequence(element, count) => {
                let (stride, inner) = (self.stride(stored, element)?, Stored { ty: element, ..stored });
                for index in 0..count.unwrap_or(ELEMENTS.min((FIELDS as u64 / stride.max(1)).max(1))) {
                    grow_stack(|| self.add_fields(inner, offset + index * stride, fields))?;
                }
            }
            Shape::Struct => {
                for index in 0..self.extent(Stored::new(stored.ty))?.members.len() {
                    let (inner, start, _) = self.member(stored.ty, index as u64)?;
                    grow_stack(|| self.add_fields(inner, offset + start, fields))?;
                }
            }
            Shape::Pointer(_) => return self.refuse("a block with a buffer's address, which cannot be made up,"),
            Shape::Handle(_) | Shape::Void => {}
        }
        Ok(())
    }

    fn discarded(&mut self) -> Leaves {
        if self.interface().discarded.is_none() {
            let scalars = vec![(Slot::IsDiscarded, Field { offset: 0, scalar: BOOL })];
            let pointer = self.add_stage_variable(StageVariable { name: None, is_output: true, stride: 4, scalars });
            self.interface().discarded = Some(pointer);
        }
        self.interface().discarded.clone().expect("it was just made")
    }

    fn discard(&mut self) {
        let (pointer, yes) = (self.discarded(), self.build.constant(BOOL, 1));
        self.store_scalar(&pointer, 0, yes);
    }

    /// Discards the active invocations, and ends them.
    pub fn kill(&mut self) {
        self.discard();
        let end = self.interface().end.unwrap_or_else(|| self.build.program.labels.push(()));
        self.interface().end = Some(end);
        self.build.emit(Kind::Leave { to: end, when: None }, &[], &[]);
    }

    /// What follows the entry point's own code.
    pub fn end_stage(&mut self) -> Result<()> {
        if let Some(end) = self.interface().end {
            self.build.emit(Kind::Leave { to: end, when: None }, &[], &[]);
            self.build.emit(Kind::Label(end), &[], &[]);
        }
        let program = &self.build.program;
        let is_outside = |object: Value| {
            let source =
                program.constant(object).map(|number| &program.objects[Object::from_index(number as usize)].source);
            !matches!(source, Some(Source::Private(_) | Source::Given(Key::Stage(_), _)))
        };
        let writes = program.code.iter().any(|instruction| {
            matches!(instruction.kind, Kind::Store(_) | Kind::Atomic(..) | Kind::Image(ImageOp::Write(_)))
                && is_outside(instruction.inputs[0])
        });
        if writes && self.interface().has_helpers {
            return self.refuse("a shader that both demotes invocations and writes to memory");
        }
        Ok(())
    }

    /// The difference within a quad along an axis: in the lane's own row or column, or else in the first.
    pub fn derivative(&mut self, value: Leaf, axis: u32, is_fine: bool) -> Leaf {
        let index = self.build.input(Input::LocalIndex);
        let first = self.build.with(op::BitwiseAnd, index, if is_fine { 2 >> axis } else { 0 });
        let second = self.build.with(op::BitwiseOr, first, 1 << axis);
        let [from, to] = [first, second].map(|lane| self.shuffle(4, &[value], lane)[0]);
        self.build.binary(op::FSub, to, from)
    }

    /// The ops that only a fragment shader has.
    pub fn fragment_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        if code == DemoteToHelperInvocation {
            self.interface().has_helpers = true;
            self.discard();
            return Ok(Leaves::new());
        }
        if code == IsHelperInvocationEXT {
            let pointer = self.discarded();
            return Ok(smallvec::smallvec![self.load_scalar(&pointer, 0, BOOL)]);
        }
        let is_fine = !matches!(code, DPdxCoarse | DPdyCoarse | FwidthCoarse);
        let of_component = |&value: &Leaf| {
            let [x, y] = [0, 1].map(|axis| self.derivative(value, axis, is_fine));
            match code {
                DPdx | DPdxFine | DPdxCoarse => x,
                DPdy | DPdyFine | DPdyCoarse => y,
                _ => {
                    let [x, y] = [x, y].map(|change| self.build.magnitude(change));
                    self.build.binary(op::FAdd, x, y)
                }
            }
        };
        Ok(call.operands.first().map_or(&[][..], |operand| &operand.leaves).iter().map(of_component).collect())
    }
}

/// Whether a built-in of these stages is computed as in a compute shader, and not made up.
pub fn is_computed(kind: u32) -> bool {
    use built_in::{SubgroupEqMask, SubgroupLocalInvocationId, SubgroupLtMask, SubgroupSize};
    matches!(kind, SubgroupSize | SubgroupLocalInvocationId | SubgroupEqMask..=SubgroupLtMask)
}
