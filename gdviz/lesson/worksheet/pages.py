"""A worksheet laid out on upright pages, in points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from gdviz.lesson.worksheet.expression import Expression, latex_pieces
from gdviz.lesson.worksheet.sheet import (
    BLANK,
    Beside,
    Block,
    Cell,
    Equations,
    Heading,
    Named,
    Paragraph,
    Sheet,
    Table,
)
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Drawing, Label, Mark, Rules
from gdviz.scene.theme import THEMES
from gdviz.scene.typesetting import Typesetter
from gdviz.text import Words
from gdviz.text.plain import BEFORE_A_TERM

A4 = 595, 842
THEME = THEMES["light"]
"""Paper is white, whatever the slides are."""
_FAINT = THEME.faint(THEME.axis, 0.5)
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 547, 50, 776
"""Letter paper is 50 points shorter, and still has room for all of this and the page's number."""
_TAB = 345
"""Where lines of working start beside their tables, if they fit."""
_SIZES = ((10.5, 1), (9.5, 1), (10.5, 2), (9.5, 2), (8.5, 2), (7.5, 2))
"""Of the type, each with the most pages for which it is chosen."""
_SIZE_FOR_MANY_PAGES = 8.5
_HANDWRITING = 25
"""The height of a line that is written by hand."""
_FEWEST_RULED_LINES, _MOST_UNSPLIT_ROWS = 3, 15
_LEADING, _RULE_LEADING, _FRACTION_LEADING, _MATHS_SIZE = 1.45, 1.75, 3.1, 1.12
_PADDING, _GUTTER, _SPACE, _NARROWEST_PARAGRAPH, _WIDEST_NAME = 0.55, 2, 0.6, 17, 11
"""These and the leadings are in ems."""
_MOST_COLUMNS, _MOST_LINES, _LONGEST_FORMULA = 3, 30, 100


@dataclass
class _Band:
    """A strip across the page that is never split. Its marks are measured from its top."""

    height: float
    marks: list[Label | Rules] = field(default_factory=list)
    keeps_next: bool = False
    header: "_Band | None" = None
    """That of its table, to repeat if it starts a page."""

    def placed(self, top: float) -> list[Label | Rules]:
        return [
            replace(mark, y=mark.y + top)
            if isinstance(mark, Label)
            else replace(mark, ends=[(a, b + top, c, d + top) for a, b, c, d in mark.ends])
            for mark in self.marks
        ]


def _joined(bands: Sequence[_Band]) -> _Band:
    tops = [0, *accumulate(band.height for band in bands)]
    marks = [mark for band, top in zip(bands, tops, strict=False) for mark in band.placed(top)]
    return _Band(tops[-1], marks)


def pages_of(sheet: Sheet, typesetter: Typesetter, words: Words) -> list[Drawing]:
    layouts: dict[float, list[list[_Band]]] = {}
    for size, most in (*_SIZES, (_SIZE_FOR_MANY_PAGES, 0)):
        layout = _Layout(typesetter, size)
        pages = layouts[size] = layouts.get(size) or _paginated(list(layout.sheet(sheet)))
        if len(pages) <= most:
            break
    if sheet.space:
        pages[-1] += layout.ruled(sheet.space, _BOTTOM - _TOP - _joined(pages[-1]).height)
    drawings = []
    for number, bands in enumerate(pages, 1):
        marks = list[Mark](_joined(bands).placed(_TOP))
        if len(pages) > 1:
            text = words("worksheet.page", number=number, total=len(pages))
            marks.append(typesetter.label(text, _RIGHT, _BOTTOM + 8, 8, THEME.muted, RIGHT))
        drawings.append(Drawing(marks))
    return drawings


