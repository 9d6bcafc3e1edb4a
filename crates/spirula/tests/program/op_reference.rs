//! Makes `docs/ops.md` from the op table. The test fails if the page is stale; with `BLESS=1` it rewrites the page.

use spirula_grammar::{EnumKind, Instruction, OperandKind, Quantifier};
use spirula_ir::define::{Arg, Role, Syntax};
use spirula_ir::{OpDef, OpKind, Str, Traits};

const INTRODUCTION: &str = "\
# Op reference

<!-- Generated from the op table by `BLESS=1 cargo test --test program op_reference`. -->

Every op that spirula knows. [The text format](text-format.md) has the rules, and the
[SPIR-V specification](https://registry.khronos.org/SPIR-V/) says what each instruction does.

- **Signature**: `%name` is an operand and `name` an attribute. `?` marks what may be left out, `*` what may be repeated,
  and `→` a result. An op in generic form may take any `%name` as an attribute instead, if it is a constant or a symbol.
- **Form**: what follows the op's name. `$name` is an operand or attribute, `$*` all operands, `{}` the other attributes,
  and `(? ?)` an optional part. Any op may also be written in generic form.
- **Needs**: any one of the capabilities; and the version, or any one of the extensions.
- A *pure* op has no side effects, so passes may share or erase it.
";

fn parameter(sigil: &str, name: &str, quantifier: Quantifier) -> String {
    let mark = match quantifier {
        Quantifier::One => "",
        Quantifier::Optional => "?",
        Quantifier::Many => "*",
    };
    format!("{sigil}{name}{mark}")
}

fn signature(def: &OpDef) -> String {
    let of_arg = |arg: &Arg| match arg.role {
        Role::Operand(_) => parameter("%", arg.name.text(), arg.quantifier),
        Role::Attr(..) => parameter("", arg.name.text(), arg.quantifier),
        Role::Result(_) => parameter("→ ", arg.name.text(), arg.quantifier),
    };
    let of_operand = |operand: &spirula_grammar::Operand| {
        let sigil = if matches!(operand.kind, OperandKind::Id | OperandKind::EnumId(_)) { "%" } else { "" };
        parameter(sigil, Str::from_grammar(operand.name).well_known().unwrap(), operand.quantifier)
    };
    let parts: Vec<_> = match def.instruction.filter(|_| def.traits.contains(Traits::GRAMMAR)) {
        Some(found) => {
            found.operands().iter().map(of_operand).chain(found.has_result.then(|| "→ result".into())).collect()
        }
        None => def.shape.args().iter().map(of_arg).collect(),
    };
    if parts.is_empty() { String::new() } else { format!("`{}`", parts.join(" ")) }
}

fn needs(instruction: &Instruction) -> String {
    let availability = instruction.availability();
    let capabilities: Vec<_> =
        availability.capabilities.iter().map(|&value| EnumKind::Capability.describe(value)).collect();
    let version = availability.min_version.filter(|version| version.minor > 0).map(|version| version.to_string());
    let sources: Vec<_> = version.as_deref().into_iter().chain(availability.extensions.iter().copied()).collect();
    [capabilities.join(", "), sources.join(", ")].join("; ").trim_matches([';', ' ']).into()
}

fn row(def: &OpDef, has_form: bool) -> String {
    let form = match def.shape.syntax {
        _ if !has_form => String::new(),
        Syntax::Generic => " generic |".into(),
        Syntax::Custom => " as in MLIR |".into(),
        Syntax::Format(format) => format!(" `{}` |", format.text().trim()),
    };
    let pure = if def.traits.contains(Traits::PURE) { "pure" } else { "" };
    format!(
        "| `{}` | {} |{form} {} | {pure} |\n",
        def.name,
        signature(def),
        def.instruction.map(needs).unwrap_or_default()
    )
}

/// The section's place on the page, and its title.
fn section(def: &OpDef) -> (u8, String) {
    match (def.traits.contains(Traits::GRAMMAR), def.instruction.and_then(|instruction| instruction.set)) {
        (false, _) if !def.traits.contains(Traits::EXTENSION) => (0, format!("MLIR's {} dialect", def.dialect.name())),
        (false, _) => (1, "Structure that MLIR lacks".into()),
        (true, None) => (2, "Core instructions, in generic form".into()),
        (true, Some(set)) => (3, format!("{}, in generic form", set.import_name())),
    }
}

fn page() -> String {
    let mut defs: Vec<_> = OpKind::all().map(|kind| (section(&kind.def()), kind.def())).collect();
    defs.sort_by_key(|(section, def)| (section.clone(), def.name));
    let mut page = INTRODUCTION.to_owned();
    for group in defs.chunk_by(|(a, _), (b, _)| a == b) {
        let (place, title) = &group[0].0;
        let (form, rule) = if *place == 0 { (" Form |", "---|") } else { ("", "") };
        page += &format!("\n## {title}\n\n| Op | Signature |{form} Needs | |\n|---|---|{rule}---|---|\n");
        page.extend(group.iter().map(|(_, def)| row(def, *place == 0)));
    }
    page
}

#[test]
fn the_op_reference_is_current() {
    let path = crate::project().join("docs/ops.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page(), "run `BLESS=1 cargo test --test program op_reference`");
}
