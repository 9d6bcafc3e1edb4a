//! The tests of the passes and the linker that are written in Rust. Most examples are files in `../files`.

#[path = "../common/mod.rs"]
mod common;
mod folds;
mod linking;
mod scale;

use common::{optimize, parse, print, run};
use spirula_passes::{PASSES, Pipeline};

#[test]
fn pipelines_are_checked() {
    let error = |text: &str| Pipeline::parse(PASSES, text).err();
    assert_eq!(
        error("builtin.module(inline{default-pipeline=cse}, spirv.module(any(canonicalize{top-down=0})))"),
        None
    );
    for (text, cause) in [
        ("cse", "stands inside"),
        ("builtin.module(cse", "stands inside"),
        ("builtin.module(cse),builtin.module(cse)", "stands inside"),
        ("builtin.module(ces)", "no pass 'ces'"),
        ("builtin.module(cse{deep})", "no option 'deep'"),
        ("builtin.module(canonicalize{top-down=maybe})", "true or false"),
        ("spirv.IAdd(cse)", "not on 'spirv.IAdd'"),
        ("builtin.module(spirv.func(spirv-update-vce))", "runs on spirv.module"),
    ] {
        assert!(error(text).is_some_and(|message| message.contains(cause)), "{text}: {:?}", error(text));
    }
}
