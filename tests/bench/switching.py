"""A profiler's cost to a running workload, from turns with and without it.

A shared machine's speed drifts by far more within seconds than a profiler adds, so whole runs
cannot be compared. The workload prints a dot after each round of some 50 ms.
"""
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from statistics import median

from measure import Command

Switch = Callable[[bool], None]
Attach = Callable[[int], AbstractContextManager[Switch]]
TURNS = 15  # for one figure
ROUNDS_IN_TURN = 2


def controlled(recorder: Command) -> Attach:
    """For armprof and perf, whose command ends in "--"."""
    @contextmanager
    def attach(pid: int) -> Iterator[Switch]:
        (their_commands, commands), (answers, their_answers) = os.pipe(), os.pipe()
        options = ["-p", str(pid), "--control", f"fd:{their_commands},{their_answers}"]

        def switch(on: bool) -> None:
            os.write(commands, b"enable\n" if on else b"disable\n")
            if not os.read(answers, 16).startswith(b"ack"):
                raise subprocess.CalledProcessError(process.wait(), process.args)

        with subprocess.Popen(recorder[:-1] + options, pass_fds=(their_commands, their_answers),
                              stderr=subprocess.DEVNULL) as process:
            os.close(their_commands)
            os.close(their_answers)
            try:
                yield switch
            finally:
                process.send_signal(signal.SIGINT)
        os.close(commands)
        os.close(answers)
    return attach


def restarted(sampler: Command) -> Attach:
    """For py-spy, which takes the process ID last, and prints a line once it is sampling."""
    @contextmanager
    def attach(pid: int) -> Iterator[Switch]:
        running: list[subprocess.Popen[bytes]] = []

        def switch(on: bool) -> None:
            while running:
                running[0].send_signal(signal.SIGINT)
                running.pop().communicate()
            if on:
                process = subprocess.Popen(sampler + [str(pid)], stdout=subprocess.PIPE)
                running.append(process)
                if not (process.stdout and process.stdout.readline()):
                    raise subprocess.CalledProcessError(process.wait(), process.args)

        try:
            yield switch
        finally:
            switch(False)
    return attach


def time_of_turn(dots: int, switch: Switch, on: bool) -> float:
    switch(on)
    if select.select([dots], [], [], 0)[0]:
        os.read(dots, 1 << 16)
    ends = [time.perf_counter() for _ in range(ROUNDS_IN_TURN + 1) if os.read(dots, 1)]
    return ends[ROUNDS_IN_TURN] - ends[0]


def slowdowns(workload: Command, attach: Attach, figures: int) -> list[float]:
    """In percent, each the median of some turns."""
    dots, their_dots = os.pipe()
    with subprocess.Popen(workload, stdout=their_dots) as process:
        os.close(their_dots)
        try:
            os.read(dots, 1)
            with attach(process.pid) as switch:
                return [median(100 * (time_of_turn(dots, switch, True)
                                      / time_of_turn(dots, switch, False) - 1)
                               for _ in range(TURNS)) for _ in range(figures)]
        finally:
            process.kill()
            os.close(dots)
