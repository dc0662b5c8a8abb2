"""Fetch, Shadow hand, Adroit and Franka Kitchen tasks from Gymnasium-Robotics (Farama Foundation, MIT licence)."""
