"""Patterns, dictionaries and sorting, for argv[1] seconds of CPU time."""
import re
import sys
import time

while time.process_time() < float(sys.argv[1]):
    text = " ".join(f"w{i * 7919 % 1009:x}" for i in range(500))
    counts: dict[str, int] = {}
    for word in re.findall(r"\w+", text):
        counts[word] = counts.get(word, 0) + 1
    sorted(counts, key=lambda key: (counts[key], key))
