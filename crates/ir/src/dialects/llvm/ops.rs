//! The op table of the llvm dialect.

use super::attributes::{Linkage, Ordering};
use super::names::{MASK, POSITION};
use super::types::{Form, part_at, struct_type};
use crate::define::prelude::*;
use crate::define::{Enumeration, ops};
use crate::{Context, NamedAttr, TypeKind};
use smallvec::{SmallVec, smallvec};

/// The types whose form, or whose components' form, matches a pattern. What passes as text may be anything.
macro_rules! has_form {
    ($of:ident, $form:pat) => {
        |context, ty| matches!(Form::$of(context, ty), $form | Form::Unknown)
    };
}

type_tests! {
    Llvm;
    INTS = "a signless integer or a vector of them", has_form!(of_scalar, Form::Int(_));
    INT = "a signless integer", has_form!(of, Form::Int(_));
    BOOLS = "i1 or a vector of i1", has_form!(of_scalar, Form::Int(1));
    FLOATS = "a float or a vector of them", has_form!(of_scalar, Form::Float(_));
    POINTERS = "an LLVM pointer or a vector of them", has_form!(of_scalar, Form::Pointer(_));
    POINTER = "an LLVM pointer", has_form!(of, Form::Pointer(_));
    COMPARABLE = "made of signless integers or pointers", has_form!(of_scalar, Form::Int(_) | Form::Pointer(_));
    VECTOR = "a vector that LLVM has", has_form!(of, Form::Vector(..));
    AGGREGATE = "an LLVM array or struct", has_form!(of, Form::Array(..) | Form::Struct { .. });
    PLAIN = "a scalar or a vector that LLVM has",
        has_form!(of_scalar, Form::Int(_) | Form::Float(_) | Form::Pointer(_));
    ANY = "a type that an LLVM value can have", |context, ty| Form::of(context, ty).is_value();
}

const fn input(name: &'static str, test: TypeTest) -> Arg {
    operand(name, ALL).passing(test)
}

const fn output(test: TypeTest) -> Arg {
    result(ALL).passing(test)
}

const fn like_result(name: &'static str) -> Arg {
    operand(name, ALL).same_as("result")
}

/// A case of an enum that is the first unless the op says otherwise.
const fn option(name: &'static str, enumeration: Enumeration) -> Arg {
    case(name, enumeration).defaulting(Attr::case(enumeration, 0))
}

const FAST_MATH: Arg = option("fastmathFlags", Enumeration::LlvmFastMath);
const OVERFLOW: Arg = option("overflowFlags", Enumeration::LlvmOverflow);
const LHS: Arg = like_result("lhs");
const RHS: Arg = like_result("rhs");

// Arithmetic

const BINARY: &str = " $lhs, $rhs{} : type($result)";
const INT_BINARY: &Shape = &format(&[LHS, RHS, output(INTS)], BINARY);
const FLOAT_BINARY: &Shape = &format(&[LHS, RHS, FAST_MATH, output(FLOATS)], BINARY);
const WRAPPING: &Shape =
    &format(&[LHS, RHS, OVERFLOW, output(INTS)], " $lhs, $rhs(? overflow<$overflowFlags>?){} : type($result)");
const DIVIDING: &Shape =
    &format(&[LHS, RHS, flag("isExact"), output(INTS)], "(? exact$isExact?) $lhs, $rhs{} : type($result)");
const OR: &Shape =
    &format(&[LHS, RHS, flag("isDisjoint"), output(INTS)], "(? disjoint$isDisjoint?) $lhs, $rhs{} : type($result)");
const NEGATE: &Shape = &format(&[like_result("operand"), FAST_MATH, output(FLOATS)], " $operand{} : type($result)");
const FREEZE: &Shape = &format(&[like_result("operand"), output(ANY)], " $operand{} : type($result)");

