"""No command loses a file: not its own input, not a stranger's, and not a read-only one."""

import io
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer.main
from scipy.io import loadmat, savemat

import elmbench
from elmbench import InputError
from elmbench.cli import app
from elmbench.report.folder import may_be_in_report

pytestmark = pytest.mark.slow

CONFIG = "datasets: [{name: t, path: t.csv, target: y}]\nsplits: {repeats: 2}\nmethods: [ridge, dummy]\n"
#: For each command that writes: its line, one of the files that this gives, and one of its inputs.
WRITING = {
    "run": ("run c.yaml --out o", "o/scores.csv", "t.csv"),
    "run, its report": ("run c.yaml --out o", "o/tables/time.tex", "c.yaml"),
    "run, its predictions": ("run c.yaml --out o --save-predictions", "o/predictions/t--ridge--1.csv", "t.csv"),
    "fit": ("fit t.csv --target y --method ridge --out o/m", "o/m", "t.csv"),
    "predict": ("predict m.model t.csv --out o/p.csv", "o/p.csv", "t.csv"),
    "explain": ("explain m.model t.csv --out o", "o/tables/importance.csv", "m.model"),
    "export": ("export m.model --out o/m.c", "o/m.c", "m.model"),
    "export, its function": ("export m.model --out o/m.mat", "o/elmbench_predict.m", "m.model"),
    "report": ("report done --out o", "o/report.html", "done/scores.csv"),
    "compare": ("compare done --against ridge --out o", "o/tables/main.tex", "done/manifest.json"),
    "score": ("score splits --name mine --out o", "o/scores.csv", "splits/predictions/t--0.mat"),
    "splits": ("splits c.yaml --out o", "o/README.md", "t.csv"),
    "baseline save": ("baseline save done b", "results/baselines/b/scores.csv", "done/scores.csv"),
    "examples": ("examples", "examples/plant.csv", "t.csv"),
}
#: These have no --overwrite, and write only where nothing is.
ONCE_ONLY = {"splits": [], "examples": [], "baseline save": ["--force"]}


@pytest.fixture
def study(cli, write, fitted):
    table = pd.DataFrame(np.random.RandomState(0).standard_normal((40, 3)), columns=["a", "b", "y"])
    table.to_csv("t.csv", index=False)
    elmbench.fit(table, target="y", method="elm", params={"n_neurons": 3}).save("m.model")
    elmbench.run(write("c.yaml", CONFIG), out="done")
    cli("splits", "c.yaml", "--out", "splits")
    for path in Path("splits/splits").iterdir():
        savemat(f"splits/predictions/{path.name}", {"y_pred": loadmat(path)["X_test"][:, :1]})
    fitted.clear()


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_list_has_every_command_that_takes_a_path_to_write():
    commands = typer.main.get_command(app).commands
    with_out = {name for name, it in commands.items() if any("--out" in parameter.opts for parameter in it.params)}
    assert with_out <= set(WRITING)


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize("name", WRITING)
def test_a_command_leaves_its_input_a_strangers_file_and_a_read_only_file_unchanged(cli, fitted, name):
    line, output, own_input = WRITING[name]
    output, insist = Path(output), ONCE_ONLY.get(name, ["--overwrite"])
    output.parent.mkdir(parents=True)

    def assert_refused(flags, cause):
        before, result = contents(), cli(*line.split(), *flags)
        assert (result.returncode, result.stderr.count("error:")) == (2, 1), result.stderr
        assert name in ONCE_ONLY or (str(output) in result.stderr and cause in result.stderr)
        assert contents() == before
        assert not fitted
        output.unlink()

    for link in (os.link, os.symlink):
        link(os.path.abspath(own_input), output)
        assert_refused(insist, "this command reads")
    output.write_text("a week of notes")
    assert_refused([], "--overwrite")
    output.write_text("a week of notes")
    output.chmod(0o444)
    assert_refused(insist, "read-only")


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize("name", [name for name in WRITING if name not in ONCE_ONLY])
def test_a_command_overwrites_on_request_and_then_replaces_its_own_output(cli, write, name):
    line, output, _ = WRITING[name]
    write(output, "a week of notes")
    assert cli(*line.split(), "--overwrite").returncode == 0
    assert Path(output).read_bytes() != b"a week of notes"
    # Other inputs give other outputs, which must replace the first.
    if name != "score":
        pd.read_csv("t.csv").eval("a = a + b").to_csv("t.csv", index=False)
    elmbench.fit("t.csv", target="y", method="elm", params={"n_neurons": 4}).save("m.model")
    elmbench.run("c.yaml", out="done", seed=1)
    assert cli(*line.split()).returncode == 0


