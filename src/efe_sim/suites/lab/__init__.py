"""Bench work in a wet lab: tubes, a centrifuge, a pipette, a mixer and a balance. Labels, cards and displays have to be
read by camera; `observe(size=...)` gives sharper pictures.
"""
