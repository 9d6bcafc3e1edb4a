//! `spirula run` for a graph: its tensors from and to files.

use super::arrays::{self, Array};
use super::elements::{self, Layout};
use crate::io::output::{self, Output};
use crate::report::{self, Failure, Result, Shown, quoted};
use spirula::graph::{Element, Graph, Intermediate, Tensor, TensorType};
use spirula::{Input, Module};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What the command line asks of a graph. Each list pairs a key, as it was written, with a file.
pub struct Request<'a> {
    pub name: Option<&'a str>,
    pub inputs: Vec<(String, PathBuf)>,
    pub constants: Vec<(String, PathBuf)>,
    pub outputs: Vec<(String, PathBuf)>,
    pub expected: Vec<(String, PathBuf)>,
    pub tolerance: f64,
    pub dump_folder: Option<&'a Path>,
    pub repeat: Option<u32>,
}

/// NumPy has no `bf16` and no 8-bit floats, so its files hold those as `float32`.
fn is_widened(element: Element) -> bool {
    matches!(element, Element::BF16 | Element::F8E4M3 | Element::F8E5M2)
}

fn layout(ty: &TensorType) -> Layout {
    let (kind, size) = match ty.element {
        Element::Bool => ('b', 1),
        element if is_widened(element) => ('f', 4),
        element => (if element.is_float() { 'f' } else { 'i' }, element.bytes()),
    };
    Layout {
        element: elements::Element { kind, size },
        shape: ty.shape.iter().map(|&size| size as u64).collect(),
        items: None,
    }
}

/// A tensor's elements as its [`layout`] has them.
fn numpy_bytes(tensor: &Tensor) -> Vec<u8> {
    let element = tensor.ty().element;
    if !is_widened(element) {
        return tensor.bytes().into();
    }
    let bits = tensor
        .bytes()
        .chunks_exact(element.bytes())
        .map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte)));
    bits.flat_map(|bits| element.float_from_bits(bits).to_le_bytes()).collect()
}

fn open(what: &str, path: &Path, ty: &TensorType) -> Result<Tensor> {
    let (Array { mut bytes, layout: found }, wanted) = (Array::open(path)?, layout(ty));
    if let Some(Layout { element: elements::Element { kind, size }, shape, .. }) = found {
        // A graph's integers have no sign, and its scalars have rank 1.
        let is_same_element =
            (if kind == 'u' { 'i' } else { kind }, size) == (wanted.element.kind, wanted.element.size);
        if !is_same_element || shape != wanted.shape && !(shape.is_empty() && wanted.shape == [1]) {
            let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
            let element = if kind == 'b' { "i1".into() } else { format!("{kind}{}", 8 * size) };
            return Err(Failure::Message(format!("{what} must be {ty}, but {} holds {sizes}{element}", quoted(path))));
        }
        if is_widened(ty.element) {
            let narrow = |&word: &[u8; 4]| {
                ty.element.float_to_bits(f32::from_le_bytes(word)).to_le_bytes().into_iter().take(ty.element.bytes())
            };
            bytes = bytes.as_chunks().0.iter().flat_map(narrow).collect();
        }
    }
    Tensor::new(ty.clone(), bytes)
        .map_err(|error| Failure::Message(format!("{what}, {}: {}", quoted(path), error.message())))
}

fn save(tensor: &Tensor, path: &Path, output: Output) -> Result {
    let bytes = if arrays::has_extension(path, "npy") { &numpy_bytes(tensor) } else { tensor.bytes() };
    arrays::save(bytes, &layout(tensor.ty()), path, output)
}

/// A line with the first elements of a result.
fn shown((index, tensor): (usize, &Tensor)) -> String {
    const MOST: usize = 32;
    let (element, bytes) = (layout(tensor.ty()).element, numpy_bytes(tensor));
    let first: Vec<_> = bytes.chunks_exact(element.size).take(MOST).map(|bytes| element.read(bytes).1).collect();
    format!(
        "result {index}, {}: {}{}\n",
        tensor.ty(),
        first.join(" "),
        if bytes.len() > MOST * element.size { " …" } else { "" }
    )
}

/// Each file with the number that its key is, which must be below `count`.
fn numbered<'a>(files: &'a [(String, PathBuf)], role: &str, count: usize) -> Result<Vec<(usize, &'a Path)>> {
    let number = |(key, path): &'a (String, PathBuf)| match key.parse() {
        Ok(index) if index < count => Ok((index, path.as_path())),
        _ => Err(Failure::Message(format!("the graph has no {role} '{key}': it has {count}, numbered from 0"))),
    };
    files.iter().map(number).collect()
}

