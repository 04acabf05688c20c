"""Arithmetic in x and y, with exact derivatives. A formula is parsed and never executed."""

import ast
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError

Dual = tuple[Any, Any]
"""A value, and its derivative along one direction."""
Term = Callable[[dict[str, Dual]], Dual]

_CONSTANTS = {"pi": np.pi, "e": np.e}
_FUNCTIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda u: -np.sin(u)),
    "tan": (np.tan, lambda u: 1 / np.cos(u) ** 2),
    "tanh": (np.tanh, lambda u: 1 - np.tanh(u) ** 2),
    "exp": (np.exp, np.exp),
    "log": (np.log, lambda u: 1 / u),
    "sqrt": (np.sqrt, lambda u: 0.5 / np.sqrt(u)),
    "abs": (np.abs, np.sign),
}


def _power(u: Any, du: Any, v: Any, dv: Any) -> Dual:
    by_base = v * u ** (v - 1)
    if np.count_nonzero(v == 0):
        by_base = np.where(v == 0, 0, by_base)
    # A constant exponent must not bring in the logarithm of a negative base.
    return u**v, by_base * du + (u**v * np.log(u) * dv if np.count_nonzero(dv) else 0)


_OPERATORS: dict[type, Callable[[Any, Any, Any, Any], Dual]] = {
    ast.Add: lambda u, du, v, dv: (u + v, du + dv),
    ast.Sub: lambda u, du, v, dv: (u - v, du - dv),
    ast.Mult: lambda u, du, v, dv: (u * v, du * v + u * dv),
    ast.Div: lambda u, du, v, dv: (u / v, (du - u / v * dv) / v),
    ast.Pow: _power,
}


def syntax_tree(formula: str) -> ast.expr:
    limits.refuse_above(limits.FORMULA_CHARACTERS, len(formula), "characters in a formula")
    spellings = {"^": "**", "²": "**2", "³": "**3", "−": "-", "×": "*", "·": "*"}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(formula.translate(str.maketrans(spellings)).strip(), mode="eval")
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise GdvizError(
            f"Cannot read the formula {formula!r}. Check its brackets, and write 10*y for 10y."
        ) from None
    return tree.body


def parse(formula: str) -> tuple[Term, tuple[str, ...]]:
    """The formula as a function of dual numbers, and its variables."""
    tree = syntax_tree(formula)
    term = _compiled(tree)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if "x" not in names:
        raise GdvizError(f"The formula {formula!r} must use x, or x and y.")
    return term, ("x", "y") if "y" in names else ("x",)


def _compiled(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return _constant(number)
        case ast.Name(id=name) if name in _CONSTANTS:
            return _constant(_CONSTANTS[name])
        case ast.Name(id="x" | "y" as name):
            return lambda variables: variables[name]
        case ast.UnaryOp(op=ast.UAdd()):
            return _compiled(node.operand)
        case ast.UnaryOp(op=ast.USub()):
            return _chained(np.negative, lambda _: -1.0, _compiled(node.operand))
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(number))) if number:
            # The usual power, which needs none of the general one's care.
            n = _compiled(node.right)({})[0]
            return _chained(lambda u: u**n, lambda u: n * u ** (n - 1), _compiled(node.left))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            rule, left, right = (
                _OPERATORS[type(node.op)],
                _compiled(node.left),
                _compiled(node.right),
            )
            return lambda variables: rule(*left(variables), *right(variables))
        case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]) if name in _FUNCTIONS:
            return _chained(*_FUNCTIONS[name], _compiled(inner))
    raise GdvizError(
        f"A formula cannot hold {ast.unparse(node)!r:.60}. It may use numbers, x, y, pi, e, "
        f"+ - * / ^ and {', '.join(_FUNCTIONS)}. The named functions are rosenbrock, "
        "himmelblau, beale, saddle and ravine."
    )


def _constant(number: float) -> Term:
    dual = np.float64(number), 0.0
    return lambda _: dual


def _chained(outer: Callable[[Any], Any], derivative: Callable[[Any], Any], inner: Term) -> Term:
    def term(variables: dict[str, Dual]) -> Dual:
        value, slope = inner(variables)
        return outer(value), derivative(value) * slope

    return term
