"""A wrong answer that fits no known mistake is explained by experiments, and by the launches that it made."""

from own_exercises import SOLUTION, OwnExerciseTest

SUM_RULES = """from classroom import *
def make_case(random, n):
    values = random.float_array(n, 1, 50)
    return Case([Input("in", values), Output("out", Computed(1, "float")), Value("n", n)])
exercise = Exercise("write", Points(6, 4), [1, 9, 40], make_case)
"""
SUM = "float sum = 0; for (int i = 0; i < n; ++i) sum += in[i]; *out = sum;"


class ExperimentsTest(OwnExerciseTest):
    def assert_said(self, fact, term, reference=SUM):
        self.define(c_type="float", rules=SUM_RULES)
        self.write("private/twice/reference.cpp", f"void reference(const float* in, float* out, int n) {{{reference}}}")
        kernel = f"__global__ void k(const float* in, float* out, int n) {{ {SUM.replace('in[i]', term)} }}"
        call = "void twice(const float* in, float* out, int n) { k<<<1, 1>>>(in, out, n); }"
        self.assert_gets(kernel + call, 0, "wrong-answer")
        self.assertIn(fact, self.feedback)

    def test_an_input_that_is_left_out(self):
        self.assert_said("out should depend on in[6], and does not", "i == 6 ? 0 : in[i]")
        self.assertIn("The check changed only in[6]", self.feedback)

    def test_an_input_that_should_play_no_part(self):
        self.assert_said("out depends on in[2], and should not", "in[i]", SUM.replace("in[i]", "i == 2 ? 0 : in[i]"))

    def test_an_input_with_the_wrong_weight(self):
        self.assert_said("in out, in[7] counts twice", "i == 7 ? 2 * in[i] : in[i]")

    def test_inputs_that_have_lost_their_fractions(self):
        self.assert_said("the answer for in without the fractions", "(int)in[i]")

    def test_no_input_is_blamed_for_a_wrong_constant(self):
        self.assert_said("out is wrong", "in[i] + 1")
        self.assertNotIn("The check changed", self.feedback)


class ShortLaunchTest(OwnExerciseTest):
    TWO_LAUNCHES = """__global__ void k(const int* in, int* out, int n, int parity) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n && i % 2 == parity) out[i] = 2 * in[i];
    }
    void twice(const int* in, int* out, int n) {
      k<<<(n + 63) / 64, 64>>>(in, out, n, 0);
      k<<<2, 64>>>(in, out, n, 1);
    }"""

    def test_the_launch_that_lacks_threads_is_named(self):
        self.define()
        self.assert_gets(self.TWO_LAUNCHES, 0, "grid-too-small")
        self.assertIn("at line 7: the launch has only 128 threads where n is 300", self.feedback)

    def test_it_is_not_blamed_where_every_element_was_written(self):
        self.define()
        one_block = SOLUTION.replace("(n + 255) / 256", "1").replace("gridDim.x * ", "")
        self.assert_gets(one_block.replace("2 * in[i]", "2 * in[i] + i / 290"), 0, "wrong-answer")


class StaleReadTest(OwnExerciseTest):
    def test_an_exercise_can_allow_a_plain_read_beside_atomics_and_no_other_race(self):
        peeks = SOLUTION.replace("out[i] = 2 * in[i]", "atomicExch(&out[i], 2 * in[i] + (out[n - 1] == 7))")
        self.define()
        self.assert_gets(peeks, 6, "race-in-one-line")
        self.define("points=Points(6, 4), sizes=[1, 9, 300], allows_stale_reads=True")
        self.assert_gets(peeks, 10)
        self.assert_gets(SOLUTION.replace("2 * in[i]", "2 * in[i] + (out[n - 1] == 7)"), 6, "race-in-one-line")
