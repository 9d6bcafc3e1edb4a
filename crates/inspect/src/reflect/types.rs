//! Types as a reflection shows them: a short name for each, and for a struct the name, offset and size of each member.

use super::budget::Budget;
use serde::Serialize;
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::layout::explicit::{MatrixLayout, Sizes, Stored, member_offset, member_parameter};
use spirula_ir::grammar::decoration;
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

pub struct TypeDescriber<'a> {
    context: &'a Context,
    module: &'a Body,
    constants: &'a GlobalConstants<'a>,
    budget: &'a Budget,
    /// The `spirv.Name` op of each type that has one.
    names: Map<Type, spirula_ir::Op>,
    short_names: RefCell<Map<Type, Rc<str>>>,
    pub sizes: Sizes<'a>,
    members_left: usize,
}

/// A name, or the first of several. An empty one is none.
pub fn first_name(context: &Context, budget: &Budget, names: Attr) -> Option<String> {
    let first = context.items(names).map_or(Some(names), |items| items.first().copied())?;
    Some(budget.text(context, first.as_string()?)).filter(|name| !name.is_empty())
}

impl<'a> TypeDescriber<'a> {
    pub fn new(constants: &'a GlobalConstants<'a>, budget: &'a Budget) -> Self {
        let (context, module) = (constants.context, constants.module);
        let naming = module.top_ops().filter(|&op| module.kind(op) == op::Name);
        let names = naming.filter_map(|op| Some((module.attr(op, names::TARGET)?.as_type()?, op))).collect();
        Self {
            context,
            module,
            constants,
            budget,
            names,
            short_names: RefCell::default(),
            sizes: Sizes::new(constants),
            members_left: limits::REFLECTED_MEMBERS,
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
                TypeKind::Array { element, length, .. } => {
                    (format!("[{}]", self.constants.length(length).unwrap_or(0)), element)
                }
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
            offset: member_offset(member),
            size: member_offset(member).and_then(|_| self.sizes.of(Stored::of_member(member))),
            array_stride: match context[member.ty] {
                TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } if stride > 0 => Some(stride),
                _ => None,
            },
            matrix_stride: MatrixLayout::of(member).stride,
            row_major: MatrixLayout::of(member).is_row_major,
            location: member_parameter(member, decoration::Location),
            built_in: member_parameter(member, decoration::BuiltIn)
                .map(|value| spirula_ir::grammar::EnumKind::BuiltIn.describe(value)),
            members: self.fields(member.ty, depth + 1),
        };
        members.iter().enumerate().map(field).collect()
    }
}