const COMPARE: &str = " \"$predicate\" $lhs, $rhs{} : type($lhs)";
const LIKE_LHS: Arg = operand("rhs", ALL).same_as("lhs");
const VERDICT: Arg = result(ALL).derived(Derivation::Boolean, "lhs");
const INT_COMPARE: &Shape =
    &format(&[case("predicate", Enumeration::LlvmIntPredicate), input("lhs", COMPARABLE), LIKE_LHS, VERDICT], COMPARE);
const FLOAT_COMPARE: &Shape = &format(
    &[case("predicate", Enumeration::LlvmFloatPredicate), input("lhs", FLOATS), LIKE_LHS, FAST_MATH, VERDICT],
    COMPARE,
);
const SELECT: &Shape = &format(
    &[input("condition", BOOLS), like_result("trueValue"), like_result("falseValue"), FAST_MATH, output(ANY)],
    " $*{} : type($condition), type($result)",
);

const fn cast(from: TypeTest, to: TypeTest) -> ShapeOf<2> {
    format(&[input("arg", from), output(to)], " $arg{} : type($arg) to type($result)")
}

const fn unsigned_cast(to: TypeTest) -> ShapeOf<3> {
    format(&[input("arg", INTS), flag("nonNeg"), output(to)], "(? nneg$nonNeg?) $arg{} : type($arg) to type($result)")
}

const TRUNCATE: &Shape = &format(
    &[input("arg", INTS), OVERFLOW, output(INTS)],
    " $arg(? overflow<$overflowFlags>?){} : type($arg) to type($result)",
);

// Intrinsics

const INTRINSIC: &str = "($*){} : signature($*)";
const INT_1: &Shape = &format(&[like_result("in"), output(INTS)], INTRINSIC);
const INT_2: &Shape = &format(&[LHS, RHS, output(INTS)], INTRINSIC);
const FLOAT_1: &Shape = &format(&[like_result("in"), FAST_MATH, output(FLOATS)], INTRINSIC);
const FLOAT_2: &Shape = &format(&[LHS, RHS, FAST_MATH, output(FLOATS)], INTRINSIC);
const FLOAT_3: &Shape = &format(&[LHS, RHS, like_result("addend"), FAST_MATH, output(FLOATS)], INTRINSIC);
const LDEXP: &Shape = &format(&[like_result("val"), input("power", INT), FAST_MATH, output(FLOATS)], INTRINSIC);
const MEMCPY: &Shape =
    &generic(&[input("dst", POINTER), input("src", POINTER), input("len", INT), attr("isVolatile", AttrClass::Bool)]);

// Vectors and aggregates

type Results = Option<SmallVec<[Type; 2]>>;

fn shuffled(context: &Context, operands: &[Type], attrs: &[NamedAttr]) -> Results {
    let TypeKind::Vector { element, .. } = context[*operands.first()?] else { return None };
    let count = context.integers(NamedAttr::find(attrs, MASK)?)?.len();
    (count > 0).then(|| smallvec![context.vector_type(element, count as u32)])
}

fn extracted(context: &Context, operands: &[Type], attrs: &[NamedAttr]) -> Results {
    Some(smallvec![part_at(context, *operands.first()?, NamedAttr::find(attrs, POSITION)?)?])
}

const LANE: Arg = input("position", INT);
const PATH: Arg = attr("position", AttrClass::DenseArray(Type::I64));
const EXTRACT_ELEMENT: &Shape = &format(
    &[input("vector", VECTOR), LANE, result(ALL).derived(Derivation::Scalar, "vector")],
    " $vector[$position : type($position)]{} : type($vector)",
);
const INSERT_ELEMENT: &Shape = &format(
    &[like_result("vector"), operand("value", ALL).derived(Derivation::Scalar, "result"), LANE, output(VECTOR)],
    " $value, $vector[$position : type($position)]{} : type($result)",
);
// MLIR ends the line of each op that has a list of numbers with a space.
const SHUFFLE: &Shape = &format(
    &[
        input("v1", VECTOR),
        operand("v2", ALL).same_as("v1"),
        attr("mask", AttrClass::DenseArray(Type::I32)),
        result(ALL),
    ],
    " $v1, $v2 $mask{} : type($v1) ",
)
.inferring(shuffled);
const EXTRACT_VALUE: &Shape =
    &format(&[input("container", AGGREGATE), PATH, result(ALL)], " $container$position{} : type($container) ")
        .inferring(extracted);
