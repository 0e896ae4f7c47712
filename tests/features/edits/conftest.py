import pytest


@pytest.fixture
def propose(project, gemini):
    """Propose with these replies. Unless another is given, a request for repairs gets none."""

    def call(*replies, **arguments):
        gemini.replies(*replies, "I cannot.")
        return project.call("propose_edits", request="Change it.", fresh=True, **arguments)

    return call


@pytest.fixture
def edited(project, propose):
    """The file after one reply has been proposed and applied, and the repairs that it took."""

    def call(before, reply, path="a.py"):
        project.write({path: before})
        proposal = propose(reply)
        # Most of these files are lines such as `a` and `b`, so their new lines have unknown names.
        unknown = [found for found in proposal["problems"] if found["kind"] == "unknown_name"]
        assert (proposal["rejected"], proposal["problems"]) == ([], unknown)
        assert proposal["complete"] == all(found["certainty"] == "possible" for found in unknown)
        project.call("apply_edits", id=proposal["id"], only=list(range(1, len(proposal["edits"]) + 1)))
        after = (project.root / path).read_bytes()
        repairs = sorted({repair for edit in proposal["edits"] for repair in edit["repairs"]})
        return after if isinstance(before, bytes) else after.decode(), repairs

    return call
