"""Drones and a car. They float free, and their motors are commanded directly. docs/robots.md has the sources."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from efe_sim.robots.robot import Joint, Lens, Motor, Robot, Spec, Vector, model_file, model_path

_ROTORS = ("front_right", "rear_right", "rear_left", "front_left")


@dataclass(frozen=True)
class _Airframe:
    file: str
    mass: float
    inertia: Vector  # The model's, about the body's axes.
    arm: float  # From the middle to each rotor, along x and along y.
    thrust: float  # The most that a rotor gives, in N.
    twist: float  # N m of reaction for each N of it.
    lag: float  # Seconds.
    drag: Vector  # N for each m/s along the body's axes.

    def spec(self) -> Spec:
        spec = model_file("drones", self.file)
        for spare in (spec.body("drone_fused"), spec.geom("col_sphere")):
            spec.delete(spare)
        spec.delete(next(mesh for mesh in spec.meshes if mesh.name.endswith("_fused")))
        body, hull = spec.body("drone"), spec.geom("col_box")
        hull.contype, hull.conaffinity, hull.condim, hull.solref = 1, 1, 3, (0.005, 1)
        body.pos = (0, 0, hull.size[2] - hull.pos[2])
        body.add_freejoint()
        site = mujoco.mjtTrn.mjTRN_SITE
        for number, name in enumerate(_ROTORS):
            gear = (0, 0, 1, 0, 0, self.twist * (1 if number % 2 else -1))
            rotor = spec.add_actuator(name=name, trntype=site, target=f"motor{number}", gear=gear)
            rotor.dyntype, rotor.dynprm[0] = mujoco.mjtDyn.mjDYN_FILTEREXACT, self.lag
            rotor.ctrlrange, rotor.ctrllimited = (0, self.thrust), True
        for axis, drag in zip(np.eye(3, 6), self.drag, strict=True):
            air = spec.add_actuator(trntype=site, target="CoM", gear=axis, biastype=mujoco.mjtBias.mjBIAS_AFFINE)
            air.biasprm[2] = -drag
        return spec

    def robot(self, name: str, about: str, nose: float) -> Robot:
        rows = (
            f"Each rotor's thrust, which follows its command with a time constant of {self.lag:g} s. The rotors are "
            f"{self.arm:g} m from the middle along both x and y. For each N, front_left and rear_right twist the body "
            f"anticlockwise from above by {self.twist:g} N m, and the other two clockwise. Waiting keeps the thrusts."
        )
        return Robot(
            name,
            "drone",
            f"{about} of {self.mass:g} kg, with no autopilot. It is felt as a box around its rotors. About its x, y "
            f"and z its moments of inertia are {self.inertia} kg m², and along them the air drags it by {self.drag} N "
            "for each m/s.",
            "Crazyflow, MIT",
            self.spec,
            cameras={"nose": Lens("on the front, looking ahead", "drone", (nose, 0, 0), (10, 0, -1), fovy=70)},
            control_dt=0.01,
            motors=[Motor(rotor, "N", 0, self.thrust) for rotor in _ROTORS],
            trunk="drone",
            mode=("thrust", rows),
        )


CRAZYFLIE = _Airframe(
    "cf2x_L250.xml", 0.0328, (2.395e-5, 2.395e-5, 3.235e-5), 0.0325, 0.12, 0.007, 0.145, (0.015, 0.015, 0.0139)
).robot("crazyflie", "A Bitcraze Crazyflie 2 quadrotor", 0.03)
X500 = _Airframe("hb_x500.xml", 2.28, (0.024, 0.024, 0.044), 0.17678, 12.13, 0.016, 0.071, (0.803, 0.803, 1.014)).robot(
    "x500", "A Holybro X500 quadrotor", 0.125
)

_WHEELBASE, _HALF_TRACK, _RADIUS, _LOCK = 0.325, 0.1, 0.05, 0.34
_TOP_SPEED, _PULL = 4.0, 30.0


def _racecar() -> Spec:
    """The sizes and masses of its URDF, with Ackermann steering and four driven wheels on open differentials."""
    spec, shapes = mujoco.MjSpec(), mujoco.mjtGeom
    spec.compiler.degree = False

    def show(body: Spec, file: str, colour: Vector, **place: Vector) -> None:
        mesh = spec.add_mesh(name=file, file=model_path("racecar", "meshes/" + file))
        mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        body.add_geom(
            type=shapes.mjGEOM_MESH, meshname=file, rgba=(*colour, 1), contype=0, conaffinity=0, mass=0, **place
        )

    car = spec.worldbody.add_body(name="chassis", pos=(0, 0, _RADIUS))
    car.add_freejoint()
    car.mass, car.ipos, car.inertia, car.explicitinertial = 4.2, (0.1477, 0, 0), (0.0106, 0.0504, 0.0587), True
    show(car, "chassis.STL", (0.1, 0.2, 0.7))
    show(car, "hokuyo.obj", (0.25, 0.25, 0.25), pos=(0.265, 0, 0.075))
    box = shapes.mjGEOM_BOX
    car.add_geom(type=box, size=(0.0165, 0.0875, 0.015), pos=(0.39, 0, 0.04), rgba=(0.7, 0.7, 0.72, 1))
    car.add_geom(type=box, size=(0.23, 0.07, 0.05), pos=(0.17, 0, 0.03), group=3, solref=(0.005, 1))

    knuckle = {"mass": 0.1, "inertia": (4e-6,) * 3, "explicitinertial": True}
    car.add_body(pos=(_WHEELBASE, 0, 0), **knuckle | {"mass": 0.001}).add_joint(
        name="steering", range=(-_LOCK, _LOCK), armature=0.005
    )
    drive = spec.add_tendon(name="drive")
    for side, sign in (("left", 1), ("right", -1)):
        front = car.add_body(pos=(_WHEELBASE, sign * _HALF_TRACK, 0), **knuckle)
        front.add_joint(name=f"{side}_steering", armature=0.002)
        linkage = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=f"{side}_steering", name2="steering")
        inward = sign * _HALF_TRACK / _WHEELBASE
        linkage.data[:4], linkage.solref = (0, 1, inward, inward**2), (0.004, 1)
        for axle, parent, y in (("front", front, 0), ("rear", car, sign * _HALF_TRACK)):
            name = f"{side}_{axle}_wheel"
            wheel = parent.add_body(name=name, pos=(0, y, 0), quat=(math.sqrt(0.5), math.sqrt(0.5), 0, 0))
            wheel.add_joint(name=name, axis=(0, 0, -1), damping=0.001, armature=0.0005)
            tyre = wheel.add_geom(type=shapes.mjGEOM_ELLIPSOID, size=(_RADIUS, _RADIUS, 0.0225), mass=0.34, group=3)
            tyre.pos, tyre.solref, tyre.priority = (0, 0, -sign * 0.0225), (0.005, 1), 1
            show(wheel, name + ".obj", (0.12, 0.12, 0.12))
            drive.wrap_joint(name, _RADIUS / 4)
            spec.add_exclude(bodyname1="chassis", bodyname2=name)
    motor = spec.add_actuator(name="speed", trntype=mujoco.mjtTrn.mjTRN_TENDON, target="drive")
    motor.set_to_velocity(kv=80)
    motor.ctrlrange, motor.ctrllimited = (-_TOP_SPEED, _TOP_SPEED), True
    motor.forcerange, motor.forcelimited = (-_PULL, _PULL), True
    return spec


RACECAR = Robot(
    "racecar",
    "car",
    f"An MIT RACECAR of 5.8 kg, with a wheelbase of {_WHEELBASE} m and four driven wheels. Its frame is at the middle "
    "of its rear axle.",
    "MIT RACECAR by way of PyBullet, zlib",
    _racecar,
    cameras={"nose": Lens("on the front, looking ahead", "chassis", (0.41, 0, 0.04), (3, 0, -0.1), fovy=65)},
    limbs=[Joint("steering", speed=3.2, effort=2, stiffness=30, damping=0.7)],
    motors=[Motor("speed", "m/s", -_TOP_SPEED, _TOP_SPEED)],
    trunk="chassis",
    mode=(
        "drive",
        f"The steering angle, positive to the left, and the wheels' speed, which the motor seeks with up to {_PULL:g} "
        "N. Waiting brakes.",
    ),
)
