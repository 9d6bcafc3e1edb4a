//! `spirula run` on kernels whose results are worked out here. Each `.spv` is its `.comp` after
//! `glslang -V --target-env vulkan1.1`; `resources` needs 1.2, and `values` has `-g`.

mod builder;
mod faults;
mod orders;
mod resources;
mod text;

use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::Command;

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs a kernel in a folder with these files. Gives the file `result` if it succeeds, and else what it said.
fn run(kernel: &str, flags: &str, files: &[(&str, &[u8])], result: &str) -> Result<Vec<u8>, String> {
    let kernel = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kernels").join(kernel).with_extension("spv");
    run_file(&kernel, &flags.split(' ').collect::<Vec<_>>(), files, result)
}

fn run_file(kernel: &Path, flags: &[&str], files: &[(&str, &[u8])], result: &str) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let done = Command::new(env!("CARGO_BIN_EXE_spirula"))
        .arg("run")
        .arg(kernel)
        .args(flags)
        .current_dir(&folder)
        .output()
        .unwrap();
    match done.status.code() {
        Some(0) => Ok(std::fs::read(folder.path().join(result)).unwrap()),
        Some(1) => Err(String::from_utf8(done.stderr).unwrap()),
        other => panic!("exit {other:?}"),
    }
}

fn check(kernel: &str, flags: &str, input: &[u32], expected: &[u32]) {
    let flags = format!("{flags} --buffer 0.0=in --out 0.0=out");
    assert_eq!(run(kernel, &flags, &[("in", &bytes(input))], "out"), Ok(bytes(expected)));
}

fn divergence() {
    let steps = |n: u32| {
        std::iter::successors(Some(n), |&n| (n > 1).then_some(if n % 2 == 0 { n / 2 } else { 3 * n + 1 })).count()
            as u32
            - 1
    };
    let input: Vec<u32> = (0..60).map(|i| i * 37 % 101).collect();
    let term = |i: u32, k: u32| ((i + k) % 4 + 1) * steps(input[i as usize] + k) + if k == 2 { 100 } else { 0 };
    let expected: Vec<u32> = (0..60).map(|i| (0..i % 7).filter(|&k| k != 1).map(|k| term(i, k)).sum()).collect();
    check("divergence", "--groups 3", &input, &expected);
}

fn barriers() {
    let values: Vec<u32> = (1..=120).collect();
    let sums = values.chunks(40).flat_map(|group| (1..=40).map(|end| 3 * group[..end].iter().sum::<u32>()));
    let expected: Vec<u32> = [3 * values.iter().sum::<u32>()].into_iter().chain(sums).collect();
    check("barriers", "--groups 3 --spec 0=40 --spec SCALE=3", &[&[0], &values[..]].concat(), &expected);
}

fn subgroups() {
    let lane = |i: u32| [(0..i).filter(|lane| lane % 3 != 0).sum(), 1, 0b1011_0110, (15 - i) * (15 - i)];
    let expected: Vec<u32> = (0..16).flat_map(|i| if i % 3 == 0 { [0; 4] } else { lane(i) }).collect();
    check("subgroups", "--entry main", &[0; 64], &expected);
}

fn layout() {
    let rows =
        |rows: &[[f32; 2]]| rows.iter().flat_map(|&[x, y]| [x, y, 0.0, 0.0].map(f32::to_bits)).collect::<Vec<u32>>();
    let matrix = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]];
    let results = matrix.map(|[x, y]| [x + 10.0 * y + 4.0 * y, 0.0]);
    check(
        "layout",
        "--repeat 2",
        &rows(&[&matrix[..], &[[0.0; 2]; 4]].concat()),
        &rows(&[&matrix[..], &results, &[[0.0; 2]]].concat()),
    );
}

fn wild_accesses_are_harmless() {
    check("wild", "--groups 1", &[0; 20], &[7; 20]);
}

fn a_closed_pipe_hides_no_difference_and_loses_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_spirula"));
    command.arg("run").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kernels/wild.spv"));
    command.args("--buffer 0.0=zeros:16 --out 0.0=- --out 0.0=out --expect 0.0=zeros:16".split(' '));
    assert_eq!(command.current_dir(&folder).stdout(writer).output().unwrap().status.code(), Some(1));
    assert_eq!(std::fs::read(folder.path().join("out")).unwrap(), bytes(&[7; 4]));
}

