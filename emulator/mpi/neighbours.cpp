// Collectives among the neighbours in a Cartesian or graph topology.
#include "mpi/parts.hpp"

using namespace emu;
using namespace emu::mpi;

namespace {

// In the order of the parts.
struct Neighbours {
  std::vector<int> sources;
  std::vector<int> targets;
};

Neighbours neighbours_in(const MpiCall& call, const Communicator& ranks) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(ranks.handle, &topology);
  int count = 0;
  std::vector<int> both;
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(ranks.handle, &count);
    both.resize(2 * count);
    for (int axis = 0; axis < count; ++axis)
      PMPI_Cart_shift(ranks.handle, axis, 1, &both[2 * axis], &both[2 * axis + 1]);
    return {both, both};
  }
  if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(ranks.handle, ranks.rank, &count);
    both.resize(count);
    if (count > 0) PMPI_Graph_neighbors(ranks.handle, ranks.rank, count, both.data());
    return {both, both};
  }
  if (topology != MPI_DIST_GRAPH) {
    refuse(call, "is given a communicator that has no topology.",
           "Give it the one that MPI_Cart_create or MPI_Dist_graph_create_adjacent has made.");
  }
  int outs = 0;
  int is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(ranks.handle, &count, &outs, &is_weighted);
  both.resize(count + outs + 1);  // never empty, since an MPI may refuse a null pointer
  std::vector<int> weights(both.size());
  PMPI_Dist_graph_neighbors(ranks.handle, count, both.data(), weights.data(), outs, &both[count],
                            &weights[count]);
  return {{both.begin(), both.begin() + count}, {both.begin() + count, both.end() - 1}};
}

// With `shares`, every neighbour gets the first part. That of a missing neighbour is left alone.
void swap_parts(Collective& collective, const Communicator& ranks, const Parts& out, bool shares,
                const Parts& in) {
  if (out.is_in_place() || in.is_in_place()) {
    refuse(collective.call, "is given MPI_IN_PLACE.",
           "A collective among neighbours needs two buffers.");
  }
  const auto [sources, targets] = neighbours_in(collective.call, ranks);
  collective.remedy = "keep the parts that are sent apart from those that arrive";
  out.add_lists(collective, targets.size());
  in.add_lists(collective, sources.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] == MPI_PROC_NULL) continue;
    const Buffer& part = collective.buffers.emplace_back(out.at(shares ? 0 : i, Use::read));
    collective.send(targets[i], part);
    collective.bytes = std::max(collective.bytes, part.bytes());
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] != MPI_PROC_NULL)
      collective.expect(sources[i], collective.buffers.emplace_back(in.at(i, Use::write)));
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names
// clang-format off
COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
           (const void* out, int count, MPI_Datatype type, void* in, int in_count,
            MPI_Datatype in_type,),
           (out, count, type, in, in_count, in_type,),
           swap_parts(collective, ranks, Parts(out, count, type), true, Parts(in, in_count, in_type)))

COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
           (const void* out, int count, MPI_Datatype type, void* in, const int* counts,
            const int* starts, MPI_Datatype in_type,),
           (out, count, type, in, counts, starts, in_type,),
           swap_parts(collective, ranks, Parts(out, count, type), true,
                    Parts(in, counts, starts, in_type)))

COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
           (const void* out, int count, MPI_Datatype type, void* in, int in_count,
            MPI_Datatype in_type,),
           (out, count, type, in, in_count, in_type,),
           swap_parts(collective, ranks, Parts(out, count, type), false, Parts(in, in_count, in_type)))

COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
           (const void* out, const int* counts, const int* starts, MPI_Datatype type, void* in,
            const int* in_counts, const int* in_starts, MPI_Datatype in_type,),
           (out, counts, starts, type, in, in_counts, in_starts, in_type,),
           swap_parts(collective, ranks, Parts(out, counts, starts, type), false,
                    Parts(in, in_counts, in_starts, in_type)))

COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
           (const void* out, const int* counts, const MPI_Aint* starts, const MPI_Datatype* types,
            void* in, const int* in_counts, const MPI_Aint* in_starts,
            const MPI_Datatype* in_types,),
           (out, counts, starts, types, in, in_counts, in_starts, in_types,),
           swap_parts(collective, ranks, Parts(out, counts, starts, types), false,
                    Parts(in, in_counts, in_starts, in_types)))
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
