"""How soon `top` follows and answers, and what it costs on a board."""
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import MB, output_of, run
from setting import ARMPROF, ROOT, Setting, armprof_record, event_of
from table import Row, growth, number

sys.path.append(str(ROOT / "tests/tools"))
from terminal_driver import Terminal  # noqa: E402

ON_A_TERMINAL = ["env", "TERM=linux", ARMPROF, "top"]
# Each walk starts on the list. A key is answered when the screen has that text.
WALKS = {
    "moving, searching and going back": [
        ("End", r"\A(?!.*\n.*\n.*\n.*_PyEval_EvalFrameDefault)"), ("/", "Search:"),
        ("z", "Search: z"), ("Left", r"\A(?![\s\S]*Search)")],
    "callers, callees and the flame graph": [
        ("c", "Callers of"), ("e", "Callees of"), ("g", "Enter zoom"), ("g", "Callees of")],
    "another order, the threads and the heat map": [
        ("i", r"\A.*\n.*\n.*\n *(9|10)\d\.\d+% +0\.\d+%"), ("t", "TID"), ("m", "cards of")],
    "annotating, with objdump": [("a", "Shares are of")],
}


def time_to_follow(phase: float) -> float:
    terminal = Terminal([*ON_A_TERMINAL, "-e", "cpu-clock", "./moods", "storm"])
    try:
        terminal.expect("the last 3 s")
        time.sleep(phase)
        Path("storm").touch()
        start = time.monotonic()
        terminal.wait_until("stormy leads", lambda: "stormy" in terminal.selected())
        return time.monotonic() - start
    finally:
        terminal.close()
        Path("storm").unlink(missing_ok=True)


def slowest_answer(walk: list[tuple[str, str]]) -> float:
    """In ms, up to the arrival of the answer's last bytes."""
    terminal = Terminal([*ON_A_TERMINAL, "--input", "million.data"])
    slowest = 0.0
    try:
        terminal.expect("q quit")
        time.sleep(1)
        for key, pattern in walk:
            start = time.monotonic()
            terminal.send(key)
            terminal.expect(pattern)
            slowest = max(slowest, terminal.last_arrival - start)
        return slowest * 1e3
    finally:
        terminal.close()


def top(setting: Setting) -> Iterator[Row]:
    run(["cc", "-O2", "-g", "-o", "moods", f"{ROOT}/tests/workloads/moods.c"])
    times = [time_to_follow(i / setting.rounds) for i in range(setting.rounds)]
    yield Row("`top`: until a new hot function leads, at worst", "", "", [max(times)], " s",
              ("≤", 3))
    shutil.copy(ROOT / "tests/bench/clocked.py", ".")
    run(armprof_record("million", "-F", "25000", "-m", "64M", "--call-graph", "auto,16384")
        + ["/usr/bin/python3", "clocked.py", "4" if setting.quick else "42"])
    for name, walk in WALKS.items():
        yield Row(f"`top --input`, {event_of('million')['samples']:,} samples: {name}", "", "",
                  [slowest_answer(walk) for _ in range(setting.rounds)], " ms", ("≤", 50))


def in_guest(command: str, *settings: str) -> list[list[float]]:
    lines = output_of(["env", *settings, "ARM_VM_SECONDS=1800", "ARM_VM_PACKAGES=python3",
                       f"{ROOT}/tests/vm/arm-vm", "run", "armhf", "guest-top", command])
    return [[float(word) for word in line.split()] for line in lines.splitlines()]


def guest_top(_: Setting) -> Iterator[Row]:
    output_of(["make", "-C", str(ROOT), "cross", "ARCH=armhf"])
    os.mkdir("guest-top")
    for path in ("build/armhf/armprof", "tests/bench/board-top", "tests/bench/clocked.py",
                 "tests/workloads/interpret.py"):
        shutil.copy(ROOT / path, "guest-top")
    recording, watching = (
        100 * (later_own - own) / (later_own - own + later_work - work)
        for work, own, later_work, later_own, _ in in_guest("./board-top cost", "ARM_VM_ICOUNT=1"))
    yield Row("Board: `top`'s share of the core, above `record`'s", f"{number(watching)}%",
              f"record: {number(recording)}%", [watching - recording], " points", ("≤", 2))
    memory = [line[0] * 1024 / MB for line in in_guest("./board-top memory 10")]
    yield growth("Board: `top`'s peak memory, from the first five minutes to the next", " MB",
                 [max(memory[:len(memory) // 2])], [max(memory[len(memory) // 2:])], ("≤", 1.25))
