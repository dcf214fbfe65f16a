"""Runs a program on a pseudo-terminal, and reads its screen through a terminal emulator."""
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Callable

import pyte  # type: ignore[import]

PATIENCE_S = 60
KEYS = {"Enter": "\r", "Escape": "\033", "Tab": "\t", "Backspace": "\177", "Up": "\033[A",
        "Down": "\033[B", "Right": "\033[C", "Left": "\033[D", "End": "\033[4~",
        "Ctrl-C": "\003", "Ctrl-Z": "\032"}


class Terminal:
    """With `reports_size` false it says 0 by 0, as a serial line does."""

    def __init__(self, command: list[str], width: int = 80, height: int = 24,
                 reports_size: bool = True) -> None:
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(width, height)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.last_arrival = 0.0
        if reports_size:
            self.resize(width, height)
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            command, stdin=self.slave, stdout=self.slave, stderr=self.slave,
            start_new_session=True, preexec_fn=take_terminal)

    def resize(self, width: int, height: int) -> None:
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def read(self, seconds: float) -> bool:
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        data = os.read(self.master, 65536)
        self.last_arrival = time.monotonic()
        self.received += data
        self.stream.feed(data)
        return True

    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.screen.display)

    def selected(self) -> str:
        """The characters in reverse video."""
        return "".join(cell.data for row in range(self.screen.lines)
                       for _, cell in sorted(self.screen.buffer[row].items()) if cell.reverse)

    def send(self, keys: str) -> None:
        os.write(self.master, KEYS.get(keys, keys).encode())

    def wait_until(self, what: str, is_true: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not is_true():
            if time.monotonic() > deadline:
                raise TimeoutError(f"never true: {what}\n{self.text()}")
            self.read(0.05)

    def expect(self, pattern: str) -> None:
        self.wait_until(pattern, lambda: re.search(pattern, self.text(), re.MULTILINE))

    def wait_for_exit(self) -> int:
        """The status as a shell gives it."""
        self.wait_until("the program has ended", lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        status = self.process.returncode
        return status if status >= 0 else 128 - status

    def is_restored(self) -> bool:
        return (termios.tcgetattr(self.slave) == self.modes and not self.screen.cursor.hidden
                and self.received.rfind(b"\033[?1049l") >= self.received.rfind(b"\033[?1049h"))

    def close(self) -> None:
        """Ends all that still runs on this terminal."""
        try:
            os.killpg(self.process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
