// RUN: opt --verify-roundtrip
func.func @operators(
    %a0: tensor<3x2xi16>,
    %a1: tensor<1x3x3x2xbf16>,
    %a2: tensor<1xbf16>,
    %a3: tensor<1x2x3x2xi8>,
    %a4: tensor<1x2x2x2xi4>,
    %a5: tensor<1xi32>,
    %a6: tensor<1xi8>,
    %a7: tensor<1xi4>,
    %a8: tensor<1x2x2x2x1xf8E5M2>,
    %a9: tensor<1xf16>,
    %a10: tensor<1xf8E5M2>,
    %a11: tensor<1x2x2x1xf16>,
    %a12: tensor<1x1x1x2xf16>,
    %a13: tensor<1x2x4xf32>,
    %a14: tensor<1x2x2xi16>,
    %a15: tensor<1xi16>,
    %a16: tensor<1x2x2x1xf8E4M3FN>,
    %a17: tensor<1x2x3x2xi16>,
    %a18: tensor<2x2x2x2xi8>,
    %a19: tensor<2xi48>,
    %a20: tensor<3x2xf16>,
    %a21: tensor<2x3xbf16>,
    %a22: tensor<3x3xbf16>,
    %a23: tensor<2x2xi32>,
    %a24: tensor<2x2xi8>,
    %a25: tensor<1x2xi8>,
    %a26: tensor<2x1xi32>,
    %a27: tensor<2x3xi32>,
    %a28: tensor<2x3xi8>,
    %a29: tensor<2x1xi8>,
    %a30: tensor<1x1xi32>,
    %a31: tensor<3x3xi1>,
    %a32: tensor<1x3xi1>,
    %a33: tensor<1x1xi16>,
    %a34: tensor<1x1xi1>,
    %a35: tensor<3x3xi32>,
    %a36: tensor<3x1xi32>,
    %a37: tensor<1x1xi8>,
    %a38: tensor<2x2xbf16>,
    %a39: tensor<1x2xbf16>,
    %a40: tensor<256xi8>,
    %a41: tensor<3x2xbf16>,
    %a42: tensor<3x2xf32>,
    %a43: tensor<2x3xf32>,
    %a44: tensor<2x2xf16>,
    %a45: tensor<3x2xi1>,
    %a46: tensor<3x2xi8>,
    %a47: tensor<3x3xf32>,
    %a48: tensor<2x2xf32>,
    %a49: tensor<3x1xi1>,
    %a50: tensor<1x1xbf16>,
    %a51: tensor<3x2xi32>,
    %a52: tensor<2x2xi1>,
    %a53: tensor<2x3xf16>,
    %a54: tensor<2x2xi16>,
    %a55: !tosa.shape<4>,
    %a56: !tosa.shape<2>,
    %a57: tensor<2x3x1xf16>,
    %a58: tensor<2x3x2xbf16>,
    %a59: tensor<2x2x2xbf16>,
    %a60: tensor<1x2x2x1xf32>,
    %a61: tensor<2xi16>,
    %a62: tensor<2xi8>) {
  %1 = tosa.argmax %a0 {axis = 0 : i32} : (tensor<3x2xi16>) -> tensor<2xi32>
  %4 = tosa.avg_pool2d %a1, %a2, %a2 {acc_type = f32, kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x3x3x2xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x2x2x2xbf16>
  %10 = tosa.conv2d %a3, %a4, %a5, %a6, %a7 {acc_type = i32, stride = array<i64: 1, 2>, pad = array<i64: 1, 0, 1, 0>, dilation = array<i64: 2, 1>} : (tensor<1x2x3x2xi8>, tensor<1x2x2x2xi4>, tensor<1xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x1x2x1xi32>
  %15 = tosa.conv3d %a8, %a8, %a9, %a10, %a10 {acc_type = f16, stride = array<i64: 1, 2, 2>, pad = array<i64: 1, 0, 1, 1, 0, 0>, dilation = array<i64: 2, 1, 1>} : (tensor<1x2x2x2x1xf8E5M2>, tensor<1x2x2x2x1xf8E5M2>, tensor<1xf16>, tensor<1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<1x1x2x1x1xf16>
  %20 = tosa.depthwise_conv2d %a11, %a12, %a9, %a9, %a9 {acc_type = f32, stride = array<i64: 2, 1>, pad = array<i64: 0, 1, 1, 0>, dilation = array<i64: 2, 1>} : (tensor<1x2x2x1xf16>, tensor<1x1x1x2xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x2x3x2xf16>
  %23:2 = tosa.fft2d %a13, %a13 {inverse = false} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  %27 = tosa.matmul %a14, %a14, %a15, %a15 : (tensor<1x2x2xi16>, tensor<1x2x2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x2xi48>
  %29 = tosa.max_pool2d %a16 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x2x2x1xf8E4M3FN>) -> tensor<1x2x3x1xf8E4M3FN>
  %31:2 = tosa.rfft2d %a13 : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  %36 = tosa.transpose_conv2d %a17, %a18, %a19, %a15, %a6 {acc_type = i48, stride = array<i64: 1, 1>, out_pad = array<i64: 0, 0, 1, -1>} : (tensor<1x2x3x2xi16>, tensor<2x2x2x2xi8>, tensor<2xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x3x4x2xi48>
  %38 = tosa.clamp %a20 {min_val = -0.5 : f16, max_val = 1.0 : f16} : (tensor<3x2xf16>) -> tensor<3x2xf16>
  %40 = tosa.erf %a21 : (tensor<2x3xbf16>) -> tensor<2x3xbf16>
  %42 = tosa.sigmoid %a21 : (tensor<2x3xbf16>) -> tensor<2x3xbf16>
  %44 = tosa.tanh %a22 : (tensor<3x3xbf16>) -> tensor<3x3xbf16>
  %47 = tosa.add %a23, %a23 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %50 = tosa.arithmetic_right_shift %a24, %a25 {round = false} : (tensor<2x2xi8>, tensor<1x2xi8>) -> tensor<2x2xi8>
  %53 = tosa.bitwise_and %a26, %a27 : (tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %56 = tosa.bitwise_or %a28, %a29 : (tensor<2x3xi8>, tensor<2x1xi8>) -> tensor<2x3xi8>
  %59 = tosa.bitwise_xor %a29, %a28 : (tensor<2x1xi8>, tensor<2x3xi8>) -> tensor<2x3xi8>
  %62 = tosa.intdiv %a23, %a30 : (tensor<2x2xi32>, tensor<1x1xi32>) -> tensor<2x2xi32>
  %65 = tosa.logical_and %a31, %a32 : (tensor<3x3xi1>, tensor<1x3xi1>) -> tensor<3x3xi1>
  %68 = tosa.logical_left_shift %a23, %a23 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %71 = tosa.logical_right_shift %a0, %a33 : (tensor<3x2xi16>, tensor<1x1xi16>) -> tensor<3x2xi16>
  %74 = tosa.logical_or %a31, %a34 : (tensor<3x3xi1>, tensor<1x1xi1>) -> tensor<3x3xi1>
  %77 = tosa.logical_xor %a31, %a31 : (tensor<3x3xi1>, tensor<3x3xi1>) -> tensor<3x3xi1>
  %80 = tosa.maximum %a35, %a35 : (tensor<3x3xi32>, tensor<3x3xi32>) -> tensor<3x3xi32>
  %83 = tosa.minimum %a35, %a36 : (tensor<3x3xi32>, tensor<3x1xi32>) -> tensor<3x3xi32>
  %87 = tosa.mul %a28, %a37, %a6 : (tensor<2x3xi8>, tensor<1x1xi8>, tensor<1xi8>) -> tensor<2x3xi32>
  %90 = tosa.pow %a38, %a39 : (tensor<2x2xbf16>, tensor<1x2xbf16>) -> tensor<2x2xbf16>
  %93 = tosa.sub %a35, %a36 : (tensor<3x3xi32>, tensor<3x1xi32>) -> tensor<3x3xi32>
  %96 = tosa.table %a28, %a40 : (tensor<2x3xi8>, tensor<256xi8>) -> tensor<2x3xi8>
  %98 = tosa.abs %a20 : (tensor<3x2xf16>) -> tensor<3x2xf16>
  %100 = tosa.bitwise_not %a27 : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %102 = tosa.ceil %a21 : (tensor<2x3xbf16>) -> tensor<2x3xbf16>
  %104 = tosa.clz %a27 : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %106 = tosa.cos %a41 : (tensor<3x2xbf16>) -> tensor<3x2xbf16>
  %108 = tosa.exp %a42 : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %110 = tosa.floor %a43 : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %112 = tosa.log %a44 : (tensor<2x2xf16>) -> tensor<2x2xf16>
  %114 = tosa.logical_not %a45 : (tensor<3x2xi1>) -> tensor<3x2xi1>
  %118 = tosa.negate %a46, %a6, %a6 : (tensor<3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3x2xi8>
  %120 = tosa.reciprocal %a47 : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %122 = tosa.rsqrt %a48 : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %124 = tosa.sin %a21 : (tensor<2x3xbf16>) -> tensor<2x3xbf16>
  %128 = tosa.select %a45, %a45, %a49 : (tensor<3x2xi1>, tensor<3x2xi1>, tensor<3x1xi1>) -> tensor<3x2xi1>
  %131 = tosa.equal %a44, %a44 : (tensor<2x2xf16>, tensor<2x2xf16>) -> tensor<2x2xi1>
  %134 = tosa.greater %a22, %a50 : (tensor<3x3xbf16>, tensor<1x1xbf16>) -> tensor<3x3xi1>
  %137 = tosa.greater_equal %a51, %a51 : (tensor<3x2xi32>, tensor<3x2xi32>) -> tensor<3x2xi1>
  %139 = tosa.reduce_all %a52 {axis = 0 : i32} : (tensor<2x2xi1>) -> tensor<1x2xi1>
  %141 = tosa.reduce_any %a52 {axis = 1 : i32} : (tensor<2x2xi1>) -> tensor<2x1xi1>
  %143 = tosa.reduce_max %a46 {axis = 0 : i32} : (tensor<3x2xi8>) -> tensor<1x2xi8>
  %145 = tosa.reduce_min %a53 {axis = 0 : i32} : (tensor<2x3xf16>) -> tensor<1x3xf16>
  %147 = tosa.reduce_product %a48 {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %149 = tosa.reduce_sum %a38 {axis = 0 : i32} : (tensor<2x2xbf16>) -> tensor<1x2xbf16>
  %152 = tosa.concat %a54, %a54 {axis = 1 : i32} : (tensor<2x2xi16>, tensor<2x2xi16>) -> tensor<2x4xi16>
  %156 = tosa.pad %a22, %a55, %a2 : (tensor<3x3xbf16>, !tosa.shape<4>, tensor<1xbf16>) -> tensor<4x4xbf16>
  %159 = tosa.reshape %a46, %a56 : (tensor<3x2xi8>, !tosa.shape<2>) -> tensor<2x3xi8>
  %161 = tosa.reverse %a47 {axis = 0 : i32} : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %165 = tosa.slice %a41, %a56, %a56 : (tensor<3x2xbf16>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xbf16>
  %167 = tosa.tile %a27, %a56 : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<4x3xi32>
  %169 = tosa.transpose %a38 {perms = array<i32: 1, 0>} : (tensor<2x2xbf16>) -> tensor<2x2xbf16>
  %172 = tosa.gather %a57, %a27 : (tensor<2x3x1xf16>, tensor<2x3xi32>) -> tensor<2x3x1xf16>
  %176 = tosa.scatter %a58, %a23, %a59 : (tensor<2x3x2xbf16>, tensor<2x2xi32>, tensor<2x2x2xbf16>) -> tensor<2x3x2xbf16>
  %181 = tosa.resize %a60, %a55, %a56, %a56 {mode = NEAREST_NEIGHBOR} : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xf32>
  %183 = tosa.cast %a27 : (tensor<2x3xi32>) -> tensor<2x3xbf16>
  %188 = tosa.rescale %a0, %a61, %a62, %a15, %a5 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<3x2xi16>, tensor<2xi16>, tensor<2xi8>, tensor<1xi16>, tensor<1xi32>) -> tensor<3x2xi32>
  return
}

func.func @others(%c: tensor<1xi1>, %x: tensor<4xf32>, %i: i32, %shift: i8) {
  %k = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5:-3>>
  %s = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.identity %k : (tensor<2x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.1, 0.25:3}>>
  %1 = tosa.apply_scale %i, %i, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  %2 = tosa.custom %x {domain_name = "a", implementation_attrs = "", operator_name = "b"} : (tensor<4xf32>) -> tensor<4x!quant.uniform<u8:f32, 1.0>>
  %3 = tosa.cond_if %c (%a = %x) : tensor<1xi1> (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%a: tensor<4xf32>):
    tosa.yield %a : tensor<4xf32>
  } else {
  ^bb0(%a: tensor<4xf32>):
    tosa.yield %a : tensor<4xf32>
  }
  %4 = tosa.while_loop (%a = %x) : (tensor<4xf32>) -> tensor<4xf32> {
    tosa.yield %c : tensor<1xi1>
  } do {
  ^bb0(%a: tensor<4xf32>):
    tosa.yield %a : tensor<4xf32>
  }
  return
}

module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_int, pro_fp], extensions = []>} {
  func.func @later_syntax(%x: tensor<1x4x4x2xf32>) {
    %zero = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
    %0 = tosa.argmax %x axis(3) nan_mode<IGNORE> : (tensor<1x4x4x2xf32>) -> tensor<1x4x4xi32>
    %1 = tosa.avg_pool2d %x, %zero, %zero kernel([2, 2]) stride([2, 2]) pad([0, 0, 0, 0]) acc_type(f32) {note} : (tensor<1x4x4x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
    %2 = tosa.transpose %0 perms([2, 0, 1]) : (tensor<1x4x4xi32>) -> tensor<4x1x4xi32>
    %3 = tosa.clamp %x min_val(0.0 : f32) max_val(6.0 : f32) : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
    return
  }
}
