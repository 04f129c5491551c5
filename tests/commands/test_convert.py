"""`convert` with its output forgotten."""

import pytest

from command_line import run


def documents(folder, names):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"# newdoc id = d{number}\n1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n\n")


@pytest.mark.parametrize("names", [["a.conllu", "b.conllu", "c.conllu"], ["x/a.conllu", "y/a.conllu", "z/a.conllu"]])
def test_the_last_match_of_a_pattern_is_not_overwritten(tmp_path, names):
    documents(tmp_path, names)
    before = (tmp_path / names[-1]).read_text()
    assert "name the output last" in run("convert", *names, cwd=tmp_path, status=2).stderr
    assert (tmp_path / names[-1]).read_text() == before


@pytest.mark.parametrize(
    "names",
    [["a.conllu", "b.conllu"], ["a.conllu", "b.conllu", "all.jsonlines"], ["x/a.conllu", "x/b.conllu", "all.conllu"]],
)
def test_an_earlier_output_is_replaced(tmp_path, names):
    documents(tmp_path, names)
    run("convert", *names, cwd=tmp_path)
    assert "d0" in (tmp_path / names[-1]).read_text()
