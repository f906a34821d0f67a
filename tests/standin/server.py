"""uvicorn in a thread, on a free loopback port."""

import asyncio
import gzip
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import uvicorn
from fastapi import Request as Incoming
from fastapi.responses import FileResponse, Response
from starlette.requests import ClientDisconnect

from tests.support.serving import Serving


class Server:
    """`handle(method, raw_path, query, headers, content)` may block. None breaks the connection."""

    def __init__(self, handle, port=0):
        self._handle = handle
        # asyncio turns Nagle's algorithm off only if the protocol is named.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind(("127.0.0.1", port))
        self._socket.listen(128)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            self._application,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=600,
        )
        self._workers = ThreadPoolExecutor(100, "standin-request")
        self._serving = Serving(uvicorn.Server(config), self._socket, "standin")

    def close(self):
        self._serving.close()
        self._workers.shutdown()

    async def _application(self, scope, receive, send):
        incoming = Incoming(scope, receive)
        try:
            content = await incoming.body()
        except ClientDisconnect:
            return
        if incoming.headers.get("content-encoding") == "gzip":
            content = gzip.decompress(content)
        request = (scope["raw_path"].decode(), dict(incoming.query_params), dict(incoming.headers))
        answer = await asyncio.get_running_loop().run_in_executor(
            self._workers, self._handle, incoming.method, *request, content
        )
        if answer is None:
            self._disconnect(scope["client"])
            await receive()
        elif isinstance(answer.body, Path):
            await FileResponse(answer.body, answer.status, answer.headers)(scope, receive, send)
        else:
            kind = "application/json; charset=utf-8" if answer.is_json else None
            await Response(answer.encoded(), answer.status, answer.headers, kind)(
                scope, receive, send
            )

    def _disconnect(self, client):
        for connection in self._serving.connections:
            if connection.client == client:
                connection.transport.abort()
