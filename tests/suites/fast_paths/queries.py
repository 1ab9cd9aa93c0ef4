"""Seeded random SQL. Each step keeps the columns k, n, x, s and t, so steps combine freely."""

import random

SOURCE = """
    select if(id % 11 = {null_key}, null, int(id * {step} % {keys})) k, id - 3 n, id / 7 x,
           concat('é', hex(hash(id, {step}))) s, timestamp_seconds(1699160000 + id * 1800) t
    from range(0, {rows}, 1, {slices})"""

STEPS = [
    "select k, sum(n) n, avg(x) x, max(s) s, min(t) t from ({0}) group by k",
    "select k, count(distinct s) n, sum(x) x, first(s) s, max(t) t from ({0}) group by k",
    "select k, n, x, s, t from ({0}) where n % 3 <> 1 or k is null",
    "select k, n, x, s, t from ({0}) order by k desc, s",
    "select k, n, x, s, t from ({0}) distribute by k",
    "select /*+ repartition(5) */ k, n, x, s, t from ({0})",
    "select /*+ rebalance(k) */ k, n, x, s, t from ({0})",
    "select distinct k, n % 4 n, 0d x, left(s, 2) s, date_trunc('day', t) t from ({0})",
    "select k, rank() over (partition by k order by n, s) n, x, s, t from ({0})",
    "select hour(t) k, n, x, date_format(t, 'HH:mm XXX') s, t from ({0})",
    "select k, n + e n, x, s, t from ({0}) lateral view explode(array(1, 2)) as e",
    "select k, 12 div (n % 9) n, x, s, t from ({0})",
    "select case when n > 25 then int(s) else k end k, n, x, upper(s) s, t from ({0})",
    "select a.k, a.n, b.x, b.s, a.t from ({0}) a join ({1}) b on a.n = b.n",
    "select /*+ merge(a) */ b.k, a.n, b.x, a.s, a.t from ({0}) a left join ({1}) b on a.n = b.n",
    "select k, n, x, s, t from ({0}) a left anti join ({1}) b on a.s = b.s",
    "select * from ({0}) union all select * from ({1})",
]


def generate_source(rng):
    return SOURCE.format(
        null_key=rng.randrange(14),
        step=rng.choice([1, 3, 7]),
        keys=rng.choice([2, 9, 400]),
        rows=rng.choice([0, 8, 20, 40, 40, 300, 600]),
        slices=rng.choice([1, 2, 3]),
    )


def generate_query(seed):
    """Returns the text of a query, and the session's settings for it."""
    rng = random.Random(seed)
    text = generate_source(rng)
    for _ in range(rng.randint(1, 3)):
        text = rng.choice(STEPS).format(text, generate_source(rng))
    adaptive = rng.random() < 0.8
    settings = {
        "spark.sql.adaptive.enabled": str(adaptive),
        "spark.sql.shuffle.partitions": "200" if adaptive else "7",
        "spark.sql.ansi.enabled": str(rng.random() < 0.5),
        "spark.sql.session.timeZone": rng.choice(["UTC", "America/New_York", "Asia/Kathmandu"]),
        # Thresholds as small as the data, so that a few bytes change AQE's choices.
        "spark.sql.adaptive.coalescePartitions.minPartitionSize": str(rng.choice([200, 2**20])),
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": str(rng.choice([1500, 9000, 2**26])),
        "spark.sql.autoBroadcastJoinThreshold": str(rng.choice([-1, 10 * 2**20])),
        "spark.sql.adaptive.autoBroadcastJoinThreshold": str(rng.choice([-1, 400, 2000])),
    }
    return text, settings
