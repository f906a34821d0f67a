"""Four mutations, and an issue's edit history. A failure is a 200 that holds `errors`."""

import json
import re

from tests.standin import auth
from tests.standin.errors import Refused
from tests.standin.payloads.accounts import stamp
from tests.standin.routing import Routes
from tests.standin.world.pulls import AutoMerge

routes = Routes()
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\$?\w+|[{}():]')
EDIT_HISTORY = re.compile(
    r"query \( .*? \) \{ node \( id : \$id \) \{ on Issue \{ userContentEdits"
    r" \( first : (?P<first>\d+) after : \$after \) \{ (?P<selection>.* \}) \} \} \}"
)
VIEWER = TOKEN.findall("query { viewer { login } }")
COMMON_INPUT = frozenset({"pullRequestId", "clientMutationId"})
AUTO_MERGE_INPUT = frozenset({"mergeMethod", "expectedHeadOid", "commitHeadline", "commitBody"})


class Malformed(Exception):
    """GitHub would reject the document, or it asks for more than the stand-in knows."""


def _mark_ready(call, pull, given):
    pull.set_draft(False, call.user)


def _convert_to_draft(call, pull, given):
    pull.set_draft(True, call.user)


def _enable_auto_merge(call, pull, given):
    call.require("contents:write")
    method = given.get("mergeMethod", "MERGE")
    if method not in ("MERGE", "SQUASH", "REBASE"):
        raise Malformed(f"{method} is not a PullRequestMergeMethod")
    state, moved = (
        pull.mergeable_state,
        given.get("expectedHeadOid", pull.head_sha) != pull.head_sha,
    )
    obstacles = {
        "Auto merge is not allowed for this repository": not pull.repo.allow_auto_merge,
        f"Merge method {method.lower()} is not allowed": method.lower()
        not in pull.repo.merge_methods,
        "Pull request is closed": pull.state != "open",
        "Pull request is a draft": pull.draft,
        "Head branch was modified. Review and try the merge again.": moved,
        f"Pull request is in {state} status": state in ("clean", "unstable"),
    }
    for message, applies in obstacles.items():
        if applies:
            raise Refused(422, f"Pull request {message}")
    texts = given.get("commitHeadline"), given.get("commitBody")
    pull.auto_merge = AutoMerge(call.user, method.lower(), *texts)
    pull.announce("auto_merge_enabled", call.user)


def _disable_auto_merge(call, pull, given):
    if pull.auto_merge:
        pull.auto_merge = None
        pull.announce("auto_merge_disabled", call.user, reason="Manually disabled by user")


MUTATIONS = {
    "markPullRequestReadyForReview": (_mark_ready, COMMON_INPUT),
    "convertPullRequestToDraft": (_convert_to_draft, COMMON_INPUT),
    "enablePullRequestAutoMerge": (_enable_auto_merge, COMMON_INPUT | AUTO_MERGE_INPUT),
    "disablePullRequestAutoMerge": (_disable_auto_merge, COMMON_INPUT),
}


@routes.post("/graphql", "token")
def graphql(call):
    if TOKEN.findall(call.body.get("query", "")) == VIEWER:
        return {"data": {"viewer": {"login": call.user.login}}}
    try:
        document, variables = call.body.get("query", ""), call.body.get("variables") or {}
        try:
            if document.lstrip().startswith("query"):
                name = "node"
                return {"data": {name: _edit_history(call, document, variables)}}
            name, given, selection = _parse(document, variables)
            return {"data": {name: _select(_mutate(call, name, given), selection)}}
        except Refused as refusal:
            kind = {403: "FORBIDDEN", 404: "NOT_FOUND"}.get(refusal.status, "UNPROCESSABLE")
            error = {"type": kind, "path": [name], "message": refusal.message}
            return {"data": {name: None}, "errors": [error]}
    except Malformed as error:
        call.github.violations.append(f"GraphQL: {error}")
        return {"errors": [{"message": str(error)}]}


