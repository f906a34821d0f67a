from backline.bot.feature import Feature
from backline.bot.release import command, events, stalling, steps
from backline.bot.release.config import ReleaseConfig
from backline.bot.release.offers import offer
from backline.bot.release.records import FEATURE
from backline.bot.release.unreleased import list_unreleased
from backline.bot.signals import CiChanged, JobFailed, PullChanged, RegistryMoved

RELEASE = Feature(
    FEATURE,
    jobs=(steps.advance, steps.sweep_releases, steps.tick, stalling.tell, offer, list_unreleased),
    reactions={
        "push": events.on_push,
        "commit_comment": events.on_commit_comment,
        "issue_comment": events.on_comment_edited,
    },
    listeners={
        CiChanged: events.on_ci_changed,
        JobFailed: stalling.on_job_failed,
        PullChanged: events.on_pull_changed,
        RegistryMoved: events.on_registry_moved,
    },
    commands=(command.RELEASE_COMMAND,),
    sweep=(steps.sweep_releases, list_unreleased),
    due=steps.due,
    # Not a tick, which may have been taken back since.
    resumed=(steps.advance, offer),
    config=(ReleaseConfig,),
    status=command.status,
    retry=command.retry,
)
