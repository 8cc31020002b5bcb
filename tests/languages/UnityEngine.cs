// The signatures of Unity's that Knoll.cs and the manual use, so that both can be compiled without
// Unity. They only hold what they are given, and prove nothing about Unity itself.
namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w)
        {
            this.x = x; this.y = y; this.z = z; this.w = w;
        }
    }

    public class Mesh
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices, normals;
        public Vector2[] uv;
        public Vector4[] tangents;
        public int[] triangles;
    }

    public abstract class TerrainData
    {
        public int heightmapResolution;
        public Vector3 heightmapScale;
        public abstract float[,] GetHeights(int xBase, int yBase, int width, int height);
    }

    public class GameObject
    {
        public Transform transform;
        public GameObject(string name) { }
        public T AddComponent<T>() where T : new() => new T();
    }

    public class Transform { public Vector3 position; }
    public class Material { }
    public class MeshFilter { public Mesh sharedMesh; }
    public class MeshRenderer { public Material sharedMaterial; }
    public class MonoBehaviour { }
}
