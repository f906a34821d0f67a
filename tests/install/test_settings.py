import json
import threading

import pytest

from backline import credentials
from backline.errors import InputError
from backline.features.catalog import FEATURES
from backline.features.setup.manifest import Choices, checked, manifest
from backline.runtime import open_context
from backline.service.core.sweep import housekeeping
from backline.service.jobs.periodic import on_tick, running_schedules
from backline.service.jobs.worker import running_jobs
from backline.settings import GITHUB_COM, Settings
from tests.support.cli import backline

ENTERPRISE = "https://git.example.org"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKLINE_DATA_DIR", str(tmp_path))
    app = credentials.StoredApp(app_id=7, webhook_secret="hush", github_url=ENTERPRISE)
    credentials.store(tmp_path, app, "key")
    return tmp_path / credentials.APP_FILE


def test_the_stored_app_is_used_and_the_environment_wins(stored, monkeypatch):
    settings = Settings.load()
    assert (settings.app_id, settings.api_url) == (7, f"{ENTERPRISE}/api/v3")
    assert settings.private_key_file.read_text() == "key"
    monkeypatch.setenv("BACKLINE_WEBHOOK_SECRET", "rotated")
    assert Settings.load().webhook_secret.get_secret_value() == "rotated"
    monkeypatch.setenv("BACKLINE_APP_ID", "8")
    monkeypatch.setenv("BACKLINE_PRIVATE_KEY_FILE", "other.pem")
    assert (Settings.load().app_id, Settings.load().github_url) == (8, GITHUB_COM)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "restore it from a backup"),
        (json.dumps({"format": 2}), "from a newer Backline"),
        (json.dumps({"format": 1, "app_id": "hush"}), "app_id"),
    ],
)
def test_damaged_credentials_are_named_and_kept(stored, content, cause):
    stored.write_text(content)
    with pytest.raises(InputError, match=cause) as raised:
        Settings.load()
    assert raised.value.source == str(stored) and "hush" not in str(raised.value)
    assert stored.read_text() == content


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BACKLINE_ORGANISATIONS", "acme/Widget.jl"),
        ("BACKLINE_PUBLIC_URL", "backline.example.org"),
        ("BACKLINE_GITHUB_URL", "https://"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        Settings.load()


def test_what_people_paste_into_the_form_is_tidied():
    pasted = Choices(f" {GITHUB_COM}/JuliaGPU/", "", "https://bot.example.org/webhook/ ")
    tidy = Choices("JuliaGPU", "Backline JuliaGPU", "https://bot.example.org")
    assert checked(pasted, GITHUB_COM) == tidy


def test_the_browser_returns_to_where_it_is_and_github_calls_the_public_address():
    choices, origin = Choices("acme", "Bot", "https://bot.example.org"), "http://127.0.0.1:8000"
    made = manifest(choices, FEATURES, origin=origin, github_url=GITHUB_COM)
    assert made["hook_attributes"] == {"url": "https://bot.example.org/webhook", "active": True}
    assert made["callback_urls"] == ["https://bot.example.org/auth/callback"]
    assert made["redirect_url"] == f"{origin}/setup/created" and not made["public"]


def test_only_enterprise_server_can_reach_a_private_address():
    choices = Choices("acme", "Bot", "http://10.0.0.5:8000")
    assert checked(choices, ENTERPRISE) == choices
    with pytest.raises(InputError, match="cannot reach"):
        checked(choices, GITHUB_COM)


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n"])
def test_a_line_ending_is_no_part_of_a_value(monkeypatch, ending):
    given = {
        "webhook_secret": "hush ",
        "buildkite_token": "token",
        "database_url": "postgresql://db/backline",
        "public_url": "https://bot.example.org",
        "dry_run": "true",
        "log_level": "debug",
        "operator_token": "",
    }
    for name, value in given.items():
        monkeypatch.setenv(f"BACKLINE_{name.upper()}", value + ending)
    assert Settings.load() == Settings(**given | {"operator_token": None})
    assert Settings.load().webhook_secret.get_secret_value() == "hush "


def test_a_huge_time_means_never(tmp_path):
    times = [name for name in Settings.model_fields if name.endswith(("_seconds", "_days"))]
    settings = Settings(
        data_dir=tmp_path, registries=[str(tmp_path)], **dict.fromkeys(times, 10**15)
    )
    assert settings.heartbeat_seconds < threading.TIMEOUT_MAX
    with open_context(settings) as context, running_jobs(context):
        with running_schedules(context):
            on_tick(context, "sweep", context.clock())
        housekeeping.run(context, housekeeping())


def test_a_misspelt_setting_is_pointed_out(monkeypatch, tmp_path, caplog):
    # Kubernetes sets the last three for a Service of that name.
    for name in ("ORGANIZATIONS", "DRYRUN", "PORT", "SERVICE_HOST", "PORT_80_TCP"):
        monkeypatch.setenv(f"BACKLINE_{name}", "hush")
    monkeypatch.setenv("BACKLINE_REGISTRIES", str(tmp_path))
    with open_context(Settings(data_dir=tmp_path)):
        assert caplog.messages == [
            "BACKLINE_DRYRUN is no setting; did you mean BACKLINE_DRY_RUN?",
            "BACKLINE_ORGANIZATIONS is no setting; did you mean BACKLINE_ORGANISATIONS?",
        ]
    assert all(message in backline("doctor", "--json").stdout for message in caplog.messages)
