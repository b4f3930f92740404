"""A module per page, each with a `render` function from a visit to what is shown."""
