"""Headless Firefox, for tools/browse."""
import base64
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

# With no names to look up and no checks of its own, it reaches nothing but files.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "dom.push.connection.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
KEYS = {"Backspace": "\ue003", "Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class Firefox:
    """Speaks WebDriver BiDi, on a loopback port that the browser chooses."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.process: subprocess.Popen[bytes] | None = None
        self.socket: Any = None
        self.context = self.url = ""
        self.last_id = 0
        self.faults: list[str] = []

    def start(self, dark: bool) -> int:
        preferences = {**PREFERENCES, "ui.systemUsesDarkTheme": int(dark)}
        (self.folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--no-remote", "--profile", self.folder,
             "--remote-debugging-port", "0", "about:blank"],
            env={**os.environ, "HOME": str(self.folder)}, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        notice = self.folder / "WebDriverBiDiServer.json"
        while not notice.exists() or not notice.read_text():
            if self.process.poll() is not None:
                sys.exit("browse: Firefox has ended")
            time.sleep(0.1)
        return int(json.loads(notice.read_text())["ws_port"])

    def attach(self, width: int, height: int, dark: bool) -> None:
        import websocket  # type: ignore  # only the long tests install it

        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{self.start(dark)}/session", suppress_origin=True,
            http_no_proxy=["127.0.0.1"])
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", contexts=[self.context], events=[
            "log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"])
        self.act("browsingContext.setViewport", viewport={"width": width, "height": height})

    def notice(self, event: str | None, details: Any) -> None:
        if event == "browsingContext.userPromptOpened":
            sys.exit(f"browse: the page opened a dialog: {details['message']}")
        elif event == "log.entryAdded" and details["level"] == "error":
            self.faults.append(f"error: {details['text']}")
        elif event == "network.beforeRequestSent":
            url = details["request"]["url"].split("#")[0]
            if url != self.url and not url.startswith("data:"):
                self.faults.append(f"request: {url}")

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.socket.send(json.dumps({"id": self.last_id, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.last_id:
            self.notice(reply.get("method"), reply.get("params"))
        if reply["type"] == "error":
            sys.exit(f"browse: {method}: {reply['message']}")
        return reply["result"]

    def act(self, method: str, **params: Any) -> Any:
        return self.call(method, context=self.context, **params)

    def evaluate(self, expression: str) -> Any:
        reply = self.call("script.evaluate", expression=expression, awaitPromise=True,
                          target={"context": self.context})
        if reply["type"] == "exception":
            sys.exit(f"browse: {reply['exceptionDetails']['text']}")
        return reply["result"].get("value")

    def load(self, url: str) -> None:
        self.url = url.split("#")[0]
        for address in ("about:blank", url):  # so that it is loaded anew
            self.act("browsingContext.navigate", url=address, wait="complete")

    def point(self, x: int, y: int, how: str) -> None:
        kind = "touch" if how == "tap" else "mouse"
        presses = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self.act("input.performActions", actions=[{
            "type": "pointer", "id": kind, "parameters": {"pointerType": kind},
            "actions": [{"type": "pointerMove", "x": x, "y": y}, *presses * (how != "hover")]}])

    def drag(self, path: list[int], y: int, by_touch: bool) -> None:
        kind = "touch" if by_touch else "mouse"
        first, *rest = [{"type": "pointerMove", "x": x, "y": y} for x in path]
        down, up = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self.act("input.performActions", actions=[{
            "type": "pointer", "id": kind, "parameters": {"pointerType": kind},
            "actions": [first, down, *rest, up]}])

    def press(self, key: str) -> None:
        steps = [{"type": step, "value": KEYS.get(key, key)} for step in ("keyDown", "keyUp")]
        self.act("input.performActions", actions=[{"type": "key", "id": "key", "actions": steps}])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.act("browsingContext.captureScreenshot")["data"])

    def close(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait()
