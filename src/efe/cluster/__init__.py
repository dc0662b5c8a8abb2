"""Trials on a Ray cluster, whose nodes share no disk with the job."""
