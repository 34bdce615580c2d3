#include "threads/region.hpp"

#include "threads/request.hpp"

namespace emu {
namespace {

Span stack;

}  // namespace

void run_natively(Kernel& kernel, const std::function<void()>& body) {
  constexpr std::size_t stack_bytes = 8 << 20;
  stack = {address_of(__builtin_frame_address(0)) - stack_bytes, stack_bytes};
  BlockOrder block;
  kernel.resume();
  kernel.order.switch_to(block);
  block.start = kernel.order.now;
  in_region = true;
  body();
  in_region = false;
  kernel.report_read_of_rubbish();
  kernel.pause();
}

void check_region_access(Span span, Use use, const void* return_address) {
  if (stack.holds(span.start) || (use == Use::read && image.is_constant(span.start))) return;
  // The check may call the program's copy of std::string's code, which reports its accesses too.
  in_region = false;
  const unsigned piece = 1U << __builtin_ctzl(span.start | span.bytes | 16);
  Request request(0, 1, piece, use, site_of(return_address));
  bool is_all_unwritten = true;
  for (Address at = span.start; at < span.end(); at += piece) {
    request.at[0] = at;
    request.unwritten = 0;
    check(request);
    is_all_unwritten = is_all_unwritten && request.unwritten != 0;
  }
  if (is_all_unwritten) hold_read_of_rubbish(request);
  in_region = true;
}

}  // namespace emu
