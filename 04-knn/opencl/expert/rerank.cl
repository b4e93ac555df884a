// Parts 2 and 3 of expert/groups.hpp, as in cuda/expert/rerank.cu: a work-group for each query scores again what its
// estimates cannot rule out. The host defines BUCKETS, QUEUE_LENGTH, and IS_EXACT as 1 if the estimates are true scores.
#include "group_list.cl"
#include "groups.cl"

#define BATCH 8  // a work-item starts this many loads before it looks at the first

// As in expert/filter.hpp, for floats.
float highest_estimate(float apart, float query_norm) {
  const float rounding = 0x1p-22F;
  const float summing = (DIMS + 16) * 0x1p-22F;
  const float quantised = (apart + 2 * rounding * sqrt(query_norm) + 0x1p-52F) / (1 - rounding);
  const float both_lengths = 2 * sqrt(query_norm) + quantised;
  return quantised * quantised + summing * both_lengths * both_lengths;
}

float score_limit(float kth_estimate, float query_norm) {
  return highest_estimate(sqrt(kth_estimate), query_norm / clamp(DIMS / 16.0F, 1.0F, 16.0F));
}

// One query's groups, and where their scores go. All work-items make every call.
typedef struct {
  global const float* points;
  global const float* query;
  Candidates candidates;
  Groups groups;
  global const int* estimates;
  local uint* queue;  // groups that wait to be scored
  local uint* queued;  // it goes on counting when the queue is full
  GroupList list;
  float count_below;  // for a radius
  uint count;
} Rescorer;

Key key_for(const Rescorer* own, uint point) {
  if (point >= own->candidates.end || !allow(own->candidates, point)) return NO_KEY;
  global const float* row = own->points + (ulong)point * DIMS;
  float total = 0;
#pragma unroll 8
  for (uint quad = 0; quad < QUADS; ++quad) total = add_gaps(total, load_quad(own->query, quad) - load_quad(row, quad));
  return key_of(as_int(total), point);
}

// A work-item for each point of the first `count` groups of the queue.
void score_queue(Rescorer* own, uint count, bool is_last) {
  const uint size_bits = 31 - clz(own->groups.run_size);
  const uint items = count << size_bits;
  uint first = 0;
  do {
    const uint item = first + get_local_id(0);
    if (item < items) {
      const uint start = own->candidates.first + (own->queue[item >> size_bits] << size_bits);
      const Key key = key_for(own, start + (item & (own->groups.run_size - 1)));
      if (!COUNTS_ONLY) push_key(&own->list, key);
      if (COUNTS_ONLY && as_float(bits_in(key)) < own->count_below) ++own->count;
    }
    first += ITEMS;
    if (!COUNTS_ONLY) settle_list(&own->list, is_last && first >= items);
  } while (first < items);
}

void load_batch(int* batch, const Rescorer* own, uint first, uint end, uint stride) {
#pragma unroll
  for (uint i = 0; i < BATCH; ++i) batch[i] = first + i * stride < end ? own->estimates[first + i * stride] : INT_MAX;
}

// Bucket b is groups b, b + BUCKETS and so on. If the work-items outnumber the buckets, each first takes a share of one.
#define SHARES (ITEMS > BUCKETS ? ITEMS : BUCKETS)

// A group that holds an excluded point may owe its estimate to that point, and so promises nothing.
Key least_in(const Rescorer* own, uint share) {
  const uint reach = own->groups.run_size - 1;
  const uint first_tainted = own->candidates.first_excluded - own->candidates.first - reach;
  const uint tainted = own->candidates.excluded == 0 ? 0 : own->candidates.excluded + reach;
  int least = INFINITY_BITS;
  uint least_group = UINT_MAX - share;  // so that empty buckets differ too
  for (uint first = share; first < own->groups.count; first += BATCH * SHARES) {
    int batch[BATCH];
    load_batch(batch, own, first, own->groups.count, SHARES);
#pragma unroll
    for (uint i = 0; i < BATCH; ++i) {
      const uint group = first + i * SHARES;
      if (batch[i] >= least || group * own->groups.run_size - first_tainted < tainted) continue;
      least = batch[i];
      least_group = group;
    }
  }
  return key_of(least, least_group);
}

// An estimate that k points reach, with the group that has it. It borrows the list's keys.
Key kth_estimate(const Rescorer* own) {
  LIST_SPACE Key* keys = own->list.keys;
  for (uint share = get_local_id(0); share < SHARES; share += ITEMS) keys[share] = least_in(own, share);
  barrier(LIST_FENCE);  // others read them
#if SHARES > BUCKETS
  for (uint share = get_local_id(0) + BUCKETS; get_local_id(0) < BUCKETS && share < SHARES; share += BUCKETS)
    keys[get_local_id(0)] = min(keys[get_local_id(0)], keys[share]);
  barrier(LIST_FENCE);  // and sort them
#endif
  if (BUCKETS <= min(ITEMS, 128)) sort_by_counting(keys, BUCKETS); else sort_bitonic(keys, BUCKETS);
  return own->list.k <= BUCKETS ? keys[own->list.k - 1] : NO_KEY;
}

