//! NumPy's `.npy` files, as far as they hold numbers: plain ones, complex ones, and records of these.
//!
//! The header is a literal of Python. The crates for the format all read it with `py_literal`, which takes exponential
//! time on nested brackets, and refuses sizes such as the `2L` of older files.

use super::elements::{Element, Layout};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// How deep the brackets of a header may nest.
const DEPTH: usize = 16;
const NOT_PLAIN: &str = "its elements are not plain numbers; save it with tofile()";

/// A string, a number or a name as its text, or else what is between brackets, with the text of the whole.
struct Literal<'a> {
    text: &'a str,
    items: Option<Vec<Literal<'a>>>,
}

fn take_literal<'a>(rest: &mut &'a str, depth: usize) -> Option<Literal<'a>> {
    let (whole, is_gap) = (*rest, |letter: char| letter.is_whitespace() || ",:".contains(letter));
    let literal = match whole.chars().next()? {
        quote @ ('\'' | '"') => {
            let (text, after) = whole[1..].split_once(quote)?;
            *rest = after;
            Literal { text, items: None }
        }
        '(' | '[' | '{' if depth < DEPTH => {
            let mut items = Vec::new();
            *rest = whole[1..].trim_start();
            while !rest.starts_with([')', ']', '}']) {
                items.push(take_literal(rest, depth + 1)?);
            }
            *rest = &rest[1..];
            Literal { text: &whole[..whole.len() - rest.len()], items: Some(items) }
        }
        _ => {
            let (text, after) =
                whole.split_at(whole.find(|letter: char| !letter.is_alphanumeric()).filter(|&end| end > 0)?);
            *rest = after;
            Literal { text, items: None }
        }
    };
    *rest = rest.trim_start_matches(is_gap);
    Some(literal)
}

fn sizes(shape: &Literal) -> Option<Vec<u64>> {
    shape
        .items
        .as_deref()
        .unwrap_or(std::slice::from_ref(shape))
        .iter()
        .map(|size| size.text.trim_end_matches('L').parse().ok())
        .collect()
}

/// So many numbers of one type in a row. Padding has no type, and counts bytes.
#[derive(Clone, Copy)]
struct Run {
    element: Option<Element>,
    is_big_endian: bool,
    count: usize,
}

impl Run {
    fn parse(text: &str) -> Option<Self> {
        const NAMES: &str = "?,bool:b1 b,int8:i1 B,uint8:u1 h,int16:i2 H,uint16:u2 i,int32:i4 I,uint32:u4 l,q,int,int64:i8 \
                             L,Q,uint,uint64:u8 e,half,float16:f2 f,single,float32:f4 d,float,double,float64:f8 \
                             F,complex64:c8 D,complex,complex128:c16";
        let name = text.trim_start_matches(['<', '>', '=', '|']);
        let mut known = NAMES.split(' ').filter_map(|entry| entry.split_once(':'));
        let code = known.find(|(names, _)| names.split(',').any(|own| own == name)).map_or(name, |(_, code)| code);
        let (element, count) = match (code.chars().next()?, code.get(1..)?.parse().ok()?) {
            ('V', bytes) => (None, bytes),
            ('c', bytes @ (8 | 16)) => (Element::new('f', bytes / 2), 2),
            (kind, bytes) => (Some(Element::new(kind, bytes)?), 1),
        };
        Some(Self { element, is_big_endian: text.starts_with('>'), count })
    }

    fn bytes(self) -> Option<usize> {
        self.count.checked_mul(self.element.map_or(1, |element| element.size))
    }
}

/// The numbers of one item, in order.
fn runs(description: &Literal) -> Option<Vec<Run>> {
    let Some(fields) = &description.items else { return Some(vec![Run::parse(description.text)?]) };
    let mut all = Vec::new();
    for field in fields {
        let parts = field.items.as_ref()?;
        let (own, shape) = (runs(parts.get(1)?)?, parts.get(2).map_or(Some(Vec::new()), sizes)?);
        let times = shape.into_iter().try_fold(1usize, |all, size| all.checked_mul(size.try_into().ok()?))?;
        match own[..] {
            [only] => all.push(Run { count: only.count.checked_mul(times)?, ..only }),
            _ if own.len().checked_mul(times)?.checked_add(all.len())? > 1 << 16 => return None,
            _ => all.extend(own.repeat(times)),
        }
    }
    Some(all)
}

