"""`python -m cellsift` is the `cellsift` command."""

import sys

from cellsift.cli import main

sys.exit(main())
