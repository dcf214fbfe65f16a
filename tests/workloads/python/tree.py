"""tree.py SECONDS: a known tree of calls through Python and C, in two threads.

Each thread runs for that much CPU time. tests/tools/score-python lists the true stacks.
"""
import sys
import threading
import time
import zlib
from typing import Iterator

DATA = bytes(range(256)) * 8


def tiny_a(number: int) -> int:
    return number + 1


def tiny_b(number: int) -> int:
    return number - 1


def short_a() -> None:
    for number in range(8):
        tiny_a(number)


def short_b() -> None:
    for number in range(8):
        tiny_b(number)


def calls() -> None:
    for _ in range(100):
        short_a()
        short_b()


def key(number: int) -> int:
    return tiny_a(number) % 7


def through_c() -> None:
    sorted(range(600), key=key)


def produce() -> Iterator[int]:
    for number in range(600):
        yield tiny_b(number)


def consume() -> None:
    sum(produce())


def compress() -> None:
    zlib.compress(DATA)


class Größe:
    def __init__(self) -> None:
        self.total = 0
        for number in range(1500):
            self.total += number * number  # hot line


def first(seconds: float) -> None:
    while time.thread_time() < seconds:
        calls()
        through_c()
        Größe()


def second(seconds: float) -> None:
    while time.thread_time() < seconds:
        consume()
        compress()


def main() -> None:
    thread = threading.Thread(target=second, args=(float(sys.argv[1]),))
    thread.start()
    first(float(sys.argv[1]))
    thread.join()


main()
