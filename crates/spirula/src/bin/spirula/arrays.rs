//! The data of `spirula run`: raw bytes or NumPy arrays, and comparing them.

use crate::report::{Failure, Result, quoted};
use std::path::Path;

const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// The type of an element, as NumPy describes it: `f`, `i`, `u` or `b`, and a size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Element(char, usize);

#[derive(Clone)]
pub struct Layout {
    element: Element,
    shape: Vec<usize>,
}

pub struct Array {
    pub bytes: Vec<u8>,
    /// `None` for raw bytes.
    pub layout: Option<Layout>,
}

impl Element {
    pub const F32: Self = Self('f', 4);
    pub const U32: Self = Self('u', 4);

    /// From `f32`, `i8`, `u64` and the like.
    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        let element = text
            .chars()
            .next()
            .zip(text.get(1..).and_then(|bits| bits.parse::<usize>().ok()).filter(|bits| bits % 8 == 0));
        element
            .and_then(|(kind, bits)| Self(kind, bits / 8).checked())
            .ok_or("expected f16, f32, f64, i8 to i64, or u8 to u64".to_owned())
    }

    fn checked(self) -> Option<Self> {
        matches!(self, Self('f', 2 | 4 | 8) | Self('i' | 'u', 1 | 2 | 4 | 8) | Self('b', 1)).then_some(self)
    }

    /// An element as a number, and exactly as text.
    fn read(self, bytes: &[u8]) -> (f64, String) {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let signed = (bits as i64) << (64 - 8 * self.1) >> (64 - 8 * self.1);
        match self {
            Self('f', 2) => Some(half::f16::from_bits(bits as u16)).map(|value| (value.into(), value.to_string())),
            Self('f', 4) => Some(f32::from_bits(bits as u32)).map(|value| (value.into(), value.to_string())),
            Self('f', _) => Some(f64::from_bits(bits)).map(|value| (value, value.to_string())),
            Self('i', _) => Some((signed as f64, signed.to_string())),
            _ => None,
        }
        .unwrap_or((bits as f64, bits.to_string()))
    }
}

fn parse_npy(file: &[u8]) -> std::result::Result<Array, String> {
    let size_bytes = if file.get(NPY_MAGIC.len()) == Some(&1) { 2 } else { 4 };
    let parts = file.get(NPY_MAGIC.len() + 2..).and_then(|rest| rest.split_at_checked(size_bytes));
    let parts = parts.and_then(|(size, rest)| {
        rest.split_at_checked(size.iter().rev().fold(0, |size, &byte| size << 8 | usize::from(byte)))
    });
    let (header, data) = parts.ok_or("its header is cut short")?;
    let header: String = String::from_utf8_lossy(header).replace('"', "'").split_whitespace().collect();
    let field = |key: &str, end: char| header.split_once(key).and_then(|(_, rest)| Some(rest.split_once(end)?.0));
    let description = field("'descr':'", '\'').unwrap_or_default();
    let element = description.chars().nth(1).zip(description.get(2..).and_then(|size| size.parse().ok()));
    let element = element
        .and_then(|(kind, size)| Element(kind, size).checked())
        .ok_or("its elements are not plain numbers; save it with tofile()")?;
    let sizes = field("'shape':(", ')').ok_or("its header has no shape")?.split(',').filter(|size| !size.is_empty());
    let shape: Vec<usize> = sizes
        .map(str::parse)
        .collect::<std::result::Result<_, _>>()
        .map_err(|_| "its shape is not a list of numbers")?;
    if header.contains("'fortran_order':True") && shape.iter().filter(|&&size| size > 1).count() > 1 {
        return Err("it is in Fortran order; save numpy.ascontiguousarray() of it".to_owned());
    }
    if shape.iter().try_fold(element.1, |bytes, &size| bytes.checked_mul(size)) != Some(data.len()) {
        return Err(format!("its {} bytes of data do not match its shape", data.len()));
    }
    let mut bytes = data.to_vec();
    if description.starts_with('>') {
        bytes.chunks_mut(element.1).for_each(<[u8]>::reverse);
    }
    Ok(Array { bytes, layout: Some(Layout { element, shape }) })
}

