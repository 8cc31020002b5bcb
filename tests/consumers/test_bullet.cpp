/*
 * A ball rolls over chunk borders and the joins of a road, and is compared with one on a single
 * mesh. Bullet itself throws a fast ball up at any edge of a triangle, unless its contacts are
 * corrected; and it can correct them only at edges that two triangles of one body share.
 */
#include "tracks.hpp"

#include <algorithm>

extern "C" {
#include "support/check.h"
}

namespace
{

constexpr double MILLIMETRE = 1e-3;
constexpr double WAVE_HEIGHT = 1.0;

constexpr physics SLOW = {edges::raw, 2, 60};
constexpr physics FAST = {edges::raw, 6, 60};
constexpr physics FAST_TURNED = {edges::turned, 6, 60};
constexpr physics FAST_CORRECTED = {edges::corrected, 6, 60};
constexpr physics FAST_IN_SHORT_STEPS = {edges::raw, 6, 240};

/* The worst of all the courses. */
ride ride_on(const char *name, const track &place, const physics &rules)
{
    mesh_list bodies;
    for (const owned_mesh &part : place.parts)
        bodies.push_back(part.get());
    if (place.surroundings)
        bodies.push_back(place.surroundings.get());
    ride worst = {true, 0.0, 0.0};
    for (const course &way : place.courses) {
        const ride each = roll(bodies, rules, way);
        worst = {worst.has_arrived && each.has_arrived, std::max(worst.jump, each.jump),
                 std::max(worst.dip, each.dip)};
    }
    print_message("%-8s %2zu parts: jump %6.2f mm, dip %6.2f mm%s\n", name, place.parts.size(),
                  worst.jump / MILLIMETRE, worst.dip / MILLIMETRE,
                  worst.has_arrived ? "" : ", lost");
    return worst;
}

/* The meshes differ in their triangles, so the worst edge of one is not quite that of the other. */
bool is_as_smooth(const ride &tried, const ride &baseline)
{
    constexpr double SPREAD = 1.5;
    return baseline.has_arrived && tried.has_arrived &&
           tried.jump <= SPREAD * baseline.jump + 0.1 * MILLIMETRE &&
           tried.dip <= SPREAD * baseline.dip + 0.1 * MILLIMETRE;
}

track welded(track place)
{
    place.parts = {weld(place.parts)};
    return place;
}

/* Moves the second half of the parts: the south of a map, or the east of a road. */
track cracked(track place, const btVector3 &shift)
{
    for (size_t i = place.parts.size() / 2; i < place.parts.size(); i++)
        place.parts[i] = shifted(*place.parts[i], shift);
    return place;
}

/* Returns the baseline. */
ride assert_parts_add_no_jump(const track &whole, const track &parts, const physics &rules)
{
    const ride baseline = ride_on("whole", whole, rules);
    assert_int_equal(whole.parts.size(), 1);
    assert_true(is_as_smooth(ride_on("bodies", parts, rules), baseline));
    assert_true(is_as_smooth(ride_on("welded", welded(parts), rules), baseline));
    return baseline;
}

void test_a_slow_ball_does_not_jump_at_chunk_borders(void **)
{
    const track chunks = ground_track(WAVE_HEIGHT, split::in_parts);
    const ride baseline =
        assert_parts_add_no_jump(ground_track(WAVE_HEIGHT, split::whole), chunks, SLOW);
    assert_true(baseline.jump < 2 * MILLIMETRE);
    assert_false(is_as_smooth(ride_on("stepped", cracked(chunks, {0, 0.01F, 0}), SLOW), baseline));
}

void test_a_slow_ball_does_not_jump_at_the_joins_of_a_road(void **)
{
    const track pieces = road_track(split::in_parts);
    const ride baseline = assert_parts_add_no_jump(road_track(split::whole), pieces, SLOW);
    assert_true(baseline.jump < 2 * MILLIMETRE);
    assert_false(is_as_smooth(ride_on("stepped", cracked(pieces, {0, 0.01F, 0}), SLOW), baseline));
}

void test_a_fast_ball_jumps_no_more_at_borders_than_at_other_edges(void **)
{
    assert_parts_add_no_jump(ground_track(WAVE_HEIGHT, split::whole),
                             ground_track(WAVE_HEIGHT, split::in_parts), FAST);
    assert_parts_add_no_jump(road_track(split::whole), road_track(split::in_parts), FAST);
}

/* On a plane the right jump is 0, so any at all comes from an edge. */
void test_a_welded_collider_with_corrected_contacts_hides_borders(void **)
{
    const track chunks = ground_track(0.0, split::in_parts);
    const ride baseline = ride_on("whole", ground_track(0.0, split::whole), FAST_CORRECTED);
    assert_near(baseline.jump, 0.0, 0.1 * MILLIMETRE);
    assert_true(is_as_smooth(ride_on("welded", welded(chunks), FAST_CORRECTED), baseline));

    const track unshared = welded(cracked(chunks, {0, 0, 0.002F}));
    assert_false(is_as_smooth(ride_on("cracked", unshared, FAST_CORRECTED), baseline));
    /* Each part of the remedy is needed. */
    assert_false(is_as_smooth(ride_on("bodies", chunks, FAST_CORRECTED), baseline));
    assert_false(is_as_smooth(ride_on("turned", welded(chunks), FAST_TURNED), baseline));
    assert_false(is_as_smooth(ride_on("raw", welded(chunks), FAST), baseline));
}

void test_a_welded_road_with_corrected_contacts_hides_joins(void **)
{
    const track pieces = road_track(split::in_parts);
    const ride baseline = ride_on("whole", road_track(split::whole), FAST_CORRECTED);
    assert_true(baseline.jump < 5 * MILLIMETRE);
    assert_true(is_as_smooth(ride_on("welded", welded(pieces), FAST_CORRECTED), baseline));
    assert_false(is_as_smooth(ride_on("bodies", pieces, FAST_CORRECTED), baseline));
}

/* An edge gives the ball a speed in proportion to the step, and the jump goes by its square. */
void test_short_steps_shrink_the_jump_between_bodies(void **)
{
    const track chunks = ground_track(0.0, split::in_parts);
    const ride fine = ride_on("240 Hz", chunks, FAST_IN_SHORT_STEPS);
    assert_true(fine.has_arrived);
    assert_true(fine.jump < ride_on("60 Hz", chunks, FAST).jump / 8);
}

void test_a_ball_that_falls_through_is_noticed(void **)
{
    const ride on_ground =
        ride_on("torn", cracked(ground_track(0.0, split::in_parts), {0, 0, 3}), SLOW);
    assert_false(on_ground.has_arrived);
    assert_true(on_ground.dip > 2 * BALL_RADIUS);

    /* On the ground stretches, the terrain would catch it. */
    track road = cracked(road_track(split::in_parts), {3, 0, 0});
    road.surroundings = nullptr;
    const ride on_road = ride_on("torn", road, SLOW);
    assert_false(on_road.has_arrived);
    assert_true(on_road.dip > 2 * BALL_RADIUS);
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(test_a_slow_ball_does_not_jump_at_chunk_borders),
        cmocka_unit_test(test_a_slow_ball_does_not_jump_at_the_joins_of_a_road),
        cmocka_unit_test(test_a_fast_ball_jumps_no_more_at_borders_than_at_other_edges),
        cmocka_unit_test(test_a_welded_collider_with_corrected_contacts_hides_borders),
        cmocka_unit_test(test_a_welded_road_with_corrected_contacts_hides_joins),
        cmocka_unit_test(test_short_steps_shrink_the_jump_between_bodies),
        cmocka_unit_test(test_a_ball_that_falls_through_is_noticed)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
