"""References for the aerial suite. They fly with the autopilot of the sensor solutions."""
