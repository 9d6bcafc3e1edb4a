//! What MLIR 24 checks of a `spirv.Tosa` op: the form of each setting, the element type and the rank of each tensor,
//! and how their sizes relate.
//!
//! These rules also hold where sizes are not known, and they look at no operand's value. The `graph` crate has all of
//! TOSA's rules, which a graph must pass before it is compiled or run.

use super::settings::{self, Setting};
use crate::builtin::shaped::may_be_equal;
use crate::rules::{Checked, broken, fail, require};
use crate::type_class::class;
use crate::{AttrKind, Container, Enumeration, OpView, Str, Type, TypeClass, TypeKind, names};
use smallvec::SmallVec;
use std::ops::RangeInclusive;

const REAL: TypeClass = class!(F16 | F32 | BF16);
const NARROW: TypeClass = class!(I8 | I16 | SIGNED);
const WHOLE: TypeClass = NARROW.union(TypeClass::I32);
const WIDE: TypeClass = REAL.union(TypeClass::I32);
const NUMBER: TypeClass = REAL.union(WHOLE);
const ACTIVATION: TypeClass = NARROW.union(REAL).union(TypeClass::F8);
const DATA: TypeClass = NUMBER.union(class!(F8 | BOOL));
const SUM: TypeClass = WIDE.union(class!(I64 | SIGNED));
const ANY_RANK: RangeInclusive<usize> = 1..=6;

type Numbers = SmallVec<[i64; 6]>;

#[derive(Clone, Copy)]
struct Tensor<'a> {
    name: &'static str,
    ty: Type,
    element: Type,
    /// The class of the element, without `SCALAR`.
    class: TypeClass,
    sizes: &'a [i64],
}

impl<'a> Tensor<'a> {
    fn new(op: &OpView<'a>, name: &'static str, ty: Type) -> Checked<Self> {
        match op.context[ty] {
            TypeKind::Shaped { container: Container::ArmTensor, element, shape: Some(ref sizes), .. } => {
                Ok(Self { name, ty, element, class: op.context.class_of(element) - TypeClass::SCALAR, sizes })
            }
            _ => Err(broken(name, "must be a tensor of known rank, not {}", &[ty])),
        }
    }

    fn rank(self) -> usize {
        self.sizes.len()
    }

    fn require(self, holds: bool, message: &'static str) -> Checked {
        if holds { Ok(()) } else { Err(broken(self.name, message, &[self.ty])) }
    }

    fn is(self, elements: TypeClass, ranks: RangeInclusive<usize>) -> Checked {
        self.require(elements.contains(self.class), "cannot have the element type of {}")?;
        self.require(ranks.contains(&self.rank()), "cannot have the rank of {}")
    }

    fn is_list(self, elements: TypeClass, length: usize) -> Checked {
        self.is(elements, 1..=1)?;
        let message = || format!("must have {length} elements, unlike {{}}");
        if self.sizes == [length as i64] { Ok(()) } else { Err(broken(self.name, message(), &[self.ty])) }
    }

    fn has_element_of(self, other: Self) -> Checked {
        require(self.element == other.element, "{} and {} must have the same element type", &[self.ty, other.ty])
    }

    fn has_rank_of(self, other: Self) -> Checked {
        require(self.rank() == other.rank(), "{} and {} must have the same rank", &[self.ty, other.ty])
    }

    fn has_shape_of(self, other: Self) -> Checked {
        require(self.sizes == other.sizes, "{} and {} must have the same shape", &[self.ty, other.ty])
    }

    /// Each size must be the one given, unless either is not known.
    fn has_sizes(self, wanted: &[i64]) -> Checked {
        let fits = self.rank() == wanted.len() && self.sizes.iter().zip(wanted).all(|(&a, &b)| may_be_equal(a, b));
        self.require(fits, "is {}, whose sizes do not follow from the other operands")
    }

    /// One element of the same type as another tensor's, such as a zero point.
    fn is_element_of(self, other: Self) -> Checked {
        self.is_list(TypeClass::all(), 1)?;
        self.has_element_of(other)
    }

    /// Requires an element type that a table pairs with that of `source`. A source that it does not list allows any.
    fn follows(self, source: Self, table: &[(TypeClass, TypeClass)]) -> Checked {
        let allowed = table.iter().find(|row| row.0.contains(source.class)).map(|row| row.1);
        let fits = allowed.is_none_or(|allowed| allowed.contains(self.class));
        require(fits, "the element type of {} does not go with that of {}", &[self.ty, source.ty])
    }
}

