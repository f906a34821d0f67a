"""Each page with 200 repositories and 20,000 pull requests, beside a tenth of that.

python -m benchmarks.pages [--postgresql] [--api]

The two sizes are asked in turn, in one process, through the whole application but without a socket.
Exits 1 if a page takes more queries at the larger size, or more than twice the time.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.service.databases import postgres_server
from tests.web import crowd
from tests.web.site import counting_queries, open_site, pages_of

MAX_RATIO = 2


def measure(sites, path, rounds, clock):
    """For each site, its queries and its median seconds."""
    clients, queries, times = [site.visitor() for site in sites], [], [[] for _ in sites]
    with ExitStack() as stack:
        for site, client in zip(sites, clients, strict=True):
            stack.enter_context(client)
            with counting_queries(site) as statements:
                client.get(path).raise_for_status()
            queries.append(len(statements))
        for _ in range(rounds):
            for client, own in zip(clients, times, strict=True):
                start = clock()
                client.get(path).raise_for_status()
                own.append(clock() - start)
    return queries, [median(own) for own in times]


def open_sites(stack, repositories, postgresql):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    server = stack.enter_context(postgres_server(folder)) if postgresql else None
    for count in (repositories // 10, repositories):
        url = server.prepared() if server else None
        site = stack.enter_context(open_site(folder / str(count), database_url=url))
        crowd.populate(site.context, range(count))
        if server:
            with site.context.database.engine.begin() as connection:
                connection.exec_driver_sql("ANALYZE")  # as autovacuum would within a minute
        yield site


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--api", action="store_true", help="also the API, which counts every row")
    parser.add_argument("--cpu", action="store_true", help="this process's CPU time, if busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    with ExitStack() as stack:
        sites = list(open_sites(stack, options.repositories, options.postgresql))
        badge = f"/repositories/{crowd.name_of(0)}/badges/{crowd.BRANCHES[1]}.svg"
        held = pages_of(0) | {"feed": "/feed.atom", "badge": badge}
        described = sites[0].app.openapi()["paths"] if options.api else ()
        lists = (path for path in described if "{" not in path)
        others = {path: path for path in lists if path.startswith(("/api/", "/metrics"))}
        print(f"{options.repositories} repositories of {crowd.PULLS} pull requests, and a tenth")
        print(f"{'page':32}{'queries':>10}{'tenth ms':>10}{'whole ms':>10}{'ratio':>7}")
        missed = []
        for name, path in (held | others).items():
            (few, many), (small, large) = measure(sites, path, options.rounds, clock)
            figures = f"{small * 1000:10.1f}{large * 1000:10.1f}{large / small:7.2f}"
            print(f"{name:32}{f'{few}, {many}':>10}{figures}", flush=True)
            if few != many or (name in held and large > MAX_RATIO * small):
                missed.append(name)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else None)


if __name__ == "__main__":
    main()
