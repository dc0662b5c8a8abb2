"""MuJoCo Playground: quadrupeds, humanoids, arms and a hand. It has only rewards, so the success rules are ours."""
