#include "rewrite/rewrite.hpp"

#include <algorithm>

#include "rewrite/tokens.hpp"
#include "rewrite/variables.hpp"

namespace emu {
namespace {

class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : tokens_(source) {}

  std::string run() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) at = rewrite_from(at);
    return tokens_.join();
  }

 private:
  // Returns the last token that it has dealt with.
  std::size_t rewrite_from(std::size_t at) {
    const std::string_view word = tokens_[at].source;
    if (word == "__shared__" || word == "__constant__" || word == "__managed__")
      return rewrite_variables(tokens_, at);
    const bool is_static_local = word == "static" && at < device_code_end_;
    if ((word == "__device__" || is_static_local) && declares_variables(tokens_, at))
      return rewrite_variables(tokens_, at);

    if (word == "__global__") {
      rewrite_kernel(at);
    } else if (word == "__device__") {
      note_device_function(at);
    } else if (word == "__host__" || word == "__noinline__") {
      if (tokens_[at - 1].source != "(" && tokens_[at - 1].source != ",") tokens_[at].text.clear();
    } else if (tokens_.spell(at, {"__launch_bounds__", "("})) {
      tokens_.cut(at, tokens_.partner(at + 1) + 1);
    } else if (is_call_of(at, "cudaMemcpy") || is_call_of(at, "cudaMemcpyAsync")) {
      tokens_[at].text = word == "cudaMemcpy" ? "emu_sized_memcpy" : "emu_sized_memcpy_async";
    } else if (word == "cudaLaunchKernel") {
      drop_cast(at + 2);
    } else if (tokens_.spell(at, {"<", "<", "<"}) && tokens_[at - 1].source != "operator") {
      rewrite_launch(at);
      return at + 2;
    } else if (tokens_.spell(at, {"return", ";"}) && at < kernel_end_) {
      tokens_[at].text += " ::emu::leave_kernel()";
    } else if ((word == "__func__" || word == "__FUNCTION__" || word == "__PRETTY_FUNCTION__") &&
               at < kernel_end_) {
      tokens_[at].text =
          '"' + std::string(tokens_[kernel_name_].source) + '"';  // and not the lambda's
    } else if ((word == "asm" || word == "__asm__") && at < device_code_end_) {
      refuse(at, "the emulator does not support inline PTX.");
    }
    return at;
  }

  bool is_call_of(std::size_t at, std::string_view function) {
    return tokens_.spell(at, {function, "("}) && tokens_[at - 1].source != "cudaError_t";
  }

  [[noreturn]] void refuse(std::size_t at, const char* why) const {
    throw CannotRewrite(tokens_.origin(at) + ": " + why);
  }

  // The opening brace, or size() for a declaration without a body.
  std::size_t find_body(std::size_t at) {
    for (; at < tokens_.size() && tokens_[at].source != ";"; ++at) {
      if (tokens_[at].source == "{") return at;
      if (tokens_[at].source == "(") at = tokens_.partner(at);
    }
    return tokens_.size();
  }

  void note_device_function(std::size_t at) {
    tokens_[at].text.clear();
    const std::size_t body = find_body(at);
    const bool also_on_host =
        tokens_[at - 1].source == "__host__" || tokens_[at + 1].source == "__host__";
    if (body < tokens_.size() && !also_on_host)
      device_code_end_ = std::max(device_code_end_, tokens_.partner(body));
  }

  std::string most_threads(std::size_t qualifier, std::size_t body) {
    std::size_t at =
        tokens_[qualifier - 1].source == ")" ? tokens_.partner(qualifier - 1) - 1 : qualifier;
    while (at < body && tokens_[at].source != "__launch_bounds__") ++at;
    if (at >= body) return "1024";
    std::string bound;
    const std::size_t end = tokens_.partner(at + 1);
    for (at += 2; at < end && tokens_[at].source != ","; ++at) {
      (bound += tokens_[at].before.empty() ? "" : " ") += tokens_[at].source;
    }
    return bound;
  }

  void rewrite_kernel(std::size_t at) {
    tokens_[at].text = "__attribute__((noinline))";  // its address tells it from other kernels
    const std::size_t body = find_body(at);
    if (body == tokens_.size()) return;
    kernel_end_ = device_code_end_ = tokens_.partner(body);
    const std::size_t parameters = find_parameters(at, body);
    kernel_name_ = tokens_[parameters - 1].source == ">" ? tokens_.partner(parameters - 1) - 1
                                                         : parameters - 1;
    tokens_[body].text += " ::emu::run_kernel(__func__, " + most_threads(at, body) +
                          ", [=" + references(parameters) + "]() mutable {";
    tokens_[kernel_end_].text += "); }";
  }

  // The last opening parenthesis of a kernel's head that belongs to no attribute.
  std::size_t find_parameters(std::size_t at, std::size_t body) {
    std::size_t found = at;
    for (; at < body; ++at) {
      if (tokens_[at].source != "(") continue;
      if (tokens_[at - 1].source.substr(0, 2) != "__") found = at;
      at = tokens_.partner(at);
    }
    return found;
  }

  // A reference parameter must not be copied: a GPU would follow it, to wherever it leads.
  std::string references(std::size_t parameters) {
    std::string captures;
    bool in_default = false;
    for (std::size_t at = parameters + 1, end = tokens_.partner(parameters); at < end; ++at) {
      const std::string_view token = tokens_[at].source;
      if (token == "=" || token == ",") in_default = token == "=";
      if (token == "<" && !in_default) at = tokens_.partner(at);
      if (token != "&" || in_default) continue;
      const bool is_pack = tokens_.spell(at + 1, {".", ".", "."});
      const std::size_t name =
          at + (is_pack ? 4 : 1) + (tokens_[at + 1].source == "__restrict__" ? 1 : 0);
      if (tokens_[name].is_word()) captures += ", &" + tokens_[name].text + (is_pack ? "..." : "");
    }
    return captures;
  }

  // The first token of the expression that ends with `last`, such as space::kernel<int>.
  std::size_t start_of_callee(std::size_t last) {
    const std::string_view token = tokens_[last].source;
    if (token == ")") return tokens_.partner(last);
    if (token == ">" || token == "]") return start_of_callee(tokens_.partner(last) - 1);
    const std::string_view link = tokens_[last - 1].source;
    if (link != "::" && link != "." && link != "->") return last;
    const Token& owner = tokens_[last - 2];
    const bool has_owner = owner.is_word() ? owner.source != "else" && owner.source != "return"
                                           : owner.source == ">" || owner.source == "]";
    return has_owner ? start_of_callee(last - 2) : last - 1;
  }

  void rewrite_launch(std::size_t open) {
    std::size_t close = open + 3;
    for (; !tokens_.spell(close, {">", ">", ">", "("}); ++close) {
      if (close >= tokens_.size() || tokens_[close].source == ";")
        refuse(open, "this launch lacks its >>>(arguments).");
      if (tokens_[close].source == "(") close = tokens_.partner(close);
    }
    const std::size_t first = start_of_callee(open - 1);
    tokens_.cut(open, open + 3);
    tokens_.cut(close, close + 3);
    const std::string shape = tokens_.cut(open + 3, close);
    tokens_[first].text.insert(0, "(::emu::configure(" + shape + "), ");
    tokens_[tokens_.partner(close + 3)].text += ')';
  }

  // Without its type, a kernel's arguments cannot be unpacked.
  void drop_cast(std::size_t at) {
    const bool is_named = tokens_.spell(at, {"reinterpret_cast", "<"});
    const std::size_t type = at + (is_named ? 2 : 1);
    if (!is_named && tokens_[at].source != "(") return;
    if (tokens_.spell(type, {"void", "*"}) || tokens_.spell(type, {"const", "void", "*"}))
      tokens_.cut(at, tokens_.partner(type - 1) + 1);
  }

  Tokens tokens_;
  std::size_t kernel_name_ = 0;
  std::size_t kernel_end_ = 0;
  std::size_t device_code_end_ = 0;
};

}  // namespace

std::string rewrite(std::string_view preprocessed) { return Rewriter(preprocessed).run(); }

}  // namespace emu
