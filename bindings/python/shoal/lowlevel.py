"""The C routines as they are: `dgesv_strided` is `shoal_dgesv_strided`, and `NO_TRANS` is `SHOAL_NO_TRANS`.

A pointer is None, an address or an array, whose type and device are checked. As in C, nothing checks that it
has room for the sizes and strides that you give.
"""

from shoal._native import lowlevel as _bound

globals().update({name: value for name, value in vars(_bound).items() if not name.startswith("_")})
