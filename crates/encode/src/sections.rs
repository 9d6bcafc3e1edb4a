//! The parts of a binary, which are filled in any order and joined at the end.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// The header and the capabilities.
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Strings,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Declarations,
    Definitions,
    GraphLine,

    Graphs,
}

#[derive(Default)]
pub struct Sections([Vec<u32>; Section::Graphs as usize + 1]);

impl std::ops::Index<Section> for Sections {
    type Output = Vec<u32>;

    #[inline]
    fn index(&self, section: Section) -> &Vec<u32> {
        &self.0[section as usize]
    }
}

impl std::ops::IndexMut<Section> for Sections {
    #[inline]
    fn index_mut(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.0[section as usize]
    }
}

impl Sections {
    /// Grows the largest section into the whole binary, so that a model's weights are never held twice.
    pub fn join(mut self) -> Vec<u32> {
        let largest = (0..self.0.len()).max_by_key(|&index| self.0[index].len()).unwrap_or(0);
        let mut words = std::mem::take(&mut self.0[largest]);
        words.reserve_exact(self.0.iter().map(Vec::len).sum());
        words.splice(..0, self.0[..largest].concat());
        self.0[largest..].iter().for_each(|section| words.extend_from_slice(section));
        words
    }
}
