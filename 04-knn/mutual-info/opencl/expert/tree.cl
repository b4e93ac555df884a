// The lesson's k-d tree does both the search and the counts. This is cuda/expert/tree.cu again.
//
// The host compiles it twice: with the DIMS of a joint row, and with those of x and y alone for count_rows.
//
// Still slow because: a count opens every leaf that the surface of its ball goes through.
#include "counting.cl"
#include "tree_walk.cl"

// The limits and counts of a chunk are stored by the row of x, and then by the row of y.
ulong finding_of(uint variable, uint n, ulong chunk, uint row) { return (2 * chunk + variable) * n + row; }

kernel void pad_variables(Estimator estimator, global const float* x, global const float* y,
                          global float* marginal_rows) {
  const ulong row = global_index();
  if (row >= estimator.n) return;
  for (uint d = 0; d < DIMS; ++d) {
    marginal_rows[row * DIMS + d] = d < estimator.x_dims ? x[row * estimator.x_dims + d] : 0;
    marginal_rows[(estimator.n + row) * DIMS + d] = d < estimator.y_dims ? y[row * estimator.y_dims + d] : 0;
  }
}

kernel void pair_rows(TASK_PARAMETERS, global float* joint_rows, global uint* partners) {
  const Task task = TASK;
  const ulong slot = global_index();
  const uint chunk = slot / estimator.n;
  const ulong row = slot - (ulong)chunk * estimator.n;
  if (chunk >= chunks) return;
  const ulong partner = pair_up(&task, chunk, row);
  partners[slot] = partner;
  for (uint d = 0; d < DIMS; ++d) {
    joint_rows[slot * DIMS + d] =
        d < estimator.x_dims ? x[row * estimator.x_dims + d] : y[partner * estimator.y_dims + d - estimator.x_dims];
  }
}

// A work-item for each slot of the batch, in the order of the joint trees, whose rows are those slots.
kernel void find_limits(TASK_PARAMETERS, TREE_PARAMETERS, global const float* joint_rows, global const uint* partners,
                        global float* limits) {
  const Task task = TASK;
  const uint chunk = global_index() / estimator.n;
  const uint place = global_index() - (ulong)chunk * estimator.n;
  if (chunk >= chunks) return;
  const Tree tree = TREE_OF(chunk);
  const uint slot = tree.rows[place];
  const uint row = slot - chunk * estimator.n;
  float own[DIMS];
  load_own(own, joint_rows + (ulong)slot * DIMS);

  List nearest;
  start_list(&nearest, &task);
  const uint before = min(row, estimator.theiler);
  find_nearest(&tree, own, PATH_TO_SLOT(shape, place), (uint2)(slot - before, before + estimator.theiler + 1), &nearest);

  View view;
  start_view(&view, &task, rows, 0, slot);
  const float2 found = limits_of(&task, &view, &nearest);
  limits[finding_of(OF_X, estimator.n, chunk, row)] = found.x;
  limits[finding_of(OF_Y, estimator.n, chunk, partners[slot])] = found.y;
}

// For each chunk, a work-item for each row of x and each row of y, in the order of their trees.
kernel void count_rows(TREE_PARAMETERS, uint chunks, global const float* marginal_rows, global const float* limits,
                       global uint* within) {
  const ulong table = global_index() / shape.points;
  if (table / 2 >= chunks) return;
  const Tree tree = TREE_OF(table % 2);
  const uint row = tree.rows[global_index() - table * shape.points];
  const ulong finding = table / 2 * 2 * shape.points + row;
  float own[DIMS];
  load_own(own, marginal_rows + (ulong)row * DIMS);
  within[finding] = count_up_to(&tree, own, limits[finding]);
}

// A work-item adds up the terms of ITEM_ROWS rows first, which is as many as 32 bits hold: there is now so little other
// work that an atomic addition for each row would show.
#define ITEM_ROWS 4

kernel void add_terms(TASK_PARAMETERS, global const uint* partners, global const float* limits,
                      global const uint* within) {
  const Task task = TASK;
  const uint n = estimator.n;
  const uint chunk = global_index() / n;
  const uint first = global_index() - (ulong)chunk * n;
  const uint stride = (n + ITEM_ROWS - 1) / ITEM_ROWS;
  if (chunk >= chunks || first >= stride) return;
  uint terms = 0;
  for (uint row = first; row < n; row += stride) {
    const ulong in_x = finding_of(OF_X, n, chunk, row);
    const ulong in_y = finding_of(OF_Y, n, chunk, partners[(ulong)chunk * n + row]);
    View view;
    start_view(&view, &task, rows, chunk, row);
    const uint2 window = count_window(&task, &view, (float2)(limits[in_x], limits[in_y]), row);
    terms += record(&estimator, counts, first_chunk + chunk, row, (uint2)(within[in_x], within[in_y]) - window);
  }
  add_to_sum(sums, first_chunk + chunk, terms);
}
