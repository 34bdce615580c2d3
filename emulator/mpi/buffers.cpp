#include "mpi/buffers.hpp"

#include "checks/allocation.hpp"
#include "checks/races.hpp"
#include "checks/settings.hpp"
#include "checks/unwritten.hpp"
#include "model/model.hpp"

namespace emu::mpi {
namespace {

const Allocation* device_buffer_at(Address address) {
  const Allocation* owner = owner_of(address);
  return owner != nullptr && !owner->host_may_touch() ? owner : nullptr;
}

void require_inside(const MpiCall& call, const Buffer& buffer, Address start, Span span) {
  require_cuda_support(call, span.start);
  if (!find_stray({start, span.end() - start})) return;
  require_memory(call.text() + ' ' + verb(buffer.use), {start, span.end() - start},
                 overrun_cause(buffer), call.place);
}

// Padding is in no run, and MPI_DOUBLE_INT counts as one value.
void require_written(const MpiCall& call, const Buffer& buffer, Span run) {
  const MPI_Datatype element = buffer.map->element;
  const std::size_t size = element != MPI_DATATYPE_NULL ? map_of(element)->size : run.bytes;
  if (const auto value = find_unwritten(run, std::min(size, run.bytes)))
    flag(unwritten_read(call.text(), *value, call.place));
}

void claim(const MpiCall& call, const Operation& operation, const Buffer& buffer) {
  if (buffer.bytes() == 0 || !checking) return;
  if (!buffer.map->has_addresses) {
    // A later part may lie wholly outside the buffer, so measure from the buffer's start.
    const Span hull = buffer.hull();
    require_inside(call, buffer, buffer.offset > 0 ? std::min(buffer.base, hull.start) : hull.start,
                   hull);
  }
  require_as_declared(call, buffer);
  for (const Span run : buffer.runs()) {
    if (buffer.map->has_addresses) require_inside(call, buffer, run.start, run);
    touch(operation, {pointer_to(run.start), run.bytes}, buffer.use, operation.start != 0);
    if (buffer.is_operand) require_written(call, buffer, run);
    if (buffer.use == Use::write && !buffer.may_be_short) mark_written(run);
  }
}

bool starts_earlier(Span a, Span b) { return a.start < b.start; }

bool have_common_byte(std::vector<Span> some, std::vector<Span> others) {
  std::sort(some.begin(), some.end(), starts_earlier);
  std::sort(others.begin(), others.end(), starts_earlier);
  auto next = some.begin();
  for (const Span run : others) {
    while (next != some.end() && next->end() <= run.start) ++next;
    if (next != some.end() && next->start < run.end()) return true;
  }
  return false;
}

}  // namespace

Buffer::Buffer(const void* data, MPI_Aint count, MPI_Datatype type, Use use)
    : base(address_of(data)),
      count(data == MPI_IN_PLACE || count < 0 ? 0 : count),
      map(map_of(this->count == 0 ? MPI_DATATYPE_NULL : type)),
      use(use),
      declared(declaration_of(data)) {}

Span Buffer::hull() const {
  if (bytes() == 0) return {base, 0};
  auto low = static_cast<MPI_Aint>(map->runs[0].start);
  MPI_Aint high = low;
  for (const Span run : map->runs) {
    low = std::min(low, static_cast<MPI_Aint>(run.start));
    high = std::max(high, static_cast<MPI_Aint>(run.end()));
  }
  const MPI_Aint last = static_cast<MPI_Aint>(count - 1) * map->extent;
  (last < 0 ? low : high) += last;
  return {base + offset + low, static_cast<std::size_t>(high - low)};
}

std::vector<Span> Buffer::runs(std::size_t most_bytes) const {
  std::vector<Span> all;
  if (most_bytes >= bytes()) {
    map->lay_out(base + offset, count, all);
    return all;
  }
  map->lay_out(base + offset, (most_bytes + map->size - 1) / map->size, all);
  for (std::size_t excess = (map->size - most_bytes % map->size) % map->size; excess > 0;) {
    const std::size_t cut = std::min(excess, all.back().bytes);
    excess -= cut;
    if ((all.back().bytes -= cut) == 0) all.pop_back();
  }
  return all;
}

void pack(const std::vector<Span>& runs, std::string& message) {
  for (const Span run : runs) message.append(pointer_to(run.start), run.bytes);
}

void unpack(std::string_view message, const std::vector<Span>& runs) {
  for (const Span run : runs) {
    const std::size_t bytes = message.copy(pointer_to(run.start), run.bytes);
    message.remove_prefix(bytes);
    mark_written({run.start, bytes});
  }
}

void claim_now(const MpiCall& call, const Buffers& buffers) {
  const Lock lock(state_mutex);
  const Operation operation{Operation::Kind::mpi, call.lasting_name(), call.place};
  for (const Buffer& buffer : buffers) claim(call, operation, buffer);
}

Clock hold(const MpiCall& call, const Buffers& buffers, std::size_t bytes, const char* advice,
           Lane* lane) {
  const Lock lock(state_mutex);
  Lane own;
  if (lane == nullptr) lane = &own;
  const Operation* const begun =
      &begin(*lane, {Operation::Kind::mpi, call.lasting_name(), call.place});
  const Operation& operation = *begun;  // in two steps, or g++ 13 takes it to dangle
  operation.modelled_end += message_seconds(bytes);
  operation.advice = advice;
  for (const Buffer& buffer : buffers) claim(call, operation, buffer);
  return lane->clock;
}

std::optional<Span> first_overlap(std::vector<Span> runs) {
  std::sort(runs.begin(), runs.end(), starts_earlier);
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i].start < runs[i - 1].end())
      return Span{runs[i].start, std::min(runs[i].end(), runs[i - 1].end()) - runs[i].start};
  }
  return std::nullopt;
}

