
spirv.func @f(%a: f32) "None" {
  "my.op"() : () -> () // expected-error {{'my.op' is not supported}}
  spirv.Return
}
