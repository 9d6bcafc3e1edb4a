//! The differences between two lists of lines.
//!
//! The search is git's: where the shortest script would take quadratic time, it settles for a longer one. That
//! depends on the lines alone, never on a clock.

use gix_imara_diff::{Algorithm, Diff, InternedInput, Interner};
use std::hash::Hash;
use std::ops::Range;

/// The places of some lines in the old list, and of those that stand for them in the new one.
pub type Change = [Range<usize>; 2];

/// How many of the lines that both lists start or end with are searched too, so that a change can slide among them.
const MARGIN: usize = 1000;

pub fn changes<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Change> {
    // To compare two lines costs far less than to intern them.
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let [start, end] = [start, end].map(|same| same.saturating_sub(MARGIN));
    let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.iter());
    input.update_after(new.iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks()
        .map(|hunk| [hunk.before, hunk.after].map(|run| start + run.start as usize..start + run.end as usize))
        .collect()
}

/// The hunks of a unified diff.
pub fn unified(old: &[&str], new: &[&str], context: usize) -> String {
    let span = |lines: Range<usize>| match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    };
    let mut text = String::new();
    for hunk in changes(old, new).chunk_by(|[one, _], [next, _]| next.start - one.end <= 2 * context) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let (before, after) = (context.min(first[0].start), context.min(old.len() - last[0].end));
        let [from, to] = [0, 1].map(|side| span(first[side].start - before..last[side].end + after));
        text += &format!("@@ -{from} +{to} @@\n");
        let mut add = |mark: &str, lines: &[&str]| text.extend(lines.iter().flat_map(|&line| [mark, line]));
        let mut next = first[0].start - before;
        for [removed, added] in hunk {
            add(" ", &old[next..removed.start]);
            add("-", &old[removed.clone()]);
            add("+", &new[added.clone()]);
            next = removed.end;
        }
        add(" ", &old[next..next + after]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::unified;

    #[test]
    fn hunks_are_those_of_diff() {
        let texts = ["a\nb\nc\nd\ne\nf\ng\n", "x\na\nb\nC\nd\ne\nf\n"];
        let [old, new] = &texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        assert_eq!(unified(old, new, 0), "@@ -0,0 +1 @@\n+x\n@@ -3 +4 @@\n-c\n+C\n@@ -7 +7,0 @@\n-g\n");
        assert_eq!(unified(old, new, 1), "@@ -1,4 +1,5 @@\n+x\n a\n b\n-c\n+C\n d\n@@ -6,2 +7 @@\n f\n-g\n");
    }

    #[test]
    fn a_change_far_from_both_ends_keeps_its_place() {
        let old: Vec<u32> = (0..5000).collect();
        let new = [&old[..2000], &[7000, 7001], &old[2001..]].concat();
        assert_eq!(super::changes(&old, &new), [[2000..2001, 2000..2002]]);
    }
}
