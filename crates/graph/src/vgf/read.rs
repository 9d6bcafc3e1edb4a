//! Reads a VGF as one graph: its segments joined in their order, with their constants.
//!
//! Segments meet at resources. Each one's graph is copied in, with the tensor that a resource holds so far in the place
//! of each input.

use super::schema::{self, constant_id, module, old_constant, segment, sequence, set, slot};
use super::schema::{description, resource};
use crate::element::little_endian;
use crate::flatbuffer::{Budget, Table, number, part};
use crate::graph::Source;
use crate::read::{self, Found};
use crate::{Graph, Outcome, TensorId};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Map, Origin, SideTable, names};
use std::borrow::Cow;

/// The modules, the sequence, the resources and the constants.
fn sections(file: &[u8]) -> Outcome<[&[u8]; 4]> {
    let header = part(file, 0, schema::HEADER_BYTES as u64)?;
    let &[major, minor, patch] = &header[schema::VERSION_OFFSET..][..3] else { unreachable!() };
    if major != schema::VERSION[0] || !(4..=schema::VERSION[1]).contains(&minor) {
        return Err(format!("it has version {major}.{minor}.{patch}, and only 0.4 and 0.5 are known"));
    }
    let section = |index: usize| {
        let place = (schema::SECTIONS_OFFSET + 16 * index) as u64;
        part(file, number(header, place, 8)?, number(header, place + 8, 8)?)
    };
    Ok([section(0)?, section(1)?, section(2)?, section(3)?])
}

fn constants<'a>(section: &'a [u8], budget: &Budget) -> Outcome<Vec<&'a [u8]>> {
    if section.is_empty() {
        return Ok(Vec::new());
    }
    if !section.starts_with(schema::CONSTANTS_MAGIC) {
        let tables = Table::root(section, budget)?.tables(schema::ITEMS)?;
        return tables.into_iter().map(|constant| constant.vector(old_constant::DATA, 1)).collect();
    }
    let records = part(section, 16, number(section, 8, 8)?.saturating_mul(schema::CONSTANT_RECORD_BYTES))?;
    let data = &section[16 + records.len()..];
    let records = records.chunks_exact(schema::CONSTANT_RECORD_BYTES as usize);
    records.map(|record| part(data, number(record, 16, 8)?, number(record, 8, 8)?)).collect()
}

fn binary<'a>(module: Table<'a, '_>) -> Outcome<Option<&'a [u8]>> {
    let is_spirv = module.byte(module::CODE_KIND)? == schema::SPIRV;
    module.table(module::CODE)?.filter(|_| is_spirv).map(|code| code.vector(schema::ITEMS, 4)).transpose()
}

/// The SPIR-V binaries in a VGF.
pub fn binaries(file: &[u8]) -> Outcome<Vec<&[u8]>> {
    let budget = Budget::for_file(file);
    let modules = Table::root(sections(file)?[0], &budget)?.tables(schema::ITEMS)?;
    modules.into_iter().filter_map(|module| binary(module).transpose()).collect()
}

/// The binding and the resource of each slot.
fn slots(table: Table<'_, '_>, field: u16) -> Outcome<Vec<(u32, u32)>> {
    table.tables(field)?.into_iter().map(|it| Ok((it.word(slot::BINDING)?, it.word(slot::RESOURCE)?))).collect()
}

/// The resources at each set and binding of a segment. Arm's converter gives several one binding if they are equal.
fn bound_resources(segment: Table<'_, '_>) -> Outcome<Map<(u32, u32), Vec<u32>>> {
    let mut bound = Map::<_, Vec<_>>::default();
    for (position, info) in segment.tables(segment::SETS)?.into_iter().enumerate() {
        let index =
            info.optional(set::INDEX, 4)?.filter(|&index| index != schema::NONE.into()).unwrap_or(position as u64);
        slots(info, set::SLOTS)?
            .into_iter()
            .for_each(|(binding, held)| bound.entry((index as u32, binding)).or_default().push(held));
    }
    Ok(bound)
}

/// The set and the binding of each input and output of a graph.
fn ports(found: Found<'_>) -> Option<Vec<(u32, u32)>> {
    let (symbols, interface) =
        (SymbolTable::new(found.parent), found.parent.attr(found.entry_point?, names::INTERFACE)?);
    let port = |&variable: &Attr| {
        let word = |name| found.parent.attr(symbols.resolve(Some(variable))?, name)?.as_u32();
        word(names::DESCRIPTOR_SET).zip(word(names::BINDING))
    };
    found.context.items(interface)?.iter().map(port).collect()
}

