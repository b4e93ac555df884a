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

// A bitonic sort. `count` is a power of two.
void sort_keys(LIST_SPACE Key* keys, uint count) {
  barrier(LIST_FENCE);  // other work-items wrote the keys that this one reads
  for (uint run = 1, gap = 1; run < count; gap = gap > 1 ? gap / 2 : (run *= 2)) {
    for (uint pair = get_local_id(0); pair < count / 2; pair += ITEMS) {
      const uint low = 2 * pair - (pair & (gap - 1));
      const uint high = low ^ (gap == run ? 2 * run - 1 : gap);
      const Key first = keys[low];
      const Key second = keys[high];
      if (second < first) {
        keys[low] = second;
        keys[high] = first;
      }
    }
    barrier(LIST_FENCE);  // and so for the next step, or the caller
  }
}

// All work-items make every call. `next_place` starts at 0.
typedef struct {
  LIST_SPACE Key* keys;
  local uint* next_place;
  uint k;
  uint sorted;
  Key worst;  // the k-th key when it was last sorted, or NO_KEY
} GroupList;

void push_key(GroupList* list, Key own) {
  if (own < list->worst) list->keys[atomic_inc(list->next_place)] = own;
}

// If the list is nearly full, or `is_urgent`, this sorts it and keeps the first k.
void settle_list(GroupList* list, bool is_urgent) {
  barrier(LIST_FENCE);  // everyone has pushed
  const uint size = *list->next_place;
  barrier(CLK_LOCAL_MEM_FENCE);  // and has read the size before it changes
  const bool sorts = size > list->sorted && (is_urgent || size + ITEMS > LIST_CAPACITY);
  const uint padded = sorts ? 1U << (32 - clz(size - 1)) : 0;
  for (uint place = size + get_local_id(0); place < padded; place += ITEMS) list->keys[place] = NO_KEY;
  if (sorts) list->sorted = min(size, list->k);
  if (sorts && get_local_id(0) == 0) *list->next_place = list->sorted;
  sort_keys(list->keys, padded);
  if (sorts && list->sorted == list->k) list->worst = list->keys[list->k - 1];
}
