"""Install the project as users do, into a fresh environment, and use it from another folder.

    python .ci/check_install.py oldest FOLDER   the wheel, with the oldest Python and dependencies that it claims
    python .ci/check_install.py newest FOLDER   a git URL, with the newest, the accurate extra and the `kernels` package
    python .ci/check_install.py extras FOLDER   each extra, at its lower bounds and newest; before a release

Each Python comes from conda-forge, through micromamba. The git URL installs the last commit, not the working tree.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHONS = [line.rpartition(" ")[2] for line in PROJECT["classifiers"] if " :: Python :: 3." in line]
DATA_FILES = {"annotator.bin", "english.model", "knowledge.bin", "sample.conllu", "accurate.model", "replacements.bin"}
SMALLEST_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NOBODY = 65534
TEXT, MARKED = "Omar sold his boat.", "[Omar]1 sold [his]1 boat.\n"

IN_PROCESSES = f"""
import multiprocessing
import coref_nb

def clusters(text):
    return coref_nb.load().resolve(text).get_clusters()

if __name__ == "__main__":
    list(coref_nb.load().pipe([{TEXT!r}] * 4, threads=2))  # A fork must be safe after threads have run.
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map_async(clusters, [{TEXT!r}] * 4).get(600) == [[["Omar", "his"]]] * 4
"""
ON_DASK = """
import coref_nb, distributed
with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
    coref_nb.run_bulk("texts.jsonl", "shards", coref_nb.load(), scheduler=cluster.scheduler_address)
