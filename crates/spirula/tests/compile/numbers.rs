//! Each op on integers and each function of floats, against Rust's own arithmetic.

use crate::{PLAIN, run};

const LANES: usize = 64;

/// Gives each op's results for the pairs of `x` and `y`. An op makes `%r` of `%x` and `%y`, and may name others `%t`.
fn tabulate(ty: &str, target: &str, ops: &[&str], [x, y]: [&[u64]; 2]) -> Vec<Vec<u64>> {
    let (bytes, table) = (ty[1..].parse::<usize>().unwrap() / 8, format!("memref<{}x{LANES}xT>", ops.len()));
    let mut text = format!(
        "gpu.module @kernels {{ gpu.func @k(%xs: memref<?xT>, %ys: memref<?xT>, %out: {table}) kernel
           attributes {{known_block_size = array<i32: {LANES}, 1, 1>}} {{
         %i = gpu.thread_id x\n%x = memref.load %xs[%i] : memref<?xT>\n%y = memref.load %ys[%i] : memref<?xT>\n"
    );
    for (row, op) in ops.iter().enumerate() {
        let op = op.replace("%r", &format!("%r{row}")).replace("%t", &format!("%t{row}"));
        text += &format!("{op}\n%at{row} = index.constant {row}\nmemref.store %r{row}, %out[%at{row}, %i] : {table}\n");
    }
    let packed = |values: &[u64]| {
        values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(bytes)).collect::<Vec<_>>()
    };
    let mut out = vec![0; ops.len() * LANES * bytes];
    run(&(text + "gpu.return } }").replace('T', ty), target, &mut [&mut packed(x), &mut packed(y), &mut out]);
    let unpacked = |lane: &[u8]| lane.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    out.chunks(LANES * bytes).map(|row| row.chunks(bytes).map(unpacked).collect()).collect()
}

/// Numbers that are spread evenly, and the same in every run.
fn scattered(index: usize) -> u64 {
    (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub fn integers(width: u32) {
    let ones = u64::MAX >> (64 - width);
    let unsigned = |value: i128| value & i128::from(ones);
    let floor = |x: i128, y: i128| if y < 0 { (-x).div_euclid(-y) } else { x.div_euclid(y) };
    type Compute<'a> = &'a dyn Fn(i128, i128) -> i128;
    let ops: &[(&str, Compute<'_>)] = &[
        ("%r = arith.addi %x, %y : T", &|x, y| x + y),
        ("%r = arith.muli %x, %y : T", &|x, y| x * y),
        ("%r = arith.divsi %x, %y : T", &|x, y| x / y),
        ("%r = arith.remsi %x, %y : T", &|x, y| x % y),
        ("%r = arith.divui %x, %y : T", &|x, y| unsigned(x) / unsigned(y)),
        ("%r = arith.floordivsi %x, %y : T", &floor),
        ("%r = arith.ceildivsi %x, %y : T", &|x, y| -floor(-x, y)),
        ("%r = arith.ceildivui %x, %y : T", &|x, y| -floor(-unsigned(x), unsigned(y))),
        ("%r = arith.maxsi %x, %y : T", &i128::max),
        ("%r = arith.minui %x, %y : T", &|x, y| unsigned(x).min(unsigned(y))),
        ("%t = arith.constant 3 : T\n%r = arith.shrsi %x, %t : T", &|x, _| x >> 3),
        ("%t, %r = arith.mulsi_extended %x, %y : T", &|x, y| (x * y) >> width),
        ("%ts, %t = arith.addui_extended %x, %y : T, i1\n%r = arith.extsi %t : i1 to T", &|x, y| {
            -((unsigned(x) + unsigned(y)) >> width)
        }),
        ("%t = arith.trunci %x : T to i5\n%r = arith.extsi %t : i5 to T", &|x, _| x << 123 >> 123),
        ("%r = math.absi %x : T", &|x, _| x.abs()),
        ("%r = math.ctpop %x : T", &|x, _| unsigned(x).count_ones().into()),
        ("%r = math.ctlz %x : T", &|x, _| (unsigned(x).leading_zeros() + width - 128).into()),
        ("%r = math.cttz %x : T", &|x, _| x.trailing_zeros().min(width).into()),
        ("%t = arith.constant 5 : T\n%r = math.ipowi %x, %t : T", &|x, _| x.wrapping_pow(5)),
    ];
    let x: Vec<_> = (0..LANES).map(|lane| (scattered(lane) >> (lane / 2)) & ones).collect();
    // The fourth bit is set and the third is not, so no divisor is 0 or -1.
    let y: Vec<_> = (0..LANES).map(|lane| ((scattered(lane + 99) as i64 >> lane) as u64 & ones | 8) & !4).collect();
    let signed = |bits: u64| i128::from(bits) << (128 - width) >> (128 - width);
    for target in ["vulkan1.2", PLAIN].into_iter().filter(|&target| target != PLAIN || width < 64) {
        let rows = tabulate(&format!("i{width}"), target, &ops.iter().map(|op| op.0).collect::<Vec<_>>(), [&x, &y]);
        for ((op, compute), row) in ops.iter().zip(rows) {
            let expected: Vec<_> =
                x.iter().zip(&y).map(|(&x, &y)| compute(signed(x), signed(y)) as u64 & ones).collect();
            assert_eq!(row, expected, "{op} for {target}");
        }
    }
}

/// By Simpson's rule, since Rust has no `erf`.
fn erf(x: f64) -> f64 {
    const STEPS: u32 = 4000;
    let step = x.clamp(-7.0, 7.0) / f64::from(STEPS);
    let weight = |at: u32| if at.is_multiple_of(STEPS) { 1.0 } else { f64::from(2 + 2 * (at % 2)) };
    let sum: f64 = (0..=STEPS).map(|at| weight(at) * (-(step * f64::from(at)).powi(2)).exp()).sum();
    sum * step / 3.0 * std::f64::consts::FRAC_2_SQRT_PI
}

pub fn functions(width: u32) {
    type Unary = fn(f64) -> f64;
    #[rustfmt::skip]
    let unary: [(&str, Unary); 24] = [
        ("acos", f64::acos), ("acosh", f64::acosh), ("asin", f64::asin), ("asinh", f64::asinh), ("atan", f64::atan),
        ("atanh", f64::atanh), ("cbrt", f64::cbrt), ("cos", f64::cos), ("cosh", f64::cosh), ("erf", erf),
        ("erfc", |x| 1.0 - erf(x)), ("exp", f64::exp), ("exp2", f64::exp2), ("expm1", f64::exp_m1), ("log", f64::ln),
        ("log10", f64::log10), ("log1p", f64::ln_1p), ("log2", f64::log2), ("round", f64::round), ("sin", f64::sin),
        ("sinh", f64::sinh), ("tan", f64::tan), ("tanh", f64::tanh), ("trunc", f64::trunc),
    ];
    let binary = [("atan2", f64::atan2 as fn(f64, f64) -> f64), ("copysign", f64::copysign), ("powf", f64::powf)];
    let texts = unary.iter().map(|(name, _)| format!("%r = math.{name} %x : T"));
    let texts: Vec<_> = texts.chain(binary.iter().map(|(name, _)| format!("%r = math.{name} %x, %y : T"))).collect();

    let write = |value: f64| if width == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    let read = |bits: u64| if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    let edges = [0.0, -0.0, 1.0, -1.0, 2.5, -2.5, 1e-4, 30.0, -30.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let spread =
        (1..).map(|lane| scattered(lane) as i64 as f64 / 2f64.powi(63) * if lane % 2 == 0 { 1.0 } else { 6.0 });
    let x: Vec<_> = edges.into_iter().chain(spread).take(LANES).map(write).collect();
    let y: Vec<_> = [3.0, -1.0, 0.0, 2.0, 1.7].into_iter().cycle().take(LANES).map(write).collect();
    let rows =
        tabulate(&format!("f{width}"), "vulkan1.2", &texts.iter().map(String::as_str).collect::<Vec<_>>(), [&x, &y]);
    let tolerance = if width == 32 { 4e-6 } else { 1e-13 };
    for (index, (op, row)) in texts.iter().zip(rows).enumerate() {
        for ((&x, &y), actual) in x.iter().zip(&y).zip(row) {
            let (x, y, actual) = (read(x), read(y), read(actual));
            let expected = unary.get(index).map_or_else(|| binary[index - unary.len()].1(x, y), |op| op.1(x));
            let is_near = expected.is_finite() && (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
            assert!(
                is_near || actual == expected || actual.is_nan() && expected.is_nan(),
                "{op} of {x}, {y}: {actual}, not {expected}"
            );
        }
    }
}
