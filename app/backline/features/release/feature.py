"""What the release feature adds to the service."""

from backline.features.release import apply, commands, events, restore
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import FEATURE
from backline.features.release.unreleased import list_unreleased
from backline.service.feature import Feature
from backline.service.signals import (
    CandidatesDismissed,
    CiChanged,
    JobFailed,
    PullChanged,
    RegistryMoved,
)

RELEASE = Feature(
    FEATURE,
    jobs=(
        apply.advance,
        apply.sweep_releases,
        apply.checkboxes_edited,
        apply.report_failure,
        apply.offer,
        list_unreleased,
    ),
    reactions={
        "push": events.on_push,
        "commit_comment": events.on_commit_comment,
        "issue_comment": events.on_comment_edited,
    },
    listeners={
        CandidatesDismissed: events.on_candidates_dismissed,
        CiChanged: events.on_ci_changed,
        JobFailed: events.on_job_failed,
        PullChanged: events.on_pull_changed,
        RegistryMoved: events.on_registry_moved,
    },
    commands=(commands.RELEASE_COMMAND,),
    sweep=(apply.sweep_releases, list_unreleased),
    due=events.due,
    # Ticks are not resumed: the box may have been cleared since.
    resumed=(apply.advance, apply.offer),
    config=(ReleaseConfig,),
    status=commands.status,
    retry=commands.retry,
    restore=restore.restore,
)
