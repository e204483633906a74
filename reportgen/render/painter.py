"""A `Chart` as a PNG. The only module that knows matplotlib.

Artists go straight onto the figure, in the pixels that `Chart.place` gives: the page needs those same
positions for the explorer, and building an Axes with its ticks would double the time to draw.
"""

import io
import threading
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from . import label_layout
from .chart import BOTTOM, DASHES, FAINT, GREY, INK, RIGHT, TOP, WIDTH, Axis, Chart, Field, Series

_SCALE = 2
_FONT = 13
_ROW = 18  # of a title or a legend
_STYLE = {key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith("backend")}
_STYLE |= {"text.parse_math": False, "font.family": "DejaVu Sans", "lines.scale_dashes": True}
_drawing = threading.Lock()  # matplotlib's settings are global while they are ours


def paint(chart: Chart, heading: str | None = None) -> bytes:
    """With a `heading`, the PNG stands alone: it has a title and a legend, which the page sets in HTML."""
    with _drawing, matplotlib.rc_context(_STYLE):
        canvas = _Canvas(chart, heading)
        canvas.draw()
        return canvas.png()


def ticks(axis: Axis) -> dict[float, str]:
    if axis.names:
        return {n: _drawable(name, f"(no. {n + 1})", 19) for n, name in enumerate(axis.names)}
    if axis.kind in ("log", "log_odds"):
        tails = 10.0 ** -np.arange(1, 10)
        wanted = [0.5, *np.ravel([tails, 1 - tails], "F")] if axis.kind == "log_odds" else [1, *tails]
        found: dict[float, str] = {}
        for value in (v for v in wanted if axis.low * 0.999999 <= v <= axis.high * 1.0000001):
            if (np.abs(axis.position(list(found)) - axis.position([value])) > 0.17).all():
                scale, unit = (100, "%") if axis.kind == "log" else (1, "")
                found[value] = f"{scale * value:.9f}".rstrip("0").rstrip(".") + unit
        return found
    low, high = sorted((axis.low, axis.high))
    room = (high - low) * 1e-9
    values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    scale, unit = (100, "%") if axis.kind == "percent" else (1, "")
    return {
        value: f"{scale * value * (abs(value) > room) + 0.0:.6g}{unit}".replace("-", "−", value < 0)
        for value in map(float, values)
        if low - room <= value <= high + room
    }


