#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    spirula_fuzz::every_step::use_as_model(bytes);
});
