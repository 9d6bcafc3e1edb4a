//! Graphs: the tuned products against plain loops, and model files that have been damaged.

use crate::every_step::use_as_model;
use crate::random::Random;
use spirula::graph::Tensor;
use spirula::{Input, Module};

/// A constant of random integers, as an op and as numbers. Every fourth is at an end of its range.
fn constant(name: &str, shape: &[usize], bits: u32, random: &mut Random) -> (String, Vec<i64>, String) {
    let extreme = random.chance(25).then(|| random.pick(&[0, (1 << bits) - 1]));
    let element = |_| extreme.unwrap_or_else(|| random.below(1 << bits)) as i64 - (1 << (bits - 1));
    let values: Vec<i64> = (0..shape.iter().product()).map(element).collect();
    let bytes = values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(bits as usize / 8));
    let hex: String = bytes.map(|byte| format!("{byte:02X}")).collect();
    let ty = format!("tensor<{}i{bits}>", shape.iter().map(|size| format!("{size}x")).collect::<String>());
    (format!("%{name} = tosa.const values(dense<\"0x{hex}\"> : {ty}) : () -> {ty}\n"), values, ty)
}

fn integers(tensor: &Tensor) -> Vec<i64> {
    let signed = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .skip(1)
            .fold(i64::from(bytes[bytes.len() - 1] as i8), |all, &byte| all << 8 | i64::from(byte))
    };
    tensor.bytes().chunks(tensor.ty().element.bytes()).map(signed).collect()
}

/// A convolution whose sizes cross those of the tiles, the panels and the stretches, and what plain loops give for it.
fn convolution(random: &mut Random) -> (String, Vec<i64>) {
    let (is_depthwise, bits, kernel, stride) =
        (random.chance(30), random.pick(&[8, 8, 16]), 1 + random.below(3), 1 + random.below(2));
    let (places, pad, channels) =
        (1 + random.below(5), random.below(kernel.div_ceil(2)), random.pick(&[1, 3, 16, 37, 301]));
    let (size, columns) =
        ((places - 1) * stride + kernel - 2 * pad, if is_depthwise { channels } else { 1 + random.below(35) });
    let shape = if is_depthwise { [kernel, kernel, channels, 1] } else { [columns, kernel, kernel, channels] };
    let (x, w) = (constant("x", &[1, size, size, channels], bits, random), constant("w", &shape, 8, random));
    let (x_zero, w_zero) = (if bits == 8 { random.pick(&[-128, 5, 127]) } else { 0 }, random.pick(&[-128, 0, 127]));
    let (sum, op) = (if bits == 8 { "i32" } else { "i48" }, if is_depthwise { "depthwise_conv2d" } else { "conv2d" });
    let result = format!("tensor<1x{places}x{places}x{columns}x{sum}>");
    let text = format!(
        "func.func @main() -> {result} {{ {}{}
        %b = tosa.const values(dense<7> : tensor<1x{sum}>) : () -> tensor<1x{sum}>
        %xz = tosa.const values(dense<{x_zero}> : tensor<1xi{bits}>) : () -> tensor<1xi{bits}>
        %wz = tosa.const values(dense<{w_zero}> : tensor<1xi8>) : () -> tensor<1xi8>
        %0 = tosa.{op} %x, %w, %b, %xz, %wz pad([{pad}, {pad}, {pad}, {pad}]) stride([{stride}, {stride}]) dilation([1, 1])
            acc_type({sum}) : ({}, {}, tensor<1x{sum}>, tensor<1xi{bits}>, tensor<1xi8>) -> {result}
        return %0 : {result} }}",
        x.0, w.0, x.2, w.2
    );
    let element = |index: usize| {
        let (column, mut total) = (index % columns, 7);
        for tap in 0..kernel * kernel {
            let from = [(index / columns / places, tap / kernel), (index / columns % places, tap % kernel)];
            let [Some(row), Some(place)] =
                from.map(|(at, tap)| (at * stride + tap).checked_sub(pad).filter(|&at| at < size))
            else {
                continue;
            };
            for channel in if is_depthwise { column..column + 1 } else { 0..channels } {
                let filter = if is_depthwise { 0 } else { column * kernel * kernel };
                total += (x.1[(row * size + place) * channels + channel] - x_zero)
                    * (w.1[(filter + tap) * channels + channel] - w_zero);
            }
        }
        total
    };
    (text, (0..places * places * columns).map(element).collect())
}

