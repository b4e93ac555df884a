// The three reductions. The host defines one of these macros when it compiles a kernel, where CUDA uses a template.
// IDENTITY changes nothing when combined, and stands in for the elements past the end.

#if defined(OP_MIN)
#define IDENTITY INFINITY
float combine(float a, float b) { return b < a ? b : a; }
#elif defined(OP_MAX)
#define IDENTITY (-INFINITY)
float combine(float a, float b) { return b > a ? b : a; }
#else
#define IDENTITY 0.0f
float combine(float a, float b) { return a + b; }
#endif
