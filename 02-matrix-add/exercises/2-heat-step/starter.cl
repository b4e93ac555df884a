// An inner cell becomes the mean of its four neighbours. A cell on the edge keeps its value.

kernel void heat_step(global const float* now, global float* next, int rows, int cols) {
  // Your code goes here.
}
