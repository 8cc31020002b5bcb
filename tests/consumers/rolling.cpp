#include "rolling.hpp"

#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <deque>

namespace
{

/* A ball that has had the time for so many metres is stuck. */
constexpr btScalar MAX_METRES = 400;
/* Newtons for each metre a second that the ball, of one kilogram, is off its course. */
constexpr btScalar STEERING = 4.0F;

btIndexedMesh borrow_arrays(const knoll_mesh &mesh)
{
    btIndexedMesh arrays;
    arrays.m_numTriangles = static_cast<int>(mesh.index_count / 3);
    arrays.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(mesh.indices);
    arrays.m_triangleIndexStride = 3 * sizeof *mesh.indices;
    arrays.m_numVertices = static_cast<int>(mesh.vertex_count);
    arrays.m_vertexBase = reinterpret_cast<const unsigned char *>(mesh.positions);
    arrays.m_vertexStride = 3 * sizeof *mesh.positions;
    arrays.m_vertexType = PHY_FLOAT;
    return arrays;
}

class static_body
{
  public:
    static_body(const knoll_mesh &mesh, edges treatment)
        : shape(with_mesh(triangles, mesh), true), body(0, nullptr, &shape)
    {
        body.getWorldTransform().setOrigin(vector_of(mesh.origin));
        if (treatment != edges::raw) {
            btGenerateInternalEdgeInfo(&shape, &edge_table);
            body.setCollisionFlags(body.getCollisionFlags() |
                                   btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
        }
    }

    void add_to(btDynamicsWorld &world)
    {
        world.addRigidBody(&body);
    }

  private:
    static btTriangleIndexVertexArray *with_mesh(btTriangleIndexVertexArray &empty,
                                                 const knoll_mesh &mesh)
    {
        empty.addIndexedMesh(borrow_arrays(mesh));
        return &empty;
    }

    btTriangleIndexVertexArray triangles;
    btTriangleInfoMap edge_table;
    btBvhTriangleMeshShape shape;
    btRigidBody body;
};

/* Bullet gives the triangle second. */
bool turn_normal(btManifoldPoint &contact, const btCollisionObjectWrapper *ball, int, int,
                 const btCollisionObjectWrapper *triangle, int subpart, int index)
{
    btAdjustInternalEdgeContacts(contact, triangle, ball, subpart, index);
    return true;
}

/*
 * Bullet turns the normal but leaves the point ahead of the ball's lowest, where a rolling ball's
 * skin is moving down. Stopping that throws the ball up, so the point must follow the normal.
 */
bool turn_normal_and_point(btManifoldPoint &contact, const btCollisionObjectWrapper *ball, int, int,
                           const btCollisionObjectWrapper *triangle, int subpart, int index)
{
    btAdjustInternalEdgeContacts(contact, triangle, ball, subpart, index);
    const btVector3 normal = contact.m_normalWorldOnB;
    const btTransform &place = ball->getWorldTransform();
    const btVector3 on_ball = place.getOrigin() - BALL_RADIUS * normal;
    contact.m_distance1 = (on_ball - contact.m_positionWorldOnB).dot(normal);
    contact.m_positionWorldOnA = on_ball;
    contact.m_positionWorldOnB = on_ball - contact.m_distance1 * normal;
    contact.m_localPointA = place.invXform(on_ball);
    contact.m_localPointB = triangle->getWorldTransform().invXform(contact.m_positionWorldOnB);
    return true;
}

/* The push is along the surface, so it neither lifts the ball nor holds it down. */
void steer(btRigidBody &ball, const bearing &here, btScalar speed)
{
    const btVector3 push = STEERING * (speed * here.forward - ball.getLinearVelocity());
    ball.applyCentralForce(push - push.dot(here.normal) * here.normal);
}

ride follow(btDynamicsWorld &world, btRigidBody &ball, const physics &rules, const course &way)
{
    ride result = {false, 0.0, 0.0};
    const auto rate = static_cast<btScalar>(rules.steps_per_second);
    const auto steps = static_cast<int>(MAX_METRES / rules.speed * rate);
    for (int step = 0; step < steps && !result.has_arrived && result.dip < 4 * BALL_RADIUS;
         step++) {
        const btVector3 centre = ball.getCenterOfMassPosition();
        const bearing here = way.bearing_at(centre);
        const double gap = (centre - here.point).dot(here.normal) - BALL_RADIUS;
        result = {here.has_arrived, std::max(result.jump, gap), std::max(result.dip, -gap)};
        steer(ball, here, rules.speed);
        world.stepSimulation(1 / rate, 0);
    }
    return result;
}

} // namespace

btVector3 vector_of(const double values[3])
{
    return {static_cast<btScalar>(values[0]), static_cast<btScalar>(values[1]),
            static_cast<btScalar>(values[2])};
}

ride roll(const mesh_list &bodies, const physics &rules, const course &way)
{
    btSphereShape sphere(BALL_RADIUS);
    btVector3 inertia;
    sphere.calculateLocalInertia(1, inertia);
    btRigidBody ball(1, nullptr, &sphere, inertia);
    const bearing first = way.bearing_at(way.start);
    ball.setCenterOfMassTransform(
        btTransform(btQuaternion::getIdentity(), first.point + BALL_RADIUS * first.normal));
    ball.setActivationState(DISABLE_DEACTIVATION);

    /* The bodies come first, as they must outlive the world. */
    std::deque<static_body> ground;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    gContactAddedCallback =
        rules.treatment == edges::corrected ? turn_normal_and_point : turn_normal;
    for (const knoll_mesh *mesh : bodies)
        ground.emplace_back(*mesh, rules.treatment).add_to(world);
    world.addRigidBody(&ball);
    return follow(world, ball, rules, way);
}
