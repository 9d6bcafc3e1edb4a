//! What orders accesses for the checker: barriers against a search of all pairs, and every mix of scopes in a hand-over.

use spirula::run::{Dispatch, Finding, FindingKind};
use spirula::{Module, ParseOptions};

const SUBGROUP: u32 = 4;
const GROUP: u32 = 8;

/// Runs `body`, which has `%i`, the global index, and `%local`. The buffers are `%data` and `%flags`.
fn findings(body: &str, groups: u32, data_attributes: &str) -> Vec<Finding> {
    let text = format!(
        r#"!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
        !shared = !spirv.ptr<!spirv.struct<(!spirv.array<{GROUP} x i32>)>, Workgroup>
        !word = !spirv.ptr<i32, StorageBuffer>
        spirv.module Logical GLSL450 {{
          spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
          spirv.GlobalVariable @index built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
          spirv.GlobalVariable @data bind(0, 0) {data_attributes} : !buffer
          spirv.GlobalVariable @flags bind(0, 1) : !buffer
          spirv.GlobalVariable @shared : !shared
          spirv.func @main() "None" {{
            %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
            %index = spirv.mlir.addressof @index : !spirv.ptr<i32, Input>
            %data = spirv.mlir.addressof @data : !buffer
            %flags = spirv.mlir.addressof @flags : !buffer
            %shared = spirv.mlir.addressof @shared : !shared
            %zero = spirv.Constant 0 : i32
            %one = spirv.Constant 1 : i32
            %ids = spirv.Load "Input" %id : vector<3xi32>
            %i = spirv.CompositeExtract %ids[0 : i32] : vector<3xi32>
            %local = spirv.Load "Input" %index : i32
            {body}
            spirv.Return
          }}
          spirv.EntryPoint "GLCompute" @main, @id, @index
          spirv.ExecutionMode @main "LocalSize", {GROUP}, 1, 1
        }}"#
    );
    let module = Module::from_text(&text, &ParseOptions::default()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (mut data, mut flags) = ([0u32; 64], [0u32; 2]);
    let dispatch = Dispatch::new().groups([groups, 1, 1]).subgroup_size(SUBGROUP).check(true);
    let found = module.dispatch(dispatch.buffer((0, 0), &mut data).buffer((0, 1), &mut flags)).unwrap().findings;
    assert!(found.iter().all(|finding| finding.kind == FindingKind::DataRace), "{found:?}");
    found
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// Of the element `(index ^ flip) & keep`, or of the first if `keep` is 0.
    Access { is_write: bool, flip: u32, keep: u32 },
    /// For so many invocations.
    Barrier(u32),
}

fn has_race(steps: &[Step], groups: u32, is_shared: bool) -> bool {
    let accesses: Vec<_> = (steps.iter().enumerate())
        .flat_map(|(position, &step)| (0..groups * GROUP).map(move |i| (position, step, i)))
        .filter_map(|(position, step, i)| {
            let Step::Access { is_write, flip, keep } = step else { return None };
            let element = if is_shared { (i / GROUP, ((i % GROUP) ^ flip) & keep) } else { (0, (i ^ flip) & keep) };
            Some((position, i, is_write, element))
        })
        .collect();
    accesses.iter().enumerate().any(|(index, &(start, one, writes, element))| {
        accesses[index..].iter().any(|&(end, other, also_writes, same)| {
            let orders = |step: &Step| matches!(step, Step::Barrier(size) if one / size == other / size);
            element == same && one != other && (writes || also_writes) && !steps[start..end].iter().any(orders)
        })
    })
}

fn text_of(steps: &[Step], is_shared: bool) -> String {
    let (name, ty, storage, index) = if is_shared {
        ("shared", "!shared", "Workgroup", "%local")
    } else {
        ("data", "!buffer", "StorageBuffer", "%i")
    };
    let text = |(n, step): (usize, &Step)| match *step {
        Step::Barrier(size) => {
            let scope = if size == GROUP { "Workgroup" } else { "Subgroup" };
            format!("spirv.ControlBarrier <{scope}>, <{scope}>, <AcquireRelease|UniformMemory|WorkgroupMemory>\n")
        }
        Step::Access { is_write, flip, keep } => {
            let element = if keep == 0 { "%zero".to_owned() } else { format!("%kept{n}") };
            let access = match is_write {
                true => format!("spirv.Store \"{storage}\" %at{n}, %one"),
                false => format!("%read{n} = spirv.Load \"{storage}\" %at{n}"),
            };
            format!(
                "%flip{n} = spirv.Constant {flip} : i32
                %keep{n} = spirv.Constant {keep} : i32
                %flipped{n} = spirv.BitwiseXor {index}, %flip{n} : i32
                %kept{n} = spirv.BitwiseAnd %flipped{n}, %keep{n} : i32
                %at{n} = spirv.AccessChain %{name}[%zero, {element}] : {ty}, i32, i32 -> !spirv.ptr<i32, {storage}>
                {access} : i32\n"
            )
        }
    };
    steps.iter().enumerate().map(text).collect()
}

pub fn a_race_is_found_just_if_two_accesses_are_not_ordered() {
    let mut numbers =
        std::iter::successors(Some(1u32), |x| Some(x.wrapping_mul(747_796_405).wrapping_add(2_891_336_453)));
    let mut pick = |choices: &[u32]| choices[(numbers.next().unwrap() >> 16) as usize % choices.len()];
    let mut verdicts = [0; 2];
    for _ in 0..600 {
        let (groups, is_shared, has_barriers) = (pick(&[1, 2, 4]), pick(&[0, 1]) == 1, pick(&[0, 1, 1, 1]) == 1);
        let all = if is_shared { GROUP - 1 } else { 63 };
        let length = pick(&[2, 3, 5, 7, 9]);
        let step = |_| match pick(if has_barriers { &[0, 0, 1, SUBGROUP, GROUP] } else { &[0, 0, 1] }) {
            0 => {
                let (flip, keep) = (pick(&[0, 0, 1, 4, 8]) & all, pick(&[all, all, all, all - 3, 0]));
                Step::Access { is_write: false, flip, keep }
            }
            1 => Step::Access { is_write: true, flip: pick(&[0, 0, 0, 1, 4]), keep: all },
            size => Step::Barrier(size),
        };
        let steps: Vec<Step> = (0..length).map(step).collect();
        let is_found = !findings(&text_of(&steps, is_shared), groups, "").is_empty();
        assert_eq!(is_found, has_race(&steps, groups, is_shared), "{steps:?}, {groups} groups, shared: {is_shared}");
        verdicts[usize::from(is_found)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

/// More reads than may wait lie between a read and the write that it races with.
pub fn a_race_is_found_across_many_reads() {
    let read = |flip| text_of(&[Step::Access { is_write: false, flip, keep: GROUP - 1 }], true);
    let body = |first: u32| {
        format!(
            r#"{}
            %own = spirv.AccessChain %shared[%zero, %local] : !shared, i32, i32 -> !spirv.ptr<i32, Workgroup>
            %rounds = spirv.Constant 10000 : i32
            spirv.Branch ^loop(%zero : i32)
          ^loop(%round: i32):
            %again = spirv.Load "Workgroup" %own : i32
            %next = spirv.IAdd %round, %one : i32
            %goes_on = spirv.ULessThan %next, %rounds : i32
            spirv.BranchConditional %goes_on, ^loop(%next : i32), ^end
          ^end:
            spirv.Store "Workgroup" %own, %one : i32"#,
            read(first)
        )
    };
    assert_eq!([0, 1].map(|flip| findings(&body(flip), 1, "").len()), [0, 1]);
}

/// Each with the invocation that is furthest from the first and still in it.
const SCOPES: [(&str, u32); 4] = [("Invocation", 0), ("Subgroup", 1), ("Workgroup", SUBGROUP), ("Device", GROUP)];

/// What the invocation `who` does, and no other.
fn only(who: u32, work: &str) -> String {
    format!(
        "%who{who} = spirv.Constant {who} : i32
        %is{who} = spirv.IEqual %i, %who{who} : i32
        spirv.BranchConditional %is{who}, ^work{who}, ^done{who}
      ^work{who}:
        {work}
        spirv.Branch ^done{who}
      ^done{who}:\n"
    )
}

/// Adds to a flag. The order is that of the atomic itself, or else of a fence of this scope beside it.
fn signal(flag: &str, order: &str, scope: &str, fence: Option<&str>) -> String {
    let name = format!("{flag}{order}");
    let atomic = |semantics: &str| {
        format!(
            "%at_{name} = spirv.AccessChain %flags[%zero, %{flag}] : !buffer, i32, i32 -> !word
            %old_{name} = spirv.AtomicIAdd <{scope}> <{semantics}> %at_{name}, %one : !word\n"
        )
    };
    match fence.map(|scope| format!("spirv.MemoryBarrier <{scope}>, <{order}|UniformMemory>\n")) {
        None => atomic(&format!("{order}|UniformMemory")),
        Some(fence) if order == "Release" => fence + &atomic("None"),
        Some(fence) => atomic("None") + &fence,
    }
}

/// Invocation 0 writes and then does `release`, others do what is `between`, and the reader does `acquire` and reads.
fn hand_over(release: &str, between: &str, reader: u32, acquire: &str, operands: &str) -> String {
    let write = format!("spirv.Store \"StorageBuffer\" %at, %one {operands} : i32\n{release}");
    let read = format!("{acquire}%read = spirv.Load \"StorageBuffer\" %at {operands} : i32");
    let at = "%at = spirv.AccessChain %data[%zero, %zero] : !buffer, i32, i32 -> !word";
    format!("{at}\n{}{between}{}", only(0, &write), only(reader, &read))
}

pub fn each_side_of_a_hand_over_must_be_in_the_scope_of_the_other() {
    let fences = [None].into_iter().chain(SCOPES[1..].iter().map(Some));
    let sides: Vec<_> = fences.flat_map(|fence| SCOPES.map(|atomic| (atomic, fence.copied()))).collect();
    for (writer, reader) in sides.iter().flat_map(|writer| sides.iter().map(move |reader| (writer, reader))) {
        let [release, acquire] = [("Release", writer), ("Acquire", reader)]
            .map(|(order, (atomic, fence))| signal("zero", order, atomic.0, fence.map(|fence| fence.0)));
        let scopes = [Some(writer.0), writer.1, Some(reader.0), reader.1];
        let reach = scopes.into_iter().flatten().map(|scope| scope.1).min().unwrap();
        for distance in [1, SUBGROUP, GROUP] {
            let found = findings(&hand_over(&release, "", distance, &acquire, ""), 2, "{coherent}");
            assert_eq!(found.len(), usize::from(reach < distance), "{writer:?} to {reader:?} in {distance}");
        }
    }
}

pub fn a_hand_over_goes_on_through_a_wider_one() {
    for (first, second, races) in [("Workgroup", "Device", 0), ("Subgroup", "Device", 1), ("Device", "Workgroup", 1)] {
        let relay = signal("zero", "Acquire", first, None) + &signal("one", "Release", second, None);
        let (release, acquire) = (signal("zero", "Release", first, None), signal("one", "Acquire", second, None));
        let body = hand_over(&release, &only(SUBGROUP, &relay), 2 * GROUP, &acquire, "");
        assert_eq!(findings(&body, 3, "{coherent}").len(), races, "{first}, then {second}");
    }
}

pub fn only_coherent_memory_goes_to_another_workgroup() {
    let [release, acquire] = ["Release", "Acquire"].map(|order| signal("zero", order, "Device", None));
    let found =
        |reader, operands, attributes| findings(&hand_over(&release, "", reader, &acquire, operands), 2, attributes);
    assert!(found(SUBGROUP, "", "").is_empty());
    assert!(found(GROUP, "", "{coherent}").is_empty());
    assert!(found(GROUP, r#"["NonPrivatePointer"]"#, "").is_empty());
    let [race] = &found(GROUP, "", "")[..] else { panic!("one finding is expected") };
    assert!(race.message.ends_with("in another workgroup, but the memory is not coherent"), "{race:?}");
    assert_eq!(race.invocations, [[GROUP.into(), 0, 0], [0, 0, 0]]);
}

/// A kernel without barriers runs many workgroups at a time.
pub fn a_finding_names_invocations_of_different_workgroups() {
    let write = |n| {
        format!(
            "%at{n} = spirv.AccessChain %data[%zero, %one] : !buffer, i32, i32 -> !word
            spirv.Store \"StorageBuffer\" %at{n}, %one : i32"
        )
    };
    for [early, late] in [[11, 29], [11, 300]] {
        let found = findings(&(only(early, &write(0)) + &only(late, &write(1))), 40, "");
        assert_eq!(found[0].invocations, [[late.into(), 0, 0], [early.into(), 0, 0]]);
    }
}
