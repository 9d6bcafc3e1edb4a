//! Reading the IR through the public API.

use spirula::ir::{AttributeKind, Op, TypeKind};
use spirula::{Module, Passes, Position};

const MODULE: &str = r#"module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.GlobalVariable @data bind(0, 2) : !spirv.ptr<!spirv.struct<(si32 [0], !spirv.rtarray<f32, stride=4> [16])>, StorageBuffer>
    spirv.func @f(%x: i32) -> i32 "None" {
      %address = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(si32 [0], !spirv.rtarray<f32, stride=4> [16])>, StorageBuffer>
      %less = spirv.Constant -3 : i32
      %sum = spirv.IAdd %x, %less : i32 loc("a.comp":7:2)
      spirv.Branch ^next(%sum : i32)
    ^next(%phi: i32):
      spirv.ReturnValue %phi : i32
    }
  }
}"#;

fn parsed() -> Module {
    Module::from_text(MODULE, &Default::default()).unwrap()
}

fn find<'m>(module: &'m Module, name: &str) -> Op<'m> {
    module.root().walk().find(|op| op.name() == name).unwrap()
}

#[test]
fn a_walk_follows_the_text_and_parents_lead_back() {
    let module = parsed();
    let line = |op: Op| if let Some(Position::Text { line, .. }) = op.position() { line } else { 0 };
    assert_eq!(module.root().walk().map(line).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8, 10]);
    let sum = find(&module, "spirv.IAdd");
    assert_eq!(std::iter::successors(Some(sum), |op| op.parent()).map(line).collect::<Vec<_>>(), [7, 4, 2, 1]);
    assert_eq!(sum.location().map(|at| (at.file, at.line)), Some(("a.comp".into(), 7)));
    let moved = Box::new(module);
    assert!(moved.root().walk().all(|op| op.children().all(|child| child.parent() == Some(op))));
}

#[test]
fn values_know_their_definitions_and_uses() {
    let module = parsed();
    let (sum, branch) = (find(&module, "spirv.IAdd"), find(&module, "spirv.Branch"));
    let [x, less] = sum.operands().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((x.definition(), x.argument_of()), (None, sum.block()));
    assert_eq!(less.definition().unwrap().attribute("value").unwrap().as_integer(), Some(-3));
    let (next, passed) = branch.successors().next().unwrap();
    assert!(passed.eq(sum.results()));
    assert!(next.arguments().eq(find(&module, "spirv.ReturnValue").operands()));
    let uses = module.root().uses();
    assert_eq!(uses.of(less).iter().map(|it| (it.op, it.operand)).collect::<Vec<_>>(), [(sum, 1)]);
    assert_eq!(uses.of(find(&module, "spirv.mlir.addressof").results().next().unwrap()), []);
}

#[test]
fn symbols_attributes_and_types_open() {
    let module = parsed();
    let reference = find(&module, "spirv.mlir.addressof").attribute("variable").unwrap();
    let data = find(&module, "spirv.module").symbols().resolve(reference).unwrap();
    assert_eq!(data.attribute("binding").unwrap().as_integer(), Some(2));
    let AttributeKind::Type(ty) = data.attribute("type").unwrap().kind() else { panic!() };
    let TypeKind::Pointer { pointee, storage_class, .. } = ty.kind() else { panic!() };
    let TypeKind::Struct { name: None, members, .. } = pointee.kind() else { panic!() };
    assert_eq!((&*storage_class, members[1].offset), ("StorageBuffer", Some(16)));
    assert!(matches!(members[0].ty.kind(), TypeKind::Int { width: 32, is_signed: Some(true), .. }));
    assert!(matches!(members[1].ty.kind(), TypeKind::RuntimeArray { stride: Some(4), .. }));
    let model = find(&module, "spirv.module").attribute("memory_model").unwrap().kind();
    assert!(matches!(model, AttributeKind::Enumerant { kind: "MemoryModel", name, value: 1, .. } if name == "GLSL450"));
}

#[test]
fn a_clone_changes_apart_from_its_original() {
    let (module, options) = (parsed(), Default::default());
    let mut copy = module.clone();
    assert!(module.diff(&copy, &options).unwrap().is_none());
    copy.run(&Passes::new().then("strip-debuginfo").unwrap()).unwrap();
    assert!(module.diff(&copy, &options).unwrap().unwrap().to_string().contains("a.comp"));
    assert_eq!(module.to_text(&Default::default()), parsed().to_text(&Default::default()));
}

#[test]
fn a_binary_is_checked_as_it_was_read() {
    let binary = parsed().to_binary(&Default::default()).unwrap();
    assert_eq!(parsed().check(&Default::default()), []);
    let errors = Module::from_binary(&binary, &Default::default()).unwrap().check(&Default::default());
    assert!(errors.iter().any(|error| error.message().contains("entry point")), "{errors:?}");
}
