/* Built with old headers: a struct that the library lends must fit a copy of that day. */
#include <knoll/io.h>
#include <knoll/knoll.h>

#include <math.h>

int main(int argc, char **argv)
{
    const double ends[] = {1.0, NAN, 1.0, 9.0, NAN, 9.0};
    knoll_road_nodes nodes = KNOLL_ROAD_NODES_INIT;
    nodes.count = 2;
    nodes.positions = ends;

    knoll_thread_pool *pool = NULL;
    knoll_heightmap *map = NULL;
    knoll_road *road = NULL;
    knoll_earthworks *works = NULL;
    const bool fits =
        argc == 2 && knoll_thread_pool_create(1, NULL, &pool, NULL) == KNOLL_OK &&
        knoll_heightmap_open(argv[1], NULL, &map, NULL) == KNOLL_OK &&
        knoll_road_create(knoll_heightmap_source(map), &nodes, NULL, &road, NULL) == KNOLL_OK &&
        knoll_earthworks_create(knoll_heightmap_source(map), (const knoll_road *[]){road}, 1, NULL,
                                &works, NULL) == KNOLL_OK &&
        knoll_thread_pool_runner(pool)->struct_size <= sizeof(knoll_task_runner) &&
        knoll_heightmap_source(map)->struct_size <= sizeof(knoll_source) &&
        knoll_earthworks_source(works)->struct_size <= sizeof(knoll_source);
    knoll_earthworks_destroy(works);
    knoll_road_destroy(road);
    knoll_heightmap_destroy(map);
    knoll_thread_pool_destroy(pool);
    return fits ? 0 : 1;
}
