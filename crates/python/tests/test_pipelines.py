"""Encoders, imputers and scalers, folded into splits."""

import lightgbm
import numpy as np
import pytest
import treecast
import xgboost
from sklearn import compose, decomposition, ensemble, feature_selection, impute, tree
from sklearn import preprocessing as prep
from sklearn.pipeline import make_pipeline, make_union
from support import NUMBERS, assert_agrees, awkward, table, target

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

IMPUTERS = [
    lambda: "passthrough",
    lambda: impute.SimpleImputer(),
    lambda: impute.SimpleImputer(strategy="median", add_indicator=True),
    lambda: impute.SimpleImputer(strategy="constant", fill_value=-1),
]
SCALERS = [
    lambda: "passthrough",
    lambda: prep.StandardScaler(),
    lambda: prep.MinMaxScaler((-3, 0.7), clip=True),
    lambda: prep.RobustScaler(),
    lambda: make_pipeline(prep.MaxAbsScaler(), prep.StandardScaler(with_std=False)),
]
FILLERS = [
    lambda: "passthrough",
    lambda: impute.SimpleImputer(strategy="most_frequent"),
    lambda: impute.SimpleImputer(strategy="constant", fill_value="none", add_indicator=True),
]
CODED = {"handle_unknown": "use_encoded_value"}
ENCODERS = [
    lambda: prep.OneHotEncoder(handle_unknown="ignore"),
    lambda: prep.OneHotEncoder(handle_unknown="ignore", drop="first", sparse_output=False),
    lambda: prep.OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=60),
    lambda: prep.OneHotEncoder(handle_unknown="ignore", max_categories=3, drop="if_binary"),
    lambda: prep.OrdinalEncoder(**CODED, unknown_value=np.nan),
    lambda: prep.OrdinalEncoder(**CODED, unknown_value=-1, encoded_missing_value=-2),
    lambda: prep.OrdinalEncoder(**CODED, unknown_value=99, max_categories=3),
]
ESTIMATORS = [
    lambda: (tree.DecisionTreeClassifier(max_depth=8, random_state=0), "classes"),
    lambda: (ensemble.RandomForestRegressor(5, max_depth=7, random_state=0), "number"),
    lambda: (ensemble.ExtraTreesClassifier(5, max_depth=7, random_state=0), "binary"),
    lambda: (ensemble.HistGradientBoostingClassifier(max_iter=5, min_samples_leaf=4), "classes"),
    lambda: (xgboost.XGBRegressor(n_estimators=5, n_jobs=1), "number"),
    lambda: (lightgbm.LGBMRegressor(n_estimators=5, min_child_samples=4, verbose=-1), "number"),
]


def by_type(numbers, levels, *levels_too, **settings):
    parts = [("numbers", numbers, NUMBERS), ("levels", levels, ["colour", "zone", *levels_too])]
    return compose.ColumnTransformer(parts, remainder="passthrough", **settings)


def check(*steps, task="number", frame=None, **odd):
    whole, signal = table()
    frame = whole if frame is None else frame
    pipeline = make_pipeline(*steps).fit(frame, target(signal, task))
    model = treecast.convert(pipeline)
    assert model.feature_names == list(frame.columns)
    assert_agrees(model, pipeline, awkward(frame, model, **odd))
    return model


@pytest.mark.parametrize("seed", range(48))
def test_a_random_pipeline(seed):
    random = np.random.default_rng(seed)
    imputer, scaler, filler, encoder, last = (
        makers[random.integers(len(makers))]()
        for makers in (IMPUTERS, SCALERS, FILLERS, ENCODERS, [SCALERS[0], *SCALERS[:2]])
    )
    estimator, task = ESTIMATORS[seed % len(ESTIMATORS)]()
    numbers, levels = make_pipeline(imputer, scaler), make_pipeline(filler, encoder)
    check(by_type(numbers, levels, sparse_threshold=0), last, estimator, task=task)


