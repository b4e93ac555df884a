"""Reads what --json writes; docs/record.md has the keys. A number that a record lacks is 0 here, and is not drawn."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gpulab.errors import InputError
from gpulab.report.asked import Asked, read_command
from gpulab.report.checked_json import DamageError, Node, plain

SCHEMA_VERSION = 1
BACKENDS = ("cpu", "cuda", "opencl", "sim")
COMPUTE, END_TO_END = CLOCKS = ("compute_ms", "end_to_end_ms")
COPY_IN, COPY_OUT = "copy_in_ms", "copy_out_ms"
WARM, COLD = CACHES = ("warm", "cold")  # warm comes first, as it is the harder on a GPU
_OTHER_CACHE = "other_cache"
_ESTIMATE_OF = {COMPUTE: "estimated_ms", END_TO_END: "estimated_end_to_end_ms"}
_TIERS = ("core", "expert", "library")


@dataclass(frozen=True)
class Timing:
    median: float
    least: float
    most: float
    is_noisy: bool


@dataclass(frozen=True)
class Run:
    variant: str
    backend: str
    tier: str
    status: str
    reason: str
    notes: list[str]
    problem: str  # "size 1000, op sum"
    size: float
    sweep_size: int
    width: int  # its block size, or its threads
    times: dict[str, Timing]  # by their keys in the record; only what was measured
    estimates: dict[str, float]  # the simulator's, by the keys of the times that they stand in for
    bound_by: str
    bytes: float
    operations: float
    intensity: (
        float  # its operations for each byte that it asks for, if it says; `bytes` are only those that are needed
    )
    share_of_limit: float
    counts: dict[str, float]

    def ms(self, clock: str = COMPUTE) -> float:
        return self.times[clock].median if clock in self.times else 0.0


@dataclass(frozen=True)
class Device:
    name: str
    is_cpu: bool
    gb_per_s: float
    gflop_per_s: float
    estimated_gpu: str  # the one that the simulator stood in for
    is_unchecked: bool


@dataclass(frozen=True)
class Best:
    """A back end's fastest variant, at one size of a sweep and by one clock. The simulator's is an estimate."""

    size: int
    backend: str
    clock: str
    cache: str
    variant: str
    ms: float


@dataclass(frozen=True)
class Crossover:
    backend: str
    clock: str
    cache: str
    size: int  # 0 if it does not win at the largest size
    text: str


@dataclass(frozen=True)
class Sweep:
    best: list[Best]
    crossovers: list[Crossover]
    ended: str

    def crossover(self, backend: str, clock: str, cache: str) -> Crossover | None:
        wanted = (backend, clock, cache)
        return next((one for one in self.crossovers if (one.backend, one.clock, one.cache) == wanted), None)

    def verdict(self, backend: str, clock: str, cache: str) -> str:
        found = self.crossover(backend, clock, cache)
        return found.text if found else "was not measured"

    def devices(self) -> list[str]:
        """The back ends that met the CPU."""
        return list(dict.fromkeys(one.backend for one in self.crossovers))


@dataclass(frozen=True)
class Picture:
    kind: str
    numbers: dict[str, int]
    lists: dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class Record:
    path: Path
    program: str
    command: str
    asked: Asked
    time: str
    commit: str
    label: str
    cpu: str
    threads: int
    compiler: str
    devices: dict[str, Device]  # by back end
    runs: list[Run]
    cpu_runs_beside_sim: list[Run]  # if the simulator had a problem of its own
    sweep: Sweep | None
    picture: Picture | None

    def name_of(self, backend: str) -> str:
        name = {"cpu": "CPU", "cuda": "CUDA", "opencl": "OpenCL", "sim": "GPU estimate"}[backend]
        return f"{name} on a CPU" if backend == "opencl" and self.is_cpu(backend) else name

    def with_warning(self, title: str) -> str:
        """A plot that is saved for a slide loses its caption, so its title must say if its estimates are unchecked."""
        is_unchecked = "sim" in self.devices and self.devices["sim"].is_unchecked
        return f"{title} (unchecked estimate)" if is_unchecked else title

    def estimated_gpu(self) -> str:
        """For the middle of a sentence."""
        device = self.devices.get("sim")
        if not device or not device.estimated_gpu:
            return "a GPU"
        return f"the {device.estimated_gpu}" + (" (unchecked: from a data sheet)" if device.is_unchecked else "")

    def is_cpu(self, backend: str) -> bool:
        return self.devices[backend].is_cpu if backend in self.devices else backend == "cpu"

    def question(self) -> str:
        """The program, with those of its flags that bear on a verdict."""
        return " ".join(filter(None, (self.program, self.asked.problem, self.asked.rivals)))

    def finished_runs(self) -> list[Run]:
        """At a size that was cut short, a back end's best variant may be missing."""
        finished = {best.size for best in self.sweep.best} if self.sweep else {0}
        return [run for run in self.runs if run.sweep_size in finished]

    def gpus(self) -> list[str]:
        return list(dict.fromkeys(device.name for device in self.devices.values() if not device.is_cpu))


