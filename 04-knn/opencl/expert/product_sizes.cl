// The sizes of tiled-product, as in expert/filter.hpp.
#include "groups.cl"

#define TILE 128  // queries, and points
#define SLAB 8    // coordinates
#define OWN 8     // a work-item's queries, and its points
#define SIDE (TILE / OWN)
#define WIDTH ((DIMS + SLAB - 1) / SLAB * SLAB)
