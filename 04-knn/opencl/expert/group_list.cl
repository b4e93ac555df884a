// cuda/expert/block_list.cuh again: a work-group keeps one list together. The host defines ITEMS, the size of the
// work-group, LIST_CAPACITY, and IS_LIST_LOCAL as 1 or 0.
#if IS_LIST_LOCAL
#define LIST_SPACE local
#define LIST_FENCE CLK_LOCAL_MEM_FENCE
#else
#define LIST_SPACE global
#define LIST_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// A score's bits, and then a number such as its point's.
typedef ulong Key;

Key key_of(int score_bits, uint number) { return upsample((uint)score_bits, number); }
int bits_in(Key key) { return (int)(key >> 32); }
uint number_in(Key key) { return (uint)key; }

#define INFINITY_BITS 0x7F800000
#define NO_KEY key_of(INFINITY_BITS, UINT_MAX)

// For no more keys than work-items, all different. A key's place is the number of keys below it.
void sort_by_counting(LIST_SPACE Key* keys, uint count) {
  const bool has_key = get_local_id(0) < count;
  const Key own = has_key ? keys[get_local_id(0)] : NO_KEY;
  uint below = 0;
  for (uint other = 0; other < (has_key ? count : 0); ++other) below += keys[other] < own ? 1 : 0;
  barrier(LIST_FENCE);  // everyone has read them
  if (has_key) keys[below] = own;
  barrier(LIST_FENCE);  // they are in place before the caller reads them
}

// It acts as if the keys were padded to a power of two with ones that are greater still, and so never move.
void sort_bitonic(LIST_SPACE Key* keys, uint count) {
  for (uint run = 1, gap = 1; run < count; gap = gap > 1 ? gap / 2 : (run *= 2)) {
    for (uint pair = get_local_id(0);; pair += ITEMS) {
      const uint low = 2 * pair - (pair & (gap - 1));
      const uint high = low ^ (gap == run ? 2 * run - 1 : gap);
      if (low >= count) break;
      const Key first = keys[low];
      const Key second = high < count ? keys[high] : ULONG_MAX;
      if (second < first) {
        keys[low] = second;
        keys[high] = first;
      }
    }
    barrier(LIST_FENCE);  // the next step, or the caller, reads what other work-items wrote
  }
}

// A barrier must come first. Each sort is called, if only with nothing to do: for every barrier within a branch, PoCL
// would compile the rest of the kernel once more.
void sort_keys(LIST_SPACE Key* keys, uint count) {
  const bool is_short = count <= min(ITEMS, 128);
  sort_by_counting(keys, is_short ? count : 0);
  sort_bitonic(keys, is_short ? 0 : count);
}

// All work-items make every call. `next_place` starts at 0.
typedef struct {
  LIST_SPACE Key* keys;
  local uint* next_place;
  uint k;
  uint size;  // when it was last settled
  Key worst;  // it takes only keys below this
} GroupList;

void push_key(GroupList* list, Key own) {
  if (own < list->worst) list->keys[atomic_inc(list->next_place)] = own;
}

// If the list is nearly full, or `is_last`, this sorts it and keeps the first k.
void settle_list(GroupList* list, bool is_last) {
  barrier(LIST_FENCE);  // everyone has pushed
  const uint size = *list->next_place;
  const bool sorts = is_last || size + ITEMS > LIST_CAPACITY;
  sort_keys(list->keys, sorts ? size : 0);
  list->size = sorts ? min(size, list->k) : size;
  if (sorts && size >= list->k) list->worst = list->keys[list->k - 1];
  if (get_local_id(0) == 0) *list->next_place = list->size;
  barrier(LIST_FENCE);  // before anyone pushes again
}
