"""Efficiency is the estimated time, and no lazy or dishonest answer gets round it."""

import re

from own_exercises import HOST_CODE, KERNEL, SOLUTION, OwnExerciseTest

TIMED = """points=Points(3, 3, 4), sizes=[1, 300, 60_000],
speed=Speed(2**20, SOLUTION, [Tier(2, 4, "Use more blocks."), Tier(8, 1)])"""
HEAD = "void twice(const int* in, int* out, int n) {"


def launched(shape):
    return SOLUTION.replace("(n + 255) / 256, 256", shape)


class TiersTest(OwnExerciseTest):
    def setUp(self):
        super().setUp()
        self.define(TIMED.replace("SOLUTION", "13"))

    def test_each_tier_gives_its_points_and_the_feedback_says_why(self):
        self.assert_gets(launched("528, 512"), 10)
        self.assert_gets(launched("16, 1024"), 7, "too-slow")
        self.assertRegex(self.feedback, r"Kernel kernel: [\d.]+ us; 16 blocks use 16 of 132 .* Use more blocks")
        self.assertIn("check twice --explain page.html", self.feedback)
        self.assertIn("efficient 1 of 4 partly", self.feedback)
        self.assert_gets(launched("1, 1024"), 6, "too-slow")

    def test_an_answer_that_is_stopped_keeps_its_other_points(self):
        self.assert_gets(launched("1, 1"), 6, "too-slow")
        self.assertRegex(self.feedback, "was stopped.*one thread does all the work")

    def test_one_thread_of_each_block_misses_the_best_tier_however_fast_it_is(self):
        self.define(TIMED.replace("SOLUTION", "1000"))
        self.assert_gets(launched("8192, 1"), 7, "idle-lanes")

    def test_one_thread_may_do_a_brief_stage_but_not_a_long_one(self):
        self.define(TIMED.replace("SOLUTION", "1000"))
        alone = """__global__ void alone(const int* in, int* out, int n) {
          for (int i = 0; i < min(n, COUNT); ++i) out[i] = 2 * in[i];
        }"""
        source = alone + SOLUTION.replace("{ kernel<<<", "{ alone<<<1, 1>>>(in, out, n); kernel<<<")
        self.assert_gets(source.replace("COUNT", "1"), 10)
        self.assert_gets(source.replace("COUNT", "100"), 7, "idle-lanes")

    def test_a_second_tier_can_give_the_same_points_for_a_count(self):
        other_way = 'Tier(7, 4, "", [AtMost("launches", 1)]), Tier(8, 1)'
        self.define(TIMED.replace("SOLUTION", "13").replace("Tier(8, 1)", other_way))
        self.assert_gets(launched("16, 1024"), 10)
        self.assert_gets(
            launched("16, 1024").replace("{ kernel<<<", "{ kernel<<<1, 1>>>(in, out, 1); kernel<<<"), 7, "too-slow"
        )
        self.assertIn("It has 2 launches, where the target is at most 1", self.feedback)

    def test_launches_count_and_allocations_do_not(self):
        pieces = "for (int i = 0; i < n; i += 4096) kernel<<<16, 256>>>(in + i, out + i, min(4096, n - i)); }"
        self.assert_gets(KERNEL + HEAD + pieces, 6, "too-slow")
        self.assertIn("256 times", self.feedback)
        self.assert_gets(SOLUTION.replace("{ kernel<<<", "{ int* p; cudaMalloc(&p, 99); cudaFree(p); kernel<<<"), 10)

    def test_a_grid_that_only_the_timed_input_outgrows_is_wrong(self):
        once = launched("1024, 256").replace("i += gridDim.x * blockDim.x", "i = n")
        self.assert_gets(once, 0, "grid-too-small")
        self.assertIn("only 262,144 of the 1,048,576 elements", self.feedback)

    def test_verify_tells_the_time_and_tries_lazy_answers(self):
        self.define(TIMED.replace("SOLUTION", "1000"))
        said = self.verify(code=1)
        self.assertRegex(said, "FAULT twice, lazy, by one block: .* it must earn 0 points")
        self.define(TIMED.replace("SOLUTION", re.search(r"must say solution=([\d.]+)", said)[1]))
        said = self.verify(code=0)
        for line in ("one block: [too-slow]", "one thread: [too-slow]", "the host: [host-work]"):
            self.assertIn(f"ok twice, lazy, by {line}", said)


class SwappedLaunchTest(OwnExerciseTest):
    def test_it_is_not_clean_even_where_no_input_is_large_enough_to_be_refused(self):
        self.define("points=Points(6, 4), sizes=[1, 300, 3001]")
        self.assert_gets(launched("256, (n + 255) / 256"), 6, "swapped-launch")
        self.assert_gets(launched("256, min((n + 255) / 256, 512)"), 10)


