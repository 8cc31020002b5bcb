"""Imports files into Blender, reads their geometry back, and renders them."""

import bpy
import numpy as np
from mathutils import Vector

# Blender 3.4's glTF importer uses this name, which NumPy 1.24 lacks.
if "bool" not in vars(np):
    np.bool = bool


def load(path):
    """Replaces the scene with a file, by the importer's default settings."""
    for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.materials):
        bpy.data.batch_remove(list(blocks))
    importer = bpy.ops.import_scene.gltf if path.endswith(".glb") else bpy.ops.wm.obj_import
    importer(filepath=path)
    bpy.context.view_layer.update()


def objects(prefix):
    return [each for each in bpy.data.objects if each.name.startswith(prefix)]


def corners(prefix):
    """Gives an array of triangles by 3 corners by 8: world position, shading normal and UV."""
    rows = []
    for each in objects(prefix):
        mesh, matrix = each.data, each.matrix_world
        # From Blender 4.1 they are always up to date.
        if hasattr(mesh, "calc_normals_split"):
            mesh.calc_normals_split()
        turn = matrix.to_3x3()
        for loop, texel in zip(mesh.loops, mesh.uv_layers[0].data):
            rows.append((*(matrix @ mesh.vertices[loop.vertex_index].co), *(turn @ loop.normal),
                         *texel.uv))
    return np.array(rows).reshape(-1, 3, 8)


def drape(material_name, image_path):
    """Gives a material a texture, as the user of an OBJ does."""
    material = bpy.data.materials[material_name]
    material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(image_path)
    texture.extension = "EXTEND"
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])


def write_image(path, colours):
    """Takes rows of RGB from the bottom, as Blender keeps them."""
    rows, columns, _ = colours.shape
    image = bpy.data.images.new("drape", columns, rows)
    image.pixels = np.dstack([colours, np.ones((rows, columns))]).ravel().tolist()
    image.filepath_raw = path
    image.file_format = "PNG"
    image.save()


def _add(name, data):
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def _aim(thing, direction):
    thing.rotation_euler = Vector(direction).to_track_quat("-Z", "Y").to_euler()


def camera_above(centre, span):
    """Looks straight down with +Y at the top, and sees `span` metres from left to right."""
    camera = _add("camera", bpy.data.cameras.new("camera"))
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = span
    camera.location = (*centre, 200)
    return camera


def camera_at(eye, target):
    camera = _add("camera", bpy.data.cameras.new("camera"))
    camera.data.lens = 35
    camera.location = eye
    _aim(camera, Vector(target) - Vector(eye))
    return camera


def render(camera, size, towards_sun, path):
    """Gives rows of linear RGBA from the bottom. The background is clear.

    A pixel is one ray through its centre, lit by a sun that casts no shadow. Its value is the
    surface's colour times the cosine of the sun's angle to the normal.
    """
    sun = _add("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.angle = np.pi, 0
    sun.data.cycles.cast_shadow = False
    _aim(sun, -Vector(towards_sun))
    scene = bpy.context.scene
    scene.camera, scene.world = camera, None
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.render.filepath = path
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples, scene.cycles.max_bounces = 1, 0
    scene.cycles.filter_width = 0.01
    scene.cycles.use_denoising = False
    bpy.ops.render.render(write_still=True)
    bpy.data.objects.remove(sun)

    pixels = np.array(bpy.data.images.load(path).pixels[:]).reshape(size[1], size[0], 4)
    srgb = pixels[..., :3]
    pixels[..., :3] = np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return pixels
