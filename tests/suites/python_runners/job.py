import sys

import shop

print("on standard output")
print("on standard error", file=sys.stderr)
print("total", shop.sum_label_lengths(3_000_000))
