//! The lines of a text: from an offset to a line and a column, and back.

/// Where each line of a text starts.
#[derive(Clone)]
pub(crate) struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let starts = memchr::memchr_iter(b'\n', text).map_while(|end| u32::try_from(end + 1).ok());
        Self([0].into_iter().chain(starts).collect())
    }

    /// Both count from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        (line, offset - self.0[line - 1] as usize + 1)
    }

    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        (*self.0.get(line.checked_sub(1)?)? as usize).checked_add(column.checked_sub(1)?)
    }
}

/// A binary keeps its mark, which is damage: no driver would take it.
pub(crate) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).filter(|rest| !spirula_grammar::words::is_binary(rest)).unwrap_or(text)
}
