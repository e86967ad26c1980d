"""`bioclocks init`: a folder in which `snakemake --cores N` runs a study."""

import re
import shutil
from pathlib import Path, PurePath

from bioclocks.bundle import ROOT
from bioclocks.cli.propose import propose_study
from bioclocks.errors import BioclocksError
from bioclocks.settings import FILL_IN

_SNAKEFILE = """\
from bioclocks.bundle import ROOT

workflow.include(str(ROOT / "workflow" / "Snakefile"), overwrite_default_target=True)
"""


def start_study(folder: Path, data: Path | None) -> None:
    config = folder / "config" / "config.yaml"
    for path in (config, folder / "Snakefile", folder / "profiles"):
        if path.exists():
            raise BioclocksError(f"{path} already exists, and is left as it is. Choose a new folder.")
    if data:
        name = re.sub(r"[^A-Za-z0-9]+", "_", folder.resolve().name).strip("_")[:60] or "study"
        study = propose_study(name, data, path_from(folder.resolve(), data.resolve()))
    else:
        study = (ROOT / "config" / "config.yaml").read_text(encoding="utf-8")
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(study, encoding="utf-8", newline="\n")
    (folder / "Snakefile").write_text(_SNAKEFILE, encoding="utf-8", newline="\n")
    shutil.copytree(ROOT / "profiles", folder / "profiles")
    advice = (
        f"Replace each {FILL_IN} in it"
        if FILL_IN in study
        else "Read it through"
        if data
        else "It is the simulated demo"
    )
    print(f"Wrote {config}. {advice}. Then, in {folder.resolve()}:\n")
    print("    bioclocks check\n    snakemake --cores 2")


def path_from(folder: PurePath, file: PurePath) -> str:
    """With slashes, which every system reads. It is relative, unless the two are on different drives."""
    for steps, above in enumerate((folder, *folder.parents)):
        if file.is_relative_to(above):
            return "../" * steps + file.relative_to(above).as_posix()
    return file.as_posix()
