//! The data that the flags of `spirula run` name: a NumPy array, a PNG picture, a file of raw bytes, or `zeros:BYTES`.

use super::elements::Layout;
use super::{npy, pictures};
use crate::io::output::Output;
use crate::report::{Failure, Result, quoted};
use spirula::limits::BUFFER_BYTES;
use std::path::Path;

pub struct Array {
    pub bytes: Vec<u8>,
    /// `None` for raw bytes.
    pub layout: Option<Layout>,
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether the bytes are a zip archive whose first file is an array. Raw data may start with `PK` by chance.
fn is_numpy_archive(bytes: &[u8]) -> bool {
    let name = || bytes.get(30..)?.get(..u16::from_le_bytes([bytes[26], bytes[27]]).into());
    bytes.starts_with(b"PK\x03\x04") && name().is_some_and(|name| name.ends_with(b".npy"))
}

impl Array {
    /// A file that is named as NumPy's is never taken for raw bytes: that would hide what a failed script has left.
    pub fn open(source: &Path) -> Result<Self> {
        let fail = |why: &str| Failure::Message(format!("{}: {why}", quoted(source)));
        if let Some(count) = source.to_str().and_then(|text| text.strip_prefix("zeros:")) {
            let count = count.parse().ok().filter(|&count| count <= BUFFER_BYTES);
            let count = count.ok_or_else(|| fail(&format!("expected a number of bytes up to {BUFFER_BYTES}")))?;
            return Ok(Self { bytes: vec![0; count], layout: None });
        }
        let bytes = std::fs::read(source).map_err(|error| fail(&error.to_string()))?;
        if bytes.starts_with(npy::MAGIC) {
            let (bytes, layout) = npy::read(bytes).map_err(|why| fail(&why))?;
            Ok(Self { bytes, layout: Some(layout) })
        } else if has_extension(source, "png") {
            let (bytes, layout) = pictures::read(&bytes).map_err(|why| fail(&why))?;
            Ok(Self { bytes, layout: Some(layout) })
        } else if has_extension(source, "npz") || is_numpy_archive(&bytes) {
            Err(fail("this is an archive of arrays; save the one that is meant with numpy.save()"))
        } else if !has_extension(source, "npy") {
            Ok(Self { bytes, layout: None })
        } else if npy::MAGIC.starts_with(&bytes) {
            Err(fail("its header is cut short"))
        } else {
            Err(fail("this is no NumPy array; give a file of raw bytes another extension"))
        }
    }
}

/// Writes data as a NumPy array or a picture if the file is named as one, and else raw.
pub fn save(bytes: &[u8], layout: &Layout, path: &Path, mut output: Output) -> Result {
    if has_extension(path, "png") {
        output.write(
            &pictures::write(bytes, layout).map_err(|why| Failure::Message(format!("{}: {why}", quoted(path))))?,
        )?;
        return output.commit();
    }
    if has_extension(path, "npy") {
        output.write(&npy::header(layout))?;
    }
    output.write(bytes)?;
    output.commit()
}
