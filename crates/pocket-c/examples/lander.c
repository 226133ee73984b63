/* Draws a converted scene above a chequered floor, 16 rows at a time, and writes a PPM picture.
 *
 *   cargo build --release -p sombre-pocket-c
 *   cc crates/pocket-c/examples/lander.c -Icrates/pocket-c/include target/release/libpocket.a -o lander
 *   ./lander crates/pocket-demos/media/lander.p3d crates/pocket-demos/media/lander.tex > lander.ppm */
#include <stdio.h>
#include <stdlib.h>

#include "pocket.h"

enum { WIDTH = 320, HEIGHT = 240, BAND = WIDTH * 16, FILE_ROOM = 1 << 20 };

#define SIDE POCKET_INT(5000)
static const pocket_vec3 corners[] = {{-SIDE, 0, SIDE}, {SIDE, 0, SIDE}, {SIDE, 0, -SIDE}, {-SIDE, 0, -SIDE}};
static const pocket_tex_coord tex_coords[] = {
    {0, 0}, {POCKET_INT(20), 0}, {POCKET_INT(20), POCKET_INT(20)}, {0, POCKET_INT(20)}};
static const pocket_face faces[] = {{0, 1, 2}, {0, 2, 3}};
static const uint16_t squares[] = {0xffff, 0x3319, 0x3319, 0xffff};
static const pocket_mesh floor_mesh = {corners, tex_coords, NULL, 4, faces, 2, false};
static const pocket_texture floor_texture = {squares, 2, 2, 1, false};

static void check(int error) {
    if (error != POCKET_OK) {
        fprintf(stderr, "error: %s\n", pocket_error_message(error));
        exit(1);
    }
}

static size_t load(const char *name, void *bytes) {
    FILE *file = fopen(name, "rb");
    if (!file) {
        perror(name);
        exit(1);
    }
    size_t size = fread(bytes, 1, FILE_ROOM, file);
    fclose(file);
    return size;
}

int main(int count, char **arguments) {
    static uint8_t p3d[FILE_ROOM], tex[FILE_ROOM];
    static uint16_t colour[BAND], depth[BAND];
    static pocket p;
    pocket_scene scene;
    if (count != 3) {
        fputs("usage: lander SCENE.p3d SCENE.tex > PICTURE.ppm\n", stderr);
        return 2;
    }
    check(pocket_scene_open(&scene, p3d, load(arguments[1], p3d), tex, load(arguments[2], tex)));
    check(pocket_init(&p, WIDTH, HEIGHT, colour, depth, BAND));
    check(pocket_set_lens(&p, POCKET_INT(HEIGHT), POCKET_INT(200), POCKET_INT(5000)));
    check(pocket_set_fog(&p, POCKET_INT(-3000), POCKET_INT(1024)));
    pocket_translate(&p, 0, 0, POCKET_INT(-1000));
    pocket_rotate_x(&p, POCKET_DEGREES(15));
    pocket_rotate_y(&p, POCKET_DEGREES(30));

    printf("P6 %d %d 255\n", WIDTH, HEIGHT);
    for (size_t top = 0, rows; (rows = pocket_begin_band(&p, top, 0)) > 0; top += rows) {
        pocket_draw_scene(&p, &scene, 0);
        check(pocket_push(&p));
        pocket_translate(&p, 0, POCKET_INT(-275), 0);
        check(pocket_draw(&p, &floor_mesh, &floor_texture, 0));
        check(pocket_pop(&p));
        for (size_t at = 0; at < rows * WIDTH; at++) {
            putchar(colour[at] >> 11 << 3);
            putchar((colour[at] >> 5 & 63) << 2);
            putchar((colour[at] & 31) << 3);
        }
    }
    return 0;
}
