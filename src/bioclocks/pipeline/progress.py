"""A run's progress on the screen: a line for each stage. Snakemake's own log file still has every job."""

import logging
import sys
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from time import monotonic
from typing import Any

# By the first word of a rule's name.
_STAGES = {
    "Read the data": ("nhanes", "flchain", "simulate", "cohort", "omics"),
    "Trained the clocks": ("danhi", "select", "train", "leaderboard"),
    "Scored": ("score",),
    "Computed the tables": ("analyse",),
    "Drew the figures": ("draw",),
}
_STAGE_OF = {word: stage for stage, words in _STAGES.items() for word in words}
_EVENTS_OF_EACH_JOB = {"workflow_started", "resources_info", "job_info", "job_started", "progress"}
_CHATTER = ("Select jobs", "Using shell", "Conda environments: ignored", "Group jobs: inactive")
_SECONDS_OF_SILENCE = 60


class Progress(logging.Filter):
    """`dag` gives Snakemake's, once there is one. Warnings, errors and all that is not known here pass."""

    def __init__(self, dag: Callable[[], Any], results: Path) -> None:
        super().__init__()
        self.dag, self.results = dag, results
        self.waiting: dict[int, str | None] = {}
        self.total, self.is_over = 0, False
        self.start = self.last_line = monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), str(record.msg)
        if record.levelno != logging.INFO:
            return True
        if self.is_over or event in _EVENTS_OF_EACH_JOB or text.startswith(_CHATTER):
            return False
        if event == "run_info":
            self._print(self._planned())
        elif event == "job_finished":
            self._finished(record.__dict__["job_id"])
        elif text.startswith("Nothing to be done"):
            self._end("Nothing to be done.")
        else:
            return True
        return False

    def _planned(self) -> str:
        jobs = list(self.dag().needrun_jobs())
        self.waiting = {job.jobid: _stage(job) for job in jobs}
        self.total = len(jobs)
        return f"Running {self.total} jobs. Their logs are in {self.results}/logs."

    def _finished(self, job: int) -> None:
        stage = self.waiting.pop(job, None)
        elapsed = timedelta(seconds=round(monotonic() - self.start))
        done = f"{self.total - len(self.waiting)} of {self.total} jobs"
        if stage and stage not in self.waiting.values():
            self._print(f"{elapsed}  {stage} ({done})")
        elif monotonic() - self.last_line > _SECONDS_OF_SILENCE:
            self._print(f"{elapsed}  {done}")
        if not self.waiting:
            self._end(f"{elapsed}  Done.")

    def _end(self, text: str) -> None:
        made = (str(path) for job in self.dag().jobs for path in job.output)
        reports = sorted((path for path in made if Path(path).name == "report.html"), key=len)
        self._print(
            f"{text} " + (f"The report is {reports[0]}" if reports else f"The results are in {self.results}")
        )
        self.is_over = True

    def _print(self, line: str) -> None:
        self.last_line = monotonic()
        print(line, file=sys.stderr, flush=True)


def _stage(job: Any) -> str | None:
    """A target, such as `danhi`, makes nothing."""
    return _STAGE_OF.get(job.rule.name.split("_")[0]) if job.output else None


def show_progress(snakemakes_logger: logging.Logger, progress: Progress) -> None:
    for handler in snakemakes_logger.handlers:
        if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
            handler.addFilter(progress)
