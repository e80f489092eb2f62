import subprocess
import sys
import venv
import zipfile
from pathlib import Path


def test_the_wheel_works_in_an_empty_environment(tmp_path, dashboard):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, Path(__file__).parents[1])
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"py.typed", "LICENSE"} <= {Path(name).name for name in archive.namelist()}

    venv.create(tmp_path / "empty", symlinks=True)
    python = tmp_path / "empty/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel)
    run(python, "-I", "-c", "import tokenscope; tokenscope.instrument(service='wheel'); tokenscope.record()")
    assert [row["service"] for row in dashboard.stored] == ["wheel"]
