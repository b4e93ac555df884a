"""Tells whether a right answer in CUDA came from kernels, or from the host and from copies."""

from collections import Counter
from collections.abc import Sequence

from classroom.case import Case, Input, Output
from classroom.elements import Numbers
from gpulab.classroom.attempt import Attempt
from gpulab.classroom.evidence import Glimpse, Remark, Run

_CURE = "let a kernel compute the answer. Work that the host or a copy does earns no points here."
# A loop that waits for its kernels to say "done" never ends without them.
_WITHOUT_KERNELS = {"GPULAB_SIM_SKIP_KERNELS": "1", "GPULAB_SIM_BUDGET": "20000000"}
_SAMPLES = 5000
# Of the answer. On the device, a right answer may start from a copy in which its kernels change only a few elements.
_MOST_FROM_COPIES = 0.98
_MOST_FROM_THE_HOST = 0.33
_LARGEST_TABLE = 1 / 32  # of an array's size
_FEWEST_PIECES = 6  # fewer could lie across the ends of rows, or agree by chance
_SECTOR = 32


def remark_on_host_work(attempt: Attempt, run: Run, is_largest: bool, least_steps: float) -> Remark | None:
    """A fixed number of partial results may outweigh a smaller input, so only the largest is judged by its traffic."""
    exercise = attempt.task.exercise
    if run.counts["store_requests"] + run.counts["atomics"] == 0:
        return Remark("no-kernel", "the answer is right, but no kernel computed it", cure=_CURE)
    if exercise.host_may_work:
        return None
    inputs = _inputs_of(run.case)
    starts_on_host = 2 * _bytes([one for one in inputs if one.place != "device"]) > _bytes(inputs)
    ends_on_host = any(one.place != "device" for one in run.case.outputs)
    if is_largest and not starts_on_host and (remark := _remark_on_round_trip(run)):
        return remark
    if not (run.counts["copies"] or starts_on_host or ends_on_host):
        return None

    bare = attempt.run(run.case, settings=_WITHOUT_KERNELS)
    most = _MOST_FROM_THE_HOST if starts_on_host and is_largest else _MOST_FROM_COPIES
    if bare.answers and (share := _share_that_is_right(run.case, bare.answers, starts_on_host)) >= most:
        headline = "the answer comes from the host or from copies, and not from a kernel"
        details = f"The check ran it again with every launch left out, and {share:.0%} of the answer was still right."
        return Remark("host-work", headline, details, _CURE)
    return _remark_on_given_data(run, bare.glimpses, least_steps) if starts_on_host else None


def steps_for_each_element(run: Run) -> float:
    """The branches and accesses of all the kernels' threads, for each element of the answer."""
    return run.counts["thread_steps"] / sum(output.length for output in run.case.outputs)


def _remark_on_round_trip(run: Run) -> Remark | None:
    seen, sent_back, given = run.counts["bytes_seen"], run.counts["bytes_sent_back"], _bytes(_inputs_of(run.case))
    if 2 * seen < given or 8 * sent_back < _smallest_output(run.case):
        return None
    # The host may fetch the input only to look at it, and then send a starting value.
    if sent_back <= _LARGEST_TABLE * given and 2 * _SECTOR * run.counts["load_sectors"] >= given:
        return None
    details = f"With {run.case.label()}, the host gets {seen:,.0f} bytes, and then sends {sent_back:,.0f} back."
    return Remark("host-work", "the data leaves the device to be worked on", details, _CURE)


def _remark_on_given_data(run: Run, glimpses: Sequence[Glimpse], least_steps: float) -> Remark | None:
    """The host may copy the inputs, rearrange them and make small tables. It may not hand the kernels their results."""
    inputs = [_data_of(one, one.values if isinstance(one, Input) else one.initial()) for one in _inputs_of(run.case)]
    answers = [_data_of(output, output.expected) for output in run.case.outputs]
    # A piece that repeats itself is only a fill.
    pieces = {piece: one.array_bytes for one in glimpses for piece in one.pieces if piece[8:] != piece[:-8]}
    copied = {piece for piece in pieces if any(piece in data for data in inputs)}
    largest_table = _LARGEST_TABLE * _smallest_output(run.case)
    made = [piece for piece, array_bytes in pieces.items() if piece not in copied and array_bytes > largest_table]
    if sum(any(piece in data for data in answers) for piece in made) >= _FEWEST_PIECES:
        details = "The check ran it again with every launch left out, and the kernels were handed the answer."
        return Remark("host-work", "the host computes the answer, and the kernels only pass it on", details, _CURE)
    # Kernels that get only the inputs may owe their few steps to arithmetic with no loop.
    if (len(made) >= _FEWEST_PIECES or not copied) and (steps := steps_for_each_element(run)) < least_steps:
        details = (
            f"With {run.case.label()}, the kernels do not start from the inputs alone. They take {steps:.0f} steps "
            f"for each element of the answer, and the work needs at least {least_steps:g}."
        )
        return Remark("host-work", "the host does most of the work", details, _CURE)
    return None


def _share_that_is_right(case: Case, answers: Sequence[Numbers], without_free_ones: bool) -> float:
    """Elements that doing nothing would get right are left out, as are those that clearing would.

    Free ones are those that any other fill would get right, or a copy of an input.
    """
    verdicts = []
    for output, found in zip(case.outputs, answers, strict=True):
        sample = slice(None, None, output.length // _SAMPLES * 2 + 1)
        wanted, given = output.expected[sample], found[sample]
        fills, starts = [0.0, -1.0], [output.initial()[sample]]
        if without_free_ones:
            fills += [value for value, count in Counter(given).items() if 2 * count > len(given) > 2]
            starts += [one.values[sample] for one in case.arrays if isinstance(one, Input) and one.length == len(found)]
        rows = zip(output.agreement(wanted, given), wanted, *starts, strict=True)
        verdicts += [is_right for is_right, value, *before in rows if value not in (*before, *fills)]
    return verdicts.count(True) / len(verdicts) if verdicts else 0


def _inputs_of(case: Case) -> list[Input | Output]:
    return [one for one in case.arrays if isinstance(one, Input) or one.before is not None]


def _bytes(arrays: Sequence[Input | Output]) -> int:
    return sum(one.length * one.element.size for one in arrays)


def _smallest_output(case: Case) -> int:
    return min(_bytes([output]) for output in case.outputs)


def _data_of(one: Input | Output, values: Numbers) -> bytes:
    return one.element.array_of(values).tobytes()
