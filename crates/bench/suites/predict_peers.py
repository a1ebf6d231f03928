"""The peers of the `predict` suite, each on one thread. What is slow to build is cached."""

import ctypes
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import daal4py
import daal4py.mb
import lightgbm
import lignum
import lleaves
import numpy as np
import onnxmltools
import onnxruntime
import predict_plain
import tl2cgen
import xgboost
import ydf
from common import cached
from onnxmltools.convert.common.data_types import FloatTensorType
from predict_cases import Workload
from predict_native import Cost, Engine, build, cached_build, load, one_by_one

# Peers that turn each split into a branch take minutes to build models with more leaves.
MOST_COMPILED_LEAVES = 25_000


def plain_library(work: Workload, language: str) -> tuple[Path, Cost]:
    """The model as plain if/else, and what building it took."""

    def make(path: Path) -> Cost:
        source = path.with_suffix(f".{language}")
        source.write_text(predict_plain.source(work, language))
        return build(work, source, path)

    return cached_build(work.folder / f"plain-{language}.so", make)


def plain(work: Workload) -> Engine | None:
    if work.leaves > MOST_COMPILED_LEAVES:
        return None
    return load(work, plain_library(work, "c")[0])


def with_onedal(work: Workload) -> Engine | None:
    """It has no category splits."""
    if work.categories:
        return None
    daal4py.daalinit(1)

    def convert(path: Path) -> None:
        path.write_bytes(pickle.dumps(daal4py.mb.convert_model(work.booster)))

    model = pickle.loads(cached(work.folder / "onedal.pickle", convert).read_bytes())
    rows = work.rows.astype(np.float32)
    return Engine(lambda: model.predict(rows))


def with_lleaves(work: Workload) -> Engine | None:
    if work.case.library != "lightgbm" or work.leaves > MOST_COMPILED_LEAVES:
        return None

    def compiled(path: Path) -> Any:
        model = lleaves.Model(str(work.model))
        model.compile(cache=str(path), raw_score=True)
        return model

    model = compiled(cached(work.folder / "lleaves.o", compiled))
    single = one_by_one(work, "lleaves", model._c_entry_func, work.rows)
    return Engine(lambda: model.predict(work.rows, n_jobs=1), single)


def lignum_engine(work: Workload, model: Any) -> Engine:
    """Its wheel has no C interface, so the cost of a call from Python is measured and taken off."""
    rows = work.rows.astype(np.float64)
    singles = np.split(work.singles.astype(np.float64), len(work.singles))

    def train_stump(path: Path) -> None:
        options = {"num_leaves": 2, "num_threads": 1, "verbose": -1}
        table = lightgbm.Dataset(rows[:200], np.arange(200))
        lightgbm.train(options, table, 1).save_model(path)

    stump = lignum.load(str(cached(work.folder / "stump.txt", train_stump)))

    def seconds(subject: Any) -> float:
        start = time.process_time()
        for row in singles:
            subject.predict(row, raw_score=True, n_jobs=1)
        return time.process_time() - start

    engine = Engine(lambda: model.predict(rows, raw_score=True, n_jobs=1))
    # Beside a single tree the call is nearly all of the time, so the difference would be noise.
    if work.case.kind != "tree":
        call_seconds = min(seconds(stump) for _ in range(5))
        engine.one_by_one = lambda: seconds(model) - call_seconds
    return engine


def with_lignum(work: Workload) -> Engine | None:
    return lignum_engine(work, lignum.load(str(work.model)))


def with_lignum_compiled(work: Workload) -> Engine | None:
    if work.leaves > MOST_COMPILED_LEAVES:
        return None

    def make(path: Path) -> None:
        lignum.load(str(work.model)).compile(library=str(path), work_dir=str(path.parent))

    library = cached(work.folder / "lignum.so", make)
    return lignum_engine(work, lignum.load(str(work.model), compiled=str(library)))


def with_tl2cgen(work: Workload) -> Engine | None:
    if work.leaves > MOST_COMPILED_LEAVES:
        return None

    def make(path: Path) -> None:
        options = {"quantize": int(work.case.kind != "tree"), "parallel_comp": 8}
        tl2cgen.export_lib(work.treelite, "gcc", path, options, nthread=1)

    library = cached(work.folder / "tl2cgen.so", make)
    predictor, matrix = tl2cgen.Predictor(library, nthread=1), tl2cgen.DMatrix(work.rows)
    # Its function takes a union in which -1 is missing, and overwrites the row with ranks.
    entries = work.singles.copy()
    entries.view(f"i{entries.itemsize}")[np.isnan(entries)] = -1
    scratch = entries.copy()
    call = one_by_one(work, "tl2cgen", ctypes.CDLL(str(library)).predict, scratch, entries.dtype)

    def single() -> Any:
        np.copyto(scratch, entries)
        return call()

    return Engine(lambda: predictor.predict(matrix, pred_margin=True), single)


