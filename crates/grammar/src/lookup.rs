//! String tables that are hashed at compile time, so that start-up builds nothing.

/// An open-addressed index of a fixed list of strings. `N` is a power of two above the list's length.
pub struct Index<const N: usize>([u16; N]);

const EMPTY: u16 = u16::MAX;

/// Mixes the length with three samples, which is enough to spread the names that the tables hold.
#[inline]
const fn hash(text: &[u8]) -> usize {
    let middle = text.split_at(text.len().saturating_sub(8) / 2).1;
    let sample = match (text.first_chunk::<8>(), middle.first_chunk::<8>(), text.last_chunk::<8>()) {
        (Some(first), Some(middle), Some(last)) => {
            u64::from_le_bytes(*first).rotate_left(13)
                ^ u64::from_le_bytes(*middle).rotate_left(29)
                ^ u64::from_le_bytes(*last)
        }
        _ => {
            let (mut packed, mut index) = (0, 0);
            while index < text.len() {
                packed = packed << 8 | text[index] as u64;
                index += 1;
            }
            packed
        }
    };
    let mixed = (sample ^ sample >> 31).wrapping_add(text.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> 44) as usize
}

/// Whether two names are equal. One of a usual length takes two overlapping loads, which cost less than a call of `memcmp`.
#[inline(always)]
pub fn is_same(one: &[u8], other: &[u8]) -> bool {
    #[inline(always)]
    fn ends_agree<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        one.first_chunk::<N>() == other.first_chunk() && one.last_chunk::<N>() == other.last_chunk()
    }
    one.len() == other.len()
        && match one.len() {
            4..8 => ends_agree::<4>(one, other),
            8..16 => ends_agree::<8>(one, other),
            16..=32 => ends_agree::<16>(one, other),
            _ => one == other,
        }
}

/// `str::starts_with`, for constants.
pub const fn starts_with(text: &str, start: &str) -> bool {
    let (text, start) = (text.as_bytes(), start.as_bytes());
    let mut index = 0;
    while index < start.len() && index < text.len() && text[index] == start[index] {
        index += 1;
    }
    index == start.len()
}

impl<const N: usize> Index<N> {
    /// Indexes `names`. Empty names are left out; of equal names, the first is found.
    pub const fn new(names: &[&str]) -> Self {
        assert!(N.is_power_of_two() && names.len() < N);
        let mut slots = [EMPTY; N];
        let mut index = 0;
        while index < names.len() {
            if !names[index].is_empty() {
                let mut slot = hash(names[index].as_bytes()) % N;
                while slots[slot] != EMPTY {
                    slot = (slot + 1) % N;
                }
                slots[slot] = index as u16;
            }
            index += 1;
        }
        Self(slots)
    }

    /// The position of `text` in the list that was indexed, whose entries `name_at` gives.
    #[inline(always)]
    pub fn find(&self, text: &[u8], name_at: impl Fn(usize) -> &'static [u8]) -> Option<usize> {
        let mut slot = hash(text) % N;
        while self.0[slot] != EMPTY {
            if is_same(name_at(self.0[slot].into()), text) {
                return Some(self.0[slot].into());
            }
            slot = (slot + 1) % N;
        }
        None
    }

    /// [`Self::find`], for constants.
    pub const fn find_const(&self, text: &str, names: &[&str]) -> Option<usize> {
        let mut slot = hash(text.as_bytes()) % N;
        while self.0[slot] != EMPTY {
            let name = names[self.0[slot] as usize];
            if name.len() == text.len() && starts_with(name, text) {
                return Some(self.0[slot] as usize);
            }
            slot = (slot + 1) % N;
        }
        None
    }
}
