// labels[v] is the smallest vertex that v is connected to. Edge e joins from[e] and to[e].

// Your kernels go here.

void components(const int* from, const int* to, int* labels, int n, int edges) {
  // Launch them here.
}
