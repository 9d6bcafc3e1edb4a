//! Reads a `.tosa` file, TOSA's own FlatBuffer, as a function of `tosa` ops.
//!
//! The file names its tensors, and its operators list those names, in any order. Its operators are numbered as SPIR-V's
//! instructions are, from 1, and the table of an operator's settings has nearly the order of the instruction's operands.

use crate::element::little_endian;
use crate::flatbuffer::{Budget, Table, part};
use crate::graph::setting_names;
use crate::{Element, Outcome, TensorType};
use spirula_ir::define::{AttrClass, Role};
use spirula_ir::tosa::{self, attributes::ACC_TYPE};
use spirula_ir::{Attr, Block, Body, Container, Context, Map, Module, NamedAttr, NewOp, OpKind, Type, Value};
use spirula_ir::{builtin, func, names};

// The positions of fields in the schema's tables. The first of a region, a block, a tensor and a shape is its name.
const NAME: u16 = 0;
const GRAPH_VERSION: u16 = 0;
const GRAPH_REGIONS: u16 = 1;
const REGION_BLOCKS: u16 = 1;
const BLOCK_OPERATORS: u16 = 1;
const BLOCK_TENSORS: u16 = 2;
const BLOCK_INPUTS: u16 = 3;
const BLOCK_OUTPUTS: u16 = 4;
const BLOCK_SHAPES: u16 = 5;
const OPERATOR_NUMBER: u16 = 0;
const OPERATOR_SETTINGS: u16 = 2;
const OPERATOR_INPUTS: u16 = 3;
const OPERATOR_OUTPUTS: u16 = 4;
const TENSOR_SHAPE: u16 = 1;
const TENSOR_ELEMENT: u16 = 2;
const TENSOR_DATA: u16 = 3;
const TENSOR_IS_UNRANKED: u16 = 5;
const TENSOR_OFFSET: u16 = 7;
const TENSOR_SIZE: u16 = 8;
const SHAPE_LENGTH: u16 = 1;
const SHAPE_DATA: u16 = 2;

pub fn is_tosa_file(file: &[u8]) -> bool {
    // The offset before the mark is small, so no text starts like this.
    matches!(file, [_, _, _, 0, b'T', b'O', b'S', b'A', ..])
}

fn element(number: u32) -> Outcome<Element> {
    use Element::*;
    match number {
        1..=9 => Ok([Bool, I4, I8, I16, I32, I48, F32, F16, BF16][number as usize - 1]),
        11 => Ok(F8E4M3),
        12 => Ok(F8E5M2),
        _ => Err(format!("has the element type {number}, which TOSA 1.0 lacks")),
    }
}

fn operator_kind(number: u32) -> Outcome<OpKind> {
    let refusal = |name: &str| format!("a graph has no instruction for {name}");
    match number {
        67 => Ok(tosa::Const),
        68 => Ok(tosa::Identity),
        69..=74 => Err(refusal(
            ["CUSTOM", "COND_IF", "WHILE_LOOP", "VARIABLE", "VARIABLE_WRITE", "VARIABLE_READ"][number as usize - 69],
        )),
        75 => Ok(tosa::ConstShape),
        _ => {
            let kind = u16::try_from(number.wrapping_sub(1)).ok().and_then(tosa::of_instruction);
            kind.ok_or_else(|| refusal(&format!("the operator numbered {number}")))
        }
    }
}

fn quoted(name: &[u8]) -> String {
    format!("'{}'", String::from_utf8_lossy(name))
}

struct Reader<'a, 'b> {
    file: &'a [u8],
    context: &'b Context,
    budget: &'b Budget,
    tensors: Map<&'a [u8], Table<'a, 'b>>,
    shapes: Map<&'a [u8], Table<'a, 'b>>,
    values: Map<&'a [u8], Value>,
    body: Body,
    block: Block,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn tensor(&self, name: &[u8]) -> Outcome<(Table<'a, 'b>, TensorType)> {
        let described = || {
            let &tensor = self.tensors.get(name).ok_or("is not declared")?;
            if tensor.byte(TENSOR_IS_UNRANKED)? != 0 {
                return Err("has no known rank".to_owned());
            }
            Ok((tensor, TensorType::new(element(tensor.word(TENSOR_ELEMENT)?)?, &tensor.signed_words(TENSOR_SHAPE)?)?))
        };
        described().map_err(|why| format!("the tensor {} {why}", quoted(name)))
    }

