// Stores in index[0] the index of the first value below 0, or n if there is none.

void first_negative(const float* values, int* index, int n) {
  // Your code goes here.
}
