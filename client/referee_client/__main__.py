from referee_client.cli import main

raise SystemExit(main())
