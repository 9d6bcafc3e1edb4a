//! Variables, loads and stores, access chains, atomics and barriers.

use crate::dialects::spirv::mlir24::forms::pointer_vector;
use crate::rules::{Checked, broken, require, require_type};
use crate::{OpKind, OpView, Str, Type, TypeClass, TypeKind, Value, names, op};
use spirula_grammar::{EnumKind, memory_access, memory_semantics, storage_class};

#[inline]
pub fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    match kind {
        op::Load | op::Store => {
            plain_pointee(subject, 0)?;
            check_access(subject, names::MEMORY_ACCESS, names::ALIGNMENT)
        }
        op::AccessChain => {
            require(subject.operands.len() > 1, "there must be an index", &[])?;
            check_chain(subject, &subject.operands[1..])
        }
        op::PtrAccessChain | op::InBoundsPtrAccessChain => check_chain(subject, &subject.operands[2..]),
        op::Variable => check_variable(subject),
        op::CopyMemory => {
            let types = [plain_pointee(subject, 0)?, plain_pointee(subject, 1)?];
            require(types[0] == types[1], "the target holds {} and the source {}", &types)?;
            check_access(subject, names::MEMORY_ACCESS, names::ALIGNMENT)?;
            check_access(subject, names::SOURCE_MEMORY_ACCESS, names::SOURCE_ALIGNMENT)
        }
        op::KHRCooperativeMatrixLoad => check_cooperative(subject, memory_access::MakePointerAvailable),
        op::KHRCooperativeMatrixStore => check_cooperative(subject, memory_access::MakePointerVisible),
        op::INTELSubgroupBlockRead => check_block(subject, subject.result),
        op::INTELSubgroupBlockWrite => check_block(subject, subject.operand_type(1)),
        op::EXTEmitMeshTasks if subject.operands.len() > 3 => {
            let storage = subject.context.pointee(subject.operand_type(3)).unzip().1;
            let is_payload = storage == Some(storage_class::TaskPayloadWorkgroupEXT);
            require(is_payload, "the payload must be in TaskPayloadWorkgroupEXT storage", &[])
        }
        op::ControlBarrier | op::MemoryBarrier => check_ordering(subject, names::MEMORY_SEMANTICS),
        op::AtomicExchange => Ok(()),
        _ => check_ordering(subject, names::SEMANTICS),
    }
}

/// The pointee of an operand whose type the op's syntax rebuilds from the pointee and the storage class.
#[inline]
fn plain_pointee(subject: &OpView<'_>, index: usize) -> Checked<Type> {
    match subject.context[subject.operand_type(index)] {
        TypeKind::Pointer { pointee, stride: 0, extra: None, .. } => Ok(pointee),
        _ => Err(broken("", "{} is decorated, and so needs the grammar op", &[subject.operand_type(index)])),
    }
}

#[inline]
fn check_access(subject: &OpView<'_>, mask: Str, alignment: Str) -> Checked {
    let is_aligned = subject.enumerant(mask, EnumKind::MemoryAccess).unwrap_or(0) & memory_access::Aligned != 0;
    require(is_aligned == subject.attr(alignment).is_some(), "Aligned and an alignment must be given together", &[])
}

pub fn check_ordering(subject: &OpView<'_>, name: Str) -> Checked {
    use memory_semantics::{Acquire, AcquireRelease, Release, SequentiallyConsistent};
    let bits = subject.enumerant(name, EnumKind::MemorySemantics).unwrap_or(0);
    let orderings = bits & (Acquire | Release | AcquireRelease | SequentiallyConsistent);
    require(orderings.count_ones() <= 1, "the memory semantics name more than one ordering", &[])
}

fn check_chain(subject: &OpView<'_>, indices: &[Value]) -> Checked {
    let context = subject.context;
    let (mut ty, storage) = context.pointee(subject.operand_type(0)).unwrap_or((Type::NONE, 0));
    for &index in indices {
        let mut member = 0;
        if subject.has_any(ty, TypeClass::STRUCT) {
            let constant = super::constant::integer(subject, index)
                .ok_or_else(|| broken("", "an index into {} must be constant", &[ty]))?;
            member = constant as usize;
        }
        ty = context.element_type(ty, member).ok_or_else(|| broken("", "{} has no element at that index", &[ty]))?;
    }
    match context.pointee(subject.result) == Some((ty, storage)) {
        true => Ok(()),
        false => require_type("result", subject.result, context.pointer_type(ty, storage)),
    }
}

fn check_variable(subject: &OpView<'_>) -> Checked {
    const ALIASING: [Str; 2] = [names::name("aliased_pointer"), names::name("restrict_pointer")];
    let (pointee, storage) = subject.context.pointee(subject.result).unwrap_or((Type::NONE, 0));
    let declared = subject.enumerant(names::STORAGE_CLASS, EnumKind::StorageClass);
    let is_local = storage == storage_class::Function && declared == Some(storage);
    require(is_local, "the storage must be Function; spirv.GlobalVariable declares the others", &[])?;
    if let Some(&initializer) = subject.operands.first() {
        let is_global = subject.body.defining_op(initializer).is_some_and(|op| subject.body.kind(op) == op::AddressOf);
        let is_static = is_global || super::constant::is_constant(subject.body, initializer);
        require(is_static, "the initializer must be a constant or the address of a global", &[])?;
        require_type("initializer", subject.operand_type(0), pointee)?;
    }
    let is_bound =
        [names::DESCRIPTOR_SET, names::BINDING, names::BUILT_IN].iter().any(|&name| subject.attr(name).is_some());
    require(!is_bound, "only a global variable has a binding or is a built-in", &[])?;
    let has_both = ALIASING.iter().all(|&name| subject.attr(name).is_some());
    require(!has_both, "'aliased_pointer' and 'restrict_pointer' exclude each other", &[])
}

fn check_cooperative(subject: &OpView<'_>, barred: u32) -> Checked {
    let pointee = subject.context.pointee(subject.operand_type(0)).map_or(Type::NONE, |pointer| pointer.0);
    let is_plain = subject.has_any(pointee, TypeClass::SCALAR | TypeClass::VECTOR);
    require(is_plain, "the pointer must point at a scalar or a vector, not {}", &[pointee])?;
    let bits = subject.enumerant(names::MEMORY_OPERAND, EnumKind::MemoryAccess).unwrap_or(0);
    require(bits & barred == 0, "a load makes a pointer visible and a store makes it available, not the reverse", &[])?;
    check_access(subject, names::MEMORY_OPERAND, names::ALIGNMENT)
}

/// A block of a vector is read through a pointer to its component.
fn check_block(subject: &OpView<'_>, data: Type) -> Checked {
    let element = if subject.has_any(data, TypeClass::VECTOR) { subject.context.scalar_of(data) } else { data };
    require(plain_pointee(subject, 0)? == element, "the pointer must point at {}", &[element])
}

/// A masked gather or scatter has a pointer, a bit of the mask and a value for each lane.
pub fn check_lanes(op: &OpView<'_>) -> Checked {
    let (pointers, mask, values) = (op.operand_type(0), op.operand_type(2), op.operand_type(3));
    let (pointer, lanes) = pointer_vector(op.context, pointers).unwrap_or((Type::NONE, 0));
    let fits =
        op.context.pointee(pointer).unzip().0 == Some(op.context.scalar_of(values)) && op.components(values) == lanes;
    require(fits, "{} does not point at the components of {}", &[pointers, values])?;
    require(op.components(mask) == lanes, "{} needs a bit for each of {}", &[mask, pointers])
}
