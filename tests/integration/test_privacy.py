"""Withdrawn consent, file permissions, and nothing leaving the machine."""

import io
import os
import stat

import polars as pl

CHILD = "Kİ-Z77Q"
_WATCH_NETWORK = """
import sys

def refuse(event, arguments):
    address = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0, "socket.gethostbyname": 0}.get(event)
    if address is not None and not str(arguments[address]).lstrip("('").startswith(("127.", "localhost", "::1", "/")):
        print(arguments[address], file=open(%r, "a"))
        raise OSError("no network in this test")

sys.addaudithook(refuse)
open(%r, "a").close()
"""


def everything_written(live):
    for file in live.study.home.rglob("*"):
        content = file.read_bytes() if file.is_file() else b""
        if file.suffix == ".parquet":  # compressed, so searched as text too
            content += pl.read_parquet(io.BytesIO(content)).select(pl.col(pl.String)).write_csv().encode()
        yield file, os.fsencode(file.relative_to(live.root)) + content


def test_forget_leaves_no_byte_of_the_child(copied):
    copied.add(f"{CHILD}/1", "[00:00] Çocuk: Kalamar xylofon\n", cameras=1)
    copied.write("cpti.csv", f"child,session,segment,anger\nC01,1,1,1\n{CHILD},1,1,3\n{CHILD},8,1,3\n")
    copied.write("children.csv", f"child,age\nC01,6\n{CHILD},7\n")
    copied.run()
    copied.add(f"{CHILD}/1", "[00:00] Çocuk: Kalamar xylofon çalıyor\n")  # leaves superseded files
    copied.run()
    traces = (b"Z77Q", b"z77q", b"xylofon")
    assert sum(any(trace in content for trace in traces) for _, content in everything_written(copied)) > 10

    clip = copied.write(f"clips/happy/{CHILD}-take 1.mov", "")
    result = copied.command("forget", CHILD, "--yes")
    assert result.returncode == 0, result.stderr
    assert str(copied.study.sessions / CHILD) in result.stdout and "cpti.csv: line 3, 4" in result.stdout
    assert str(clip) in result.stdout
    assert copied.run().sessions_built == 0
    assert [file for file, content in everything_written(copied) if any(trace in content for trace in traces)] == []
    assert copied.statuses() == {"C01-1": "ok", "C02-1": "ok"}
    assert not copied.study.report_of("C02-1").exists()
    assert (copied.study.sessions / CHILD / "1/transcript.txt").exists()


def test_forgetting_a_mistyped_child_does_nothing(built):
    result = built.command("forget", "C1", "--yes")
    assert result.returncode == 1 and "no child C1" in result.stderr and built.study.warehouse.exists()


def test_a_whole_run_opens_no_connection_and_keeps_its_outputs_private(live, built, tmp_path):
    attempts = tmp_path / "attempts.txt"
    (tmp_path / "sitecustomize.py").write_text(_WATCH_NETWORK % (str(attempts), str(attempts)))
    live.add("C01/1", cameras=1)
    live.write("cpti.csv", "child,session,segment,anger\nC01,1,1,2\n")
    # Some libraries keep quiet under CI by themselves, which would prove nothing.
    result = live.command("run", env={"PYTHONPATH": str(tmp_path), "CI": ""}, umask=0o022)
    assert result.returncode == 0, result.stderr
    assert attempts.read_text() == ""
    for path in (live.study.home, live.study.warehouse):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
