//! The values that settings and zero points may have. A zero point that is no constant is judged when the graph runs.

use super::require;
use crate::call::Call;
use crate::{Element, Outcome};
use spirula_ir::Enumeration;
use spirula_ir::tosa::{self, attributes::DOUBLE_ROUND};

fn check_rescale(call: Call<'_>) -> Outcome {
    let (input, output, is_wide) = (call.input().element, call.result().element, call.flag("scale32")?);
    let is_double = call.case("rounding_mode", Enumeration::RescaleRounding)? == DOUBLE_ROUND;
    require(is_wide || !is_double, || "DOUBLE_ROUND needs 'scale32'".into())?;
    require(!is_wide || input != Element::I48, || "an input of i48 cannot have 'scale32'".into())?;
    let unsigned = [call.flag("input_unsigned")?, call.flag("output_unsigned")?];
    require(unsigned != [true, true], || "the input and the output cannot both be unsigned".into())?;
    require(unsigned == [false, false] || input.bits().max(output.bits()) <= 16, || {
        format!("neither side can be unsigned between {input} and {output}")
    })
}

fn check_zero_point(call: Call<'_>, name: &str, value: f64) -> Outcome {
    let element = call.ty(name).element;
    if value == 0.0 || element == Element::I8 {
        return Ok(());
    }
    let sign_flag = if name == "input_zp" { "input_unsigned" } else { "output_unsigned" };
    if call.operator() == tosa::Rescale && call.flag(sign_flag)? {
        return require(value == -32768.0, || {
            format!("'{name}' must be 0 or 32768 for an unsigned i16, not {}", value as i16 as u16)
        });
    }
    Err(format!("'{name}' must be 0 for {element}, not {value}"))
}

/// `value` gives that of the operand at a position.
pub fn check_zero_points(call: Call<'_>, value: impl Fn(usize) -> f64) -> Outcome {
    let mut zero_points = call.operands().enumerate().filter(|(_, (name, _))| name.ends_with("_zp"));
    zero_points.try_for_each(|(position, (name, _))| check_zero_point(call, name, value(position)))
}

pub fn check(call: Call<'_>) -> Outcome {
    for name in call.names() {
        match name {
            "nan_mode" => _ = call.ignores_nan()?,
            "mode" => _ = call.case(name, Enumeration::ResizeMode)?,
            "local_bound" | "inverse" | "round" => _ = call.flag(name)?,
            _ if name.ends_with("_zp") => check_zero_point(call, name, call.scalar(name).unwrap_or(0.0))?,
            _ => {}
        }
    }
    match call.operator() {
        tosa::Rescale => check_rescale(call),
        tosa::Clamp => {
            let (low, high) =
                call.scalar("min_val").zip(call.scalar("max_val")).ok_or("its bounds must be constant scalars")?;
            require(low <= high, || {
                format!("'min_val' is {low} and 'max_val' is {high}, which leaves no value between them")
            })
        }
        tosa::Mul => {
            let (element, shift) = (call.input().element, call.scalar("shift").unwrap_or(0.0));
            let most = if element == Element::I32 { 63.0 } else { 0.0 };
            require((0.0..=most).contains(&shift), || {
                format!("'shift' is {shift}, but for {element} it is from 0 to {most}")
            })
        }
        _ => Ok(()),
    }
}
