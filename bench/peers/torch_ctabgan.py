"""One training step of churnlab's ctabgan networks in PyTorch, at telco.csv's shape.

Usage: torch_ctabgan.py PARAMETERS, the generator's count, which settles the condition's length.
It has the same passes and updates, with cheaper losses and one softmax for all columns.
"""

import json
import sys
from itertools import pairwise

import torch
from timing import best_seconds
from torch import Tensor, nn

BATCH, NOISE, SIDE, NUMBERS = 500, 100, 16, 3
# The generator's parameters beside those of its first layer, and that layer's for each input.
LATER_PARAMETERS, FIRST_OUTPUTS = 658_177, 1024


def make_networks(options: int) -> tuple[nn.Sequential, nn.Sequential, nn.Sequential]:
    generator = nn.Sequential(nn.ConvTranspose2d(NOISE + options, 256, 2, bias=False))
    for inputs, outputs in pairwise([256, 128, 64, 1]):
        doubling = nn.ConvTranspose2d(inputs, outputs, 4, 2, 1)
        generator.extend([nn.BatchNorm2d(inputs), nn.ReLU(True), doubling])
    discriminator = nn.Sequential()
    for inputs, outputs in pairwise([1, 64, 128, 256]):
        halving = nn.Conv2d(inputs, outputs, 4, 2, 1, bias=False)
        discriminator.extend([halving, nn.BatchNorm2d(outputs), nn.LeakyReLU(0.2, True)])
    discriminator.append(nn.Conv2d(256, 1, 2))
    classifier = nn.Sequential()
    for inputs in (options + NUMBERS, 256, 256, 256):
        classifier.extend([nn.Linear(inputs, 256), nn.LeakyReLU(0.2), nn.Dropout()])
    return generator, discriminator, classifier.append(nn.Linear(256, 2))


def main() -> None:
    inputs, rest = divmod(int(sys.argv[1]) - LATER_PARAMETERS, FIRST_OUTPUTS)
    options = inputs - NOISE
    width = options + NUMBERS
    if rest != 0 or not 64 < width <= SIDE * SIDE // 2:
        sys.exit("churnlab's generator is no longer of this shape.")
    generator, discriminator, classifier = networks = make_networks(options)
    optimisers = {one: torch.optim.Adam(one.parameters(), 2e-4, (0.5, 0.9)) for one in networks}
    real, labels = torch.rand(BATCH, width), torch.randint(2, (BATCH,))

    def generate() -> Tensor:
        outputs = generator(torch.randn(BATCH, inputs, 1, 1)).flatten(1)[:, :width]
        return nn.functional.gumbel_softmax(outputs, 0.2)

    def judge(rows: Tensor) -> Tensor:
        square = nn.functional.pad(rows, (0, SIDE * SIDE - width)).view(BATCH, 1, SIDE, SIDE)
        return nn.functional.logsigmoid(discriminator(square)).mean()

    def update(network: nn.Sequential, loss: Tensor) -> None:
        optimisers[network].zero_grad()
        torch.autograd.backward(loss, inputs=list(network.parameters()))
        optimisers[network].step()

    def step() -> None:
        with torch.no_grad():
            fake = generate()
        update(discriminator, judge(fake) - judge(real))
        with torch.no_grad():
            reference = judge(real)
        update(generator, reference - judge(generate()))
        update(classifier, nn.functional.cross_entropy(classifier(real), labels))
        update(generator, nn.functional.cross_entropy(classifier(generate()), labels))

    print(json.dumps({"seconds": best_seconds(step), "version": f"PyTorch {torch.__version__}"}))


if __name__ == "__main__":
    main()
