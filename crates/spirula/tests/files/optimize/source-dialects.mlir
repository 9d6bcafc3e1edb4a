// RUN: opt -O
func.func @f() {
  return
}
