//! The library does not panic: bad input and misuse give typed errors with a position.

use crate::SHADER;
use spirula::builder::Kernel;
use spirula::{Error, ErrorKind, FunctionEditor, Module, Passes, Position};
use std::sync::atomic::{AtomicU64, Ordering};

const FUNCTION: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%x: i32, %v: vector<2xf32>, %m: !spirv.matrix<2 x vector<2xf32>>, %c: i1) -> i32 "None" {
    %p = spirv.Variable : !spirv.ptr<i32, Function>
    %one = spirv.Constant 1 : i32
    %sum = spirv.IAdd %x, %one : i32
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^yes, ^merge(%sum : i32)
    ^yes:
      %loaded = spirv.Load "Function" %p : i32
      spirv.Branch ^merge(%loaded : i32)
    ^merge(%phi: i32):
      spirv.mlir.merge %phi : i32
    }
    spirv.ReturnValue %r : i32
  }
}"#;

fn parsed(text: &str) -> Module {
    Module::from_text(text, &Default::default()).unwrap()
}

#[track_caller]
fn place<T: std::fmt::Debug>(outcome: Result<T, Error>) -> (ErrorKind, Option<Position>) {
    let error = outcome.unwrap_err();
    (error.kind(), error.position())
}

/// Calls everything that takes a module. What does not verify must be refused by all that needs it to.
fn use_fully(mut module: Module) {
    let is_valid = module.verify().is_ok();
    for generic in [false, true] {
        let mut options = spirula::PrintOptions::default();
        options.generic = generic;
        let text = module.to_text(&options);
        assert!(!is_valid || Module::from_text(&text, &Default::default()).is_ok(), "{text}");
    }
    _ = module.reflect();
    assert!(module.to_binary(&Default::default()).is_err() || is_valid);
    assert!(module.run(&Passes::new().then("canonicalize,cse").unwrap()).is_err() || is_valid);
    assert!(module.into_llvm_ir().is_err() || is_valid);
}

#[test]
fn errors_say_which_step_failed_and_where() {
    let text = |line, column| Some(Position::Text { line, column });
    let from_text = |text: &str| Module::from_text(text, &Default::default());
    assert_eq!(place(from_text(&SHADER.replace("Return", "Leave"))), (ErrorKind::Syntax, text(4, 5)));
    assert_eq!(place(from_text("")), (ErrorKind::Syntax, text(1, 1)));
    let malformed = Module::from_binary(&[1, 2, 3, 4], &Default::default());
    assert_eq!(place(malformed), (ErrorKind::Malformed, Some(Position::Binary { word: 0 })));

    let (invalid, expected) = (|| parsed(&SHADER.replace("\" @main", "\" @other")), (ErrorKind::Invalid, text(6, 3)));
    assert_eq!(place(invalid().verify()), expected);
    assert_eq!(place(invalid().to_binary(&Default::default())), expected);
    assert_eq!(place(invalid().run(&Passes::new())), expected);
    assert_eq!(place(invalid().into_llvm_ir()), expected);
    let link = |modules| Module::link(modules, &Default::default());
    assert!(link(vec![parsed(SHADER), invalid()]).unwrap_err().to_string().starts_with("6:3: in module 2: "));
    assert_eq!(place(link(vec![parsed(SHADER), parsed(SHADER)])), (ErrorKind::Link, None));
    assert_eq!(place(link(Vec::new())), (ErrorKind::Link, None));

    let bare = parsed("\nfunc.func private @f()");
    assert_eq!(place(bare.to_binary(&Default::default())), (ErrorKind::Unencodable, text(2, 1)));
    assert_eq!(place(bare.reflect()), (ErrorKind::Invalid, text(2, 1)));
    assert!(bare.write_text(&Default::default(), &mut [0; 4][..]).is_err());
}

#[test]
fn modules_and_errors_can_cross_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Module, Error, Passes)>();
}

