//! The steps that change control flow. Each leaves it structured.

pub mod hoist;
mod merge;
pub mod phis;
pub mod propagate;
mod prune;
pub mod selects;
pub mod unroll;

use crate::function::Function;

/// Takes the branches whose conditions are constant, erases what nothing reaches, and removes the constructs and blocks
/// that choose nothing. Afterwards each region lists a block after those that lead to it, back edges aside.
/// Says whether anything changed.
pub fn tidy(function: &mut Function) -> bool {
    if function.is_rigid || !function.has_branches() {
        return false;
    }
    let (predecessors, pruned) = prune::run(function);
    let merged = merge::run(function, predecessors);
    function.commit();
    pruned || merged
}
