"""The screen on which a lead reads and changes the workspace's scheme."""
