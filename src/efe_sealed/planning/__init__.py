"""What the references of several suites share: a sampling-based planner, and scripted skills."""
