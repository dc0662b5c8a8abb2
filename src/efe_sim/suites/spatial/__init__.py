"""The only statement of the goal is `/app/goal.png`, a camera's view of the finished scene with the robot left out.
Success is hidden, and the goal is secret in every setting: the start is drawn without regard to it, and the rule's text
is the same for every seed.

At the `other-view` levels the picture comes from a viewpoint that the agent is not told, and has no camera at.
"""
