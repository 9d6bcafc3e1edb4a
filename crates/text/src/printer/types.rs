//! The builtin types, and the cache that makes a repeated type cost one copy.

use super::Printer;
use crate::snippet::Snippet;
use spirula_ir::syntax::Writer;
use spirula_ir::{Attr, Container, Type, TypeKind};

impl Printer<'_> {
    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        match self.shared.type_texts.get(ty.index()).and_then(|slot| slot.get()) {
            Some(text) if self.open_types.is_empty() => text.append_to(&mut self.out),
            _ => self.new_type(ty),
        }
        self
    }

    fn new_type(&mut self, ty: Type) {
        // With no sink, the text stays in the buffer until it has been copied.
        let (start, sink) = (self.out.len(), self.sink.take());
        match self.alias_of(Attr::of_type(ty)) {
            Some(Some(alias)) => _ = self.put(alias),
            undefined => {
                self.defined_ahead = undefined.map(|_| ty);
                self.nested(|this| this.type_in_full(ty));
            }
        }
        self.sink = sink;
        if let Some(slot) =
            self.shared.type_texts.get(ty.index()).filter(|_| self.nesting == 0 && self.defined_aliases.is_none())
        {
            slot.get_or_init(|| Snippet::new(self.out[start..].into()));
        }
    }

    /// `(inputs) -> result`, with brackets around the results unless there is just one.
    pub fn signature(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        mut results: impl ExactSizeIterator<Item = Type> + Clone,
    ) -> &mut Self {
        self.put("(").types(inputs).put(") -> ");
        match results.clone().next().filter(|&only| results.len() == 1 && self.context.signature(only).is_none()) {
            Some(only) => self.ty(only),
            None => self.put("(").types(&mut results).put(")"),
        }
    }

    pub(super) fn type_in_full(&mut self, ty: Type) {
        match self.context[ty] {
            TypeKind::None => self.put("none"),
            TypeKind::Index => self.put("index"),
            TypeKind::Int { width, signedness } => self.put(signedness.prefix()).number(width),
            TypeKind::Float(kind) => self.put(kind.name()),
            TypeKind::Vector { element, count } => self.put("vector<").number(count).put("x").ty(element).put(">"),
            TypeKind::Shaped { container, element, ref shape, ref trailer } if container != Container::ArmTensor => {
                self.put(match container {
                    Container::Vector => "vector<",
                    Container::Tensor => "tensor<",
                    _ => "memref<",
                });
                self.shape(shape.as_deref()).ty(element);
                for &attr in trailer {
                    self.put(", ");
                    if container == Container::MemRef {
                        self.item(attr)
                    } else {
                        self.attr(attr)
                    };
                }
                self.put(">")
            }
            TypeKind::Complex(element) => self.put("complex<").ty(element).put(">"),
            TypeKind::Tuple(ref types) => self.put("tuple<").types(types.iter().copied()).put(">"),
            TypeKind::Function { ref inputs, ref results } | TypeKind::Graph { ref inputs, ref results } => {
                self.signature(inputs.iter().copied(), results.iter().copied())
            }
            TypeKind::Opaque(text) => self.bytes(self.context.bytes(text)),
            ref kind => self.then(|this| kind.dialect().print_type(this, this.context, ty)),
        };
    }
}
