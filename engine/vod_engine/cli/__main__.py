import sys

from vod_engine.cli import main

sys.exit(main())
