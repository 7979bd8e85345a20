"""The parts of `webclass explain`."""
