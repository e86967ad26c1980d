import re
import tomllib

import yaml
from support import ROOT


def test_the_conda_environment_has_every_library_that_jobs_use_at_its_tested_version():
    pinned = yaml.safe_load((ROOT / "envs/bioclocks.yaml").read_text())["dependencies"][-1]["pip"]
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [{re.match(r"[\w-]+", line)[0] for line in lines} for lines in (pinned, required)]
    assert names[0] == names[1] - {"snakemake", "typer"}
    assert set(pinned) <= set((ROOT / "envs/constraints.txt").read_text().split())
