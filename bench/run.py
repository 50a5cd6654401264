"""Runs churnlab beside its peers on two threads, and prints the ratios. Start it by ./run bench."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import campaigns
import engine
import jobs
import lifetimes
import logs
import quality
import serving
import targets
from harness import ROOT, THREADS, Bench

PARTS = {
    "models": quality.measure_models,
    "copies": quality.measure_copies,
    "serve": serving.compare_serving,
    "targets": targets.compare_with_targets,
    "engine": engine.compare_steps,
    "synth": engine.compare_commands,
    "reasons": jobs.compare_reasons,
    "network": jobs.compare_networks,
    "scale": jobs.scale_up,
    "logs": logs.compare_features,
    "log-scale": logs.scale_features,
    "lifetime": lifetimes.compare_cox,
    "uplift": campaigns.compare_uplift,
}


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    present = cpu["flags"].split()
    sets = [name for name in ("avx2", "avx512f", "avx512_bf16", "amx_bf16") if name in present]
    return (
        f"{cpu['model name']} with {', '.join(sets)}; {THREADS} threads on {os.cpu_count()} CPUs; "
        + platform.freedesktop_os_release()["PRETTY_NAME"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--data",
        type=Path,
        default=ROOT.parent / "shared/data",
        help="the folder with telco.csv and networks/; docs/results.md says where they come from",
    )
    parser.add_argument("--before", default="5a257d0", help="the commit to compare with")
    parser.add_argument("--fast-bns", type=Path, help="the program build/fastpgm of FastPGM")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not (options.data / "telco.csv").is_file():
        parser.error(f"{options.data} holds no telco.csv; name its folder with --data")

    print(describe_machine())
    # No program may gain from a thread that it starts beside those asked for.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.data.resolve(), Path(folder), options.before, options.fast_bns)
        for part in options.parts or PARTS:
            print(f"\n== {part}: {PARTS[part].__doc__}\n", flush=True)
            PARTS[part](bench)


if __name__ == "__main__":
    main()
