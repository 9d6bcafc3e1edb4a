//! The types of an array's elements, and comparing two arrays element by element.

#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    /// As NumPy has it: `f`, `i`, `u` or `b`.
    pub kind: char,
    /// In bytes.
    pub size: usize,
}

#[derive(Clone)]
pub struct Layout {
    pub element: Element,
    pub shape: Vec<u64>,
    /// NumPy's description of an item that is a record or a complex number, and so has several elements.
    pub items: Option<String>,
}

impl Element {
    pub const F32: Self = Self { kind: 'f', size: 4 };
    pub const U32: Self = Self { kind: 'u', size: 4 };
    pub const BYTE: Self = Self { kind: 'u', size: 1 };

    pub fn new(kind: char, size: usize) -> Option<Self> {
        matches!((kind, size), ('f', 2 | 4 | 8) | ('i' | 'u', 1 | 2 | 4 | 8) | ('b', 1)).then_some(Self { kind, size })
    }

    /// From `f32`, `i8`, `u64` and the like.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let bits = text.get(1..).and_then(|bits| bits.parse::<usize>().ok()).filter(|bits| bits % 8 == 0);
        let element = text.chars().next().zip(bits).and_then(|(kind, bits)| Self::new(kind, bits / 8));
        element.ok_or("expected f16, f32, f64, i8 to i64, or u8 to u64")
    }

    /// As the library names it. A `bool` is a byte.
    pub fn public(self) -> spirula::run::Element {
        use spirula::run::Element::*;
        let of_each_size = match self.kind {
            'f' => [F16, F16, F32, F64],
            'i' => [I8, I16, I32, I64],
            _ => [U8, U16, U32, U64],
        };
        of_each_size[self.size.ilog2() as usize]
    }

    /// An element as a number, and exactly as text.
    pub fn read(self, bytes: &[u8]) -> (f64, String) {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let signed = (bits as i64) << (64 - 8 * self.size) >> (64 - 8 * self.size);
        match (self.kind, self.size) {
            ('f', 2) => Some(half::f16::from_bits(bits as u16)).map(|value| (value.into(), value.to_string())),
            ('f', 4) => Some(f32::from_bits(bits as u32)).map(|value| (value.into(), value.to_string())),
            ('f', _) => Some(f64::from_bits(bits)).map(|value| (value, value.to_string())),
            ('i', _) => Some((signed as f64, signed.to_string())),
            _ => None,
        }
        .unwrap_or((bits as f64, bits.to_string()))
    }
}

impl Layout {
    /// One dimension of these elements, or of bytes if there is no whole number of them.
    pub fn flat(element: Element, bytes: usize) -> Self {
        let element = if bytes.is_multiple_of(element.size) { element } else { Element::BYTE };
        Self { element, shape: vec![(bytes / element.size) as u64], items: None }
    }

    /// Says how two arrays of this layout differ, if they do by more than `tolerance` times the larger of 1 and what is expected.
    pub fn difference(&self, got: &[u8], expected: &[u8], tolerance: f64) -> Option<String> {
        const SHOWN: usize = 8;
        if got.len() != expected.len() {
            return Some(format!("it has {} bytes, and {} are expected", got.len(), expected.len()));
        }
        let pairs = got
            .chunks(self.element.size)
            .zip(expected.chunks(self.element.size))
            .enumerate()
            .filter(|(_, (got, expected))| got != expected);
        let is_close = |got: f64, expected: f64| match self.element.kind {
            'f' if got == expected || got.is_nan() && expected.is_nan() => true,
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
                got.len() / self.element.size,
                lines.concat()
            )
        })
    }
}
