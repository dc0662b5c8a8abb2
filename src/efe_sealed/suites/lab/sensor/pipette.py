"""Finds the plate as the smallest rectangle around its top, and which way round it lies from the well of dye."""

import re
from pathlib import Path

import numpy as np
from moves import transfer

from efe_client import connect
from efe_client.robot import Array

_TABLE, _FLOOR, _SIZE = 0.75, 0.003, (1280, 960)


def main() -> None:
    robot, text = connect(), Path("/app/instruction.md").read_text()
    rows, columns = map(int, re.findall(r"(\d+) lettered rows of (\d+)", text)[0])
    depth, pitch = (
        float(number) / {"cm": 100, "mm": 1000}[unit]
        for number, unit in (re.findall(p, text)[0] for p in (r"([\d.]+) (.m) deep", r"pitch of ([\d.]+) (.m)"))
    )
    capacity, stocks = float(re.findall(r"draws in (\d+)", text)[0]), re.findall(r"ell (\w+) (?:holds|as much)", text)

    view = robot.observe(["plate"], depth=True, size=_SIZE).cameras["plate"]
    points = view.point(*np.meshgrid(*map(np.arange, _SIZE)))
    top = points[abs(points[..., 2] - _TABLE - _FLOOR - depth) < 0.001][::7, :2]
    angles = np.radians(np.arange(-44, 44, 0.2))
    frames = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    axes = min(frames, key=lambda axes: np.ptp(top @ axes.T, axis=0).prod())
    middle = ((top @ axes.T).min(axis=0) + (top @ axes.T).max(axis=0)) / 2 @ axes
    red, green, blue = np.moveaxis(view.rgb.astype(float), 2, 0)
    dye = points[np.minimum(red, blue) > 2 * green + 10][:, :2].mean(axis=0)

    def well(name: str, way: int) -> Array:
        offset = np.array([(rows - 1) / 2 - (ord(name[0]) - ord("A")), (columns + 1) / 2 - int(name[1:])])
        return np.append(middle + way * pitch * offset @ axes, _TABLE + _FLOOR)

    way = min((-1, 1), key=lambda way: float(np.linalg.norm(well(stocks[0], way)[:2] - dye)))
    jobs = []
    for volume, share, name in re.findall(r"(\d+) µl(?: with (\d+)% of dye)? in ([A-H]\d+)", text):
        dyed = float(share or 100) / 100
        for stock, part in zip(stocks, (dyed, 1 - dyed), strict=False):
            jobs.append((well(stock, way), well(name, way), part * float(volume) / capacity))
    transfer(robot, jobs, depth)


if __name__ == "__main__":
    main()
