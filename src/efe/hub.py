"""Models that no wheel of their makers holds: from their data set on the Hugging Face Hub, or from a user's folder."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from functools import cache as memoised
from pathlib import Path
from typing import Any

from efe import cache
from efe.errors import EfeError
from efe.terminal import working

_KINDS = (".xml", ".msh", ".stl", ".png")
_LONGEST_SIDE = 1024  # Of a texture. A camera's 640 pixels show no more.


def chosen(recipe: Mapping[str, Any]) -> dict[str, str]:
    """What tells the user's folder from any other, if there is one."""
    folder = os.environ.get(recipe["variable"])
    return {"contents": _contents(Path(folder), tuple(recipe["paths"]))} if folder else {}


def fetch(recipe: Mapping[str, Any], kept: Path) -> None:
    """Fill `kept`. Its file `contents` has a hash of the source, for the start hash."""
    variable, paths = recipe["variable"], tuple(recipe["paths"])
    given = os.environ.get(variable)
    source, origin = (Path(given), f"{given}, which {variable} names,") if given else (kept / "hub", recipe["hub"])
    with working(f"Fetching models from {given or recipe['hub']} (once)"):
        if not given:
            _download(recipe, source)
        if missing := next((start for start in paths if not _files(source, (start,))), None):
            raise EfeError(f"{origin} has no {missing}; it must be laid out as {recipe['hub']} is")
        for path in _files(source, paths):
            (target := kept / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            try:
                (_shrink if path.suffix == ".png" else shutil.copyfile)(path, target)
            except OSError as error:
                raise EfeError(f"cannot copy {path}: {error}") from None
        (kept / "contents").write_text(_contents(source, paths))
    shutil.rmtree(kept / "hub", ignore_errors=True)


def _download(recipe: Mapping[str, Any], target: Path) -> None:
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_HUB_VERBOSITY="error")
    from huggingface_hub import snapshot_download

    patterns = [f"{start}*{kind}" for start in recipe["paths"] for kind in _KINDS]
    try:
        snapshot_download(recipe["hub"], repo_type="dataset", local_dir=target, allow_patterns=patterns)
    except Exception as error:  # The library lets those of its HTTP client through.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise EfeError(
            f"could not download {recipe['hub']} from the Hugging Face Hub ({cause}); "
            f"set {recipe['variable']} to a folder that holds a copy"
        ) from None


def _files(source: Path, paths: tuple[str, ...]) -> list[Path]:
    found = {path for start in paths for each in source.glob(start + "*") for path in (each, *each.rglob("*"))}
    return sorted(path for path in found if path.suffix in _KINDS and path.is_file())


@memoised
def _contents(source: Path, paths: tuple[str, ...]) -> str:
    """A hash of the files. It is kept, so that they are read again only when one has been written to."""
    files = _files(source, paths)

    def measure(kept: Path) -> None:
        hashes = {str(path.relative_to(source)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
        (kept / "hash").write_text(cache.key(hashes))

    listing = [(path.absolute(), (found := path.stat()).st_size, found.st_mtime_ns) for path in files]
    return (cache.built(f"hashes/{cache.key(listing)}", measure) / "hash").read_text()


def _shrink(path: Path, target: Path) -> None:
    from PIL import Image

    with Image.open(path) as picture:
        if max(picture.size) <= _LONGEST_SIDE:
            shutil.copyfile(path, target)
        else:
            smaller = picture.convert("RGB")
            smaller.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            smaller.save(target, compress_level=1)
