// An inner cell becomes the mean of its four neighbours. A cell on the edge keeps its value.

kernel void heat_step(global const float* now, global float* next, int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;

  const int i = row * cols + col;
  if (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) {
    next[i] = now[i];
  } else {
    next[i] = (now[i - cols] + now[i + cols] + now[i - 1] + now[i + 1]) / 4;
  }
}
