// output[i] = input[i + 1] - input[i]. There are n inputs, and n - 1 outputs.

kernel void differences(global const float* input, global float* output, int n) {
  // Your code goes here.
}
