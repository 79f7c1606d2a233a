"""Files that a visitor sends."""

import pytest

from belief_samples.agents import InputError

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("empty.csv", "", "empty"),
        ("empty.toml", "# nothing yet\n", "empty.toml: it is empty"),
        ("../../big.csv", "a,b\n" * 600_000, "up to 2 MB"),
        (
            "many.csv",
            "source,target\n" + "".join(f"n{i},n{i + 1}\n" for i in range(2_500)),
            "2,000",
        ),
        ("broken.toml", "network = [", "broken.toml"),
        ("path.toml", "network = 'SECRET'", "file"),
        ("table.toml", "likelihoods = 'SECRET'", "file"),
        ("event.toml", "[[events]]\nround = 1\nnetwork = 'SECRET'", "file"),
        ("code.toml", "code = 'SECRET'", "code"),
        ("states.toml", "n_states = 900", "up to 12"),
        ("huge.toml", "network = 'ring'\nn_agents = 4000000", "2,000"),
        ("truth.toml", "states = ['rain', 'sun']\ntrue_state = 'snow'", "'snow'.*rain"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_uploads_are_refused_and_the_run_goes_on(page, tmp_path, name, text, message):
    secret = tmp_path / "secret.csv"
    secret.write_text("source,target\nhidden,other\n")
    with pytest.raises(InputError, match=message) as refusal:
        page.upload(name, text.replace("SECRET", secret.as_posix()))
    assert "hidden" not in str(refusal.value)
    assert page.play(1)[0]["runs"][0]["belief"].shape == (34, 3)


def test_an_upload_cannot_raise_its_own_caps(page):
    with pytest.raises(InputError, match="max_agents"):
        page.upload("ties.csv", "a,b\nb,a\n", max_agents=10**9)


def test_pieces_make_the_same_file_and_a_lost_one_is_noticed(page):
    content = b"source,target\na,b\nb,a\n"

    def send(start, stop):
        request = {"do": "upload", "name": "t.csv", "size": len(content), "offset": start}
        return page.session.answer(request, content[start:stop])["digest"]

    assert [send(0, 9), send(9, None)] == [None, page.send("t.csv", content)["digest"]]
    with pytest.raises(InputError, match="was lost"):
        send(9, None)
