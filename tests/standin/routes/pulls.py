"""Pull requests."""

from tests.standin.errors import Refused
from tests.standin.payloads import accounts, commits, pulls
from tests.standin.routing import REPO, Routes, created
from tests.standin.world.checks import ACTIONS

routes = Routes()
PULL = REPO + "/pulls/{pull_number}"
READ, WRITE = "pull_requests:read", "pull_requests:write"


def _pull(call):
    return call.repo.pull(call["pull_number"])


@routes.get(REPO + "/pulls", READ)
def list_pulls(call):
    state, base = call.query.get("state", "open"), call.query.get("base")
    listed = [p for p in call.repo.pulls if state in ("all", p.state) and base in (None, p.base)]
    # GitHub ignores a `head` that names no owner.
    owner, _, branch = call.query.get("head", "").partition(":")
    if branch:
        listed = [
            p for p in listed if (p.head_owner.login.lower(), p.head) == (owner.lower(), branch)
        ]
    sort = call.query.get("sort", "created")
    listed.sort(key=lambda p: {"updated": p.updated_at, "popularity": len(p.comments)}.get(sort, 0))
    if call.query.get("direction", "desc" if sort == "created" else "asc") == "desc":
        listed.reverse()
    return call.page(listed, pulls.listed)


@routes.post(REPO + "/pulls", WRITE)
def create_pull(call):
    if call.token.app_slug == ACTIONS and not call.repo.actions.may_open_pulls:
        raise Refused(403, "GitHub Actions is not permitted to create or approve pull requests.")
    options = {"title": ""} | call.given("head", "base", "title", "body", "draft")
    return created(pulls.announced(call.repo.open_pull(**options, by=call.user), "opened"))


@routes.get(PULL, READ + "|contents:read")
def get_pull(call):
    return pulls.full(_pull(call))


@routes.patch(PULL, WRITE)
def update_pull(call):
    pull = _pull(call)
    if call.body.get("state") == "open":
        pull.reopen(call.user)
    if "base" in call.body:
        pull.retarget(call.body["base"], call.user)
    pull.edit(call.user, **call.given("title", "body"))
    if call.body.get("state") == "closed":
        pull.close(call.user)
    return pulls.full(pull)


@routes.get(PULL + "/commits", READ)
def list_commits(call):
    return call.page(_pull(call).commits[:250], lambda entry: commits.commit(call.repo, entry))


@routes.get(PULL + "/files", READ)
def list_files(call):
    pull = _pull(call)
    return call.page(
        pull.changes[:3000], lambda c: commits.file_change(call.repo, pull.head_sha, c)
    )


@routes.get(PULL + "/requested_reviewers", READ)
def list_reviewers(call):
    users = [accounts.user(call.github.user(login)) for login in _pull(call).reviewers]
    return {"users": users, "teams": []}


@routes.post(PULL + "/requested_reviewers", WRITE)
def request_reviewers(call):
    pull = _pull(call)
    users = [call.github.find_user(login) for login in call.body.get("reviewers", [])]
    if pull.user in users:
        raise Refused(422, "Review cannot be requested from pull request author.")
    if not all(user and call.repo.roles.get(user.login) for user in users):
        raise Refused(
            422,
            "Reviews may only be requested from collaborators. One or more of the users or teams"
            f" you specified is not a collaborator of the {call.repo.full_name} repository.",
        )
    is_app = call.token.app_slug is not None
    if (
        call.body.get("team_reviewers")
        and is_app
        and not call.token.may(call.repo, "members", "read")
    ):
        unseen = "Could not resolve to a node with the global id of 'T_kwDOAAAAAA'."
        raise Refused(422, "Validation Failed", [unseen])
    pull.request_review(*users, by=call.user)
    pull.team_reviewers = sorted({*pull.team_reviewers, *call.body.get("team_reviewers", [])})
    return created(pulls.listed(pull))


@routes.put(PULL + "/merge", "contents:write")
def merge_pull(call):
    pull, method = _pull(call), call.body.get("merge_method", "merge")
    if call.body.get("sha", pull.head_sha) != pull.head_sha:
        raise Refused(409, "Head branch was modified. Review and try the merge again.")
    if method not in call.repo.merge_methods:
        kind = "Merge commits" if method == "merge" else f"{method.title()} merges"
        raise Refused(405, f"{kind} are not allowed on this repository.")
    title, message = call.body.get("commit_title"), call.body.get("commit_message")
    sha = pull.merge(method, title=title, message=message, by=call.user)
    return {"sha": sha, "merged": True, "message": "Pull Request successfully merged"}


@routes.get(REPO + "/commits/{commit_sha}/pulls", READ)
def list_pulls_of_commit(call):
    """The pull request that landed it and, off the default branch, those that hold it."""
    repo, sha = call.repo, call.repo.existing_sha(call["commit_sha"])
    on_default = repo.git.is_ancestor(sha, repo.sha())

    def holds(pull):
        alive = pull.merged or pull.state == "open"
        return alive and not on_default and any(entry.sha == sha for entry in pull.commits)

    return call.page([p for p in repo.pulls if sha in p.landed or holds(p)], pulls.listed)
