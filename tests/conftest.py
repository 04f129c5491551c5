import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # pyarrow's S3 must talk only to the server that a test starts.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("COREF_NB_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the public corpora are neither in COREF_NB_DATA nor in ../shared/data")
    return folder