/// The index among the file's constants of each graph constant. Older files have no ids: there it is the index itself.
fn constant_indices(segment: Table<'_, '_>) -> Outcome<Map<u32, u32>> {
    let mut indices: Map<_, _> =
        segment.signed_words(segment::CONSTANTS)?.iter().map(|&it| (it as u32, it as u32)).collect();
    for pair in segment.tables(segment::CONSTANT_IDS)? {
        indices.insert(pair.word(constant_id::ID)?, pair.word(constant_id::INDEX)?);
    }
    Ok(indices)
}

struct Linker<'a, 'b> {
    whole: Graph<'a>,
    modules: Vec<Table<'a, 'b>>,
    constants: Vec<&'a [u8]>,
    /// The resources that are the model's inputs. Each gets its tensor when a segment tells its type.
    inputs: spirula_ir::Set<u32>,
    held: Map<u32, TensorId>,
    budget: &'b Budget,
}

impl<'a> Linker<'a, '_> {
    fn input(&mut self, graph: &Graph<'_>, own: TensorId, resources: &[u32]) -> Outcome<TensorId> {
        let (ty, known) = (graph.type_of(own), resources.iter().find_map(|resource| self.held.get(resource)));
        match known {
            Some(&tensor) if self.whole.type_of(tensor) == ty => Ok(tensor),
            Some(&tensor) => Err(format!("it reads a resource of {} as {ty}", self.whole.type_of(tensor))),
            None if resources.iter().any(|resource| self.inputs.contains(resource)) => {
                Ok(self.whole.declare(ty.clone(), Source::Input))
            }
            None => Err("it reads a resource that nothing has written".into()),
        }
    }

    fn segment(&mut self, segment: Table<'a, '_>) -> Outcome {
        if segment.byte(segment::KIND)? != schema::GRAPH {
            return Err("it is a shader, and only segments that are graphs are supported".into());
        }
        let &module = self.modules.get(segment.word(segment::MODULE)? as usize).ok_or("its module does not exist")?;
        let ir = spirula_decode::decode(binary(module)?.ok_or("its module has no SPIR-V")?, &Default::default());
        let ir = ir.map_err(|fault| format!("word {} of its module: {}", fault.word_offset, fault.message))?;
        let name = String::from_utf8_lossy(module.string(module::ENTRY_POINT)?);
        let found = read::find(&ir.context, &ir.top).into_iter().find(|found| found.name() == name);
        let found = found.ok_or_else(|| format!("its module has no graph named '{name}'"))?;
        let (graph, bound) = (found.read().map_err(|fault| fault.message)?, bound_resources(segment)?);
        let ports = ports(found).filter(|ports| ports.len() == graph.inputs.len() + graph.outputs.len());
        let ports = ports.ok_or("its graph needs a binding for each input and output")?;
        let resources = |index: usize| {
            let (set, binding) = ports[index];
            let resources = bound
                .get(&(set, binding))
                .ok_or_else(|| format!("it has no resource at set {set}, binding {binding}"))?;
            self.budget.spend(resources.len()).map(|()| resources)
        };
        let resources = (0..ports.len()).map(resources).collect::<Outcome<Vec<_>>>()?;

        let mut copies = SideTable::new(None);
        for (&own, resources) in graph.inputs.iter().zip(&resources) {
            let tensor = self.input(&graph, own, resources)?;
            self.held.extend(resources.iter().map(|&resource| (resource, tensor)));
            copies[own] = Some(tensor);
        }
        let copies = self.copy(&graph, copies, &constant_indices(segment)?)?;
        for (&own, resources) in graph.outputs.iter().zip(&resources[graph.inputs.len()..]) {
            self.held.extend(resources.iter().filter_map(|&resource| Some((resource, copies[own]?))));
        }
        if self.whole.name.is_empty() {
            self.whole.name = graph.name;
        }
        Ok(())
    }

    /// Copies all but the inputs, which `copies` has already.
    fn copy(
        &mut self,
        graph: &Graph<'_>,
        mut copies: SideTable<TensorId, Option<TensorId>>,
        indices: &Map<u32, u32>,
    ) -> Outcome<SideTable<TensorId, Option<TensorId>>> {
        for own in graph.tensors.keys() {
            let ty = graph.type_of(own).clone();
            copies[own] = Some(match graph.tensors[own].source {
                Source::Input => continue,
                Source::Node => self.whole.declare(ty, Source::Node),
                Source::Constant(ref bytes) => self.whole.declare(ty, Source::Constant(bytes.to_vec().into())),
                Source::External(id) => {
                    let bytes = indices.get(&id).and_then(|&index| self.constants.get(index as usize));
                    let &bytes = bytes.ok_or_else(|| format!("the file lacks graph constant {id}"))?;
                    self.budget.spend(bytes.len())?;
                    let tensor = self.whole.declare(ty, Source::External(id));
                    self.whole
                        .bind(tensor, Cow::Borrowed(bytes))
                        .map_err(|why| format!("graph constant {id} {why}"))?;
                    tensor
                }
            });
        }
        for mut node in graph.nodes.iter().cloned() {
            for tensor in node.arguments.iter_mut().chain(&mut node.results) {
                *tensor = copies[*tensor].expect("every tensor has been copied");
            }
            node.origin = Origin::NONE;
            self.whole.nodes.push(node);
        }
        Ok(copies)
    }
}

