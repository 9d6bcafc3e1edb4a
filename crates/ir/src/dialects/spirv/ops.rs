//! One line per hand-written op: its constant, its name, its instruction, its shape and its traits.

use super::mlir24::forms::*;
use super::shapes::*;
use crate::define::ops;
use crate::define::prelude::{BRANCH, NULLARY, RETURN_LIKE};

ops! {
    dialect Spirv;

    // Arithmetic
    Dot = "spirv.Dot" as core Dot, DOT, [PURE];
    FAdd = "spirv.FAdd" as core FAdd, FLOAT_ARITHMETIC, [COMMUTATIVE PURE];
    FDiv = "spirv.FDiv" as core FDiv, FLOAT_ARITHMETIC, [PURE];
    FMod = "spirv.FMod" as core FMod, FLOAT_BINARY, [PURE];
    FMul = "spirv.FMul" as core FMul, FLOAT_ARITHMETIC, [COMMUTATIVE PURE];
    FNegate = "spirv.FNegate" as core FNegate, FLOAT_NEGATION, [PURE];
    FRem = "spirv.FRem" as core FRem, FLOAT_BINARY, [PURE];
    FSub = "spirv.FSub" as core FSub, FLOAT_ARITHMETIC, [PURE];
    IAdd = "spirv.IAdd" as core IAdd, INT_ARITHMETIC, [COMMUTATIVE SPECIALIZABLE PURE];
    IAddCarry = "spirv.IAddCarry" as core IAddCarry, WITH_CARRY, [COMMUTATIVE PURE];
    IMul = "spirv.IMul" as core IMul, INT_ARITHMETIC, [COMMUTATIVE SPECIALIZABLE PURE];
    ISub = "spirv.ISub" as core ISub, INT_ARITHMETIC, [SPECIALIZABLE PURE];
    ISubBorrow = "spirv.ISubBorrow" as core ISubBorrow, WITH_CARRY, [PURE];
    SDiv = "spirv.SDiv" as core SDiv, INT_ARITHMETIC, [SPECIALIZABLE PURE];
    SMod = "spirv.SMod" as core SMod, INT_BINARY, [SPECIALIZABLE PURE];
    SMulExtended = "spirv.SMulExtended" as core SMulExtended, WITH_CARRY, [PURE COMMUTATIVE];
    SNegate = "spirv.SNegate" as core SNegate, INT_NEGATION, [SPECIALIZABLE PURE];
    SRem = "spirv.SRem" as core SRem, INT_BINARY, [SPECIALIZABLE PURE];
    UDiv = "spirv.UDiv" as core UDiv, INT_ARITHMETIC, [UNSIGNED SPECIALIZABLE PURE];
    UMod = "spirv.UMod" as core UMod, INT_BINARY, [UNSIGNED SPECIALIZABLE PURE];
    UMulExtended = "spirv.UMulExtended" as core UMulExtended, WITH_CARRY, [PURE COMMUTATIVE];
    VectorTimesScalar = "spirv.VectorTimesScalar" as core VectorTimesScalar, VECTOR_TIMES_SCALAR, [PURE];

    // Atomic
    AtomicAnd = "spirv.AtomicAnd" as core AtomicAnd, ATOMIC_INT, [];
    AtomicCompareExchange = "spirv.AtomicCompareExchange" as core AtomicCompareExchange, ATOMIC_COMPARE_EXCHANGE, [];
    AtomicCompareExchangeWeak = "spirv.AtomicCompareExchangeWeak" as core AtomicCompareExchangeWeak, ATOMIC_COMPARE_EXCHANGE, [];
    AtomicExchange = "spirv.AtomicExchange" as core AtomicExchange, ATOMIC_EXCHANGE, [];
    AtomicIAdd = "spirv.AtomicIAdd" as core AtomicIAdd, ATOMIC_INT, [];
    AtomicIDecrement = "spirv.AtomicIDecrement" as core AtomicIDecrement, ATOMIC_STEP, [];
    AtomicIIncrement = "spirv.AtomicIIncrement" as core AtomicIIncrement, ATOMIC_STEP, [];
    AtomicISub = "spirv.AtomicISub" as core AtomicISub, ATOMIC_INT, [];
    AtomicOr = "spirv.AtomicOr" as core AtomicOr, ATOMIC_INT, [];
    AtomicSMax = "spirv.AtomicSMax" as core AtomicSMax, ATOMIC_INT, [];
    AtomicSMin = "spirv.AtomicSMin" as core AtomicSMin, ATOMIC_INT, [];
    AtomicUMax = "spirv.AtomicUMax" as core AtomicUMax, ATOMIC_INT, [UNSIGNED];
    AtomicUMin = "spirv.AtomicUMin" as core AtomicUMin, ATOMIC_INT, [UNSIGNED];
    AtomicXor = "spirv.AtomicXor" as core AtomicXor, ATOMIC_INT, [];
    EXTAtomicFAdd = "spirv.EXT.AtomicFAdd" as core AtomicFAddEXT, ATOMIC_FLOAT, [];

    // Barrier
    ControlBarrier = "spirv.ControlBarrier" as core ControlBarrier, CONTROL_BARRIER, [];
    MemoryBarrier = "spirv.MemoryBarrier" as core MemoryBarrier, MEMORY_BARRIER, [];

    // Bit
    BitCount = "spirv.BitCount" as core BitCount, INT_UNARY, [PURE];
    BitFieldInsert = "spirv.BitFieldInsert" as core BitFieldInsert, BIT_FIELD_INSERT, [PURE];
    BitFieldSExtract = "spirv.BitFieldSExtract" as core BitFieldSExtract, BIT_FIELD_EXTRACT, [SIGNED PURE];
    BitFieldUExtract = "spirv.BitFieldUExtract" as core BitFieldUExtract, BIT_FIELD_EXTRACT, [UNSIGNED PURE];
    BitReverse = "spirv.BitReverse" as core BitReverse, INT_UNARY, [PURE];
    BitwiseAnd = "spirv.BitwiseAnd" as core BitwiseAnd, INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    BitwiseOr = "spirv.BitwiseOr" as core BitwiseOr, INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    BitwiseXor = "spirv.BitwiseXor" as core BitwiseXor, INT_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    Not = "spirv.Not" as core Not, INT_UNARY, [SPECIALIZABLE PURE];
    ShiftLeftLogical = "spirv.ShiftLeftLogical" as core ShiftLeftLogical, SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];
    ShiftRightArithmetic = "spirv.ShiftRightArithmetic" as core ShiftRightArithmetic, SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];
    ShiftRightLogical = "spirv.ShiftRightLogical" as core ShiftRightLogical, SHIFT, [SPECIALIZABLE PURE SAME_SHAPE];

    // OpenCL.std
    CLAcos = "spirv.CL.acos" as cl acos, FLOAT_UNARY, [PURE];
    CLAcosh = "spirv.CL.acosh" as cl acosh, FLOAT_UNARY, [PURE];
    CLAsin = "spirv.CL.asin" as cl asin, FLOAT_UNARY, [PURE];
    CLAsinh = "spirv.CL.asinh" as cl asinh, FLOAT_UNARY, [PURE];
    CLAtan = "spirv.CL.atan" as cl atan, FLOAT_UNARY, [PURE];
    CLAtan2 = "spirv.CL.atan2" as cl atan2, FLOAT_BINARY, [PURE];
    CLAtanh = "spirv.CL.atanh" as cl atanh, FLOAT_UNARY, [PURE];
    CLCeil = "spirv.CL.ceil" as cl ceil, FLOAT_UNARY, [PURE];
    CLCos = "spirv.CL.cos" as cl cos, FLOAT_UNARY, [PURE];
    CLCosh = "spirv.CL.cosh" as cl cosh, FLOAT_UNARY, [PURE];
    CLErf = "spirv.CL.erf" as cl erf, FLOAT_UNARY, [PURE];
    CLExp = "spirv.CL.exp" as cl exp, FLOAT_UNARY, [PURE];
    CLFAbs = "spirv.CL.fabs" as cl fabs, FLOAT_UNARY, [PURE];
    CLFMax = "spirv.CL.fmax" as cl fmax, FLOAT_BINARY, [PURE];
    CLFMin = "spirv.CL.fmin" as cl fmin, FLOAT_BINARY, [PURE];
    CLFloor = "spirv.CL.floor" as cl floor, FLOAT_UNARY, [PURE];
    CLFma = "spirv.CL.fma" as cl fma, FLOAT_TERNARY, [PURE];
    CLLog = "spirv.CL.log" as cl log, FLOAT_UNARY, [PURE];
    CLMix = "spirv.CL.mix" as cl mix, FLOAT_TERNARY, [PURE];
    CLPow = "spirv.CL.pow" as cl pow, FLOAT_BINARY, [PURE];
    CLPrintf = "spirv.CL.printf" as cl printf, PRINTF, [];
    CLRint = "spirv.CL.rint" as cl rint, FLOAT_UNARY, [PURE];
    CLRound = "spirv.CL.round" as cl round, FLOAT_UNARY, [PURE];
    CLRsqrt = "spirv.CL.rsqrt" as cl rsqrt, FLOAT_UNARY, [PURE];
    CLSAbs = "spirv.CL.s_abs" as cl s_abs, INT_UNARY, [PURE];
    CLSMax = "spirv.CL.s_max" as cl s_max, INT_BINARY, [PURE];
    CLSMin = "spirv.CL.s_min" as cl s_min, INT_BINARY, [PURE];
    CLSin = "spirv.CL.sin" as cl sin, FLOAT_UNARY, [PURE];
    CLSinh = "spirv.CL.sinh" as cl sinh, FLOAT_UNARY, [PURE];
    CLSqrt = "spirv.CL.sqrt" as cl sqrt, FLOAT_UNARY, [PURE];
    CLTan = "spirv.CL.tan" as cl tan, FLOAT_UNARY, [PURE];
    CLTanh = "spirv.CL.tanh" as cl tanh, FLOAT_UNARY, [PURE];
    CLUMax = "spirv.CL.u_max" as cl u_max, INT_BINARY, [PURE];
    CLUMin = "spirv.CL.u_min" as cl u_min, INT_BINARY, [PURE];

    // Cast
    Bitcast = "spirv.Bitcast" as core Bitcast, BITCAST, [PURE];
    ConvertFToS = "spirv.ConvertFToS" as core ConvertFToS, FLOAT_TO_INT, [PURE SAME_SHAPE];
    ConvertFToU = "spirv.ConvertFToU" as core ConvertFToU, FLOAT_TO_INT, [PURE SAME_SHAPE];
    ConvertPtrToU = "spirv.ConvertPtrToU" as core ConvertPtrToU, POINTER_TO_INT, [];
    ConvertSToF = "spirv.ConvertSToF" as core ConvertSToF, INT_TO_FLOAT, [SIGNED PURE SAME_SHAPE];
    ConvertUToF = "spirv.ConvertUToF" as core ConvertUToF, INT_TO_FLOAT, [UNSIGNED PURE SAME_SHAPE];
    ConvertUToPtr = "spirv.ConvertUToPtr" as core ConvertUToPtr, INT_TO_POINTER, [UNSIGNED];
    FConvert = "spirv.FConvert" as core FConvert, FLOAT_TO_FLOAT, [SPECIALIZABLE PURE SAME_SHAPE];
    GenericCastToPtr = "spirv.GenericCastToPtr" as core GenericCastToPtr, POINTER_TO_POINTER, [PURE];
    GenericCastToPtrExplicit = "spirv.GenericCastToPtrExplicit" as core GenericCastToPtrExplicit, POINTER_TO_POINTER, [PURE];
    PtrCastToGeneric = "spirv.PtrCastToGeneric" as core PtrCastToGeneric, POINTER_TO_POINTER, [PURE];
    SConvert = "spirv.SConvert" as core SConvert, INT_TO_INT, [SPECIALIZABLE SIGNED PURE SAME_SHAPE];
    UConvert = "spirv.UConvert" as core UConvert, INT_TO_INT, [UNSIGNED SPECIALIZABLE PURE SAME_SHAPE];

    // Composite
    CompositeConstruct = "spirv.CompositeConstruct" as core CompositeConstruct, CONSTRUCT, [PURE];
    CompositeExtract = "spirv.CompositeExtract" as core CompositeExtract, EXTRACT, [PURE SPECIALIZABLE];
    CompositeInsert = "spirv.CompositeInsert" as core CompositeInsert, INSERT, [PURE SPECIALIZABLE];
    VectorExtractDynamic = "spirv.VectorExtractDynamic" as core VectorExtractDynamic, EXTRACT_DYNAMIC, [PURE];
    VectorInsertDynamic = "spirv.VectorInsertDynamic" as core VectorInsertDynamic, INSERT_DYNAMIC, [PURE];
    VectorShuffle = "spirv.VectorShuffle" as core VectorShuffle, SHUFFLE, [PURE];

    // Control flow
    Branch = "spirv.Branch" as core Branch, BRANCH, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    BranchConditional = "spirv.BranchConditional" as core BranchConditional, BRANCH_CONDITIONAL, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    FunctionCall = "spirv.FunctionCall" as core FunctionCall, CALL, [IN_FUNCTION CALL], mlir24 CALL_24;
    Kill = "spirv.Kill" as core Kill, NULLARY, [TERMINATOR];
    Loop = "spirv.mlir.loop", LOOP, [IN_FUNCTION CONSTRUCT];
    Merge = "spirv.mlir.merge", RETURN_LIKE, [PURE TERMINATOR];
    Return = "spirv.Return" as core Return, NULLARY, [IN_FUNCTION PURE TERMINATOR RETURN];
    ReturnValue = "spirv.ReturnValue" as core ReturnValue, RETURN_VALUE, [IN_FUNCTION PURE TERMINATOR RETURN];
    Selection = "spirv.mlir.selection", SELECTION, [IN_FUNCTION CONSTRUCT];
    Switch = "spirv.Switch" as core Switch, SWITCH, [IN_FUNCTION PURE TERMINATOR IRREGULAR];
    Unreachable = "spirv.Unreachable" as core Unreachable, NULLARY, [IN_FUNCTION TERMINATOR];

    // Cooperative matrices
    KHRCooperativeMatrixLength = "spirv.KHR.CooperativeMatrixLength" as core CooperativeMatrixLengthKHR, COOPERATIVE_LENGTH, [PURE];
    KHRCooperativeMatrixLoad = "spirv.KHR.CooperativeMatrixLoad" as core CooperativeMatrixLoadKHR, COOPERATIVE_LOAD, [];
    KHRCooperativeMatrixMulAdd = "spirv.KHR.CooperativeMatrixMulAdd" as core CooperativeMatrixMulAddKHR, COOPERATIVE_MUL_ADD, [PURE];
    KHRCooperativeMatrixStore = "spirv.KHR.CooperativeMatrixStore" as core CooperativeMatrixStoreKHR, COOPERATIVE_STORE, [];

    // GLSL.std.450
    GLAcos = "spirv.GL.Acos" as gl Acos, NARROW_FLOAT_UNARY, [PURE];
    GLAcosh = "spirv.GL.Acosh" as gl Acosh, NARROW_FLOAT_UNARY, [PURE];
    GLAsin = "spirv.GL.Asin" as gl Asin, NARROW_FLOAT_UNARY, [PURE];
    GLAsinh = "spirv.GL.Asinh" as gl Asinh, NARROW_FLOAT_UNARY, [PURE];
    GLAtan = "spirv.GL.Atan" as gl Atan, NARROW_FLOAT_UNARY, [PURE];
    GLAtanh = "spirv.GL.Atanh" as gl Atanh, NARROW_FLOAT_UNARY, [PURE];
    GLCeil = "spirv.GL.Ceil" as gl Ceil, FLOAT_UNARY, [PURE];
    GLCos = "spirv.GL.Cos" as gl Cos, NARROW_FLOAT_UNARY, [PURE];
    GLCosh = "spirv.GL.Cosh" as gl Cosh, NARROW_FLOAT_UNARY, [PURE];
    GLCross = "spirv.GL.Cross" as gl Cross, FLOAT_BINARY, [PURE];
    GLDistance = "spirv.GL.Distance" as gl Distance, DISTANCE, [PURE];
    GLExp = "spirv.GL.Exp" as gl Exp, NARROW_FLOAT_UNARY, [PURE];
    GLExp2 = "spirv.GL.Exp2" as gl Exp2, NARROW_FLOAT_UNARY, [PURE];
    GLFAbs = "spirv.GL.FAbs" as gl FAbs, FLOAT_UNARY, [PURE];
    GLFClamp = "spirv.GL.FClamp" as gl FClamp, GL_FLOAT_TERNARY, [PURE];
    GLFMax = "spirv.GL.FMax" as gl FMax, FLOAT_BINARY, [PURE];
    GLFMin = "spirv.GL.FMin" as gl FMin, FLOAT_BINARY, [PURE];
    GLFMix = "spirv.GL.FMix" as gl FMix, MIX, [PURE];
    GLFSign = "spirv.GL.FSign" as gl FSign, FLOAT_UNARY, [PURE];
    GLFindILsb = "spirv.GL.FindILsb" as gl FindILsb, INT_UNARY, [PURE];
    GLFindSMsb = "spirv.GL.FindSMsb" as gl FindSMsb, INT32_UNARY, [PURE];
    GLFindUMsb = "spirv.GL.FindUMsb" as gl FindUMsb, INT32_UNARY, [PURE];
    GLFloor = "spirv.GL.Floor" as gl Floor, FLOAT_UNARY, [PURE];
    GLFma = "spirv.GL.Fma" as gl Fma, GL_FLOAT_TERNARY, [PURE];
    GLFract = "spirv.GL.Fract" as gl Fract, FLOAT_UNARY, [PURE];
    GLFrexpStruct = "spirv.GL.FrexpStruct" as gl FrexpStruct, FREXP, [PURE];
    GLInverseSqrt = "spirv.GL.InverseSqrt" as gl InverseSqrt, FLOAT_UNARY, [PURE];
    GLLdexp = "spirv.GL.Ldexp" as gl Ldexp, LDEXP, [PURE];
    GLLength = "spirv.GL.Length" as gl Length, LENGTH, [PURE];
    GLLog = "spirv.GL.Log" as gl Log, NARROW_FLOAT_UNARY, [PURE];
    GLLog2 = "spirv.GL.Log2" as gl Log2, NARROW_FLOAT_UNARY, [PURE];
    GLNormalize = "spirv.GL.Normalize" as gl Normalize, FLOAT_UNARY, [PURE];
    GLPackHalf2x16 = "spirv.GL.PackHalf2x16" as gl PackHalf2x16, PACK_2, [PURE];
    GLPackSnorm4x8 = "spirv.GL.PackSnorm4x8" as gl PackSnorm4x8, PACK_4, [PURE];
    GLPow = "spirv.GL.Pow" as gl Pow, NARROW_FLOAT_BINARY, [PURE];
    GLReflect = "spirv.GL.Reflect" as gl Reflect, FLOAT_BINARY, [PURE];
    GLRound = "spirv.GL.Round" as gl Round, FLOAT_UNARY, [PURE];
    GLRoundEven = "spirv.GL.RoundEven" as gl RoundEven, FLOAT_UNARY, [PURE];
    GLSAbs = "spirv.GL.SAbs" as gl SAbs, INT_UNARY, [PURE];
    GLSClamp = "spirv.GL.SClamp" as gl SClamp, GL_INT_TERNARY, [PURE];
    GLSMax = "spirv.GL.SMax" as gl SMax, INT_BINARY, [PURE];
    GLSMin = "spirv.GL.SMin" as gl SMin, INT_BINARY, [PURE];
    GLSSign = "spirv.GL.SSign" as gl SSign, INT_UNARY, [PURE];
    GLSin = "spirv.GL.Sin" as gl Sin, NARROW_FLOAT_UNARY, [PURE];
    GLSinh = "spirv.GL.Sinh" as gl Sinh, NARROW_FLOAT_UNARY, [PURE];
    GLSqrt = "spirv.GL.Sqrt" as gl Sqrt, FLOAT_UNARY, [PURE];
    GLTan = "spirv.GL.Tan" as gl Tan, NARROW_FLOAT_UNARY, [PURE];
    GLTanh = "spirv.GL.Tanh" as gl Tanh, NARROW_FLOAT_UNARY, [PURE];
    GLUClamp = "spirv.GL.UClamp" as gl UClamp, GL_INT_TERNARY, [PURE];
    GLUMax = "spirv.GL.UMax" as gl UMax, INT_BINARY, [PURE];
    GLUMin = "spirv.GL.UMin" as gl UMin, INT_BINARY, [PURE];
    GLUnpackHalf2x16 = "spirv.GL.UnpackHalf2x16" as gl UnpackHalf2x16, UNPACK_2, [PURE];
    GLUnpackSnorm4x8 = "spirv.GL.UnpackSnorm4x8" as gl UnpackSnorm4x8, UNPACK_4, [PURE];

    // Graph
    GraphARM = "spirv.ARM.Graph" as core GraphARM, GRAPH, [SYMBOL IN_MODULE ISOLATED IRREGULAR FUNCTION];
    GraphConstantARM = "spirv.ARM.GraphConstant" as core GraphConstantARM, GRAPH_CONSTANT, [IN_GRAPH PURE CONSTANT IRREGULAR], mlir24 GRAPH_CONSTANT_24;
    GraphEntryPointARM = "spirv.ARM.GraphEntryPoint" as core GraphEntryPointARM, GRAPH_ENTRY_POINT, [IN_MODULE IRREGULAR];
    GraphOutputsARM = "spirv.ARM.GraphOutputs" as core GraphSetOutputARM, GRAPH_OUTPUTS, [IN_GRAPH PURE TERMINATOR IRREGULAR RETURN];

    // Group
    GroupBroadcast = "spirv.GroupBroadcast" as core GroupBroadcast, GROUP_BROADCAST, [PURE];
    GroupFAdd = "spirv.GroupFAdd" as core GroupFAdd, GROUP_FLOAT, [PURE];
    GroupFMax = "spirv.GroupFMax" as core GroupFMax, GROUP_FLOAT, [PURE];
    GroupFMin = "spirv.GroupFMin" as core GroupFMin, GROUP_FLOAT, [PURE];
    GroupFMulKHR = "spirv.KHR.GroupFMul" as core GroupFMulKHR, GROUP_FLOAT, [PURE];
    GroupIAdd = "spirv.GroupIAdd" as core GroupIAdd, GROUP_INT, [PURE];
    GroupIMulKHR = "spirv.KHR.GroupIMul" as core GroupIMulKHR, GROUP_INT, [PURE];
    GroupSMax = "spirv.GroupSMax" as core GroupSMax, GROUP_INT, [PURE];
    GroupSMin = "spirv.GroupSMin" as core GroupSMin, GROUP_INT, [PURE];
    GroupUMax = "spirv.GroupUMax" as core GroupUMax, GROUP_INT, [PURE];
    GroupUMin = "spirv.GroupUMin" as core GroupUMin, GROUP_INT, [PURE];
    INTELSubgroupBlockRead = "spirv.INTEL.SubgroupBlockRead" as core SubgroupBlockReadINTEL, BLOCK_READ, [];
    INTELSubgroupBlockWrite = "spirv.INTEL.SubgroupBlockWrite" as core SubgroupBlockWriteINTEL, BLOCK_WRITE, [];
    KHRSubgroupBallot = "spirv.KHR.SubgroupBallot" as core SubgroupBallotKHR, KHR_BALLOT, [];

    // Image
    Image = "spirv.Image" as core Image, IMAGE_OF, [PURE];
    ImageDrefGather = "spirv.ImageDrefGather" as core ImageDrefGather, DREF_GATHER, [PURE];
    ImageFetch = "spirv.ImageFetch" as core ImageFetch, FETCH, [];
    ImageQuerySize = "spirv.ImageQuerySize" as core ImageQuerySize, QUERY_SIZE, [PURE];
    ImageRead = "spirv.ImageRead" as core ImageRead, READ, [];
    ImageSampleExplicitLod = "spirv.ImageSampleExplicitLod" as core ImageSampleExplicitLod, SAMPLE_EXPLICIT, [];
    ImageSampleImplicitLod = "spirv.ImageSampleImplicitLod" as core ImageSampleImplicitLod, SAMPLE_IMPLICIT, [];
    ImageSampleProjDrefImplicitLod = "spirv.ImageSampleProjDrefImplicitLod" as core ImageSampleProjDrefImplicitLod, SAMPLE_DREF, [];
    ImageWrite = "spirv.ImageWrite" as core ImageWrite, WRITE, [];

    // Integer dot products
    SDot = "spirv.SDot" as core SDot, INT_DOT, [SIGNED COMMUTATIVE PURE];
    SDotAccSat = "spirv.SDotAccSat" as core SDotAccSat, INT_DOT_ACCUMULATE, [SIGNED PURE];
    SUDot = "spirv.SUDot" as core SUDot, INT_DOT, [SIGNED UNSIGNED PURE];
    SUDotAccSat = "spirv.SUDotAccSat" as core SUDotAccSat, INT_DOT_ACCUMULATE, [SIGNED UNSIGNED PURE];
    UDot = "spirv.UDot" as core UDot, INT_DOT, [UNSIGNED COMMUTATIVE PURE];
    UDotAccSat = "spirv.UDotAccSat" as core UDotAccSat, INT_DOT_ACCUMULATE, [UNSIGNED PURE];

    // Intel extensions
    INTELControlBarrierArrive = "spirv.INTEL.ControlBarrierArrive" as core ControlBarrierArriveINTEL, SPLIT_BARRIER, [];
    INTELControlBarrierWait = "spirv.INTEL.ControlBarrierWait" as core ControlBarrierWaitINTEL, SPLIT_BARRIER, [];
    INTELConvertBF16ToF = "spirv.INTEL.ConvertBF16ToF" as core ConvertBF16ToFINTEL, FROM_BF16, [SAME_SHAPE];
    INTELConvertFToBF16 = "spirv.INTEL.ConvertFToBF16" as core ConvertFToBF16INTEL, TO_BF16, [SAME_SHAPE];
    INTELRoundFToTF32 = "spirv.INTEL.RoundFToTF32" as core RoundFToTF32INTEL, TO_TF32, [SAME_SHAPE];

    // Logical
    FOrdEqual = "spirv.FOrdEqual" as core FOrdEqual, FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FOrdGreaterThan = "spirv.FOrdGreaterThan" as core FOrdGreaterThan, FLOAT_COMPARISON, [PURE];
    FOrdGreaterThanEqual = "spirv.FOrdGreaterThanEqual" as core FOrdGreaterThanEqual, FLOAT_COMPARISON, [PURE];
    FOrdLessThan = "spirv.FOrdLessThan" as core FOrdLessThan, FLOAT_COMPARISON, [PURE];
    FOrdLessThanEqual = "spirv.FOrdLessThanEqual" as core FOrdLessThanEqual, FLOAT_COMPARISON, [PURE];
    FOrdNotEqual = "spirv.FOrdNotEqual" as core FOrdNotEqual, FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FUnordEqual = "spirv.FUnordEqual" as core FUnordEqual, FLOAT_COMPARISON, [COMMUTATIVE PURE];
    FUnordGreaterThan = "spirv.FUnordGreaterThan" as core FUnordGreaterThan, FLOAT_COMPARISON, [PURE];
    FUnordGreaterThanEqual = "spirv.FUnordGreaterThanEqual" as core FUnordGreaterThanEqual, FLOAT_COMPARISON, [PURE];
    FUnordLessThan = "spirv.FUnordLessThan" as core FUnordLessThan, FLOAT_COMPARISON, [PURE];
    FUnordLessThanEqual = "spirv.FUnordLessThanEqual" as core FUnordLessThanEqual, FLOAT_COMPARISON, [PURE];
    FUnordNotEqual = "spirv.FUnordNotEqual" as core FUnordNotEqual, FLOAT_COMPARISON, [COMMUTATIVE PURE];
    IEqual = "spirv.IEqual" as core IEqual, INT_COMPARISON, [COMMUTATIVE SPECIALIZABLE PURE];
    INotEqual = "spirv.INotEqual" as core INotEqual, INT_COMPARISON, [COMMUTATIVE SPECIALIZABLE PURE];
    IsFinite = "spirv.IsFinite" as core IsFinite, FLOAT_PREDICATE, [PURE];
    IsInf = "spirv.IsInf" as core IsInf, FLOAT_PREDICATE, [PURE];
    IsNan = "spirv.IsNan" as core IsNan, FLOAT_PREDICATE, [PURE];
    LogicalAnd = "spirv.LogicalAnd" as core LogicalAnd, BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalEqual = "spirv.LogicalEqual" as core LogicalEqual, BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalNot = "spirv.LogicalNot" as core LogicalNot, BOOL_UNARY, [SPECIALIZABLE PURE];
    LogicalNotEqual = "spirv.LogicalNotEqual" as core LogicalNotEqual, BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    LogicalOr = "spirv.LogicalOr" as core LogicalOr, BOOL_BINARY, [COMMUTATIVE SPECIALIZABLE PURE];
    Ordered = "spirv.Ordered" as core Ordered, FLOAT_COMPARISON, [COMMUTATIVE PURE];
    SGreaterThan = "spirv.SGreaterThan" as core SGreaterThan, INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SGreaterThanEqual = "spirv.SGreaterThanEqual" as core SGreaterThanEqual, INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SLessThan = "spirv.SLessThan" as core SLessThan, INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    SLessThanEqual = "spirv.SLessThanEqual" as core SLessThanEqual, INT_COMPARISON, [SPECIALIZABLE SIGNED PURE];
    Select = "spirv.Select" as core Select, SELECT, [PURE SPECIALIZABLE];
    UGreaterThan = "spirv.UGreaterThan" as core UGreaterThan, INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    UGreaterThanEqual = "spirv.UGreaterThanEqual" as core UGreaterThanEqual, INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    ULessThan = "spirv.ULessThan" as core ULessThan, INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    ULessThanEqual = "spirv.ULessThanEqual" as core ULessThanEqual, INT_COMPARISON, [UNSIGNED SPECIALIZABLE PURE];
    Unordered = "spirv.Unordered" as core Unordered, FLOAT_COMPARISON, [COMMUTATIVE PURE];

    // Matrix
    MatrixTimesMatrix = "spirv.MatrixTimesMatrix" as core MatrixTimesMatrix, MATRIX_TIMES_MATRIX, [PURE];
    MatrixTimesScalar = "spirv.MatrixTimesScalar" as core MatrixTimesScalar, MATRIX_TIMES_SCALAR, [PURE];
    MatrixTimesVector = "spirv.MatrixTimesVector" as core MatrixTimesVector, MATRIX_TIMES_VECTOR, [PURE];
    Transpose = "spirv.Transpose" as core Transpose, TRANSPOSE, [PURE];
    VectorTimesMatrix = "spirv.VectorTimesMatrix" as core VectorTimesMatrix, VECTOR_TIMES_MATRIX, [PURE];

    // Memory
    AccessChain = "spirv.AccessChain" as core AccessChain, ACCESS_CHAIN, [PURE];
    CopyMemory = "spirv.CopyMemory" as core CopyMemory, COPY_MEMORY, [];
    InBoundsPtrAccessChain = "spirv.InBoundsPtrAccessChain" as core InBoundsPtrAccessChain, POINTER_ACCESS_CHAIN, [PURE];
    Load = "spirv.Load" as core Load, LOAD, [];
    PtrAccessChain = "spirv.PtrAccessChain" as core PtrAccessChain, POINTER_ACCESS_CHAIN, [PURE];
    Store = "spirv.Store" as core Store, STORE, [];
    Variable = "spirv.Variable" as core Variable, VARIABLE, [];

    // Mesh
    EXTEmitMeshTasks = "spirv.EXT.EmitMeshTasks" as core EmitMeshTasksEXT, MESH_TASKS, [TERMINATOR];
    EXTSetMeshOutputs = "spirv.EXT.SetMeshOutputs" as core SetMeshOutputsEXT, MESH_OUTPUTS, [];

    // Miscellaneous
    KHRAssumeTrue = "spirv.KHR.AssumeTrue" as core AssumeTrueKHR, ASSUME, [];
    Undef = "spirv.Undef" as core Undef, UNDEF, [PURE IRREGULAR];

    // Subgroups
    GroupNonUniformAll = "spirv.GroupNonUniformAll" as core GroupNonUniformAll, VOTE, [];
    GroupNonUniformAllEqual = "spirv.GroupNonUniformAllEqual" as core GroupNonUniformAllEqual, ALL_EQUAL, [];
    GroupNonUniformAny = "spirv.GroupNonUniformAny" as core GroupNonUniformAny, VOTE, [];
    GroupNonUniformBallot = "spirv.GroupNonUniformBallot" as core GroupNonUniformBallot, SUBGROUP_BALLOT, [];
    GroupNonUniformBallotBitCount = "spirv.GroupNonUniformBallotBitCount" as core GroupNonUniformBallotBitCount, BALLOT_COUNT, [];
    GroupNonUniformBallotFindLSB = "spirv.GroupNonUniformBallotFindLSB" as core GroupNonUniformBallotFindLSB, BALLOT_FIND, [];
    GroupNonUniformBallotFindMSB = "spirv.GroupNonUniformBallotFindMSB" as core GroupNonUniformBallotFindMSB, BALLOT_FIND, [];
    GroupNonUniformBitwiseAnd = "spirv.GroupNonUniformBitwiseAnd" as core GroupNonUniformBitwiseAnd, SUBGROUP_INT, [];
    GroupNonUniformBitwiseOr = "spirv.GroupNonUniformBitwiseOr" as core GroupNonUniformBitwiseOr, SUBGROUP_INT, [];
    GroupNonUniformBitwiseXor = "spirv.GroupNonUniformBitwiseXor" as core GroupNonUniformBitwiseXor, SUBGROUP_INT, [];
    GroupNonUniformBroadcast = "spirv.GroupNonUniformBroadcast" as core GroupNonUniformBroadcast, SUBGROUP_BROADCAST, [PURE];
    GroupNonUniformElect = "spirv.GroupNonUniformElect" as core GroupNonUniformElect, ELECT, [];
    GroupNonUniformFAdd = "spirv.GroupNonUniformFAdd" as core GroupNonUniformFAdd, SUBGROUP_FLOAT, [];
    GroupNonUniformFMax = "spirv.GroupNonUniformFMax" as core GroupNonUniformFMax, SUBGROUP_FLOAT, [];
    GroupNonUniformFMin = "spirv.GroupNonUniformFMin" as core GroupNonUniformFMin, SUBGROUP_FLOAT, [];
    GroupNonUniformFMul = "spirv.GroupNonUniformFMul" as core GroupNonUniformFMul, SUBGROUP_FLOAT, [];
    GroupNonUniformIAdd = "spirv.GroupNonUniformIAdd" as core GroupNonUniformIAdd, SUBGROUP_INT, [];
    GroupNonUniformIMul = "spirv.GroupNonUniformIMul" as core GroupNonUniformIMul, SUBGROUP_INT, [];
    GroupNonUniformLogicalAnd = "spirv.GroupNonUniformLogicalAnd" as core GroupNonUniformLogicalAnd, SUBGROUP_BOOL, [];
    GroupNonUniformLogicalOr = "spirv.GroupNonUniformLogicalOr" as core GroupNonUniformLogicalOr, SUBGROUP_BOOL, [];
    GroupNonUniformLogicalXor = "spirv.GroupNonUniformLogicalXor" as core GroupNonUniformLogicalXor, SUBGROUP_BOOL, [];
    GroupNonUniformQuadSwap = "spirv.GroupNonUniformQuadSwap" as core GroupNonUniformQuadSwap, QUAD_SWAP, [], mlir24 QUAD_SWAP_24;
    GroupNonUniformRotateKHR = "spirv.GroupNonUniformRotateKHR" as core GroupNonUniformRotateKHR, ROTATE, [PURE];
    GroupNonUniformSMax = "spirv.GroupNonUniformSMax" as core GroupNonUniformSMax, SUBGROUP_INT, [SIGNED];
    GroupNonUniformSMin = "spirv.GroupNonUniformSMin" as core GroupNonUniformSMin, SUBGROUP_INT, [SIGNED];
    GroupNonUniformShuffle = "spirv.GroupNonUniformShuffle" as core GroupNonUniformShuffle, SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleDown = "spirv.GroupNonUniformShuffleDown" as core GroupNonUniformShuffleDown, SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleUp = "spirv.GroupNonUniformShuffleUp" as core GroupNonUniformShuffleUp, SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformShuffleXor = "spirv.GroupNonUniformShuffleXor" as core GroupNonUniformShuffleXor, SUBGROUP_SHUFFLE, [PURE];
    GroupNonUniformUMax = "spirv.GroupNonUniformUMax" as core GroupNonUniformUMax, SUBGROUP_INT, [UNSIGNED];
    GroupNonUniformUMin = "spirv.GroupNonUniformUMin" as core GroupNonUniformUMin, SUBGROUP_INT, [UNSIGNED];

    // Primitive
    EmitVertex = "spirv.EmitVertex" as core EmitVertex, NULLARY, [];
    EndPrimitive = "spirv.EndPrimitive" as core EndPrimitive, NULLARY, [];

    // Structure
    AddressOf = "spirv.mlir.addressof", ADDRESS_OF, [IN_FUNCTION PURE NAMES_RESULTS];
    Constant = "spirv.Constant" as core Constant, CONSTANT, [CONSTANT PURE IRREGULAR NAMES_RESULTS];
    EXTConstantCompositeReplicate = "spirv.EXT.ConstantCompositeReplicate" as core ConstantCompositeReplicateEXT, REPLICATE, [PURE IRREGULAR];
    EXTSpecConstantCompositeReplicate = "spirv.EXT.SpecConstantCompositeReplicate" as core SpecConstantCompositeReplicateEXT, SPEC_REPLICATE, [IN_MODULE SYMBOL IRREGULAR];
    EntryPoint = "spirv.EntryPoint" as core EntryPoint, ENTRY_POINT, [IN_MODULE IRREGULAR];
    ExecutionMode = "spirv.ExecutionMode" as core ExecutionMode, EXECUTION_MODE, [IN_MODULE IRREGULAR];
    Func = "spirv.func" as core Function, FUNC, [SYMBOL IN_MODULE ISOLATED IRREGULAR FUNCTION];
    Module = "spirv.module", MODULE, [ISOLATED SYMBOL_TABLE SYMBOL];
    ReferenceOf = "spirv.mlir.referenceof", REFERENCE_OF, [PURE];
    SpecConstant = "spirv.SpecConstant" as core SpecConstant, SPEC_CONSTANT, [IN_MODULE SYMBOL IRREGULAR];
    SpecConstantComposite = "spirv.SpecConstantComposite" as core SpecConstantComposite, SPEC_COMPOSITE, [IN_MODULE SYMBOL IRREGULAR];
    SpecConstantOperation = "spirv.SpecConstantOperation" as core SpecConstantOp, SPEC_OPERATION, [PURE IN_FUNCTION IRREGULAR CONSTANT_REGION];
    Yield = "spirv.mlir.yield", YIELD, [PURE TERMINATOR];
    GlobalVariable = "spirv.GlobalVariable" as core Variable, GLOBAL_VARIABLE, [IN_MODULE SYMBOL IRREGULAR];

    // MLIR 24's ops that are not the grammar op of their instruction; see `mlir24`
    INTELMaskedGather = "spirv.INTEL.MaskedGather" as core MaskedGatherINTEL, MASKED_GATHER, [TEXT_ONLY IRREGULAR];
    INTELMaskedScatter = "spirv.INTEL.MaskedScatter" as core MaskedScatterINTEL, MASKED_SCATTER, [TEXT_ONLY IRREGULAR];

    // What MLIR cannot say; see docs/text-format.md
    Break = "spirv.mlir.break", EXIT, [EXTENSION TERMINATOR IN_FUNCTION EXIT];
    Continue = "spirv.mlir.continue", EXIT, [EXTENSION TERMINATOR IN_FUNCTION EXIT];
    SwitchBreak = "spirv.mlir.switch_break", EXIT, [EXTENSION TERMINATOR IN_FUNCTION EXIT];
    ContinueTarget = "spirv.mlir.continue_target", MARKER, [EXTENSION IN_FUNCTION];
    Decorate = "spirv.mlir.decorate", DECORATE, [EXTENSION IN_FUNCTION];
    SelectionMerge = "spirv.SelectionMerge" as core SelectionMerge, SELECTION_MERGE, [EXTENSION TERMINATOR IN_FUNCTION IRREGULAR ONE_EDGE];
    LoopMerge = "spirv.LoopMerge" as core LoopMerge, LOOP_MERGE, [EXTENSION TERMINATOR IN_FUNCTION IRREGULAR ONE_EDGE];
    GlobalConstant = "spirv.GlobalConstant", GLOBAL_CONSTANT, [EXTENSION SYMBOL IN_MODULE];
    SpecConstantOp = "spirv.SpecConstantOp" as core SpecConstantOp, GLOBAL_SPEC_OPERATION, [EXTENSION SYMBOL IN_MODULE IRREGULAR];
    ExecutionModeId = "spirv.ExecutionModeId" as core ExecutionModeId, EXECUTION_MODE_ID, [EXTENSION IN_MODULE IRREGULAR], mlir24 EXECUTION_MODE_ID_24;
    ExtInst = "spirv.ExtInst" as core ExtInst, EXTENDED, [EXTENSION IRREGULAR];
    ExtInstImport = "spirv.ExtInstImport" as core ExtInstImport, SET_IMPORT, [EXTENSION IN_MODULE IRREGULAR];
    Name = "spirv.Name" as core Name, NAMES, [EXTENSION IN_MODULE IRREGULAR];
}
