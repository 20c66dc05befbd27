import shutil
import subprocess

import pytest

from proofs import check


class Project:
    def __init__(self, folder):
        self.folder = folder

    def _run(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def make(self):
        """What Coq complains of, if anything."""
        self._run("coq_makefile", "-f", "_CoqProject", "-o", "Makefile")
        status, output = self._run("make", "-j2")
        return output[-3000:] if status else ""

    def ask(self, script):
        """Whether Coq accepts a further file, and what it prints."""
        (self.folder / "Asked.v").write_text(script, "utf-8")
        status, output = self._run("coqc", "-R", ".", "Banditproof", "Asked.v")
        return not status, output

    def read(self, name):
        return (self.folder / name).read_text("utf-8")


@pytest.fixture(scope="session")
def prelude(tmp_path_factory):
    built = Project(tmp_path_factory.mktemp("prelude"))
    assert check("1 <= 2", coq=built.folder)
    assert built.make() == ""
    return built


@pytest.fixture(scope="session")
def new_project(prelude, tmp_path_factory):
    """Makes a folder in which the prelude is already built."""
    return lambda: Project(shutil.copytree(prelude.folder, tmp_path_factory.mktemp("coq"), dirs_exist_ok=True))


@pytest.fixture
def project(new_project):
    return new_project()