    fn type_of(&self, name: &[u8]) -> Outcome<Type> {
        if let Some(shape) = self.shapes.get(name) {
            return Ok(tosa::shape_type(self.context, shape.word(SHAPE_LENGTH)?));
        }
        let ty = self.tensor(name)?.1;
        Ok(self.context.shaped_type(Container::Tensor, ty.element.tosa_type(self.context), &ty.sizes()))
    }

    fn data(&self, name: &[u8]) -> Outcome<Attr> {
        let short = || format!("the constant {} has too little data", quoted(name));
        if let Some(shape) = self.shapes.get(name) {
            let length = shape.word(SHAPE_LENGTH)?;
            let data = part(shape.vector(SHAPE_DATA, 1)?, 0, 8 * u64::from(length)).map_err(|_| short())?;
            return Ok(self
                .context
                .dense(self.context.shaped_type(Container::Tensor, Type::INDEX, &[length.into()]), data.into()));
        }
        let (tensor, ty) = self.tensor(name)?;
        // A large model keeps its weights after the FlatBuffer.
        let data = match tensor.optional(TENSOR_OFFSET, 8)?.zip(tensor.optional(TENSOR_SIZE, 8)?) {
            Some((offset @ 2.., size)) => {
                part(self.file, offset, size).and_then(|data| self.budget.spend(data.len()).map(|()| data))?
            }
            _ => tensor.vector(TENSOR_DATA, 1)?,
        };
        let bits = if ty.element == Element::Bool { 8 } else { ty.element.bits() as usize };
        let data = data.get(..(ty.count() * bits).div_ceil(8)).ok_or_else(short)?;
        let elements = match ty.element {
            Element::I4 => data.iter().flat_map(|pair| [pair & 0xF, pair >> 4]).take(ty.count()).collect(),
            Element::Bool => data.iter().map(|&byte| u8::from(byte != 0)).collect(),
            _ => data.into(),
        };
        Ok(self.context.dense(self.type_of(name)?, elements))
    }

    /// `result` is the type that the bounds of a clamp have.
    fn settings(&self, kind: OpKind, table: Option<Table<'_, '_>>, result: Type) -> Outcome<Vec<NamedAttr>> {
        let (context, mut order) = (self.context, setting_names(kind).collect::<Vec<_>>());
        order.sort_by_key(|&name| name == ACC_TYPE);
        if kind == tosa::Cast && table.map(|table| table.byte(0)).transpose()?.unwrap_or(0) != 0 {
            return Ok(vec![NamedAttr::new(tosa::attributes::INPUT_UNSIGNED, Attr::bool(true))]);
        }
        let setting = |(field, name)| {
            let (table, field) = (table.ok_or("its settings are missing")?, field as u16);
            let Some(Role::Attr(_, class)) = kind.def().shape.arg_of(name).map(|arg| arg.role) else { unreachable!() };
            let value = match class {
                AttrClass::Bool => Attr::bool(table.byte(field)? != 0),
                AttrClass::I32 => Attr::i32(table.word(field)?),
                AttrClass::Type => Attr::of_type(
                    element(table.word(field)?).map_err(|why| format!("its sum {why}"))?.tosa_type(context),
                ),
                AttrClass::DenseArray(ty) => context.integer_array(ty, table.signed_words(field)?),
                AttrClass::Case(enumeration) => match table.word(field)? {
                    case if !enumeration.def().name_of(case).is_empty() => Attr::case(enumeration, case),
                    // Writers leave out the mode for NaNs where the elements are integers.
                    0 if let Some(default) = kind.def().shape.arg_of(name).and_then(|arg| arg.default) => default,
                    case => return Err(format!("'{}' has no case {case}", context.text(name))),
                },
                _ => {
                    let scalar = context.scalar_of(result);
                    context.scalar(
                        scalar,
                        little_endian(part(table.vector(field, 1)?, 0, context.element_bytes(scalar) as u64)?),
                    )
                }
            };
            Ok(NamedAttr::new(name, value))
        };
        order.into_iter().enumerate().map(setting).collect()
    }

    fn values_of(&self, names: &[&[u8]]) -> Outcome<Vec<Value>> {
        let value =
            |name: &&[u8]| self.values.get(name).copied().ok_or_else(|| format!("nothing computes {}", quoted(name)));
        names.iter().map(value).collect()
    }

    fn define(&mut self, name: &'a [u8], value: Value) -> Outcome {
        self.values.insert(name, value).map_or(Ok(()), |_| Err(format!("{} is defined twice", quoted(name))))
    }