// Returns how many of these groups have estimates and numbers that make keys up to `bound`.
uint fill_queue(const Rescorer* own, Key bound, uint first_group, uint end) {
  barrier(LIST_FENCE);  // everyone has left the queue, and the buckets
  if (get_local_id(0) == 0) *own->queued = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // it is empty before anyone pushes
  for (uint first = first_group + get_local_id(0); first < end; first += BATCH * ITEMS) {
    int batch[BATCH];
    load_batch(batch, own, first, end, ITEMS);
#pragma unroll
    for (uint i = 0; i < BATCH; ++i) {
      const uint group = first + i * ITEMS;
      if (batch[i] > bits_in(bound) || key_of(batch[i], group) > bound) continue;
      const uint place = atomic_inc(own->queued);
      if (place < QUEUE_LENGTH) own->queue[place] = group;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // and whole before anyone reads it
  return *own->queued;
}

// Scores those groups, unless they hold more than `most_points`. If they overflow the queue, it goes through them again
// in stretches that cannot.
bool score_up_to(Rescorer* own, Key bound, uint most_points) {
  bool is_affordable;
  uint stretch = own->groups.count;
  uint first = 0;
  do {
    const uint passed = fill_queue(own, bound, first, min(first + stretch, own->groups.count));
    is_affordable = passed * own->groups.run_size <= most_points;
    const bool fits = passed <= QUEUE_LENGTH;
    first += fits ? stretch : 0;
    stretch = fits ? stretch : QUEUE_LENGTH;
    score_queue(own, is_affordable && fits ? passed : 0, first >= own->groups.count);
  } while (is_affordable && first < own->groups.count);
  return is_affordable;
}

void list_as_hard(Search search, global uint* hard, uint chunk, uint query) {
  const uint index = atomic_inc(&hard[hard_count_place(chunk)]);
  hard[hard_query_place(search, chunk, index)] = query;
  atomic_inc(&hard[ALL_HARD]);
  atomic_max(&hard[MOST_HARD_IN_A_CHUNK], index + 1);
}

// Only the product counts here, and its counts start at zero. If it `is_given_up`, there are no estimates.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void rerank(TASK_PARAMETERS, Groups groups, Round round,
    global const int* estimates, global Key* lists, global uint* hard, global const float* query_norms, uint most_points, uint is_given_up) {
  local uint queue[QUEUE_LENGTH];
  local uint queued;
  local uint next_place;
  const uint slot = get_group_id(0);
#if IS_LIST_LOCAL
  local Key keys[LIST_CAPACITY];
#else
  global Key* keys = lists + (ulong)slot * LIST_CAPACITY;
#endif
  const uint block = slot / round.block_queries;
  const uint chunk = chunk_of(round, block);
  const uint index = first_in_chunk(round, block) + (slot & (round.block_queries - 1));
  global const uint* selection = IS_EXACT ? hard : 0;
  if (index >= selected_count(search, selection, chunk)) return;
  const uint query = selected_query(search, selection, chunk, index);
  if (is_given_up) {
    if (get_local_id(0) == 0) list_as_hard(search, hard, chunk, query);
    return;
  }

  const ulong row = (ulong)query * search.k;
  Rescorer own = {points, queries + (ulong)query * DIMS, candidates_of(search, query), groups,
                  estimates + (ulong)slot * groups.count, queue, &queued, {keys, &next_place, search.k, 0, NO_KEY},
                  COUNTS_ONLY ? score_of(radii[query]) : 0, 0};
  if (get_local_id(0) == 0) next_place = 0;
  const Key kth = COUNTS_ONLY ? NO_KEY : kth_estimate(&own);
  const float norm = IS_EXACT ? 0 : query_norms[(ulong)round.first_block * round.block_queries + slot];
  const float limit = score_limit(as_float(bits_in(kth)), norm);
  own.list.worst = key_of(as_int(limit), UINT_MAX);
  // True scores need no margin, and so even among ties only about k groups pass.
  const Key bound = IS_EXACT ? kth : key_of(as_int(highest_estimate(COUNTS_ONLY ? radii[query] : sqrt(limit), norm)), UINT_MAX);
  const bool is_answered = (score_up_to(&own, bound, most_points) && own.list.size == search.k) || IS_EXACT;
  if (!is_answered && get_local_id(0) == 0) list_as_hard(search, hard, chunk, query);
  if (own.count > 0) atomic_add(&counts[query], own.count);
  for (uint rank = get_local_id(0); is_answered && rank < search.k; rank += ITEMS) {
    const float found = as_float(bits_in(keys[rank]));
    neighbours[row + rank] = number_in(keys[rank]);
    distances[row + rank] = EUCLIDEAN ? sqrt(found) : found;
  }
}
