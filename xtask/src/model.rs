//! The grammar files, merged with the project's spellings and additions.

use crate::Outcome;
use crate::naming::{from_upper_case, snake_case};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub struct Grammar {
    pub credit: String,
    pub enums: Vec<Enum>,
    pub sets: Vec<Set>,
    /// The core instructions by opcode, then each set's by number.
    pub instructions: Vec<Instruction>,
    pub extensions: BTreeSet<String>,
    /// Every spelling of every capability.
    pub capabilities: BTreeMap<String, u32>,
}

pub struct Enum {
    pub name: String,
    pub mnemonic: String,
    pub is_mask: bool,
    pub enumerants: Vec<Enumerant>,
}

pub struct Enumerant {
    pub name: String,
    pub aliases: Vec<String>,
    pub value: u32,
    pub parameters: Vec<Operand>,
    pub needs: Needs,
}

pub struct Set {
    pub prefix: String,
    pub import: String,
    pub family: Option<String>,
}

pub struct Instruction {
    pub name: String,
    pub set: Option<usize>,
    pub opcode: u32,
    pub class: String,
    pub has_type: bool,
    pub has_result: bool,
    pub operands: Vec<Operand>,
    pub needs: Needs,
}

pub struct Operand {
    pub name: String,
    pub kind: String,
    pub quantifier: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    pub version: Option<String>,
    pub last_version: Option<String>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
}

