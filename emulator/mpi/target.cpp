#include "mpi/target.hpp"

#include "base/text/format.hpp"
#include "checks/allocation.hpp"
#include "checks/races.hpp"
#include "checks/unwritten.hpp"
#include "mpi/buffers.hpp"

namespace emu::mpi {
namespace {

// The origin has checked the bounds, unless the window is dynamic.
void require_exposed(const Window& window, const Visit& visit, int origin, Span run) {
  const auto subject = [&] {
    return visit.call.text() + lab::format(" on rank %d ", origin) + verb(visit.use);
  };
  const std::vector<Span>& memory = window.log.memory();
  for (Address at = run.start; at < run.end();) {
    const auto part =
        std::find_if(memory.begin(), memory.end(), [&](Span one) { return one.holds(at); });
    if (part == memory.end()) {
      report(
          mistake(subject() + lab::format(" outside the window: rank %d has not attached the "
                                          "address %#zx.",
                                          own_rank, at),
                  "In a dynamic window, a displacement is an address on the target. Get it there "
                  "with MPI_Get_address, and send it after MPI_Win_attach.",
                  visit.call.place));
    }
    at = part->end();
  }
  const Allocation* owner = owner_of(run.start);
  if (owner != nullptr && owner->freed) require_memory(subject(), run, "", visit.call.place);
}

void require_target_written(const Visit& visit, const std::vector<Span>& runs) {
  const std::size_t size = map_of(PMPI_Type_f2c(visit.element))->size;
  for (const Span run : runs) {
    if (const auto value = find_unwritten(run, std::min(size, run.bytes)))
      flag(unwritten_read(visit.call.text(), *value, visit.call.place));
  }
}

// Both are packed, and MPI_Reduce_local needs the padding of a pair such as MPI_DOUBLE_INT.
std::string combined(std::string_view data, std::string_view old, MPI_Datatype type, MPI_Op op) {
  const auto map = map_of(type);
  const std::size_t count = data.size() / map->size;
  std::string arrays[2];
  std::vector<Span> runs;
  for (const int side : {0, 1}) {
    arrays[side].resize(count * map->extent + sizeof(long double));  // on the heap, so aligned
    runs.clear();
    map->lay_out(address_of(arrays[side].data()), count, runs);
    unpack(side == 0 ? data : old, runs);
  }
  PMPI_Reduce_local(arrays[0].data(), arrays[1].data(), static_cast<int>(count), type, op);
  std::string result;
  pack(runs, result);
  return result;
}

void update(const Order& order, std::string_view data, const std::string& old,
            const std::vector<Span>& runs) {
  const MPI_Op op = PMPI_Op_f2c(order.op);
  if (op == MPI_NO_OP || (order.compares && data.substr(old.size()) != old)) return;
  if (op == MPI_REPLACE) return unpack(data, runs);
  if (checking) require_target_written(order.visit, runs);
  unpack(combined(data, old, PMPI_Type_f2c(order.visit.element), op), runs);
}

}  // namespace

void carry_out(const Sender& sender, Letter& letter) {
  Window* window = window_in(letter);
  if (window == nullptr) return;
  const auto order = letter.take<Order>();
  const Visit& visit = order.visit;
  const Knowledge told = letter.take_list<Tick>();
  const std::vector<Span> runs = letter.take_list<Span>();
  for (const Span run : runs) require_exposed(*window, visit, sender.rank, run);
  if (checking) window->log.see_visit(visit, sender.rank, told, runs);

  std::string old;
  if (visit.use != Use::write) pack(runs, old);
  update(order, letter.rest(), old, runs);
  // Ranks may build a lock or a flag from atomic updates.
  if (visit.use == Use::atomic) merge(window->after_updates, told);
  if (!visit.fetches) return;
  Letter reply;
  reply.put(is_strong(visit.use) ? window->after_updates : Knowledge{}).bytes += old;
  answer(sender, std::move(reply));
}

}  // namespace emu::mpi