@pytest.mark.parametrize("index", [1, 5])
def test_a_sparse_matrix_is_scaled_by_the_reciprocal(index):
    columns = by_type(impute.SimpleImputer(), ENCODERS[0](), sparse_threshold=1)
    check(columns, prep.StandardScaler(with_mean=False), ESTIMATORS[index]()[0])


@pytest.mark.parametrize("numbers", ["passthrough", prep.MinMaxScaler()])
def test_xgboost_takes_the_zeros_of_a_sparse_matrix_for_missing(numbers):
    check(by_type(numbers, ENCODERS[0](), sparse_threshold=1), ESTIMATORS[4]()[0])


def test_an_encoded_boolean_is_a_boolean():
    model = check(by_type("drop", ENCODERS[3](), "member"), ESTIMATORS[1]()[0])
    assert model.levels["member"] == ["false", "true"]


def test_a_sentinel_is_imputed():
    numbers = table(gaps=False)[0][NUMBERS]
    imputer = impute.SimpleImputer(missing_values=0, add_indicator=True)
    check(imputer, prep.StandardScaler(), ESTIMATORS[1]()[0], frame=numbers, gaps=False)


def test_a_spelling_of_missing_is_imputed():
    imputer = impute.SimpleImputer(missing_values="NA", strategy="most_frequent")
    levels, frame = make_pipeline(imputer, ENCODERS[0]()), table(gaps=False)[0]
    check(by_type("drop", levels), ESTIMATORS[1]()[0], frame=frame, gaps=False)


def test_encoded_columns_may_be_split_as_categories():
    columns = by_type(prep.StandardScaler(), ENCODERS[5]())
    settings = {"max_iter": 5, "min_samples_leaf": 4, "categorical_features": [3, 4]}
    check(columns, ensemble.HistGradientBoostingRegressor(**settings))


def test_columns_may_be_joined_and_picked():
    both = make_union(prep.StandardScaler(), prep.MinMaxScaler())
    best = feature_selection.SelectKBest(feature_selection.f_regression, k=9)
    columns = by_type(
        make_pipeline(impute.SimpleImputer(), both), ENCODERS[0](), sparse_threshold=0
    )
    check(columns, best, ESTIMATORS[1]()[0])


def test_padded_texts_and_none_are_read_as_everywhere_else():
    frame = table()[0][["colour"]]
    frame["colour"] = (" " + frame.colour).astype(object).where(frame.colour.notna(), None)
    pipeline = make_pipeline(prep.OneHotEncoder(), tree.DecisionTreeRegressor())
    model = treecast.convert(pipeline.fit(frame, table()[1]))
    assert "rare" in model.levels["colour"]
    assert_agrees(model, pipeline, frame)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([impute.SimpleImputer(), decomposition.PCA()], "PCA"),
        ([impute.KNNImputer()], "KNNImputer"),
        ([prep.FunctionTransformer(np.abs)], "FunctionTransformer with absolute"),
        ([prep.StandardScaler(), prep.OrdinalEncoder()], "encodes after it changes"),
        ([make_union(prep.OrdinalEncoder(), prep.StandardScaler())], "both encodes and compares"),
        ([prep.OrdinalEncoder(dtype=np.float32), prep.StandardScaler()], "f32"),
    ],
)
def test_what_cannot_be_folded_is_refused_by_name(steps, message):
    frame, signal = table()
    pipeline = make_pipeline(*steps, ESTIMATORS[1]()[0]).fit(frame[["age", "visits"]], signal)
    with pytest.raises(treecast.Error, match=message):
        treecast.convert(pipeline)


def test_imputed_numbers_in_a_sparse_matrix_for_xgboost_are_refused():
    columns = by_type(impute.SimpleImputer(), ENCODERS[0](), sparse_threshold=1)
    with pytest.raises(treecast.Error, match="sparse_threshold=0"):
        check(columns, ESTIMATORS[4]()[0])
