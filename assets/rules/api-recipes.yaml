- id: go-yaml-lost-options
  title: Options that a Go yaml.Transformation adds are lost
  explanation: |
    A `yaml.Transformation` gets its options as a variadic slice and returns nothing, so `opts = append(opts, ...)`
    changes only its own copy. This holds for ConfigFile, ConfigGroup, Helm charts and Kustomize directories. A
    callback that only changes `state`, or only reads `opts`, is fine.

    The options move to a `pulumi.Transformations` option on the parent, with the code that picks the children. The
    changes to `state` stay where they are. The rewrite is for review, because options that never applied now will.
    Where the condition cannot be carried over, the site is manual and its message holds an outline.

    This recipe runs by default.
  language: go
  before: |
    yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{
        File: "app.yaml",
        Transformations: []yaml.Transformation{
            func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
                if state["kind"] == "Deployment" {
                    opts = append(opts, pulumi.IgnoreChanges([]string{"spec.replicas"}))
                }
            },
        },
    })
  after: |
    yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{
        File: "app.yaml",
    }, pulumi.Transformations([]pulumi.ResourceTransformation{
        func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
            state, isChild := args.Props.(kubernetes.UntypedArgs)
            if !isChild {
                return nil
            }
            var opts []pulumi.ResourceOption
            if state["kind"] == "Deployment" {
                opts = append(opts, pulumi.IgnoreChanges([]string{"spec.replicas"}))
            }
            if len(opts) == 0 {
                return nil
            }
            return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(args.Opts, opts...)}
        },
    }))

- id: transformations-to-transforms
  title: The transformations option becomes transforms
  explanation: |
    Renames the resource option, the stack-wide registration, and the argument and result types, in TypeScript,
    Python and Go. The engine runs a transform, so it also reaches the children of remote components.

    Renaming alone is not safe. What a transform changes in place is dropped unless it is returned, so such a
    callback gains a `return`, for review. Python's snake_case keys become the wire's camelCase, and Go's options
    become fields of a struct, also for review. A callback that reads `args.resource` or typed props is manual.

    A transform does not run for a resource that is read with `get`. Where the callback may reach one, or a class that
    may be a remote component, the site is for review. `--to` with the provider's schema tells which classes are.

    Run it with `--recipe transformations-to-transforms`.
  language: typescript
  before: |
    pulumi.runtime.registerStackTransformation(args => {
        args.props.tags = { ...args.props.tags, team: "shop" };
        return undefined;
    });
  after: |
    pulumi.runtime.registerResourceTransform(args => {
        args.props.tags = { ...args.props.tags, team: "shop" };
        return { props: args.props, opts: args.opts };
    });

- id: deprecated-stack-transform
  title: registerStackTransform is now registerResourceTransform
  explanation: |
    `registerStackTransform`, `register_stack_transform` and Go's `RegisterStackTransform` are deprecated names of a
    function that does the same. The rename is safe, and runs by default.
  language: python
  before: |
    pulumi.runtime.register_stack_transform(add_tags)
  after: |
    pulumi.runtime.register_resource_transform(add_tags)

- id: yaml-to-v2
  title: yaml.ConfigGroup and yaml.ConfigFile become their v2 forms
  explanation: |
    Every child's URN changes. Without an alias for each, Pulumi deletes and recreates the live resources, so this
    rewrite is never safe. Go on only if the preview deletes none of them.

    Where the YAML is in the project or in the source, the rewrite adds a transform that gives each child its old
    URN. It also reshapes the arguments, and calls the object callbacks from a transform. The site is manual where
    the YAML is fetched or computed, and where a callback changes an object's kind, name or namespace.
    `getResource` and the other members that v2 lacks are reported.

    Run it with `--recipe yaml-to-v2`.
  language: typescript
  before: |
    new k8s.yaml.ConfigFile("app", { file: "app.yaml" });
  after: |
    new k8s.yaml.v2.ConfigFile("app", { file: "app.yaml", resourcePrefix: "" }, {
        aliases: [{ type: "kubernetes:yaml:ConfigFile" }],
        transforms: [
            // Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
            ({ type, props, opts }) => {
                const oldNames: Record<string, string> = {
                    "kubernetes:apps/v1:Deployment::web": "web",
                };
                const { name, namespace } = props.metadata ?? {};
                const oldName = oldNames[`${type}::${namespace}/${name}`] ?? oldNames[`${type}::${name}`];
                if (oldName === undefined) {
                    return undefined;
                }
                const parent = opts.parent?.urn.apply(urn => urn.replace("yaml/v2:ConfigFile", "yaml:ConfigFile"));
                return { props, opts: { ...opts, aliases: [...(opts.aliases ?? []), { name: oldName, parent }] } };
            },
        ],
    });

- id: go-import-path
  title: A Go SDK has a new major version in its import path
  explanation: |
    Imports move to the module that the new schema names, and those of the core SDK move if the new provider is built
    on a newer one. `go.mod` is left to `go get` and `go mod tidy`. Only imports of the major version that `--from`
    describes move: a file on an older one is reported as not read, and one on a newer is left as it is.
  language: go
  before: |
    import "github.com/pulumi/pulumi-linode/sdk/v3/go/linode"
  after: |
    import "github.com/pulumi/pulumi-linode/sdk/v5/go/linode"

- id: typed-custom-resource
  title: An untyped CustomResource can be checked, and can use a generated class
  explanation: |
    `apiextensions.CustomResource` takes any `spec` and declares neither `spec` nor `status`, so a typo reaches the
    cluster and a read needs `as any`, `@ts-ignore` or `type: ignore`.

    With `--to` naming the CRDs, the literal parts of the arguments are judged as the API server would judge them, and
    each fault is a manual site. The switch to the class that `types` generates is offered for review, with its import,
    the command that generates it, and every read of `spec` and `status`. The type token and the name stay the same,
    so the resource is not replaced. In Python, keys and attributes get their snake_case names.

    It runs when `--to` is given without `--from`, and otherwise on request.
  language: typescript
  before: |
    import * as k8s from "@pulumi/kubernetes";

    const orders = new k8s.apiextensions.CustomResource("orders", {
        apiVersion: "storage.example.com/v1",
        kind: "Database",
        spec: { engine: "postgres", storage: { size: "20Gi" } },
    });
    export const size = (orders as any).spec.storage.size;
  after: |
    import * as k8s from "@pulumi/kubernetes";
    import * as crds from "./sdks/crds";

    const orders = new crds.storage.v1.Database("orders", {
        spec: { engine: "postgres", storage: { size: "20Gi" } },
    });
    export const size = orders.spec.storage.size;

- id: version-constraint
  title: A constraint has to lead to the new version
  explanation: |
    A constraint in `required_providers`, `package.json`, `requirements.txt`, `pyproject.toml` or `Pipfile` is raised
    in its own style. That happens if it does not admit the new version, or if it admits the old one and its code is
    rewritten. Lock files are left to their tools.
  language: hcl
  before: |
    version = "~> 2.17"
  after: |
    version = "~> 3.1"

- id: installed-module
  title: An installed Terraform module is not ready for the new version
  explanation: |
    A module under `.terraform/modules` uses something that changed, or does not admit the new version. It is never
    edited. Move its `module` block to a release that is ready, and run `init -upgrade`.