fn open_inputs(graph: &Graph<'_>, request: &Request<'_>) -> Result<Vec<Tensor>> {
    let types = graph.inputs();
    let files = numbered(&request.inputs, "input", types.len())?;
    let input = |(index, ty)| match files.iter().filter(|file| file.0 == index).collect::<Vec<_>>()[..] {
        [(_, path)] => open(&format!("input {index}"), path, ty),
        [] => Err(Failure::Message(format!("input {index}, of {ty}, is not given; add --arg {index}=FILE"))),
        _ => Err(Failure::Message(format!("--arg gives input {index} twice"))),
    };
    types.iter().enumerate().map(input).collect()
}

fn set_constants(graph: &mut Graph<'_>, request: &Request<'_>) -> Result {
    let missing = graph.missing_constants();
    for (key, path) in &request.constants {
        let found = missing.iter().find(|constant| key.parse() == Ok(constant.0));
        let (id, ty) = found.ok_or_else(|| Failure::Message(format!("the graph lacks no constant '{key}'")))?;
        graph.set_constant(*id, open(&format!("graph constant {id}"), path, ty)?)?;
    }
    match graph.missing_constants().first() {
        Some((id, ty)) => {
            Err(Failure::Message(format!("graph constant {id}, of {ty}, is not given; add --constant {id}=FILE")))
        }
        None => Ok(()),
    }
}

/// Saves a tensor as `0007-conv2d.npy`. A model and its binary give the same names, so that two folders can be compared.
fn dump(folder: &Path, Intermediate { position, op, result, tensor, .. }: Intermediate) -> Result<(), String> {
    let operator = op.rsplit('.').next().unwrap_or(op).replace('_', "").to_lowercase();
    let path = folder.join(format!("{position:04}-{operator}{}.npy", if result == 0 { "" } else { "-imaginary" }));
    Output::open(Some(&path)).and_then(|output| save(&tensor, &path, output)).map_err(|failure| match failure {
        Failure::Message(message) | Failure::Usage(message) => message,
        Failure::Reported => format!("cannot save {}", quoted(&path)),
    })
}

pub fn run(input: &Input, module: &Module, request: &Request<'_>) -> Result {
    let mut graph = module.graph(request.name).shown_in(input)?;
    set_constants(&mut graph, request)?;
    let (inputs, types) = (open_inputs(&graph, request)?, graph.outputs());
    let (saved, compared) =
        (numbered(&request.outputs, "result", types.len())?, numbered(&request.expected, "result", types.len())?);
    let expected = compared.iter().map(|&(index, path)| open(&format!("result {index}"), path, &types[index]));
    let expected = expected.collect::<Result<Vec<_>>>()?;
    let outputs = saved.iter().map(|(_, path)| Output::open(Some(path))).collect::<Result<Vec<_>>>()?;
    request.dump_folder.map_or(Ok(()), output::create_folder)?;

    let (mut results, mut fastest) = (Vec::new(), f64::INFINITY);
    for round in 0..request.repeat.unwrap_or(1).max(1) {
        let start = Instant::now();
        results = match request.dump_folder {
            Some(folder) if round == 0 => graph.run_watched(&inputs, |tensor| dump(folder, tensor)),
            _ => graph.run(&inputs),
        }
        .shown_in(input)?;
        fastest = fastest.min(start.elapsed().as_secs_f64());
    }
    if request.repeat.is_some() {
        report::show(&format!("dispatch: {fastest:.6} s\n"));
    }

    if saved.is_empty() && compared.is_empty() {
        Output::save(None, results.iter().enumerate().map(shown).collect::<String>().as_bytes())?;
    }
    saved.iter().zip(outputs).try_for_each(|(&(index, path), output)| save(&results[index], path, output))?;
    let difference = |(&(index, path), expected): (&(usize, &Path), &Tensor)| {
        let how = layout(&types[index]).difference(
            &numpy_bytes(&results[index]),
            &numpy_bytes(expected),
            request.tolerance,
        )?;
        Some(format!("result {index} is not as in {}: {how}", quoted(path)))
    };
    let differences: Vec<_> = compared.iter().zip(&expected).filter_map(difference).collect();
    if differences.is_empty() { Ok(()) } else { Err(Failure::Message(differences.join("\nerror: "))) }
}
