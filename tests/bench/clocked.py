"""Runs interpret.py for a while, and prints the clocks.  Usage: clocked.py SECONDS...

At each of those amounts of CPU time it prints its own and its parent's. After the last it prints
the time since boot, and exits at once.
"""
import os
import runpy
import signal
import sys
import time
from types import FrameType

marks = [float(argument) for argument in sys.argv[1:]]


def at_mark(_signal: int, _frame: FrameType | None) -> None:
    parents_clock = ~os.getppid() << 3 | 2
    print(time.process_time(), time.clock_gettime(parents_clock), end=" ", flush=True)
    await_mark()


def await_mark() -> None:
    if not marks:
        print(time.clock_gettime(time.CLOCK_BOOTTIME), end=" ", flush=True)
        os._exit(0)
    signal.setitimer(signal.ITIMER_PROF, max(marks.pop(0) - time.process_time(), 1e-3))


signal.signal(signal.SIGPROF, at_mark)
await_mark()
sys.argv[1:] = [str(sys.maxsize)]
runpy.run_path("interpret.py")
