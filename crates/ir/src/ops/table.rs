//! One line per hand-written op: its constant, its name, its instruction, its shape and its traits.

use super::{OpDef, Shape, Traits, shapes};
use spirula_grammar::{INSTRUCTIONS, Instruction, InstructionSet, cl, gl, opcode};

pub(super) struct Row {
    name: &'static str,
    /// An index into `INSTRUCTIONS`.
    pub instruction: Option<usize>,
    shape: &'static Shape,
    traits: Traits,
}

impl Row {
    pub const fn def(&self) -> OpDef {
        let instruction = match self.instruction {
            Some(index) => Some(&INSTRUCTIONS[index]),
            None => None,
        };
        OpDef { name: self.name, instruction, shape: self.shape, traits: self.traits }
    }
}

macro_rules! instruction {
    (none) => {
        None
    };
    (core $name:ident) => {
        Instruction::core_index(opcode::$name)
    };
    (gl $name:ident) => {
        InstructionSet::GL.index_of(gl::$name as u32)
    };
    (cl $name:ident) => {
        InstructionSet::CL.index_of(cl::$name as u32)
    };
}

macro_rules! ops {
    ($($constant:ident = $name:literal, [$($instruction:tt)*], $shape:ident, [$($traits:ident)*];)*) => {
        pub(super) const ROWS: &[Row] = &[$(Row {
            name: $name,
            instruction: instruction!($($instruction)*),
            shape: shapes::$shape,
            traits: Traits::empty()$(.union(Traits::$traits))*,
        }),*];

        /// The hand-written ops, as constants to match on.
        #[allow(non_upper_case_globals)]
        pub mod op {
            use crate::ops::OpKind;

            #[allow(clippy::upper_case_acronyms)]
            enum Position { $($constant),* }

            $(#[doc = concat!("`", $name, "`")] pub const $constant: OpKind = OpKind(Position::$constant as u16);)*
        }
    };
}

ops! {
    // Arithmetic
    Dot = "spirv.Dot", [core Dot], DOT, [PURE];
    FAdd = "spirv.FAdd", [core FAdd], FLOAT_ARITHMETIC, [COMMUTATIVE PURE];
    FDiv = "spirv.FDiv", [core FDiv], FLOAT_ARITHMETIC, [PURE];
    FMod = "spirv.FMod", [core FMod], FLOAT_BINARY, [PURE];
    FMul = "spirv.FMul", [core FMul], FLOAT_ARITHMETIC, [COMMUTATIVE PURE];
    FNegate = "spirv.FNegate", [core FNegate], FLOAT_NEGATION, [PURE];
    FRem = "spirv.FRem", [core FRem], FLOAT_BINARY, [PURE];
    FSub = "spirv.FSub", [core FSub], FLOAT_ARITHMETIC, [PURE];
    IAdd = "spirv.IAdd", [core IAdd], INT_ARITHMETIC, [COMMUTATIVE SPECIALIZABLE PURE];
    IAddCarry = "spirv.IAddCarry", [core IAddCarry], WITH_CARRY, [COMMUTATIVE PURE];
    IMul = "spirv.IMul", [core IMul], INT_ARITHMETIC, [COMMUTATIVE SPECIALIZABLE PURE];
    ISub = "spirv.ISub", [core ISub], INT_ARITHMETIC, [SPECIALIZABLE PURE];
    ISubBorrow = "spirv.ISubBorrow", [core ISubBorrow], WITH_CARRY, [PURE];
    SDiv = "spirv.SDiv", [core SDiv], INT_ARITHMETIC, [SPECIALIZABLE PURE];
    SMod = "spirv.SMod", [core SMod], INT_BINARY, [SPECIALIZABLE PURE];
    SMulExtended = "spirv.SMulExtended", [core SMulExtended], WITH_CARRY, [PURE COMMUTATIVE];
    SNegate = "spirv.SNegate", [core SNegate], INT_NEGATION, [SPECIALIZABLE PURE];
    SRem = "spirv.SRem", [core SRem], INT_BINARY, [SPECIALIZABLE PURE];
    UDiv = "spirv.UDiv", [core UDiv], INT_ARITHMETIC, [UNSIGNED SPECIALIZABLE PURE];
    UMod = "spirv.UMod", [core UMod], INT_BINARY, [UNSIGNED SPECIALIZABLE PURE];
    UMulExtended = "spirv.UMulExtended", [core UMulExtended], WITH_CARRY, [PURE COMMUTATIVE];
    VectorTimesScalar = "spirv.VectorTimesScalar", [core VectorTimesScalar], VECTOR_TIMES_SCALAR, [PURE];

    // Atomic
    AtomicAnd = "spirv.AtomicAnd", [core AtomicAnd], ATOMIC_INT, [];
    AtomicCompareExchange = "spirv.AtomicCompareExchange", [core AtomicCompareExchange], ATOMIC_COMPARE_EXCHANGE, [];
    AtomicCompareExchangeWeak = "spirv.AtomicCompareExchangeWeak", [core AtomicCompareExchangeWeak], ATOMIC_COMPARE_EXCHANGE, [];
    AtomicExchange = "spirv.AtomicExchange", [core AtomicExchange], ATOMIC_EXCHANGE, [];
    AtomicIAdd = "spirv.AtomicIAdd", [core AtomicIAdd], ATOMIC_INT, [];
    AtomicIDecrement = "spirv.AtomicIDecrement", [core AtomicIDecrement], ATOMIC_STEP, [];
    AtomicIIncrement = "spirv.AtomicIIncrement", [core AtomicIIncrement], ATOMIC_STEP, [];
    AtomicISub = "spirv.AtomicISub", [core AtomicISub], ATOMIC_INT, [];
    AtomicOr = "spirv.AtomicOr", [core AtomicOr], ATOMIC_INT, [];
    AtomicSMax = "spirv.AtomicSMax", [core AtomicSMax], ATOMIC_INT, [];
    AtomicSMin = "spirv.AtomicSMin", [core AtomicSMin], ATOMIC_INT, [];
    AtomicUMax = "spirv.AtomicUMax", [core AtomicUMax], ATOMIC_INT, [UNSIGNED];
    AtomicUMin = "spirv.AtomicUMin", [core AtomicUMin], ATOMIC_INT, [UNSIGNED];
    AtomicXor = "spirv.AtomicXor", [core AtomicXor], ATOMIC_INT, [];
    EXTAtomicFAdd = "spirv.EXT.AtomicFAdd", [core AtomicFAddEXT], ATOMIC_FLOAT, [];

    // Barrier
    ControlBarrier = "spirv.ControlBarrier", [core ControlBarrier], CONTROL_BARRIER, [];
    MemoryBarrier = "spirv.MemoryBarrier", [core MemoryBarrier], MEMORY_BARRIER, [];

    // Bit
    BitCount = "spirv.BitCount", [core BitCount], INT_UNARY, [PURE];
    BitFieldInsert = "spirv.BitFieldInsert", [core BitFieldInsert], BIT_FIELD_INSERT, [PURE];
    BitFieldSExtract = "spirv.BitFieldSExtract", [core BitFieldSExtract], BIT_FIELD_EXTRACT, [SIGNED PURE];
    BitFieldUExtract = "spirv.BitFieldUExtract", [core BitFieldUExtract], BIT_FIELD_EXTRACT, [UNSIGNED PURE];
    BitReverse = "spirv.BitReverse", [core BitReverse], INT_UNARY, [PURE];
    BitwiseAnd = "spirv.BitwiseAnd", [core BitwiseAnd], INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    BitwiseOr = "spirv.BitwiseOr", [core BitwiseOr], INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    BitwiseXor = "spirv.BitwiseXor", [core BitwiseXor], INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    Not = "spirv.Not", [core Not], INT_UNARY, [SPECIALIZABLE PURE];
    ShiftLeftLogical = "spirv.ShiftLeftLogical", [core ShiftLeftLogical], SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];
    ShiftRightArithmetic = "spirv.ShiftRightArithmetic", [core ShiftRightArithmetic], SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];
    ShiftRightLogical = "spirv.ShiftRightLogical", [core ShiftRightLogical], SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];

    // OpenCL.std
    CLAcos = "spirv.CL.acos", [cl acos], FLOAT_UNARY, [PURE];
    CLAcosh = "spirv.CL.acosh", [cl acosh], FLOAT_UNARY, [PURE];
    CLAsin = "spirv.CL.asin", [cl asin], FLOAT_UNARY, [PURE];
    CLAsinh = "spirv.CL.asinh", [cl asinh], FLOAT_UNARY, [PURE];
    CLAtan = "spirv.CL.atan", [cl atan], FLOAT_UNARY, [PURE];
    CLAtan2 = "spirv.CL.atan2", [cl atan2], FLOAT_BINARY, [PURE];
    CLAtanh = "spirv.CL.atanh", [cl atanh], FLOAT_UNARY, [PURE];
    CLCeil = "spirv.CL.ceil", [cl ceil], FLOAT_UNARY, [PURE];
    CLCos = "spirv.CL.cos", [cl cos], FLOAT_UNARY, [PURE];
    CLCosh = "spirv.CL.cosh", [cl cosh], FLOAT_UNARY, [PURE];
    CLErf = "spirv.CL.erf", [cl erf], FLOAT_UNARY, [PURE];
    CLExp = "spirv.CL.exp", [cl exp], FLOAT_UNARY, [PURE];
    CLFAbs = "spirv.CL.fabs", [cl fabs], FLOAT_UNARY, [PURE];
    CLFMax = "spirv.CL.fmax", [cl fmax], FLOAT_BINARY, [PURE];
    CLFMin = "spirv.CL.fmin", [cl fmin], FLOAT_BINARY, [PURE];
    CLFloor = "spirv.CL.floor", [cl floor], FLOAT_UNARY, [PURE];
    CLFma = "spirv.CL.fma", [cl fma], FLOAT_TERNARY, [PURE];
    CLLog = "spirv.CL.log", [cl log], FLOAT_UNARY, [PURE];
    CLMix = "spirv.CL.mix", [cl mix], FLOAT_TERNARY, [PURE];
    CLPow = "spirv.CL.pow", [cl pow], FLOAT_BINARY, [PURE];
    CLPrintf = "spirv.CL.printf", [cl printf], PRINTF, [];
    CLRint = "spirv.CL.rint", [cl rint], FLOAT_UNARY, [PURE];
    CLRound = "spirv.CL.round", [cl round], FLOAT_UNARY, [PURE];
    CLRsqrt = "spirv.CL.rsqrt", [cl rsqrt], FLOAT_UNARY, [PURE];
    CLSAbs = "spirv.CL.s_abs", [cl s_abs], INT_UNARY, [PURE];
    CLSMax = "spirv.CL.s_max", [cl s_max], INT_BINARY, [PURE];
    CLSMin = "spirv.CL.s_min", [cl s_min], INT_BINARY, [PURE];
    CLSin = "spirv.CL.sin", [cl sin], FLOAT_UNARY, [PURE];
    CLSinh = "spirv.CL.sinh", [cl sinh], FLOAT_UNARY, [PURE];
    CLSqrt = "spirv.CL.sqrt", [cl sqrt], FLOAT_UNARY, [PURE];
    CLTan = "spirv.CL.tan", [cl tan], FLOAT_UNARY, [PURE];
    CLTanh = "spirv.CL.tanh", [cl tanh], FLOAT_UNARY, [PURE];
    CLUMax = "spirv.CL.u_max", [cl u_max], INT_BINARY, [PURE];
    CLUMin = "spirv.CL.u_min", [cl u_min], INT_BINARY, [PURE];

    // Cast
    Bitcast = "spirv.Bitcast", [core Bitcast], BITCAST, [PURE];
    ConvertFToS = "spirv.ConvertFToS", [core ConvertFToS], FLOAT_TO_INT, [PURE SAME_SHAPE];
    ConvertFToU = "spirv.ConvertFToU", [core ConvertFToU], FLOAT_TO_INT, [PURE SAME_SHAPE];
    ConvertPtrToU = "spirv.ConvertPtrToU", [core ConvertPtrToU], POINTER_TO_INT, [];
    ConvertSToF = "spirv.ConvertSToF", [core ConvertSToF], INT_TO_FLOAT, [SIGNED PURE SAME_SHAPE];
    ConvertUToF = "spirv.ConvertUToF", [core ConvertUToF], INT_TO_FLOAT, [UNSIGNED PURE SAME_SHAPE];
    ConvertUToPtr = "spirv.ConvertUToPtr", [core ConvertUToPtr], INT_TO_POINTER, [UNSIGNED];
    FConvert = "spirv.FConvert", [core FConvert], FLOAT_TO_FLOAT, [SPECIALIZABLE PURE SAME_SHAPE];
    GenericCastToPtr = "spirv.GenericCastToPtr", [core GenericCastToPtr], POINTER_TO_POINTER, [PURE];
    GenericCastToPtrExplicit = "spirv.GenericCastToPtrExplicit", [core GenericCastToPtrExplicit], POINTER_TO_POINTER, [PURE];
    PtrCastToGeneric = "spirv.PtrCastToGeneric", [core PtrCastToGeneric], POINTER_TO_POINTER, [PURE];
    SConvert = "spirv.SConvert", [core SConvert], INT_TO_INT, [SPECIALIZABLE SIGNED PURE SAME_SHAPE];
    UConvert = "spirv.UConvert", [core UConvert], INT_TO_INT, [UNSIGNED SPECIALIZABLE PURE SAME_SHAPE];

    // Composite
    CompositeConstruct = "spirv.CompositeConstruct", [core CompositeConstruct], CONSTRUCT, [PURE];
    CompositeExtract = "spirv.CompositeExtract", [core CompositeExtract], EXTRACT, [PURE SPECIALIZABLE];
    CompositeInsert = "spirv.CompositeInsert", [core CompositeInsert], INSERT, [PURE SPECIALIZABLE];
    VectorExtractDynamic = "spirv.VectorExtractDynamic", [core VectorExtractDynamic], EXTRACT_DYNAMIC, [PURE];
    VectorInsertDynamic = "spirv.VectorInsertDynamic", [core VectorInsertDynamic], INSERT_DYNAMIC, [PURE];
    VectorShuffle = "spirv.VectorShuffle", [core VectorShuffle], SHUFFLE, [PURE];

    // Control flow
    Branch = "spirv.Branch", [core Branch], BRANCH, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    BranchConditional = "spirv.BranchConditional", [core BranchConditional], BRANCH_CONDITIONAL, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    FunctionCall = "spirv.FunctionCall", [core FunctionCall], CALL, [IN_FUNCTION];
    Kill = "spirv.Kill", [core Kill], NULLARY, [TERMINATOR];
    Loop = "spirv.mlir.loop", [none], LOOP, [IN_FUNCTION];
    Merge = "spirv.mlir.merge", [none], MERGE, [PURE TERMINATOR];
    Return = "spirv.Return", [core Return], NULLARY, [IN_FUNCTION PURE TERMINATOR];
    ReturnValue = "spirv.ReturnValue", [core ReturnValue], RETURN_VALUE, [IN_FUNCTION PURE TERMINATOR];
    Selection = "spirv.mlir.selection", [none], SELECTION, [IN_FUNCTION];
    Switch = "spirv.Switch", [core Switch], SWITCH, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    Unreachable = "spirv.Unreachable", [core Unreachable], NULLARY, [IN_FUNCTION TERMINATOR];

    // Cooperative matrices
    KHRCooperativeMatrixLength = "spirv.KHR.CooperativeMatrixLength", [core CooperativeMatrixLengthKHR], COOPERATIVE_LENGTH, [PURE];
    KHRCooperativeMatrixLoad = "spirv.KHR.CooperativeMatrixLoad", [core CooperativeMatrixLoadKHR], COOPERATIVE_LOAD, [];
    KHRCooperativeMatrixMulAdd = "spirv.KHR.CooperativeMatrixMulAdd", [core CooperativeMatrixMulAddKHR], COOPERATIVE_MUL_ADD, [PURE];
    KHRCooperativeMatrixStore = "spirv.KHR.CooperativeMatrixStore", [core CooperativeMatrixStoreKHR], COOPERATIVE_STORE, [];

    // GLSL.std.450
    GLAcos = "spirv.GL.Acos", [gl Acos], NARROW_FLOAT_UNARY, [PURE];
    GLAcosh = "spirv.GL.Acosh", [gl Acosh], NARROW_FLOAT_UNARY, [PURE];
    GLAsin = "spirv.GL.Asin", [gl Asin], NARROW_FLOAT_UNARY, [PURE];
    GLAsinh = "spirv.GL.Asinh", [gl Asinh], NARROW_FLOAT_UNARY, [PURE];
    GLAtan = "spirv.GL.Atan", [gl Atan], NARROW_FLOAT_UNARY, [PURE];
    GLAtanh = "spirv.GL.Atanh", [gl Atanh], NARROW_FLOAT_UNARY, [PURE];
    GLCeil = "spirv.GL.Ceil", [gl Ceil], FLOAT_UNARY, [PURE];
    GLCos = "spirv.GL.Cos", [gl Cos], NARROW_FLOAT_UNARY, [PURE];
    GLCosh = "spirv.GL.Cosh", [gl Cosh], NARROW_FLOAT_UNARY, [PURE];
    GLCross = "spirv.GL.Cross", [gl Cross], FLOAT_BINARY, [PURE];
    GLDistance = "spirv.GL.Distance", [gl Distance], DISTANCE, [PURE];
    GLExp = "spirv.GL.Exp", [gl Exp], NARROW_FLOAT_UNARY, [PURE];
    GLExp2 = "spirv.GL.Exp2", [gl Exp2], NARROW_FLOAT_UNARY, [PURE];
    GLFAbs = "spirv.GL.FAbs", [gl FAbs], FLOAT_UNARY, [PURE];
    GLFClamp = "spirv.GL.FClamp", [gl FClamp], GL_FLOAT_TERNARY, [PURE];
    GLFMax = "spirv.GL.FMax", [gl FMax], FLOAT_BINARY, [PURE];
    GLFMin = "spirv.GL.FMin", [gl FMin], FLOAT_BINARY, [PURE];
    GLFMix = "spirv.GL.FMix", [gl FMix], MIX, [PURE];
    GLFSign = "spirv.GL.FSign", [gl FSign], FLOAT_UNARY, [PURE];
    GLFindILsb = "spirv.GL.FindILsb", [gl FindILsb], INT_UNARY, [PURE];
    GLFindSMsb = "spirv.GL.FindSMsb", [gl FindSMsb], INT32_UNARY, [PURE];
    GLFindUMsb = "spirv.GL.FindUMsb", [gl FindUMsb], INT32_UNARY, [PURE];
    GLFloor = "spirv.GL.Floor", [gl Floor], FLOAT_UNARY, [PURE];
    GLFma = "spirv.GL.Fma", [gl Fma], GL_FLOAT_TERNARY, [PURE];
    GLFract = "spirv.GL.Fract", [gl Fract], FLOAT_UNARY, [PURE];
    GLFrexpStruct = "spirv.GL.FrexpStruct", [gl FrexpStruct], FREXP, [PURE];
    GLInverseSqrt = "spirv.GL.InverseSqrt", [gl InverseSqrt], FLOAT_UNARY, [PURE];
    GLLdexp = "spirv.GL.Ldexp", [gl Ldexp], LDEXP, [PURE];
    GLLength = "spirv.GL.Length", [gl Length], LENGTH, [PURE];
    GLLog = "spirv.GL.Log", [gl Log], NARROW_FLOAT_UNARY, [PURE];
    GLLog2 = "spirv.GL.Log2", [gl Log2], NARROW_FLOAT_UNARY, [PURE];
    GLNormalize = "spirv.GL.Normalize", [gl Normalize], FLOAT_UNARY, [PURE];
    GLPackHalf2x16 = "spirv.GL.PackHalf2x16", [gl PackHalf2x16], PACK_2, [PURE];
    GLPackSnorm4x8 = "spirv.GL.PackSnorm4x8", [gl PackSnorm4x8], PACK_4, [PURE];
    GLPow = "spirv.GL.Pow", [gl Pow], NARROW_FLOAT_BINARY, [PURE];
    GLReflect = "spirv.GL.Reflect", [gl Reflect], FLOAT_BINARY, [PURE];
    GLRound = "spirv.GL.Round", [gl Round], FLOAT_UNARY, [PURE];
    GLRoundEven = "spirv.GL.RoundEven", [gl RoundEven], FLOAT_UNARY, [PURE];
    GLSAbs = "spirv.GL.SAbs", [gl SAbs], INT_UNARY, [PURE];
    GLSClamp = "spirv.GL.SClamp", [gl SClamp], GL_INT_TERNARY, [PURE];
    GLSMax = "spirv.GL.SMax", [gl SMax], INT_BINARY, [PURE];
    GLSMin = "spirv.GL.SMin", [gl SMin], INT_BINARY, [PURE];
    GLSSign = "spirv.GL.SSign", [gl SSign], INT_UNARY, [PURE];
    GLSin = "spirv.GL.Sin", [gl Sin], NARROW_FLOAT_UNARY, [PURE];
    GLSinh = "spirv.GL.Sinh", [gl Sinh], NARROW_FLOAT_UNARY, [PURE];
    GLSqrt = "spirv.GL.Sqrt", [gl Sqrt], FLOAT_UNARY, [PURE];
    GLTan = "spirv.GL.Tan", [gl Tan], NARROW_FLOAT_UNARY, [PURE];
    GLTanh = "spirv.GL.Tanh", [gl Tanh], NARROW_FLOAT_UNARY, [PURE];
    GLUClamp = "spirv.GL.UClamp", [gl UClamp], GL_INT_TERNARY, [PURE];
    GLUMax = "spirv.GL.UMax", [gl UMax], INT_BINARY, [PURE];
    GLUMin = "spirv.GL.UMin", [gl UMin], INT_BINARY, [PURE];
    GLUnpackHalf2x16 = "spirv.GL.UnpackHalf2x16", [gl UnpackHalf2x16], UNPACK_2, [PURE];
    GLUnpackSnorm4x8 = "spirv.GL.UnpackSnorm4x8", [gl UnpackSnorm4x8], UNPACK_4, [PURE];

    // Graph
    GraphARM = "spirv.ARM.Graph", [core GraphARM], GRAPH, [SYMBOL IN_MODULE ISOLATED IRREGULAR];
    GraphConstantARM = "spirv.ARM.GraphConstant", [core GraphConstantARM], GRAPH_CONSTANT, [IN_GRAPH PURE CONSTANT IRREGULAR];
    GraphEntryPointARM = "spirv.ARM.GraphEntryPoint", [core GraphEntryPointARM], GRAPH_ENTRY_POINT, [IN_MODULE IRREGULAR];
    GraphOutputsARM = "spirv.ARM.GraphOutputs", [core GraphSetOutputARM], GRAPH_OUTPUTS, [IN_GRAPH PURE TERMINATOR IRREGULAR];

    // Group
    GroupBroadcast = "spirv.GroupBroadcast", [core GroupBroadcast], GROUP_BROADCAST, [PURE];
    GroupFAdd = "spirv.GroupFAdd", [core GroupFAdd], GROUP_FLOAT, [PURE];
    GroupFMax = "spirv.GroupFMax", [core GroupFMax], GROUP_FLOAT, [PURE];
    GroupFMin = "spirv.GroupFMin", [core GroupFMin], GROUP_FLOAT, [PURE];
    GroupFMulKHR = "spirv.KHR.GroupFMul", [core GroupFMulKHR], GROUP_FLOAT, [PURE];
    GroupIAdd = "spirv.GroupIAdd", [core GroupIAdd], GROUP_INT, [PURE];
    GroupIMulKHR = "spirv.KHR.GroupIMul", [core GroupIMulKHR], GROUP_INT, [PURE];
    GroupSMax = "spirv.GroupSMax", [core GroupSMax], GROUP_INT, [PURE];
    GroupSMin = "spirv.GroupSMin", [core GroupSMin], GROUP_INT, [PURE];
    GroupUMax = "spirv.GroupUMax", [core GroupUMax], GROUP_INT, [PURE];
    GroupUMin = "spirv.GroupUMin", [core GroupUMin], GROUP_INT, [PURE];
    INTELSubgroupBlockRead = "spirv.INTEL.SubgroupBlockRead", [core SubgroupBlockReadINTEL], BLOCK_READ, [];
    INTELSubgroupBlockWrite = "spirv.INTEL.SubgroupBlockWrite", [core SubgroupBlockWriteINTEL], BLOCK_WRITE, [];
    KHRSubgroupBallot = "spirv.KHR.SubgroupBallot", [core SubgroupBallotKHR], KHR_BALLOT, [];

    // Image
    Image = "spirv.Image", [core Image], IMAGE_OF, [PURE];
    ImageDrefGather = "spirv.ImageDrefGather", [core ImageDrefGather], DREF_GATHER, [PURE];
    ImageFetch = "spirv.ImageFetch", [core ImageFetch], FETCH, [];
    ImageQuerySize = "spirv.ImageQuerySize", [core ImageQuerySize], QUERY_SIZE, [PURE];
    ImageRead = "spirv.ImageRead", [core ImageRead], READ, [];
    ImageSampleExplicitLod = "spirv.ImageSampleExplicitLod", [core ImageSampleExplicitLod], SAMPLE_EXPLICIT, [];
    ImageSampleImplicitLod = "spirv.ImageSampleImplicitLod", [core ImageSampleImplicitLod], SAMPLE_IMPLICIT, [];
    ImageSampleProjDrefImplicitLod = "spirv.ImageSampleProjDrefImplicitLod", [core ImageSampleProjDrefImplicitLod], SAMPLE_DREF, [];
    ImageWrite = "spirv.ImageWrite", [core ImageWrite], WRITE, [];

    // Integer dot products
    SDot = "spirv.SDot", [core SDot], INT_DOT, [SIGNED COMMUTATIVE PURE];
    SDotAccSat = "spirv.SDotAccSat", [core SDotAccSat], INT_DOT_ACCUMULATE, [SIGNED PURE];
    SUDot = "spirv.SUDot", [core SUDot], INT_DOT, [SIGNED UNSIGNED PURE];
    SUDotAccSat = "spirv.SUDotAccSat", [core SUDotAccSat], INT_DOT_ACCUMULATE, [SIGNED UNSIGNED PURE];
    UDot = "spirv.UDot", [core UDot], INT_DOT, [UNSIGNED COMMUTATIVE PURE];
    UDotAccSat = "spirv.UDotAccSat", [core UDotAccSat], INT_DOT_ACCUMULATE, [UNSIGNED PURE];

    // Intel extensions
    INTELControlBarrierArrive = "spirv.INTEL.ControlBarrierArrive", [core ControlBarrierArriveINTEL], SPLIT_BARRIER, [];
    INTELControlBarrierWait = "spirv.INTEL.ControlBarrierWait", [core ControlBarrierWaitINTEL], SPLIT_BARRIER, [];
    INTELConvertBF16ToF = "spirv.INTEL.ConvertBF16ToF", [core ConvertBF16ToFINTEL], FROM_BF16, [SAME_SHAPE];
    INTELConvertFToBF16 = "spirv.INTEL.ConvertFToBF16", [core ConvertFToBF16INTEL], TO_BF16, [SAME_SHAPE];
    INTELRoundFToTF32 = "spirv.INTEL.RoundFToTF32", [core RoundFToTF32INTEL], TO_TF32, [SAME_SHAPE];

    // Logical
    FOrdEqual = "spirv.FOrdEqual", [core FOrdEqual], FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FOrdGreaterThan = "spirv.FOrdGreaterThan", [core FOrdGreaterThan], FLOAT_COMPARISON, [PURE];
    FOrdGreaterThanEqual = "spirv.FOrdGreaterThanEqual", [core FOrdGreaterThanEqual], FLOAT_COMPARISON, [PURE];
    FOrdLessThan = "spirv.FOrdLessThan", [core FOrdLessThan], FLOAT_COMPARISON, [PURE];
    FOrdLessThanEqual = "spirv.FOrdLessThanEqual", [core FOrdLessThanEqual], FLOAT_COMPARISON, [PURE];
    FOrdNotEqual = "spirv.FOrdNotEqual", [core FOrdNotEqual], FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FUnordEqual = "spirv.FUnordEqual", [core FUnordEqual], FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FUnordGreaterThan = "spirv.FUnordGreaterThan", [core FUnordGreaterThan], FLOAT_COMPARISON, [PURE];
    FUnordGreaterThanEqual = "spirv.FUnordGreaterThanEqual", [core FUnordGreaterThanEqual], FLOAT_COMPARISON, [PURE];
    FUnordLessThan = "spirv.FUnordLessThan", [core FUnordLessThan], FLOAT_COMPARISON, [PURE];
    FUnordLessThanEqual = "spirv.FUnordLessThanEqual", [core FUnordLessThanEqual], FLOAT_COMPARISON, [PURE];
    FUnordNotEqual = "spirv.FUnordNotEqual", [core FUnordNotEqual], FLOAT_COMPARISON, [COMMUTATIVE PURE];
    IEqual = "spirv.IEqual", [core IEqual], INT_COMPARISON, [COMMUTATIVE SPECIALIZABLE PURE];
    INotEqual = "spirv.INotEqual", [core INotEqual], INT_COMPARISON, [COMMUTATIVE SPECIALIZABLE PURE];
    IsFinite = "spirv.IsFinite", [core IsFinite], FLOAT_PREDICATE, [PURE];
    IsInf = "spirv.IsInf", [core IsInf], FLOAT_PREDICATE, [PURE];
    IsNan = "spirv.IsNan", [core IsNan], FLOAT_PREDICATE, [PURE];
    LogicalAnd = "spirv.LogicalAnd", [core LogicalAnd], BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalEqual = "spirv.LogicalEqual", [core LogicalEqual], BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalNot = "spirv.LogicalNot", [core LogicalNot], BOOL_UNARY, [SPECIALIZABLE PURE];
    LogicalNotEqual = "spirv.LogicalNotEqual", [core LogicalNotEqual], BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalOr = "spirv.LogicalOr", [core LogicalOr], BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    Ordered = "spirv.Ordered", [core Ordered], FLOAT_COMPARISON, [COMMUTATIVE PURE];
    SGreaterThan = "spirv.SGreaterThan", [core SGreaterThan], INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SGreaterThanEqual = "spirv.SGreaterThanEqual", [core SGreaterThanEqual], INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SLessThan = "spirv.SLessThan", [core SLessThan], INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SLessThanEqual = "spirv.SLessThanEqual", [core SLessThanEqual], INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    Select = "spirv.Select", [core Select], SELECT, [PURE SPECIALIZABLE];
    UGreaterThan = "spirv.UGreaterThan", [core UGreaterThan], INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    UGreaterThanEqual = "spirv.UGreaterThanEqual", [core UGreaterThanEqual], INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    ULessThan = "spirv.ULessThan", [core ULessThan], INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    ULessThanEqual = "spirv.ULessThanEqual", [core ULessThanEqual], INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    Unordered = "spirv.Unordered", [core Unordered], FLOAT_COMPARISON, [COMMUTATIVE PURE];

    // Matrix
    MatrixTimesMatrix = "spirv.MatrixTimesMatrix", [core MatrixTimesMatrix], MATRIX_TIMES_MATRIX, [PURE];
    MatrixTimesScalar = "spirv.MatrixTimesScalar", [core MatrixTimesScalar], MATRIX_TIMES_SCALAR, [PURE];
    MatrixTimesVector = "spirv.MatrixTimesVector", [core MatrixTimesVector], MATRIX_TIMES_VECTOR, [PURE];
    Transpose = "spirv.Transpose", [core Transpose], TRANSPOSE, [PURE];
    VectorTimesMatrix = "spirv.VectorTimesMatrix", [core VectorTimesMatrix], VECTOR_TIMES_MATRIX, [PURE];

    // Memory
    AccessChain = "spirv.AccessChain", [core AccessChain], ACCESS_CHAIN, [PURE];
    CopyMemory = "spirv.CopyMemory", [core CopyMemory], COPY_MEMORY, [];
    InBoundsPtrAccessChain = "spirv.InBoundsPtrAccessChain", [core InBoundsPtrAccessChain], POINTER_ACCESS_CHAIN, [PURE];
    Load = "spirv.Load", [core Load], LOAD, [];
    PtrAccessChain = "spirv.PtrAccessChain", [core PtrAccessChain], POINTER_ACCESS_CHAIN, [PURE];
    Store = "spirv.Store", [core Store], STORE, [];
    Variable = "spirv.Variable", [core Variable], VARIABLE, [];

    // Mesh
    EXTEmitMeshTasks = "spirv.EXT.EmitMeshTasks", [core EmitMeshTasksEXT], MESH_TASKS, [TERMINATOR];
    EXTSetMeshOutputs = "spirv.EXT.SetMeshOutputs", [core SetMeshOutputsEXT], MESH_OUTPUTS, [];

    // Miscellaneous
    KHRAssumeTrue = "spirv.KHR.AssumeTrue", [core AssumeTrueKHR], ASSUME, [];
    Undef = "spirv.Undef", [core Undef], UNDEF, [PURE IRREGULAR];

    // Subgroups
    GroupNonUniformAll = "spirv.GroupNonUniformAll", [core GroupNonUniformAll], VOTE, [];
    GroupNonUniformAllEqual = "spirv.GroupNonUniformAllEqual", [core GroupNonUniformAllEqual], ALL_EQUAL, [];
    GroupNonUniformAny = "spirv.GroupNonUniformAny", [core GroupNonUniformAny], VOTE, [];
    GroupNonUniformBallot = "spirv.GroupNonUniformBallot", [core GroupNonUniformBallot], SUBGROUP_BALLOT, [];
    GroupNonUniformBallotBitCount = "spirv.GroupNonUniformBallotBitCount", [core GroupNonUniformBallotBitCount], BALLOT_COUNT, [];
    GroupNonUniformBallotFindLSB = "spirv.GroupNonUniformBallotFindLSB", [core GroupNonUniformBallotFindLSB], BALLOT_FIND, [];
    GroupNonUniformBallotFindMSB = "spirv.GroupNonUniformBallotFindMSB", [core GroupNonUniformBallotFindMSB], BALLOT_FIND, [];
    GroupNonUniformBitwiseAnd = "spirv.GroupNonUniformBitwiseAnd", [core GroupNonUniformBitwiseAnd], SUBGROUP_INT, [];
    GroupNonUniformBitwiseOr = "spirv.GroupNonUniformBitwiseOr", [core GroupNonUniformBitwiseOr], SUBGROUP_INT, [];
    GroupNonUniformBitwiseXor = "spirv.GroupNonUniformBitwiseXor", [core GroupNonUniformBitwiseXor], SUBGROUP_INT, [];
    GroupNonUniformBroadcast = "spirv.GroupNonUniformBroadcast", [core GroupNonUniformBroadcast], SUBGROUP_BROADCAST, [PURE];
    GroupNonUniformElect = "spirv.GroupNonUniformElect", [core GroupNonUniformElect], ELECT, [];
    GroupNonUniformFAdd = "spirv.GroupNonUniformFAdd", [core GroupNonUniformFAdd], SUBGROUP_FLOAT, [];
    GroupNonUniformFMax = "spirv.GroupNonUniformFMax", [core GroupNonUniformFMax], SUBGROUP_FLOAT, [];
    GroupNonUniformFMin = "spirv.GroupNonUniformFMin", [core GroupNonUniformFMin], SUBGROUP_FLOAT, [];
    GroupNonUniformFMul = "spirv.GroupNonUniformFMul", [core GroupNonUniformFMul], SUBGROUP_FLOAT, [];
    GroupNonUniformIAdd = "spirv.GroupNonUniformIAdd", [core GroupNonUniformIAdd], SUBGROUP_INT, [];
    GroupNonUniformIMul = "spirv.GroupNonUniformIMul", [core GroupNonUniformIMul], SUBGROUP_INT, [];
    GroupNonUniformLogicalAnd = "spirv.GroupNonUniformLogicalAnd", [core GroupNonUniformLogicalAnd], SUBGROUP_BOOL, [];
    GroupNonUniformLogicalOr = "spirv.GroupNonUniformLogicalOr", [core GroupNonUniformLogicalOr], SUBGROUP_BOOL, [];
    GroupNonUniformLogicalXor = "spirv.GroupNonUniformLogicalXor", [core GroupNonUniformLogicalXor], SUBGROUP_BOOL, [];
    GroupNonUniformQuadSwap = "spirv.GroupNonUniformQuadSwap", [core GroupNonUniformQuadSwap], QUAD_SWAP, [];
    GroupNonUniformRotateKHR = "spirv.GroupNonUniformRotateKHR", [core GroupNonUniformRotateKHR], ROTATE, [PURE];
    GroupNonUniformSMax = "spirv.GroupNonUniformSMax", [core GroupNonUniformSMax], SUBGROUP_INT, [SIGNED];
    GroupNonUniformSMin = "spirv.GroupNonUniformSMin", [core GroupNonUniformSMin], SUBGROUP_INT, [SIGNED];
    GroupNonUniformShuffle = "spirv.GroupNonUniformShuffle", [core GroupNonUniformShuffle], SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleDown = "spirv.GroupNonUniformShuffleDown", [core GroupNonUniformShuffleDown], SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleUp = "spirv.GroupNonUniformShuffleUp", [core GroupNonUniformShuffleUp], SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleXor = "spirv.GroupNonUniformShuffleXor", [core GroupNonUniformShuffleXor], SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformUMax = "spirv.GroupNonUniformUMax", [core GroupNonUniformUMax], SUBGROUP_INT, [UNSIGNED];
    GroupNonUniformUMin = "spirv.GroupNonUniformUMin", [core GroupNonUniformUMin], SUBGROUP_INT, [UNSIGNED];

    // Primitive
    EmitVertex = "spirv.EmitVertex", [core EmitVertex], NULLARY, [];
    EndPrimitive = "spirv.EndPrimitive", [core EndPrimitive], NULLARY, [];

    // Structure
    AddressOf = "spirv.mlir.addressof", [none], ADDRESS_OF, [IN_FUNCTION PURE];
    Constant = "spirv.Constant", [core Constant], CONSTANT, [CONSTANT PURE IRREGULAR];
    EXTConstantCompositeReplicate = "spirv.EXT.ConstantCompositeReplicate", [core ConstantCompositeReplicateEXT], REPLICATE, [PURE IRREGULAR];
    EXTSpecConstantCompositeReplicate = "spirv.EXT.SpecConstantCompositeReplicate", [core SpecConstantCompositeReplicateEXT], SPEC_REPLICATE, [IN_MODULE SYMBOL IRREGULAR];
    EntryPoint = "spirv.EntryPoint", [core EntryPoint], ENTRY_POINT, [IN_MODULE IRREGULAR];
    ExecutionMode = "spirv.ExecutionMode", [core ExecutionMode], EXECUTION_MODE, [IN_MODULE IRREGULAR];
    Func = "spirv.func", [core Function], FUNC, [SYMBOL IN_MODULE ISOLATED IRREGULAR];
    Module = "spirv.module", [none], MODULE, [ISOLATED SYMBOL_TABLE SYMBOL];
    ReferenceOf = "spirv.mlir.referenceof", [none], REFERENCE_OF, [PURE];
    SpecConstant = "spirv.SpecConstant", [core SpecConstant], SPEC_CONSTANT, [IN_MODULE SYMBOL IRREGULAR];
    SpecConstantComposite = "spirv.SpecConstantComposite", [core SpecConstantComposite], SPEC_COMPOSITE, [IN_MODULE SYMBOL IRREGULAR];
    SpecConstantOperation = "spirv.SpecConstantOperation", [core SpecConstantOp], SPEC_OPERATION, [PURE IN_FUNCTION IRREGULAR];
    Yield = "spirv.mlir.yield", [none], YIELD, [PURE TERMINATOR];
    GlobalVariable = "spirv.GlobalVariable", [core Variable], GLOBAL_VARIABLE, [IN_MODULE SYMBOL IRREGULAR];

    // What MLIR cannot say; see docs/text-format.md
    Break = "spirv.mlir.break", [none], EXIT, [EXTENSION TERMINATOR IN_FUNCTION];
    Continue = "spirv.mlir.continue", [none], EXIT, [EXTENSION TERMINATOR IN_FUNCTION];
    SwitchBreak = "spirv.mlir.switch_break", [none], EXIT, [EXTENSION TERMINATOR IN_FUNCTION];
    ContinueTarget = "spirv.mlir.continue_target", [none], MARKER, [EXTENSION IN_FUNCTION];
    Decorate = "spirv.mlir.decorate", [none], DECORATE, [EXTENSION IN_FUNCTION];
    SelectionMerge = "spirv.SelectionMerge", [core SelectionMerge], SELECTION_MERGE, [EXTENSION TERMINATOR IN_FUNCTION IRREGULAR];
    LoopMerge = "spirv.LoopMerge", [core LoopMerge], LOOP_MERGE, [EXTENSION TERMINATOR IN_FUNCTION IRREGULAR];
    GlobalConstant = "spirv.GlobalConstant", [none], GLOBAL_CONSTANT, [EXTENSION SYMBOL IN_MODULE];
    SpecConstantOp = "spirv.SpecConstantOp", [core SpecConstantOp], GLOBAL_SPEC_OPERATION, [EXTENSION SYMBOL IN_MODULE IRREGULAR];
    ExecutionModeId = "spirv.ExecutionModeId", [core ExecutionModeId], EXECUTION_MODE_ID, [EXTENSION IN_MODULE IRREGULAR];
    ExtInst = "spirv.ExtInst", [core ExtInst], EXTENDED, [EXTENSION IRREGULAR];
    ExtInstImport = "spirv.ExtInstImport", [core ExtInstImport], SET_IMPORT, [EXTENSION IN_MODULE IRREGULAR];
    Name = "spirv.Name", [core Name], NAMES, [EXTENSION IN_MODULE IRREGULAR];

    // Other dialects
    BuiltinModule = "builtin.module", [none], BUILTIN_MODULE, [ISOLATED SYMBOL SYMBOL_TABLE];
    UnrealizedCast = "builtin.unrealized_conversion_cast", [none], UNREALIZED_CAST, [PURE];
    FuncFunc = "func.func", [none], FUNC_FUNC, [ISOLATED SYMBOL];
    FuncCall = "func.call", [none], FUNC_CALL, [];
    FuncReturn = "func.return", [none], MERGE, [PURE TERMINATOR];
    ArithConstant = "arith.constant", [none], ARITH_CONSTANT, [PURE CONSTANT];
    Unregistered = "", [none], UNREGISTERED, [];
}
