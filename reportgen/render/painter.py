"""A `Chart` as an image.

Artists go straight onto the image, in the pixels that `Chart.place` gives: the page needs those same
positions for the explorer, and building an Axes with its ticks would double the time to draw.
"""

import io
import threading
from collections.abc import Iterable
from typing import Any, Self

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from . import label_layout, png
from .chart import BOTTOM, DASHES, FAINT, GREY, INK, RIGHT, TOP, WIDTH, Chart, Field, Series
from .lettering import BUNDLED
from .painting import Job
from .sheet import LABEL, SWATCH, TICK, Sheet, on_page, standing_alone
from .ticks import ticks

_SCALE = 2
_SHADES, _COLOURS = 9, 63  # for the edges of each colour that is drawn, and at most
_VECTOR_DPI = 288  # of a heat map within a vector figure
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE = {key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith("backend")}
_STYLE |= {"text.parse_math": False, "font.family": BUNDLED, "lines.scale_dashes": True}
_STYLE |= {"svg.hashsalt": "reportgen"}  # or its ids would be random
_drawing = threading.Lock()  # matplotlib's settings are global while they are ours


def paint(jobs: Iterable[Job]) -> list[bytes]:
    with _drawing, matplotlib.rc_context(_STYLE):
        return [_image(*job) for job in jobs]


def _image(chart: Chart, heading: str | None, file_type: str = "png") -> bytes:
    """With a `heading`, the image stands alone: it has a title and a legend, which the page sets in HTML."""
    sheet = on_page(chart) if heading is None else standing_alone(chart, heading)
    canvas = _Canvas(sheet, _SCALE if file_type == "png" else 1)
    canvas.draw()
    return canvas.png() if file_type == "png" else canvas.vector(file_type)


class _Canvas:
    def __init__(self, sheet: Sheet, scale: int) -> None:
        self.sheet, self.chart = sheet, sheet.chart
        chart, height = sheet.chart, sheet.below + sheet.chart.height + sheet.above
        self.size, self.dpi = (WIDTH * scale, int(height * scale)), 72 * scale
        self.artists: list[Artist] = []
        self.pixels = Affine2D().translate(0, sheet.below).scale(scale)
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
        self._surroundings()

    def get_figure(self, root: bool | None = None) -> Self:
        """Artists ask a figure only for its dpi, and importing the real one takes a fifth of a small run."""
        return self

    def png(self) -> bytes:
        renderer = RendererAgg(*self.size, self.dpi)  # type: ignore[no-untyped-call]
        pixels = np.asarray(renderer.buffer_rgba())  # type: ignore[no-untyped-call]
        pixels.fill(255)
        for artist in sorted(self.artists, key=Artist.get_zorder):
            artist.set_figure(self)  # type: ignore[arg-type]
            artist.draw(renderer)
        shades = _SHADES * len({series.colour for series in self.chart.series} | {INK, GREY})
        return png.encoded(pixels, _COLOURS if self.chart.background else min(shades, _COLOURS))

    def vector(self, file_type: str) -> bytes:
        from matplotlib.figure import Figure

        figure = Figure((self.size[0] / self.dpi, self.size[1] / self.dpi), self.dpi, facecolor="white")
        for artist in self.artists:
            figure.add_artist(artist)
        file = io.BytesIO()
        # Publishers ask for TrueType (42), but a borrowed font may be of a kind that only Type 3 can hold.
        with matplotlib.rc_context({"pdf.fonttype": 3 if self.sheet.lettering.borrowed else 42}):
            figure.savefig(file, format=file_type, dpi=_VECTOR_DPI, metadata=_UNDATED[file_type])
        return file.getvalue()

    def _surroundings(self) -> None:
        for text, x, y, style in self.sheet.texts:
            self._text(x, y, text, "left", **style)
        for series, x, y in self.sheet.swatches:
            across = np.array([x, x + SWATCH] if series.dashes is not None else [x + SWATCH / 2])
            self._series(series, across, np.full(len(across), y), None)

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
        colour = INK if chart.x.names and chart.y.names else GREY
        for x, text in zip(xs, across.values()):
            if self.sheet.slanted:
                self._text(x, bottom - 8, text, "right", color=colour, size=TICK, rotation=45)
            elif "\n" in text:
                self._text(x, bottom - 6, text, color=colour, size=TICK, va="top")
            else:
                x = min(x, WIDTH - label_layout.text_width(text) / 2)
                self._text(x, bottom - 12, text, color=colour, size=TICK)
        for y, text in zip(ys, up.values()):
            middle = "center" if "\n" in text else "center_baseline"
            self._text(left - 5, y, text, "right", color=INK if chart.y.names else GREY, size=TICK, va=middle)
        self._text((left + right) / 2, 13 - self.sheet.deeper, chart.x.label)
        self._text(10, (bottom + top) / 2, chart.y.label, rotation=90)

    def _series(self, series: Series, x: Any, y: Any, clip: Bbox | None) -> None:
        known = np.isfinite(x + y)
        if series.fill and clip and known.any():
            floor = self.chart.place([], [self.chart.y.low])[1][0]
            outline = np.column_stack([x[known], y[known]]).tolist()
            outline += [[outline[-1][0], floor], [outline[0][0], floor]]
            area = Polygon(
                outline, transform=self.pixels, facecolor=series.colour, alpha=series.fill, linewidth=0
            )
            area.set_clip_box(clip)
            self.artists.append(area)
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
        self.artists.append(image)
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
        self.artists.append(line)
        return line

    def _text(self, x: float, y: float, text: str, align: str = "center", **style: Any) -> None:
        style = {"size": LABEL, "color": INK, "rotation_mode": "anchor", "va": "center_baseline", **style}
        family = list(self.sheet.lettering.families)
        self.artists.append(Text(x, y, text, transform=self.pixels, ha=align, family=family, **style))
