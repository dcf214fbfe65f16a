"""The results, as rows of a Markdown table."""
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

HEADER = ("| Measure | armprof | Peer | Result (range) | Required | Met |\n"
          "|---|---|---|---|---|---|")
COMPARISONS = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}


@dataclass
class Row:
    measure: str
    ours: str = ""
    peer: str = ""
    values: Sequence[float] = ()  # one a round; their median is the result
    unit: str = "×"
    required: tuple[str, float] | None = None
    is_lower_bound: bool = False

    def result(self) -> str:
        if not self.values:
            return ""
        text = f"{'over ' * self.is_lower_bound}{figure(self.values, self.unit)}"
        low, high = min(self.values), max(self.values)
        return text if low == high else f"{text} ({number(low)} to {number(high)})"

    def verdict(self) -> str:
        if not self.required or not self.values:
            return ""
        sign, bound = self.required
        if COMPARISONS[sign](median(self.values), bound):
            return "yes"
        return "unknown" if self.is_lower_bound else "**no**"

    def __str__(self) -> str:
        required = f"{self.required[0]} {self.required[1]:g}{self.unit}" if self.required else ""
        cells = self.measure, self.ours, self.peer, self.result(), required, self.verdict()
        return f"| {' | '.join(cells)} |"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def figure(values: Iterable[float], unit: str) -> str:
    return number(median(values)) + unit


def ratios(above: Iterable[float], below: Iterable[float]) -> list[float]:
    return [a / b for a, b in zip(above, below, strict=True)]


def advantage(measure: str, unit: str, ours: Sequence[float], peer_name: str,
              theirs: Sequence[float], required: tuple[str, float] | None) -> Row:
    """How many times less armprof needs than its peer, round by round."""
    return Row(measure, figure(ours, unit), f"{peer_name}: {figure(theirs, unit)}",
               ratios(theirs, ours), required=required)


def growth(measure: str, unit: str, small: Sequence[float], large: Sequence[float],
           required: tuple[str, float] | None) -> Row:
    return Row(measure, f"{figure(small, '')} to {figure(large, unit)}", "", ratios(large, small),
               required=required)
