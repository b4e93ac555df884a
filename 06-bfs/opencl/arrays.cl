// The graph and the answer. A struct cannot bring pointers from the host, so a kernel takes them one by one, as ARRAYS,
// and packs them up itself with THE_ARRAYS. `parents` is null unless they are wanted.

typedef struct {
  uint n;
  global const ulong* offsets;
  global const uint* targets;
  global uint* depths;
  global uint* parents;
} Arrays;

#define ARRAYS \
  uint n, global const ulong *offsets, global const uint *targets, global uint *depths, global uint *parents
#define THE_ARRAYS {n, offsets, targets, depths, parents}
