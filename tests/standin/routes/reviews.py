"""Reviews of a pull request."""

from tests.standin.payloads import accounts
from tests.standin.routing import REPO, Routes

routes = Routes()


@routes.get(REPO + "/pulls/{pull_number}/reviews", "pull_requests:read")
def list_reviews(call):
    pull = call.repo.pull(call["pull_number"])
    page = f"{call.repo.html_url}/pull/{pull.number}"
    address = f"{call.repo.api_url}/pulls/{pull.number}"

    def render(review):
        return {
            "id": review.id,
            "node_id": f"PRR_{review.id}",
            "user": accounts.user(review.user),
            "body": "",
            "state": review.state,
            "commit_id": review.commit,
            "html_url": page,
            "pull_request_url": address,
            "author_association": "NONE",
            "_links": {"html": {"href": page}, "pull_request": {"href": address}},
        }

    return call.page(pull.reviews, render)
