//! Folds the function bodies that both texts have, byte for byte, so that a comparison works only on the rest.
//!
//! A folded body is one line: its number, and each name in it that something outside it defines. Two such lines are
//! equal after renaming just if the bodies would be. Where one differs, its body must be compared in full after all.

use super::lines;
use crate::listing::{TokenKind, tokens_of};
use rayon::prelude::*;
use spirula_ir::{Map, Set, parallel};
use std::ops::Range;

/// Less text than this is not folded. The lines of a folded body that a diff shows as context keep their own names.
const WORTHWHILE: usize = 1 << 18;

const MARK: &str = "\"same.";

pub struct Twins<'a> {
    texts: [&'a str; 2],
    /// For each text, the places of its bodies that have a twin, and their numbers.
    places: [Vec<(Range<usize>, usize)>; 2],
    /// By number: the body, and its line if it is folded.
    bodies: Vec<(&'a str, Option<String>)>,
}

/// The lines between the braces of each function.
fn bodies(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open, mut at) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        match open {
            Some((start, indent)) if line.as_bytes().get(indent) == Some(&b'}') => {
                found.push(start..at);
                open = None;
            }
            None if line.ends_with("{\n") && line.trim_start().starts_with("spirv.func ") => {
                // Any deeper, the indentation would not tell which brace is the function's.
                let indent = line.len() - line.trim_start().len();
                open = (indent < 2 * spirula_text::SHALLOW_LEVELS).then_some((at + line.len(), indent));
            }
            _ => {}
        }
        at += line.len();
    }
    found
}

/// `None` if the body defines a symbol.
fn folded(body: &str, number: usize) -> Option<String> {
    let (mut line, mut seen) = (format!("{MARK}{number}\"("), Set::default());
    // Most lines name nothing but values of their own body.
    let may_matter = |line: &&str| line.bytes().any(|byte| b"@!#\"".contains(&byte)) || line.contains("%arg");
    for mut tokens in body.lines().filter(may_matter).map(|line| tokens_of(line.trim_start()).peekable()) {
        while let Some(token) = tokens.next() {
            let (before, after) = match token.kind {
                TokenKind::SymbolName => return None,
                TokenKind::Symbol | TokenKind::Alias => ("", ""),
                TokenKind::Value if token.text.starts_with("%arg") => ("", ""),
                TokenKind::Anchor => ("#spirv.anchor<", ">"),
                TokenKind::Struct if tokens.peek().is_some_and(|next| next.text.starts_with(", (")) => {
                    ("!spirv.struct<", ", ()>")
                }
                TokenKind::Struct => ("!spirv.struct<", ">"),
                _ => continue,
            };
            if seen.insert((token.text, after)) {
                line.extend([before, token.text, after, " "]);
            }
        }
    }
    Some(line + ")\n")
}

fn number_of(line: &str) -> Option<usize> {
    line.strip_prefix(MARK)?.split_once('"')?.0.parse().ok()
}

impl<'a> Twins<'a> {
    pub fn new(texts: [&'a str; 2]) -> Self {
        let mut twins = Self { texts, places: Default::default(), bodies: Vec::new() };
        if texts.iter().any(|text| text.len() < WORTHWHILE || text.contains(MARK)) {
            return twins;
        }
        let [old, new] = texts.map(bodies);
        let mut numbers: Map<&str, Option<usize>> = old.iter().map(|place| (&texts[0][place.clone()], None)).collect();
        for place in new {
            let body = &texts[1][place.clone()];
            let Some(number) = numbers.get_mut(body) else { continue };
            let number = *number.get_or_insert_with(|| {
                twins.bodies.push((body, None));
                twins.bodies.len() - 1
            });
            twins.places[1].push((place, number));
        }
        twins.places[0].extend(old.into_iter().filter_map(|place| Some((place.clone(), numbers[&texts[0][place]]?))));
        let fold = |(number, (body, line)): (usize, &mut (&str, _))| *line = folded(body, number);
        match parallel::is_worthwhile(parallel::ops_in_text(twins.bodies.iter().map(|body| body.0.len()).sum())) {
            true => twins.bodies.par_iter_mut().enumerate().for_each(fold),
            false => twins.bodies.iter_mut().enumerate().for_each(fold),
        }
        twins
    }

    pub fn fold(&self, side: usize) -> String {
        let (mut text, mut at) = (String::new(), 0);
        for (place, number) in &self.places[side] {
            if let Some(line) = &self.bodies[*number].1 {
                text.extend([&self.texts[side][at..place.start], line]);
                at = place.end;
            }
        }
        text + &self.texts[side][at..]
    }

    /// Stops folding the bodies whose lines differ between two renamed texts. False if there are none.
    pub fn open_changed(&mut self, old: &str, new: &str) -> bool {
        if self.bodies.is_empty() {
            return false;
        }
        let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
        let changed =
            lines::changes(&old, &new).into_iter().flat_map(|[removed, added]| old[removed].iter().chain(&new[added]));
        let numbers: Vec<_> = changed.filter_map(|line| number_of(line)).collect();
        numbers.iter().for_each(|&number| self.bodies[number].1 = None);
        !numbers.is_empty()
    }

    pub fn open_all(&mut self) {
        self.bodies.iter_mut().for_each(|body| body.1 = None);
    }

    /// The lines of a renamed text, with each folded body spelt out.
    pub fn unfold<'b>(&'b self, text: &'b str) -> Vec<&'b str> {
        let body =
            |line: &'b str| number_of(line).and_then(|number| self.bodies.get(number)).map_or(line, |body| body.0);
        text.split_inclusive('\n').flat_map(|line| body(line).split_inclusive('\n')).collect()
    }
}