/// The pairs of a table for [`Tensor::follows`].
macro_rules! pairs {
    ($($($source:ident)|+ => $($allowed:ident)|+),* $(,)?) => { &[$((class!($($source)|+), class!($($allowed)|+))),*] };
}

struct Call<'a> {
    op: &'a OpView<'a>,
    inputs: SmallVec<[Tensor<'a>; 5]>,
}

pub fn check(op: &OpView<'_>) -> Checked {
    let mut names = settings::operand_names(op.kind).skip(settings::of(op.kind).count());
    require(names.clone().all(|name| op.attr(name).is_none()), "a tensor is given as an attribute", &[])?;
    require(op.attr(names::SYM_NAME).or(op.attr(names::RESULT_TYPE)).is_none(), "it cannot be a symbol", &[])?;
    settings::of(op.kind).try_for_each(|(name, setting)| check_setting(op, name, setting))?;
    let (operator, count) = (op.kind.name().trim_start_matches("spirv.Tosa."), op.operands.len());
    if count != names.clone().count() && (operator != "Concat" || count == 0) {
        return fail(format!("it takes {} tensors, but has {count}", names.count()));
    }
    let mut name = "";
    let tensor = |ty| {
        name = names.next().and_then(Str::well_known).unwrap_or(name);
        Tensor::new(op, name, ty)
    };
    let call = Call { op, inputs: op.operand_types().map(tensor).collect::<Checked<_>>()? };
    match operator {
        "FFT2D" | "RFFT2D" => call.fourier(),
        _ => call.operator(operator, Tensor::new(op, "result", op.result)?),
    }
}

fn check_setting(op: &OpView<'_>, name: Str, setting: Setting) -> Checked {
    let (context, subject) = (op.context, name.well_known().unwrap_or_default());
    let value = op.attr(name).ok_or_else(|| broken(subject, "is a required attribute", &[]))?;
    let (fits, wanted) = match setting {
        Setting::Axis => (value.as_i32().is_some_and(|axis| axis <= 5), "an i32 from 0 to 5".into()),
        Setting::Flag => (value.as_bool().is_some(), "true or false".into()),
        Setting::Bound => {
            (matches!(context.attr(value), AttrKind::Int { .. } | AttrKind::Float { .. }), "a number".into())
        }
        Setting::Mode(mode) => {
            let is_case = value.as_i32().is_some_and(|number| !mode.def().name_of(number).is_empty());
            (is_case, format!("a #spirv.{} attribute", mode.def().mnemonic))
        }
        Setting::List(least) => {
            let fits = matches!(context.attr(value), AttrKind::Dense { ty, data }
                if Tensor::new(op, subject, ty).is_ok_and(|list| list.element == Type::I32 && matches!(list.sizes, [1..=6]))
                    && context.dense_bits(ty, data).all(|bits| bits as i32 >= least));
            (
                fits,
                format!("a list of up to six i32{}", if least < 0 { "".into() } else { format!(" from {least} up") }),
            )
        }
    };
    if fits { Ok(()) } else { Err(broken(subject, format!("must be {wanted}"), &[])) }
}

/// How many steps a window takes after its first place, if the last one ends at the edge.
fn window_places(size: i64, padding: i64, window: i64, dilation: i64, stride: i64) -> Checked<i64> {
    if size == Type::DYNAMIC || window == Type::DYNAMIC {
        return Ok(Type::DYNAMIC);
    }
    let travel = i128::from(size) - 1 + i128::from(padding) - i128::from(window - 1) * i128::from(dilation);
    require(travel >= 0 && travel % i128::from(stride) == 0, "the strides do not take the window to the edge", &[])?;
    Ok((travel / i128::from(stride) + 1).try_into().unwrap_or(i64::MAX))
}

impl<'a> Call<'a> {
    fn setting(&self, name: &str) -> Option<crate::Attr> {
        self.op.attr(names::find(name.as_bytes())?)
    }

    fn flag(&self, name: &str) -> bool {
        self.setting(name).and_then(|flag| flag.as_bool()) == Some(true)
    }

