import pytest

from symfm.errors import InputError
from symfm.testing.snapshots import read

CASE = 'format = 1\n[[case]]\nname = "value"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "format is missing"),
        ('format = "1"', "format is '1'"),
        ("format = 1\ncase = 1", r"tables headed \[\[case"),
        ('format = 1\n[[Case]]\nname = "x"', r"tables headed \[\[case"),
        ('format = 1\ncase = ["x"]', "a name and a value"),
        (CASE + "value = [1]", "in quotes"),
        (CASE + 'value = "x"\nwhen = 1', "in quotes"),
        (CASE + 'value = "x"\nintegers = [1]', "in quotes"),
        (CASE + 'value = "nk"\nintegers = "nk"', "is a list"),
    ],
)
def test_a_damaged_snapshot_is_named(tmp_path, text, cause):
    (tmp_path / "test.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "test.toml")
