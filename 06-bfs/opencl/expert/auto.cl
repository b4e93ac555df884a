// Every method in one kernel, which chooses among them as the search goes on. expert/course.hpp has the rules.
//
// As in device_loop.cl, a step is a launch, which works out what to do from what the last has left. Three findings take
// turns: one is read, one is added to, and one is cleared.
#include "block_search.cl"

// A launch takes only one step, so they can all use the same local memory.
typedef union {
  Agenda agenda;
  Tile tile;
} Shared;

void clear(global Findings* findings) {
  findings->tally = 0;
  findings->least_depth = NEVER;
}

kernel void start(SEARCH, uint source, Course at_start, global Course* courses, global Findings* findings,
                  global ulong* repeats) {
  const Search search = THE_SEARCH;
  start_search(&search, source, &findings[0].tally);
  if (get_global_id(0) != 0) return;
  courses[0] = at_start;
  findings[0].least_depth = NEVER;
  findings[0].steps_used = 0;
  clear(&findings[1]);
  if (repeats) repeats[0] = repeats[1] = 0;
}

// The seeds are shared out among the groups that run ahead, unless the first is to search alone.
void search_in_groups(const Search* search, BlockSearch* ours, const Course* course, const Rules* rules,
                      global Findings* found, local Scan* scan) {
  Frontier frontier = search->queues;
  choose_queue(&frontier, search->graph.n, course->queue);
  Frontier next = search->queues;
  choose_queue(&next, search->graph.n, course->queue ^ 1);
  const uint seeds = vertices_in(course->size);
  const uint share = course->step == STEP_ONE_BLOCK ? seeds : (seeds - 1) / rules->ahead_blocks + 1;
  if (get_group_id(0) * share < seeds) {
    const uint place = get_group_id(0) * share + get_local_id(0);
    const uint seed = get_local_id(0) < share && place < seeds ? frontier.vertices[place] : NOBODY;
    search_from(ours, seed, course, rules, &next, found, scan);
  }
}

kernel void take_step(SEARCH, uint number, Rules rules, global Row* table, global Course* courses,
                      global Findings* findings, global ulong* repeats) {
  local Scan scan;
  local Shared shared;
  const Search search = THE_SEARCH;
  Course course = courses[number % 2];
  const Findings last = findings[number % 3];
  advance_course(&course, &last, &rules);
  global Findings* found = &findings[(number + 1) % 3];
  if (get_global_id(0) == 0) {
    courses[(number + 1) % 2] = course;
    found->steps_used = course.steps_used;
    clear(&findings[(number + 2) % 3]);
  }
  const SearchState state = {
      .size = course.size, .level = course.depth + 1, .queue = course.queue, .bitmap = course.bitmap};
  if (course.step == STEP_TOP_DOWN) {
    top_down(&search, &state, &found->tally, &scan);
  } else if (course.step == STEP_BOTTOM_UP) {
    bottom_up(&search, &state, &found->tally, &shared.tile);
  } else if (course.step == STEP_GATHER) {
    gather(&search, &state, &found->tally, &scan);
  } else if (course.step == STEP_ROLL_BACK) {
    roll_back(&search, &state, &found->tally, repeats, &scan);
  } else if (course.step == STEP_PACK_ROWS) {
    pack_rows(&search.graph, table);
    if (get_global_id(0) == 0) found->tally = course.size;
  } else if (course.step != STEP_DONE) {
    BlockSearch ours = {.graph = THE_ARRAYS,
                        .table = has_used(&course, STEP_PACK_ROWS) ? table : 0,
                        .bitmap = is_tentative(&course) ? 0 : bitmap(&search, course.bitmap),
                        .repeats = repeats,
                        .agenda = &shared.agenda,
                        .depth = course.depth};
    search_in_groups(&search, &ours, &course, &rules, found, &scan);
  }
}
