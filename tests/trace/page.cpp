// The timeline page, in a real browser.
#include "support/browser.hpp"
#include "trace/traced.hpp"

namespace {

nlohmann::json use_page(const Traced& tree, const std::string& folder) {
  return probe_page(tree / folder / "timeline.html", "tests/trace/probe.js");
}

}  // namespace

TEST_CASE("the page zooms, gives details and keeps names as text, also when it is full",
          "[trace][browser]") {
  NEED_BROWSER();
  const Traced tree;
  REQUIRE(tree.trace_ranges().status == 0);
  const nlohmann::json small = use_page(tree, "exercises/hello/trace.1");
  CHECK(small["title"] == "hello: 12 letters, 8 threads a block");
  CHECK(small["images"] == 0);
  CHECK(small["requests"] == 0);
  REQUIRE(small["headings"].size() == 2);
  CHECK_THAT(small["headings"][0].get<std::string>(),
             ContainsSubstring("Your answer") && ContainsSubstring("modelled"));
  CHECK_THAT(small["headings"][1].get<std::string>(), ContainsSubstring("The solution"));
  CHECK_THAT(small["tips"].get<std::string>(), ContainsSubstring("</script><img src=x") &&
                                                   ContainsSubstring("decode_letters\nkernel, ") &&
                                                   ContainsSubstring("blocks: 2\nhello.cu:"));

  const Outcome outcome = tree.trace_ranges("", "STEPS=260000");
  const std::string cap =
      "A recording holds 250000 events for each rank. The last 10010 were dropped";
  CHECK_THAT(outcome.prose(), ContainsSubstring(cap));
  const nlohmann::json full = use_page(tree, "exercises/hello/trace.2");
  CHECK_THAT(full["notes"].get<std::string>(), ContainsSubstring(cap));
  CHECK_THAT(full["tips"].get<std::string>(), ContainsSubstring("step\nrange, 0.200 µs"));
  CHECK(full["rectangles"] < 2000);
  for (const char* action : {"zooms", "moves", "returns"}) {
    INFO(action);
    CHECK(small[action] == true);
    CHECK(full[action] == true);
  }
}
