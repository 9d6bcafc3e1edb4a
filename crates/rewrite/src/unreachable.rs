//! Erases the blocks that nothing branches to.
//!
//! A construct keeps its merge block and its continue target even so, because SPIR-V requires them. What they used from
//! an erased block becomes undefined.

use crate::editor::Editor;
use spirula_analysis::reachable_blocks;
use spirula_ir::{Block, Body, Op, Region, SideTable, op, structured};

/// The blocks that a region needs even if nothing reaches them: its entry, merge and continue blocks.
pub(crate) fn fixed_blocks(body: &Body, region: Region) -> impl Iterator<Item = Block> + use<> {
    let (blocks, kind) = (body.blocks(region), body.owner(region).map(|owner| body.kind(owner)));
    let merge = blocks.last().filter(|_| kind.is_some_and(structured::is_construct));
    let in_loop = match kind {
        Some(op::Loop) => [
            blocks.get(1).copied(),
            spirula_ir::spirv::continue_block(body, region),
            blocks.iter().nth_back(1).copied(),
        ],
        _ => [None; 3],
    };
    [blocks.first().copied(), merge.copied()].into_iter().chain(in_loop).flatten()
}

pub(crate) fn erase(editor: &mut Editor) -> bool {
    if editor.body.block_count() == 1 {
        return false;
    }
    let mut is_reached = SideTable::sized(editor.body.block_count(), false);
    let mut lost = Vec::new();
    for region in (0..editor.body.region_count()).map(Region::from_index) {
        let body = &*editor.body;
        if body.blocks(region).len() < 2 || body.owner(region).is_some_and(|owner| body.block_of(owner).is_none()) {
            continue;
        }
        for start in fixed_blocks(body, region) {
            reachable_blocks::depth_first(body, start, |block| !is_reached.replace(block, true));
        }
        if !body.blocks(region).iter().all(|&block| is_reached[block]) {
            let (kept, dropped): (Vec<_>, Vec<_>) = body.blocks(region).iter().partition(|&&block| is_reached[block]);
            editor.body.set_blocks(region, &kept);
            lost.extend(dropped);
        }
    }
    let mut orphans = Vec::new();
    for &block in &lost {
        orphans.extend_from_slice(editor.body.arguments(block));
        while let Some(op) = editor.body.last_op(block) {
            orphans.extend(editor.body.results(op));
            editor.erase(op);
        }
    }
    // A merge or continue block that stays, though nothing reaches it, may use what was erased.
    let start: Option<Op> = editor.body.top_ops().next();
    for (orphan, start) in orphans.into_iter().filter_map(|orphan| Some((orphan, start?))) {
        if editor.is_used(orphan) {
            let undefined = editor.build(start, op::Undef, &[], editor.body.type_of(orphan));
            editor.replace_uses(orphan, undefined);
        }
    }
    !lost.is_empty()
}