def _paginated(bands: list[_Band]) -> list[list[_Band]]:
    pages: list[list[_Band]] = [[]]
    waiting: list[_Band] = []
    for band in bands:
        waiting.append(band)
        if band.keeps_next and band is not bands[-1]:
            continue
        if pages[-1] and sum(each.height for each in pages[-1] + waiting) > _BOTTOM - _TOP:
            pages.append([waiting[0].header] if waiting[0].header else [])
        pages[-1] += waiting
        waiting = []
    return pages


@dataclass(frozen=True)
class _Layout:
    typesetter: Typesetter
    size: float

    def sheet(self, sheet: Sheet) -> Iterator[_Band]:
        setter = self.typesetter
        title = setter.label(sheet.title, _LEFT, 14, 18, THEME.ink, bold=True)
        subtitle = setter.label(sheet.subtitle, _LEFT, 35, 11, THEME.muted)
        yield _Band(44, [setter.fit(each, _RIGHT - _LEFT, 0.6) for each in (title, subtitle)])
        if sheet.fields:
            band, edges = _Band(_HANDWRITING + 6), (_LEFT, 0.68 * _RIGHT, _RIGHT + 12)
            for text, (left, right) in zip(sheet.fields, pairwise(edges), strict=True):
                label = setter.fit(self._label(text, left, _HANDWRITING - 4), (right - left) / 2)
                line = (label.box.right + 4, _HANDWRITING, right - 12, _HANDWRITING)
                band.marks += [label, Rules([line], THEME.axis)]
            yield band
        for block in sheet.blocks:
            yield from self._block(block, _LEFT)

    def ruled(self, heading: str, room: float) -> list[_Band]:
        top = self._heading(Heading(heading))
        count = int((room - top.height) // _HANDWRITING)
        line = _Band(_HANDWRITING, [Rules([(_LEFT, _HANDWRITING, _RIGHT, _HANDWRITING)], _FAINT)])
        return [top, *[line] * count] if count >= _FEWEST_RULED_LINES else []

    def _ems(self, ems: float) -> int:
        """Whole points, on which text and rules are set."""
        return round(ems * self.size)

    def _label(self, text: str, x: float, y: float, align: float = LEFT) -> Label:
        return self.typesetter.label(text, x, y, self.size, THEME.ink, align)

    def _block(self, block: Block, left: float) -> list[_Band]:
        match block:
            case Heading():
                return [self._heading(block)]
            case Paragraph(text):
                line, room = self._ems(_LEADING), _RIGHT - left
                first = self._label(text, left, line / 2)
                labels = self.typesetter.wrap(first, room, _MOST_LINES, line / self.size)
                bands = [_Band(line * len(labels), [*labels], keeps_next=True)]
            case Equations():
                bands = self._equations(block, left)
            case Table():
                bands = self._table(block, left)
            case Beside():
                return self._beside(block)
        bands[-1].height += self._ems(_SPACE)
        return bands

    def _heading(self, heading: Heading) -> _Band:
        height, size = self._ems(2 if heading.is_minor else 2.7), self.size
        label = replace(self._label("", _LEFT, height - size), bold=True)
        if not heading.is_minor:
            label = replace(label, size=1.2 * size, colour=THEME.model)
        label = self.typesetter.fit(self.typesetter.reworded(label, heading.text), _RIGHT - _LEFT)
        return _Band(height, [label], keeps_next=True)

    def _beside(self, block: Beside) -> list[_Band]:
        table = _joined(self._block(block.table, _LEFT))
        edge = max(m.box.right if isinstance(m, Label) else m.ends[0][2] for m in table.marks)
        left = edge + self._ems(_GUTTER)
        widths = [self._widest(each) for each in block.rest if isinstance(each, Equations)]
        if left + max([self._ems(_NARROWEST_PARAGRAPH), *widths]) > _RIGHT:
            bands = [self._block(each, _LEFT) for each in block.rest]
            said = int(bool(bands) and isinstance(block.rest[0], Paragraph))
            return [band for each in (*bands[:said], [table], *bands[said:]) for band in each]
        if len(widths) == len(block.rest) and _TAB + max(widths, default=0) <= _RIGHT:
            left = max(left, _TAB)
        rest = _joined([band for each in block.rest for band in self._block(each, left)])
        return [_Band(max(table.height, rest.height), table.marks + rest.marks)]

    def _widest(self, block: Equations) -> float:
        lines = (line for group in block.groups for line in group)
        return max(self.typesetter.width(line.text, self.size) for line in lines)

    def _equations(self, block: Equations, left: float) -> list[_Band]:
        """In as many columns as there is room for. A group that is too wide takes a whole row."""
        room, gutter = _RIGHT - left, self._ems(_GUTTER)
        groups = [
            _joined([self._line(line, block.are_rules, room) for line in group])
            for group in block.groups
        ]
        widths = [max(m.box.right for m in each.marks if isinstance(m, Label)) for each in groups]
        fitting = int((room + gutter) // (max(widths) + gutter))
        columns = min(max(fitting, 2 if block.are_rules else 1), _MOST_COLUMNS)
        pitch, rows, x = (room + gutter) / columns, list[list[_Band]](), room
        for group, width in zip(groups, widths, strict=True):
            if x + width > room:
                x = 0
                rows.append([])
            marks = [replace(m, x=m.x + left + x) for m in group.marks if isinstance(m, Label)]
            rows[-1].append(_Band(group.height, [*marks]))
            x += pitch * -(-(width + gutter) // pitch)
        gap = self._ems(_SPACE / 2) if any(len(group) > 1 for group in block.groups) else 0
        bands = []
        for row in rows:
            height = max(each.height for each in row)
            drops = ((height - each.height) / 2 if block.are_rules else 0 for each in row)
            placed = [m for each, drop in zip(row, drops, strict=True) for m in each.placed(drop)]
            bands.append(_Band(height + gap, placed))
        return bands

    def _line(self, line: Expression, is_rule: bool, room: float) -> _Band:
        setter, indent = self.typesetter, self._ems(_GUTTER)
        if is_rule:
            height = self._ems(_FRACTION_LEADING if r"\dfrac" in line.latex else _RULE_LEADING)
            size, pieces = _MATHS_SIZE * self.size, latex_pieces(line, _LONGEST_FORMULA)
            labels = [setter.label(each, 0, 0, size, THEME.ink, maths=True) for each in pieces]
            labels = [setter.fit(label, room - indent, smallest=0) for label in labels]
        else:
            height, labels = self._ems(_LEADING), [self._label(line.text, 0, 0)]
            if labels[0].width > room:
                breaks = f"{BEFORE_A_TERM}| (?== )"
                labels = setter.wrap(labels[0], room - indent, _MOST_LINES, 0, breaks)
        placed = (each.at(indent if n else 0, (n + 0.5) * height) for n, each in enumerate(labels))
        return _Band(height * len(labels), [*placed])

    def _table(self, table: Table, left: float) -> list[_Band]:
        rows = [[self._cell(cell) for cell in row] for row in (table.headings, *table.rows)]
        padding, room = self._ems(_PADDING), _RIGHT - left
        for n in range(0 if table.holds_answers else len(table.headings)):
            column = self._aligned([row[n] for row in rows[1:]], [row[n] for row in table.rows])
            for row, label in zip(rows[1:], column, strict=True):
                row[n] = label
        columns = zip(*rows, strict=True)
        widths = [max(e.width - e.x for e in column) + 2 * padding for column in columns]
        shrink = min(1, room / sum(widths))
        if table.holds_answers:
            widths = _spread(widths, room, table) if shrink == 1 else widths
        edges = [left + shrink * each for each in (0, *accumulate(widths))]
        has_blanks = any(BLANK in row for row in table.rows)
        bands: list[_Band] = []
        for n, (labels, cells) in enumerate(zip(rows, (table.headings, *table.rows), strict=True)):
            height = self._ems(1.75 if table.holds_answers or not n else _LEADING)
            band = _Band(_HANDWRITING if has_blanks and n else height)
            for label, (start, end) in zip(labels, pairwise(edges), strict=True):
                x, align = end + shrink * (label.x - padding), RIGHT
                if table.holds_answers:
                    x, align = (start + end) / 2, CENTRE
                if label.text:
                    colour, size = label.colour if n else THEME.muted, label.size * shrink
                    placed = label.at(x, band.height / 2, align)
                    band.marks.append(replace(placed, size=size, colour=colour))
            band.marks += self._borders(table, n, cells, edges, band.height)
            if n < len(table.rows):
                # Only a long table is split, and never within an iteration or before its last row.
                is_short = len(table.rows) <= _MOST_UNSPLIT_ROWS
                band.keeps_next = is_short or n in (0, len(rows) - 2) or table.rows[n][0] is None
            band.header = bands[0] if n else None
            bands.append(band)
        if table.caption:
            caption = self._line(table.caption, False, room)
            marks = [replace(m, x=m.x + left) for m in caption.marks if isinstance(m, Label)]
            bands.insert(0, _Band(caption.height, [*marks], keeps_next=True))
        return bands

    def _aligned(self, labels: list[Label], cells: list[Cell]) -> list[Label]:
        """Each figure is moved to the left by the decimals that it lacks."""
        pairs = zip(labels, cells, strict=True)
        figures = [
            e for e, cell in pairs if isinstance(cell, Expression) and cell.value is not None
        ]
        if any("×" in label.text for label in figures):
            return labels  # Powers of ten leave nothing to line up.
        tails = {e: self.typesetter.width(e.text.lstrip("−0123456789"), self.size) for e in figures}
        longest = max(tails.values(), default=0)
        return [e.at(tails[e] - longest, e.y) if e in tails else e for e in labels]

    def _cell(self, cell: Cell) -> Label:
        if isinstance(cell, Named):
            name = self.typesetter.fit(self._label(cell.name, 0, 0), self._ems(_WIDEST_NAME), 1)
            return self._label(f"{name.text} ({cell.symbol.text})", 0, 0)
        return self._label(cell.text if isinstance(cell, Expression) else cell or "", 0, 0)

    def _borders(
        self, table: Table, n: int, cells: Sequence[Cell], edges: list[float], height: float
    ) -> list[Rules]:
        """Of row `n`, counted from the headings."""
        left, right, last = edges[0], edges[-1], len(table.rows)
        if not table.holds_answers:
            is_ruled = not n or n == (last - 1 if table.has_totals else last)
            return [Rules([(left, height, right, height)], THEME.axis)] if is_ruled else []
        # An iteration's number and loss span its rows, and the last row ends at its loss.
        used = max(place for place, cell in enumerate(cells, 1) if cell is not None)
        below = table.rows[n] if n < last else cells
        start = next(place for place, cell in enumerate(below) if cell is not None)
        ends = [(edges[0 if n == last else start], height, edges[used], height)]
        ends += [(x, 0, x, height) for x in edges[: used + 1]]
        return [Rules(ends if n else [*ends, (left, 0, right, 0)], THEME.axis)]


def _spread(widths: list[float], room: float, table: Table) -> list[float]:
    """Across the page. The spare room goes to the columns of figures, and evens them out."""
    labelled = [n for n, cell in enumerate(table.rows[0]) if not n or _is_symbol(cell)]
    figures = [n for n in range(len(widths)) if n not in labelled]
    even = (room - sum(widths[n] for n in labelled)) / len(figures)
    if even < max(widths[n] for n in figures):
        return [width * room / sum(widths) for width in widths]
    return [even if n in figures else width for n, width in enumerate(widths)]


def _is_symbol(cell: Cell) -> bool:
    return isinstance(cell, Expression) and cell.value is None
