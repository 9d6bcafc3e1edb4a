//! The rules of ray tracing, ray queries and hit objects, nearly all of which are type signatures.

use super::signature::*;
use crate::validator::Validator;
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::storage_class::*;

const SCENE: Rule = declared_by(TypeAccelerationStructureKHR);
const QUERY: Rule = declared_by(TypeRayQueryKHR).behind_pointer(&[]);
const HIT_NV: Rule = declared_by(TypeHitObjectNV).behind_pointer(&[]);
const HIT: Rule = declared_by(TypeHitObjectEXT).behind_pointer(&[]);
const POINT: Rule = F32.vector(&[3]);
const TRANSFORM: Rule = MATRIX.bits(&[32]).lengths(&[3]).columns(4);
const WHICH: Rule = I32.constant();
const PAYLOAD: Rule = ANY.behind_pointer(&[RayPayloadKHR, IncomingRayPayloadKHR]).variable();
const ATTRIBUTES_NV: Rule = ANY.behind_pointer(&[HitObjectAttributeNV]).variable();
const ATTRIBUTES: Rule = ANY.behind_pointer(&[HitObjectAttributeEXT]).variable();

signatures! {
    TraceRayKHR => [ANY, SCENE, I32, I32, I32, I32, I32, POINT, F32, POINT, F32, PAYLOAD],
    ExecuteCallableKHR => [ANY, U32, ANY.behind_pointer(&[CallableDataKHR, IncomingCallableDataKHR]).variable()],
    ConvertUToAccelerationStructureKHR => [SCENE, UNSIGNEDS.bits(&[32, 64]).lengths(&[2])],
    ReportIntersectionKHR => [BOOL, F32, U32],

    RayQueryInitializeKHR => [ANY, QUERY, SCENE, I32, I32, POINT, F32, POINT, F32],
    RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => [ANY, QUERY],
    RayQueryGenerateIntersectionKHR => [ANY, QUERY, F32],
    RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR => [BOOL, QUERY, WHICH],
    RayQueryIsSphereHitNV | RayQueryIsLSSHitNV => [BOOL, QUERY, WHICH],
    RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR => [F32, QUERY, WHICH],
    RayQueryGetIntersectionSphereRadiusNV | RayQueryGetIntersectionLSSHitValueNV => [F32, QUERY, WHICH],
    RayQueryGetIntersectionTypeKHR | RayQueryGetRayFlagsKHR | RayQueryGetIntersectionClusterIdNV => [I32, QUERY, WHICH],
    RayQueryGetIntersectionInstanceCustomIndexKHR..=RayQueryGetIntersectionPrimitiveIndexKHR => [I32, QUERY, WHICH],
    RayQueryGetIntersectionBarycentricsKHR => [F32.vector(&[2]), QUERY, WHICH],
    RayQueryGetIntersectionObjectRayDirectionKHR..=RayQueryGetWorldRayOriginKHR => [POINT, QUERY, WHICH],
    RayQueryGetIntersectionSpherePositionNV => [POINT, QUERY, WHICH],
    RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => [TRANSFORM, QUERY, WHICH],
    RayQueryGetIntersectionTriangleVertexPositionsKHR => [POINT.in_array(3), QUERY, WHICH],
    RayQueryGetIntersectionLSSPositionsNV => [POINT.in_array(2), QUERY, WHICH],
    RayQueryGetIntersectionLSSRadiiNV => [F32.in_array(2), QUERY, WHICH],

    HitObjectIsEmptyNV..=HitObjectIsMissNV | HitObjectIsSphereHitNV | HitObjectIsLSSHitNV => [BOOL, HIT_NV],
    HitObjectGetHitKindNV..=HitObjectGetInstanceCustomIndexNV | HitObjectGetShaderBindingTableRecordIndexNV => [I32, HIT_NV],
    HitObjectGetClusterIdNV => [I32, HIT_NV],
    HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV | HitObjectGetSphereRadiusNV => [F32, HIT_NV],
    HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayOriginNV | HitObjectGetSpherePositionNV => [POINT, HIT_NV],
    HitObjectGetWorldRayDirectionNV | HitObjectGetWorldRayOriginNV => [POINT, HIT_NV],
    HitObjectGetWorldToObjectNV | HitObjectGetObjectToWorldNV => [TRANSFORM, HIT_NV],
    HitObjectGetShaderRecordBufferHandleNV => [I32.vector(&[2]), HIT_NV],
    HitObjectGetLSSPositionsNV => [POINT.in_array(2), HIT_NV],
    HitObjectGetLSSRadiiNV => [F32.in_array(2), HIT_NV],
    HitObjectGetAttributesNV => [ANY, HIT_NV, ATTRIBUTES_NV],
    HitObjectExecuteShaderNV => [ANY, HIT_NV, PAYLOAD],
    HitObjectRecordEmptyNV => [ANY, HIT_NV],
    HitObjectRecordMissNV => [ANY, HIT_NV, U32, POINT, F32, POINT, F32],
    HitObjectRecordHitNV => [ANY, HIT_NV, SCENE, I32, I32, I32, U32, U32, U32, POINT, F32, POINT, F32, ATTRIBUTES_NV],
    HitObjectRecordHitWithIndexNV => [ANY, HIT_NV, SCENE, I32, I32, I32, U32, U32, POINT, F32, POINT, F32, ATTRIBUTES_NV],
    HitObjectTraceRayNV => [ANY, HIT_NV, SCENE, I32, I32, U32, U32, U32, POINT, F32, POINT, F32, PAYLOAD],
    HitObjectTraceRayMotionNV => [ANY, HIT_NV, SCENE, I32, I32, U32, U32, U32, POINT, F32, POINT, F32, F32, PAYLOAD],
    ReorderThreadWithHitObjectNV => [ANY, HIT_NV, I32, I32],
    ReorderThreadWithHintNV | ReorderThreadWithHintEXT => [ANY, I32, I32],

    HitObjectIsEmptyEXT..=HitObjectIsMissEXT => [BOOL, HIT],
    HitObjectGetHitKindEXT..=HitObjectGetInstanceCustomIndexEXT | HitObjectGetRayFlagsEXT => [I32, HIT],
    HitObjectGetShaderBindingTableRecordIndexEXT => [I32, HIT],
    HitObjectGetCurrentTimeEXT | HitObjectGetRayTMaxEXT | HitObjectGetRayTMinEXT => [F32, HIT],
    HitObjectGetObjectRayOriginEXT..=HitObjectGetWorldRayOriginEXT => [POINT, HIT],
    HitObjectGetObjectToWorldEXT | HitObjectGetWorldToObjectEXT => [TRANSFORM, HIT],
    HitObjectGetShaderRecordBufferHandleEXT => [I32.vector(&[2]), HIT],
    HitObjectGetIntersectionTriangleVertexPositionsEXT => [POINT.in_array(3), HIT],
    HitObjectGetAttributesEXT => [ANY, HIT, ATTRIBUTES],
    HitObjectSetShaderBindingTableRecordIndexEXT => [ANY, HIT, I32],
    HitObjectExecuteShaderEXT | HitObjectReorderExecuteShaderEXT => [ANY, HIT, PAYLOAD, I32, I32],
    HitObjectRecordEmptyEXT => [ANY, HIT],
    HitObjectRecordFromQueryEXT => [ANY, HIT, QUERY, I32, ATTRIBUTES],
    HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT => [ANY, HIT, I32, U32, POINT, F32, POINT, F32, F32],
    HitObjectTraceRayEXT | HitObjectTraceReorderExecuteEXT => [ANY, HIT, SCENE, I32, I32, U32, U32, U32, POINT, F32, POINT, F32, PAYLOAD, I32, I32],
    HitObjectTraceRayMotionEXT | HitObjectTraceMotionReorderExecuteEXT => [ANY, HIT, SCENE, I32, I32, U32, U32, U32, POINT, F32, POINT, F32, F32, PAYLOAD, I32, I32],
    ReorderThreadWithHitObjectEXT => [ANY, HIT, I32, I32],
}

impl Validator<'_> {
    /// A hint for reordering is optional, and comes with its number of bits.
    pub(super) fn check_reordering_hint(&self, inst: Inst<'_>) {
        if matches!(
            inst.opcode,
            ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT | HitObjectReorderExecuteShaderEXT
                ..=HitObjectTraceMotionReorderExecuteEXT
        ) {
            self.require(
                inst.operands().len() + 1 != inst.grammar().operands().len(),
                inst,
                "it must have both a hint and its bits, or neither",
            );
        }
    }
}
