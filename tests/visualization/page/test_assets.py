import functools
import hashlib
import http.server
import re
import threading
from importlib.resources import files

import pytest
import solara.settings

from belief_samples.agents import InputError
from belief_samples.visualization.page.serving import assets

CONTENT = b"console.log(1)"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A machine without npm, and a local folder in place of Solara's download site."""
    file = tmp_path / "site" / "thing@1.0.0" / "dist" / "thing.js"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    digest = hashlib.sha256(CONTENT).hexdigest()[:32]
    monkeypatch.setattr(assets, "PACKAGES", {"thing@1.0.0": {"dist/thing.js": digest}})
    monkeypatch.setenv("PATH", "")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(
            solara.settings.assets, "cdn", f"http://127.0.0.1:{server.server_port}/"
        )
        yield file
        server.shutdown()


def test_one_fetch_serves_every_later_launch_and_damage_is_mended(site, tmp_path):
    cached = tmp_path / "cache" / "thing@1.0.0" / "dist" / "thing.js"
    assets.ensure_front_end(tmp_path / "cache")
    cached.write_bytes(b"cut sh")
    assets.ensure_front_end(tmp_path / "cache")
    site.unlink()
    assets.ensure_front_end(tmp_path / "cache")
    assert cached.read_bytes() == CONTENT


def test_a_file_that_cannot_be_had_is_an_error_with_a_remedy(site, tmp_path):
    site.unlink()
    with pytest.raises(InputError, match=r"thing@1\.0\.0.*npm is not installed.*copy the folder"):
        assets.ensure_front_end(tmp_path / "cache")


def test_an_altered_file_is_not_kept(site, tmp_path):
    site.write_bytes(b"<html>Please log in to the Wi-Fi</html>")
    with pytest.raises(InputError, match="altered"):
        assets.ensure_front_end(tmp_path / "cache")
    assert not list((tmp_path / "cache").rglob("*.js"))


def test_the_pinned_versions_are_those_that_solara_asks_for():
    template = (files("solara") / "server/templates/solara.html.j2").read_text("utf-8")
    assert set(assets.PACKAGES) <= set(re.findall(r"{{cdn}}/(.+?@[\d.]+)/", template))
