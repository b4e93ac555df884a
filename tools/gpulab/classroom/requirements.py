"""What an exercise and its cases must be like. Each function returns the first thing that is wrong."""

import struct
from collections.abc import Hashable, Sequence
from dataclasses import astuple
from itertools import pairwise

from classroom.case import PLACES, Case, Computed, Input, Output, Value
from classroom.exercise import KINDS, AtLeast, AtMost, Exercise, Points, Speed, Tier
from classroom.pictures import CHANNELS
from gpulab.classroom.counts import COUNTS

MOST_ARGUMENTS = 16  # as in drivers/case_files.hpp


def problem_with_exercise(exercise: Exercise, language: str) -> str | None:
    points = exercise.points
    if exercise.kind not in KINDS:
        return f"the kind is one of {', '.join(KINDS)}"
    if not isinstance(points, Points) or not all(isinstance(part, int) and part >= 0 for part in astuple(points)):
        return "points must be Points(right, clean, efficient), in whole numbers"
    if not isinstance(exercise.sizes, Sequence) or not exercise.sizes:
        return "sizes must be a list of at least one"
    if exercise.is_program and language != "CUDA":
        return "only a CUDA exercise can be a whole program"
    if bool(exercise.targets or exercise.speed) != (points.efficient > 0):
        return "points for being efficient go together with a speed or with targets"
    if problem := _problem_with_speed(exercise.speed, points.efficient):
        return problem
    lists = [exercise.targets, *(tier.targets for tier in (exercise.speed.tiers if exercise.speed else []))]
    return next(filter(None, (_problem_with_targets(targets, language) for targets in lists)), None)


def _problem_with_targets(targets: Sequence[AtMost | AtLeast], language: str) -> str | None:
    if not isinstance(targets, Sequence) or not all(isinstance(target, AtMost | AtLeast) for target in targets):
        return "targets must be a list of AtMost(...) and AtLeast(...)"
    if not all(isinstance(one.most if isinstance(one, AtMost) else one.least, int | float) for one in targets):
        return "a target's bound must be a number"
    if unknown := [target.count for target in targets if target.count not in COUNTS[language]]:
        return f"there is no count '{unknown[0]}'; {language} has {', '.join(COUNTS[language]) or 'none'}"
    return None


def _problem_with_speed(speed: Speed | None, most_points: int) -> str | None:
    if speed is None:
        return None
    if not isinstance(speed, Speed) or not isinstance(speed.solution, int | float) or not speed.solution > 0:
        return "speed must be Speed(size, solution, tiers), with the solution's time above 0; start with 1, and verify"
    if not isinstance(speed.size, Hashable):
        return "the size of a Speed is a number or a tuple"
    if not all(isinstance(least, int | float) for least in (speed.least_lanes, speed.least_steps)):
        return "least_lanes and least_steps are numbers"
    tiers = speed.tiers
    if not isinstance(tiers, Sequence) or not tiers or not all(isinstance(tier, Tier) for tier in tiers):
        return "tiers must be a list of at least one Tier(within, points)"
    if not all(isinstance(tier.within, int | float) and isinstance(tier.points, int) for tier in tiers):
        return "a Tier takes a number, and then whole points"
    if tiers[0].points != most_points or tiers[0].within < 1:
        return f"the first tier must give all {most_points} points for being efficient, within at least 1"
    if not all(a.within < b.within and a.points >= b.points > 0 for a, b in pairwise(tiers)):
        return "each further tier must allow more time than the one before, and give no more points"
    return None


def problem_with_arguments(case: Case, language: str) -> str | None:
    """All that can be told before the reference has run."""
    if not isinstance(case, Case) or not case.outputs or len(case.arguments) > MOST_ARGUMENTS:
        return f"make_case must return a Case with an Output, and at most {MOST_ARGUMENTS} arguments"
    if (case.launch is not None) != (language == "OpenCL"):
        return "an OpenCL exercise needs a Launch, and no other may have one"
    if not all(isinstance(argument, Input | Output | Value) for argument in case.arguments):
        return "each argument must be an Input, an Output or a Value"
    for argument in case.arguments:
        if not isinstance(argument, Value) and (problem := _problem_with_array(argument, language)):
            return problem
        try:
            argument.packed()
        except (struct.error, OverflowError, TypeError):
            return f"{argument.name} holds something that is no {argument.c_type().strip('*')}"
    return None


def _problem_with_array(one: Input | Output, language: str) -> str | None:
    if not one.length:
        return f"{one.name} is empty"
    if one.place not in (PLACES if language == "CUDA" else PLACES[:1]):
        return f"in CUDA the place of {one.name} is one of {', '.join(PLACES)}, and other languages have no choice"
    if isinstance(one, Output) and len(one.initial()) != one.length:
        return f"the lists of {one.name} differ in length"
    if one.cols and one.length % one.cols and (one.picture or isinstance(one, Output)):
        return f"the length of {one.name} is no multiple of its cols"
    is_whole = one.picture in CHANNELS and one.cols and one.cols % CHANNELS[one.picture] == 0
    if one.picture and not (is_whole and one.element.size == 1):
        return f"a picture such as {one.name} is 'grey' or 'rgb', is of bytes, and has the bytes of a row as its cols"
    return None


def problem_with_answers(case: Case, exercise: Exercise) -> str | None:
    for output in case.outputs:
        assert not isinstance(output.expected, Computed)
        mistaken = {} if case.is_large else output.mistaken
        if any(len(other) != output.length for other in mistaken.values()):
            return f"the lists of {output.name} differ in length"
        # A byte has too few values to keep one aside.
        if output.before is None and output.element.size > 1 and output.element.unwritten in output.expected:
            return f"{output.name} is expected to hold UNWRITTEN, which it does before the run; give it a `before`"
        if output.canonical and list(output.canonical(output.expected)) != list(output.expected):
            return f"canonical changes what is expected of {output.name}"
        if unknown := mistaken.keys() - exercise.mistakes.keys():
            return f"mistakes has no sentence for '{min(unknown)}'"
    return None
