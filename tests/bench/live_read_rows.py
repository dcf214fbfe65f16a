"""What reads from the live thread cost and give: past the stack copy, and of Python's frames."""
from collections.abc import Iterator

from measure import Command, output_of, run
from setting import (ARMPROF, DEFAULT_RATE, ROOT, Setting, armprof_record, default_record,
                     from_conda_forge, perf_record)
from switching import Attach, controlled, restarted, slowdowns
from table import Row, figure

PYTHON_ROUNDS = """import os, runpy, sys
sys.argv.append("1")
while runpy.run_path("interpret.py"): os.write(1, b".")"""


def slowdown(setting: Setting, measure: str, workload: Command, peers: dict[str, Attach]) -> Row:
    recorders = {"reads": controlled(default_record("reads", *DEFAULT_RATE)),
                 "copy": controlled(armprof_record("copy", *DEFAULT_RATE))} | peers
    added = {name: slowdowns(workload, attach, setting.rounds)
             for name, attach in recorders.items()}
    return Row(measure, f"without reads: {figure(added['copy'], '%')}",
               "; ".join(f"{name}: {figure(added[name], '%')}" for name in peers), added["reads"],
               "%", ("<", 5))


def perf_dwarf(size: int) -> dict[str, Attach]:
    recorder = perf_record("reads-perf", *DEFAULT_RATE, "--call-graph", f"dwarf,{size}")
    return {f"perf `dwarf,{size}`": controlled(recorder)}


def whole_percent(recorder: Command, workload: Command) -> float:
    """By weight, since a sample that was read can stand for several."""
    run(recorder + workload)
    folded = output_of([ARMPROF, "export", "--format", "folded", "--weight", "period",
                        "--no-inline", "-i", "whole.data"])
    stacks = [line.rpartition(" ") for line in folded.splitlines()]
    whole = sum(int(weight) for stack, _, weight in stacks if "[truncated]" not in stack)
    return 100 * whole / sum(int(weight) for _, _, weight in stacks)


def whole_stacks(name: str, workload: Command, least: int) -> Row:
    by_copy = whole_percent(armprof_record("whole", *DEFAULT_RATE), workload)
    return Row(f"Whole stacks by default: {name}", "", f"`auto,32768`: {figure([by_copy], '%')}",
               [whole_percent(default_record("whole", *DEFAULT_RATE), workload)], "%",
               ("≥", least))


def depth(setting: Setting) -> Iterator[Row]:
    for name, folder in (("depths", "workloads"), ("deep_rounds", "bench")):
        output_of(["cc", "-O2", "-fomit-frame-pointer", "-pthread", "-o", name,
                   f"{ROOT}/tests/{folder}/{name}.c"])
    yield slowdown(setting, "Slowdown under 1 MiB of stack", ["./deep_rounds"], perf_dwarf(65528))
    yield whole_stacks("1 MiB of recursion", ["./depths", "512", "1000000", "1000"], 95)
    if "clang++" in setting.workloads:
        yield whole_stacks("clang++", setting.workloads["clang++"], 99)


def python_frames(setting: Setting) -> Iterator[Row]:
    spy = [from_conda_forge("py-spy"), "record", "--native", "-f", "raw", "-o", "spy.txt", "-p"]
    yield slowdown(setting, "Slowdown with Python's frames",
                   ["/usr/bin/python3", "-c", PYTHON_ROUNDS],
                   perf_dwarf(32768) | {"py-spy `--native`, 100 Hz": restarted(spy)})
