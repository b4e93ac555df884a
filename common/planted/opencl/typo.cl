kernel void typo(global const float* in, global float* out, ulong n, int calls) {
  out[0] = first_undeclared_name;
  out[1] = second_undeclared_name;
}
