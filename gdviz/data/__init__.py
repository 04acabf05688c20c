"""Turn a file, arrays or a data frame into a `Dataset`."""

from gdviz.data.dataset import Dataset
from gdviz.data.options import DataOptions
from gdviz.data.read import Table, as_dataset, read_dataset, read_table

__all__ = ["DataOptions", "Dataset", "Table", "as_dataset", "read_dataset", "read_table"]
