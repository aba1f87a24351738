// Registers a TypeScript class as a Godot class.
import { ClassDB, PropertyHint, PropertyUsageFlags, VariantType } from "../generated/godot.ts";
import type { ClassDeclaration, MethodDeclaration, PropertyDeclaration, TypeName } from "./declaration.ts";
import { adoptPrototype, type EngineClass, prototypeOf } from "./engine-classes.ts";
import { type MethodInfo, native, type ValueInfo } from "./native.ts";

type Members = Record<string, unknown>;
type ScriptClass<Instance> = (new () => Instance) & { baseName: string };

const VARIANT_TYPES = {
  bool: VariantType.TYPE_BOOL,
  int: VariantType.TYPE_INT,
  float: VariantType.TYPE_FLOAT,
  String: VariantType.TYPE_STRING,
  StringName: VariantType.TYPE_STRING_NAME,
  Vector3: VariantType.TYPE_VECTOR3,
  Vector3i: VariantType.TYPE_VECTOR3I,
  Array: VariantType.TYPE_ARRAY,
  Dictionary: VariantType.TYPE_DICTIONARY,
  RID: VariantType.TYPE_RID,
  PackedByteArray: VariantType.TYPE_PACKED_BYTE_ARRAY,
  PackedFloat32Array: VariantType.TYPE_PACKED_FLOAT32_ARRAY,
  PackedStringArray: VariantType.TYPE_PACKED_STRING_ARRAY,
  Variant: VariantType.TYPE_NIL,
};

const USAGES = {
  saved: PropertyUsageFlags.PROPERTY_USAGE_DEFAULT,
  editor: PropertyUsageFlags.PROPERTY_USAGE_EDITOR,
  stored: PropertyUsageFlags.PROPERTY_USAGE_STORAGE,
  script: PropertyUsageFlags.PROPERTY_USAGE_NONE,
};

const HINTS = { file: PropertyHint.PROPERTY_HINT_FILE, "physics layers": PropertyHint.PROPERTY_HINT_LAYERS_3D_PHYSICS };

/** Every class so far, with the name of its base. */
export const registered: { declaration: ClassDeclaration<never>; base: string }[] = [];

let underConstruction: object | undefined;

/** The base of a script class. Its constructor returns Godot's object, on which the subclass then sets its fields. */
export function extend<Instance>(base: EngineClass<Instance>): ScriptClass<Instance> {
  function Base(): object {
    if (!underConstruction) throw new Error("Godot makes the instances of a script class: use ClassDB.instantiate");
    const self = underConstruction;
    underConstruction = undefined;
    return self;
  }
  Base.prototype = prototypeOf(base.className);
  Base.baseName = base.className;
  return Base as unknown as ScriptClass<Instance>;
}

export function variantTypeOf(type: TypeName): number {
  if (typeof type === "string") return VARIANT_TYPES[type];
  return "array" in type ? VariantType.TYPE_ARRAY : VariantType.TYPE_OBJECT;
}

function valueInfo(name: string, type: TypeName): ValueInfo {
  return {
    name,
    type: variantTypeOf(type),
    className: typeof type === "object" && "object" in type ? type.object : "",
    hint: PropertyHint.PROPERTY_HINT_NONE,
    hintString: "",
    usage: USAGES.saved | (type === "Variant" ? PropertyUsageFlags.PROPERTY_USAGE_NIL_IS_VARIANT : 0),
  };
}

export function hintOf({ type, range, choices, hint }: PropertyDeclaration): { hint: number; hintString: string } {
  if (hint) return { hint: HINTS[hint.kind], hintString: hint.text ?? "" };
  if (range) return { hint: PropertyHint.PROPERTY_HINT_RANGE, hintString: range };
  if (choices)
    return {
      hint: PropertyHint.PROPERTY_HINT_ENUM,
      hintString: typeof choices === "function" ? "" : choices.join(","),
    };
  if (typeof type !== "object") return { hint: PropertyHint.PROPERTY_HINT_NONE, hintString: "" };
  if ("array" in type) {
    const resource = `${VariantType.TYPE_OBJECT}/${PropertyHint.PROPERTY_HINT_RESOURCE_TYPE}:${type.array}`;
    const hintString = type.array === "NodePath" ? `${VariantType.TYPE_NODE_PATH}:` : resource;
    return { hint: PropertyHint.PROPERTY_HINT_TYPE_STRING, hintString };
  }
  const isNode = ClassDB.class_exists(type.object) && ClassDB.is_parent_class(type.object, "Node");
  return {
    hint: isNode ? PropertyHint.PROPERTY_HINT_NODE_TYPE : PropertyHint.PROPERTY_HINT_RESOURCE_TYPE,
    hintString: type.object,
  };
}

