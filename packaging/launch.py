"""The bundle's one entry point. The name that it was started by picks the window or the command."""

import os
import sys
from pathlib import Path

from vod_engine.base.folders import compiled_folder

# PyInstaller gives matplotlib a new folder at every launch, where it would list all fonts again.
os.environ["MPLCONFIGDIR"] = str(compiled_folder("matplotlib"))

if sys.argv[1:2] == ["--warm-up"]:
    from vod_engine.simulation.warm_up import warm_up

    warm_up(sys.argv[2:])
elif Path(sys.executable).stem == "vod":
    from vod_engine.cli import main

    sys.exit(main())
else:
    from vodgui.shell import app

    sys.exit(app.main())
