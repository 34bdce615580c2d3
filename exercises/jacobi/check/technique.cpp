// Whether `solve` keeps the GPU busy while the halos and the norm travel.
#include "solvers.hpp"

namespace {

using lab::timeline::Event;
using lab::timeline::Events;
using lab::timeline::Kind;

constexpr int rows = 64;
constexpr int steps = 6;

// The interior has to outlast the messages on any GPU. So the slab stays small, and each launch on
// more than a few rows is held up instead.
constexpr int most_edge_rows = 8;

struct Launch {
  bool is_interior;
  int priority;
};

bool is_watching = false;
std::vector<Launch> launches;

void note_launch(bool is_interior, cudaStream_t stream) {
  if (!is_watching) return;
  Launch& launch = launches.emplace_back(Launch{is_interior, 0});
  CUDA_CHECK(cudaStreamGetPriority(stream, &launch.priority));
  if (is_interior) lab::hold_up(stream, 10);
}

bool is_creating = false;
std::optional<lab::Place> created;

// In the order of their launches.
Events kernels_of_relax(const Events& events) {
  Events kernels = those(events, [](const Event& event) {
    return is(event, Kind::kernel, "relax_rows") || is(event, Kind::kernel, "relax_edge_rows");
  });
  std::stable_sort(kernels.begin(), kernels.end(),
                   [](const Event& a, const Event& b) { return a.issued < b.issued; });
  return kernels;
}

std::optional<lab::Technique> stall(const Events& events, const Events& interiors) {
  std::vector<std::size_t> late;
  for (std::size_t i = 1; i < interiors.size(); ++i) {
    const Event& before = interiors[i - 1];
    if (interiors[i].issued + lab::trace_clock_error() > before.end) late.push_back(i);
  }
  if (4 * late.size() < interiors.size()) return std::nullopt;
  const std::size_t i = late.back();
  return lab::technique_fails(
      "the GPU stands idle between steps: the host waits in " +
          lab::timeline::longest_call(events, interiors[i - 1].issued, interiors[i].issued) +
          " until an interior is done",
      "The host should wait only for the edge rows, and for the sum of the step before. For every "
      "other wait, use cudaStreamWaitEvent, which does not stop the host. Fetch a sum with "
      "cudaMemcpyAsync into pinned memory.");
}

lab::Technique judge(const Events& events) {
  const Events kernels = kernels_of_relax(events);
  if (kernels.empty() || kernels.size() != launches.size())
    return lab::technique_not_judged("the steps are not made by `relax`. Call it for all rows", "");
  Events interiors;
  std::optional<std::size_t> edge;  // the one of the least priority, which is the highest number
  int interior_priority = 0;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (launches[i].is_interior) {
      interiors.push_back(kernels[i]);
      interior_priority = std::min(interior_priority, launches[i].priority);
    } else if (!edge || launches[i].priority > launches[*edge].priority) {
      edge = i;
    }
  }
  if (!edge || interiors.empty()) {
    return lab::technique_fails(
        "the launch at " + kernels.front().place.text() + " treats the edge rows like all others",
        "The neighbours need only the top and the bottom row. Launch those two first, in "
        "`lanes.edges`, and then all rows between them at once, in `lanes.interior`.");
  }
  const auto is_not_for_norm = [](const Event& event) { return !is(event, Kind::mpi, "reduce"); };
  lab::Technique exchange = lab::judge_mpi_behind_kernels(those(events, is_not_for_norm));
  if (!exchange.passed()) return exchange;
  if (launches[*edge].priority >= interior_priority) {
    return lab::technique_fails("the edge row launched at " + kernels[*edge].place.text() +
                                    " has no priority over the interior",
                                "Both become ready together, and the interior's blocks may then "
                                "fill the GPU first. Give the edge stream the greatest priority, "
                                "which is the lowest number.");
  }
  return lab::technique_passes("edge rows first; the exchange and the norm ran behind the interior")
      .unless(stall(events, interiors));
}

std::optional<lab::Technique> blocking_edge_stream() {
  is_creating = true;
  cudaStream_t stream = create_edge_stream();
  is_creating = false;
  unsigned flags = 0;
  CUDA_CHECK(cudaStreamGetFlags(stream, &flags));
  if (stream != nullptr) CUDA_CHECK(cudaStreamDestroy(stream));
  if ((flags & cudaStreamNonBlocking) != 0) return std::nullopt;
  return lab::technique_fails(
      "the edge stream" + (created ? " from " + created->text() : "") + " is a blocking stream",
      "It then takes turns with all work in the default stream, such as a cudaMemcpy or a "
      "library's kernel. Create it with the flag cudaStreamNonBlocking.");
}

// Rank 0 is its own neighbour here, so that no other rank's kernels can hold it up.
lab::Technique judge_path(bool cuda_aware) {
  lab::begin_case(format("the timeline, `solve` on one rank, %d steps", steps));
  if (lab::rank() != 0) return lab::wait_for_technique();
  Workload work({lab::case_random(), rows, 1024}, MPI_COMM_SELF, by_mpi(cuda_aware));
  is_watching = true;
  lab::Technique technique = lab::judge_technique(
      [&] {
        launches.clear();
        work.solve(all_hidden(), steps, steps);
      },
      [&](const Events& events) {
        const auto failure = cuda_aware ? lab::staged_after_all(events) : std::nullopt;
        return failure ? *failure : judge(events);
      });
  is_watching = false;
  return technique;
}

}  // namespace

// A real CUDA-aware MPI may wait for the GPU by itself, which is not the learner's fault.
lab::Technique technique() {
  lab::Technique technique = judge_path(false);
  if (lab::emulated() && lab::mpi_takes_device_memory()) {
    const lab::Technique direct = judge_path(true);
    if (technique.passed()) technique = direct;
  }
  if (technique.failed()) return technique;
  return blocking_edge_stream().value_or(technique);
}

extern "C" {

decltype(cudaStreamCreateWithPriority) REAL(cudaStreamCreateWithPriority);
cudaError_t WRAP(cudaStreamCreateWithPriority)(cudaStream_t* stream, unsigned flags, int priority) {
  if (is_creating) created = lab::Place::here();
  return REAL(cudaStreamCreateWithPriority)(stream, flags, priority);
}

decltype(relax) REAL(relax);
void WRAP(relax)(const Slab& slab, const float* from, float* to, int first, int last, double* sum,
                 cudaStream_t stream) {
  if (first <= last) note_launch(last - first >= most_edge_rows, stream);
  REAL(relax)(slab, from, to, first, last, sum, stream);
}

decltype(relax_edges) REAL(relax_edges);
void WRAP(relax_edges)(const Slab& slab, const float* from, float* to, double* sum,
                       cudaStream_t stream) {
  note_launch(false, stream);
  REAL(relax_edges)(slab, from, to, sum, stream);
}

}  // extern "C"
