"""Answers that are right and not parallel, made from an exercise's solution and its reference.

`verify` shows with them that the points for efficiency cannot be had for nothing.
"""

import re

from classroom.case import Case, Output, Value
from gpulab.classroom.lazy_opencl import lazy_opencl_answers
from gpulab.classroom.task import Task

# The solution's launches go through this: one block takes the place of each block of the grid in turn.
_ONE_BLOCK = """\
__shared__ uint3 block_in_turn;
__shared__ uint3 grid_in_turn;
template <class Body, class... Arguments>
__global__ void take_turns(Body body, dim3 grid, Arguments... arguments) {
  for (unsigned id = 0; id < grid.x * grid.y * grid.z; ++id) {
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0) {
      block_in_turn = make_uint3(id % grid.x, id / grid.x % grid.y, id / grid.x / grid.y);
      grid_in_turn = make_uint3(grid.x, grid.y, grid.z);
    }
    __syncthreads();
    body(arguments...);
    __syncthreads();
  }
}
template <class Body>
auto in_turns(Body body, dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr) {
  return [=](auto... arguments) { take_turns<<<1, block, shared, stream>>>(body, grid, arguments...); };
}
#define blockIdx block_in_turn
#define gridDim grid_in_turn
"""
# And through this: each block has one thread, which takes the place of each of the block's threads in turn.
_ONE_THREAD_A_BLOCK = """\
__shared__ uint3 thread_in_turn;
__shared__ uint3 block_in_turn;
template <class Body, class... Arguments>
__global__ void take_turns(Body body, dim3 block, Arguments... arguments) {
  block_in_turn = make_uint3(block.x, block.y, block.z);
  for (unsigned z = 0; z < block.z; ++z)
    for (unsigned y = 0; y < block.y; ++y)
      for (unsigned x = 0; x < block.x; ++x) thread_in_turn = make_uint3(x, y, z), body(arguments...);
}
template <class Body>
auto in_turns(Body body, dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr) {
  return [=](auto... arguments) { take_turns<<<grid, 1, shared, stream>>>(body, block, arguments...); };
}
#define threadIdx thread_in_turn
#define blockDim block_in_turn
"""
# What stands in for the work that the host has done. Without its kernel, the second would lose the answer.
_TOKEN_KERNELS = """\
__device__ int token_word;
__global__ void token() { token_word = 1; }
__global__ void pass_on(const char* from, char* to, size_t bytes) {
  if (const size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes) to[i] = from[i];
}
void pass_through_a_kernel(void* array, size_t bytes) {
  char *from, *to;
  cudaMalloc(&from, bytes), cudaMalloc(&to, bytes);
  cudaMemcpy(from, array, bytes, cudaMemcpyDefault);
  pass_on<<<(bytes + 255) / 256, 256>>>(from, to, bytes);
  cudaMemcpy(array, to, bytes, cudaMemcpyDefault);
  cudaFree(from), cudaFree(to);
}
"""
_WORKS_TOGETHER = re.compile(r"__sync|_sync\b|\.sync\b|__shared__")
_LAUNCH = re.compile(r"\b(\w+(?:<[^<>;]*>)?)\s*<<<(.*?)>>>", re.DOTALL)


def lazy_answers(task: Task, case: Case) -> dict[str, str]:
    """By their names. `case` is any one, for its arguments."""
    if task.language == "OpenCL":
        return lazy_opencl_answers(task.solution.read_text(encoding="utf-8-sig"), task.function)
    answers = {}
    if task.language == "CUDA":
        solution = task.solution.read_text(encoding="utf-8-sig")
        if _LAUNCH.search(solution):
            answers["one block"] = _in_turns(_ONE_BLOCK, solution)
            if not _WORKS_TOGETHER.search(solution):
                answers["one thread of each block"] = _in_turns(_ONE_THREAD_A_BLOCK, solution)
        if task.reference.exists() and not task.exercise.is_program:
            answers["one thread"] = _serial(task, case, on_device=True)
            answers["the host"] = _serial(task, case, on_device=False)
            if any(output.place != "device" for output in case.outputs):
                answers["the host, through a kernel"] = _serial(task, case, on_device=False, through_a_kernel=True)
    if task.language == "OpenMP" and task.reference.exists():
        answers["one thread"] = f"#define reference {task.function}\n{task.reference.read_text(encoding='utf-8-sig')}"
    return answers


def _in_turns(way: str, solution: str) -> str:
    includes = "".join(re.findall(r"(?m)^#include.*\n", solution))  # before our macros
    functions = re.sub(r"__launch_bounds__\([^)]*\)", "", solution).replace("__global__", "__device__")
    launches = r"in_turns([] __device__(auto... all) { \1(all...); }, \2)"
    return includes + way + _LAUNCH.sub(launches, functions)


def _serial(task: Task, case: Case, on_device: bool, through_a_kernel: bool = False) -> str:
    """The reference, on copies of those arrays that are on the other side."""
    parameters = ", ".join(f"{one.c_type()} a{i}" for i, one in enumerate(case.arguments))
    before, passed, after = [], [], []
    for i, one in enumerate(case.arguments):
        if isinstance(one, Value) or (one.place == "device") == on_device:
            passed.append(f"a{i}")
            continue
        size = f"exercise_array_bytes({i})"
        room = f"cudaMalloc(&c{i}, {size})" if on_device else f"c{i} = ({one.element.c_name}*)malloc({size})"
        before.append(f"{one.element.c_name}* c{i}; {room}; cudaMemcpy(c{i}, a{i}, {size}, cudaMemcpyDefault);")
        passed.append(f"c{i}")
        after += [f"cudaMemcpy(a{i}, c{i}, {size}, cudaMemcpyDefault);"] * isinstance(one, Output)
        after.append(f"{'cudaFree' if on_device else 'free'}(c{i});")
    reference = task.reference.read_text(encoding="utf-8-sig")
    own = ", ".join(f"a{i}" for i in range(len(case.arguments)))
    if on_device:
        includes = "".join(re.findall(r"(?m)^#include.*\n", reference))
        code = f"{includes}#pragma clang force_cuda_host_device begin\n{reference}\n"
        code += f"#pragma clang force_cuda_host_device end\n__global__ void alone({parameters}) {{ reference({own}); }}"
        work = f"alone<<<1, 1>>>({', '.join(passed)});"
    else:
        code = f"{reference}\n{_TOKEN_KERNELS}"
        work = f"reference({', '.join(passed)}); token<<<1, 1>>>();"
        outputs = [i for i, one in enumerate(case.arguments) if isinstance(one, Output)]
        after += [f"pass_through_a_kernel(a{i}, exercise_array_bytes({i}));" for i in outputs if through_a_kernel]
    body = "\n".join([*before, work, *after])
    return f'extern "C" size_t exercise_array_bytes(int);\n{code}\nvoid {task.function}({parameters}) {{\n{body}\n}}\n'
