"""Finds the encoding of a user's text file."""

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def encoding_of(data: bytes) -> str | None:
    """A codec that also drops any byte order mark, or None if the bytes are not text."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = found.best()
    return None if match is None else match.encoding.replace("utf_8", "utf_8_sig")
