import base64
import io
import re

import nbformat
from nbclient import NotebookClient
from PIL import Image


def test_a_trace_shows_as_a_table_and_an_animation_shows_itself():
    sources = ["import gdviz; trace = gdviz.descend(); trace", "gdviz.animate(trace, frames=5)"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    NotebookClient(notebook, kernel_name="python3").execute()
    table, animation = (cell.outputs[-1]["data"]["text/html"] for cell in notebook.cells)
    assert "<th>derivative_slope</th>" in table and "<td>-28.7000</td>" in table
    gif = base64.b64decode(re.search(r'base64,([^"]+)', animation)[1])
    assert Image.open(io.BytesIO(gif)).n_frames == 5
