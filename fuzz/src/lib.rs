//! What the fuzz targets share with their short run in the tests.

#[path = "../../crates/spirula/tests/properties/damage.rs"]
pub mod damage;
#[path = "../../crates/spirula/tests/properties/every_step.rs"]
pub mod every_step;
#[path = "../../crates/spirula/tests/properties/random.rs"]
pub mod random;

use random::Random;

/// Changes the first `size` bytes of `data` with `damage`, or as libFuzzer would, and gives their new size.
pub fn mutate(
    damage: fn(&[u8], &mut Random) -> Vec<u8>,
    data: &mut [u8],
    size: usize,
    room: usize,
    seed: u32,
) -> usize {
    let mut random = Random(seed.into());
    match random.chance(70).then(|| damage(&data[..size], &mut random)).filter(|changed| changed.len() <= room) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
}
