"""The operator's settings, each read from an environment variable `BACKLINE_<NAME>`."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from backline import credentials, paths
from backline.errors import InputError
from backline.git.signing import SigningKey, read_signing_key
from backline.julia.registry.locations import GENERAL_URL

PREFIX = "BACKLINE_"
GITHUB_COM = "https://github.com"
# People write a huge number for "never", and no date or timer could hold it.
_LONGEST = {"seconds": 3_000_000_000, "days": 100_000}

Locations = Annotated[tuple[str, ...], NoDecode]


def web_address(url: str) -> str:
    """Without a final slash. Raises `ValueError` with the cause."""
    if not url.startswith(("https://", "http://")):
        raise ValueError("must start with https:// or http://")
    try:
        parts = urlsplit(url)
        is_sound = bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        is_sound = False
    if not is_sound or any(sign in url for sign in "@?#;, \\\"'<>"):
        raise ValueError("must be a plain web address, such as https://example.org")
    return url.rstrip("/")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    data_dir: Path = Field(default_factory=paths.data_dir)
    database_url: SecretStr | None = None

    app_id: int | None = None
    private_key_file: Path | None = None
    webhook_secret: SecretStr | None = None
    github_url: str = GITHUB_COM
    github_api_url: str | None = None
    organisations: Annotated[tuple[str, ...], NoDecode] = ()
    dry_run: bool = False

    signing_key_file: Path | None = None
    committer_email: str | None = None

    # A location may hold a password.
    registries: Locations = Field(default=(GENERAL_URL,), min_length=1, repr=False)
    watch: Locations = Field(default=(), repr=False)

    buildkite_token: SecretStr | None = None
    buildkite_url: str = "https://buildkite.com"
    buildkite_api_url: str = "https://api.buildkite.com"
    release_token: SecretStr | None = None
    allow_private_upstreams: bool = False

    public_url: str | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None

    show_private: bool = False
    operator_token: SecretStr | None = Field(default=None, min_length=16)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"

    poll_seconds: float = Field(default=60, gt=0)
    sweep_seconds: float = Field(default=900, gt=0)
    ci_delay_seconds: float = Field(default=5, ge=0)
    write_interval_seconds: float = Field(default=1, ge=0)
    git_timeout_seconds: float = Field(default=600, gt=0)
    job_concurrency: int = Field(default=4, ge=1, le=64)
    job_poll_seconds: float = Field(default=0.25, gt=0)
    job_attempts: int = Field(default=5, ge=1, le=20)
    retry_seconds: float = Field(default=15, ge=0)
    shutdown_seconds: int = Field(default=20, ge=0)
    pending_seconds: float = Field(default=120, gt=0)
    release_poll_seconds: float = Field(default=60, gt=0)
    heartbeat_seconds: float = Field(default=10, gt=0)
    commands_per_minute: int = Field(default=30, ge=1)
    mirror_cache_megabytes: int = Field(default=20_000, ge=1)
    keep_days: int = Field(default=30, ge=1)

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the environment, and unless it names an App, the one that setup stored."""
        settings = cls.from_environment(**overrides)
        if settings.app_id is None and (stored := credentials.load(settings.data_dir)):
            unset = stored.model_dump(exclude=settings.model_fields_set, exclude_none=True)
            unset["private_key_file"] = settings.data_dir / credentials.KEY_FILE
            return cls.from_environment(**unset | overrides)
        return settings

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """A bad value is named but never echoed: it may be a secret."""
        try:
            return cls(**overrides)
        except ValidationError as error:
            first = error.errors()[0]
            source = PREFIX + str(first["loc"][0]).upper() if first["loc"] else "settings"
            raise InputError(source, first["msg"].removeprefix("Value error, ")) from None

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.data_dir / 'backline.db'}"

    @property
    def api_url(self) -> str:
        if self.github_api_url:
            return self.github_api_url
        is_enterprise = self.github_url != GITHUB_COM
        return f"{self.github_url}/api/v3" if is_enterprise else "https://api.github.com"

    @cached_property
    def signing_key(self) -> SigningKey | None:
        return read_signing_key(self.signing_key_file) if self.signing_key_file else None

    def serves(self, name: str) -> bool:
        """Whether the allow-list admits this account, or this `owner/repository`."""
        owner = name.partition("/")[0].lower()
        return not self.organisations or owner in map(str.lower, self.organisations)

    @model_validator(mode="before")
    @classmethod
    def _without_line_endings(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A secret made with `echo` ends in one, as does each value from a file with CRLF."""
        values = dict(given)
        for name, value in given.items():
            # Every command finds the data folder by the variable as it stands.
            if isinstance(value, str) and value.endswith(("\r", "\n")) and name != "data_dir":
                values[name] = value.rstrip("\r\n")
                if not values[name]:
                    del values[name]
        return values

    @field_validator("*")
    @classmethod
    def _within_the_calendar(cls, value: Any, info: ValidationInfo) -> Any:
        longest = _LONGEST.get(str(info.field_name).rpartition("_")[2])
        return min(value, longest) if longest else value

    @field_validator("registries", "watch", "organisations", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return tuple(filter(None, map(str.strip, value.split(","))))
        return value

    @field_validator("organisations")
    @classmethod
    def _account_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"[\w-]+", name, re.ASCII) for name in names):
            raise ValueError("must be names on GitHub, separated by commas")
        return names

    @field_validator("committer_email")
    @classmethod
    def _email_address(cls, address: str | None) -> str | None:
        if address and not (
            re.fullmatch(r"[^@\s<>]+@[^@\s<>]+", address) and address.isprintable()
        ):
            raise ValueError("must be a plain address, such as backline@example.org")
        return address

    @field_validator("data_dir", "private_key_file", "signing_key_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and paths.user_path(path).absolute()

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, level: object) -> str:
        return str(level).lower()

    @field_validator(
        "github_url", "github_api_url", "public_url", "buildkite_url", "buildkite_api_url"
    )
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        return url and web_address(url)

    @model_validator(mode="after")
    def _whole_app(self) -> Self:
        missing = [
            name for name in ("private_key_file", "webhook_secret") if not getattr(self, name)
        ]
        if self.app_id is None and self.private_key_file:
            raise ValueError(f"{PREFIX}PRIVATE_KEY_FILE is set, so {PREFIX}APP_ID must be too")
        if self.app_id is not None and missing:
            raise ValueError(f"{PREFIX}APP_ID is set, so {PREFIX}{missing[0].upper()} must be too")
        return self

    @model_validator(mode="after")
    def _signer_has_an_address(self) -> Self:
        """GitHub looks for the key on the committer's account, and an App's cannot hold one."""
        if self.signing_key_file and not self.committer_email:
            raise ValueError(
                f"{PREFIX}SIGNING_KEY_FILE is set, so {PREFIX}COMMITTER_EMAIL must be too"
            )
        return self


def misspellings(variables: Iterable[str]) -> list[str]:
    """Only near misses: Kubernetes, for one, sets variables with our prefix."""
    known = {name.upper() for name in Settings.model_fields}
    given = {name.upper().removeprefix(PREFIX) for name in variables if name.startswith(PREFIX)}
    return [
        f"{PREFIX}{name} is no setting; did you mean {PREFIX}{near[0]}?"
        for name in sorted(given - known)
        if (near := get_close_matches(name, known, 1, 0.8))
    ]
