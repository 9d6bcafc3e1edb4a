//! Vulkan's built-in variables: the type of each, and the stages that read it and that write it.

use crate::instructions::signature::*;
use crate::stages::*;
use spirula_ir::grammar::built_in::*;

#[derive(Clone, Copy)]
pub enum Shape {
    Plain,
    /// An array of any length.
    List,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub ty: Rule,
    pub shape: Shape,
    /// The stages in which a variable may be an array of that type, with an element for each vertex or primitive.
    pub arrayed_in: Stages,
    pub read_by: Stages,
    pub written_by: Stages,
    /// The numbers of the valid usage ids for its stage, for being an input, for being an output, and for its type.
    pub vuids: [u16; 4],
}

/// The ids of most built-ins follow each other: for the stage, the storage class and the type.
const fn input(ty: Rule, read_by: Stages, vuid: u16) -> Row {
    Row { ty, shape: Shape::Plain, arrayed_in: 0, read_by, written_by: 0, vuids: [vuid, vuid + 1, vuid + 1, vuid + 2] }
}

const fn output(ty: Rule, written_by: Stages, vuid: u16) -> Row {
    Row { read_by: 0, written_by, ..input(ty, 0, vuid) }
}

/// An input of every stage, whose first id is that for the storage class.
const fn anywhere(ty: Rule, vuid: u16) -> Row {
    input(ty, ALL, vuid - 1)
}

const fn passed(ty: Rule, read_by: Stages, written_by: Stages, vuids: [u16; 4]) -> Row {
    Row { ty, shape: Shape::Plain, arrayed_in: TAKERS | MESH, read_by, written_by, vuids }
}

impl Row {
    const fn list(self) -> Self {
        Self { shape: Shape::List, ..self }
    }

    const fn arrayed(self, arrayed_in: Stages) -> Self {
        Self { arrayed_in, ..self }
    }

    const fn with_vuids(self, vuids: [u16; 4]) -> Self {
        Self { vuids, ..self }
    }
}

const I32X2: Rule = I32.vector(&[2]);
const I32X3: Rule = I32.vector(&[3]);
const F32X2: Rule = F32.vector(&[2]);
const F32X3: Rule = F32.vector(&[3]);
const F32X4: Rule = F32.vector(&[4]);
const TRANSFORM: Rule = MATRIX.bits(&[32]).lengths(&[3]).columns(4);

/// The stages that take vertices from an earlier one, and those that give vertices.
const TAKERS: Stages = TESSELLATION | GEOMETRY;
const GIVERS: Stages = VERTEX | TAKERS | MESH;

