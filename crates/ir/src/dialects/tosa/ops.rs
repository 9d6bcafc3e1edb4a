//! The op table of the tosa dialect. It starts with the operators of SPIR-V's instruction set, in the order of their
//! numbers, and their attributes have the names of the instructions' operands.

use super::attributes::PROPAGATE;
use crate::builtin::type_tests::{TENSOR, giving, typed};
use crate::define::prelude::*;
use crate::define::{Enumeration, TypeName, ops};

type_tests! {
    Tosa;
    IS_SHAPE = "a '!tosa.shape'", |context, ty| context.parameters(ty, TypeName::TosaShape).is_some();
}

const fn tensor(name: &'static str) -> Arg {
    typed(name, TENSOR)
}

const fn shape(name: &'static str) -> Arg {
    typed(name, IS_SHAPE)
}

const fn sizes(name: &'static str) -> Arg {
    attr(name, AttrClass::DenseArray(Type::I64))
}

const fn switch(name: &'static str) -> Arg {
    attr(name, AttrClass::Bool)
}

const INPUT: Arg = tensor("input");
const INPUT1: Arg = tensor("input1");
const INPUT2: Arg = tensor("input2");
const INPUT_ZP: Arg = tensor("input_zp");
const OUTPUT_ZP: Arg = tensor("output_zp");
const OUTPUT: Arg = giving(TENSOR).named("output");
const REAL: Arg = giving(TENSOR).named("output_real");
const IMAGINARY: Arg = giving(TENSOR).named("output_imag");
const AXIS: Arg = attr("axis", AttrClass::I32);
const ACC_TYPE: Arg = attr("acc_type", AttrClass::Type);
const LOCAL_BOUND: Arg = switch("local_bound").quietly_defaulting(Attr::bool(false));
const NAN_MODE: Arg = case("nan_mode", Enumeration::NanMode).defaulting(Attr::case(Enumeration::NanMode, PROPAGATE));

const UNARY: &Shape = &custom(&[INPUT1, OUTPUT]);
const BINARY: &Shape = &custom(&[INPUT1, INPUT2, OUTPUT]);
const SEARCH: &Shape = &custom(&[INPUT, AXIS, NAN_MODE, OUTPUT]);
const ALONG_AXIS: &Shape = &custom(&[INPUT, AXIS, OUTPUT]);
const AVERAGE_POOL: &Shape =
    &custom(&[INPUT, INPUT_ZP, OUTPUT_ZP, sizes("kernel"), sizes("stride"), sizes("pad"), ACC_TYPE, OUTPUT]);
const MAX_POOL: &Shape = &custom(&[INPUT, sizes("kernel"), sizes("stride"), sizes("pad"), NAN_MODE, OUTPUT]);
const CONVOLUTION: &Shape = &custom(&[
    INPUT,
    tensor("weight"),
    tensor("bias"),
    INPUT_ZP,
    tensor("weight_zp"),
    sizes("pad"),
    sizes("stride"),
    sizes("dilation"),
    ACC_TYPE,
    LOCAL_BOUND,
    OUTPUT,
]);
const TRANSPOSED_CONVOLUTION: &Shape = &custom(&[
    INPUT,
    tensor("weight"),
    tensor("bias"),
    INPUT_ZP,
    tensor("weight_zp"),
    sizes("out_pad"),
    sizes("stride"),
    ACC_TYPE,
    LOCAL_BOUND,
    OUTPUT,
]);
const FFT: &Shape =
    &custom(&[tensor("input_real"), tensor("input_imag"), switch("inverse"), LOCAL_BOUND, REAL, IMAGINARY]);
const REAL_FFT: &Shape = &custom(&[tensor("input_real"), LOCAL_BOUND, REAL, IMAGINARY]);
const MATMUL: &Shape = &custom(&[tensor("a"), tensor("b"), tensor("a_zp"), tensor("b_zp"), OUTPUT]);
const CLAMP: &Shape =
    &custom(&[INPUT, attr("min_val", AttrClass::Any), attr("max_val", AttrClass::Any), NAN_MODE, OUTPUT]);
