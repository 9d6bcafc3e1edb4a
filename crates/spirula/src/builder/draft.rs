//! The untyped IR of a kernel in the making.

use super::Scalar;
use crate::source::Source;
use spirula_ir::grammar::{EnumKind, Version, addressing_model, capability, decoration, execution_mode};
use spirula_ir::grammar::{execution_model, memory_model, storage_class};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Block, Body, Context, Decoration, Member, Module, NamedAttr, NewOp, Op, OpKind, Str};
use spirula_ir::{Diagnostic, FloatKind, Origin, Signedness};
use spirula_ir::{StructBody, Type, TypeKind, Value, names, op};
use std::panic::Location;

const PUSH_CONSTANTS: &str = "push_constants";

pub struct Draft {
    pub context: Context,
    pub function: Body,
    /// Where ops are appended.
    pub block: Block,
    pub entry: Block,
    name: Str,
    workgroup_size: [u32; 3],
    globals: Body,
    globals_block: Block,
    built_ins: Vec<(&'static str, Attr)>,
    /// The name and type of each, and the address of their struct, whose type is known only at the end.
    push_constants: Vec<(Attr, Type, Value)>,
    capabilities: Vec<u32>,
    /// How many selections and loops are open.
    pub depth: usize,
    /// The user's calls so far. An op's origin is its index here.
    calls: Vec<&'static Location<'static>>,
    mistake: Option<Box<Diagnostic>>,
}

pub fn enumerant(name: Str, kind: EnumKind, value: u32) -> NamedAttr {
    NamedAttr::new(name, Attr::enumerant(kind, value))
}

impl Draft {
    #[track_caller]
    pub fn new(name: &str, workgroup_size: [u32; 3]) -> Self {
        let (context, (function, entry), (globals, globals_block)) =
            (Context::new(), Body::with_block(), Body::with_block());
        let mut draft = Self {
            name: context.string(name),
            context,
            function,
            block: entry,
            entry,
            workgroup_size,
            globals,
            globals_block,
            built_ins: Vec::new(),
            push_constants: Vec::new(),
            capabilities: vec![capability::Shader],
            depth: 0,
            calls: vec![Location::caller()],
            mistake: None,
        };
        if workgroup_size.contains(&0) {
            draft.fail("a workgroup's size is at least 1 along each axis");
        }
        draft.check_name(name);
        draft
    }

    /// Makes this the call that the next ops and mistakes come from.
    pub fn enter(&mut self, call: &'static Location<'static>) {
        if self.calls.last() != Some(&call) {
            self.calls.push(call);
        }
    }

    fn origin(&self) -> Origin {
        Origin::at(self.calls.len() - 1)
    }

    pub fn fail(&mut self, mistake: &str) {
        let origin = self.origin();
        self.mistake.get_or_insert_with(|| Diagnostic::new(origin, mistake));
    }

    /// It also declares the capability that the type needs.
    pub fn type_of<T: Scalar>(&mut self) -> Type {
        let (kind, wide) = match T::COLUMN {
            super::value::FLOAT => {
                (TypeKind::Float(if T::WIDTH == 64 { FloatKind::F64 } else { FloatKind::F32 }), capability::Float64)
            }
            super::value::SIGNED => {
                (TypeKind::Int { width: T::WIDTH, signedness: Signedness::Signed }, capability::Int64)
            }
            _ => (TypeKind::Int { width: T::WIDTH, signedness: Signedness::Signless }, capability::Int64),
        };
        if T::WIDTH == 64 && !self.capabilities.contains(&wide) {
            self.capabilities.push(wide);
        }
        self.context.intern_type(kind)
    }

    pub fn literal<T: Scalar>(&mut self, value: T) -> Attr {
        let ty = self.type_of::<T>();
        self.context.scalar(ty, value.bits())
    }

    fn check_name(&mut self, name: &str) {
        if name.is_empty() || name.contains('\0') {
            self.fail("a name cannot be empty, or have a NUL in it");
        }
    }

    pub fn append(&mut self, new: NewOp<'_>) -> Op {
        self.function.push(self.block, new.at(self.origin()))
    }

    pub fn compute(&mut self, new: NewOp<'_>, ty: Type) -> Value {
        let op = self.append(new.results(&[ty]));
        self.function.result(op).expect("it was given a result")
    }

    /// Adds a symbol to the module, and gives a reference to it.
    pub fn declare(&mut self, kind: OpKind, name: &str, attrs: &[NamedAttr]) -> Attr {
        self.check_name(name);
        let (op, name) = (
            self.globals.push(self.globals_block, NewOp::new(kind).attrs(attrs).at(self.origin())),
            self.context.string(name),
        );
        self.globals.set_attr(op, names::SYM_NAME, Attr::string(name));
        Attr::symbol(name)
    }

    pub fn declare_variable(&mut self, name: &str, pointer: Type, attrs: &[NamedAttr]) -> Attr {
        self.declare(
            op::GlobalVariable,
            name,
            &[attrs, &[NamedAttr::new(names::TYPE, Attr::of_type(pointer))]].concat(),
        )
    }

