import numpy


class LinAlgError(numpy.linalg.LinAlgError):
    """A block has failed, or its shape does not suit the function.

    `index` is that of the first such block among the batch's axes, or in a list. It is () without a batch.
    """

    def __init__(self, reason: str, index: tuple[int, ...] = ()) -> None:
        super().__init__(reason, index)
        self.reason = reason
        self.index = index

    def __str__(self) -> str:
        return f"{self.reason} in block {', '.join(map(str, self.index))}" if self.index else self.reason