    fn list(&self, name: &'static str, length: usize) -> Checked<Numbers> {
        let context = self.op.context;
        match self.setting(name).map(|list| context.attr(list)) {
            Some(AttrKind::Dense { ty, data }) if context.element_count(ty) == Some(length as u64) => {
                Ok(context.dense_bits(ty, data).cycle().take(length).map(|bits| i64::from(bits as i32)).collect())
            }
            _ => Err(broken(name, format!("must have {length} numbers"), &[])),
        }
    }

    fn axis(&self, tensor: Tensor<'_>) -> Checked<usize> {
        let axis = self.setting("axis").and_then(|axis| axis.as_i32()).unwrap_or(0) as usize;
        require(axis < tensor.rank(), "the axis must be less than the rank of {}", &[tensor.ty]).map(|()| axis)
    }

    fn require_accumulator(&self, allowed: &[&str]) -> Checked {
        let number = self.setting("acc_type").and_then(|number| number.as_i32()).unwrap_or(0);
        let fits = allowed.is_empty() || allowed.contains(&Enumeration::TosaAccumulator.def().name_of(number));
        if fits { Ok(()) } else { fail(format!("with this input, 'acc_type' must be {}", allowed.join(" or "))) }
    }

    /// `for_16_bits` is the type that sums of `i16` are kept in.
    fn check_accumulator(&self, for_16_bits: &str) -> Checked {
        self.require_accumulator(match self.inputs[0].class {
            TypeClass::I8 => &["INT32"],
            TypeClass::I16 => std::slice::from_ref(&for_16_bits),
            TypeClass::F16 => &["FP16", "FP32"],
            TypeClass::F32 | TypeClass::BF16 => &["FP32"],
            TypeClass::F8 => &["FP16"],
            _ => &[],
        })
    }

    fn operator(&self, operator: &str, output: Tensor<'a>) -> Checked {
        let (inputs, input) = (&self.inputs[..], self.inputs[0]);
        let keeps_elements = |elements, ranks: RangeInclusive<usize>| {
            input.is(elements, ranks.clone()).and(output.is(elements, ranks)).and(output.has_element_of(input))
        };
        let unary = |elements| keeps_elements(elements, ANY_RANK).and(output.has_shape_of(input));
        let binary = |elements| keeps_elements(elements, ANY_RANK).and(self.broadcast(inputs, output));
        let reduction = |elements| keeps_elements(elements, ANY_RANK).and_then(|()| self.reduction(output));
        let per_axis = |lists: &[Tensor<'_>], each: usize| {
            keeps_elements(DATA, ANY_RANK).and(output.has_rank_of(input))?;
            lists.iter().try_for_each(|list| list.is_list(TypeClass::I32, each * input.rank()))
        };
        match operator {
            "Ceil" | "Cos" | "Erf" | "Exp" | "Floor" | "Log" | "Reciprocal" | "Rsqrt" | "Sigmoid" | "Sin" | "Tanh" => {
                unary(REAL)
            }
            "Abs" => unary(WIDE),
            "BitwiseNot" => unary(WHOLE),
            "Clz" => unary(TypeClass::I32),
            "LogicalNot" => unary(TypeClass::BOOL),
            "Negate" => unary(NUMBER).and(inputs[1].is_element_of(input)).and(inputs[2].is_element_of(input)),
            "Reverse" => unary(DATA).and(self.axis(input).map(drop)),
            "Clamp" => {
                let types = ["min_val", "max_val"].map(|name| self.op.context.type_of_attr(self.setting(name)?));
                unary(NARROW | REAL)?;
                require(types == [Some(input.element); 2], "the bounds must be of the type {}", &[input.element])
            }

            "Add" | "Maximum" | "Minimum" | "Sub" => binary(WIDE),
            "Pow" => binary(REAL),
            "IntDiv" => binary(TypeClass::I32),
            "LogicalAnd" | "LogicalOr" | "LogicalXor" => binary(TypeClass::BOOL),
            "ArithmeticRightShift" | "LogicalLeftShift" | "LogicalRightShift" => binary(WHOLE),
            "BitwiseAnd" | "BitwiseOr" | "BitwiseXor" => binary(WHOLE),
            "Equal" | "Greater" | "GreaterEqual" => {
                input.is(WIDE, ANY_RANK).and(output.is(TypeClass::BOOL, ANY_RANK)).and(self.broadcast(inputs, output))
            }
            "Mul" => {
                input.is(NUMBER, ANY_RANK).and(inputs[2].is_list(TypeClass::I8, 1))?;
                output.follows(input, pairs![I8 | I16 | I32 | SIGNED => I32, F16 => F16, F32 => F32, BF16 => BF16])?;
                self.broadcast(&inputs[..2], output)
            }
            "Select" => {
                input.is(TypeClass::BOOL, ANY_RANK).and(output.is(NUMBER | TypeClass::BOOL, ANY_RANK))?;
                inputs[1].has_element_of(output).and(inputs[2].has_element_of(output))?;
                self.broadcast_shapes(inputs, output)
            }

            "ReduceAll" | "ReduceAny" => reduction(TypeClass::BOOL),
            "ReduceMax" | "ReduceMin" => reduction(NUMBER),
            "ReduceProduct" => reduction(REAL),
            "ReduceSum" => reduction(WIDE),
            "ArgMax" => {
                input.is(ACTIVATION, ANY_RANK)?;
                let rank = (input.rank() - 1).max(1);
                output.is(TypeClass::I32, rank..=rank).and(self.axis(input).map(drop))
            }

            "Concat" => keeps_elements(DATA, ANY_RANK).and_then(|()| self.concatenation(output)),
            "Pad" => per_axis(&inputs[1..2], 2).and(inputs[2].is_element_of(input)),
            "Slice" | "Tile" => per_axis(&inputs[1..], 1),
            "Transpose" => per_axis(&[], 1).and(self.list("perms", input.rank())).and(self.same_count(output)),
            "Reshape" => {
                keeps_elements(DATA, ANY_RANK).and(inputs[1].is_list(TypeClass::I32, output.rank()))?;
                self.same_count(output)
            }
            "Gather" | "Scatter" => {
                let (indices, picked) = (inputs[1], inputs.get(2).copied().unwrap_or(output));
                keeps_elements(DATA - TypeClass::BOOL, 3..=3).and(indices.is(TypeClass::I32, 2..=2))?;
                require(inputs.len() == 2 || output.ty == input.ty, "the result must be a {}", &[input.ty])?;
                picked.has_element_of(input).and(indices.has_sizes(&[input.sizes[0], Type::DYNAMIC]))?;
                picked.has_sizes(&[input.sizes[0], Type::DYNAMIC, input.sizes[2]])?;
                picked.has_sizes(&[indices.sizes[0], indices.sizes[1], Type::DYNAMIC])
            }

            "AvgPool2D" | "MaxPool2D" => keeps_elements(ACTIVATION, 4..=4).and_then(|()| self.pooling(output)),
            "Conv2D" | "Conv3D" | "DepthwiseConv2D" | "TransposeConv2D" => self.convolution(operator, output),
            "MatMul" => self.product(output),
            "Resize" => self.resize(output),
            "Table" => self.table(output),
            "Cast" => self.cast(output),
            "Rescale" => self.rescale(output),
            _ => fail("MLIR 24 does not have it"),
        }
    }