class _Canvas:
    def __init__(self, chart: Chart, heading: str | None) -> None:
        self.chart, self.titles, self.legend = chart, [], chart.legend if heading is not None else []
        if heading is not None:
            self.titles = [_drawable(chart.title, f"({chart.name})", 52), _drawable(heading, "…", 74)]
        self.below = _ROW * len(self.legend) + 8 * bool(self.legend)
        self.height = chart.height + self.below + (_ROW * len(self.titles) + 10) * bool(self.titles)
        self.figure = Figure((WIDTH / 72, self.height / 72), dpi=72 * _SCALE, facecolor="white")
        self.pixels = Affine2D().translate(0, self.below).scale(_SCALE)
        self.frame = (chart.left, BOTTOM, WIDTH - RIGHT, chart.height - TOP)
        self.clip = Bbox.from_extents(*self.frame).transformed(self.pixels)

    def draw(self) -> None:
        chart = self.chart
        if chart.background:
            self._field(chart.background)
        self._axes()
        lines = [np.zeros((0, 2))]
        for series in chart.series:
            x, y = chart.place(series.x, series.y)
            self._series(series, x, y, self.clip)
            lines += [label_layout.along(x, y)] if series.dashes is not None else []
        self._marks(lines)
        for row, title in enumerate(self.titles):
            style = {"weight": "bold"} if row == 0 else {"color": GREY, "size": 11}
            self._text(10, chart.height + _ROW * (len(self.titles) - row - 0.4), title, "left", **style)
        for row, series in enumerate(self.legend):
            middle = -_ROW * (row + 0.5)
            x = np.array([20.0, 46.0] if series.dashes is not None else [33.0])
            self._series(series, x, np.full(len(x), middle), None)
            self._text(54, middle, _drawable(series.label, f"(no. {row + 1})", 56), "left", size=12)

    def png(self) -> bytes:
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()  # type: ignore[no-untyped-call]
        pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        image = Image.fromarray(pixels).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
        # The background's bucket has averaged in its neighbours; on a white page it must be white.
        palette = np.reshape(image.getpalette() or [], (-1, 3))
        palette[np.asarray(image.crop((0, 0, 1, 1))).item()] = 255
        image.putpalette(palette.astype(np.uint8).tobytes())
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=7)
        return file.getvalue()

    def _axes(self) -> None:
        chart, (left, bottom, right, top) = self.chart, self.frame
        across, up = ticks(chart.x), ticks(chart.y)
        xs, ys = chart.place(list(across), list(up))
        if not chart.background:
            ends = [(x, y) for x in xs for y in (bottom, top, np.nan)] + [
                (x, y) for y in ys for x in (left, right, np.nan)
            ]
            self._line([x for x, _ in ends], [y for _, y in ends], FAINT, 0.8, zorder=0)
        self._line([left, left, right], [top, bottom, bottom], GREY, 0.8)
        for x, text in zip(xs, across.values()):
            self._text(
                min(x, WIDTH - label_layout.text_width(text) / 2), bottom - 12, text, color=GREY, size=12
            )
        for y, text in zip(ys, up.values()):
            self._text(left - 5, y, text, "right", color=INK if chart.y.names else GREY, size=12)
        self._text((left + right) / 2, 13, _drawable(chart.x.label, "First feature", 50))
        self._text(10, (bottom + top) / 2, _drawable(chart.y.label, "Second feature", 38), rotation=90)

    def _series(self, series: Series, x: Any, y: Any, clip: Bbox | None) -> None:
        known = np.isfinite(x + y)
        if series.fill and clip and known.any():
            floor = self.chart.place([], [self.chart.y.low])[1][0]
            outline = np.column_stack([x[known], y[known]]).tolist()
            outline += [[outline[-1][0], floor], [outline[0][0], floor]]
            area = Polygon(
                outline, transform=self.pixels, facecolor=series.colour, alpha=series.fill, linewidth=0
            )
            self.figure.add_artist(area).set_clip_box(clip)
        style = "none" if series.dashes is None else (0, series.dashes) if series.dashes else "-"
        marker = {
            "marker": series.marker,
            "markersize": series.size,
            "markeredgecolor": "white",
            "markeredgewidth": 0.6,
        }
        line = self._line(
            x, y, series.colour, series.width, linestyle=style, **(marker if series.marker else {})
        )
        line.set_clip_box(clip)

    def _field(self, field: Field) -> None:
        chart = self.chart
        (left, right), (bottom, top) = chart.place([chart.x.low, chart.x.high], [chart.y.low, chart.y.high])
        colours = (
            LinearSegmentedColormap.from_list("", list(field.colours), 24)
            if field.span
            else ListedColormap(list(field.colours))
        )
        box = Bbox.from_extents(left, bottom, right, top).transformed(self.pixels)
        norm = Normalize(*(field.span or (-0.5, len(field.colours) - 0.5)))
        image = BboxImage(box, cmap=colours, norm=norm, interpolation="nearest", origin="lower", zorder=-1)
        image.set_data(field.values)
        self.figure.add_artist(image)
        for number, level in enumerate(field.levels):
            from contourpy import contour_generator

            rows, columns = field.values.shape
            grid = contour_generator(
                np.linspace(left, right, columns), np.linspace(bottom, top, rows), field.values
            )
            dashes = DASHES[number % len(DASHES)]
            for x, y in (np.asarray(line).T for line in grid.lines(level)):
                self._line(x, y, INK, 1.4, linestyle=(0, dashes) if dashes else "-", zorder=2.5)

    def _marks(self, lines: list[Any]) -> None:
        chart, (_, bottom, _, top) = self.chart, self.frame
        xs, ys = chart.place([mark.x for mark in chart.marks], [mark.y for mark in chart.marks])
        for mark, x, y in zip(chart.marks, xs, ys):
            if mark.y is None:
                self._line([x, x], [bottom, top], mark.colour, 1, linestyle=(0, (4, 3)))
                lines.append(label_layout.along(np.array([x, x]), np.array([bottom, top]), 40))
            elif not mark.marker:
                self._text(x, y, mark.text, size=11)
            else:
                self._line(
                    [x],
                    [y],
                    mark.colour,
                    0,
                    marker=mark.marker,
                    markersize=9,
                    markeredgecolor="white",
                    zorder=4,
                )
        labelled = [index for index, mark in enumerate(chart.marks) if mark.marker and mark.text]
        points = np.column_stack([xs, np.nan_to_num(ys, nan=top - 6)])[labelled]
        texts = [chart.marks[index].text for index in labelled]
        for point, text, box in zip(
            points, texts, label_layout.place_labels(points, texts, self.frame, np.concatenate(lines))
        ):
            if box is None:
                continue
            end = label_layout.nearest(tuple(point), box)
            if np.hypot(*(point - end)) > 12:
                self._line([point[0], end[0]], [point[1], end[1]], GREY, 0.8, zorder=3)
            backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
            self._text(
                (box[0] + box[2]) / 2,
                (box[1] + box[3]) / 2,
                text,
                size=label_layout.FONT,
                bbox=backing,
                zorder=5,
            )

    def _line(self, x: Any, y: Any, colour: str, width: float, **style: Any) -> Line2D:
        line = Line2D(
            x, y, color=colour, linewidth=width, transform=self.pixels, solid_capstyle="butt", **style
        )
        self.figure.add_artist(line)
        return line

    def _text(self, x: float, y: float, text: str, align: str = "center", **style: Any) -> None:
        style = {"size": _FONT, "color": INK, "rotation_mode": "anchor", **style}
        self.figure.text(x, y, text, transform=self.pixels, ha=align, va="center_baseline", **style)


def _drawable(text: str, stand_in: str, width: int) -> str:
    """One line of at most `width` characters, with a stand-in where the font would draw empty boxes."""
    text = " ".join(text.replace("\u2068", "").replace("\u2069", "").split())
    if not text.isascii() and (lacking := [at for at, c in enumerate(text) if ord(c) not in _glyphs()]):
        text = text[: lacking[0]] + stand_in + text[lacking[-1] + 1 :]
    tail = width // 3  # names that begin alike differ at the end, and a legend ends in its figure
    return text if len(text) <= width else f"{text[: width - tail - 1]}…{text[-tail:]}"


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())
