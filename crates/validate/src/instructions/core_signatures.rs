//! The type signatures of the core instructions. What a signature cannot say is in the file of each family.

use super::signature::*;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::storage_class::{
    CrossWorkgroup, Function as Local, Generic, TaskPayloadWorkgroupEXT, Workgroup,
};

const SAME: Rule = like(RESULT);
const FLOAT_DATA: Rule = FLOATS.or_cooperative();
const INT_DATA: Rule = INTS.or_cooperative();
const SIZED_INTS: Rule = INT_DATA.as_large_as(RESULT);
const FLOAT_VECTOR: Rule = FLOAT.vector(&[]);
const VECTOR: Rule = VALUES.or_encoded().vector(&[]);
const BALLOT: Rule = UNSIGNED.vector(&[4]);
const COMPARED: Rule = FLOATS.as_long_as(RESULT);
const EVENT: Rule = declared_by(TypeEvent);
const BARRIER: Rule = declared_by(TypeNamedBarrier);
const NAMED_SPACES: &[u32] = &[Workgroup, CrossWorkgroup, Local];
const LAYOUT: Rule = declared_by(TypeTensorLayoutNV);
const VIEW: Rule = declared_by(TypeTensorViewNV);
const HALVES: Rule = FLOAT.or_encoded().bits(&[16]).vector(&[2]);
const ARRAY: Rule = declared_by(TypeArray);
const PIPE: Rule = declared_by(TypePipe);
const TICKET: Rule = declared_by(TypeReserveId);
const PACKET: Rule = ANY.behind_pointer(&[Generic]);
const TILE: Rule = declared_by(TypeCooperativeMatrixKHR);
const TILE_NV: Rule = declared_by(TypeCooperativeMatrixNV);
const ROW: Rule = declared_by(TypeVectorIdEXT);
const OFFSET: Rule = INT.bits(&[32, 64]);
const SETTING: Rule = I32.constant();