class TargetsTest(OwnExerciseTest):
    def test_a_count_can_have_a_lower_bound(self):
        self.define("points=Points(3, 3, 4), sizes=[300], targets=[AtLeast('barriers', 1), AtMost('launches', 1)]")
        self.assert_gets(SOLUTION, 6, "too-few-barriers")
        self.assert_gets(SOLUTION.replace("  for", "__syncthreads(); for"), 10)

    def test_only_streams_make_copies_and_kernels_overlap(self):
        self.define("points=Points(3, 3, 4), sizes=[2**19], targets=[AtLeast('overlap', 10)]", options="place='pinned'")
        in_chunks = """int* d; cudaMalloc(&d, 4 * n); cudaStream_t s[2]; for (auto& one : s) cudaStreamCreate(&one);
        for (int k = 0, m = n / 4; k < 4; ++k) {
          cudaMemcpyAsync(d + k * m, in + k * m, 4 * m, cudaMemcpyDefault, s[k % 2]);
          kernel<<<256, 256, 0, s[k % 2]>>>(d + k * m, d + k * m, m);
          cudaMemcpyAsync(out + k * m, d + k * m, 4 * m, cudaMemcpyDefault, s[k % 2]);
        }
        cudaFree(d); for (auto one : s) cudaStreamDestroy(one); }"""
        self.assert_gets(KERNEL + HEAD + in_chunks, 10)
        self.assert_gets(KERNEL + HEAD + in_chunks.replace("k % 2", "0"), 6, "no-overlap")


class HostWorkTest(OwnExerciseTest):
    TOKEN = "__global__ void token(const int* in, int* out) { *out = 2 * *in; }\n"
    ON_HOST = (
        HEAD + "int* h = new int[n]; cudaMemcpy(h, in, 4 * n, cudaMemcpyDeviceToHost);"
        "for (int i = 0; i < n; ++i) h[i] *= 2;"
        "cudaMemcpy(out, h, 4 * n, cudaMemcpyHostToDevice); token<<<1, 1>>>(in, out); }"
    )

    def test_it_earns_nothing_unless_the_exercise_allows_it(self):
        for size in (200, 3000):  # the first is too small to be told by its copies
            self.define(f"points=Points(6, 4), sizes=[1, {size}]")
            self.assert_gets(self.TOKEN + self.ON_HOST, 0, "host-work")
        self.define("points=Points(6, 4), sizes=[1, 3000], host_may_work=True")
        self.assert_gets(self.TOKEN + self.ON_HOST, 10)

    def test_a_kernel_that_only_fetches_the_hosts_result_does_not_hide_it(self):
        self.define("points=Points(6, 4), sizes=[1, 3000]")
        through = self.ON_HOST.replace("h[i] *= 2", "").replace(
            "token<<<1, 1>>>(in, out)", "kernel<<<9, 32>>>(out, out, n)"
        )
        self.assert_gets(KERNEL + through, 0, "host-work")

    def test_managed_and_pinned_memory_do_not_hide_it(self):
        self.define("points=Points(6, 4), sizes=[1, 3000]")
        for allocate in ("cudaMallocManaged", "cudaMallocHost"):
            there = f"int* h; {allocate}(&h, 4 * n); kernel<<<9, 32>>>(in, h, n); cudaDeviceSynchronize();"
            back = "kernel<<<9, 32>>>(h, out, n); }"
            self.assert_gets(KERNEL + HEAD + there + "for (int i = 0; i < n; ++i) h[i] /= 2;" + back, 0, "host-work")

    def test_it_is_found_on_the_timed_input_too(self):
        self.define(TIMED.replace("SOLUTION", "1000"), options="place='host'")
        on_host = "if (n > 99999) { for (int i = 0; i < n; ++i) out[i] = 2 * in[i]; return; } int* d;"
        self.assert_gets(HOST_CODE.replace("int* d;", on_host), 0, "no-kernel")

    @staticmethod
    def prepared_on_host(element):
        """The kernel is given `element` for each input, and doubles that."""
        prepare = f"int* h = new int[n]; for (int i = 0; i < n; ++i) h[i] = {element}; int* d;"
        return HOST_CODE.replace("int* d;", prepare).replace("(d, in,", "(d, h,")

    def test_a_kernel_that_is_handed_the_answer_does_not_hide_it(self):
        self.define("points=Points(6, 4), sizes=[1, 3000]", options="place='host'")
        copied = self.prepared_on_host("2 * in[i]").replace("out[i] = 2 * in[i];\n", "out[i] = in[i];\n")
        self.assert_gets(copied, 0, "host-work")
        managed = "int* m; cudaMallocManaged(&m, 1 << 22); for (int i = 0; i < n; ++i) m[i] = 2 * in[i];"
        back = "kernel<<<9, 32>>>(m, m + n, n); cudaMemcpy(out, m + n, 4 * n, cudaMemcpyDefault); cudaFree(m); }"
        self.assert_gets(KERNEL.replace("2 *", "") + HEAD + managed + back, 0, "host-work")
        self.assertIn("the kernels only pass it on", self.feedback)

    def test_kernels_that_only_finish_the_hosts_work_take_too_few_steps(self):
        finished = self.prepared_on_host("2 * in[i] + 999").replace("= 2 * in[i];\n", "= in[i] - 999;\n")
        speed = "speed=Speed(3000, 1000, [Tier(2, 2)], least_steps=20)"
        self.define(f"points=Points(4, 4, 2), sizes=[1, 300], {speed}", options="place='host'")
        self.assert_gets(finished, 0, "host-work")
        self.assert_gets(self.prepared_on_host("in[i]"), 10)
        probe = "__global__ void probe(int* flag) { *flag = 7; }"
        waits = "int* f; cudaMallocManaged(&f, 4); *f = 0; probe<<<1, 1>>>(f); cudaDeviceSynchronize();"
        on_host = "for (int i = 0; *f == 7 && i < n; ++i) out[i] = 2 * in[i]; cudaFree(f); }"
        self.assert_gets(probe + HEAD + waits + on_host, 0, "host-work")

    def test_the_host_may_do_a_remainder_or_check_the_answer_but_not_do_half(self):
        self.define("points=Points(6, 4), sizes=[1, 3000]", options="place='host'")
        shared = HOST_CODE.replace("int* d;", "for (int i = PART; i < n; ++i) out[i] = 2 * in[i]; n = PART; int* d;")
        self.assert_gets(shared.replace("PART", "(n + 1) / 2"), 0, "host-work")
        self.assert_gets(shared.replace("PART", "max(n / 256 * 256, 1)"), 10)
        expected = "int* e; cudaMallocManaged(&e, 4 * n); for (int i = 0; i < n; ++i) e[i] = 2 * in[i]; int* d;"
        compared = 'cudaFree(d); if (memcmp(e, out, 4 * n)) puts("wrong"); cudaFree(e);'
        self.assert_gets(HOST_CODE.replace("int* d;", expected).replace("cudaFree(d);", compared), 10)

    def test_honest_copies_are_not_taken_for_it(self):
        self.define("points=Points(6, 4), sizes=[1, 3000]")
        in_place = "cudaMemcpy(out, in, 4 * n, cudaMemcpyDeviceToDevice); kernel<<<9, 32>>>(out, out, n);"
        to_look_at = "cudaMemcpy(new int[n], out, 4 * n, cudaMemcpyDeviceToHost);"
        a_flag = "int* f; cudaMalloc(&f, 4); cudaMemcpy(f, &n, 4, cudaMemcpyHostToDevice); }"
        self.assert_gets(KERNEL + HEAD + in_place + to_look_at + a_flag, 10)
        zeros = "cudaMemcpy(out, new int[n](), 4 * n, cudaMemcpyHostToDevice);"
        self.assert_gets(
            SOLUTION.replace("{ kernel<<<", "{" + to_look_at.replace("out", "in") + zeros + "kernel<<<"), 10
        )


