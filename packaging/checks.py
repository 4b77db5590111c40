"""How the trials of a built app report."""

import sys


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"Not so: {claim}.")
    print(f"Checked: {claim}.", flush=True)
