"""The classroom. These names are what an exercise's exercise.py may use; docs/writing-exercises.md explains them."""

from classroom.case import UNWRITTEN, Case, Input, Launch, Output, Value
from classroom.exercise import AtMost, Exercise, Points
from classroom.seeded import Random

__all__ = ["UNWRITTEN", "AtMost", "Case", "Exercise", "Input", "Launch", "Output", "Points", "Random", "Value"]
