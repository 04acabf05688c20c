"""Turn a file, arrays or a data frame into a `Dataset`."""

from gdviz.data.dataset import Dataset

__all__ = ["Dataset"]
