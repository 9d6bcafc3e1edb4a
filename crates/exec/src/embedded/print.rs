//! `printf`: C's conversions, with the vectors of OpenCL (`%v4hld`, joined by `,`) and of GLSL (`%v4d`, by `, `).

use super::state::State;
use crate::Result;
use crate::lanes::{Instruction, Printed, Scalar, Value, floats};
use spirula_analysis::constants::scalar::{ones, signed};
use spirula_ir::Diagnostic;

/// The most that a width or a precision may be.
const WIDEST: usize = 4096;

#[derive(Default)]
struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    /// The bits that `h` or `hh` leave.
    narrowed: Option<u32>,
    letter: u8,
}

fn take_while<'a>(text: &mut &'a [u8], letters: &[u8]) -> &'a [u8] {
    text.split_off(..text.iter().take_while(|letter| letters.contains(letter)).count()).unwrap_or_default()
}

fn take_number(text: &mut &[u8]) -> usize {
    take_while(text, b"0123456789")
        .iter()
        .fold(0, |number, digit| (10 * number + usize::from(digit - b'0')).min(WIDEST))
}

/// As `%e` has it.
fn scientific(value: f64, precision: usize) -> (String, i32) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

fn hexadecimal(value: f64, precision: Option<usize>) -> String {
    let (exponent, digits) = (if value == 0.0 { 0 } else { libm::ilogb(value) }, precision.unwrap_or(13).min(13));
    let scaled = libm::scalbn(value, 4 * digits as i32 - exponent).round_ties_even() as u64;
    let text = format!("{scaled:0width$x}", width = digits + 1);
    let fraction = precision.map_or(text[1..].trim_end_matches('0').to_owned(), |all| format!("{:0<all$}", &text[1..]));
    format!("{}{}{fraction}p{exponent:+}", &text[..1], if fraction.is_empty() { "" } else { "." })
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`.
    fn take(text: &mut &'a [u8]) -> Option<Self> {
        let (flags, width) = (take_while(text, b"-+ #0"), take_number(text));
        let precision = (!take_while(text, b".").is_empty()).then(|| take_number(text));
        take_while(text, b"v0123456789");
        let narrowed = match take_while(text, b"hl") {
            b"hh" => Some(8),
            b"h" => Some(16),
            _ => None,
        };
        Some(Self { flags, width, precision, narrowed, letter: *text.split_off_first()? })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> String {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")]
            .iter()
            .find(|it| it.0)
            .map_or("", |it| it.1)
            .to_owned()
    }

    fn magnitude(&self, value: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let with_exponent = |digits: String, exponent: i32| format!("{digits}e{exponent:+03}");
        let trimmed = |digits: String| match digits.contains('.') && !self.has(b'#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        match self.letter.to_ascii_lowercase() {
            _ if !value.is_finite() => (if value.is_nan() { "nan" } else { "inf" }).to_owned(),
            b'f' => format!("{value:.precision$}{}", if precision == 0 && self.has(b'#') { "." } else { "" }),
            b'a' => format!("0x{}", hexadecimal(value, self.precision)),
            b'e' => with_exponent(scientific(value, precision).0, scientific(value, precision).1),
            _ => match scientific(value, precision.max(1) - 1) {
                (digits, exponent) if exponent < -4 || exponent >= precision.max(1) as i32 => {
                    with_exponent(trimmed(digits), exponent)
                }
                (_, exponent) => trimmed(format!("{value:.*}", (precision.max(1) as i32 - 1 - exponent) as usize)),
            },
        }
    }

    /// The sign or the prefix of a number, and its digits. `None` if the letter is not for this type.
    fn number(&self, bits: u64, scalar: Scalar) -> Option<(String, String)> {
        let width = match scalar {
            Scalar::Float(kind) if b"fFeEgGaA".contains(&self.letter) => {
                let value = floats::decode(kind, bits);
                return Some((self.sign(value.is_sign_negative() && !value.is_nan()), self.magnitude(value.abs())));
            }
            Scalar::Float(kind) => kind.width(),
            Scalar::Int(width) => self.narrowed.unwrap_or(width).min(width),
        };
        let bits = bits & ones(width);
        let value = if width == 1 { bits as i64 } else { signed(bits, width) };
        let prefix = |prefix: &str| if self.has(b'#') && bits != 0 { prefix.to_owned() } else { String::new() };
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(value < 0), value.unsigned_abs().to_string()),
            b'u' => (String::new(), bits.to_string()),
            b'o' => (prefix("0"), format!("{bits:o}")),
            b'x' | b'X' => (prefix("0x"), format!("{bits:x}")),
            b'p' => ("0x".to_owned(), format!("{bits:x}")),
            _ => return None,
        };
        Some((prefix, format!("{:0>1$}", digits.trim_start_matches('0'), self.precision.unwrap_or(1))))
    }

    fn pad(&self, text: &[u8], out: &mut Vec<u8>) {
        let spaces = vec![b' '; self.width.saturating_sub(text.len())];
        out.extend(if self.has(b'-') { [text, &spaces] } else { [&spaces, text] }.concat());
    }

    fn write(&self, bits: u64, scalar: Scalar, out: &mut Vec<u8>) -> Option<()> {
        if self.letter == b'c' {
            self.pad(&[bits as u8], out);
            return Some(());
        }
        let (prefix, digits) = self.number(bits, scalar)?;
        let allows_zeros = if matches!(scalar, Scalar::Int(_)) {
            self.precision.is_none()
        } else {
            !matches!(&*digits, "inf" | "nan")
        };
        let width =
            if self.has(b'0') && !self.has(b'-') && allows_zeros { self.width.saturating_sub(prefix.len()) } else { 0 };
        let text = format!("{prefix}{digits:0>width$}");
        self.pad(if self.letter.is_ascii_uppercase() { text.to_uppercase() } else { text }.as_bytes(), out);
        Some(())
    }
}

impl State<'_> {
    fn string(&self, pointer: &[Value], lane: usize) -> Vec<u8> {
        let (view, start) =
            (&self.views[self.object(pointer[0], lane)], self.registers[pointer[1]].word(lane) as usize);
        (start..view.size)
            .map(|offset| view.read(offset, 1, lane, self.width) as u8)
            .take_while(|&byte| byte != 0)
            .collect()
    }

    /// `None` if the format does not fit the arguments.
    fn line(&self, mut inputs: &[Value], given: Option<&[u8]>, arguments: &[Printed], lane: usize) -> Option<Vec<u8>> {
        let mut arguments =
            arguments.iter().map(|argument| (argument.scalar, inputs.split_off(..argument.count).unwrap_or_default()));
        let format = match given {
            Some(format) => format.to_vec(),
            None => self.string(arguments.next().filter(|first| first.0.is_none())?.1, lane),
        };
        let (mut rest, mut out) = (&format[..], Vec::new());
        while let Some(&byte) = rest.split_off_first() {
            let conversion = if byte == b'%' { Conversion::take(&mut rest)? } else { Conversion::default() };
            if byte != b'%' || conversion.letter == b'%' {
                out.push(byte);
                continue;
            }
            match (arguments.next()?, conversion.letter) {
                ((None, pointer), b's') => {
                    let text = self.string(pointer, lane);
                    conversion.pad(&text[..conversion.precision.unwrap_or(usize::MAX).min(text.len())], &mut out);
                }
                ((None, pointer), _) => {
                    let [object, offset] = [0, 1].map(|part| self.registers[pointer[part]].get(lane));
                    conversion.write(object << crate::lanes::ADDRESS_SHIFT | offset, Scalar::Int(64), &mut out)?;
                }
                ((Some(scalar), values), _) => {
                    for (index, &value) in values.iter().enumerate() {
                        out.extend(&b", "[..if index == 0 { 0 } else { 1 + given.iter().len() }]);
                        conversion.write(self.registers[value].get(lane), scalar, &mut out)?;
                    }
                }
            }
        }
        out.extend((!format.ends_with(b"\n")).then_some(b'\n'));
        Some(out)
    }

    pub fn print(&mut self, instruction: &Instruction, format: Option<&[u8]>, arguments: &[Printed]) -> Result<()> {
        let lines: Option<Vec<_>> =
            self.active.lanes().map(|lane| self.line(&instruction.inputs, format, arguments, lane)).collect();
        let lines = lines
            .ok_or_else(|| Diagnostic::new(instruction.origin, "the format of printf does not fit its arguments"))?;
        self.printed.extend(lines.concat());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{F64, I32};

    fn show(format: &str, bits: u64, scalar: Scalar) -> String {
        let mut out = Vec::new();
        Conversion::take(&mut format.as_bytes()).unwrap().write(bits, scalar, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn conversions_are_those_of_c() {
        for (format, value, text) in [
            ("05d", -42, "-0042"),
            ("-5u", 7, "7    "),
            ("#X", 255, "0XFF"),
            ("+.3d", 5, "+005"),
            ("hhd", 200, "-56"),
            ("d", 0, "0"),
        ] {
            assert_eq!(show(format, u64::from(value as u32), I32), text);
        }
        let cases = [
            ("e", 1234.5, "1.234500e+03"),
            ("g", 1e-5, "1e-05"),
            ("g", 100.5, "100.5"),
            ("08.2f", -1.5, "-0001.50"),
            ("a", 3.0, "0x1.8p+1"),
            ("5F", f64::INFINITY, "  INF"),
        ];
        for (format, value, text) in cases {
            assert_eq!(show(format, f64::to_bits(value), F64), text);
        }
    }
}
