"""Serves the trees of a churnlab `xgboost` model with FastAPI, as its fastest set-up would.

Usage: uvicorn fastapi_xgboost:app, with the model's path in MODEL. It uses no data frame and
validates nothing.
"""

import json
import math
import os
from typing import Any

import numpy as np
from fastapi import FastAPI, Request, Response
from pandas_xgboost import Model

model = Model(os.environ["MODEL"])
model.booster.set_param("nthread", 1)
app = FastAPI()


def codes_of(column: dict[str, Any], encoding: dict[str, Any]) -> dict[str, int]:
    """Empty for a number that is used as one."""
    if "levels" not in encoding:
        return {}
    indices = model.array(encoding["indices"], "<i4").tolist()
    return dict(zip(column.get("levels", ["0", "1"]), indices, strict=False))


FEATURES = [
    (column["name"], codes_of(column, encoding), encoding.get("centre", 0))
    for column, encoding in zip(model.columns, model.encodings, strict=True)
]


async def score(request: Request) -> Response:
    cells = [
        [codes[row[name]] if codes else row[name] - centre for name, codes, centre in FEATURES]
        for row in (await request.json())["rows"]
    ]
    logits = model.booster.inplace_predict(np.array(cells, np.float32)).tolist()
    line, base = model.manifest["calibration"], model.forest["base_logit"]
    risks = [1 / (1 + math.exp(-line["slope"] * (x + base) - line["intercept"])) for x in logits]
    return Response(json.dumps({"scores": [{"churn_probability": risk} for risk in risks]}))


app.add_api_route("/score", score, methods=["POST"])