def fastest(runs: Iterable[Run], backend: str, clock: str = COMPUTE) -> Run | None:
    timed = [run for run in runs if run.backend == backend and run.ms(clock)]
    # A variant may take a smaller problem than the rest, and its time is then no rival of theirs.
    return min(timed, key=lambda run: (-run.size, run.ms(clock)), default=None)


def read_records(paths: Iterable[Path]) -> list[Record]:
    """Names every bad file at once, since a class hands in many."""
    records, complaints = [], []
    for path in paths:
        try:
            records.append(read_record(path))
        except InputError as error:
            complaints.append(str(error))
    if complaints:
        raise InputError("\n".join(complaints))
    return records


def read_record(path: Path) -> Record:
    try:
        whole = Node(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON, or is cut short: {error}; --json writes a record") from error
    try:
        version = whole["schema_version"].count(least=1)
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{path} has schema version {version}, and this gpulab reads up to {SCHEMA_VERSION}; "
                "use the newer gpulab that wrote it"
            )
        return _record(path, whole)
    except DamageError as error:
        raise InputError(f"{path} is damaged, or is no record: {error}") from error


def _record(path: Path, whole: Node) -> Record:
    machine = whole["machine"]
    sweep, picture = whole.get("sweep"), whole.get("picture")
    runs = [_run(node) for node in whole["runs"].items()]
    return Record(
        path=path,
        program=whole["program"].text(),
        command=whole.text_at("command_line"),
        asked=read_command(whole.text_at("command_line")),
        time=whole.text_at("time"),
        commit=whole.text_at("git_commit"),
        label=whole.text_at("label"),
        cpu=machine.text_at("cpu"),
        threads=int(machine.number_at("threads")),
        compiler=machine.text_at("compiler"),
        devices={node["backend"].one_of(*BACKENDS): _device(node) for node in machine.items_at("devices")},
        runs=runs,
        cpu_runs_beside_sim=[_run(node) for node in whole.items_at("cpu_runs_beside_sim")],
        sweep=_sweep(sweep, runs) if sweep else None,
        picture=_picture(picture) if picture else None,
    )


def _cache(node: Node) -> str:
    """A record that does not say is cold."""
    return found.one_of(*CACHES) if (found := node.get("cache")) else COLD


def _tier(run: Node) -> str:
    """In the records that do not say, these two are the only libraries."""
    if found := run.get("tier"):
        return found.one_of(*_TIERS)
    return "library" if run["variant"].text() in ("cuda/thrust", "cuda/cub") else "core"


def _device(node: Node) -> Device:
    imitated = node.get("estimated_for") or Node({})
    return Device(
        name=node["name"].text(),
        is_cpu=node["type"].one_of("cpu", "gpu") == "cpu",
        gb_per_s=node.number_at("measured_gb_per_s"),
        gflop_per_s=node.number_at("measured_gflop_per_s"),
        estimated_gpu=imitated.text_at("gpu"),
        is_unchecked=imitated.is_true_at("unchecked"),
    )


def _timing(node: Node) -> Timing:
    median, least, most = (node[key].number() for key in ("median", "min", "max"))
    if not least <= median <= most:
        raise node.is_not("in the order min, median, max")
    return Timing(median, least, most, node.is_true_at("noisy"))


def _run(node: Node) -> Run:
    status = node["status"].one_of("ok", "wrong", "failed", "skipped")
    figures = node if status == "ok" else Node({})
    problem, work, counts = node["problem"], figures.get("work") or Node({}), figures.get("counts") or Node({})
    return Run(
        variant=node["variant"].text(),
        backend=node["backend"].one_of(*BACKENDS),
        tier=_tier(node),
        status=status,
        reason=node.text_at("reason"),
        notes=[note.text() for note in node.items_at("notes")],
        problem=plain(", ".join(f"{key} {_word(problem[key].value)}" for key in problem.keys())),  # noqa: SIM118
        size=problem.number_at("size"),
        sweep_size=int(node.number_at("sweep_size")),
        width=int(node.number_at("block_size") or node.number_at("threads")),
        times={key: _timing(found) for key in _TIMES if (found := figures.get(key))},
        estimates={
            prefix + clock: ms
            for prefix in ("", f"{_OTHER_CACHE}_")
            for clock, key in _ESTIMATE_OF.items()
            if (ms := figures.number_at(prefix + key))
        },
        bound_by=figures.text_at("bound_by"),
        bytes=work.number_at("bytes"),
        operations=work.number_at("operations"),
        intensity=(figures.get("result") or Node({})).number_at("operations_per_byte"),
        share_of_limit=figures.number_at("share_of_limit"),
        counts={key: counts.number_at(key) for key in _COUNTS if counts.get(key)},
    )


