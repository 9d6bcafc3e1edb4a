//! Linking random pairs of kernels, of which the first calls a function of the second.
//!
//! The result must be valid, and each entry point must compute what its own text says. Or the two clash in one of the
//! ways that the generator knows of, and the link is refused with that reason.

use crate::random::Random;
use spirula::run::Dispatch;
use spirula::{CheckOptions, Module};

const PUSHED: u32 = 1000;
const SPECIALIZED: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Mode(u32),
    Constant(u32),
    /// Its id is 1.
    Specialized(u32),
}

struct Part {
    name: &'static str,
    minor: usize,
    size: Size,
    /// What it calls its specialization constant 0, and its block of push constants.
    spelling: &'static str,
    length: u32,
    push_offset: u32,
    has_buffer_block: bool,
}

impl Part {
    fn random(name: &'static str, random: &mut Random) -> Self {
        let (minor, width) = (random.pick(&[0, 3, 4, 6]), random.pick(&[2, 3]));
        Self {
            name,
            minor,
            size: random.pick(&[Size::Mode(width), Size::Constant(width), Size::Specialized(width)]),
            spelling: random.pick(&["count", "size"]),
            length: if random.chance(90) { 4 } else { 5 },
            push_offset: if random.chance(90) { 0 } else { 4 },
            has_buffer_block: minor == 0 || minor == 3 && random.chance(50),
        }
    }

    /// Each invocation adds the push constant and the constant 0 to the buffer, as its own part and as `sum` see them.
    fn text(&self, defines_sum: bool) -> String {
        let Self { name, minor, spelling, length, push_offset, .. } = self;
        let (block, storage) =
            if self.has_buffer_block { ("BufferBlock", "Uniform") } else { ("Block", "StorageBuffer") };
        let (declaration, mode) = match self.size {
            Size::Mode(width) => (String::new(), width),
            Size::Constant(width) => {
                let value = format!("result_type = vector<3xi32>, value = dense<[{width}, 1, 1]> : vector<3xi32>");
                (
                    format!(
                        r#""spirv.GlobalConstant"() <{{sym_name = "all", {value}}}> {{built_in = "WorkgroupSize"}} : () -> ()"#
                    ),
                    1,
                )
            }
            Size::Specialized(width) => {
                let parts = r#"constituents = [@width, @one, @one], sym_name = "all", type = vector<3xi32>"#;
                let constants = format!("spirv.SpecConstant @width spec_id(1) = {width} : i32");
                let one =
                    r#""spirv.GlobalConstant"() <{result_type = i32, sym_name = "one", value = 1 : i32}> : () -> ()"#;
                (
                    format!(
                        r#"{constants} {one} "spirv.SpecConstantComposite"() <{{{parts}}}> {{built_in = "WorkgroupSize"}} : () -> ()"#
                    ),
                    1,
                )
            }
        };
        let own_sum = format!(
            r#"%zero = spirv.Constant 0 : i32
            %block = spirv.mlir.addressof @push : !push
            %member = spirv.AccessChain %block[%zero] : !push, i32 -> !spirv.ptr<i32, PushConstant>
            %pushed = spirv.Load "PushConstant" %member : i32
            %length = spirv.mlir.referenceof @{spelling} : i32
            %own = spirv.IAdd %pushed, %length : i32"#
        );
        let (parameter, linkage, body) = match defines_sum {
            true => ("%unused: ", "Export", format!("{{ {own_sum} spirv.ReturnValue %own : i32 }}")),
            false => ("", "Import", String::new()),
        };
        format!(
            r#"!buffer = !spirv.ptr<!spirv.struct<Out, (i32 [0]), {block}>, {storage}>
            !push = !spirv.ptr<!spirv.struct<push_{spelling}, (i32 [{push_offset}]), Block>, PushConstant>
            !scratch = !spirv.ptr<!spirv.struct<{name}, (!spirv.array<@{spelling} x i32>)>, Function>
            spirv.module Logical GLSL450 requires #spirv.vce<v1.{minor}, [Shader, Linkage], []> {{
              spirv.SpecConstant @{spelling} spec_id(0) = {length} : i32
              {declaration}
              spirv.GlobalVariable @out bind(0, 0) : !buffer
              spirv.GlobalVariable @push : !push
              spirv.func @sum({parameter}!scratch) -> i32 "None" attributes {{
                linkage_attributes = #spirv.linkage_attributes<linkage_name = "sum", linkage_type = <{linkage}>>}} {body}
              spirv.func @{name}() "None" {{
                %scratch = spirv.Variable : !scratch
                {own_sum}
                %other = spirv.FunctionCall @sum(%scratch) : (!scratch) -> i32
                %both = spirv.IAdd %own, %other : i32
                %out = spirv.mlir.addressof @out : !buffer
                %total = spirv.AccessChain %out[%zero] : !buffer, i32 -> !spirv.ptr<i32, {storage}>
                %before = spirv.AtomicIAdd <Device> <None> %total, %both : !spirv.ptr<i32, {storage}>
                spirv.Return
              }}
              spirv.EntryPoint "GLCompute" @{name}{}
              spirv.ExecutionMode @{name} "LocalSize", {mode}, 1, 1
            }}"#,
            if *minor >= 4 { ", @out, @push" } else { "" }
        )
    }
}

