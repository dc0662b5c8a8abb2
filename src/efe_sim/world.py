"""The protocol that a simulator implements. Nothing above it knows which simulator that is."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from numpy.typing import NDArray

if TYPE_CHECKING:
    from efe_sim.render.scene import Camera, Scene
    from efe_sim.render.store import Store

type Array = NDArray[Any]
type Row = Sequence[float]
type Quantities = Mapping[str, Sequence[float]]
type Contacts = frozenset[tuple[str, str]]  # Pairs of things that touch, each pair in alphabetical order.


class Mark(NamedTuple):
    """New pixels for part of a thing's surface."""

    thing: str
    top: int
    left: int
    pixels: Array  # uint8 (H, W, 3)


class Reading(NamedTuple):
    """What rules are judged on, at one moment."""

    quantities: Quantities
    contacts: Contacts
    surfaces: Mapping[str, Array] = {}  # By thing, the textures that can be marked, as they are until the next step.
    marks: Sequence[Mark] = ()  # What the last step changed in them.


class UnstableError(Exception):
    """The physics blew up."""


@dataclass(frozen=True)
class Mode:
    """One way of commanding a robot."""

    about: str
    columns: Sequence[str]
    units: Sequence[str]
    low: Row
    high: Row
    reduce: Callable[[Row], Row] | None = None  # A row as a row of the base mode, for the coming step.
    current: Callable[[], Row] | None = None  # The row that holds still; None if rows are rates rather than places.
    speed: Row | None = None  # The most that a waypoint move may change each column in a second.
    quaternions: Sequence[int] = ()  # The columns at which a `wxyz` begins; their `speed` is in radians.


class World(Protocol):
    """One instance of a task's scene, at its start when it is made."""

    control_dt: float
    modes: Mapping[str, Mode]
    base_mode: str  # What every mode reduces to, and what records and trajectories store.
    default_mode: str
    cameras: Mapping[str, "Camera"]
    sheet: Mapping[str, Any]  # What the agent may know of the robot: `about`, `proprio`, `joints`, `example`.
    markers: Collection[str]  # Objects that stand for a goal; only a privileged agent is told where they are.
    sim: Any  # The simulator itself, for a privileged agent; `sheet["sim"]` says what it is.

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        """Advance one control step under a row of the base mode. Raises UnstableError.

        `watch` is called at each physics step on the way, and may `read`; that must not change the outcome.
        """

    def hold(self) -> Row:
        """The row of the base mode that keeps the robot as it is."""

    def read(self) -> Reading:
        """The same named quantities at every step, and the contacts. Changes nothing."""

    def penetration(self) -> float:
        """The deepest overlap between any two shapes, in metres."""

    def proprio(self) -> dict[str, list[float]]:
        """What the robot's own sensors read."""

    def objects(self) -> dict[str, dict[str, list[float]]]:
        """The true pose and velocity of each named thing."""

    def state(self) -> Array:
        """Positions and velocities, float64: two runs that agree on them have not diverged."""

    def poses(self) -> Array:
        """Each body's position and quaternion, (bodies, 7): with `scene`, all that a picture needs."""

    def scene(self, store: "Store") -> "Scene":
        """What the cameras can see."""

    def save(self) -> Array:
        """Everything that the future depends on, so that another process can go on from here bit for bit."""

    def restore(self, snapshot: Array) -> None: ...

    def fingerprint(self) -> str:
        """A hash of the compiled model and the present state, comparable on one machine."""

    def fk(self, joints: Array) -> Array: ...

    def ik(self, pose: Array) -> Array | None: ...
