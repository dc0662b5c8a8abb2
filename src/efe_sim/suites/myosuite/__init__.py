"""MyoSuite: musculoskeletal models of a finger, an elbow, a hand, an arm, a torso and legs."""
