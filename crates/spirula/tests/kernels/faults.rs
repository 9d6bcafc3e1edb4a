//! The checker on random kernels. Each is correct, and becomes faulty when one barrier or one guard is taken out.

use spirula::run::{Dispatch, FindingKind};
use spirula::{Module, ParseOptions};

/// In each round, an invocation writes its own element, and then adds that of another to its value.
struct Kernel {
    size: u32,
    /// How far away the other is in each round, and whether the round goes through a buffer.
    rounds: Vec<(u32, bool)>,
}

impl Kernel {
    fn random(seed: u32) -> Self {
        let mut numbers =
            std::iter::successors(Some(seed), |x| Some(x.wrapping_mul(747_796_405).wrapping_add(2_891_336_453)))
                .skip(1);
        let mut below = |bound: u32| (numbers.next().unwrap() >> 16) % bound;
        let (size, is_in_buffer) = (2 + below(70), below(2) == 0);
        Self { size, rounds: (0..1 + below(3)).map(|_| (1 + below(size - 1), is_in_buffer)).collect() }
    }

    /// The last barrier of the last round would order nothing, so there is none.
    fn barriers(&self) -> usize {
        2 * self.rounds.len() - 1
    }

    fn text(&self, dropped_barrier: Option<usize>, is_guarded: bool) -> String {
        let size = self.size;
        let barrier = |number: usize| match number < self.barriers() && Some(number) != dropped_barrier {
            true => "spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>",
            false => "",
        };
        let round = |(n, &(distance, is_in_buffer)): (usize, &(u32, bool))| {
            let (name, ty, storage) =
                if is_in_buffer { ("scratch", "!buffer", "StorageBuffer") } else { ("shared", "!shared", "Workgroup") };
            let chain = |index: &str| {
                format!("spirv.AccessChain %{name}[%zero, {index}] : {ty}, i32, i32 -> !spirv.ptr<i32, {storage}>")
            };
            format!(
                r#"%own{n} = {}
                spirv.Store "{storage}" %own{n}, %x{n} : i32
                {}
                %distance{n} = spirv.Constant {distance} : i32
                %far{n} = spirv.IAdd %i, %distance{n} : i32
                %j{n} = spirv.UMod %far{n}, %size : i32
                %other{n} = {}
                %y{n} = spirv.Load "{storage}" %other{n} : i32
                {}
                %x{} = spirv.IAdd %x{n}, %y{n} : i32
                "#,
                chain("%i"),
                barrier(2 * n),
                chain(&format!("%j{n}")),
                barrier(2 * n + 1),
                n + 1
            )
        };
        let (rounds, last): (String, _) = (self.rounds.iter().enumerate().map(round).collect(), self.rounds.len());
        let bound = if is_guarded { size - 1 } else { size };
        format!(
            r#"!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
            !shared = !spirv.ptr<!spirv.struct<(!spirv.array<{size} x i32>)>, Workgroup>
            spirv.module Logical GLSL450 {{
              spirv.GlobalVariable @index built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
              spirv.GlobalVariable @out bind(0, 0) : !buffer
              spirv.GlobalVariable @scratch bind(0, 1) : !buffer
              spirv.GlobalVariable @shared : !shared
              spirv.func @main() "None" {{
                %index = spirv.mlir.addressof @index : !spirv.ptr<i32, Input>
                %out = spirv.mlir.addressof @out : !buffer
                %scratch = spirv.mlir.addressof @scratch : !buffer
                %shared = spirv.mlir.addressof @shared : !shared
                %zero = spirv.Constant 0 : i32
                %size = spirv.Constant {size} : i32
                %bound = spirv.Constant {bound} : i32
                %i = spirv.Load "Input" %index : i32
                %x0 = spirv.IMul %i, %i : i32
                {rounds}
                %inside = spirv.ULessThan %i, %bound : i32
                spirv.BranchConditional %inside, ^store, ^end
              ^store:
                %result = spirv.AccessChain %out[%zero, %i] : !buffer, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
                spirv.Store "StorageBuffer" %result, %x{last} : i32
                spirv.Branch ^end
              ^end:
                spirv.Return
              }}
              spirv.EntryPoint "GLCompute" @main, @index
              spirv.ExecutionMode @main "LocalSize", {size}, 1, 1
            }}"#
        )
    }

    fn findings(&self, dropped_barrier: Option<usize>, is_guarded: bool) -> Vec<(FindingKind, String)> {
        let module = Module::from_text(self.text(dropped_barrier, is_guarded), &ParseOptions::default()).unwrap();
        let (mut out, mut scratch) = (vec![0u32; self.size as usize - 1], vec![0u32; self.size as usize]);
        let report = module.dispatch(Dispatch::new().buffer((0, 0), &mut out).buffer((0, 1), &mut scratch).check(true));
        report.unwrap().findings.into_iter().map(|finding| (finding.kind, finding.resource.unwrap())).collect()
    }
}

pub fn each_missing_barrier_and_guard_is_found() {
    for seed in 0..24 {
        let kernel = Kernel::random(seed);
        assert_eq!(kernel.findings(None, true), [], "seed {seed}");
        assert_eq!(kernel.findings(None, false), [(FindingKind::OutOfBounds, "out".into())], "seed {seed}");
        let race = (FindingKind::DataRace, (if kernel.rounds[0].1 { "scratch" } else { "shared" }).to_owned());
        for barrier in 0..kernel.barriers() {
            assert_eq!(
                kernel.findings(Some(barrier), true),
                std::slice::from_ref(&race),
                "seed {seed}, barrier {barrier}"
            );
        }
    }
}