/// Checks that a resource has the shape of its tensor, where it gives one.
fn check_resource(entry: Option<&Table<'_, '_>>, sizes: &[i64]) -> Outcome {
    let description = entry.ok_or("has no resource")?.table(resource::DESCRIPTION)?;
    let shape = description.map(|it| it.vector(description::SHAPE, 8)).transpose()?.unwrap_or_default();
    let shape: Vec<_> = shape.chunks_exact(8).map(|size| little_endian(size) as i64).collect();
    if shape.is_empty() || shape == sizes {
        Ok(())
    } else {
        Err(format!("has the shape {sizes:?}, but its resource has {shape:?}"))
    }
}

pub fn read(file: &[u8]) -> Outcome<Graph<'_>> {
    let (budget, [modules, model, resources, data]) = (Budget::for_file(file), sections(file)?);
    let (model, resources) = (Table::root(model, &budget)?, Table::root(resources, &budget)?.tables(schema::ITEMS)?);
    let (inputs, outputs) = (slots(model, sequence::INPUTS)?, slots(model, sequence::OUTPUTS)?);
    let mut linker = Linker {
        whole: Graph::new(String::new(), Origin::NONE, false),
        modules: Table::root(modules, &budget)?.tables(schema::ITEMS)?,
        constants: constants(data, &budget)?,
        inputs: inputs.iter().map(|slot| slot.1).collect(),
        held: Map::default(),
        budget: &budget,
    };
    for (index, segment) in model.tables(sequence::SEGMENTS)?.into_iter().enumerate() {
        linker.segment(segment).map_err(|why| format!("segment {index}: {why}"))?;
    }
    let Linker { mut whole, held, .. } = linker;
    // An output that is an input may be tied to it by nothing but its binding.
    let at_binding: Map<_, _> =
        inputs.iter().filter_map(|(binding, resource)| Some((*binding, *held.get(resource)?))).collect();
    let tensors = |role: &str, slots: &[(u32, u32)]| {
        let tensor = |&(binding, resource): &(u32, u32)| {
            let &tensor = held.get(&resource).or(at_binding.get(&binding)).ok_or("belongs to no segment")?;
            check_resource(resources.get(resource as usize), &whole.type_of(tensor).sizes()).map(|()| tensor)
        };
        let tensors =
            slots.iter().enumerate().map(|(index, slot)| tensor(slot).map_err(|why| format!("{role} {index} {why}")));
        tensors.collect::<Outcome<Vec<_>>>()
    };
    (whole.inputs, whole.outputs) = (tensors("input", &inputs)?, tensors("output", &outputs)?);
    let mut listed = whole.inputs.clone();
    listed.sort_unstable();
    if !listed
        .into_iter()
        .eq(whole.tensors.keys().filter(|&tensor| matches!(whole.tensors[tensor].source, Source::Input)))
    {
        return Err("an input is listed twice, or a segment writes to it".into());
    }
    if whole.outputs.is_empty() { Err("it has no output".into()) } else { Ok(whole) }
}
