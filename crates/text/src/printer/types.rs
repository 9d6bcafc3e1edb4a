//! Types.

use super::{Printer, Snippet};
use spirula_grammar::{EnumKind, Instruction, OperandKind};
use spirula_ir::{Attr, AttrKind, Container, Decoration, Length, StructBody, Type, TypeKind, decorations};

impl Printer<'_> {
    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        match self.shared.type_texts.get(ty.index()).and_then(|slot| slot.get()) {
            Some(text) if self.open_structs.is_empty() => text.append_to(&mut self.out),
            _ => self.new_type(ty),
        }
        self
    }

    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) -> &mut Self {
        self.list(types, Self::ty)
    }

    fn new_type(&mut self, ty: Type) {
        // With no sink, the text stays in the buffer until it has been copied.
        let (start, sink) = (self.out.len(), self.sink.take());
        match (self.alias_of(Attr::of_type(ty)), &self.context[ty]) {
            (Some(Some(alias)), _) => _ = self.put(alias),
            (Some(None), &TypeKind::Identified(name)) => _ = self.put("!spirv.struct<").name(name).put(">"),
            _ => _ = self.nested(|this| this.type_in_full(ty)),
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

    fn next_enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self {
        self.put(", ").enumerant(kind, value)
    }

    fn stride_and_extra(&mut self, stride: u32, extra: Option<Attr>) -> &mut Self {
        if stride != 0 {
            self.put(", stride=").number(stride);
        }
        if let Some(entries) = extra.and_then(|extra| self.context.entries(extra)) {
            self.put(", ").dictionary(entries);
        }
        self.put(">")
    }

    pub(super) fn type_in_full(&mut self, ty: Type) {
        match self.context[ty] {
            TypeKind::None => self.put("none"),
            TypeKind::Index => self.put("index"),
            TypeKind::Int { width, signedness } => self.put(crate::custom::integer_prefix(signedness)).number(width),
            TypeKind::Float(kind) => self.put(crate::float::name(kind)),
            TypeKind::Vector { element, count } => self.put("vector<").number(count).put("x").ty(element).put(">"),
            TypeKind::Shaped { container, element, ref shape, ref trailer } => {
                self.put(match container {
                    Container::Vector => "vector<",
                    Container::Tensor => "tensor<",
                    Container::MemRef => "memref<",
                    Container::ArmTensor => "!spirv.arm.tensor<",
                });
                self.put(if shape.is_none() { "*x" } else { "" });
                for &size in shape.iter().flatten() {
                    if size == Type::DYNAMIC { self.put("?") } else { self.number(size) }.put("x");
                }
                self.ty(element);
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
            TypeKind::Pointer { pointee, storage, stride, extra } => self
                .put("!spirv.ptr<")
                .ty(pointee)
                .next_enumerant(EnumKind::StorageClass, storage)
                .stride_and_extra(stride, extra),
            TypeKind::Array { element, length, stride, extra } => {
                self.put("!spirv.array<");
                match length {
                    Length::Fixed(length) => self.number(length),
                    Length::Id(symbol) if symbol.as_symbol().is_some() => self.attr(symbol),
                    Length::Id(constant) => self.put("(").attr(constant).put(")"),
                };
                self.put(" x ").ty(element).stride_and_extra(stride, extra)
            }
            TypeKind::RuntimeArray { element, stride, extra } => {
                self.put("!spirv.rtarray<").ty(element).stride_and_extra(stride, extra)
            }
            TypeKind::Matrix { column, count } => {
                self.put("!spirv.matrix<").number(count).put(" x ").ty(column).put(">")
            }
            TypeKind::Image(image) => {
                self.put("!spirv.image<").ty(image.element).next_enumerant(EnumKind::Dim, image.dim);
                self.next_enumerant(EnumKind::ImageDepthInfo, image.depth);
                self.next_enumerant(EnumKind::ImageArrayedInfo, image.arrayed);
                self.next_enumerant(EnumKind::ImageSamplingInfo, image.multisampled);
                self.next_enumerant(EnumKind::ImageSamplerUseInfo, image.sampled);
                self.next_enumerant(EnumKind::ImageFormat, image.format).put(">")
            }
            TypeKind::SampledImage(image) => self.put("!spirv.sampled_image<").ty(image).put(">"),
            TypeKind::CooperativeMatrix { element, rows, columns, scope, usage } => {
                self.put("!spirv.coopmatrix<").number(rows).put("x").number(columns).put("x").ty(element);
                self.next_enumerant(EnumKind::Scope, scope)
                    .next_enumerant(EnumKind::CooperativeMatrixUse, usage)
                    .put(">")
            }
            TypeKind::Struct(ref body) => self.put("!spirv.struct<").struct_body(body).put(">"),
            TypeKind::Identified(name) => {
                self.put("!spirv.struct<").name(name);
                if let Some(body) = self.context.struct_body(ty).filter(|_| !self.open_structs.contains(&ty)) {
                    self.open_structs.push(ty);
                    self.put(", ").struct_body(body);
                    self.open_structs.pop();
                }
                self.put(">")
            }
            TypeKind::Grammar { opcode, ref operands, extra } => self.grammar_type(opcode, operands, extra),
            TypeKind::Opaque(text) => self.bytes(self.context.bytes(text)),
        };
    }

    fn struct_body(&mut self, body: &StructBody) -> &mut Self {
        self.put("(").list(&body.members, |this, member| {
            this.ty(member.ty);
            match (member.offset, &*member.decorations) {
                (None, []) => this,
                (None, all) => this.put(" [").list(all, Self::decoration).put("]"),
                (Some(offset), all) => this.put(" [").number(offset).further_decorations(all).put("]"),
            }
        });
        self.put(")").further_decorations(&body.decorations)
    }

    fn further_decorations(&mut self, all: &[Decoration]) -> &mut Self {
        all.iter().fold(self, |this, decoration| this.put(", ").decoration(decoration))
    }

    fn decoration(&mut self, &Decoration { kind, value }: &Decoration) -> &mut Self {
        let is_known = EnumKind::Decoration.is_known(kind);
        self.put(if is_known { "" } else { "decoration_" }).enumerant(EnumKind::Decoration, kind);
        let Some(value) = value else { return self };
        match self.context.attr(value) {
            AttrKind::Int { ty, bits } if is_known && !decorations::takes_ids(kind) => self.put("=").integer(ty, bits),
            _ => self.put("=").item(value),
        }
    }

    fn grammar_type(&mut self, opcode: u16, operands: &[Attr], extra: Option<Attr>) -> &mut Self {
        let Some(instruction) = Instruction::core(opcode) else { return self.put("!spirv.").number(opcode) };
        self.put("!spirv.").put(instruction.name().strip_prefix("Type").unwrap_or(instruction.name()));
        if operands.is_empty() {
            return match extra.and_then(|extra| self.context.entries(extra)) {
                Some(entries) => self.put("<").dictionary(entries).put(">"),
                None => self,
            };
        }
        self.put("<").list(operands.iter().enumerate(), |this, (index, &operand)| {
            match (instruction.operands.get(index).map(|operand| operand.kind), this.context.attr(operand)) {
                (Some(OperandKind::Enum(_)), AttrKind::Enum(kind, value)) => this.enumerant(kind, value),
                (Some(OperandKind::Integer), AttrKind::Int { bits, .. }) => this.number(bits),
                _ => this.attr(operand),
            }
        });
        self.stride_and_extra(0, extra)
    }
}
