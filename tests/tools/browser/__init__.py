"""The browsers that tools/browse drives."""
