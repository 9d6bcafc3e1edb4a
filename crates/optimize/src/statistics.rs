//! How many ops each step removed, and how long it took.

use spirula_passes::Message;
use std::time::{Duration, Instant};

/// The steps in the order in which they first ran. `None` if nobody asked, so that counting costs nothing.
pub struct Statistics(Option<Vec<(&'static str, isize, Duration)>>);

impl Statistics {
    pub fn new(is_wanted: bool) -> Self {
        Self(is_wanted.then(Vec::new))
    }

    /// Empty statistics, for work that is to be added to these.
    pub fn fork(&self) -> Self {
        Self::new(self.0.is_some())
    }

    #[inline]
    pub fn measure<S, T>(
        &mut self,
        step: &'static str,
        subject: &mut S,
        size: fn(&S) -> usize,
        work: impl FnOnce(&mut S) -> T,
    ) -> T {
        let before = self.0.is_some().then(|| (size(subject), Instant::now()));
        let outcome = work(subject);
        if let Some((before, start)) = before {
            let time = start.elapsed();
            self.add(step, before as isize - size(subject) as isize, time);
        }
        outcome
    }

    fn add(&mut self, step: &'static str, removed: isize, time: Duration) {
        let Some(rows) = &mut self.0 else { return };
        match rows.iter_mut().find(|row| row.0 == step) {
            Some(row) => (row.1, row.2) = (row.1 + removed, row.2 + time),
            None => rows.push((step, removed, time)),
        }
    }

    pub fn join(&mut self, other: Self) {
        other.0.into_iter().flatten().for_each(|(step, removed, time)| self.add(step, removed, time));
    }

    /// Joins steps that ran within the one called `outer`, whose own figures then leave them out.
    pub fn join_within(&mut self, outer: &'static str, other: Self) {
        for &(_, removed, time) in other.0.iter().flatten() {
            for row in self.0.iter_mut().flatten().filter(|row| row.0 == outer) {
                (row.1, row.2) = (row.1 - removed, row.2.saturating_sub(time));
            }
        }
        self.join(other);
    }

    pub fn into_messages(self) -> impl Iterator<Item = Message> {
        self.0.into_iter().flatten().map(|(step, removed, time)| Message::Statistic {
            pass: step.into(),
            removed,
            time,
        })
    }
}
