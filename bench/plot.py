"""Seconds against size, on logarithmic axes, as SVG."""

import math
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT, LEFT, TOP = 210, 190, 60, 30
COLOURS = {"SPIN": "#c2410c", "Proviso": "#1d4ed8"}


@dataclass(frozen=True)
class Panel:
    title: str
    lines: dict[str, list[tuple[int, float]]]


def place(size: float, seconds: float) -> tuple[float, float]:
    return round(WIDTH * math.log2(size) / 10.3, 1), round(HEIGHT * (1 - math.log10(seconds)) / 4, 1)


def draw(panel: Panel) -> str:
    parts = [f'<text x="{WIDTH / 2}" y="-12" text-anchor="middle" font-weight="bold">{panel.title}</text>']
    for seconds, label in ((0.001, "1 ms"), (0.01, "10 ms"), (0.1, "0.1 s"), (1, "1 s"), (10, "10 s")):
        y = place(1, seconds)[1]
        parts.append(f'<path d="M0 {y}H{WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="-6" y="{y + 4}" text-anchor="end">{label}</text>')
    for size in (1, 10, 100, 1000):
        parts.append(f'<text x="{place(size, 1)[0]}" y="{HEIGHT + 18}" text-anchor="middle">'
                     f'{"N = " if size == 1 else ""}{size}</text>')
    for name, line in panel.lines.items():
        points = [place(*point) for point in line]
        joined = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{joined}" fill="none" stroke="{COLOURS[name]}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{COLOURS[name]}"/>' for x, y in points]
        parts.append(f'<text x="{points[-1][0] - 6}" y="{points[-1][1] - 7}" text-anchor="end" '
                     f'fill="{COLOURS[name]}">{name}</text>')
    return "\n".join(parts)


def write_plot(path: Path, panels: list[Panel]) -> None:
    groups = [f'<g transform="translate({LEFT + index * (WIDTH + LEFT)} {TOP})">\n{draw(panel)}\n</g>'
              for index, panel in enumerate(panels)]
    size = f'width="{len(panels) * (WIDTH + LEFT) + 20}" height="{HEIGHT + 2 * TOP}"'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">\n'
                    f'<rect {size} fill="white"/>\n' + "\n".join(groups) + "\n</svg>\n")
