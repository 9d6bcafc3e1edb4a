//! Writes a graph as a VGF of one module and one segment. Its larger constants go in the constants section.

use super::schema::{self, category, constant_id, description, module, resource, segment, sequence, set, slot};
use crate::call::Call;
use crate::write::ModuleWriter;
use crate::{Graph, Located, TensorId};
use flatbuffers::{FlatBufferBuilder, ForwardsUOffset, TableFinishedWIPOffset, UnionWIPOffset, Vector, WIPOffset};
use spirula_ir::grammar::Version;
use spirula_ir::{Context, Diagnostic, SideTable, tosa};

/// A constant of more elements is smaller outside of the module. Shapes and zero points, which must be inside, are
/// never as long.
const MOST_INSIDE: usize = 2 * spirula_ir::limits::TENSOR_RANK;

type Builder = FlatBufferBuilder<'static>;
type Finished = WIPOffset<TableFinishedWIPOffset>;

enum Field {
    Byte(u8),
    Word(u32),
    Part(WIPOffset<UnionWIPOffset>),
}

fn part<T>(offset: WIPOffset<T>) -> Field {
    Field::Part(offset.as_union_value())
}

fn table(builder: &mut Builder, fields: &[(u16, Field)]) -> Finished {
    let start = builder.start_table();
    for (position, field) in fields {
        let place = flatbuffers::field_index_to_field_offset(*position);
        match *field {
            Field::Byte(byte) => builder.push_slot_always(place, byte),
            Field::Word(word) => builder.push_slot_always(place, word),
            Field::Part(offset) => builder.push_slot_always(place, offset),
        }
    }
    builder.end_table(start)
}

/// A vector of tables of two words.
fn pairs(
    builder: &mut Builder,
    [first, second]: [u16; 2],
    numbers: std::ops::Range<usize>,
) -> WIPOffset<Vector<'static, ForwardsUOffset<TableFinishedWIPOffset>>> {
    let pair = |number| table(builder, &[(first, Field::Word(number as u32)), (second, Field::Word(number as u32))]);
    let tables: Vec<_> = numbers.map(pair).collect();
    builder.create_vector(&tables)
}

fn finish(mut builder: Builder, root: &[(u16, Field)]) -> Vec<u8> {
    let root = table(&mut builder, root);
    builder.finish_minimal(root);
    builder.finished_data().into()
}

fn modules(name: &str, words: &[u32]) -> Vec<u8> {
    let mut builder = Builder::new();
    let (name, words) = (builder.create_string(name), builder.create_vector(words));
    let code = table(&mut builder, &[(schema::ITEMS, part(words))]);
    let fields = [
        (module::KIND, Field::Byte(schema::GRAPH)),
        (module::NAME, part(name)),
        (module::ENTRY_POINT, part(name)),
        (module::CODE_KIND, Field::Byte(schema::SPIRV)),
        (module::CODE, part(code)),
    ];
    let only = table(&mut builder, &fields);
    let list = builder.create_vector(&[only]);
    finish(builder, &[(schema::ITEMS, part(list))])
}

/// The resource of an input or an output has the number of its binding, and a constant's id is its index.
fn sequence(graph: &Graph<'_>, constants: usize) -> Vec<u8> {
    let (mut builder, inputs, ports) = (Builder::new(), graph.inputs.len(), graph.inputs.len() + graph.outputs.len());
    let [all, taken, given] =
        [0..ports, 0..inputs, inputs..ports].map(|range| pairs(&mut builder, [slot::BINDING, slot::RESOURCE], range));
    let only_set = table(&mut builder, &[(set::SLOTS, part(all)), (set::INDEX, Field::Word(0))]);
    let fields = [
        (segment::KIND, Field::Byte(schema::GRAPH)),
        (segment::NAME, part(builder.create_string(&graph.name))),
        (segment::MODULE, Field::Word(0)),
        (segment::SETS, part(builder.create_vector(&[only_set]))),
        (segment::INPUTS, part(taken)),
        (segment::OUTPUTS, part(given)),
        (segment::CONSTANTS, part(builder.create_vector_from_iter(0..constants as u32))),
        (segment::DISPATCH, part(builder.create_vector(&[0u32; 3]))),
        (segment::PUSH_CONSTANTS, part(builder.create_vector::<Finished>(&[]))),
        (segment::CONSTANT_IDS, part(pairs(&mut builder, [constant_id::ID, constant_id::INDEX], 0..constants))),
    ];
    let only_segment = table(&mut builder, &fields);
    let [input_names, output_names] = [("input", inputs), ("output", graph.outputs.len())].map(|(role, count)| {
        let names: Vec<_> = (0..count).map(|index| builder.create_string(&format!("{role}_{index}"))).collect();
        builder.create_vector(&names)
    });
    let root = [
        (sequence::SEGMENTS, part(builder.create_vector(&[only_segment]))),
        (sequence::INPUTS, part(taken)),
        (sequence::OUTPUTS, part(given)),
        (sequence::INPUT_NAMES, part(input_names)),
        (sequence::OUTPUT_NAMES, part(output_names)),
    ];
    finish(builder, &root)
}

