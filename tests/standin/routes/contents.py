"""Git's data through the REST API: files, commits, tags and refs."""

import base64

from tests.standin.errors import Refused, found
from tests.standin.messages import Response
from tests.standin.payloads import commits
from tests.standin.pushes import Update, rule_rejection
from tests.standin.routing import REPO, Routes, created
from tests.standin.world.git import ZERO

routes = Routes()
READ, WRITE = "contents:read", "contents:write"
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


def _accepts(call, media):
    return f".{media}" in call.request.headers.get("accept", "")


@routes.get(REPO + "/contents/{path}", READ)
def get_file(call):
    repo, path, ref = call.repo, call["path"], call.query.get("ref", call.repo.default_branch)
    if not repo.sha(ref):
        raise Refused(404, f"No commit found for the ref {ref}")
    blob, content = found(repo.git.resolve(f"{ref}:{path}")), repo.git.read(ref, path)
    if content is None:
        call.github.violations.append(f"{call.request.path}: the stand-in lists no folders")
    if _accepts(call, "raw"):
        return Response(200, found(content), {"content-type": "application/vnd.github.raw"})
    too_large = len(found(content)) > 1024 * 1024
    links = {
        "self": f"{repo.api_url}/contents/{path}?ref={ref}",
        "git": f"{repo.api_url}/git/blobs/{blob}",
        "html": f"{repo.html_url}/blob/{ref}/{path}",
    }
    return {
        "type": "file",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": blob,
        "size": len(content),
        "encoding": "none" if too_large else "base64",
        "content": "" if too_large else base64.encodebytes(content).decode(),
        "url": links["self"],
        "git_url": links["git"],
        "html_url": links["html"],
        "download_url": f"{repo.html_url}/raw/{ref}/{path}",
        "_links": links,
    }


@routes.get(REPO + "/commits/{ref}", READ)
def get_commit(call):
    repo, sha = call.repo, call.repo.existing_sha(call["ref"])
    if _accepts(call, "sha"):
        return Response(200, sha.encode(), {"etag": f'"{sha}"'})
    entry = repo.git.commit(sha)
    changes = repo.git.changes(entry.parents[0] if entry.parents else EMPTY_TREE, sha)
    files = [commits.file_change(repo, sha, change) for change in changes[:300]]
    return commits.commit(repo, entry) | {"files": files}


@routes.get(REPO + "/tags", READ)
def list_tags(call):
    repo = call.repo

    def render(name):
        return {
            "name": name,
            "node_id": f"REF_{name}",
            "commit": commits.pointer(repo, repo.sha(repo.refs[f"refs/tags/{name}"])),
            **{f"{kind}_url": f"{repo.api_url}/{kind}/{name}" for kind in ("zipball", "tarball")},
        }

    return call.page(sorted(repo.tags, reverse=True), render)


def _ref(repo, ref):
    sha = found(repo.refs.get(ref))
    kind = repo.git.run("cat-file", "-t", sha)
    return {
        "ref": ref,
        "node_id": f"REF_{ref}",
        "url": f"{repo.api_url}/git/{ref}",
        "object": {"type": kind, "sha": sha, "url": f"{repo.api_url}/git/{kind}s/{sha}"},
    }


def _move(call, ref, sha):
    update = Update(call.repo.refs.get(ref, ZERO), sha or ZERO, ref)
    if rejection := rule_rejection(call.repo, update):
        raise Refused(422, rejection.explanation.removeprefix("error: "))
    call.repo.set_ref(ref, sha, call.user)


@routes.get(REPO + "/git/ref/{ref}", READ)
def get_ref(call):
    return _ref(call.repo, f"refs/{call['ref']}")


@routes.post(REPO + "/git/refs", WRITE)
def create_ref(call):
    repo, ref, sha = call.repo, call.body["ref"], call.body["sha"]
    well_formed = repo.git.call("check-ref-format", ref).returncode == 0
    if not (ref.startswith(("refs/heads/", "refs/tags/")) and well_formed):
        raise Refused(422, f"{ref} is not a valid ref name.")
    if ref in repo.refs:
        raise Refused(422, "Reference already exists")
    if repo.sha(sha) != sha:
        raise Refused(422, "Object does not exist")
    _move(call, ref, sha)
    return created(_ref(repo, ref))


@routes.delete(REPO + "/git/refs/{ref}", WRITE)
def delete_ref(call):
    ref = f"refs/{call['ref']}"
    if ref not in call.repo.refs:
        raise Refused(422, "Reference does not exist")
    if ref == f"refs/heads/{call.repo.default_branch}":
        raise Refused(422, "Cannot delete the default branch")
    _move(call, ref, None)
