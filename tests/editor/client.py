"""Just enough of the Language Server Protocol to ask rust-analyzer about one file."""

import json
import subprocess

CONTENT_MODIFIED, SERVER_CANCELLED = -32801, -32802


class Refusal(Exception):
    """The server answered a request with an error."""


class Client:
    def __init__(self, command, root, path):
        self.server = subprocess.Popen([command], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": path.as_uri()}
        self.last_id = 0
        self.request("initialize", {
            "processId": None,
            "rootUri": root.as_uri(),
            "capabilities": {
                "general": {"positionEncodings": ["utf-32"]},
                "experimental": {"serverStatusNotification": True},
            },
            "initializationOptions": {"checkOnSave": False, "cachePriming": {"enable": False}},
        })
        self.notify("initialized", {})
        self.wait_until_loaded()
        self.text = path.read_text()
        opened = {**self.document, "languageId": "rust", "version": 0, "text": self.text}
        self.notify("textDocument/didOpen", {"textDocument": opened})

    def wait_until_loaded(self):
        while True:
            message = self.receive()
            if message.get("method") == "experimental/serverStatus" and message["params"]["quiescent"]:
                if message["params"]["health"] != "ok":
                    print("rust-analyzer says:", message["params"].get("message"))
                return

    def show(self, text):
        """Replaces the file's contents, as typing would."""
        if text != self.text:
            self.text = text
            changed = {**self.document, "version": self.last_id}
            self.notify("textDocument/didChange", {"textDocument": changed, "contentChanges": [{"text": text}]})

    def ask(self, method, offset=None, **params):
        if offset is not None:
            before = self.text[:offset].split("\n")
            params["position"] = {"line": len(before) - 1, "character": len(before[-1])}
        return self.request(f"textDocument/{method}", {"textDocument": self.document, **params})

    def offset(self, position):
        lines = self.text.splitlines(keepends=True)
        return sum(map(len, lines[: position["line"]])) + position["character"]

    def request(self, method, params):
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        reply = self.receive()
        while "method" in reply or reply["id"] != self.last_id:
            reply = self.receive()
        if "error" not in reply:
            return reply["result"]
        if reply["error"]["code"] in (CONTENT_MODIFIED, SERVER_CANCELLED):
            return self.request(method, params)
        raise Refusal(reply["error"]["message"])

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        header = self.server.stdout.readline()
        if not header:
            raise EOFError("rust-analyzer has stopped")
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header.split(b":")[1])))

    def close(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        self.server.wait()