const INSERT_VALUE: &Shape = &custom(&[like_result("container"), operand("value", ALL), PATH, output(AGGREGATE)]);

// Memory

fn compared_and_exchanged(context: &Context, operands: &[Type], _: &[NamedAttr]) -> Results {
    Some(smallvec![struct_type(context, [*operands.get(2)?, Type::I1], false)])
}

const ALIGNMENT: Arg = attr("alignment", AttrClass::I64).optional();
const ELEMENT: Arg = attr("elem_type", AttrClass::Type);
const ADDRESS: Arg = input("addr", POINTER);
const VOLATILE: Arg = flag("volatile_");
const SCOPE: Arg = attr("syncscope", AttrClass::String).optional();
const ORDERING: Arg = case("ordering", Enumeration::LlvmOrdering);
const IF_ATOMIC: Arg = ORDERING.defaulting(Ordering::NotAtomic.attr());
const NONTEMPORAL: Arg = flag("nontemporal");
const GROUP: Arg = flag("invariantGroup");

const ALLOCA: &Shape = &format(
    &[input("arraySize", INT), ELEMENT, ALIGNMENT, flag("inalloca"), output(POINTER)],
    "(? inalloca$inalloca?) $arraySize x $elem_type{} : signature($*)",
);
const GET_ELEMENT_PTR: &Shape = &custom(&[
    input("base", POINTERS),
    input("dynamicIndices", INTS).many(),
    attr("rawConstantIndices", AttrClass::DenseArray(Type::I32)),
    ELEMENT,
    option("noWrapFlags", Enumeration::LlvmNoWrap),
    output(POINTERS),
]);
const LOAD: &Shape = &format(
    &[ADDRESS, ALIGNMENT, VOLATILE, NONTEMPORAL, flag("invariant"), GROUP, IF_ATOMIC, SCOPE, output(ANY)],
    "(? volatile$volatile_?) $addr(? atomic(? syncscope($syncscope)?) $ordering?)(? invariant$invariant?)\
     (? invariant_group$invariantGroup?){} : type($addr) -> type($result)",
);
const STORE: &Shape = &format(
    &[input("value", ANY), ADDRESS, ALIGNMENT, VOLATILE, NONTEMPORAL, GROUP, IF_ATOMIC, SCOPE],
    "(? volatile$volatile_?) $*(? atomic(? syncscope($syncscope)?) $ordering?)(? invariant_group$invariantGroup?){} : type($*)",
);
const ATOMIC_UPDATE: &Shape = &format(
    &[
        case("bin_op", Enumeration::LlvmAtomicOperation),
        ADDRESS,
        input("val", PLAIN),
        ORDERING,
        SCOPE,
        ALIGNMENT,
        VOLATILE,
        result(ALL).same_as("val"),
    ],
    "(? volatile$volatile_?) $bin_op $*(? syncscope($syncscope)?) $ordering{} : type($*)",
);
const COMPARE_EXCHANGE: &Shape = &format(
    &[
        ADDRESS,
        operand("cmp", ALL).same_as("val"),
        input("val", COMPARABLE),
        case("success_ordering", Enumeration::LlvmOrdering),
        case("failure_ordering", Enumeration::LlvmOrdering),
        SCOPE,
        ALIGNMENT,
        flag("weak"),
        VOLATILE,
        result(ALL),
    ],
    "(? weak$weak?)(? volatile$volatile_?) $*(? syncscope($syncscope)?) $success_ordering $failure_ordering{} \
     : type($addr), type($val)",
)
.inferring(compared_and_exchanged);

