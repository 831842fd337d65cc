using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Pulumi;

/// <summary>Records what a program gives to the provider, and answers it. Values are converted as Pulumi converts them.</summary>
static class Mocks
{
    const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static JsonNode Answers = new JsonObject();
    public static JsonObject Seen = [];

    public static void Export(IDictionary<string, object?> exports) => Seen["exports"] = Serialize(exports);

    public static void Register(Resource resource, string token, string name, InputArgs args, CustomResourceOptions options)
    {
        var inputs = Serialize(args)!.AsObject();
        var paths = new { ignore = options.IgnoreChanges, replace = options.ReplaceOnChanges, secret = options.AdditionalSecretOutputs };
        var aliases = options.Aliases.Select(alias => (alias.Known.Type ?? alias.Known.Name)!.Known).Order(StringComparer.Ordinal);
        Record(new { token, name, inputs, paths, aliases, protect = options.Protect });
        var answer = Answer(token, name);
        foreach (var (key, property) in resource.Outputs())
        {
            var value = Convert(inputs[key] ?? answer?[key], property.PropertyType.GenericTypeArguments[0]);
            var output = property.PropertyType.GetConstructors(Members).Single().Invoke([value]);
            property.DeclaringType!.GetProperty(property.Name)!.SetValue(resource, output);
        }
    }

    public static T Call<T>(string token, InputArgs args)
    {
        var inputs = Serialize(args)!;
        Record(new { token, inputs });
        return (T)Convert(Answer(token, inputs.ToJsonString()), typeof(T))!;
    }

    static void Record(object use) => Seen["uses"]!.AsArray().Add(JsonSerializer.SerializeToNode(use));

    static JsonNode? Answer(string token, string asked) => Answers[token]?[asked.Contains("bare") ? 1 : 0];

    static JsonNode? Serialize(object? value) => value switch
    {
        null => null,
        IHolder holder => Serialize(holder.Held),
        InputArgs args => new JsonObject(Inputs(args).Where(input => input.Value is not null)),
        string or bool or int or double => JsonSerializer.SerializeToNode(value),
        IDictionary map => new JsonObject(map.Keys.Cast<string>().Select(key => KeyValuePair.Create(key, Serialize(map[key])))),
        IEnumerable when value.GetType().GetProperty("IsDefault")?.GetValue(value) is true => null,
        IEnumerable list => new JsonArray([.. list.Cast<object?>().Select(Serialize)]),
        _ => throw new InvalidOperationException($"{value.GetType()} is not a supported argument type"),
    };

    static IEnumerable<KeyValuePair<string, JsonNode?>> Inputs(InputArgs args)
    {
        foreach (var member in args.GetType().GetMembers(Members))
        {
            if (member.GetCustomAttribute<InputAttribute>() is not { } input) continue;
            var value = member is FieldInfo field ? field.GetValue(args) : ((PropertyInfo)member).GetValue(args);
            if (input.IsRequired && value is null) throw new ArgumentNullException(input.Name);
            yield return KeyValuePair.Create(input.Name, Serialize(value));
        }
    }

    /// <summary>What is absent gets its type's default, so an absent list is an ImmutableArray that throws when it is read.</summary>
    static object? Convert(JsonNode? value, Type type)
    {
        if (value is null) return type.IsValueType ? Activator.CreateInstance(type) : null;
        if (value is JsonArray items)
        {
            var list = typeof(Mocks).GetMethod(nameof(ConvertList), BindingFlags.Static | BindingFlags.NonPublic)!;
            return list.MakeGenericMethod(type.GenericTypeArguments).Invoke(null, [items]);
        }
        if (!type.IsDefined(typeof(OutputTypeAttribute))) return value.Deserialize(type);
        var constructor = type.GetConstructors(Members).Single();
        return constructor.Invoke([.. constructor.GetParameters().Select(one => Convert(value[one.Name!], one.ParameterType))]);
    }

    static ImmutableArray<T> ConvertList<T>(JsonArray items) => [.. items.Select(item => (T)Convert(item, typeof(T))!)];
}
