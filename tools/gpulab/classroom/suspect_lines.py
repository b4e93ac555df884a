"""Lines that compile, and seldom mean what their writer thinks. They are pointed out only beside a wrong answer."""

import re
from collections.abc import Iterator

from gpulab.classroom.evidence import Remark

_OPERAND = r"[\w.]+(?:\[[^][]*\])*"
_PATTERNS = {
    "caret-for-power": (r"[\w)\]]\s*\^\s*2\b", "^ is an exclusive or, and not a power", "to square x, write x * x."),
    "reversed-operator": (r"[\w\]]\s*=\+\s", "=+ assigns, and does not add", "write +=."),
    "chained-comparison": (
        rf"{_OPERAND} [<>]=? {_OPERAND} [<>]=? {_OPERAND}",
        "in a < b < c, the result of a < b, which is 0 or 1, is what is compared with c",
        "write a < b && b < c.",
    ),
    "smallest-positive": (
        r"=\s*(?:FLT_MIN|DBL_MIN|(?:std::)?numeric_limits<(?:float|double)>::min)\b",
        "that is the smallest positive number, and not the lowest",
        "write -INFINITY.",
    ),
    "integer-fraction": (
        r"(?:[=(+,-]|return)\s*1\s*/\s*\d+(?![\w.])",
        "1 divided by a larger integer is 0",
        "make one of the two a float, as in 1.0f / 4.",
    ),
}
_DEFINITION = re.compile(r"\b(\w+)\s*\(([^(){};]+)\)\s*\{")


def bare_code(source: bytes) -> str:
    """Comments and strings go, and every line keeps its number."""
    text = source.decode("utf-8-sig", errors="replace")
    return re.sub(r'//.*|/\*[\s\S]*?\*/|"[^"\n]*"', lambda gone: "\n" * gone[0].count("\n"), text)


def suspect_lines(source: bytes) -> list[Remark]:
    code = bare_code(source)
    remarks = [
        Remark(name, f"at line {_line_of(found)}: {meaning}", cure=cure)
        for name, (pattern, meaning, cure) in _PATTERNS.items()
        if (found := re.search(pattern, code))
    ]
    return [*remarks, *_swapped_arguments(code), *_merges_by_one_thread(code)]


def _swapped_arguments(code: str) -> Iterator[Remark]:
    for definition in _DEFINITION.finditer(code):
        parameters = [(re.findall(r"\w+", one) or [""])[-1] for one in definition[2].split(",")]
        for call in re.finditer(rf"\b{definition[1]}\s*(?:<<<[^;]*?>>>)?\s*\(([^(){{}};]+)\)\s*;", code):
            pairs = list(zip(parameters, map(str.strip, call[1].split(",")), strict=False))
            if swapped := [pair for pair in pairs if pair[0] != pair[1] and pair[::-1] in pairs]:
                first, second = swapped[0]
                fact = f"{definition[1]} takes {first} before {second}, and is given {second} first"
                yield Remark("swapped-arguments", f"at line {_line_of(call)}: {fact}. Is that meant?")


def _merges_by_one_thread(code: str) -> Iterator[Remark]:
    found = re.search(r"#pragma\s+omp\s+(single|master|masked)\b", code)
    if found and not re.search(r"#pragma\s+omp.*\b(critical|atomic|reduction|task|taskloop)\b", code):
        fact = f"only one thread runs what follows `{found[1]}`, so the other threads' own results never get there"
        yield Remark("one-thread-merges", f"at line {_line_of(found)}: {fact}. Is `critical` meant?")


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
