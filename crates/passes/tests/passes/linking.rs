//! The linker.

use crate::{parse, print};
use spirula_passes::{LinkOptions, link};

fn linkage(name: &str, kind: &str) -> String {
    format!("linkage_attributes = #spirv.linkage_attributes<linkage_name = \"{name}\", linkage_type = <{kind}>>")
}

fn program() -> String {
    format!(
        r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {{
          spirv.GlobalVariable @state : !spirv.ptr<f32, Private>
          spirv.func @shade(!spirv.struct<Light, (f32)>) "None" attributes {{{}}}
          spirv.func @main() "None" {{
            %light = spirv.Undef : !spirv.struct<Light, (f32)>
            spirv.FunctionCall @shade(%light) : (!spirv.struct<Light, (f32)>) -> ()
            spirv.Return
          }}
          spirv.EntryPoint "Vertex" @main
        }}"#,
        linkage("shade", "Import")
    )
}

fn library(parameter: &str) -> String {
    format!(
        r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, Float64], []> {{
          spirv.GlobalVariable @state : !spirv.ptr<f32, Private>
          spirv.GlobalVariable @colour {{location = 0 : i32}} : !spirv.ptr<f32, Output>
          spirv.func @main(%light: {parameter}) "None" attributes {{{}}} {{
            %out = spirv.mlir.addressof @colour : !spirv.ptr<f32, Output>
            spirv.Return
          }}
        }}"#,
        linkage("shade", "Export")
    )
}

fn linked(texts: &[String], library: bool) -> Result<String, Vec<String>> {
    let inputs = ["a", "b", "c"].into_iter().zip(texts).map(|(label, text)| (label, parse(text))).collect();
    let module = link(inputs, LinkOptions { library })?;
    assert_eq!(spirula_verify::verify(&module, &Default::default()), []);
    spirula_encode::encode(&module.context, &module.top, module.root(), &Default::default()).unwrap();
    Ok(print(&module))
}

#[test]
fn an_import_is_bound_to_its_export() {
    let text = linked(&[program(), library("!spirv.struct<Lamp, (f32)>")], false).unwrap();
    for line in [
        "requires #spirv.vce<v1.3, [Shader, Float64], []>",
        "spirv.FunctionCall @main_2(%0) : (!spirv.struct<Lamp, (f32)>) -> ()",
        "spirv.EntryPoint \"Vertex\" @main, @colour",
        "spirv.GlobalVariable @state_1 {debug.name = \"state\"}",
        "spirv.GlobalVariable @state :",
    ] {
        assert!(text.contains(line), "no '{line}' in:\n{text}");
    }
    assert!(!text.contains("linkage"), "{text}");
}

#[test]
fn a_renamed_entry_point_keeps_its_name() {
    let text = linked(&[library("!spirv.struct<(f32)>"), program()], false).unwrap();
    assert!(text.contains("@main_2") && text.contains("{name = \"main\"}"), "{text}");
}

#[test]
fn a_library_keeps_its_linkage() {
    assert!(linked(&[program()], true).unwrap().contains("<Import>"));
    assert!(linked(&[program(), library("!spirv.struct<(f32)>")], true).unwrap().contains("<Export>"));
}

#[test]
fn debug_instructions_stay_before_all_functions() {
    let described = |text: String| {
        text.replacen(
            "spirv.GlobalVariable",
            "\"spirv.ShaderDebug.DebugSource\"() <{file = \"f\", sym_name = \"f\"}> : () -> ()\nspirv.GlobalVariable",
            1,
        )
    };
    let text = linked(&[described(program()), described(library("!spirv.struct<(f32)>"))], false).unwrap();
    assert!(text.matches("DebugSource").count() == 2 && text.rfind("DebugSource") < text.find("spirv.func"), "{text}");
}

#[test]
fn a_program_declares_nothing_for_linkage() {
    let once = library("!spirv.struct<(f32)>").replace("Export", "LinkOnceODR").replace("[]", "[SPV_KHR_linkonce_odr]");
    assert!(linked(&[program(), once.clone(), once], false).unwrap().contains("[Shader, Float64], []>"));
}

#[test]
fn private_types_lose_their_layout_in_a_later_version() {
    let table = "!spirv.struct<(!spirv.array<2 x f32, stride=4> [0])>";
    let old = program().replace("ptr<f32, Private>", &format!("ptr<{table}, Private>"));
    let new = library("!spirv.struct<(f32)>").replace("v1.3", "v1.5");
    assert!(linked(&[old.clone(), new.clone()], false).unwrap().contains("struct<(!spirv.array<2 x f32>)>, Private>"));
    let buffer = format!("spirv.GlobalVariable @data : !spirv.ptr<{table}, StorageBuffer> spirv.EntryPoint");
    let errors = linked(&[old.replace("spirv.EntryPoint", &buffer), new], false).unwrap_err();
    assert!(errors[0].starts_with("a has a private variable of a buffer's type"), "{errors:?}");
}

#[test]
fn errors_name_the_symbol_and_the_inputs() {
    let good = || library("!spirv.struct<(f32)>");
    for (inputs, error) in [
        (vec![program()], "'shade' is imported by a, and no input exports it"),
        (vec![program(), library("!spirv.struct<Light, (f64)>")], "'shade' has one type in a and another in b"),
        (vec![program(), good(), good()], "'shade' is exported by both b and c"),
        (vec![program(), good(), program()], "the entry point 'main' is in both a and c"),
        (
            vec![
                program().replace("@main\n", "@main, @state\n").replace(
                    "@state : !spirv.ptr<f32, Private>",
                    "@state {location = 0 : i32} : !spirv.ptr<i32, Output>",
                ),
                good(),
            ],
            "a and b disagree on the Output at location 0, and the entry point 'main' uses both",
        ),
        (vec![program(), good().replace("GLSL450", "Vulkan")], "the MemoryModel is GLSL450 in a, but Vulkan in b"),
    ] {
        assert_eq!(linked(&inputs, false), Err(vec![error.into()]));
    }
}
