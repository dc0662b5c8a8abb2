"""KinDER's 3-D tasks with dynamics, for TidyBot++ and the FR3."""
