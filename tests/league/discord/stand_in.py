"""Discord on the loopback. It holds to the documented limits, and can refuse or hang."""

import json
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "s3cret-T0ken_" * 5
HOOK = f"123456789012345678/{TOKEN}"
ADDRESS = f"https://discord.com/api/webhooks/{HOOK}"
HANGS, HANGS_UP, POSTS_AND_HANGS = "hangs", "hangs up", "posts and hangs"
CLOUDFLARE = (403, {"Content-Type": "text/html"}, b"<!DOCTYPE html><title>Blocked</title>")


def refusal(status, **body):
    return status, {}, json.dumps(body).encode()


class Conversation(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append(self.path)
        self.answer(200, {})

    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append(self.path)
        mood = server.moods.pop(0) if server.moods else (200, {})
        if mood == POSTS_AND_HANGS:
            server.messages.append(message)
        if mood in (HANGS, POSTS_AND_HANGS):
            server.over.wait()
        if isinstance(mood, str):
            return
        status, *rest = mood
        if not self.path.startswith(f"/api/v10/webhooks/{HOOK}?"):
            status = 404
        elif not self.headers["User-Agent"].startswith("DiscordBot ("):
            status = 403
        elif (
            not 0 < len(message["content"].strip()) <= 2000
            or len(message["allowed_mentions"]["users"]) > 100
            or any(int(user) >= 2**63 for user in message["allowed_mentions"]["users"])
        ):
            status = 400
        if status == 200:
            server.messages.append(message)
        self.answer(status, *rest)

    def answer(self, status, headers, body=b"{}"):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def self_signed(folder):
    pem = folder / "stand-in.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    return context


@contextmanager
def discord_stand_in(tls=None):
    """Its `moods` are its next answers: a status with headers and any body, or a way to hang."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Conversation) as server:
        server.moods, server.calls, server.messages, server.over = [], [], [], threading.Event()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()
