// Prints the sizes, offsets and enum values of Knoll.cs as assertions, for a C compiler to hold
// against the headers.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

static class Layouts
{
    static void Main()
    {
        Console.WriteLine("#include <knoll/knoll.h>");
        Type[] types = typeof(Knoll.Mesher).Assembly.GetTypes();
        Type[] structs = types.Where(type => type.Name.StartsWith("knoll_")).ToArray();
        if (structs.Length == 0)
            throw new InvalidOperationException("Knoll.cs has no struct with a C name");
        foreach (Type type in structs)
            PrintStruct(type);
        foreach (Type type in types.Where(type => type.IsEnum && type.Namespace == "Knoll"))
            PrintEnum(type);
    }

    static void PrintStruct(Type type)
    {
        Assert($"sizeof({type.Name})", Marshal.SizeOf(type));
        foreach (FieldInfo field in type.GetFields())
        {
            Assert($"offsetof({type.Name}, {field.Name})", (int)Marshal.OffsetOf(type, field.Name));
            Assert($"sizeof((({type.Name} *)0)->{field.Name})", SizeOf(field));
        }
    }

    static int SizeOf(FieldInfo field)
    {
        Type type = field.FieldType;
        if (type == typeof(byte[]))
            return field.GetCustomAttribute<MarshalAsAttribute>().SizeConst;
        return Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);
    }

    static void PrintEnum(Type type)
    {
        string prefix = type == typeof(Knoll.Status) ? "" : type.Name;
        foreach (object value in Enum.GetValues(type))
        {
            string words = Regex.Replace(prefix + value, "[A-Z]", "_$0");
            Assert("KNOLL" + words.ToUpperInvariant(), (int)value);
        }
    }

    static void Assert(string expression, int value)
    {
        Console.WriteLine($"_Static_assert({expression} == {value}, \"in C#, {expression}\");");
    }
}
