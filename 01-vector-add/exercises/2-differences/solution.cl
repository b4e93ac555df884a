// output[i] = input[i + 1] - input[i]. There are n inputs, and n - 1 outputs.

kernel void differences(global const float* input, global float* output, int n) {
  const int i = get_global_id(0);
  if (i < n - 1) output[i] = input[i + 1] - input[i];
}
