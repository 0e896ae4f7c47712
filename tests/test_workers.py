import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from operator import call

import pytest

from wideread import workers
from wideread.workers import Worker, WorkerFailed


def process_after(tasks):
    with closing(Worker()) as worker:
        return [worker.run(call, os.getpid) for _ in range(tasks)][-1]


def test_a_process_is_used_again_after_a_small_job_only():
    assert process_after(1) == process_after(1) == process_after(20) != process_after(1)


def test_one_that_is_kept_ready_is_used(monkeypatch):
    process_after(20)
    workers.keep_one_ready()
    monkeypatch.setattr(subprocess, "Popen", None)
    workers.keep_one_ready()
    assert process_after(1) != os.getpid()


def test_a_failure_leaves_nothing_for_the_next_call():
    with closing(Worker()) as worker, pytest.raises(WorkerFailed):
        worker.run(int, "not a number")
    assert process_after(1) != os.getpid()


def test_a_process_that_is_closed_at_work_is_not_used_again(tmp_path):
    worker, marker = Worker(), tmp_path / "begun"
    first = worker.run(call, os.getpid)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(worker.run, exec, f"import time; open({str(marker)!r}, 'w'); time.sleep(30)")
        while not marker.exists():
            time.sleep(0.01)
        worker.close()
        assert running.exception()
    assert process_after(1) != first


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="It waits for a child without reaping it.")
def test_a_spare_that_was_killed_is_replaced():
    first = process_after(1)
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert process_after(1) != first
