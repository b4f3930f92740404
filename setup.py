"""The Dagster layer sits at the top of the repository and installs inside the package.

Packages are found rather than listed, since one left off a list drops out of the wheel in silence.
"""

from setuptools import find_packages, setup

LAYER = {f"playlens.{folder}": folder for folder in ("assets", "resources", "sensors", "quality")}

setup(packages=[*find_packages("src"), *LAYER], package_dir={"playlens": "src/playlens", **LAYER})
