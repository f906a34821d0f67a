"""The long fault run. It exits with 1 if an invariant does not hold.

python -m benchmarks.faults [--faults 1000] [--kills 200] [--seed 1] [--database sqlite]
"""

import argparse
import shutil
import signal
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.faults.run import open_run
from tests.faults.trouble import Trouble
from tests.service.databases import postgres_server
from tests.standin import GitHub


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=60, help="begin no story later than this")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-once", type=int, default=3, help="repositories in play")
    parser.add_argument("--database", choices=["postgresql", "sqlite"], default="postgresql")
    parser.add_argument("--keep", action="store_true", help="keep the logs of a run that passes")
    options, started = parser.parse_args(), time.monotonic()
    folder = Path(tempfile.mkdtemp(prefix="backline-faults-"))
    print(f"Logs are in {folder}, which is kept if the run fails.", flush=True)

    # So that the disks are unmounted and the processes ended.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    def report():
        faults, seconds = run.trouble.counts.total(), time.monotonic() - started
        print(f"{seconds:.0f} s: {faults} faults, {run.trouble.kills} of them kills", flush=True)

    def has_struck_enough():
        return run.trouble.counts.total() >= options.faults and run.trouble.kills >= options.kills

    def is_enough():
        return has_struck_enough() or time.monotonic() - started > options.minutes * 60

    with ExitStack() as stack:
        github = stack.enter_context(GitHub(folder / "github", validate=False))
        is_sqlite = options.database == "sqlite"
        postgres = None if is_sqlite else stack.enter_context(postgres_server(folder))
        run = stack.enter_context(
            open_run(github, folder, Trouble, seed=options.seed, postgres=postgres)
        )
        print(f"The full disk is {run.disk.name}.", flush=True)
        broken = run.play(at_once=options.at_once, is_enough=is_enough, report=report)
        print(run.summary())
        print("\n".join(broken) or "Every invariant holds.")
        if not has_struck_enough():
            print("Time ran out before as many faults had struck as were asked for.")
    if broken:
        raise SystemExit(1)
    if not options.keep:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
