"""A repository that can be released, with Registrator, a registry and TagBot beside it."""

import html
import posixpath
import re
from pathlib import Path

from backline.features.ci.feature import CI
from backline.features.release.feature import RELEASE
from backline.service.core.feature import CORE
from backline.store.base import Base
from tests.service.features import only
from tests.service.world import CONFIG
from tests.standin.julia import Ecosystem
from tests.standin.julia.automerge import VERSION_WAIT
from tests.support.packages import RegistryFolder, project_toml, uuid_of

LINE = "release-1.2"
MACHINE_USER = "acme-releases"
RELAY = (Path(__file__).parents[2] / "deploy/backline-register.yml").read_text()
HOSTILE = (
    '@JuliaRegistrator register subdir="lib/other" branch=main Release notes: ````` <!-- '
    "$(touch x) ${{ github.token }} </code></pre> @juliaregistrator register"
)

NEEDED = only(CI, RELEASE)
NEEDED.sweep = [*CORE.sweep, *RELEASE.sweep]

ALONE = {"Top": ()}
PAIR = {"Core": (), "Top": ("Core",)}
_LIBRARIES = ("Blas", "Sparse", "Tensor", "Fft", "Rand", "Dnn", "State", "Trace", "Meter")
FOURTEEN = {
    "Core": (),
    **dict.fromkeys(_LIBRARIES, ("Core",)),
    "Tools": ("Core", "Trace"),
    "Solver": ("Blas", "Sparse"),
    "Network": ("Tensor",),
    "Top": ("Tools", "Solver", "Fft", "Rand"),
}
"""Each package with the siblings that it pins. Waves of 1, 9, 3 and 1, as CUDA.jl has."""


def folder_of(name):
    return "" if name == "Top" else f"lib/{name.lower()}"


def project_files(packages, version):
    return {
        posixpath.join(folder_of(name), "Project.toml"): project_toml(
            name, version, dict.fromkeys(needs, f"={version}")
        )
        for name, needs in packages.items()
    }


def handed_over(thread):
    """The commands in the App's comments, as the copy button gives them."""
    said = "\n".join(comment.body for comment in thread.app_comments)
    return [html.unescape(block) for block in re.findall("(?s)<pre><code>(.*?)</code></pre>", said)]


class Releasing:
    """1.2.0 is registered from `LINE`. `config` is more for the `[release]` table.

    `files` are there before the line forks.
    """

    def __init__(self, github, folder, packages=PAIR, way="by-hand", config="", *, files=None):
        self.github, self.packages = github, packages
        contents = {
            posixpath.join(folder_of(name), file): text
            for name in packages
            for file, text in {"LICENSE": "MIT\n", f"src/{name}.jl": ""}.items()
        }
        self.repo = github.create_repository(
            "acme/Top.jl",
            project_files(packages, "1.3.0")
            | contents
            | (files or {})
            | {CONFIG: f'[release]\nway = "{way}"\n{config}'}
            | ({".github/workflows/backline-register.yml": RELAY} if way == "relay" else {}),
        )
        self.repo.commit("Release 1.2.0", project_files(packages, "1.2.0"), branch=LINE)
        self.upstreams = registry = RegistryFolder(folder)
        for name, needs in packages.items():
            pins = dict.fromkeys(needs, "1.2.0")
            tree, url = self.tree(name), None if folder_of(name) else self.repo.clone_url
            registry.register(name, "1.2.0", pins, julia="1.10.0-1", tree=tree, repo=url)
        self.julia = Ecosystem(github, folder)
        self.token = self.repo.grant(MACHINE_USER, "write").token()
        self.settings = {"registries": [self.julia.registry.url], "release_token": self.token}
        self.thread = self.repo.propose("Mend the docs", {"README.md": "Docs\n"})
        self._pasted = {}

    def install(self, start_service, features=NEEDED, **settings):
        self.installation = self.github.install("acme")
        self.service = start_service(features=features, **self.settings | settings)
        return self

    def configure(self, table):
        self.repo.commit("Configure releases", {CONFIG: f"[release]\n{table}"})
        self.service.settle()

    def stored(self):
        """Every row of every table, as text."""
        with self.service.context.database.read() as session:
            rows = (row for t in Base.metadata.sorted_tables for row in session.execute(t.select()))
            return str(list(map(tuple, rows)))

    def tree(self, name, revision=LINE):
        return self.repo.git.resolve(f"{revision}:{folder_of(name)}")

    def fix(self, message="Mend a leak", *, version=None, **options):
        """Commit to the line. With `version`, no release pull request will be needed."""
        files = {"src/fix.jl": f"# {len(self.repo.log(LINE))}\n"}
        files |= project_files(self.packages, version) if version else {}
        return self.repo.commit(message, files, branch=LINE, **options)

    def ask(self, body=f"/release {LINE}", **options):
        return self.service.ask(self.thread, body, **options)

    def start(self):
        """Ask for 1.2.1, whose versions are set, and take it through the gate."""
        self.fix(version="1.2.1")
        self.ask()
        self.pass_ci()

    def merge_pull(self):
        """The one that is open for the line. The talk goes on there."""
        [self.thread] = [pull for pull in self.repo.open_pulls if pull.base == LINE]
        return self.thread.merge()

    def pass_ci(self):
        self.repo.report_check(LINE, "test")
        self.wait(60)

    def wait(self, seconds):
        self.service.settle()
        self.github.advance(seconds)
        self.service.advance(seconds)

    def paste(self):
        """The maintainer posts whatever has been handed over since the last time."""
        blocks = handed_over(self.thread)
        for block in blocks[self._pasted.get(self.thread, 0) :]:
            self.repo.comment_on_commit(self.release["commit"], block)
        self._pasted[self.thread] = len(blocks)

    def submit(self):
        """Take the wave that is due as far as its registry pull requests."""
        with self.github.webhooks.held():
            self.paste()
            self.julia.relay.run()
            self.julia.registrator.answer()
            self.julia.automerge.review()
        self.service.settle()

    def merge(self):
        self.service.settle()
        self.github.advance(VERSION_WAIT)
        self.julia.automerge.merge()
        self.service.advance(VERSION_WAIT)

    def finish(self):
        """Everyone does their part until the release needs no more of it."""
        for _ in self.release["waves"]:
            if self.release["state"] == "registering":
                self.submit()
                self.merge()
        self.julia.tagbot.tag()
        self.service.settle()

    @property
    def release(self):
        return self.service.api("releases")[0]

    @property
    def gate(self):
        return {item["key"]: item["state"] for item in self.release["gate"]}

    @property
    def status(self):
        """The comment that is edited in place."""
        return [c for c in self.thread.app_comments if "| Wave |" in c.body][-1]

    @property
    def commands(self):
        """The folder named by each text, anywhere, that would set Registrator off."""
        self.julia.registrator.answer()
        return [each.arguments.get("subdir", "") for each in self.julia.registrator.triggers]

    def registered(self, version="1.2.1"):
        """The tree that the registry holds for each package."""
        found = {name: self.julia.registry.versions(uuid_of(name)) for name in self.packages}
        return {n: each[version]["git-tree-sha1"] for n, each in found.items() if version in each}