_TIMES = (*CLOCKS, *(f"{_OTHER_CACHE}_{clock}" for clock in CLOCKS), COPY_IN, COPY_OUT)
_COUNTS = (
    "load_requests",
    "store_requests",
    "load_sectors",
    "store_sectors",
    "sectors_per_request",
    "bank_conflicts",
    "atomics",
    "barriers",
    "active_lanes",
)


def _word(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _sweep(node: Node, runs: list[Run]) -> Sweep:
    best, crossovers = _verdicts(node, runs, "")
    if other := node.get(_OTHER_CACHE):
        if _cache(other) == _cache(node):
            raise other.is_not("of the other cache")
        more_best, more_crossovers = _verdicts(other, runs, f"{_OTHER_CACHE}_")
        best, crossovers = best + more_best, crossovers + more_crossovers
    return Sweep(sorted(best, key=lambda one: one.size), crossovers, node.text_at("ended"))


def _verdicts(node: Node, runs: list[Run], prefix: str) -> tuple[list[Best], list[Crossover]]:
    """With one cache. `prefix` leads the keys of the runs' times with that cache."""

    def where(entry: Node) -> tuple[str, str, str]:
        return entry["backend"].one_of(*BACKENDS), entry["clock"].one_of(*CLOCKS), _cache(node)

    best = [
        Best(entry["size"].count(least=1), *where(entry), entry["variant"].text(), entry["median"].number())
        for entry in node["best"].items()
    ]
    measured = {
        Best(run.sweep_size, run.backend, clock, _cache(node), run.variant, run.ms(prefix + clock))
        for run in runs
        if run.status == "ok"
        for clock in CLOCKS
    }
    if not measured.issuperset(best):
        raise node["best"].is_not("borne out by the runs")
    crossovers = [
        Crossover(*where(entry), int(entry.number_at("size")), entry["text"].text())
        for entry in node["crossovers"].items()
    ]
    estimated_best, estimated_crossovers = _estimated_verdicts(node, runs, prefix)
    return best + estimated_best, crossovers + estimated_crossovers


def _estimated_verdicts(node: Node, runs: list[Run], prefix: str) -> tuple[list[Best], list[Crossover]]:
    """They must be the simulator's, since that is how the page knows to mark them."""
    clock_of = {key: clock for clock, key in _ESTIMATE_OF.items()}

    def where(entry: Node) -> tuple[str, str, str]:
        return entry["backend"].one_of("sim"), clock_of[entry["clock"].one_of(*clock_of)], _cache(node)

    best = [
        Best(entry["size"].count(least=1), *where(entry), entry["variant"].text(), entry["ms"].number())
        for entry in node.items_at("estimated_best")
    ]
    estimated = {
        Best(run.sweep_size, run.backend, clock, _cache(node), run.variant, run.estimates.get(prefix + clock, 0))
        for run in runs
        for clock in CLOCKS
    }
    if not estimated.issuperset(best):
        raise node["estimated_best"].is_not("borne out by the runs")
    crossovers = [
        Crossover(*where(entry), int(entry.number_at("size")), entry["text"].text())
        for entry in node.items_at("estimated_crossovers")
    ]
    return best, crossovers


def _picture(node: Node) -> Picture | None:
    """None for a kind that a later release, or someone's own lesson, has added."""
    kind = node.text_at("kind")
    shapes = {
        "clusters": (("size", "dims"), ("x", "y", "labels")),
        "frontier": (("size", "depth"), ("levels", "vertices", "edges")),
    }
    if kind not in shapes:
        return None
    numbers, names = shapes[kind]
    lists = {name: [item.count() for item in node[name].items()] for name in names}
    first, second, third = map(len, lists.values())
    if not (first == second >= third > 0 and (kind == "clusters" or second == third)):
        raise node.is_not("made of lists that match")
    return Picture(kind, {name: node[name].count() for name in numbers}, lists)
