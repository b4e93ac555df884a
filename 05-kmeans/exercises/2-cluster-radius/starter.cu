// radii[c] is the largest squared distance from centre c to a point with label c, or 0 if it has none.

// Your kernel goes here.

void cluster_radius(const int* points, const int* labels, const int* centres, int* radii, int n, int k) {
  // Launch it here.
}
