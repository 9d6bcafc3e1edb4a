#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(words) = spirula_decode::words(bytes) {
        spirula_validate::validate(&words, Default::default());
    }
    if let Ok(module) = spirula::Module::from_binary(bytes, &Default::default()) {
        spirula_fuzz::use_in_every_way(module);
    }
});
