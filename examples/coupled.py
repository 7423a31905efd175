"""The atmosphere of Coupled.java, as the job's last rank."""

import numpy as np
from mpi4py import MPI

ATMOSPHERE = 1
STEPS = 50

world = MPI.COMM_WORLD
world.Split(ATMOSPHERE).Free()
air = np.array([30.0])
water = np.empty(1)
for step in range(STEPS):
    world.Recv(water, source=0, tag=step)
    air += 0.1 * (water - air)
    world.Bcast(air, root=world.rank)
