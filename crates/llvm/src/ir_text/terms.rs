//! Types and constants in LLVM IR.
//!
//! A large struct gets a name, so that the text grows with the number of accesses and not with its square.

use super::names::Names;
use crate::layouts::Layouts;
use crate::syntax::{Syntax, list};
use spirula_ir::llvm::Form;
use spirula_ir::{Attr, AttrKind, Body, Context, Map, Record, Type, grow_stack, limits};

/// A struct whose text would have more words than this gets a name.
const WORDS_IN_PLACE: u64 = 32;

/// What LLVM IR cannot be given, to complete "… cannot be written".
pub type Written<T = String> = Result<T, &'static str>;

pub struct Terms<'a> {
    context: &'a Context,
    pub layouts: Layouts,
    pub names: Names<'a>,
    named: Map<Type, usize>,
    /// Of the named structs, each after its parts.
    pub definitions: String,
}

impl<'a> Terms<'a> {
    pub fn new(context: &'a Context, module: &Body) -> Self {
        let (layouts, named, definitions) = Default::default();
        Self { context, layouts, names: Names::new(context, module), named, definitions }
    }

    pub fn ty(&mut self, ty: Type) -> Written {
        let name = |number: usize| format!("%spirv.type.{number}");
        Ok(match Form::of(self.context, ty) {
            Form::Array(element, count) => format!("[{count} x {}]", grow_stack(|| self.ty(element))?),
            Form::Struct { .. } if let Some(&number) = self.named.get(&ty) => name(number),
            Form::Struct { members, is_packed } => {
                let members = members.iter().filter_map(|member| member.as_type());
                let text =
                    braces(is_packed, members.map(|member| grow_stack(|| self.ty(member))).collect::<Written<_>>()?);
                if self.layouts.extent(self.context, ty).words <= WORDS_IN_PLACE {
                    return Ok(text);
                }
                let number = self.named.len();
                self.named.insert(ty, number);
                self.definitions += &format!("\n{} = type {text}\n", name(number));
                name(number)
            }
            _ if matches!(Form::of_scalar(self.context, ty), Form::Int(_) | Form::Float(_) | Form::Pointer(_)) => {
                Syntax { context: self.context }.ty(ty)
            }
            _ => return Err("a type that spirula does not interpret"),
        })
    }

    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) -> Written<Vec<String>> {
        types.into_iter().map(|ty| self.ty(ty)).collect()
    }

    /// A function's result.
    pub fn result(&mut self, ty: Option<Type>) -> Written {
        ty.map_or(Ok("void".to_owned()), |ty| self.ty(ty))
    }

    /// A constant without its type.
    pub fn constant(&mut self, value: Attr, ty: Type) -> Written {
        let (context, form, syntax) = (self.context, Form::of(self.context, ty), Syntax { context: self.context });
        Ok(match context.attr(value) {
            // The attribute may have a narrower type than the constant.
            AttrKind::Int { bits, .. } => {
                syntax.scalar(ty, context.int_value(value).map_or(bits, |value| value as u64))
            }
            AttrKind::Float { bits, .. } => syntax.scalar(ty, bits),
            AttrKind::Symbol(name) => self.names.of(name),
            AttrKind::Record(Record::LlvmZero, _) => "zeroinitializer".to_owned(),
            AttrKind::Record(Record::LlvmUndef, _) => "undef".to_owned(),
            AttrKind::Record(Record::LlvmPoison, _) => "poison".to_owned(),
            _ => {
                // A part that repeats is worked out once.
                let (mut parts, mut last) = (Vec::<String>::new(), None);
                for (item, own) in
                    self.elements(value, ty)?.into_iter().zip((0..).map_while(|index| form.element(index)))
                {
                    parts.push(match parts.last().filter(|_| last == Some((item, own))) {
                        Some(text) => text.clone(),
                        None => format!("{} {}", self.ty(own)?, grow_stack(|| self.constant(item, own))?),
                    });
                    last = Some((item, own));
                }
                match form {
                    Form::Struct { is_packed, .. } => braces(is_packed, parts),
                    Form::Vector(..) => format!("<{}>", list(parts)),
                    _ => format!("[{}]", list(parts)),
                }
            }
        })
    }

    /// The constant that each element of a vector, an array or a struct is.
    pub fn elements(&self, value: Attr, ty: Type) -> Written<Vec<Attr>> {
        let context = self.context;
        if self.layouts.extent(context, ty).parts > limits::LLVM_CONSTANT_SCALARS {
            return Err("a constant past the limit on scalars");
        }
        Ok(match context.attr(value) {
            AttrKind::Array(items) => items.to_vec(),
            AttrKind::Dense { ty: own, data } => divide(context, ty, &mut context.dense_bits(own, data).cycle()),
            AttrKind::String(text) => divide(context, ty, &mut context.bytes(text).iter().map(|&byte| byte.into())),
            AttrKind::Record(Record::LlvmZero | Record::LlvmUndef | Record::LlvmPoison, _) => {
                vec![value; Form::of(context, ty).count() as usize]
            }
            _ => return Err("a constant that spirula does not interpret"),
        })
    }
}

/// Deals scalars out to the elements of arrays and vectors within each other.
fn divide(context: &Context, ty: Type, scalars: &mut dyn Iterator<Item = u64>) -> Vec<Attr> {
    let form = Form::of(context, ty);
    let part = |element| match Form::of(context, element) {
        Form::Array(..) | Form::Vector(..) => context.array(&grow_stack(|| divide(context, element, scalars))),
        _ => context.scalar(element, scalars.next().unwrap_or(0)),
    };
    (0..form.count()).filter_map(|index| form.element(index)).map(part).collect()
}

fn braces(is_packed: bool, items: Vec<String>) -> String {
    if is_packed { format!("<{{ {} }}>", list(items)) } else { format!("{{ {} }}", list(items)) }
}
