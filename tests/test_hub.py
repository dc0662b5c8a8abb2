"""Models from the hub or from a user's folder. A stand-in takes the hub's place."""

import sys
from types import SimpleNamespace

import pytest
from PIL import Image

from efe import hub
from efe.errors import EfeError

RECIPE = {"hub": "makers/things", "variable": "EFE_THINGS", "paths": ["mug", "textures/oak"]}


def lay_out(folder, mug="<mujoco/>"):
    for name in ("mug", "textures", "unused"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "mug/mug.xml").write_text(mug)
    (folder / "unused/plate.xml").write_text("<mujoco/>")
    Image.new("RGB", (2048, 512)).save(folder / "textures/oak.png")


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {"EFE_CACHE": str(tmp_path / "cache")})

    def fetch(download=None):
        monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(snapshot_download=download))
        (kept := tmp_path / "kept").mkdir()
        hub.fetch(RECIPE, kept)
        return kept

    return fetch


def test_only_what_is_named_is_kept_and_textures_shrink(fetch):
    kept = fetch(lambda name, local_dir, **_: lay_out(local_dir))
    files = {str(path.relative_to(kept)) for path in kept.rglob("*") if path.is_file()}
    assert files == {"mug/mug.xml", "textures/oak.png", "contents"}
    with Image.open(kept / "textures/oak.png") as texture:
        assert texture.size == (1024, 256)


def test_a_failed_download_names_the_way_out_in_one_line(fetch):
    def download(*_, **__):
        raise OSError("no route.\nMore about it")

    with pytest.raises(EfeError, match=r"^could not download makers/things .*\(no route\); set EFE_THINGS to .*$"):
        fetch(download)


def test_a_folder_that_lacks_something_is_refused(fetch, tmp_path, monkeypatch):
    lay_out(tmp_path / "own")
    (tmp_path / "own/textures/oak.png").unlink()
    monkeypatch.setenv("EFE_THINGS", str(tmp_path / "own"))
    with pytest.raises(EfeError, match="which EFE_THINGS names, has no textures/oak"):
        fetch()


def test_folders_are_told_apart_by_their_contents(fetch, tmp_path, monkeypatch):
    found = []
    for name, mug in (("a", "<one/>"), ("b", "<one/>"), ("c", "<other/>")):
        lay_out(tmp_path / name, mug)
        monkeypatch.setenv("EFE_THINGS", str(tmp_path / name))
        found.append(hub.chosen(RECIPE))
    assert found[0] == found[1] != found[2]
