//! What a checked dispatch finds wrong with a kernel.

use crate::error::{Position, SourceLocation};
use crate::messages::printable;
use crate::{Input, Module, source};
use spirula_ir::Origin;

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// Two invocations access one location, one of them writing and not both atomically, with nothing to order them.
    DataRace,
    /// An index is outside a buffer, an array or an image.
    OutOfBounds,
    /// A value that was never written reaches a buffer, an image, a branch or an address.
    Uninitialized,
    /// Only some invocations of a workgroup reach a barrier.
    DivergentBarrier,
    /// The result of a division by zero, of too long a shift or of reading an inactive lane reaches such a place.
    Undefined,
}

impl FindingKind {
    /// As the program prints it, such as `data-race`.
    pub fn name(self) -> &'static str {
        match self {
            Self::DataRace => "data-race",
            Self::OutOfBounds => "out-of-bounds",
            Self::Uninitialized => "uninitialized",
            Self::DivergentBarrier => "divergent-barrier",
            Self::Undefined => "undefined",
        }
    }
}

/// An op that takes part in a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Where it is in the module.
    pub position: Option<Position>,
    /// Where it is in the shader's source, if the module says.
    pub location: Option<SourceLocation>,
    /// That line, if the module holds the source.
    pub quote: Option<String>,
}

/// One fault of a kernel, however often it happens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of fault it is.
    pub kind: FindingKind,
    /// What happened the first time. The wording may change between releases.
    pub message: String,
    /// The name of the variable, if the module has it.
    pub resource: Option<String>,
    /// The access, the barrier or the operation.
    pub site: Site,
    /// The other access of a race, or the other end of a bad value's way, and what happens there.
    pub related: Option<(Site, String)>,
    /// The global ids of the invocations that took part the first time.
    pub invocations: Vec<[u64; 3]>,
    /// How often it happened.
    pub count: u64,
}

impl Site {
    fn render(&self, input: &Input, severity: &str, message: &str) -> String {
        let Some(SourceLocation { file, line, .. }) = self.location.as_ref().filter(|it| it.file != input.name())
        else {
            return input.render_message(severity, self.position, message);
        };
        let quote = self
            .quote
            .as_ref()
            .map(|quote| format!("{line:5} | {}\n", printable(quote.replace('\t', "    ").trim_end())));
        format!("{}:{line}: {severity}: {}\n{}", printable(file), printable(message), quote.unwrap_or_default())
    }
}

impl Finding {
    pub(super) fn new(module: &Module, found: spirula_exec::Finding) -> Self {
        let spirula_exec::Finding {
            kind,
            message,
            resource,
            origin,
            related,
            invocations,
            count,
            quotes: [own, other],
        } = found;
        let site = |origin: Origin, quote| Site {
            position: module.source.position(origin),
            location: source::location(&module.ir.context, origin),
            quote,
        };
        let kind = match kind {
            spirula_exec::FindingKind::DataRace => FindingKind::DataRace,
            spirula_exec::FindingKind::OutOfBounds => FindingKind::OutOfBounds,
            spirula_exec::FindingKind::Uninitialized => FindingKind::Uninitialized,
            spirula_exec::FindingKind::DivergentBarrier => FindingKind::DivergentBarrier,
            spirula_exec::FindingKind::Undefined => FindingKind::Undefined,
        };
        let related = related.map(|(origin, what)| (site(origin, other), what));
        Self { kind, message, resource, site: site(origin, own), related, invocations, count }
    }

    /// As a compiler's error, which quotes the shader's source, or else the input that the module was read from.
    pub fn render(&self, input: &Input) -> String {
        let count = if self.count > 1 { format!(" ({} times)", self.count) } else { String::new() };
        let text = self.site.render(input, "error", &format!("{}: {}{count}", self.kind.name(), self.message));
        text + &self.related.as_ref().map(|(site, what)| site.render(input, "note", what)).unwrap_or_default()
    }
}
