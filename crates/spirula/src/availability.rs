//! What a module must declare in order to use an op, a type or an enumerant, as the Khronos grammar says.
//!
//! ```
//! let ballot = spirula::availability::of_op("spirv.GroupNonUniformBallot").unwrap();
//! assert_eq!(ballot.min_version(), Some((1, 3)));
//! assert!(ballot.capabilities().eq(["GroupNonUniformBallot"]));
//!
//! let buffer = spirula::availability::of_enumerant("StorageClass", "StorageBuffer").unwrap();
//! assert!(buffer.extensions().any(|name| name == "SPV_KHR_storage_buffer_storage_class"));
//!
//! let query = spirula::availability::of_type("RayQueryKHR").unwrap();
//! assert_eq!(query.min_version(), None);
//! ```

use spirula_grammar::{EnumKind, Instruction};

/// The versions, extensions and capabilities that provide something.
#[derive(Clone, Copy, Debug)]
pub struct Availability(&'static spirula_grammar::Availability);

impl Availability {
    /// The first version, as major and minor, that has it in its core. `None` if only extensions provide it.
    pub fn min_version(self) -> Option<(u8, u8)> {
        self.0.min_version.map(|version| (version.major, version.minor))
    }

    /// The last version that has it. `None` if the latest one does.
    pub fn max_version(self) -> Option<(u8, u8)> {
        self.0.max_version.map(|version| (version.major, version.minor))
    }

    /// Any one of these provides it before [`Self::min_version`].
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.0.extensions.iter().copied()
    }

    /// Any one of these enables it; none is needed if there are none. For a capability, those that it implies.
    pub fn capabilities(self) -> impl Iterator<Item = &'static str> {
        self.0.capabilities.iter().filter_map(|&value| EnumKind::Capability.enumerant(value)).map(|found| found.name())
    }
}

/// Of the instruction that an op, such as `spirv.IAdd`, is written as. `None` if there is no such op or instruction.
pub fn of_op(name: &str) -> Option<Availability> {
    Some(Availability(spirula_ir::OpKind::named(name.as_bytes())?.def().instruction?.availability()))
}

/// Of a kind of type, named as its instruction is without `OpType`: `Matrix`, `CooperativeMatrixKHR`.
pub fn of_type(name: &str) -> Option<Availability> {
    Some(Availability(Instruction::core_named(format!("Type{name}").as_bytes())?.availability()))
}

/// Of an enumerant or a bit of a mask, by the names that the specification gives its kind and itself.
pub fn of_enumerant(kind: &str, name: &str) -> Option<Availability> {
    Some(Availability(EnumKind::all().find(|found| found.info().name == kind)?.named(name.as_bytes())?.availability()))
}