const ROUNDING_SHIFT: &Shape = &custom(&[INPUT1, INPUT2, switch("round"), OUTPUT]);
const EXTREMUM: &Shape = &custom(&[INPUT1, INPUT2, NAN_MODE, OUTPUT]);
const MUL: &Shape = &custom(&[INPUT1, INPUT2, tensor("shift"), OUTPUT]);
const NEGATE: &Shape = &custom(&[INPUT1, tensor("input1_zp"), OUTPUT_ZP, OUTPUT]);
const SELECT: &Shape = &custom(&[INPUT1, INPUT2, tensor("input3"), OUTPUT]);
const CONCAT: &Shape = &custom(&[INPUT1.many(), AXIS, OUTPUT]);
const PAD: &Shape = &custom(&[INPUT1, shape("padding"), tensor("pad_const"), OUTPUT]);
const RESHAPE: &Shape = &custom(&[INPUT1, shape("shape"), OUTPUT]);
const SLICE: &Shape = &custom(&[INPUT1, shape("start"), shape("size"), OUTPUT]);
const TRANSPOSE: &Shape = &custom(&[INPUT1, attr("perms", AttrClass::DenseArray(Type::I32)), OUTPUT]);
const SCATTER: &Shape = &custom(&[tensor("values_in"), tensor("indices"), INPUT, OUTPUT]);
const RESIZE: &Shape =
    &custom(&[INPUT, shape("scale"), shape("offset"), shape("border"), case("mode", Enumeration::ResizeMode), OUTPUT]);
const CAST: &Shape = &custom(&[INPUT, switch("input_unsigned").quietly_defaulting(Attr::bool(false)), OUTPUT]);
const RESCALE: &Shape = &custom(&[
    INPUT,
    tensor("multiplier"),
    tensor("shift"),
    INPUT_ZP,
    OUTPUT_ZP,
    switch("scale32"),
    case("rounding_mode", Enumeration::RescaleRounding),
    switch("per_channel"),
    switch("input_unsigned"),
    switch("output_unsigned"),
    OUTPUT,
]);

const CONST: &Shape = &custom(&[attr("values", AttrClass::Any), OUTPUT]);
const CONST_SHAPE: &Shape = &custom(&[attr("values", AttrClass::Any), giving(IS_SHAPE)]);
const CUSTOM: &Shape = &custom(&[
    VALUES,
    attr("operator_name", AttrClass::String),
    attr("domain_name", AttrClass::String),
    attr("implementation_attrs", AttrClass::String),
    RESULTS,
]);
const APPLY_SCALE: &Shape = &custom(&[
    operand("value", ALL),
    operand("multiplier", ALL),
    operand("shift", ALL),
    case("rounding_mode", Enumeration::RescaleRounding),
    result(ALL),
]);
const COND_IF: &Shape = &custom(&[tensor("condition"), VALUES, RESULTS]).with_regions(Some(2));
const WHILE_LOOP: &Shape = &custom(&[VALUES, RESULTS]).with_regions(Some(2));
const YIELD: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[op::CondIf, op::WhileLoop]);

