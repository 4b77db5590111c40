import sys

from vodgui.shell.app import main

sys.exit(main())
