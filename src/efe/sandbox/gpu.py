"""An NVIDIA GPU for `--gpu`. The driver's libraries are the host's own, which every sandbox has under /usr."""

import json
import os
from pathlib import Path

from efe.errors import UsageError

VARIABLE = "EFE_GPU"
VENDOR_FILE = Path("/opt/efe/nvidia.json")
VENDOR = json.dumps({"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}})
GRAPHICS = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(VENDOR_FILE)}


def is_wanted() -> bool:
    return bool(os.environ.get(VARIABLE))


def arguments() -> list[str]:
    """For bubblewrap, after /dev has been made."""
    if not Path("/dev/nvidiactl").exists():
        raise UsageError("--gpu needs an NVIDIA GPU and its driver, and there is no /dev/nvidiactl")
    granted = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
    paths = sorted(Path("/dev").glob("nvidia*"))
    if all(number.isdecimal() for number in granted):  # As Ray and Slurm set it.
        paths = [path for path in paths if not path.name[6:].isdecimal() or path.name[6:] in granted]
    devices = [word for path in paths for word in ("--dev-bind", str(path), str(path))]
    return [*devices, "--ro-bind-try", "/sys/module/nvidia", "/sys/module/nvidia"]