#[test]
fn a_damaged_binary_is_refused_or_usable() {
    let binary = std::fs::read(crate::project().join("examples/relu.spv")).unwrap();
    let mut opened = 0;
    for at in (0..binary.len()).step_by(2) {
        let mut damaged = binary.clone();
        damaged[at] ^= 1 << (at / 4 % 3);
        for bytes in [&damaged[..], &binary[..at]] {
            match Module::from_binary(bytes, &Default::default()) {
                Ok(module) => (opened, ()) = (opened + 1, use_fully(module)),
                Err(error) => assert!(error.kind() == ErrorKind::Malformed && error.position().is_some()),
            }
        }
    }
    assert!(opened > 50);
}

#[test]
fn a_bad_list_of_passes_is_refused() {
    let deep = "spirv.module(".repeat(100_000) + "cse" + &")".repeat(100_000);
    for list in [
        "nothing",
        "cse(",
        "cse{",
        "cse{é=",
        ")",
        "é(é)",
        "canonicalize{max-iterations=x}",
        &deep,
        &"{".repeat(100_000),
    ] {
        assert_eq!(place(Passes::new().then(list)), (ErrorKind::Pass, None));
    }
}

fn edited(pass: impl Fn(&mut FunctionEditor<'_>) -> Result<(), Error> + Send + Sync + 'static) -> Result<(), Error> {
    let mut module = parsed(FUNCTION);
    let outcome = module.run(&Passes::new().then_custom("edit", pass)).map(drop);
    assert!(outcome.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Pass && error.position().is_some()));
    use_fully(module);
    outcome
}

#[test]
fn a_pass_that_misuses_the_editor_gets_an_error() {
    type Misuse = for<'f> fn(&mut FunctionEditor<'f>, spirula::OpId<'f>, spirula::ValueId<'f>) -> Result<(), Error>;
    let cases: [(Misuse, &str); 7] = [
        (|function, add, sum| function.insert(add, "spirv.Nothing", &[], sum).map(drop), "no op"),
        (|function, add, sum| function.insert(add, "spirv.Not", &[sum], sum).map(drop), "after the pass"),
        (|function, add, _| function.replace(add, &[]), "1 results"),
        (|function, add, sum| function.replace(add, &[sum]), "goes with the op"),
        (|function, add, _| function.decorate(add, "value"), "not a decoration"),
        (|function, add, _| function.decorate(add, "location"), "not a decoration"),
        (
            |function, add, sum| {
                function.replace(add, &function.operands(add)[..1])?;
                function.insert(function.ops()[0], "spirv.Not", &[sum], sum).map(drop)
            },
            "has been replaced",
        ),
    ];
    let on_add = |misuse: Misuse| {
        edited(move |function| {
            let add = function.ops()[2];
            misuse(function, add, function.results(add)[0])
        })
    };
    for (misuse, words) in cases {
        let error = on_add(misuse).unwrap_err();
        assert!(error.message().contains(words), "{words}: {error}");
    }
    on_add(|function, add, _| function.decorate(add, "relaxed_precision")).unwrap();
}

#[test]
fn no_edit_of_a_function_panics() {
    static STATE: AtomicU64 = AtomicU64::new(1);
    fn pick<T: Copy>(items: &[T]) -> T {
        let state = STATE.load(Ordering::Relaxed).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        STATE.store(state, Ordering::Relaxed);
        items[(state >> 33) as usize % items.len()]
    }
    let mut accepted = 0;
    for kind in spirula_ir::OpKind::all() {
        let outcome = edited(move |function| {
            let ops = function.ops();
            let mut values: Vec<_> =
                ops.iter().flat_map(|&op| [function.operands(op), function.results(op)].concat()).collect();
            let operands: Vec<_> = (0..pick(&[0, 1, 2, 3])).map(|_| pick(&values)).collect();
            let (op, like) = (pick(&ops), pick(&values));
            values.push(function.insert(op, kind.name(), &operands, like)?);
            values.extend(function.insert_constant(op, like, u64::MAX));
            _ = function.constant_bits(pick(&values));
            if pick(&[true, false, false]) {
                let replacements: Vec<_> = function.results(op).iter().map(|_| pick(&values)).collect();
                function.replace(op, &replacements)?;
            }
            Ok(())
        });
        accepted += usize::from(outcome.is_ok());
    }
    assert!(accepted > 0);
}

