"""Finds the encoding of a user's text file."""

# Windows-1250 is left out: with it, many Western names are taken for Central European ones.
# The library stops at sound UTF-8 only once it has tried ASCII too.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gbk"]


def encoding_of(data: bytes) -> str | None:
    """A codec that also drops any byte order mark, or None if none of these fits."""
    from charset_normalizer import from_bytes

    # A table of digits and a few names is far from prose, so both of its bars are set low.
    match = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=10, language_threshold=0.03,
        preemptive_behaviour=False,
    ).best()  # fmt: skip
    return None if match is None else match.encoding.replace("utf_8", "utf_8_sig")
