use serde_json::{Value, json};

use crate::formats;
use crate::migrate::{Project, Safety, plan};
use crate::schema::Catalog;

/// A provider whose resource `Box`, and the function that looks one up, have `properties`.
fn catalog(major: u32, properties: &Value, required: &[&str], more_resources: &[&str]) -> Catalog {
    let object = json!({"properties": properties, "required": required});
    let mut schema = json!({
        "name": "acme",
        "meta": {"moduleFormat": "(.*)(?:/[^/]*)"},
        "language": {"go": {"importBasePath": format!("github.com/acme/pulumi-acme/sdk/v{major}/go/acme")}},
        "resources": {"acme:index/box:Box": {"inputProperties": properties, "properties": properties, "required": required}},
        "functions": {"acme:index/getCrate:getCrate": {"inputs": object, "outputs": object}},
        "types": {"acme:index/BoxLid:BoxLid": {"type": "object", "properties": {"colour": {"type": "string"}}}},
    });
    for name in more_resources {
        schema["resources"][format!("acme:index/other:{name}")] = json!({"properties": {}});
    }
    Catalog::new([&formats::read_text("schema.json", &schema.to_string()).unwrap()])
}

fn file(major: u32, body: &str) -> String {
    let sdk = format!("\"github.com/acme/pulumi-acme/sdk/v{major}/go/acme\"");
    let imports = format!("import (\n\t{sdk}\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)");
    let head = "func use(ctx *pulumi.Context, box *acme.Box, crate acme.GetCrateResult)";
    format!("package main\n\n{imports}\n\n{head} {{\n\t{}\n}}\n", body.replace('\n', "\n\t"))
}

/// The migrated text and the weakest safety. A second run must change nothing.
fn migrate(old: &Catalog, new: &Catalog, text: &str) -> (String, Option<Safety>) {
    let once = |text: &str| {
        let plan = plan(Project::of_texts([("main.go", text)]), Some(old), Some(new), &Default::default());
        let mut outcome = plan.apply(&plan.up_to(Safety::Review));
        assert!(outcome.held_back.is_empty() && plan.unread.is_empty(), "{text}");
        (
            outcome.rewrites.pop().map_or_else(|| text.to_owned(), |it| it.text),
            plan.sites.iter().map(|it| it.safety).max(),
        )
    };
    let first = once(text);
    assert_eq!(once(&first.0).0, first.0);
    assert_eq!(once(&text.replace('\n', "\r\n")).0, first.0.replace('\n', "\r\n"));
    first
}

#[track_caller]
fn check(old: &Catalog, new: &Catalog, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        let (text, safety) = migrate(old, new, &file(2, before));
        assert_eq!(text, file(2, after));
        assert_eq!(safety, (before != after).then_some(Safety::Safe), "{before}");
    }
}

fn lids() -> [Catalog; 2] {
    let lid = json!({"$ref": "#/types/acme:index/BoxLid:BoxLid"});
    [json!({"lids": {"type": "array", "items": lid}}), json!({"lid": lid})].map(|it| catalog(2, &it, &[], &[]))
}

#[test]
fn lists_become_objects_and_back() {
    let [list, object] = lids();
    let pairs = [
        ("_ = &acme.BoxArgs{Lids: acme.BoxLidArray{&acme.BoxLidArgs{}}}", "_ = &acme.BoxArgs{Lid: &acme.BoxLidArgs{}}"),
        ("_ = crate.Lids[0].Colour", "_ = crate.Lid.Colour"),
        ("_ = len(crate.Lids) > 0", "_ = crate.Lid != nil"),
    ];
    check(&list, &object, &pairs);
    check(&object, &list, &pairs.map(|(list, object)| (object, list)));
    let lookup = "acme.GetCrate(ctx, &acme.GetCrateArgs{Lids: []acme.BoxLid{{}}})";
    check(&list, &object, &[(lookup, "acme.GetCrate(ctx, &acme.GetCrateArgs{Lid: &acme.BoxLid{}})")]);
}

#[test]
fn only_the_sdks_own_fields_change() {
    let [list, object] = lids();
    let own = "type mine struct{ Lids []int }\nbox2 := mine{Lids: []int{1}}\n_ = box2.Lids[0]";
    let hidden = "{\n\tcrate := struct{ Lids []int }{}\n\t_ = crate.Lids[0]\n}";
    check(&list, &object, &[(own, own), (hidden, hidden)]);
}

#[test]
fn a_field_of_a_zero_struct_is_followed() {
    let [list, object] = lids();
    let code = "type mine struct{ all acme.BoxLidArray }\nvar it mine\n\
                it.all = acme.BoxLidArray{&acme.BoxLidArgs{}, &acme.BoxLidArgs{}}\n_ = &acme.BoxArgs{Lids: it.all}";
    assert_eq!(migrate(&list, &object, &file(2, code)).1, Some(Safety::Manual));
}

