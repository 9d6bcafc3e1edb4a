//! The library's calls for what is no plain buffer, and what it finds in values.

use spirula::run::{Addressing, Dispatch, Element, Filter, FindingKind, Slot};
use spirula::{DecodeOptions, Module};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

fn module(binary: &[u8]) -> Module {
    Module::from_binary(binary, &DecodeOptions::default()).unwrap()
}

pub fn images_addresses_members_and_printing() {
    let (mut picture, mut target) = ([0.0f32, 1.0, 1.0, 0.0], [9u8; 8]);
    let (mut sums, mut first, mut second) = ([0.0f32; 2], [3.0f32], [5.0f32]);
    let dispatch = Dispatch::new()
        .image((0, 0), &mut picture, Element::F32, &[1, 2, 2])
        .sampler((0, 0), Filter::Linear, Addressing::Clamp)
        .image((0, 1), &mut target, Element::U8, &[1, 2, 4])
        .buffer(Slot::element(0, 2, 0), &mut first)
        .typed_buffer(Slot::element(0, 2, 1), &mut second, Element::F32)
        .member("scale", "2,-1")
        .buffer(Slot::Member("sums".into()), &mut sums);
    let report = module(include_bytes!("resources.spv")).dispatch(dispatch).unwrap();
    assert_eq!(report.printed, b"0: 0.5, 0.5\n1: 1.0, 0.0\n");
    assert_eq!((sums, target), ([6.0, -5.0], [128, 128, 0, 255, 255, 0, 0, 255]));
}

pub fn data_that_does_not_fit_is_refused() {
    let refusal =
        |dispatch| module(include_bytes!("resources.spv")).dispatch(dispatch).unwrap_err().message().to_owned();
    let (mut doubles, mut flat) = ([0.0f64], [0u8; 4]);
    for (dispatch, cause) in [
        (Dispatch::new().member("scale", "1,2"), "the member 'sums' of the push constants (@Parameters) is left out"),
        (Dispatch::new().member("scale", 1), "takes 2 numbers"),
        (Dispatch::new().member("size", 1), "a member 'size'; there is 'scale', 'sums'"),
        (
            Dispatch::new().push_constants(&[0u32; 3]),
            "12 bytes are given for the push constants (@Parameters), and 16 are needed",
        ),
        (Dispatch::new().typed_buffer((0, 2), &mut doubles, Element::F64), "holds f64, and the kernel reads f32"),
        (Dispatch::new().image((0, 1), &mut flat, Element::U8, &[4]), "(H, W, C)"),
    ] {
        let said = refusal(dispatch);
        assert!(said.contains(cause), "{said}");
    }
}

pub fn only_bad_values_that_are_used_are_findings() {
    let mut data = [0u32; 32];
    let report =
        module(include_bytes!("values.spv")).dispatch(Dispatch::new().buffer((0, 0), &mut data).check(true)).unwrap();
    let found = report
        .findings
        .iter()
        .map(|it| (it.kind, it.resource.as_deref(), it.site.location.as_ref().unwrap().line, it.count));
    let expected = [
        (FindingKind::Undefined, None, 8, 2),
        (FindingKind::Uninitialized, Some("sum"), 13, 4),
        (FindingKind::DivergentBarrier, None, 14, 1),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(report.findings[1].site.quote.as_deref(), Some("  data[24 + i] = sum;"));
}

pub fn a_timeout_stops_an_endless_dispatch() {
    let mut data = [0u32; 32];
    let dispatch =
        Dispatch::new().groups([1 << 30, 1 << 30, 1]).buffer((0, 0), &mut data).timeout(Duration::from_millis(20));
    assert!(
        module(include_bytes!("values.spv")).dispatch(dispatch).unwrap_err().message().contains("the time ran out")
    );
}

pub fn one_request_to_stop_ends_every_thread() {
    let (mut data, asked) = ([0u32; 32], AtomicU32::new(0));
    let must_stop = || asked.fetch_add(1, Ordering::Relaxed) == 10;
    let dispatch = Dispatch::new().groups([1 << 30, 1 << 30, 1]).buffer((0, 0), &mut data).interrupt_when(&must_stop);
    let error = module(include_bytes!("values.spv")).dispatch(dispatch).unwrap_err();
    assert_eq!(error.message(), "the kernel was interrupted");
}

pub fn a_dispatch_owes_nothing_to_the_last() {
    let relu = module(include_bytes!("../../../../examples/relu.spv"));
    // The number of workgroups, the length of the buffer, and whether the run is checked.
    for (groups, length, checks) in [(1, 128, false), (2, 128, false), (2, 100, false), (2, 100, true), (2, 128, true)]
    {
        let mut data = vec![-1.0f32; length];
        let report = relu.dispatch(Dispatch::new().groups([groups, 1, 1]).buffer((0, 0), &mut data).check(checks));
        assert_eq!(report.unwrap().findings.len(), usize::from(checks && length < 128));
        assert_eq!(data.iter().filter(|&&value| value == 0.0).count(), length.min(64 * groups as usize));
    }
}