// Constants, symbols and control flow

const LINKAGE: Arg = case("linkage", Enumeration::LlvmLinkage).defaulting(Linkage::External.attr());
const CONVENTION: Arg = option("CConv", Enumeration::LlvmConvention);
const EXPOSURE: Arg = option("visibility_", Enumeration::LlvmVisibility);
const UNNAMED: Arg = option("unnamed_addr", Enumeration::LlvmUnnamedAddress);
const LOCAL: Arg = flag("dso_local");
const THREAD_LOCAL: Arg = flag("thread_local_");
const EFFECTS: Arg = attr("memory_effects", AttrClass::Any).optional();
const WEIGHTS: Arg = attr("branch_weights", AttrClass::DenseArray(Type::I32)).optional();

const CONSTANT: &Shape = &format(&[VALUE, output(ANY)], "($value){} : type($result)");
const FILLER: &Shape = &format(&[output(ANY)], "{} : type($result)");
const ADDRESS_OF: &Shape =
    &format(&[attr("global_name", AttrClass::Symbol), output(POINTER)], " $global_name{} : type($result)");

#[rustfmt::skip]
const GLOBAL: &Shape = &custom(&[
    NAME, attr("global_type", AttrClass::Type), VALUE.optional(), attr("addr_space", AttrClass::I32), flag("constant"),
    LINKAGE, EXPOSURE, UNNAMED, LOCAL, THREAD_LOCAL, ALIGNMENT, attr("section", AttrClass::String).optional(),
])
.with_regions(Some(1));
const ALIAS: &Shape =
    &generic(&[NAME, attr("alias_type", AttrClass::Type), LINKAGE, EXPOSURE, UNNAMED, LOCAL, THREAD_LOCAL])
        .with_regions(Some(1));
#[rustfmt::skip]
const RESOLVED_FUNC: &Shape = &generic(&[
    NAME, attr("i_func_type", AttrClass::Type), attr("resolver", AttrClass::Symbol), attr("resolver_type", AttrClass::Type),
    LINKAGE, EXPOSURE, UNNAMED, LOCAL,
]);
#[rustfmt::skip]
const FUNC: &Shape = &custom(&[
    NAME, SIGNATURE, VISIBILITY, ARG_ATTRS, RES_ATTRS, LINKAGE, CONVENTION, EXPOSURE, UNNAMED, LOCAL, EFFECTS,
    flag("always_inline"), flag("no_inline"), flag("convergent"), flag("no_unwind"), flag("will_return"),
    attr("passthrough", AttrClass::Array).optional(),
])
.with_regions(Some(1));
/// Without a `callee`, the first argument is the address of the function.
#[rustfmt::skip]
const CALL: &Shape = &custom(&[
    attr("callee", AttrClass::Symbol).optional(), input("arguments", ANY).many(), input("op_bundle_operands", ANY).many(),
    attr("op_bundle_sizes", AttrClass::DenseArray(Type::I32)), attr("var_callee_type", AttrClass::Type).optional(),
    CONVENTION, option("TailCallKind", Enumeration::LlvmTailCall), FAST_MATH, ARG_ATTRS, RES_ATTRS, EFFECTS,
    flag("always_inline"), flag("no_inline"), flag("convergent"), flag("no_unwind"), flag("will_return"),
    output(ANY).optional(),
]);

const RETURN: &Shape = &format(&[input("arg", ANY).optional()], "{}(? $arg : type($arg)?)");
const CONDITIONAL_BRANCH: &Shape = &format(
    &[operand("condition", ALL).fixed(Type::I1), WEIGHTS],
    " $condition(? weights($branch_weights)?), successor(0), successor(1){}",
)
.with_successors(Some(2));
const SWITCH: &Shape =
    &custom(&[input("value", INT), attr("case_values", AttrClass::Dense).optional(), WEIGHTS]).with_successors(None);

