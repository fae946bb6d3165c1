"""`afterturn erase`."""

import typer

from afterturn.cli import options, output
from afterturn.cli.connection import connect
from afterturn.cli.options import Json, Yes


def erase(actor: options.Actor, yes: Yes = False, as_json: Json = False) -> None:
    """Remove an actor for good from every store that you may write. Exits with 1 if none held anything."""
    options.confirm(yes, f"Erase {actor} from every store for good?")
    erasure = connect().erase_actor(actor)
    if erasure.erased_stores:
        message = f"Erased {actor} from {', '.join(erasure.erased_stores)}."
    else:
        message = f"Found nothing of {actor} in the stores that you may write. Check the id."
    if erasure.unreached_stores:
        message += f"\nCould not look in {', '.join(erasure.unreached_stores)}, which you may not write."
        message += " Their creators or an admin can grant you WRITE."
    output.done(erasure, as_json, message)
    if not erasure.erased_stores:
        raise typer.Exit(1)
