"""Just enough of an Actions runner for the relay: the repository's own copy of it really runs."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml


class Relay:
    def __init__(self, github):
        self.github = github
        self.enabled = True
        """With Actions switched off, a dispatch is accepted and starts nothing."""
        self._taken = {}

    def run(self):
        """The workflows that the dispatches since the last call have started."""
        for repo in list(self.github.repositories):
            waiting = repo.dispatches[self._taken.get(repo, 0) :]
            self._taken[repo] = self._taken.get(repo, 0) + len(waiting)
            workflows = list(_workflows(repo)) if waiting and self.enabled else []
            for dispatch in waiting:
                for types, jobs in workflows:
                    for job in jobs if dispatch.ref is None and dispatch.name in types else ():
                        self._run_job(repo, job, dispatch.payload)

    def _run_job(self, repo, job, payload):
        text = repo.actions.token(job["permissions"])
        [step] = job["steps"]
        assert (step["shell"], step["env"]) == ("python", {"GITHUB_TOKEN": "${{ github.token }}"})
        assert "${{" not in step["run"], "a runner would paste the value into the script"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "event.json").write_text(json.dumps({"client_payload": payload}))
            environment = {
                "GITHUB_EVENT_PATH": "event.json",
                "GITHUB_API_URL": self.github.api_url,
                "GITHUB_REPOSITORY": repo.full_name,
                "GITHUB_TOKEN": text,
            }
            command = [sys.executable, "-S", "-c", step["run"]]
            done = subprocess.run(command, env=environment, cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr


def _workflows(repo):
    for path in repo.files():
        if path.startswith(".github/workflows/") and "repository_dispatch" in repo.read(path):
            workflow = yaml.load(repo.read(path), yaml.BaseLoader)
            yield workflow["on"]["repository_dispatch"]["types"], list(workflow["jobs"].values())
