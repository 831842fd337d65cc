- id: list-to-object
  title: A list of at most one element became an object
  explanation: |
    An input is taken out of its brackets, and an empty list becomes absent. A list that is held in a name is left
    as it is and indexed where it is used. A list that may have two elements is never cut short: that site is manual.

    A read loses its `[0]`. Where the whole list is used or exported, it is rebuilt, so that the value keeps its old
    shape. Paths in `ignoreChanges` and `replaceOnChanges` follow, and so does the property's new name.
  language: typescript
  before: |
    const csr = new tls.CertRequest("web", { privateKeyPem, subjects: [{ commonName: "example.com" }] });
    export const name = csr.subjects[0].commonName;
  after: |
    const csr = new tls.CertRequest("web", { privateKeyPem, subject: { commonName: "example.com" } });
    export const name = csr.subject.apply(v => v?.commonName);

- id: object-to-list
  title: An object became a list
  explanation: |
    An input is put in brackets. A value that may be absent stays absent, and never becomes a list that holds nothing.

    A read gains `[0]` at the place where it leaves the SDK, so the rest of the program sees the value it saw before.
    Paths in `ignoreChanges` and `replaceOnChanges` follow, and so does the property's new name.
  language: typescript
  before: |
    export const day = web.backups.schedule.day;
  after: |
    export const day = web.backups[0].schedules[0].day;

- id: renamed
  title: A property, a function or a resource has a new name
  explanation: |
    The name is changed where a value is given and where it is read. This is safe when the schemas leave one clear
    candidate, and is offered for review when the new name is a guess or a resource's type token changes.
  language: python
  before: |
    nimbus.Cluster("shop", node_pool=[small, large])
  after: |
    nimbus.Cluster("shop", node_pools=[small, large])

- id: type-renamed
  title: A nested type of the SDK has a new name
  explanation: |
    A type is paired with its successor by walking the properties that lead to it. Its name is changed in calls,
    annotations and imports, and these edits are accepted together.
  language: python
  before: |
    route = digitalocean.AppSpecServiceRoutesArgs(path="/api")
  after: |
    route = digitalocean.AppSpecServiceRouteArgs(path="/api")

- id: integer-string
  title: A property went from integer to string, or back
  explanation: |
    A literal is respelled and any other input is converted. A read is converted back to its old type, unless it is
    only formatted into a string or given to an input that takes the new type. A string that is no integer is manual.
  language: typescript
  before: |
    const script = linode.getStackScriptOutput({ id: 607433 });
    new linode.Instance("bastion", { region, stackscriptId: script.id });
  after: |
    const script = linode.getStackScriptOutput({ id: "607433" });
    new linode.Instance("bastion", { region, stackscriptId: script.id.apply(Number) });

- id: id-to-integer
  title: A string id is given to an integer input
  explanation: |
    The `id` of a Pulumi resource is always a string, and the SDK sends it as it is, also where the provider wants an
    integer. The conversion is inserted. No upgrade is needed for this, so it runs with `--to` alone.
  language: python
  before: |
    linode.NodeBalancerConfig("http", nodebalancer_id=balancer.id, port=80)
  after: |
    linode.NodeBalancerConfig("http", nodebalancer_id=balancer.id.apply(int), port=80)

- id: now-optional
  title: An output that is read from may now be absent
  explanation: |
    The new SDK's types no longer let a program reach into the value directly. A guard is added that gives the same
    result wherever the value is there.
  language: typescript
  before: |
    export const day = cluster.maintenanceWindow.day;
  after: |
    export const day = cluster.maintenanceWindow.apply(v => v?.day);

- id: moved
  title: A value goes to another object, or is inverted or mapped on its way
  explanation: |
    The value is taken out where it was, with its comments, and put where its successor is. The object that holds the
    successor is made, or joined if it is there. A flag that now says the opposite is inverted, and the values that an
    answer lists are replaced. Reads and ignored paths follow.

    A successor that the schemas suggest needs review. One from `--answers` is safe.
  language: typescript
  before: |
    new nimbus.Server("web", { zone: "north", insecure: true });
  after: |
    new nimbus.Server("web", { verify: false, network: { zone: "north" } });

