#include "mpi/communicators.hpp"

#include <map>
#include <numeric>

#include "checks/finding.hpp"
#include "mpi/agreement.hpp"
#include "mpi/channel.hpp"

namespace emu::mpi {
namespace {

int key = MPI_KEYVAL_INVALID;

int forget_communicator(MPI_Comm /*comm*/, int /*key*/, void* value, void* /*extra*/) {
  const std::unique_ptr<SharedCommunicator> freed(static_cast<SharedCommunicator*>(value));
  (*freed)->handle = MPI_COMM_WORLD;
  return MPI_SUCCESS;
}

int make(const char* name, MPI_Comm comm, const MPI_Comm* made, const std::function<int()>& call) {
  const Entered entered(name);
  const SharedCommunicator parent = communicator_of(comm);
  if (!parent) return MPI_ERR_COMM;
  agree({entered}, *parent);
  const std::uint64_t id = parent->id_for_child();  // the parts of a split share it, and never meet
  const int status = call();
  if (status == MPI_SUCCESS) adopt(*made, id);
  return status;
}

int start_copy(const char* name, MPI_Comm comm, const MPI_Comm* made, MPI_Request* request,
               const std::function<int(MPI_Request*)>& start) {
  const Entered call(name);
  const SharedCommunicator parent = communicator_of(comm);
  if (!parent) return MPI_ERR_COMM;
  const std::uint64_t id = parent->id_for_child();
  const Lock lock(state_mutex);
  Activity copying = start_collective({call}, *parent, start);
  copying.finish = [finish = copying.finish, copy = *made, id](MPI_Status& status) {
    adopt(copy, id);
    return finish(status);
  };
  return add_request(std::move(copying), request);
}

// MPI_Comm_create_group has no communicator yet on which its ranks could agree.
struct Meeting {
  std::size_t held = 0;
  std::size_t arrivals = 0;
};
std::map<std::uint64_t, Meeting> meetings;

void note_arrival(const Sender& /*sender*/, Letter& letter) {
  ++meetings[letter.take<std::uint64_t>()].arrivals;
}

// Returns an id for the new communicator.
std::uint64_t meet(const MpiCall& call, std::uint64_t topic, const std::vector<int>& members) {
  topic = std::accumulate(members.begin(), members.end(), topic, mixed);
  std::size_t number = 0;
  {
    const Lock lock(state_mutex);
    number = ++meetings[topic].held;
    for (const int member : members) post(member, note_arrival, Letter().put(topic));
  }
  wait_until({call, Awaited::collective},
             [&] { return meetings[topic].arrivals >= number * members.size(); });
  return mixed(topic, number);
}

}  // namespace

std::uint64_t Communicator::id_for_child() { return mixed(id, ++children); }

SharedCommunicator communicator_of(MPI_Comm comm) {
  SharedCommunicator* value = nullptr;
  int has_value = 0;
  if (PMPI_Comm_get_attr(comm, key, &value, &has_value) != MPI_SUCCESS) return nullptr;
  if (has_value == 0) unsupported("a communicator that was made through PMPI or in Fortran");
  return *value;
}

void adopt(MPI_Comm comm, std::uint64_t id) {
  if (comm == MPI_COMM_NULL) return;
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_communicator, &key, nullptr);
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  MPI_Group group = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_set_attr(
      comm, key,
      new SharedCommunicator(new Communicator{comm, id, rank, ranks_in(MPI_COMM_WORLD, group)}));
  PMPI_Group_free(&group);
}

SharedCommunicator private_copy(Communicator& parent) {
  // Unlike MPI_Comm_dup, a split runs none of the program's attribute callbacks.
  MPI_Comm copy = MPI_COMM_NULL;
  PMPI_Comm_split(parent.handle, 0, 0, &copy);
  adopt(copy, parent.id_for_child());
  return communicator_of(copy);
}

void free_copy(const SharedCommunicator& copy) {
  MPI_Comm handle = copy->handle;
  PMPI_Comm_free(&handle);
}

std::vector<int> ranks_in(MPI_Comm comm, MPI_Group group) {
  int size = 0;
  if (PMPI_Group_size(group, &size) != MPI_SUCCESS || size == 0) return {};
  std::vector<int> own(size);
  std::iota(own.begin(), own.end(), 0);
  std::vector<int> found(size);
  MPI_Group whole = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &whole);
  PMPI_Group_translate_ranks(group, size, own.data(), whole, found.data());
  PMPI_Group_free(&whole);
  return found;
}

}  // namespace emu::mpi

using namespace emu;
using namespace emu::mpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define MAKES_COMMUNICATOR(name, parameters, ...)                                        \
  int name(MPI_Comm comm, LIST parameters, MPI_Comm* made) {                             \
    return make(__func__, comm, made, [&] { return P##name(comm, __VA_ARGS__, made); }); \
  }
MAKES_COMMUNICATOR(MPI_Comm_dup_with_info, (MPI_Info info), info)
MAKES_COMMUNICATOR(MPI_Comm_create, (MPI_Group group), group)
MAKES_COMMUNICATOR(MPI_Comm_split, (int colour, int order), colour, order)
MAKES_COMMUNICATOR(MPI_Comm_split_type, (int type, int order, MPI_Info info), type, order, info)
MAKES_COMMUNICATOR(MPI_Cart_sub, (const int* kept), kept)
MAKES_COMMUNICATOR(MPI_Cart_create, (int axes, const int* sizes, const int* periodic, int reorder),
                   axes, sizes, periodic, reorder)
MAKES_COMMUNICATOR(MPI_Graph_create, (int nodes, const int* ends, const int* edges, int reorder),
                   nodes, ends, edges, reorder)
MAKES_COMMUNICATOR(MPI_Dist_graph_create,
                   (int count, const int* sources, const int* degrees, const int* targets,
                    const int* weights, MPI_Info info, int reorder),
                   count, sources, degrees, targets, weights, info, reorder)
MAKES_COMMUNICATOR(MPI_Dist_graph_create_adjacent,
                   (int ins, const int* sources, const int* in_weights, int outs,
                    const int* targets, const int* weights, MPI_Info info, int reorder),
                   ins, sources, in_weights, outs, targets, weights, info, reorder)

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  return make(__func__, comm, made, [&] { return PMPI_Comm_dup(comm, made); });
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm* made, MPI_Request* request) {
  return start_copy(__func__, comm, made, request,
                    [&](MPI_Request* real) { return PMPI_Comm_idup(comm, made, real); });
}

#if HAS_MPI_4
int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* made, MPI_Request* request) {
  return start_copy(__func__, comm, made, request, [&](MPI_Request* real) {
    return PMPI_Comm_idup_with_info(comm, info, made, real);
  });
}
#endif

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made) {
  const Entered call(__func__);
  const SharedCommunicator parent = communicator_of(comm);
  if (!parent) return MPI_ERR_COMM;
  int rank = MPI_UNDEFINED;
  PMPI_Group_rank(group, &rank);
  const std::uint64_t id =
      rank == MPI_UNDEFINED ? 0
                            : meet(call, mixed(~parent->id, tag), ranks_in(MPI_COMM_WORLD, group));
  const int status = PMPI_Comm_create_group(comm, group, tag, made);
  if (status == MPI_SUCCESS) adopt(*made, id);
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
