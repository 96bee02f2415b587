"""The report's charts, as SVG images. Runs go by number and colour; the page gives their names."""

import warnings
from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart, after a grey for the first run.
COLOURS = ("#4b5563", "#0072b2", "#d55e00", "#009e73", "#b8568c", "#b87d00", "#2f97d1", "#6b4fbb")
BETTER, WORSE, INK, FAINT = "#0b7a55", "#c2410c", "#374151", "#9ca3af"
RECALLS = [tenths / 10 for tenths in range(11)]


def colour(run: int) -> str:
    return COLOURS[run % len(COLOURS)]


def trade_off(points: Mapping[int, tuple[float, float]], x_label: str, y_label: str, direction: int) -> str:
    """Each run as a numbered dot, and a line through those that no run beats on both axes."""
    axes = _axes(x_label, y_label, 5.4, 3.5)
    frontier: list[tuple[float, float]] = []
    for x, y in sorted(points.values(), key=lambda point: (-point[0], -direction * point[1])):
        if not frontier or direction * y > direction * frontier[-1][1]:
            frontier.append((x, y))
    axes.plot([x for x, _ in frontier], [y for _, y in frontier], color=FAINT, linewidth=1.5)
    for run, (x, y) in points.items():
        axes.plot(x, y, "o", color=colour(run), markersize=15, markeredgecolor="white")
        axes.text(x, y, str(run + 1), color="white", size=8, weight="bold", ha="center", va="center_baseline")
    axes.margins(0.12)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.yaxis.set_inverted(direction < 0)
    return _image(axes)


def eleven_point(curves: Sequence[Sequence[float]], random: Sequence[float]) -> str:
    axes = _axes("recall", "interpolated precision", 3.7, 3.0)
    if random:
        axes.plot(RECALLS, random, color="black", linestyle=":", linewidth=1.3, zorder=3)
    for run, precisions in enumerate(curves):
        style = "-" if run < len(COLOURS) else "--"
        axes.plot(RECALLS, precisions, style, marker="o", color=colour(run), markersize=3, linewidth=1.4)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    return _image(axes)


def query_differences(gaps: Mapping[str, float], direction: int, label: str) -> str:
    """One bar a query, from the best change to the worst."""
    queries = sorted(gaps, key=lambda query: -direction * gaps[query])
    named = len(queries) <= 50
    axes = _axes("" if named else "queries", label, 5.4, 2.7)
    if named:
        heights = [gaps[query] for query in queries]
        axes.bar(
            range(len(queries)), heights, color=[BETTER if direction * gap > 0 else WORSE for gap in heights]
        )
        labels = [query if len(query) <= 10 else f"…{query[-9:]}" for query in queries]
        axes.set_xticks(range(len(queries)), labels, rotation=90, size=6.5, parse_math=False)
    else:  # one outline is far quicker to draw than thousands of bars
        for sign, fill in ((direction, BETTER), (-direction, WORSE)):
            axes.stairs(
                [gaps[query] if sign * gaps[query] > 0 else 0 for query in queries], fill=True, color=fill
            )
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.xaxis.grid(False)
    axes.use_sticky_edges = False
    axes.margins(x=0.01, y=0.08)
    return _image(axes)


def _axes(x_label: str, y_label: str, width: float, height: float) -> Axes:
    # Margins in inches. Matplotlib's automatic layout would draw every chart twice.
    left, right, bottom, top = 0.7, 0.1, 0.45 if x_label else 0.75, 0.1
    frame = (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)
    axes = Figure(figsize=(width, height)).add_axes(frame)
    axes.set_xlabel(x_label, color=INK, size=9)
    axes.set_ylabel(y_label, color=INK, size=9)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=8, labelcolor=INK)
    axes.ticklabel_format(useOffset=False)
    axes.grid(color="#e5e7eb", linewidth=0.8)
    axes.set_axisbelow(True)
    return axes


def _image(axes: Axes) -> str:
    """A data URI, the same bytes every time. As an image, nothing in it can run."""
    svg = BytesIO()
    with rc_context({"svg.hashsalt": "rerank", "svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        axes.get_figure(root=True).savefig(svg, format="svg", metadata={"Date": None, "Creator": None})  # type: ignore[union-attr]
    return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
