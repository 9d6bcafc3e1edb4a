//! The effects of ops. Each line of a function that ends in a comment says there what its op must do.

use spirula_analysis::effects::{EffectFinder, Effects, Memory};
use spirula_ir::Body;

fn describe(effects: Effects) -> String {
    if effects == Effects::ANY {
        return "any".into();
    }
    let kinds = |verb: &'static str, memory: Memory| memory.iter_names().map(move |(name, _)| format!("{verb} {name}"));
    let flags =
        [(effects.is_volatile, "volatile"), (effects.is_barrier, "barrier"), (effects.is_convergent, "convergent")];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    let parts: Vec<_> = kinds("reads", effects.reads).chain(kinds("writes", effects.writes)).chain(flags).collect();
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}

fn check(text: &str) {
    let options = spirula_text::ParseOptions { implicit_module: false, ..Default::default() };
    let module = spirula_text::parse(text.as_bytes(), &options).unwrap();
    let globals = module.top.nested(module.root()).unwrap();
    let (finder, mut checked) = (EffectFinder::new(&module.context, globals), 0);
    for body in globals.top_ops().filter_map(|op| globals.nested(op)) {
        for op in body.walk(Body::ROOT) {
            let line = text[body.origin(op).offset().unwrap()..].lines().next().unwrap();
            if let Some((_, expected)) = line.split_once("// ") {
                assert_eq!(describe(finder.of(body, op)), expected, "{line}");
                checked += 1;
            }
        }
    }
    assert_eq!(checked, text.matches("// ").count());
}

#[test]
fn instructions() {
    check(
        r#"spirv.module Logical GLSL450 {
          spirv.func @f(%b: !spirv.ptr<i32, StorageBuffer>, %w: !spirv.ptr<i32, Workgroup>) "None" {
            %v = spirv.Variable : !spirv.ptr<i32, Function> // none
            %x = spirv.Load "StorageBuffer" %b : i32 // reads DEVICE
            %y = spirv.IAdd %x, %x : i32 // none
            spirv.Store "Function" %v, %y ["Volatile"] : i32 // writes FUNCTION, volatile
            spirv.CopyMemory "Workgroup" %w, "Function" %v : i32 // reads FUNCTION, writes WORKGROUP
            %a = spirv.AtomicIAdd <Workgroup> <None> %w, %x : !spirv.ptr<i32, Workgroup> // reads WORKGROUP, writes WORKGROUP, volatile, barrier
            spirv.ControlBarrier <Workgroup>, <Workgroup>, <None> // barrier, convergent
            %e = spirv.GroupNonUniformElect <Subgroup> : i1 // convergent
            spirv.Kill // any
          }
        }"#,
    );
}

#[test]
fn calls_and_regions() {
    check(
        r#"spirv.module Logical GLSL450 {
          spirv.func @main(%p: !spirv.ptr<i32, Private>, %c: i1) "None" {
            spirv.mlir.selection { // reads PRIVATE
              spirv.BranchConditional %c, ^then, ^merge // none
            ^then:
              spirv.FunctionCall @middle(%p) : (!spirv.ptr<i32, Private>) -> () // reads PRIVATE
              spirv.Branch ^merge
            ^merge:
              spirv.mlir.merge
            }
            spirv.FunctionCall @declared() : () -> () // any
            spirv.FunctionCall @recursive() : () -> () // any
            spirv.Return
          }
          spirv.func @middle(%p: !spirv.ptr<i32, Private>) "None" {
            spirv.FunctionCall @leaf(%p) : (!spirv.ptr<i32, Private>) -> ()
            spirv.Return
          }
          spirv.func @leaf(%p: !spirv.ptr<i32, Private>) "None" {
            %x = spirv.Load "Private" %p : i32
            spirv.Return
          }
          spirv.func @declared() "None"
          spirv.func @recursive() "None" {
            spirv.FunctionCall @recursive() : () -> ()
            spirv.Return
          }
        }"#,
    );
}

#[test]
fn a_decoration_makes_its_kind_of_memory_volatile() {
    let marked =
        ["{coherent} : !spirv.ptr<i32, StorageBuffer>", ": !spirv.ptr<!spirv.struct<(i32 [0, Volatile])>, Uniform>"];
    for declaration in marked {
        check(&format!(
            r#"spirv.module Logical GLSL450 {{
              spirv.GlobalVariable @data {declaration}
              spirv.func @f(%b: !spirv.ptr<i32, StorageBuffer>, %p: !spirv.ptr<i32, Private>) "None" {{
                %x = spirv.Load "StorageBuffer" %b : i32 // reads DEVICE, volatile
                %y = spirv.Load "Private" %p : i32 // reads PRIVATE
                spirv.Return
              }}
            }}"#
        ));
    }
}

#[test]
fn conflicts() {
    let none = Effects::default();
    let (read, write) = (|reads| Effects { reads, ..none }, |writes| Effects { writes, ..none });
    let barrier = Effects { is_barrier: true, ..none };
    assert!(read(Memory::DEVICE).conflicts_with(write(Memory::DEVICE)));
    assert!(!read(Memory::DEVICE).conflicts_with(read(Memory::DEVICE)));
    assert!(!write(Memory::PRIVATE).conflicts_with(write(Memory::DEVICE)));
    assert!(read(Memory::WORKGROUP).conflicts_with(barrier) && !barrier.conflicts_with(write(Memory::FUNCTION)));
    assert!(barrier.is_observable() && !read(Memory::all()).is_observable());
}
