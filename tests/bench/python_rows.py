"""What reading Python's frames costs."""
from collections.abc import Iterator

from measure import Command, interleave, run
from setting import (ARMPROF, DEFAULT_RATE, WHOLE_STACKS, Setting, event_of, from_conda_forge,
                     perf_record)
from table import Row, figure


def python_frames(setting: Setting) -> Iterator[Row]:
    recorders = {"armprof": [ARMPROF, "record", "-q", "-e", "cpu-clock", "--no-backup", "-o",
                             "frames.data", *DEFAULT_RATE, "--"],
                 "perf `dwarf`": perf_record("frames-perf", *DEFAULT_RATE, *WHOLE_STACKS),
                 # It can fail to reap the workload after writing its file.
                 "py-spy `--native`, 100 Hz": [
                     "sh", "-c", 'rm -f spy.txt; "$0" record -n -f raw -o spy.txt -- "$@" 2>&1; '
                     "test -s spy.txt", from_conda_forge("py-spy")]}
    costs = interleave(setting.rounds, {name: prefix + setting.python for name, prefix
                                        in ({"bare": Command()} | recorders).items()}, run)
    added = {name: [100 * (cost.wall / bare.wall - 1)
                    for cost, bare in zip(costs[name], costs["bare"])] for name in recorders}
    others = [f"{name}: {figure(added[name], '%')}" for name in recorders if name != "armprof"]
    yield Row("Time added with Python's frames", f"{event_of('frames')['samples']:,} samples",
              "; ".join(others), added["armprof"], "%", ("<", 5))
