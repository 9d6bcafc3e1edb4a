//! Runs passes on text.

use spirula_ir::Module;
use spirula_passes::{Event, Message, PASSES, Pipeline};

pub fn parse(text: &str) -> Module {
    let options = spirula_text::ParseOptions { implicit_module: false, ..Default::default() };
    let module = spirula_text::parse(text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    assert_eq!(spirula_verify::verify(&module, &Default::default()), [], "in:\n{text}");
    module
}

pub fn print(module: &Module) -> String {
    spirula_text::print_to_string(module, &Default::default()).trim_end().to_owned() + "\n"
}

/// What the passes say, and their first error if there is one.
pub fn run(passes: &str, module: &mut Module) -> (String, Option<String>) {
    let (mut pipeline, mut said) = (Pipeline::default(), String::new());
    pipeline.add_list(PASSES, passes).unwrap();
    let outcome = pipeline.run(module, Some(&Default::default()), &mut |event| {
        if let Event::Message(Message::Output(text) | Message::Remark(text)) = event {
            said += &format!("// {text}\n");
        }
    });
    (said, outcome.err().map(|errors| format!("// error: {}\n", errors[0])))
}

pub fn optimize(passes: &str, text: &str) -> String {
    let mut module = parse(text);
    let (said, error) = run(passes, &mut module);
    said + &error.unwrap_or_else(|| print(&module))
}
