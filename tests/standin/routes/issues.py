"""Issues, and a pull request's side as one: labels, assignees, milestone, events."""

from tests.standin.errors import Refused, found, invalid
from tests.standin.payloads import issues
from tests.standin.routing import REPO, Routes, created
from tests.standin.world.base import seconds

routes = Routes()
ISSUE = REPO + "/issues/{issue_number}"
READ, WRITE = "issues:read|pull_requests:read", "issues:write|pull_requests:write"


def check_writable(call, issue):
    if call.request.method != "GET":
        call.require("pull_requests:write" if issue.is_pull else "issues:write")


def issue_of(call):
    issue = call.repo.issue(call["issue_number"])
    if issue.is_deleted:
        raise Refused(410, "This issue was deleted")
    check_writable(call, issue)
    return issue


def since(call, things):
    try:
        moment = seconds(call.query.get("since", 0))
    except ValueError:
        raise invalid("Issue", "The since parameter needs to be in ISO 8601 format") from None
    return [thing for thing in things if thing.updated_at >= moment]


@routes.get(REPO + "/issues", "issues:read")
def list_issues(call):
    query = call.query
    labels = {name.strip().lower() for name in query.get("labels", "").split(",") if name}
    listed = [
        issue
        for issue in since(call, call.repo.issues)
        if query.get("state", "open") in ("all", issue.state)
        and not issue.is_deleted
        and query.get("creator") in (None, issue.author)
        and labels <= {name.lower() for name in issue.labels}
    ]
    sort = query.get("sort")
    listed.sort(key=lambda i: {"updated": i.updated_at, "comments": len(i.comments)}.get(sort, 0))
    return call.page(listed if query.get("direction") == "asc" else listed[::-1], issues.issue)


@routes.post(REPO + "/issues", "issues:write")
def create_issue(call):
    if not call.repo.has_issues:
        raise Refused(410, "Issues has been disabled in this repository.")
    issue = call.repo.open_issue(call.body["title"], call.body.get("body"), call.user)
    _update_triage(call, issue)
    return created(issues.issue(issue))


@routes.get(ISSUE, READ)
def get_issue(call):
    return issues.issue(issue_of(call))


@routes.patch(ISSUE, WRITE)
def update_issue(call):
    issue = issue_of(call)
    _update_triage(call, issue)
    issue.edit(call.user, **call.given("title", "body"))
    if state := call.body.get("state"):
        (issue.close if state == "closed" else issue.reopen)(call.user)
    return issues.issue(issue)


def _update_triage(call, issue):
    body = call.body
    if not all(_assignable(call, issue, login) for login in body.get("assignees", [])):
        raise invalid("Issue", field="assignees")
    if "milestone" in body:
        milestones = {str(entry.number): entry for entry in call.repo.milestones} | {"None": None}
        if str(body["milestone"]) not in milestones:
            raise invalid("Issue", field="milestone")
        issue.set_milestone(milestones[str(body["milestone"])], call.user)
    if "assignees" in body:
        issue.unassign(*sorted(set(issue.assignees) - set(body["assignees"])), by=call.user)
        issue.assign(*body["assignees"], by=call.user)
    if "labels" in body:
        _replace_labels(call, issue)


def _label_names(call):
    given = call.body.get("labels", []) if isinstance(call.body, dict) else call.body
    return [label if isinstance(label, str) else label["name"] for label in given]


def _replace_labels(call, issue):
    names = _label_names(call)
    for name in [name for name in issue.labels if name.lower() not in map(str.lower, names)]:
        issue.unlabel(name, call.user)
    issue.label(*names, by=call.user)


@routes.get(ISSUE + "/labels", READ)
def list_labels(call):
    return call.page(issues.labels(issue_of(call)), dict)


@routes.post(ISSUE + "/labels", WRITE)
def add_labels(call):
    issue_of(call).label(*_label_names(call), by=call.user)
    return issues.labels(issue_of(call))


@routes.put(ISSUE + "/labels", WRITE)
def set_labels(call):
    _replace_labels(call, issue_of(call))
    return issues.labels(issue_of(call))


@routes.delete(ISSUE + "/labels/{name}", WRITE)
def remove_label(call):
    issue_of(call).unlabel(call["name"], call.user)
    return issues.labels(issue_of(call))


@routes.get(REPO + "/labels", READ)
def list_repository_labels(call):
    return call.page(list(call.repo.labels.values()), lambda entry: issues.label(call.repo, entry))


@routes.get(REPO + "/labels/{name}", READ)
def get_label(call):
    return issues.label(call.repo, found(call.repo.labels.get(call["name"].lower())))


@routes.post(REPO + "/labels", WRITE)
def create_label(call):
    if call.body["name"].lower() in call.repo.labels:
        raise invalid("Label", field="name", code="already_exists")
    label = call.repo.create_label(**call.given("name", "color", "description"))
    return created(issues.label(call.repo, label))


def _assignable(call, issue, login):
    user = call.github.find_user(login)
    took_part = user in [entry.user for entry in (issue, *issue.comments)]
    return bool(user) and user.type == "User" and (took_part or call.repo.roles.get(user.login))


@routes.post(ISSUE + "/assignees", WRITE)
def add_assignees(call):
    """People who cannot be assigned are left out without a word."""
    issue = issue_of(call)
    logins = [login for login in call.body.get("assignees", []) if _assignable(call, issue, login)]
    issue.assign(*logins, by=call.user)
    return created(issues.issue(issue))


@routes.delete(ISSUE + "/assignees", WRITE)
def remove_assignees(call):
    issue_of(call).unassign(*call.body.get("assignees", []), by=call.user)
    return issues.issue(issue_of(call))


@routes.get(REPO + "/milestones", READ)
def list_milestones(call):
    listed = [] if call.query.get("state") == "closed" else call.repo.milestones
    return call.page(listed, lambda entry: issues.milestone(call.repo, entry))


@routes.get(ISSUE + "/events", READ)
def list_events(call):
    return call.page(issue_of(call).events, issues.event)


@routes.get(REPO + "/issues/events", READ)
def list_repository_events(call):
    events = sorted((e for issue in call.repo.issues for e in issue.events), key=lambda e: -e.id)
    return call.page(events, lambda e: issues.event(e) | {"issue": issues.issue(e.issue)})
