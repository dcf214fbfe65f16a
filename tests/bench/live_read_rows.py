"""What reads from the live thread cost and give: past the stack copy, and of Python's frames."""
from collections.abc import Iterator

from measure import Command, interleave, output_of, run
from setting import (ARMPROF, DEFAULT_RATE, ROOT, Setting, armprof_record, default_record,
                     from_conda_forge, perf_record)
from table import Row, figure


def slowdown(setting: Setting, measure: str, workload: Command, peers: dict[str, Command]) -> Row:
    """Leaves the recordings "reads" and "copy"."""
    recorders = {"bare": Command(), "reads": default_record("reads", *DEFAULT_RATE),
                 "copy": armprof_record("copy", *DEFAULT_RATE)} | peers
    costs = interleave(setting.rounds,
                       {name: prefix + workload for name, prefix in recorders.items()}, run)
    added = {name: [100 * (cost.wall / bare.wall - 1)
                    for cost, bare in zip(costs[name], costs["bare"])] for name in recorders}
    return Row(measure, f"without reads: {figure(added['copy'], '%')}",
               "; ".join(f"{name}: {figure(added[name], '%')}" for name in peers), added["reads"],
               "%", ("<", 5))


def perf_dwarf(size: int) -> dict[str, Command]:
    mode = f"dwarf,{size}"
    return {f"perf `{mode}`": perf_record("reads-perf", *DEFAULT_RATE, "--call-graph", mode)}


def whole_percent(name: str) -> float:
    """By weight, since a sample that was read can stand for several."""
    folded = output_of([ARMPROF, "export", "--format", "folded", "--weight", "period",
                        "--no-inline", "-i", f"{name}.data"])
    stacks = [line.rpartition(" ") for line in folded.splitlines()]
    whole = sum(int(weight) for stack, _, weight in stacks if "[truncated]" not in stack)
    return 100 * whole / sum(int(weight) for _, _, weight in stacks)


def deep_rows(setting: Setting, name: str, workload: Command, least_whole: int) -> Iterator[Row]:
    yield slowdown(setting, f"Time added with reads past the copy: {name}", workload,
                   perf_dwarf(65528))
    yield Row(f"Whole stacks by default: {name}", "",
              f"`auto,32768`: {figure([whole_percent('copy')], '%')}", [whole_percent("reads")],
              "%", ("≥", least_whole))


def depth(setting: Setting) -> Iterator[Row]:
    output_of(["cc", "-O2", "-fomit-frame-pointer", "-pthread", "-o", "depths",
               f"{ROOT}/tests/workloads/depths.c"])
    yield from deep_rows(setting, "1 MiB of recursion", ["./depths", "512", "1000000", "1000"], 95)
    if "clang++" in setting.workloads:
        yield from deep_rows(setting, "clang++", setting.workloads["clang++"], 99)


def python_frames(setting: Setting) -> Iterator[Row]:
    # It can fail to reap the workload after writing its file.
    spy = ["sh", "-c", 'rm -f spy.txt; "$0" record -n -f raw -o spy.txt -- "$@" 2>&1; '
           "test -s spy.txt", from_conda_forge("py-spy")]
    yield slowdown(setting, "Time added with Python's frames", setting.python,
                   perf_dwarf(32768) | {"py-spy `--native`, 100 Hz": spy})
