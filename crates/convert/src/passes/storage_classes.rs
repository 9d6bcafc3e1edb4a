//! `--map-memref-spirv-storage-class`: the numbered memory spaces of memrefs become storage classes.

use crate::device::Device;
use spirula_ir::builtin::shaped::MemRef;
use spirula_ir::grammar::{EnumKind, capability, storage_class};
use spirula_ir::{Attr, Body, Context, Diagnostic, NamedAttr, SideTable, Type, TypeKind, Value, grow_stack};
use spirula_passes::{Outcome, Pass, PassOptions, Target};

/// The storage class of a memory space, which is a number, a storage class already, or absent.
pub fn storage_class_of(context: &Context, space: Option<Attr>, is_opencl: bool) -> Option<u32> {
    if let Some(storage) = space.and_then(|space| space.as_enum(EnumKind::StorageClass)) {
        return Some(storage);
    }
    Some(match (space.map_or(Some(0), |space| context.int_bits(space))?, is_opencl) {
        (0, false) => storage_class::StorageBuffer,
        (0, true) => storage_class::CrossWorkgroup,
        (1, _) => storage_class::Generic,
        (3, _) => storage_class::Workgroup,
        (4, false) => storage_class::Uniform,
        (5, _) => storage_class::Private,
        (6, _) => storage_class::Function,
        (7, false) => storage_class::PushConstant,
        (8, false) | (4, true) => storage_class::UniformConstant,
        (9, false) => storage_class::Input,
        (10, false) => storage_class::Output,
        (11, false) => storage_class::PhysicalStorageBuffer,
        (12, false) | (7, true) => storage_class::Image,
        _ => return None,
    })
}

struct Mapper<'a> {
    context: &'a Context,
    is_opencl: bool,
    mapped: SideTable<Type, Option<Type>>,
}

impl Mapper<'_> {
    fn map(&mut self, ty: Type) -> Type {
        if let Some(known) = self.mapped[ty] {
            return known;
        }
        let context = self.context;
        let mut all = |types: &[Type]| types.iter().map(|&ty| grow_stack(|| self.map(ty))).collect::<Vec<_>>();
        let mapped = match (&context[ty], context.memref(ty)) {
            (TypeKind::Function { inputs, results }, _) => context.function_type(&all(inputs), &all(results)),
            (_, Some(memref)) => {
                let element = all(&[memref.element])[0];
                let storage = storage_class_of(context, memref.space, self.is_opencl);
                let space = storage.map(|storage| Attr::enumerant(EnumKind::StorageClass, storage)).or(memref.space);
                context.memref_type(MemRef { element, space, ..memref })
            }
            _ => ty,
        };
        *self.mapped[ty].insert(mapped)
    }

    fn map_attr(&mut self, entry: NamedAttr) -> NamedAttr {
        NamedAttr { value: entry.value.as_type().map_or(entry.value, |ty| Attr::of_type(self.map(ty))), ..entry }
    }

    fn map_body(&mut self, body: &mut Body) {
        body.fetch();
        for value in (0..body.value_count()).map(Value::from_index) {
            let ty = self.map(body.type_of(value));
            body.set_type(value, ty);
        }
        for op in body
            .walk(Body::ROOT)
            .filter(|&op| body.attrs(op).iter().any(|it| it.value.as_type().is_some()) || body.nested(op).is_some())
            .collect::<Vec<_>>()
        {
            let attrs: Vec<_> = body.attrs(op).iter().map(|&entry| self.map_attr(entry)).collect();
            body.set_attrs(op, &attrs);
            body.nested_mut(op).into_iter().for_each(|nested| grow_stack(|| self.map_body(nested)));
        }
    }
}

/// Maps the spaces that have a storage class, in a body and in those inside it.
pub fn map_spaces(context: &Context, body: &mut Body, is_opencl: bool) {
    Mapper { context, is_opencl, mapped: SideTable::new(None) }.map_body(body);
}

fn require_mapped(context: &Context, body: &Body) -> Outcome {
    let is_unmapped = |ty: Type| {
        context.memref(ty).is_some_and(|it| it.space.and_then(|space| space.as_enum(EnumKind::StorageClass)).is_none())
    };
    for op in body.walk(Body::ROOT) {
        let values = body.operands(op).iter().copied().chain(body.results(op)).map(|value| body.type_of(value));
        let named = body.attrs(op).iter().filter_map(|entry| entry.value.as_type());
        let in_signatures = named
            .clone()
            .filter_map(|ty| context.signature(ty))
            .flat_map(|(inputs, results)| inputs.iter().chain(results));
        if values.chain(named).chain(in_signatures.copied()).any(is_unmapped) {
            let message =
                format!("'{}' op failed to legalize memory space: it has no storage class", body.op_name(context, op));
            return Err(Diagnostic::new(body.origin(op), message));
        }
        body.nested(op).map_or(Ok(()), |nested| grow_stack(|| require_mapped(context, nested)))?;
    }
    Ok(())
}

pub fn create(given: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let asks_for_opencl = match given.text("client-api") {
        None | Some("vulkan") => false,
        Some("opencl") => true,
        Some(other) => return Err(format!("'client-api' takes vulkan or opencl, not '{other}'")),
    };
    Ok(Box::new(move |target: &mut Target| {
        // A target that says which it is goes before the option.
        let device = target.around.target_env.map(|env| Device::of_pass(target.context, Some(env)));
        let device = device.filter(|device| device.is_opencl() || device.has(capability::Shader));
        let is_opencl = device.map_or(asks_for_opencl, |device| device.is_opencl());
        let mut mapper = Mapper { context: target.context, is_opencl, mapped: SideTable::new(None) };
        target.attrs.iter_mut().for_each(|entry| *entry = mapper.map_attr(*entry));
        mapper.map_body(target.body);
        require_mapped(target.context, target.body)
    }))
}
