"""Work for four- and five-fingered hands: with the fingers alone, on everyday things, and with tools. Things are held
by friction alone. Every task allows 20 resets, and a drop or a knock ends the episode.

In `turn-knob`, `reorient-cube` and `swap-balls` the hand is bolted to a stand, and only its fingers have joints.
Success is hidden there, so that a script cannot stir the fingers blindly until it is told to stop.

In the rest the hand is carried by an unseen six-axis stage, a proxy for an arm. A tool has to be picked up from the
table, and touching its work with the hand, however briefly, is a foul.

The references of `reorient-cube` and `swap-balls` search over snapshots of the true state. The sensor solutions are
for the levels `drive-nail.block` and `turn-page.board`.
"""
