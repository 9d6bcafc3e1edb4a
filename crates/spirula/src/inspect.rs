//! Reports for people: what `spirula info`, `diff` and `view` show. `docs/inspecting.md` describes each.

use crate::{DecodeOptions, EncodeOptions, Error, ErrorKind, Module};
use spirula_inspect::compare;
use std::fmt::{self, Display};

/// A module's interface and needs. It displays as the tables of `spirula info`.
pub struct Info {
    /// `None` for a model of `tosa` ops, which has no interface yet.
    reflection: Option<spirula_inspect::reflect::Reflection>,
    /// The operators of its graphs, as tables and as JSON.
    costs: (String, Vec<serde_json::Value>),
}

#[derive(serde::Serialize)]
struct InfoJson<'a> {
    #[serde(flatten)]
    reflection: Option<&'a spirula_inspect::reflect::Reflection>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    graph_costs: &'a [serde_json::Value],
}

impl Info {
    /// What `spirula info --format json` prints.
    pub fn to_json(&self) -> String {
        let json = InfoJson { reflection: self.reflection.as_ref(), graph_costs: &self.costs.1 };
        serde_json::to_string_pretty(&json).expect("a reflection holds only structs, lists, numbers and strings")
    }
}

impl Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reflection {
            Some(reflection) => write!(out, "{reflection}{}", self.costs.0),
            None => out.write_str(self.costs.0.trim_start()),
        }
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
        #[cfg(feature = "graph")]
        let costs = crate::graph::reports::costs(self);
        #[cfg(not(feature = "graph"))]
        let costs = (String::new(), Vec::new());
        let is_model = !costs.1.is_empty() && self.spirv_module().is_err();
        Ok(Info { reflection: (!is_model).then(|| self.full_reflection()).transpose()?, costs })
    }

    /// Lays the module out to be read. It need not be valid.
    pub fn view(&self) -> Result<View, Error> {
        spirula_inspect::view::View::new(&self.ir).map(View).map_err(|fault| self.error(ErrorKind::Limit, *fault))
    }

    /// What differs in meaning from this module to a new one, if anything. Ids, made-up names and the order of
    /// declarations do not count.
    pub fn diff(&self, new: &Self, options: &DiffOptions) -> Result<Option<Difference>, Error> {
        let DiffOptions { ignore_debug, context_lines } = *options;
        let modules = [self, new];
        let binaries = compare::for_both(modules, self.ir.top.total_ops(), |module| module.written(!ignore_debug));
        // The writer numbers and orders everything by the IR alone, so most modules that are the same end here.
        if binaries[0].is_some() && binaries[0] == binaries[1] {
            return Ok(None);
        }
        let settled = |side: usize| modules[side].settled(binaries[side].as_deref(), !ignore_debug).ir;
        let hunks = compare::compare(settled, compare::Options { ignore_debug, context_lines: context_lines.into() });
        Ok(hunks.map_err(|fault| Error::new(ErrorKind::Limit, fault.message))?.map(Difference))
    }

    fn written(&self, debug_info: bool) -> Option<Vec<u8>> {
        self.to_binary(&EncodeOptions { debug_info, ..Default::default() }).ok()
    }

    /// The module as it reads back from its binary, which settles what a text may say in several ways. One that cannot
    /// be written stays as it is.
    fn settled(&self, binary: Option<&[u8]>, debug_info: bool) -> Self {
        let options = DecodeOptions { debug_info, ..Default::default() };
        let read = |binary: Option<&[u8]>| Self::from_binary(binary?, &options).ok();
        // Writing may add a block, which reading then places: text takes two rounds to settle, and a binary has had one.
        match read(binary) {
            Some(once) if self.known.binary.is_some() => once,
            Some(once) => read(once.written(debug_info).as_deref()).unwrap_or(once),
            None => self.clone(),
        }
    }
}
