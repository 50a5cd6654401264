"""Scores a CSV file with pandas and XGBoost, on the trees of a churnlab `xgboost` model.

Usage: pandas_xgboost.py MODEL TABLE CHURNLAB_SCORES REASONS. Prints its times as JSON, and fails
unless it agrees with churnlab's scores.
"""

import json
import sys
import time
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

NODE_FIELDS = {
    "features": "<i4",
    "lefts": "<i4",
    "rights": "<i4",
    "values": "<f4",
    "right_levels": "<u8",
    "covers": "<f4",
    "missing_left": "u1",
}


def to_xgboost_tree(
    nodes: dict[str, np.ndarray], first: int, index: int, levels: list[int]
) -> dict[str, Any]:
    leaf = nodes["features"] < 0
    lefts, rights = (np.where(leaf, -1, nodes[side] - first) for side in ("lefts", "rights"))
    parents = np.full(len(leaf), 2**31 - 1)
    parents[lefts[~leaf]] = parents[rights[~leaf]] = np.flatnonzero(~leaf)
    by_level = np.flatnonzero(nodes["right_levels"])
    sets = [
        [k for k in range(64) if int(nodes["right_levels"][node]) >> k & 1] for node in by_level
    ]
    sizes = np.array([len(each) for each in sets], dtype=int)
    arrays = {
        "left_children": lefts,
        "right_children": rights,
        "parents": parents,
        "split_indices": np.maximum(nodes["features"], 0),
        "split_conditions": nodes["values"],
        "split_type": (nodes["right_levels"] > 0).astype(int),
        "default_left": nodes["missing_left"],
        "sum_hessian": nodes["covers"],
        "base_weights": nodes["values"],
        "loss_changes": np.zeros(len(leaf)),
        "categories": np.array([k for each in sets for k in each]),
        "categories_nodes": by_level,
        "categories_segments": np.cumsum(sizes) - sizes,
        "categories_sizes": sizes,
    }
    shape = {"num_nodes": len(leaf), "num_feature": len(levels), "size_leaf_vector": 1}
    return {key: array.tolist() for key, array in arrays.items()} | {
        "id": index,
        "tree_param": {key: str(value) for key, value in shape.items()},
    }


class Model:
    def __init__(self, path: str) -> None:
        self.archive = zipfile.ZipFile(path)
        self.manifest = json.loads(self.archive.read("manifest.json"))
        self.forest = self.manifest["classifier"]["forest"]
        self.encodings = self.manifest["classifier"]["encoder"]["features"]
        self.columns = [c for c in self.manifest["schema"]["columns"] if c["role"] == "feature"]
        self.booster = xgb.Booster(model_file=bytearray(json.dumps(self.for_xgboost()), "ascii"))

    def array(self, field: dict[str, Any], dtype: str) -> np.ndarray:
        return np.frombuffer(self.archive.read(field["array"]), dtype)

    def for_xgboost(self) -> dict[str, Any]:
        levels = [encoding.get("levels", 0) for encoding in self.encodings]
        nodes = {key: self.array(self.forest[key], dtype) for key, dtype in NODE_FIELDS.items()}
        roots = self.array(self.forest["roots"], "<i4").tolist()
        trees = [
            to_xgboost_tree({key: each[first:end] for key, each in nodes.items()}, first, i, levels)
            for i, (first, end) in enumerate(zip(roots, [*roots[1:], None], strict=True))
        ]
        model = {
            "trees": trees,
            "cats": {"enc": [], "feature_segments": [], "sorted_idx": []},
            "iteration_indptr": list(range(len(trees) + 1)),
            "tree_info": [0] * len(trees),
            "gbtree_model_param": {"num_trees": str(len(trees)), "num_parallel_tree": "1"},
        }
        learner = {
            "attributes": {},
            "feature_names": [],
            "feature_types": [],
            "gradient_booster": {"name": "gbtree", "model": model},
            "learner_model_param": {
                "base_score": "[0]",
                "boost_from_average": "0",
                "num_class": "0",
                "num_target": "1",
                "num_feature": str(len(levels)),
            },
            "objective": {"name": "reg:squarederror", "reg_loss_param": {"scale_pos_weight": "1"}},
        }
        return {"learner": learner, "version": [3, 1, 0]}

    def read(self, path: str) -> pd.DataFrame:
        """Naming the categories makes pandas quicker at reading and at encoding."""
        types = {c["name"]: "category" for c in self.columns if c["type"] == "category"}
        return pd.read_csv(path, dtype=types)

    def encode(self, table: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(self.columns), len(table)), np.float32)
        for values, column, encoding in zip(matrix, self.columns, self.encodings, strict=True):
            cells, blank = table[column["name"]], 0 if encoding["fills_blanks"] else np.nan
            if "levels" not in encoding:
                values[:] = (cells - encoding["centre"]).fillna(blank)
                continue
            if column["type"] == "category":
                cells = cells.cat.set_categories(column["levels"]).cat.codes
            values[:] = np.append(self.array(encoding["indices"], "<i4"), blank)[cells]
        return np.ascontiguousarray(matrix.T)


def score(model: Model, source: str, destination: Path, reasons: int) -> dict[str, float]:
    start = time.perf_counter()
    table = model.read(source)
    matrix = model.encode(table)
    encoded = time.perf_counter()
    if reasons:
        shares = model.booster.predict(xgb.DMatrix(matrix), pred_contribs=True)
        logits = shares.sum(axis=1)
    else:
        logits = model.booster.inplace_predict(matrix)
    predicted = time.perf_counter()
    line = model.manifest["calibration"]
    logits = line["slope"] * (logits.astype(float) + model.forest["base_logit"]) + line["intercept"]
    scores = table[[model.manifest["id"]]].assign(risk=(1 / (1 + np.exp(-logits))).round(6))
    scores["contact"] = (scores["risk"] >= model.manifest["contact_cutoff"]).astype(int)
    if reasons:
        names = np.array([column["name"] for column in model.columns])
        for place, best in enumerate(np.argsort(-shares[:, :-1], axis=1).T[:reasons], 1):
            scores[f"reason_{place}"] = names[best]
    scores.to_csv(destination, index=False)
    return {
        "seconds": time.perf_counter() - start,
        "model_seconds": predicted - encoded,
    }


def require_agreement(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    np.testing.assert_allclose(ours["churn_probability"], theirs["risk"], atol=1e-5)
    if "reason_1" in theirs:
        named = ours["reason_1"].dropna().str.split(" is ").str[0]
        # Two values may tie within rounding.
        if (named == theirs["reason_1"][named.index]).mean() < 0.999:
            sys.exit("The first reasons differ.")


def main() -> None:
    model_path, table, ours, reasons = sys.argv[1:]
    model, theirs = Model(model_path), Path(ours).with_name("peer-scores.csv")
    rounds = [score(model, table, theirs, int(reasons)) for _ in range(3)]
    require_agreement(pd.read_csv(ours), pd.read_csv(theirs))
    best = {key: min(times[key] for times in rounds) for key in rounds[0]}
    print(json.dumps({**best, "version": f"pandas {pd.__version__}, XGBoost {xgb.__version__}"}))


if __name__ == "__main__":
    main()