/// The tensors that a rescale reads or writes as unsigned.
fn unsigned_tensors(graph: &Graph<'_>) -> SideTable<TensorId, bool> {
    let mut is_unsigned = SideTable::new(false);
    for node in graph.nodes.iter().filter(|node| node.operator == tosa::Rescale) {
        let call = Call { graph, node };
        is_unsigned[call.id("input")] |= call.flag("input_unsigned") == Ok(true);
        is_unsigned[node.results[0]] |= call.flag("output_unsigned") == Ok(true);
    }
    is_unsigned
}

fn resources(graph: &Graph<'_>, constants: &[TensorId]) -> Vec<u8> {
    let (mut builder, mut entries, is_unsigned) = (Builder::new(), Vec::new(), unsigned_tensors(graph));
    for (kind, tensors) in
        [(category::INPUT, &graph.inputs[..]), (category::OUTPUT, &graph.outputs), (category::CONSTANT, constants)]
    {
        for &tensor in tensors {
            let (ty, is_port) = (graph.type_of(tensor).in_spirv(), kind != category::CONSTANT);
            let (shape, strides) = (builder.create_vector(&ty.sizes()), builder.create_vector::<i64>(&[]));
            let sizes =
                table(&mut builder, &[(description::SHAPE, part(shape)), (description::STRIDES, part(strides))]);
            let fields = [
                (resource::DESCRIPTOR, Field::Word(if is_port { schema::TENSOR_DESCRIPTOR } else { schema::NONE })),
                (resource::FORMAT, Field::Word(schema::format_of(ty.element, is_port && is_unsigned[tensor]))),
                (resource::CATEGORY, Field::Byte(kind)),
                (resource::DESCRIPTION, part(sizes)),
            ];
            entries.push(table(&mut builder, &fields));
        }
    }
    let list = builder.create_vector(&entries);
    finish(builder, &[(schema::ITEMS, part(list))])
}

fn append_constants(file: &mut Vec<u8>, graph: &Graph<'_>, constants: &[TensorId]) {
    file.extend(schema::CONSTANTS_MAGIC);
    file.extend((constants.len() as u64).to_le_bytes());
    let mut offset = 0u64;
    for (index, &tensor) in constants.iter().enumerate() {
        let (size, not_sparse) = (graph.type_of(tensor).bytes() as u64, -1i32);
        file.extend(((graph.inputs.len() + graph.outputs.len() + index) as u32).to_le_bytes());
        file.extend(not_sparse.to_le_bytes());
        file.extend([size, offset].map(u64::to_le_bytes).as_flattened());
        offset += size.next_multiple_of(8);
    }
    file.reserve(offset as usize);
    for bytes in constants.iter().filter_map(|&tensor| graph.constant(tensor)) {
        file.extend_from_slice(bytes);
        file.resize(file.len().next_multiple_of(8), 0);
    }
}

/// The graph must keep TOSA's rules.
pub fn write(graph: &Graph<'_>, version: Version) -> Located<Vec<u8>> {
    if let Some((id, _)) = graph.externals().next() {
        return Err(Diagnostic::new(
            graph.origin,
            format!("a VGF holds its constants, and the module lacks graph constant {id}"),
        ));
    }
    let (mut ids, mut constants) = (SideTable::new(None), Vec::new());
    for &tensor in graph.live_nodes().iter().flat_map(|(_, node)| node.operands()).chain(&graph.outputs) {
        let is_long = |bytes: &[u8]| bytes.len() > MOST_INSIDE * graph.type_of(tensor).element.bytes();
        if ids[tensor].is_none() && graph.constant(tensor).is_some_and(is_long) {
            ids[tensor] = Some(constants.len() as u32);
            constants.push(tensor);
        }
    }
    let context = &Context::new();
    let mut writer = ModuleWriter::new(context);
    writer.add(graph, &ids);
    let top = writer.into_top(version);
    let root = top.top_ops().next().expect("it holds the module");
    let words = spirula_encode::encode(context, &top, root, &Default::default())?;

    let mut file = vec![0; schema::HEADER_BYTES];
    file[..schema::MAGIC.len()].copy_from_slice(schema::MAGIC);
    file[schema::VERSION_OFFSET..][..3].copy_from_slice(&schema::VERSION);
    let tables = [modules(&graph.name, &words), sequence(graph, constants.len()), resources(graph, &constants)];
    for section in 0..4 {
        file.resize(file.len().next_multiple_of(8), 0);
        let start = file.len();
        match tables.get(section) {
            Some(bytes) => file.extend_from_slice(bytes),
            None => append_constants(&mut file, graph, &constants),
        }
        let place = [start, file.len() - start].map(|number| (number as u64).to_le_bytes());
        file[schema::SECTIONS_OFFSET + 16 * section..][..16].copy_from_slice(place.as_flattened());
    }
    Ok(file)
}
