"""From traces to frames: theme, timeline, layout and panels. Nothing here takes a step."""
