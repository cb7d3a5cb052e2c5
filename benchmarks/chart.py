"""chart.py RESULTS.tsv CHART.svg: draws the size sweep and each area's ratios against their targets."""

import csv
import math
import re
import sys
from collections import defaultdict
from html import escape

WIDTH, LEFT, RIGHT = 760, 90, 170
COLOURS = ["#555555", "#0072b2", "#d55e00", "#009e73"]
MET, MISSED = "#0072b2", "#d55e00"


def text(x, y, words, anchor="start", colour="#222"):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def line(points, colour="#ddd", width=1):
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def scale(low, high, start, end):
    return lambda value: start + (value - low) / (high - low) * (end - start)


def sweep(rows, top, height):
    """Time against size for each mode, on logarithmic axes."""
    series = defaultdict(dict)
    for row in rows:
        power, mode = re.fullmatch(r".*2\^(\d+) floats, (.*)", row["work"]).groups()
        series[row["peer"]][int(power)] = math.log10(float(row["peer_seconds"]))
        series[mode][int(power)] = math.log10(float(row["trine_seconds"]))
    times = [time for points in series.values() for time in points.values()]
    low, high = math.floor(min(times)), math.ceil(max(times))
    last = max(max(points) for points in series.values())
    x, y = scale(0, last, LEFT, WIDTH - RIGHT), scale(low, high, top + height - 50, top + 40)

    yield text(10, top + 20, "Time of one call of the level routine, by number of floats")
    for decade in range(low, high + 1):
        unit = min(decade // 3, 0)
        label = f"{10 ** (decade - 3 * unit)} {['s', 'ms', 'µs', 'ns'][-unit]}"
        yield line([(x(0), y(decade)), (x(last), y(decade))])
        yield text(LEFT - 8, y(decade) + 4, label, "end")
    for power in range(0, last + 1, 4):
        yield text(x(power), y(low) + 18, f"2^{power}", "middle")
    for place, ((mode, points), colour) in enumerate(zip(series.items(), COLOURS)):
        yield line([(x(power), y(time)) for power, time in points.items()], colour, 2)
        yield text(x(last) + 14, y(high) + 4 + 20 * place, mode, colour=colour)


def targets(areas, top):
    """One dot for each comparison that has a target."""
    x, bottom = scale(-2, 3, LEFT, WIDTH - RIGHT), top + 40 + 28 * len(areas)
    yield text(10, top + 20, "Each comparison's ratio over its target")
    for power in range(-2, 4):
        yield line([(x(power), top + 36), (x(power), bottom)], "#222" if power == 0 else "#ddd")
        yield text(x(power), bottom + 18, f"{2.0 ** power:g}×", "middle")
    for place, (area, rows) in enumerate(areas.items()):
        y = top + 54 + 28 * place
        shares = [float(row["ratio"]) / float(row["target"]) for row in rows]
        yield text(LEFT - 12, y + 4, area, "end")
        yield text(x(3) + 14, y + 4, f"{sum(share >= 1 for share in shares)} of {len(rows)} met")
        for row, share in zip(rows, shares):
            centre, colour = x(min(max(math.log2(share), -2), 3)), MET if share >= 1 else MISSED
            yield (
                f'<circle cx="{centre:.1f}" cy="{y}" r="5" fill="{colour}" fill-opacity="0.55">'
                f'<title>{escape(row["work"])}: {row["ratio"]}</title></circle>'
            )


def draw(rows):
    swept, areas = [], defaultdict(list)
    for row in rows:
        if row["group"] == "core/sweep":
            swept.append(row)
        elif float(row["target"]) > 0:
            areas[row["group"].split("/")[0]].append(row)
    sweep_height = 360 if swept else 0
    height = sweep_height + 74 + 28 * len(areas)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="13">'
    )
    yield '<rect width="100%" height="100%" fill="white"/>'
    if swept:
        yield from sweep(swept, 0, sweep_height)
    yield from targets(areas, sweep_height)
    yield "</svg>\n"


if len(sys.argv) != 3:
    sys.exit(__doc__)
with open(sys.argv[1], encoding="utf-8") as results:
    chart = "\n".join(draw(csv.DictReader(results, delimiter="\t")))
with open(sys.argv[2], "w", encoding="utf-8") as output:
    output.write(chart)
