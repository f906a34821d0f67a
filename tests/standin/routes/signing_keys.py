"""An account's SSH signing keys, which anyone may read."""

from tests.standin.errors import found
from tests.standin.payloads.accounts import stamp
from tests.standin.routing import Routes

routes = Routes()


@routes.get("/users/{username}/ssh_signing_keys")
def list_signing_keys(call):
    user, made = found(call.github.find_user(call["username"])), stamp(call.github.started_at)
    keys = enumerate(user.signing_keys, 1)
    return call.page(
        [{"id": n, "key": key, "title": "", "created_at": made} for n, key in keys], dict
    )
