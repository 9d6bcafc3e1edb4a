//! The numbers of the VGF format, and the position of each field in its tables.

use crate::Element;

pub const MAGIC: &[u8] = b"VGF1";
pub const HEADER_BYTES: usize = 128;
pub const VERSION_OFFSET: usize = 8;
/// Major, minor and patch.
pub const VERSION: [u8; 3] = [0, 5, 0];
/// Where the offsets and sizes of the modules, the sequence, the resources and the constants are.
pub const SECTIONS_OFFSET: usize = 16;
pub const CONSTANTS_MAGIC: &[u8] = b"CONST00\0";
pub const CONSTANT_RECORD_BYTES: u64 = 24;

/// The kind of a module or a segment that is no shader.
pub const GRAPH: u8 = 1;
/// The kind of a module's code.
pub const SPIRV: u8 = 1;
pub const TENSOR_DESCRIPTOR: u32 = 1_000_460_000;
/// A descriptor type, a set or an alias group that is not given.
pub const NONE: u32 = u32::MAX;

/// The only field of the roots of the modules and the resources, and of a module's code.
pub const ITEMS: u16 = 0;

pub mod category {
    pub const INPUT: u8 = 0;
    pub const OUTPUT: u8 = 1;
    pub const CONSTANT: u8 = 3;
}

macro_rules! tables {
    ($($table:ident { $($field:ident $position:literal)* })*) => {$(
        pub mod $table {
            $(pub const $field: u16 = $position;)*
        }
    )*};
}

tables! {
    module { KIND 0 NAME 1 ENTRY_POINT 2 CODE_KIND 3 CODE 4 }
    resource { DESCRIPTOR 0 FORMAT 1 CATEGORY 2 DESCRIPTION 3 }
    description { SHAPE 0 STRIDES 1 }
    slot { BINDING 0 RESOURCE 1 }
    set { SLOTS 0 INDEX 1 }
    segment { KIND 0 NAME 1 MODULE 2 SETS 3 INPUTS 4 OUTPUTS 5 CONSTANTS 6 DISPATCH 7 PUSH_CONSTANTS 8 CONSTANT_IDS 9 }
    constant_id { ID 0 INDEX 1 }
    sequence { SEGMENTS 0 INPUTS 1 OUTPUTS 2 INPUT_NAMES 3 OUTPUT_NAMES 4 }
    old_constant { DATA 2 }
}

/// The `VkFormat` of each element, and those of the two that can be unsigned.
const FORMATS: [(Element, bool, u32); 12] = [
    (Element::Bool, false, 1_000_460_000),
    (Element::I8, true, 13),
    (Element::I8, false, 14),
    (Element::I16, true, 74),
    (Element::I16, false, 75),
    (Element::I32, false, 99),
    (Element::I48, false, 111),
    (Element::F16, false, 76),
    (Element::F32, false, 100),
    (Element::BF16, false, 1_000_460_001),
    (Element::F8E4M3, false, 1_000_460_002),
    (Element::F8E5M2, false, 1_000_460_003),
];

pub fn format_of(element: Element, is_unsigned: bool) -> u32 {
    let mut formats = FORMATS.iter().filter(|format| format.0 == element && (is_unsigned || !format.1));
    formats.next().expect("each element of SPIR-V has a format").2
}
