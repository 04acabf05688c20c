"""Turn a file, arrays or a data frame into a `Dataset`."""

from gdviz.data.arrays import table_of
from gdviz.data.dataset import Dataset
from gdviz.data.read import read_table
from gdviz.data.select import select
from gdviz.data.table import Table

__all__ = ["Dataset", "Table", "read_table", "select", "table_of"]
