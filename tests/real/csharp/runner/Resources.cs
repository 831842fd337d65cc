// A stand-in for the resources, options and deployment of the Pulumi package. It reports to Mocks.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

// Generated SDKs import it.
namespace Pulumi.Serialization { class Nothing; }

namespace Pulumi
{
    public sealed class InputAttribute(string name, bool required = false, bool json = false) : Attribute
    {
        internal readonly string Name = name;
        internal readonly bool IsRequired = required, IsJson = json;
    }
    public sealed class OutputAttribute(string? name = null) : Attribute { internal readonly string? Name = name; }
    public sealed class OutputTypeAttribute : Attribute;
    public sealed class OutputConstructorAttribute : Attribute;
    public class ResourceTypeAttribute(string type, string? version) : Attribute { internal readonly string? Type = type, Version = version; }

    public abstract class InputArgs;
    public abstract class ResourceArgs : InputArgs { public static readonly ResourceArgs Empty = new None(); class None : ResourceArgs; }
    public abstract class InvokeArgs : InputArgs { public static readonly InvokeArgs Empty = new None(); class None : InvokeArgs; }

    public sealed class Alias
    {
        public Input<string>? Name { get; set; }
        public Input<string>? Type { get; set; }
    }

    public class InvokeOptions
    {
        public Resource? Parent { get; set; }
        public ProviderResource? Provider { get; set; }
        public string? Version { get; set; }
    }
    public class InvokeOutputOptions : InvokeOptions;

    public abstract class ResourceOptions
    {
        public Input<string>? Id { get; set; }
        public Resource? Parent { get; set; }
        public ProviderResource? Provider { get; set; }
        public InputList<Resource> DependsOn { get; set; } = new();
        public bool? Protect { get; set; }
        public string? Version { get; set; }
        public List<string> IgnoreChanges { get; set; } = [];
        public List<string> ReplaceOnChanges { get; set; } = [];
        public List<Input<Alias>> Aliases { get; set; } = [];
    }
    public sealed class ComponentResourceOptions : ResourceOptions;
    public sealed class CustomResourceOptions : ResourceOptions
    {
        public List<string> AdditionalSecretOutputs { get; set; } = [];

        /// <summary>Keeps what the mocks report.</summary>
        public static CustomResourceOptions Merge(CustomResourceOptions? first, CustomResourceOptions? second)
        {
            var both = new[] { first, second }.OfType<CustomResourceOptions>();
            return new()
            {
                Protect = second?.Protect ?? first?.Protect,
                IgnoreChanges = [.. both.SelectMany(one => one.IgnoreChanges)],
                ReplaceOnChanges = [.. both.SelectMany(one => one.ReplaceOnChanges)],
                AdditionalSecretOutputs = [.. both.SelectMany(one => one.AdditionalSecretOutputs)],
                Aliases = [.. both.SelectMany(one => one.Aliases)],
            };
        }
    }

    public class Resource
    {
        public Output<string> Urn { get; } = Output.Create("urn");

        /// <summary>The properties that have the attribute Output, by their names in it.</summary>
        internal Dictionary<string, PropertyInfo> Outputs() => GetType().GetProperties()
            .Where(property => property.IsDefined(typeof(OutputAttribute)))
            .ToDictionary(property => property.GetCustomAttribute<OutputAttribute>()!.Name ?? property.Name);
    }
    public class CustomResource : Resource
    {
        public Output<string> Id { get; } = Output.Create("7001");
        public CustomResource(string type, string name, ResourceArgs? args, CustomResourceOptions? options = null) =>
            Mocks.Register(this, type, name, args ?? ResourceArgs.Empty, options ?? new());
    }
    public class ProviderResource(string package, string name, ResourceArgs args, CustomResourceOptions? options = null)
        : CustomResource($"pulumi:providers:{package}", name, args, options);
    public class ComponentResource : Resource
    {
        public ComponentResource(string type, string name, ComponentResourceOptions? options = null) { }
        protected void RegisterOutputs() { }
    }
    public class Stack : Resource;

    /// <summary>No key is set.</summary>
    public sealed class Config(string? name = null)
    {
        public string? Get(string key) => null;
        public bool? GetBoolean(string key) => null;
        public int? GetInt32(string key) => null;
        public T? GetObject<T>(string key) => default;
        public string Require(string key) => throw new KeyNotFoundException($"{name}:{key}");
    }

    public static class Deployment
    {
        public static DeploymentInstance Instance { get; } = new();

        public static Task<int> RunAsync(Action stack) => RunAsync(() => { stack(); return Task.CompletedTask; });
        public static Task<int> RunAsync(Func<IDictionary<string, object?>> stack) => RunAsync(() => Task.FromResult(stack()));
        public static async Task<int> RunAsync(Func<Task> stack) { await stack(); return 0; }
        public static async Task<int> RunAsync(Func<Task<IDictionary<string, object?>>> stack) { Mocks.Export(await stack()); return 0; }
        public static Task<int> RunAsync<T>() where T : Stack, new()
        {
            var stack = new T();
            return RunAsync(() => stack.Outputs().ToDictionary(output => output.Key, output => output.Value.GetValue(stack)));
        }
    }
    public sealed class DeploymentInstance
    {
        public string StackName => "test";
        public Output<T> Invoke<T>(string token, InvokeArgs args, InvokeOptions? options = null) => new(Mocks.Call<T>(token, args));
        public Task<T> InvokeAsync<T>(string token, InvokeArgs args, InvokeOptions? options = null) => Task.FromResult(Mocks.Call<T>(token, args));
    }
}
