from raisebook.cli import main

raise SystemExit(main())
