"""Trains the general reader that internal/extract/encoder embeds. See README.md."""
