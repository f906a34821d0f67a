"""Pushes that GitHub refuses, reported to git in GitHub's words.

A hook could refuse them too, but git would then give the hook's name as the reason.
"""

from dataclasses import dataclass

from tests.standin.messages import Response
from tests.standin.world.git import ZERO
from tests.standin.world.signatures import all_verified


@dataclass(frozen=True)
class Update:
    old: str
    new: str
    ref: str


@dataclass(frozen=True)
class Rejection:
    reason: str
    explanation: str = ""


def refuse(repo, token, content):
    """None if git may take the whole push. Otherwise applies what is allowed, and reports."""
    updates, capabilities, pack = _parse(content)
    if not repo.protections and token.may(repo, "workflows", "write"):
        return None
    if pack:
        repo.git.run("unpack-objects", "-q", stdin=pack)
    verdicts = {update: _judge(repo, token, update) for update in updates}
    if not any(verdicts.values()):
        return None
    for update in [update for update, verdict in verdicts.items() if verdict is None]:
        if "atomic" in capabilities:
            verdicts[update] = Rejection("atomic transaction failed")
        elif repo.git.call("update-ref", update.ref, update.new, update.old).returncode:
            verdicts[update] = Rejection("failed to update ref")
    headers = {"content-type": "application/x-git-receive-pack-result"}
    return Response(200, _report(verdicts, "side-band-64k" in capabilities), headers)


def _parse(content):
    updates, capabilities, position = [], [], 0
    while length := int(content[position : position + 4], 16):
        line, _, offered = content[position + 4 : position + length].decode().partition("\0")
        capabilities += offered.split()
        if not line.startswith("shallow "):
            updates.append(Update(*line.split()))
        position += length
    return updates, capabilities, content[position + 4 :]


def _report(verdicts, side_band):
    lines = [f"ng {u.ref} {v.reason}\n" if v else f"ok {u.ref}\n" for u, v in verdicts.items()]
    report = b"".join(_packet(line.encode()) for line in ["unpack ok\n", *lines]) + b"0000"
    if not side_band:
        return report
    notes = [
        _packet(b"\2" + v.explanation.encode()) for v in verdicts.values() if v and v.explanation
    ]
    return b"".join([*notes, _packet(b"\1" + report), b"0000"])


def _packet(data):
    return b"%04x%s" % (len(data) + 4, data)


def _judge(repo, token, update):
    if update.ref.startswith("refs/pull/"):
        return Rejection("deny updating a hidden ref")
    return rule_rejection(repo, update) or _workflow_rejection(repo, token, update)


def _new_commits(repo, update, *options):
    known = ("--not", "--branches", "--tags")
    return [] if update.new == ZERO else repo.git.log(update.new, *known, *options)


def _workflow_rejection(repo, token, update):
    if token.may(repo, "workflows", "write"):
        return None
    for commit in _new_commits(repo, update, "--name-status", "--", ".github/workflows"):
        for path in commit.changes:
            return Rejection(
                f"refusing to allow a GitHub App to create or update workflow `{path}`"
                " without `workflows` permission"
            )
    return None


def rule_rejection(repo, update):
    if not update.ref.startswith("refs/heads/"):
        return None
    for rule in repo.protections_of(update.ref.removeprefix("refs/heads/")):
        if listed := "".join(f"- {text}\n" for text in _violations(repo, rule, update)):
            if rule.ruleset:
                heading = f"error: GH013: Repository rule violations found for {update.ref}."
                reason = "push declined due to repository rule violations"
            else:
                heading = f"error: GH006: Protected branch update failed for {update.ref}."
                reason = "protected branch hook declined"
            return Rejection(reason, f"{heading}\n\n{listed}")
    return None


def _violations(repo, rule, update):
    if update.new == ZERO:
        return [] if rule.allow_deletion else ["Cannot delete this branch"]
    moves = update.old != ZERO
    forced = moves and not repo.git.is_ancestor(update.old, update.new)
    commits = _new_commits(repo, update) if rule.signed or rule.linear else []
    outcomes = repo.outcomes(update.new)
    broken = {
        "Cannot create ref due to creations being restricted.": rule.restrict_creation
        and not moves,
        "Cannot update this protected ref.": rule.restrict_updates and moves,
        "Cannot force-push to this branch": forced and not rule.allow_force_push,
        "Changes must be made through a pull request.": moves
        and (rule.pull_request or rule.approvals),
        "Commits must have verified signatures.": rule.signed and not all_verified(repo, commits),
        "This branch must not contain merge commits.": rule.linear
        and any(len(commit.parents) > 1 for commit in commits),
        **{
            f'Required status check "{name}" is expected.': moves and not outcomes.get(name)
            for name in rule.required_checks
        },
    }
    return [text for text, applies in broken.items() if applies]
