//! The order in which ops are converted, and what happens when a pattern fails.

use super::casts;
use super::rewriter::{Point, Refusal, Rewriter, Rewritten, refuse};
use smallvec::SmallVec;
use spirula_ir::{Block, Body, Context, Op, SideTable, Type, Value, grow_stack};

/// How many patterns may run inside each other. A chain that long is a circle.
const NESTED_PATTERNS: usize = 32;

/// What a conversion thinks of an op.
pub enum Standing {
    /// It may stay as it is.
    Legal,
    /// It is converted if a pattern takes it, and stays if not. A pattern may not leave such an op behind.
    Optional,
    /// It must be converted.
    Illegal,
}

/// The types and the patterns of one conversion.
pub trait Conversion: Sized {
    /// What values of a type become.
    fn convert_type(&mut self, context: &Context, ty: Type) -> Rewritten<Type>;

    /// A refusal says why an op that a pattern has built cannot stay. It counts as [`Standing::Illegal`].
    fn standing(rewriter: &mut Rewriter<'_, Self>, op: Op) -> Rewritten<Standing>;

    /// Builds what an op becomes, and replaces or erases the op. To try several patterns, wrap each in
    /// [`Rewriter::attempt`].
    fn rewrite(rewriter: &mut Rewriter<'_, Self>, op: Op) -> Rewritten;

    /// Builds ops that give a converted value its old type again, for a user that was not converted. `None` leaves it
    /// to a cast.
    fn convert_back(_rewriter: &mut Rewriter<'_, Self>, _value: Value, _ty: Type) -> Option<Value> {
        None
    }
}

/// An op that had to be converted and was not. The body is then half converted, and of no further use.
#[derive(Debug)]
pub struct Failure {
    pub op: Op,
    pub refusal: Refusal,
}

impl<C: Conversion> Rewriter<'_, C> {
    #[inline]
    pub fn convert_type(&mut self, ty: Type) -> Rewritten<Type> {
        self.conversion.convert_type(self.context, ty)
    }

    /// The converted type of an op's first result.
    #[inline]
    pub fn result_type(&mut self, op: Op) -> Rewritten<Type> {
        self.convert_type(self.body.result_type(op).unwrap_or(Type::NONE))
    }

    /// What a value of the input has become, with its converted type.
    #[inline]
    pub fn converted(&mut self, value: Value) -> Rewritten<Value> {
        let ty = self.convert_type(self.type_of(value))?;
        Ok(self.value_as(value, ty))
    }

    /// The converted operands of an op: its own, then the arguments of its successors.
    #[inline]
    pub fn operands(&mut self, op: Op) -> Rewritten<SmallVec<[Value; 4]>> {
        (0..self.body.operands(op).len()).map(|index| self.converted(self.body.operands(op)[index])).collect()
    }

    /// The same, for an op that is known to have `COUNT`.
    #[inline]
    pub fn operand_array<const COUNT: usize>(&mut self, op: Op) -> Rewritten<[Value; COUNT]> {
        self.operands(op)?[..].try_into().or_else(|_| refuse("it has the wrong number of operands", &[]))
    }

    /// Gives a block's arguments their converted types. This cannot be undone.
    pub fn convert_arguments(&mut self, block: Block) -> Rewritten {
        let convert =
            |index| self.conversion.convert_type(self.context, self.body.type_of(self.body.arguments(block)[index]));
        let types: SmallVec<[Type; 8]> =
            (0..self.body.arguments(block).len()).map(convert).collect::<Rewritten<_>>()?;
        self.set_argument_types(block, &types);
        Ok(())
    }

    /// Runs a pattern, and converts the ops that it builds. If either fails, the body is as it was before, unless the
    /// pattern has [committed](Self::commit).
    #[inline]
    pub fn attempt(&mut self, pattern: impl FnOnce(&mut Self) -> Rewritten) -> Rewritten {
        let (mark, point, origin) = (self.mark(), self.point, self.origin);
        let outcome = pattern(self).and_then(|()| {
            (mark.ops..self.body.op_count()).map(Op::from_index).try_for_each(|built| self.settle(built))
        });
        if outcome.is_err() && self.can_undo(mark) {
            self.undo(mark);
        }
        (self.point, self.origin) = (point, origin);
        outcome
    }

    /// Makes sure that an op which a pattern has built is legal, or is replaced by ops that are.
    #[inline]
    fn settle(&mut self, op: Op) -> Rewritten {
        if self.body.block_of(op).is_none() || self.is_settled.replace(op, true) {
            return Ok(());
        }
        match C::standing(self, op)? {
            Standing::Legal => Ok(()),
            _ => grow_stack(|| self.rewrite(op)).or_else(|refusal| match refusal {
                Refusal::NoPattern => refuse(format!("it would take a '{}'", self.body.kind(op).name()), &[]),
                reason => Err(reason),
            }),
        }
    }

    fn rewrite(&mut self, op: Op) -> Rewritten {
        if self.depth >= NESTED_PATTERNS {
            return refuse("its patterns lead in a circle", &[]);
        }
        (self.point, self.origin, self.depth) = (Point::Before(op), self.body.origin(op), self.depth + 1);
        let outcome = self.attempt(|this| C::rewrite(this, op));
        self.depth -= 1;
        outcome
    }

    fn detach_erased(&mut self) {
        while let Some(op) = self.erased.pop() {
            self.body.regions(op).iter().for_each(|&region| {
                self.erased.extend(self.body.blocks(region).iter().flat_map(|&block| self.body.ops(block)));
            });
            self.is_settled[op] = true;
            self.body.detach(op);
        }
    }

    /// Converts the body, and gives the conversion back with whatever its patterns have gathered.
    pub fn run(mut self) -> Result<C, Failure> {
        let ops: Vec<Op> = self.body.walk(Body::ROOT).collect();
        for op in ops {
            if self.is_settled[op] {
                continue;
            }
            let (standing, mark) = (C::standing(&mut self, op), self.mark());
            if matches!(standing, Ok(Standing::Legal)) {
                continue;
            }
            match (self.rewrite(op), standing) {
                (Ok(()), _) => self.detach_erased(),
                (Err(_), Ok(Standing::Optional)) if self.can_undo(mark) => {}
                (Err(Refusal::NoPattern), Err(refusal)) | (Err(refusal), _) => return Err(Failure { op, refusal }),
            }
        }
        self.detach_erased();
        self.hand_over()?;
        Ok(self.conversion)
    }

    /// Gives the ops that are left the values that replace their operands.
    fn hand_over(&mut self) -> Result<(), Failure> {
        let mut is_used = SideTable::sized(self.body.value_count(), false);
        for op in self.body.walk(Body::ROOT) {
            for &operand in self.body.operands(op) {
                is_used[operand] = true;
                if self.body.defining_block(self.latest(operand)).is_none() {
                    return refuse("it uses a value whose definition has no counterpart", &[])
                        .map_err(|refusal| Failure { op, refusal });
                }
            }
        }
        let (first_cast_back, mut heirs) = (self.casts.len(), SideTable::new(None));
        for old in std::mem::take(&mut self.replaced).into_iter().filter(|&old| is_used[old]) {
            heirs[old] = Some(self.value_as(old, self.type_of(old)));
        }
        self.body.map_operands(|operand| heirs[operand].unwrap_or(operand));
        if self.casts.is_empty() {
            return Ok(());
        }
        let made = std::mem::take(&mut self.casts);
        casts::reconcile_casts(self.body, &made);

        let mut heirs = SideTable::new(None);
        for &cast in &made[first_cast_back..] {
            let Some(result) = self.body.result(cast).filter(|_| self.body.block_of(cast).is_some()) else { continue };
            (self.point, self.origin) = (Point::Before(cast), self.body.origin(cast));
            heirs[result] = C::convert_back(self, self.body.operands(cast)[0], self.type_of(result));
            if heirs[result].is_some() {
                self.body.detach(cast);
            }
        }
        self.body.map_operands(|operand| heirs[operand].unwrap_or(operand));
        Ok(())
    }
}
