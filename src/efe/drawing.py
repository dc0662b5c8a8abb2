"""The process that `efe.pictures` starts: `python -m efe.drawing TARGET FUNCTION ARGUMENT...`."""

import json
import math
import sys
from collections.abc import Generator, Iterable
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from efe.errors import EfeError, unknown
from efe.pictures import sampled
from efe_sim.record import Record, RecordError
from efe_sim.render.renderer import Renderer, context
from efe_sim.render.store import Store
from efe_sim.render.surfaces import Surfaces
from efe_sim.world import Array

FRAMES_A_SECOND = 15
_STRIP_FRAMES = 8
_QUALITY = 85
_STILL = 1e-4  # A frame is drawn again only when a position or a quaternion has changed by more.


def start(target: Path, store: str, name: str, given: str) -> None:
    """Every camera's picture, then those that come with the instruction."""
    scene = Store(Path(store)).load(name)
    renderer, poses = Renderer(scene), np.array(scene.start)
    shots = [_labelled(renderer.draw(camera, poses)[0], name) for name, camera in scene.cameras.items()]
    for path in sorted(Path(given).glob("*.png")):
        shots.append(_labelled(np.array(ImageOps.pad(Image.open(path).convert("RGB"), shots[0].size)), path.name))
    _sheet(shots, 2).save(target)


def views(folder: Path, store: str, name: str) -> None:
    scene = Store(Path(store)).load(name)
    renderer, poses = Renderer(scene), np.array(scene.start)
    drawn = {name: renderer.draw(camera, poses)[0] for name, camera in scene.cameras.items()}
    Image.fromarray(next(iter(drawn.values()))).save(folder / "first.jpg", quality=_QUALITY)
    _sheet([_labelled(rgb, name) for name, rgb in drawn.items()], 2).save(folder / "all.jpg", quality=_QUALITY)


def taken(folder: Path, store: str, path: str) -> None:
    """The pictures that the agent took, in whichever episode."""
    record = Record.read(Path(path))
    scene = Store(Path(store)).load(record.header["test"]["scene"])
    renderer = Renderer(scene)
    path_of_call = None
    for number, (call, camera) in enumerate(sampled(record.calls)):
        if call["path"] is not path_of_call:
            surfaces = Surfaces(scene, path_of_call := call["path"])
        renderer.paint(surfaces.at(call["until"]))
        rgb = renderer.draw(scene.cameras[camera], record.poses_after(call), tuple(call["pictures"][camera]))[0]
        Image.fromarray(rgb).save(folder / f"{number}.jpg", quality=_QUALITY)


def episode(target: Path, store: str, path: str, camera: str = "") -> None:
    """A video; or, if the target is a picture, a film strip."""
    record = Record.read(Path(path))
    scene = Store(Path(store)).load(record.header["test"]["scene"])
    if (camera := camera or next(iter(scene.cameras))) not in scene.cameras:
        raise unknown("camera", camera, scene.cameras)
    renderer, dt = Renderer(scene), record.header["control_dt"]
    poses = [record.header["start_poses"], *(row for row in record.column("poses") if np.isfinite(row).all())]

    def frames(steps: Iterable[float]) -> Iterable[Image.Image]:
        drawn, surfaces = None, Surfaces(scene, record.blocks)
        for step in map(round, steps):
            if drawn is None or np.abs(poses[step] - drawn).max() > _STILL:
                renderer.paint(surfaces.at(step))
                rgb = renderer.draw(scene.cameras[camera], drawn := poses[step])[0]
            yield _labelled(rgb, f"{step * dt:.1f} s")

    if target.suffix.lower() in (".png", ".jpg"):
        _sheet([frame.reduce(2) for frame in frames(np.linspace(0, len(poses) - 1, _STRIP_FRAMES))], 4).save(target)
        return
    writer = _video(target, scene.cameras[camera].size, FRAMES_A_SECOND, 2 * FRAMES_A_SECOND)
    for frame in frames(np.arange(0, len(poses) - 1, 1 / (FRAMES_A_SECOND * dt))):
        writer.send(frame.tobytes())
    for frame in list(frames([len(poses) - 1])) * (FRAMES_A_SECOND // 2):  # Linger on the end.
        writer.send(frame.tobytes())
    writer.close()


def footage(folder: Path, store: str, path: str, width: str, height: str) -> None:
    """For each camera a numbered video, with the picture before each step; and its colours' first two moments."""
    record, size = Record.read(Path(path)), (int(width), int(height))
    scene = Store(Path(store)).load(record.header["test"]["scene"])
    renderer, surfaces, fps = Renderer(scene), Surfaces(scene, record.blocks), 1 / record.header["control_dt"]
    writers = [_video(folder / f"{index}.mp4", size, fps, 2) for index in range(len(scene.cameras))]
    poses, moments = [record.header["start_poses"], *record.column("poses")[:-1]], np.zeros((len(writers), 2, 3))
    for step, pose in enumerate(poses):
        renderer.paint(surfaces.at(step))
        for camera, writer, sums in zip(scene.cameras.values(), writers, moments, strict=True):
            writer.send((rgb := renderer.draw(camera, pose, size)[0]).tobytes())
            some = rgb[::8, ::8].reshape(-1, 3) / 255
            sums += some.mean(axis=0), (some * some).mean(axis=0)
    for writer in writers:
        writer.close()
    (folder / "colours.json").write_text(
        json.dumps(dict(zip(scene.cameras, (moments / len(poses)).tolist(), strict=True)))
    )


def driver(target: Path) -> None:
    target.write_text(context().info["GL_RENDERER"])


def _video(target: Path, size: tuple[int, int], fps: float, keyframes: int) -> Generator[None, bytes | None]:
    options = ["-preset", "veryfast", "-crf", "23", "-g", str(keyframes), "-movflags", "+faststart"]
    writer = imageio_ffmpeg.write_frames(
        str(target.absolute()), size, fps=fps, quality=None, macro_block_size=2, output_params=options
    )
    writer.send(None)
    return writer


def _labelled(rgb: Array, label: str) -> Image.Image:
    image = Image.fromarray(rgb)
    ImageDraw.Draw(image).text((10, 6), label, "white", font_size=20, stroke_width=2, stroke_fill="black")
    return image


def _sheet(images: list[Image.Image], columns: int) -> Image.Image:
    width, height = max(image.width for image in images), max(image.height for image in images)
    sheet = Image.new("RGB", (width * min(columns, len(images)), height * math.ceil(len(images) / columns)))
    for index, image in enumerate(images):
        sheet.paste(image, (width * (index % columns), height * (index // columns)))
    return sheet


if __name__ == "__main__":
    try:
        globals()[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])
    except (EfeError, RecordError, OSError) as error:
        sys.exit(str(error))
