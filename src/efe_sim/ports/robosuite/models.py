"""Physics runs on a model without visual meshes and textures, which are most of the time and memory of a build."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch
from xml.etree import ElementTree

import mujoco
from robosuite.utils.binding_utils import MjSim


def lean(make: Callable[[], Any]) -> Any:
    """The environment that `make` gives, with the whole model's XML in `whole_xml`."""
    given = []

    def compiled(xml: str) -> Any:
        given.append(xml)
        return MjSim(mujoco.MjModel.from_xml_string(_without_looks(xml)))

    with patch.object(MjSim, "from_xml_string", compiled):
        env = make()
    env.whole_xml = given[-1]
    return env


def _without_looks(xml: str) -> str:
    """Every geom keeps its number. Only group 0 has mass in robosuite, so nothing that moves changes."""
    root = ElementTree.fromstring(xml)
    for element in root.iter():
        element.attrib.pop("material", None)
        if "mesh" in element.attrib and [element.get(key) for key in ("group", "contype", "conaffinity")] == [*"100"]:
            del element.attrib["mesh"]
            element.attrib |= {"type": "sphere", "size": "0.001"}
    used = {geom.get("mesh") for geom in root.iter("geom")}
    for assets in root.iter("asset"):
        assets[:] = [asset for asset in assets if asset.tag == "mesh" and asset.get("name") in used]
    return ElementTree.tostring(root, encoding="unicode")
