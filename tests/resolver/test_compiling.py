"""Compiling ahead of need."""

import json
import os
import pickle
import pkgutil
import subprocess
import sys
import time

import pytest

import coref_nb
from command_line import run
from coref_nb.base.parallel import thread_count
from coref_nb.resolver import compiling


def test_the_scout_names_the_very_versions_that_resolving_uses():
    lines = compiling._start("_scout", NUMBA_DISABLE_JIT="1").communicate()[0].split()
    calls = dict(pickle.loads(bytes.fromhex(line.decode())) for line in lines)
    coref_nb.load().resolve(compiling.TEXT).to_dict()
    assert {"coref_kernels.annotation.parser:parse_sentences", "coref_kernels.base.interning:_intern"} <= calls.keys()
    unused = {name for name, types in calls.items() if types not in pkgutil.resolve_name(name).signatures}
    assert unused <= {"coref_kernels.features.templates:_keys"}  # Only interpreted scoring needs it.
    compiler = compiling._start("_compile")
    compiler.communicate(lines[-1])
    assert compiler.returncode == 0


# It has no main guard, and stays until its input ends.
SCRIPT = """
import gc, pathlib, sys, coref_nb
sys.path.append(pathlib.Path("not a string"))
sys.addaudithook(lambda event, arguments: event == "subprocess.Popen" and print("started", file=sys.stderr, flush=True))
coref_nb.load(), coref_nb.load()
coref_nb.from_sentences([[['Hi']]]).strings.hashes
print(gc.isenabled(), flush=True)
sys.stdin.read()
"""


@pytest.mark.skipif(thread_count(None) < 2, reason="needs two cores")
def test_each_first_call_says_so_once_and_only_one_process_starts_others(tmp_path):
    deadline = time.monotonic() + 300
    (script := tmp_path / "script.py").write_text(SCRIPT)
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options |= {"text": True, "env": os.environ | {"COREF_NB_CACHE": str(tmp_path / "cache")}}
    with subprocess.Popen([sys.executable, script], **options) as first:
        assert "`coref-nb compile`" in first.stderr.readline()
        assert first.stderr.readline() == "started\n" and first.stdout.readline() == "True\n"
        for index in tmp_path.rglob("*.nbi"):  # So that the second has something to compile too.
            index.unlink()
        output, errors = subprocess.Popen([sys.executable, script], **options).communicate()
        assert output == "True\n" and len(errors.splitlines()) == 1 and "`coref-nb compile`" in errors
        while not list(tmp_path.rglob("evidence.*.nbi")):  # Another process begins with the last kernels.
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        assert "compile" not in first.communicate()[1] and first.returncode == 0


def test_compiled_kernels_are_not_mentioned():
    coref_nb.load().resolve(compiling.TEXT)
    assert not subprocess.run([sys.executable, "-c", SCRIPT], input="", capture_output=True, text=True).stderr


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
