"""waits.py SECONDS: one thread sleeps that long, and another waits for it."""
import sys
import threading
import time


def doze() -> None:
    for _ in range(10):
        time.sleep(float(sys.argv[1]) / 10)


def await_dozer() -> None:
    thread = threading.Thread(target=doze)
    thread.start()
    thread.join()


await_dozer()
