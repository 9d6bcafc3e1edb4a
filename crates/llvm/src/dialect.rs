//! The ops of the LLVM dialect that the lowering makes: how each is built, printed and read back.
//!
//! The IR does not know them. Each carries its name, a template for MLIR's printer (see `names::TEMPLATE`),
//! and a list of data that the template and the writers of LLVM IR refer to.

use crate::types::{Form, Types};
use spirula_ir::{
    Attr, Block, Body, Context, FloatKind, NamedAttr, NewOp, Op, OpKind, Origin, Successor, Type, TypeKind, Value,
    builtin, names,
};

/// An op's name without `llvm.`, and its data.
pub fn describe<'a>(context: &'a Context, body: &Body, op: Op) -> (&'a str, &'a [Attr]) {
    let name = body
        .attr(op, names::OP_NAME)
        .and_then(Attr::as_string)
        .and_then(|name| std::str::from_utf8(context.bytes(name)).ok());
    let data = body.attr(op, names::TEMPLATE_DATA).and_then(|data| context.items(data));
    (name.and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default(), data.unwrap_or_default())
}

/// An index of `getelementptr`.
#[derive(Clone, Copy)]
pub enum Index {
    Constant(u32),
    Value(Value),
}

/// How a load or a store touches memory.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub is_volatile: bool,
    pub is_atomic: bool,
    pub is_nontemporal: bool,
    pub alignment: Option<u32>,
}

pub struct Builder<'a> {
    pub context: &'a Context,
    pub types: &'a mut Types,
    pub body: &'a mut Body,
    pub block: Block,
    pub origin: Origin,
}

