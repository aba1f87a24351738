// Turns Godot's collision shapes and meshes into the kernels' shapes.
import { type Form, Primitives } from "../../acoustics/shapes.ts";
import { cross, IDENTITY, scale, unit, vector } from "../../acoustics/vector.ts";
import { native } from "../bridge/native.ts";
import type { InstanceId, Plane } from "../bridge/values.ts";
import {
  BoxShape3D,
  CapsuleShape3D,
  ConcavePolygonShape3D,
  ConvexPolygonShape3D,
  CylinderShape3D,
  HeightMapShape3D,
  Mesh,
  type Resource,
  SphereShape3D,
  WorldBoundaryShape3D,
} from "../generated/godot.ts";

/** A boundary plane stands in as a sheet this many units wide. */
const BOUNDARY_SIZE = 4000;
const SQUARE = new Float32Array([-0.5, 0, -0.5, 0.5, 0, -0.5, 0.5, 0, 0.5, -0.5, 0, 0.5]);

function boundary({ normal, d }: Plane): Form {
  const y = unit(normal);
  const x = unit(cross(y, Math.abs(y.z) < 0.9 ? vector(0, 0, 1) : vector(1, 0, 0)));
  return {
    shape: native.makeHullShape(SQUARE),
    fit: { basis: { x: scale(x, BOUNDARY_SIZE), y, z: scale(cross(x, y), BOUNDARY_SIZE) }, origin: scale(y, d) },
  };
}

/** Converts each resource once, until it changes. */
export class Forms {
  private readonly primitives = new Primitives(native);
  private readonly known = new Map<InstanceId, { form?: Form; forget: () => void }>();

  /** Undefined for a shape with no surface. */
  of(resource: Resource): Form | undefined {
    const id = resource.get_instance_id();
    let entry = this.known.get(id);
    if (!entry) {
      const forget = () => {
        resource.disconnect("changed", forget);
        this.known.delete(id);
      };
      entry = { form: this.convert(resource), forget };
      resource.connect("changed", forget);
      this.known.set(id, entry);
    }
    return entry.form;
  }

  /** Lets go of the resources whose forms are not in use, so that Godot can free them. */
  keepOnly(used: Set<Form>): void {
    for (const { form, forget } of [...this.known.values()]) if (!form || !used.has(form)) forget();
  }

  private convert(resource: Resource): Form | undefined {
    const { primitives } = this;
    if (BoxShape3D.is(resource)) return primitives.box(resource.get_size());
    if (SphereShape3D.is(resource)) return primitives.sphere(resource.get_radius());
    if (CylinderShape3D.is(resource)) return primitives.cylinder(resource.get_radius(), resource.get_height());
    if (CapsuleShape3D.is(resource)) return primitives.capsule(resource.get_radius(), resource.get_height());
    if (WorldBoundaryShape3D.is(resource)) return boundary(resource.get_plane());
    if (ConvexPolygonShape3D.is(resource)) return { shape: native.makeHullShape(resource.get_points()), fit: IDENTITY };
    if (HeightMapShape3D.is(resource))
      return { shape: native.makeHeightShape(resource.get_map_data(), resource.get_map_width()), fit: IDENTITY };
    if (ConcavePolygonShape3D.is(resource) || Mesh.is(resource))
      return { shape: native.makeTriangleShape(resource.get_faces()), fit: IDENTITY };
    return undefined;
  }
}
