"""Encodes and decodes JSON, two functions deep."""

import json
import os


def round_trip(rows: list[dict[str, int]]) -> int:
    return len(json.loads(json.dumps(rows)))


def work() -> None:
    rows = [{"id": i} for i in range(20000)]
    for _ in range(150):
        round_trip(rows)


work()
print(os.getpid())
