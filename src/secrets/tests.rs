use super::masked;

const HEAD: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: gate}\n";

#[test]
fn keys_and_layout_stay() {
    let text =
        format!("{HEAD}data:\n  pin: 1234\n  file: |\n    a b\n    é\nstringData: {{a: b, c: 'd'}}\ntype: Opaque\n");
    let shown =
        format!("{HEAD}data:\n  pin: ****\n  file: *\n    ***\n    ·\nstringData: {{a: *, c: ***}}\ntype: Opaque\n");
    assert_eq!(masked(&text), shown);
}

#[test]
fn a_value_is_hidden_however_it_is_written() {
    let bodies = [
        "data: quince",
        "data: [quince]",
        "data:\n  a: {quince: quince}",
        "data:\n  a: b # was quince\n  c: d\n  # e: quince\ntype: Opaque",
        "data:\n  a: !quince\n  b: &quince",
        "data: {a: b,quince}",
        "data: {a:quince}",
        "data:\npin: quince",
        "stringdata: {a: quince}",
        "data: {a: quince}\ndata: {}",
        "<<: {data: {a: quince}}",
        "stringData:\r\n  a: \"one\r\n    quince\"\r\n",
        // These do not parse.
        "data:\n  a: *quince",
        "data:\n  a: \"quince\n  b: quince",
        "data:\n  a: quince: quince",
        "data:\n\ta: quince",
        "data:\n  a: |\n    quince: x\n b: [quince",
    ];
    let wholes = [
        r#"{"kind":"Secret","data":{"a":"quince"}}"#,
        r#"{"kind":"Secret","data":{"a":"quince" "b"}"#,
        "kind: Secert\nmetadata: {}\ndata: {a: quince}",
        "apiVersion: v1\nstringData: {a: quince}",
        "kind: List\nitems:\n- {kind: ConfigMap, data: &all {a: quince}}\n- {kind: Secret, data: *all}",
        "kind: List\nitems:\n- {kind: ConfigMap, data: {a: &one quince}}\n- {kind: Secret, data: {b: [*one]}}",
        "kind: SecretList\nitems:\n- data: {a: quince}",
        "kind: Object\nspec: {manifest: {apiVersion: v1, kind: Secret, data: {a: quince}}}",
        "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: quince",
        "kind: Secret\nmetadata:\n  data: {a: quince}",
        "kind: Kustomization\npatches:\n- patch: |\n    kind: Secret\n    data:\n      a: quince",
        "resources:\n  gate:\n    type: kubernetes:core/v1:Secret\n    properties: {data: {a: quince}}",
        "a: [\n---\nkind: Secret\ndata: {a: quince}",
    ];
    for text in bodies.map(|body| format!("{HEAD}{body}")).into_iter().chain(wholes.map(str::to_owned)) {
        let shown = masked(&text);
        assert!(!shown.contains("quince"), "{shown}");
        assert_eq!((shown.len(), shown.lines().count()), (text.len(), text.lines().count()));
    }
}

#[test]
fn what_only_names_a_secret_is_shown() {
    for text in [
        "kind: ConfigMap\ndata: {a: b}\nrefs:\n- {kind: Secret, name: gate, namespace: yard}",
        "kind: Gateway\nmetadata: {name: a\nrefs:\n- kind: Secret\n  name: gate",
        "apiVersion: vault.example.com/v1\nkind: Secret\nmetadata: {name: a}\nspec: {region: north}",
        "openAPIV3Schema: {properties: {stringData: {type: object}}}",
        "openAPIV3Schema:\n  properties:\n    stringData: {type: object",
    ] {
        assert_eq!(masked(text), text);
    }
}
