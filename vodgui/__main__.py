import sys

from vodgui.app import main

sys.exit(main())
