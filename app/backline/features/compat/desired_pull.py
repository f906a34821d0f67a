"""What a line's compat pull request should hold now, and if nothing, why not."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from backline.errors import InputError
from backline.features.compat.config import CompatConfig
from backline.features.compat.forecast import Answer, Outlook
from backline.features.compat.planning import Planning
from backline.features.compat.policy import Subject
from backline.features.compat.requests import Ask
from backline.julia.target import Target
from backline.julia.version import parse_version
from backline.phrases import listed
from backline.planning.compat.bump import Bump, commit_bump, plan_bump
from backline.planning.compat.confirmation import confirmed
from backline.planning.compat.findings import Finding, LinePlan, Want
from backline.planning.compat.planner import Planner, Query
from backline.service import markdown
from backline.service.digests import digest
from backline.service.repo import Repo
from backline.service.templates import render

MAX_GATES = 20
MAX_WAITING = 30
DRAFT = "draft"


@dataclass(frozen=True)
class Wish:
    subjects: list[Subject]
    wants: list[Want]
    bump: Bump
    commit: str
    title: str
    body: str

    @property
    def advice(self) -> str:
        """The part of the body that asks a person to finish or check the port."""
        return render("compat/port_advice.md", bump=self.bump)

    @property
    def is_draft(self) -> bool:
        return self.bump.lacks_port

    @property
    def wording(self) -> str:
        return " ".join([digest(self.title), digest(self.body), *[DRAFT] * self.is_draft])


def gather(
    outlook: Outlook, plan: LinePlan, unasked: Sequence[Finding], asks: Sequence[Ask]
) -> list[Answer]:
    answers = [Answer(finding) for finding in unasked]
    for ask in asks:
        # It was sound when it was given, so its target has since been yanked or withdrawn.
        with suppress(InputError):
            answers += ask.answers(outlook, plan)
    return list({answer.finding.key: answer for answer in reversed(answers)}.values())[::-1]


def make_wish(
    repo: Repo, planning: Planning, branch: str, answers: Sequence[Answer], asks: Sequence[Ask]
) -> Wish:
    findings = [answer.finding for answer in answers]
    pending = list({each.url: each for answer in answers for each in answer.pending}.values())
    planner = planning.outlook.planner_with(pending)
    move = repo.config(CompatConfig).move or any(ask.move for ask in asks)
    bump = plan_bump(planner, branch, findings, move=move, port_as=repo.identity)
    commit = commit_bump(repo.git, bump, repo.identity)
    committed = planner.survey.reader.at(commit)
    follow_ups = (each for f in findings for each in planning.follow_ups.of(planner, branch, f))
    body = render(
        "compat/pull_request.md",
        bump=bump,
        findings=findings,
        proofs=[confirmed(planner.resolver, committed, f) for f in findings if committed],
        pending=pending,
        caveats=planning.plan_of(branch).notes,
        follow_ups=list({each["upstream"]: each for each in follow_ups}.values()),
        askers=sorted({ask.by for ask in asks}),
        max_gates=MAX_GATES,
        max_waiting=MAX_WAITING,
    )
    return Wish(
        [Subject.of(finding) for finding in findings],
        [want for finding in findings for want in finding.wants],
        bump,
        commit,
        markdown.title(f"[{bump.branch}] {bump.title}"),
        markdown.body(body),
    )


def why_unwanted(
    outlook: Outlook, branch: str, plan: LinePlan | None, subjects: Sequence[Subject]
) -> str:
    """Plain sentences on why nothing is left of what a pull request covered."""
    if plan is None:
        return f"The branch {branch} is gone, or has become the default branch."
    reasons = [_why(outlook.foreseeing(plan), plan, subject) for subject in subjects]
    return " ".join(dict.fromkeys(reasons)) or f"{branch} no longer needs it."


def _why(planner: Planner, plan: LinePlan, subject: Subject) -> str:
    workspace = planner.survey.line(plan.branch).workspace
    projects = {project.file: project for project in workspace.projects} if workspace else {}
    name = f"{subject.upstream} {subject.version}" if subject.upstream else "The repair"
    package = None
    if subject.upstream:
        with suppress(InputError):
            uuid = Target(subject.upstream).uuid(planner.catalog, projects.values())
            package = planner.catalog.package(uuid)
    release = package.releases.get(parse_version(subject.version or "0")) if package else None
    if release and release.yanked:
        return f"{name} was yanked."
    if package and subject.version and release is None:
        return f"{name} is not registered, and no registry pull request for it is open."
    if blockers := _blockers(planner, plan, subject):
        return f"{name} is now blocked by {listed(blockers)}."
    if all(
        file in projects and projects[file].compat.get(entry) != old
        for file, entry, old, _ in subject.edits
    ):
        return f"Someone has already changed these bounds on {plan.branch}."
    return f"{name} no longer calls for this change on {plan.branch}."


def _blockers(planner: Planner, plan: LinePlan, subject: Subject) -> Sequence[str]:
    """Asked anew, since the line's own plan lacks what was pending or only asked for."""
    if subject.upstream:
        query = Query(Target(subject.upstream, subject.version))
        with suppress(InputError):
            plan = planner.plan_line(plan.branch, query, in_depth=False)
    return next((each.blockers for each in plan.findings if each.key == subject.key), ())
