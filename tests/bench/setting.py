"""The tools, the workloads and the recordings that several rows share, in the current folder."""
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import Command, Cost, interleave, output_of, run

ROOT = Path(__file__).resolve().parents[2]
CPUS = len(os.sched_getaffinity(0))
ARMPROF = "./armprof"
DEFAULT_RATE = ["-F", "999"]
WHOLE_STACKS = ["--call-graph", "dwarf,32768"]


def from_conda_forge(program: str) -> str:
    return f"{output_of([f'{ROOT}/scripts/conda-forge', program]).strip()}/bin/{program}"


def default_record(name: str, *options: str) -> Command:
    return [ARMPROF, "record", "-q", "-e", "cpu-clock", "--no-backup", "-o", f"{name}.data",
            *options, "--"]


def armprof_record(name: str, *options: str) -> Command:
    """With the stacks that perf gets, unless the options say otherwise."""
    return default_record(name, "--native-only", "--call-graph", "auto,32768", *options)


def perf_record(name: str, *options: str) -> Command:
    return ["perf", "record", "-q", "--no-bpf-event", "-N", "-B", "-e", "cpu-clock",
            "-o", f"{name}.data", *options, "--"]


def armprof_report(name: str, *options: str) -> Command:
    return [ARMPROF, "report", "-i", f"{name}.data", *options]


def perf_report(name: str, *options: str) -> Command:
    return ["perf", "report", "--stdio", "-g", "none", "-i", f"{name}.data", *options]


def event_of(name: str) -> Any:
    """The totals of a recording's event, armprof's or perf's."""
    report = output_of(armprof_report(name, "--format", "json", "-s", "comm"))
    return json.loads(report)["events"][0]


def size_of(name: str) -> int:
    return os.path.getsize(f"{name}.data")


def python_workload(rounds: int) -> Command:
    return ["/usr/bin/python3", "interpret.py", str(rounds)]


class Setting:
    def __init__(self, quick: bool, rounds: int) -> None:
        self.quick = quick
        self.rounds = rounds
        self.python_rounds = 20 if quick else 100
        self.python = python_workload(self.python_rounds)
        self.workloads = {"python": self.python}
        if not quick:
            self.workloads["clang++"] = ["clang++", "-std=c++17", "-O1", "-DCOUNT=2", "-c",
                                         f"{ROOT}/tests/bench/templates.cpp"]
            self.workloads["build"] = ["make", "-s", "-B", f"-j{CPUS}", "-f", "many.mk"]
            self.write_build(100)

    @staticmethod
    def write_build(files: int) -> None:
        for i in range(files):
            Path(f"part{i}.c").write_text(
                f'#include <stdio.h>\nint part{i}(int n) {{ return printf("%d", n * {i}); }}\n')
        objects = " ".join(f"part{i}.o" for i in range(files))
        Path("many.mk").write_text(f"all: {objects}\n%.o: %.c\n\tcc -O2 -c $<\n")

    def recorders(self, workload: str) -> dict[str, Command]:
        return {
            "armprof": armprof_record(f"{workload}-armprof", *DEFAULT_RATE),
            "none": armprof_record(f"{workload}-none", *DEFAULT_RATE, "--call-graph", "none"),
            "perf": perf_record(f"{workload}-perf", *DEFAULT_RATE, *WHOLE_STACKS),
            "perf-z": perf_record(f"{workload}-perf-z", *DEFAULT_RATE, *WHOLE_STACKS, "-z"),
        }

    def recording(self, recorder: str, workload: str = "python") -> str:
        """The name of that recorder's file of the workload, which is made if there is none."""
        name = f"{workload}-{recorder}"
        if not os.path.exists(f"{name}.data"):
            run(self.recorders(workload)[recorder] + self.workloads[workload])
        return name

    def recording_costs(self, workload: str) -> dict[str, list[Cost]]:
        prefixes = {"bare": Command()} | self.recorders(workload)
        del prefixes["perf-z"]
        commands = {name: prefix + self.workloads[workload] for name, prefix in prefixes.items()}
        return interleave(self.rounds if workload == "python" else min(self.rounds, 3), commands,
                          run)

    @cached_property
    def long_run(self) -> Cost:
        """Makes the recording "long", of ten times the Python workload."""
        return run(armprof_record("long", *DEFAULT_RATE) + python_workload(10 * self.python_rounds))
