"""The counts that a target can be set on, and what each means."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Count:
    title: str
    meaning: str
    too_high: str = ""  # the name of the mistake, where that is not too-many-COUNT
    too_low: str = ""  # or too-few-COUNT


_REQUEST = "A request is one load or store by one warp, however few of its 32 threads take part."
_SECTOR = "Global memory is read and written in sectors of 32 bytes."
_LINK = "The link between host and device is far slower than the device's own memory."
_ATOMICS = Count("atomic updates", "Threads that update one address, or want one lock, take turns.")

OF_KERNELS = {
    "requests": Count("global requests", _REQUEST),
    "load_requests": Count("loads from global memory", _REQUEST),
    "store_requests": Count("stores to global memory", _REQUEST),
    "sectors": Count("sectors moved", _SECTOR),
    "load_sectors": Count("sectors read", _SECTOR),
    "store_sectors": Count("sectors written", _SECTOR),
    "sectors_per_request": Count(
        "sectors a request",
        "A warp that touches 32 neighbouring floats moves 4 sectors. If they lie far apart, it moves 32.",
        "uncoalesced",
    ),
    "shared_requests": Count("requests to shared memory", _REQUEST),
    "bank_conflicts": Count(
        "bank conflicts",
        "Shared memory has 32 banks, and word i is in bank i % 32. Threads that want one bank take turns.",
        "bank-conflicts",
    ),
    "atomics": _ATOMICS,
    "global_atomics": Count(
        "atomics in global memory",
        "Threads that update one address take turns, and in global memory all blocks share the queue.",
        "too-many-atomics",
    ),
    "barriers": Count("barriers", "A barrier counts once for each block that passes it."),
    "active_lanes": Count("per cent of the lanes busy", "Where a warp's threads take different ways, some must idle."),
}
_OF_THE_HOST = {
    "launches": Count("launches", "Each launch takes some microseconds, however little it does."),
    "blocks": Count("blocks", "These are the blocks of all launches together."),
    "library_launches": Count("launches by Thrust or CUB", "These are the kernels that you did not write."),
    "copies": Count("copies", "Each copy takes some microseconds, however small it is."),
    "bytes_to_device": Count("bytes copied to the device", _LINK),
    "bytes_to_host": Count("bytes copied to the host", _LINK),
    "allocations": Count("allocations", "These are the calls of cudaMalloc and its kin."),
    "overlap": Count(
        "per cent of the time saved by overlap",
        "Copies and kernels run at the same time only in different streams.",
        too_low="no-overlap",
    ),
}

COUNTS: dict[str, dict[str, Count]] = {
    "CUDA": OF_KERNELS | _OF_THE_HOST,
    "OpenCL": OF_KERNELS,
    "OpenMP": {
        "atomics": _ATOMICS,
        "accesses": Count("reads and writes of the arrays", "This is the work of all threads together."),
        "busiest_thread": Count(
            "per cent of the work on one thread",
            "Work is reads and writes of the arrays. The check gives you four threads, so an even share is 25.",
            "unshared-work",
        ),
        "span": Count("accesses on the longest path", "This stands for the time on four cores.", "too-slow"),
    },
}
