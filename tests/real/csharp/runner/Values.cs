// A stand-in for the inputs and outputs of the Pulumi package, with its overloads and conversions. Every value is known
// at once, and none is secret.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Threading.Tasks;

namespace Pulumi;

interface IHolder { object? Held { get; } }

public sealed class Output<T> : IHolder
{
    internal readonly T Known;
    internal Output(T known) => Known = known;
    object? IHolder.Held => Known;

    public Output<U> Apply<U>(Func<T, U> next) => new(next(Known));
    public Output<U> Apply<U>(Func<T, Task<U>> next) => new(next(Known).Result);
    public Output<U> Apply<U>(Func<T, Input<U>?> next) => next(Known).ToOutput();
    public Output<U> Apply<U>(Func<T, Output<U>?> next) => next(Known) ?? new(default!);
}

public static class Output
{
    public static Output<T> Create<T>(T value) => new(value);
    public static Output<T> Create<T>(Task<T> value) => new(value.Result);
    public static Output<T> CreateSecret<T>(T value) => new(value);

    public static Output<ImmutableArray<T>> All<T>(params Input<T>[] all) => All(all.AsEnumerable());
    public static Output<ImmutableArray<T>> All<T>(params Output<T>[] all) => All(all.AsEnumerable());
    public static Output<ImmutableArray<T>> All<T>(IEnumerable<Input<T>> all) => All(all.Select(one => one.ToOutput()));
    public static Output<ImmutableArray<T>> All<T>(IEnumerable<Output<T>> all) => new([.. all.Select(one => one.Known)]);

    public static Output<(A, B)> Tuple<A, B>(Input<A> a, Input<B> b) => Tuple(a.ToOutput(), b.ToOutput());
    public static Output<(A, B)> Tuple<A, B>(Output<A> a, Output<B> b) => new((a.Known, b.Known));
    public static Output<(A, B, C)> Tuple<A, B, C>(Output<A> a, Output<B> b, Output<C> c) => new((a.Known, b.Known, c.Known));

    public static Output<string> Format(FormattableString text) =>
        new(string.Format(text.Format, [.. text.GetArguments().Select(one => one is IHolder holder ? holder.Held : one)]));
}

public class Input<T> : IHolder
{
    internal T Known;
    private protected Input(T known) => Known = known;
    object? IHolder.Held => Known;

    public static implicit operator Input<T>(T value) => new(value);
    public static implicit operator Input<T>(Output<T> value) => new(value.Known);
    public static implicit operator Output<T>(Input<T> value) => new(value.Known);
}

public sealed class InputList<T> : Input<ImmutableArray<T>>, IEnumerable
{
    public InputList() : base([]) { }
    InputList(ImmutableArray<T> items) : base(items) { }

    public void Add(params Input<T>[] more) => AddRange(more);
    public void Add(InputList<T> more) => AddRange(more);
    public void AddRange(InputList<T> more) => Known = Concat(more).Known;
    public InputList<T> Concat(InputList<T> more) => new(Known.AddRange(more.Known));
    IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException("An InputList cannot be enumerated.");

    public static implicit operator InputList<T>(T one) => new([one]);
    public static implicit operator InputList<T>(Output<T> one) => new([one.Known]);
    public static implicit operator InputList<T>(Input<T> one) => Output.All(one);
    public static implicit operator InputList<T>(T[] all) => new([.. all]);
    public static implicit operator InputList<T>(Output<T>[] all) => Output.All<T>(all);
    public static implicit operator InputList<T>(Input<T>[] all) => Output.All<T>(all);
    public static implicit operator InputList<T>(List<T> all) => new([.. all]);
    public static implicit operator InputList<T>(List<Output<T>> all) => Output.All<T>(all);
    public static implicit operator InputList<T>(List<Input<T>> all) => Output.All<T>(all);
    public static implicit operator InputList<T>(ImmutableArray<T> all) => new(all);
    public static implicit operator InputList<T>(ImmutableArray<Output<T>> all) => Output.All<T>(all);
    public static implicit operator InputList<T>(ImmutableArray<Input<T>> all) => Output.All<T>(all);
    public static implicit operator InputList<T>(Output<T[]> all) => all.Known;
    public static implicit operator InputList<T>(Output<List<T>> all) => all.Known;
    public static implicit operator InputList<T>(Output<IEnumerable<T>> all) => new([.. all.Known]);
    public static implicit operator InputList<T>(Output<ImmutableArray<T>> all) => new(all.Known);
}

public sealed class InputMap<T> : Input<ImmutableDictionary<string, T>>, IEnumerable
{
    public InputMap() : base(ImmutableDictionary<string, T>.Empty) { }

    public void Add(string key, Input<T> value) => Known = Known.Add(key, value.Known);
    public Input<T> this[string key] { set => Known = Known.SetItem(key, value.Known); }
    IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException("An InputMap cannot be enumerated.");

    public static implicit operator InputMap<T>(Dictionary<string, T> all) => Output.Create(all.ToImmutableDictionary());
    public static implicit operator InputMap<T>(Output<ImmutableDictionary<string, T>> all) => new() { Known = all.Known };
}

public static class Extensions
{
    public static Output<T> ToOutput<T>(this Input<T>? input) => new(input is null ? default! : input.Known);
    public static Output<U> Apply<T, U>(this Input<T>? input, Func<T, U> next) => input.ToOutput().Apply(next);
    public static Output<U> Apply<T, U>(this Input<T>? input, Func<T, Task<U>> next) => input.ToOutput().Apply(next);
    public static Output<U> Apply<T, U>(this Input<T>? input, Func<T, Input<U>?> next) => input.ToOutput().Apply(next);
    public static Output<U> Apply<T, U>(this Input<T>? input, Func<T, Output<U>?> next) => input.ToOutput().Apply(next);

    public static Output<T> GetAt<T>(this Output<ImmutableArray<T>> all, Input<int> index) => new(all.Known[index.Known]);
    public static Output<T> First<T>(this Output<ImmutableArray<T>> all) => all.GetAt(0);
    public static Output<int> Length<T>(this Output<ImmutableArray<T>> all) => new(all.Known.Length);
}
