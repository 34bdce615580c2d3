// One end of a ping-pong: its buffers, the round trips and their checks.
#pragma once

#include "driver.hpp"
#include "pingpong.hpp"

namespace {

struct Way {
  std::string name;  // "staged"
  void (*send)(const Link& link, const double* data, int n);
  void (*receive)(const Link& link, double* data, int n);
  int first_task;
  int receiving_task;  // the last; those before it send
};

class Workload {
 public:
  // Both ranks of `pair` call it, and each function below. Messages have n doubles.
  Workload(MPI_Comm pair, int n, int chunk) : pair_(pair), n_(n), chunk_(chunk) {
    lab::name_buffers({{staging_, "link.host"},
                       {slots_[0], "link.slots[0].host"},
                       {slots_[1], "link.slots[1].host"},
                       {leaving_, "data"},
                       {arriving_, "data"}});
    lab::fill_random(message_.data(), n, lab::case_random(), 1, 2);
  }

  // One round trip, with work in the stream when each function is called.
  void check(const Way& way) const {
    for (const bool sends : {serves_, !serves_}) {
      for (const auto* buffer : {&staging_, &seen_, &slots_[0], &slots_[1]})
        lab::poison(*buffer, buffer->size());
      lab::copy_and_wait(sends ? leaving_ : arriving_, seen_, seen_.bytes());
      MPI_CHECK(MPI_Barrier(pair_));
      sends ? check_send(way) : check_receive(way);
    }
  }

  // The seconds of one way, averaged over that many round trips. The result is checked.
  double time(const Way& way, int trips = 1) const {
    lab::needs_tasks(way.first_task, way.receiving_task);
    lab::copy_and_wait(leaving_, message_, message_.bytes());
    lab::poison_device(arriving_, n_);
    double seconds = 0;
    const auto send = [&] { way.send(link_, serves_ ? leaving_ : arriving_, n_); };
    const auto receive = [&] { way.receive(link_, arriving_, n_); };
    lab::watched(way.name.c_str(), [&] { seconds = time_trips(trips, send, receive); });
    lab::finish_gpu_work("receive_" + way.name);
    judge_device();
    return seconds;
  }

  // The same for plain MPI between host buffers.
  double time_pinned(int trips) const { return time_on_host(message_, seen_, trips); }

  double time_pageable(int trips) const {
    const std::vector<double> message(message_.data(), message_ + n_);
    std::vector<double> arrived(n_);
    return time_on_host(message.data(), arrived.data(), trips);
  }

 private:
  // The stream's work comes late, so that a GPU too shows a missing wait.
  void check_send(const Way& way) const {
    lab::needs_tasks(way.first_task, way.receiving_task - 1);
    lab::hold_up(stream_, 3);
    CUDA_CHECK(
        cudaMemcpyAsync(leaving_, message_, message_.bytes(), cudaMemcpyHostToDevice, stream_));
    way.send(link_, leaving_, n_);
    lab::finish_gpu_work("send_" + way.name);
  }

  void check_receive(const Way& way) const {
    lab::needs_tasks(way.first_task, way.receiving_task);
    const std::string function = "receive_" + way.name;
    lab::hold_up(stream_, 10);
    CUDA_CHECK(cudaMemcpyAsync(seen_, arriving_, seen_.bytes(), cudaMemcpyDeviceToHost, stream_));
    way.receive(link_, arriving_, n_);
    const bool is_busy = !lab::emulated() && cudaStreamQuery(stream_) == cudaErrorNotReady;
    lab::expect_finished(function, arriving_, arriving_.bytes());
    lab::finish_gpu_work(function);
    lab::expect(
        lab::is_poison(seen_[0]),
        "`" + function + "` wrote to `data` while earlier work in the stream still read it.",
        "MPI knows nothing of streams, and does not wait for the work in them. Nor does one stream "
        "wait for another. Call cudaStreamSynchronize on `link.stream` first.");
    judge_device();
    lab::expect(!is_busy, "`" + function + "` returned without waiting for its last upload.",
                "Call cudaStreamSynchronize on `link.stream` before the function returns.");
  }

  double time_trips(int trips, const std::function<void()>& send,
                    const std::function<void()>& receive) const {
    if (!lab::timeline::is_watching()) MPI_CHECK(MPI_Barrier(pair_));
    const double seconds = lab::host_seconds([&] {
      for (int trip = 0; trip < trips; ++trip) {
        (serves_ ? send : receive)();
        (serves_ ? receive : send)();
      }
    });
    // The other rank's check would take memory bandwidth from this one's last message.
    if (!lab::timeline::is_watching()) MPI_CHECK(MPI_Barrier(pair_));
    return seconds / (2 * trips);
  }

  double time_on_host(const double* message, double* arrived, int trips) const {
    lab::needs_tasks(0, 0);
    lab::poison(arrived, n_);
    const double seconds = time_trips(
        trips,
        [&] { MPI_CHECK(MPI_Send(serves_ ? message : arrived, n_, MPI_DOUBLE, peer_, 0, pair_)); },
        [&] { MPI_CHECK(MPI_Recv(arrived, n_, MPI_DOUBLE, peer_, 0, pair_, MPI_STATUS_IGNORE)); });
    judge(arrived);
    return seconds;
  }

  // Such a chunk looks as if it was never written, also when its slot was sent too early.
  bool lacks_a_chunk(const double* arrived, std::size_t from) const {
    const int chunks = link_.chunks_for(n_);
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const auto [first, count] = lab::split(n_, chunks, chunk);
      if (first == from) return std::all_of(arrived + from, arrived + from + count, lab::is_poison);
    }
    return false;
  }

  void judge(const double* arrived) const {
    const auto wrong = lab::compare(arrived, n_, message_.data());
    if (!wrong) return;
    const std::size_t source =
        lab::find_wrong(n_, [&](auto i) { return message_[i] != wrong->got; }).first;
    std::string cause = wrong->unwritten_cause();
    if (source < wrong->n) {
      cause = format(
          "That value belongs to element %zu. A chunk has the wrong offset, or a slot is sent or "
          "refilled before its copy is complete.",
          source);
    } else if (lacks_a_chunk(arrived, wrong->first) || cause.empty()) {
      cause =
          "A copy or a message is missing, or MPI got a buffer while the stream still had work on "
          "it. MPI knows nothing of streams.";
    }
    lab::fail_as_wrong("The message has arrived damaged. " + wrong->describe("data"), cause);
  }

  void judge_device() const {
    lab::copy_and_wait(seen_, arriving_, seen_.bytes());
    judge(seen_);
  }

  MPI_Comm pair_;
  int n_, chunk_;
  bool serves_ = lab::rank_in(pair_) == 0;  // this rank sends first
  int peer_ = serves_ ? 1 : 0;
  lab::PinnedBuffer<double> message_{static_cast<std::size_t>(n_)};
  lab::PinnedBuffer<double> staging_{message_.size()}, seen_{message_.size()};
  lab::PinnedBuffer<double> slots_[2] = {lab::PinnedBuffer<double>(chunk_),
                                         lab::PinnedBuffer<double>(chunk_)};
  lab::DeviceBuffer<double> leaving_{message_.size()}, arriving_{message_.size()};
  lab::Event copied_[2];
  lab::Stream stream_;
  Link link_{pair_, peer_, stream_, staging_, {{slots_[0], copied_[0]}, {slots_[1], copied_[1]}},
             chunk_};
};

}  // namespace