ops! {
    dialect Tosa;
    ArgMax = "tosa.argmax", SEARCH, [PURE];
    AvgPool2D = "tosa.avg_pool2d", AVERAGE_POOL, [PURE];
    Conv2D = "tosa.conv2d", CONVOLUTION, [PURE];
    Conv3D = "tosa.conv3d", CONVOLUTION, [PURE];
    DepthwiseConv2D = "tosa.depthwise_conv2d", CONVOLUTION, [PURE];
    FFT2D = "tosa.fft2d", FFT, [PURE NAMES_RESULTS];
    MatMul = "tosa.matmul", MATMUL, [PURE];
    MaxPool2D = "tosa.max_pool2d", MAX_POOL, [PURE];
    RFFT2D = "tosa.rfft2d", REAL_FFT, [PURE NAMES_RESULTS];
    TransposeConv2D = "tosa.transpose_conv2d", TRANSPOSED_CONVOLUTION, [PURE];
    Clamp = "tosa.clamp", CLAMP, [PURE];
    Erf = "tosa.erf", UNARY, [PURE];
    Sigmoid = "tosa.sigmoid", UNARY, [PURE];
    Tanh = "tosa.tanh", UNARY, [PURE];
    Add = "tosa.add", BINARY, [PURE];
    ArithmeticRightShift = "tosa.arithmetic_right_shift", ROUNDING_SHIFT, [PURE];
    BitwiseAnd = "tosa.bitwise_and", BINARY, [PURE];
    BitwiseOr = "tosa.bitwise_or", BINARY, [PURE];
    BitwiseXor = "tosa.bitwise_xor", BINARY, [PURE];
    IntDiv = "tosa.intdiv", BINARY, [PURE];
    LogicalAnd = "tosa.logical_and", BINARY, [PURE];
    LogicalLeftShift = "tosa.logical_left_shift", BINARY, [PURE];
    LogicalRightShift = "tosa.logical_right_shift", BINARY, [PURE];
    LogicalOr = "tosa.logical_or", BINARY, [PURE];
    LogicalXor = "tosa.logical_xor", BINARY, [PURE];
    Maximum = "tosa.maximum", EXTREMUM, [PURE];
    Minimum = "tosa.minimum", EXTREMUM, [PURE];
    Mul = "tosa.mul", MUL, [PURE];
    Pow = "tosa.pow", BINARY, [PURE];
    Sub = "tosa.sub", BINARY, [PURE];
    Table = "tosa.table", BINARY, [PURE];
    Abs = "tosa.abs", UNARY, [PURE];
    BitwiseNot = "tosa.bitwise_not", UNARY, [PURE];
    Ceil = "tosa.ceil", UNARY, [PURE];
    Clz = "tosa.clz", UNARY, [PURE];
    Cos = "tosa.cos", UNARY, [PURE];
    Exp = "tosa.exp", UNARY, [PURE];
    Floor = "tosa.floor", UNARY, [PURE];
    Log = "tosa.log", UNARY, [PURE];
    LogicalNot = "tosa.logical_not", UNARY, [PURE];
    Negate = "tosa.negate", NEGATE, [PURE];
    Reciprocal = "tosa.reciprocal", UNARY, [PURE];
    Rsqrt = "tosa.rsqrt", UNARY, [PURE];
    Sin = "tosa.sin", UNARY, [PURE];
    Select = "tosa.select", SELECT, [PURE];
    Equal = "tosa.equal", BINARY, [PURE];
    Greater = "tosa.greater", BINARY, [PURE];
    GreaterEqual = "tosa.greater_equal", BINARY, [PURE];
    ReduceAll = "tosa.reduce_all", ALONG_AXIS, [PURE];
    ReduceAny = "tosa.reduce_any", ALONG_AXIS, [PURE];
    ReduceMax = "tosa.reduce_max", SEARCH, [PURE];
    ReduceMin = "tosa.reduce_min", SEARCH, [PURE];
    ReduceProduct = "tosa.reduce_product", ALONG_AXIS, [PURE];
    ReduceSum = "tosa.reduce_sum", ALONG_AXIS, [PURE];
    Concat = "tosa.concat", CONCAT, [PURE];
    Pad = "tosa.pad", PAD, [PURE];
    Reshape = "tosa.reshape", RESHAPE, [PURE];
    Reverse = "tosa.reverse", ALONG_AXIS, [PURE];
    Slice = "tosa.slice", SLICE, [PURE];
    Tile = "tosa.tile", RESHAPE, [PURE];
    Transpose = "tosa.transpose", TRANSPOSE, [PURE];
    Gather = "tosa.gather", BINARY, [PURE];
    Scatter = "tosa.scatter", SCATTER, [PURE];
    Resize = "tosa.resize", RESIZE, [PURE];
    Cast = "tosa.cast", CAST, [PURE];
    Rescale = "tosa.rescale", RESCALE, [PURE];

    Const = "tosa.const", CONST, [PURE];
    ConstShape = "tosa.const_shape", CONST_SHAPE, [PURE];
    Identity = "tosa.identity", UNARY, [PURE];
    ApplyScale = "tosa.apply_scale", APPLY_SCALE, [PURE];
    Custom = "tosa.custom", CUSTOM, [];
    CondIf = "tosa.cond_if", COND_IF, [REGION_EFFECTS];
    WhileLoop = "tosa.while_loop", WHILE_LOOP, [];
    Yield = "tosa.yield", YIELD, [PURE TERMINATOR];
}