def _mutate(call, name, given):
    if name not in MUTATIONS:
        raise Malformed(f"the stand-in has no mutation {name}")
    mutate, known = MUTATIONS[name]
    if given.keys() - known or "pullRequestId" not in given:
        raise Malformed(f"{name} does not take the input {sorted(given)}")
    visible = [repo for repo in call.github.repositories if auth.can_see(call.token, repo)]
    pull = {f"PR_{p.id}": p for repo in visible for p in repo.pulls}.get(given["pullRequestId"])
    if pull is None:
        message = f"Could not resolve to a node with the global id of '{given['pullRequestId']}'"
        raise Refused(404, message)
    call.repo = pull.repo
    call.require("pull_requests:write")
    mutate(call, pull, given)
    wish = pull.auto_merge
    request = wish and {"mergeMethod": wish.method.upper(), "enabledAt": stamp(pull.updated_at)}
    return {
        "clientMutationId": given.get("clientMutationId"),
        "pullRequest": {
            "id": given["pullRequestId"],
            "number": pull.number,
            "url": pull.html_url,
            "isDraft": pull.draft,
            "headRefOid": pull.head_sha,
            "autoMergeRequest": request,
        },
    }


def _edit_history(call, document, variables):
    """Newest first, unlike GitHub's other connections. `diff` is the whole text."""
    asked = EDIT_HISTORY.fullmatch(" ".join(TOKEN.findall(document)))
    if not asked or not 0 < int(asked["first"]) <= 100:
        raise Malformed(f"the stand-in cannot read {document!r}")
    visible = [repo for repo in call.github.repositories if auth.can_see(call.token, repo)]
    issue = {f"I_{i.id}": i for repo in visible for i in repo.issues}.get(variables["id"])
    if issue is None or issue.is_deleted:
        raise Refused(404, f"Could not resolve to a node with the global id of '{variables['id']}'")
    call.repo = issue.repo
    call.require("issues:read")
    if not issue.repo.shows_edit_history:
        raise Refused(403, "Resource not accessible by integration")
    start = int(variables.get("after") or 0)
    end = start + int(asked["first"])
    page = {
        "totalCount": len(issue.revisions),
        "pageInfo": {"hasNextPage": end < len(issue.revisions), "endCursor": str(end)},
        "nodes": list(map(_revision, issue.revisions[::-1][start:end])),
    }
    return {"userContentEdits": _select(page, _selection(asked["selection"].split()))}


def _revision(revision):
    user = revision.editor
    return {
        "id": f"UCE_{revision.id}",
        "editedAt": stamp(revision.at),
        "deletedAt": stamp(revision.at) if revision.body is None else None,
        "diff": revision.body,
        "editor": user and {"__typename": user.type, "login": user.login.removesuffix("[bot]")},
    }


def _select(value, selection):
    if value is None or selection is None:
        return value
    if isinstance(value, list):
        return [_select(item, selection) for item in value]
    if unknown := selection.keys() - value.keys():
        raise Malformed(f"the stand-in has no field {sorted(unknown)}")
    return {name: _select(value[name], inner) for name, inner in selection.items()}


def _parse(document, variables):
    """One `mutation { name(input: ...) { ... } }`, as its name, input and selection."""
    tokens = TOKEN.findall(document)
    try:
        start = tokens.index("{")
        name, *opening = tokens[start + 1 : start + 5]
        if tokens[0] != "mutation" or opening != ["(", "input", ":"]:
            raise ValueError
        declared = {t: variables.get(t[1:]) for t in tokens[:start] if t.startswith("$")}
        rest = tokens[start + 5 :]
        given = _value(rest, declared)
        if (rest.pop(0), rest.pop(0)) != (")", "{"):
            raise ValueError
        selection = _selection(rest)
        if rest != ["}"]:
            raise ValueError
        return name, {key: value for key, value in given.items() if value is not None}, selection
    except (ValueError, IndexError, KeyError, AttributeError):
        raise Malformed(f"the stand-in cannot read {document!r}") from None


def _value(tokens, variables):
    token = tokens.pop(0)
    if token.startswith("$"):
        return variables[token]
    if token != "{":
        return json.loads(token) if token.startswith('"') else token
    fields = {}
    while (name := tokens.pop(0)) != "}":
        if tokens.pop(0) != ":":
            raise ValueError
        fields[name] = _value(tokens, variables)
    return fields


def _selection(tokens):
    fields = {}
    while (name := tokens.pop(0)) != "}":
        fields[name] = None
        if tokens[0] == "{":
            tokens.pop(0)
            fields[name] = _selection(tokens)
    return fields
