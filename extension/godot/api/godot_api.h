// The part of GDExtension's C interface that the bridge calls.
//
// Scripts call any method by name through it, so the bridge is small and needs no typed copy of Godot such as
// godot-cpp.
#pragma once

#include <gdextension_interface.h>

#include <string>

#include "godot/script/script_lock.h"

// Each entry is the function's name and its type without the GDExtensionInterface prefix. Each call is a CallOut.
#define EARSHOT_GODOT_FUNCTIONS(X)                                                                   \
  X(classdb_construct_object2, ClassdbConstructObject2)                                              \
  X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5)                               \
  X(classdb_register_extension_class_integer_constant, ClassdbRegisterExtensionClassIntegerConstant) \
  X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                    \
  X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty)                \
  X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup)     \
  X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal)                    \
  X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                             \
  X(editor_add_plugin, EditorAddPlugin)                                                              \
  X(editor_remove_plugin, EditorRemovePlugin)                                                        \
  X(object_destroy, ObjectDestroy)                                                                   \
  X(object_method_bind_call, ObjectMethodBindCall)                                                   \
  X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                             \
  X(object_set_instance, ObjectSetInstance)                                                          \
  X(print_error, PrintError)                                                                         \
  X(print_warning, PrintWarning)                                                                     \
  X(ref_set_object, RefSetObject)                                                                    \
  X(register_main_loop_callbacks, RegisterMainLoopCallbacks)                                         \
  X(variant_call, VariantCall)                                                                       \
  X(variant_construct, VariantConstruct)                                                             \
  X(variant_call_static, VariantCallStatic)                                                          \
  X(variant_evaluate, VariantEvaluate)                                                               \
  X(variant_get_named, VariantGetNamed)                                                              \
  X(variant_set_named, VariantSetNamed)                                                              \
  X(variant_get, VariantGet)                                                                         \
  X(variant_stringify, VariantStringify)

// As the bridge uses these, they only handle data, and keep the script lock. Finalizers may call nothing else.
// A Variant that may hold an object's last reference goes to Realm::releaseLater.
#define EARSHOT_GODOT_DATA_FUNCTIONS(X)                                              \
  X(callable_custom_create2, CallableCustomCreate2)                                  \
  X(classdb_get_method_bind, ClassdbGetMethodBind)                                   \
  X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                \
  X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                    \
  X(global_get_singleton, GlobalGetSingleton)                                        \
  X(object_get_class_name, ObjectGetClassName)                                       \
  X(object_get_instance_from_id, ObjectGetInstanceFromId)                            \
  X(object_get_instance_id, ObjectGetInstanceId)                                     \
  X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                  \
  X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)       \
  X(packed_int32_array_operator_index_const, PackedInt32ArrayOperatorIndexConst)     \
  X(packed_float32_array_operator_index_const, PackedFloat32ArrayOperatorIndexConst) \
  X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst) \
  X(packed_vector2_array_operator_index_const, PackedVector2ArrayOperatorIndexConst) \
  X(string_name_new_with_utf8_chars_and_len, StringNameNewWithUtf8CharsAndLen)       \
  X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2)              \
  X(string_to_utf32_chars, StringToUtf32Chars)                                       \
  X(string_to_utf8_chars, StringToUtf8Chars)                                         \
  X(variant_can_convert_strict, VariantCanConvertStrict)                             \
  X(variant_destroy, VariantDestroy)                                                 \
  X(variant_get_constant_value, VariantGetConstantValue)                             \
  X(variant_get_type_name, VariantGetTypeName)                                       \
  X(variant_get_indexed, VariantGetIndexed)                                          \
  X(variant_iter_init, VariantIterInit)                                              \
  X(variant_iter_next, VariantIterNext)                                              \
  X(variant_get_object_instance_id, VariantGetObjectInstanceId)                      \
  X(variant_get_ptr_builtin_method, VariantGetPtrBuiltinMethod)                      \
  X(variant_get_ptr_constructor, VariantGetPtrConstructor)                           \
  X(variant_get_ptr_destructor, VariantGetPtrDestructor)                             \
  X(variant_hash, VariantHash)                                                       \
  X(variant_booleanize, VariantBooleanize)                                           \
  X(variant_new_copy, VariantNewCopy)                                                \
  X(variant_set_keyed, VariantSetKeyed)

namespace earshot::bridge {

template <typename Pointer>
struct GodotFunction;

template <typename Result, typename... Arguments>
struct GodotFunction<Result (*)(Arguments...)> {
  Result operator()(Arguments... arguments) const {
    const CallOut callOut;
    return pointer(arguments...);
  }

  Result (*pointer)(Arguments...) = nullptr;
};

struct GodotApi {
#define EARSHOT_DECLARE(name, type) GodotFunction<GDExtensionInterface##type> name;
  EARSHOT_GODOT_FUNCTIONS(EARSHOT_DECLARE)
#undef EARSHOT_DECLARE
#define EARSHOT_DECLARE(name, type) GDExtensionInterface##type name = nullptr;
  EARSHOT_GODOT_DATA_FUNCTIONS(EARSHOT_DECLARE)
#undef EARSHOT_DECLARE
  // By Variant type. Each is null where the type has none.
  GDExtensionVariantFromTypeConstructorFunc variantFrom[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX] = {};
  GDExtensionTypeFromVariantConstructorFunc variantTo[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX] = {};
  GDExtensionInterfaceGetProcAddress getProcAddress = nullptr;
  GDExtensionClassLibraryPtr library = nullptr;
};

extern GodotApi godot;

// False when this Godot lacks a function.
bool loadGodotApi(GDExtensionInterfaceGetProcAddress getProcAddress, GDExtensionClassLibraryPtr library);

// For faults of the bridge itself. Scripts report theirs with a file and a line.
void logError(const std::string& message);

}  // namespace earshot::bridge
