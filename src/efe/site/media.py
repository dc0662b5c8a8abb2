"""The site's videos and pictures. Those that are drawn from a record or a scene are kept in the user's cache."""

import io
import os
import threading
from pathlib import Path

from PIL import Image

from efe import __version__, cache, pictures
from efe.errors import EfeError

CORES = len(os.sched_getaffinity(0))
_SIDE = 1024
_drawing = threading.Semaphore(CORES)


def video(store: Path, record: Path) -> Path:
    return _drawn("episode", "video.mp4", store, record) / "video.mp4"


def taken(store: Path, record: Path, number: int) -> Path:
    """The picture with this place among the record's `pictures.sampled` ones."""
    return _drawn("taken", "", store, record) / f"{number}.jpg"


def start(store: Path, scene: str, name: str) -> Path:
    """`first` is the first camera's picture of a scene, and `all` a sheet of every camera's."""
    return _drawn("views", "", store, scene) / f"{name}.jpg"


def opened(picture: Path | bytes) -> bytes:
    """Only the pixels of a file that an agent made."""
    try:
        with Image.open(io.BytesIO(picture) if isinstance(picture, bytes) else picture, formats=_FORMATS) as image:
            image.thumbnail((_SIDE, _SIDE))
            image.convert("RGB").save(file := io.BytesIO(), "jpeg", quality=88)
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise EfeError("a picture in the agent's trace cannot be read") from None
    return file.getvalue()


_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def _drawn(function: str, file: str, store: Path, source: Path | str) -> Path:
    def draw(folder: Path) -> None:
        with _drawing:
            pictures.run(function, folder / file, store, source)

    stamp = (source, source.stat().st_size, source.stat().st_mtime_ns) if isinstance(source, Path) else source
    return cache.built(f"media/{function}-{cache.key(__version__, stamp)}", draw)
