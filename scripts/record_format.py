"""Record what this version stores, for tests/store/test_released.py to open ever after.

Plays the demo, leaves some work unfinished, and writes the database and the API's answers.

Usage: python -m scripts.record_format NUMBER
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from backline.service.core.sweep import read_repository
from demo import story
from tests.store.test_released import RELEASED, STORED_LISTS

CONFIG = """\
[lines]
retire = ["release-0.*"]

[compat]
labels = ["compat"]

[compat.upstreams.Codegen]
breaking = ["Regenerate the wrappers"]
"""


def main():
    target = RELEASED / sys.argv[1]
    if not target.exists():
        # The credentials and the configuration start as the last format's; add new keys by hand.
        shutil.copytree(max(RELEASED.iterdir(), key=lambda path: int(path.name)), target)
    with tempfile.TemporaryDirectory() as folder, story.set_stage(Path(folder)) as stage:
        service = stage.service
        stage.repo.commit("Configure Backline", {".github/backline.toml": CONFIG})
        story.play(stage)
        service.ask(stage.repo.propose("Mend the docs", {"README.md": "Döcs\n"}), "/backport 2.0")
        with service.context.transaction() as tx:
            tx.enqueue(read_repository(stage.repo.id), delay=3600)
        answers = {name: service.api(name) for name in STORED_LISTS}
        service.context.queue.engine.forget(service.now() + timedelta(minutes=1))
        service.stop()
        with closing(sqlite3.connect(Path(folder, "data", "backline.db"))) as database:
            # Finished jobs are most of the file, and a few of them show the format as well as all.
            database.execute("DELETE FROM jobs WHERE state = 'done' AND rowid > 10")
            dump = "\n".join(database.iterdump())
    (target / "backline.sql").write_text(dump + "\n")
    (target / "api.json").write_text(json.dumps(answers, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
