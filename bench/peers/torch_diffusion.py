"""The default recipe in PyTorch on a GPU, at the shape that scripts/check-gpu times.

It is meant to be a hard rival: products are in TF32, the optimiser is fused, all categorical
columns are handled at once, and each job is also timed as a CUDA graph.
"""

import math
from collections.abc import Callable

import torch
from timing import best_seconds
from torch import Tensor, nn

NUMBERS, CATEGORIES, LEVELS = 3, 27, 3
ROW = NUMBERS + CATEGORIES * LEVELS
WIDTH, DEPTH, SINUSOIDS = 160, 5, 128
TABLE_ROWS, BATCH, BATCH_TIMES = 7043, 512, 128
SAMPLED_ROWS, SAMPLED_STEPS = 1024, 12


class Denoiser:
    def __init__(self) -> None:
        self.frequencies = 10_000 ** -(torch.arange(SINUSOIDS // 2) / (SINUSOIDS // 2))
        self.time = nn.Sequential(
            nn.Linear(SINUSOIDS, SINUSOIDS), nn.SiLU(), nn.Linear(SINUSOIDS, WIDTH)
        )
        self.label = nn.Embedding(2, WIDTH)
        self.first = nn.Linear(ROW, WIDTH)
        self.hidden = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(DEPTH))
        self.head = nn.Linear(WIDTH, ROW)
        parts = nn.ModuleList([self.time, self.label, self.first, self.hidden, self.head])
        self.optimiser = torch.optim.AdamW(parts.parameters(), fused=True, capturable=True)

    def embed(self, positions: Tensor) -> Tensor:
        phases = 1000 * positions[:, None] * self.frequencies
        return self.time(torch.cat([phases.cos(), phases.sin()], 1))

    def __call__(self, numbers: Tensor, hot: Tensor, conditions: Tensor) -> tuple[Tensor, Tensor]:
        """The numbers' velocities, and the logits of each category's levels."""
        h = nn.functional.silu(self.first(torch.cat([numbers, hot.flatten(1)], 1)) + conditions)
        for layer in self.hidden:
            h = h + nn.functional.silu(layer(h))
        output = self.head(h)
        return output[:, :NUMBERS], output[:, NUMBERS:].unflatten(1, (CATEGORIES, LEVELS))


def train_step(model: Denoiser, numbers: Tensor, hot: Tensor, labels: Tensor) -> None:
    rows, times = torch.randint(TABLE_ROWS, (BATCH,)), torch.rand(BATCH_TIMES)
    position = times.repeat(BATCH // BATCH_TIMES)[:, None]
    signal, spread = (position * math.pi / 2).cos(), (position * math.pi / 2).sin()
    clean, clean_hot, noise = numbers[rows], hot[rows], torch.randn(BATCH, NUMBERS)
    masked = (torch.rand(BATCH, CATEGORIES) < position)[:, :, None]
    conditions = model.embed(times).repeat(BATCH // BATCH_TIMES, 1) + model.label(labels[rows])
    velocity, logits = model(signal * clean + spread * noise, clean_hot * ~masked, conditions)
    loss = nn.functional.mse_loss(velocity, signal * noise - spread * clean)
    loss = loss - (logits.log_softmax(2) * (clean_hot * masked)).sum() / (BATCH * CATEGORIES)
    model.optimiser.zero_grad()
    loss.backward()
    model.optimiser.step()


def sample(model: Denoiser) -> None:
    positions = torch.linspace(1, 0, SAMPLED_STEPS + 1)
    times, label = model.embed(positions), model.label(torch.arange(SAMPLED_ROWS) % 2)
    numbers, past = torch.randn(SAMPLED_ROWS, NUMBERS), torch.zeros(SAMPLED_ROWS, NUMBERS)
    hot = torch.zeros(SAMPLED_ROWS, CATEGORIES, LEVELS)
    turns = torch.randint(SAMPLED_STEPS, (SAMPLED_ROWS, CATEGORIES, 1))
    for step in range(SAMPLED_STEPS):
        velocity, logits = model(numbers, hot, times[step] + label)
        numbers = numbers - math.pi / 2 / SAMPLED_STEPS * (1.5 * velocity - 0.5 * past)
        past = velocity
        shares = logits.softmax(2)
        beyond = shares.cumsum(2) - torch.rand(SAMPLED_ROWS, CATEGORIES, 1)
        hot = hot + ((beyond > 0) & (beyond <= shares) & (turns == step))


def as_graph(work: Callable[[], None]) -> Callable[[], None]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return lambda: graph.replay()


def seconds(work: Callable[[], None]) -> float:
    calls = 50

    def finish_many() -> None:
        for _ in range(calls):
            work()
        torch.cuda.synchronize()

    return best_seconds(finish_many) / calls


def main() -> None:
    torch.set_default_device("cuda")
    torch.set_float32_matmul_precision("high")
    # The default stream cannot be captured.
    torch.cuda.set_stream(torch.cuda.Stream())
    codes = torch.randint(LEVELS, (TABLE_ROWS, CATEGORIES))
    numbers, labels = torch.randn(TABLE_ROWS, NUMBERS), torch.arange(TABLE_ROWS) % 2
    hot, model = nn.functional.one_hot(codes).float(), Denoiser()
    jobs = (lambda: train_step(model, numbers, hot, labels), torch.no_grad()(lambda: sample(model)))
    for name, prepare in (("eager", lambda job: job), ("as a graph", as_graph)):
        training, sampling = (seconds(prepare(job)) for job in jobs)
        print(
            f"PyTorch {torch.__version__}, {name}: training {1000 * training:.3f} ms a step; "
            f"sampling {SAMPLED_ROWS / sampling:.0f} rows a second"
        )


if __name__ == "__main__":
    main()
