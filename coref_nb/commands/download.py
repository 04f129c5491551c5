"""`download`."""

from typing import Annotated, Literal

import typer

from coref_nb.commands.console import note, progress_bar

CorpusChoice = Literal["ontogum", "litbank", "gap"]


def download(
    corpus: Annotated[CorpusChoice, typer.Argument(help="The corpus to fetch.")],
    out: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Where to put the splits. [default: the corpus's name]")
    ] = None,
    split: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Fetch only this split. May be repeated.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror that serves URL/OWNER/REPOSITORY/COMMIT/PATH.")
    ] = None,
) -> None:
    """Fetch a public corpus, verify it, and write one file for each of its standard splits."""
    from coref_nb.datasets import downloading

    files = downloading.published_files(corpus, split or ())
    note(downloading.LICENCES[corpus])
    with progress_bar("Downloading") as update:
        address = downloading.BASE_URL if base_url is None else base_url
        paths = downloading.download(files, out or corpus, address, update)
    print(*paths, sep="\n")
