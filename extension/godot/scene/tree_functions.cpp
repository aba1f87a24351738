// Unpacks the arguments of the node queue, the focus, and the filters of the tree's signals.
#include "godot/scene/tree_functions.h"

#include "godot/scene/node_queue.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"
#include "layouts.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

using Arguments = std::span<const Value>;

Value numberOf(uint64_t value) { return toScript(Variant::ofInt(static_cast<int64_t>(value))); }
Value truthOf(JSContext* context, bool value) { return {context, JS_NewBool(context, value)}; }

std::vector<std::string> textsOf(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.items()) texts.push_back(item.text());
  return texts;
}

void installFilters(ScriptEngine& engine) {
  engine.define("filterNodes", [](Arguments arguments) {
    const std::vector<std::string> names = textsOf(arguments[0]);
    const auto sorter = std::make_shared<ClassSorter>(names);
    const auto count = static_cast<int>(names.size());
    return wrapOpaque(nodeHandler([sorter, count, callable = makeCallable(arguments[1])](auto node) mutable {
      if (sorter->sort(node) < count) callable.call("call", {Variant::ofObject(node)});
    }));
  });
  engine.define("findNodes", [&engine](Arguments arguments) {
    const std::vector<std::string> names = textsOf(arguments[1]);
    ClassSorter sorter(names);
    Value found(engine.context(), JS_NewArray(engine.context()));
    TreeWalk walk;
    walk.begin(livingObjectOf(arguments[0]));
    for (uint32_t count = 0; !walk.isOver();) {
      const GDExtensionObjectPtr node = walk.next();
      if (node && sorter.sort(node) < std::ssize(names)) found.setAt(count++, wrapObject(Variant::ofObject(node)));
    }
    return found;
  });
  engine.define("viewportIdOf", [](Arguments arguments) {
    static const BoundMethod<GDExtensionObjectPtr()> viewportOf(EARSHOT_METHOD(Node, get_viewport));
    const GDExtensionObjectPtr node = livingObjectOf(arguments[0]);
    return numberOf(node ? idOf(viewportOf(node)) : 0);
  });
}

void installFocus(ScriptEngine& engine) {
  engine.define("makeFocus", [&engine](Arguments) { return engine.wrapHandle(std::make_shared<Focus>()); });
  engine.define("addToFocus", [&engine](Arguments arguments) {
    engine.handleOf<Focus>(arguments[0])->add({vectorOf(arguments[1]), vectorOf(arguments[2])}, arguments[3].number());
    return Value();
  });
  engine.define("addPosesToFocus", [&engine](Arguments arguments) {
    namespace At = layout::SourcePoseRow;
    const auto focus = engine.handleOf<Focus>(arguments[0]);
    const rays::Vec3 listener = vectorOf(arguments[1]);
    const auto [element, bytes] = arguments[2].typedArray();
    if (element != Element::float64) throw std::invalid_argument("poses are a Float64Array");
    const std::span rows(reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double));
    const double unitsPerMetre = arguments[3].number(), spacing = arguments[4].number();
    for (size_t row = 0; row + At::stride <= rows.size(); row += At::stride) {
      if (rows[row + At::isPlaced] != 0)
        focus->add({listener, rays::Vec3::read(&rows[row + At::position]) * unitsPerMetre}, spacing);
    }
    return Value();
  });
}

void installNodeQueue(ScriptEngine& engine) {
  JSContext* context = engine.context();
  const auto define = [&](const char* name, auto run) {
    engine.define(name,
                  [&engine, run](Arguments all) { return run(engine.handleOf<NodeQueue>(all[0]), all.subspan(1)); });
  };
  engine.define("makeNodeQueue", [&engine](Arguments arguments) {
    return engine.wrapHandle(std::make_shared<NodeQueue>(engine.handleOf<BodyReader>(arguments[0])));
  });
  define("setNodeLimits", [](const auto& queue, Arguments arguments) {
    queue->limits = {arguments[0]["leastReach"].number(), arguments[0]["mostReach"].number(),
                     arguments[0]["cell"].number(), static_cast<size_t>(arguments[0]["unsortedCount"].number())};
    return Value();
  });
  define("handlerOfAdded", [](const auto& queue, Arguments) {
    return wrapOpaque(nodeHandler([queue](auto node) { queue->nodeAdded(node); }));
  });
  define("handlerOfRemoved", [](const auto& queue, Arguments) {
    return wrapOpaque(nodeHandler([queue](auto node) { queue->nodeRemoved(node); }));
  });
  define("exploreNodes", [](const auto& queue, Arguments arguments) {
    queue->explore(livingObjectOf(arguments[0]));
    return Value();
  });
  define("surveyNodes", [&engine, context](const auto& queue, Arguments arguments) {
    return truthOf(context, queue->survey(*engine.handleOf<Focus>(arguments[0]), arguments[1].integer()));
  });
  define("markNearNodes", [context](const auto& queue, Arguments arguments) {
    return truthOf(context, queue->markNear({vectorOf(arguments[0]), vectorOf(arguments[1])}));
  });
  define("takeNode", [context](const auto& queue, Arguments arguments) {
    const auto taken = queue->take(arguments[0].truth());
    if (!taken) return Value();
    Value result(context, JS_NewObject(context));
    result.set("id", numberOf(idOf(taken->node)));
    result.set("node", wrapObject(Variant::ofObject(taken->node)));
    result.set("reach", Value(context, JS_NewFloat64(context, taken->reach)));
    result.set("isKnown", truthOf(context, taken->isKnown));
    return result;
  });
  define("finishNodes", [](const auto& queue, Arguments arguments) {
    for (const Value& id : arguments[0].items()) queue->finish(toVariant(id).as<int64_t>());
    return Value();
  });
  define("takeRemovedNode", [](const auto& queue, Arguments) { return numberOf(queue->takeRemoved()); });
  define("takeEditedParent", [](const auto& queue, Arguments) { return numberOf(queue->takeEditedParent()); });
  for (const auto& [name, count] : {std::pair{"countUntakenNodes", &NodeQueue::untakenCount},
                                    {"countUnfinishedNodes", &NodeQueue::unfinishedCount},
                                    {"countNearNodes", &NodeQueue::nearCount},
                                    {"countRemovedNodes", &NodeQueue::removedCount},
                                    {"countReturnedNodes", &NodeQueue::returnCount}}) {
    define(name, [count = count](const auto& queue, Arguments) { return numberOf(((*queue).*count)()); });
  }
}

}  // namespace

void installTreeFunctions(ScriptEngine& engine) {
  installFilters(engine);
  installFocus(engine);
  installNodeQueue(engine);
}

}  // namespace earshot::bridge
