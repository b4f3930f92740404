# For `dagster dev`. PLAYLENS_STUDY names the study.
load_from:
  - python_module:
      module_name: playlens.definitions
      location_name: playlens