/// The items in the order in which the last axis changes fastest, and not the first.
fn from_fortran_order(data: &[u8], shape: &[u64], item: usize) -> Vec<u8> {
    let source = |mut index: u64| {
        shape.iter().rev().fold(0, |position, &size| {
            let coordinate = index % size;
            index /= size;
            position * size + coordinate
        })
    };
    (0..(data.len() / item) as u64).flat_map(|index| &data[source(index) as usize * item..][..item]).copied().collect()
}

/// The header's text, and the data.
fn split(file: &[u8]) -> Option<(&[u8], &[u8])> {
    match file.strip_prefix(MAGIC)? {
        [1, _, low, high, rest @ ..] => rest.split_at_checked(u16::from_le_bytes([*low, *high]).into()),
        [_, _, rest @ ..] => {
            let (size, rest) = rest.split_first_chunk()?;
            rest.split_at_checked(u32::from_le_bytes(*size) as usize)
        }
        _ => None,
    }
}

/// The little-endian data of a file, with the last axis changing fastest, and its layout.
pub fn read(mut file: Vec<u8>) -> Result<(Vec<u8>, Layout), String> {
    let (header, size) = split(&file)
        .map(|(header, data)| (String::from_utf8_lossy(header).into_owned(), data.len()))
        .ok_or("its header is cut short")?;
    let entries = take_literal(&mut header.trim_start(), 0).and_then(|whole| whole.items).unwrap_or_default();
    let entry = |key: &str| entries.chunks_exact(2).find(|entry| entry[0].text == key).map(|entry| &entry[1]);
    let (Some(description), Some(order), Some(shape)) =
        (entry("descr"), entry("fortran_order"), entry("shape").and_then(sizes))
    else {
        return Err("its header cannot be read".into());
    };
    let runs = runs(description).ok_or(NOT_PLAIN)?;
    let item = runs
        .iter()
        .try_fold(0usize, |all, run| all.checked_add(run.bytes()?))
        .filter(|&item| item > 0)
        .ok_or(NOT_PLAIN)?;
    if shape.iter().try_fold(item as u64, |bytes, &size| bytes.checked_mul(size)) != Some(size as u64) {
        return Err(format!("its {size} bytes of data do not match its shape"));
    }
    file.drain(..file.len() - size);
    if order.text == "True" {
        file = from_fortran_order(&file, &shape.iter().copied().filter(|&size| size > 1).collect::<Vec<_>>(), item);
    }
    let swapped: Vec<_> = runs.iter().filter(|run| run.count > 0).collect();
    for mut rest in file.chunks_mut(item).take_while(|_| swapped.iter().take(1 << 16).any(|run| run.is_big_endian)) {
        for run in &swapped {
            let own = rest.split_off_mut(..run.bytes().unwrap_or(0)).unwrap_or_default();
            own.chunks_mut(run.element.filter(|_| run.is_big_endian).map_or(1, |element| element.size))
                .for_each(<[u8]>::reverse);
        }
    }
    let element =
        runs[0].element.filter(|&first| runs.iter().all(|run| run.element == Some(first))).unwrap_or(Element::BYTE);
    let items = match description.items {
        Some(_) => Some(description.text.replace("'>", "'<")),
        None if runs[0].element.is_none() => Some(format!("'|V{item}'")),
        None => (item != element.size).then(|| format!("'<c{item}'")),
    };
    Ok((file, Layout { element, shape, items }))
}

/// What stands before little-endian data of this layout.
pub fn header(Layout { element: Element { kind, size }, shape, items }: &Layout) -> Vec<u8> {
    let description = items.clone().unwrap_or_else(|| format!("'{}{kind}{size}'", if *size == 1 { '|' } else { '<' }));
    let shape: String = shape.iter().map(|size| format!("{size}, ")).collect();
    let mut text = format!("{{'descr': {description}, 'fortran_order': False, 'shape': ({shape}), }}").into_bytes();
    let (version, width) = if text.len() < 65_000 && text.is_ascii() { (1, 2) } else { (3, 4) };
    text.resize((8 + width + text.len() + 1).next_multiple_of(64) - 8 - width - 1, b' ');
    [MAGIC, &[version, 0], &(text.len() as u32 + 1).to_le_bytes()[..width], &text, b"\n"].concat()
}
