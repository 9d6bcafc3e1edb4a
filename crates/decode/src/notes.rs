//! The names and decorations of a binary, grouped by the id that they describe. Decoration groups are applied here.

use crate::Result;
use crate::index::Index;
use spirula_analysis::Graph;
use spirula_ir::grammar::opcode::*;
use spirula_ir::limits;

/// A name or a decoration of an id, or of one of its members.
#[derive(Clone, Copy)]
pub struct Note {
    pub offset: u32,
    pub member: Option<u32>,
}

pub struct Annotations {
    notes: Vec<Note>,
    by_target: Graph,
}

impl Annotations {
    pub fn new(index: &Index<'_>) -> Result<Self> {
        let (mut notes, mut targets, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for &offset in &index.annotations {
            let inst = index.at(offset as usize);
            let (target, member) = match inst.opcode {
                GroupDecorate | GroupMemberDecorate => {
                    groups.push(inst);
                    continue;
                }
                Name | Decorate | DecorateId | DecorateString => (inst.split::<2>()?.0[0], None),
                _ => inst.split::<3>().map(|([target, member, _], _)| (target, Some(member)))?,
            };
            if index.offset_of(target) != 0 {
                targets.push(target);
                notes.push(Note { offset, member });
            }
        }
        let group_by_target = |targets: &[u32]| {
            let nodes = targets.iter().max().map_or(0, |&last| last as usize + 1);
            Graph::new(nodes, targets.iter().copied().zip(0..))
        };
        let direct = Self { by_target: group_by_target(&targets), notes };
        if groups.is_empty() {
            return Ok(direct);
        }
        let (mut notes, mut room) = (direct.notes.clone(), index.words.len() + limits::GROUP_WORDS);
        for inst in groups {
            let ([group], rest) = inst.split()?;
            let words: usize = direct.of(group).map(|note| index.at(note.offset as usize).words.len()).sum();
            room = room.checked_sub(words.saturating_mul(rest.len().max(1))).ok_or_else(|| {
                inst.error(format!("decoration groups expand past the limit of {} words", limits::GROUP_WORDS))
            })?;
            let is_decoration = |note: &Note| note.member.is_none() && index.at(note.offset as usize).opcode != Name;
            let applied: Vec<Note> = direct.of(group).filter(is_decoration).collect();
            let each = rest.chunks(if inst.opcode == GroupDecorate { 1 } else { 2 });
            for target in each.filter(|target| index.offset_of(target[0]) != 0) {
                targets.extend(applied.iter().map(|_| target[0]));
                notes.extend(applied.iter().map(|note| Note { member: target.get(1).copied(), ..*note }));
            }
        }
        Ok(Self { by_target: group_by_target(&targets), notes })
    }

    #[inline]
    fn positions(&self, id: u32) -> &[u32] {
        if (id as usize) < self.by_target.node_count() { self.by_target.successors(id) } else { &[] }
    }

    #[inline]
    pub fn has_any(&self, id: u32) -> bool {
        !self.positions(id).is_empty()
    }

    pub fn of(&self, id: u32) -> impl Iterator<Item = Note> {
        self.positions(id).iter().map(|&position| self.notes[position as usize])
    }
}