fn read(path: &Path) -> Outcome<Value> {
    let text = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(serde_json::from_slice(&text)?)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn texts(value: &Value) -> Vec<String> {
    list(value).iter().map(text).collect()
}

fn number(value: &Value) -> u32 {
    let hex = value.as_str().and_then(|digits| u64::from_str_radix(digits.trim_start_matches("0x"), 16).ok());
    hex.or(value.as_u64()).expect("the grammar gives each opcode and enumerant a number") as u32
}

impl Needs {
    /// `default` stands in for a version that the entry leaves out.
    fn of(entry: &Value, default: &str) -> Self {
        let version = entry["version"].as_str().unwrap_or(default);
        Self {
            version: (version != "None").then(|| version.to_owned()),
            last_version: entry["lastVersion"].as_str().map(str::to_owned),
            capabilities: texts(&entry["capabilities"]),
            extensions: texts(&entry["extensions"]),
        }
    }
}

/// Names each operand uniquely. `rename` qualifies the kinds that belong to an instruction set.
fn operands(entries: &Value, rename: &dyn Fn(String) -> String) -> Vec<Operand> {
    let mut found: Vec<Operand> = Vec::new();
    for entry in list(entries).iter().filter(|entry| !text(&entry["kind"]).starts_with("IdResult")) {
        let (kind, quantifier) = (text(&entry["kind"]), text(&entry["quantifier"]));
        let given = text(&entry["name"]);
        let is_enum = !["Id", "Literal", "Pair"].iter().any(|start| kind.starts_with(start));
        let mut name = match given.split_once(',') {
            _ if given.is_empty() || kind == "MemoryAccess" => snake_case(if is_enum { &kind } else { "value" }),
            Some((first, _)) => snake_case(first).split('_').next().unwrap_or("operand").to_owned() + "s",
            None => snake_case(&given),
        };
        if name.starts_with(|letter: char| letter.is_ascii_digit()) || name == "result_type" {
            name.insert_str(0, "operand_");
        }
        if found.iter().any(|earlier| earlier.name == name) {
            name = if kind == "MemoryAccess" { format!("source_{name}") } else { format!("{name}_{}", found.len()) };
        }
        found.push(Operand { name, kind: rename(kind), quantifier });
    }
    found
}

fn enumeration(name: String, kind: &Value, added: &[Value], dialect: &Value, keep_parameters: bool) -> Enum {
    let listed = list(&kind["enumerants"]).iter().map(|entry| (entry, "1.0"));
    let mut enumerants: Vec<Enumerant> = Vec::new();
    for (entry, version) in listed.chain(added.iter().map(|entry| (entry, "None"))) {
        let value = number(&entry["value"]);
        if enumerants.iter().any(|earlier| earlier.value == value) {
            continue;
        }
        let mut aliases = vec![text(&entry["enumerant"])];
        aliases.extend(texts(&entry["aliases"]));
        let spelled = aliases.iter().find_map(|alias| dialect["spellings"][&name][alias].as_str());
        let spelled = spelled.map_or_else(|| aliases[0].clone(), str::to_owned);
        aliases.retain(|alias| *alias != spelled);
        let parameters = if keep_parameters { operands(&entry["parameters"], &|kind| kind) } else { Vec::new() };
        enumerants.push(Enumerant { name: spelled, aliases, value, parameters, needs: Needs::of(entry, version) });
    }
    enumerants.sort_by_key(|enumerant| enumerant.value);
    let mnemonic = dialect["mnemonics"][&name].as_str().map_or_else(|| snake_case(&name), str::to_owned);
    Enum { name, mnemonic, is_mask: kind["category"] == "BitEnum", enumerants }
}

impl Grammar {
    pub fn load(folder: &Path, home: &Path) -> Outcome<Self> {
        let core = read(&folder.join("spirv.core.grammar.json"))?;
        let dialect = read(&home.join("dialect.json"))?;
        let additions = read(&home.join("additions.grammar.json"))?;
        let mut grammar = Self {
            credit: format!(
                "SPIR-V {}.{} revision {}. {} {}.",
                core["major_version"],
                core["minor_version"],
                core["revision"],
                text(&core["copyright"][0]),
                text(&core["copyright"][1])
            ),
            enums: Vec::new(),
            sets: Vec::new(),
            instructions: Vec::new(),
            extensions: texts(&dialect["extensions"]).into_iter().collect(),
            capabilities: BTreeMap::new(),
        };
        grammar.add_core(&core, &additions, &dialect);
        grammar.add_sets(folder, &additions, &dialect)?;
        grammar.index_requirements();
        Ok(grammar)
    }

    fn add_core(&mut self, core: &Value, additions: &Value, dialect: &Value) {
        for kind in list(&core["operand_kinds"]).iter().filter(|kind| kind["enumerants"].is_array()) {
            let name = text(&kind["kind"]);
            let added = list(&additions["enumerants"][&name]);
            self.enums.push(enumeration(name, kind, added, dialect, true));
        }
        for (name, cases) in dialect["enums"].as_object().into_iter().flatten() {
            let cases = cases.as_object().into_iter().flatten();
            let entries: Vec<Value> = cases.map(|(case, value)| json!({"enumerant": case, "value": value})).collect();
            self.enums.push(enumeration(name.clone(), &json!({"enumerants": entries}), &[], dialect, true));
        }
        for entry in list(&core["instructions"]).iter().chain(list(&additions["instructions"])) {
            let mut entry = entry.clone();
            for (field, value) in additions["corrections"][text(&entry["opname"])].as_object().into_iter().flatten() {
                entry[field] = value.clone();
            }
            let has = |kind: &str| list(&entry["operands"]).iter().any(|operand| operand["kind"] == kind);
            self.instructions.push(Instruction {
                name: text(&entry["opname"])[2..].to_owned(),
                set: None,
                opcode: number(&entry["opcode"]),
                class: text(&entry["class"]),
                has_type: has("IdResultType"),
                has_result: has("IdResult"),
                operands: operands(&entry["operands"], &|kind| kind),
                needs: Needs::of(&entry, "1.0"),
            });
        }
        self.instructions.sort_by_key(|instruction| instruction.opcode);
        self.instructions.dedup_by_key(|instruction| instruction.opcode);
    }

    fn add_sets(&mut self, folder: &Path, additions: &Value, dialect: &Value) -> Outcome<()> {
        let mut known = texts(&dialect["superseded_sets"]);
        known.extend(list(&dialect["sets"]).iter().map(|set| text(&set["file"])));
        for file in std::fs::read_dir(folder)? {
            let name = file?.file_name().to_string_lossy().into_owned();
            let stem = name.strip_prefix("extinst.").and_then(|rest| rest.strip_suffix(".grammar.json"));
            if stem.is_some_and(|stem| !known.iter().any(|file| file == stem)) {
                return Err(format!("{name} does not state its import name; add it to xtask/dialect.json").into());
            }
        }
        for set in list(&dialect["sets"]) {
            let path = folder.join(format!("extinst.{}.grammar.json", text(&set["file"])));
            let added = &additions["sets"][text(&set["file"])];
            let file = if path.exists() || added.is_null() { read(&path)? } else { added.clone() };
            let prefix = text(&set["prefix"]);
            let own_kinds = list(&file["operand_kinds"]);
            let qualify = |kind: String| match own_kinds.iter().any(|own| own["kind"] == kind.as_str()) {
                true => format!("{prefix}{}", kind.trim_start_matches("Debug")),
                false => kind,
            };
            let first = self.instructions.len();
            for entry in list(&file["instructions"]) {
                let name = text(&entry["opname"]);
                let spelled = dialect["spellings"][&prefix][&name].as_str();
                self.instructions.push(Instruction {
                    name: spelled.map_or_else(|| from_upper_case(&name), str::to_owned),
                    set: Some(self.sets.len()),
                    opcode: number(&entry["opcode"]),
                    class: "Extended".to_owned(),
                    has_type: true,
                    has_result: true,
                    operands: operands(&entry["operands"], &qualify),
                    needs: Needs::of(entry, "1.0"),
                });
            }
            self.instructions[first..].sort_by_key(|instruction| instruction.opcode);
            for kind in own_kinds {
                let name = qualify(text(&kind["kind"]));
                let mut uses = self.instructions[first..].iter().flat_map(|instruction| &instruction.operands);
                if uses.any(|operand| operand.kind == name) {
                    // The instructions that take these enums list the parameters again, as trailing literals.
                    self.enums.push(enumeration(name, kind, &[], dialect, false));
                }
            }
            let family = set["family"].as_str().map(str::to_owned);
            self.sets.push(Set { prefix: prefix.clone(), import: text(&set["import"]), family });
        }
        Ok(())
    }

    fn index_requirements(&mut self) {
        let enumerants = self.enums.iter().flat_map(|kind| &kind.enumerants).map(|enumerant| &enumerant.needs);
        for needs in enumerants.chain(self.instructions.iter().map(|instruction| &instruction.needs)) {
            self.extensions.extend(needs.extensions.iter().cloned());
        }
        for capability in self.enums.iter().filter(|kind| kind.name == "Capability").flat_map(|kind| &kind.enumerants) {
            for name in capability.aliases.iter().chain([&capability.name]) {
                self.capabilities.insert(name.clone(), capability.value);
            }
        }
    }
}
