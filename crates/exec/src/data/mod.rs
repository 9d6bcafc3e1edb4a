//! Gives each object of a program its memory, and refuses data that does not fit what the kernel declares.

mod bytes;
mod image;
mod members;
mod tensors;

pub use bytes::Bytes;
pub use image::Image;

use crate::lanes::*;
use crate::{Argument, Element, Number, Request, Resource, Result, failure};
use spirula_ir::{Arena, FloatKind, Map, limits};

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Nowhere, so an access is an error.
    Missing,
    /// It is one of the caller's resources.
    Resource(usize),
    /// It is one of [`Bound::owned`].
    Owned(usize),
    /// Each workgroup has so many bytes of its own.
    Workgroup(u32),
    Private(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub place: Place,
    pub image: Option<Image>,
    pub sampler: Sampler,
}

pub struct Bound {
    pub objects: Arena<Object, Binding>,
    /// Blocks that were put together, and variables that all workgroups share.
    pub owned: Vec<Vec<u8>>,
}

/// Whether numbers of the caller's type can stand for those of the kernel's.
fn fits(element: Element, scalar: Scalar) -> bool {
    let is_standard = matches!(scalar, Scalar::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64));
    8 * element.bytes == bits_of(scalar) && is_standard == (element.number == Number::Float)
}

fn check_element(info: &ObjectInfo, resource: &Resource) -> std::result::Result<(), String> {
    let is_plain = |element: &Element| *element == Element { number: Number::Unsigned, bytes: 1 };
    match resource.element.filter(|element| !is_plain(element) && !info.scalars.is_empty()) {
        Some(element) if !info.scalars.iter().any(|&scalar| fits(element, scalar)) => {
            let types: Vec<_> = info.scalars.iter().map(|&scalar| members::type_name(scalar)).collect();
            Err(format!(
                "the data of {} holds {element}, and the kernel reads {}",
                info.describe(),
                types.join(" and ")
            ))
        }
        _ => Ok(()),
    }
}

struct Binder<'a> {
    request: &'a Request<'a>,
    objects: &'a Arena<Object, ObjectInfo>,
    resources: Map<&'a Key, usize>,
    /// The members that are given by name, addresses included.
    values: Vec<(String, String)>,
    owned: Vec<Vec<u8>>,
}

impl Binder<'_> {
    fn own(&mut self, bytes: Vec<u8>) -> Place {
        self.owned.push(bytes);
        Place::Owned(self.owned.len() - 1)
    }

    fn given(&mut self, info: &ObjectInfo, key: &Key, role: Role) -> std::result::Result<Binding, String> {
        let request = self.request;
        let found = self.resources.get(key).map(|&index| (index, &request.resources[index]));
        let sampler = request.samplers.iter().find(|(own, _)| own == key).map(|&(_, sampler)| sampler);
        let argument = request.arguments.iter().find(|(index, _)| *key == Key::Argument(*index));
        let mut image = None;
        let place = match (role, found) {
            (Role::Sampler, _) => self.own(Vec::new()),
            (Role::Local, _) => match argument {
                Some(&(_, Argument::Local(bytes))) if bytes as u64 <= limits::WORKGROUP_BYTES => {
                    Place::Workgroup(bytes as u32)
                }
                _ => {
                    return Err(format!(
                        "{} is local memory; give its size, of up to {} bytes",
                        info.describe(),
                        limits::WORKGROUP_BYTES
                    ));
                }
            },
            (Role::Image(ty), Some((index, Resource { bytes, element: Some(element), shape: Some(shape), .. }))) => {
                let made = Image::new(ty, shape, *element, bytes.len());
                image = Some(made.map_err(|why| format!("the image of {} {why}", info.describe()))?);
                Place::Resource(index)
            }
            (Role::Tensor, Some((index, resource))) => {
                tensors::check(info, resource).map(|()| Place::Resource(index))?
            }
            (Role::Image(_), Some(_)) => {
                return Err(format!("{} is an image, and is given as a buffer", info.describe()));
            }
            (_, Some((_, Resource { shape: Some(_), .. }))) => {
                return Err(format!("{} is a buffer, and is given as an image", info.describe()));
            }
            (Role::Parameters, _) => {
                let whole = found.map(|(_, resource)| &*resource.bytes);
                let whole = if *key == Key::PushConstants { request.push_constants } else { whole };
                members::fill(info, key, whole, &self.values, request)?.map_or(Place::Missing, |bytes| self.own(bytes))
            }
            (_, Some((index, _))) => Place::Resource(index),
            (_, None) if argument.is_some() => {
                return Err(format!("{} is a buffer or an image, and no value", info.describe()));
            }
            (_, None) => Place::Missing,
        };
        Ok(Binding { place, image, sampler: sampler.unwrap_or_default() })
    }

    fn bind(&mut self, info: &ObjectInfo) -> std::result::Result<Binding, String> {
        let place = match &info.source {
            Source::Given(key, role) => return self.given(info, key, *role),
            Source::Null => Place::Missing,
            Source::Empty | Source::Sampler(_) => self.own(Vec::new()),
            Source::TensorSizes => self.own(tensors::table(self.objects, &self.resources, &self.request.resources)),
            Source::Initialized(bytes) => self.own(bytes.clone()),
            &Source::Private(bytes) => Place::Private(bytes),
            &Source::Workgroup(bytes) => Place::Workgroup(bytes),
        };
        let sampler = if let Source::Sampler(sampler) = info.source { sampler } else { Sampler::default() };
        Ok(Binding { place, image: None, sampler })
    }
}