    fn broadcast(&self, inputs: &[Tensor<'_>], output: Tensor<'_>) -> Checked {
        inputs[1].has_element_of(inputs[0]).and(self.broadcast_shapes(inputs, output))
    }

    fn broadcast_shapes(&self, inputs: &[Tensor<'_>], output: Tensor<'_>) -> Checked {
        inputs.iter().try_for_each(|input| input.has_rank_of(output))?;
        let fits = |(axis, &size): (usize, &i64)| {
            let sizes = || inputs.iter().map(|input| input.sizes[axis]);
            sizes().chain([size]).any(|size| size == Type::DYNAMIC)
                || sizes().all(|own| own == size || own == 1) && sizes().max() == Some(size)
        };
        require(output.sizes.iter().enumerate().all(fits), "the operands do not broadcast to {}", &[output.ty])
    }

    fn reduction(&self, output: Tensor<'_>) -> Checked {
        let mut sizes = Numbers::from(self.inputs[0].sizes);
        sizes[self.axis(self.inputs[0])?] = 1;
        output.has_sizes(&sizes)
    }

    fn concatenation(&self, output: Tensor<'_>) -> Checked {
        let (axis, mut sizes, mut total) = (self.axis(output)?, Numbers::from(output.sizes), 0);
        sizes[axis] = Type::DYNAMIC;
        for input in &self.inputs {
            input.has_element_of(output).and(input.has_sizes(&sizes))?;
            total = crate::builtin::shaped::dynamic_sum(total, input.sizes[axis]);
        }
        sizes[axis] = total;
        output.has_sizes(&sizes)
    }

    fn same_count(&self, output: Tensor<'_>) -> Checked {
        let types = [self.inputs[0].ty, output.ty];
        let [from, to] = types.map(|ty| self.op.context.element_count(ty));
        require(from.zip(to).is_none_or(|(from, to)| from == to), "{} and {} must have as many elements", &types)
    }

    fn pooling(&self, output: Tensor<'_>) -> Checked {
        let (kernel, stride, pad) = (self.list("kernel", 2)?, self.list("stride", 2)?, self.list("pad", 4)?);
        let (input, mut sizes) = (self.inputs[0], Numbers::from(self.inputs[0].sizes));
        if let [_, zero_points @ ..] = &self.inputs[..]
            && !zero_points.is_empty()
        {
            zero_points.iter().try_for_each(|zero| zero.is_element_of(input)).and(self.check_accumulator("INT32"))?;
        }
        require((0..4).all(|side| pad[side] < kernel[side / 2]), "the padding must be less than the kernel", &[])?;
        for axis in 0..2 {
            let padding = pad[2 * axis] + pad[2 * axis + 1];
            sizes[axis + 1] = window_places(sizes[axis + 1], padding, kernel[axis], 1, stride[axis])?;
        }
        output.has_sizes(&sizes)
    }

    fn convolution(&self, operator: &str, output: Tensor<'_>) -> Checked {
        let (input, weight, bias) = (self.inputs[0], self.inputs[1], self.inputs[2]);
        let (axes, is_transposed) = (if operator == "Conv3D" { 3 } else { 2 }, operator == "TransposeConv2D");
        let rank = || axes + 2..=axes + 2;
        input.is(ACTIVATION, rank()).and(weight.is(REAL | class!(I8 | F8), rank())).and(output.is(SUM, rank()))?;
        bias.is(SUM, 1..=1).and(bias.has_element_of(output))?;
        self.inputs[3].is_element_of(input).and(self.inputs[4].is_element_of(weight))?;
        output.follows(input, pairs![I8 => I32, I16 => I64, F16 | F8 => F16, F32 => F32, BF16 => BF16])?;
        match input.class.intersects(TypeClass::UNSIGNED) {
            true => weight.follows(input, pairs![I8 | I16 => I8]),
            false => weight.has_element_of(input),
        }?;
        self.check_accumulator("INT48")?;

        let (window, channels_in, channels_out) = match *weight.sizes {
            [.., channels, multiplier] if operator == "DepthwiseConv2D" => {
                (&weight.sizes[..2], channels, crate::builtin::shaped::dynamic_product(channels, multiplier))
            }
            _ => (&weight.sizes[1..=axes], weight.sizes[axes + 1], weight.sizes[0]),
        };
        weight.require(
            may_be_equal(channels_in, input.sizes[axes + 1]),
            "is {}, and has other channels than the input",
        )?;
        if bias.sizes != [1] {
            bias.has_sizes(&[channels_out]).and(bias.has_sizes(&output.sizes[axes + 1..]))?;
        }
        let (stride, pad) =
            (self.list("stride", axes)?, self.list(if is_transposed { "out_pad" } else { "pad" }, 2 * axes)?);
        let mut sizes = Numbers::from(input.sizes);
        for axis in 0..axes {
            let (size, padding) = (sizes[axis + 1], pad[2 * axis] + pad[2 * axis + 1]);
            sizes[axis + 1] = match is_transposed {
                false => window_places(size, padding, window[axis], self.list("dilation", axes)?[axis], stride[axis])?,
                true if size == Type::DYNAMIC || window[axis] == Type::DYNAMIC => Type::DYNAMIC,
                true => (size - 1).saturating_mul(stride[axis]).saturating_add(padding).saturating_add(window[axis]),
            };
        }
        sizes[axes + 1] = channels_out;
        output.has_sizes(&sizes)
    }

    fn product(&self, output: Tensor<'_>) -> Checked {
        let (a, b) = (self.inputs[0], self.inputs[1]);
        a.is(ACTIVATION, 3..=3).and(b.has_element_of(a)).and(output.is(SUM - TypeClass::BF16, 3..=3))?;
        self.inputs[2].is_element_of(a).and(self.inputs[3].is_element_of(a))?;
        output.follows(a, pairs![I8 => I32, I16 => I64, F16 => F16 | F32, F32 | BF16 => F32, F8 => F16])?;
        b.has_sizes(&[a.sizes[0], a.sizes[2], Type::DYNAMIC])?;
        output.has_sizes(&[a.sizes[0], a.sizes[1], b.sizes[2]])?;
        output.has_sizes(&[b.sizes[0], Type::DYNAMIC, Type::DYNAMIC])
    }

    fn fourier(&self) -> Checked {
        let (op, input) = (self.op, self.inputs[0]);
        self.inputs.iter().try_for_each(|part| part.is(TypeClass::F32, 3..=3).and(part.has_shape_of(input)))?;
        let is_power = |&size: &i64| size == Type::DYNAMIC || (size as u64).is_power_of_two();
        input.require(input.sizes[1..].iter().all(is_power), "is {}, but its last two sizes must be powers of two")?;
        let mut sizes = Numbers::from(input.sizes);
        if self.inputs.len() == 1 && sizes[2] != Type::DYNAMIC {
            sizes[2] = sizes[2] / 2 + 1;
        }
        let Some(members @ [_, _]) = op.context.struct_body(op.result).map(|body| &*body.members) else {
            return Err(broken("result", "must be a struct of two tensors, not {}", &[op.result]));
        };
        members.iter().try_for_each(|member| {
            let part = Tensor::new(op, "result", member.ty)?;
            part.has_element_of(input).and(part.has_sizes(&sizes))
        })
    }

    fn resize(&self, output: Tensor<'_>) -> Checked {
        let input = self.inputs[0];
        input.is(NARROW | REAL, 4..=4).and(output.is(NUMBER | TypeClass::I64, 4..=4))?;
        self.inputs[1..].iter().zip([4, 2, 2]).try_for_each(|(list, length)| list.is_list(TypeClass::I32, length))?;
        output.follows(input, pairs![I8 => I8 | I32, I16 => I16 | I64, F16 => F16, F32 => F32, BF16 => BF16])?;
        output.has_sizes(&[input.sizes[0], Type::DYNAMIC, Type::DYNAMIC, input.sizes[3]])
    }

    fn table(&self, output: Tensor<'_>) -> Checked {
        let (input, table) = (self.inputs[0], self.inputs[1]);
        input.is(NARROW, ANY_RANK).and(output.is(class!(I8 | I32), ANY_RANK)).and(output.has_shape_of(input))?;
        table.has_element_of(input).and(output.follows(input, pairs![I8 => I8, I16 => I32]))?;
        table.is_list(NARROW, if input.class.contains(TypeClass::I8) { 256 } else { 513 })
    }

    fn cast(&self, output: Tensor<'_>) -> Checked {
        let input = self.inputs[0];
        input.is(DATA, ANY_RANK).and(output.is(DATA, ANY_RANK)).and(output.has_shape_of(input))?;
        require(input.element != output.element, "{} is cast to itself", &[input.ty])?;
        let table = pairs![
            BOOL => I8 | I16 | I32,
            I8 | I16 | I32 => BOOL | I8 | I16 | I32 | F16 | F32 | BF16,
            F16 | BF16 => I8 | I16 | I32 | F32 | F8,
            F32 => I8 | I16 | I32 | F16 | BF16 | F8,
            F8 => F16 | F32 | BF16,
        ];
        output.follows(input, table)
    }

    fn rescale(&self, output: Tensor<'_>) -> Checked {
        let [input, multiplier, shift, input_zp, output_zp] = self.inputs[..] else { return Ok(()) };
        input.is(WHOLE | TypeClass::I64, ANY_RANK).and(output.is(WHOLE, ANY_RANK)).and(output.has_shape_of(input))?;
        input_zp.is_element_of(input).and(output_zp.is_element_of(output))?;
        let width = if self.flag("scale32") { TypeClass::I32 } else { TypeClass::I16 };
        multiplier.is(width | TypeClass::SIGNED, 1..=1).and(shift.is(TypeClass::I8, 1..=1))?;
        let channels = if self.flag("per_channel") { input.sizes[input.rank() - 1] } else { 1 };
        for list in [multiplier, shift] {
            list.require(list.sizes == [channels], "is {}, but needs one number for each channel, or one for all")?;
        }
        let are_narrow = class!(I8 | I16).contains(input.class | output.class);
        let has_unsigned = self.flag("input_unsigned") || self.flag("output_unsigned");
        require(are_narrow || !has_unsigned, "only i8 and i16 can be rescaled with an unsigned side", &[])
    }
}
