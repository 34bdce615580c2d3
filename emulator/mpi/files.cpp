#include "mpi/files.hpp"

#include <list>
#include <map>
#include <utility>

#include "checks/finding.hpp"
#include "checks/unwritten.hpp"
#include "mpi/agreement.hpp"

using namespace emu;
using namespace emu::mpi;

namespace {

struct File {
  MpiCall opened;
  SharedCommunicator comm;
  std::shared_ptr<const TypeMap> element = map_of(MPI_BYTE);  // of its view
  std::optional<Activity> begun = {};                         // by a call that ends in _begin
  std::list<MpiCall> unfinished = {};
};

auto& files = *new std::map<MPI_File, std::shared_ptr<File>>;

std::shared_ptr<File> file_of(const MpiCall& call, MPI_File handle) {
  const Lock lock(state_mutex);
  const auto found = files.find(handle);
  if (found != files.end()) return found->second;
  refuse(call, "is given a file that is not open.",
         "It is closed, or MPI_File_open has failed. Calls on files do not end the program when "
         "they fail, so check what they return.");
}

void require_finished(const MpiCall& call, const File& file) {
  const Lock lock(state_mutex);
  if (file.unfinished.empty()) return;
  refuse(call, "comes before " + file.unfinished.front().text() + " is completed.",
         "Complete every read and write of the file first, with MPI_Wait or the call that ends in "
         "_end.");
}

// `terms` are what all ranks must give alike.
std::shared_ptr<File> agree_on(const MpiCall& call, MPI_File handle,
                               const std::string& terms = {}) {
  auto file = file_of(call, handle);
  agree({call, terms}, *file->comm);
  return file;
}

void require_elements(const MpiCall& call, const File& file, const Buffer& buffer) {
  const TypeMap& element = *file.element;
  if (element.element == MPI_BYTE || buffer.map->element == MPI_BYTE || element.size == 0) return;
  const Signature view{element.signature.pattern,
                       element.signature.repeats * (buffer.bytes() / element.size + 1)};
  if (buffer.bytes() % element.size == 0 && !first_difference(buffer.signature(), view)) return;
  flag(mistake(call.text() + " moves " + buffer.signature().text() +
                   ", but each element of the file's view is " + element.signature.text() + '.',
               "The data must be whole elements of the `etype` given to MPI_File_set_view.",
               call.place));
}

using FileCall = std::function<int(MPI_Status*)>;
enum class Form { blocking, immediate, split };

// Every form does its work at once. Those that do not block then keep the buffer until their end.
// `result` is the status or the request.
int move_data(const char* name, MPI_File handle, Buffer buffer, bool is_collective, Form form,
              void* result, const FileCall& transfer) {
  const Entered call(name);
  const auto file = file_of(call, handle);
  if (is_collective && file->begun) require_finished(call, *file);
  buffer.may_be_short = true;
  require_elements(call, *file, buffer);
  Activity activity{{call}};
  if (is_collective && form == Form::immediate) {
    activity = start_collective({call, {}, {}, {buffer}}, *file->comm, {});
  } else {
    activity.held =
        hold(call, {buffer}, 0,
             form == Form::split ? "The buffer belongs to MPI until the call that ends in _end."
                                 : nullptr);
    if (is_collective) agree({call}, *file->comm);
  }
  note_device_memory(call, {buffer}, "calls on files");

  MPI_Status status = status_with(MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
  const int error = transfer(&status);
  int bytes = 0;
  PMPI_Get_count(&status, MPI_BYTE, &bytes);
  {
    const Lock lock(state_mutex);
    if (error != MPI_SUCCESS) {
      note(call.text() + " failed: " + error_text(error) +
               ". Calls on files do not end the program when they fail, so check what they return.",
           call.place);
    } else if (buffer.use == Use::write) {
      for (const Span run : buffer.runs(bytes)) mark_written(run);
    }
    const auto entry = file->unfinished.insert(file->unfinished.end(), call);
    activity.finish = [=, earlier = activity.finish](MPI_Status& given) {
      earlier(given);
      file->unfinished.erase(entry);
      given = status;
      return error;
    };
    if (form == Form::split) file->begun = activity;
  }
  if (form == Form::blocking) return wait_for(activity, static_cast<MPI_Status*>(result));
  if (form == Form::immediate) add_request(activity, static_cast<MPI_Request*>(result));
  return error;
}

int end_split(const char* name, MPI_File handle, MPI_Status* status) {
  const Entered call(name);
  const auto file = agree_on(call, handle);
  if (!file->begun) refuse(call, "has nothing to end.", "Call the one that ends in _begin first.");
  return wait_for(*std::exchange(file->begun, std::nullopt), status);
}

}  // namespace

void emu::mpi::require_files_closed() {
  const Lock lock(state_mutex);
  for (const auto& [handle, file] : files) {
    flag(mistake("The file from " + file->opened.text() + " is never closed.",
                 "Call MPI_File_close before MPI_Finalize, or its data may not be written.",
                 file->opened.place));
  }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
int MPI_File_open(MPI_Comm comm, const char* path, int mode, MPI_Info info, MPI_File* handle) {
  const Entered call(__func__);
  const SharedCommunicator ranks = communicator_of(comm);
  if (!ranks) return MPI_ERR_COMM;
  agree({call, "access mode " + std::to_string(mode)}, *ranks);
  const SharedCommunicator own = private_copy(*ranks);
  const int status = PMPI_File_open(comm, path, mode, info, handle);
  if (status != MPI_SUCCESS) {
    free_copy(own);
    return status;
  }
  const Lock lock(state_mutex);
  files[*handle] = std::make_shared<File>(File{call, own});
  return status;
}

int MPI_File_close(MPI_File* handle) {
  const Entered call(__func__);
  const auto file = agree_on(call, *handle);
  require_finished(call, *file);
  free_copy(file->comm);
  {
    const Lock lock(state_mutex);
    files.erase(*handle);
  }
  return PMPI_File_close(handle);
}

int MPI_File_set_view(MPI_File handle, MPI_Offset start, MPI_Datatype element, MPI_Datatype tile,
                      const char* form, MPI_Info info) {
  const Entered call(__func__);
  const auto map = map_of(element);
  const auto file = agree_on(call, handle,
                             "elements of " + std::to_string(map->extent) + " bytes, stored as \"" +
                                 (form != nullptr ? form : "") + '"');
  require_finished(call, *file);
  const int status = PMPI_File_set_view(handle, start, element, tile, form, info);
  if (status == MPI_SUCCESS) file->element = map;
  return status;
}

#define ON_ALL_RANKS(name, parameters, arguments, terms) \
  int name(MPI_File handle LIST parameters) {            \
    const Entered call(__func__);                        \
    agree_on(call, handle, terms);                       \
    return P##name(handle LIST arguments);               \
  }
// clang-format off
ON_ALL_RANKS(MPI_File_sync, (), (), "")
ON_ALL_RANKS(MPI_File_set_info, (, MPI_Info info), (, info), "")
ON_ALL_RANKS(MPI_File_set_size, (, MPI_Offset size), (, size), "size " + std::to_string(size))
ON_ALL_RANKS(MPI_File_preallocate, (, MPI_Offset size), (, size), "size " + std::to_string(size))
ON_ALL_RANKS(MPI_File_set_atomicity, (, int on), (, on), on != 0 ? "true" : "false")
ON_ALL_RANKS(MPI_File_seek_shared, (, MPI_Offset offset, int whence), (, offset, whence),
             "offset " + std::to_string(offset))

// `real` is a blocking call. `at` and `AT` are the offset of those that take one, or nothing.
// Once the ranks agree on a call that ends in _all, each moves its own data. The real collective may
// send messages by the MPI_ names, which would come back to the emulator.
#define TRANSFER(name, real, Data, use, AT, at, is_collective, form, LAST, last)            \
  int MPI_File_##name(MPI_File handle, LIST AT Data* data, int count,                       \
                      MPI_Datatype type LIST LAST) {                                        \
    return move_data(__func__, handle, {data, count, type, use}, is_collective, Form::form, \
                     last, [&](MPI_Status* own) {                                           \
                       return PMPI_File_##real(handle, LIST at data, count, type, own);     \
                     });                                                                    \
  }
#define BLOCKING_AS(name, real, ...) \
  TRANSFER(name, real, __VA_ARGS__, blocking, (, MPI_Status* status), status)
#define BLOCKING(name, ...) BLOCKING_AS(name, name, __VA_ARGS__)
#define IMMEDIATE(name, real, ...) \
  TRANSFER(name, real, __VA_ARGS__, immediate, (, MPI_Request* request), request)
#define SPLIT(name, real, Data, ...)                                                \
  TRANSFER(name##_begin, real, Data, __VA_ARGS__, true, split, (), nullptr)         \
  int MPI_File_##name##_end(MPI_File handle, Data* /*data*/, MPI_Status* status) {  \
    return end_split(__func__, handle, status);                                     \
  }
#define FAMILY(verb, place, ...)                                   \
  BLOCKING(verb##place, __VA_ARGS__, false)                        \
  BLOCKING_AS(verb##place##_all, verb##place, __VA_ARGS__, true)   \
  IMMEDIATE(i##verb##place, verb##place, __VA_ARGS__, false)       \
  IMMEDIATE(i##verb##place##_all, verb##place, __VA_ARGS__, true)  \
  SPLIT(verb##place##_all, verb##place, __VA_ARGS__)
#define TRANSFERS(verb, ...)                                             \
  FAMILY(verb, , __VA_ARGS__, (), ())                                    \
  FAMILY(verb, _at, __VA_ARGS__, (MPI_Offset offset,), (offset,))        \
  BLOCKING(verb##_shared, __VA_ARGS__, (), (), false)                    \
  IMMEDIATE(i##verb##_shared, verb##_shared, __VA_ARGS__, (), (), false) \
  BLOCKING(verb##_ordered, __VA_ARGS__, (), (), true)                    \
  SPLIT(verb##_ordered, verb##_ordered, __VA_ARGS__, (), ())
TRANSFERS(read, void, Use::write)
TRANSFERS(write, const void, Use::read)
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
