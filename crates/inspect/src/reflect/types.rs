//! Short names, sizes and member layouts of types.

use super::budget::Budget;
use serde::Serialize;
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, Length, Map, Member, Type, TypeKind, grow_stack, limits, names, op};
use std::cell::RefCell;
use std::rc::Rc;

/// One member of a struct. Offsets are from the start of that struct, and all figures are bytes.
#[derive(Serialize)]
pub struct Field {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub offset: Option<u32>,
    pub size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array_stride: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub row_major: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_in: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Field>,
}

pub struct Types<'a> {
    context: &'a Context,
    module: &'a Body,
    symbols: &'a SymbolTable,
    budget: &'a Budget,
    /// The `spirv.Name` op of each type that has one.
    names: Map<Type, spirula_ir::Op>,
    short_names: RefCell<Map<Type, Rc<str>>>,
    struct_sizes: Map<Type, Option<u64>>,
    members_left: usize,
}

fn parameter(member: &Member, kind: u32) -> Option<u32> {
    member.decorations.iter().find(|found| found.kind == kind)?.value?.as_u32()
}

fn is_row_major(member: &Member) -> bool {
    member.decorations.iter().any(|found| found.kind == decoration::RowMajor)
}

fn offset(member: &Member) -> Option<u32> {
    member.offset.or_else(|| parameter(member, decoration::Offset))
}

/// A name, or the first of several. An empty one is none.
pub fn first_name(context: &Context, budget: &Budget, names: Attr) -> Option<String> {
    let first = context.items(names).map_or(Some(names), |items| items.first().copied())?;
    Some(budget.text(context, first.as_string()?)).filter(|name| !name.is_empty())
}

impl<'a> Types<'a> {
    pub fn new(context: &'a Context, module: &'a Body, symbols: &'a SymbolTable, budget: &'a Budget) -> Self {
        let naming = module.top_ops().filter(|&op| module.kind(op) == op::Name);
        let names = naming.filter_map(|op| Some((module.attr(op, names::TARGET)?.as_type()?, op))).collect();
        Self {
            context,
            module,
            symbols,
            budget,
            names,
            short_names: RefCell::default(),
            struct_sizes: Map::default(),
            members_left: limits::REFLECTED_MEMBERS,
        }
    }

    /// A constant, or the default of the specialization constant that a symbol names.
    pub fn constant(&self, attr: Attr) -> Option<Attr> {
        let Some(op) = self.symbols.resolve(Some(attr)) else { return Some(attr) };
        self.module.attr(op, names::DEFAULT_VALUE).or_else(|| self.module.attr(op, names::VALUE))
    }

    pub fn length(&self, length: Length) -> Option<u64> {
        match length {
            Length::Fixed(count) => Some(count.into()),
            Length::Id(id) => self.context.int_bits(self.constant(id)?),
        }
    }

