"""A repository that is no Julia package, with two release lines."""

from backline.features.backport.feature import BACKPORT
from backline.features.ci.feature import CI
from tests.service.features import only
from tests.service.world import CONFIG

NEW, OLD = "release-2.0", "release-1.0"
ALONE, WITH_CI = only(BACKPORT), only(BACKPORT, CI)


def text(**changed):
    """Nine lines, of which `l3="x"` replaces the third."""
    return "".join(changed.get(f"l{n}", f"line {n}") + "\n" for n in range(1, 10))


def three(prefix):
    return [{f"{prefix}{n}.txt": f"{prefix} number {n}\n"} for n in (1, 2, 3)]


class Project:
    def __init__(self, github, start_service):
        self.github, self._start_service = github, start_service
        self.repo = github.create_repository("acme/tool", {"a.txt": text(), "b.txt": text()})
        for line in (OLD, NEW):
            self.repo.commit(f"Start {line}", {"VERSION": line}, branch=line, start="main")

    def install(self, config=None, features=ALONE, **permissions):
        """What is done before this raises no webhook, and so costs far less."""
        if config:
            self.repo.commit("Configure Backline", {CONFIG: f"[backport]\n{config}\n"})
        self.installation = self.github.install("acme", **permissions)
        self.service = self._start_service(features=features)
        return self.service

    def merged(self, title, *commits, method="squash", **options):
        pull = self.repo.propose(title, *commits, **options)
        pull.merge(method)
        return pull

    def ask(self, pull, comment, **options):
        """Returns the status comment."""
        self.service.ask(pull, comment, **options)
        return self.status(pull)

    def status(self, pull):
        self.service.settle()
        [comment] = [each for each in pull.app_comments if "Backport to" in each.body]
        return comment.body

    def backports(self, base=None, state="open"):
        self.service.settle()
        return [
            pull
            for pull in self.repo.pulls
            if pull.author.endswith("[bot]") and base in (None, pull.base) and pull.state == state
        ]

    def backport(self, pull, target=NEW):
        """Asks, and returns the one pull request that this opens."""
        before = self.backports()
        status = self.ask(pull, f"/backport {target}")
        opened = [each for each in self.backports() if each not in before]
        assert len(opened) == 1, status
        return opened[0]

    def states(self, pull):
        self.service.settle()
        items = self.service.api("backports")
        return {item["target"]: item["state"] for item in items if item["number"] == pull.number}


def changed(pull):
    span = f"{pull.base}...{pull.head_sha}"
    return pull.repo.git.run("diff", "--name-only", span).split()


def subjects(pull):
    return [commit.message.partition("\n")[0] for commit in pull.commits]
