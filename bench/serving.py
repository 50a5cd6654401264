"""`serve` beside FastAPI with XGBoost, under load from wrk on loopback."""

import csv
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from harness import MILLION, ROOT, THREADS, Bench, print_table

SCRIPT = """
wrk.method, wrk.body = "POST", [==[%s]==]
function done(run, latency)
  local e = run.errors
  io.stderr:write(string.format("[%%d, %%f, %%d, %%d]", run.requests, run.duration / 1e6,
    latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
end
"""


def ask(port: int, path: str, body: str | None = None) -> str:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body)
    return connection.getresponse().read().decode()


@contextmanager
def started(command: list[object], model: Path, body: str) -> Iterator[tuple[int, int, float]]:
    """Gives the server's port, its process and its risk for the row."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [*map(str, command), "--port", str(port)]
    with subprocess.Popen(words, env=os.environ | {"MODEL": str(model)}) as server:
        try:
            while server.poll() is None:
                try:
                    [answer] = json.loads(ask(port, "/score", body))["scores"]
                except ConnectionError:
                    time.sleep(0.2)
                else:
                    yield port, server.pid, answer["churn_probability"]
                    break
        finally:
            server.terminate()


def load(script: Path, port: int, seconds: int) -> list[float]:
    """The requests, the seconds, the 99th percentile in microseconds, and the failures."""
    words = ["wrk", "-t1", "-c8", f"-d{seconds}", f"-s{script}", f"http://127.0.0.1:{port}/score"]
    return list(json.loads(subprocess.run(words, capture_output=True, check=True).stderr))


def megabytes(process: int) -> str:
    [kilobytes] = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    return f"{int(kilobytes) / 1024:.1f}"


def endure(bench: Bench, script: Path, body: str) -> None:
    model, other = bench.folder / "served.churn", bench.folder / "next.churn"
    models = [bench.churn_model("xgboost"), bench.churn_model("stack")]
    shutil.copy(models[1], model)
    command = [ROOT / "build/churnlab", "serve", model, "--quiet"]
    with started(command, model, body) as (port, process, _), ThreadPoolExecutor(1) as pool:
        requests, failures = 0.0, 0.0
        memory: list[str] = []
        while requests < MILLION or len(memory) < 10:
            running = pool.submit(load, script, port, 4)
            time.sleep(1)
            if len(memory) < 10:
                os.replace(shutil.copy(models[len(memory) % 2], other), model)
            count, _, _, failed = running.result()
            requests, failures = requests + count, failures + failed
            memory.append(megabytes(process))
        [swaps] = re.findall(r'result="loaded"} (\d+)', ask(port, "/metrics"))
    print(f"{requests:,.0f} requests with reasons, {swaps} model swaps, {failures:.0f} failures.")
    print("Memory every four seconds, in MB:", ", ".join(memory))


def compare_serving(bench: Bench) -> None:
    """Single rows on eight connections for ten seconds, with the same trees and the same risk.
    wrk shares the cores with the server. Then a million requests, through ten model swaps."""
    with bench.training_rows.open() as file:
        row = next(csv.DictReader(file))
    numbers = {name: float(row[name]) for name in ("tenure", "MonthlyCharges", "TotalCharges")}
    body = json.dumps({"rows": [row | numbers]})
    script, model = bench.folder / "post.lua", bench.churn_model("xgboost")
    script.write_text(SCRIPT % body)
    ours: list[object] = [ROOT / "build/churnlab", "serve", model, "--quiet"]
    uvicorn = "-B -m uvicorn fastapi_xgboost:app --log-level warning --app-dir".split()
    servers = {
        "FastAPI": [sys.executable, *uvicorn, ROOT / "bench/peers", "--workers", THREADS],
        "churnlab, no reasons": [*ours, "--reasons", 0],
        "churnlab, three reasons": ours,
    }
    rows, rates, risks = [], [], []
    for name, command in servers.items():
        with started(command, model, body) as (port, _, risk):
            load(script, port, 3)
            requests, seconds, slow, failures = load(script, port, 10)
        rates.append(requests / seconds)
        risks.append(risk)
        ratio = f"{rates[-1] / rates[0]:.1f}"
        rows.append([name, f"{rates[-1]:,.0f}", ratio, f"{slow / 1000:.2f}", f"{failures:.0f}"])
    if max(risks) - min(risks) > 1e-5:
        sys.exit(f"The risks differ: {risks}")
    print_table(["", "Requests a second", "Ratio", "99th percentile, ms", "Failures"], rows)
    endure(bench, script, body)