impl Array {
    /// Reads a file, or makes `zeros:BYTES`.
    pub fn open(source: &Path) -> Result<Self> {
        let fail = |why: String| Failure::Message(format!("{}: {why}", quoted(source)));
        if let Some(count) = source.to_str().and_then(|text| text.strip_prefix("zeros:")) {
            let limit = spirula_ir::limits::BUFFER_BYTES;
            let count = count
                .parse()
                .ok()
                .filter(|&count| count <= limit)
                .ok_or_else(|| fail(format!("expected a number of bytes up to {limit}")))?;
            return Ok(Self { bytes: vec![0; count], layout: None });
        }
        let bytes = std::fs::read(source).map_err(|error| fail(error.to_string()))?;
        if bytes.starts_with(NPY_MAGIC) { parse_npy(&bytes).map_err(fail) } else { Ok(Self { bytes, layout: None }) }
    }
}

impl Layout {
    /// One dimension of these elements, or of bytes if there is no whole number of them.
    pub fn flat(element: Element, bytes: usize) -> Self {
        let element = if bytes.is_multiple_of(element.1) { element } else { Element('u', 1) };
        Self { element, shape: vec![bytes / element.1] }
    }

    pub fn element(&self) -> Element {
        self.element
    }

    /// What stands before the data in a file of this name.
    pub fn header_for(&self, path: &Path) -> Vec<u8> {
        if path.extension().is_none_or(|extension| extension != "npy") {
            return Vec::new();
        }
        let (Element(kind, size), shape) =
            (self.element, self.shape.iter().map(|size| format!("{size},")).collect::<String>());
        let text = format!(
            "{{'descr': '{}{kind}{size}', 'fortran_order': False, 'shape': ({shape}), }}",
            if size == 1 { '|' } else { '<' }
        );
        let length = (NPY_MAGIC.len() + 4 + text.len() + 1).next_multiple_of(64) - NPY_MAGIC.len() - 4;
        [NPY_MAGIC, &[1, 0], &(length as u16).to_le_bytes(), format!("{text:0$}\n", length - 1).as_bytes()].concat()
    }

    /// Says how two arrays of this layout differ, if they do by more than `tolerance` times the larger of 1 and what is expected.
    pub fn difference(&self, got: &[u8], expected: &[u8], tolerance: f64) -> Option<String> {
        const SHOWN: usize = 8;
        if got.len() != expected.len() {
            return Some(format!("it has {} bytes, and {} are expected", got.len(), expected.len()));
        }
        let pairs = got
            .chunks(self.element.1)
            .zip(expected.chunks(self.element.1))
            .enumerate()
            .filter(|(_, (got, expected))| got != expected);
        let is_close = |got: f64, expected: f64| match self.element {
            Element('f', _) if got == expected || got.is_nan() && expected.is_nan() => true,
            _ => {
                tolerance > 0.0 && expected.is_finite() && (got - expected).abs() <= tolerance * expected.abs().max(1.0)
            }
        };
        let values = pairs.map(|(index, (got, expected))| (index, self.element.read(got), self.element.read(expected)));
        let mut wrong = values.filter(|(_, got, expected)| !is_close(got.0, expected.0));
        let lines: Vec<String> = wrong
            .by_ref()
            .take(SHOWN)
            .map(|(index, got, expected)| format!("\n  element {index} is {}, expected {}", got.1, expected.1))
            .collect();
        (!lines.is_empty()).then(|| {
            format!(
                "{} of {} elements differ{}",
                lines.len() + wrong.count(),
                got.len() / self.element.1,
                lines.concat()
            )
        })
    }
}
