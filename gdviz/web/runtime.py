"""The release of Pyodide that a static playground runs under."""

PYODIDE_VERSION = "314.0.8"
