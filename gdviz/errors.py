"""The one exception that gdviz raises on purpose."""


class GdvizError(ValueError):
    """Bad usage or input. The message names the cause and, where there is one, the remedy."""
