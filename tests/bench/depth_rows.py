"""What reading past the stack copy costs, and gives."""
from collections.abc import Iterator

from measure import Command, interleave, output_of, run
from setting import ARMPROF, DEFAULT_RATE, ROOT, Setting, armprof_record, perf_record
from table import Row, figure


def whole_percent(name: str) -> float:
    """By weight, since a sample that was read can stand for several."""
    folded = output_of([ARMPROF, "export", "--format", "folded", "--weight", "period",
                        "--no-inline", "-i", f"{name}.data"])
    stacks = [line.rpartition(" ") for line in folded.splitlines()]
    whole = sum(int(weight) for stack, _, weight in stacks if "[truncated]" not in stack)
    return 100 * whole / sum(int(weight) for _, _, weight in stacks)


def compare(setting: Setting, name: str, workload: Command, least_whole: int) -> Iterator[Row]:
    recorders = {"bare": Command(),
                 "reads": armprof_record("reads", *DEFAULT_RATE),
                 "copy": armprof_record("copy", *DEFAULT_RATE, "--call-graph", "auto,32768"),
                 "perf": perf_record("deep-perf", *DEFAULT_RATE, "--call-graph", "dwarf,65528")}
    costs = interleave(setting.rounds,
                       {recorder: prefix + workload for recorder, prefix in recorders.items()}, run)

    def slowdown(recorder: str, baseline: str = "bare") -> list[float]:
        return [100 * (cost.wall - base.wall) / bare.wall
                for cost, base, bare in zip(costs[recorder], costs[baseline], costs["bare"])]

    yield Row(f"Time that reads past the copy add: {name}",
              f"{figure(slowdown('reads'), '%')} in all",
              f"perf `dwarf,65528`: {figure(slowdown('perf'), '%')}", slowdown("reads", "copy"),
              "%", ("<", 5))
    yield Row(f"Whole stacks by default: {name}", "",
              f"`auto,32768`: {figure([whole_percent('copy')], '%')}", [whole_percent("reads")],
              "%", ("≥", least_whole))


def depth(setting: Setting) -> Iterator[Row]:
    output_of(["cc", "-O2", "-fomit-frame-pointer", "-pthread", "-o", "depths",
               f"{ROOT}/tests/workloads/depths.c"])
    yield from compare(setting, "1 MiB of recursion", ["./depths", "512", "1000000", "1000"], 95)
    if "clang++" in setting.workloads:
        yield from compare(setting, "clang++", setting.workloads["clang++"], 99)
