"""Transcripts in every format that playlens reads. `reader.read_transcript` is the way in."""
