"""Small flat-pack furniture, built from picture instructions that are drawn from each scene. Levels run from one joint
to the whole piece. Parts are held by friction alone, and holes leave a pin about 0.5 mm on each side. Dropping a part
off the workbench scores 0, as does forcing one 2 mm into another.

The sensor solutions cover `side-table.one-leg` and `stool.one-dowel`, and no other level.
"""
