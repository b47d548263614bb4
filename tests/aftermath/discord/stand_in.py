"""Discord on the loopback. It holds to the documented limits, and can refuse or hang."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "s3cret-T0ken_" * 5
HOOK = f"123456789012345678/{TOKEN}"
ADDRESS = f"https://discord.com/api/webhooks/{HOOK}"
HANGS, HANGS_UP = "hangs", "hangs up"


class Conversation(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append(self.path)
        self.answer(200, {})

    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append(self.path)
        mood = server.moods.pop(0) if server.moods else (200, {})
        if mood == HANGS:
            server.over.wait()
        if mood in (HANGS, HANGS_UP):
            return
        status, headers = mood
        if not self.path.startswith(f"/api/v10/webhooks/{HOOK}?"):
            status = 404
        elif not self.headers["User-Agent"].startswith("DiscordBot ("):
            status = 403
        elif (
            not 0 < len(message["content"].strip()) <= 2000
            or len(message["allowed_mentions"]["users"]) > 100
        ):
            status = 400
        if status == 200:
            server.messages.append(message)
        self.answer(status, headers)

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": "2"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *args):
        pass


@contextmanager
def discord_stand_in():
    """Its `moods` are its next answers: a status with headers, `HANGS` or `HANGS_UP`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Conversation) as server:
        server.moods, server.calls, server.messages, server.over = [], [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()
