// Graphs, made by capturing streams. A launch replays the nodes in order, each after only those that it depends on.
#include <set>

#include "forever.hpp"
#include "streams.hpp"

struct CUgraph_st {
  std::vector<gpulab::sim::Node> nodes;
  std::size_t branches;
};

struct CUgraphExec_st {
  CUgraph_st graph;
  std::vector<unsigned> stream_ids;  // one for each branch
  gpulab::sim::Clock last_launch{};
};

namespace gpulab::sim {
namespace {

using Handles = std::set<const void*>;

template <class Object>
Object& checked(Object* handle) {
  require(forever<Handles>().contains(handle), cudaErrorInvalidValue,
          "that graph was never made, or has been destroyed");
  return *handle;
}

template <class Object>
Object* add_handle(Object object) {
  auto* handle = new Object(std::move(object));
  forever<Handles>().insert(handle);
  return handle;
}

template <class Object>
void destroy(Object* handle) {
  forever<Handles>().erase(&checked(handle));
  delete handle;
}

void instantiate(cudaGraphExec_t* instance, cudaGraph_t graph) {
  std::vector<unsigned> stream_ids(checked(graph).branches);
  for (unsigned& id : stream_ids) id = new_stream_id();
  *instance = add_handle(CUgraphExec_st{*graph, stream_ids});
}

void replay(CUgraphExec_st& instance, Stream& stream) {
  require(!stream.capture, cudaErrorStreamCaptureUnsupported,
          "a graph cannot be launched into a stream that is being captured");
  join_implicit_waits(stream);
  stream.queued.add(instance.last_launch);
  std::vector<Clock> after_node;
  for (const Node& node : instance.graph.nodes) {
    Clock finished = stream.queued;
    for (const std::size_t count : node.after) {
      if (count > 0) finished.add(after_node[count - 1]);
    }
    const Work work{instance.stream_ids[node.branch], tick(), node.call.site, node.call.name};
    if (!has_faulted()) node.task(work, finished);
    finished.add(work);
    after_node.push_back(finished);
  }
  for (const Clock& finished : after_node) stream.queued.add(finished);
  instance.last_launch = stream.queued;
  publish_queued_work(stream);
}

}  // namespace
}  // namespace gpulab::sim

using namespace gpulab::sim;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return api_call([&](const Work& call) {
    Stream& origin = stream_of(stream, call);
    require(!origin.is_default, cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured");
    require(!origin.capture, cudaErrorIllegalState, "this stream is being captured already");
    origin.capture = std::make_shared<Capture>(Capture{{}, {&origin}});
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api_call([&](const Work& call) {
    Stream& origin = stream_of(stream, call);
    require(origin.capture && origin.capture->branches[0] == &origin, cudaErrorIllegalState,
            "no capture began in this stream");
    Capture capture = std::exchange(*origin.capture, {});
    Dependencies joined = origin.after;
    joined.resize(capture.branches.size());
    for (Stream* branch : capture.branches) branch->capture.reset(), branch->after.clear();

    *graph = nullptr;
    require(!capture.is_invalid, cudaErrorStreamCaptureInvalidated, "an earlier call spoilt the capture");
    for (std::size_t node = 0; node < capture.nodes.size(); ++node) {
      require(node < joined[capture.nodes[node].branch], cudaErrorStreamCaptureUnjoined,
              "a stream was forked from this one, and not joined to it again by an event");
    }
    *graph = add_handle(CUgraph_st{std::move(capture.nodes), capture.branches.size()});
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call([&](const Work& call) {
    const std::shared_ptr<Capture>& capture = stream_of(stream, call).capture;
    *status = !capture              ? cudaStreamCaptureStatusNone
              : capture->is_invalid ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call([&](const Work&) {
    *count = std::min(checked(graph).nodes.size(), nodes == nullptr ? SIZE_MAX : *count);
    for (std::size_t i = 0; nodes != nullptr && i < *count; ++i)
      nodes[i] = reinterpret_cast<cudaGraphNode_t>(&graph->nodes[i]);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long /*flags*/) {
  return api_call([&](const Work&) { instantiate(instance, graph); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, cudaGraphNode_t* /*bad_node*/,
                                 char* /*log*/, size_t /*log_size*/) {
  return api_call([&](const Work&) { instantiate(instance, graph); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long /*flags*/) {
  return api_call([&](const Work&) { instantiate(instance, graph); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  return api_call([&](const Work& call) { replay(checked(instance), stream_of(stream, call)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call([&](const Work&) { destroy(graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return api_call([&](const Work&) { destroy(instance); });
}
