"""A parsed session filter as SQL."""

from typing import Any

from afterturn.formats.session_filter import Term


def to_sql(terms: list[Term], first_parameter: int) -> tuple[str, list[Any]]:
    """Conditions on the session `s`, each beginning with AND, and their parameters."""
    conditions, parameters = "", list[Any]()
    for number, term in enumerate(terms, first_parameter):
        conditions += f" AND s.{term.column} {'@>' if term.column == 'metadata' else '='} ${number}"
        parameters.append({term.key: term.value} if term.column == "metadata" else term.value)
    return conditions, parameters
