"""Webhook intake beside a bare FastAPI route that does one durable insert.

    python -m benchmarks.intake [--webhooks 20000] [--clients 8] [--database sqlite]

Both are real processes on the same kind of database, with fsync on, and get the same requests in
alternating rounds. Every webhook leads to work: half are commands and half are pushes, in 50
repositories. No jobs run meanwhile, so the rate is that of storing and answering. Backline is
then killed, the job that reacts to a burst is run and timed, and the results are counted.
"""

import argparse
import asyncio
import json
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Column, LargeBinary, MetaData, Table, Text, func, select

from backline.runtime import open_context
from backline.service.webhooks import empty_inbox
from backline.settings import Settings
from backline.store.database import Database
from backline.store.tables.core import CommandRow, DeliveryRow, JobRow
from backline.web.app import address, create_server, listen
from tests.service.databases import SqliteFiles, postgres_server
from tests.service.harness import app_settings
from tests.service.processes import Process
from tests.standin import GitHub
from tests.standin.webhooks import Delivery

ROUNDS = 10
REPOSITORIES = 50


def bare():
    engine, app = Database(Settings().database).engine, FastAPI()
    columns = Column("id", Text, primary_key=True), Column("body", LargeBinary)
    (table := Table("webhooks", MetaData(), *columns)).create(engine)
    insert = table.insert()

    def store(row):
        with engine.begin() as connection:
            connection.execute(insert, row)

    @app.post("/webhook", status_code=202)
    async def webhook(request: Request):
        row = {"id": request.headers["x-github-delivery"], "body": await request.body()}
        await run_in_threadpool(store, row)

    _run(uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off")))


def backline():
    with open_context(Settings()) as context:
        _run(create_server(context))


def _run(server):
    with listen("127.0.0.1", 0) as listener:
        print(f"at {address(listener)} ")
        server.run([listener])


def make_requests(github, count):
    repo = github.create_repository("acme/Widget.jl", {"a": "1"})
    thread = repo.propose("Mend it", {"a": "2"})
    github.install("acme")
    github.webhooks.send_to(lambda *_: 200)
    thread.comment("Thanks!\n\n/backport release-1.0")
    repo.commit("Work", {"b": "1"})
    github.webhooks.wait()
    samples = [github.webhooks.sent(name)[-1] for name in ("issue_comment", "push")]
    for number in range(count):
        delivery = Delivery(samples[number % 2].event, samples[number % 2].payload)
        about = {"id": number // 2 % REPOSITORIES + 1}
        delivery.payload["repository"] |= about
        if comment := delivery.payload.get("comment"):
            comment.update(id=number + 1, user=comment["user"] | {"login": f"person{number}"})
        body = json.dumps(delivery.payload).encode()
        headers = github.webhooks.headers(delivery, body) | {"Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        yield f"POST /webhook HTTP/1.1\r\nHost: backline\r\n{lines}\r\n".encode() + body


async def send(url, requests, clients):
    """Returns the seconds that it took. Written on sockets, to leave the CPU to the server."""
    remaining = iter(requests)

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        for request in remaining:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 202"), head
            await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        writer.close()

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return time.perf_counter() - started


def measure(folder, databases, github, requests, clients):
    settings = app_settings(github) | {"data_dir": folder, "registries": folder / "registry"}
    servers = [
        Process(
            folder / f"{run.__name__}.log", settings | {"database_url": databases.prepared()}, run
        )
        for run in (bare, backline)
    ]
    seconds = [0.0, 0.0]
    with ExitStack() as running:
        for server in servers:
            running.callback(server.start().end)
        urls = [server.wait_for(r"at (http\S+) ")[1] for server in servers]
        for turn in range(ROUNDS):
            for index, url in enumerate(urls):
                seconds[index] += asyncio.run(send(url, requests[turn::ROUNDS], clients))
    with open_context(Settings(**servers[1].settings | {"registries": [str(folder)]})) as context:
        started = time.perf_counter()
        empty_inbox.run(context, empty_inbox())
        seconds.append(time.perf_counter() - started)
        accepted = select(func.count()).where(JobRow.comment_id == CommandRow.comment_id)
        with context.database.read() as session:
            stored = session.scalar(select(func.count(DeliveryRow.id)))
            commands = session.scalar(accepted)
    lost = len(requests) - stored + (len(requests) + 1) // 2 - commands
    return *(len(requests) / each for each in seconds), lost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--webhooks", type=int, default=20_000)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--database", choices=["sqlite", "postgresql"])
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = stack.enter_context(GitHub(folder / "github", validate=False))
        requests = list(make_requests(github, options.webhooks))
        print("| Database | Bare route, /s | Backline, /s | Ratio | Reacting, /s | Lost |")
        print("|---" * 6 + "|")
        for kind in [options.database] if options.database else ["sqlite", "postgresql"]:
            databases = SqliteFiles(folder)
            if kind == "postgresql":
                databases = stack.enter_context(postgres_server(folder, durable=True))
            *rates, lost = measure(folder, databases, github, requests, options.clients)
            plain, ours, reacting = map(round, rates)
            cells = kind, plain, ours, f"{ours / plain:.2f}", reacting, f"{lost} of {len(requests)}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