/// Checks that what `build` does is refused, at the line that it gives.
#[track_caller]
fn assert_mistake(words: &str, build: impl FnOnce(&Kernel) -> u32) {
    let kernel = Kernel::new("main", [1, 1, 1]);
    let expected = build(&kernel);
    let error = kernel.finish().unwrap_err();
    let is_there =
        matches!(error.position(), Some(Position::Code { file, line, .. }) if (file, line) == (file!(), expected));
    assert!(error.kind() == ErrorKind::Invalid && is_there && error.message().contains(words), "{error}");
}

#[test]
fn a_mistake_in_building_is_an_error_at_its_call() {
    let other = Kernel::new("other", [1, 1, 1]);
    let foreign = other.constant(1_u32);
    assert_mistake("another kernel", |kernel| (kernel.constant(1_u32) + foreign, line!()).1);
    assert_mistake("another kernel", |kernel| (kernel.if_then(foreign.lt(2), || {}), line!()).1);
    assert_mistake("another kernel", |kernel| (kernel.for_range(0, foreign, |_| {}), line!()).1);
    assert_mistake("another kernel", |kernel| (kernel.buffer::<f32>("a", 0, 0).at(foreign), line!()).1);
    assert_mistake("name", |kernel| (kernel.buffer::<f32>("", 0, 0), line!()).1);
    assert_mistake("name", |kernel| (kernel.push_constant::<f32>("a\0"), line!()).1);
    assert_mistake("element", |kernel| (kernel.shared::<f32>("a", 0), line!()).1);
    assert_mistake("", |kernel| {
        kernel.shared::<f32>("a", 1);
        (kernel.spec_constant("a", 0, 1_u32), line!()).1
    });
    assert_mistake("", |kernel| {
        let mut inner = None;
        kernel.if_then(kernel.constant(true), || inner = Some(kernel.global_id()[0]));
        (inner.unwrap() + 1, line!()).1
    });
    fn nest(kernel: &Kernel, depth: usize) -> u32 {
        (kernel.if_then(kernel.constant(true), || _ = (depth > 1).then(|| nest(kernel, depth - 1))), line!()).1
    }
    assert_mistake("1023", |kernel| nest(kernel, 1024));
    assert_eq!(place(Kernel::new("main", [1, 0, 1]).finish()).0, ErrorKind::Invalid);
}

#[test]
fn a_branch_that_was_left_unfinished_is_an_error() {
    let kernel = Kernel::new("main", [1, 1, 1]);
    let build = || kernel.if_then(kernel.constant(true), || std::panic::resume_unwind(Box::new(())));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(build)).is_err());
    assert_eq!(place(kernel.finish()).0, ErrorKind::Invalid);
}

#[test]
fn wide_numbers_are_aligned_and_declared() {
    let kernel = Kernel::new("main", [1, 1, 1]);
    let (narrow, wide) = (kernel.push_constant::<u32>("narrow"), kernel.push_constant::<f64>("wide"));
    kernel.buffer::<i64>("out", 0, u32::MAX).at(0).store(narrow.cast::<i64>() - wide.sqrt().cast::<i64>() + i64::MIN);
    let module = kernel.finish().unwrap();
    let module = Module::from_binary(&module.to_binary(&Default::default()).unwrap(), &Default::default()).unwrap();
    let (found, text) = (module.reflect().unwrap(), module.to_text(&Default::default()));
    assert_eq!(found.push_constants[0].iter().map(|member| member.offset).collect::<Vec<_>>(), [Some(0), Some(8)]);
    assert_eq!((found.bindings[0].binding, found.bindings[0].members[0].array_stride), (u32::MAX, Some(8)));
    assert!(["Float64", "Int64", "UConvert", "-9223372036854775808"].iter().all(|word| text.contains(word)), "{text}");
}
