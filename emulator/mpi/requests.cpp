#include "mpi/requests.hpp"

#include <map>

#include "checks/finding.hpp"
#include "mpi/buffered.hpp"
#include "mpi/knowledge.hpp"
#include "mpi/session.hpp"

namespace emu::mpi {
namespace {

// Never destroyed, since a persistent request would then call MPI after its end.
auto& requests = *new std::map<MPI_Request, Request>;

Request& require_request(const MpiCall& call, MPI_Request handle) {
  Request* request = find_request(call, handle);
  if (request != nullptr) return *request;
  refuse(call, "is given MPI_REQUEST_NULL.",
         "A wait frees the request of an ordinary call such as MPI_Isend, and sets it to that. "
         "Only a persistent one, as from MPI_Send_init, lasts.");
}

void start_persistent(const MpiCall& call, MPI_Request handle) {
  const Lock lock(state_mutex);
  Request& request = require_request(call, handle);
  if (!request.starter) {
    refuse(call, "is given the request of " + request.made.text() + ", which is not persistent.",
           "That call has started its work already. MPI_Start is for the requests of calls such "
           "as MPI_Send_init and MPI_Recv_init.");
  }
  if (request.activity) {
    refuse(call,
           "starts the request of " + request.made.text() + " again, while it is active since " +
               request.activity->wait.call.text() + '.',
           "Complete it with MPI_Wait before each new start.");
  }
  request.activity = request.starter(call);
}

}  // namespace

int add_request(Activity activity, MPI_Request* handle) {
  const Lock lock(state_mutex);
  const MpiCall call = activity.wait.call;
  requests.emplace(*handle = new_handle<MPI_Request>(), Request{call, {}, std::move(activity)});
  return MPI_SUCCESS;
}

int add_persistent(const MpiCall& call, Starter starter, MPI_Request* handle) {
  const Lock lock(state_mutex);
  requests.emplace(*handle = new_handle<MPI_Request>(), Request{call, std::move(starter), {}});
  return MPI_SUCCESS;
}

int wait_for(Activity activity, MPI_Status* status) {
  wait_until(activity.wait, activity.is_over);
  const Lock lock(state_mutex);
  const MPI_Status outcome = Request{{}, {}, std::move(activity)}.conclude();
  if (status != MPI_STATUS_IGNORE) *status = outcome;
  return outcome.MPI_ERROR;
}

MPI_Status status_with(int source, int tag, std::size_t bytes) {
  MPI_Status status{};
  status.MPI_SOURCE = source;
  status.MPI_TAG = tag;
  PMPI_Status_set_elements(&status, MPI_BYTE, static_cast<int>(bytes));
  return status;
}

MPI_Status Request::conclude() {
  host_waits_for(activity->held);
  if (outcome) return *outcome;
  MPI_Status status = status_with(MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
  const int error = activity->finish(status);
  status.MPI_ERROR = error;
  return *(outcome = status);
}

Request* find_request(const MpiCall& call, MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) return nullptr;
  const auto found = requests.find(handle);
  if (found != requests.end()) return &found->second;
  refuse(call, "is given a request that was never set, or a copy of one that is already completed.",
         "Set requests that may stay unused to MPI_REQUEST_NULL, and check the count.");
}

MPI_Status complete(MPI_Request& handle) {
  Request& request = requests.at(handle);
  const MPI_Status status = request.conclude();
  if (request.starter) {
    request.activity.reset();
    request.outcome.reset();
    request.was_tested = false;
  } else {
    requests.erase(handle);
    handle = MPI_REQUEST_NULL;
  }
  return status;
}

}  // namespace emu::mpi

void emu::require_requests_completed() {
  using namespace mpi;
  const Lock lock(state_mutex);
  for (const auto& [handle, request] : requests) {
    if (!request.activity) continue;
    const MpiCall& call = request.activity->wait.call;
    flag(mistake("The request of " + call.text() + " is never completed.",
                 "Every request needs its MPI_Wait, a send's too. Keep each request in an "
                 "MPI_Request variable of its own until then: a second call that uses the same "
                 "variable overwrites the first request.",
                 call.place));
  }
}

using namespace emu;
using namespace emu::mpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
int MPI_Start(MPI_Request* handle) {
  const Entered call(__func__);
  start_persistent(call, *handle);
  require_buffer_space();
  return MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request* handles) {
  const Entered call(__func__);
  for (int i = 0; i < count; ++i) start_persistent(call, handles[i]);
  require_buffer_space();
  return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request* handle) {
  const Entered call(__func__);
  const Lock lock(state_mutex);
  const Request& request = require_request(call, *handle);
  if (request.activity) request.activity->cancel();
  return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request* handle) {
  const Entered call(__func__);
  Starter last;  // freeing a persistent collective may wait, so it goes after the lock
  const Lock lock(state_mutex);
  Request& request = require_request(call, *handle);
  if (request.activity) {
    if (request.activity->wait.what == Awaited::collective) {
      refuse(call, "frees the request of " + request.activity->wait.call.text() + '.',
             "The request of a collective must be completed, as with MPI_Wait.");
    }
    release_when_told(request.activity->held);
  }
  last = std::move(request.starter);
  requests.erase(*handle);
  *handle = MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
