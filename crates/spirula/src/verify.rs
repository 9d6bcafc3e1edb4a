//! Holding a module to MLIR's rules, which every step that writes or changes one does first.

use crate::{Error, ErrorKind, Module};
use spirula_verify::Follower;

/// Options with which the verifier names types as the text does.
pub(crate) fn options(all_errors: bool) -> spirula_verify::Options<'static> {
    #[cfg(feature = "text")]
    let describe = Some(&spirula_text::type_to_string as spirula_verify::Describe<'_>);
    #[cfg(not(feature = "text"))]
    let describe = None;
    spirula_verify::Options { all_errors, describe, ..Default::default() }
}

impl Module {
    /// Checks symbols, dominance, terminators, and each op's operands, attributes and types.
    ///
    /// A module remembers that it verifies, so a second call costs nothing.
    pub fn verify(&self) -> Result<(), Error> {
        self.verify_followed_by(None)
    }

    pub(crate) fn verify_followed_by(&self, follower: Option<Follower<'_>>) -> Result<(), Error> {
        if self.known.verifies.get().is_none() {
            let options = spirula_verify::Options { follower, ..options(false) };
            self.refuse(ErrorKind::Invalid, spirula_verify::verify(&self.ir, &options))?;
            _ = self.known.verifies.set(());
        }
        Ok(())
    }
}
