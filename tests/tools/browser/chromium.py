"""Headless Chromium, for tools/browse."""
import base64
import fcntl
import json
import os
import subprocess
import sys
from typing import Any

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-extensions",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-dev-shm-usage", "--remote-debugging-pipe",
]


class Chromium:
    """Speaks the DevTools protocol over descriptors 3 and 4, so that no port is opened."""

    def __init__(self, folder: str) -> None:
        their_input, commands = os.pipe()
        replies, their_output = os.pipe()

        def place_pipes() -> None:
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            [os.environ.get("CHROMIUM", "chromium"), *FLAGS, *as_root, f"--user-data-dir={folder}",
             "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        self.commands, self.replies = commands, replies
        self.url = ""
        self.unread = b""
        self.last_id = 0
        self.loaded = False
        self.faults: list[str] = []
        self.session: dict[str, str] = {}

    def attach(self, width: int, height: int, dark: bool) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = os.read(self.replies, 1 << 20)
            if not chunk:
                sys.exit("browse: Chromium has ended")
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        self.notice(message.get("method"), message.get("params"))
        return message

    def notice(self, event: str | None, details: Any) -> None:
        if event == "Page.loadEventFired":
            self.loaded = True
        elif event == "Page.javascriptDialogOpening":
            sys.exit(f"browse: the page opened a dialog: {details['message']}")
        elif event == "Runtime.exceptionThrown":
            self.faults.append(f"exception: {details['exceptionDetails']}")
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.faults.append(f"error: {details['entry']['text']}")
        elif event == "Network.requestWillBeSent":
            url = details["request"]["url"].split("#")[0]
            if url != self.url and not url.startswith("data:"):
                self.faults.append(f"request: {url}")

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            sys.exit(f"browse: {method}: {reply['error']}")
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            sys.exit(f"browse: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def load(self, url: str) -> None:
        self.url = url.split("#")[0]
        for address in ("about:blank", url):  # so that it is loaded anew
            self.loaded = False
            self.call("Page.navigate", url=address)
            while not self.loaded:
                self.receive()

    def point(self, x: int, y: int, how: str) -> None:
        if how == "tap":
            self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased") if how == "click" else ():
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def drag(self, path: list[int], y: int, by_touch: bool) -> None:
        if by_touch:
            for i, x in enumerate(path):
                self.call("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart",
                          touchPoints=[{"x": x, "y": y}])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        for kind, x in [("mousePressed", path[0]), *(("mouseMoved", x) for x in path[1:]),
                        ("mouseReleased", path[-1])]:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key: str) -> None:
        text = {"text": key} if len(key) == 1 else {"text": "\r"} if key == "Enter" else {}
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **text)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def close(self) -> None:
        os.close(self.commands)  # Chromium quits at the end of its input
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
