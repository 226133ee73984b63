/* Pocket: textured, fogged 3D with no floating point and no allocation. See docs/pocket.md.
 *
 * Axes are OpenGL's: +x right, +y up, -z ahead. Front faces run anticlockwise.
 * A function that returns int gives POCKET_OK or an error, and on an error changes nothing.
 * No pointer may be NULL unless its comment says so. The processor must be little-endian. */
#ifndef POCKET_H
#define POCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    POCKET_OK,
    POCKET_STACK_OVERFLOW,
    POCKET_STACK_UNDERFLOW,
    POCKET_SCREEN_SIZE,
    POCKET_BUFFER_SIZE,
    POCKET_LENS,
    POCKET_FOG,
    POCKET_ARRAY_LENGTH,
    POCKET_FACE_INDEX,
    POCKET_TEXTURE_SIZE,
    POCKET_WRONG_KIND_OF_FILE,
    POCKET_UNKNOWN_VERSION,
    POCKET_TRUNCATED,
    POCKET_DAMAGED,
    POCKET_MISSING_TEXTURE,
    POCKET_NO_SUCH_OBJECT
};
const char *pocket_error_message(int error);

/* Numbers: 16.16 fixed point, and angles with 65536 to a turn. */
typedef int32_t pocket_fixed;
typedef uint16_t pocket_angle;
#define POCKET_INT(n) ((pocket_fixed)(n) * 65536)
#define POCKET_DEGREES(n) ((pocket_angle)((int32_t)(n) % 360 * 65536 / 360))

typedef struct { pocket_fixed x, y, z; } pocket_vec3;
/* Where the axes point, and where the origin lies. */
typedef struct { pocket_vec3 x, y, z, origin; } pocket_matrix;

pocket_fixed pocket_mul(pocket_fixed a, pocket_fixed b);
pocket_fixed pocket_div(pocket_fixed a, pocket_fixed b);
pocket_fixed pocket_sqrt(pocket_fixed value);
pocket_fixed pocket_sin(pocket_angle angle);
pocket_fixed pocket_cos(pocket_angle angle);
pocket_angle pocket_atan2(pocket_fixed y, pocket_fixed x);
pocket_fixed pocket_dot(pocket_vec3 a, pocket_vec3 b);
pocket_vec3 pocket_cross(pocket_vec3 a, pocket_vec3 b);
pocket_vec3 pocket_normalize(pocket_vec3 vector);
pocket_vec3 pocket_transform(const pocket_matrix *matrix, pocket_vec3 point);

/* The context. Its contents are private. */
typedef struct { uint64_t opaque[416]; } pocket;

/* `colour` and `depth` hold `length` values each, must not overlap, and must outlive the context.
 * A band has length / width rows. */
int pocket_init(pocket *p, size_t width, size_t height, uint16_t *colour, uint16_t *depth, size_t length);
/* Clears the buffers, which now stand for the rows from `top`. Gives their number: 0 below the screen. */
size_t pocket_begin_band(pocket *p, size_t top, uint16_t background);
int pocket_set_lens(pocket *p, pocket_fixed focal_length, pocket_fixed near_distance, pocket_fixed far_distance);
/* Darkening begins at z = start, which is negative, and is complete `thickness` further on. */
int pocket_set_fog(pocket *p, pocket_fixed start, pocket_fixed thickness);
void pocket_clear_fog(pocket *p);

/* The matrix stack, 16 deep. `pocket_reset` empties it and loads the identity. */
void pocket_reset(pocket *p);
int pocket_push(pocket *p);
int pocket_pop(pocket *p);
void pocket_translate(pocket *p, pocket_fixed x, pocket_fixed y, pocket_fixed z);
void pocket_scale(pocket *p, pocket_fixed x, pocket_fixed y, pocket_fixed z);
void pocket_rotate_x(pocket *p, pocket_angle angle);
void pocket_rotate_y(pocket *p, pocket_angle angle);
void pocket_rotate_z(pocket *p, pocket_angle angle);
void pocket_multiply(pocket *p, const pocket_matrix *matrix);
pocket_matrix pocket_current_matrix(const pocket *p);

/* Meshes and textures. */
typedef struct { pocket_fixed u, v; } pocket_tex_coord;
typedef struct { uint16_t a, b, c; } pocket_face;

typedef struct {
    const pocket_vec3 *vertices;
    const pocket_tex_coord *tex_coords;
    const uint8_t *intensities; /* NULL for full light */
    size_t vertex_count;
    const pocket_face *faces;
    size_t face_count;
    bool two_sided;
} pocket_mesh;

/* In a keyed texture, this texel writes neither colour nor depth. */
#define POCKET_KEY 0xf81f

typedef struct {
    const uint16_t *texels; /* RGB565: each frame in turn, in rows from the top */
    size_t width, height;   /* powers of two, up to 1024 */
    size_t frames;
    bool keyed;
} pocket_texture;

/* No array may lie in the context's own buffers. */
int pocket_draw(pocket *p, const pocket_mesh *mesh, const pocket_texture *texture, size_t frame);

/* The files of `sombre convert`. They are used in place, and must outlive the scene. */
typedef struct { size_t opaque[10]; } pocket_scene;

typedef struct {
    const char *name; /* UTF-8, with no closing zero */
    size_t name_length;
    ptrdiff_t parent; /* -1 for none */
    size_t part_count;
    pocket_matrix local;     /* in its parent's space */
    pocket_matrix placement; /* in the scene's space */
} pocket_object;

int pocket_scene_open(pocket_scene *scene, const void *p3d, size_t p3d_size, const void *tex, size_t tex_size);
size_t pocket_scene_count(const pocket_scene *scene);
int pocket_scene_find(const pocket_scene *scene, const char *name, size_t *index);
int pocket_scene_object(const pocket_scene *scene, size_t index, pocket_object *object);
/* One part's arrays, to draw with intensities of your own. To read them in C, align both files to 4 bytes. */
int pocket_scene_part(const pocket_scene *scene, size_t index, size_t part, pocket_mesh *mesh, pocket_texture *texture);
/* Every object as its author placed it. */
void pocket_draw_scene(pocket *p, const pocket_scene *scene, size_t frame);
/* One object, with its pivot at the current matrix's origin. */
int pocket_draw_object(pocket *p, const pocket_scene *scene, size_t index, size_t frame);

#ifdef __cplusplus
}
#endif

#endif
