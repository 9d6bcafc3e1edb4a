//! The enums of the llvm dialect, and the attributes that stand for a constant of any type.

use crate::Attr;
use crate::define::{Enumeration, EnumerationDef, Record, RecordDef, Spelling, definitions};

definitions! {
    Llvm, RECORDS: [RecordDef] as Record;
    LlvmZero = RecordDef::new("zero", &[]);
    LlvmUndef = RecordDef::new("undef", &[]);
    LlvmPoison = RecordDef::new("poison", &[]);
}

/// The attributes that fill a part of a constant, whatever its type.
pub(super) const FILLERS: [Record; 3] = [Record::LlvmZero, Record::LlvmUndef, Record::LlvmPoison];

definitions! {
    Llvm, ENUMERATIONS: [EnumerationDef] as Enumeration;
    LlvmLinkage = EnumerationDef::new("linkage", Spelling::Bracketed, Linkage::CASES);
    LlvmConvention = EnumerationDef::new("cconv", Spelling::Bracketed, CONVENTIONS);
    LlvmTailCall = EnumerationDef::new("tailcallkind", Spelling::Bracketed,
        &[("none", 0), ("tail", 1), ("musttail", 2), ("notail", 3)]);
    LlvmFastMath = EnumerationDef::new("fastmath", Spelling::Bracketed, &[
        ("none", 0), ("fast", 127), ("nnan", 1), ("ninf", 2), ("nsz", 4), ("arcp", 8), ("contract", 16), ("afn", 32),
        ("reassoc", 64),
    ]).mask(", ");
    LlvmOverflow = EnumerationDef::new("overflow", Spelling::I32, &[("none", 0), ("nsw", 1), ("nuw", 2)]).mask(", ");
    LlvmNoWrap = EnumerationDef::new("no_wrap", Spelling::I32,
        &[("none", 0), ("inbounds", 3), ("nusw", 2), ("nuw", 4)]).mask("|");
    LlvmVisibility = EnumerationDef::new("visibility", Spelling::I64, &[("default", 0), ("hidden", 1), ("protected", 2)]);
    LlvmUnnamedAddress = EnumerationDef::new("unnamed_addr", Spelling::I64,
        &[("none", 0), ("local_unnamed_addr", 1), ("unnamed_addr", 2)]);
    LlvmIntPredicate = EnumerationDef::new("icmp_predicate", Spelling::I64, IntPredicate::CASES);
    LlvmFloatPredicate = EnumerationDef::new("fcmp_predicate", Spelling::I64, FloatPredicate::CASES);
    LlvmOrdering = EnumerationDef::new("ordering", Spelling::I64, Ordering::CASES);
    LlvmAtomicOperation = EnumerationDef::new("atomic_operation", Spelling::I64, AtomicOperation::CASES);
}

/// Defines a Rust enum for each enum that code tells the cases of.
macro_rules! enums {
    ($($(#[$doc:meta])* $name:ident as $handle:ident { $($case:ident $text:literal $value:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($case = $value,)*
        }

        impl $name {
            const CASES: &[(&str, u32)] = &[$(($text, $value)),*];

            pub const fn attr(self) -> Attr {
                Attr::case(Enumeration::$handle, self as u32)
            }

            pub fn of(attr: Option<Attr>) -> Option<Self> {
                match attr?.as_case(Enumeration::$handle)? {
                    $($value => Some(Self::$case),)*
                    _ => None,
                }
            }

            /// Its word in LLVM IR. The dialect puts a `_` before those that are keywords elsewhere.
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$case => $text.trim_start_matches('_'),)* }
            }
        }
    )*};
}

