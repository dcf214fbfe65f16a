"""Running a command and measuring what it cost."""
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Command = list[str]
T = TypeVar("T")
MB = 1e6


@dataclass
class Cost:
    wall: float
    cpu: float  # with its children
    own_cpu: float  # without them
    memory: float  # peak, in MB
    finished: bool


def anonymous_memory(pid: int) -> float:
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        if line.startswith("RssAnon:"):
            return int(line.split()[1]) * 1024 / MB
    return 0.0


def process_cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) returns, which Python does not offer."""
    return ~pid << 3 | 2


def run(command: Command, limit: float = 900) -> Cost:
    """Memory is the process's own anonymous memory, read every 20 ms."""
    peak = 0.0
    finished = True
    ended = threading.Event()

    def watch() -> None:
        nonlocal peak, finished
        while not ended.wait(0.02):
            peak = max(peak, anonymous_memory(process.pid))
            if finished and time.perf_counter() - start > limit:
                finished = False
                os.killpg(process.pid, signal.SIGKILL)

    with open("stderr", "w+", errors="replace") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                   stderr=errors, start_new_session=True)
        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            # Left a zombie for now, so that its own clock can still be read.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            wall = time.perf_counter() - start
            ended.set()
            watcher.join()
        own_cpu = time.clock_gettime(process_cpu_clock(process.pid))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if finished and process.returncode:
            errors.seek(0)
            raise subprocess.CalledProcessError(process.returncode, command, stderr=errors.read())
    return Cost(wall, usage.ru_utime + usage.ru_stime, own_cpu, peak, finished)


def run_reader(command: Command) -> Cost:
    """Memory is the peak resident set. A child of Python would start with Python's, hence time."""
    cost = run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command])
    cost.memory = int(Path("peak").read_text()) * 1024 / MB
    return cost


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def interleave(rounds: int, commands: Mapping[str, Command],
               runner: Callable[[Command], T]) -> dict[str, list[T]]:
    """Each round runs every command once, and starts one further on than the last."""
    names = list(commands)
    results: dict[str, list[T]] = {name: [] for name in names}
    for turn in range(rounds):
        first = turn % len(names)
        for name in names[first:] + names[:first]:
            results[name].append(runner(commands[name]))
    return results
