"""Estimators on their own."""

import numpy as np
import pytest
import treecast
from sklearn import dummy, ensemble, exceptions, linear_model, model_selection, tree
from support import NUMBERS, assert_agrees, awkward, table, target

FEW = {"n_estimators": 7, "random_state": 0}


@pytest.mark.parametrize("trained_with_gaps", [False, True])
@pytest.mark.parametrize(
    ("estimator", "task"),
    [
        (tree.DecisionTreeClassifier(class_weight="balanced"), "classes"),
        (tree.DecisionTreeClassifier(max_leaf_nodes=9, criterion="entropy"), "binary"),
        (tree.DecisionTreeRegressor(ccp_alpha=0.002), "number"),
        (tree.ExtraTreeRegressor(criterion="poisson", max_depth=6), "positive"),
        (tree.ExtraTreeClassifier(), "binary"),
        (ensemble.RandomForestClassifier(**FEW, max_depth=5), "classes"),
        (ensemble.RandomForestClassifier(n_estimators=4), "binary"),
        (ensemble.RandomForestRegressor(**FEW), "number"),
        (ensemble.ExtraTreesClassifier(**FEW, min_samples_leaf=3), "classes"),
        (ensemble.ExtraTreesRegressor(**FEW), "number"),
        (ensemble.HistGradientBoostingClassifier(max_iter=7), "binary"),
        (ensemble.HistGradientBoostingClassifier(max_iter=7, early_stopping=True), "classes"),
        (ensemble.HistGradientBoostingRegressor(max_iter=7, loss="absolute_error"), "number"),
    ],
)
def test_estimators_that_take_gaps(estimator, task, trained_with_gaps):
    frame, signal = table(gaps=trained_with_gaps)
    estimator.set_params(random_state=0).fit(frame[NUMBERS], target(signal, task))
    model = treecast.convert(estimator)
    assert model.feature_names == NUMBERS
    assert_agrees(model, estimator, awkward(frame[NUMBERS], model))


@pytest.mark.parametrize(
    ("estimator", "task"),
    [
        (ensemble.GradientBoostingClassifier(**FEW), "binary"),
        (ensemble.GradientBoostingClassifier(**FEW, loss="exponential"), "binary"),
        (ensemble.GradientBoostingClassifier(**FEW, subsample=0.5), "classes"),
        (ensemble.GradientBoostingRegressor(**FEW, loss="huber"), "number"),
        (ensemble.GradientBoostingRegressor(**FEW, init="zero", learning_rate=0.37), "number"),
    ],
)
def test_gradient_boosting(estimator, task):
    frame, signal = table(gaps=False)
    model = treecast.convert(estimator.fit(frame[NUMBERS].to_numpy(), target(signal, task)))
    assert_agrees(model, estimator, awkward(frame[NUMBERS], model, gaps=False).to_numpy())


@pytest.mark.parametrize("loss", ["poisson", "gamma"])
def test_histogram_boosting_with_a_link_and_categories(loss):
    frame, signal = table()
    estimator = ensemble.HistGradientBoostingRegressor(
        loss=loss, max_iter=9, min_samples_leaf=4, categorical_features=["colour", "zone"]
    )
    model = treecast.convert(estimator.fit(frame, target(signal, "positive")))
    assert model.feature_names == list(frame.columns)
    assert model.levels["zone"] == ["2", "10", "31", "640"]
    rows = awkward(frame, model)
    assert_agrees(model, estimator, rows, estimator._raw_predict(rows).ravel())


def test_an_array_holds_the_values_of_a_category_and_not_its_codes():
    frame, signal = table()
    rows = frame[["age", "zone"]].to_numpy()
    estimator = ensemble.HistGradientBoostingRegressor(max_iter=5, categorical_features=[1])
    model = treecast.convert(estimator.fit(rows, signal))
    assert_agrees(model, estimator, rows)


@pytest.mark.parametrize(
    ("estimator", "label"),
    [
        (tree.DecisionTreeClassifier(), "a"),
        (ensemble.GradientBoostingClassifier(n_estimators=1), "b"),
        (ensemble.HistGradientBoostingClassifier(max_iter=1), "a"),
    ],
)
def test_a_tie_goes_as_in_scikit_learn(estimator, label):
    estimator.fit(np.zeros((10, 1)), ["a", "b"] * 5)
    assert treecast.convert(estimator).predict([[0]]) == estimator.predict([[0]]) == [label]


@pytest.mark.parametrize("labels", [[True, False], [1.0, 0.0], ["1", "0"], [7, 7]])
def test_labels_keep_their_type(labels):
    estimator = tree.DecisionTreeClassifier().fit([[0], [1]], labels)
    found = treecast.convert(estimator).predict([[0], [1]])
    assert found.dtype == estimator.classes_.dtype
    assert found.tolist() == labels


def test_a_search_gives_its_best_estimator():
    frame, signal = table()
    search = model_selection.GridSearchCV(tree.DecisionTreeRegressor(), {"max_depth": [1, 3]})
    search.fit(frame[NUMBERS], signal)
    assert_agrees(treecast.convert(search), search, frame[NUMBERS])


class Doubling(tree.DecisionTreeRegressor):
    def predict(self, rows):
        return 2 * super().predict(rows)


@pytest.mark.parametrize(
    ("estimator", "outputs", "message"),
    [
        (linear_model.Ridge(), 1, "Ridge"),
        (ensemble.AdaBoostRegressor(n_estimators=1), 1, "AdaBoostRegressor"),
        (Doubling(), 1, "Doubling"),
        (ensemble.GradientBoostingRegressor(init=dummy.DummyRegressor()), 1, "`init`"),
        (tree.DecisionTreeRegressor(), 2, "several outputs"),
    ],
)
def test_anything_else_is_refused_by_name(estimator, outputs, message):
    rows = np.arange(20.0).reshape(10, 2)
    with pytest.raises(treecast.Error, match=message):
        treecast.convert(estimator.fit(rows, rows[:, :outputs].squeeze()))


def test_an_estimator_must_be_fitted():
    with pytest.raises(exceptions.NotFittedError):
        treecast.convert(tree.DecisionTreeRegressor())
