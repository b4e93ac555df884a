"""The variants under their device's roof: what its memory allows on the left, and its arithmetic on the right."""

import math

from gpulab.report.figures import Figure
from gpulab.report.gnuplot import COLOUR_OF, GREY, SHAPE_OF, VERMILION, Plot, Span, decades
from gpulab.report.machines import at_best_widths, fullest_runs
from gpulab.report.records import Device, Record, Run
from gpulab.report.wording import round_text, share_text, three_digits


def rooflines(record: Record, title: str) -> list[Figure]:
    # A variant whose algorithm spares it most of the work has no share of the limit, and no place under the roof.
    runs = [run for run in at_best_widths(fullest_runs(record)) if run.share_of_limit and run.bytes and run.ms()]
    return [
        _roofline(f"{title}: {record.name_of(backend)}", device, own)
        for backend, device in record.devices.items()
        if device.gb_per_s and device.gflop_per_s and (own := [run for run in runs if run.backend == backend])
    ]


def _roofline(title: str, device: Device, runs: list[Run]) -> Figure:
    # The two meanings of the x axis must not be mixed.
    are_placed_apart = any(run.intensity for run in runs)
    runs = [run for run in runs if run.intensity or not are_placed_apart]
    intensities = [run.intensity or run.operations / run.bytes for run in runs]
    computes = all(run.operations for run in runs)
    unit = "GFLOP/s" if computes else "GB/s"
    places = [
        (intensity, run.operations / run.ms() / 1e6) if computes else (1, run.bytes / run.ms() / 1e6)
        for run, intensity in zip(runs, intensities, strict=True)
    ]
    ridge = device.gflop_per_s / device.gb_per_s if computes else 1
    across = decades([ridge / 3, ridge * 3, *(x for x, _ in places)])
    roof = [(x, device.gb_per_s * (min(x, ridge) if computes else 1)) for x in (across[0], ridge, across[1])]
    up = decades(y for _, y in roof + places)

    plot = Plot(title, max(300, 26 * len(runs)))
    plot.log_axis("y", unit, up, round_text)
    if computes:
        plot.log_axis("x", "operations for each byte", across, round_text)
    else:
        plot.set(
            "logscale x",
            f"xrange [{across[0]}:{across[1]}]",
            "xtics ()",
            "grid noxtics",
            "format x ''",
            "xtics scale 0",
        )
    limits = f"{three_digits(device.gb_per_s)} GB/s" + (
        f", {three_digits(device.gflop_per_s)} GFLOP/s" if computes else ""
    )
    plot.add(roof, f"lines lw 3 lc '{VERMILION}'", limits)
    plot.add(places, f"points pt {SHAPE_OF[runs[0].backend]} ps 1 lc '{COLOUR_OF[runs[0].backend]}'")
    _name_in_the_margin(plot, [run.variant.partition("/")[2] or run.variant for run in runs], places, up)

    caption = f"The roofline of {device.name}, as measured, on {runs[0].problem}. Higher is faster. "
    if are_placed_apart:
        caption += (
            "Each step stands at its own arithmetic intensity, by the bytes that it asks of global memory. The caches "
            "supply many of those, so a step can be above the memory's roof. Variants that state none are left out."
        )
    elif computes:
        caption += (
            "Each variant gets credit only for the work that the problem needs, so all stand on one vertical line."
        )
    else:
        caption += "This problem has no arithmetic, so memory is its only roof."
    if any(run.share_of_limit > 1 for run in runs):
        caption += " Above the roof, the cache or tensor cores have helped, or the roof was measured at a busy moment."
    rows = [
        (run.variant, three_digits(intensity), three_digits(y), share_text(run.share_of_limit))
        for run, intensity, (_, y) in zip(runs, intensities, places, strict=True)
    ]
    return Figure(
        f"roofline-{runs[0].backend}", plot, caption, ("variant", "operations a byte", unit, "of limit"), rows
    )


def _name_in_the_margin(plot: Plot, names: list[str], places: list[tuple[float, float]], up: Span) -> None:
    """The points crowd together, so each name keeps a line's distance from the next, and has a thread to its point."""
    gap = min(0.085, 1 / len(names))
    plot.set(f"rmargin {4 + 0.72 * min(max(map(len, names)), 22):.1f}")
    ranked = sorted(zip(places, names, strict=True), key=lambda pair: -pair[0][1])
    height = 1 + gap
    for rank, ((x, y), name) in enumerate(ranked):
        own = math.log(y / up[0]) / math.log(up[1] / up[0])
        height = max(min(own, height - gap), gap * (len(ranked) - 1 - rank))
        plot.set(f"arrow from {x},{y} to graph 1.02, graph {height} nohead lw 0.6 lc '{GREY}'")
        plot.label(name, f"graph 1.03, graph {height}", longest=22)
