import pytest
from enzymes import ec2go, enzyme_dat

from genefunc import build_enzyme_model


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enzymes")
    (folder / "enzyme.dat").write_text(enzyme_dat())
    (folder / "ec2go").write_text(ec2go())
    return folder / "enzyme.dat", folder / "ec2go"


@pytest.fixture(scope="session")
def model(files):
    return build_enzyme_model(*files, smoothing=(1, 2))