fn read(bytes: Vec<u8>) -> Result<Module, spirula::Error> {
    Module::read(&Input::new("model", bytes), &Default::default())
}

#[test]
fn integer_convolutions_are_exact_from_text_and_from_a_vgf() {
    for seed in 0..60 {
        let (text, expected) = convolution(&mut Random(seed));
        let module = read(text.into()).unwrap();
        let saved = read(module.compile_to_vgf(&Default::default()).unwrap()).unwrap();
        for module in [module, saved] {
            assert_eq!(integers(&module.graph(None).unwrap().run(&[]).unwrap()[0]), expected, "seed {seed}");
        }
    }
}

#[test]
fn a_damaged_model_file_is_refused_or_used_without_a_panic() {
    let tosa = include_bytes!("../../../../examples/edges.tosa").to_vec();
    let vgf = read(tosa.clone()).unwrap().compile_to_vgf(&Default::default()).unwrap();
    for (file, mut random) in [(tosa, Random(1)), (vgf, Random(2))] {
        assert!(use_as_model(&file));
        assert!((8..file.len() - 8).step_by(7).all(|length| !use_as_model(&file[..length])));
        let survives = |_: &u32| {
            let mut damaged = file.clone();
            for _ in 0..1 + random.below(3) {
                let (place, any) = (random.below(file.len()), random.word() as u8);
                damaged[place] = random.pick(&[0, 1, 0xFF, file[place].wrapping_add(1), any]);
            }
            use_as_model(&damaged)
        };
        assert!((1..1500).contains(&(0..1500).filter(survives).count()));
    }
}

/// Shifts of 32 and more have a loop of their own, and every other shift goes through 64 bits.
#[test]
fn a_rescale_rounds_as_wide_arithmetic_does() {
    for (shift, multiplier, mode) in (2..=62).flat_map(|shift| {
        [
            (shift, i32::MAX, "DOUBLE"),
            (shift, 1 << 30, "DOUBLE"),
            (shift, 1 << 30, "SINGLE"),
            (shift, 1234567891, "SINGLE"),
        ]
    }) {
        let mut random = Random(shift);
        let mut values = vec![i32::MIN, i32::MAX, 0, 1, -1, 2, -2, 3, -3];
        values.extend((0..55).map(|_| random.word() as i32 >> random.below(32)));
        let text = format!(
            "!one = tensor<1xi32>
            func.func @main(%x: tensor<64xi32>) -> tensor<64xi32> {{
              %m = tosa.const values(dense<{multiplier}> : !one) : () -> !one
              %s = tosa.const values(dense<{shift}> : tensor<1xi8>) : () -> tensor<1xi8>
              %z = tosa.const values(dense<0> : !one) : () -> !one
              %0 = tosa.rescale %x, %m, %s, %z, %z scale32(true) rounding_mode<{mode}_ROUND> per_channel(false)
                  input_unsigned(false) output_unsigned(false) : (tensor<64xi32>, !one, tensor<1xi8>, !one, !one) -> tensor<64xi32>
              return %0 : tensor<64xi32>
            }}"
        );
        let exact = |&value: &i32| {
            let nudge = i128::from(mode == "DOUBLE" && shift > 31) << 30;
            let sum = i128::from(value) * i128::from(multiplier)
                + (1 << (shift - 1))
                + if value < 0 { -nudge } else { nudge };
            (sum >> shift).clamp(i32::MIN.into(), i32::MAX.into()) as i64
        };
        let module = read(text.into()).unwrap();
        let graph = module.graph(None).unwrap();
        let input =
            Tensor::new(graph.inputs().remove(0), values.iter().flat_map(|value| value.to_le_bytes()).collect());
        let found = integers(&graph.run(&[input.unwrap()]).unwrap()[0]);
        assert_eq!(found, values.iter().map(exact).collect::<Vec<_>>(), "{multiplier} >> {shift}, {mode}");
    }
}
