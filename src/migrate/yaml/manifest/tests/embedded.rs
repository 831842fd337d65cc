//! Manifests inside text that is not YAML.

use super::{shop, upgrade};

#[track_caller]
fn left(path: &str, text: &str) -> Vec<String> {
    let done = upgrade(&[(path, text)]);
    assert_eq!((&done.texts[0][..], &done.plan.unread[..]), (text, &[][..]));
    done.left.iter().map(|site| site[path.len() + 1..].to_owned()).collect()
}

#[test]
fn templates_are_offered_their_new_version() {
    let named =
        |version| format!("{{{{- define \"a\" -}}}}\n{}{{{{- end }}}}\n", shop(version, "  mode: {{ .mode }}\n"));
    let jinja = |version| {
        format!("{{% for a in b %}}\n---\n{}{{% endfor %}}\n", shop(version, "{% if a %}\n  mode: fast\n{% endif %}\n"))
    };
    let item = |version| format!("{{% if a %}}\nitems:\n- {}", shop(version, "  mode: fast\n").replace('\n', "\n  "));
    let script = |version| format!("kubectl apply -f - <<EOF\n{}EOF\n", shop(version, "  mode: fast\n"));
    let cases: [(&str, &dyn Fn(&'static str) -> String); 5] =
        [("_a.tpl", &named), ("a.yaml.j2", &jinja), ("a.yaml", &jinja), ("a.gotmpl", &item), ("a.sh", &script)];
    for (path, text) in cases {
        for ending in ["\n", "\r\n"] {
            let [old, new] = ["v1", "v2"].map(|version| text(version).repeat(2).replace('\n', ending));
            assert_eq!(upgrade(&[(path, &old)]).reviewed(), [new.as_str()], "{path}");
            assert_eq!(left(path, &old).len(), 2, "{path}");
            assert_eq!(left(path, &new), [""; 0], "{path}");
        }
    }
}

#[test]
fn terraform_may_replace_the_object_so_it_is_only_reported() {
    let body = shop("v1", "  mode: ${var.mode}\n  legacy: x").replace('\n', "\n    ");
    let heredoc = format!("resource \"kubectl_manifest\" \"a\" {{\n  yaml_body = <<-YAML\n    {body}\n  YAML\n}}\n");
    assert_eq!(left("a.tf", &heredoc), ["3 api-version manual", "8 removed manual"]);
    assert_eq!(left("a.tftpl", &shop("v1", "  mode: fast\n")), ["1 api-version manual"]);
    let object = |kind| {
        format!(
            "resource \"kubernetes_manifest\" \"a\" {{\n  manifest = {{\n    apiVersion = \"example.com/v1\"\n    kind = \"{kind}\"\n  }}\n}}\n"
        )
    };
    assert_eq!(left("a.tf", &object("Shop")), ["3 unfollowed-value manual"]);
    assert_eq!(left("a.tf", &object("Other")), [""; 0]);
}

#[test]
fn other_languages_are_reported() {
    for (path, text) in [
        ("a.jsonnet", "{\n  apiVersion: 'example.com/v1',\n  kind: 'Shop',\n}\n"),
        ("a.libsonnet", "\nlocal version = 'example.com/v1';\n"),
        ("a.cue", "\napiVersion: \"example.com/v1\"\nkind: \"Shop\"\nmetadata: name: \"a\"\n"),
        ("a.yaml", "data:\n  a: \"apiVersion: example.com/v1\\nkind: Shop\\n\"\n"),
    ] {
        assert_eq!(left(path, text), ["2 unfollowed-value manual"], "{path}");
        assert_eq!(left(path, &text.replace("/v1", "/v2")), [""; 0], "{path}");
    }
    assert_eq!(left("a.sh", "curl https://example.com/v1 example.com/v1/shops example.com/values\n"), [""; 0]);
}
