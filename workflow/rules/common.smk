import gc
import json
import os
import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from bioclocks.bundle import PACKAGE, ROOT
from bioclocks.clocks import danhi
from bioclocks.errors import BioclocksError
from bioclocks.pipeline import batches
from bioclocks.pipeline.freshness import code_fingerprint, settings_fingerprint
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.leftovers import leftovers, remove_leftovers
from bioclocks.pipeline.memory import checksums, records_name
from bioclocks.pipeline.progress import Progress, show_progress
from bioclocks.pipeline.steps import forget
from bioclocks.sources.nhanes.files import supplied_files
from bioclocks.study.config import read_study_file

gc.freeze()  # what the imports made is never garbage, and each collection would go through it

try:
    for study_file in workflow.configfiles:
        read_study_file(Path(study_file))
    layout = Layout(config)
except BioclocksError as error:
    raise WorkflowError(f"The study file has a mistake. {error}") from None

settings, clocks = layout.study, layout.plan.clocks
OUT = str(layout.folder.root)
WORK, LOGS = f"{OUT}/work", f"{OUT}/logs"
SIGNATURE = f"{WORK}/signature.txt"
ENVIRONMENT = "../../envs/bioclocks.yaml"
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

# Jobs free and take arrays of one size over and over, and the system clears anew whatever they give back to it.
# So NumPy, Arrow and all threads share one heap, which keeps what is freed.
ONE_HEAP = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(256 * 2**20),
}
for variable, value in ONE_HEAP.items():
    os.environ.setdefault(variable, value)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    cohort=one_of(settings.cohorts),
    section=one_of(layout.catalogue),
    part=r"(?:study/)?",
    fold=r"(?:fold_\d+/)?",
    sex="male|female",
    kind="proteins|metabolites",


def growing(base, per_input_mb):
    """Megabytes or minutes that follow from the size of a job's input, and double on each retry."""
    return lambda wildcards, input, attempt: int((base + per_input_mb * input.size_mb) * 2 ** (attempt - 1))


def watching(*params):
    """Snakemake hands objects to a script, but does not notice when they change. It notices this."""
    return lambda wildcards: settings_fingerprint(*(param(wildcards) for param in params))


def watching_steps(batch, script):
    """The same for each step of a batch, with the code that it runs."""
    return lambda wildcards: [
        settings_fingerprint(step, code_fingerprint(script, *step.modules)) for step in batch.steps
    ]


def handing(*objects):
    """For a rule that is made in a loop, whose variables a lambda would read too late."""
    return lambda wildcards: objects


def section_target(section):
    def outputs(wildcards):
        if section not in layout.catalogue:
            raise WorkflowError(
                f"The study file has no `{section}` section, or turns its items off. Add one, or choose another target."
            )
        if section == "study":
            return [*layout.score_outputs(layout.own_part), f"{OUT}/{layout.own_part}report.html"]
        return [*layout.score_outputs(), *layout.section_outputs(section), f"{OUT}/provenance.json"]

    return outputs


def column_map_of(wildcards):
    return layout.column_map(wildcards.cohort)


def omics_of(wildcards):
    return layout.omics(wildcards.cohort, wildcards.kind)


def omics_files(wildcards):
    return [path for path in (omics_of(wildcards).path, omics_of(wildcards).panels) if path]


def omics_checksums(wildcards):
    is_users = settings.cohorts[wildcards.cohort].omics()[wildcards.kind]
    return checksums(omics_files(wildcards) if is_users else [])


def by_content(paths):
    """A user's file counts by its checksum, which is among the params, and not by its time."""
    return [path if Path(path).is_relative_to(OUT) else ancient(str(path)) for path in paths]


def tidying(wildcards):
    return [f"{WORK}/tidied.txt"] if leftovers(layout) else []


def reported_if_png(output):
    path = Path(output)
    if path.suffix != ".png":
        return output
    return report(output, category=path.parent.parent.name, labels={"item": path.stem})
