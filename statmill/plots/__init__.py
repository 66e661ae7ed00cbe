"""Plots as SVG to put inside a page. They need no script, style sheet or network."""

from statmill.plots.charts import Line, Look, Point, bars, histogram, lines
from statmill.plots.svg import sparkline

__all__ = ["Line", "Look", "Point", "bars", "histogram", "lines", "sparkline"]
