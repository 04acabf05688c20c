"""In fresh processes, because a test runner may have threads of its own."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="Work is not shared here."
)
START = """
import multiprocessing, os, threading, time
from gdviz.parallel import ahead, mapped
home = os.getpid()
"""


def test_the_later_half_runs_elsewhere_and_comes_back_in_order(python):
    program = "print(mapped(lambda n: (n, os.getpid() == home), range(3)))"
    assert python(START + program) == "[(0, True), (1, True), (2, False)]"


def test_nothing_is_forked_beside_a_thread(python):
    program = """
threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
print(mapped(lambda n: os.getpid() == home, range(2)))"""
    assert python(START + program) == "[True, True]"


def test_the_work_of_a_copy_that_dies_is_done_here(python):
    program = "print(mapped(lambda n: n if os.getpid() == home else os._exit(9), range(4)))"
    assert python(START + program) == "[0, 1, 2, 3]"


@pytest.mark.parametrize("items", [[1, 0], [0, 99]], ids=["there", "here"])
def test_an_error_is_raised_here_and_leaves_no_process(python, items):
    program = f"""
try:
    mapped(lambda n: time.sleep(n // 2) or 1 / n, {items})
except ZeroDivisionError:
    print(multiprocessing.active_children())"""
    assert python(START + program) == "[]"


def test_a_player_is_the_same_on_one_core(python):
    program = """
import gdviz, pathlib
animation, heard = gdviz.animate(gdviz.descend(iterations=3), frames=6), []
animation.save("two.html", progress=lambda *counts: heard.append(counts))
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
animation.save("one.html")
done, total = heard[-1]
print(done == total, len({each.read_bytes() for each in pathlib.Path().glob("*.html")}))"""
    assert python(START + program) == "True 1"


def test_items_come_in_order_and_a_copy_that_dies_is_continued_here(python):
    program = """
def items():
    for n in range(4):
        yield (n, True) if os.getpid() == home else (n, False) if n < 2 else os._exit(9)
with ahead(items) as made:
    print(list(made))"""
    assert python(START + program) == "[(0, False), (1, False), (2, True), (3, True)]"


LESSON = """
import gdviz, pathlib
lesson = gdviz.explain(gdviz.descend(), size="320x180", fps=5)
"""


def test_a_lesson_is_drawn_by_a_copy_and_is_the_same_on_one_core(python):
    program = """
helpers = set()
lesson.save("2.gif", "2.mp4", progress=lambda *_: helpers.update(multiprocessing.active_children()))
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
lesson.save("1.gif", "1.mp4")
print(len(helpers), len({each.read_bytes() for each in pathlib.Path().glob("[12].*")}))"""
    assert python(START + LESSON + program) == "1 2"


def test_a_lesson_that_is_called_off_leaves_no_process_and_no_file(python):
    program = """
try:
    lesson.save("a.mp4", progress=lambda done, _: 1 / (done - 5))
except ZeroDivisionError:
    print(multiprocessing.active_children(), os.listdir())"""
    assert python(START + LESSON + program) == "[] []"


def test_a_version_in_reserve_is_the_same_on_one_core(python):
    program = """
import gdviz, pathlib
trace, helpers = gdviz.descend(example="xor"), set()
gdviz.animate(trace, duration=5).save("whole.gif")
limited = gdviz.animate(trace, duration=5, max_size=int(0.91 * os.path.getsize("whole.gif")))
notes = limited.save("2.gif", progress=lambda *_: helpers.update(multiprocessing.active_children()))
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
limited.save("1.gif")
same = pathlib.Path("1.gif").read_bytes() == pathlib.Path("2.gif").read_bytes()
print(len(helpers), "25 to 20 a second" in notes[0], same)"""
    assert python(START + program) == "1 True True"
