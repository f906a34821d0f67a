"""Counting the bytes that git exchanges with a remote."""

import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager


def add_pull_refs(repo, count):
    """As GitHub keeps for every pull request that was ever opened."""
    head = repo.git("rev-parse", "HEAD")
    names = sorted(f"refs/pull/{number}/head" for number in range(1, count + 1))
    (repo.path / ".git/packed-refs").write_text("".join(f"{head} {name}\n" for name in names))


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        ours, theirs = socket.socketpair()
        command = ["git", "daemon", "--inetd", "--export-all", "--log-destination=none"]
        with ours, subprocess.Popen(command, stdin=theirs, stdout=theirs):
            theirs.close()
            sending = threading.Thread(target=self._relay, args=(self.request, ours))
            sending.start()
            self._relay(ours, self.request)
            sending.join()

    def _relay(self, source, sink):
        try:
            while data := source.recv(65536):
                self.server.sizes.append(len(data))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            # One end has hung up, which ends the exchange.
            return


class _Server(socketserver.ThreadingTCPServer):
    def __init__(self, path):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"git://127.0.0.1:{self.server_address[1]}{path}"
        self.sizes = []

    def total(self):
        """In both directions, so far."""
        return sum(self.sizes)


@contextmanager
def counting_bytes(path):
    """Serves the repository at `path` on loopback. Yields something with `url` and `total()`."""
    with _Server(path) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server
        finally:
            server.shutdown()