#[test]
fn a_map_is_followed_under_a_computed_key() {
    let [list, object] = lids();
    let code = "all := map[string]*acme.Box{}\nall[box.Label] = box\n_ = all[\"a\"].";
    check(&list, &object, &[(&format!("{code}Lids.Index(pulumi.Int(0))"), &format!("{code}Lid.Elem()"))]);
}

#[test]
fn what_is_optional_is_a_pointer() {
    let size = json!({"size": {"type": "integer"}});
    let (required, optional) = (catalog(2, &size, &["size"], &[]), catalog(2, &size, &[], &[]));
    let pairs = [
        ("_ = crate.Size + 1", "_ = *crate.Size + 1"),
        ("var _ *int = &crate.Size", "var _ *int = crate.Size"),
        ("var _ pulumi.IntOutput = box.Size", "var _ pulumi.IntOutput = box.Size.Elem()"),
        ("ctx.Export(\"size\", box.Size)", "ctx.Export(\"size\", box.Size)"),
        (
            "acme.GetCrate(ctx, &acme.GetCrateArgs{Size: 1})",
            "acme.GetCrate(ctx, &acme.GetCrateArgs{Size: pulumi.IntRef(1)})",
        ),
    ];
    check(&required, &optional, &pairs);
    check(&optional, &required, &pairs.map(|(required, optional)| (optional, required)));
}

#[test]
fn numbers_and_maps_keep_a_type_that_compiles() {
    let typed = |size, tag: Value| {
        catalog(
            2,
            &json!({"size": {"type": size}, "tags": {"type": "object", "additionalProperties": tag}}),
            &["size"],
            &[],
        )
    };
    let (old, new) =
        (typed("integer", json!({"$ref": "pulumi.json#/Any"})), typed("number", json!({"type": "string"})));
    let tags = "_ = acme.BoxArgs{Tags: pulumi.Map{\"a\": pulumi.String(\"b\")}}";
    let size = ("_ = acme.BoxArgs{Size: pulumi.Int(1)}", "_ = acme.BoxArgs{Size: pulumi.Float64(1)}");
    check(&old, &new, &[("_ = crate.Size", "_ = int(crate.Size)"), size, (tags, &tags.replace(".Map", ".StringMap"))]);
}

#[test]
fn a_new_resource_takes_the_names_of_a_type_and_a_function() {
    let lid = json!({"lid": {"$ref": "#/types/acme:index/BoxLid:BoxLid"}});
    let (old, new) = (catalog(2, &lid, &[], &[]), catalog(3, &lid, &[], &["BoxLid", "Crate"]));
    let code = "_ = acme.BoxArgs{Lid: &acme.BoxLidArgs{}}\nacme.GetCrate(ctx, nil)";
    let expected = file(3, code).replace("BoxLidArgs", "BoxLidTypeArgs").replace("GetCrate", "LookupCrate");
    assert_eq!(migrate(&old, &new, &file(2, code)), (expected, Some(Safety::Safe)));
}

#[test]
fn imports_and_columns_end_as_gofmt_wants_them() {
    let size = catalog(2, &json!({"size": {"type": "integer"}, "name": {"type": "string"}}), &[], &[]);
    let code = "_ = acme.BoxArgs{\n\tName: nil,      // none\n\tSize: box.ID(), // of the other\n}";
    let converted = "box.ID().ToStringOutput().ApplyT(strconv.Atoi).(pulumi.IntOutput),";
    let aligned = format!(
        "_ = acme.BoxArgs{{\n\tName: {:1$} // none\n\tSize: {converted} // of the other\n}}",
        "nil,",
        converted.len()
    );
    assert_eq!(
        migrate(&size, &size, &file(2, code)).0,
        file(2, &aligned).replace("import (\n", "import (\n\t\"strconv\"\n\n")
    );
}

#[test]
fn a_file_that_does_not_parse_is_named() {
    let [old, new] = lids();
    let plan = plan(
        Project::of_texts([("main.go", &*file(2, "_ = crate.Lids["))]),
        Some(&old),
        Some(&new),
        &Default::default(),
    );
    assert_eq!((plan.sites.len(), plan.unread[0].path.as_str()), (0, "main.go"));
}

#[test]
fn a_pointer_is_followed_before_it_is_indexed_or_sliced() {
    let url = json!({"url": {"type": "string"}, "size": {"type": "integer"}});
    let (required, optional) = (catalog(2, &url, &["url", "size"], &[]), catalog(2, &url, &[], &[]));
    let pairs = [
        ("_ = crate.Url[8:]", "_ = (*crate.Url)[8:]"),
        ("_ = crate.Url[0]", "_ = (*crate.Url)[0]"),
        ("_ = 1 + 2/crate.Size", "_ = 1 + 2/(*crate.Size)"),
    ];
    check(&required, &optional, &pairs);
}

