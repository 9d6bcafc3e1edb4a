//! Regions, blocks and their arguments.

use super::{Parser, Result};
use spirula_ir::syntax::{Argument, OpState, Reader};
use spirula_ir::{Block, Body, OpKind, Region, Traits, builtin, limits};

impl Parser<'_> {
    /// The region of an op of this kind, in the current body.
    pub fn region(&mut self, owner: OpKind, arguments: &[Argument]) -> Result<Region> {
        let region = self.body.create_region();
        self.fill_region(owner, region, arguments)?;
        Ok(region)
    }

    /// The region of an isolated op. `arguments` are those of its first block, if the op's syntax has named them.
    pub fn isolated_region(&mut self, owner: OpKind, arguments: &[Argument]) -> Result<Box<Body>> {
        let scratch = self.spare_bodies.pop().unwrap_or_default();
        let (outer, outer_uses) = (std::mem::replace(&mut self.body, scratch), self.scopes.isolate());
        self.fill_region(owner, Body::ROOT, arguments)?;
        self.resolve_forward_uses()?;
        self.scopes.leave_isolation(outer_uses);
        let built = Box::new(self.body.take_compact());
        self.spare_bodies.push(std::mem::replace(&mut self.body, outer));
        Ok(built)
    }

    /// Reads the next region of an op, which is its nested body if the op is isolated.
    pub(super) fn any_region(&mut self, state: &mut OpState) -> Result {
        let kind = state.kind;
        if !kind.is(Traits::ISOLATED) {
            state.regions.push(self.region(kind, &[])?);
        } else if state.nested.replace(self.isolated_region(kind, &[])?).is_some() {
            return self.fail_at(state.position, format!("'{}' has only one region", kind.name()));
        }
        Ok(())
    }

    /// Runs `read` one level of regions down.
    pub fn in_region<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.region_depth >= limits::REGION_DEPTH {
            return self.fail(format!("regions nest deeper than the limit of {}", limits::REGION_DEPTH));
        }
        self.region_depth += 1;
        let mark = self.scopes.open_region();
        let outcome = crate::descend(self.region_depth, || read(self))?;
        self.close_region(mark)?;
        self.region_depth -= 1;
        Ok(outcome)
    }

    fn fill_region(&mut self, owner: OpKind, region: Region, arguments: &[Argument]) -> Result {
        let outer_dialect = self.default_dialect;
        if owner != builtin::Unregistered {
            self.default_dialect = owner.default_dialect();
        }
        self.expect(b'{')?;
        self.in_region(|this| this.blocks(owner, region, arguments))?;
        self.default_dialect = outer_dialect;
        self.expect(b'}')
    }

    fn blocks(&mut self, owner: OpKind, region: Region, arguments: &[Argument]) -> Result {
        let mut block = match self.peek() {
            b'}' if arguments.is_empty() => return Ok(()),
            b'^' if arguments.is_empty() => self.block_header(region)?,
            b'^' => return self.fail("the first block takes no label when the signature names its arguments"),
            _ => self.body.add_block(region),
        };
        arguments.iter().try_for_each(|&argument| self.add_argument(block, argument))?;
        if owner.is(Traits::FUNCTION) && region == Body::ROOT {
            block = self.read_in_pieces(owner, block)?;
        }
        self.ops_before(usize::MAX, region, block).map(drop)
    }

    /// Reads the ops and the blocks of a region that start before an offset, and gives the last block.
    pub(super) fn ops_before(&mut self, end: usize, region: Region, mut block: Block) -> Result<Block> {
        while self.position < end {
            match self.peek() {
                b'}' => break,
                b'^' => block = self.block_header(region)?,
                _ => self.operation(block)?,
            }
        }
        Ok(block)
    }

    fn block_header(&mut self, region: Region) -> Result<Block> {
        let block = self.define_label(region)?;
        if self.peek() == b'(' {
            self.list(b"()", |this| {
                let name = this.value_name()?;
                this.expect(b':')?;
                let (ty, loc) = (this.ty()?, this.trailing_location()?);
                this.add_argument(block, Argument { name, ty, loc })
            })?;
        }
        self.expect(b':')?;
        Ok(block)
    }

    fn add_argument(&mut self, block: Block, Argument { name, ty, loc }: Argument) -> Result {
        let (value, origin) = (self.body.add_argument(block, ty), self.origin(name.position(), loc));
        if origin.loc.is_some() {
            self.body.set_argument_origin(value, origin);
        }
        self.define(name, value, 1)
    }
}
