"""From traces to marks: the timeline, the layout and the panels.

Nothing here takes a step or paints a pixel, and it needs only NumPy and contourpy.
"""
