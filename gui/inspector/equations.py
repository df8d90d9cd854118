"""A backup's equations and outcomes as rich text. Names of states and actions come from files, and are escaped."""

from html import escape

from ...model.analysis.bellman import Backup, Equation, Listing
from ...model.basics.notation import Symbol
from ...model.picture.colours import Theme

_TABLE = "<table width='100%' cellspacing='1' style='margin-bottom:6px'>{}</table>"


def equations_html(backup: Backup, theme: Theme) -> str:
    return "".join(_equation(equation, _muted(theme)) for equation in backup.equations())


def dynamics_html(backup: Backup, theme: Theme) -> str:
    in_symbols, mean = backup.mean_reward()
    tables = "".join(_listing(listing, _muted(theme)) for listing in backup.dynamics())
    return f"{tables}<div>{escape(in_symbols)} = <b>{mean}</b></div>"


def _muted(theme: Theme) -> str:
    return f"style='color:{theme.muted}'"


def _equation(equation: Equation, muted: str) -> str:
    head = "".join(piece.html if isinstance(piece, Symbol) else escape(piece) for piece in equation.head)
    rows = [f"<td colspan='2' {muted}>{head}</td>"]
    for term, note in equation.steps:
        if not term:
            rows.append(f"<td colspan='2' align='right' {muted}>{escape(note)}</td>")
        elif note:
            rows.append(f"<td style='white-space:pre'>{term}</td><td align='right' {muted}>{escape(note)}</td>")
        else:
            rows.append(f"<td colspan='2'>{term}</td>")
    rows.append(f"<td colspan='2'><b>{escape(equation.result)}</b></td>")
    return _table(rows)


def _listing(listing: Listing, muted: str) -> str:
    lines = [[escape(text) for text in row] for row in listing.rows]
    if listing.total:
        lines.append(["<b>sum</b>", "", f"<b>{listing.total}</b>"])
    head = "".join(f"<td align='center' width='33%' {muted}>{text}</td>" for text in listing.headers)
    return _table([head, *("".join(f"<td align='center'>{text}</td>" for text in line) for line in lines)])


def _table(rows: list[str]) -> str:
    return _TABLE.format("".join(f"<tr>{row}</tr>" for row in rows))
