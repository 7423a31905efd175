/* The twin of GridTimes.java, with subarray types. The number of ranks must divide the side. Build it with mpicc -O2.
   With -DWITH_PETSC -lpetsc, its ghost exchange is PETSc's DMGlobalToLocal. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef WITH_PETSC
#include <petscdmda.h>
#endif

enum { ROUNDS = 10, NEIGHBORS = 26 };
static const double ROUND_S = 0.2;

static int rank, size, side;

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double microseconds(void (*step)(void)) {
  double times[ROUNDS / 2];
  long steps = 1;
  for (int round = 0; round < ROUNDS; round++) {
    double seconds = -MPI_Wtime();
    for (long i = 0; i < steps; i++) step();
    seconds = (seconds + MPI_Wtime()) / steps;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    times[round % (ROUNDS / 2)] = seconds * 1e6;
    steps = seconds > ROUND_S ? 1 : ROUND_S / seconds;
  }
  qsort(times, ROUNDS / 2, sizeof *times, ascending);
  return times[ROUNDS / 4];
}

static double *filled(long count, double value) {
  double *cells = malloc(count * sizeof *cells);
  for (long i = 0; i < count; i++) cells[i] = value;
  return cells;
}

static MPI_Datatype box(int *sizes, int *counts, int *starts) {
  MPI_Datatype type;
  MPI_Type_create_subarray(3, sizes, counts, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

#ifdef WITH_PETSC
static DM dm;
static Vec global, local;

static void exchange(void) { DMGlobalToLocal(dm, global, INSERT_VALUES, local); }

static double time_ghosts(void) {
  DMBoundaryType periodic = DM_BOUNDARY_PERIODIC;
  PetscReal least;
  PetscInitializeNoArguments();
  DMDACreate3d(MPI_COMM_WORLD, periodic, periodic, periodic, DMDA_STENCIL_BOX, side, side, side, PETSC_DECIDE, PETSC_DECIDE,
               PETSC_DECIDE, 1, 1, NULL, NULL, NULL, &dm);
  DMSetUp(dm);
  DMCreateGlobalVector(dm, &global);
  DMCreateLocalVector(dm, &local);
  VecSet(global, 1);
  double time = microseconds(exchange);
  VecMin(local, NULL, &least);
  assert(least == 1);
  PetscFinalize();
  return time;
}
#else
static MPI_Request requests[2 * NEIGHBORS];

static void exchange(void) {
  MPI_Startall(2 * NEIGHBORS, requests);
  MPI_Waitall(2 * NEIGHBORS, requests, MPI_STATUSES_IGNORE);
}

static double time_ghosts(void) {
  int dims[3] = {0}, coords[3], sizes[3], made = 0;
  MPI_Comm cart;
  MPI_Dims_create(size, 3, dims);
  MPI_Cart_create(MPI_COMM_WORLD, 3, dims, (int[]){1, 1, 1}, 0, &cart);
  MPI_Cart_coords(cart, rank, 3, coords);
  for (int axis = 0; axis < 3; axis++) sizes[axis] = side / dims[axis] + 2;
  double *u = filled((long)sizes[0] * sizes[1] * sizes[2], rank);
  int corner_rank = 0;
  for (int direction = 0; direction <= NEIGHBORS; direction++) {
    int offsets[3] = {direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1}, at[3], counts[3], owned[3], ghosts[3], peer;
    if (direction == NEIGHBORS / 2) continue;
    for (int axis = 0; axis < 3; axis++) {
      at[axis] = coords[axis] + offsets[axis];
      counts[axis] = offsets[axis] ? 1 : sizes[axis] - 2;
      owned[axis] = offsets[axis] > 0 ? sizes[axis] - 2 : 1;
      ghosts[axis] = owned[axis] + offsets[axis];
    }
    MPI_Cart_rank(cart, at, &peer);
    if (direction == 0) corner_rank = peer;
    MPI_Recv_init(u, 1, box(sizes, counts, ghosts), peer, NEIGHBORS - direction, cart, &requests[made]);
    MPI_Send_init(u, 1, box(sizes, counts, owned), peer, direction, cart, &requests[NEIGHBORS + made++]);
  }
  double time = microseconds(exchange);
  assert(u[0] == corner_rank);
  return time;
}
#endif

static double *slabs, *transposed;
static int *ones, *zeros;
static MPI_Datatype *sent, *received;

static void transpose(void) { MPI_Alltoallw(slabs, ones, zeros, sent, transposed, ones, zeros, received, MPI_COMM_WORLD); }

static double time_transpose(void) {
  int part = side / size;
  long cells = (long)part * side * side;
  slabs = filled(cells, rank);
  transposed = filled(cells, -1);
  ones = malloc(size * sizeof *ones);
  zeros = calloc(size, sizeof *zeros);
  sent = malloc(size * sizeof *sent);
  received = malloc(size * sizeof *received);
  for (int peer = 0; peer < size; peer++) {
    ones[peer] = 1;
    sent[peer] = box((int[]){part, side, side}, (int[]){part, part, side}, (int[]){0, peer * part, 0});
    received[peer] = box((int[]){side, part, side}, (int[]){part, part, side}, (int[]){peer * part, 0, 0});
  }
  double time = microseconds(transpose);
  assert(transposed[0] == 0 && transposed[cells - 1] == size - 1);
  return time;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  side = atoi(argv[1]);
  double ghosts = time_ghosts(), transposing = time_transpose();
  if (rank == 0) printf("ghosts %.1f us, transpose %.1f us\n", ghosts, transposing);
  MPI_Finalize();
}
