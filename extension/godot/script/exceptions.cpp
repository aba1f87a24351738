// Gets the text and the stack of a thrown value out of QuickJS.
#include "godot/script/exceptions.h"

#include <functional>

namespace earshot::bridge {
namespace {

// The command of js_std_cmd that tells where a value was thrown. QuickJS offers that only to its own shell.
constexpr int kErrorBackTrace = 2;
// How many levels of an error's class hierarchy are looked at. Chosen by hand: a deeper one keeps its constructors in
// the stack.
constexpr int kMaxErrorClasses = 8;

// A thrown value's own toString or getter may throw too, and memory may have run out.
void ignoringFaults(JSContext* context, const std::function<void()>& body) {
  try {
    body();
  } catch (const PendingException&) {
    JS_FreeValue(context, JS_GetException(context));
  }
}

// The stack of an error of the game's own class begins inside that class's constructors. That is the same for every
// throw, so those frames are removed.
std::string withoutConstructors(std::string stack, const Value& error) {
  JSContext* context = error.context();
  std::vector<std::string> frames;
  ignoringFaults(context, [&] {
    for (Value owner = error["constructor"];
         JS_IsFunction(context, owner.raw()) && std::ssize(frames) < kMaxErrorClasses;
         owner = Value(context, JS_GetPrototype(context, owner.raw())))
      frames.push_back("    at " + owner["name"].text() + " (");
  });
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    if (stack.starts_with(*frame)) stack.erase(0, stack.find('\n') + 1);
  }
  return stack;
}

}  // namespace

std::string textOfThrown(const Value& thrown) {
  std::string text;
  if (!JS_IsUndefined(thrown.raw())) ignoringFaults(thrown.context(), [&] { text = thrown.text(); });
  return text;
}

Value takeThrowSite(JSContext* context) {
  JSValue site = JS_UNDEFINED;
  js_std_cmd(kErrorBackTrace, context, &site);
  return JS_IsException(site) ? Value() : Value(context, site);
}

Value currentSite(JSContext* context) {
  // Making an Error leaves such a note.
  ignoringFaults(context, [&] { const Value error(context, JS_NewError(context)); });
  return takeThrowSite(context);
}

std::string stackOfThrown(const Value& thrown, const Value& throwSite) {
  if (!JS_IsError(thrown.raw())) return throwSite.isNullish() ? "" : textOfThrown(throwSite);
  std::string stack;
  ignoringFaults(thrown.context(), [&] { stack = textOfThrown(thrown["stack"]); });
  return withoutConstructors(stack, thrown);
}

}  // namespace earshot::bridge
