import csv
import socket
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from harness import InputError, Skipped, download
from harness.formats import downloads

BODY = b"a\tb\n"
DIGEST = sha256(BODY).hexdigest()


@pytest.fixture
def url(tmp_path, monkeypatch):
    """The address of tmp_path/edges.tsv on a loopback server."""
    (tmp_path / "edges.tsv").write_bytes(BODY)
    monkeypatch.delenv("HARNESS_DATA_MIRROR")
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/edges.tsv"
        server.shutdown()


def test_a_built_in_file_is_fetched_once(url, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "sources", lambda: {"a/edges.tsv": downloads.Source(url, DIGEST)})
    assert download("a/edges.tsv").read_bytes() == BODY
    (tmp_path / "edges.tsv").unlink()
    assert download("a/edges.tsv").read_bytes() == BODY


def test_a_damaged_copy_is_fetched_again(url):
    download("mine.tsv", url=url, sha256=DIGEST).write_text("damaged")
    assert download("mine.tsv", url=url, sha256=DIGEST.upper()).read_bytes() == BODY


def test_a_wrong_checksum_keeps_nothing(url, tmp_path):
    with pytest.raises(Skipped, match="sha256 differs"):
        download("mine.tsv", url=url, sha256="0" * 64)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_missing_file_or_server_skips_with_the_address_and_the_remedy(url):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (url + ".gone", f"http://127.0.0.1:{deaf.getsockname()[1]}/edges.tsv"):
            with pytest.raises(Skipped, match=f"{address} .* HARNESS_DATA_MIRROR"):
                download("mine.tsv", url=address, sha256=DIGEST)


def test_a_mirror_is_read_in_place_and_checked(url, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA_MIRROR", str(tmp_path))
    assert download("edges.tsv", url=url + ".gone", sha256=DIGEST) == tmp_path / "edges.tsv"
    with pytest.raises(Skipped, match="sha256 differs"):
        download("edges.tsv", url=url, sha256="0" * 64)
    with pytest.raises(Skipped, match=r"lacks graphs/dolphins.gml. Save https://.*/data/dolphins.gml"):
        download("graphs/dolphins.gml")


def test_bad_requests(url):
    with pytest.raises(InputError, match="Did you mean"):
        download("graphs/dolphin.gml")
    with pytest.raises(InputError, match="relative path"):
        download("../mine.tsv", url=url, sha256=DIGEST)
    with pytest.raises(InputError, match="sha256"):
        download("mine.tsv", url=url)


def test_the_table_agrees_with_the_reference_list(data):
    with (data / "SOURCES.tsv").open(encoding="utf-8") as file:
        listed = {row["file"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    for name, source in downloads.sources().items():
        assert source.url.endswith("{repo}/{commit}/{path}".format(**listed[name]))
        assert download(name) == data / name
