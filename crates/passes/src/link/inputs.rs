//! What the linker is given: its options, and the modules, copied into one context so that their types can be compared.

use crate::remap::Remap;
use spirula_analysis::entry_points;
use spirula_ir::grammar::{EnumKind, addressing_model};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, builtin, names, op};

#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions {
    /// Keep the exports, and allow imports that no input exports, so that the result can be linked again.
    pub library: bool,
}

/// The `spirv.module`s of the inputs, in one context.
#[derive(Default)]
pub struct Inputs<'a> {
    /// What each one's input is called in messages.
    pub labels: Vec<&'a str>,
    pub headers: Vec<Vec<NamedAttr>>,
    pub bodies: Vec<Body>,
}

impl<'a> Inputs<'a> {
    pub fn add(&mut self, context: &Context, label: &'a str, from: &Context, outer: &mut Body) -> Result<(), String> {
        for op in outer.top_ops().collect::<Vec<_>>() {
            let (kind, mut body) = (outer.kind(op), outer.nested_mut(op).map(std::mem::take).unwrap_or_default());
            match kind {
                builtin::Module => spirula_ir::grow_stack(|| self.add(context, label, from, &mut body))?,
                op::Module => {
                    let mut remap = Remap::new(from, context);
                    remap.anchor_suffix = format!("_{}", self.bodies.len());
                    remap.body(&mut body);
                    self.headers.push(outer.attrs(op).iter().map(|&entry| remap.named(entry)).collect());
                    self.labels.push(label);
                    self.bodies.push(body);
                }
                _ => return Err(format!("{label}: only a spirv.module can be linked, and this has a {}", kind.name())),
            }
        }
        Ok(())
    }

    /// The model that all parts agree on.
    pub fn model(&self, name: spirula_ir::Str, kind: EnumKind) -> Result<NamedAttr, String> {
        let models: Vec<_> = self
            .headers
            .iter()
            .map(|header| NamedAttr::find(header, name).and_then(|model| model.as_enum(kind)).unwrap_or(0))
            .collect();
        // Logical addressing is a part of the model that adds physical buffers.
        let widest = addressing_model::PhysicalStorageBuffer64;
        let widens = kind == EnumKind::AddressingModel && models.contains(&widest);
        let model_of =
            |part: usize| if widens && models[part] == addressing_model::Logical { widest } else { models[part] };
        match (1..models.len()).find(|&part| model_of(part) != model_of(0)) {
            None => Ok(NamedAttr::new(name, Attr::enumerant(kind, model_of(0)))),
            Some(other) => {
                let [first, second] =
                    [0, other].map(|part| format!("{} in {}", kind.describe(models[part]), self.labels[part]));
                Err(format!("the {} is {first}, but {second}", kind.info().name))
            }
        }
    }

    /// All that any part requires. `None` if none says.
    pub fn triple(&self, context: &Context) -> Option<Vce> {
        let triples = self
            .headers
            .iter()
            .filter_map(|header| Vce::from_attr(context, NamedAttr::find(header, names::VCE_TRIPLE)?));
        triples.reduce(|mut all, next| {
            all.version = all.version.max(next.version);
            next.capabilities.into_iter().for_each(|capability| _ = all.add_capability(capability));
            next.extensions.iter().for_each(|name| _ = all.add_extension(name));
            all
        })
    }

    /// Reports the entry points that clash, and says whether there is any entry point.
    pub fn check_entry_points(&self, context: &Context, errors: &mut Vec<String>) -> bool {
        let mut seen = Map::default();
        for (body, label) in self.bodies.iter().zip(&self.labels) {
            for entry in body.top_ops().filter(|&op| entry_points::is_entry_point(body, op)) {
                let name = entry_points::entry_name(body, entry);
                if let (Some(first), Some(name)) =
                    (seen.insert((name, body.attr(entry, names::EXECUTION_MODEL)), label), name)
                {
                    errors.push(format!("the entry point '{}' is in both {first} and {label}", context.text(name)));
                }
            }
        }
        !seen.is_empty()
    }
}
