//! Each part of a file has its errors on the lines that say `; error: …`, and no others. A part without any also
//! goes to text and back. Each part is a test, named after its file and its first line.

mod assembler;

use assembler::assemble;
use libtest_mimic::{Arguments, Trial};
use spirula_text::{Locations, PrintOptions};
use spirula_validate::{Options, Target, validate};

/// The text of a binary, and the binary of that text.
fn round_trip(words: &[u32]) -> (String, Vec<u32>) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let module = spirula_decode::decode(&bytes, &Default::default()).unwrap();
    let options = PrintOptions { lossless: true, locations: Locations::Explicit, ..Default::default() };
    let text = spirula_text::print_to_string(&module, &options);
    let module = spirula_text::parse(text.as_bytes(), &Default::default()).unwrap();
    assert_eq!(spirula_verify::verify(&module, &Default::default()), [], "{text}");
    (text, spirula_encode::encode(&module.context, &module.top, module.root(), &Default::default()).unwrap())
}

/// `; target NAME FLAG…` says what a part is held to.
fn options_of(part: &str) -> Options {
    let mut words = part.lines().find_map(|line| line.strip_prefix("; target ")).unwrap_or("spv1.6").split(' ');
    let mut options = Options { target: words.next().and_then(Target::named).unwrap(), ..Options::default() };
    let relaxed = &mut options.relaxations;
    for flag in words {
        *match flag {
            "relax" => &mut relaxed.relax_block_layout,
            "standard" => &mut relaxed.uniform_buffer_standard_layout,
            "scalar" => &mut relaxed.scalar_block_layout,
            "skip" => &mut relaxed.skip_block_layout,
            _ => panic!("{flag} is no flag"),
        } = true;
    }
    options
}

/// `; text: …` is something that the part's text must have, before and after the round trip.
fn check(part: &str) {
    let notes = |mark| part.lines().enumerate().filter_map(move |(line, text)| Some((line, text.split_once(mark)?.1)));
    let (words, lines) = assemble(part);
    let options = options_of(part);
    let found = validate(&words, options).into_iter().map(|fault| {
        let source = fault.source.map(|it| format!(" at {}:{}", it.file, it.line)).unwrap_or_default();
        (lines[fault.error.word_offset], fault.error.message + &source)
    });
    let found: Vec<_> = found.collect();
    let matches = found.len() == notes("; error: ").count()
        && found.iter().zip(notes("; error: ")).all(|(found, (line, text))| found.0 == line && found.1.contains(text));
    assert!(matches, "{found:#?} in:\n{part}");
    if found.is_empty() {
        let (text, written) = round_trip(&words);
        assert_eq!(validate(&written, options), [], "{text}");
        let (second_text, second) = round_trip(&written);
        assert!(
            second == written || part.contains("; ids settle late"),
            "a second round trip changes:\n{text}\n{second_text}"
        );
        for wanted in notes("; text: ").map(|note| note.1.replace("\\n", "\n")) {
            assert!(text.contains(&wanted) && second_text.contains(&wanted), "no {wanted} in:\n{text}\n{second_text}");
        }
    }
}

/// A module that is at a limit goes to text and back, and one that is past it gets one error.
fn universal_limits() {
    fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
        (0..count).map(|n| line(n) + "\n").collect()
    }
    const END: &str = "OpReturn | OpFunctionEnd";
    type Generator = fn(usize) -> String;
    let modules: [(usize, &str, Generator); 7] = [
        (16_383, "members", |n| format!("%s = OpTypeStruct{}", " %int".repeat(n))),
        (255, "parameters", |n| format!("%f = OpTypeFunction %void{}", " %int".repeat(n))),
        (255, "levels of structs", |n| {
            format!("%s0 = OpTypeStruct\n{}", lines(n - 1, |n| format!("%s{} = OpTypeStruct %s{n}", n + 1)))
        }),
        (255, "indices", |n| {
            let types = lines(n, |n| format!("%a{} = OpTypeArray %a{n} %1", n + 1));
            let extract = format!("%e = OpCompositeExtract %a0 %u{}", " 0".repeat(n));
            format!("%a0 = OpTypeInt 32 1\n{types}%u = OpUndef %a{n} | MAIN | {extract} | {END}")
        }),
        (65_535, "global variables", |n| {
            format!("%p = OpTypePointer Private %int\n{}", lines(n, |n| format!("%v{n} = OpVariable %p Private")))
        }),
        (16_383, "cases", |n| {
            let cases = lines(n, |n| format!("{n} %end")).replace('\n', " ");
            format!("MAIN | OpSelectionMerge %end 0 | OpSwitch %1 %end {cases}\n%end = OpLabel | {END}")
        }),
        (1023, "levels of control flow", |n| {
            let open =
                |n| format!("OpSelectionMerge %m{n} 0 | OpBranchConditional %true %t{n} %m{n} | %t{n} = OpLabel");
            let close = |level| format!("OpBranch %m{0} | %m{0} = OpLabel", n - 1 - level);
            format!("MAIN\n{}{}{END}", lines(n, open), lines(n, close))
        }),
    ];
    for (limit, what, module) in modules {
        let module = |count| format!("SHADER | MODEL | TYPES\n{}", module(count));
        check(&module(limit));
        let errors = validate(&assemble(&module(limit + 1)).0, Default::default());
        let messages: Vec<_> = errors.into_iter().map(|fault| fault.error.message).collect();
        assert_eq!(messages, [format!("it exceeds SPIR-V's universal limit of {limit} {what}")]);
    }
}

fn the_header() {
    assert_eq!(validate(&assemble("").0, Default::default())[0].error.message, "the module has no OpMemoryModel");
    let (mut words, _) = assemble("SHADER | MODEL");
    words[1] |= 1;
    assert_eq!(validate(&words, Default::default())[0].error.message, "0x00010301 is not a version");
}

fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn main() {
    let mut trials = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap() {
        let entry = entry.unwrap();
        let (name, mut line) = (entry.file_name().into_string().unwrap(), 1);
        if name.ends_with(".spvasm") {
            for part in std::fs::read_to_string(entry.path()).unwrap().split("; -----\n").map(str::to_owned) {
                let name = format!("{name}:{line}");
                line += part.lines().count() + 1;
                trials.push(trial(name, move || check(&part)));
            }
        }
    }
    assert!(!trials.is_empty(), "there are no inputs");
    trials.extend([trial("universal_limits", universal_limits), trial("the_header", the_header)]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