    /// What is inside all the arrays of a type.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = self.context[ty] {
            ty = element;
        }
        ty
    }

    /// As in the text, but a struct is its name alone and an array is `f32[4]`.
    pub fn name(&self, ty: Type) -> String {
        if self.budget.is_spent() {
            return String::new();
        }
        let known = self.short_names.borrow().get(&ty).cloned();
        let name = known.unwrap_or_else(|| self.spell(ty).into());
        self.short_names.borrow_mut().insert(ty, name.clone());
        self.budget.copy(&name)
    }

    fn spell(&self, mut ty: Type) -> String {
        let (context, mut suffix) = (self.context, String::new());
        let base = loop {
            let (part, inner) = match context[ty] {
                TypeKind::Array { element, length: Length::Id(id), .. } if id.as_symbol().is_some() => {
                    (format!("[{}]", spirula_text::attr_to_string(context, id)), element)
                }
                TypeKind::Array { element, length, .. } => (format!("[{}]", self.length(length).unwrap_or(0)), element),
                TypeKind::RuntimeArray { element, .. } => ("[]".into(), element),
                TypeKind::Pointer { pointee, .. } => break format!("ptr<{}>", grow_stack(|| self.name(pointee))),
                TypeKind::Struct(_) | TypeKind::Identified(_) => break self.struct_name(ty).unwrap_or("struct".into()),
                _ => break spirula_text::type_to_string(context, ty).replace("!spirv.", ""),
            };
            suffix += &part;
            ty = inner;
        };
        base + &suffix
    }

    fn struct_name(&self, ty: Type) -> Option<String> {
        let given = self
            .names
            .get(&ty)
            .and_then(|&op| first_name(self.context, self.budget, self.module.attr(op, names::NAME)?));
        given.or_else(|| match self.context[ty] {
            TypeKind::Identified(name) if !names::is_made_up(self.context.bytes(name)) => {
                Some(self.budget.text(self.context, name))
            }
            _ => None,
        })
    }

    /// The bytes that a type takes, a runtime array counting as empty. `None` if its layout is not explicit.
    pub fn size(&mut self, ty: Type, member: Option<&Member>) -> Option<u64> {
        let context = self.context;
        match context[ty] {
            TypeKind::Int { width: 1, .. } | TypeKind::Array { stride: 0, .. } => None,
            TypeKind::Int { .. } | TypeKind::Float(_) => {
                context.bit_width(ty).map(|width| u64::from(width).div_ceil(8))
            }
            TypeKind::Vector { element, count } => self.size(element, None)?.checked_mul(count.into()),
            TypeKind::Pointer { storage: storage_class::PhysicalStorageBuffer, .. } => Some(8),
            TypeKind::Array { length, stride, .. } => self.length(length)?.checked_mul(stride.into()),
            TypeKind::RuntimeArray { .. } => Some(0),
            TypeKind::Matrix { column, count } => {
                let vectors = if is_row_major(member?) { context.element_count(column)? } else { count.into() };
                vectors.checked_mul(parameter(member?, decoration::MatrixStride)?.into())
            }
            _ => {
                if let Some(&known) = self.struct_sizes.get(&ty) {
                    return known;
                }
                // A struct that holds itself has no size.
                self.struct_sizes.insert(ty, None);
                let size =
                    context.struct_body(ty)?.members.iter().try_fold(0, |end: u64, member| {
                        Some(end.max(
                            grow_stack(|| self.size(member.ty, Some(member)))?.checked_add(offset(member)?.into())?,
                        ))
                    });
                self.struct_sizes.insert(ty, size);
                size
            }
        }
    }

    /// The members of a struct, or of the struct that an array is made of.
    pub fn fields(&mut self, ty: Type, depth: usize) -> Vec<Field> {
        let (context, ty) = (self.context, self.innermost(ty));
        let members = context.struct_body(ty).map_or(&[][..], |body| &body.members);
        if depth > limits::REFLECTED_DEPTH || members.len() > self.members_left {
            return Vec::new();
        }
        self.members_left -= members.len();
        if !self.budget.allows(members.iter().map(|member| member.decorations.len()).sum()) {
            return Vec::new();
        }
        let names = self.names.get(&ty).and_then(|&op| context.items(self.module.attr(op, names::MEMBERS)?));
        let field = |(index, member): (usize, &Member)| Field {
            name: names.and_then(|names| first_name(context, self.budget, *names.get(index)?)),
            ty: self.name(member.ty),
            offset: offset(member),
            size: offset(member).and_then(|_| self.size(member.ty, Some(member))),
            array_stride: match context[member.ty] {
                TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } if stride > 0 => Some(stride),
                _ => None,
            },
            matrix_stride: parameter(member, decoration::MatrixStride),
            row_major: is_row_major(member),
            location: parameter(member, decoration::Location),
            built_in: parameter(member, decoration::BuiltIn)
                .map(|value| spirula_ir::grammar::EnumKind::BuiltIn.describe(value)),
            members: self.fields(member.ty, depth + 1),
        };
        members.iter().enumerate().map(field).collect()
    }
}
