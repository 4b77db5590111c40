"""Finds the encoding of a user's text file."""

# Windows-1250 is left out: with it, many Western names are taken for Central European ones.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "shift_jis", "gbk"]


def encoding_of(data: bytes) -> str | None:
    """A codec that also drops any byte order mark, or None if none of these fits."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = found.best()
    return None if match is None else match.encoding.replace("utf_8", "utf_8_sig")
