"""What reading markup costs: the same prose as plain text, Markdown and HTML, and at ten times the length.

    python bench/markup.py [--paragraphs 500] [--runs 5]

Times are the least CPU time of `resolve(text).resolved_text`, so compare them only within one run.
"""

import argparse
from functools import partial
from itertools import cycle, islice

import coref_nb
from coref_nb.config import Markup
from coref_nb.markup.reading import prose_of
from coref_nb.resolver.located import LocatedCorpus
from measuring import cpu_seconds

# A paragraph, whose first two words are marked up; and what follows every tenth.
FORMS: dict[Markup, tuple[str, str]] = {
    "text": ("{} {} {}\n\n", ""),
    "markdown": ("*{}* [{}](https://example.org/a) {}\n\n", "## Usage\n\n```py\nit = iter(rows)\n```\n\n"),
    "html": ('<p><i>{}</i> <a href="/a">{}</a> {}</p>\n', "<h2>Usage</h2>\n<pre>it = iter(rows)</pre>\n"),
}


def page(paragraphs: list[list[str]], markup: Markup, count: int) -> str:
    form, section = FORMS[markup]
    return "".join(
        form.format(*words) + section * (n % 10 == 9) for n, words in enumerate(islice(cycle(paragraphs), count))
    )


def resolve(resolver: coref_nb.Resolver, text: str) -> str:
    return resolver.resolve(text).resolved_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--paragraphs", type=int, default=500)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    texts = LocatedCorpus.spelled_out(coref_nb.read_sample(), paragraphs=True).texts
    lines = [line for text in texts for line in text.split("\n\n") if prose_of(line) is line]
    paragraphs = [line.split(" ", 2) for line in lines if line.count(" ") > 2]
    print("markup    characters  seconds  over plain text  reader's share  ten times as long")
    plain = 0.0
    for markup in FORMS:
        resolver = coref_nb.load(markup=markup, max_length=10**9)
        short, long = (page(paragraphs, markup, options.paragraphs * times) for times in (1, 10))
        seconds, longer = (cpu_seconds(partial(resolve, resolver, text), options.runs) for text in (short, long))
        share, plain = cpu_seconds(partial(prose_of, short, markup), options.runs) / seconds, plain or seconds
        print(
            f"{markup:9} {len(short):10,} {seconds:8.3f} {seconds / plain:16.2f} {share:15.1%} {longer / seconds:18.1f}"
        )


if __name__ == "__main__":
    main()
