//! `--spirv-set-spec-constants=ID=VALUE,...`: sets the defaults of specialization constants, or freezes them.

use crate::options::PassOptions;
use crate::pass::{Message, OnModule, Outcome, Pass, Target};
use crate::spec_constants::{erase_unused, inline_references, make_constant, set_default};
use spirula_ir::{Map, Type, names};

pub fn create(options: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let mut freezes = options.flag("freeze")?.unwrap_or(false);
    let mut values = Vec::new();
    for item in options.rest().into_iter().flat_map(|list| list.split(',')).filter(|item| !item.is_empty()) {
        match item.split_once('=') {
            Some((key, value)) => values.push((key.to_owned(), value.to_owned())),
            None if item == "freeze" => freezes = true,
            None => return Err(format!("'{item}' is not of the form ID=VALUE")),
        }
    }
    if values.is_empty() && !freezes {
        return Err("give ID=VALUE for each constant to set, or 'freeze'".into());
    }
    Ok(Box::new(OnModule(move |target: &mut Target| run(target, &values, freezes))))
}

/// With no values, freezing takes every constant at its default.
fn run(target: &mut Target, values: &[(String, String)], freezes: bool) -> Outcome {
    if values.is_empty() {
        return crate::freeze::freeze_spec_constants(target, &[]);
    }
    let (context, mut chosen) = (target.context, Vec::new());
    for (key, text) in values {
        let found = set_default(target, key, text)?;
        if found.is_empty() {
            target.messages.push(Message::Remark(format!("spirv-set-spec-constants: no constant has the id {key}")));
        }
        chosen.extend(found.into_iter().filter(|_| freezes));
    }
    let mut frozen = Map::default();
    for constant in chosen {
        let Some(value) = target.body.attr(constant, names::DEFAULT_VALUE) else { continue };
        make_constant(target.body, constant, value, context.type_of_attr(value).unwrap_or(Type::NONE));
        frozen.extend(target.body.symbol_name(constant).map(|name| (name, value)));
    }
    inline_references(target, &frozen)?;
    erase_unused(context, target.body, &frozen);
    Ok(())
}
