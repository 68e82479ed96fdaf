"""The command line."""

import json
import subprocess
import sys

import pytest

from banditlab import read_log, replay, synthetic_log
from banditlab.cli import main, progress


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    log = synthetic_log([0.1, 0.4], 2000)
    rows = (
        f"{['No offer', 'Offer'][arm]},{reward:.0f}\n"
        for arm, reward in zip(log.arms, log.rewards, strict=True)
    )
    (tmp_path / "test.csv").write_text("segment,visit\n" + "".join(rows))
    (tmp_path / "empty.csv").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def output(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


def test_inspect_gives_each_arm(capsys):
    report = json.loads(
        output(capsys, "inspect", "test.csv", "--arm", "segment", "--reward", "visit", "--json")
    )
    assert report["events"] == sum(arm["events"] for arm in report["arms"]) == 2000
    assert {arm["label"]: round(arm["mean"], 1) for arm in report["arms"]} == {"No offer": 0.1, "Offer": 0.4}
    assert "No offer" in output(capsys, "inspect", "test.csv")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_replay_gives_what_python_does(capsys, jobs):
    policies, delays = ["ts", "fixed:arm=No offer"], ["pareto:0.5", "loss:0.3,arm=Offer"]
    printed = output(
        capsys,
        "replay",
        "test.csv",
        *(f"--policy={one}" for one in policies),
        "--delay",
        *delays,
        "--seed=3",
        "--json",
        "--jobs",
        jobs,
    )
    expected = replay(read_log("test.csv"), policies, delays=delays, seed=3).to_dict()
    assert json.loads(printed) == json.loads(json.dumps(expected))
    assert [result["policy"] for result in expected["results"]] == policies


def test_the_table_ranks_policies_and_the_plot_is_saved(capsys, folder):
    lines = output(
        capsys, "replay", "test.csv", "--policy", "uniform", "--policy", "ts", "--plot", "race.png"
    ).splitlines()
    assert lines[0].startswith("Thompson sampling would have earned")
    assert [line.split()[0] for line in lines[2:5]] == ["Policy", "TS", "Uniform"]
    assert (folder / "race.png").read_bytes().startswith(b"\x89PNG")


def test_simulate_and_run_agree(capsys, folder):
    experiment = {
        "source": {"kind": "means", "means": [0.3, 0.5]},
        "policies": [{"name": "ucb1"}],
        "rounds": 99,
    }
    (folder / "saved.json").write_text(json.dumps(experiment))
    simulated = output(capsys, "simulate", "--means", "0.3, 0.5", "--policy", "ucb1", "--rounds", "99")
    assert "Regret" in simulated
    assert simulated == output(capsys, "run", "saved.json")


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("", "COMMAND"),
        ("replay test.csv", "--policy"),
        ("replay test.csv --policy tz", "'tz'"),
        ("replay test.csv --policy ts --rounds many", "'many'"),
        ("replay test.csv --policy ts --arm colour", "colour"),
        ("replay test.csv --policy ts --jobs 0", "jobs"),
        ("replay test.csv --policy ts --plot test.csv", ".png"),
        ("replay test.csv --policy ts --plot nowhere/a.png", "nowhere"),
        ("replay missing.csv --policy ts", "missing.csv"),
        ("inspect empty.csv", "empty"),
        ("simulate --means 0.3,x --policy ts", "'x'"),
        ("run test.csv", "JSON"),
        ("run missing.json", "missing.json"),
    ],
)
def test_bad_input_exits_2_with_one_message(capsys, command, named):
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert named in printed.err
    assert printed.err.count("\n") == 1


def test_long_work_shows_progress(capsys, monkeypatch):
    clock = iter(range(0, 1000, 6))
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.progress_line() as report:
        for fraction in (0.1, 0.5, 0.6):
            report(fraction)
    assert capsys.readouterr().err == "Running: 50% after 12 s\n"


def test_help_lists_policies_switches_and_delays(request):
    command = [sys.executable, "-m", "banditlab", "replay", "--help"]
    text = subprocess.run(
        command, cwd=request.config.rootpath, capture_output=True, text=True, check=True
    ).stdout
    assert all(word in text for word in ("kl-ucb", "variance_as_scale", "pareto:0.5", "--propensity"))