def with_xgboost(work: Workload) -> Engine | None:
    booster = xgboost.Booster({"nthread": 1}, model_file=work.xgboost_model)
    rows = work.rows.astype(np.float32)
    return Engine(lambda: booster.inplace_predict(rows, predict_type="margin"))


def with_onnx(work: Workload) -> Engine | None:
    """The exporter loses XGBoost's category splits, and takes minutes over a deep model."""
    from_xgboost = work.case.library == "xgboost"
    if (from_xgboost and work.categories) or work.leaves > 8 * MOST_COMPILED_LEAVES:
        return None

    def convert(path: Path) -> None:
        types = [("rows", FloatTensorType([None, work.rows.shape[1]]))]
        if from_xgboost:
            graph = onnxmltools.convert_xgboost(work.booster, initial_types=types)
        else:
            graph = onnxmltools.convert_lightgbm(work.booster, initial_types=types, zipmap=False)
        path.write_bytes(graph.SerializeToString())

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(cached(work.folder / "model.onnx", convert), options)
    rows = {"rows": work.rows.astype(np.float32)}
    return Engine(lambda: session.run(None, rows))


def with_ydf(work: Workload) -> Engine | None:
    """The same trees in YDF's fastest engine, timed by its own C++ benchmark."""
    ydf.verbose(0)
    columns = {f"x{index}": column for index, column in enumerate(work.rows.T.astype(np.float32))}
    for index in work.categories:
        columns[f"x{index}"] = np.array([f"c{code:g}" for code in columns[f"x{index}"]])
    saved = cached(work.folder / "ydf.bin", lambda to: to.write_bytes(as_ydf(work, columns)))
    model = ydf.deserialize_model(saved.read_bytes())
    count = 512 if work.case.kind == "deep" else len(work.singles)
    first = {name: column[:count] for name, column in columns.items()}

    def seconds(batch_size: int, rows: int) -> float:
        result = model.benchmark(first, 1e-3, 1e-3, batch_size, num_threads=1)
        return float(result.duration_per_example * rows)

    return Engine(lambda: seconds(256, len(work.rows)), lambda: seconds(1, len(work.singles)))


def as_ydf(work: Workload, columns: dict[str, Any]) -> bytes:
    """Missing values go the way of the mean or the commonest level, as its fast engines need."""
    labels = np.arange(len(work.rows)) % max(work.scores, 2)
    model = ydf.GradientBoostedTreesLearner(
        label="y",
        task=ydf.Task.CLASSIFICATION if work.scores > 1 else ydf.Task.REGRESSION,
        num_trees=1,
        max_depth=2,
        validation_ratio=0.0,
        min_vocab_frequency=1,
        num_threads=1,
    ).train(columns | {"y": labels})
    specs = {spec.name: (index, spec) for index, spec in enumerate(model.data_spec().columns)}

    def convert(nodes: Any, index: int) -> Any:
        node = nodes[index]
        if "leaf_value" in node:
            return ydf.tree.Leaf(ydf.tree.RegressionValue(1.0, node["leaf_value"]))
        attribute, spec = specs[f"x{node['split_feature_id']}"]
        no, yes = node["left_child"], node["right_child"]
        if "category_list" in node:
            items = spec.categorical.items
            levels = [f"c{code}" for code in node["category_list"]]
            mask = sorted(items[level].index for level in levels if level in items)
            missing = spec.categorical.most_frequent_value in mask
            test = ydf.tree.CategoricalIsInCondition(missing, 0.0, attribute, mask)
            no, yes = (no, yes) if node["category_list_right_child"] else (yes, no)
        else:
            cut = float(np.float32(np.clip(node["threshold"], -3e38, 3e38)))
            missing = bool(np.float32(spec.numerical.mean) >= cut)
            test = ydf.tree.NumericalHigherThanCondition(missing, 0.0, attribute, cut)
        return ydf.tree.NonLeaf(None, test, convert(nodes, yes), convert(nodes, no))

    for _ in range(model.num_trees()):
        model.remove_tree(0)
    for tree in work.dump["trees"]:
        model.add_tree(ydf.tree.Tree(convert({n["node_id"]: n for n in tree["nodes"]}, 0)))
    return bytes(model.serialize())


PEERS: dict[str, Callable[[Workload], Engine | None]] = {
    "if/else": plain,
    "oneDAL": with_onedal,
    "lleaves": with_lleaves,
    "lignum": with_lignum,
    "lignum compiled": with_lignum_compiled,
    "TL2cgen": with_tl2cgen,
    "XGBoost": with_xgboost,
    "ONNX Runtime": with_onnx,
    "YDF": with_ydf,
}
