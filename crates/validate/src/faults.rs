//! How a rule reports that it is broken.
//!
//! One mistake often breaks several rules, so an instruction gives only its first fault. The exception is a fault that
//! stands alone, such as each misplaced member of a struct.

use crate::source_lines::SourceLine;
use crate::validator::Validator;
use spirula_decode::Error;
use spirula_decode::index::Inst;
use spirula_ir::Diagnostic;

/// Reports a fault unless the condition holds. The message is formatted only then.
macro_rules! require {
    ($validator:expr, $holds:expr, $inst:expr, $($message:tt)+) => {
        if !$holds {
            $validator.fail($inst, format!($($message)+));
        }
    };
}

/// The same for a rule of Vulkan. Its valid usage id is given without `VUID-StandaloneSpirv-`.
macro_rules! require_in_vulkan {
    ($validator:expr, $holds:expr, $inst:expr, $vuid:expr, $($message:tt)+) => {
        if $validator.is_vulkan() && !$holds {
            $validator.fail($inst, $crate::faults::citing(format!($($message)+), $vuid));
        }
    };
}

/// A rule that a binary breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub error: Error,
    /// The line that the instruction comes from, or the variable that it decorates, if the module says.
    pub source: Option<SourceLine>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, source: None }
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        fault.error.into()
    }
}

/// A message with its valid usage id, if it has one. An id without `VUID-` is one of Vulkan's standalone rules.
pub fn citing(message: String, vuid: &str) -> String {
    match vuid {
        "" => message,
        _ if vuid.starts_with("VUID-") => format!("{message} [{vuid}]"),
        _ => format!("{message} [VUID-StandaloneSpirv-{vuid}]"),
    }
}

impl Validator<'_> {
    #[cold]
    pub fn fail(&self, inst: Inst<'_>, message: impl Into<String>) {
        let faults = &mut *self.faults.borrow_mut();
        if faults.faulty.insert(inst.offset) {
            faults.errors.push(*inst.error(message));
        }
    }

    /// Reports a fault that does not follow from any other of the instruction.
    #[cold]
    pub fn fail_also(&self, inst: Inst<'_>, message: String) {
        let faults = &mut *self.faults.borrow_mut();
        if faults.alone.insert((inst.offset, message.clone())) {
            faults.errors.push(*inst.error(message));
        }
    }

    #[inline]
    pub fn require(&self, holds: bool, inst: Inst<'_>, message: &str) {
        if !holds {
            self.fail(inst, message);
        }
    }

    pub fn has_failed(&self, inst: Inst<'_>) -> bool {
        self.faults.borrow().faulty.contains(&inst.offset)
    }

    pub fn into_faults(self) -> Vec<Fault> {
        let mut errors = self.faults.take().errors;
        if errors.is_empty() {
            return Vec::new();
        }
        errors.sort_by_key(|error| error.word_offset);
        let lines = self.source_lines();
        errors.into_iter().map(|error| Fault { source: lines.at(&self, error.word_offset), error }).collect()
    }
}