#[test]
fn a_number_that_is_changed_in_place_is_left_to_a_person() {
    let [old, new] = ["integer", "number"].map(|ty| catalog(2, &json!({"size": {"type": ty}}), &["size"], &[]));
    for code in ["crate.Size++", "crate.Size -= n", "_ = &crate.Size"] {
        assert_eq!(migrate(&old, &new, &file(2, code)), (file(2, code), Some(Safety::Manual)));
    }
}

#[test]
fn an_integer_that_became_a_string_is_converted_where_it_is_compared_or_a_key() {
    let [old, new] = ["integer", "string"].map(|ty| catalog(2, &json!({"size": {"type": ty}}), &["size"], &[]));
    for code in ["switch crate.Size {\ncase 1:\n}", "_ = map[int]bool{crate.Size: true}", "seen[crate.Size] = true"] {
        assert!(migrate(&new, &old, &file(2, code)).0.contains("strconv.Itoa(crate.Size)"), "{code}");
        assert!(migrate(&old, &new, &file(2, code)).0.contains("strconv.Atoi"), "{code}");
    }
}

#[test]
fn a_method_follows_the_type_that_it_is_named_after() {
    let lid = json!({"lid": {"$ref": "#/types/acme:index/BoxLid:BoxLid"}});
    let (old, new) = (catalog(2, &lid, &[], &[]), catalog(2, &lid, &[], &["BoxLid"]));
    let code = "_ = acme.BoxArgs{Lid: acme.BoxLidArgs{}.ToBoxLidPtrOutput()}";
    check(&old, &new, &[(code, &code.replace("BoxLid", "BoxLidType"))]);

    let [list, object] = lids();
    let code = file(2, "_ = acme.BoxArgs{Lids: acme.BoxLidArray{acme.BoxLidArgs{}}.ToBoxLidArrayOutput()}");
    assert_eq!(migrate(&list, &object, &code), (code, Some(Safety::Manual)));
}

#[test]
fn a_program_is_migrated_among_many_as_it_is_alone() {
    let [old, new] = lids();
    let texts = [
        "ctx.Export(\"a\", box.Lids.Index(pulumi.Int(0)).Colour())",
        "lids := crate.Lids\nprintln(len(lids))",
        "acme.NewBox(ctx, \"a\", &acme.BoxArgs{Lids: acme.BoxLidArray{&acme.BoxLidArgs{}}})",
    ]
    .map(|body| file(2, body));
    let paths: Vec<String> = (0..150).map(|number| format!("p{number:03}/main.go")).collect();
    let project = Project::of_texts(paths.iter().zip(texts.iter().cycle()).map(|(path, text)| (&**path, &**text)));
    let together = plan(project, Some(&old), Some(&new), &Default::default());
    let rewrites = together.apply(&together.up_to(Safety::Review)).rewrites;
    let alone = texts.map(|text| migrate(&old, &new, &text).0);
    assert_eq!(rewrites.len(), paths.len());
    rewrites.iter().zip(alone.iter().cycle()).for_each(|(rewrite, text)| assert_eq!(rewrite.text, *text));
}

/// A provider in which `Box`, `Jar` and the type `Shelf` have these properties, which may hold a `Cap`.
fn capped([of_box, of_jar, of_shelf]: [&Value; 3]) -> Catalog {
    let resource = |properties: &Value| json!({"inputProperties": properties, "properties": properties});
    let schema = json!({
        "name": "acme",
        "resources": {
            "acme:index:Box": resource(of_box),
            "acme:index:Jar": resource(of_jar),
            "acme:index:Room": resource(&json!({"shelf": {"$ref": "#/types/acme:index:Shelf"}})),
        },
        "types": {
            "acme:index:Cap": {"type": "object", "properties": {"colour": {"type": "string"}}},
            "acme:index:Shelf": {"type": "object", "properties": of_shelf},
        },
    });
    Catalog::new([&formats::read_text("schema.json", &schema.to_string()).unwrap()])
}

#[test]
fn a_list_type_is_gone_by_what_the_whole_provider_holds_and_not_by_what_the_program_uses() {
    let cap = json!({"$ref": "#/types/acme:index:Cap"});
    let (list, one, none) = (&json!({"caps": {"type": "array", "items": cap}}), &json!({"cap": cap}), &json!({}));
    for uses in ["", "_ = acme.BoxArgs{Other: 1}\n", "_ = acme.JarArgs{Other: 1}\n"] {
        let [before, after] = ["acme.CapArray", "[]acme.CapPtrInput"].map(|ty| format!("{uses}var _ {ty}"));
        for (old, new, expected) in [
            ([list, list, none], [one, list, none], &before),
            ([list, none, list], [one, none, list], &before),
            ([list, none, none], [one, none, list], &before),
            ([list, none, none], [one, none, none], &after),
            ([list, one, none], [one, one, none], &after),
            ([none, none, list], [none, none, one], &after),
        ] {
            assert_eq!(migrate(&capped(old), &capped(new), &file(2, &before)).0, file(2, expected), "{old:?} {new:?}");
        }
    }
}
