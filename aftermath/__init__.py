"""The site: its settings, its server and whatever spans the apps."""
