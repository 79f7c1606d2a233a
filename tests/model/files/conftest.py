import pytest

from belief_samples.model.files import Question, load_network


class Read:
    """A loaded file, with its edges as {(listener, speaker): weight}."""

    def __init__(self, loaded):
        self.report = loaded.report
        self.nodes = list(loaded.network.nodes)
        self.edges = {(a, b): w for a, b, w in loaded.network.to_graph().edges(data="weight")}


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("networks")

    def read(content, name="network.txt", **options):
        """`content` is text, bytes, or a function that writes to a path."""
        path = folder / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(load_network(path, warn=False, **options))

    return read


@pytest.fixture(scope="session")
def asked(read):
    """The question that a file raises."""

    def asked(content, **options):
        with pytest.raises(Question) as raised:
            read(content, **options)
        return raised.value

    return asked
