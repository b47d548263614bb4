"""A mail server on the loopback, which takes mail, refuses it or hangs."""

import socketserver
import threading
from contextlib import contextmanager


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        mood = self.server.mood
        self.server.calls += 1
        if mood == "hangs":
            self.rfile.read()
            return
        self.wfile.write(b"220 here\r\n")
        for line in self.rfile:
            if line.lower().startswith(b"data"):
                self.wfile.write(b"354 go on\r\n")
                self.server.letters.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            refused = mood == "refuses" and line.lower().startswith(b"rcpt")
            self.wfile.write(b"451 not now\r\n" if refused else b"250 fine\r\n")


@contextmanager
def mail_server(mood="takes"):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Conversation) as server:
        server.daemon_threads, server.mood, server.calls, server.letters = True, mood, 0, []
        server.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