fn numpy_arrays_keep_their_shape() {
    let header = |order: char| format!("{{'descr': '{order}i4', 'fortran_order': False, 'shape': (2, 2, ), }}");
    let file = |order: char, data: &[u8]| {
        [b"\x93NUMPY\x01\x00\x76\x00", format!("{:117}\n", header(order)).as_bytes(), data].concat()
    };
    let files = [("in.npy", &*file('>', &[0; 16])), ("other", &*bytes(&[7, 7, 9, 7]))];
    assert_eq!(run("wild", "--buffer 0.0=in.npy --out 0.0=out.npy", &files, "out.npy"), Ok(file('<', &bytes(&[7; 4]))));
    let said = run("wild", "--buffer 0.0=in.npy --expect 0.0=other", &files, "other").unwrap_err();
    assert!(said.contains("1 of 4 elements differ\n  element 2 is 7, expected 9"), "{said}");
    assert!(run("wild", "--buffer 0.0=in.npy --expect 0.0=other --tolerance 0.25", &files, "other").is_ok());
}

fn refusals_name_their_cause() {
    for (flags, cause) in [
        ("--groups 1", "binding 0.0"),
        ("--entry other", "no entry point 'other'; the module has 'main'"),
        ("--spec WIDTH=1", "no specialization constant 'WIDTH'"),
        ("--out 1.2=out", "binding 1.2"),
    ] {
        let said = run("barriers", flags, &[], "out").unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
}

fn tensors() {
    let array = |shape: &str, values: &[u32]| {
        let header = format!("{:117}\n", format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({shape}), }}"));
        [b"\x93NUMPY\x01\0\x76\0", header.as_bytes(), &bytes(values)].concat()
    };
    let (first, second) = (array("2, 3", &[9, 9, 9, 1, 2, 3]), array("1, 5", &[1, 2, 3, 4, 5]));
    let sums = |shape, count, more: &str| {
        let flags =
            format!("--groups 2 --buffer 0.0[0]=a.npy --buffer 0.0[1]=b.npy --buffer 0.1=c.npy --out 0.1=out{more}");
        run(
            "tensors",
            &flags,
            &[("a.npy", &first), ("b.npy", &second), ("c.npy", &array(shape, &vec![0; count]))],
            "out",
        )
    };
    assert_eq!(sums("2, 4", 8, " --check"), Ok(bytes(&[6, 105, 203, 300, 6, 9, 12, 109])));
    // A write past a row does not reach the next.
    assert_eq!(sums("3, 2", 6, ""), Ok(bytes(&[6, 105, 6, 9, 0, 0])));
    assert!(sums("3, 2", 6, " --check").unwrap_err().contains("out-of-bounds"));
    assert!(sums("8,", 8, "").unwrap_err().contains("has the shape [8], and [?, ?] is expected"));
}

fn main() {
    macro_rules! trial {
        ($test:path) => {
            Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })
        };
    }
    let trials = vec![
        trial!(divergence),
        trial!(barriers),
        trial!(subgroups),
        trial!(layout),
        trial!(tensors),
        trial!(builder::operators_follow_their_types),
        trial!(builder::a_workgroup_shares_memory_and_loops),
        trial!(wild_accesses_are_harmless),
        trial!(a_closed_pipe_hides_no_difference_and_loses_no_output),
        trial!(numpy_arrays_keep_their_shape),
        trial!(text::names_stay_text),
        trial!(faults::each_missing_barrier_and_guard_is_found),
        trial!(orders::a_race_is_found_just_if_two_accesses_are_not_ordered),
        trial!(orders::a_race_is_found_across_many_reads),
        trial!(orders::each_side_of_a_hand_over_must_be_in_the_scope_of_the_other),
        trial!(orders::a_hand_over_goes_on_through_a_wider_one),
        trial!(orders::only_coherent_memory_goes_to_another_workgroup),
        trial!(orders::a_finding_names_invocations_of_different_workgroups),
        trial!(resources::images_addresses_members_and_printing),
        trial!(resources::data_that_does_not_fit_is_refused),
        trial!(resources::only_bad_values_that_are_used_are_findings),
        trial!(resources::a_timeout_stops_an_endless_dispatch),
        trial!(resources::a_dispatch_owes_nothing_to_the_last),
        trial!(resources::one_request_to_stop_ends_every_thread),
        trial!(text::what_is_not_implemented_is_refused_by_name),
        trial!(refusals_name_their_cause),
        trial!(builder::mistakes_are_errors),
        trial!(text::calls_that_double_stop_at_a_limit),
        trial!(text::large_copies_stop_at_a_limit),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
