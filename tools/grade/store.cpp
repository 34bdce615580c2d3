#include "store.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

using Json = nlohmann::json;

void to_json(Json& json, Status status) { json = name_of(status); }

void from_json(const Json& json, Status& status) {
  const auto* name = std::find(status_names.begin(), status_names.end(), json.get<std::string>());
  status = name != status_names.end() ? static_cast<Status>(name - status_names.begin())
                                      : Status::not_graded;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grade, status, details, mistake, review, backend, device, seed,
                                   speed, reference_speed, retry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, exercise, file, key, grade)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, name, id, answers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class, exercises, backend, students)

namespace {

constexpr int version = 1;

void save(const fs::path& path, Json json) {
  json["version"] = version;
  write_file(path, json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

Json load(const fs::path& path) {
  Json json = Json::parse(read_file(path), nullptr, false);
  if (json.is_object() && json.value("version", version) > version)
    throw Stop(path.string() + " is from a later release of the course");
  return json;
}

}  // namespace

void Store::save_class(const Class& all) const { save(folder_ / "class.json", all); }
Class Store::load_class() const { return load(folder_ / "class.json"); }

void Store::save_text(const std::string& key, const std::string& text) const {
  const fs::path path = folder_ / "answers" / (key + ".cu");
  if (!fs::exists(path) || read_file(path) != text) write_file(path, text);
}

std::string Store::load_text(const std::string& key) const {
  return read_file(folder_ / "answers" / (key + ".cu"));
}

void Store::save_grade(const std::string& key, const Grade& grade) const {
  const std::optional<Grade> earlier = load_grade(key);
  if (!earlier || earlier->retry) save(folder_ / "grades" / (key + ".json"), grade);
}

std::optional<Grade> Store::load_grade(const std::string& key) const {
  const fs::path path = folder_ / "grades" / (key + ".json");
  if (!fs::exists(path)) return std::nullopt;
  const Json json = load(path);
  if (json.is_discarded()) return std::nullopt;  // a power cut can leave a file empty
  return json.get<Grade>();
}

bool Store::is_waiting(const Answer& answer) const {
  if (answer.key.empty()) return false;
  const std::optional<Grade> grade = load_grade(answer.key);
  return !grade || grade->retry;
}
