//! How LLVM's types lie in memory, on the 64-bit targets that LLVM has.

use spirula_ir::llvm::Form;
use spirula_ir::{Context, Map, Type, grow_stack};
use std::cell::RefCell;

/// The line of LLVM IR that states this layout.
pub const DATA_LAYOUT: &str = "target datalayout = \"e-i64:64\"\n";

/// How large a type is, by several measures. Each stops at `u64::MAX`.
#[derive(Clone, Copy)]
pub struct Extent {
    /// With the padding that an array puts after it.
    pub size: u64,
    pub alignment: u64,
    /// How many scalars it holds. A pointer counts as two.
    pub leaves: u64,
    /// The same, but that an empty struct or array counts as one: it too takes work to copy.
    pub parts: u64,
    /// About how long its text is: a scalar takes one word, and an array or a struct two more than its parts.
    pub words: u64,
}

const POINTER: Extent = Extent { size: 8, alignment: 8, leaves: 2, parts: 2, words: 1 };

struct Aggregate {
    extent: Extent,
    /// Of a struct's members.
    offsets: Box<[u64]>,
}

/// The arrays and structs that have been measured so far.
#[derive(Default)]
pub struct Layouts(RefCell<Map<Type, Aggregate>>);

impl Layouts {
    pub fn extent(&self, context: &Context, ty: Type) -> Extent {
        match Form::of(context, ty) {
            Form::Pointer(_) => POINTER,
            Form::Array(..) | Form::Struct { .. } => self.read(context, ty, |aggregate| aggregate.extent),
            form => {
                let leaves = form.count().max(1);
                let size = (context.element_bytes(context.scalar_of(ty)) as u64 * leaves).next_power_of_two();
                Extent { size, alignment: size, leaves, parts: leaves, words: 1 }
            }
        }
    }

    /// The type of an element, and its offset. A scalar is its own element.
    pub fn element(&self, context: &Context, ty: Type, index: u64) -> (Type, u64) {
        let form = Form::of(context, ty);
        match (form, form.element(index)) {
            (_, None) => (ty, 0),
            (Form::Struct { .. }, Some(member)) => (member, self.read(context, ty, |own| own.offsets[index as usize])),
            (_, Some(element)) => (element, self.extent(context, element).size.wrapping_mul(index)),
        }
    }

    fn read<T>(&self, context: &Context, ty: Type, read: impl FnOnce(&Aggregate) -> T) -> T {
        if let Some(known) = self.0.borrow().get(&ty) {
            return read(known);
        }
        let measured = grow_stack(|| self.measure(context, Form::of(context, ty)));
        read(self.0.borrow_mut().entry(ty).or_insert(measured))
    }

    fn measure(&self, context: &Context, form: Form<'_>) -> Aggregate {
        if let Form::Array(element, count) = form {
            let inner = self.extent(context, element);
            let extent = Extent {
                size: inner.size.saturating_mul(count),
                alignment: inner.alignment,
                leaves: inner.leaves.saturating_mul(count),
                parts: inner.parts.saturating_mul(count).max(1),
                words: inner.words.saturating_add(2),
            };
            return Aggregate { extent, offsets: Box::default() };
        }
        let (is_packed, mut offsets) = (matches!(form, Form::Struct { is_packed: true, .. }), Vec::new());
        let mut extent = Extent { size: 0, alignment: 1, leaves: 0, parts: (form.count() == 0).into(), words: 2 };
        for member in (0..).map_while(|index| form.element(index)).map(|member| self.extent(context, member)) {
            let alignment = if is_packed { 1 } else { member.alignment };
            let offset = extent.size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
            offsets.push(offset);
            extent = Extent {
                size: offset.saturating_add(member.size),
                alignment: extent.alignment.max(alignment),
                leaves: extent.leaves.saturating_add(member.leaves),
                parts: extent.parts.saturating_add(member.parts),
                words: extent.words.saturating_add(member.words),
            };
        }
        extent.size = extent.size.checked_next_multiple_of(extent.alignment).unwrap_or(u64::MAX);
        Aggregate { extent, offsets: offsets.into() }
    }
}
