#!/usr/bin/env python3
"""Writes a year of sacct records and a Slurm folder for a busy cluster: busy_cluster.py FOLDER JOBS NODES TASKS

The nodes have four GPUs and are 90% loaded. 2,000 users in 300 accounts compete under fair share, with a cap on each
user's GPUs. A third of the jobs come in arrays of TASKS short tasks, and most work is submitted in the afternoon.
"""
import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from time import gmtime, strftime

HOUR = 3600
YEAR = 365 * 24 * HOUR
NEW_YEAR_2025 = 1735689600
USERS = 2000
ACCOUNTS = 300
PERCENT_BY_GPUS = {1: 62, 2: 14, 4: 15, 8: 6, 16: 2.5, 32: 0.5}
LIMIT_HOURS = (1, 4, 12, 24, 48, 72, 168)
ACTIVITY = list(accumulate(1 / rank for rank in range(10, USERS + 10)))  # Zipf's law, with a flattened head


@dataclass(slots=True)
class Submission:
    time: int
    user: int
    gpus: int
    lengths: list[float]  # of each task, in units that are scaled to the load


def draw_submission(tasks: int) -> Submission:
    hour = random.normalvariate(14, 4) % 24
    user = random.choices(range(USERS), cum_weights=ACTIVITY)[0]
    gpus, typical = 1, 0.25
    if tasks == 1:
        gpus = random.choices(list(PERCENT_BY_GPUS), list(PERCENT_BY_GPUS.values()))[0]
        typical = min(math.exp(random.normalvariate(0, 1.5)), 11)
    lengths = [typical * (0.7 + 0.6 * random.random()) for _ in range(tasks)]
    return Submission(int((24 * random.randrange(365) + hour) * HOUR), user, gpus, lengths)


def task_counts(jobs: int, large_array: int) -> Iterator[int]:
    """Yields the size of each submission. Besides the large arrays, one in a hundred is a small one."""
    done = 0
    while done < jobs:
        if done + large_array <= jobs // 3:
            tasks = large_array
        else:
            tasks = min(jobs - done, random.choice((10, 20, 50, 100)) if random.randrange(100) == 0 else 1)
        done += tasks
        yield tasks


def stamp(seconds: int) -> str:
    return strftime("%Y-%m-%dT%H:%M:%S", gmtime(NEW_YEAR_2025 + seconds))


def sacct_lines(submissions: list[Submission], gpus: int) -> Iterator[str]:
    unit = 0.9 * gpus * YEAR / sum(one.gpus * sum(one.lengths) for one in submissions)
    yield "JobID|User|Account|Partition|QOS|State|NNodes|NCPUS|AllocTRES|TimelimitRaw|Submit|Start|End\n"
    for number, one in enumerate(sorted(submissions, key=lambda one: one.time), start=1):
        guess = unit * max(one.lengths) / HOUR * (1 + 2 * random.random())
        minutes = 60 * min((hours for hours in LIMIT_HOURS if hours >= guess), default=math.ceil(guess))
        cores = 8 * one.gpus
        shared = (f"user{one.user}|lab{one.user % ACCOUNTS}|gpu|normal|COMPLETED|{math.ceil(one.gpus / 4)}|{cores}|"
                  f"cpu={cores},gres/gpu={one.gpus},mem={60 * one.gpus}G|{minutes}|{stamp(one.time)}|{stamp(one.time)}")
        for task, length in enumerate(one.lengths):
            suffix = f"_{task}" if len(one.lengths) > 1 else ""
            yield f"{number}{suffix}|{shared}|{stamp(one.time + math.ceil(unit * length))}\n"


def write_slurm_files(folder: Path, nodes: int) -> None:
    (folder / "slurm.conf").write_text(f"""\
NodeName=node[1-{nodes}] Gres=gpu:4 CPUs=64 RealMemory=512000
PartitionName=gpu Default=YES Nodes=ALL
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerType=sched/backfill
SchedulerParameters=bf_max_job_test=1000,bf_resolution=600,bf_window=10080
PriorityType=priority/multifactor
PriorityDecayHalfLife=14-0
PriorityWeightAge=10000
PriorityWeightFairshare=100000
PriorityWeightJobSize=1000
AccountingStorageEnforce=limits,qos
""")
    (folder / "sacctmgr-qos.txt").write_text(f"Name|MaxTRESPU\nnormal|gres/gpu={max(nodes // 2, 32)}\n")
    with open(folder / "sacctmgr-assoc.txt", "w") as file:
        file.write("Account|User|Par Name|Share\nroot|||1\n")
        file.writelines(f"lab{lab}||root|{lab % 5 + 1}\n" for lab in range(ACCOUNTS))
        file.writelines(f"lab{user % ACCOUNTS}|user{user}||1\n" for user in range(USERS))


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    jobs, nodes, large_array = map(int, sys.argv[2:])
    random.seed(1)
    (folder / "slurm").mkdir(parents=True, exist_ok=True)
    write_slurm_files(folder / "slurm", nodes)
    with open(folder / "sacct.txt", "w") as file:
        file.writelines(sacct_lines([draw_submission(tasks) for tasks in task_counts(jobs, large_array)], 4 * nodes))


if __name__ == "__main__":
    main()
