"""What recording costs."""
import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import interleave, output_of, run
from setting import (ARMPROF, CPUS, DEFAULT_RATE, ROOT, WHOLE_STACKS, Setting, armprof_record,
                     event_of, perf_record, python_workload, size_of)
from table import Row, advantage, figure, growth, number

AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def whole_stacks(measure: str, name: str) -> Row:
    """Shows that no saving came from dropped frames."""
    folded = output_of([ARMPROF, "export", "--format", "folded", "--weight", "samples",
                        "--no-inline", "-i", f"{name}.data"])
    stacks = [line.rpartition(" ") for line in folded.splitlines()]
    total = sum(int(count) for _, _, count in stacks)
    whole = sum(int(count) for stack, _, count in stacks if "[truncated]" not in stack)
    return Row(measure, f"{whole:,} of {total:,}", "", [100 * whole / total], "%", ("≥", 99))


def cpu(setting: Setting) -> Iterator[Row]:
    for workload in setting.workloads:
        costs = setting.recording_costs(workload)

        def added(name: str, baseline: str = "bare", clock: str = "cpu") -> list[float]:
            return [100 * (getattr(cost, clock) - getattr(base, clock)) / bare.cpu
                    for cost, base, bare in zip(costs[name], costs[baseline], costs["bare"])]

        ours = figure(added("armprof"), "%")
        yield Row(f"CPU time added, less perf's: {workload}", ours,
                  f"perf: {figure(added('perf'), '%')}", added("armprof", "perf"), "%", ("≤", 0))
        yield Row(f"CPU time added, less `--call-graph none`'s: {workload}", ours,
                  f"`none`: {figure(added('none'), '%')}", added("armprof", "none"), "%", ("≤", 1))
        own = {name: figure((cost.own_cpu * 1e3 for cost in runs), " ms")
               for name, runs in costs.items()}
        yield Row(f"The recorder's own part of that: {workload}", own["armprof"],
                  f"`none`: {own['none']}; perf: {own['perf']}",
                  added("armprof", "none", "own_cpu"), "%")


def size(setting: Setting) -> Iterator[Row]:
    for workload in setting.workloads:
        ours, theirs = (setting.recording(recorder, workload) for recorder in ("armprof", "perf-z"))
        each = [size_of(name) / event_of(name)["samples"] for name in (ours, theirs)]
        yield advantage(f"Recording size, a sample: {workload}", " B", each[:1], "perf `-z`",
                        each[1:], ("≥", 50))
        yield whole_stacks(f"Whole stacks in it: {workload}", ours)


def memory(setting: Setting) -> Iterator[Row]:
    short = run(setting.recorders("python")["armprof"] + setting.python).memory
    yield Row("Recorder's own memory", values=[short], unit=" MB", required=("<", 16))
    yield growth("The same after ten times as long", " MB", [short], [setting.long_run.memory],
                 ("<", 2))


def lost(setting: Setting) -> Iterator[Row]:
    measure = f"Samples lost by an ordinary user, {CPUS} cores busy"
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2:
        yield Row(measure, "not measured: `perf_event_paranoid` is above 2")
        return
    one = shlex.join(python_workload(setting.python_rounds // 2))
    run(AS_NOBODY * (os.geteuid() == 0) + armprof_record("busy", *DEFAULT_RATE)
        + ["sh", "-c", f"{one} & " * CPUS + "wait"])
    event = event_of("busy")
    yield Row(measure, f"{event['samples']:,} kept", "", [event["lost"]], "", ("≤", 0))
    yield whole_stacks("Whole stacks among them", "busy")


def start(setting: Setting) -> Iterator[Row]:
    costs = interleave(2 * setting.rounds, {
        "armprof": armprof_record("true", *DEFAULT_RATE) + ["true"],
        "perf": perf_record("true-perf", *DEFAULT_RATE, *WHOLE_STACKS) + ["true"]}, run)
    ours, theirs = ([cost.wall * 1e3 for cost in costs[name]] for name in ("armprof", "perf"))
    yield advantage("`record -- true`", " ms", ours, "perf", theirs, ("≥", 3))


def copy_for_guest(arch: str, folder: str, *paths: str) -> None:
    output_of(["make", "-C", str(ROOT), "cross", f"ARCH={arch}"])
    os.mkdir(folder)
    for path in f"build/{arch}/armprof", *paths:
        shutil.copy(ROOT / path, folder)


def in_guest(arch: str, folder: str, command: str, *settings: str) -> str:
    return output_of(["env", "ARM_VM_SECONDS=1800", *settings, f"{ROOT}/tests/vm/arm-vm", "run",
                      arch, folder, command])


def on_a_board() -> dict[str, list[float]]:
    """What tests/bench/board-costs prints, by recorder."""
    copy_for_guest("armhf", "guest", "tests/bench/board-costs", "tests/bench/clocked.py",
                   "tests/workloads/interpret.py")
    lines = in_guest("armhf", "guest", "./board-costs", "ARM_VM_ICOUNT=1",
                     "ARM_VM_PACKAGES=python3")
    return {name: [float(clock) for clock in clocks]
            for name, *clocks in map(str.split, lines.splitlines())}


def guest(_: Setting) -> Iterator[Row]:
    clocks = on_a_board()

    def at_first(name: str) -> float:
        workload, recorder = clocks[name][:2]
        return 100 * recorder / workload

    def once_warm(name: str) -> float:
        workload, recorder, later_workload, later_recorder = clocks[name][2:6]
        used = later_recorder - recorder
        return 100 * used / (used + later_workload - workload)

    def to_exit(name: str) -> float:
        return clocks[name][-1] - clocks[name][-2]

    for mode, peer, most in ("auto", "perf-dwarf", 20), ("none", "perf", 5), \
            ("dwarf", "perf-dwarf", 10):
        yield Row(f"Board: recorder's CPU time over a 3 s workload's, `{mode}`", "",
                  f"perf: {number(at_first(peer))}%", [at_first(mode)], "%", ("≤", most))
    yield Row("Board: share of the core once warm", "", f"perf: {number(once_warm('perf-warm'))}%",
              [once_warm("warm")], "%", ("≤", 3))
    yield Row("Board: from the workload's exit to the recorder's", "",
              f"perf: {number(to_exit('perf-dwarf'))} s",
              [max(map(to_exit, ("auto", "none", "dwarf", "warm")))], " s", ("≤", 1))


def slow_guest(_: Setting) -> Iterator[Row]:
    """Without ARM_VM_ICOUNT, a guest is as slow as its emulation."""
    for arch in "armhf", "armel":
        folder = f"slow-{arch}"
        copy_for_guest(arch, folder, "tests/bench/slow-board", "tests/workloads/corpus/work.sql")
        Path(folder, "text").write_bytes(b"".join(map(Path.read_bytes, ROOT.glob("lib/**/*.c"))))
        in_guest(arch, folder, "./slow-board", "ARM_VM_PACKAGES=sqlite3 ripgrep")
        for name in "sqlite3", "ripgrep":
            yield whole_stacks(f"Whole stacks in the default {arch} guest: {name}",
                               f"{folder}/{name}")
        rows = event_of(f"{folder}/system")["rows"]
        yield Row(f"The recorder's share of `-a` in the default {arch} guest", unit="%",
                  values=[sum(row["percent"] for row in rows if row["comm"] == "armprof")])
