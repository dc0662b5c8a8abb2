"""Flight and aerial manipulation, by the thrust of each rotor at 100 Hz. There is no autopilot: the agent writes one.

Motion capture gives the drone's own position and velocity, in the reading `mocap`. Everything else has to be seen.
A drone is felt as a box around its rotors, and the air is a linear drag: there is no downwash or ground effect.
"""
