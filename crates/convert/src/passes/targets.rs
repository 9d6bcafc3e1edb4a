//! The passes that tell kernels where they will run, and in workgroups of what size.

use spirula_ir::grammar::{EnumKind, Version, is_known_extension};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Op, Record, Type, gpu, grow_stack, names};
use spirula_passes::{Pass, PassOptions, Target};

/// Visits each op with a body, at any depth.
pub fn for_each_owner<E>(body: &mut Body, visit: &mut dyn FnMut(&mut Body, Op) -> Result<(), E>) -> Result<(), E> {
    for op in body.top_ops().filter(|&op| body.nested(op).is_some()).collect::<Vec<_>>() {
        visit(body, op)?;
        body.nested_mut(op).map_or(Ok(()), |nested| grow_stack(|| for_each_owner(nested, visit)))?;
    }
    Ok(())
}

fn enumerant_named(kind: EnumKind, name: &str) -> Result<u32, String> {
    kind.named(name.as_bytes()).map(|found| found.value).ok_or_else(|| format!("'{name}' is no {kind:?}"))
}

fn number(given: &mut PassOptions, name: &str) -> Result<Option<u32>, String> {
    given.text(name).map(|text| text.parse().map_err(|_| format!("'{name}' takes a number, not '{text}'"))).transpose()
}

pub fn attach_target(given: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let pattern = regex_lite::Regex::new(given.text("module").unwrap_or_default()).map_err(|why| why.to_string())?;
    let version = Version::new(1, enumerant_named(EnumKind::Version, given.text("ver").unwrap_or("v1.0"))? as u8);
    let capabilities = given
        .list("caps")?
        .into_iter()
        .map(|name| enumerant_named(EnumKind::Capability, name))
        .collect::<Result<_, _>>()?;
    let extensions: Vec<String> = given.list("exts")?.into_iter().map(String::from).collect();
    if let Some(unknown) = extensions.iter().find(|name| !is_known_extension(name.as_bytes())) {
        return Err(format!("'{unknown}' is no extension"));
    }
    let triple = Vce { version, capabilities, extensions };
    let mut known = |name, kind| {
        let value =
            given.text(name).filter(|&text| text != "Unknown").map(|text| enumerant_named(kind, text)).transpose();
        value.map(|value| value.map(|value| Attr::enumerant(kind, value)))
    };
    let (api, vendor) = (known("client_api", EnumKind::ClientAPI)?, known("vendor", EnumKind::Vendor)?);
    let (device, id) = (known("device_type", EnumKind::DeviceType)?, number(given, "device_id")?.map(Attr::i32));
    Ok(Box::new(move |target: &mut Target| {
        let context = target.context;
        let limits = context.record(Record::ResourceLimits, &vec![None; Record::ResourceLimits.def().fields.len()]);
        let env =
            context.record(Record::TargetEnv, &[Some(triple.to_attr(context)), api, vendor, device, id, Some(limits)]);
        for_each_owner(target.body, &mut |outer, op| {
            if outer.kind(op) == gpu::Module
                && outer.symbol_name(op).is_some_and(|name| pattern.is_match(&context.text(name)))
            {
                let mut targets = outer
                    .attr(op, gpu::attributes::TARGETS)
                    .and_then(|list| context.items(list))
                    .unwrap_or_default()
                    .to_vec();
                targets.push(env);
                targets.dedup();
                outer.set_attr(op, gpu::attributes::TARGETS, context.array(&targets));
            }
            Ok(())
        })
    }))
}

pub fn entry_point_abi(given: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let parse = |text: &str| {
        text.parse::<i32>().map(i64::from).map_err(|_| format!("'workgroup-size' takes numbers, not '{text}'"))
    };
    let mut size: Vec<i64> = given.list("workgroup-size")?.into_iter().map(parse).collect::<Result<_, _>>()?;
    size.resize(3, 1);
    let mut positive = |name| number(given, name).map(|number| number.filter(|&number| number > 0).map(Attr::i32));
    let (subgroup_size, target_width) = (positive("subgroup-size")?, positive("target-width")?);
    Ok(Box::new(move |target: &mut Target| {
        let size = target.context.integer_array(Type::I32, size.iter().copied());
        let abi = target.context.record(Record::EntryPointAbi, &[Some(size), subgroup_size, target_width]);
        for_each_owner(target.body, &mut |outer, op| {
            let is_kernel = outer.kind(op) == gpu::Func && outer.attr(op, gpu::attributes::GPU_KERNEL).is_some();
            if is_kernel && outer.attr(op, names::SPIRV_ENTRY_POINT_ABI).is_none() {
                outer.set_attr(op, names::SPIRV_ENTRY_POINT_ABI, abi);
            }
            Ok(())
        })
    }))
}
