"""The bundle's one entry point. The name that it was started by picks the window or the command."""

import sys
from pathlib import Path

if sys.argv[1:2] == ["--warm-up"]:
    from vod_engine.simulation.warm_up import warm_up

    warm_up(sys.argv[2:])
elif Path(sys.executable).stem == "vod":
    from vod_engine.cli import main

    sys.exit(main())
else:
    from vodgui.shell import app

    sys.exit(app.main())
