"""Where the workflow, resources and profiles are: inside the wheel, or beside src/ in a checkout."""

from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"


def read_resource(name: str) -> Any:
    return yaml.load((RESOURCES / name).read_bytes(), yaml.CSafeLoader)
