//! Reading a file or standard input, and turning it into a module. Every verb reads through here.

use crate::report::{self, Blame, Failure, Result, quoted};
use spirula::internal::{self, Lines};
use spirula_ir::{Module, limits};
use spirula_text::ParseOptions;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// From this size on, mapping a file costs less than copying it.
const MAP_FROM: u64 = 1 << 18;

pub struct Input {
    /// The path as it was given. It is not fit to be shown: see [`Self::shown_name`].
    pub name: String,
    content: Box<dyn AsRef<[u8]> + Send + Sync>,
    lines: OnceLock<Lines>,
}

fn read_all(source: impl Read, size: u64) -> io::Result<Box<dyn AsRef<[u8]> + Send + Sync>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}

fn load(path: &Path) -> io::Result<Box<dyn AsRef<[u8]> + Send + Sync>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder, not a file"));
    }
    if !metadata.is_file() || metadata.len() < MAP_FROM {
        return read_all(file, metadata.len().min(MAP_FROM));
    }
    #[allow(unsafe_code, reason = "copying a large file takes a fifth of the whole run")]
    // SAFETY: the mapping is read-only, and this program never writes to an input: `output` replaces a file by
    // renaming another over it. Like any compiler, it relies on others not to change a file while it is read.
    let mapping = unsafe { memmap2::MmapOptions::new().populate().map(&file) }?;
    Ok(Box::new(mapping))
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let is_standard = path == Path::new("-");
        let name = if is_standard { "<stdin>".into() } else { path.display().to_string() };
        match if is_standard { read_all(io::stdin().lock(), 0) } else { load(path) } {
            Ok(content) if (*content).as_ref().len() > limits::INPUT_BYTES => {
                Err(Failure::Message(format!("{} is over the limit of {} bytes", quoted(&name), limits::INPUT_BYTES)))
            }
            Ok(content) => Ok(Self { name, content, lines: OnceLock::new() }),
            Err(error) => Err(Failure::Message(format!("cannot read {}: {error}", quoted(&name)))),
        }
    }

    pub fn shown_name(&self) -> std::borrow::Cow<'_, str> {
        spirula_inspect::printable(&self.name)
    }

    /// The content, without the byte order mark of UTF-8.
    pub fn bytes(&self) -> &[u8] {
        internal::without_byte_order_mark((*self.content).as_ref())
    }

    pub fn is_binary(&self) -> bool {
        spirula_grammar::words::is_binary(self.bytes())
    }

    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        self.lines.get_or_init(|| Lines::new(self.bytes())).line_and_column(offset)
    }

    /// Reads the whole input as text. It does not verify the module.
    pub fn parse(&self, options: &ParseOptions<'_>) -> Result<Module> {
        self.parse_part(0..self.bytes().len(), options)
    }

    pub fn parse_part(&self, part: Range<usize>, options: &ParseOptions<'_>) -> Result<Module> {
        Ok(internal::parse(self.bytes(), part, options)?)
    }

    /// Reads the input as a binary. It does not verify the module.
    pub fn decode(&self, options: &spirula_decode::Options) -> Result<Module> {
        Ok(internal::decode(self.bytes(), options)?)
    }

    /// Reads a binary or a text, whichever it is. It does not verify the module: one that is nearly valid is worth
    /// looking at.
    pub fn read(&self, options: &spirula_decode::Options) -> Result<Module> {
        // Blank text is an empty module only to `opt`.
        let implicit_module = !self.bytes().trim_ascii_start().is_empty();
        if self.is_binary() {
            self.decode(options)
        } else {
            self.parse(&ParseOptions { implicit_module, ..Default::default() })
        }
    }

    /// [`Self::read`], with its errors shown.
    pub fn read_reporting(&self, options: &spirula_decode::Options) -> Result<Module> {
        self.reporting(Blame::Input, self.read(options))
    }

    /// Reads a binary or a text of one top-level op, and verifies it.
    pub fn read_valid(&self) -> Result<Module> {
        let module =
            if self.is_binary() { self.decode(&Default::default())? } else { self.parse(&Default::default())? };
        report::verify(&module).map(|()| module)
    }
}
