"""`python -m dani_tui` is the same as `dani`."""

from dani_tui.cli import main

raise SystemExit(main())
