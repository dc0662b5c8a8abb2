"""What each port is compared with. A port adds a line to UPSTREAMS, and imports its simulator inside a function."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

SIZE = (640, 480)


@dataclass(frozen=True)
class Upstream:
    # Given the port's World: upstream's own step, as a function of a row of the base mode, without rendering.
    step: Callable = lambda world: world.sim.step
    # Given the World: a function that takes upstream's own picture at SIZE. Without one, the baseline is a single
    # colour pass of `mujoco.Renderer`, which is the least that a MuJoCo benchmark pays for an observation.
    picture: Callable | None = None
    groups: tuple[int, ...] = (0, 1, 2)  # The geom groups that `mujoco.Renderer` then draws.
    rows: int = 100  # In a chunk; fewer if holding still would end the episode sooner.


def robosuite_picture(world):
    """The port's physics runs on a model without visual meshes, so upstream's picture needs the whole one."""
    import mujoco

    model = mujoco.MjModel.from_xml_string(world.sim.whole_xml)
    model.body_pos, model.body_quat = world.model.body_pos, world.model.body_quat
    data = mujoco.MjData(model)
    data.qpos = world.data.qpos
    mujoco.mj_forward(model, data)
    whole = SimpleNamespace(model=model, data=data, poses=world.poses)
    return stock_renderer(whole, world.cameras["front"], world.groups, depth=False)


def maniskill_step(world):
    from efe_sim.suites.maniskill.world import action

    return lambda row: world.sim.step(action(world.sim, row))


def maniskill_picture(world):
    import gymnasium

    size = {"width": SIZE[0], "height": SIZE[1]}
    env = gymnasium.make(world.sim.spec.id, obs_mode="rgb+depth", render_backend="cpu", sensor_configs=size).unwrapped
    return lambda: env.get_obs()["sensor_data"]["base_camera"]["rgb"][0].numpy()


def playground_step(world):
    """Compiled, for one world. It holds still, as the port does."""
    import jax

    from efe_sealed.suites.playground import mjx

    env = mjx.environment(world.setup)
    start, step, still = mjx.start(env, world), jax.jit(env.step), np.zeros(env.action_size)
    return lambda _: [jax.block_until_ready(step(start, still)) for _ in range(world.setup.repeat)]


UPSTREAMS = {
    "gymnasium-robotics": Upstream(),
    "kinder": Upstream(rows=30),
    "libero": Upstream(picture=robosuite_picture, rows=20),
    "maniskill": Upstream(maniskill_step, maniskill_picture, rows=50),
    "metaworld": Upstream(rows=500),
    "myosuite": Upstream(rows=20),  # With slack muscles, a body soon falls.
    "robosuite": Upstream(picture=robosuite_picture, rows=20),
    "playground": Upstream(playground_step, rows=20),
}


def stock_renderer(world, camera, groups=(0, 1, 2), depth=True):
    """A function that gives `mujoco.Renderer`'s picture, at its default quality, from one of our cameras."""
    import mujoco

    eye, forward = np.linalg.inv(camera.world_to_camera(world.poses()))[:3, [3, 2]].T
    view, shown = mujoco.MjvCamera(), mujoco.MjvOption()
    view.lookat, view.distance = eye + forward, 1
    view.azimuth, view.elevation = np.degrees([np.arctan2(forward[1], forward[0]), np.arcsin(forward[2])])
    shown.geomgroup = [group in groups for group in range(len(shown.geomgroup))]
    world.model.vis.global_.fovy = np.degrees(camera.fovy)
    world.model.vis.global_.offwidth, world.model.vis.global_.offheight = SIZE
    renderer = mujoco.Renderer(world.model, *SIZE[::-1])

    def draw():
        renderer.update_scene(world.data, view, shown)
        renderer.disable_depth_rendering()
        rgb = renderer.render()
        if depth:
            renderer.enable_depth_rendering()
            renderer.render()
        return rgb

    return draw