signatures! {
    FNegate | FAdd | FSub | FDiv => [FLOAT_DATA, like_or_tile_of(RESULT), like_or_tile_of(RESULT)],
    FMul => [FLOAT_DATA, SAME, SAME],
    FRem | FMod | FmaKHR => [FLOATS, SAME, SAME, SAME],
    SNegate | IAdd | ISub | IMul | SDiv => [INT_DATA, SIZED_INTS, SIZED_INTS],
    SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not => [INTS, SIZED_INTS, SIZED_INTS],
    UDiv => [UNSIGNEDS.or_cooperative(), SAME, SAME],
    UMod => [UNSIGNEDS, SAME, SAME],
    Dot => [FLOAT.or_encoded(), FLOAT_VECTOR.or_encoded().with_components_of(RESULT), like(1)],
    VectorTimesScalar => [FLOAT_VECTOR, SAME, component_of(RESULT)],
    MatrixTimesScalar => [ANY, SAME, component_of(RESULT)],
    VectorTimesMatrix => [FLOAT_VECTOR, FLOAT_VECTOR.with_components_of(RESULT), MATRIX.with_components_of(RESULT)],
    MatrixTimesVector => [FLOAT_VECTOR, MATRIX.with_components_of(RESULT), FLOAT_VECTOR.with_components_of(RESULT)],
    MatrixTimesMatrix => [MATRIX, MATRIX.with_components_of(RESULT), MATRIX.with_components_of(RESULT)],
    OuterProduct => [MATRIX, FLOAT_VECTOR.with_components_of(RESULT), FLOAT_VECTOR.with_components_of(RESULT)],
    Transpose => [MATRIX, MATRIX.with_components_of(RESULT)],
    IAddCarry | ISubBorrow | UMulExtended => [declared_by(TypeStruct), UNSIGNEDS, like(1)],
    SMulExtended => [declared_by(TypeStruct), INTS, like(1)],
    SDot | SUDot => [INT, INTS, INTS.as_large_as(1)],
    UDot => [UNSIGNED, INTS, INTS.as_large_as(1)],
    SDotAccSat | SUDotAccSat => [INT, INTS, INTS.as_large_as(1), SAME],
    UDotAccSat => [UNSIGNED, INTS, INTS.as_large_as(1), SAME],
    FDot2MixAcc32VALVE => [F32, HALVES, like(1), SAME],
    FDot2MixAcc16VALVE => [FLOAT.or_encoded().bits(&[16]), HALVES.with_components_of(RESULT), like(1), SAME],
    FDot4MixAcc32VALVE => [F32, FLOAT.or_encoded().bits(&[8]).vector(&[4]), FLOAT.or_encoded().bits(&[8]).vector(&[4]), SAME],

    ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => [INTS, SIZED_INTS, INTS.as_long_as(RESULT)],
    BitFieldInsert => [INTS, SAME, SAME, INT, INT],
    BitFieldSExtract | BitFieldUExtract => [INTS, SAME, INT, INT],
    BitReverse => [INTS, SAME],
    BitCount => [INTS, INTS.as_long_as(RESULT)],

    Any | All => [BOOL, BOOL.vector(&[])],
    IsNan | IsInf | IsFinite | IsNormal | SignBitSet => [BOOLS, COMPARED],
    LessOrGreater | Ordered | Unordered | FOrdEqual..=FUnordGreaterThanEqual => [BOOLS, COMPARED, like(1)],
    LogicalEqual..=LogicalNot => [BOOLS, SAME, SAME],
    IEqual..=SLessThanEqual => [BOOLS, INTS.as_long_as(RESULT), INTS.as_large_as(1)],
    Select => [ANY, BOOLS, SAME, SAME],

    ConvertFToU => [UNSIGNEDS.or_cooperative(), FLOAT_DATA.or_encoded().as_long_as(RESULT)],
    ConvertFToS => [INT_DATA, FLOAT_DATA.or_encoded().as_long_as(RESULT)],
    ConvertSToF | ConvertUToF => [FLOAT_DATA.or_encoded(), INT_DATA.as_long_as(RESULT)],
    UConvert => [UNSIGNEDS.or_cooperative(), INT_DATA.as_long_as(RESULT).not_as_wide_as(RESULT)],
    SConvert => [INT_DATA, INT_DATA.as_long_as(RESULT).not_as_wide_as(RESULT)],
    FConvert => [FLOAT_DATA.or_encoded(), FLOAT_DATA.or_encoded().as_long_as(RESULT).not_as_wide_as(RESULT)],
    QuantizeToF16 => [FLOATS.bits(&[32]), SAME],
    SatConvertSToU | SatConvertUToS => [INTS, INTS.as_long_as(RESULT)],
    PtrCastToGeneric => [ANY.behind_pointer(&[Generic]), ANY.behind_pointer(NAMED_SPACES)],
    GenericCastToPtr | GenericCastToPtrExplicit => [ANY.behind_pointer(NAMED_SPACES), ANY.behind_pointer(&[Generic])],

    VectorExtractDynamic => [ANY, VECTOR.with_components_of(RESULT), INT],
    VectorInsertDynamic => [VECTOR, SAME, component_of(RESULT), INT],
    VectorShuffle => [VECTOR, VECTOR.with_components_of(RESULT), VECTOR.with_components_of(RESULT)],
    CompositeInsert => [ANY, ANY, SAME],
    CopyObject => [ANY, SAME],

    DPdx..=FwidthCoarse => [FLOATS.bits(&[32]), SAME],
    EmitStreamVertex | EndStreamPrimitive => [ANY, INT.constant()],
    SetMeshOutputsEXT => [ANY, U32, U32],
    EmitMeshTasksEXT => [ANY, U32, U32, U32, ANY.behind_pointer(&[TaskPayloadWorkgroupEXT]).variable()],
    IsHelperInvocationEXT => [BOOL],
    AssumeTrueKHR => [ANY, BOOL],
    ExpectKHR => [INTS.or_bool(), SAME, SAME],
    BranchConditional => [ANY, BOOL],
    Switch => [ANY, INT],
    LifetimeStart | LifetimeStop => [ANY, ANY.behind_pointer(&[Local])],
    PtrEqual | PtrNotEqual => [BOOL, POINTER, POINTER],
    PtrDiff => [INT, POINTER, like(1)],
    NamedBarrierInitialize => [BARRIER, I32],
    MemoryNamedBarrier => [ANY, BARRIER],
    ImageSparseTexelsResident => [BOOL, INT],
    DepthAttachmentReadEXT => [F32, I32],
    StencilAttachmentReadEXT => [I32, I32],
    ColorAttachmentReadEXT => [NUMBER.vector(&[4]), declared_by(TypeImage), I32],
    BitCastArrayQCOM => [ARRAY, ARRAY],
    ExtractSubArrayQCOM => [ARRAY, ARRAY, I32],

    ReadPipe | WritePipe => [I32, PIPE, PACKET, I32, I32],
    ReservedReadPipe | ReservedWritePipe => [I32, PIPE, TICKET, I32, PACKET, I32, I32],
    ReserveReadPipePackets | ReserveWritePipePackets => [TICKET, PIPE, I32, I32, I32],
    CommitReadPipe | CommitWritePipe => [ANY, PIPE, TICKET, I32, I32],
    GroupReserveReadPipePackets | GroupReserveWritePipePackets => [TICKET, ANY, PIPE, I32, I32, I32],
    GroupCommitReadPipe | GroupCommitWritePipe => [ANY, ANY, PIPE, TICKET, I32, I32],
    GetNumPipePackets | GetMaxPipePackets => [I32, PIPE, I32, I32],
    IsValidReserveId => [BOOL, TICKET],
    CreatePipeFromPipeStorage => [PIPE],

    GroupNonUniformElect => [BOOL],
    GroupNonUniformAll | GroupNonUniformAny | GroupAll | GroupAny => [BOOL, ANY, BOOL],
    GroupNonUniformAllEqual => [BOOL, ANY, VALUES],
    GroupNonUniformBroadcastFirst => [VALUES, ANY, SAME],
    GroupNonUniformBroadcast | GroupNonUniformShuffle..=GroupNonUniformShuffleDown => [VALUES, ANY, SAME, UNSIGNED],
    GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => [VALUES, ANY, SAME, UNSIGNED],
    GroupNonUniformRotateKHR => [VALUES, ANY, SAME, UNSIGNED, UNSIGNED.constant()],
    GroupNonUniformBallot => [BALLOT, ANY, BOOL],
    GroupNonUniformInverseBallot => [BOOL, ANY, BALLOT],
    GroupNonUniformBallotBitExtract => [BOOL, ANY, BALLOT, UNSIGNED],
    GroupNonUniformBallotBitCount => [UNSIGNED, ANY, ANY, BALLOT],
    GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => [UNSIGNED, ANY, BALLOT],
    GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin => [FLOATS, ANY, ANY, SAME],
    GroupNonUniformFMax => [FLOATS.or_encoded(), ANY, ANY, SAME],
    GroupNonUniformUMin | GroupNonUniformUMax => [UNSIGNEDS, ANY, ANY, SAME],
    GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax => [INTS, ANY, ANY, SAME],
    GroupNonUniformBitwiseAnd..=GroupNonUniformBitwiseXor => [INTS, ANY, ANY, SAME],
    GroupNonUniformLogicalAnd..=GroupNonUniformLogicalXor => [BOOLS, ANY, ANY, SAME],
    GroupBroadcast => [VALUES.or_encoded(), ANY, SAME],
    GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax => [INTS, ANY, ANY, SAME],
    GroupFAdd | GroupFMin | GroupFMax => [FLOATS, ANY, ANY, SAME],
    GroupAsyncCopy => [EVENT, ANY, VALUES.behind_pointer(&[Workgroup, CrossWorkgroup]), POINTER, INT, INT, EVENT],
    GroupWaitEvents => [ANY, ANY, I32, EVENT.behind_pointer(&[])],

    CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => [U32],
    CooperativeMatrixLoadKHR => [TILE, POINTER, INT.constant(), INT],
    CooperativeMatrixStoreKHR => [ANY, POINTER, TILE, INT.constant(), INT],
    CooperativeMatrixLoadNV => [TILE_NV, POINTER, INT, BOOL.constant()],
    CooperativeMatrixStoreNV => [ANY, POINTER, TILE_NV, INT, BOOL.constant()],
    CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV => [COOPERATIVE, COOPERATIVE, COOPERATIVE, COOPERATIVE],
    CooperativeMatrixReduceNV | CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV => [COOPERATIVE, COOPERATIVE],
    CooperativeMatrixPerElementOpNV => [COOPERATIVE, SAME],
    CooperativeMatrixLoadTensorNV => [COOPERATIVE, POINTER, SAME, LAYOUT],
    CooperativeMatrixStoreTensorNV => [ANY, POINTER, COOPERATIVE, LAYOUT],
    CreateTensorLayoutNV => [LAYOUT],
    CreateTensorViewNV => [VIEW],
    TensorLayoutSetDimensionNV..=TensorLayoutSetClampValueNV | TensorLayoutSetBlockSizeNV => [LAYOUT, SAME],
    TensorViewSetDimensionNV | TensorViewSetStrideNV | TensorViewSetClipNV => [VIEW, SAME],
    CooperativeVectorLoadNV => [ROW, POINTER, OFFSET],
    CooperativeVectorStoreNV => [ANY, POINTER, OFFSET, ROW],
    CooperativeVectorReduceSumAccumulateNV => [ANY, POINTER, OFFSET, ROW],
    CooperativeVectorOuterProductAccumulateNV => [ANY, POINTER, OFFSET, ROW, ROW.with_components_of(3), I32, I32, I32],
    CooperativeVectorMatrixMulNV => [ROW, ROW, SETTING, POINTER, OFFSET, SETTING, SETTING, SETTING, SETTING, BOOL.constant(), I32],
    CooperativeVectorMatrixMulAddNV => [ROW, ROW, SETTING, POINTER, OFFSET, SETTING, POINTER, OFFSET, SETTING, SETTING, SETTING, SETTING, BOOL.constant(), I32],
}
