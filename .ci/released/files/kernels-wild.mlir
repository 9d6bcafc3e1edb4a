spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  spirv.GlobalVariable @gl_LocalInvocationIndex built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  "spirv.Name"() <{members = ["data"], name = "Data", target = !spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>}> : () -> ()
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {debug.name = ""} : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "spirv_const_0", value = dense<[32, 1, 1]> : vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
  spirv.func @main() "None" {
    %0 = spirv.Variable {debug.name = "i"} : !spirv.ptr<si32, Function>
    %1 = spirv.Variable {debug.name = "far"} : !spirv.ptr<si32, Function>
    %2 = spirv.Variable {debug.name = "local"} : !spirv.ptr<!spirv.array<2 x si32>, Function>
    %gl_LocalInvocationIndex_addr = spirv.mlir.addressof @gl_LocalInvocationIndex : !spirv.ptr<i32, Input>
    %3 = spirv.Load "Input" %gl_LocalInvocationIndex_addr : i32
    %4 = spirv.Bitcast %3 : i32 to si32
    spirv.Store "Function" %0, %4 : si32
    %5 = spirv.Load "Function" %0 : si32
    %cst1_si32 = spirv.Constant 1 : si32
    %6 = spirv.IAdd %5, %cst1_si32 : si32
    %cst100000_si32 = spirv.Constant 100000 : si32
    %7 = spirv.IMul %6, %cst100000_si32 : si32
    %8 = spirv.Load "Function" %0 : si32
    %cst2_si32 = spirv.Constant 2 : si32
    %9 = spirv.SMod %8, %cst2_si32 : si32
    %cst2_si32_0 = spirv.Constant 2 : si32
    %10 = spirv.IMul %9, %cst2_si32_0 : si32
    %cst1_si32_1 = spirv.Constant 1 : si32
    %11 = spirv.ISub %10, %cst1_si32_1 : si32
    %12 = spirv.IMul %7, %11 : si32
    spirv.Store "Function" %1, %12 : si32
    %13 = spirv.Load "Function" %1 : si32
    %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32 = spirv.Constant 0 : si32
    %14 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32, %13] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<si32, StorageBuffer>
    %cst1_si32_2 = spirv.Constant 1 : si32
    spirv.Store "StorageBuffer" %14, %cst1_si32_2 : si32
    %15 = spirv.Load "Function" %1 : si32
    %16 = spirv.AccessChain %2[%15] : !spirv.ptr<!spirv.array<2 x si32>, Function>, si32 -> !spirv.ptr<si32, Function>
    %cst1_si32_3 = spirv.Constant 1 : si32
    spirv.Store "Function" %16, %cst1_si32_3 : si32
    %17 = spirv.Load "Function" %1 : si32
    %spirv_var_0_addr_4 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32_5 = spirv.Constant 0 : si32
    %18 = spirv.AccessChain %spirv_var_0_addr_4[%cst0_si32_5, %17] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<si32, StorageBuffer>
    %19 = spirv.Load "Function" %1 : si32
    %spirv_var_0_addr_6 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32_7 = spirv.Constant 0 : si32
    %20 = spirv.AccessChain %spirv_var_0_addr_6[%cst0_si32_7, %19] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<si32, StorageBuffer>
    %21 = spirv.Load "StorageBuffer" %20 : si32
    %cst1_si32_8 = spirv.Constant 1 : si32
    %22 = spirv.SDiv %cst1_si32_8, %21 : si32
    %23 = spirv.AtomicIAdd <Device> <None> %18, %22 : !spirv.ptr<si32, StorageBuffer>
    %24 = spirv.Load "Function" %0 : si32
    %25 = spirv.Load "Function" %1 : si32
    %spirv_var_0_addr_9 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32_10 = spirv.Constant 0 : si32
    %26 = spirv.AccessChain %spirv_var_0_addr_9[%cst0_si32_10, %25] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<si32, StorageBuffer>
    %27 = spirv.Load "StorageBuffer" %26 : si32
    %cst7_si32 = spirv.Constant 7 : si32
    %28 = spirv.IAdd %27, %cst7_si32 : si32
    %spirv_var_0_addr_11 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32_12 = spirv.Constant 0 : si32
    %29 = spirv.AccessChain %spirv_var_0_addr_11[%cst0_si32_12, %24] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<si32, stride=4> [0]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<si32, StorageBuffer>
    spirv.Store "StorageBuffer" %29, %28 : si32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @gl_LocalInvocationIndex
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}
