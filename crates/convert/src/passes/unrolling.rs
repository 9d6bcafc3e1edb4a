//! Splitting vectors that SPIR-V lacks, in signatures and in bodies.
//!
//! Such a vector becomes *pieces*: rows of 4, 3, 2 or 1 elements along its last dimension. Each op that is split puts
//! its pieces together again, and remembers them. A later op that is split takes them as they are, and what nothing
//! needs in one piece is erased in the end.

use crate::row_major;
use spirula_ir::builtin::shaped::Sizes;
use spirula_ir::vector::attributes::{KIND, OFFSETS, PERMUTATION, SIZES, STATIC_POSITION, STRIDES};
use spirula_ir::{
    Attr, Body, Context, Dialect, Enumeration, Map, NamedAttr, NewOp, Op, OpView, Type, Value, arith, func, limits,
    names, vector,
};
use spirula_passes::{Outcome, Pass, Target};
use spirula_rewrite::source_folds::combiner;
use spirula_rewrite::{Config, Editor, greedily};

#[derive(Clone, Copy)]
pub struct Unrolling {
    pub signatures: bool,
    pub bodies: bool,
}

impl Pass for Unrolling {
    fn run(&self, target: &mut Target) -> Outcome {
        if !self.signatures && !self.bodies {
            return Ok(());
        }
        let (context, signature) = (target.context, target.attr(names::FUNCTION_TYPE).and_then(Attr::as_type));
        let splits_signature = self.signatures && target.kind == func::Func && target.body.entry().is_some();
        let mut splitter = Splitter {
            context,
            editor: Editor::new(target.around, target.body),
            pieces: Map::default(),
            splits_returns: splits_signature,
        };
        let signature = signature.filter(|_| splits_signature).map(|signature| splitter.split_signature(signature));
        for op in splitter.editor.body.walk(Body::ROOT).collect::<Vec<_>>() {
            splitter.split(op, self.bodies);
        }
        if let Some(signature) = signature.filter(|&new| target.attr(names::FUNCTION_TYPE) != Some(Attr::of_type(new)))
        {
            target.set_attr(names::FUNCTION_TYPE, Attr::of_type(signature));
            target.attrs.retain(|entry| entry.name != names::ARG_ATTRS && entry.name != names::RES_ATTRS);
        }
        greedily(target.around, target.body, Config::PATTERNS, &|_, _| false);
        target.for_each_child(|_| true, |child| spirula_ir::grow_stack(|| self.run(child)))
    }
}

/// How a vector type divides.
struct Division {
    sizes: Sizes,
    piece: Type,
    length: usize,
    count: usize,
}

impl Division {
    fn of(context: &Context, ty: Type) -> Option<Self> {
        let sizes = context.vector_sizes(ty)?;
        let (last, total) = (*sizes.last()?, context.element_count(ty).filter(|&total| total <= limits::VECTOR_LANES)?);
        let length = [4, 3, 2, 1].into_iter().find(|length| last % length == 0)? as usize;
        Some(Self {
            sizes,
            piece: context.vector_type(context.scalar_of(ty), length as u32),
            length,
            count: total as usize / length,
        })
    }

    fn of_foreign(context: &Context, ty: Type) -> Option<Self> {
        Self::of(context, ty).filter(|division| division.piece != ty)
    }

    /// A signature keeps a vector that has but one piece.
    fn in_signature(context: &Context, ty: Type) -> Option<Self> {
        Self::of(context, ty).filter(|division| division.count > 1)
    }
}

struct Splitter<'a> {
    context: &'a Context,
    editor: Editor<'a>,
    pieces: Map<Value, Vec<Value>>,
    splits_returns: bool,
}

