//! One side of a comparison: an entry point that is lowered, and its runs.

use super::inputs;
use crate::lanes::{F32, Field, ImageType, Key, Kind, Role, Scalar, Source};
use crate::lower::{self, Interface, Kernel, STAGE_INVOCATIONS};
use crate::request::Comparison;
use crate::{Element, Number, Request, Resource, Result, data, embedded};
use spirula_ir::Module;
use spirula_ir::grammar::execution_model;
use std::collections::BTreeMap;

/// The texels of a storage image along each axis but the layers.
const IMAGE_SIZE: usize = 40;
const CHANNELS: usize = 4;
/// The lengths of runtime arrays in a shader that asks for one, since it is likely to loop over all elements.
const SHORT_ARRAYS: [u32; 4] = [5, 37, 2, 70];

pub struct Subject {
    kernel: Kernel,
    pub interface: Interface,
    model: u32,
}

/// A resource of either module, as both get it.
#[derive(Default)]
pub struct Shared {
    pub description: String,
    pub fields: Vec<Field>,
    pub bytes: Vec<u8>,
    /// Of a storage image.
    pub shape: Option<(Vec<usize>, Element)>,
}

/// What a run has left.
pub struct Ending {
    pub resources: BTreeMap<Key, Vec<u8>>,
    pub printed: Vec<u8>,
}

fn request<'a>(model: u32, rounds: u32) -> Request<'a> {
    let groups = if model == execution_model::GLCompute { [2, 2, 1] } else { [1; 3] };
    Request { groups, comparison: Some(Comparison { model, rounds }), ..Request::default() }
}

fn storage_image(ty: ImageType) -> (Vec<usize>, Element, Vec<Field>) {
    let layers = ty.is_arrayed.then_some(2).into_iter();
    let shape: Vec<_> =
        layers.chain(vec![if ty.axes == 3 { 12 } else { IMAGE_SIZE }; ty.axes]).chain([CHANNELS]).collect();
    let (number, scalar) = match ty.texel {
        Some(Scalar::Int(width)) => (Number::Unsigned, Scalar::Int(width.max(32))),
        _ => (Number::Float, F32),
    };
    let bytes = inputs::size(scalar) as u32;
    let fields =
        (0..shape.iter().product::<usize>() as u32).map(|index| Field { offset: index * bytes, scalar }).collect();
    (shape, Element { number, bytes }, fields)
}

/// The resources that either module uses, filled from a seed.
pub fn shared_resources(subjects: &[Subject; 2], seed: u64) -> BTreeMap<Key, Shared> {
    let mut all: BTreeMap<Key, Shared> = BTreeMap::new();
    let asks_length = |subject: &Subject| subject.kernel.program.code.iter().any(|it| it.kind == Kind::Size);
    let elements = subjects.iter().any(asks_length).then_some(SHORT_ARRAYS[seed as usize % SHORT_ARRAYS.len()]);
    for subject in subjects {
        for info in subject.kernel.program.objects.values() {
            let Source::Given(key @ (Key::Binding { .. } | Key::PushConstants), role) = &info.source else { continue };
            let shared =
                all.entry(key.clone()).or_insert_with(|| Shared { description: info.describe(), ..Shared::default() });
            let first = if let &Key::Binding { set, binding, .. } = key {
                Key::Binding { set, binding, index: 0 }
            } else {
                key.clone()
            };
            match role {
                &Role::Image(ty) if shared.shape.is_none() => {
                    let (shape, element, fields) = storage_image(ty);
                    (shared.shape, shared.fields) = (Some((shape, element)), fields);
                }
                Role::Image(_) => {}
                _ => {
                    let end = elements
                        .zip(info.stride)
                        .map(|(count, stride)| info.least_bytes.saturating_add(stride.saturating_mul(count)));
                    let fields = subject.interface.blocks.get(&first).into_iter().flatten();
                    shared.fields.extend(fields.filter(|field| end.is_none_or(|end| field.offset < end)));
                }
            }
        }
    }
    for (key, shared) in &mut all {
        shared.fields.sort_by_key(|field| field.offset);
        shared.fields.dedup_by_key(|field| field.offset);
        shared.bytes = inputs::resource(seed, key, &shared.fields);
    }
    all
}

impl Subject {
    pub fn new(module: &Module, entry: &str, model: u32, spec_constants: &[(String, String)]) -> Result<Self> {
        let request = Request { entry: Some(entry.into()), spec_constants: spec_constants.into(), ..request(model, 0) };
        let mut kernel = lower::lower(&mut crate::freeze(&mut module.clone(), &request)?, &request)?;
        Ok(Self { interface: kernel.interface.take().unwrap_or_default(), kernel, model })
    }

    /// `None` if it goes around its loops more often than `rounds`.
    pub fn run(&mut self, shared: &BTreeMap<Key, Shared>, seed: u64, rounds: u32) -> Result<Option<Ending>> {
        let mut resources: BTreeMap<Key, Vec<u8>> =
            shared.iter().map(|(key, it)| (key.clone(), it.bytes.clone())).collect();
        for (number, variable) in (0..).zip(&self.interface.stage_variables) {
            let mut bytes = vec![0; (STAGE_INVOCATIONS * variable.stride) as usize];
            for (invocation, record) in
                (0..).zip(bytes.chunks_mut(variable.stride.max(1) as usize)).filter(|_| !variable.is_output)
            {
                for &(slot, field) in &variable.scalars {
                    inputs::write(record, field, inputs::stage_input(seed, slot, field.scalar, invocation));
                }
            }
            resources.insert(Key::Stage(number), bytes);
        }
        let mut request = request(self.model, rounds);
        request.push_constants = shared.get(&Key::PushConstants).map(|it| &it.bytes[..]);
        for (key, bytes) in resources.iter_mut().filter(|(key, _)| **key != Key::PushConstants) {
            let (shape, element) = shared.get(key).and_then(|it| it.shape.clone()).unzip();
            request.resources.push(Resource { key: key.clone(), bytes, element, shape });
        }
        let mut bound = data::bind(&mut self.kernel.program, &request)?;
        let plan = embedded::Plan::new(
            &self.kernel.program,
            &bound.objects,
            &mut bound.owned,
            self.kernel.groups,
            &mut request,
        )?;
        let printed = match plan.dispatch(None, &|_, _| {}) {
            Err(fault) if fault.message == embedded::TOO_MANY_ROUNDS => return Ok(None),
            outcome => outcome?,
        };
        drop(plan);
        drop(request);
        Ok(Some(Ending { resources, printed }))
    }
}