@pytest.mark.usefixtures("study")
def test_an_edited_output_is_the_users(cli):
    line = ["predict", "m.model", "t.csv", "--out", "p.csv"]
    assert cli(*line).returncode == cli(*line, "--interval", "0.8", "--keep", "a").returncode == 0
    pd.read_csv("p.csv").assign(prediction=0).to_csv("p.csv", index=False)
    assert "p.csv is left as it is, since it was changed" in cli(*line).stderr

    Path("done/tables/time.tex").write_text("made to fit the page")
    Path("done/tables/mine.tex").write_text("mine")
    assert cli("run", "c.yaml", "--out", "done").returncode == 0  # which writes no table
    for words in ("run c.yaml --out done --force", "report done"):
        assert "time.tex is left as it is" in cli(*words.split()).stderr
    assert cli("report", "done", "--overwrite").returncode == 0
    assert Path("done/tables/mine.tex").read_text() == "mine"


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize(
    "line",
    [
        "compare done --against ridge --out done",
        "explain m.model t.csv --out done",
        "score splits --name mine --out done",
        "score splits --name mine --out splits --overwrite",
        "run c.yaml --out splits",
        "run c.yaml --like done --out done --overwrite",
        "fit --from done --out done/scores.csv --overwrite",
        "fit --from done --out t.csv --overwrite",
    ],
)
def test_one_commands_output_is_not_anothers_to_replace(cli, line):
    before = contents()
    assert cli(*line.split()).returncode == 2
    assert contents() == before


@pytest.mark.usefixtures("study")
def test_the_functions_refuse_as_the_commands_do(write):
    model, result = elmbench.load_model("m.model"), elmbench.compare("done", against="ridge")
    calls = {
        "notes.txt": lambda **more: model.save("notes.txt", **more),
        "notes.c": lambda **more: elmbench.export(model, "notes.c", **more),
        "e/report.html": lambda **more: elmbench.explain(model, "t.csv", out="e", **more),
        "c/report.html": lambda **more: elmbench.compare("done", against="ridge", out="c", **more),
        "w/report.html": lambda **more: result.write("w", **more),
        "r/manifest.json": lambda **more: elmbench.run("c.yaml", out="r", **more),
    }
    for name, call in calls.items():
        with pytest.raises(InputError, match=f"{write(name, 'mine')} is left as it is"):
            call()
        assert Path(name).read_text() == "mine"
        call(overwrite=True)
        assert Path(name).read_bytes() != b"mine"


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit t.csv --target y --method ridge --out t.csv/m", "Not a directory"),
        ("fit t.csv --target y --method ridge --out done", "that is a folder"),
        (f"fit t.csv --target y --method ridge --out new/{'m' * 300}", "too long"),
        ("fit days.csv --time day --lags 2 --horizons 1,2,55 --method svm --out m", "the horizon 55"),
        ("run c.yaml --out blocked", "blocked/figures"),
        ("run c.yaml --repeats 100001", "--repeats must be at most 100,000"),
        ("run c.yaml --repeats 60000 --folds 2", "more than 100,000 splits"),
        ("splits c.yaml --out new --repeats 999999999999", "--repeats must be at most"),
    ],
)
def test_a_refusal_comes_before_the_first_fit(cli, write, monkeypatch, line, cause):
    write("blocked/figures", "a file")
    write("days.csv", "day,y\n" + "".join(f"{day},{day**2 % 7}.5\n" for day in range(60)))
    fits = []
    monkeypatch.setattr("elmbench.training.trainer.Trainer.fit", lambda *_: fits.append(1))
    result = cli(*line.split())
    assert (result.returncode, fits) == (2, [])
    assert cause in result.stderr


def test_labels_and_ids_come_back_in_utf_8_as_they_were_written(cli, monkeypatch):
    x = np.tile([-1.0, 0.0, 1.0], 20)
    labels = np.tile(["+/-", "陰性", "'t Hooft"], 20)
    pd.DataFrame({"x": x, "id": "-7b", "y": labels}).to_csv("t.csv", index=False)
    elmbench.fit("t.csv", target="y", drop="id", method="extra-trees", params={"n_estimators": 2}).save("m")
    monkeypatch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True))
    assert cli("predict", "m", "t.csv", "--keep", "id").returncode == 0
    written = pd.read_csv(io.BytesIO(stdout.buffer.getvalue()))
    assert (written.prediction.tolist(), set(written.id)) == (labels.tolist(), {"-7b"})


def test_a_released_runs_report_is_recognised_and_replaced(cli):
    shutil.copytree(Path(__file__).parents[1] / "released/v3/runs/tuned", "run")
    assert cli("compare", "run", "--against", "ridge", "--out", "run").returncode == 2
    assert cli("report", "run", "--metric", "mae").returncode == cli("report", "run").returncode == 0
    assert not Path("run/tables/mae.csv").exists()
    assert not Path("run/.report").exists()


def test_names_outside_the_report_are_the_users():
    names = ["tables/mse.tex", "figures/sweep-elm.pdf", "tables/my-loss.md", "tables/main.tex", "figures/setup.pdf"]
    assert [may_be_in_report(name, ["own.py:my_loss"]) for name in names] == [True, True, True, False, False]
