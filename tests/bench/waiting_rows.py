"""What record --wall costs."""
import os
import subprocess
from collections.abc import Iterator

from measure import Command, interleave, output_of, run
from recording_rows import AS_NOBODY
from setting import ARMPROF, ROOT, Setting
from table import Row, figure


def recorders() -> dict[str, Command]:
    users = {"root": Command(), "a user": AS_NOBODY} if os.geteuid() == 0 else {"a user": []}
    return {user: [*prefix, ARMPROF, "record", "-q", "--wall", "--no-backup", "-o", f"{user}.data"]
            for user, prefix in users.items()}


def switching(setting: Setting) -> Iterator[Row]:
    output_of(["cc", "-O2", "-pthread", "-o", "switches", f"{ROOT}/tests/bench/switches.c"])
    workload = ["./switches", "5000" if setting.quick else "25000"]
    costs = interleave(setting.rounds, {name: prefix + workload for name, prefix
                                        in ({"bare": Command()} | recorders()).items()}, run)
    for user in recorders():
        pairs = list(zip(costs[user], costs["bare"]))
        own = figure([100 * cost.own_cpu / bare.wall for cost, bare in pairs], "%")
        yield Row(f"`--wall` as {user}: time added at 10,000 switches a second",
                  f"the recorder: {own} of a core", "",
                  [100 * (cost.wall / bare.wall - 1) for cost, bare in pairs], "%", ("<", 5))


def sleeping(setting: Setting) -> Iterator[Row]:
    output_of(["cc", "-O2", "-pthread", "-o", "idlers", f"{ROOT}/tests/workloads/idlers.c"])
    short, long = 2, 6 if setting.quick else 22
    with subprocess.Popen(AS_NOBODY * (os.geteuid() == 0) + ["./idlers", "1000"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as idlers:
        assert idlers.stdout
        idlers.stdout.readline()
        for user, recorder in recorders().items():
            first, second = (run([*recorder, "-p", str(idlers.pid), "--duration", str(seconds)])
                             for seconds in (short, long))
            yield Row(f"`--wall` as {user}: share of a core for 1,000 sleeping threads",
                      f"attaching and {short} s: {first.cpu * 1e3:.0f} ms", "",
                      [100 * (second.cpu - first.cpu) / (long - short)], "%", ("<", 1))


def wall(setting: Setting) -> Iterator[Row]:
    yield from switching(setting)
    yield from sleeping(setting)
