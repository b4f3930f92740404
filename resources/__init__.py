"""What runs and sensors are given: the study, the partitions they may write, and Dagster's own storage."""
