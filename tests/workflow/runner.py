"""Actions for the example workflow: its triggers, its condition, its token, and an empty disk.

runner = Runner(repo, tmp_path, registry)     adds the workflow file
runner.run()                                  a scheduled run
pull.comment("/backport release-1.0")
runner.react()                                a run for each event that would start one
"""

import gzip
import itertools
import json
import multiprocessing
import os
import re
import shutil
import signal
import sqlite3
from contextlib import closing
from fnmatch import fnmatch

import yaml

from backline.paths import WORKFLOW_FILE
from backline.service.workflows import NOTE_FILE, STATE_REF
from backline.workflow import EXAMPLE
from backline.workflow.state import SAVED_FILE
from tests.support.cli import Result
from tests.workflow import child

WORKFLOW = yaml.load(EXAMPLE.read_text(), yaml.BaseLoader)
[JOB] = WORKFLOW["jobs"].values()
QUICK = {"BACKLINE_WRITE_INTERVAL_SECONDS": "0", "BACKLINE_RETRY_SECONDS": "0"}
PATIENCE = 150
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([child.__name__])


def starts_the_job(name, payload):
    """By the example's `on` and `if`."""
    trigger = WORKFLOW["on"].get(name)
    if trigger is None or payload.get("action") not in trigger.get("types", [None]):
        return False
    if "branches" in trigger:
        ref = payload["ref"] if name == "push" else payload[name]["head_branch"] or ""
        return any(fnmatch(ref.removeprefix("refs/heads/"), each) for each in trigger["branches"])

    def look_up(path):
        value = {"event_name": name, "event": payload}
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def contains(text, part):
        return part.lower() in (text or "").lower()

    python = re.sub(r"github\.([\w.]+)", r"look_up('\1')", JOB["if"])
    python = python.replace("&&", " and ").replace("||", " or ").replace("!ends", " not ends")
    functions = {"contains": contains, "startsWith": str.startswith, "endsWith": str.endswith}
    return eval(f"({python})", {"look_up": look_up, **functions})


class Run:
    def __init__(self, folder, arguments, environment):
        self.folder, self.is_killed = folder, False
        self._process = _PROCESSES.Process(target=child.run, args=(arguments, environment, folder))

    def start(self):
        self._process.start()
        return self

    def kill(self):
        self.is_killed = True
        os.kill(self._process.pid, signal.SIGKILL)

    def wait(self):
        self._process.join(PATIENCE)
        if self._process.exitcode is None:
            self.kill()
            raise TimeoutError((self.folder / "stderr").read_text())
        texts = [(self.folder / name).read_text() for name in ("stdout", "stderr")]
        result = Result(self._process.exitcode, *texts)
        summary = self.folder / "summary.md"
        result.summary = summary.read_text() if summary.exists() else ""
        shutil.rmtree(self.folder, ignore_errors=True)
        return result


class Runner:
    def __init__(self, repo, folder, registry, *, with_file=True, **environment):
        self.repo, self.github, self._folder = repo, repo.github, folder
        self.permissions = dict(JOB["permissions"])
        self.token = None
        """Set it to use an App's token or a personal one."""
        self.environment = QUICK | {"BACKLINE_REGISTRIES": str(registry)} | environment
        if with_file:
            repo.commit("Run Backline", {WORKFLOW_FILE: EXAMPLE.read_text()})
            ref = f"{repo.full_name}/{WORKFLOW_FILE}@refs/heads/{repo.default_branch}"
            self.environment["GITHUB_WORKFLOW_REF"] = ref
        repo.actions.is_on = repo.actions.may_open_pulls = True
        self._numbers = itertools.count()

    def variables(self, folder, event=None):
        """What Actions sets for a job that works in `folder`."""
        name, payload = event or ("schedule", {"schedule": "23 * * * *"})
        (folder / "event.json").write_text(json.dumps(payload))
        return {
            "GITHUB_REPOSITORY": self.repo.full_name,
            "GITHUB_TOKEN": self.token or self.repo.actions.token(self.permissions),
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
            "BACKLINE_DATA_DIR": str(folder / "data"),
            "TMPDIR": str(folder),
        } | self.environment

    def prepare(self, event=None, arguments=()):
        """A run in a new process and an empty folder, not yet started."""
        folder = self._folder / f"run-{next(self._numbers)}"
        folder.mkdir(parents=True)
        return Run(folder, ["run", *arguments], os.environ | self.variables(folder, event))

    def run(self, event=None, arguments=(), *, status=0):
        result = self.prepare(event, arguments).start().wait()
        said = result.stdout + result.stderr
        assert (result.status, "Traceback" in said) == (status, False), said
        return result

    def take_events(self):
        """Those since the last call that start the job."""
        events, self.repo.actions.events = self.repo.actions.events, []
        return [event for event in events if starts_the_job(*event)]

    def react(self):
        results = []
        while events := self.take_events():
            results += [self.run(event) for event in events]
        return results

    def run_later(self, seconds=3600, **options):
        """The scheduled run, with every event meanwhile dropped."""
        self.take_events()
        self.github.advance(seconds)
        return self.run(**options)

    def delete_state(self):
        self.repo.set_ref(STATE_REF, None)

    @property
    def saved_file(self):
        return self.repo.git.read(STATE_REF, SAVED_FILE)

    @property
    def state(self):
        """The saved database's bytes."""
        return gzip.decompress(self.saved_file)

    @property
    def note(self):
        return json.loads(self.repo.git.read(STATE_REF, NOTE_FILE))

    def query(self, statement):
        path = self._folder / "saved.db"
        path.write_bytes(self.state)
        with closing(sqlite3.connect(path)) as saved:
            return saved.execute(statement).fetchall()

    def cost_of(self, action):
        """The counted requests and the writes, pushes included, that `action` makes."""
        earlier = len(self.github.requests)
        action()
        made, writes = self.github.requests[earlier:], set(map(id, self.github.writes))
        pushes = [request for request in made if request.path.endswith("/git-receive-pack")]
        counted = [request for request in made if request.is_counted]
        return counted, [request for request in made if id(request) in writes] + pushes
