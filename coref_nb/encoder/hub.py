"""An encoder's files, in a folder or on the Hugging Face hub. The hub is asked only for what its cache lacks."""

from pathlib import Path

from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache, utils

_PINNED = {"FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}


def pinned(source: str) -> str:
    """From a folder, NAME or NAME@REVISION, to the folder or NAME@COMMIT."""
    if (config := file_of(source, "config.json")) is None:
        raise ValueError("it has no config.json")
    return source if Path(source).is_dir() else f"{source.partition('@')[0]}@{config.parent.name}"


def file_of(source: str, file: str) -> Path | None:
    if Path(source).is_dir():
        return path if (path := Path(source, file)).is_file() else None
    name, _, revision = source.partition("@")
    options = {"repo_id": name, "filename": file, "revision": revision or _PINNED.get(name)}
    try:
        with utils.disable_progress_bars():
            found = try_to_load_from_cache(**options) or hf_hub_download(**options)
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # The client and its transport share no narrower class.
        raise OSError(error) from error
    return Path(found) if isinstance(found, str) else None  # The cache also knows which files there are not.