/// Words of the reasons for which two parts cannot be linked.
fn clashes([first, second]: &[Part; 2]) -> Vec<&'static str> {
    let is_specialized = [first, second].iter().any(|part| matches!(part.size, Size::Specialized(_)));
    let reasons = [
        (is_specialized && first.size != second.size && first.minor.max(second.minor) < 6, "workgroup size"),
        (first.length != second.length, "'sum' has one type"),
        (first.push_offset != second.push_offset, "push constants"),
    ];
    reasons.into_iter().filter_map(|(applies, reason)| applies.then_some(reason)).collect()
}

#[test]
fn each_entry_point_computes_what_it_did_or_the_link_is_refused() {
    for seed in 0..150 {
        let mut random = Random(seed);
        let parts = ["first", "second"].map(|name| Part::random(name, &mut random));
        let read = |text: String| Module::from_binary(&crate::export(&text), &Default::default()).unwrap();
        let mut modules = vec![read(parts[0].text(false)), read(parts[1].text(true))];
        assert!(modules.iter().all(|module| module.check(&Default::default()).is_empty()), "seed {seed}");
        modules.rotate_left(random.below(2));
        let (linked, reasons) = (Module::link(modules, &Default::default()), clashes(&parts));
        if !reasons.is_empty() {
            let error = linked.unwrap_err();
            assert!(reasons.iter().all(|reason| error.message().contains(reason)), "seed {seed}: {error}");
            continue;
        }
        let (linked, mut options) =
            (linked.unwrap_or_else(|error| panic!("seed {seed}: {error}")), CheckOptions::default());
        options.target_env = "vulkan1.3".parse().ok();
        assert_eq!(linked.check(&options), [], "seed {seed}");
        for (part, specializes) in parts.iter().flat_map(|part| [(part, false), (part, true)]) {
            let mut total = [0u32];
            let mut dispatch = Dispatch::new().entry(part.name).push_constants(&[PUSHED; 2]).buffer((0, 0), &mut total);
            if specializes {
                dispatch = dispatch.spec_constant(0, SPECIALIZED).spec_constant(1, SPECIALIZED);
            }
            linked.dispatch(dispatch).unwrap();
            let invocations = match part.size {
                Size::Specialized(_) if specializes => SPECIALIZED,
                Size::Mode(width) | Size::Constant(width) | Size::Specialized(width) => width,
            };
            let length = if specializes { SPECIALIZED } else { part.length };
            assert_eq!(total[0], invocations * 2 * (PUSHED + length), "seed {seed}, {}", part.name);
        }
    }
}