- id: deprecated
  title: A field, a resource or a function is deprecated in the new version
  explanation: |
    The site quotes the schema's notice, and has a rewrite where there is a successor. The code still works as it is, so
    these sites do not make the exit code 1. `--keep-deprecated` leaves them out.
  language: python
  before: |
    nimbus.Login("ci", application_id=app.id)
  after: |
    nimbus.Login("ci", client_id=app.id)

- id: removed
  title: A property, a function or a resource is gone
  explanation: |
    Reported where the program sets it, reads it or names it in a path. There is no rewrite, because the schema does
    not say what takes its place: see the provider's upgrade guide.

- id: now-required
  title: An input is required that the program does not give
  explanation: |
    Reported where the source shows every entry of the arguments and this one is not among them. There is no rewrite,
    because only a person knows the value.

- id: type-changed
  title: A property has a type that refuses the program's value
  explanation: |
    Reported where the program reads the property, or gives it a value that the new type or its enum does not take or
    that the source does not show. A value that the new type still takes is no site.

- id: default-changed
  title: A field that is left out has another default
  explanation: |
    What is deployed changes although the code does not. Write the old value out to keep it, or leave the field out to
    take the new one.

- id: signature-changed
  title: A function takes its arguments in other places
  explanation: |
    Arguments that are given by position are put in the new order, for review. Where a function went from one object of
    arguments to several parameters or back, the call is manual.
  language: typescript
  before: |
    acme.joinOutput(left, right);
  after: |
    acme.joinOutput(right, left); // schemaview: migrated

- id: unfollowed-value
  title: A value that the upgrade affects could not be followed
  explanation: |
    The value comes from, or goes to, somewhere that the source does not show: configuration, a library, a computed
    key. Or it is exported or serialised whole while something inside it changes shape. The site names the properties
    to check. When you have dealt with it, put the comment `schemaview: ignore` on its line or on the line above.

- id: version-moved
  title: A custom resource's API version is replaced by another
  explanation: |
    The class of the new version has another type token, so Pulumi would delete the object and create it again. The
    rewrite is offered for review, with the alias that keeps the resource.
  language: typescript
  before: |
    new crds.storage.v1beta1.Bucket("logs", { spec });
  after: |
    new crds.storage.v1beta2.Bucket("logs", { spec }, { aliases: [{ type: "kubernetes:storage.example.com/v1beta1:Bucket" }] });

- id: api-version
  title: A manifest moves to a newer version of its kind
  explanation: |
    A manifest moves to the highest served version that is not deprecated, and never backwards; `--to-version` names
    another. The `apiVersion` is changed together with the fields whose shape differs between the two versions, and
    with the Kustomize patches that depend on it. The move needs review if a webhook converts between the versions, or
    if a field that is left out has another default.
  before: |
    apiVersion: example.com/v1beta1
  after: |
    apiVersion: example.com/v1

- id: refused-value
  title: The new schema refuses something in a manifest that the old one took
  explanation: |
    Every migrated manifest is validated as the API server would. A finding that the original did not have, such as a
    value outside a narrower enum or a failing CEL rule, leaves the whole document as it is. Change the value, and run
    the migration again.

- id: block-to-attribute
  title: A Terraform block became an attribute
  explanation: |
    Blocks, repeated and dynamic ones included, become one attribute that holds an object, a list or a map.
  language: hcl
  before: |
    set {
      name = "a"
    }
  after: |
    set = [{
      name = "a"
    }]

- id: attribute-to-block
  title: A Terraform attribute became a block
  explanation: |
    An attribute that holds an object, or a list of them, becomes one block for each.
  language: hcl
  before: |
    set = [{
      name = "a"
    }]
  after: |
    set {
      name = "a"
    }
