// The signatures that generated code uses of the Pulumi and Pulumi.Kubernetes packages, without any behaviour.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Threading.Tasks;

namespace Pulumi
{
    public sealed class Output<T> { public Output<U> Apply<U>(Func<T, U> func) => throw null!; }
    public static class Output { }
    public class Input<T> { public static implicit operator Input<T>(T value) => throw null!; }
    public sealed class InputList<T> : Input<ImmutableArray<T>>, IEnumerable
    {
        public void Add(params Input<T>[] inputs) { }
        IEnumerator IEnumerable.GetEnumerator() => throw null!;
    }
    public sealed class InputMap<T> : Input<ImmutableDictionary<string, T>> { }
    public readonly struct Union<T0, T1> { }
    public sealed class InputUnion<T0, T1> : Input<Union<T0, T1>>
    {
        public static implicit operator InputUnion<T0, T1>(T0 value) => throw null!;
        public static implicit operator InputUnion<T0, T1>(T1 value) => throw null!;
    }
    public abstract class AssetOrArchive { }
    public abstract class Archive : AssetOrArchive { }

    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
    public sealed class InputAttribute : Attribute { public InputAttribute(string name, bool required = false, bool json = false) { } }
    [AttributeUsage(AttributeTargets.Property)]
    public sealed class OutputAttribute : Attribute { public OutputAttribute(string? name = null) { } }
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class OutputTypeAttribute : Attribute { }
    [AttributeUsage(AttributeTargets.Constructor)]
    public sealed class OutputConstructorAttribute : Attribute { }
    [AttributeUsage(AttributeTargets.Parameter)]
    public sealed class OutputConstructorParameterAttribute : Attribute { public OutputConstructorParameterAttribute(string name) { } }
    public class ResourceTypeAttribute : Attribute { public string? Version { get; } }

    public abstract class ResourceArgs { public static readonly ResourceArgs Empty = null!; }
    public abstract class InvokeArgs { public static readonly InvokeArgs Empty = null!; }
    public sealed class DictionaryInvokeArgs : InvokeArgs { public DictionaryInvokeArgs(ImmutableDictionary<string, object?> dictionary) { } }
    public abstract class CallArgs { public static readonly CallArgs Empty = null!; }
    public class InvokeOptions { }
    public sealed class Alias { public Input<string>? Type { get; set; } }
    public abstract class ResourceOptions
    {
        public Input<string>? Id { get; set; }
        public string? Version { get; set; }
        public List<Input<Alias>> Aliases { get; set; } = new();
    }
    public sealed class CustomResourceOptions : ResourceOptions
    {
        public List<string> AdditionalSecretOutputs { get; set; } = new();
        public static CustomResourceOptions Merge(CustomResourceOptions? first, CustomResourceOptions? second) => throw null!;
    }
    public sealed class ComponentResourceOptions : ResourceOptions
    {
        public static ComponentResourceOptions Merge(ComponentResourceOptions? first, ComponentResourceOptions? second) => throw null!;
    }

    public class Resource { public Output<string> Urn { get; } = null!; }
    public class CustomResource : Resource
    {
        public Output<string> Id { get; } = null!;
        public CustomResource(string type, string name, ResourceArgs? args, CustomResourceOptions? options = null) { }
    }
    public class ProviderResource : CustomResource
    {
        public ProviderResource(string package, string name, ResourceArgs args, CustomResourceOptions? options = null)
            : base(package, name, args, options) { }
    }
    public class ComponentResource : Resource
    {
        public ComponentResource(string type, string name, ResourceArgs? args, ComponentResourceOptions? options = null, bool remote = false) { }
    }

    public static class Deployment { public static DeploymentInstance Instance => throw null!; }
    public sealed class DeploymentInstance
    {
        public Output<T> Invoke<T>(string token, InvokeArgs args, InvokeOptions? options = null) => throw null!;
        public Task<T> InvokeAsync<T>(string token, InvokeArgs args, InvokeOptions? options = null) => throw null!;
        public Task InvokeAsync(string token, InvokeArgs args, InvokeOptions? options = null) => throw null!;
        public Output<T> InvokeSingle<T>(string token, InvokeArgs args, InvokeOptions? options = null) => throw null!;
        public Task<T> InvokeSingleAsync<T>(string token, InvokeArgs args, InvokeOptions? options = null) => throw null!;
        public Output<T> Call<T>(string token, CallArgs args, Resource? self = null) => throw null!;
        public void Call(string token, CallArgs args, Resource? self = null) { }
    }
}

namespace Pulumi.Kubernetes { public class Provider { } }
namespace Pulumi.Kubernetes.Types.Inputs.Meta.V1 { public class ObjectMetaArgs : ResourceArgs { } public class ObjectMetaPatchArgs : ResourceArgs { } }
namespace Pulumi.Kubernetes.Types.Outputs.Meta.V1 { public sealed class ObjectMeta { } public sealed class ObjectMetaPatch { } }
