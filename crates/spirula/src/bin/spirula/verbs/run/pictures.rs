//! PNG files, as arrays of bytes of the shape (H, W, C). The `png` crate reads and writes them.

use super::elements::{Element, Layout};
use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};
use spirula::limits::BUFFER_BYTES;

pub fn read(file: &[u8]) -> Result<(Vec<u8>, Layout), String> {
    let mut decoder = Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(|error| format!("this is no PNG picture: {error}"))?;
    let size = reader.output_buffer_size().filter(|&size| size <= BUFFER_BYTES);
    let mut bytes = vec![0; size.ok_or(format!("the picture is past the limit of {BUFFER_BYTES} bytes"))?];
    let frame = reader.next_frame(&mut bytes).map_err(|error| format!("the picture is damaged: {error}"))?;
    if frame.bit_depth != BitDepth::Eight {
        return Err("the picture has 16 bits for each channel; give it as a NumPy array of floats".into());
    }
    bytes.truncate(frame.buffer_size());
    let shape = vec![frame.height.into(), frame.width.into(), frame.color_type.samples() as u64];
    Ok((bytes, Layout { element: Element::BYTE, shape, items: None }))
}

pub fn write(bytes: &[u8], layout: &Layout) -> Result<Vec<u8>, String> {
    let (height, width, colour) = match (layout.element == Element::BYTE && layout.items.is_none(), &layout.shape[..]) {
        (true, &[height, width] | &[height, width, 1]) => (height, width, ColorType::Grayscale),
        (true, &[height, width, 2]) => (height, width, ColorType::GrayscaleAlpha),
        (true, &[height, width, 3]) => (height, width, ColorType::Rgb),
        (true, &[height, width, 4]) => (height, width, ColorType::Rgba),
        _ => return Err("a picture holds u8 of the shape (H, W, C); save other data as .npy".into()),
    };
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(colour);
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes).and_then(|()| writer.finish()));
    written.map(|()| file).map_err(|error| error.to_string())
}
