// The parts into which the sort of cell_tree.hpp puts the points, and the pieces that work-groups take of them.

typedef struct {
  uint part;
  uint first;
  uint count;
} Piece;

// As in cell_tree.hpp.
uint sample_row(uint number, uint rows) { return mul_hi(number * 2654435769U, rows); }

// What one pass over the points has touched last is still in the cache. So the next pass goes the other way.
uint last_group_first(void) { return get_num_groups(0) - 1 - get_group_id(0); }

// `ends` is not read if there is only one part.
void find_part(uint n, uint parts, global const uint* ends, uint part, Piece* whole) {
  whole->part = part;
  whole->first = part > 0 ? ends[part - 1] : 0;
  whole->count = (part + 1 < parts ? ends[part] : n) - whole->first;
}

// A part's pieces begin at a place in the list that no other part's can reach. A place that is left over gets an empty
// piece. `step` work-items share the work, and this is number `number` of them.
void cut_into_pieces(const Piece* whole, uint size, global Piece* pieces, uint number, uint step) {
  const uint earlier = whole->first / size;
  for (uint i = number; i <= (whole->first + whole->count) / size - earlier; i += step) {
    const uint done = min(i * size, whole->count);
    const Piece piece = {whole->part, whole->first + done, min(size, whole->count - done)};
    pieces[earlier + whole->part + i] = piece;
  }
}
