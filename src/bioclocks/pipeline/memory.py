"""What is remembered between runs. It is kept with Snakemake's own records, and is lost along with them."""

from collections.abc import Iterable
from pathlib import Path
from secrets import token_hex

from bioclocks.reading.checksum import sha256

MEMORY = Path(".snakemake/bioclocks")


def checksums(paths: Iterable[str | Path]) -> list[str]:
    return [f"{path} {checksum(Path(path))}" for path in paths if Path(path).exists()]


def records_name(results: Path, signature: Path) -> str:
    """A name for these records, with which a run signs its results.

    Snakemake takes results that it has no record of as up to date. So those that other records signed are
    signed anew, which leaves them older than their signature, and they are all rebuilt.
    """
    if not (own := MEMORY / "name").exists():
        _write(own, token_hex(8))
    name = own.read_text(encoding="utf-8")
    is_ours = signature.exists() and signature.read_text(encoding="utf-8").startswith(name)
    if not is_ours and any(path.is_file() for path in results.rglob("*")):
        _write(signature, f"{name} {token_hex(8)}\n")
    return name


def checksum(path: Path) -> str:
    """Of a file's content. It is read again only after a write, which always moves its ctime."""
    stat = path.stat()
    remembered = MEMORY / f"{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"
    if not remembered.exists():
        _write(remembered, sha256(path))
    return remembered.read_text(encoding="utf-8")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial.{token_hex(8)}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
