import gzip
import io
import zipfile

import pytest

from belief_samples.agents import InputError
from belief_samples.model import read_network

MARKET = "%%MatrixMarket matrix coordinate pattern general\n"


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "caps", "message"),
    [
        ("1 2\n2 3\n3 4\n", {"max_agents": 3}, "4 agents; the limit is 3"),
        ("1 2\n2 3\n3 4\n", {"max_edges": 5, "mutual": True}, "6 edges; the limit is 5"),
        ("1 2\n" * 100, {"max_bytes": 399}, "limit of 399 bytes"),
        (gzip.compress(b"1 2\n" * 10**6, mtime=0), {"max_bytes": 10**5}, "limit of 100,000 bytes"),
        (zipped("xl/sheet.xml", " " * 10**6), {"max_bytes": 10**5}, "limit of 100,000 bytes"),
        ("1," * 5000, {}, "too long for one edge"),
        ("*Vertices 999999999999\n", {}, "999,999,999,999 agents"),
        ("% sym unweighted\n% 1 999999999999 999999999999\n1 2\n", {}, "999,999,999,999 agents"),
        (MARKET + "999999999999 999999999999 1\n1 2\n", {}, "999,999,999,999 agents"),
        (MARKET + "3 3 999999999999\n1 2\n", {}, "999,999,999,999 edges"),
        ("%%MatrixMarket matrix array real general\n1000000 1000000\n1\n", {}, "but holds 1"),
        ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gexf>&b;</gexf>', {}, "entities"),
        (gzip.compress(b"1 2\n" * 1000, mtime=0)[:-12], {}, "damaged or incomplete"),
        (zipped("ties.csv", "1,2"), {}, "zip archive of 'ties.csv'"),
        (zipped("xl/sheet.xml", "nonsense"), {}, "workbook is damaged"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_refusals(read, content, caps, message):
    with pytest.raises(InputError, match=message):
        read(content, **caps)


def test_a_file_at_the_limits_is_read(read):
    assert len(read("1 2\n2 3\n3 4\n", max_agents=4, max_edges=3, max_bytes=12).edges) == 3


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="there is no file"):
        read_network(tmp_path / "absent.csv")
