//! Kernels from the library's builder: what they compute, and how mistakes in building them are reported.

use spirula::builder::Kernel;

/// Runs one workgroup with a buffer of zeros at 0.0 and the push constants 7 and 0.5, and gives the buffer.
fn run(kernel: Kernel, length: usize) -> Vec<i32> {
    let file = tempfile::Builder::new().suffix(".spv").tempfile().unwrap();
    std::fs::write(&file, kernel.finish().unwrap().to_binary(&Default::default()).unwrap()).unwrap();
    let flags = format!("--push push --buffer 0.0=zeros:{} --out 0.0=out", length * 4);
    let push = crate::bytes(&[7, 0.5_f32.to_bits()]);
    let out = crate::run(file.path().to_str().unwrap(), &flags, &[("push", &push)], "out").unwrap();
    out.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect()
}

pub fn operators_follow_their_types() {
    let kernel = Kernel::new("main", [1, 1, 1]);
    let out = kernel.buffer::<i32>("out", 0, 0);
    let (seven, half) = (kernel.push_constant::<i32>("seven"), kernel.push_constant::<f32>("half"));
    let (minus, huge) = (-seven, (-seven).cast::<u32>());
    let cases = [
        (minus / 2, -3),
        ((huge / 2).cast(), i32::MAX - 3),
        (minus >> 1, -4),
        ((huge >> 28).cast(), 15),
        (((seven << 2) ^ 5 | 64) & !seven, 88),
        (seven % 4 - seven * 2, -11),
        (minus.min(3), -7),
        (huge.min(3).cast(), 3),
        ((minus.lt(0) & huge.gt(9) & half.le(0.5) & !half.ne(0.5)).select(1, 2), 1),
        ((seven.eq(7) ^ seven.ge(7) | half.lt(0.0)).select(1, 2), 2),
        ((minus.cast::<f32>() * 7.0).abs().sqrt().max(half).cast(), 7),
        ((-(half * 6.0).exp().ln() - 0.25).cast(), -3),
        (kernel.spec_constant("bias", 3, -2) + out.length().cast(), 11),
    ];
    cases.iter().zip(0..).for_each(|(&(value, _), index)| out.at(index).store(value));
    let expected = cases.map(|(_, expected)| expected);
    assert_eq!(run(kernel, expected.len()), expected);
}

pub fn a_workgroup_shares_memory_and_loops() {
    let kernel = Kernel::new("main", [4, 1, 1]);
    let (out, squares) = (kernel.buffer::<u32>("out", 0, 0), kernel.shared::<u32>("squares", 4));
    let index = kernel.local_id()[0] + kernel.workgroup_id()[0];
    squares.at(index).store(index * kernel.global_id()[0]);
    kernel.barrier();
    let sum = kernel.variable(0);
    kernel.for_range(kernel.local_id()[0], squares.length(), |other| {
        let add = |value| sum.store(sum.load() + value);
        kernel.if_else(other.eq(index), || add(kernel.constant(100)), || add(squares.at(other).load()));
    });
    out.at(index).store(sum.load());
    assert_eq!(run(kernel, 4), [114, 113, 109, 100]);
}

pub fn mistakes_are_errors() {
    let mistake = |size: u32, build: fn(&Kernel)| {
        let kernel = Kernel::new("main", [size, 1, 1]);
        build(&kernel);
        kernel.finish().unwrap_err().to_string()
    };
    let escape = |kernel: &Kernel| {
        let mut inner = None;
        kernel.if_then(kernel.constant(true), || inner = Some(kernel.global_id()[0]));
        kernel.variable(inner.unwrap());
    };
    for (error, words) in [
        (mistake(0, |_| {}), "at least 1"),
        (mistake(1, |kernel| _ = kernel.shared::<f32>("empty", 0)), "at least one element"),
        (mistake(1, |kernel| _ = kernel.buffer::<f32>("main", 0, 0)), "main"),
        (mistake(1, |kernel| _ = kernel.variable(Kernel::new("other", [1; 3]).global_id()[2])), "another kernel"),
        (mistake(1, |kernel| _ = kernel.buffer::<f32>("a\0b", 0, 0)), "name"),
        (mistake(1, escape), "operand"),
    ] {
        assert!(error.contains(words), "{error}");
    }
}
