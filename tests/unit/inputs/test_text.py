import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import write_text

from playlens.problems import InputError
from playlens.readers.text import read_office_file, read_text

WORDS = ["ışık", "Çocuk:", "İğne", "ütüyle", "öğün", "ŞİMDİ", "T:", "[01:05]", "2,5;", "“gel”", "…", "ok", "C01"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=2, max_size=6).map(" ".join), min_size=1, max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1254"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_is_the_same_in_every_encoding(tmp_path_factory, lines, encoding, line_end):
    path = write_text(tmp_path_factory.getbasetemp() / "any.txt", line_end.join(lines), encoding)
    assert read_text(path) == "\n".join(lines)


def test_a_picture_is_not_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    with pytest.raises(InputError, match="is not text"):
        read_text(tmp_path / "a.txt")


def test_the_size_limit(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(21 * 2**20)
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_text(tmp_path / "a.txt")


def test_the_limit_counts_the_unpacked_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(21 * 2**20))
    with pytest.raises(InputError, match="unpacks to 21 MB"):
        read_office_file(tmp_path / "a.xlsx")


def test_a_renamed_file_is_no_workbook(tmp_path):
    with pytest.raises(InputError, match=r"not really a \.xlsx"):
        read_office_file(write_text(tmp_path / "a.xlsx", "child,age\n"))
