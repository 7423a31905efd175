"""The twin of DataTimes.java's shuffle, tiny and sharing, for mpi4py. Run the last two by python -m mpi4py.futures.

A second argument gives map its chunksize, which is 1 by default. The shared array goes to each worker's initialiser.
"""

import sys
from statistics import median

import numpy as np
from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor

RECORDS = 1_000_000
REPETITIONS = 7
TINY_TASKS = 1_000_000
SHARING_TASKS = 1000
SHARED_DOUBLES = 12_500_000

tables: list[np.ndarray] = []


def shuffle() -> None:
    world = MPI.COMM_WORLD
    size = world.size
    own = [(i * size + world.rank, i / 7, f"key{i % 1000}") for i in range(RECORDS // size)]
    times: list[float] = []
    for _ in range(REPETITIONS):
        world.barrier()
        start = MPI.Wtime()
        parts: list[list[tuple[int, float, str]]] = [[] for _ in range(size)]
        for record in own:
            parts[record[0] // size % size].append(record)
        kept, parts[world.rank] = parts[world.rank], []
        for part in world.alltoall(parts):
            kept += part
        times.append(world.allreduce(MPI.Wtime() - start, MPI.MAX))
        assert world.allreduce(len(kept)) == len(own) * size
        del parts, kept, part
    if world.rank == 0:
        print(f"shuffle {median(times) * 1e3:.1f} ms")


def double(n: int) -> int:
    return 2 * n


def keep(table: np.ndarray) -> None:
    tables.append(table)


def look_up(n: int) -> float:
    return float(tables[0][n])


def tiny(chunksize: int) -> None:
    start = MPI.Wtime()
    with MPIPoolExecutor() as pool:
        assert sum(pool.map(double, range(TINY_TASKS), chunksize=chunksize)) == TINY_TASKS * (TINY_TASKS - 1)
    print(f"tiny {(MPI.Wtime() - start) * 1e3:.1f} ms")


def sharing() -> None:
    start = MPI.Wtime()
    with MPIPoolExecutor(initializer=keep, initargs=(np.ones(SHARED_DOUBLES),)) as pool:
        assert sum(each.result() for each in [pool.submit(look_up, n) for n in range(SHARING_TASKS)]) == SHARING_TASKS
    print(f"sharing {(MPI.Wtime() - start) * 1e3:.1f} ms")


if __name__ == "__main__":
    if sys.argv[1] == "shuffle":
        shuffle()
    elif sys.argv[1] == "sharing":
        sharing()
    else:
        tiny(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
