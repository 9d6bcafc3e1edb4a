//! A pass of your own, run between two of spirula's: it turns unsigned division by a power of two into a shift.

use spirula::{Error, FunctionEditor, Module, Passes};

const INPUT: &str = r#"
    spirv.func @split(%x: i32) -> i32 "None" {
      %three = spirv.Constant 3 : i32
      %four = spirv.Constant 4 : i32
      %sixteen = spirv.IMul %four, %four : i32
      %row = spirv.UDiv %x, %sixteen : i32
      %third = spirv.UDiv %row, %three : i32
      spirv.ReturnValue %third : i32
    }"#;

fn divide_by_shifting(function: &mut FunctionEditor<'_>) -> Result<(), Error> {
    for op in function.ops() {
        if function.name(op) == "spirv.UDiv"
            && let [dividend, divisor] = function.operands(op)[..]
            && let Some(divisor) = function.constant_bits(divisor).filter(|bits| bits.is_power_of_two())
        {
            let amount = function.insert_constant(op, dividend, divisor.ilog2().into())?;
            let shifted = function.insert(op, "spirv.ShiftRightLogical", &[dividend, amount], dividend)?;
            function.replace(op, &[shifted])?;
        }
    }
    Ok(())
}

fn optimize(text: &str) -> Result<String, Error> {
    let mut module = Module::from_text(text, &Default::default())?;
    module
        .run(&Passes::new().then("canonicalize")?.then_custom("divide-by-shifting", divide_by_shifting).then("cse")?)?;
    Ok(module.to_text(&Default::default()))
}

fn main() -> Result<(), Error> {
    print!("{}", optimize(INPUT)?);
    Ok(())
}

#[test]
fn only_the_power_of_two_becomes_a_shift() {
    let text = optimize(INPUT).unwrap();
    assert!(text.contains("spirv.ShiftRightLogical %arg0, %cst4_i32"), "{text}");
    assert_eq!(text.matches("spirv.UDiv").count(), 1, "{text}");
}
