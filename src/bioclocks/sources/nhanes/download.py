"""CDC's files from a local folder or the web. Nothing is kept unless it is whole and is data."""

import gzip
import os
import re
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from bioclocks.errors import BioclocksError
from bioclocks.reading.transport import transport_fault
from bioclocks.sources.nhanes.files import DOWNLOADED_AT, local_copy

ATTEMPTS = 4
TIMEOUT_SECONDS = 60
MAX_BYTES = 200 * 2**20
_MORTALITY_LINE = re.compile(rb"[\d .]{46,}")


class NotData(Exception):
    """The bytes are an error page, or are cut off."""


def obtain(folder: Path, name: str, url: str, first_wait: float = 2.0) -> bytes:
    if path := local_copy(folder, name):
        try:
            return _checked(
                name, gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            )
        except (NotData, OSError, EOFError, zlib.error) as error:
            raise BioclocksError(
                f"{path} is damaged: {error}. Delete it, and it will be downloaded."
            ) from None
    # These take long to import, and most runs have their files.
    import requests
    from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

    retrying = Retrying(
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(first_wait),
        retry=retry_if_exception_type((requests.RequestException, NotData)),
        reraise=True,
    )
    try:
        content = retrying(_download, name, url)
    except (requests.RequestException, NotData) as error:
        raise BioclocksError(
            f"{url} could not be downloaded in {ATTEMPTS} attempts: {error}. "
            f"Try again later, or put {name} in {folder} (the setting `nhanes_dir`)."
        ) from None
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        partial = Path(scratch) / name
        partial.write_bytes(content)
        os.utime(partial, (DOWNLOADED_AT, DOWNLOADED_AT))
        partial.replace(folder / name)
    return content


def _download(name: str, url: str) -> bytes:
    import requests
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    content = bytearray()
    progress = Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True))
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response, progress:
        response.raise_for_status()
        task = progress.add_task(name, total=int(response.headers.get("Content-Length", 0)) or None)
        for chunk in response.iter_content(2**16):
            content += chunk
            progress.advance(task, len(chunk))
            if len(content) > MAX_BYTES:
                raise NotData("it is far larger than any NHANES table")
    return _checked(name, bytes(content))


def _checked(name: str, content: bytes) -> bytes:
    if name.endswith(".dat"):
        if not content.endswith(b"\n") or not all(map(_MORTALITY_LINE.fullmatch, content.splitlines())):
            raise NotData("it is not a whole mortality file")
    elif fault := transport_fault(content):
        raise NotData(fault)
    return content
