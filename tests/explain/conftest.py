"""Runs the treecast binary that TREECAST names, in each test's own folder."""

import os
import subprocess
from pathlib import Path

import pytest

BINARY = Path(os.environ["TREECAST"]).resolve()


@pytest.fixture
def treecast(tmp_path):
    def run(*arguments):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
