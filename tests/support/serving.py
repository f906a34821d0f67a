"""uvicorn in a thread. Its own loop polls, which would add a fifth of a second to every test."""

import asyncio
import threading


class Serving:
    def __init__(self, server, listener, name):
        self._server, self._listener = server, listener
        server.config.load()
        server.lifespan = server.config.lifespan_class(server.config)
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(
            target=lambda: self._loop.run_until_complete(self._serve()), name=name, daemon=True
        )
        self._thread.start()

    @property
    def connections(self):
        return list(self._server.server_state.connections)

    def close(self):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self):
        await self._server.startup([self._listener])
        await self._stop.wait()
        for listener in self._server.servers:
            listener.close()
        for connection in self.connections:
            connection.transport.abort()
        await asyncio.sleep(0)
        await asyncio.gather(*self._server.server_state.tasks, return_exceptions=True)
