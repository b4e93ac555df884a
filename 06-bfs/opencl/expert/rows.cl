// A vertex's row, from the table of packed rows or else from the CSR form. cuda/expert/rows.cuh explains the table.
#include "frontier.cl"

#define IN_TARGETS (NOBODY - 1)

// If packed, the neighbours, and NOBODY in the places that are left over. If not, IN_TARGETS, its length, and the two
// halves of its offset.
typedef uint4 Row;

Row row_from_offsets(const Arrays* graph, uint v) {
  const ulong first = graph->offsets[v];
  return (Row)(IN_TARGETS, degree(graph, v), (uint)first, (uint)(first >> 32));
}

bool is_packed(Row row) { return row.x != IN_TARGETS; }
uint length_of(Row row) { return row.y; }
ulong first_edge(Row row) { return upsample(row.w, row.z); }

// For a whole grid.
void pack_rows(const Arrays* graph, global Row* table) {
  for (uint v = get_global_id(0); v < graph->n; v += get_global_size(0)) {
    Row row = row_from_offsets(graph, v);
    global const uint* neighbours = graph->targets + first_edge(row);
    const uint length = length_of(row);
    if (length <= ROW_PLACES) {
      uint words[ROW_PLACES];
      for (uint i = 0; i < ROW_PLACES; ++i) words[i] = i < length ? neighbours[i] : NOBODY;
      row = (Row)(words[0], words[1], words[2], words[3]);
    }
    table[v] = row;
  }
}
