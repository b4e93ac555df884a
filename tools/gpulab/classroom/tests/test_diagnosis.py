"""A mistake is named where the evidence shows it, and only there."""

import operator
import unittest

from classroom import UNWRITTEN, Output
from gpulab.classroom.cases import make_cases
from gpulab.classroom.course import find_task
from gpulab.classroom.coverage import Written
from gpulab.classroom.diagnosis import remarks_on
from gpulab.classroom.evidence import Run
from gpulab.classroom.suspect_lines import suspect_lines
from helpers import TASKS


def names_for(*arguments, **options):
    return [remark.name for remark in remarks_for(*arguments, **options)]


def remarks_for(exercise, spoil, source=b"blockIdx", blocks=None, launches=1, cases=slice(6)):
    """`spoil` makes a wrong answer from the expected one."""
    task = find_task(TASKS, exercise)
    counts = {} if blocks is None else {"blocks": blocks, "launches": launches}
    runs = [Run(case, [spoil(list(case.outputs[0].expected))], counts=counts) for case in make_cases(task, 1)[cases]]
    return remarks_on(task, source, runs)


def first(count):
    return lambda values: values[: count(len(values))] + [UNWRITTEN] * (len(values) - count(len(values)))


class DiagnosisTest(unittest.TestCase):
    def test_a_right_answer_gets_no_remark(self):
        self.assertEqual(names_for("reverse", lambda values: values), [])

    def test_the_question_about_block_idx_is_asked_only_if_it_is_missing(self):
        one_block = first(lambda n: min(n, 128))
        self.assertEqual(names_for("reverse", one_block, b"threadIdx.x // not blockIdx.x"), ["first-block-only"])
        self.assertEqual(names_for("reverse", one_block, blocks=1), ["grid-too-small"])
        self.assertEqual(names_for("reverse", one_block), ["partly-written"])

    def test_the_larger_cases_tell_a_lost_block_from_a_lost_remainder(self):
        self.assertEqual(names_for("reverse", first(lambda n: n // 96 * 96)), ["last-block-missing"])
        self.assertEqual(names_for("reverse", first(lambda n: n // 4 * 4)), ["remainder-missing"])

    def test_a_grid_that_is_large_enough_is_not_blamed(self):
        self.assertEqual(names_for("reverse", first(lambda n: n // 256 * 256), blocks=12), ["remainder-missing"])

    def test_one_shortfall_is_no_pattern(self):
        self.assertEqual(names_for("reverse", first(lambda n: min(n, 2000))), ["wrong-answer"])

    def test_the_ends(self):
        self.assertEqual(names_for("reverse", lambda values: [UNWRITTEN, *values[1:]]), ["first-element-missing"])
        self.assertEqual(names_for("reverse", first(lambda n: n - 1)), ["last-element-missing"])

    def test_a_pattern_that_breaks_on_one_case_is_not_named(self):
        self.assertEqual(names_for("reverse", first(lambda n: 700 if n == 1000 else min(n, 256))), ["wrong-answer"])
        self.assertEqual(names_for("reverse", lambda values: values[::-1]), ["not-reversed"])
        nearly = lambda values: values[::-1] if len(values) < 3000 else [*values[:0:-1], 1e6]  # noqa: E731
        self.assertEqual(names_for("reverse", nearly), ["wrong-answer"])

    def test_two_cases_are_too_few_to_name_anything(self):
        self.assertEqual(names_for("reverse", lambda values: values[::-1], cases=slice(2)), ["wrong-answer"])

    def test_fresh_device_memory_that_is_copied_back_counts_as_unwritten(self):
        # The last two columns hold what cudaMalloc left, and at the end that is the expected byte by chance.
        expected, found = bytes([1, 2, 3, 4, 5, 6, 7, 255]), [1, 2, 250, 255, 5, 6, 250, 255]
        on_host, on_device = (Output("picture", expected, cols=4, place=place) for place in ("host", "device"))
        self.assertEqual(Written.of(on_host, found, None).cells, [True, True, False, False] * 2)
        self.assertEqual(Written.of(on_device, found, None).cells, [True] * 8)

    def test_nan_never_passes(self):
        self.assertEqual(names_for("reverse", lambda values: [*values[:-1], float("nan")]), ["wrong-answer"])

    def test_a_mistake_that_gives_nan_is_named(self):
        task = find_task(TASKS, "softmax")
        runs = [Run(case, [case.outputs[0].mistaken["starts-at-zero"]]) for case in make_cases(task, 1)[:5]]
        self.assertEqual([remark.name for remark in remarks_on(task, b"", runs)], ["starts-at-zero"])


class SymptomsTest(unittest.TestCase):
    def test_what_the_wrong_elements_have_in_common_is_said(self):
        def at(test, change=lambda value: value + 0.125):
            return lambda values: [change(one) if test(i, len(values)) else one for i, one in enumerate(values)]

        for spoil, fact in (
            (at(lambda i, n: i == n - 1), "only the last element is wrong"),
            (at(lambda i, n: i >= n - 20), "only the last 20 elements are wrong"),
            (at(lambda i, _: i % 64 == 63), "beside a multiple of 64"),
            (at(lambda i, _: i >= 256), "the first 256 elements are always right"),
            (at(lambda i, _: i % 3 == 0), "all off by +0.125"),
            (at(lambda i, _: i % 3 == 0, lambda _: 1000.0), "are all 1000"),
            (at(lambda *_: True, lambda value: float(int(value))), "lost their fractions"),
            (lambda values: values[1:] + values[:1], "what belongs in the next one"),
            (lambda values: [min(value, 90.0) for value in values] if len(values) > 9 else values, "gets past a"),
            (lambda values: [abs(value) for value in values], "should be negative"),
            (sorted, "in the wrong places"),
        ):
            self.assertIn(fact, remarks_for("reverse", spoil)[0].headline)

    def test_one_corner_of_each_tile_is_named(self):
        task = find_task(TASKS, "outer-product")
        runs = []
        for case in make_cases(task, 1)[:5]:
            output = case.outputs[0]
            corners = (i // output.cols % 16 == i % output.cols % 16 == 14 for i in range(output.length))
            runs.append(Run(case, [list(map(operator.add, output.expected, corners))]))
        remark = remarks_on(task, b"", runs)[0]
        self.assertIn("bottom right of each", remark.headline + remark.details)

    def test_an_array_of_which_only_the_start_changes(self):
        task = find_task(TASKS, "few-threads")
        outputs = [(case, case.outputs[0]) for case in make_cases(task, 1) if not case.is_large]
        runs = [Run(case, [[*one.expected[:64], *one.before[64:]]]) for case, one in outputs]
        self.assertIn("only the first 64 of the", remarks_on(task, b"", runs)[0].headline)

    def test_wrong_elements_that_are_unchanged(self):
        task = find_task(TASKS, "few-threads")
        outputs = [(case, case.outputs[0]) for case in make_cases(task, 1) if not case.is_large]
        runs = [Run(case, [[*one.before[:5], *one.expected[5:]]]) for case, one in outputs]
        self.assertIn("are unchanged, from element 0 on", remarks_on(task, b"", runs)[0].headline)

    def test_only_the_first_of_several_launches_is_right(self):
        remark = remarks_for(
            "reverse", lambda values: [*values[:9], *(1e6 + i for i in range(9, len(values)))], launches=3, blocks=3
        )
        self.assertIn("what differs in the later launches", remark[0].headline)

    def test_nothing_is_said_where_there_is_no_pattern(self):
        negated = remarks_for("reverse", lambda values: [-value for value in values], cases=slice(1, 6))
        self.assertEqual(negated[0].headline, "output is wrong")


class SuspectLinesTest(unittest.TestCase):
    def test_each_is_found_at_its_line(self):
        for name, code in (
            ("caret-for-power", "d = (x - y) ^ 2;"),
            ("reversed-operator", "sum =+ a[i];"),
            ("chained-comparison", "if (a[i - 1] < a[i] > a[i + 1]) {}"),
            ("smallest-positive", "float best = FLT_MIN;"),
            ("one-thread-merges", "#pragma omp single"),
            ("integer-fraction", "mean = 1 / 4 * sum;"),
            ("swapped-arguments", "void k(float* a, int w, int h) {} void f() { k<<<1, 1>>>(a, h, w); }"),
        ):
            found = suspect_lines(f"/* one\ntwo */\n{code}".encode())
            self.assertEqual([(one.name, one.headline[:10]) for one in found], [(name, "at line 3:")])

    def test_no_solution_has_one(self):
        self.assertEqual([task.name for task in TASKS if suspect_lines(task.solution.read_bytes())], [])
