from wideread.store.locks import Lock


def test_only_the_holder_can_release(tmp_path):
    first, second = Lock(tmp_path, "name"), Lock(tmp_path, "name")
    assert first.acquire()
    assert not second.acquire()
    second.release()
    assert not second.acquire()
    first.release()
    assert list((tmp_path / "locks").iterdir()) == []
    assert second.acquire()
    first.release()
    assert not first.acquire()
    second.release()
