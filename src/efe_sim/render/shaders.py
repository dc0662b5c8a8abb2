"""GLSL for one pass that lights at vertices, as MuJoCo's classic renderer does, and blends by a shadow map."""

from collections.abc import Sequence

from efe_sim.render.scene import Light, Vector

SHADOW_VERTEX = """#version 330
uniform mat4 to_clip;
in vec3 position;
void main() { gl_Position = to_clip * vec4(position, 1); }
"""
SHADOW_FRAGMENT = "#version 330\nvoid main() {}\n"


def vertex(lights: Sequence[Light], mapping: str) -> str:
    """The lights are compiled in as constants."""
    ambient = _vec3([sum(light.ambient[channel] for light in lights) for channel in range(3)])
    terms = {True: ["vec3(0)"], False: [f"colour.rgb * ({ambient} + finish.z)"]}
    for light in lights:
        toward = "-forward" if light.direction is None else f"-normalize({_vec3(light.direction)})"
        terms[light.casts_shadow].append(f"shine(n, v, {toward}, {_vec3(light.diffuse)}, {_vec3(light.specular)})")
    return f"""#version 330
uniform mat4 to_world, to_clip, to_shadow;
uniform vec3 eye, forward, tint;
in vec3 position, normal, place, finish;
in vec4 colour;
out vec4 shaded;
out vec3 lit, in_shadow;
out vec3 in_texture;

vec3 shine(vec3 n, vec3 v, vec3 toward, vec3 diffuse, vec3 specular) {{
    float facing = dot(n, toward);
    float glint = pow(max(dot(n, normalize(toward + v)), 1e-6), finish.y * 128.0);
    return facing > 0.0 ? facing * diffuse * colour.rgb + glint * finish.x * specular : vec3(0);
}}

void main() {{
    vec4 world = to_world * vec4(position, 1);
    vec3 n = mat3(to_world) * normal, v = normalize(eye - world.xyz);
    vec3 others = {" + ".join(terms[False])};
    shaded = vec4(min(others, 1.0), colour.a);
    lit = shaded.rgb + {" + ".join(terms[True])};  // Unclamped, or white under a texture would show no shadow.
    shaded.rgb *= tint;
    lit *= tint;
    in_shadow = (to_shadow * vec4(world.xyz + 0.002 * n, 1)).xyz;
    {"in_texture = place;" if mapping else ""}
    gl_Position = to_clip * world;
}}
"""


def fragment(mapping: str) -> str:
    sampler, coordinates = ("samplerCube", "in_texture") if mapping == "cube" else ("sampler2D", "in_texture.xy")
    return f"""#version 330
uniform sampler2DShadow shadows;
uniform {sampler} picture;
in vec4 shaded;
in vec3 lit, in_shadow;
in vec3 in_texture;
out vec4 pixel;

void main() {{
    vec3 light = mix(shaded.rgb, lit, texture(shadows, in_shadow));
    pixel = vec4({f"light * texture(picture, {coordinates}).rgb" if mapping else "light"}, shaded.a);
}}
"""


def _vec3(values: Vector) -> str:
    return "vec3({:.6f}, {:.6f}, {:.6f})".format(*values)
