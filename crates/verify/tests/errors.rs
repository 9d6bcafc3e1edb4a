//! Each part of `errors.mlir` has its errors on the lines that say `// error: …`, and no others. Each part is a test,
//! named after its first line.

use libtest_mimic::{Arguments, Trial};
use spirula_verify::{Options, verify};

fn errors_in(text: &str, all_errors: bool) -> Vec<(usize, String)> {
    let module =
        spirula_text::parse(text.as_bytes(), &Default::default()).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    let errors =
        verify(&module, &Options { all_errors, describe: Some(&spirula_text::type_to_string), ..Options::default() });
    errors
        .into_iter()
        .map(|error| (text[..error.origin.offset().unwrap()].matches('\n').count(), error.message))
        .collect()
}

fn check(part: &str) {
    let announced = part.lines().enumerate().filter_map(|(line, text)| Some((line, text.split_once("// error: ")?.1)));
    let (announced, mut found): (Vec<_>, _) = (announced.collect(), errors_in(part, true));
    assert_eq!(errors_in(part, false).first(), found.first());
    found.sort();
    let matches = found.len() == announced.len()
        && found.iter().zip(announced).all(|(found, (line, text))| found.0 == line && found.1.contains(text));
    assert!(matches, "{found:#?} in:\n{part}");
}

fn main() {
    let (mut trials, mut line) = (Vec::new(), 1);
    for part in include_str!("errors.mlir").split("// -----\n") {
        trials.push(Trial::test(format!("errors.mlir:{line}"), move || {
            check(part);
            Ok(())
        }));
        line += part.lines().count() + 1;
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
