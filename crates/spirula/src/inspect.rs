//! Reports for people: what `spirula info`, `diff` and `view` show. `docs/inspecting.md` describes each.

use crate::{DecodeOptions, EncodeOptions, Error, ErrorKind, Module};
use spirula_inspect::compare;
use std::fmt::{self, Display};

/// A module's interface and needs. It displays as the tables of `spirula info`.
pub struct Info(spirula_inspect::reflect::Reflection);

impl Info {
    /// What `spirula info --format json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("a reflection holds only structs, lists, numbers and strings")
    }
}

impl Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, out)
    }
}

impl fmt::Debug for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Info").finish_non_exhaustive()
    }
}

/// How two modules are compared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Ignores names, source text, source lines and debug instructions. Off by default.
    pub ignore_debug: bool,
    /// How many lines to show around each change. The default is 3.
    pub context_lines: u16,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { ignore_debug: false, context_lines: 3 }
    }
}

/// How two modules differ. It displays as the hunks of a unified diff.
#[derive(Clone, Debug)]
pub struct Difference(String);

impl Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A module's text and the graphs of its functions, ready to be drawn.
pub struct View(spirula_inspect::view::View);

impl View {
    /// An HTML page that needs no other file.
    pub fn html(&self, title: &str) -> impl Display {
        self.0.html(title)
    }

    /// The graphs alone, for Graphviz.
    pub fn dot(&self) -> String {
        self.0.dot()
    }
}

impl fmt::Debug for View {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("View").finish_non_exhaustive()
    }
}

impl Module {
    /// Describes the module, which need not be valid. It fails where [`Self::reflect`] does.
    pub fn info(&self) -> Result<Info, Error> {
        self.full_reflection().map(Info)
    }

    /// Lays the module out to be read. It need not be valid.
    pub fn view(&self) -> Result<View, Error> {
        spirula_inspect::view::View::new(&self.ir).map(View).map_err(|fault| self.error(ErrorKind::Limit, *fault))
    }

    /// What differs in meaning from this module to a new one, if anything. Ids, made-up names and the order of
    /// declarations do not count.
    pub fn diff(&self, new: &Self, options: &DiffOptions) -> Result<Option<Difference>, Error> {
        let DiffOptions { ignore_debug, context_lines } = *options;
        let modules = [self, new].map(|module| module.settled(!ignore_debug).ir);
        let hunks = compare::compare(modules, compare::Options { ignore_debug, context_lines: context_lines.into() });
        Ok(hunks.map_err(|fault| Error::new(ErrorKind::Limit, fault.message))?.map(Difference))
    }

    /// The module as it reads back from a binary, which settles what a text may say in several ways. One that cannot
    /// be written stays as it is.
    fn settled(&self, debug_info: bool) -> Self {
        let rewritten = |module: &Self| {
            let binary = module.to_binary(&EncodeOptions { debug_info, ..Default::default() }).ok()?;
            Self::from_binary(&binary, &DecodeOptions { debug_info, ..Default::default() }).ok()
        };
        // Writing may add a block, which reading then places: text takes two rounds to settle, and a binary has had one.
        match rewritten(self) {
            Some(once) if self.known.binary.is_some() => once,
            Some(once) => rewritten(&once).unwrap_or(once),
            None => self.clone(),
        }
    }
}
