// RUN: export -
// Only a verb that has --allow-unregistered-dialect advises it.
spirv.module Logical GLSL450 attributes {a.b = #a.b<1>} {
}