ops! {
    dialect Llvm;
    Add = "llvm.add", WRAPPING, [PURE COMMUTATIVE];
    Sub = "llvm.sub", WRAPPING, [PURE];
    Mul = "llvm.mul", WRAPPING, [PURE COMMUTATIVE];
    SDiv = "llvm.sdiv", DIVIDING, [PURE];
    UDiv = "llvm.udiv", DIVIDING, [PURE];
    SRem = "llvm.srem", INT_BINARY, [PURE];
    URem = "llvm.urem", INT_BINARY, [PURE];
    And = "llvm.and", INT_BINARY, [PURE COMMUTATIVE];
    Or = "llvm.or", OR, [PURE COMMUTATIVE];
    Xor = "llvm.xor", INT_BINARY, [PURE COMMUTATIVE];
    Shl = "llvm.shl", WRAPPING, [PURE];
    LShr = "llvm.lshr", DIVIDING, [PURE];
    AShr = "llvm.ashr", DIVIDING, [PURE];
    FAdd = "llvm.fadd", FLOAT_BINARY, [PURE];
    FSub = "llvm.fsub", FLOAT_BINARY, [PURE];
    FMul = "llvm.fmul", FLOAT_BINARY, [PURE];
    FDiv = "llvm.fdiv", FLOAT_BINARY, [PURE];
    FRem = "llvm.frem", FLOAT_BINARY, [PURE];
    FNeg = "llvm.fneg", NEGATE, [PURE];
    ICmp = "llvm.icmp", INT_COMPARE, [PURE];
    FCmp = "llvm.fcmp", FLOAT_COMPARE, [PURE];
    Select = "llvm.select", SELECT, [PURE];
    Freeze = "llvm.freeze", FREEZE, [PURE];

    Trunc = "llvm.trunc", TRUNCATE, [PURE];
    ZExt = "llvm.zext", &unsigned_cast(INTS), [PURE];
    SExt = "llvm.sext", &cast(INTS, INTS), [PURE];
    FPTrunc = "llvm.fptrunc", &cast(FLOATS, FLOATS), [PURE];
    FPExt = "llvm.fpext", &cast(FLOATS, FLOATS), [PURE];
    FPToSI = "llvm.fptosi", &cast(FLOATS, INTS), [PURE];
    FPToUI = "llvm.fptoui", &cast(FLOATS, INTS), [PURE];
    SIToFP = "llvm.sitofp", &cast(INTS, FLOATS), [PURE];
    UIToFP = "llvm.uitofp", &unsigned_cast(FLOATS), [PURE];
    PtrToInt = "llvm.ptrtoint", &cast(POINTERS, INTS), [PURE];
    IntToPtr = "llvm.inttoptr", &cast(INTS, POINTERS), [PURE];
    AddrSpaceCast = "llvm.addrspacecast", &cast(POINTERS, POINTERS), [PURE];
    Bitcast = "llvm.bitcast", &cast(PLAIN, PLAIN), [PURE];

    ExtractElement = "llvm.extractelement", EXTRACT_ELEMENT, [PURE];
    InsertElement = "llvm.insertelement", INSERT_ELEMENT, [PURE];
    ShuffleVector = "llvm.shufflevector", SHUFFLE, [PURE];
    ExtractValue = "llvm.extractvalue", EXTRACT_VALUE, [PURE];
    InsertValue = "llvm.insertvalue", INSERT_VALUE, [PURE];

    Alloca = "llvm.alloca", ALLOCA, [];
    GetElementPtr = "llvm.getelementptr", GET_ELEMENT_PTR, [PURE];
    // An access may be volatile or atomic, so none is said to merely read or write.
    Load = "llvm.load", LOAD, [];
    Store = "llvm.store", STORE, [];
    AtomicRmw = "llvm.atomicrmw", ATOMIC_UPDATE, [];
    CmpXchg = "llvm.cmpxchg", COMPARE_EXCHANGE, [];

    Constant = "llvm.mlir.constant", CONSTANT, [PURE];
    Undef = "llvm.mlir.undef", FILLER, [PURE];
    Poison = "llvm.mlir.poison", FILLER, [PURE];
    Zero = "llvm.mlir.zero", FILLER, [PURE];
    AddressOf = "llvm.mlir.addressof", ADDRESS_OF, [PURE];
    Global = "llvm.mlir.global", GLOBAL, [ISOLATED SYMBOL];
    Alias = "llvm.mlir.alias", ALIAS, [ISOLATED SYMBOL];
    IFunc = "llvm.mlir.ifunc", RESOLVED_FUNC, [SYMBOL];
    Func = "llvm.func", FUNC, [ISOLATED FUNCTION SYMBOL];
    Call = "llvm.call", CALL, [CALL];

    Return = "llvm.return", RETURN, [PURE TERMINATOR RETURN];
    Br = "llvm.br", BRANCH, [PURE TERMINATOR];
    CondBr = "llvm.cond_br", CONDITIONAL_BRANCH, [PURE TERMINATOR];
    Switch = "llvm.switch", SWITCH, [PURE TERMINATOR];
    Unreachable = "llvm.unreachable", NULLARY, [TERMINATOR];

    Memcpy = "llvm.intr.memcpy", MEMCPY, [];
    CtPop = "llvm.intr.ctpop", INT_1, [PURE];
    BitReverse = "llvm.intr.bitreverse", INT_1, [PURE];
    SMin = "llvm.intr.smin", INT_2, [PURE];
    SMax = "llvm.intr.smax", INT_2, [PURE];
    UMin = "llvm.intr.umin", INT_2, [PURE];
    UMax = "llvm.intr.umax", INT_2, [PURE];
    SAddSat = "llvm.intr.sadd.sat", INT_2, [PURE];
    UAddSat = "llvm.intr.uadd.sat", INT_2, [PURE];
    FAbs = "llvm.intr.fabs", FLOAT_1, [PURE];
    Floor = "llvm.intr.floor", FLOAT_1, [PURE];
    Ceil = "llvm.intr.ceil", FLOAT_1, [PURE];
    FTrunc = "llvm.intr.trunc", FLOAT_1, [PURE];
    Round = "llvm.intr.round", FLOAT_1, [PURE];
    RoundEven = "llvm.intr.roundeven", FLOAT_1, [PURE];
    Sqrt = "llvm.intr.sqrt", FLOAT_1, [PURE];
    Exp = "llvm.intr.exp", FLOAT_1, [PURE];
    Exp2 = "llvm.intr.exp2", FLOAT_1, [PURE];
    Log = "llvm.intr.log", FLOAT_1, [PURE];
    Log2 = "llvm.intr.log2", FLOAT_1, [PURE];
    Sin = "llvm.intr.sin", FLOAT_1, [PURE];
    Cos = "llvm.intr.cos", FLOAT_1, [PURE];
    Tan = "llvm.intr.tan", FLOAT_1, [PURE];
    Asin = "llvm.intr.asin", FLOAT_1, [PURE];
    Acos = "llvm.intr.acos", FLOAT_1, [PURE];
    Atan = "llvm.intr.atan", FLOAT_1, [PURE];
    Sinh = "llvm.intr.sinh", FLOAT_1, [PURE];
    Cosh = "llvm.intr.cosh", FLOAT_1, [PURE];
    Tanh = "llvm.intr.tanh", FLOAT_1, [PURE];
    Atan2 = "llvm.intr.atan2", FLOAT_2, [PURE];
    Pow = "llvm.intr.pow", FLOAT_2, [PURE];
    MinNum = "llvm.intr.minnum", FLOAT_2, [PURE];
    MaxNum = "llvm.intr.maxnum", FLOAT_2, [PURE];
    CopySign = "llvm.intr.copysign", FLOAT_2, [PURE];
    Fma = "llvm.intr.fma", FLOAT_3, [PURE];
    Ldexp = "llvm.intr.ldexp", LDEXP, [PURE];
}
