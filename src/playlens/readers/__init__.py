"""Users' files in, validated frames and named problems out."""
