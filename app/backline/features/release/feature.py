from backline.features.release import commands, events, failure_notice, steps
from backline.features.release.config import ReleaseConfig
from backline.features.release.offers import offer
from backline.features.release.records import FEATURE
from backline.features.release.unreleased import list_unreleased
from backline.service.feature import Feature
from backline.service.signals import CiChanged, JobFailed, PullChanged, RegistryMoved

RELEASE = Feature(
    FEATURE,
    jobs=(
        steps.advance,
        steps.sweep_releases,
        steps.tick,
        failure_notice.tell,
        offer,
        list_unreleased,
    ),
    reactions={
        "push": events.on_push,
        "commit_comment": events.on_commit_comment,
        "issue_comment": events.on_comment_edited,
    },
    listeners={
        CiChanged: events.on_ci_changed,
        JobFailed: failure_notice.on_job_failed,
        PullChanged: events.on_pull_changed,
        RegistryMoved: events.on_registry_moved,
    },
    commands=(commands.RELEASE_COMMAND,),
    sweep=(steps.sweep_releases, list_unreleased),
    due=steps.due,
    # Not a tick, which may have been taken back since.
    resumed=(steps.advance, offer),
    config=(ReleaseConfig,),
    status=commands.status,
    retry=commands.retry,
)