enums! {
    Linkage as LlvmLinkage {
        External "external" 0, AvailableExternally "available_externally" 1, LinkOnce "linkonce" 2,
        LinkOnceOdr "linkonce_odr" 3, Weak "weak" 4, WeakOdr "weak_odr" 5, Appending "appending" 6,
        Internal "internal" 7, Private "private" 8, ExternWeak "extern_weak" 9, Common "common" 10,
    }
    IntPredicate as LlvmIntPredicate {
        Eq "eq" 0, Ne "ne" 1, Slt "slt" 2, Sle "sle" 3, Sgt "sgt" 4, Sge "sge" 5, Ult "ult" 6, Ule "ule" 7,
        Ugt "ugt" 8, Uge "uge" 9,
    }
    /// One that starts with `O` is false if an operand is a NaN, and one that starts with `U` is true.
    FloatPredicate as LlvmFloatPredicate {
        False "_false" 0, Oeq "oeq" 1, Ogt "ogt" 2, Oge "oge" 3, Olt "olt" 4, Ole "ole" 5, One "one" 6, Ord "ord" 7,
        Ueq "ueq" 8, Ugt "ugt" 9, Uge "uge" 10, Ult "ult" 11, Ule "ule" 12, Une "une" 13, Uno "uno" 14,
        True "_true" 15,
    }
    /// How an atomic access is ordered among others.
    Ordering as LlvmOrdering {
        NotAtomic "not_atomic" 0, Unordered "unordered" 1, Monotonic "monotonic" 2, Acquire "acquire" 4,
        Release "release" 5, AcquireRelease "acq_rel" 6, Sequential "seq_cst" 7,
    }
    /// What `llvm.atomicrmw` does.
    AtomicOperation as LlvmAtomicOperation {
        Exchange "xchg" 0, Add "add" 1, Sub "sub" 2, And "_and" 3, Nand "nand" 4, Or "_or" 5, Xor "_xor" 6,
        Max "max" 7, Min "min" 8, UMax "umax" 9, UMin "umin" 10, FAdd "fadd" 11, FSub "fsub" 12, FMax "fmax" 13,
        FMin "fmin" 14, IncrementWrap "uinc_wrap" 15, DecrementWrap "udec_wrap" 16, SubIfAbove "usub_cond" 17,
        SubSaturating "usub_sat" 18, FMaximum "fmaximum" 19, FMinimum "fminimum" 20,
    }
}

/// The numbers of the calling conventions that the lowering uses.
pub mod convention {
    pub const C: u32 = 0;
    pub const SPIR_FUNCTION: u32 = 75;
}

/// With the numbers that LLVM IR writes as `cc 75`.
#[rustfmt::skip]
const CONVENTIONS: &[(&str, u32)] = &[
    ("ccc", convention::C), ("fastcc", 8), ("coldcc", 9), ("cc_10", 10), ("cc_11", 11), ("anyregcc", 13),
    ("preserve_mostcc", 14), ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18),
    ("cfguard_checkcc", 19), ("swifttailcc", 20), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65), ("arm_apcscc", 66),
    ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernelcc", 71),
    ("ptx_devicecc", 72), ("spir_funccc", convention::SPIR_FUNCTION), ("spir_kernelcc", 76), ("intel_ocl_bicc", 77),
    ("x86_64_sysvcc", 78), ("win64cc", 79), ("x86_vectorcallcc", 80), ("hhvmcc", 81), ("hhvm_ccc", 82),
    ("x86_intrcc", 83), ("avr_intrcc", 84), ("avr_builtincc", 86), ("amdgpu_vscc", 87), ("amdgpu_gscc", 88),
    ("amdgpu_cscc", 90), ("amdgpu_kernelcc", 91), ("x86_regcallcc", 92), ("amdgpu_hscc", 93), ("msp430_builtincc", 94),
    ("amdgpu_lscc", 95), ("amdgpu_escc", 96), ("aarch64_vectorcallcc", 97), ("aarch64_sve_vectorcallcc", 98),
    ("wasm_emscripten_invokecc", 99), ("amdgpu_gfxcc", 100), ("m68k_intrcc", 101),
];
