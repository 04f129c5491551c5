"""The benchmarks at tiny sizes. These check what is measured and reported, never how long it takes."""

import re
import subprocess
import sys

import numpy as np
import pytest

from command_line import ROOT
from coref_nb.datasets.sample import SAMPLE_PATH, read_sample
from coref_nb.formats import read

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks use wait4")
TOKENS = read_sample().token_count


def bench(script, *arguments):
    command = [sys.executable, ROOT / "bench" / script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def table(output, title):
    text = next(block for block in output.split("\n\n") if block.startswith(title))
    header, *rows = (re.split(r"  +", line) for line in text.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_peak_memory_is_the_commands_and_not_the_benchmarks():
    from measuring import measure

    ballast = np.ones(200_000_000, np.uint8)
    assert measure(sys.executable, "-c", "pass").megabytes < 100 < ballast.nbytes / 1e6
    assert 150 <= measure(sys.executable, "-c", "b'x' * 150_000_000").megabytes < 250


def test_a_failed_command_stops_the_benchmark_with_its_message():
    from measuring import measure

    with pytest.raises(SystemExit, match="status 1(?s:.*)no luck"):
        measure(sys.executable, "-c", "raise SystemExit('no' + ' luck')")


def test_copies_have_distinct_names_and_varied_ones_more_words():
    from workloads import workloads_of

    with workloads_of(SAMPLE_PATH) as workloads:
        original, plain, varied = workloads.corpus, read(workloads.annotated(3)), read(workloads.varied(3))
    for copies in (plain, varied):
        assert len(set(copies.names)) == 3 * len(original)
        assert (copies.token_count, len(copies.mentions)) == (3 * TOKENS, 3 * len(original.mentions))
    words = [len(np.unique(corpus.strings.hashes[corpus.tokens.word])) for corpus in (original, plain, varied)]
    assert words[0] == words[1] < words[2] / 1.5


@pytest.mark.parametrize(
    ("command", "options", "copies"),
    [
        ("train", ["--preset", "pair"], [1]),
        ("scale", ["--preset", "pair", "--copies", 2], [2]),
        ("memory", ["--tokens", TOKENS, "--times", 2], [1, 2, 1, 2]),
    ],
)
def test_rows_give_the_size_of_their_input(command, options, copies):
    rows = table(bench("speed.py", command, SAMPLE_PATH, *options), command)
    assert [row["tokens"] for row in rows] == [f"{count * TOKENS:,}" for count in copies]


@pytest.mark.parametrize(
    ("command", "options", "names"),
    [
        ("predict", [], {"sparse-tree", "bundled"}),
        ("bulk", ["--spacy", "", "--columns", "entities"], {"raw text", "with columns"}),
    ],
)
def test_throughput_is_reported_for_one_thread_and_two(command, options, names):
    rows = table(bench("speed.py", command, SAMPLE_PATH, "--tokens", TOKENS + 1, *options), command)
    assert {(row[command], row["threads"]) for row in rows} >= {(name, count) for name in names for count in "12"}
    assert {row["tokens"] for row in rows} == {f"{2 * TOKENS:,}"}


def test_start_up_covers_each_short_command():
    rows = table(bench("speed.py", "start", "--runs", 1, "--no-cold"), "start")
    assert [row["start"].split(",")[0] for row in rows] == ["--help", "predict", "train", "score"]


def test_names_link_across_a_books_chapters():
    rows = table(bench("speed.py", "long", SAMPLE_PATH, "--words", 10_000, "--pronouns", 100), "one document")
    assert [row["words"] for row in rows] == ["1,000", "10,000", "10", "100"]
    assert rows[1]["in one cluster"] == "Marisol Okonkwo 4 of 4, Thaddeus Lindqvist 2 of 2"


@pytest.mark.parametrize(
    ("job", "stages", "kernel"),
    [
        ("annotated", {"read", "parse", "sieves", "score arcs", "render", "write"}, "features.scoring._add_scores"),
        ("text", {"tokenise", "tag and parse", "pair features", "decode"}, "annotation.parser.parse_sentences"),
        ("train", {"collect features", "instantiate", "learn"}, "learning.softmax_margin.descend"),
    ],
)
def test_stages_account_for_the_whole_job(job, stages, kernel):
    output = bench("stages.py", "table", job, SAMPLE_PATH, "--kernels", 100)
    assert output.startswith(f"{job}: {TOKENS:,} tokens")
    shares = {row["stage"]: float(row["share %"]) for row in table(output, "stage")}
    assert stages <= shares.keys()
    assert sum(shares.values()) == pytest.approx(100, abs=0.2)
    (row,) = (row for row in table(output, "kernel") if row["kernel"] == kernel)
    assert row["unit"] == "feature" and float(row["units/token"]) > 1


def test_a_captured_call_is_the_largest_and_can_be_repeated():
    from captured_call import CapturedCall
    from coref_kernels.linking.decoding import softmax

    def work():
        return [softmax(np.array([0, size]), np.zeros(size, np.float32)) for size in (1, 4, 2)]

    call = CapturedCall("linking.decoding._softmax", work)
    call.repeat(0)
    call.repeat(0)
    assert call._given["probabilities"].tolist() == [0.25] * 4
    with pytest.raises(SystemExit, match="never calls other; it calls linking.decoding._softmax"):
        CapturedCall("other", work)


def test_one_kernel_can_be_profiled():
    output = bench("stages.py", "kernel", "linking.decoding._softmax", "annotated", SAMPLE_PATH, "--seconds", 0)
    assert re.search(r"1 calls: least [\d.,]+ ns per arc", output)
