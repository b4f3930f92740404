"""What is built from what: a file per modality, and the machinery that turns their steps into assets."""
