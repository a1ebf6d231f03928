"""Training, predicting, saving and compiling, and the command beside them."""

import io
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
import treecast
from sklearn import compose, ensemble, impute, preprocessing
from sklearn.pipeline import make_pipeline
from support import NUMBERS, assert_same_bits, saved, table, target

PLAIN_TREE = {"search": "greedy", "prune": "none", "max_depth": 4}
EXAMPLES = Path(__file__).parents[3] / "examples"


def command(*arguments):
    program = Path(sys.executable).with_name("treecast")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def penguins():
    return pd.read_csv(EXAMPLES / "data/penguins.csv")


@pytest.fixture(scope="module")
def model(penguins):
    return treecast.train(penguins, target="species", **PLAIN_TREE)


@pytest.fixture(scope="module")
def forest():
    frame, signal = table()
    estimator = ensemble.RandomForestRegressor(20, max_depth=4, random_state=0)
    return treecast.convert(estimator.fit(frame[NUMBERS], signal))


def test_pandas_polars_and_the_command_learn_the_same_tree(penguins, model, tmp_path):
    data, options = EXAMPLES / "data/penguins.csv", "--search greedy --prune none --max-depth 4"
    trained = command(
        "train", data, "--target=species", "-o", tmp_path / "m.json", *options.split()
    )
    assert trained.returncode == 0, trained.stderr
    from_polars = treecast.train(pl.read_csv(data, null_values="NA"), "species", **PLAIN_TREE)
    from_file = treecast.load(tmp_path / "m.json")
    assert saved(from_file)["trees"] == saved(model)["trees"] == saved(from_polars)["trees"]

    printed = pd.read_csv(io.StringIO(command("predict", tmp_path / "m.json", data).stdout))
    assert model.predict(penguins).tolist() == printed.prediction.tolist()
    assert (
        model.predict(pl.read_csv(data, null_values="NA")).tolist() == printed.prediction.tolist()
    )


def test_a_column_type_is_kept():
    frame, signal = table()
    frame = frame.astype({"zone": "category", "age": "Int64", "member": "boolean"})
    model = treecast.train(frame.assign(y=signal > 0), "y", ignore=["colour"], **PLAIN_TREE)
    assert model.levels == {"zone": ["2", "10", "31", "640"], "member": ["false", "true"]}
    assert model.predict(frame).dtype == bool
    assert (model.predict(frame) == (signal > 0)).mean() > 0.7


def test_labels_that_are_texts_stay_texts():
    frame = pd.DataFrame({"x": np.arange(20), "y": ["1"] * 10 + ["2"] * 10})
    assert treecast.train(frame, "y", **PLAIN_TREE).predict(frame).tolist() == frame.y.tolist()


def test_options_are_those_of_the_command(penguins, model):
    with pytest.raises(treecast.Error, match="--max-dept'(.|\n)*--max-depth"):
        treecast.train(penguins, "species", max_dept=3)
    with pytest.raises(treecast.Error, match="species"):
        treecast.train(penguins, "speceis")
    weighted = treecast.train(
        penguins, "species", class_weight={"Adelie": 1e9}, max_depth=1, prune="none"
    )
    assert (weighted.predict(penguins) == "Adelie").mean() > (
        model.predict(penguins) == "Adelie"
    ).mean()
    assert "birds_predict_row(const float" in model.compile("c", name="birds", input_type="f32")
    assert "pub fn predict(" in model.compile("rust")
    assert "CASE" in model.compile("sql", dialect="sqlite")


