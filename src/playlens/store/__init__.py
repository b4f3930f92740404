"""What playlens keeps: immutable Parquet files, a manifest per partition, and the published warehouse."""
