//! Hints for misspelt names.

/// What to append to the error about an unknown name: `; did you mean 'X'?`, or nothing if no known name is close.
///
/// Case, and a prefix that ends in a dot, only break ties: `spirv.Sqrt` finds `spirv.GL.Sqrt`.
#[cold]
pub fn did_you_mean<'a>(unknown: impl AsRef<[u8]>, known: impl IntoIterator<Item = &'a str>) -> String {
    let unknown = String::from_utf8_lossy(unknown.as_ref());
    let last_part = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let word = last_part(&unknown);
    let reach = word.len().div_ceil(4).min(3);
    let distance = |name: &'a str| {
        let part = last_part(name);
        let edits = (part.len().abs_diff(word.len()) <= reach).then(|| strsim::osa_distance(&word, &part))?;
        let whole = || strsim::osa_distance(&unknown[..unknown.floor_char_boundary(100)], name);
        (edits <= reach && edits < word.len()).then(|| (edits, whole(), name))
    };
    let closest = known.into_iter().filter_map(distance).min_by_key(|&(edits, whole, _)| (edits, whole));
    closest.map_or_else(String::new, |(.., name)| format!("; did you mean '{name}'?"))
}
