//! Each fold against a plain evaluation of the op, over the edge values of each width.

use crate::{parse, run};
use spirula_ir::{AttrKind, Body, Module, Value, ValueDef, names};
use std::fmt::Write;

/// A value in the evaluator: its scalars, each as an unsigned number.
type Scalars = Vec<u128>;

fn edges(width: u32) -> Vec<u128> {
    let (top, width) = (1u128 << width, u128::from(width));
    vec![0, 1, 2, 7, width - 1, width, top / 2 - 1, top / 2, top - 2, top - 1]
}

/// One lane, in integers too wide to overflow. `None` where the specification leaves it undefined.
fn lane(name: &str, x: u128, y: u128, width: u32) -> Option<Scalars> {
    let top = 1i128 << width;
    let [a, b] = [x, y].map(|bits| if bits as i128 >= top / 2 { bits as i128 - top } else { bits as i128 });
    let (x, y, wrap) = (x as i128, y as i128, |value: i128| value.rem_euclid(top) as u128);
    let divides = b != 0 && (a, b) != (-top / 2, -1);
    let power = (y < width.into()).then(|| 1i128 << y);
    let product = (x as u128) * (y as u128);
    Some(vec![wrap(match name {
        "IAddCarry" => return Some(vec![wrap(x + y), (x + y >= top).into()]),
        "UMulExtended" => return Some(vec![product % top as u128, product / top as u128]),
        "SMulExtended" => return Some(vec![wrap(a * b), wrap((a * b).div_euclid(top))]),
        "IAdd" => x + y,
        "ISub" => x - y,
        "IMul" => a * b,
        "UDiv" => x.checked_div(y)?,
        "UMod" => x.checked_rem(y)?,
        "SDiv" => divides.then(|| a / b)?,
        "SRem" => divides.then(|| a % b)?,
        "SMod" => divides.then(|| (a % b + b) % b)?,
        "SNegate" => -a,
        "Not" | "LogicalNot" => top - 1 - x,
        "BitwiseAnd" | "LogicalAnd" => x & y,
        "BitwiseOr" | "LogicalOr" => x | y,
        "BitwiseXor" => x ^ y,
        "ShiftLeftLogical" => a * power?,
        "ShiftRightLogical" => x / power?,
        "ShiftRightArithmetic" => a.div_euclid(power?),
        "IEqual" | "LogicalEqual" => (x == y).into(),
        "INotEqual" | "LogicalNotEqual" => (x != y).into(),
        "ULessThan" => (x < y).into(),
        "ULessThanEqual" => (x <= y).into(),
        "UGreaterThan" => (x > y).into(),
        "UGreaterThanEqual" => (x >= y).into(),
        "SLessThan" => (a < b).into(),
        "SLessThanEqual" => (a <= b).into(),
        "SGreaterThan" => (a > b).into(),
        "SGreaterThanEqual" => (a >= b).into(),
        _ => panic!("the evaluator lacks {name}"),
    })])
}

fn evaluate(module: &Module, body: &Body, value: Value, argument: u128) -> Option<Scalars> {
    let (context, ty) = (&module.context, body.type_of(value));
    let count = context.element_count(ty).unwrap_or(1) as usize;
    let ValueDef::Result(op) = body.value_def(value) else { return Some(vec![argument; count]) };
    let operands: Option<Vec<_>> =
        body.operands(op).iter().map(|&operand| evaluate(module, body, operand, argument)).collect();
    let (operands, name) = (operands?, &body.kind(op).name()["spirv.".len()..]);
    let index = || context.items(body.attr(op, names::INDICES).unwrap()).unwrap()[0].as_u32().unwrap() as usize;
    Some(match name {
        "Constant" => match context.attr(body.attr(op, names::VALUE)?) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => vec![bits.into()],
            AttrKind::Dense { ty, data } => context.dense_bits(ty, data).cycle().take(count).map(u128::from).collect(),
            other => panic!("the evaluator lacks {other:?}"),
        },
        "Undef" => vec![u128::MAX; count * context.element_count(context.element_type(ty, 0)?).unwrap_or(1) as usize],
        "CompositeConstruct" => operands.concat(),
        "CompositeExtract" => vec![operands[0][index()]],
        "CompositeInsert" => {
            let (mut whole, size) = (operands[1].clone(), operands[0].len());
            whole[index() * size..][..size].copy_from_slice(&operands[0]);
            whole
        }
        "Bitcast" | "UConvert" => operands[0].clone(),
        "Select" => (0..count).map(|at| operands[if operands[0][at] == 1 { 1 } else { 2 }][at]).collect(),
        _ => {
            let width = context.bit_width(context.scalar_of(body.type_of(body.operands(op)[0])))?;
            let pairs = operands[0].iter().zip(operands.last()?);
            let lanes: Vec<_> = pairs.map(|(&x, &y)| lane(name, x, y, width)).collect::<Option<_>>()?;
            (0..lanes[0].len()).flat_map(|half| lanes.iter().map(move |lane| lane[half])).collect()
        }
    })
}

