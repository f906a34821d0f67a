"""git over HTTP: git's own server, behind GitHub's checks on who may read and push."""

import functools
import re
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from tests.standin import auth, pushes
from tests.standin.errors import Refused
from tests.standin.messages import Response, redirect
from tests.standin.world.git import Git

PATH = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)")
CHALLENGE = {"www-authenticate": 'Basic realm="GitHub"'}


def serve(github, request):
    name, endpoint = PATH.fullmatch(request.path).groups()
    pushing = "git-receive-pack" in (endpoint, request.query.get("service"))
    with github.lock:
        repo = github.find_repository(name)
        token = _admit(github, request, repo, pushing)
        if repo.full_name.lower() != name.lower() and endpoint == "info/refs":
            return redirect(f"{repo.clone_url}/info/refs?{urlencode(request.query)}", 301)
        if endpoint == "git-receive-pack":
            response = pushes.refuse(repo, token, request.content)
            response = response or _backend(repo, endpoint, request)
            repo.refs_moved(token.user)
            return response
    if pushing or request.headers.get("git-protocol") != "version=2":
        return _backend(repo, endpoint, request)
    return _upload(repo, endpoint, request)


def _upload(repo, endpoint, request):
    """As `_backend`, with one process for a fetch instead of four. Nearly every job fetches."""
    if endpoint == "info/refs":
        # In version 2 this lists git's capabilities and no refs.
        kind, body = "advertisement", _capabilities()
    elif b"command=ls-refs" in request.content:
        kind, body = "result", _list_refs(repo.git, request.content)
    else:
        kind, body = "result", _upload_pack(repo.git, stdin=request.content)
    return Response(200, body, {"content-type": f"application/x-git-upload-pack-{kind}"})


def _list_refs(git, question):
    """Most fetches find nothing new, so git is asked again only once a ref's file has changed."""
    before, (known_for, answer) = git.ref_files(), git.listings.get(question, (None, None))
    if known_for != before:
        answer = _upload_pack(git, stdin=question)
        if git.ref_files() == before:
            git.listings[question] = (before, answer)
    return answer


@functools.cache
def _capabilities():
    with tempfile.TemporaryDirectory() as folder:
        git = Git(Path(folder, "empty.git"))
        git.create(None)
        return b"001e# service=git-upload-pack\n0000" + _upload_pack(git, "--advertise-refs")


def _upload_pack(git, *options, stdin=b""):
    command = ("upload-pack", "--stateless-rpc", *options, ".")
    return git.call(*command, stdin=stdin, environment={"GIT_PROTOCOL": "version=2"}).stdout


def _admit(github, request, repo, pushing):
    try:
        token = auth.token_of(github, request)
    except Refused as refusal:
        if refusal.status == 401:
            raise Refused(401, "Invalid username or token.", headers=CHALLENGE) from None
        raise
    if token is None and (pushing or not auth.can_see(None, repo)):
        raise Refused(401, "Repository not found.", headers=CHALLENGE)
    if not auth.can_see(token, repo):
        raise Refused(404, "Repository not found.")
    if pushing and repo.archived:
        raise Refused(403, "This repository was archived so it is read-only.")
    if repo.private and not token.may(repo, "contents", "write" if pushing else "read"):
        raise Refused(403, "Write access to repository not granted.")
    if pushing and not token.may(repo, "contents", "write"):
        raise Refused(403, f"Permission to {repo.full_name}.git denied to {token.user.login}.")
    return token


def _backend(repo, endpoint, request):
    environment = {
        "GIT_PROJECT_ROOT": str(repo.git.path.parent),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        "PATH_INFO": f"/{repo.git.path.name}/{endpoint}",
        "REQUEST_METHOD": request.method,
        "QUERY_STRING": urlencode(request.query),
        "CONTENT_TYPE": request.headers.get("content-type", ""),
        "CONTENT_LENGTH": str(len(request.content)),
    }
    output = repo.git.call("http-backend", stdin=request.content, environment=environment).stdout
    head, _, body = output.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
    return Response(int(headers.pop("Status", "200")[:3]), body, headers)
