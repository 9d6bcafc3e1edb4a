#![no_main]

use spirula_validate::{Options, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(words) = spirula_decode::words(bytes) {
        for target in ["spv1.6", "vulkan1.0", "vulkan1.4", "opencl2.2"].map(Target::named).into_iter().flatten() {
            spirula_validate::validate(&words, Options { target, ..Options::default() });
        }
    }
    if let Ok(module) = spirula::Module::from_binary(bytes, &Default::default()) {
        spirula_fuzz::every_step::use_in_every_way(module);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    spirula_fuzz::mutate(spirula_fuzz::damage::binary, data, size, room, seed)
});
