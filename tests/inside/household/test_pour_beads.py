import mujoco
import numpy as np
from chores import Chore

from efe_sim.kit import geometry
from efe_sim.kit.beads import MarkedCup


def test_too_few_or_too_many_beads_fail_and_the_right_level_passes():
    chore = Chore("pour-beads.one-cup")
    world, jug = chore.world, chore.world["jug"]
    cup = next(thing for thing in world.things.values() if isinstance(thing, MarkedCup))
    leaning = chore.pilot.grasps(jug, tilts=[geometry.degrees(45), geometry.degrees(-45)])
    chore.pilot.pick(jug, [pose for pose in leaning if pose[2, 2] < 0], opening=0.6, load=jug.beads.each)

    seen = set()
    for count, bead in enumerate(reversed(jug.beads.each)):
        joint = world.data.joint(world.model.body_jntadr[world.bodies[bead.name]])
        joint.qpos[:3] = geometry.apply(world.pose(cup), (0.008 * np.cos(count), 0.008 * np.sin(count), 0.085))
        joint.qvel = 0
        del chore.pilot.carried[bead.name]
        mujoco.mj_forward(world.model, world.data)
        chore.episode.wait(30)
        level = jug.beads.level(world, cup)
        seen.add((int(np.digitize(level, cup.marks)), chore.episode.judge.failed_stage()))
    fill, put_back = f"fill the {cup.name}", "put the jug on the green mat"
    assert (0, fill) in seen and (1, put_back) in seen

    chore.pilot.place(jug, chore.pilot.poses_on(world["green mat"].top), opening=0.6)
    assert level > cup.marks[1] and chore.fault() == fill
