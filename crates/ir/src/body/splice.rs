//! Joining two bodies that were built apart, as when several threads each read a piece of one large function.

use super::{
    ARGUMENT, Block, BlockData, Body, Links, Op, OpData, PLACEHOLDER, Region, RegionData, Span, Successor, Value,
    ValueData,
};
use crate::SideTable;

/// What the keys of a body that has been appended to another are there.
pub struct Appended {
    same_blocks: SideTable<Block, Option<Block>>,
    first_block: usize,
    first_value: usize,
}

impl Appended {
    #[inline]
    pub fn block(&self, block: Block) -> Block {
        self.same_blocks[block].unwrap_or(Block::from_index(self.first_block + block.index()))
    }

    #[inline]
    pub fn value(&self, value: Value) -> Value {
        Value::from_index(self.first_value + value.index())
    }
}

impl Span {
    fn moved(self, distance: usize) -> Self {
        Self { start: self.start + distance as u32, ..self }
    }
}

impl Body {
    /// Moves all of `piece` to the end of this body: the blocks of its root region follow those of this one's.
    ///
    /// `same_blocks` pairs blocks of the piece with blocks here that they are: such a block gains the piece's ops, and at most
    /// one of the two may have arguments. `same_values` gives the value here that each placeholder of the piece stands for.
    pub fn append_piece(
        &mut self,
        piece: Self,
        same_blocks: &[(Block, Block)],
        same_values: &[(Value, Value)],
    ) -> Appended {
        let mut new = Appended {
            same_blocks: SideTable::default(),
            first_block: self.blocks.len(),
            first_value: self.values.len(),
        };
        same_blocks.iter().for_each(|&(theirs, ours)| new.same_blocks[theirs] = Some(ours));
        let mut stand_ins = SideTable::default();
        same_values.iter().for_each(|&(theirs, ours)| stand_ins[theirs] = Some(ours));

        let (first_op, first_region, first_link) = (self.ops.len(), self.regions.len(), self.links.len());
        let op = |op: Op| Op::from_index(first_op + op.index());
        // The piece's root is this body's, so its other regions move up by one.
        let region = |region: Region| {
            region.index().checked_sub(1).map_or(Self::ROOT, |rest| Region::from_index(first_region + rest))
        };
        // These count from 1, and 0 is none.
        let ordinal = |ordinal: u32, before: usize| if ordinal == 0 { 0 } else { ordinal + before as u32 };

        self.ops.extend(piece.ops.values().iter().map(|data| OpData {
            attr_start: data.attr_start + self.attr_pool.len() as u32,
            operands: data.operands.moved(self.value_pool.len()),
            results: data.results.moved(new.first_value),
            links: ordinal(data.links, first_link),
            block: data.block.map(|block| new.block(block)),
            previous: data.previous.map(op),
            next: data.next.map(op),
            ..*data
        }));
        self.values.extend(piece.values.values().iter().map(|&ValueData { ty, def }| {
            let def = match def {
                PLACEHOLDER => PLACEHOLDER,
                _ if def & ARGUMENT == 0 => def + first_op as u32,
                _ => new.block(Block::from_index((def ^ ARGUMENT) as usize)).index() as u32 | ARGUMENT,
            };
            ValueData { ty, def }
        }));
        self.blocks.extend(piece.blocks.values().iter().map(|data| BlockData {
            first: data.first.map(op),
            last: data.last.map(op),
            region: data.region.map(region),
            arguments: data.arguments.moved(self.value_pool.len()),
        }));
        self.regions.extend(piece.regions.values()[1..].iter().map(|data| RegionData {
            owner: data.owner.map(op),
            blocks: data.blocks.iter().map(|&block| new.block(block)).collect(),
        }));
        self.links.extend(piece.links.iter().map(|links| Links {
            successors: links.successors.moved(self.successor_pool.len()),
            forwarded: links.forwarded,
            regions: links.regions.moved(self.region_pool.len()),
            nested: ordinal(links.nested, self.nested.len()),
        }));
        self.value_pool.extend(piece.value_pool.iter().map(|&value| stand_ins[value].unwrap_or(new.value(value))));
        self.highest_kind = self.highest_kind.max(piece.highest_kind);
        self.attr_pool.extend_from_slice(&piece.attr_pool);
        self.successor_pool
            .extend(piece.successor_pool.iter().map(|&edge| Successor { block: new.block(edge.block), ..edge }));
        self.region_pool.extend(piece.region_pool.iter().copied().map(region));
        for (&argument, &origin) in piece.argument_origins.iter().flat_map(|origins| origins.iter()) {
            self.set_argument_origin(new.value(argument), origin);
        }
        for block in piece.blocks(Self::ROOT).iter().map(|&block| new.block(block)) {
            if block.index() >= new.first_block || self.region_of(block).is_none() {
                self.append_block(Self::ROOT, block);
            }
        }
        self.nested.extend(piece.nested.into_iter().map(|(owner, body)| (op(owner), body)));
        for &(theirs, ours) in same_blocks {
            let copy = std::mem::take(&mut self.blocks[Block::from_index(new.first_block + theirs.index())]);
            self.continue_block(ours, copy);
        }
        new
    }

    /// Gives a block the arguments and the ops of another, which already name it as theirs.
    fn continue_block(&mut self, block: Block, rest: BlockData) {
        let data = &mut self.blocks[block];
        if rest.arguments.count > 0 {
            debug_assert_eq!(data.arguments.count, 0, "only one of the two blocks may have arguments");
            data.arguments = rest.arguments;
        }
        let Some(first) = rest.first else { return };
        match std::mem::replace(&mut data.last, rest.last) {
            Some(last) => (self.ops[last].next, self.ops[first].previous) = (Some(first), Some(last)),
            None => data.first = Some(first),
        }
    }
}