pub fn row(built_in: u32) -> Option<Row> {
    Some(match built_in {
        Position => passed(F32X4, TAKERS, GIVERS, [4318, 4319, 4320, 4321]),
        PointSize => passed(F32, TAKERS, GIVERS, [4314, 4315, 4316, 4317]),
        ClipDistance => passed(F32, TAKERS | FRAGMENT, GIVERS, [4187, 4188, 4189, 4191]).list(),
        CullDistance => passed(F32, TAKERS | FRAGMENT, GIVERS, [4196, 4197, 4198, 4200]).list(),
        PrimitiveId => passed(I32, TAKERS | FRAGMENT | HITS, GEOMETRY | MESH, [4330, 4336, 4334, 4337]).arrayed(ALL),
        Layer => passed(I32, FRAGMENT, GIVERS & !CONTROL, [4272, 4274, 4275, 4276]).arrayed(ALL),
        ViewportIndex => passed(I32, FRAGMENT, GIVERS & !CONTROL, [4404, 4406, 4407, 4408]).arrayed(ALL),
        PrimitiveShadingRateKHR => output(I32, VERTEX | GEOMETRY | MESH, 4484).arrayed(MESH),
        ViewIndex => input(I32, ALL & !COMPUTE, 4401),
        DeviceIndex => anywhere(I32, 4205),

        VertexIndex => input(I32, VERTEX, 4398),
        InstanceIndex => input(I32, VERTEX, 4263),
        BaseInstance => input(I32, VERTEX, 4181),
        BaseVertex => input(I32, VERTEX, 4184),
        DrawIndex => input(I32, VERTEX | TASK | MESH, 4207),

        InvocationId => input(I32, CONTROL | GEOMETRY, 4257),
        PatchVertices => input(I32, TESSELLATION, 4308),
        TessCoord => input(F32X3, EVALUATION, 4387),
        TessLevelOuter => passed(F32.in_array(4), EVALUATION, CONTROL, [4390, 4391, 4392, 4393]).arrayed(0),
        TessLevelInner => passed(F32.in_array(2), EVALUATION, CONTROL, [4394, 4395, 4396, 4397]).arrayed(0),

        FragCoord => input(F32X4, FRAGMENT, 4210),
        FragDepth => output(F32, FRAGMENT, 4213),
        FragInvocationCountEXT => input(I32, FRAGMENT, 4217),
        FragSizeEXT => input(I32X2, FRAGMENT, 4220),
        FragStencilRefEXT => output(INT, FRAGMENT, 4223),
        FrontFacing => input(BOOL, FRAGMENT, 4229),
        FullyCoveredEXT => input(BOOL, FRAGMENT, 4232),
        HelperInvocation => input(BOOL, FRAGMENT, 4239),
        PointCoord => input(F32X2, FRAGMENT, 4311),
        SampleId => input(I32, FRAGMENT, 4354),
        SampleMask => passed(I32, FRAGMENT, FRAGMENT, [4357, 4358, 4358, 4359]).list().arrayed(0),
        SamplePosition => input(F32X2, FRAGMENT, 4360),
        ShadingRateKHR => input(I32, FRAGMENT, 4490),
        BaryCoordKHR => input(F32X3, FRAGMENT, 4154),
        BaryCoordNoPerspKHR => input(F32X3, FRAGMENT, 4160),

        GlobalInvocationId => input(I32X3, WORKGROUPS, 4236),
        LocalInvocationId => input(I32X3, WORKGROUPS, 4281),
        LocalInvocationIndex => input(I32, WORKGROUPS, 4284),
        NumWorkgroups => input(I32X3, WORKGROUPS, 4296),
        WorkgroupId => input(I32X3, WORKGROUPS, 4422),
        WorkgroupSize => input(I32X3, WORKGROUPS, 4425),
        NumSubgroups => input(I32, WORKGROUPS, 4293),
        SubgroupId => input(I32, WORKGROUPS, 4367),
        SubgroupEqMask..=SubgroupLtMask => anywhere(I32.vector(&[4]), 4370 + 2 * (built_in - SubgroupEqMask) as u16),
        SubgroupLocalInvocationId => anywhere(I32, 4380),
        SubgroupSize => anywhere(I32, 4382),
        TileOffsetQCOM => input(I32X2, FRAGMENT | COMPUTE, 10626),
        TileDimensionQCOM => input(I32X3, FRAGMENT | COMPUTE, 10629),
        TileApronSizeQCOM => input(I32X2, FRAGMENT | COMPUTE, 10632),
        SMCountNV => anywhere(I32, 4363),
        SMIDNV => anywhere(I32, 4365),
        WarpsPerSMNV => anywhere(I32, 4418),
        WarpIDNV => anywhere(I32, 4420),
        CoreCountARM => anywhere(I32, 7595),
        CoreMaxIDARM => anywhere(I32, 7597),
        CoreIDARM => anywhere(I32, 7599),
        WarpMaxIDARM => anywhere(I32, 7601),
        WarpIDARM => anywhere(I32, 7603),

        CullPrimitiveEXT => output(BOOL, MESH_EXT, 7034).arrayed(MESH),
        PrimitivePointIndicesEXT => output(I32, MESH_EXT, 0).list().with_vuids([7041, 7043, 7043, 7044]),
        PrimitiveLineIndicesEXT => output(I32X2, MESH_EXT, 0).list().with_vuids([7047, 7049, 7049, 7050]),
        PrimitiveTriangleIndicesEXT => output(I32X3, MESH_EXT, 0).list().with_vuids([7053, 7055, 7055, 7056]),

        LaunchIdKHR => input(I32X3, RAYS, 4266),
        LaunchSizeKHR => input(I32X3, RAYS, 4269),
        WorldRayDirectionKHR => input(F32X3, HITS | MISS, 4428),
        WorldRayOriginKHR => input(F32X3, HITS | MISS, 4431),
        RayTmaxKHR => input(F32, HITS | MISS, 4348),
        RayTminKHR => input(F32, HITS | MISS, 4351),
        IncomingRayFlagsKHR => input(I32, HITS | MISS, 4248),
        CullMaskKHR => input(I32, HITS | MISS, 6735),
        ObjectRayDirectionKHR => input(F32X3, HITS, 4299),
        ObjectRayOriginKHR => input(F32X3, HITS, 4302),
        ObjectToWorldKHR => input(TRANSFORM, HITS, 4305),
        WorldToObjectKHR => input(TRANSFORM, HITS, 4434),
        InstanceCustomIndexKHR => input(I32, HITS, 4251),
        InstanceId => input(I32, HITS, 4254),
        RayGeometryIndexKHR => input(I32, HITS, 4345),
        HitKindKHR => input(I32, ANY_HIT | CLOSEST_HIT, 4242),
        HitTNV => input(F32, ANY_HIT | CLOSEST_HIT, 4245),
        HitTriangleVertexPositionsKHR => input(F32X3.in_array(3), ANY_HIT | CLOSEST_HIT, 8747),
        _ => return None,
    })
}
