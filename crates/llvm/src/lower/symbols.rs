//! Functions, global variables and execution modes.

use super::{Lowering, Result};
use crate::types::Form;
use spirula_ir::grammar::{EnumKind, function_control, storage_class};
use spirula_ir::{Attr, Body, Op, Str, Type, Value, builtin, grow_stack, limits, names, op};

impl Lowering<'_> {
    pub(super) fn symbol(&mut self, op: Op) -> Result<()> {
        match self.old.kind(op) {
            op::Func => self.function(op),
            op::GlobalVariable => self.global_variable(op),
            op::ExecutionMode | op::ExecutionModeId => self.execution_mode(op),
            op::EntryPoint | op::GlobalConstant => Ok(()),
            _ => Err(self.unsupported(op)),
        }?;
        self.declare_builtins();
        Ok(())
    }

    pub(super) fn move_to_front(&mut self, op: Op) {
        self.new.detach(op);
        self.new.prepend(self.new.entry().unwrap_or(self.block), op);
    }

    /// `llvm.func`. Its data is its name and its type.
    pub(super) fn function_op(&mut self, convention: &str, name: Str, ty: Type, attributes: &str, body: Body) -> Op {
        let (inputs, results) = self.context.signature(ty).unwrap_or_default();
        let data: Vec<Attr> = [Attr::symbol(name), Attr::of_type(ty)]
            .into_iter()
            .chain(results.iter().chain(inputs).copied().map(Attr::of_type))
            .collect();
        let declared: Vec<String> = (2 + results.len()..data.len()).map(|position| format!("@{position}")).collect();
        let parameters = if body.entry().is_some() { "&a".to_owned() } else { declared.join(", ") };
        let result = if results.is_empty() { "" } else { " -> @2" };
        let keyword = if attributes.is_empty() { "" } else { " attributes " };
        let template = format!("{convention} @0({parameters}){result}{keyword}{attributes}&b");
        let function = self.build(|builder| builder.op(builtin::Unregistered, "func", &template, &data, &[], None));
        self.new.set_nested(function, body);
        function
    }

    fn function(&mut self, op: Op) -> Result<()> {
        let old = self.old;
        let parts = spirula_ir::symbols::signature(self.context, old, op).zip(old.symbol_name(op)).zip(old.nested(op));
        let (((inputs, results), name), nested) = parts.ok_or_else(|| self.unsupported(op))?;
        let mut convert_all = |types: &[Type]| types.iter().map(|&ty| self.convert(ty)).collect::<Result<Vec<Type>>>();
        let (inputs, results) = (convert_all(inputs)?, convert_all(results)?);
        let attributes = match old
            .attr(op, names::FUNCTION_CONTROL)
            .and_then(|control| control.as_enum(EnumKind::FunctionControl))
        {
            Some(function_control::Inline) => "{always_inline}",
            Some(function_control::DontInline) => "{no_inline}",
            Some(function_control::Pure) => r#"{passthrough = ["readonly"]}"#,
            Some(function_control::Const) => r#"{passthrough = ["readnone"]}"#,
            _ => "",
        };
        let body = grow_stack(|| Lowering::new(self.context, self.shared, self.scope, nested).run(true))?;
        self.function_op("", name, self.context.function_type(&inputs, &results), attributes, body);
        Ok(())
    }

    /// The name that a global variable has once it is lowered, and its pointer type.
    pub(super) fn variable_named(&self, symbol: Option<Attr>) -> Option<(Str, Type)> {
        let (module, variable) = (self.scope.body, self.scope.symbols.resolve(symbol)?);
        let ty = module.attr(variable, names::TYPE).filter(|_| module.kind(variable) == op::GlobalVariable)?;
        self.shared.names.of_variable(module, variable).zip(ty.as_type())
    }

    pub(super) fn address_of(&mut self, symbol: Option<Attr>) -> Result<Value> {
        let (name, ty) =
            self.variable_named(symbol).ok_or_else(|| self.error("this address has no lowering to LLVM"))?;
        let ty = self.convert(ty)?;
        Ok(self.build(|builder| builder.address_of(Attr::symbol(name), ty)))
    }

    /// `llvm.mlir.global`. Its data is its name, its type, whether it is private, whether it is constant, and its value.
    fn global_op(&mut self, data: &[Attr], attributes: &str, initializer: Body) -> Op {
        let linkage = if data[2] == Attr::bool(true) { "private" } else { "external" };
        let constant = if data[3] == Attr::bool(true) { " constant" } else { "" };
        let template = format!(" {linkage}{constant} @0() {{{attributes}}} : @1&b");
        let global = self.build(|builder| builder.op(builtin::Unregistered, "mlir.global", &template, data, &[], None));
        self.new.set_nested(global, initializer);
        global
    }

    /// A body that returns the value which `make` builds.
    fn initializer(&mut self, make: impl FnOnce(&mut Lowering<'_>) -> Result<Value>) -> Result<Body> {
        let empty = Body::new();
        let mut inner = Lowering::new(self.context, self.shared, self.scope, &empty);
        (inner.block, inner.origin, inner.kind) = (inner.new.add_block(Body::ROOT), self.origin, self.kind);
        let value = make(&mut inner)?;
        inner.build(|builder| builder.ret(Some(value)));
        Ok(inner.new)
    }

    /// A variable that names another starts with its address, or else, as MLIR has it, with what that one starts with.
    fn initial_value(&self, variable: Op, pointee: Type) -> Option<Attr> {
        let given = |op: Op| self.old.attr(op, names::INITIAL_VALUE).or(self.old.attr(op, names::INITIALIZER));
        let is_copy = |value: Attr| self.variable_named(Some(value)).is_some_and(|(_, ty)| ty != pointee);
        let next = |&value: &Attr| given(self.scope.symbols.resolve(Some(value)).filter(|_| is_copy(value))?);
        std::iter::successors(given(variable), next).take(limits::TYPE_DEPTH).last().filter(|&value| !is_copy(value))
    }

    fn global_variable(&mut self, op: Op) -> Result<()> {
        let (context, old) = (self.context, self.old);
        let pointer = old.attr(op, names::TYPE).and_then(|ty| context.pointee(ty.as_type()?));
        let ((pointee, storage), name) =
            pointer.zip(self.shared.names.of_variable(old, op)).ok_or_else(|| self.unsupported(op))?;
        let ty = if self.is_descriptor_array(context.pointer_type(pointee, storage)) {
            let address = self.shared.types.intern(context, Form::Pointer(self.address_space(storage)));
            self.shared.types.intern(context, Form::Array(address, context.element_count(pointee).unwrap_or(0)))
        } else {
            self.stored(pointee)?
        };
        let is_private = storage == storage_class::Private || storage == storage_class::Workgroup;
        let is_constant = storage == storage_class::Input || storage == storage_class::UniformConstant;
        let mut data = vec![Attr::symbol(name), Attr::of_type(ty), Attr::bool(is_private), Attr::bool(is_constant)];
        let mut initializer = Body::new();
        match self.initial_value(op, pointee) {
            Some(value) if self.is_exact() => data.push(self.spelled_out(value, pointee, true)?),
            Some(value) => initializer = self.initializer(|inner| inner.constant(value, pointee))?,
            None => {}
        }
        let location = old.attr(op, names::LOCATION).and_then(|location| context.int_value(location));
        let location = location.map_or(String::new(), |location| format!(", location = {location} : i32"));
        self.global_op(&data, &format!("addr_space = {} : i32{location}", self.address_space(storage)), initializer);
        self.shared.variables.push((name, op));
        Ok(())
    }

    /// A constant global that holds the mode and its values.
    fn execution_mode(&mut self, op: Op) -> Result<()> {
        let (context, old) = (self.context, self.old);
        let mode = old.attr(op, names::EXECUTION_MODE).and_then(|mode| mode.as_enum(EnumKind::ExecutionMode));
        let (mode, function) =
            mode.zip(old.attr(op, names::FN).and_then(Attr::as_symbol)).ok_or_else(|| self.unsupported(op))?;
        let given = old.attr(op, names::VALUES).and_then(|values| context.items(values)).unwrap_or_default();
        let values: Vec<u32> = given.iter().filter_map(|&value| self.resolved(value).as_u32()).collect();
        let array = (!values.is_empty())
            .then(|| self.shared.types.intern(context, Form::Array(Type::I32, values.len() as u64)));
        let ty = self.shared.types.intern(
            context,
            Form::Struct { members: [Type::I32].into_iter().chain(array).collect(), is_packed: false },
        );
        let module = self.scope.name.map_or(Vec::new(), |module| [b"_", context.bytes(module)].concat());
        let name =
            [b"__spv_", &*module, b"_", context.bytes(function), format!("_execution_mode_info_{mode}").as_bytes()]
                .concat();
        // A mode may be given twice, for two float widths.
        let name = self.shared.names.fresh(context, &name);
        let whole: Vec<Attr> = [Attr::i32(mode)].into_iter().chain(array.map(|_| context.i32_array(&values))).collect();
        let data = [Attr::symbol(name), Attr::of_type(ty), Attr::bool(false), Attr::bool(true), context.array(&whole)];
        let initializer = self.initializer(|inner| {
            Ok(inner.build(|builder| {
                let paths = [vec![0]].into_iter().chain((0..).map(|position| vec![1, position]));
                let start = builder.special("poison", ty);
                [mode].iter().chain(&values).zip(paths).fold(start, |info, (&number, path)| {
                    let number = builder.int(Type::I32, number.into());
                    builder.insert_value(info, number, &path)
                })
            }))
        })?;
        let global = self.global_op(&data, "addr_space = 0 : i32", initializer);
        self.move_to_front(global);
        Ok(())
    }
}
