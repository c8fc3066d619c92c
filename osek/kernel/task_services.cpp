// The services on tasks, resources and interrupts.
#include <algorithm>

#include "osek/kernel/service_call.hpp"

namespace proviso::osek {

bool ServiceCall::has_room_for(ObjectId task, const Expr& is_error) {
  const ThreadId thread = system_.tasks[task].thread;
  const bool is_full = state_.activations(task) >= system_.configuration.tasks[task].activations;
  if (is_full || !kernel_.has(thread)) {
    const ThreadId guessed = is_full ? none : thread;
    fail(Status::Limit, "finds the task at its limit of activations", is_error, guessed);
    fail(Status::Limit, {}, !is_error, guessed);
  }
  return !is_full;
}

void ServiceCall::activate(ObjectId task, const Expr& is_error) {
  if (!has_room_for(task, is_error)) return;
  const ThreadId thread = system_.tasks[task].thread;
  return kernel_.has(thread) ? succeed([&](Outcome& outcome) { kernel_.activate(outcome, task); }) : guess({thread});
}

void ServiceCall::give_up_processor() {
  if (!kernel_.has(caller_)) return service_ == Service::ChainTask ? activate(object_) : void();
  if (holds(Service::GetResource)) return fail(Status::Resource, "is called while a resource is held");
  if (service_ == Service::Schedule) {
    const Rank rival = std::max(state_.ready.empty() ? 0 : state_.ready.front().priority, kernel_.outside_rank_);
    if (rival <= system_.task_of(caller_).base) return succeed();
    return succeed([&](Outcome& outcome) { kernel_.leave(outcome, Leaving::Yields); });
  }
  if (object_ != none && object_ != state_.running && !has_room_for(object_)) return;
  succeed([&](Outcome& outcome) {
    outcome.then = Outcome::Then::Restarts;
    outcome.state.successor = object_;
    kernel_.leave(outcome, object_ == none ? Leaving::Ends : Leaving::Chains);
  });
}

void ServiceCall::tell_of_task() {
  // Beneath an ISR, the running task may be one that the cone lacks.
  if (!system_.is(caller_, Role::Kind::Task) && !kernel_.outside_tasks_.empty()) return guess(kernel_.outside_tasks_);
  if (service_ == Service::GetTaskID) return answer(number(state_.running == none ? invalid_object : state_.running));
  if (!kernel_.has(system_.tasks[object_].thread)) return guess({system_.tasks[object_].thread});
  const TaskState found = state_.running == object_         ? TaskState::Running
                          : state_.is_waiting(object_)      ? TaskState::Waiting
                          : state_.activations(object_) > 0 ? TaskState::Ready
                                                            : TaskState::Suspended;
  answer(number(static_cast<Integer>(found)));
}

std::optional<std::size_t> ServiceCall::latest(Service opener) const {
  for (std::size_t place = state_.holds.size(); place-- > 0;) {
    if (state_.holds[place].holder == caller_ && state_.holds[place].opener == opener) return place;
  }
  return std::nullopt;
}

void ServiceCall::release(std::size_t place) {
  succeed([&](Outcome& outcome) { outcome.state.holds.erase(outcome.state.holds.begin() + place); });
}

void ServiceCall::unmask() {
  const auto place = latest(static_cast<Service>(call_.primitive + 1));  // Each opener follows its closer.
  return place ? release(*place) : fail(Status::NoFunction, "closes a pair that was not opened");
}

void ServiceCall::use_resource() {
  const System::ResourceFacts& resource = system_.resources[object_];
  if (system_.configuration.resources[object_].kind == Resource::Kind::Internal) {
    return fail(Status::Id, "names an internal resource");
  }
  const auto [kind, object] = system_.roles[caller_];
  if (kind == Role::Kind::Task ? system_.tasks[object].base > resource.ceiling : !resource.defers[object]) {
    return fail(Status::Access, "is called from above the resource's ceiling");
  }
  const KernelState::Hold hold{caller_, Service::GetResource, object_};
  const bool is_held = std::ranges::contains(state_.holds, hold);
  if (service_ == Service::GetResource) {
    if (is_held) return fail(Status::Access, "takes a resource that it holds");
    return succeed([&](Outcome& outcome) { outcome.state.holds.push_back(hold); });
  }
  if (!is_held) return fail(Status::NoFunction, "releases a resource that it does not hold");
  const std::size_t place = *latest(Service::GetResource);
  return state_.holds[place] == hold ? release(place) : fail(Status::NoFunction, "releases resources out of order");
}

void ServiceCall::start_or_stop() {
  succeed([&](Outcome& outcome) {
    const bool starts = service_ == Service::StartOS;
    outcome.then = Outcome::Then::Restarts;
    outcome.state = {.phase = starts ? KernelState::Phase::Starting : KernelState::Phase::Stopping,
                     .mode = starts ? object_ : state_.mode};
    if (starts) outcome.notices.push_back({Happening::Type::Leave, caller_});
    kernel_.enter(outcome, system_.hook(starts ? Hook::Startup : Hook::Shutdown), argument(0));
  });
}

}  // namespace proviso::osek
