"""The app's screens. Each owns its panes, its state, its views and its actions."""
