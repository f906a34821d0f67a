import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from githubkit.webhooks import verify

from tests.standin_tests.support import heard, payloads


def bodies(github):
    return [payload["comment"]["body"] for payload in payloads(github, "issue_comment")]


def test_a_delivery_is_signed_and_its_receiver_may_call_back(github, repo, api):
    received = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            signed = verify(github.app.webhook_secret, body, self.headers["X-Hub-Signature-256"])
            comment = api.get(json.loads(body)["comment"]["url"]).json()
            received.append((self.path, self.headers["X-GitHub-Event"], signed, comment["body"]))
            self.send_response(202)
            self.end_headers()

    pull = repo.propose("Fix", {"b": ""})
    heard(github)
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        github.webhooks.send_to(f"http://127.0.0.1:{server.server_port}/webhook")
        api.post("/issues/1/comments", json={"body": "héllo"})
        github.webhooks.wait()
    assert received == [("/webhook", "issue_comment", True, "héllo")]
    pull.comment("Nobody is listening")
    github.webhooks.wait()
    assert [d.status for d in github.webhooks.deliveries] == ["OK", "failed to connect to host"]


def test_events_need_a_subscription_and_a_permission(github, repo):
    github.app.events.remove("create")
    repo.installation.set_permissions(issues=None)
    repo.propose("Fix", {"b": ""}).comment("Unheard")
    assert heard(github) == ["installation.new_permissions_accepted", "push", "pull_request.opened"]


def test_holding_reordering_and_repeating(github, repo):
    github.app.events.remove("issues")
    issue = repo.open_issue("Talk")
    with github.webhooks.held(reverse=True):
        issue.comment("1")
        issue.comment("2")
        assert (bodies(github), len(github.webhooks.pending)) == ([], 2)
    assert bodies(github) == ["2", "1"]
    first = github.webhooks.deliveries[0]
    github.webhooks.repeat(first)
    github.webhooks.repeat(first, new_id=True)
    assert bodies(github) == ["2", "1", "2", "2"]
    assert [d.guid == first.guid for d in github.webhooks.deliveries] == [True, False, True, False]


def test_a_dropped_delivery_can_be_recovered_for_three_days(github, repo, app):
    issue, received = repo.open_issue("Talk"), []
    # A dropped delivery is logged at once, so it would overtake one that is still on its way.
    github.webhooks.wait()
    github.webhooks.send_to(lambda _, headers: received.append(headers["X-GitHub-Delivery"]) or 200)
    github.webhooks.drop("issue_comment.created")
    issue.comment("Lost")
    issue.comment("Kept")
    github.webhooks.wait()
    newest = app.get("/app/hook/deliveries?per_page=1")
    [lost] = app.get(newest.links["next"]["url"]).json()
    assert lost["status"] != "OK" and lost["guid"] not in received
    assert app.get("/app/hook/deliveries?status=failure").json() == []
    path = f"/app/hook/deliveries/{lost['id']}"
    assert app.get(path).json()["request"]["payload"]["comment"]["body"] == "Lost"
    assert app.post(f"{path}/attempts").status_code == 202
    github.webhooks.wait()
    assert received[-1] == lost["guid"]
    github.advance(4 * 24 * 3600)
    assert app.post(f"{path}/attempts").status_code == 404
