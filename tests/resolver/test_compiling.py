"""Compiling ahead of need."""

import json
import os
import pickle
import pkgutil

import coref_nb
from command_line import run
from coref_nb.jobs import compiling


def test_the_scout_names_the_very_versions_that_resolving_uses():
    lines = compiling._start("_scout", NUMBA_DISABLE_JIT="1").communicate()[0].split()
    calls = dict(pickle.loads(bytes.fromhex(line.decode())) for line in lines)
    coref_nb.load().resolve(compiling.TEXT)
    assert {"coref_kernels.annotation.parser:parse_sentences", "coref_kernels.base.interning:_intern"} <= calls.keys()
    unused = {name for name, types in calls.items() if types not in pkgutil.resolve_name(name).signatures}
    assert unused <= {"coref_kernels.features.templates:_keys"}  # Only interpreted scoring needs it.
    compiler = compiling._start("_compile")
    compiler.communicate(lines[-1])
    assert compiler.returncode == 0


def test_compile_refuses_a_cache_that_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    done = run("compile", status=2, env=os.environ | {"COREF_NB_CACHE": str(tmp_path / "file" / "cache")})
    assert "set COREF_NB_CACHE to a writable folder" in done.stderr


def test_short_texts_need_no_compiling_and_come_out_the_same(tmp_path):
    texts = [compiling.TEXT, "Ann: Will called.\nBob: Did he? I missed [CUSTOMER] 😀, and IT blamed itself.", "", "“"]
    arguments = "predict", *(part for text in texts for part in ("--text", text)), "--to", "jsonl", "--resolve"
    done = run(*arguments, env=os.environ | {"COREF_NB_CACHE": str(tmp_path)})
    assert not list(tmp_path.rglob("*.nb[ci]")) and not done.stderr
    expected = [result.to_dict() for result in coref_nb.load().pipe(texts)]
    for line, result in zip(done.stdout.splitlines(), expected, strict=True):
        assert [json.loads(line)[name] == result[name] for name in ("clusters", "resolved_text")] == [True, True]
