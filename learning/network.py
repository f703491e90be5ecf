"""Small float32 networks on autograd: layers, Adam, and weights as plain arrays."""

import io
from collections.abc import Callable
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive

Array = Any  # a NumPy array, or autograd's box around one while a gradient is being taken
Weights = dict[str, Array]

FORMAT = 1
MAX_GRAD_NORM = 5.0


def random_matrix(rng: np.random.Generator, rows: int, columns: int, scale: float) -> Array:
    """A float32 matrix drawn from a normal distribution with this standard deviation."""
    return rng.normal(0, scale, (rows, columns)).astype(np.float32)


def layer(rng: np.random.Generator, name: str, inputs: int, outputs: int, gain: float = 1.0) -> Weights:
    """Initialise the weights that `dense` reads. A last layer with no gain makes a policy start out uniform."""
    return {
        name: random_matrix(rng, inputs, outputs, gain / inputs**0.5),
        f"{name}_bias": np.zeros(outputs, np.float32),
    }


def dense(weights: Weights, name: str, inputs: Array) -> Array:
    """An affine map of the last axis."""
    flat = anp.dot(anp.reshape(inputs, (-1, inputs.shape[-1])), weights[name]) + weights[f"{name}_bias"]
    return anp.reshape(flat, (*inputs.shape[:-1], -1))


def relu(values: Array) -> Array:
    return values * (values > 0)


def rows(matrix: Array, indexes: Array) -> Array:
    """Gather rows, as matrix[indexes] does, but with a faster gradient."""
    width = matrix.shape[1]
    return _take(matrix, indexes[:, None] * width + np.arange(width))


def columns(matrix: Array, indexes: Array) -> Array:
    """Gather from each row of the matrix the columns that the same row of `indexes` names."""
    return _take(matrix, indexes + np.arange(len(indexes))[:, None] * matrix.shape[1])


def scatter_add(values: Array, indexes: Array, width: int) -> Array:
    """The transpose of `columns`: in each row, add up the values in the columns that `indexes` names."""
    return _add_up(values, indexes + np.arange(len(indexes))[:, None] * width, (len(indexes), width))


# Each is the other's gradient. Autograd's own gradient of indexing takes longer than the rest of a training step.
@primitive
def _take(values: Array, flat_indexes: Array) -> Array:
    return values.take(flat_indexes)


@primitive
def _add_up(values: Array, flat_indexes: Array, shape: tuple[int, ...]) -> Array:
    total = np.zeros(shape, values.dtype)
    np.add.at(total.reshape(-1), flat_indexes.ravel(), values.ravel())
    return total


defvjp(_take, lambda _, values, indexes: lambda outer: _add_up(outer.astype(values.dtype), indexes, values.shape))
defvjp(_add_up, lambda _, values, indexes, shape: lambda outer: _take(outer, indexes))


class Adam:
    """Kingma and Ba's optimiser, with clipped gradients. It changes `weights` in place."""

    def __init__(self, weights: Weights, learning_rate: float) -> None:
        self.weights, self.learning_rate, self.steps = weights, learning_rate, 0
        self._means = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}

    def step(self, loss: Callable[..., Array], *arguments: Any) -> None:
        """Take one gradient step on `loss(weights, *arguments)`."""
        gradients = grad(loss)(self.weights, *arguments)
        norm = sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()) ** 0.5
        clip = MAX_GRAD_NORM / max(norm, MAX_GRAD_NORM)
        self.steps += 1
        learning_rate = self.learning_rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in gradients.items():
            mean, square = self._means[name], self._squares[name]
            mean += 0.1 * (clip * gradient - mean)
            square += 0.001 * (np.square(clip * gradient) - square)
            self.weights[name] -= learning_rate * mean / (np.sqrt(square) + 1e-8)


def to_bytes(weights: Weights) -> bytes:
    """Serialise weights as an .npz archive, which holds arrays and no code."""
    archive = io.BytesIO()
    np.savez_compressed(archive, format=FORMAT, **weights)
    return archive.getvalue()


def from_bytes(content: bytes) -> Weights:
    with np.load(io.BytesIO(content)) as archive:
        return {name: archive[name] for name in archive.files if name != "format"}