"""


class Environment:
    """A new Python, and a folder outside the clone to work in."""

    def __init__(self, folder: Path, version: str) -> None:
        self.prefix, self.home, self.cache = folder / "python", folder / "home", folder / "cache"
        self.home.mkdir(parents=True)
        self.variables = os.environ | {"COREF_NB_CACHE": str(self.cache)}
        # Copies, because links would carry the read-only check's modes into micromamba's own store.
        create = ["micromamba", "create", "-q", "-y", "--always-copy", "-c", "conda-forge", "-p", str(self.prefix)]
        subprocess.run([*create, f"python={version}", "pip"], check=True)

    def run(self, program: str, *arguments: object, **options: Any) -> str:
        print("+", program, *arguments, flush=True)
        command = [str(self.prefix / "bin" / program), *map(str, arguments)]
        options = {"cwd": self.home, "env": self.variables} | options
        return subprocess.check_output(command, encoding="utf-8", **options)

    def pip(self, *arguments: object) -> None:
        self.run("python", "-m", "pip", "-q", *arguments, env=self.variables | {"PIP_ROOT_USER_ACTION": "ignore"})


def check_wheel(wheel: Path) -> None:
    """It holds exactly the committed files of the two packages."""
    listed = subprocess.check_output(["git", "ls-files", "coref_nb", "kernels/coref_kernels"], cwd=ROOT, text=True)
    committed = {name.removeprefix("kernels/") for name in listed.splitlines()}
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        notices = {name.partition(".dist-info/licenses/")[2] for name in archive.namelist()}
    assert notices >= {"LICENSE", "docs/model-card.md"}, "the licence or the credits are missing"
    assert packed == committed, f"stray: {packed - committed}, missing: {committed - packed}"
    assert packed >= {f"coref_nb/data/{name}" for name in DATA_FILES}, "a data file is not committed"


def check_commands(environment: Environment) -> None:
    run = environment.run
    assert "Saved" in run("coref-nb", "train", "--out", "own.model")
    assert "[Omar]1" in run("coref-nb", "predict", "--model", "own.model", "--text", TEXT)
    run("python", "-c", "import coref_nb; coref_nb.write(coref_nb.read_sample(), 'key.conll')")
    run("coref-nb", "predict", "key.conll", "--model", "own.model", "--out", "response.parquet")
    assert 40 < json.loads(run("coref-nb", "score", "key.conll", "response.parquet", "--json"))["conll"] <= 100
    assert "F1: 100%" in run("coref-nb-scorer", "muc", "key.conll", "key.conll", "none")
    run("coref-nb", "analyze", "key.conll", "response.parquet", "--out", "report.html")


def check_resolving(environment: Environment) -> None:
    run = environment.run
    assert run("coref-nb", "predict", "--text", TEXT, "--threads", 1) == MARKED
    (environment.home / "texts.jsonl").write_text(json.dumps({"text": TEXT}) + "\n")
    assert json.loads(run("coref-nb", "bulk", "texts.jsonl", "--out", "shards", "--json"))["documents"] == 1
    try:
        run("coref-nb", "predict", "--model", "accurate", "--text", TEXT, stderr=subprocess.STDOUT)
    except subprocess.CalledProcessError as refusal:
        assert refusal.returncode == 2 and "[accurate]" in refusal.output, refusal.output
    else:
        raise AssertionError("the accurate model ran without its extra")


def check_processes(environment: Environment) -> None:
    (environment.home / "in_processes.py").write_text(IN_PROCESSES)
    environment.run("python", "in_processes.py")


def check_read_only(environment: Environment) -> None:
    """Neither the install, the working folder, the home folder nor the warm kernel cache can be written to."""
    folders = [environment.prefix, environment.home, environment.cache]
    # Permissions do not bind root.
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    options = {"env": {"HOME": str(environment.home), "COREF_NB_CACHE": str(environment.cache)}, **user}
    subprocess.run(["chmod", "-R", "a+rX,a-w", *folders], check=True)
    try:
        environment.run("python", "-c", "import os; assert not os.access('.', os.W_OK)", **options)
        assert environment.run("coref-nb", "predict", "--text", TEXT, **options) == MARKED
    finally:
        subprocess.run(["chmod", "-R", "u+w", *folders], check=True)


def lower_bounds(requirements: list[str]) -> list[str]:
    return [requirement.partition(",")[0].replace(">=", "==") for requirement in requirements if ">=" in requirement]


def oldest(folder: Path) -> None:
    assert PROJECT["requires-python"] == f">={PYTHONS[0]}"
    environment = Environment(folder, PYTHONS[0])
    environment.pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    check_wheel(wheel)
    environment.pip("install", wheel, *lower_bounds(PROJECT["dependencies"]))
    check_commands(environment)
    check_resolving(environment)


def newest(folder: Path) -> None:
    environment = Environment(folder, PYTHONS[-1])
    environment.pip("install", f"git+{ROOT.as_uri()}")
    check_resolving(environment)
    environment.pip("install", f"coref-nb[accurate] @ git+{ROOT.as_uri()}")
    assert environment.run("coref-nb", "predict", "--model", "accurate", "--text", TEXT) == MARKED
    environment.pip("install", "kernels")
    environment.run(
        "python", "-c", f"from kernels import get_kernel; import coref_nb; coref_nb.load().resolve({TEXT!r})"
    )
    check_processes(environment)
    check_read_only(environment)


def extras(folder: Path) -> None:
    environment = Environment(folder / "oldest", PYTHONS[0])
    environment.pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    check_extras(environment, wheel.as_uri(), at_lower_bounds=True)
    shutil.rmtree(environment.prefix)  # PyTorch takes gigabytes.
    check_extras(Environment(folder / "newest", PYTHONS[0]), f"git+{ROOT.as_uri()}", at_lower_bounds=False)


def check_extras(environment: Environment, source: str, at_lower_bounds: bool) -> None:
    run, pinned = environment.run, []

    def install(extra: str) -> None:
        pinned.extend(lower_bounds(PROJECT["optional-dependencies"][extra]) if at_lower_bounds else ())
        environment.pip("install", f"coref-nb[{extra}] @ {source}", *pinned)

    install("accurate")
    assert "torch" not in run("python", "-m", "pip", "freeze")
    assert run("coref-nb", "predict", "--model", "accurate", "--text", TEXT) == MARKED
    install("torch")
    assert run("coref-nb", "predict", "--model", "accurate", "--device", "cpu:0", "--text", TEXT) == MARKED
    assert "Saved" in run("coref-nb", "train", "--encoder", SMALLEST_ENCODER, "--encoder-epochs", 1)
    pinned.clear()
    install("spacy")
    code = f"import spacy; nlp = spacy.blank('en'); nlp.add_pipe('coref_nb'); assert nlp({TEXT!r})._.coref_clusters"
    run("python", "-c", code)
    install("dask")
    (environment.home / "texts.jsonl").write_text(json.dumps({"text": TEXT}) + "\n")
    run("python", "-c", ON_DASK)
    for extra, adapter in (("langchain", "CorefTextSplitter"), ("llama-index", "CorefNodeParser")):
        pinned.clear()
        install(extra)
        run("python", "-c", f"from coref_nb.integrations.{extra.replace('-', '_')} import {adapter}; {adapter}()")


if __name__ == "__main__":
    {"oldest": oldest, "newest": newest, "extras": extras}[sys.argv[1]](Path(sys.argv[2]).resolve())
