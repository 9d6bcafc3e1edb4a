// The texts of the modules that the tests open.

const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");

const module = (body) => `spirv.module Logical GLSL450 {\n${body}\n}`;

const selection = (number) => `spirv.mlir.selection {
  spirv.BranchConditional %c, ^then, ^end
^then:
  %sum${number} = spirv.IAdd %x, %x : i32
  spirv.Branch ^end
^end:
  spirv.mlir.merge
}`;

const withSelections = (name, count, more = "") =>
  `spirv.func @${name}(%x: i32, %c: i1) "None" {\n${repeated(count, selection)}\n${more}\nspirv.Return\n}`;

const call = (name) => `spirv.FunctionCall @${name}(%x, %c) : (i32, i1) -> ()`;

// Two functions, of which the second ends with a call of the first.
export const calls = (selections) =>
  module(`${withSelections("callee", selections)}\n${withSelections("caller", selections, call("callee"))}`);

// Functions of 14 lines, each of which calls the first.
export const manyFunctions = (count) =>
  module(
    repeated(count, (number) =>
      withSelections(
        `f${number}`,
        1,
        repeated(3, () => call("f0")),
      ),
    ),
  );

// Of each three cases, one falls through and one goes straight to the end.
export const largeSwitch = (cases) =>
  module(`spirv.func @pick(%x: i32) "None" {
  spirv.mlir.selection {
    spirv.Switch %x : i32, [default: ^end${repeated(cases, (n) => `, ${n * 997}: ${n % 3 === 2 ? "^end" : `^case${n}`}`)}]
    ${repeated(cases, (n) => (n % 3 === 2 ? "" : `^case${n}: spirv.Branch ${n % 3 ? "^end" : `^case${n + 1}`}`))}
  ^end:
    spirv.mlir.merge
  }
  %number = spirv.Constant 1234567 : i32
  %wide = spirv.CompositeConstruct ${Array(9).fill("%number").join(", ")} : (${Array(9).fill("i32").join(", ")}) -> !spirv.array<9 x i32>
  spirv.Return
}`);

// Source and lines in the instructions of NonSemantic.Shader.DebugInfo.100.
export const debugLines = module(`
"spirv.ShaderDebug.DebugSource"() <{file = "a.hlsl", sym_name = "a", text = "int f(int x) {\\0A  return"}> : () -> ()
"spirv.ShaderDebug.DebugSourceContinued"() <{sym_name = "more", text = " -x; // <b>\\0A}"}> : () -> ()
spirv.func @f(%x: i32) -> i32 "None" {
  "spirv.ShaderDebug.DebugLine"() <{column_end = 0 : i32, column_start = 0 : i32, line_end = 2 : i32, line_start = 2 : i32, source = @a}> : () -> ()
  %0 = spirv.SNegate %x : i32
  "spirv.ShaderDebug.DebugNoLine"() : () -> ()
  spirv.ReturnValue %0 : i32
}`);
