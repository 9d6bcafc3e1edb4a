//! NumPy's `.npy` files, as far as they hold plain numbers. The `npyz` crate reads and writes their headers.

use super::elements::{Element, Layout};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};
use std::io;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// A header of plain numbers has two. The time and the stack that parsing takes grow steeply with their nesting.
const MOST_BRACKETS: usize = 8;
const NOT_PLAIN: &str = "its elements are not plain numbers; save it with tofile()";

/// The header's text, which `npyz` would allocate and parse whatever it is.
fn header_text(file: &[u8]) -> Option<&[u8]> {
    match file.strip_prefix(MAGIC)? {
        [1, _, low, high, rest @ ..] => rest.get(..u16::from_le_bytes([*low, *high]).into()),
        [_, _, rest @ ..] => {
            let (size, rest) = rest.split_first_chunk()?;
            rest.get(..u32::from_le_bytes(*size) as usize)
        }
        _ => None,
    }
}

/// The little-endian data of a file, and its layout.
pub fn read(mut file: Vec<u8>) -> Result<(Vec<u8>, Layout), String> {
    let text = header_text(&file).ok_or("its header is cut short")?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MOST_BRACKETS {
        return Err(NOT_PLAIN.into());
    }
    let mut data = &file[..];
    let header = NpyHeader::from_reader(&mut data).map_err(|error| {
        format!("its header cannot be read: {}", error.to_string().lines().next().unwrap_or_default())
    })?;
    let DType::Plain(description) = header.dtype() else { return Err(NOT_PLAIN.into()) };
    let kind = description.type_char().to_str().parse().ok();
    let element =
        kind.zip(description.num_bytes()).and_then(|(kind, size)| Element::new(kind, size)).ok_or(NOT_PLAIN)?;
    let (shape, size) = (header.shape().to_vec(), data.len());
    if header.order() == Order::Fortran && shape.iter().filter(|&&size| size > 1).count() > 1 {
        return Err("it is in Fortran order; save numpy.ascontiguousarray() of it".into());
    }
    if shape.iter().try_fold(element.size as u64, |bytes, &size| bytes.checked_mul(size)) != Some(size as u64) {
        return Err(format!("its {size} bytes of data do not match its shape"));
    }
    file.drain(..file.len() - size);
    if description.endianness() == Endianness::Big {
        file.chunks_mut(element.size).for_each(<[u8]>::reverse);
    }
    Ok((file, Layout { element, shape }))
}

/// What stands before little-endian data of this layout.
pub fn header(Layout { element: Element { kind, size }, shape }: &Layout) -> io::Result<Vec<u8>> {
    let description = format!("{}{kind}{size}", if *size == 1 { '|' } else { '<' });
    let description = DType::Plain(description.parse().map_err(io::Error::other)?);
    WriteOptions::new_header_only().dtype(description).shape(shape).writer(Vec::new()).write_header_only()
}
