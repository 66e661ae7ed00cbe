import duckdb
import pyarrow as pa
import pytest

from statmill.model.errors import StatmillError
from statmill.model.facts import Facts
from statmill.resources.store import Store


@pytest.fixture(params=["folder", "url"])
def store(request, tmp_path):
    return Store(str(tmp_path / "a [b]") if request.param == "folder" else f"memory://{tmp_path}")


def test_objects_and_files_come_back_equal(store, tmp_path):
    store.put("a/facts", Facts(pages=3, unread_pages=(2,)))
    (tmp_path / "file").write_bytes(b"%PDF")
    store.put_file("b/file", tmp_path / "file")

    assert store.get("a/facts", Facts) == Facts(pages=3, unread_pages=(2,))
    with store.local_path("b/file") as path:
        assert path.read_bytes() == b"%PDF"


def test_rows_from_before_a_column_existed_still_open(store):
    store.put_rows("old.parquet", pa.table({"a": [1]}))
    schema = pa.schema({"a": pa.int64(), "b": pa.string()})
    assert store.rows(duckdb.connect(), ["old.parquet"], schema).fetchall() == [(1, None)]


def test_a_write_that_fails_leaves_nothing(store):
    with pytest.raises(TypeError):
        store.put("a/half", object())
    assert not store.exists("a/half")


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "facts").write_bytes(b"\x63")
    with pytest.raises(StatmillError, match="later Statmill"):
        Store(str(tmp_path)).get("facts", Facts)
