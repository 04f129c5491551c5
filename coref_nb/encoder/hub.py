"""An encoder's files, in a folder or on the Hugging Face hub. The hub is asked only for what its cache lacks."""

from pathlib import Path
from typing import NamedTuple

from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache, utils

_PINNED = {"FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}


class Source(NamedTuple):
    name: str
    revision: str | None  # a commit on the hub; None for a folder

    @staticmethod
    def named(text: str) -> "Source":
        """From a folder, NAME or NAME@REVISION."""
        if Path(text).is_dir():
            return Source(text, None)
        name, _, revision = text.partition("@")
        config = Source(name, revision or _PINNED.get(name, "main")).file("config.json")
        return Source(name, config.parent.name if config else None)

    def __str__(self) -> str:
        return self.name if self.revision is None else f"{self.name}@{self.revision}"

    def file(self, name: str) -> Path | None:
        if self.revision is None:
            return path if (path := Path(self.name, name)).is_file() else None
        try:
            if (found := try_to_load_from_cache(self.name, name, revision=self.revision)) is None:
                with utils.disable_progress_bars():
                    found = hf_hub_download(self.name, name, revision=self.revision)
        except errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # The client and its transport share no narrower class.
            raise OSError(error) from error
        return Path(found) if isinstance(found, str) else None
