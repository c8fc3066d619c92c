#pragma once
#include "lts/search/search.hpp"
#include "osek/abstraction/data.hpp"
#include "osek/abstraction/slice.hpp"

namespace proviso::osek {

/// What an action of an abstract system stands for.
struct Move {
  enum class Form : std::uint8_t {
    /// A thread of the cone takes statements, or comes to its end.
    Statements,
    Return,
    /// `thread` gets the processor, or interrupts.
    Dispatch,
    Interrupt,
    /// A statement of a thread outside the cone, or the summary of its critical section.
    StandIn,
    /// A Choose that takes one of its samples. The same Choose is also there with any value.
    Sample,
  };
  Form form;
  ThreadId thread;
  std::vector<StatementId> statements;
  /// Of the first statement, or of the kernel. The other statements are such that the abstraction does not see them.
  Effect effect;
  /// The site that fails with it, or none.
  std::uint32_t site = none;
  /// No run takes it. It is there so that the moves of a step leave no case out.
  bool is_void = false;
  /// The threads outside the cone on which it is a guess.
  std::vector<ThreadId> guessed;
  /// What the monitor sees.
  std::vector<lts::ActionId> letters;
  /// For people: the status of a call, and the other access of a race.
  Status status = Status::Ok;
  std::optional<Line> rival;
  Data::Step data = Data::idle;
};

/// The abstract system as a StateSpace: the kernel, the sliced threads of the cone, the data, and at most one monitor,
/// all made on demand. ERROR is the failure of a site. Not for use by two threads at once.
class Space {
 public:
  using Chunk = lts::Chunk;

  enum class Moves : std::uint8_t {
    All,
    /// Also those that no run takes, which lead to ERROR.
    WithVoid,
    /// Not those of summaries. If it leaves one out, runs are missing, and the space proves nothing.
    WithoutSummaries,
  };

  /// The arguments must outlive it.
  Space(const Subjects& subjects, std::span<const Site> sites, const Precision& precision, solver::Queries& queries,
        lts::Budget& budget, Moves moves = Moves::All);

  [[nodiscard]] std::vector<Chunk> initial() const;
  void expand(const Chunk* state, lts::Successors& successors) const;
  [[nodiscard]] static bool is_end(const Chunk*) { return true; }

  [[nodiscard]] const Move& move(lts::ActionId action) const { return moves_[action - 1]; }
  [[nodiscard]] const KernelState& kernel_state(const Chunk* state) const { return kernel_states_[state[0] >> 32U]; }
  [[nodiscard]] ThreadId current(const Chunk* state) const { return kernel_.current(kernel_state(state)); }
  [[nodiscard]] LocationId location(const Chunk* state, ThreadId thread) const { return locations_[thread].get(state); }
  [[nodiscard]] const Slice& slice() const { return slice_; }
  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const Values& values() const { return data_.values(); }
  [[nodiscard]] Effect effect_of(ThreadId thread, const Statement& statement) const;
  /// By site: it has failed in a state that was expanded.
  [[nodiscard]] const std::vector<bool>& failed() const { return failed_; }
  [[nodiscard]] bool has_left_out_moves() const { return has_left_out_moves_; }

 private:
  friend class NetworkMaker;

  /// Some bits of one chunk.
  struct Field {
    std::uint32_t chunk = 0, shift = 0;
    Chunk mask = 0;
    [[nodiscard]] std::uint32_t get(const Chunk* state) const { return (state[chunk] >> shift) & mask; }
    void set(Chunk* state, Chunk value) const {
      state[chunk] = (state[chunk] & ~(mask << shift)) | ((value & mask) << shift);
    }
  };
  /// A move, as it changes a state.
  struct Transition {
    lts::ActionId action;
    Data::Step data;
    /// None for what stays as it is.
    std::uint32_t kernel = none;
    LocationId target = none;
    /// Interrupts may follow.
    bool opens = true;
  };
  using Transitions = std::vector<Transition>;

  Field add_field(std::size_t values);
  void take(const Chunk* state, const Transition& transition, ThreadId cut, lts::Successors& successors) const;
  void find_races(const Chunk* state, ThreadId thread, lts::Successors& successors) const;
  /// Both locations must be accesses to the variable of the site.
  [[nodiscard]] std::optional<Transition> race(std::uint32_t site, LocationId cut_at, LocationId other_at) const;

  [[nodiscard]] const Transitions& own_steps(std::uint32_t kernel, ThreadId thread, LocationId location) const;
  [[nodiscard]] const Transitions& interruptions(std::uint32_t kernel) const;
  [[nodiscard]] Transitions plain_steps(ThreadId thread, LocationId location) const;
  void add_call(const KernelState& state, ThreadId thread, const Statement& call, Transitions& transitions) const;
  void add_outcome(Move move, Outcome outcome, const Statement* call, Transitions& transitions) const;
  [[nodiscard]] Transition transition(Move move, LocationId target) const;
  [[nodiscard]] bool is_stop(ThreadId thread, LocationId location) const;
  [[nodiscard]] bool is_kept(ThreadId thread, LocationId location) const;
  [[nodiscard]] std::map<LocationId, std::vector<StatementId>> hops(ThreadId thread, LocationId from) const;
  [[nodiscard]] std::uint32_t site_at(Site::Form form, ThreadId thread, std::uint32_t index = 0) const;

  const System& system_;
  const Uses& uses_;
  std::span<const Site> sites_;
  const Precision& precision_;
  lts::Budget& budget_;
  bool wants_void_, wants_summaries_;
  const Monitor* monitor_ = nullptr;
  std::uint32_t monitor_site_ = none;
  Slice slice_;
  Kernel kernel_;
  std::map<Site, std::uint32_t> site_numbers_;
  /// Chunk 0 has the kernel's state and the data's.
  std::uint32_t width_ = 1, used_bits_ = 64;
  Field is_open_, watched_;
  std::vector<Field> locations_, is_cut_;

  // All the rest is a memo.
  mutable Data data_;
  mutable Numbering<KernelState> kernel_states_;
  mutable std::deque<Move> moves_;
  mutable Numbering<Effect, program::SameForm, program::SameForm> effects_;
  mutable Numbering<std::vector<std::uint32_t>> move_keys_;
  mutable std::deque<Transitions> memo_;
  mutable boost::unordered_flat_map<std::array<std::uint32_t, 3>, const Transitions*> known_;
  mutable std::map<std::array<std::uint32_t, 3>, std::optional<Transition>> races_;
  mutable std::vector<std::vector<std::optional<bool>>> stops_;
  mutable std::vector<bool> failed_;
  mutable bool has_left_out_moves_ = false;
};

/// Searches a Space to its end, or to its first error, and counts its states.
void run_search(lts::Search& search, lts::Budget& budget);

}  // namespace proviso::osek
