/* Checks that the header and the library agree. Its arguments are lander-parts.p3d and .tex. */
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "pocket.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE };
static uint16_t colour[PIXELS], depth[PIXELS], first[PIXELS];
static uint32_t files[2][1 << 16];
static pocket p;

static void numbers(void) {
    pocket_vec3 x = {POCKET_INT(3), 0, 0}, y = {0, POCKET_INT(2), 0};
    assert(pocket_mul(POCKET_INT(3), POCKET_INT(-2)) == POCKET_INT(-6));
    assert(pocket_div(POCKET_INT(6), POCKET_INT(3)) == pocket_sqrt(POCKET_INT(4)));
    assert(pocket_sin(POCKET_DEGREES(-90)) == -65536 && pocket_cos(0) == 65536);
    assert(pocket_atan2(5, 5) == POCKET_DEGREES(45));
    assert(pocket_cross(x, y).z == POCKET_INT(6) && pocket_dot(x, pocket_normalize(x)) == POCKET_INT(3));
}

static void stack(void) {
    assert(pocket_init(&p, SIDE, SIDE, colour, depth, SIDE - 1) == POCKET_BUFFER_SIZE);
    assert(pocket_init(&p, SIDE, SIDE, colour, depth, PIXELS) == POCKET_OK);
    assert(pocket_pop(&p) == POCKET_STACK_UNDERFLOW);
    for (int pushes = 0; pushes < 16; pushes++) assert(pocket_push(&p) == POCKET_OK);
    assert(pocket_push(&p) == POCKET_STACK_OVERFLOW);
    pocket_rotate_z(&p, POCKET_DEGREES(90));
    pocket_scale(&p, POCKET_INT(2), POCKET_INT(1), POCKET_INT(1));
    pocket_matrix matrix = pocket_current_matrix(&p);
    assert(pocket_transform(&matrix, (pocket_vec3){POCKET_INT(5), 0, 0}).y == POCKET_INT(10));
    assert(pocket_set_fog(&p, 0, 0) == POCKET_FOG);
    assert(strstr(pocket_error_message(POCKET_NO_SUCH_OBJECT), "no such object"));
    pocket_clear_fog(&p);
    pocket_reset(&p);
}

static void scene(size_t p3d_size, size_t tex_size) {
    pocket_scene scene;
    pocket_object flame;
    pocket_mesh mesh;
    pocket_texture texture;
    size_t index;
    assert(pocket_scene_open(&scene, files[0], p3d_size - 1, files[1], tex_size) == POCKET_TRUNCATED);
    assert(pocket_scene_open(&scene, files[0], p3d_size, files[1], tex_size) == POCKET_OK);
    assert(pocket_scene_count(&scene) == 11 && pocket_scene_find(&scene, "main flame", &index) == POCKET_OK);
    assert(pocket_scene_object(&scene, index, &flame) == POCKET_OK);
    assert(flame.parent == 0 && flame.part_count == 1 && flame.name_length == strlen("main flame"));
    assert(flame.local.origin.y == POCKET_INT(-185));
    assert(pocket_scene_part(&scene, index, 0, &mesh, &texture) == POCKET_OK);
    assert(mesh.face_count == 6 && mesh.two_sided && texture.frames == 6 && texture.keyed);

    pocket_translate(&p, 0, POCKET_INT(400), POCKET_INT(-500));
    pocket_multiply(&p, &flame.placement);
    assert(pocket_begin_band(&p, 0, 0) == SIDE && pocket_draw_object(&p, &scene, index, 3) == POCKET_OK);
    memcpy(first, colour, sizeof colour);
    assert(pocket_begin_band(&p, 0, 0) == SIDE && pocket_draw(&p, &mesh, &texture, 3) == POCKET_OK);
    assert(colour[PIXELS / 2 + SIDE / 2] != 0 && memcmp(first, colour, sizeof colour) == 0);
    mesh.vertex_count--;
    assert(pocket_draw(&p, &mesh, &texture, 0) == POCKET_FACE_INDEX);
}

int main(int count, char **arguments) {
    size_t sizes[2];
    assert(count == 3);
    for (int file = 0; file < 2; file++) sizes[file] = fread(files[file], 1, sizeof files[file], fopen(arguments[file + 1], "rb"));
    numbers();
    stack();
    scene(sizes[0], sizes[1]);
    return 0;
}
