"""A class that plays from its phones. See docs/teaching.md and docs/hosting.md.

`room` holds the rules, `journal` keeps every event on disk, `server` speaks HTTP, and `host` runs
them in a thread, for `vod host` or for the window's `embedded` process. `remote` is the teacher's
end, and `results` turns a class into sets of games.
"""
