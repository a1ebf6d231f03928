"""XGBoost's and LightGBM's objects. Their files are tested in Rust."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import treecast
import xgboost
from scipy.sparse import csr_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import NUMBERS, assert_agrees, assert_same_bits, awkward, table, target


def test_lightgbm_keeps_its_labels_and_levels():
    frame, signal = table()
    frame = frame.astype({"colour": "category", "zone": "category"})
    estimator = lightgbm.LGBMClassifier(n_estimators=5, min_data_per_group=5, verbose=-1)
    model = treecast.convert(estimator.fit(frame, target(signal, "classes")))
    assert model.classes.tolist() == [-1, 2, 10]
    assert model.levels["colour"] == list(frame.colour.cat.categories)
    assert_agrees(model, estimator, frame, estimator.predict(frame, raw_score=True))
    codes = frame.assign(colour=frame.colour.cat.codes, zone=frame.zone.cat.codes).to_numpy(float)
    assert_same_bits(model.predict_margin(codes), estimator.booster_.predict(codes, raw_score=True))
    with pytest.raises(treecast.Error, match="2 names"):
        treecast.convert(estimator.booster_, class_names=["a", "b"])


def test_xgboost_keeps_its_sentinel():
    frame, signal = table()
    estimator = xgboost.XGBClassifier(n_estimators=5, missing=0, n_jobs=1)
    model = treecast.convert(estimator.fit(frame[NUMBERS], signal > 0))
    rows = awkward(frame[NUMBERS], model)
    assert_agrees(model, estimator, rows, estimator.predict(rows, output_margin=True))


def test_after_early_stopping_each_object_gives_its_own_answers():
    frame, signal = table()
    rows = frame[NUMBERS].to_numpy()
    estimator = xgboost.XGBRegressor(early_stopping_rounds=3, n_jobs=1)
    booster = estimator.fit(rows, signal, eval_set=[(rows, -signal)], verbose=False).get_booster()
    with pytest.warns(treecast.Note, match="stopped early"):
        assert_agrees(treecast.convert(estimator), estimator, rows)
    every_round = booster.predict(xgboost.DMatrix(rows))
    assert_same_bits(treecast.convert(booster).predict(rows), every_round)
    assert not np.array_equal(every_round, estimator.predict(rows))

    booster = lightgbm.train(
        {"verbose": -1, "early_stopping_round": 3},
        lightgbm.Dataset(rows, signal),
        valid_sets=[lightgbm.Dataset(rows, -signal)],
        keep_training_booster=True,
    )
    assert_agrees(treecast.convert(booster), booster, rows)
    every_round = booster.predict(rows, num_iteration=-1)
    assert_same_bits(treecast.convert(booster, trees="all").predict(rows), every_round)


def test_garbled_levels_are_asked_for():
    frame, signal = table()
    frame = frame[["age", "colour"]].astype({"colour": "category"})
    estimator = xgboost.XGBRegressor(n_estimators=3, enable_categorical=True, n_jobs=1)
    estimator.fit(frame, signal)
    with pytest.raises(treecast.Error, match="colour"):
        treecast.convert(estimator)
    model = treecast.convert(estimator, levels={"colour": frame.colour.cat.categories})
    assert_agrees(model, estimator, frame)


def test_levels_that_python_spells_with_an_exponent_are_found():
    frame = pd.DataFrame({"dose": pd.Categorical([1e-7, 2.5e-5, 1.0, 1e22] * 9)})
    settings = {"min_child_samples": 1, "min_data_per_group": 1, "verbose": -1}
    estimator = lightgbm.LGBMRegressor(n_estimators=9, **settings).fit(frame, [1, 2, 4, 8] * 9)
    assert_agrees(treecast.convert(estimator), estimator, frame)


def test_a_booster_whose_level_names_would_be_lost_is_refused():
    frame = pd.DataFrame({"grade": pd.Categorical(["", "0", "1"] * 60)})
    estimator = lightgbm.LGBMRegressor(n_estimators=3, min_data_per_group=1, verbose=-1)
    with pytest.raises(treecast.Error, match="blank"):
        treecast.convert(estimator.fit(frame, [0, 5, 9] * 60))


def test_xgboost_on_a_sparse_matrix_agrees_once_zero_is_missing():
    random = np.random.default_rng(0)
    rows, labels = random.integers(0, 3, (200, 2)).astype(float), random.random(200)
    estimator = xgboost.XGBRegressor(n_estimators=3, n_jobs=1).fit(csr_matrix(rows), labels)
    answers = treecast.convert(estimator, missing=0).predict(rows)
    assert (answers == estimator.predict(csr_matrix(rows))).all()


def test_xgboost_behind_a_scaler_says_that_it_is_exact_on_doubles():
    random = np.random.default_rng(0)
    rows, labels = random.integers(0, 9, (200, 2)).astype(float), random.random(200) > 0.5
    pipeline = make_pipeline(StandardScaler(), xgboost.XGBClassifier(n_estimators=5, n_jobs=1))
    with pytest.warns(treecast.Note, match="float64"):
        model = treecast.convert(pipeline.fit(rows, labels))
    assert (model.predict(rows) == pipeline.predict(rows)).all()