/// Builds one function of `%x` that returns many expressions.
struct Program {
    argument: String,
    text: String,
    results: Vec<(String, String)>,
    count: usize,
}

impl Program {
    fn new(argument: &str) -> Self {
        Self { argument: argument.into(), text: String::new(), results: Vec::new(), count: 0 }
    }

    fn add(&mut self, op: String) -> String {
        self.count += 1;
        writeln!(self.text, "%v{} = {op}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    fn constant(&mut self, ty: &str, first: u128, second: u128) -> String {
        let word = |bits: u128| {
            if ty.trim_end_matches('>').ends_with("i1") { (bits == 1).to_string() } else { format!("{bits:#x}") }
        };
        match ty {
            "i1" => self.add(format!("spirv.Constant {}", word(first))),
            _ if ty.starts_with("vector") => {
                self.add(format!("spirv.Constant dense<[{}, {}]> : {ty}", word(first), word(second)))
            }
            _ => self.add(format!("spirv.Constant {} : {ty}", word(first))),
        }
    }

    /// Applies an op, and makes its value one of the results.
    fn apply(&mut self, name: &str, operands: &[(&str, &str)], ty: &str) -> String {
        let (values, types): (Vec<_>, Vec<_>) = operands.iter().copied().unzip();
        let (name, properties) = name.split_once(' ').unwrap_or((name, ""));
        let value =
            self.add(format!("\"spirv.{name}\"({}) {properties} : ({}) -> {ty}", values.join(", "), types.join(", ")));
        self.results.push((value.clone(), ty.into()));
        value
    }

    /// The passes must change something, and keep each result that is defined. One that is not must not become a constant.
    fn check(self, passes: &str, arguments: &[u128]) {
        let (values, types): (Vec<_>, Vec<_>) = self.results.into_iter().unzip();
        let (values, types, ty) = (values.join(", "), types.join(", "), self.argument);
        let text = format!("func.func @f(%x: {ty}) -> ({types}) {{\n{}return {values} : {types}\n}}", self.text);
        let (before, mut after) = (parse(&text), parse(&text));
        assert_eq!(run(passes, &mut after).1, None);
        let [old, new] = [&before, &after].map(|module| module.top.nested(module.root()).unwrap());
        let [old_results, new_results] = [old, new].map(|body| body.operands(body.top_ops().last().unwrap()));
        let computations = |body: &Body| {
            body.top_ops().filter(|&op| !body.operands(op).is_empty()).map(|op| body.kind(op)).collect::<Vec<_>>()
        };
        assert_ne!(computations(old), computations(new), "nothing folded in:\n{text}");
        for (index, (&old_result, &new_result)) in old_results.iter().zip(new_results).enumerate() {
            let mut is_ever_defined = false;
            for &argument in arguments {
                if let wanted @ Some(_) = evaluate(&before, old, old_result, argument) {
                    assert_eq!(
                        evaluate(&after, new, new_result, argument),
                        wanted,
                        "result {index} for {argument} of:\n{text}"
                    );
                    is_ever_defined = true;
                }
            }
            let is_constant = new.defining_op(new_result).is_some_and(|op| new.operands(op).is_empty());
            assert!(is_ever_defined || !is_constant, "the undefined result {index} was folded in:\n{text}");
        }
    }
}

/// A scalar and a vector of a width, each with its boolean type.
fn types(width: u32) -> [(String, &'static str); 2] {
    [(format!("i{width}"), "i1"), (format!("vector<2xi{width}>"), "vector<2xi1>")]
}

/// The op on each pair of constants, and on the argument with each constant on either side and with itself.
fn check_binary(name: &str, ty: &str, result: &str, values: &[u128]) {
    let mut program = Program::new(ty);
    let mut operands = vec!["%x".to_owned()];
    for (index, &value) in values.iter().enumerate() {
        operands.push(program.constant(ty, value, value));
        if ty.starts_with("vector") && index % 3 == 0 {
            operands.push(program.constant(ty, value, values[(index + 1) % values.len()]));
        }
    }
    for (x, y) in operands.iter().flat_map(|x| operands.iter().map(move |y| (x, y))) {
        let value = program.apply(name, &[(x, ty), (y, ty)], result);
        if name.ends_with("Equal") {
            program.apply("LogicalNot", &[(&value, result)], result);
        }
    }
    program.check("canonicalize", values);
}

#[test]
fn integer_ops() {
    let arithmetic = "IAdd ISub IMul UDiv UMod SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical \
        ShiftRightLogical ShiftRightArithmetic";
    let comparisons = "IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan \
        SLessThanEqual SGreaterThan SGreaterThanEqual";
    for width in [8, 16, 32, 64] {
        for (ty, boolean) in types(width) {
            let pair = format!("!spirv.struct<({ty}, {ty})>");
            for (names, result) in
                [(arithmetic, &*ty), (comparisons, boolean), ("IAddCarry UMulExtended SMulExtended", &pair)]
            {
                names.split(' ').for_each(|name| check_binary(name, &ty, result, &edges(width)));
            }
        }
    }
}

#[test]
fn logical_ops() {
    for (ty, _) in types(1) {
        "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual"
            .split(' ')
            .for_each(|name| check_binary(name, &ty, &ty, &[0, 1]));
    }
}

#[test]
fn unary_ops_and_their_repeats() {
    for (name, width) in
        [8, 16, 32, 64].into_iter().flat_map(|width| [("SNegate", width), ("Not", width)]).chain([("LogicalNot", 1)])
    {
        for (ty, _) in types(width) {
            let (mut program, values) = (Program::new(&ty), if width == 1 { vec![0, 1] } else { edges(width) });
            let constants: Vec<_> = values.iter().map(|&value| program.constant(&ty, value, 1)).collect();
            for operand in constants.into_iter().chain(["%x".into()]) {
                let once = program.apply(name, &[(&operand, &ty)], &ty);
                program.apply(name, &[(&once, &ty)], &ty);
            }
            program.check("canonicalize", &values);
        }
    }
}

#[test]
fn chains_of_modulo_and_masks_of_widened_values() {
    let mut program = Program::new("i8");
    let wide = program.apply("UConvert", &[("%x", "i8")], "i32");
    for inner in [1, 6, 12, 127, 255, 256, 511] {
        let first = program.constant("i32", inner, 0);
        program.apply("BitwiseAnd", &[(&wide, "i32"), (&first, "i32")], "i32");
        let remainder = program.apply("UMod", &[(&wide, "i32"), (&first, "i32")], "i32");
        for outer in [0, 3, 4, 12, 24] {
            let second = program.constant("i32", outer, 0);
            program.apply("UMod", &[(&remainder, "i32"), (&second, "i32")], "i32");
        }
    }
    program.check("canonicalize", &(0..256).collect::<Vec<_>>());
}

/// Selects, extracts and casts move floats without touching their bits.
#[test]
fn floats_keep_their_bits() {
    for (width, infinity) in [(16, 0x7C00), (32, 0x7F80_0000), (64, 0x7FF0_0000_0000_0000)] {
        let (scalar, vector, integer) = (format!("f{width}"), format!("vector<2xf{width}>"), format!("i{width}"));
        let values = [0, 1 << (width - 1), 1, infinity, infinity + 1, (1 << width) - 1];
        let mut program = Program::new(&scalar);
        let bits = program.apply("Bitcast", &[("%x", &scalar)], &integer);
        program.apply("Bitcast", &[(&bits, &integer)], &scalar);
        for (&x, &y) in values.iter().flat_map(|x| values.iter().map(move |y| (x, y))) {
            let (left, right) = (program.constant(&vector, x, y), program.constant(&vector, y, y));
            let built = program.apply("CompositeConstruct", &[("%x", &scalar), ("%x", &scalar)], &vector);
            for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let condition = program.constant("vector<2xi1>", first, second);
                let chosen = program.apply(
                    "Select",
                    &[(&condition, "vector<2xi1>"), (&left, &vector), (&right, &vector)],
                    &vector,
                );
                let [extract, insert] = [("Extract", first), ("Insert", second)]
                    .map(|(name, at)| format!("Composite{name} <{{indices = [{at} : i32]}}>"));
                let part = program.apply(&extract, &[(&chosen, &vector)], &scalar);
                let changed = program.apply(&insert, &[(&part, &scalar), (&built, &vector)], &vector);
                program.apply(&extract, &[(&changed, &vector)], &scalar);
            }
        }
        program.check("canonicalize", &values);
    }
}

#[test]
fn webgpu_expansions_compute_the_same() {
    for name in ["IAddCarry", "UMulExtended", "SMulExtended"] {
        for (x, y) in edges(32).into_iter().flat_map(|x| [0xFFFF_FFFF, 0x8000_0000, 0x1234_5678].map(|y| (x, y))) {
            let text = format!(
                "spirv.module Logical GLSL450 {{ spirv.func @f(%x: i32) -> !spirv.struct<(i32, i32)> \"None\" {{
                %y = spirv.Constant {y} : i32
                %r = spirv.{name} %x, %y : !spirv.struct<(i32, i32)>
                spirv.ReturnValue %r : !spirv.struct<(i32, i32)> }} }}"
            );
            let mut module = parse(&text);
            assert_eq!(run("spirv-webgpu-prepare", &mut module).1, None);
            assert!(!crate::print(&module).contains(name));
            let outer = module.top.nested(module.root()).unwrap();
            let body = outer.nested(outer.top_ops().next().unwrap()).unwrap();
            let result = body.operands(body.top_ops().last().unwrap())[0];
            assert_eq!(evaluate(&module, body, result, x), lane(name, x, y, 32), "{name} {x} {y}");
        }
    }
}
