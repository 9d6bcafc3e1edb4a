//! The *settings* of a TOSA instruction: the constants that come before its tensors, such as an axis or a stride.
//! An op holds each as the attribute that has the operand's name, and a mode as its number.

use crate::{Enumeration, OpKind, Str};

#[derive(Clone, Copy)]
pub enum Setting {
    Axis,
    Flag,
    /// A number of the tensor's element type.
    Bound,
    /// A tensor of `i32`, none of which is less than this.
    List(i32),
    Mode(Enumeration),
}

fn named(name: Str) -> Option<Setting> {
    Some(match name.well_known()? {
        "axis" => Setting::Axis,
        "input_unsigned" | "inverse" | "local_bound" | "output_unsigned" | "per_channel" | "round" | "scale32" => {
            Setting::Flag
        }
        "max_val" | "min_val" => Setting::Bound,
        "dilation" | "kernel" | "stride" => Setting::List(1),
        "pad" => Setting::List(0),
        "out_pad" | "perms" => Setting::List(i32::MIN),
        "acc_type" => Setting::Mode(Enumeration::TosaAccumulator),
        "mode" => Setting::Mode(Enumeration::TosaResizeMode),
        "nan_mode" => Setting::Mode(Enumeration::TosaNanMode),
        "rounding_mode" => Setting::Mode(Enumeration::TosaRounding),
        _ => return None,
    })
}

/// The names of all operands of a TOSA instruction; none for any other op.
pub fn operand_names(kind: OpKind) -> impl Iterator<Item = Str> + Clone {
    let operands = kind.def().instruction.filter(|_| super::is_tosa(kind)).map_or(&[][..], |found| found.operands());
    operands.iter().map(|operand| Str::from_grammar(operand.name))
}

/// The settings of an op, in the order of its text and of its instruction.
pub fn of(kind: OpKind) -> impl Iterator<Item = (Str, Setting)> {
    operand_names(kind).map_while(|name| Some((name, named(name)?)))
}

pub fn modes(kind: OpKind) -> impl Iterator<Item = (Str, Enumeration)> {
    of(kind).filter_map(|(name, setting)| if let Setting::Mode(mode) = setting { Some((name, mode)) } else { None })
}
