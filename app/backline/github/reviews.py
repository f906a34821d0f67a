"""Reviews of a pull request."""

from backline.github.client import Api
from backline.github.models import Account, Model


class Review(Model):
    user: Account | None = None
    state: str


def approvers(repository: Api, number: int) -> list[str]:
    """The people whose last verdict is an approval. A later comment does not withdraw one."""
    reviews = map(Review.model_validate, repository.pages(f"/pulls/{number}/reviews"))
    verdicts = {
        review.user.login: review.state
        for review in reviews
        if review.user and not review.user.is_bot and review.state not in ("COMMENTED", "PENDING")
    }
    return [login for login, state in verdicts.items() if state == "APPROVED"]