impl Builder<'_> {
    pub fn attrs(&self, name: &str, template: &str, data: &[Attr]) -> [NamedAttr; 3] {
        [
            NamedAttr::new(names::OP_NAME, self.context.string_attr(format!("llvm.{name}"))),
            NamedAttr::new(names::TEMPLATE, self.context.string_attr(template)),
            NamedAttr::new(names::TEMPLATE_DATA, self.context.array(data)),
        ]
    }

    pub fn op(
        &mut self,
        kind: OpKind,
        name: &str,
        template: &str,
        data: &[Attr],
        operands: &[Value],
        result: Option<Type>,
    ) -> Op {
        let attrs = self.attrs(name, template, data);
        self.body.push(
            self.block,
            NewOp::new(kind).operands(operands).results(result.as_slice()).attrs(&attrs).at(self.origin),
        )
    }

    pub fn effect(&mut self, name: &str, template: &str, data: &[Attr], operands: &[Value]) -> Op {
        self.op(builtin::Unregistered, name, template, data, operands, None)
    }

    pub fn value(&mut self, name: &str, template: &str, data: &[Attr], operands: &[Value], ty: Type) -> Value {
        self.op(builtin::Unregistered, name, template, data, operands, Some(ty));
        Value::from_index(self.body.value_count() - 1)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    /// The type with the shape of `like` and this scalar.
    pub fn shaped(&self, like: Type, scalar: Type) -> Type {
        match self.context[like] {
            TypeKind::Vector { count, .. } => self.context.vector_type(scalar, count),
            _ => scalar,
        }
    }

    pub fn width(&self, ty: Type) -> u32 {
        self.context.bit_width(self.context.scalar_of(ty)).unwrap_or(64)
    }

    /// How many components a vector has; 1 for a scalar.
    pub fn lanes(&self, ty: Type) -> u32 {
        self.context.element_count(ty).unwrap_or(1) as u32
    }

    pub fn constant(&mut self, value: Attr, ty: Type) -> Value {
        self.value("mlir.constant", "(@0) : #r", &[value], &[], ty)
    }

    pub fn address_of(&mut self, symbol: Attr, ty: Type) -> Value {
        self.value("mlir.addressof", " @0 : #r", &[symbol], &[], ty)
    }

    /// `undef`, `poison` or `zero`.
    pub fn special(&mut self, which: &str, ty: Type) -> Value {
        self.value(&format!("mlir.{which}"), "{} : #r", &[], &[], ty)
    }

    /// A scalar, or a vector of equal components, from its bits.
    pub fn int(&mut self, ty: Type, bits: u64) -> Value {
        let is_vector = matches!(self.context[ty], TypeKind::Vector { .. });
        self.constant(
            if is_vector { self.context.dense_from_bits(ty, [bits]) } else { self.context.scalar(ty, bits) },
            ty,
        )
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = match self.context[self.context.scalar_of(ty)] {
            TypeKind::Float(FloatKind::F16) => half::f16::from_f64(value).to_bits().into(),
            TypeKind::Float(FloatKind::BF16) => half::bf16::from_f64(value).to_bits().into(),
            TypeKind::Float(FloatKind::F32) => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.int(ty, bits)
    }

    pub fn binary(&mut self, name: &str, x: Value, y: Value) -> Value {
        self.value(name, " $0, $1{} : #r", &[], &[x, y], self.ty(x))
    }

    /// With a constant on the right.
    pub fn with_int(&mut self, name: &str, x: Value, bits: u64) -> Value {
        let y = self.int(self.ty(x), bits);
        self.binary(name, x, y)
    }

    pub fn with_float(&mut self, name: &str, x: Value, value: f64) -> Value {
        let y = self.float(self.ty(x), value);
        self.binary(name, x, y)
    }

    pub fn negate(&mut self, x: Value) -> Value {
        self.value("fneg", " $0{} : #r", &[], &[x], self.ty(x))
    }

    /// `icmp` or `fcmp`, as the operands' type says.
    pub fn compare(&mut self, predicate: &str, x: Value, y: Value) -> Value {
        let is_float = matches!(self.context[self.context.scalar_of(self.ty(x))], TypeKind::Float(_));
        let (data, ty) = ([self.context.string_attr(predicate)], self.shaped(self.ty(x), Type::I1));
        self.value(if is_float { "fcmp" } else { "icmp" }, " @0 $0, $1 : #0", &data, &[x, y], ty)
    }

    /// Compares with the zero of any type.
    pub fn compare_zero(&mut self, predicate: &str, x: Value) -> Value {
        let zero = self.int(self.ty(x), 0);
        self.compare(predicate, x, zero)
    }

    pub fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        self.value("select", " $0, $1, $2{} : #0, #r", &[], &[condition, x, y], self.ty(x))
    }

    pub fn cast(&mut self, name: &str, x: Value, ty: Type) -> Value {
        self.value(name, " $0{} : #0 to #r", &[], &[x], ty)
    }

    /// Gives an integer or a float another width. `extension` is how it grows.
    pub fn resize(&mut self, extension: &str, x: Value, ty: Type) -> Value {
        match self.width(self.ty(x)).cmp(&self.width(ty)) {
            std::cmp::Ordering::Less => self.cast(extension, x, ty),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.cast(if extension == "fpext" { "fptrunc" } else { "trunc" }, x, ty),
        }
    }

    /// An intrinsic whose result has the type of its first operand.
    pub fn intrinsic(&mut self, name: &str, operands: &[Value]) -> Value {
        self.value(&format!("intr.{name}"), "($*){} : (#*) -> #r", &[], operands, self.ty(operands[0]))
    }

    pub fn extract_at(&mut self, vector: Value, index: Value) -> Value {
        self.value(
            "extractelement",
            " $0[$1 : #1] : #0",
            &[],
            &[vector, index],
            self.context.scalar_of(self.ty(vector)),
        )
    }

    pub fn insert_at(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.value("insertelement", " $1, $0[$2 : #2] : #0", &[], &[vector, element, index], self.ty(vector))
    }

    /// The part of an array or a struct at a path.
    pub fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Value {
        let ty =
            path.iter().fold(self.ty(aggregate), |ty, &index| self.types.element(self.context, ty, index.into()).0);
        let data: Vec<Attr> = path.iter().map(|&index| Attr::i32(index)).collect();
        self.value("extractvalue", &format!(" $0{path:?} : #0 "), &data, &[aggregate], ty)
    }

    pub fn insert_value(&mut self, aggregate: Value, part: Value, path: &[u32]) -> Value {
        let data: Vec<Attr> = path.iter().map(|&index| Attr::i32(index)).collect();
        self.value("insertvalue", &format!(" $1, $0{path:?} : #0 "), &data, &[aggregate, part], self.ty(aggregate))
    }

    /// An element of a vector, an array or a struct; a scalar is its own.
    pub fn element(&mut self, composite: Value, index: u32) -> Value {
        match *self.types.form(self.context, self.ty(composite)) {
            Form::Scalar | Form::Pointer(_) => composite,
            Form::Vector(..) => {
                let index = self.int(Type::I32, index.into());
                self.extract_at(composite, index)
            }
            _ => self.extract_value(composite, &[index]),
        }
    }

    pub fn with_element(&mut self, composite: Value, index: u32, element: Value) -> Value {
        if !matches!(self.context[self.ty(composite)], TypeKind::Vector { .. }) {
            return self.insert_value(composite, element, &[index]);
        }
        let index = self.int(Type::I32, index.into());
        self.insert_at(composite, element, index)
    }

    pub fn elements(&mut self, composite: Value) -> Vec<Value> {
        (0..self.types.count(self.context, self.ty(composite)).max(1) as u32)
            .map(|index| self.element(composite, index))
            .collect()
    }

    pub fn compose(&mut self, ty: Type, elements: &[Value]) -> Value {
        let start = self.special("poison", ty);
        elements
            .iter()
            .zip(0..)
            .fold(start, |composite, (&element, index)| self.with_element(composite, index, element))
    }

    /// A scalar in each component of the shape of `like`.
    pub fn broadcast(&mut self, scalar: Value, like: Type) -> Value {
        match self.shaped(like, self.ty(scalar)) {
            ty if ty == self.ty(scalar) => scalar,
            ty => self.compose(ty, &vec![scalar; self.lanes(ty) as usize]),
        }
    }

    /// Combines a vector's components, first to last.
    pub fn reduce(&mut self, name: &str, vector: Value) -> Value {
        self.elements(vector).into_iter().reduce(|total, next| self.binary(name, total, next)).unwrap_or(vector)
    }

    pub fn dot(&mut self, x: Value, y: Value) -> Value {
        let products = self.binary("fmul", x, y);
        self.reduce("fadd", products)
    }

    /// A vector times a scalar.
    pub fn scale(&mut self, vector: Value, scalar: Value) -> Value {
        let factors = self.broadcast(scalar, self.ty(vector));
        self.binary("fmul", vector, factors)
    }

    /// `getelementptr`. Its data is the type, then each index: a number, or `unit` for the next operand.
    pub fn address(&mut self, base: Value, ty: Type, indices: &[Index]) -> Value {
        let (mut operands, mut data, mut written) = (vec![base], vec![Attr::of_type(ty)], Vec::new());
        for &index in indices {
            let (text, datum) = match index {
                Index::Constant(number) => (number.to_string(), Attr::i32(number)),
                Index::Value(value) => {
                    operands.push(value);
                    (format!("${}", operands.len() - 1), Attr::UNIT)
                }
            };
            written.push(text);
            data.push(datum);
        }
        self.value(
            "getelementptr",
            &format!(" $0[{}] : (#*) -> #r, @0", written.join(", ")),
            &data,
            &operands,
            self.ty(base),
        )
    }

    /// The pieces of a template for an access: before the operands, after them, and the data.
    fn access(access: Access) -> (&'static str, String, [Attr; 3]) {
        let alignment = access.alignment.map(|alignment| format!("alignment = {alignment} : i64"));
        let attrs: Vec<String> =
            alignment.into_iter().chain(access.is_nontemporal.then(|| "nontemporal".to_owned())).collect();
        let attrs = if attrs.is_empty() { String::new() } else { format!(" {{{}}}", attrs.join(", ")) };
        let data =
            [Attr::bool(access.is_volatile), Attr::bool(access.is_atomic), Attr::i32(access.alignment.unwrap_or(1))];
        (
            if access.is_volatile { " volatile" } else { "" },
            format!("{}{attrs}", if access.is_atomic { " atomic seq_cst" } else { "" }),
            data,
        )
    }

    /// The data is whether it is volatile, whether it is atomic, and the alignment that is certain.
    pub fn load(&mut self, pointer: Value, ty: Type, access: Access) -> Value {
        let (before, after, data) = Self::access(access);
        self.value("load", &format!("{before} $0{after} : #0 -> #r"), &data, &[pointer], ty)
    }

    pub fn store(&mut self, value: Value, pointer: Value, access: Access) {
        let (before, after, data) = Self::access(access);
        self.effect("store", &format!("{before} $0, $1{after} : #*"), &data, &[value, pointer]);
    }

    /// A terminator. `operands` are its own; each edge brings its arguments.
    pub fn branch(
        &mut self,
        name: &str,
        template: &str,
        data: &[Attr],
        operands: &[Value],
        edges: &[(Block, Vec<Value>)],
    ) {
        let all: Vec<Value> =
            operands.iter().chain(edges.iter().flat_map(|(_, arguments)| arguments)).copied().collect();
        let successors: Vec<_> = edges
            .iter()
            .map(|(block, arguments)| Successor { block: *block, argument_count: arguments.len() as u32 })
            .collect();
        let op = self.effect(name, template, data, &all);
        self.body.set_successors(op, &successors);
    }

    pub fn jump(&mut self, target: Block, arguments: Vec<Value>) {
        self.branch("br", " ^0", &[], &[], &[(target, arguments)]);
    }

    pub fn ret(&mut self, value: Option<Value>) {
        self.effect("return", if value.is_some() { " $0 : #0" } else { "" }, &[], value.as_slice());
    }
}