    fn operator(&mut self, operator: Table<'a, '_>) -> Outcome {
        let (kind, outputs) = (operator_kind(operator.word(OPERATOR_NUMBER)?)?, operator.strings(OPERATOR_OUTPUTS)?);
        let (operands, &first) =
            (self.values_of(&operator.strings(OPERATOR_INPUTS)?)?, outputs.first().ok_or("it has no output")?);
        let results = outputs.iter().map(|name| self.type_of(name)).collect::<Outcome<Vec<_>>>()?;
        let attrs = match kind {
            tosa::Const | tosa::ConstShape => vec![NamedAttr::new(names::VALUES, self.data(first)?)],
            _ => self.settings(kind, operator.table(OPERATOR_SETTINGS)?, results[0])?,
        };
        let op = self.body.push(self.block, NewOp::new(kind).operands(&operands).attrs(&attrs).results(&results));
        outputs.into_iter().zip(self.body.results(op)).try_for_each(|(name, value)| self.define(name, value))
    }
}

/// The operators' positions, each after those that compute its inputs. They keep their order where that allows.
fn in_order(operators: &[Table<'_, '_>]) -> Outcome<Vec<usize>> {
    let mut makers = Map::default();
    for (position, operator) in operators.iter().enumerate() {
        makers.extend(operator.strings(OPERATOR_OUTPUTS)?.into_iter().map(|name| (name, position)));
    }
    let (mut order, mut is_seen) = (Vec::new(), vec![false; operators.len()]);
    let mut stack: Vec<_> = (0..operators.len()).rev().map(|position| (position, false)).collect();
    while let Some((position, is_ready)) = stack.pop() {
        if is_ready {
            order.push(position);
        } else if !std::mem::replace(&mut is_seen[position], true) {
            stack.push((position, true));
            let inputs = operators[position].strings(OPERATOR_INPUTS)?;
            stack.extend(inputs.iter().rev().filter_map(|name| Some((*makers.get(name)?, false))));
        }
    }
    Ok(order)
}

/// A `builtin.module` with the model's function. It has yet to be verified.
pub fn read(file: &[u8]) -> Outcome<Module> {
    let (budget, context) = (Budget::for_file(file), Context::new());
    let root = Table::root(file, &budget)?;
    match root.table(GRAPH_VERSION)?.map(|version| version.word(0)).transpose()? {
        Some(1) => {}
        major => return Err(format!("it is of TOSA {}.x, and only 1.x is supported", major.unwrap_or(0))),
    }
    let regions = root.tables(GRAPH_REGIONS)?;
    let region = regions
        .iter()
        .find(|region| region.string(NAME) == Ok(b"main"))
        .or(regions.first())
        .ok_or("it has no region")?;
    let &model = region.tables(REGION_BLOCKS)?.first().ok_or("it has no block")?;
    let by_name =
        |field| model.tables(field)?.into_iter().map(|table| Ok((table.string(NAME)?, table))).collect::<Outcome<_>>();
    let ((body, block), tensors, shapes) = (Body::with_block(), by_name(BLOCK_TENSORS)?, by_name(BLOCK_SHAPES)?);
    let mut reader =
        Reader { file, context: &context, budget: &budget, tensors, shapes, values: Map::default(), body, block };
    for name in model.strings(BLOCK_INPUTS)? {
        let argument = reader.body.add_argument(block, reader.type_of(name)?);
        reader.define(name, argument)?;
    }
    let operators = model.tables(BLOCK_OPERATORS)?;
    for position in in_order(&operators)? {
        reader.operator(operators[position]).map_err(|why| format!("operator {position}: {why}"))?;
    }
    let (outputs, mut body) = (reader.values_of(&model.strings(BLOCK_OUTPUTS)?)?, reader.body);
    body.push(block, NewOp::new(func::Return).operands(&outputs));

    let types = |values: &[Value]| values.iter().map(|&value| body.type_of(value)).collect::<Vec<_>>();
    let name = Some(model.string(NAME)?).filter(|name| !name.is_empty()).unwrap_or(b"main");
    let attrs = [
        NamedAttr::new(names::SYM_NAME, context.string_attr(name)),
        NamedAttr::new(
            names::FUNCTION_TYPE,
            Attr::of_type(context.function_type(&types(body.arguments(block)), &types(&outputs))),
        ),
    ];
    let (mut module, top) = Body::with_block();
    let function = module.push(top, NewOp::new(func::Func).attrs(&attrs));
    module.set_nested(function, body);
    Ok(Module::new(context, NewOp::new(builtin::Module), module))
}