    pub fn address_of(&mut self, variable: Attr, pointer: Type) -> Value {
        self.compute(NewOp::new(op::AddressOf).attrs(&[NamedAttr::new(names::VARIABLE, variable)]), pointer)
    }

    /// A struct that a buffer can be, with its members one after another, each aligned to its size.
    pub fn block_type(&self, members: impl IntoIterator<Item = Type>) -> Type {
        let mut end = 0_u32;
        let member = |ty: Type| {
            let size = self.context.bit_width(ty).map_or(1, |width| width / 8);
            let offset = end.next_multiple_of(size);
            end = offset + size;
            Member { ty, offset: Some(offset), decorations: [].into() }
        };
        self.context.intern_type(TypeKind::Struct(StructBody {
            members: members.into_iter().map(member).collect(),
            decorations: [Decoration { kind: decoration::Block, value: None }].into(),
        }))
    }

    pub fn load_built_in(&mut self, name: &'static str) -> Value {
        let vector = self.context.vector_type(Type::I32, 3);
        let pointer = self.context.pointer_type(vector, storage_class::Input);
        let known = self.built_ins.iter().find(|(known, _)| *known == name).map(|&(_, variable)| variable);
        let variable = known.unwrap_or_else(|| {
            let built_in = NamedAttr::new(names::BUILT_IN, self.context.string_attr(name));
            let variable = self.declare_variable(name, pointer, &[built_in]);
            self.built_ins.push((name, variable));
            variable
        });
        let address = self.address_of(variable, pointer);
        self.compute(NewOp::new(op::Load).operands(&[address]), vector)
    }

    /// Gives the address of the struct of push constants, and the index of the new one in it.
    pub fn add_push_constant(&mut self, name: &str, ty: Type) -> (Value, u32) {
        self.check_name(name);
        let address = self.address_of(Attr::symbol(self.context.string(PUSH_CONSTANTS)), Type::NONE);
        self.push_constants.push((self.context.string_attr(name), ty, address));
        (address, self.push_constants.len() as u32 - 1)
    }

    fn declare_push_constants(&mut self) {
        let block = self.block_type(self.push_constants.iter().map(|&(_, ty, _)| ty));
        let pointer = self.context.pointer_type(block, storage_class::PushConstant);
        self.push_constants.iter().for_each(|&(.., address)| self.function.set_type(address, pointer));
        self.declare_variable(PUSH_CONSTANTS, pointer, &[]);
        let members: Vec<_> = self.push_constants.iter().map(|&(name, ..)| name).collect();
        let attrs = [
            NamedAttr::new(names::MEMBERS, self.context.array(&members)),
            NamedAttr::new(names::TARGET, Attr::of_type(block)),
        ];
        self.globals.push(self.globals_block, NewOp::new(op::Name).attrs(&attrs));
    }

    /// The module, which has not been verified, or the first mistake.
    pub fn finish(mut self) -> Result<crate::Module, crate::Error> {
        self.append(NewOp::new(op::Return));
        if !self.push_constants.is_empty() {
            self.declare_push_constants();
        }
        let source = Source::Code(self.calls);
        if let Some(mistake) = self.mistake {
            return Err(source.error(crate::ErrorKind::Invalid, *mistake));
        }
        let Self { context, function, mut globals, globals_block: block, name, .. } = self;
        let signature = [
            enumerant(names::FUNCTION_CONTROL, EnumKind::FunctionControl, 0),
            NamedAttr::new(names::FUNCTION_TYPE, Attr::of_type(context.function_type(&[], &[]))),
            NamedAttr::new(names::SYM_NAME, Attr::string(name)),
        ];
        let main = globals.push(block, NewOp::new(op::Func).attrs(&signature).at(Origin::at(0)));
        globals.set_nested(main, function);

        let main = NamedAttr::new(names::FN, Attr::symbol(name));
        let inputs: Vec<_> = self.built_ins.iter().map(|&(_, variable)| variable).collect();
        let model = enumerant(names::EXECUTION_MODEL, EnumKind::ExecutionModel, execution_model::GLCompute);
        let interface = NamedAttr::new(names::INTERFACE, context.array(&inputs));
        globals.push(block, NewOp::new(op::EntryPoint).attrs(&[model, main, interface]));
        let mode = enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode, execution_mode::LocalSize);
        let size = NamedAttr::new(names::VALUES, context.i32_array(&self.workgroup_size));
        globals.push(block, NewOp::new(op::ExecutionMode).attrs(&[mode, main, size]));

        let triple = Vce { version: Version::new(1, 3), capabilities: self.capabilities, extensions: Vec::new() };
        let attrs = [
            enumerant(names::ADDRESSING_MODEL, EnumKind::AddressingModel, addressing_model::Logical),
            enumerant(names::MEMORY_MODEL, EnumKind::MemoryModel, memory_model::GLSL450),
            NamedAttr::new(names::VCE_TRIPLE, triple.to_attr(&context)),
        ];
        Ok(crate::Module::new(
            Module::new(context, NewOp::new(op::Module).attrs(&attrs).at(Origin::at(0)), globals),
            source,
        ))
    }
}
