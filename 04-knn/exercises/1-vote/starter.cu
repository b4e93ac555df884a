// winners[q] is the commonest label among the k points in row q of `neighbours`. Of labels that tie, the lowest wins.
// support[q] is how many of the k have that label.

constexpr int classes = 4;

// Your kernel goes here.

void vote(const int* neighbours, const int* labels, int* winners, int* support, int queries, int k) {
  // Launch it here.
}
