from backline.features.commit_rules import notices
from backline.service.commits_config import CommitsConfig
from backline.service.feature import Feature
from backline.service.signals import CiChanged, PullChanged

COMMIT_RULES = Feature(
    "commit_rules",
    jobs=(notices.check_signatures, notices.check_sign_off),
    listeners={PullChanged: notices.on_pull_changed, CiChanged: notices.on_ci_changed},
    resumed=(notices.check_signatures, notices.check_sign_off),
    config=(CommitsConfig,),
    retry=notices.retry,
)
