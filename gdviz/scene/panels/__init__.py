"""The panels, one to a module. `registry` has them by name, and `defaults` picks them for a run."""

from gdviz.scene.context import PanelContext
from gdviz.scene.panels.panel import Panel
from gdviz.scene.panels.registry import PANEL_SPECS, register_panel

__all__ = ["PANEL_SPECS", "Panel", "PanelContext", "register_panel"]
