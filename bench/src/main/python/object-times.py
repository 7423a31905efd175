"""The twin of ObjectTimes.java, for mpi4py. Its records are plain tuples, which pickle handles fastest."""

from statistics import median

from mpi4py import MPI

RECORDS = 1_000_000
REPETITIONS = 7

world = MPI.COMM_WORLD
parts = [[(i, i / 7, f"key{i % 1000}") for i in range(RECORDS // world.size)] for _ in range(world.size)]
times: list[float] = []
for _ in range(REPETITIONS):
    world.barrier()
    start = MPI.Wtime()
    received = world.alltoall(parts)
    times.append(world.allreduce(MPI.Wtime() - start, MPI.MAX))
    assert received[-1] == parts[-1]
    del received
if world.rank == 0:
    print(f"tuples {median(times) * 1e3:.1f} ms")
