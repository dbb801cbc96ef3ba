"""The elementwise steps of :mod:`.batched_networks`, compiled for the CPU.

Each goes over its arrays once, where array operations would go over them several times.
``backend.py`` has the same steps as array operations, for a GPU. All arrays are float32.
"""

import numpy as np

from puprior.base.arrays import Floats
from puprior.base.kernels import kernel

# Adam's beta1, beta2 and epsilon. They are Kingma and Ba's, but beta2 was lowered by hand.
MOMENTUM, MEMORY, EPSILON = np.float32(0.9), np.float32(0.99), np.float32(1e-8)

# Just short of where the fraction in _tanh reaches 1.
_SATURATED = np.float32(6.29)


@kernel(error_model="numpy", fastmath={"contract"})
def activate(inputs: Floats, second: Floats) -> Floats:
    """Apply tanh to ``inputs`` (members, hidden, rows) in place, and weigh the units.

    ``second`` has shape (members, 1, hidden), and the result (members, 1, rows).
    """
    members, hidden, n_rows = inputs.shape
    sums = np.zeros((members, 1, n_rows), np.float32)
    for member in range(members):
        total = sums[member, 0]
        for unit in range(hidden):
            values, weight = inputs[member, unit], second[member, 0, unit]
            for row in range(n_rows):
                values[row] = value = _tanh(values[row])
                total[row] += weight * value
    return sums


@kernel(error_model="numpy", fastmath={"contract"}, inline="always")
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, cut at nine terms: within 1e-5, and far faster than NumPy's."""
    f = np.float32
    x = min(max(x, -_SATURATED), _SATURATED)
    y = x * x
    above = (((y + f(990)) * y + f(135135)) * y + f(4729725)) * y + f(34459425)
    below = (((f(45) * y + f(13860)) * y + f(945945)) * y + f(16216200)) * y + f(34459425)
    return x * above / below


# Sums may be reordered here, or the loop would not use vector instructions.
@kernel(fastmath={"reassoc", "contract"})
def pass_back(activations: Floats, second: Floats, errors: Floats) -> Floats:
    """Turn ``activations`` into the gradient by the units' inputs; return that by ``second``."""
    members, hidden, n_rows = activations.shape
    gradient = np.empty_like(second)
    for member in range(members):
        error = errors[member, 0]
        for unit in range(hidden):
            values, weight = activations[member, unit], second[member, 0, unit]
            total = np.float32(0)
            for row in range(n_rows):
                value = values[row]
                total += error[row] * value
                values[row] = weight * error[row] * (np.float32(1) - value * value)
            gradient[member, 0, unit] = total
    return gradient


@kernel(error_model="numpy", fastmath={"contract"})
def adam_step(
    weights: Floats, gradient: Floats, sums: Floats, squares: Floats, rate: float
) -> None:
    """Update the two decaying sums, and move the weights. The arrays have the same shape."""
    weights, gradient = weights.reshape(-1), gradient.reshape(-1)
    sums, squares, step = sums.reshape(-1), squares.reshape(-1), np.float32(rate)
    for i in range(len(weights)):
        sums[i] = MOMENTUM * sums[i] + gradient[i]
        squares[i] = MEMORY * squares[i] + gradient[i] * gradient[i] + EPSILON
        weights[i] -= step * sums[i] / np.sqrt(squares[i])
