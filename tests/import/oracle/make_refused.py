"""Saves, with the real libraries, files that an import must refuse by name.

make_refused.py FOLDER
"""

import json
import pickle
import sys
from pathlib import Path

import joblib
import lightgbm
import numpy as np
import skl2onnx
import xgboost
from sample import Sample
from sklearn import pipeline, preprocessing, tree


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    sample = Sample(0, [], small=True)
    rows, target = sample.matrix[:, :2].astype(np.float32), sample.target("share")

    stump = {"n_estimators": 1, "max_depth": 1}
    plain = xgboost.XGBRegressor(**stump).fit(rows, target).get_booster()
    if xgboost.__version__.startswith("1."):
        plain.save_model(folder / "xgboost-old.bin")
        return
    plain.dump_model(folder / "xgboost-dump.txt")
    plain.dump_model(folder / "xgboost-dump.json", dump_format="json")
    (folder / "xgboost-config.json").write_text(plain.save_config())
    linear = xgboost.XGBRegressor(n_estimators=1, booster="gblinear").fit(rows, target)
    linear.save_model(folder / "xgboost-linear.json")
    xgboost.XGBRegressor(**stump).fit(rows, rows).save_model(folder / "xgboost-two-outputs.ubj")

    def light(**settings: object) -> lightgbm.Booster:
        return lightgbm.LGBMRegressor(**stump, verbose=-1, **settings).fit(rows, target).booster_

    light(linear_tree=True).save_model(folder / "lightgbm-linear.txt")
    light(objective="cross_entropy_lambda").save_model(folder / "lightgbm-lambda.txt")
    (folder / "lightgbm-dump.json").write_text(json.dumps(light().dump_model()))

    estimator = tree.DecisionTreeRegressor(max_depth=1).fit(rows, target)
    (folder / "scikit-learn.pickle").write_bytes(pickle.dumps(estimator))
    joblib.dump(estimator, folder / "scikit-learn.joblib", compress=3)
    scaled = pipeline.make_pipeline(preprocessing.StandardScaler(), estimator).fit(rows, target)
    (folder / "scaler.onnx").write_bytes(skl2onnx.to_onnx(scaled, rows[:1]).SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
