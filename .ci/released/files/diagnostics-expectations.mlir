
// expected-error @+1 {{never}}
module {}
