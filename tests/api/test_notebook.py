import base64
import io
import re

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import gdviz


def test_a_trace_shows_as_a_table_and_an_animation_shows_itself():
    sources = ["import gdviz; trace = gdviz.descend(); trace", "gdviz.animate(trace, frames=5)"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    NotebookClient(notebook, kernel_name="python3").execute()
    table, animation = (cell.outputs[-1]["data"]["text/html"] for cell in notebook.cells)
    assert "<th>derivative_slope</th>" in table and "<td>-28.7000</td>" in table
    gif = base64.b64decode(re.search(r'base64,([^"]+)', animation)[1])
    assert Image.open(io.BytesIO(gif)).n_frames == 5


@pytest.mark.parametrize("options", [{"at": 3}, {"at": [0, 3]}, {"storyboard": 2}])
def test_a_notebook_shows_the_moments_that_were_asked_for(heights, options):
    animation = gdviz.animate(heights, size="400x300", **options)
    animation.save(name := "a.png" if "storyboard" in options else "a-%d.png")
    shown = re.findall(r'image/png;base64,([^"]+)" alt="([^"]+)', animation._repr_html_())
    assert [base64.b64decode(png) for png, _ in shown] == [
        file.read_bytes() for file in animation.files(name)
    ]
    assert ("Iteration 3." in shown[-1][1]) == ("at" in options)