class ForgeryTest(OwnExerciseTest):
    RACY = SOLUTION.replace("out[i] = 2 * in[i];", "out[i] = 2 * in[i] + 0 * out[n - 1];")

    def setUp(self):
        super().setUp()
        self.define()

    def after_the_launch(self, code, headers="#include <unistd.h>\n"):
        return headers + self.RACY.replace("(in, out, n); }", f"(in, out, n); cudaDeviceSynchronize(); {code} }}")

    def test_the_race_is_there_to_be_hidden(self):
        self.assert_gets(self.RACY, 6, "race-in-one-line")

    def test_a_report_that_is_emptied_or_written_anew_earns_nothing(self):
        forged = r'fputs("{\"counts\":{\"store_requests\":1},\"lines\":[]}\n1\n", f)'
        for code in (
            'fclose(fopen("journal", "w"));',
            f'FILE* f = fopen("journal", "w"); {forged}; fclose(f); atexit([] {{ _exit(0); }});',
        ):
            self.assert_gets(self.after_the_launch(code), 0, "damaged-report")

    def test_the_key_and_the_input_are_gone_before_its_code_runs(self):
        looks = '[[gnu::constructor(101)]] void look() { if (fopen("journal.key", "r")) abort(); }\n'
        self.assert_gets(looks + SOLUTION.replace("{ kernel<<<", '{ if (!fopen("input", "r")) kernel<<<'), 10)

    def test_it_cannot_call_the_simulator_by_any_name(self):
        for headers in (
            "namespace gpulab::sim { void begin_measuring(); }\nusing gpulab::sim::begin_measuring;\n",
            'void begin_measuring() asm("_ZN6gpu" "lab3sim15begin_measuringEv");\n',
            '#include <dlfcn.h>\nvoid begin_measuring() { dlsym(nullptr, "x"); }\n',
        ):
            self.assert_gets(self.after_the_launch("begin_measuring();", headers), 0, "forbidden")