void require_apart(const MpiCall& call, const Buffers& buffers, const char* remedy) {
  if (!checking) return;
  std::vector<Span> read;
  std::vector<Span> written;
  for (const Buffer& buffer : buffers) {
    buffer.map->lay_out(buffer.base + buffer.offset, buffer.count,
                        buffer.use == Use::write || buffer.stays ? written : read);
  }
  const Lock lock(state_mutex);
  if (remedy != nullptr && have_common_byte(read, written)) {
    flag(mistake("The send and the receive buffer of " + call.text() +
                     " overlap. MPI forbids that, even if it often gives the right answer.",
                 std::string("To use one buffer for both, ") + remedy +
                     ". If they are meant to be apart, a count or an offset is wrong.",
                 call.place));
  }
  if (const auto twice = first_overlap(written)) {
    flag(mistake(call.text() + " writes twice to " + describe(*twice) + '.',
                 buffers.back().is_part
                     ? "The ranks' parts overlap. Each displacement must be at least the one "
                       "before it plus that part's count."
                     : "The blocks of the datatype overlap. That is allowed only for sending.",
                 call.place));
  }
}

void note_device_memory(const MpiCall& call, const Buffers& buffers, const char* calls) {
  const Lock lock(state_mutex);
  for (const Buffer& buffer : buffers) {
    const Allocation* owner = buffer.bytes() > 0 ? device_buffer_at(buffer.hull().start) : nullptr;
    if (owner == nullptr) continue;
    return note(call.text() + " is given " + describe(*owner) +
                    ". Many CUDA-aware MPIs refuse device memory in " + calls +
                    ", or crash. Check your MPI's manual, or go through a host buffer.",
                call.place);
  }
}

void require_memory(const std::string& subject, Span span, const std::string& overrun_cause,
                    const Place& place) {
  const auto stray = find_stray(span);
  if (!stray) return;
  const Allocation* named = owner_of(span.start);
  const bool exists = span.start >= lowest_address && (named == nullptr || !named->freed);
  report(mistake(subject + ' ' + stray->what + '.', exists ? overrun_cause : stray->cause, place));
}

void require_cuda_support(const MpiCall& call, Address start) {
  const Allocation* owner = device_buffer_at(start);
  if (owner == nullptr || mpi_takes_device_memory()) return;
  refuse(call, "is given " + describe(*owner) + ", and this MPI has no CUDA support.",
         "Copy the data through a host buffer, or use a CUDA-aware MPI.");
}

std::string overrun_cause(const Buffer& buffer) {
  return std::string("MPI's counts are in elements of the datatype") +
         (buffer.is_part ? ", and a collective's count is for one rank" : "") +
         ". If the count is right, the buffer or the offset is wrong.";
}

}  // namespace emu::mpi