impl Splitter<'_> {
    fn numbers(&self, name: spirula_ir::Str, numbers: impl IntoIterator<Item = i64>) -> NamedAttr {
        let items: Vec<_> = numbers.into_iter().map(|number| self.context.scalar(Type::I64, number as u64)).collect();
        NamedAttr::new(name, self.context.array(&items))
    }

    fn extract(&mut self, at: Op, source: Value, position: &[i64], ty: Type) -> Value {
        let position = NamedAttr::new(STATIC_POSITION, self.context.integer_array(Type::I64, position.iter().copied()));
        self.editor.build_with(at, vector::Extract, &[source], &[position], ty)
    }

    fn piece(&mut self, at: Op, whole: Value, division: &Division, index: usize) -> Value {
        if let Some(known) = self.pieces.get(&whole) {
            return known[index];
        } else if self.editor.body.type_of(whole) == division.piece {
            return whole;
        }
        let (rank, element) = (division.sizes.len(), self.context.scalar_of(division.piece));
        let sizes: Sizes = std::iter::repeat_n(1, rank - 1).chain([division.length as i64]).collect();
        let offsets = self.numbers(OFFSETS, row_major::position(&division.sizes, index * division.length));
        let attrs = [offsets, self.numbers(SIZES, sizes.iter().copied()), self.numbers(STRIDES, vec![1; rank])];
        let slice = self.editor.build_with(
            at,
            vector::ExtractStridedSlice,
            &[whole],
            &attrs,
            self.context.vector_with_sizes(element, &sizes),
        );
        if rank == 1 { slice } else { self.extract(at, slice, &vec![0; rank - 1], division.piece) }
    }

    fn element(&mut self, at: Op, whole: Value, division: &Division, flat: usize) -> Value {
        let piece = self.piece(at, whole, division, flat / division.length);
        self.extract(at, piece, &[(flat % division.length) as i64], self.context.scalar_of(division.piece))
    }

    fn join(&mut self, at: Op, pieces: Vec<Value>, ty: Type) -> Value {
        let Some(division) = Division::of_foreign(self.context, ty) else { return pieces[0] };
        if let [only] = pieces[..] {
            let whole = self.editor.build(at, vector::Broadcast, &[only], ty);
            self.pieces.insert(whole, pieces);
            return whole;
        }
        let zeros = NamedAttr::new(names::VALUE, self.context.dense_from_bits(ty, [0]));
        let mut whole = self.editor.build_with(at, arith::Constant, &[], &[zeros], ty);
        for (index, &piece) in pieces.iter().enumerate() {
            let attrs = [
                self.numbers(OFFSETS, row_major::position(&division.sizes, index * division.length)),
                self.numbers(STRIDES, [1]),
            ];
            whole = self.editor.build_with(at, vector::InsertStridedSlice, &[piece, whole], &attrs, ty);
        }
        self.pieces.insert(whole, pieces);
        whole
    }

    fn split_signature(&mut self, signature: Type) -> Type {
        let (context, body) = (self.context, &*self.editor.body);
        let (Some((inputs, results)), Some(entry), Some(start)) =
            (context.signature(signature), body.entry(), body.top_ops().next())
        else {
            return signature;
        };
        let parts = |&ty: &Type| Division::in_signature(context, ty).map_or(vec![ty], |it| vec![it.piece; it.count]);
        let mut arguments = Vec::new();
        for (argument, ty) in body.arguments(entry).to_vec().into_iter().zip(inputs) {
            if Division::in_signature(context, *ty).is_none() {
                arguments.push(argument);
                continue;
            }
            let pieces: Vec<_> = parts(ty).into_iter().map(|piece| self.editor.body.placeholder(piece)).collect();
            arguments.extend(&pieces);
            let whole = self.join(start, pieces, *ty);
            self.editor.replace_uses(argument, whole);
        }
        self.editor.body.set_arguments(entry, &arguments);
        let [inputs, results] = [inputs, results].map(|types| types.iter().flat_map(parts).collect::<Vec<_>>());
        context.function_type(&inputs, &results)
    }

    fn split(&mut self, op: Op, splits_arithmetic: bool) {
        let (context, view) = (self.context, OpView::new(self.context, self.editor.body, op));
        let (kind, ty, operands) = (view.kind, view.result, view.operands.to_vec());
        if kind == func::Return && self.splits_returns {
            let mut split = Vec::new();
            for operand in operands {
                if !splits_arithmetic {
                    // MLIR then leaves the pieces to be joined and taken apart again.
                    self.pieces.remove(&operand);
                }
                match Division::in_signature(context, self.editor.body.type_of(operand)) {
                    Some(division) => {
                        split.extend((0..division.count).map(|index| self.piece(op, operand, &division, index)))
                    }
                    None => split.push(operand),
                }
            }
            return self.editor.set_operands(op, &split);
        }
        let is_elementwise =
            matches!(kind.dialect(), Dialect::Arith | Dialect::Math) || matches!(kind, vector::Fma | vector::Broadcast);
        let new = match kind {
            vector::Extract if splits_arithmetic || context.scalar_of(ty) == ty => {
                self.split_extract(op, &operands, ty)
            }
            _ if !splits_arithmetic || operands.is_empty() || view.body.results(op).len() != 1 => None,
            vector::ExtractStridedSlice => self.split_slice(op, operands[0], ty),
            vector::Reduction => self.split_reduction(op, &operands, ty),
            vector::Transpose => self.split_transpose(op, operands[0], ty),
            _ if is_elementwise => self.split_elementwise(op, &operands, ty),
            _ => None,
        };
        new.into_iter().for_each(|new| self.editor.replace(op, new));
    }

    /// An op like this one, on other operands.
    fn repeat(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        let (kind, attrs) = (self.editor.body.kind(op), self.editor.body.attrs(op).to_vec());
        let new = self.editor.insert(op, NewOp::new(kind).operands(operands).attrs(&attrs).results(&[ty]));
        self.editor.body.result(new).expect("it was given a result")
    }

    fn split_elementwise(&mut self, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
        let division = Division::of_foreign(self.context, ty)?;
        let divisions: Vec<_> =
            operands.iter().map(|&operand| Division::of(self.context, self.editor.body.type_of(operand))).collect();
        let is_alike = |&operand: &Value| {
            self.context.vector_sizes(self.editor.body.type_of(operand)).is_none_or(|sizes| sizes == division.sizes)
        };
        operands.iter().all(is_alike).then_some(())?;
        let piece_at = |index: usize| {
            let part = |(&operand, own): (&Value, &Option<Division>)| {
                own.as_ref().map_or(operand, |own| self.piece(op, operand, own, index))
            };
            let parts: Vec<_> = operands.iter().zip(&divisions).map(part).collect();
            self.repeat(op, &parts, division.piece)
        };
        let pieces = (0..division.count).map(piece_at).collect();
        Some(self.join(op, pieces, ty))
    }

    fn split_extract(&mut self, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
        let (source, position) =
            (operands[0], OpView::new(self.context, self.editor.body, op).integers(STATIC_POSITION));
        let is_known = self.pieces.contains_key(&source) && position.iter().all(|&index| index >= 0);
        let division = Division::of(self.context, self.editor.body.type_of(source)).filter(|_| is_known)?;
        let first = row_major::flat(&division.sizes, position.iter().copied());
        if position.len() == division.sizes.len() {
            return (self.context.scalar_of(ty) == ty).then(|| self.element(op, source, &division, first));
        }
        let pieces = self.pieces[&source][first / division.length..][..Division::of(self.context, ty)?.count].to_vec();
        Some(self.join(op, pieces, ty))
    }

    /// A slice that is exactly one piece.
    fn split_slice(&self, op: Op, source: Value, ty: Type) -> Option<Value> {
        let division = Division::of(self.context, self.editor.body.type_of(source)).filter(|it| it.piece == ty)?;
        let offsets = OpView::new(self.context, self.editor.body, op).items(OFFSETS);
        let first =
            row_major::flat(&division.sizes, offsets.iter().filter_map(|&offset| self.context.int_value(offset)));
        first.is_multiple_of(division.length).then(|| Some(self.pieces.get(&source)?[first / division.length]))?
    }

    fn split_reduction(&mut self, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
        let division = Division::of_foreign(self.context, self.editor.body.type_of(operands[0]))?;
        let name = OpView::new(self.context, self.editor.body, op).case_name(KIND, Enumeration::Combining);
        let (combiner, mut total) = (combiner(self.context, name, ty)?, operands.get(1).copied());
        for index in 0..division.count {
            let piece = self.piece(op, operands[0], &division, index);
            let part =
                if division.length == 1 { self.extract(op, piece, &[0], ty) } else { self.repeat(op, &[piece], ty) };
            total = Some(total.map_or(part, |total| self.editor.build(op, combiner, &[total, part], ty)));
        }
        total
    }

    fn split_transpose(&mut self, op: Op, source: Value, ty: Type) -> Option<Value> {
        let (from, to) =
            (Division::of(self.context, self.editor.body.type_of(source))?, Division::of_foreign(self.context, ty)?);
        let permutation = OpView::new(self.context, self.editor.body, op).integers(PERMUTATION);
        let piece_at = |index: usize| {
            let element_at = |flat: usize| {
                let mut position = from.sizes.clone();
                permutation
                    .iter()
                    .zip(row_major::position(&to.sizes, flat))
                    .for_each(|(&dimension, index)| position[dimension as usize] = index);
                self.element(op, source, &from, row_major::flat(&from.sizes, position))
            };
            let elements: Vec<_> = (index * to.length..(index + 1) * to.length).map(element_at).collect();
            self.editor.build(op, vector::FromElements, &elements, to.piece)
        };
        let pieces = (0..to.count).map(piece_at).collect();
        Some(self.join(op, pieces, ty))
    }
}
