// How `auto` chooses its next step. All of this is as in expert/course.hpp, which explains it.
#include "tally.cl"

enum Step {
  STEP_ONE_BLOCK,
  STEP_TOP_DOWN,
  STEP_BOTTOM_UP,
  STEP_RUN_AHEAD,
  STEP_GATHER,
  STEP_ROLL_BACK,
  STEP_PACK_ROWS,
  STEP_DONE
};

#define NEVER UINT_MAX

typedef struct {
  ulong hub_edges, flat_edges;
  uint mean_degree, bottom_up_vertices, block_width, tiny_width, narrow_width;
  uint patience, worthwhile, ahead_blocks, round_width, pack_levels;
} Rules;

typedef struct {
  Tally tally;
  uint least_depth, steps_used;
} Findings;

typedef struct {
  Tally size;
  uint width, depth, horizon, narrow_levels, short_levels, patience, ahead_since, steps_used;
  uchar step;
  uint queue, bitmap;
} Course;

bool is_tentative(const Course* course) { return course->ahead_since != NEVER; }
bool has_used(const Course* course, uint step) { return (course->steps_used >> step & 1) != 0; }
uint patient_until(const Course* course) { return course->depth + sub_sat(course->patience, course->narrow_levels); }

uint frontier_width(const Course* course, const Rules* rules) {
  const ulong vertices = vertices_in(course->size);
  const ulong edges = course->step == STEP_BOTTOM_UP ? vertices * rules->mean_degree : edges_in(course->size);
  return convert_uint_sat(edges + ROW_PLACES * vertices);
}

bool is_narrow(const Course* course, const Rules* rules) {
  const uint high_degree = 16;
  const bool is_dense = edges_in(course->size) / high_degree > vertices_in(course->size);
  return course->width <= (is_dense ? rules->narrow_width / high_degree : rules->narrow_width);
}

uint levels_gained(const Course* course, const Findings* found) {
  if (course->step == STEP_ONE_BLOCK || course->step == STEP_RUN_AHEAD) return found->least_depth - course->depth;
  return course->step < STEP_GATHER ? 1 : 0;
}

uint choose(const Course* course, uint gained, const Rules* rules) {
  const ulong vertices = vertices_in(course->size);
  const ulong edges = edges_in(course->size);
  const bool is_deep = course->narrow_levels >= course->patience;
  if (course->step == STEP_BOTTOM_UP) {
    return vertices > rules->bottom_up_vertices && !is_deep ? STEP_BOTTOM_UP : STEP_GATHER;
  }
  if (course->step == STEP_RUN_AHEAD && gained == 0) return STEP_ROLL_BACK;
  if (is_deep) return course->width <= rules->tiny_width / 2 ? STEP_ONE_BLOCK : STEP_RUN_AHEAD;
  if (is_tentative(course)) return STEP_ROLL_BACK;
  if (course->width <= rules->block_width) return STEP_ONE_BLOCK;
  const bool is_of_hubs = edges / 2 > vertices * rules->mean_degree;
  return edges > (is_of_hubs ? rules->hub_edges : rules->flat_edges) ? STEP_BOTTOM_UP : STEP_TOP_DOWN;
}

void plan_block_search(Course* course, uint gained, const Rules* rules) {
  if (edges_in(course->size) <= (ulong)ROW_PLACES * vertices_in(course->size)) course->short_levels += gained;
  const bool may_pack = rules->pack_levels != NEVER && !has_used(course, STEP_PACK_ROWS);
  if (may_pack && course->short_levels >= rules->pack_levels) {
    course->step = STEP_PACK_ROWS;
  } else if (course->step == STEP_ONE_BLOCK) {
    course->horizon = may_pack ? course->depth + rules->pack_levels : NEVER;
  } else {
    course->horizon =
        course->depth + min(min(rules->round_width / course->width, (uint)MOST_LEAD), course->narrow_levels);
    course->ahead_since = min(course->ahead_since, course->depth);
  }
}

void start_waiting(Course* course, const Rules* rules) {
  const bool was_worthwhile = course->depth - course->ahead_since >= rules->worthwhile;
  course->patience = was_worthwhile ? rules->patience : min(2 * course->patience, 1u << 20);
  course->narrow_levels = 0;
  course->ahead_since = NEVER;
}

void advance_course(Course* course, const Findings* found, const Rules* rules) {
  course->size = found->tally;
  if (course->size == 0) {
    course->step = STEP_DONE;
    return;
  }
  const uint gained = levels_gained(course, found);
  course->depth += gained;
  if (course->step != STEP_PACK_ROWS) course->queue ^= 1;
  if (course->step == STEP_BOTTOM_UP) course->bitmap ^= 1;
  if (course->step == STEP_ROLL_BACK) start_waiting(course, rules);
  course->width = frontier_width(course, rules);
  course->narrow_levels = is_narrow(course, rules) ? course->narrow_levels + gained : 0;

  course->step = choose(course, gained, rules);
  if (course->step == STEP_ONE_BLOCK || course->step == STEP_RUN_AHEAD) plan_block_search(course, gained, rules);
  course->steps_used |= 1u << course->step;
}
