//! Anchors, by which an instruction names a value or a block that no SSA operand can reach.

use crate::Result;
use crate::writer::Writer;
use spirula_ir::{Attr, Body, Map, NamedAttr, Op, Record, Traits, names};

impl Writer<'_> {
    /// Whether an anchor is on a terminator; `None` if it is nowhere.
    fn find_anchor(&mut self, name: Attr) -> Option<bool> {
        let (context, module) = (self.context, self.module);
        let find_all = || {
            let mut found = Map::default();
            for (routine, body) in module.top_ops().filter_map(|op| Some((op, module.nested(op)?))) {
                let arguments =
                    module.attr(routine, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
                let lists = arguments
                    .iter()
                    .filter_map(|&attrs| Some((context.entries(attrs)?, false)))
                    .chain(body.walk(Body::ROOT).map(|op| (body.attrs(op), body.kind(op).is(Traits::TERMINATOR))));
                for (attrs, is_terminator) in lists {
                    if let Some(name) = NamedAttr::find(attrs, names::DEBUG_ANCHOR) {
                        *found.entry(name).or_default() |= is_terminator;
                    }
                }
            }
            found
        };
        self.anchors.placed.get_or_insert_with(find_all).get(&name).copied()
    }

    pub fn is_label(&mut self, attr: Attr) -> bool {
        let name = self.context.fields(attr, Record::Anchor).and_then(|fields| fields[0]);
        name.and_then(|name| self.find_anchor(name)) == Some(true)
    }

    pub fn anchor_id(&mut self, name: Attr) -> Result<u32> {
        if self.find_anchor(name).is_none() {
            return Err(self.error("no value or block has the anchor that is named here"));
        }
        let id = self.anchors.ids.get(&name).map(|&(id, _)| id).unwrap_or_else(|| self.new_id());
        self.anchors.ids.entry(name).or_insert((id, false));
        Ok(self.anchors.late_labels.get(&name).copied().unwrap_or(id))
    }

    /// An anchor may be on an op that gives no id.
    pub fn check_anchors(&self) -> Result<()> {
        let loose = self.anchors.ids.iter().filter(|(_, (_, is_taken))| !is_taken).min_by_key(|(_, (id, _))| id);
        match loose.and_then(|(name, _)| name.as_string()) {
            Some(name) => {
                Err(self
                    .error(format!("the anchor {:?} is on no value or block that is written", self.context.text(name))))
            }
            None => Ok(()),
        }
    }

    /// Whether an op is about a value or a block that a pass has removed. If it is non-semantic, it goes with that.
    pub fn names_lost_anchor(&mut self, body: &Body, op: Op) -> bool {
        let context = self.context;
        let values = body
            .attrs(op)
            .iter()
            .flat_map(|entry| context.items(entry.value).unwrap_or(std::slice::from_ref(&entry.value)));
        values
            .filter_map(|&value| context.fields(value, Record::Anchor)?[0])
            .any(|name| self.find_anchor(name).is_none())
    }
}
