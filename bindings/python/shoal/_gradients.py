"""The gradients of the operations, for PyTorch and JAX alike. They follow PyTorch's convention for complex
numbers, and are made of Shoal's own operations, so they can be differentiated again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from shoal._frameworks.base import Framework, adjoint, element_of
from shoal._shapes import OPERATIONS, Operation, Options

# The rules that need no results. Theirs are not saved, so a caller may change them in place.
WITHOUT_RESULTS = ("matmul", "qr_r", "eigvalsh", "svdvals")


@dataclass(frozen=True)
class _Rules:
    """A rule has its operation's name, and gives a gradient for each input."""

    framework: Framework
    inputs: Sequence[Any]
    results: Sequence[Any]
    given: Sequence[Any]  # the gradients of the results
    is_used: Sequence[bool]  # whether each result leads to the loss at all
    options: Options

    @property
    def xp(self) -> Any:
        return self.framework.xp

    def _run(self, name: str, *arrays: Any, options: Options = ()) -> Sequence[Any]:
        return self.framework.run(OPERATIONS[name], arrays, options, False, False)

    def _product(self, first: Any, *others: Any) -> Any:
        for other in others:
            first = self._run("matmul", first, other)[0]
        return first

    def _over_triangle(self, triangle: Any, sides: Any, upper: bool, unit: bool = False) -> Any:
        return self._run("solve_triangular", triangle, sides, options=(upper, unit))[0]

    def _on_diagonal(self, like: Any) -> Any:
        places = self.framework.arange(like.shape[-1], like)
        return places[:, None] == places

    def _mirrored(self, a: Any) -> Any:
        """The Hermitian matrix with the lower triangle of `a`."""
        below = self.xp.tril(a, -1)
        return below + adjoint(below) + self.xp.where(self._on_diagonal(a), a.real, 0)

    def _times_inverse(self, factor: Any) -> list[Any]:
        inverse, info = self._run("inv", self.inputs[0])
        return [
            factor[..., None, None]
            * adjoint(self.xp.where((info == 0)[..., None, None], inverse, float("nan")))
        ]

    def matmul(self) -> list[Any]:
        a, b = self.inputs
        return [self._product(self.given[0], adjoint(b)), self._product(adjoint(a), self.given[0])]

    def inv(self) -> list[Any]:
        turned = adjoint(self.results[0])
        return [-self._product(turned, self.given[0], turned)]

    def det(self) -> list[Any]:
        return self._times_inverse(self.given[0] * self.results[0].conj())

    def slogdet(self) -> list[Any]:
        if element_of(self.inputs[0]).startswith("float"):
            return self._times_inverse(self.given[1])
        return self._times_inverse(self.given[1] + 1j * (self.given[0] * self.results[0].conj()).imag)

    def solve(self) -> list[Any]:
        of_sides = self._run("solve", adjoint(self.inputs[0]), self.given[0])[0]
        return [-self._product(of_sides, adjoint(self.results[0])), of_sides]

    def solve_triangular(self) -> list[Any]:
        upper, unit = map(bool, self.options)
        of_sides = self._over_triangle(adjoint(self.inputs[0]), self.given[0], not upper, unit)
        whole = -self._product(of_sides, adjoint(self.results[0]))
        return [self.xp.triu(whole, int(unit)) if upper else self.xp.tril(whole, -int(unit)), of_sides]

    def cho_solve(self) -> list[Any]:
        of_sides = self._run("cho_solve", self.inputs[0], self.given[0], options=self.options)[0]
        half = -self._product(of_sides, adjoint(self.results[0]))
        if self.options[0]:
            return [
                self.xp.triu(self._product(self.xp.triu(self.inputs[0]), half + adjoint(half))),
                of_sides,
            ]
        return [self.xp.tril(self._product(half + adjoint(half), self.xp.tril(self.inputs[0]))), of_sides]

    def cholesky(self) -> list[Any]:
        upper = self.results[0] if self.options[0] else adjoint(self.results[0])
        middle = (
            self._mirrored(self._product(upper, adjoint(self.given[0]) if self.options[0] else self.given[0]))
            / 2
        )
        return [self._over_triangle(upper, adjoint(self._over_triangle(upper, middle, True)), True)]

    def _of_qr(self, q: Any, r: Any, of_q: Any, of_r: Any) -> list[Any]:
        """The columns of a wide matrix beyond its square are Q times those of R."""
        side = q.shape[-1]
        square, of_beyond = r[..., :side], of_r[..., side:]
        of_q = of_q + self._product(self.inputs[0][..., side:], adjoint(of_beyond))
        middle = self._mirrored(
            self._product(square, adjoint(self.xp.triu(of_r[..., :side]))) - self._product(adjoint(of_q), q)
        )
        of_square = adjoint(self._over_triangle(square, adjoint(of_q + self._product(q, middle)), True))
        return [self.xp.concatenate([of_square, self._product(q, of_beyond)], axis=-1)]

    def qr(self) -> list[Any]:
        return self._of_qr(*self.results, *self.given)

    def qr_complete(self) -> list[Any]:
        if self.inputs[0].shape[-2] > self.inputs[0].shape[-1]:
            raise NotImplementedError(
                "the further vectors of a complete basis have no gradient; "
                "use mode='reduced' or full_matrices=False"
            )
        return self.qr()

    def qr_r(self) -> list[Any]:
        q, r = self._run("qr", self.inputs[0])
        return self._of_qr(q, r, self.xp.zeros_like(q), self.given[0])

    def _of_values(self, left: Any, right: Any, given: Any) -> list[Any]:
        """It has no quotients, so equal values do no harm to a loss that ignores their vectors."""
        return [self._product(left * given[..., None, :], right)]

    def eigh(self) -> list[Any]:
        values, vectors = self.results[:2]
        if not self.is_used[1]:
            return self._of_values(vectors, adjoint(vectors), self.given[0])
        turn = self._product(adjoint(vectors), self.given[1])
        is_diagonal = self._on_diagonal(turn)
        gaps = self.xp.where(is_diagonal, 1, 2 * (values[..., None, :] - values[..., None]))
        coupled = self.xp.where(is_diagonal, 0, turn - adjoint(turn)) / gaps
        return [self._product(vectors, coupled + is_diagonal * self.given[0][..., None], adjoint(vectors))]

    def eigvalsh(self) -> list[Any]:
        vectors = self._run("eigh", self.inputs[0], options=self.options)[1]
        return self._of_values(vectors, adjoint(vectors), self.given[0])

    def svd(self) -> list[Any]:
        (u, values, vh), (of_u, of_values, of_vh) = self.results[:3], self.given[:3]
        if not (self.is_used[0] or self.is_used[2]):
            return self._of_values(u, vh, of_values)
        down, across = values[..., None], values[..., None, :]
        left, right = self._product(adjoint(u), of_u), self._product(vh, adjoint(of_vh))
        left_turn, right_turn = left - adjoint(left), right - adjoint(right)
        is_diagonal = self._on_diagonal(left)
        top = self.xp.where(is_diagonal, left_turn, left_turn * across + down * right_turn)
        # A real vector has no phase to turn, so its value may be 0.
        of_phases = 1 if element_of(u).startswith("float") else 2 * down
        middle = top / self.xp.where(is_diagonal, of_phases, (across - down) * (across + down))
        total = self._product(u, middle + is_diagonal * of_values[..., None], vh)
        if u.shape[-2] > u.shape[-1]:
            total = total + self._product((of_u - self._product(u, left)) / across, vh)
        if vh.shape[-1] > vh.shape[-2]:
            total = total + self._product(u, (of_vh - self._product(adjoint(right), vh)) / down)
        return [total]

    def svdvals(self) -> list[Any]:
        u, _, vh, _ = self._run("svd", self.inputs[0])
        return self._of_values(u, vh, self.given[0])

    def as_pinv(self) -> list[Any]:
        """For changes that keep the rank. The SVD's own gradient would need distinct values."""
        a, x, given = self.inputs[0], self.results[0], self.given[0]
        left, right = (
            self._product(adjoint(given), x, adjoint(x)),
            self._product(adjoint(x), x, adjoint(given)),
        )
        total = left - self._product(a, x, left) + right - self._product(right, x, a)
        return [total - self._product(adjoint(x), given, adjoint(x)), self.xp.zeros_like(x)]

    def _of_lines(self, name: str) -> list[Any]:
        """A diagonal multiplies x rolled back by its offset. The adjoint's is the opposite one, rolled."""
        axis, is_periodic = -1 - int(self.options[0]), self.options[1]
        *diagonals, _ = self.inputs
        offsets = range(-(len(diagonals) // 2), len(diagonals) // 2 + 1)
        turned = [
            self.xp.roll(each, -offset, axis).conj()
            for each, offset in zip(diagonals[::-1], offsets, strict=True)
        ]
        of_sides, x = self._run(name, *turned, self.given[0], options=self.options)[0], self.results[0]
        rows = self.framework.arange(x.shape[axis], x).reshape((-1,) + (1,) * (-1 - axis))
        gradients = [-of_sides * self.xp.roll(x, -offset, axis).conj() for offset in offsets]
        if not is_periodic:
            gradients = [
                self.xp.where((rows + offset >= 0) & (rows + offset < x.shape[axis]), each, 0)
                for each, offset in zip(gradients, offsets, strict=True)
            ]
        return [*gradients, of_sides]

    def solve_tridiagonal(self) -> list[Any]:
        return self._of_lines("solve_tridiagonal")

    def solve_pentadiagonal(self) -> list[Any]:
        return self._of_lines("solve_pentadiagonal")


def _summed_like(gradient: Any, like: Any) -> Any:
    """Over the axes along which the input was broadcast."""
    extra = gradient.ndim - like.ndim
    axes = [
        axis
        for axis in range(gradient.ndim)
        if axis < extra or like.shape[axis - extra] != gradient.shape[axis]
    ]
    return gradient.sum(tuple(axes)).reshape(like.shape) if axes else gradient


def gradients_of(
    operation: Operation,
    framework: Framework,
    inputs: Sequence[Any],
    results: Sequence[Any],
    given: Sequence[Any],
    options: Options,
) -> list[Any]:
    """`given` has None for a result that does not lead to the loss."""
    is_used = [each is not None for each in given]
    filled = [
        *(
            each if each is not None else framework.xp.zeros_like(like)
            for each, like in zip(given, results, strict=False)
        ),
        *given[len(results) :],
    ]
    rule: Callable[[], list[Any]] | None = getattr(
        _Rules(framework, inputs, results, filled, is_used, options), operation.name, None
    )
    if rule is None:
        raise NotImplementedError(f"shoal.linalg.{operation.name} has no gradient")
    return [_summed_like(gradient, like) for gradient, like in zip(rule(), inputs, strict=True)]
