"""The credentials of the App that setup created, in files that only their owner can read."""

import json
import os
import tempfile
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from backline.errors import InputError

FORMAT = 1
APP_FILE = "app.json"
KEY_FILE = "app.pem"


class StoredApp(BaseModel):
    """Each field is the setting of the same name."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    app_id: int
    webhook_secret: str = Field(repr=False, min_length=1)
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)
    github_url: str
    github_api_url: str | None = None
    public_url: str | None = None


def exists(data_dir: Path) -> bool:
    return (data_dir / APP_FILE).exists()


def store(data_dir: Path, app: StoredApp, private_key: str) -> None:
    """Write the key first: every process starts using the App as soon as `APP_FILE` exists."""
    write_private(data_dir / KEY_FILE, private_key)
    document = {"format": FORMAT, **app.model_dump()}
    write_private(data_dir / APP_FILE, json.dumps(document, indent=2) + "\n")


def load(data_dir: Path) -> StoredApp | None:
    path = data_dir / APP_FILE
    try:
        document = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or not isinstance(document.get("format"), int):
        raise InputError(str(path), "is not the file that setup wrote; restore it from a backup")
    if document["format"] > FORMAT:
        raise InputError(str(path), f"has format {document['format']}, from a newer Backline")
    try:
        return StoredApp.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(str(path), f"{first['loc'][0]}: {first['msg']}") from None


def write_private(path: Path, text: str) -> None:
    """Write atomically, to a file that is never readable by anyone else."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