/// Checks what the caller gives, without regard to what is missing.
fn check_request(program: &Program, request: &Request) -> std::result::Result<(), String> {
    let objects = program.objects.values();
    let with_key =
        |key: Key| objects.iter().filter(move |info| matches!(&info.source, Source::Given(own, _) if *own == key));
    let arguments = request.arguments.iter().map(|&(index, _)| Key::Argument(index));
    for key in request.resources.iter().map(|resource| resource.key.clone()).chain(arguments) {
        if matches!(key, Key::Argument(_)) && with_key(key.clone()).next().is_none() {
            return Err(format!("the entry point has no {key}"));
        }
    }
    for resource in &request.resources {
        if resource.bytes.len() > limits::BUFFER_BYTES {
            return Err(format!("{} is past the limit of {} bytes", resource.key, limits::BUFFER_BYTES));
        }
        // Variables of several types may share a binding.
        let verdicts = with_key(resource.key.clone()).map(|info| check_element(info, resource));
        verdicts.reduce(std::result::Result::or).transpose()?;
    }
    Ok(())
}

fn check_names(program: &Program, values: &[(String, String)]) -> std::result::Result<(), String> {
    let blocks =
        program.objects.values().iter().filter(|info| matches!(info.source, Source::Given(_, Role::Parameters)));
    let all = blocks.flat_map(|block| block.members.iter().map(move |member| (block, member)));
    let is_known = |name: &str| all.clone().any(|(block, member)| members::is_named(block, member, name));
    let Some((name, _)) = values.iter().find(|(name, _)| !is_known(name)) else { return Ok(()) };
    let known: Vec<_> = all.filter_map(|(_, member)| Some(format!("'{}'", member.name.as_ref()?))).take(40).collect();
    let known = if known.is_empty() { "none that has a name".to_owned() } else { known.join(", ") };
    Err(format!("no block of push constants or uniforms has a member '{name}'; there is {known}"))
}

/// The program gains an object for each buffer that is given by its address.
pub fn bind(program: &mut Program, request: &Request) -> Result<Bound> {
    let mut values = request.members.clone();
    for resource in &request.resources {
        if let Key::Member(name) = &resource.key {
            let object = program
                .objects
                .push(ObjectInfo::new(Source::Given(resource.key.clone(), Role::Buffer), Some(name.clone())));
            values.push((name.clone(), format!("{:#x}", (object.index() as u64) << ADDRESS_SHIFT)));
        }
    }
    bind_without_addresses(program, request, values)
}

/// The same for a program that needs no more objects. `values` are those of the members that are given by name.
pub fn bind_without_addresses(program: &Program, request: &Request, values: Vec<(String, String)>) -> Result<Bound> {
    check_request(program, request).and_then(|()| check_names(program, &values)).map_err(failure)?;
    let resources = request.resources.iter().enumerate().map(|(index, resource)| (&resource.key, index)).collect();
    let mut binder = Binder { request, objects: &program.objects, resources, values, owned: Vec::new() };
    let (mut objects, mut missing) = (Arena::default(), Vec::new());
    for info in program.objects.values() {
        let binding = binder.bind(info).map_err(failure)?;
        if binding.place == Place::Missing && info.is_required && info.source != Source::Null {
            missing.push(info.describe());
        }
        objects.push(binding);
    }
    missing.sort();
    if missing.is_empty() {
        Ok(Bound { objects, owned: binder.owned })
    } else {
        Err(failure(format!("the kernel uses {}, for which no data is given", missing.join(" and "))))
    }
}
