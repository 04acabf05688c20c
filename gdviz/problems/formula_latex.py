"""A formula that has been accepted, in the part of LaTeX that matplotlib sets."""

import ast

from gdviz.problems.formula import syntax_tree

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
"""How tightly each kind of expression binds."""
_MOST_CHARACTERS, _DEEPEST = 240, 5
"""No line of a picture holds more, and setting deeper nests is slow."""


def as_latex(formula: str) -> str | None:
    """None if it is too long to set."""
    if len(formula) > _MOST_CHARACTERS:
        return None
    latex, depth, deepest = _set(syntax_tree(formula))[0], 0, 0
    for letter in latex:
        depth += {"{": 1, "}": -1}.get(letter, 0)
        deepest = max(deepest, depth)
    return latex if deepest <= _DEEPEST else None


def _set(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.Constant(value=int() | float() as number):
            digits, _, power = f"{number:.15g}".partition("e")
            return (rf"{digits}\times 10^{{{int(power)}}}", _PRODUCT) if power else (digits, _ATOM)
        case ast.Name(id=name):
            return r"\pi " if name == "pi" else name, _ATOM
        case ast.UnaryOp(op=ast.USub()):
            return "{-}" + _operand(node.operand, _PRODUCT), _SUM
        case ast.UnaryOp():
            return _set(node.operand)
        case ast.Call(func=ast.Name(id=name), args=[inner]):
            forms = {"sqrt": r"\sqrt{{{}}}", "abs": "|{}|"}
            return forms.get(name, f"\\{name}({{}})").format(_set(inner)[0]), _ATOM
    assert isinstance(node, ast.BinOp)
    return _binary(node)


def _binary(node: ast.BinOp) -> tuple[str, int]:
    match node.op:
        case ast.Add() | ast.Sub():
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            return f"{_set(node.left)[0]} {sign} {_operand(node.right, _PRODUCT)}", _SUM
        case ast.Pow():
            return f"{_operand(node.left, _ATOM)}^{{{_set(node.right)[0]}}}", _POWER
    # A leading minus needs no brackets, but the product then binds as loosely as it does.
    is_negated = isinstance(node.left, ast.UnaryOp) and isinstance(node.left.op, ast.USub)
    left = _set(node.left)[0] if is_negated else _operand(node.left, _PRODUCT)
    right = _operand(node.right, _POWER)
    if isinstance(node.op, ast.Div):
        between = "/"
    else:
        # Side by side, 2 and 3 would read as 23, and 1/2 and x as 1/(2x).
        between = r" \cdot " if right[0].isdigit() or "/" in left else r"\,"
    return left + between + right, _SUM if is_negated else _PRODUCT


def _operand(node: ast.expr, tightness: int) -> str:
    latex, own = _set(node)
    return latex if own >= tightness else f"({latex})"