def test_every_form_of_the_rows_gives_the_same_answers(forest):
    frame = table(seed=5, count=9000)[0].astype({"net amount": np.float32})
    rows = frame[NUMBERS].to_numpy(float)
    expected = forest.predict(np.ascontiguousarray(rows), threads=1)
    wide = np.repeat(rows, 2, axis=1)
    for form in [np.asfortranarray(rows), rows.astype("f4"), rows.astype(">f8"), wide[:, ::2]]:
        assert_same_bits(forest.predict(form, threads=3), expected)
    masked = np.ma.masked_equal(np.nan_to_num(rows, nan=-7), -7)
    assert_same_bits(forest.predict(masked), expected)
    polars = pl.DataFrame({name: frame[name].to_numpy() for name in reversed(NUMBERS)})
    for form in [frame, polars, polars.fill_nan(None), rows.tolist(), rows.astype(object)]:
        assert_same_bits(forest.predict(form), expected)
    assert forest.predict(rows[:0]).shape == forest.predict(frame[:0]).shape == (0,)


def test_rows_that_do_not_fit_are_refused(forest):
    frame = table()[0]
    for rows, message in [
        (np.zeros((2, 4)), "4 columns, and the model 3"),
        (pl.LazyFrame({"age": [1]}), "LazyFrame"),
        (np.zeros(3), "2 dimensions"),
        (frame.drop(columns="age"), "age"),
        (frame.assign(age="old"), "old"),
    ]:
        with pytest.raises(treecast.Error, match=message):
            forest.predict(rows)
    with pytest.raises(treecast.Error, match="regression"):
        forest.predict_proba(frame)


def test_a_forked_child_can_predict(forest):
    rows = np.zeros((9000, 3))
    expected = forest.predict(rows, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same_bits(pool.apply_async(forest.predict, [rows]).get(timeout=60), expected)


def test_a_model_survives_its_file_and_a_pickle(penguins, model, tmp_path):
    model.save(tmp_path / "model.json")
    for copy in [treecast.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]:
        assert_same_bits(copy.predict_proba(penguins), model.predict_proba(penguins))
        assert copy.classes.tolist() == ["Adelie", "Chinstrap", "Gentoo"]


def test_saving_spares_other_files(model, tmp_path):
    mine = tmp_path / "mine.h"
    mine.write_text("int mine;")
    with pytest.raises(treecast.Error, match="not written by treecast"):
        model.save(mine)
    assert mine.read_text() == "int mine;"
    model.save(mine, force=True)
    assert "mine_predict_row" in mine.read_text()


def test_a_notebook_gets_a_picture(model, forest):
    for drawn in (model, forest):
        picture = ElementTree.fromstring(drawn._repr_svg_())
        assert any(name in "".join(picture.itertext()) for name in drawn.feature_names)
    assert "Gentoo" in str(model) and "\x1b" not in str(model)
    assert repr(forest) == "<treecast.Model of 'target': trees=20, features=3>"


@pytest.mark.parametrize("source", ["model.h", "model.rs"])
def test_a_pipeline_compiles_to_code_that_reads_raw_columns(source, tmp_path):
    frame, signal = table()
    numbers = make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    parts = (numbers, NUMBERS), (preprocessing.OneHotEncoder(), ["colour", "zone"])
    estimator = ensemble.GradientBoostingClassifier(n_estimators=3, random_state=0)
    pipeline = make_pipeline(compose.make_column_transformer(*parts), estimator)
    model = treecast.convert(pipeline.fit(frame, target(signal, "binary")))

    files = [tmp_path / name for name in ("model.json", source, "rows.csv")]
    model.save(files[0])
    model.save(files[1])
    frame.assign(theirs=pipeline.predict(frame)).to_csv(files[2], index=False)
    verified = command("verify", *files[:2], "--data", files[2], "--expect", "theirs")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_the_command_reports_as_the_binary_does():
    assert command("--version").stdout == f"treecast {treecast.__version__}\n"
    assert [command(*words).returncode for words in (["show", "absent.json"], ["shw"])] == [1, 2]


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    page = (EXAMPLES.parent / "docs/python.md").read_text(encoding="utf-8")
    shutil.copytree(EXAMPLES / "data", tmp_path / "examples/data")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert "CASE" in capsys.readouterr().out
    assert (tmp_path / "penguins.h").exists()