function methodInfo(
  prototype: Record<string, MethodInfo["run"]>,
  name: string,
  { parameters = [], result, isConst = false }: Omit<MethodDeclaration, "doc">,
): MethodInfo {
  return {
    name,
    run: prototype[name],
    parameters: parameters.map((parameter) => valueInfo(parameter.name, parameter.type)),
    defaults: parameters.filter((parameter) => "default" in parameter).map((parameter) => parameter.default),
    result: result && valueInfo("", result),
    isConst,
  };
}

function accessorsOf(className: string, name: string, property: PropertyDeclaration): [MethodInfo, MethodInfo] {
  const value = { ...valueInfo(name, property.type), isWhole: property.isWhole };
  if (property.enumName) {
    value.className = `${className}.${property.enumName}`;
    value.usage |= PropertyUsageFlags.PROPERTY_USAGE_CLASS_IS_ENUM;
  }
  function set(this: Members, given: unknown): void {
    this[name] = given;
  }
  function get(this: Members): unknown {
    return this[name];
  }
  return [
    { name: property.setter ?? `set_${name}`, run: set, parameters: [value], defaults: [], isConst: false },
    {
      name: property.getter ?? `get_${name}`,
      run: get,
      parameters: [],
      defaults: [],
      result: { ...value, name: "" },
      isConst: true,
    },
  ];
}

function entriesOf<Value>(members: Partial<Record<string, Value>> | undefined): [string, Value][] {
  return Object.entries(members ?? {}) as [string, Value][];
}

export function registerClass<Instance extends object>(
  Class: ScriptClass<Instance>,
  declaration: ClassDeclaration<Instance>,
): void {
  const { name: className, notifications = {} } = declaration;
  const properties = entriesOf<PropertyDeclaration>(declaration.properties).map(([name, property]) => {
    const accessors = accessorsOf(className, name, property);
    const value = { ...valueInfo(name, property.type), ...hintOf(property), usage: USAGES[property.reach ?? "saved"] };
    return {
      value,
      setter: accessors[0].name,
      getter: accessors[1].name,
      group: property.group,
      accessors,
      choices: property.choices,
    };
  });
  registered.push({ declaration: declaration as ClassDeclaration<never>, base: Class.baseName });
  adoptPrototype(className, Class.prototype);
  native.registerClass({
    name: className,
    base: Class.baseName,
    isInternal: declaration.isInternal ?? false,
    prototype: Class.prototype,
    construct(self) {
      underConstruction = self;
      new Class();
    },
    notifications: Object.keys(notifications).map(Number),
    notify(this: Instance, what) {
      notifications[what](this);
    },
    liveHint(name) {
      const choices = properties.find((property) => property.value.name === name)?.choices;
      return typeof choices === "function" ? choices().join(",") : undefined;
    },
    methods: [
      ...properties.flatMap((property) => property.accessors),
      ...entriesOf<MethodDeclaration>(declaration.methods).map(([name, method]) =>
        methodInfo(Class.prototype, name, method),
      ),
    ],
    overrides: entriesOf<Omit<MethodDeclaration, "doc">>(declaration.overrides).map(([name, method]) =>
      methodInfo(Class.prototype, name, method),
    ),
    properties,
    signals: entriesOf(declaration.signals).map(([name, { parameters = [] }]) => ({
      name,
      parameters: parameters.map((parameter) => valueInfo(parameter.name, parameter.type)),
    })),
    constants: entriesOf(declaration.enums).flatMap(([enumName, values]) =>
      Object.entries(values).map(([name, value]) => ({ enumName, name, value })),
    ),
  });
}
