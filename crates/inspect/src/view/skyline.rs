//! Stacking lines along an axis so that no two cover each other, as the layout does with its lanes and its tracks.

use std::collections::BTreeMap;

/// How high each position is built up.
#[derive(Clone, Default)]
pub struct Skyline {
    /// Each height holds from its key up to the next. Before the first it is 0.
    steps: BTreeMap<i64, i64>,
}

impl Skyline {
    /// With these heights at 0, 1, 2 and so on.
    pub fn of(heights: impl IntoIterator<Item = i64>) -> Self {
        Self { steps: (0..).zip(heights).collect() }
    }

    fn height_at(&self, position: i64) -> i64 {
        self.steps.range(..=position).next_back().map_or(0, |(_, &height)| height)
    }

    /// Lays a line on all that is between two positions, both included, and gives the new height there. The steps that
    /// it covers are forgotten, so each is looked at only once.
    pub fn stack(&mut self, one: i64, other: i64, thickness: i64) -> i64 {
        let (first, end) = (one.min(other), one.max(other) + 1);
        let (at_first, beyond) = (self.height_at(first), self.height_at(end));
        let covered = self.steps.extract_if(first..end, |_, _| true).map(|(_, height)| height);
        let height = covered.fold(at_first, i64::max) + thickness;
        self.steps.extend([(first, height), (end, beyond)]);
        height
    }
}
