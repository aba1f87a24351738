// The closest hit, as extension/geometry/ray_cast.simd.cpp finds it, in the same trees.

// A node is six rows of bounds and a row of children, each of this many quads.
const uint ROW_QUADS = BVH_NODE_WIDTH / 4u;

// Entries of the traversal stacks. Both were chosen by hand. More take registers; a full stack drops nodes, and hits
// are then missed.
const int MESH_STACK = 96;
const int WORLD_STACK = 48;

struct Hit {
  float metres;
  // Faces the ray. Zero where nothing is hit.
  vec3 normal;
  uint instance, triangle, part;
};

vec3 inverseOf(vec3 direction) { return 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12))); }

// Where a ray enters four of a node's boxes. Infinite for those that it misses.
vec4 entriesOf(uint firstRow, vec3 origin, vec3 perStep, float reach) {
  vec4 entry = vec4(0.0), exit = vec4(reach);
  for (uint axis = 0u; axis < 3u; ++axis) {
    uint near = perStep[axis] > 0.0 ? axis : axis + 3u, far = perStep[axis] > 0.0 ? axis + 3u : axis;
    entry = max(entry, (floatsAt(firstRow + ROW_QUADS * near) - origin[axis]) * perStep[axis]);
    exit = min(exit, (floatsAt(firstRow + ROW_QUADS * far) - origin[axis]) * perStep[axis]);
  }
  return mix(vec4(2.0 * FAR_METRES), entry, lessThanEqual(entry, exit));
}

// Pushes the children that the ray enters, the nearest last.
#define OPEN_NODE(node, origin, perStep, stack, top, size)                                        \
  {                                                                                               \
    float nearest = FAR_METRES;                                                                   \
    for (uint side = 0u; side < ROW_QUADS; ++side) {                                              \
      vec4 entries = entriesOf(node + side, origin, perStep, best.metres + SEAL_METRES);          \
      ivec4 children = ivec4(scene[node + 6u * ROW_QUADS + side]);                                \
      for (int slot = 0; slot < 4; ++slot) {                                                      \
        if (entries[slot] > FAR_METRES || top == size) continue;                                  \
        stack[top++] = children[slot];                                                            \
        if (entries[slot] > nearest) {                                                            \
          stack[top - 1] = stack[top - 2];                                                        \
          stack[top - 2] = children[slot];                                                        \
        }                                                                                         \
        nearest = min(nearest, entries[slot]);                                                    \
      }                                                                                           \
    }                                                                                             \
  }

vec4 alongPlanes(uint plane, vec4 x, vec4 y, vec4 z) {
  return floatsAt(plane) * x + floatsAt(plane + 1u) * y + floatsAt(plane + 2u) * z;
}

// Where faces coincide, the instance and the triangle that come last win.
void intersectPacket(uint packet, uint instance, uvec4 offsets, mat3 axes, vec3 origin, vec3 direction,
                     inout Hit best) {
  vec4 metres = (floatsAt(packet + 3u) - alongPlanes(packet, origin.xxxx, origin.yyyy, origin.zzzz)) /
                alongPlanes(packet, direction.xxxx, direction.yyyy, direction.zzzz);
  vec4 x = origin.x + direction.x * metres, y = origin.y + direction.y * metres, z = origin.z + direction.z * metres;
  vec4 inside = metres;
  for (uint side = 4u; side < 16u; side += 4u)
    inside = min(inside, alongPlanes(packet + side, x, y, z) - floatsAt(packet + side + 3u));
  for (uint lane = 0u; lane < TRIANGLE_PACKET_WIDTH; ++lane) {
    uint triangle = scene[packet + 16u][lane];
    if (triangle == ~0u || !(inside[lane] >= 0.0 && metres[lane] <= best.metres + SEAL_METRES)) continue;
    uint part = offsets.w + wordAt(offsets.z, triangle) * (GpuPart_stride / 4u);
    if (wordAt(part, GpuPart_enabled) == 0u) continue;
    bool isLater = instance > best.instance || (instance == best.instance && triangle > best.triangle);
    if (isLater || metres[lane] <= best.metres - SEAL_METRES) {
      vec3 normal = vec3(floatsAt(packet)[lane], floatsAt(packet + 1u)[lane], floatsAt(packet + 2u)[lane]);
      best = Hit(best.metres, axes * faceforward(normal, direction, normal), instance, triangle, part);
    }
    best.metres = min(best.metres, metres[lane]);
  }
}

void intersectInstance(uint instance, vec3 worldOrigin, vec3 worldDirection, inout Hit best) {
  uint at = job(GpuJob_instances) + instance * (GpuInstance_stride / 4u);
  vec4 first = floatsAt(at), second = floatsAt(at + 1u), third = floatsAt(at + 2u);
  uvec4 offsets = scene[at + GpuInstance_nodes / 4u];
  mat3 axes = mat3(first.xyz, second.xyz, third.xyz);
  vec3 origin = (worldOrigin - vec3(first.w, second.w, third.w)) * axes, direction = worldDirection * axes;
  vec3 perStep = inverseOf(direction);
  int stack[MESH_STACK], top = 1;
  stack[0] = 0;
  while (top > 0) {
    int child = stack[--top];
    if (child < 0) {
      intersectPacket(offsets.y + uint(~child) * (GpuTree_packetStride / 4u), instance, offsets, axes, origin,
                      direction, best);
      continue;
    }
    uint node = offsets.x + uint(child) * (GpuTree_nodeStride / 4u);
    OPEN_NODE(node, origin, perStep, stack, top, MESH_STACK)
  }
}

Hit closest(vec3 origin, vec3 direction) {
  Hit best = Hit(FAR_METRES, vec3(0.0), 0u, 0u, 0u);
  vec3 shifted = origin + jobVector(GpuJob_treeShift), perStep = inverseOf(direction);
  int stack[WORLD_STACK], top = 1;
  stack[0] = 0;
  while (top > 0) {
    int child = stack[--top];
    if (child < 0) {
      intersectInstance(wordAt(job(GpuJob_treeItems), uint(~child)), origin, direction, best);
      continue;
    }
    uint node = job(GpuJob_treeNodes) + uint(child) * (GpuTree_nodeStride / 4u);
    OPEN_NODE(node, shifted, perStep, stack, top, WORLD_STACK)
  }
  return best;
}
